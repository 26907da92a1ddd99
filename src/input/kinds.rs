//! The three things that can be clustered.

use serde::{Deserialize, Serialize};

use super::corpus::Corpus;
use super::points::Points;
use crate::support::counts::Counts;

/// What to cluster or to assign.
pub enum Input<'a> {
    /// Articles.
    Corpus(Corpus<'a>),
    /// Counts of terms, which are weighted as text is.
    Matrix {
        /// A row per document.
        counts: Counts,
        /// One per row. They only score the result.
        labels: Option<Vec<Option<String>>>,
    },
    /// Rows of numbers, which are not weighted.
    Points(Points),
}

impl Input<'_> {
    /// Which of the three this is.
    pub fn kind(&self) -> InputKind {
        match self {
            Self::Corpus(_) => InputKind::Corpus,
            Self::Matrix { .. } => InputKind::Matrix,
            Self::Points(_) => InputKind::Points,
        }
    }
}

impl<'a> From<Corpus<'a>> for Input<'a> {
    fn from(corpus: Corpus<'a>) -> Self {
        Self::Corpus(corpus)
    }
}

impl<'a, T: AsRef<str> + Sync> From<&'a [T]> for Input<'a> {
    fn from(texts: &'a [T]) -> Self {
        Self::Corpus(Corpus::from_texts(texts.iter().map(AsRef::as_ref)))
    }
}

impl<'a, T: AsRef<str> + Sync, const N: usize> From<&'a [T; N]> for Input<'a> {
    fn from(texts: &'a [T; N]) -> Self {
        texts.as_slice().into()
    }
}

impl<'a, T: AsRef<str> + Sync> From<&'a Vec<T>> for Input<'a> {
    fn from(texts: &'a Vec<T>) -> Self {
        texts.as_slice().into()
    }
}

impl From<Counts> for Input<'_> {
    fn from(counts: Counts) -> Self {
        Self::Matrix { counts, labels: None }
    }
}

impl From<Points> for Input<'_> {
    fn from(points: Points) -> Self {
        Self::Points(points)
    }
}

/// What kind of rows were clustered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
    /// Articles.
    Corpus,
    /// Counts of terms.
    Matrix,
    /// Rows of numbers.
    Points,
}

impl std::fmt::Display for InputKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Corpus => "articles",
            Self::Matrix => "a matrix",
            Self::Points => "points",
        })
    }
}
