//! Reads new texts with a finished vocabulary.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::{HashMap, HashSet};

use super::block::Block;
use super::characters::{self, Characters};
use super::interner::Interner;
use super::scanner::Scanner;
use super::sieve::{Glossary, STOPPED, Sieve};
use super::term_lists::TermLists;
use super::{Vocabulary, hashes_of};
use crate::error::VocabularyError;
use crate::support::counts::{Counts, CountsBuilder, Tally};
use crate::text::{Splitter, Terms, markup, normalize};

/// A thread forgets the words that it has met after this many, so an endless stream fits in memory.
const MOST_REMEMBERED_WORDS: usize = 2_000_000;

pub(crate) struct Counter {
    splitter: Splitter,
    terms: Terms,
    columns: Interner,
    /// Those of the columns, which every state starts from.
    characters: OnceLock<Characters>,
    ignored_lines: HashSet<u64>,
}

/// One thread's memory of words and their terms.
///
/// A term is a column of the vocabulary or, past those, a stem that it lacks. Numbers of that second
/// kind mean something only to this state, and must reach no result.
#[derive(Default)]
pub(crate) struct CounterState {
    pub scanner: Scanner,
    glossary: Glossary,
    /// Of the columns and the unknown stems, if characters count.
    characters: Characters,
    unknown_stems: Interner,
    /// For each term, the counted documents that hold it.
    frequencies: Vec<u32>,
    tally: Option<Tally>,
}

/// Some texts, counted.
pub(crate) struct CountedBatch {
    pub counts: Counts,
    /// For each text, how often it holds each term that the vocabulary lacks; the least first.
    pub unknown: Vec<Vec<u32>>,
    pub headlines: Vec<String>,
    /// The texts as words of the state's scanner.
    pub block: Block,
}

/// A text as it is read: without markup, normalised, and in the script in which it was written.
pub(crate) struct Tokens {
    pub text: String,
    /// Every word outside the boilerplate, in order.
    pub words: Vec<Token>,
}

pub(crate) struct Token {
    pub span: Range<usize>,
    /// `None` for a word that does not count. See [`CounterState`].
    pub term: Option<u32>,
}

/// A term of the texts that were counted.
pub(crate) struct SeenTerm<'a> {
    pub column: Option<u32>,
    pub documents: u32,
    /// Its commonest word among them.
    pub word: &'a str,
}

impl CounterState {
    /// `number` is what its blocks call their scanner.
    pub fn new(number: usize) -> Self {
        Self { scanner: Scanner::with_known_boilerplate(number), ..Self::default() }
    }

    /// Keeps memory bounded, at the price of all that it has counted and of its earlier blocks.
    pub fn forget_if_full(&mut self) {
        if self.glossary.terms.len() > MOST_REMEMBERED_WORDS {
            *self = Self::default();
        }
    }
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
            characters: OnceLock::new(),
            ignored_lines: hashes_of(&vocabulary.boilerplate),
        })
    }

    /// Terms below this are columns.
    pub fn width(&self) -> usize {
        self.columns.strings().len()
    }

    pub fn stem<'a>(&'a self, state: &'a CounterState, term: u32) -> &'a str {
        match (term as usize).checked_sub(self.width()) {
            Some(unknown) => state.unknown_stems.strings().get(unknown),
            None => self.columns.strings().get(term as usize),
        }
    }

    /// Finds the terms of the words that the scanner has met since the last call.
    fn learn_words(&self, state: &mut CounterState) {
        let (words, mut lower) = (state.scanner.words.strings(), String::new());
        for word in state.glossary.terms.len()..words.len() {
            let term = self.terms.keep(words.get(word), &mut lower).then(|| {
                let stem = self.terms.stem(&lower);
                let unknown = || self.width() as u32 + state.unknown_stems.number_in(&stem, 0..stem.len());
                self.columns.find(&stem).unwrap_or_else(unknown)
            });
            state.glossary.terms.push(term.unwrap_or(STOPPED));
        }
        state.glossary.add_roles(words, &self.terms);
    }

    /// Finds the columns of the characters of the terms that are new since the last call.
    fn learn_characters(&self, state: &mut CounterState) {
        let learn = |characters: &mut Characters, stem: &str| {
            characters.push(stem, |letter| self.columns.find(&characters::stem_of(letter)));
        };
        if state.characters.len() == 0 {
            state.characters.clone_from(self.characters.get_or_init(|| {
                let mut characters = Characters::default();
                self.columns.strings().iter().for_each(|stem| learn(&mut characters, stem));
                characters
            }));
        }
        let unknown = state.unknown_stems.strings();
        for at in state.characters.len() - self.width()..unknown.len() {
            learn(&mut state.characters, unknown.get(at));
        }
    }

    fn sieve<'a>(&'a self, glossary: &'a Glossary) -> Sieve<'a> {
        Sieve { rules: &self.terms, glossary, boilerplate: &self.ignored_lines }
    }

    pub fn count(&self, state: &mut CounterState, texts: impl Iterator<Item: AsRef<str>>) -> CountedBatch {
        let block = state.scanner.scan(&self.splitter, texts);
        self.learn_words(state);
        if self.terms.counts_characters {
            self.learn_characters(state);
        }

        let width = self.width();
        let lists = TermLists::new(&block, self.sieve(&state.glossary));
        let mut rows = CountsBuilder::with_capacity(0);
        let tally = state.tally.get_or_insert_with(|| Tally::new(width));
        lists.add_rows(
            &state.characters,
            |term| if (term as usize) < width { term } else { STOPPED },
            tally,
            &mut rows,
        );
        let counts = rows.build(width);

        state.frequencies.resize(width + state.unknown_stems.strings().len(), 0);
        counts.indices().iter().for_each(|&column| state.frequencies[column as usize] += 1);
        let count_unknown = |terms: &[u32]| {
            let mut unknown: Vec<u32> = terms.iter().copied().filter(|&term| term as usize >= width).collect();
            unknown.sort_unstable();
            let runs = unknown.chunk_by(|a, b| a == b).inspect(|run| state.frequencies[run[0] as usize] += 1);
            let mut counts: Vec<u32> = runs.map(|run| run.len() as u32).collect();
            counts.sort_unstable();
            counts
        };
        let unknown = lists.documents().map(count_unknown).collect();
        let headlines = (0..block.documents()).map(|document| block.headline(document, &self.ignored_lines)).collect();
        CountedBatch { counts, unknown, headlines, block }
    }

    /// The terms that at least `fewest` of the texts counted in these states hold, in no fixed order.
    pub fn seen_terms<'a>(&'a self, states: &'a [CounterState], fewest: u32) -> Vec<SeenTerm<'a>> {
        let mut frequencies: HashMap<&str, u32> = HashMap::new();
        for state in states {
            for (term, &count) in (0..).zip(&state.frequencies).filter(|&(_, &count)| count > 0) {
                *frequencies.entry(self.stem(state, term)).or_default() += count;
            }
        }
        frequencies.retain(|_, count| *count >= fewest);
        let mut uses: HashMap<(&str, &str), u64> = HashMap::new();
        for state in states {
            let words = state.scanner.words.strings().iter().zip(&state.glossary.terms).zip(&state.scanner.uses);
            for ((word, &term), &count) in words.filter(|&((_, &term), _)| term != STOPPED) {
                let stem = self.stem(state, term);
                if frequencies.contains_key(stem) {
                    *uses.entry((stem, word)).or_default() += u64::from(count);
                }
            }
        }
        let mut uses: Vec<_> = uses.into_iter().map(|((stem, word), count)| (stem, u64::MAX - count, word)).collect();
        uses.sort_unstable();
        uses.dedup_by_key(|&mut (stem, ..)| stem);
        let seen = |(stem, _, word)| SeenTerm { column: self.columns.find(stem), documents: frequencies[stem], word };
        uses.into_iter().map(seen).collect()
    }

    /// The text's words and their terms, just as [`Counter::count`] would count them.
    pub fn tokens(&self, state: &mut CounterState, text: &str) -> Tokens {
        self.tokens_outside(&self.ignored_lines, state, text)
    }

    /// The distinct terms of a user's phrase. It is no line of an article, so it cannot be boilerplate.
    pub fn terms_of_phrase(&self, state: &mut CounterState, phrase: &str) -> BTreeSet<u32> {
        self.tokens_outside(&HashSet::new(), state, phrase).words.iter().filter_map(|word| word.term).collect()
    }

    fn tokens_outside(&self, boilerplate: &HashSet<u64>, state: &mut CounterState, text: &str) -> Tokens {
        let text = normalize(&markup::plain_text(text)).into_owned();
        let block = state.scanner.peek(&self.splitter, &text);
        self.learn_words(state);
        let (mut spans, mut terms) = (Vec::with_capacity(block.words.len()), Vec::with_capacity(block.words.len()));
        Sieve { boilerplate, ..self.sieve(&state.glossary) }.sift(&block, 0, &mut terms, |passage| {
            spans.extend_from_slice(&state.scanner.split.words[passage.words.clone()]);
        });
        let token = |(span, term): (Range<u32>, u32)| Token {
            span: span.start as usize..span.end as usize,
            term: (term != STOPPED).then_some(term),
        };
        Tokens { words: spans.into_iter().zip(terms).map(token).collect(), text }
    }
}
