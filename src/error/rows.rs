//! Inputs that give no rows to cluster.

use crate::settings::Frequency;
use crate::support::message::{Message, message};

/// The filters left nothing to cluster by.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum VocabularyError {
    NoWords { documents: usize },
    AllFiltered { documents: usize, terms: usize, min_df: Frequency, rare: usize, max_df: Frequency, common: usize },
    Dictionary(#[from] aho_corasick::BuildError),
}

impl VocabularyError {
    pub(super) fn message(&self) -> Message {
        match self {
            Self::NoWords { documents } => message!(
                "none of the {documents} documents holds a usable word; check the text column, or try " Language " none"
            ),
            Self::AllFiltered { documents, terms, min_df, rare, max_df, common } => message!(
                "no term is left in {documents} documents: of {terms} terms, " MinDf " {min_df} removed {rare} and "
                MaxDf " {max_df} removed {common}; lower " MinDf " or raise " MaxDf
            ),
            Self::Dictionary(cause) => message!(UserDict " is too large: {cause}"),
        }
    }
}

/// Rows that cannot be clustered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PointsError {
    #[error("row {row} holds {value:e}; values must be finite and within ±{limit:e}")]
    Value { row: usize, value: f64, limit: f64 },
    #[error(
        "row {row} holds {value:e}, over a billion times as far out as the other rows are spread; if it marks a missing value, delete the row"
    )]
    Outlier { row: usize, value: f64 },
    #[error("{values} values do not make rows of {width}")]
    Shape { values: usize, width: usize },
}
