//! Keeps the terms that are in neither too few documents nor too many.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::error::VocabularyError;
use crate::settings::{Frequency, Settings};

/// Below this many documents, a term in only one is kept.
const SMALL_CORPUS: usize = 50;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    pub min_df: Option<Frequency>,
    pub max_df: Frequency,
}

impl Filter {
    pub fn new(settings: &Settings) -> Self {
        Self { min_df: settings.min_df, max_df: settings.max_df }
    }

    pub fn min_df_for(&self, documents: usize) -> Frequency {
        self.min_df.unwrap_or(Frequency::Count(if documents < SMALL_CORPUS { 1 } else { 2 }))
    }

    pub fn is_rare(&self, count: u32, documents: usize) -> bool {
        self.min_df_for(documents).compare(count, documents).is_lt()
    }

    /// The kept terms by falling frequency, then by `name`. `dropped` more were already left out as rare.
    pub fn select<N: Ord + Send>(
        &self,
        frequencies: &[u32],
        documents: usize,
        dropped: usize,
        name: impl Fn(u32) -> N + Sync,
    ) -> Result<Vec<u32>, VocabularyError> {
        let (min_df, max_df) = (self.min_df_for(documents), self.max_df);
        let (mut kept, mut rare, mut common) = (Vec::new(), dropped, 0);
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
