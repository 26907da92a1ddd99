//! Every way in which a job can fail.

use std::path::PathBuf;

use crate::features::points::PointsError;
use crate::input::ReadError;
use crate::kmeans::KMeansError;
use crate::model::ModelError;
use crate::settings::Frequency;
use crate::settings::SettingsError;
use crate::support::memory::OutOfMemory;
use crate::support::message::{Message, message};
use crate::support::progress::Cancelled;

/// Each message names the cause and, where there is one, the remedy.
#[derive(Debug, thiserror::Error)]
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
    #[error("there are 0 documents, and k is at least 1; check the input's path and what it holds")]
    NoDocuments,
    #[error(
        "k is {k}, but every term is in all of the {documents} document(s), so IDF leaves no weight to go by; \
         add documents that differ, or use --idf sklearn"
    )]
    NoWeight { documents: usize, k: usize },
    #[error("{what} has {given} entries, but there are {documents} documents; give one for each")]
    Length { what: &'static str, given: usize, documents: usize },
    #[error("the start has {clusters} clusters, but k is {k}; raise k, or leave it out")]
    StartTooWide { clusters: usize, k: usize },
    #[error("the matrix holds {value} in row {row}; counts must be from 0 to 1e15")]
    NotACount { value: f32, row: usize },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: std::io::Error },
}

impl Error {
    /// Whether the request itself is wrong, rather than the data or the machine.
    pub fn is_usage(&self) -> bool {
        match self {
            Self::Settings(_) => true,
            Self::Read(error) => error.is_usage(),
            _ => false,
        }
    }
}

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
    fn message(&self) -> Message {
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
