//! Counts new texts with a finished vocabulary.

use hashbrown::HashSet;

use super::interner::Interner;
use super::lexicon::STOPPED;
use super::scanner::Scanner;
use super::term_lists::TermLists;
use super::{Vocabulary, VocabularyError, hashes_of};
use crate::counts::{Counts, CountsBuilder, Tally};
use crate::text::{Splitter, Terms};

/// A thread forgets the words that it has met after this many, so an endless stream fits in memory.
const MOST_REMEMBERED_WORDS: usize = 2_000_000;

pub(crate) struct Counter {
    splitter: Splitter,
    terms: Terms,
    columns: Interner,
    ignored_lines: HashSet<u64>,
}

/// One thread's memory of words and their columns.
#[derive(Default)]
pub(crate) struct CounterState {
    scanner: Scanner,
    columns_of: Vec<u32>,
    tally: Option<Tally>,
}

impl Counter {
    pub fn new(vocabulary: &Vocabulary) -> Result<Self, VocabularyError> {
        let mut columns = Interner::with_capacity(vocabulary.stems.len());
        for column in 0..vocabulary.stems.len() {
            columns.number_of(&vocabulary.stems, column);
        }
        Ok(Self {
            splitter: Splitter::new(&vocabulary.user_dict)?,
            terms: Terms::new(&vocabulary.rules),
            columns,
            ignored_lines: hashes_of(&vocabulary.boilerplate),
        })
    }

    pub fn column_of_stem(&self, stem: &str) -> Option<u32> {
        self.columns.find(stem)
    }

    /// The counts of the texts, and their headlines.
    pub fn count(&self, state: &mut CounterState, texts: impl Iterator<Item = String>) -> (Counts, Vec<String>) {
        if state.columns_of.len() > MOST_REMEMBERED_WORDS {
            *state = CounterState::default();
        }
        let block = state.scanner.scan(&self.splitter, texts);
        state.scanner.repeated_lines.clear();

        let (words, mut lower) = (state.scanner.words.strings(), String::new());
        for word in state.columns_of.len()..words.len() {
            let kept = self.terms.keep(words.get(word), &mut lower);
            state
                .columns_of
                .push(kept.then(|| self.column_of_stem(&self.terms.stem(&lower))).flatten().unwrap_or(STOPPED));
        }
        let width = self.columns.strings().len();
        let mut rows = CountsBuilder::with_capacity(0);
        let tally = state.tally.get_or_insert_with(|| Tally::new(width));
        TermLists::new(&block, &state.columns_of, &self.ignored_lines).add_rows(|column| column, tally, &mut rows);
        let headlines = (0..block.documents()).map(|document| block.headline(document, &self.ignored_lines));
        (rows.build(width), headlines.collect())
    }
}
