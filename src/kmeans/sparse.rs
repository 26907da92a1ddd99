//! Documents as sparse rows: their term counts, and a weight for each count.

use rayon::prelude::*;

use super::center::sum_by;
use super::kernel::CHUNK;
use super::term_index::{Groups, Query};
use crate::support::counts::{Counts, CountsBuilder};

/// Terms are numbered by falling frequency, which keeps the busy part of a table in the cache.
pub(crate) struct SparseRows {
    counts: Counts,
    weights: Vec<f32>,
    pub(super) squares: Vec<f64>,
}

impl SparseRows {
    /// `weights` runs parallel to the entries of `counts`.
    pub fn new(counts: Counts, weights: Vec<f32>) -> Self {
        let mut rows = Self { counts, weights, squares: Vec::new() };
        let square = |row| sum_by(rows.row(row).1, |weight| f64::from(weight).powi(2));
        rows.squares = (0..rows.counts.rows()).into_par_iter().with_min_len(CHUNK).map(square).collect();
        rows
    }

    #[inline(always)]
    pub(super) fn span(&self, row: usize) -> std::ops::Range<usize> {
        self.counts.indptr().outer_inds_sz(row)
    }

    /// A row's terms and weights.
    #[inline(always)]
    pub fn row(&self, row: usize) -> (&[u32], &[f32]) {
        let span = self.span(row);
        (&self.counts.indices()[span.clone()], &self.weights[span])
    }

    /// Drops the rows of length 0 in place, keeping every column.
    pub fn without_zero_rows(mut self) -> Self {
        if !self.squares.contains(&0.0) {
            return self;
        }
        let width = self.counts.cols();
        let (old_starts, mut terms, mut counts) = self.counts.into_raw_storage();
        let (mut starts, mut end) = (vec![0], 0);
        for (span, _) in
            old_starts.windows(2).map(|pair| pair[0]..pair[1]).zip(&self.squares).filter(|&(_, &square)| square > 0.0)
        {
            terms.copy_within(span.clone(), end);
            counts.copy_within(span.clone(), end);
            self.weights.copy_within(span.clone(), end);
            end += span.len();
            starts.push(end);
        }
        terms.truncate(end);
        counts.truncate(end);
        self.weights.truncate(end);
        self.squares.retain(|&square| square > 0.0);
        Self { counts: Counts::new((self.squares.len(), width), starts, terms, counts), ..self }
    }

    /// A copy of some rows.
    pub(super) fn select(&self, rows: &[u32]) -> Self {
        // Unused terms are dropped, so that tables over a small subset are small.
        let mut numbers = vec![0; self.counts.cols()];
        for &row in rows {
            self.row(row as usize).0.iter().for_each(|&term| numbers[term as usize] = 1);
        }
        let mut width = 0;
        for number in &mut numbers {
            width += std::mem::replace(number, width);
        }
        let entries = rows.iter().map(|&row| self.span(row as usize).len()).sum();
        let mut counts = CountsBuilder::with_capacity(entries);
        let mut weights = Vec::with_capacity(entries);
        for span in rows.iter().map(|&row| self.span(row as usize)) {
            let terms = self.counts.indices()[span.clone()].iter().map(|&term| numbers[term as usize]);
            counts.push_row(terms, &self.counts.data()[span.clone()]);
            weights.extend_from_slice(&self.weights[span]);
        }
        let squares = rows.iter().map(|&row| self.squares[row as usize]).collect();
        Self { counts: counts.build(width as usize), weights, squares }
    }

    #[inline(always)]
    pub(super) fn query(&self, row: u32, groups: Groups) -> Query<'_> {
        Query { row: self.row(row as usize), square: self.squares[row as usize] as f32, groups }
    }

    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    pub fn counts(&self) -> &Counts {
        &self.counts
    }
}
