//! What a fit can be asked to do, and why it may refuse.

use serde::{Deserialize, Serialize};

use crate::support::choice::choice;
use crate::support::message::{Message, message};
use crate::support::progress::Cancelled;

/// Merging keeps a k × k table.
pub(crate) const MOST_CLUSTERS_TO_MERGE: usize = 5_000;

choice! {
    /// How a centroid is made from its members.
    pub enum Metric {
        /// Centroids of unit length
        Cosine,
        /// Plain means
        Euclidean,
    }
}

choice! {
    /// Where the first centroids come from.
    pub enum Init {
        /// What several short runs agree on (text only)
        Voted,
        /// Rows drawn far from each other, the best of a few at each step
        #[serde(rename = "kmeans++")]
        #[cfg_attr(feature = "cli", value(name = "kmeans++"))]
        KMeansPlusPlus,
        /// Distinct random rows
        Sample,
        /// Uniform within each column's bounds
        Range,
    }
}

choice! {
    /// How the k clusters are reached.
    pub enum Algorithm {
        /// All at once
        Kmeans,
        /// By splitting one cluster in two at a time
        Bisecting,
    }
}

choice! {
    /// Which cluster bisecting splits next.
    pub enum Split {
        /// The one whose split lowers the total SSE most
        BestGain,
        /// The one with the largest SSE
        LargestSse,
    }
}

choice! {
    /// Which two clusters are merged next.
    pub enum MergeBy {
        /// The pair that raises the total SSE least
        Sse,
        /// The pair with the nearest centroids
        Nearest,
    }
}

/// Why the iterations ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// No row changed its cluster.
    Stable,
    /// WCSS fell by less than its tolerance.
    Wcss,
    /// The centroids moved by less than their tolerance.
    Movement,
    /// The iteration limit was reached.
    MaxIter,
}

/// The stopping rules. A tolerance of 0 is off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopping {
    pub max_iter: usize,
    pub wcss_tol: f64,
    pub move_tol: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Params {
    pub k: usize,
    pub metric: Metric,
    pub init: Init,
    /// Without votes, the voted start is the best of a few single-move runs.
    pub votes: bool,
    pub restarts: usize,
    pub algorithm: Algorithm,
    pub split: Split,
    pub merge_to: Option<usize>,
    pub merge_by: MergeBy,
    pub stopping: Stopping,
    pub seed: u64,
}

impl Params {
    /// The defaults for text.
    pub fn new(k: usize) -> Self {
        Self {
            k,
            metric: Metric::Cosine,
            init: Init::Voted,
            votes: true,
            restarts: 1,
            algorithm: Algorithm::Kmeans,
            split: Split::BestGain,
            merge_to: None,
            merge_by: MergeBy::Sse,
            stopping: Stopping { max_iter: 100, wcss_tol: 1e-6, move_tol: 1e-6 },
            seed: 0,
        }
    }
}

/// A fit that cannot be made from these rows.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum KMeansError {
    TooFewRows { k: usize, distinct: usize, rows: usize, noun: &'static str },
    Merge { k: usize, to: usize },
    Cancelled(#[from] Cancelled),
}

impl KMeansError {
    pub(crate) fn message(&self) -> Message {
        match self {
            Self::TooFewRows { k, distinct, rows, noun } => message!(
                K " is {k}, but only {distinct} distinct {noun} exist among the {rows} that can be clustered; "
                "choose {distinct} or less"
            ),
            Self::Merge { k, to } => message!(
                "cannot merge from {k} clusters to {to}; " MergeTo " must be from 1 to " K
                ", which can be at most {MOST_CLUSTERS_TO_MERGE}"
            ),
            Self::Cancelled(cancelled) => message!("{cancelled}"),
        }
    }
}
