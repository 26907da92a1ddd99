//! Keeps the terms that are in neither too few documents nor too many.

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::str::FromStr;

use rayon::prelude::*;

/// Below this many documents, a term in only one is kept.
const SMALL_CORPUS: usize = 50;

/// A number of documents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frequency {
    /// Written `2`.
    Count(u32),
    /// Of all the documents; written `50%`.
    Percent(f64),
}

impl Frequency {
    /// Compares `count` of `documents` with this.
    fn compare(self, count: u32, documents: usize) -> Ordering {
        match self {
            Self::Count(limit) => count.cmp(&limit),
            Self::Percent(percent) => (f64::from(count) * 100.0).total_cmp(&(percent * documents as f64)),
        }
    }
}

impl FromStr for Frequency {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = match text.trim().strip_suffix('%') {
            Some(percent) => {
                percent.trim().parse().ok().filter(|share| (0.0..=100.0).contains(share)).map(Self::Percent)
            }
            None => text.trim().parse().ok().map(Self::Count),
        };
        parsed.ok_or_else(|| format!("{text:?} is neither a count of documents, such as 2, nor a share, such as 50%"))
    }
}

impl fmt::Display for Frequency {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
        }
    }
}

impl serde::Serialize for Frequency {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Count(count) => serializer.serialize_u32(*count),
            Self::Percent(_) => serializer.collect_str(self),
        }
    }
}

impl<'de> serde::Deserialize<'de> for Frequency {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse).map_err(serde::de::Error::custom)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub min_df: Option<Frequency>,
    pub max_df: Frequency,
}

/// The filters left nothing to cluster by.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum VocabularyError {
    #[error("none of the {documents} documents holds a usable word; check the text column, or try language none")]
    NoWords { documents: usize },
    #[error(
        "no term is left in {documents} documents: of {terms} terms, --min-df {min_df} removed {rare} and \
         --max-df {max_df} removed {common}; lower --min-df or raise --max-df"
    )]
    AllFiltered { documents: usize, terms: usize, min_df: Frequency, rare: usize, max_df: Frequency, common: usize },
    #[error("the user dictionary is too large: {0}")]
    Dictionary(#[from] aho_corasick::BuildError),
}

impl Filter {
    pub fn min_df_for(&self, documents: usize) -> Frequency {
        self.min_df.unwrap_or(Frequency::Count(if documents < SMALL_CORPUS { 1 } else { 2 }))
    }

    pub fn is_rare(&self, count: u32, documents: usize) -> bool {
        self.min_df_for(documents).compare(count, documents).is_lt()
    }

    /// The kept terms by falling frequency, then by `name`.
    pub fn select<N: Ord + Send>(
        &self,
        frequencies: &[u32],
        documents: usize,
        name: impl Fn(u32) -> N + Sync,
    ) -> Result<Vec<u32>, VocabularyError> {
        let (min_df, max_df) = (self.min_df_for(documents), self.max_df);
        let (mut kept, mut rare, mut common) = (Vec::new(), 0, 0);
        for (term, &count) in (0..).zip(frequencies).filter(|&(_, &count)| count > 0) {
            if self.is_rare(count, documents) {
                rare += 1;
            } else if max_df.compare(count, documents).is_gt() {
                common += 1;
            } else {
                kept.push((Reverse(count), name(term), term));
            }
        }
        if kept.is_empty() {
            return Err(match rare + common {
                0 => VocabularyError::NoWords { documents },
                terms => VocabularyError::AllFiltered { documents, terms, min_df, rare, max_df, common },
            });
        }
        kept.par_sort_unstable();
        Ok(kept.into_iter().map(|(.., term)| term).collect())
    }
}
