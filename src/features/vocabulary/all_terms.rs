//! What stories go by: the opening of each article, with nothing filtered out. A rare name or a figure tells one
//! event from another, and news tells its event first and the background later.

use rayon::prelude::*;

use super::block::span;
use super::sieve::Sieve;
use super::{Block, Boilerplate, Lexicon, STOPPED, Scanner, Strings, hashes_of, positions, sort_key};
use crate::support::counts::{Counts, CountsBuilder, holders};
use crate::text::{TermRules, Terms};

/// The terms that are read of each article.
const LEAD: usize = 80;

/// What a term of the headline counts for.
const HEADLINE_COUNT: f32 = 4.0;

/// A longer first line is a paragraph.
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
        let (lexicon, ignored) = (lexicon.with_figures(scanners), hashes_of(boilerplate));
        let leads: Vec<Leads> =
            blocks.par_iter().map(|block| Leads::new(block, lexicon.sieve(block.scanner, &ignored))).collect();
        let is_figure: Vec<bool> = lexicon.stems.iter().map(Self::is_figure).collect();
        let figures = leads
            .par_iter()
            .flat_map_iter(|leads| leads.documents().map(|(terms, _)| share_of_figures(terms, &is_figure)))
            .collect();

        let uses = holders(&leads, lexicon.stems.len(), |leads| &leads.terms);
        let mut terms: Vec<u32> = (0..).zip(&uses).filter(|&(_, &uses)| uses > 0).map(|(term, _)| term).collect();
        terms.par_sort_by_cached_key(|&term| {
            (std::cmp::Reverse(uses[term as usize]), sort_key(lexicon.stems.get(term as usize)))
        });
        let (columns, most_entries) =
            (positions(&terms, uses.len()), leads.iter().map(|leads| leads.terms.len()).sum());
        let counts = CountsBuilder::from_parts(leads, terms.len(), most_entries, |leads, tally, rows| {
            for (terms, headline) in leads.documents() {
                for (at, &term) in terms.iter().enumerate() {
                    tally.add(columns[term as usize], if at < headline { HEADLINE_COUNT } else { 1.0 });
                }
                tally.finish_row(rows);
            }
        });
        Self { counts, words: terms.iter().map(|&term| lexicon.word(term)).collect(), figures }
    }

    pub fn is_figure(word: &str) -> bool {
        word.chars().all(char::is_numeric)
    }
}

fn share_of_figures(terms: &[u32], is_figure: &[bool]) -> f32 {
    let figures = terms.iter().filter(|&&term| is_figure[term as usize]).count();
    figures.saturating_sub(USUAL_FIGURES) as f32 / terms.len().max(1) as f32
}

/// The first terms of each document in a block.
#[derive(Default)]
struct Leads {
    terms: Vec<u32>,
    ends: Vec<u32>,
    /// For each document, how many of those terms are its headline's.
    headlines: Vec<u8>,
}

impl Leads {
    fn new(block: &Block, sieve: Sieve) -> Self {
        let (mut leads, mut sifted) = (Self::default(), Vec::new());
        for document in 0..block.documents() {
            let mut first_line = None;
            sifted.clear();
            sieve.sift(block, document, &mut sifted, |passage| _ = first_line.get_or_insert(passage.words.len()));
            let headline = sifted[..first_line.unwrap_or(0)].iter().filter(|&&term| term != STOPPED).count();
            leads.headlines.push(if headline <= LONGEST_HEADLINE { headline as u8 } else { 0 });
            leads.terms.extend(sifted.iter().filter(|&&term| term != STOPPED).take(LEAD));
            leads.ends.push(leads.terms.len() as u32);
        }
        leads.terms.shrink_to_fit();
        leads
    }

    fn documents(&self) -> impl Iterator<Item = (&[u32], usize)> {
        (0..)
            .zip(&self.headlines)
            .map(|(document, &headline)| (&self.terms[span(&self.ends, document)], headline.into()))
    }
}
