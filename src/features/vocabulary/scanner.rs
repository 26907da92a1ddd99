//! One thread's pass over the text. What it keeps is numbers, so the text can be dropped.

use std::ops::Range;

use super::block::{Block, Ending, OPENINGS, line_hash};
use super::interner::Interner;
use super::recurring::Recurring;
use super::word_list::WordList;
use crate::text::{Spaces, Split, Splitter, Writing, endings, is_in_capitals, markup, normalize, openings};

/// A longer line is an article, not a footer.
const LONGEST_BOILERPLATE: usize = 4096;

/// A document of no more lines is a feed's entry, whose summary may end as a headline does.
const LINES_OF_ENTRY: usize = 3;

/// Fewer words in capitals are a name, not a style.
const FEWEST_WORDS_IN_CAPITALS: usize = 3;

#[derive(Default)]
pub(crate) struct Scanner {
    number: usize,
    pub words: Interner,
    /// How often each word was seen.
    pub uses: Vec<u32>,
    /// Absent if the boilerplate is already known.
    pub(super) recurring: Option<Recurring>,
    /// The document in hand.
    pub(super) split: Split,
    /// The block in hand, and its words.
    block: Block,
    numbers: Vec<u32>,
}

impl Scanner {
    pub fn new(number: usize) -> Self {
        Self { recurring: Some(Recurring::default()), ..Self::with_known_boilerplate(number) }
    }

    pub(super) fn with_known_boilerplate(number: usize) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn scan(&mut self, splitter: &Splitter, texts: impl Iterator<Item: AsRef<str>>) -> Block {
        for text in texts {
            let plain = markup::plain_text(text.as_ref());
            let first = self.numbers.len();
            let writing = self.add(splitter, &normalize(&plain));
            for &word in &self.numbers[first..] {
                self.uses[word as usize] = self.uses[word as usize].saturating_add(1);
            }
            for (line, headline) in
                openings(&plain, writing).chain(std::iter::repeat_with(Default::default)).take(OPENINGS)
            {
                let short = line.len() <= LONGEST_BOILERPLATE;
                self.block.opening_hashes.push(if short { line_hash(&normalize(line)) } else { 0 });
                self.block.openings.push(&headline);
            }
        }
        self.take_block()
    }

    /// A block of one normalised text, with no headline. Its words do not count as used.
    pub(super) fn peek(&mut self, splitter: &Splitter, text: &str) -> Block {
        self.add(splitter, text);
        self.take_block()
    }

    fn take_block(&mut self) -> Block {
        // The growing buffers are kept for the next block; the copy has no room to spare.
        let block = Block { scanner: self.number, words: WordList::new(&self.numbers), ..self.block.clone() };
        self.block.clear();
        self.numbers.clear();
        block
    }

    fn add(&mut self, splitter: &Splitter, text: &str) -> Writing {
        let writing = splitter.split(text, &mut self.split);
        self.add_lines(text);
        let lines = self.split.lines.len();
        let is_entry = lines <= LINES_OF_ENTRY;
        for line in (0..lines.min(1)).chain((is_entry && lines > 1).then(|| lines - 1)) {
            let spaces = match writing {
                Writing::SpacedChinese => Spaces::Never,
                _ if is_entry && line == lines - 1 => Spaces::Double,
                _ => Spaces::BeforeHan,
            };
            self.add_endings(text, line, spaces);
        }
        self.block.document_ends.push(self.block.line_ends.len() as u32);
        self.block.ending_ends.push(self.block.endings.len() as u32);

        // A loop of its own has no branch that is hard to foresee, so its cache misses overlap.
        let spans = self.split.words.iter().map(|span| span.start as usize..span.end as usize);
        self.numbers.extend(spans.map(|span| self.words.number_in(text, span)));
        self.uses.resize(self.words.strings().len(), 0);
        writing
    }

    fn add_lines(&mut self, text: &str) {
        let (block, mut start) = (&mut self.block, 0);
        self.recurring.iter_mut().for_each(Recurring::start_document);
        for (span, end) in &self.split.lines {
            let (line, words) = (text[span.clone()].trim(), end - std::mem::replace(&mut start, *end));
            let hash = line_hash(line);
            block.line_ends.push((self.numbers.len() + end) as u32);
            block.line_hashes.push(hash);
            block.in_capitals.push(words >= FEWEST_WORDS_IN_CAPITALS && is_in_capitals(line));
            if let Some(recurring) = self.recurring.as_mut().filter(|_| line.len() <= LONGEST_BOILERPLATE) {
                recurring.add_line(hash, line);
            }
        }
    }

    fn add_endings(&mut self, text: &str, line: usize, spaces: Spaces) {
        let (Range { start, end }, first) = (self.split.lines[line].0.clone(), self.block.endings.len());
        let word_at = |at: usize| {
            (self.numbers.len() + self.split.words.partition_point(|word| (word.start as usize) < start + at)) as u32
        };
        for ending in endings(&text[start..end], spaces) {
            let words = word_at(ending.span.start)..word_at(ending.span.end);
            // An ending has words, and comes after some.
            if !words.is_empty() && words.start > word_at(0) {
                let part = text[start..end][ending.span].trim();
                let hash = line_hash(part);
                self.recurring.iter_mut().for_each(|recurring| recurring.keep(hash, part));
                self.block.endings.push(Ending { hash, words });
            }
        }
        self.block.endings[first..].reverse();
    }
}
