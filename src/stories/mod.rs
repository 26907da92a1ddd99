//! Groups the articles that report one event.

use std::collections::BTreeMap;

use crate::features::vocabulary::AllTerms;
use crate::features::{Documents, Term};
use crate::input::dates::Date;
use crate::settings::Settings;
use crate::support::ids::TopicId;
use crate::support::progress::{Cancelled, Progress};

/// Two or more articles on one event.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Story {
    pub id: String,
    pub size: usize,
    pub headline: String,
    pub top_terms: Vec<Term>,
    pub cluster: Option<u32>,
    pub first: Option<Date>,
    pub last: Option<Date>,
    pub source_counts: BTreeMap<String, usize>,
}

pub(crate) struct Stories {
    /// The largest first.
    pub list: Vec<Story>,
    /// For each document, its story's place in the list.
    pub of_documents: Vec<Option<u32>>,
}

pub(crate) fn find(
    _terms: &AllTerms,
    documents: &Documents,
    _topics: &[Option<TopicId>],
    _settings: &Settings,
    _progress: &Progress,
) -> Result<Stories, Cancelled> {
    Ok(Stories { list: Vec::new(), of_documents: vec![None; documents.len()] })
}
