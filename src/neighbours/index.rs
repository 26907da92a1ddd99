//! An inverted index of each row's heaviest terms.

use std::cmp::Ordering;
use std::ops::Range;

use rayon::prelude::*;

/// A term of a sparse row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Entry {
    pub term: u32,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Neighbour {
    pub row: u32,
    pub similarity: f32,
}

impl Neighbour {
    pub fn nearest_first(a: &Self, b: &Self) -> Ordering {
        b.similarity.total_cmp(&a.similarity).then(a.row.cmp(&b.row))
    }
}

/// Keeps the `count` heaviest of the entries that weigh anything, in no order. Ties go to the lower term.
fn keep_heaviest(entries: &mut Vec<Entry>, count: usize) {
    entries.retain(|entry| entry.weight > 0.0);
    if entries.len() > count {
        // Positive floats sort as their bits do, and one integer is quicker to compare.
        entries.select_nth_unstable_by_key(count, |entry| {
            u64::from(!entry.weight.to_bits()) << 32 | u64::from(entry.term)
        });
        entries.truncate(count);
    }
}

#[derive(Clone, Copy)]
struct Posting {
    row: u32,
    weight: f32,
}

/// Stands between two terms' postings. No range of rows holds it, so a walk stops there.
const BORDER: Posting = Posting { row: u32::MAX, weight: 0.0 };

pub(crate) struct Index {
    /// The rows of each term, rising.
    postings: Vec<Posting>,
    /// Where each row stands in the postings, in `terms_per_row` cells. Spare cells hold 0, a border.
    places: Vec<u32>,
    terms_per_row: usize,
}

impl Index {
    /// `fill` adds a row's entries to an empty list.
    pub fn new(rows: usize, width: usize, terms_per_row: usize, fill: impl Fn(usize, &mut Vec<Entry>) + Sync) -> Self {
        // The cells hold terms until the postings are in place.
        let (mut places, mut weights) = (vec![0; rows * terms_per_row], vec![0.0; rows * terms_per_row]);
        let cells = places.par_chunks_mut(terms_per_row).zip(weights.par_chunks_mut(terms_per_row));
        cells.enumerate().for_each_init(Vec::new, |entries, (row, (terms, weights))| {
            entries.clear();
            fill(row, entries);
            keep_heaviest(entries, terms_per_row);
            for (cell, entry) in entries.iter().enumerate() {
                (terms[cell], weights[cell]) = (entry.term, entry.weight);
            }
        });

        // A counting sort by term.
        let mut next = vec![0u32; width];
        let filled = places.iter().zip(&weights).filter(|&(_, &weight)| weight > 0.0);
        filled.for_each(|(&term, _)| next[term as usize] += 1);
        let mut end = 1;
        for count in next.iter_mut().filter(|count| **count > 0) {
            end += std::mem::replace(count, end) + 1;
        }
        let mut postings = vec![BORDER; end as usize];
        for (row, (places, weights)) in (0..).zip(places.chunks_mut(terms_per_row).zip(weights.chunks(terms_per_row))) {
            for (place, &weight) in places.iter_mut().zip(weights).filter(|&(_, &weight)| weight > 0.0) {
                let next = &mut next[*place as usize];
                postings[*next as usize] = Posting { row, weight };
                *place = std::mem::replace(next, *next + 1);
            }
        }
        Self { postings, places, terms_per_row }
    }

    /// The other rows that have the greatest product with `row` over the indexed terms, in no order.
    /// `products` has a zero for every row, before and after.
    pub fn search(&self, row: usize, query: &Query, products: &mut [f32]) -> Vec<Neighbour> {
        let mut found = Vec::new();
        let places = &self.places[row * self.terms_per_row..][..self.terms_per_row];
        for place in places.iter().map(|&place| place as usize).take_while(|&place| place > 0) {
            let weight = self.postings[place].weight;
            let mut add = |posting: &Posting| {
                let product = &mut products[posting.row as usize];
                if *product == 0.0 {
                    found.push(Neighbour { row: posting.row, similarity: 0.0 });
                }
                *product += weight * posting.weight;
            };
            let is_wanted = |posting: &&Posting| query.among.contains(&(posting.row as usize));
            self.postings[..place].iter().rev().take(query.reach).take_while(is_wanted).for_each(&mut add);
            self.postings[place + 1..].iter().take(query.reach).take_while(is_wanted).for_each(&mut add);
        }
        found.retain_mut(|other| {
            other.similarity = std::mem::take(&mut products[other.row as usize]);
            other.similarity > query.least_product
        });
        if found.len() > query.count {
            found.select_nth_unstable_by(query.count, Neighbour::nearest_first);
            found.truncate(query.count);
        }
        found
    }
}

pub(crate) struct Query {
    /// The rows to search. They surround the row that asks, or end at it.
    pub among: Range<usize>,
    /// A term leads to at most this many rows on either side, which bounds the work where thousands share it.
    pub reach: usize,
    pub least_product: f32,
    pub count: usize,
}
