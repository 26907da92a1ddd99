//! Documents as sparse rows: a weight for each of their terms, and roughly its count.

use std::ops::Range;

use rayon::prelude::*;

use super::center::sum_by;
use super::kernel::CHUNK;
use super::rough_count::RoughCount;
use super::term_index::{Groups, Query};
use crate::support::counts::Counts;

/// Terms are numbered by falling frequency, which keeps the busy part of a table in the cache.
#[derive(Clone)]
pub(crate) struct SparseRows {
    pub(super) width: usize,
    /// Where each row begins in the next three, and where the last ends.
    starts: Vec<usize>,
    pub(super) terms: Vec<u32>,
    pub(super) weights: Vec<f32>,
    counts: Vec<RoughCount>,
    pub(super) squares: Vec<f64>,
}

pub(super) fn square_of(weights: &[f32]) -> f64 {
    sum_by(weights, |weight| f64::from(weight).powi(2))
}

impl SparseRows {
    /// `weigh` is given each row's terms and counts, and turns the counts into weights where they lie.
    pub fn new(counts: Counts, weigh: impl Fn(&[u32], &mut [f32]) + Sync) -> Self {
        let width = counts.cols();
        let (starts, terms, weights) = counts.into_raw_storage();
        let counts = weights.par_iter().with_min_len(CHUNK * CHUNK).map(|&count| RoughCount::of(count)).collect();
        Self { width, starts, terms, weights, counts, squares: Vec::new() }.reweighed(&weigh)
    }

    /// Rows whose counts are their weights too.
    pub fn unweighted(counts: Counts) -> Self {
        Self::new(counts, |_, _| {})
    }

    pub(super) fn reweighed(mut self, weigh: &(dyn Fn(&[u32], &mut [f32]) + Sync)) -> Self {
        let mut rest = &mut self.weights[..];
        let row = |&[start, end]: &[usize; 2]| Some((&self.terms[start..end], rest.split_off_mut(..end - start)?));
        let rows: Vec<_> = self.starts.array_windows().filter_map(row).collect();
        let square = |(terms, weights): (_, &mut [f32])| {
            weigh(terms, weights);
            square_of(weights)
        };
        self.squares = rows.into_par_iter().with_min_len(CHUNK).map(square).collect();
        self
    }

    #[inline(always)]
    pub(super) fn span(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    /// A row's terms and weights.
    #[inline(always)]
    pub fn row(&self, row: usize) -> (&[u32], &[f32]) {
        (&self.terms[self.span(row)], &self.weights[self.span(row)])
    }

    pub(super) fn counts(&self, row: usize) -> &[RoughCount] {
        &self.counts[self.span(row)]
    }

    /// Frees the counts, once no start is still to be made.
    pub fn forget_counts(&mut self) {
        self.counts = Vec::new();
    }

    /// The terms of all the rows, one after another.
    pub fn terms(&self) -> &[u32] {
        &self.terms
    }

    pub fn into_matrix(self) -> Counts {
        Counts::new((self.squares.len(), self.width), self.starts, self.terms, self.weights)
    }

    pub fn without_zero_rows(mut self) -> Self {
        if self.squares.contains(&0.0) {
            let rows = (0..).zip(&self.squares).filter(|&(_, &square)| square > 0.0);
            self.retain(&rows.map(|(row, _)| row).collect::<Vec<_>>());
        }
        self
    }

    /// Keeps only these rows, which rise, and every column.
    pub fn retain(&mut self, rows: &[u32]) {
        fn compact<T: Copy>(values: &mut Vec<T>, spans: &[Range<usize>]) {
            let mut end = 0;
            for span in spans {
                values.copy_within(span.clone(), end);
                end += span.len();
            }
            values.truncate(end);
            values.shrink_to_fit();
        }
        let spans: Vec<_> = rows.iter().map(|&row| self.span(row as usize)).collect();
        compact(&mut self.terms, &spans);
        compact(&mut self.weights, &spans);
        if !self.counts.is_empty() {
            compact(&mut self.counts, &spans);
        }
        self.starts.truncate(1);
        spans.iter().for_each(|span| self.starts.push(self.starts[self.starts.len() - 1] + span.len()));
        self.squares = rows.iter().map(|&row| self.squares[row as usize]).collect();
    }

    /// Other rows of the same entries, which are given by their places in [`SparseRows::terms`].
    pub fn rearranged(&self, starts: Vec<usize>, entries: &[usize]) -> Self {
        fn picked<T: Copy>(values: &[T], entries: &[usize]) -> Vec<T> {
            entries.iter().map(|&at| values[at]).collect()
        }
        let (terms, weights) = (picked(&self.terms, entries), picked(&self.weights, entries));
        let counts = picked(&self.counts, entries);
        Self { width: self.width, starts, terms, weights, counts, squares: Vec::new() }.reweighed(&|_, _| {})
    }

    /// A copy of some rows.
    pub(super) fn select(&self, rows: &[u32]) -> Self {
        let spans = || rows.iter().map(|&row| self.span(row as usize));
        // Unused terms are dropped, so that tables over a small subset are small.
        let mut numbers = vec![0; self.width];
        spans().for_each(|span| self.terms[span].iter().for_each(|&term| numbers[term as usize] = 1));
        let mut width = 0;
        for number in &mut numbers {
            width += std::mem::replace(number, width);
        }
        let entries = spans().map(|span| span.len()).sum();
        let (mut starts, mut terms) = (vec![0], Vec::with_capacity(entries));
        let (mut weights, mut counts) = (Vec::with_capacity(entries), Vec::with_capacity(entries));
        for span in spans() {
            terms.extend(self.terms[span.clone()].iter().map(|&term| numbers[term as usize]));
            weights.extend_from_slice(&self.weights[span.clone()]);
            counts.extend_from_slice(self.counts.get(span).unwrap_or_default());
            starts.push(terms.len());
        }
        let squares = rows.iter().map(|&row| self.squares[row as usize]).collect();
        Self { width: width as usize, starts, terms, weights, counts, squares }
    }

    #[inline(always)]
    pub(super) fn query(&self, row: u32, groups: Groups) -> Query<'_> {
        Query { row: self.row(row as usize), square: self.squares[row as usize] as f32, groups }
    }
}
