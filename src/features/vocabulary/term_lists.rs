//! Documents as lists of terms, with no stop words and no boilerplate.

use rayon::prelude::*;

use super::block::{Block, span};
use super::characters::{self, Characters};
use super::sieve::{STOPPED, Sieve};
use crate::support::counts::{Counts, CountsBuilder, Tally};

#[derive(Default)]
pub(super) struct TermLists {
    terms: Vec<u32>,
    ends: Vec<u32>,
}

impl TermLists {
    pub fn new(block: &Block, sieve: Sieve) -> Self {
        let (mut terms, mut ends) = (Vec::with_capacity(block.words.len()), Vec::with_capacity(block.documents()));
        for document in 0..block.documents() {
            let first = terms.len();
            sieve.sift(block, document, &mut terms, |_| {});
            let mut kept = first;
            for at in first..terms.len() {
                // Written whether wanted or not: stop words fall too irregularly to branch on.
                let term = terms[at];
                terms[kept] = term;
                kept += usize::from(term != STOPPED);
            }
            terms.truncate(kept);
            ends.push(kept as u32);
        }
        Self { terms: terms.to_vec(), ends }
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
    pub fn add_rows(
        &self,
        characters: &Characters,
        column: impl Fn(u32) -> u32,
        tally: &mut Tally,
        rows: &mut CountsBuilder,
    ) {
        for terms in self.documents() {
            let mut add = |term, count| match column(term) {
                STOPPED => {}
                column => tally.add(column, count),
            };
            terms.iter().for_each(|&term| add(term, characters.count_of(term)));
            characters.of(terms).for_each(|term| add(term, characters::COUNT));
            tally.finish_row(rows);
        }
    }
}

/// For each term, the documents that hold it.
pub(super) fn frequencies(lists: &[TermLists], characters: &Characters, terms: usize) -> Vec<u32> {
    let shares = lists.par_chunks(lists.len().div_ceil(rayon::current_num_threads()).max(1)).map(|lists| {
        // The count, and the last document that raised it.
        let mut seen = vec![(0u32, 0u32); terms];
        for (document, terms) in (1..).zip(lists.iter().flat_map(TermLists::documents)) {
            terms.iter().copied().chain(characters.of(terms)).for_each(|term| {
                let (count, last) = &mut seen[term as usize];
                *count += u32::from(std::mem::replace(last, document) != document);
            });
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
pub(super) fn count(lists: Vec<TermLists>, characters: &Characters, columns: &[u32], frequencies: &[u32]) -> Counts {
    let entries = frequencies.iter().map(|&count| count as usize).sum();
    CountsBuilder::from_parts(lists, frequencies.len(), entries, |list, tally, rows| {
        list.add_rows(characters, |term| columns[term as usize], tally, rows);
    })
}
