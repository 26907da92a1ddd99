//! The documents that the start sees: distinct, shuffled, and weighted for the voters' own needs.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::kmeans::kernel::CHUNK;
use crate::kmeans::random::{Random, draw};
use crate::kmeans::rough_count::RoughCount;
use crate::kmeans::space::{NONE, Space};
use crate::kmeans::sparse::SparseRows;
use crate::support::counts::document_frequencies;

pub(super) struct Sample {
    /// Each row's number in the corpus.
    pub numbers: Vec<u32>,
    /// For each term, its mean share of a document.
    pub background: Vec<f32>,
    parts: Vec<Part>,
}

#[derive(Default)]
struct Part {
    rows: Vec<u32>,
    starts: Vec<usize>,
    terms: Vec<u32>,
    units: Vec<f32>,
    shares: Vec<f32>,
}

#[derive(Clone, Copy)]
pub(super) struct SampleRow<'a> {
    pub terms: &'a [u32],
    /// Log TF × IDF at unit length, which keeps one repeated word from deciding.
    pub units: &'a [f32],
    /// Counts that sum to 1.
    pub shares: &'a [f32],
}

/// Up to `most` rows in random order. A copy would vouch for its twin, so only one of them is kept.
pub(super) fn distinct_sample(text: &SparseRows, most: usize, random: &mut Random) -> Vec<u32> {
    let rows = draw(text.len(), most, random);
    let prints: Vec<u64> = rows.par_iter().with_min_len(CHUNK).map(|&row| text.fingerprint(row as usize)).collect();
    let mut seen = hashbrown::HashSet::with_capacity(rows.len());
    let mut rows: Vec<u32> =
        rows.into_iter().zip(prints).filter(|&(_, print)| seen.insert(print)).map(|(row, _)| row).collect();
    rows.shuffle(random);
    rows
}

impl Sample {
    /// Keeps the first `most_terms` that are in at least `least_frequency` of the rows, and the rows with any.
    pub fn new(text: &SparseRows, rows: &[u32], least_frequency: u32, most_terms: usize) -> Self {
        let mut numbers = document_frequencies(rows, text.width(), |&row| text.row(row as usize).0);
        let mut idf = Vec::new();
        for number in &mut numbers {
            let frequency = std::mem::replace(number, NONE);
            if frequency >= least_frequency && idf.len() < most_terms {
                *number = idf.len() as u32;
                idf.push(libm::logf((rows.len() + 2) as f32 / (frequency + 1) as f32));
            }
        }
        let damped = RoughCount::tabulate(|count| if count > 1.0 { 1.0 + libm::logf(count) } else { count });
        let parts: Vec<Part> =
            rows.par_chunks(CHUNK).map(|rows| Part::new(text, rows, &numbers, &idf, &damped)).collect();

        let rows: Vec<u32> = parts.iter().flat_map(|part| &part.rows).copied().collect();
        let mut background = vec![0.0; idf.len()];
        for part in &parts {
            part.terms.iter().zip(&part.shares).for_each(|(&term, share)| background[term as usize] += share);
        }
        background.iter_mut().for_each(|share| *share /= rows.len() as f32);
        Self { numbers: rows, background, parts }
    }

    pub fn rows(&self) -> Vec<SampleRow<'_>> {
        self.parts
            .iter()
            .flat_map(|part| {
                part.starts.windows(2).map(|ends| ends[0]..ends[1]).map(|span| SampleRow {
                    terms: &part.terms[span.clone()],
                    units: &part.units[span.clone()],
                    shares: &part.shares[span],
                })
            })
            .collect()
    }
}

impl Part {
    fn new(text: &SparseRows, rows: &[u32], numbers: &[u32], idf: &[f32], damped: impl Fn(RoughCount) -> f32) -> Self {
        let most = rows.iter().map(|&at| text.row(at as usize).0.len()).sum();
        let (terms, units, shares) = (Vec::with_capacity(most), Vec::with_capacity(most), Vec::with_capacity(most));
        let mut part = Self { rows: Vec::new(), starts: vec![0], terms, units, shares };
        for &at in rows {
            let (first, mut square, mut total) = (part.terms.len(), 0.0, 0.0);
            let (terms, counts) = (text.row(at as usize).0, text.counts(at as usize));
            for (&term, &count) in terms.iter().zip(counts).filter(|&(&term, _)| numbers[term as usize] != NONE) {
                let term = numbers[term as usize];
                let (unit, count) = (damped(count) * idf[term as usize], count.value());
                part.terms.push(term);
                part.units.push(unit);
                part.shares.push(count);
                (square, total) = (square + unit * unit, total + count);
            }
            if part.terms.len() > first {
                let (shorter, smaller) =
                    (f32::MIN_POSITIVE.max(square).sqrt().recip(), f32::MIN_POSITIVE.max(total).recip());
                part.units[first..].iter_mut().for_each(|unit| *unit *= shorter);
                part.shares[first..].iter_mut().for_each(|share| *share *= smaller);
                part.rows.push(at);
                part.starts.push(part.terms.len());
            }
        }
        part
    }
}
