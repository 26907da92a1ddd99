//! What turns an input into rows, once a fit has settled the columns.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::points::Frame;
use super::tfidf::Weighting;
use super::vocabulary::{Counter, Vocabulary};
use crate::error::{Error, ModelError};
use crate::input::InputKind;

/// A word and how strongly it marks a group of documents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    /// A real word of the corpus or, for a matrix, a column's number from 1.
    pub term: String,
    /// Its mean weight inside the group, less its mean weight outside.
    pub weight: f64,
}

pub(crate) enum Vectorizer {
    Corpus(Box<TextVectorizer>),
    /// `columns` are those kept of the matrix's `width`.
    Matrix {
        width: usize,
        columns: Vec<u32>,
        weighting: Weighting,
    },
    Points(Frame),
}

pub(crate) struct TextVectorizer {
    pub vocabulary: Vocabulary,
    pub weighting: Weighting,
    /// The columns of a table that the text came from.
    pub text_columns: Vec<String>,
    counter: OnceLock<Counter>,
}

impl TextVectorizer {
    /// Built at its first use, and kept for the next.
    pub fn counter(&self) -> Result<&Counter, Error> {
        if let Some(counter) = self.counter.get() {
            return Ok(counter);
        }
        let counter = Counter::new(&self.vocabulary)?;
        Ok(self.counter.get_or_init(|| counter))
    }
}

impl Vectorizer {
    pub fn of_text(vocabulary: Vocabulary, weighting: Weighting, text_columns: Vec<String>) -> Self {
        Self::Corpus(Box::new(TextVectorizer { vocabulary, weighting, text_columns, counter: OnceLock::new() }))
    }

    pub fn kind(&self) -> InputKind {
        match self {
            Self::Corpus(_) => InputKind::Corpus,
            Self::Matrix { .. } => InputKind::Matrix,
            Self::Points(_) => InputKind::Points,
        }
    }

    pub fn text(&self) -> Option<&TextVectorizer> {
        if let Self::Corpus(text) = self { Some(text) } else { None }
    }

    pub fn frame(&self) -> Option<&Frame> {
        if let Self::Points(frame) = self { Some(frame) } else { None }
    }

    pub fn weighting(&self) -> Option<&Weighting> {
        match self {
            Self::Corpus(text) => Some(&text.weighting),
            Self::Matrix { weighting, .. } => Some(weighting),
            Self::Points(_) => None,
        }
    }

    /// The columns of a row, as k-means sees it.
    pub fn width(&self) -> usize {
        self.weighting().map(|weighting| weighting.idf.len()).or(self.input_columns()).unwrap_or(0)
    }

    /// The columns of the input itself, unless that is text.
    pub fn input_columns(&self) -> Option<usize> {
        match self {
            Self::Corpus(_) => None,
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

    /// Whether reports may show the column as a term.
    pub fn is_shown(&self, column: u32) -> bool {
        match self {
            Self::Corpus(text) => text.vocabulary.is_shown(column as usize),
            other => other.kind() == InputKind::Matrix,
        }
    }

    /// What reports call a column. Those of points are not terms.
    pub fn word(&self, column: u32) -> Option<String> {
        match self {
            Self::Corpus(text) => Some(text.vocabulary.words.get(column as usize).to_owned()),
            Self::Matrix { columns, .. } => Some((columns[column as usize] + 1).to_string()),
            Self::Points(_) => None,
        }
    }

    /// For points that had a header.
    pub fn column_names(&self) -> Option<&[String]> {
        self.frame()?.names.as_deref()
    }

    /// What a stored distance of 1 is in the input's own units.
    pub fn unit(&self) -> f64 {
        self.frame().map_or(1.0, |frame| frame.unit)
    }

    /// Why a row of length 0 has no cluster, unless it is a point like any other.
    pub fn reason_for_zero_row(&self) -> Option<&'static str> {
        self.frame().map_or(Some("no usable term"), |frame| frame.directions.then_some("no direction"))
    }
}
