//! Keeps the text of every line that could be boilerplate, and of few others.
//!
//! A scanner reads its documents in windows. It keeps the lines that a window held twice, and all of its last
//! window. Boilerplate is in one document of a hundred, and there are fewer full windows than that, so some scanner
//! has its text however the documents were dealt.

use hashbrown::{HashMap, HashSet};

use super::interner::Strings;

/// Boilerplate stands in at least one document of this many.
pub(super) const RAREST_LINE: usize = 100;

/// In documents.
const WINDOW: usize = RAREST_LINE + 1;

#[derive(Default)]
pub(super) struct Recurring {
    /// The lines that a window held twice, and all endings, which are short.
    kept: HashMap<u64, Box<str>>,
    /// The window in hand: how many documents it has, and their distinct lines.
    documents: usize,
    seen: HashSet<u64>,
    hashes: Vec<u64>,
    lines: Strings,
}

impl Recurring {
    pub fn start_document(&mut self) {
        if self.documents == WINDOW {
            self.documents = 0;
            self.seen.clear();
            self.hashes.clear();
            self.lines.clear();
        }
        self.documents += 1;
    }

    #[inline]
    pub fn add_line(&mut self, hash: u64, line: &str) {
        if self.seen.insert(hash) {
            self.hashes.push(hash);
            self.lines.push(line);
        } else {
            self.keep(hash, line);
        }
    }

    pub fn keep(&mut self, hash: u64, text: &str) {
        self.kept.entry(hash).or_insert_with(|| text.into());
    }

    pub fn texts(&self) -> impl Iterator<Item = (u64, &str)> {
        let window = self.hashes.iter().copied().zip(self.lines.iter());
        self.kept.iter().map(|(&hash, text)| (hash, &**text)).chain(window)
    }
}
