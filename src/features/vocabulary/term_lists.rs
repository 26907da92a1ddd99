//! Documents as lists of terms, with no stop words and no boilerplate.

use hashbrown::HashSet;
use rayon::prelude::*;

use super::lexicon::STOPPED;
use super::scanner::{Block, span};
use crate::support::counts::{Counts, CountsBuilder, Tally};

#[derive(Default)]
pub(super) struct TermLists {
    terms: Vec<u32>,
    ends: Vec<u32>,
}

impl TermLists {
    /// `terms_of` has a term, or [`STOPPED`], for each word of the block's scanner.
    pub fn new(block: &Block, terms_of: &[u32], ignored_lines: &HashSet<u64>) -> Self {
        let (mut terms, mut kept) = (vec![0; block.words.len()], 0);
        let mut ends = Vec::with_capacity(block.documents());
        for document in 0..block.documents() {
            for (_, words) in block.lines(document).filter(|(hash, _)| !ignored_lines.contains(hash)) {
                for &word in words {
                    // Written whether wanted or not: stop words fall too irregularly to branch on.
                    terms[kept] = terms_of[word as usize];
                    kept += usize::from(terms[kept] != STOPPED);
                }
            }
            ends.push(kept as u32);
        }
        Self { terms: terms[..kept].to_vec(), ends }
    }

    pub fn documents(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.ends.len()).map(|document| &self.terms[span(&self.ends, document)])
    }

    /// Takes one verdict for each document.
    pub fn retain(&mut self, verdicts: &mut impl Iterator<Item = bool>) {
        let old = std::mem::take(self);
        for (terms, _) in old.documents().zip(verdicts).filter(|&(_, keep)| keep) {
            self.terms.extend_from_slice(terms);
            self.ends.push(self.terms.len() as u32);
        }
    }

    /// `column` is [`STOPPED`] for a term that has none.
    pub fn add_rows(&self, column: impl Fn(u32) -> u32, tally: &mut Tally, rows: &mut CountsBuilder) {
        for terms in self.documents() {
            terms
                .iter()
                .map(|&term| column(term))
                .filter(|&column| column != STOPPED)
                .for_each(|column| tally.add(column, 1.0));
            tally.finish_row(rows);
        }
    }
}

/// For each term, the documents that hold it.
pub(super) fn frequencies(lists: &[TermLists], terms: usize) -> Vec<u32> {
    let shares = lists.par_chunks(lists.len().div_ceil(rayon::current_num_threads()).max(1)).map(|lists| {
        // The count, and the last document that raised it.
        let mut seen = vec![(0u32, 0u32); terms];
        for (document, terms) in (1..).zip(lists.iter().flat_map(TermLists::documents)) {
            for &term in terms {
                let (count, last) = &mut seen[term as usize];
                *count += u32::from(std::mem::replace(last, document) != document);
            }
        }
        seen
    });
    let mut frequencies = vec![0; terms];
    for seen in shares.collect::<Vec<_>>() {
        frequencies.iter_mut().zip(seen).for_each(|(total, (count, _))| *total += count);
    }
    frequencies
}

/// `columns` is by term, and `frequencies` by column.
pub(super) fn count(lists: Vec<TermLists>, columns: &[u32], frequencies: &[u32]) -> Counts {
    let entries = frequencies.iter().map(|&count| count as usize).sum();
    CountsBuilder::from_parts(lists, frequencies.len(), entries, |list, tally, rows| {
        list.add_rows(|term| columns[term as usize], tally, rows);
    })
}
