//! A vectorizer, its topics, and what they are called.

use std::sync::OnceLock;

use crate::analysis::{Cluster, Familiarity, Subtopic};
use crate::features::{Term, Vectorizer};
use crate::input::InputKind;
use crate::settings::Settings;
use crate::topics::Topics;

/// Fitted topics, which can assign new documents and be saved.
pub struct Model {
    pub(crate) settings: Settings,
    pub(crate) chosen: Chosen,
    pub(crate) vectorizer: Vectorizer,
    pub(crate) topics: Topics,
    /// These three are in the order of the topics' ids.
    pub(super) names: Vec<String>,
    pub(super) top_terms: Vec<Vec<Term>>,
    pub(super) subtopics: Vec<Vec<Subtopic>>,
    /// Kept, since it takes longer to work out than one article takes to place.
    pub(super) familiarity: OnceLock<Familiarity>,
}

/// The settings that were left to the data.
#[derive(Clone, Copy, Default)]
pub(crate) struct Chosen {
    pub k: bool,
    pub min_df: bool,
}

impl Model {
    pub(crate) fn new(settings: Settings, vectorizer: Vectorizer, topics: Topics, clusters: &[Cluster]) -> Self {
        // A model holds nothing of the articles, not even their ids.
        let bare = |subtopic: &Subtopic| Subtopic { examples: Vec::new(), ..subtopic.clone() };
        Self {
            settings,
            chosen: Chosen::default(),
            vectorizer,
            topics,
            names: clusters.iter().map(|cluster| cluster.name.clone()).collect(),
            top_terms: clusters.iter().map(|cluster| cluster.top_terms.clone()).collect(),
            subtopics: clusters.iter().map(|cluster| cluster.subtopics.iter().flatten().map(bare).collect()).collect(),
            familiarity: OnceLock::new(),
        }
    }

    /// Points have none.
    pub(crate) fn familiarity(&self) -> Option<&Familiarity> {
        let weighting = self.vectorizer.weighting()?;
        Some(self.familiarity.get_or_init(|| Familiarity::of(&self.topics, weighting)))
    }

    /// The number of clusters.
    pub fn k(&self) -> usize {
        self.topics.len()
    }

    /// The settings of its fit.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The same, but what its own data decided is left for the next data to decide.
    pub fn settings_for_refit(&self) -> Settings {
        let Settings { k, min_df, .. } = self.settings;
        Settings {
            k: k.filter(|_| !self.chosen.k),
            min_df: min_df.filter(|_| !self.chosen.min_df),
            ..self.settings.clone()
        }
    }

    /// What it was fitted on, and so what it can assign.
    pub fn input_kind(&self) -> InputKind {
        self.vectorizer.kind()
    }

    /// The columns of a table that its text came from, for [`ReadOptions`](crate::ReadOptions) to prefer.
    pub fn text_columns(&self) -> &[String] {
        self.vectorizer.text().map_or(&[], |text| &text.text_columns)
    }

    /// The name of each cluster, in the order of their numbers.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The terms of each cluster, in the order of their numbers.
    pub fn top_terms(&self) -> &[Vec<Term>] {
        &self.top_terms
    }

    /// The subtopics of each cluster, in the order of their numbers.
    pub fn subtopics(&self) -> &[Vec<Subtopic>] {
        &self.subtopics
    }
}
