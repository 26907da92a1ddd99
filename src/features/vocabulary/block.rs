//! A batch of documents as the word numbers of the scanner that read it.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashSet;

use super::interner::Strings;
use super::word_list::{WordList, Words};
use crate::text::{Spaces, endings, normalize};

/// Headlines kept per document, in case the first turns out to be boilerplate.
pub(super) const OPENINGS: usize = 2;

/// Identifies a line or an ending within one process. The value itself must reach no result.
pub(super) fn line_hash(line: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(line.trim())
}

#[derive(Clone, Default)]
pub(crate) struct Block {
    pub scanner: usize,
    pub words: WordList,
    /// For each line with a word: its hash, its end in `words`, and whether it is all capitals.
    pub(super) line_hashes: Vec<u64>,
    pub(super) line_ends: Vec<u32>,
    pub(super) in_capitals: Vec<bool>,
    /// In the order of their words.
    pub(super) endings: Vec<Ending>,
    /// Each document's end in the lines, and in the endings.
    pub(super) document_ends: Vec<u32>,
    pub(super) ending_ends: Vec<u32>,
    pub(super) openings: Strings,
    pub(super) opening_hashes: Vec<u64>,
}

/// A part at the end of a headline, which may be an outlet's name.
#[derive(Clone)]
pub(super) struct Ending {
    pub hash: u64,
    pub words: Range<u32>,
}

/// Words in a row, all on one line.
pub(crate) struct Passage {
    /// Places in [`Block::words`].
    pub words: Range<usize>,
    pub in_capitals: bool,
}

/// Where part `at` lies, given where each part ends.
pub(super) fn span(ends: &[u32], at: usize) -> Range<usize> {
    at.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[at] as usize
}

impl Block {
    pub(super) fn clear(&mut self) {
        self.line_hashes.clear();
        self.line_ends.clear();
        self.in_capitals.clear();
        self.endings.clear();
        self.document_ends.clear();
        self.ending_ends.clear();
        self.openings.clear();
        self.opening_hashes.clear();
    }

    pub fn documents(&self) -> usize {
        self.document_ends.len()
    }

    /// The hash and the words of each of a document's lines.
    pub fn lines(&self, document: usize) -> impl Iterator<Item = (u64, Words<'_>)> + Clone {
        span(&self.document_ends, document)
            .map(|line| (self.line_hashes[line], self.words.get(span(&self.line_ends, line))))
    }

    /// Where a document lies in `words`.
    pub fn word_span(&self, document: usize) -> Range<usize> {
        let start_of = |line: usize| line.checked_sub(1).map_or(0, |before| self.line_ends[before] as usize);
        let lines = span(&self.document_ends, document);
        start_of(lines.start)..start_of(lines.end)
    }

    pub(super) fn endings(&self, document: usize) -> &[Ending] {
        &self.endings[span(&self.ending_ends, document)]
    }

    /// Visits all of a document that is not boilerplate, in order.
    #[inline]
    pub fn for_each_passage(&self, document: usize, boilerplate: &HashSet<u64>, mut visit: impl FnMut(Passage)) {
        let cuts = self.endings(document).iter().filter(|ending| boilerplate.contains(&ending.hash));
        let mut cuts = cuts.map(|ending| ending.words.start as usize..ending.words.end as usize).peekable();
        for line in span(&self.document_ends, document) {
            let (Range { mut start, end }, in_capitals) = (span(&self.line_ends, line), self.in_capitals[line]);
            let is_wanted = !boilerplate.contains(&self.line_hashes[line]);
            while start < end {
                let cut = cuts.next_if(|cut| cut.end <= end).unwrap_or(end..end);
                if is_wanted && start < cut.start {
                    visit(Passage { words: start..cut.start, in_capitals });
                }
                start = cut.end;
            }
        }
    }

    /// The first opening that is not boilerplate, without the endings that are.
    pub fn headline(&self, document: usize, boilerplate: &HashSet<u64>) -> String {
        let first = document * OPENINGS;
        let own = (first..first + OPENINGS).find(|&at| !boilerplate.contains(&self.opening_hashes[at]));
        let headline = self.openings.get(own.unwrap_or(first));
        if !self.endings(document).iter().any(|ending| boilerplate.contains(&ending.hash)) {
            return headline.to_owned();
        }
        let is_ignored = |part: &str| boilerplate.contains(&line_hash(&normalize(part)));
        let last =
            endings(headline, Spaces::Double).take_while(|ending| is_ignored(&headline[ending.span.clone()])).last();
        last.map_or(headline, |ending| headline[..ending.cut].trim_end()).to_owned()
    }
}
