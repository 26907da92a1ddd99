//! Counts with nothing filtered out, which stories need: a rare name or a figure tells one event from another.

use rayon::prelude::*;

use super::term_lists::{self, TermLists};
use super::{Block, Boilerplate, Lexicon, Scanner, Strings, hashes_of, positions, sort_key};
use crate::support::counts::Counts;
use crate::text::{TermRules, Terms};

pub(crate) struct AllTerms {
    /// A row for every document, copies too. The columns are in order of falling frequency, then of stem.
    pub counts: Counts,
    /// For each column, the documents that hold it and its commonest word.
    pub frequencies: Vec<u32>,
    pub words: Strings,
}

impl AllTerms {
    pub fn count(scanners: &[Scanner], blocks: &[Block], rules: &TermRules, boilerplate: &[Boilerplate]) -> Self {
        Self::of(&Lexicon::new(scanners, &Terms::new(rules)), scanners, blocks, boilerplate)
    }

    pub fn of(lexicon: &Lexicon, scanners: &[Scanner], blocks: &[Block], boilerplate: &[Boilerplate]) -> Self {
        let (lexicon, ignored) = (lexicon.with_figures(scanners), hashes_of(boilerplate));
        let strip = |block: &Block| TermLists::new(block, lexicon.sieve(block.scanner, &ignored));
        let lists: Vec<_> = blocks.par_iter().map(strip).collect();
        let by_term = term_lists::frequencies(&lists, &lexicon.characters, lexicon.stems.len());
        let mut terms: Vec<u32> = (0..).zip(&by_term).filter(|&(_, &count)| count > 0).map(|(term, _)| term).collect();
        terms.par_sort_by_cached_key(|&term| {
            (std::cmp::Reverse(by_term[term as usize]), sort_key(lexicon.stems.get(term as usize)))
        });
        let frequencies: Vec<u32> = terms.iter().map(|&term| by_term[term as usize]).collect();
        let counts = term_lists::count(lists, &lexicon.characters, &positions(&terms, by_term.len()), &frequencies);
        Self { counts, frequencies, words: terms.iter().map(|&term| lexicon.word(term)).collect() }
    }
}
