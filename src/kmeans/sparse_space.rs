//! Sparse rows as a space, with their centroids in a term index.

use super::center::Center;
use super::prefetch::prefetch;
use super::space::Space;
use super::sparse::{SparseRows, square_of};
use super::term_index::{Groups, TermIndex};

impl Space for SparseRows {
    type Index = TermIndex;
    const NOUN: &'static str = "documents";

    fn len(&self) -> usize {
        self.squares.len()
    }

    fn width(&self) -> usize {
        self.width
    }

    fn entries(&self, row: usize) -> impl Iterator<Item = (u32, f64)> {
        let (terms, weights) = self.row(row);
        terms.iter().zip(weights).map(|(&term, &weight)| (term, f64::from(weight)))
    }

    #[inline(always)]
    fn fetch(&self, row: usize) {
        // Seven lines hold a usual article, and a fixed count is no loop whose end must be guessed.
        prefetch(self.terms.as_ptr(), self.span(row).start, 7);
        prefetch(self.weights.as_ptr(), self.span(row).start, 7);
    }

    #[inline(always)]
    fn square(&self, row: usize) -> f64 {
        self.squares[row]
    }

    fn subset(&self, rows: &[u32]) -> Self {
        self.select(rows)
    }

    fn directions(&self) -> Self {
        self.clone().reweighed(&|_, weights| {
            let length = square_of(weights).sqrt();
            weights.iter_mut().for_each(|weight| *weight = (f64::from(*weight) / length) as f32);
        })
    }

    fn as_text(&self) -> Option<&SparseRows> {
        Some(self)
    }

    fn index(&self, centers: &[&Center]) -> TermIndex {
        TermIndex::new(centers, self.width())
    }

    fn line_length(index: &TermIndex) -> usize {
        index.line_length()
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
