//! What stories go by: the opening of each article, with nothing filtered out. A rare name or a figure tells one
//! event from another, and news tells its event first and the background later.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::block::span;
use super::characters::{Characters, is_character};
use super::sieve::Sieve;
use super::{Block, Boilerplate, Lexicon, STOPPED, Scanner, Strings, hashes_of, positions, sort_key};
use crate::support::counts::{Counts, CountsBuilder, document_frequencies, row};
use crate::text::{TermRules, Terms};

/// The terms that are read of each article.
const LEAD: usize = 56;

/// What a term of the headline counts for, and what each of its Han characters does.
const HEADLINE_COUNT: f32 = 4.0;
const CHARACTER_COUNT: f32 = 3.0;

/// A first line of more terms is a paragraph.
const LONGEST_HEADLINE: usize = 30;

/// A date or a toll does not make prose a table.
const USUAL_FIGURES: usize = 2;

pub(crate) struct AllTerms {
    /// A row for every document, copies too. The columns are in order of falling use, then of stem.
    pub counts: Counts,
    /// For each column, its commonest word.
    pub words: Strings,
    /// For each document, the share of its terms that are figures, beyond the usual few.
    pub figures: Vec<f32>,
}

impl AllTerms {
    pub fn count(scanners: &[Scanner], blocks: &[Block], rules: &TermRules, boilerplate: &[Boilerplate]) -> Self {
        Self::of(&Lexicon::new(scanners, &Terms::new(rules)), scanners, blocks, boilerplate)
    }

    pub fn of(lexicon: &Lexicon, scanners: &[Scanner], blocks: &[Block], boilerplate: &[Boilerplate]) -> Self {
        let characters = &lexicon.characters;
        let (lexicon, ignored) = (lexicon.with_figures(scanners), hashes_of(boilerplate));
        let read = |block: &Block| Leads::new(block, lexicon.sieve(block.scanner, &ignored), characters);
        let leads: Vec<Leads> = blocks.par_iter().map(read).collect();
        let is_figure: Vec<bool> = lexicon.stems.iter().map(Self::is_figure).collect();
        let figures = leads.par_iter().flat_map_iter(Leads::documents).map(|lead| lead.figures(&is_figure)).collect();

        let uses = document_frequencies(&leads, lexicon.stems.len(), |leads| &leads.terms);
        let mut terms: Vec<u32> = (0..).zip(&uses).filter(|&(_, &uses)| uses > 0).map(|(term, _)| term).collect();
        let rank = |term: usize| (Reverse(uses[term]), sort_key(lexicon.stems.get(term)));
        terms.par_sort_by_cached_key(|&term| rank(term as usize));
        let columns = positions(&terms, uses.len());
        let most_entries = leads.iter().map(|leads| leads.terms.len()).sum();
        let counts = CountsBuilder::from_parts(leads, terms.len(), most_entries, |leads, tally, rows| {
            for Lead { headline, body, characters } in leads.documents() {
                for (terms, count) in [(headline, HEADLINE_COUNT), (body, 1.0), (characters, CHARACTER_COUNT)] {
                    terms.iter().for_each(|&term| tally.add(columns[term as usize], count));
                }
                tally.finish_row(rows);
            }
        });
        Self { counts, words: terms.iter().map(|&term| lexicon.word(term)).collect(), figures }
    }

    /// A document's distinct words and figures.
    pub fn words_of(&self, document: usize) -> impl Iterator<Item = &str> {
        let terms = row(&self.counts, document).0.iter();
        terms.map(|&term| self.words.get(term as usize)).filter(|word| !is_character(word))
    }

    /// Whether the column belongs in a list of a story's terms.
    pub fn is_shown(&self, column: u32) -> bool {
        let word = self.words.get(column as usize);
        !is_character(word) && !Self::is_figure(word)
    }

    pub(super) fn is_figure(word: &str) -> bool {
        word.chars().all(char::is_numeric)
    }
}

/// The terms at the start of a document.
struct Lead<'a> {
    headline: &'a [u32],
    body: &'a [u32],
    /// The headline's, in a corpus whose Han characters are terms.
    characters: &'a [u32],
}

impl Lead<'_> {
    fn figures(&self, is_figure: &[bool]) -> f32 {
        let figures = self.headline.iter().chain(self.body).filter(|&&term| is_figure[term as usize]).count();
        figures.saturating_sub(USUAL_FIGURES) as f32 / (self.headline.len() + self.body.len()).max(1) as f32
    }
}

/// The leads of a block's documents.
#[derive(Default)]
struct Leads {
    terms: Vec<u32>,
    /// Three for each document, one for each part of its [`Lead`].
    ends: Vec<u32>,
}

impl Leads {
    fn new(block: &Block, sieve: Sieve, characters: &Characters) -> Self {
        let (mut leads, mut sifted, mut lead) = (Self::default(), Vec::new(), Vec::new());
        for document in 0..block.documents() {
            let mut first_line = None;
            sifted.clear();
            sieve.sift(block, document, &mut sifted, |passage| _ = first_line.get_or_insert(passage.words.len()));
            let first_line = sifted[..first_line.unwrap_or(0)].iter().filter(|&&term| term != STOPPED).count();
            lead.clear();
            lead.extend(sifted.iter().copied().filter(|&term| term != STOPPED).take(LEAD));
            let (headline, body) = lead.split_at(if first_line <= LONGEST_HEADLINE { first_line } else { 0 });
            leads.push_part(headline.iter().copied());
            leads.push_part(body.iter().copied());
            // Figures are numbered after the words, and have no characters.
            let words = headline.chunks(1).filter(|term| (term[0] as usize) < characters.len());
            leads.push_part(words.flat_map(|word| characters.of(word)));
        }
        leads.terms.shrink_to_fit();
        leads
    }

    fn push_part(&mut self, terms: impl Iterator<Item = u32>) {
        self.terms.extend(terms);
        self.ends.push(self.terms.len() as u32);
    }

    fn documents(&self) -> impl Iterator<Item = Lead<'_>> {
        let part = |at: usize| &self.terms[span(&self.ends, at)];
        let lead = move |at: usize| Lead { headline: part(at), body: part(at + 1), characters: part(at + 2) };
        (0..self.ends.len()).step_by(3).map(lead)
    }
}
