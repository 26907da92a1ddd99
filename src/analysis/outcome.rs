//! What a job found, as plain data. The JSON output is these types, serialised.

use serde::{Deserialize, Serialize};

use crate::features::vocabulary::Boilerplate;
pub use crate::input::InputKind;
use crate::input::Skipped;
use crate::kmeans::StopReason;
use crate::settings::Settings;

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
    /// What was not read, and why.
    pub skipped: Vec<Skipped>,
    /// What a person should know of this run.
    #[serde(skip)]
    pub remarks: Remarks,
}

/// What accompanies a result without being part of it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Remarks {
    /// How the input was understood, such as where the labels came from.
    pub notes: Vec<String>,
    /// What may need the user's attention.
    pub warnings: Vec<String>,
    /// Seconds for each stage, in order.
    pub timings: Vec<(&'static str, f64)>,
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
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Cluster {
    /// Its number.
    pub id: u32,
    /// Its documents, with copies counted once.
    pub size: usize,
    /// The terms that set it apart, strongest first.
    pub top_terms: Vec<Term>,
    /// The ids of its most typical documents.
    pub examples: Vec<String>,
    /// Their headlines, which are empty unless the input was text.
    #[serde(skip)]
    pub headlines: Vec<String>,
    /// Its documents by label.
    pub label_counts: std::collections::BTreeMap<String, usize>,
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

/// A word and how strongly it marks a cluster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// A real word of the corpus or, for a matrix, a column's number from 1.
    pub term: String,
    /// Its mean weight inside the cluster, less its mean weight outside.
    pub weight: f64,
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

/// Where one document went.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Assignment {
    /// Its path under the corpus, its id column or its row number.
    pub id: String,
    /// `None` comes with a reason.
    pub cluster: Option<u32>,
    /// The label that it came with.
    pub label: Option<String>,
    /// The Euclidean distance to its cluster's centroid.
    pub distance: Option<f64>,
    /// In a prediction, the second nearest cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runner_up: Option<u32>,
    /// Why it has no cluster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// The id of the document that it nearly repeats, whose cluster and distance it shares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicate_of: Option<String>,
    /// Its first line that is not boilerplate, shortened.
    #[serde(skip)]
    pub headline: String,
}

pub use crate::topics::Sweep;
