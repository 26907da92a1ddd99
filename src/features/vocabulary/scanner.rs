//! One thread's pass over the text. What it keeps is numbers, so the text can be dropped.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::interner::{Interner, Strings};
use crate::text::{Edges, Splitter, WordSink, markup, normalize, openings};

/// A longer line is an article, not a footer.
const LONGEST_BOILERPLATE: usize = 4096;

/// Headlines kept per document, in case the first turns out to be boilerplate.
const OPENINGS: usize = 2;

/// Identifies a line within one process. The value itself must reach no result.
pub(crate) fn line_hash(line: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(line.trim())
}

/// A batch of documents as the word numbers of the scanner that read it.
#[derive(Default)]
pub(crate) struct Block {
    pub scanner: usize,
    pub words: Vec<u32>,
    /// For each line with a word: its hash, and its end in `words`.
    line_hashes: Vec<u64>,
    line_ends: Vec<u32>,
    /// Each document's end in the lines.
    document_ends: Vec<u32>,
    openings: Strings,
    opening_hashes: Vec<u64>,
}

/// Where part `at` lies, given where each part ends.
pub(super) fn span(ends: &[u32], at: usize) -> Range<usize> {
    at.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[at] as usize
}

impl Block {
    pub fn documents(&self) -> usize {
        self.document_ends.len()
    }

    /// The hash and the words of each of a document's lines.
    pub fn lines(&self, document: usize) -> impl Iterator<Item = (u64, &[u32])> {
        span(&self.document_ends, document)
            .map(|line| (self.line_hashes[line], &self.words[span(&self.line_ends, line)]))
    }

    pub fn headline(&self, document: usize, boilerplate: &HashSet<u64>) -> String {
        let first = document * OPENINGS;
        let own = (first..first + OPENINGS).find(|&at| !boilerplate.contains(&self.opening_hashes[at]));
        self.openings.get(own.unwrap_or(first)).to_owned()
    }
}

#[derive(Default)]
pub(crate) struct Scanner {
    number: usize,
    pub words: Interner,
    /// How often each word was seen.
    pub uses: Vec<u32>,
    /// The lines that one block held twice: the only ones that can be boilerplate.
    pub repeated_lines: HashMap<u64, String>,
    lines_in_block: HashSet<u64>,
    edges: Edges,
    /// The words of the document in hand.
    spans: Vec<Range<u32>>,
    block: Block,
}

impl Scanner {
    pub fn new(number: usize) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn scan(&mut self, splitter: &Splitter, texts: impl Iterator<Item: AsRef<str>>) -> Block {
        let mut edges = std::mem::take(&mut self.edges);
        self.lines_in_block.clear();
        for text in texts {
            let plain = markup::plain_text(text.as_ref());
            let normal = normalize(&plain);
            let writing = splitter.split(&normal, &mut edges, self);
            self.number_words(&normal);
            let block = &mut self.block;
            block.document_ends.push(block.line_ends.len() as u32);
            for (line, headline) in
                openings(&plain, writing).chain(std::iter::repeat_with(Default::default)).take(OPENINGS)
            {
                let short = line.len() <= LONGEST_BOILERPLATE;
                block.opening_hashes.push(if short { line_hash(&normalize(line)) } else { 0 });
                block.openings.push(&headline);
            }
        }
        self.edges = edges;
        // The growing buffer is kept for the next block; the copy has no room to spare.
        let mut buffer = std::mem::take(&mut self.block.words);
        let block = Block { scanner: self.number, words: buffer.clone(), ..std::mem::take(&mut self.block) };
        buffer.clear();
        self.block.words = buffer;
        block
    }

    /// A loop of its own has no branch that is hard to foresee, so its cache misses overlap.
    fn number_words(&mut self, text: &str) {
        let first = self.block.words.len();
        let spans = self.spans.drain(..).map(|span| span.start as usize..span.end as usize);
        self.block.words.extend(spans.map(|span| self.words.number_in(text, span)));
        self.uses.resize(self.words.strings().len(), 0);
        for &word in &self.block.words[first..] {
            self.uses[word as usize] = self.uses[word as usize].saturating_add(1);
        }
    }
}

impl WordSink for Scanner {
    #[inline(always)]
    fn word(&mut self, span: Range<usize>) {
        self.spans.push(span.start as u32..span.end as u32);
    }

    fn line(&mut self, line: &str) {
        let end = (self.block.words.len() + self.spans.len()) as u32;
        if end == self.block.line_ends.last().copied().unwrap_or(0) {
            return;
        }
        let hash = line_hash(line);
        self.block.line_ends.push(end);
        self.block.line_hashes.push(hash);
        if !self.lines_in_block.insert(hash) && line.len() <= LONGEST_BOILERPLATE {
            self.repeated_lines.entry(hash).or_insert_with(|| line.trim().to_owned());
        }
    }
}
