//! Words → term numbers → counts.
//!
//! Scanners turn the text into word numbers as it streams by. All that needs the whole corpus
//! (its language, boilerplate, copies and frequencies) is then worked out from those numbers.

mod all_terms;
mod block;
mod boilerplate;
mod characters;
mod copies;
mod counter;
mod frequency;
mod interner;
mod lexicon;
mod recurring;
mod scanner;
mod sieve;
mod term_lists;
mod word_list;

use hashbrown::HashSet;
use rayon::prelude::*;

pub(crate) use all_terms::AllTerms;
pub(crate) use block::Block;
pub use boilerplate::Boilerplate;
pub(crate) use counter::{Counter, CounterState, Tokens};
pub(crate) use frequency::Filter;
pub(crate) use interner::Strings;
pub(crate) use lexicon::Lexicon;
pub(crate) use scanner::Scanner;
use sieve::STOPPED;
use term_lists::TermLists;

use crate::error::VocabularyError;
use crate::settings::Settings;
use crate::support::counts::{Counts, CountsBuilder, Tally, row};
use crate::text::{TermRules, Terms};

/// How many documents, and how many words of each, the language is chosen from.
const EXCERPTS: usize = 240;
const EXCERPT_WORDS: usize = 40;

/// With fewer documents, the characters of words would tell nothing that the words do not.
const FEWEST_FOR_CHARACTERS: usize = 50;

/// All that turns a new text into a row of counts.
#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    pub rules: TermRules,
    pub user_dict: Vec<String>,
    pub boilerplate: Vec<Boilerplate>,
    /// For each column, its stem and the real word that reports show.
    pub stems: Strings,
    pub words: Strings,
}

impl Vocabulary {
    /// Whether the column is a word. The others only help to cluster, and belong in no list of a topic's terms.
    pub fn is_shown(&self, column: usize) -> bool {
        !characters::is_character(self.stems.get(column))
    }
}

pub(crate) struct Counted {
    pub vocabulary: Vocabulary,
    /// A row for each document that is no copy.
    pub counts: Counts,
    /// For each column, the rows that hold it.
    pub frequencies: Vec<u32>,
    pub headlines: Vec<String>,
    /// For each document, the one that it copies. Empty unless copies are looked for.
    pub originals: Vec<Option<u32>>,
    /// If stories are wanted.
    pub all_terms: Option<AllTerms>,
}

/// The rules that suit these documents, their words under those rules, and their boilerplate.
pub(crate) fn settle(
    scanners: &[Scanner],
    blocks: &[Block],
    settings: &Settings,
) -> (TermRules, Lexicon, Vec<Boilerplate>) {
    let mut rules =
        TermRules::new(settings.language, || excerpts(scanners, blocks), &settings.stop_words, &settings.user_dict);
    rules.counts_characters = rules.languages.iter().any(|code| code == "zh")
        && blocks.iter().map(Block::documents).sum::<usize>() >= FEWEST_FOR_CHARACTERS;
    let lexicon = Lexicon::new(scanners, &Terms::new(&rules));
    let boilerplate =
        if settings.keep_boilerplate { Vec::new() } else { boilerplate::find(scanners, blocks, &lexicon) };
    (rules, lexicon, boilerplate)
}

/// Counts part of a corpus with no filter, in a column for each term of the lexicon.
/// Also returns how many rows hold each column.
pub(crate) fn count_unfiltered(
    lexicon: &Lexicon,
    blocks: Vec<Block>,
    boilerplate: &[Boilerplate],
) -> (Counts, Vec<u32>) {
    let ignored = hashes_of(boilerplate);
    let strip = |block: Block| TermLists::new(&block, lexicon.sieve(block.scanner, &ignored));
    let lists: Vec<_> = blocks.into_par_iter().map(strip).collect();
    let frequencies = term_lists::frequencies(&lists, &lexicon.characters, lexicon.stems.len());
    (
        term_lists::count(lists, &lexicon.characters, &(0..frequencies.len() as u32).collect::<Vec<_>>(), &frequencies),
        frequencies,
    )
}

pub(crate) fn count(
    scanners: Vec<Scanner>,
    blocks: Vec<Block>,
    settings: &Settings,
) -> Result<Counted, VocabularyError> {
    let (rules, lexicon, boilerplate) = settle(&scanners, &blocks, settings);
    let ignored = hashes_of(&boilerplate);
    let all_terms = settings.stories.then(|| AllTerms::of(&lexicon, &scanners, &blocks, &boilerplate));
    let originals = settings.dedup.then(|| copies::find(&lexicon, &scanners, &blocks, &ignored));
    drop(scanners);

    let strip = |block: Block| {
        let headlines: Vec<_> = (0..block.documents()).map(|document| block.headline(document, &ignored)).collect();
        (TermLists::new(&block, lexicon.sieve(block.scanner, &ignored)), headlines)
    };
    let (mut lists, headlines): (Vec<_>, Vec<_>) = blocks.into_par_iter().map(strip).unzip();
    let headlines: Vec<String> = headlines.into_iter().flatten().collect();

    let originals = originals.unwrap_or_default();
    if settings.dedup {
        let mut is_original = originals.iter().map(Option::is_none);
        lists.iter_mut().for_each(|list| list.retain(&mut is_original));
    }

    let documents = headlines.len() - originals.iter().flatten().count();
    let frequencies = term_lists::frequencies(&lists, &lexicon.characters, lexicon.stems.len());
    let kept =
        Filter::new(settings).select(&frequencies, documents, 0, |term| sort_key(lexicon.stems.get(term as usize)))?;
    let columns = positions(&kept, frequencies.len());
    let frequencies: Vec<u32> = kept.iter().map(|&term| frequencies[term as usize]).collect();
    let (counts, (stems, words)) = rayon::join(
        || term_lists::count(lists, &lexicon.characters, &columns, &frequencies),
        || {
            let stems = kept.iter().map(|&term| lexicon.stems.get(term as usize)).collect();
            (stems, kept.iter().map(|&term| lexicon.word(term)).collect())
        },
    );
    let vocabulary = Vocabulary { rules, user_dict: settings.user_dict.to_vec(), boilerplate, stems, words };
    Ok(Counted { vocabulary, counts, frequencies, headlines, originals, all_terms })
}

/// Sorts as the stem does, but mostly without reading it.
fn sort_key(stem: &str) -> (u64, &str) {
    (u64::from_be_bytes(std::array::from_fn(|at| stem.as_bytes().get(at).copied().unwrap_or(0))), stem)
}

fn hashes_of(boilerplate: &[Boilerplate]) -> HashSet<u64> {
    boilerplate.iter().map(|ignored| block::line_hash(&ignored.line)).collect()
}

/// Words from the middle of documents all over the corpus; the ends are often headers and footers.
fn excerpts(scanners: &[Scanner], blocks: &[Block]) -> Vec<String> {
    let documents: usize = blocks.iter().map(Block::documents).sum();
    let all = blocks.iter().flat_map(|block| (0..block.documents()).map(move |document| (block, document)));
    // The golden ratio's multiples never fall in step with a corpus that alternates its languages.
    let picked = |number: usize| (number as f64 * 0.618_033_988_749_895).fract() * documents as f64 <= EXCERPTS as f64;
    let excerpt = |(_, (block, document)): (usize, (&Block, usize))| {
        let words = block.words.get(block.word_span(document));
        let middle = words.clone().skip(words.len().saturating_sub(EXCERPT_WORDS) / 2).take(EXCERPT_WORDS);
        let strings = scanners[block.scanner].words.strings();
        middle.map(|word| strings.get(word as usize)).collect::<Vec<_>>().join(" ")
    };
    all.enumerate().filter(|&(number, _)| picked(number)).map(excerpt).filter(|words| !words.is_empty()).collect()
}

/// For each number below `len`, its place in `kept`, or [`STOPPED`].
fn positions(kept: &[u32], len: usize) -> Vec<u32> {
    let mut positions = vec![STOPPED; len];
    kept.iter().zip(0..).for_each(|(&number, place)| positions[number as usize] = place);
    positions
}

/// For each column, the rows that hold it.
pub(crate) fn column_frequencies(counts: &Counts) -> Vec<u32> {
    let mut frequencies = vec![0; counts.cols()];
    counts
        .indices()
        .iter()
        .zip(counts.data())
        .for_each(|(&term, &count)| frequencies[term as usize] += u32::from(count > 0.0));
    frequencies
}

/// The `kept` columns of a matrix, in that order.
pub(crate) fn select_columns(counts: &Counts, kept: &[u32]) -> Counts {
    let columns = positions(kept, counts.cols());
    let rows: Vec<usize> = (0..counts.rows()).collect();
    CountsBuilder::from_parts(
        rows.chunks(1024).collect(),
        kept.len(),
        counts.nnz(),
        |rows, tally: &mut Tally, built| {
            for (terms, counts) in rows.iter().map(|&number| row(counts, number)) {
                let entries = terms.iter().map(|&term| columns[term as usize]).zip(counts);
                entries
                    .filter(|&(column, &count)| column != STOPPED && count > 0.0)
                    .for_each(|(column, &count)| tally.add(column, count));
                tally.finish_row(built);
            }
        },
    )
}
