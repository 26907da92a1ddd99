//! What a job found, as plain data. The JSON output is these types, serialised.

use std::collections::BTreeMap;

use serde::Serialize;

use super::assignment::Assignment;
use super::novelty::NewTerm;
use super::timeline::{Period, Trend};
use crate::features::vocabulary::Boilerplate;
use crate::features::{Remarks, Term, Vectorizer};
use crate::input::dates::Date;
use crate::input::{InputKind, Skipped};
use crate::kmeans::StopReason;
use crate::settings::Settings;
use crate::stories::Story;
use crate::topics::Sweep;

/// The result of a fit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// With every automatic choice filled in.
    pub settings: Settings,
    /// Counts, and how the run ended.
    pub summary: Summary,
    /// How good the clusters are.
    pub scores: Scores,
    /// In the order of their numbers.
    pub clusters: Vec<Cluster>,
    /// After a refit, the topics that ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gone: Option<Vec<GoneTopic>>,
    /// The first day of each period of the timelines. There are none without dates.
    pub periods: Vec<Date>,
    /// How long those periods are.
    #[serde(skip)]
    pub period: Option<Period>,
    /// If they were asked for, the largest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stories: Option<Vec<Story>>,
    /// The splits of a bisecting fit. The root is first, and children follow their parent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<Vec<TreeNode>>,
    /// The comparison that chose k, if it was left open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sweep: Option<Sweep>,
    /// The repeated lines that were ignored.
    pub boilerplate: Vec<Boilerplate>,
    /// In input order.
    pub documents: Vec<Assignment>,
    /// The names of the documents' [`cells`](Assignment::cells).
    #[serde(skip)]
    pub kept_columns: Vec<String>,
    /// What was not read, and why.
    pub skipped: Vec<Skipped>,
    /// What a person should know of this run.
    #[serde(skip)]
    pub remarks: Remarks,
}

/// Counts, and how the run ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// What was read.
    pub input: InputKind,
    /// All the documents read, with or without a cluster.
    pub documents: usize,
    /// Those with no cluster.
    pub unassigned: usize,
    /// Those that copy another.
    pub duplicates: usize,
    /// Kept terms, or columns of points.
    pub terms: usize,
    /// The codes of the languages whose stems and stop words were used.
    pub languages: Vec<String>,
    /// Of the last k-means run.
    pub iterations: usize,
    /// Of the last k-means run.
    pub stop_reason: StopReason,
    /// The sum of the squared distances, with copies counted once.
    pub wcss: f64,
}

impl Summary {
    pub(crate) fn new(
        vectorizer: &Vectorizer,
        documents: usize,
        iterations: usize,
        stop_reason: StopReason,
        wcss: f64,
    ) -> Self {
        Self {
            input: vectorizer.kind(),
            documents,
            unassigned: 0,
            duplicates: 0,
            terms: vectorizer.width(),
            languages: vectorizer.text().map(|text| text.vocabulary.rules.languages.clone()).unwrap_or_default(),
            iterations,
            stop_reason,
            wcss: wcss * vectorizer.unit() * vectorizer.unit(),
        }
    }
}

/// A score is `None` where it is undefined, as the first three are without labels.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// The share of documents that carry their cluster's main label.
    pub purity: Option<f64>,
    /// Normalised mutual information with the labels.
    pub nmi: Option<f64>,
    /// Adjusted Rand index with the labels.
    pub ari: Option<f64>,
    /// The mean silhouette, under the fit's metric.
    pub silhouette: Option<f64>,
    /// Whether the silhouette comes from a sample.
    pub silhouette_sampled: bool,
    /// Spread between clusters over spread within them.
    pub calinski_harabasz: Option<f64>,
}

/// One topic.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Cluster {
    /// Its number.
    pub id: u32,
    /// Its documents, with copies counted once.
    pub size: usize,
    /// The user's name for it, or else a few of its words and phrases. No other topic has the same.
    pub name: String,
    /// The words from which it would be found again: the user's, or else more of its top terms.
    #[serde(skip)]
    pub keywords: Vec<String>,
    /// The terms that set it apart, strongest first.
    pub top_terms: Vec<Term>,
    /// The ids of its most typical documents.
    pub examples: Vec<String>,
    /// Their headlines, which are empty unless the input was text.
    #[serde(skip)]
    pub headlines: Vec<String>,
    /// Its documents by label.
    pub label_counts: BTreeMap<String, usize>,
    /// Its documents by source.
    pub source_counts: BTreeMap<String, usize>,
    /// Its documents in each of the outcome's periods.
    pub timeline: Vec<usize>,
    /// Whether its share of the latest periods differs from its share before by more than chance.
    pub trend: Option<Trend>,
    /// After a refit, whether the earlier model had no such topic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<bool>,
    /// If they were asked for. A topic that does not divide has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtopics: Option<Vec<Subtopic>>,
    /// For points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub centroid: Option<Vec<f64>>,
}

impl Cluster {
    /// Its commonest label, with that label's share of its labelled documents.
    pub fn main_label(&self) -> Option<(&str, f64)> {
        let (label, &count) = self.label_counts.iter().rev().max_by_key(|&(_, count)| count)?;
        Some((label, count as f64 / self.label_counts.values().sum::<usize>() as f64))
    }
}

/// A group of documents on the way down a bisecting fit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TreeNode {
    /// Its place in the tree's list.
    pub id: usize,
    /// Its documents.
    pub size: usize,
    /// The terms that set it apart.
    pub top_terms: Vec<Term>,
    /// Two nodes, or none for a leaf.
    pub children: Vec<usize>,
    /// For a leaf, the cluster that it became.
    pub cluster: Option<u32>,
}

/// A part of a topic.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Subtopic {
    /// Its number within the topic.
    pub id: u32,
    /// Its documents, with copies counted once.
    pub size: usize,
    /// A few words and phrases.
    pub name: String,
    /// The terms that set it apart from the rest of its topic.
    pub top_terms: Vec<Term>,
    /// The ids of its most typical documents. A model holds none.
    pub examples: Vec<String>,
}

/// A topic of an earlier model that a refit did not find again.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GoneTopic {
    /// The number that it had, which a new topic has taken.
    pub id: u32,
    /// The name that it had.
    pub name: String,
}

/// Where new documents went, and what in them the model has not seen.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Prediction {
    /// In input order.
    pub documents: Vec<Assignment>,
    /// The documents that each cluster took, in the order of their numbers.
    pub sizes: Vec<usize>,
    /// Those with no cluster.
    pub unassigned: usize,
    /// Those with a novelty of [`UNFAMILIAR`](crate::UNFAMILIAR) or more.
    pub unfamiliar: usize,
    /// The few of those that have a cluster and the highest novelty.
    pub most_novel: Vec<Assignment>,
    /// The terms that are far commoner here than in the model, the most striking first.
    pub new_terms: Vec<NewTerm>,
    /// If they were asked for, the largest first.
    pub stories: Option<Vec<Story>>,
    /// What was not read, and why.
    pub skipped: Vec<Skipped>,
    /// Notes and warnings about the input.
    pub remarks: Remarks,
}
