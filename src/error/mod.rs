//! Every way in which a job can fail.

mod model;
mod rows;

use std::path::PathBuf;

pub use model::ModelError;
pub use rows::{PointsError, VocabularyError};

use crate::input::ReadError;
use crate::kmeans::KMeansError;
use crate::settings::SettingsError;
use crate::support::memory::OutOfMemory;
use crate::support::message::{Message, message};
use crate::support::progress::Cancelled;

/// Each message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Vocabulary(#[from] VocabularyError),
    #[error(transparent)]
    Points(#[from] PointsError),
    #[error(transparent)]
    KMeans(#[from] KMeansError),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    NoDocuments,
    NoWeight {
        documents: usize,
        k: usize,
    },
    Length {
        what: &'static str,
        given: usize,
        documents: usize,
    },
    StartTooWide {
        clusters: usize,
        k: usize,
    },
    NotACount {
        value: f32,
        row: usize,
    },
    TopicsFile {
        path: PathBuf,
        line: usize,
        flaw: String,
    },
    NoTopicMatches,
    Write {
        path: PathBuf,
        cause: std::io::Error,
    },
}

impl Error {
    /// What went wrong, with the settings that it names.
    pub fn message(&self) -> Message {
        match self {
            Self::Settings(error) => error.message.clone(),
            Self::Read(error) => error.message(),
            Self::Vocabulary(error) => error.message(),
            Self::KMeans(error) => error.message(),
            Self::Points(error) => message!("{error}"),
            Self::Model(error) => message!("{error}"),
            Self::Memory(error) => message!("{error}"),
            Self::Cancelled(error) => message!("{error}"),
            Self::NoDocuments => {
                message!("there are 0 documents, and " K " is at least 1; check the input's path and what it holds")
            }
            Self::NoWeight { documents: 1, k } => message!(
                (asked(*k)) "there is 1 document, so IDF leaves no weight to go by; if each of its lines is an article, "
                "add " Lines ", or " Separator " for a table's rows; otherwise add documents, or use " Idf " sklearn"
            ),
            Self::NoWeight { documents, k } => message!(
                (asked(*k)) "every term is in all of the {documents} document(s), so IDF leaves no weight to go by; "
                "add documents that differ, or use " Idf " sklearn"
            ),
            Self::Length { what, given, documents } => {
                message!("{what} has {given} entries, but there are {documents} documents; give one for each")
            }
            Self::StartTooWide { clusters, k } => {
                message!("the start has {clusters} clusters, but " K " is {k}; raise it, or leave it out")
            }
            Self::NotACount { value, row } => {
                message!("the matrix holds {value} in row {row}; counts must be from 0 to 1e15")
            }
            Self::TopicsFile { path, line, flaw } => message!(
                (path.display().to_string()) ", line {line}: {flaw}; write each topic as \"Name: word, other words\""
            ),
            Self::NoTopicMatches => message!(
                "no article holds a word of any topic in " Topics "; check their words and language, or raise " K
            ),
            Self::Write { path, cause } => message!("cannot write " (path.display().to_string()) ": {cause}"),
        }
    }

    /// Whether the request itself is wrong, rather than the data or the machine.
    pub fn is_usage(&self) -> bool {
        match self {
            Self::Settings(_) => true,
            Self::Read(error) => error.is_usage(),
            _ => false,
        }
    }
}

/// The opening of a message about k, if more than one cluster was asked for.
fn asked(k: usize) -> Message {
    if k > 1 { message!(K " is {k}, but ") } else { String::new().into() }
}
