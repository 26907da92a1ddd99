//! How many documents hold each term, and how it is spelled, added up over pieces.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::features::vocabulary::Filter;
use crate::settings::Settings;

/// One shard of the terms of some documents.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Census {
    pub(super) documents: usize,
    pub(super) terms: HashMap<String, Usage>,
    /// Terms already dropped for being in too few documents.
    pub(super) rare: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Usage {
    pub documents: u32,
    /// The words with this stem, and how often each was seen.
    pub words: Vec<(String, u64)>,
}

impl Usage {
    pub fn add_word(&mut self, word: &str, uses: u64) {
        match self.words.iter_mut().find(|(known, _)| known == word) {
            Some((_, total)) => *total += uses,
            None => self.words.push((word.to_owned(), uses)),
        }
    }

    pub fn commonest_word(&self) -> Option<&str> {
        self.words.iter().min_by_key(|(word, uses)| (std::cmp::Reverse(uses), word)).map(|(word, _)| word.as_str())
    }
}

impl Census {
    pub(super) fn deal(terms: &[(String, Usage)], documents: usize, shards: usize) -> Vec<Self> {
        let mut dealt = vec![Self { documents, ..Self::default() }; shards.max(1)];
        for (stem, usage) in terms {
            // A checksum, unlike a table's hash, is the same on every machine.
            let mut checksum = flate2::Crc::new();
            checksum.update(stem.as_bytes());
            dealt[checksum.sum() as usize % shards.max(1)].terms.insert(stem.clone(), usage.clone());
        }
        dealt
    }

    /// Adds the same shard of other documents.
    pub fn merge(&mut self, other: &Self) {
        self.documents += other.documents;
        for (stem, usage) in &other.terms {
            let total = self.terms.entry_ref(stem).or_default();
            total.documents = total.documents.saturating_add(usage.documents);
            usage.words.iter().for_each(|(word, uses)| total.add_word(word, *uses));
        }
    }

    /// Drops what `min_df` will drop, which is most terms, so that they need not travel further.
    /// The shard must by now cover the whole corpus.
    pub fn drop_rare_terms(&mut self, settings: &Settings) {
        let filter = Filter::new(settings);
        let dropped = self.terms.extract_if(|_, usage| filter.is_rare(usage.documents, self.documents));
        self.rare += dropped.filter(|(_, usage)| usage.documents > 0).count();
    }
}
