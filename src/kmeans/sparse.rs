//! Documents as sparse rows: their term counts, and a weight for each count.

use rayon::prelude::*;

use super::center::{Center, sum_by};
use super::prefetch::prefetch;
use super::space::{CHUNK, Space};
use super::term_index::{Groups, Query, TermIndex};
use crate::support::counts::{Counts, CountsBuilder};

/// Terms are numbered by falling frequency, which keeps the busy part of a table in the cache.
pub(crate) struct SparseRows {
    counts: Counts,
    weights: Vec<f32>,
    squares: Vec<f64>,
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
    fn span(&self, row: usize) -> std::ops::Range<usize> {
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
        let width = self.width();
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

    #[inline(always)]
    pub(super) fn query(&self, row: u32, groups: Groups) -> Query<'_> {
        Query { row: self.row(row as usize), square: self.square(row as usize) as f32, groups }
    }

    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    pub fn counts(&self) -> &Counts {
        &self.counts
    }
}

impl Space for SparseRows {
    type Index = TermIndex;
    const NOUN: &'static str = "documents";

    fn len(&self) -> usize {
        self.squares.len()
    }

    fn width(&self) -> usize {
        self.counts.cols()
    }

    fn entries(&self, row: usize) -> impl Iterator<Item = (u32, f64)> {
        let (terms, weights) = self.row(row);
        terms.iter().zip(weights).map(|(&term, &weight)| (term, f64::from(weight)))
    }

    #[inline(always)]
    fn fetch(&self, row: usize) {
        // Seven lines hold a usual article, and a fixed count is no loop whose end must be guessed.
        prefetch(self.counts.indices(), self.span(row).start, 7);
        prefetch(&self.weights, self.span(row).start, 7);
    }

    #[inline(always)]
    fn square(&self, row: usize) -> f64 {
        self.squares[row]
    }

    fn subset(&self, rows: &[u32]) -> Self {
        // Unused terms are dropped, so that tables over a small subset are small.
        let mut numbers = vec![0; self.width()];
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

    fn directions(&self) -> Self {
        let unit = |row| self.entries(row).map(move |(_, weight)| (weight / self.squares[row].sqrt()) as f32);
        Self::new(self.counts.clone(), (0..self.len()).flat_map(unit).collect())
    }

    fn as_text(&self) -> Option<&SparseRows> {
        Some(self)
    }

    fn index(&self, centers: &[&Center]) -> TermIndex {
        TermIndex::new(centers, self.width())
    }

    fn distances(&self, index: &TermIndex, rows: &[u32], out: &mut Vec<f32>) -> usize {
        index.distances(&rows.iter().map(|&row| self.query(row, Groups::MAX)).collect::<Vec<_>>(), out)
    }

    fn exact_distance(&self, index: &TermIndex, row: usize, center: usize) -> f64 {
        index.exact_distance(self.row(row), self.square(row), center)
    }

    #[inline(always)]
    fn rounding(&self, row: usize, distance: f32) -> f32 {
        (self.square(row) as f32 + distance) * 1e-5
    }
}
