//! Finds the lines that recur across many otherwise different documents.

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lexicon::{Lexicon, STOPPED};
use super::scanner::Block;

/// A line must stand in this many documents, and in one per cent of them. That is more than there
/// are blocks, so some block holds it twice and a scanner has kept its text.
const FEWEST_DOCUMENTS: usize = 5;

/// How many of a line's documents are compared.
const WITNESSES: usize = 24;

/// A document differs from the earlier ones if this many of its pairs of terms are new, or a fifth.
const NEW_PAIRS: usize = 15;

/// A line that was ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Boilerplate {
    /// Its text, normalised.
    pub line: String,
    /// How many documents hold it.
    pub documents: usize,
}

/// A block's number and a document's place in it.
type Place = (u32, u32);

/// The commonest first.
pub(crate) fn find(blocks: &[Block], candidates: &HashMap<u64, &str>, lexicon: &Lexicon) -> Vec<Boilerplate> {
    let documents: usize = blocks.iter().map(Block::documents).sum();
    let sightings = blocks.par_iter().enumerate().map(|(number, block)| {
        let mut sightings: Vec<(u64, Place)> = Vec::new();
        for document in 0..block.documents() {
            let held = block.lines(document).filter(|(hash, _)| candidates.contains_key(hash));
            sightings.extend(held.map(|(hash, _)| (hash, (number as u32, document as u32))));
        }
        sightings
    });
    let mut sightings: Vec<_> = sightings.flatten_iter().collect();
    sightings.par_sort_unstable();
    sightings.dedup();

    let lines = sightings.chunk_by(|a, b| a.0 == b.0);
    let spread: HashMap<u64, usize> = lines.clone().map(|holders| (holders[0].0, holders.len())).collect();
    let fewest = FEWEST_DOCUMENTS.max(documents.div_ceil(100));
    let common: Vec<_> = lines.filter(|holders| holders.len() >= fewest).collect();
    let ignored = common.into_par_iter().filter(|holders| otherwise_differ(holders, blocks, &spread, lexicon));
    let describe =
        |holders: &[(u64, Place)]| Boilerplate { line: candidates[&holders[0].0].to_owned(), documents: holders.len() };
    let mut ignored: Vec<Boilerplate> = ignored.map(describe).collect();
    ignored.sort_by(|a, b| b.documents.cmp(&a.documents).then_with(|| a.line.cmp(&b.line)));
    ignored
}

/// Whether the line's documents have text of their own. A reprinted story's have only a byline.
fn otherwise_differ(
    holders: &[(u64, Place)],
    blocks: &[Block],
    spread: &HashMap<u64, usize>,
    lexicon: &Lexicon,
) -> bool {
    let witnesses = holders.len().min(WITNESSES);
    let mut seen = HashSet::new();
    let mut different = (0..witnesses).filter(|witness| {
        let (block, document) = holders[witness * holders.len() / witnesses].1;
        let block = &blocks[block as usize];
        let (mut length, mut new) = (0, 0);
        for (hash, words) in block.lines(document as usize) {
            let terms = words.iter().map(|&word| lexicon.terms_of[block.scanner][word as usize]);
            let terms: Vec<u32> = terms.filter(|&term| term != STOPPED).collect();
            length += terms.len();
            // Lines that mostly come with this one say nothing about the rest of the document.
            if spread.get(&hash).is_none_or(|&count| count * 2 < holders.len()) {
                new += terms.windows(2).filter(|pair| seen.insert((pair[0], pair[1]))).count();
            }
        }
        new >= NEW_PAIRS.min(length / 5).max(3)
    });
    different.nth(FEWEST_DOCUMENTS.max(witnesses / 3) - 1).is_some()
}
