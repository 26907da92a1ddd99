//! What it takes to assign new documents, and its file.

mod file;
mod geometry;
pub(crate) mod names;
mod predict;

pub use file::ModelError;
pub use predict::Prediction;

use crate::analysis::outcome::{InputKind, Term};
use crate::features::points::Frame;
use crate::features::tfidf::Weighting;
use crate::features::vocabulary::Vocabulary;
use crate::kmeans::Center;
use crate::settings::Settings;

/// Fitted topics, which can assign new documents and be saved.
pub struct Model {
    pub(crate) settings: Settings,
    pub(crate) features: Features,
    /// In the order of the fit, which decides ties.
    pub(crate) centers: Vec<Center>,
    /// The public number of each center.
    pub(crate) numbers: Vec<u32>,
    /// By public number.
    pub(crate) top_terms: Vec<Vec<Term>>,
    lookups: predict::Lookups,
}

/// How an input becomes rows.
pub(crate) enum Features {
    Corpus {
        vocabulary: Box<Vocabulary>,
        weighting: Weighting,
    },
    /// `columns` are those kept of the matrix's `width`.
    Matrix {
        width: usize,
        columns: Vec<u32>,
        weighting: Weighting,
    },
    Points(Frame),
}

impl Features {
    pub fn kind(&self) -> InputKind {
        match self {
            Self::Corpus { .. } => InputKind::Corpus,
            Self::Matrix { .. } => InputKind::Matrix,
            Self::Points(_) => InputKind::Points,
        }
    }

    /// The columns of a row, as k-means sees it.
    pub fn width(&self) -> usize {
        match self {
            Self::Corpus { weighting, .. } | Self::Matrix { weighting, .. } => weighting.idf.len(),
            Self::Points(frame) => frame.origin.len(),
        }
    }

    /// The columns of the input itself, unless that is text.
    pub fn input_columns(&self) -> Option<usize> {
        match self {
            Self::Corpus { .. } => None,
            Self::Matrix { width, .. } => Some(*width),
            Self::Points(frame) => Some(frame.origin.len()),
        }
    }

    pub fn check_columns(&self, given: Option<usize>) -> Result<(), ModelError> {
        match (self.input_columns(), given) {
            (Some(model), Some(given)) if model != given => Err(ModelError::Width { model, given }),
            _ => Ok(()),
        }
    }

    /// What reports call a column. Those of points are not terms.
    pub fn word(&self, column: u32) -> Option<String> {
        match self {
            Self::Corpus { vocabulary, .. } => Some(vocabulary.words.get(column as usize).to_owned()),
            Self::Matrix { columns, .. } => Some((columns[column as usize] + 1).to_string()),
            Self::Points(_) => None,
        }
    }

    pub fn names(&self) -> Option<&[String]> {
        match self {
            Self::Points(frame) => frame.names.as_deref(),
            _ => None,
        }
    }

    pub fn vocabulary(&self) -> Option<&Vocabulary> {
        match self {
            Self::Corpus { vocabulary, .. } => Some(vocabulary),
            _ => None,
        }
    }

    /// What a stored distance of 1 is in the input's own units.
    pub fn unit(&self) -> f64 {
        match self {
            Self::Points(frame) => frame.unit,
            _ => 1.0,
        }
    }

    /// Why a row of length 0 has no cluster, unless it is a point like any other.
    pub fn reason_for_zero_row(&self) -> Option<&'static str> {
        match self {
            Self::Points(frame) => frame.directions.then_some("no direction"),
            _ => Some("no usable term"),
        }
    }
}

impl Model {
    pub(crate) fn new(
        settings: Settings,
        features: Features,
        centers: Vec<Center>,
        numbers: Vec<u32>,
        top_terms: Vec<Vec<Term>>,
    ) -> Self {
        Self { settings, features, centers, numbers, top_terms, lookups: predict::Lookups::default() }
    }

    /// The number of clusters.
    pub fn k(&self) -> usize {
        self.centers.len()
    }

    /// The settings of its fit.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What it was fitted on, and so what it can assign.
    pub fn input_kind(&self) -> InputKind {
        self.features.kind()
    }

    /// The terms of each cluster, in the order of their numbers.
    pub fn top_terms(&self) -> &[Vec<Term>] {
        &self.top_terms
    }
}
