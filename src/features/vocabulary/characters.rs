//! The characters of Chinese words as terms of their own, so that 球队 and 进球 have something in common.

use super::sieve::STOPPED;
use crate::text::is_han;

/// What a character counts for, in a word or alone. It has more meanings than a word, which counts for 1.
pub(super) const COUNT: f32 = 0.5;

/// Characters are taken from this many of a document's terms: its headline and first sentences. A short text needs
/// them most, and those of a whole article would double its row.
const LEADING_TERMS: usize = 32;

/// Only so many characters of a word count.
const PER_WORD: usize = 4;

/// A character's term stands between two of these, as in `*球*`. No word holds one.
const MARK: char = '*';

pub(super) fn stem_of(character: char) -> String {
    String::from_iter([MARK, character, MARK])
}

pub(super) fn is_character(stem: &str) -> bool {
    stem.starts_with(MARK)
}

/// By term. Empty if characters do not count.
#[derive(Clone, Default)]
pub(crate) struct Characters {
    /// The terms of its first characters, and then [`STOPPED`].
    terms: Vec<[u32; PER_WORD]>,
    is_alone: Vec<bool>,
}

impl Characters {
    pub(super) fn len(&self) -> usize {
        self.terms.len()
    }

    /// Adds the next term. `term_of` gives a character's.
    pub(super) fn push(&mut self, stem: &str, term_of: impl FnMut(char) -> Option<u32>) {
        let is_alone = stem.parse().is_ok_and(is_han);
        let has_parts = !is_alone && !is_character(stem);
        let mut terms = stem.chars().filter(|&letter| has_parts && is_han(letter)).filter_map(term_of);
        self.terms.push(std::array::from_fn(|_| terms.next().unwrap_or(STOPPED)));
        self.is_alone.push(is_alone);
    }

    /// What one use of a word's term counts for.
    #[inline]
    pub(super) fn count_of(&self, term: u32) -> f32 {
        if self.is_alone.get(term as usize) == Some(&true) { COUNT } else { 1.0 }
    }

    /// The characters' terms in a document with these terms.
    #[inline]
    pub(super) fn of(&self, terms: &[u32]) -> impl Iterator<Item = u32> {
        let (mut found, mut len) = ([STOPPED; LEADING_TERMS * PER_WORD], 0);
        for &term in terms.iter().take(if self.terms.is_empty() { 0 } else { LEADING_TERMS }) {
            // Written whether wanted or not: words' lengths are too irregular to branch on.
            let own = &self.terms[term as usize];
            found[len..][..PER_WORD].copy_from_slice(own);
            len += own.iter().filter(|&&term| term != STOPPED).count();
        }
        found.into_iter().take(len)
    }
}
