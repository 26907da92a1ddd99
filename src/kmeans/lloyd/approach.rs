//! How much nearer the centroids of each group can have come to a sparse row in one update.
//!
//! Among many clusters, some centroid always goes far, but mostly along terms that a given row lacks.
//! So the bound is taken term by term: the most that any centroid of the group gained in each.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::engine::MARGIN;
use crate::kmeans::center::{Center, Change};
use crate::kmeans::kernel::{Table, lanes_for, sum_over_terms};
use crate::kmeans::prefetch::prefetch_rare;
use crate::kmeans::term_index::GROUPS;

/// What one group's centroids did.
pub(super) struct Gains {
    /// By term: the most that the size of a centroid's weight grew.
    weights: Vec<f32>,
    /// The most that a centroid's squared length fell.
    shrinkage: f32,
}

impl Gains {
    pub fn none(width: usize) -> Self {
        Self { weights: vec![0.0; width], shrinkage: 0.0 }
    }

    /// `center` is as the `change` left it.
    pub fn include(&mut self, center: &Center, change: &Change) {
        let mut gain =
            |term: u32, gain: f64| self.weights[term as usize] = self.weights[term as usize].max(gain as f32);
        change.shifts.entries().for_each(|(term, shift)| gain(term, shift));
        if change.rescaling > 0.0 {
            center.sum.entries().for_each(|(term, sum)| gain(term, sum.abs() * change.rescaling));
        }
        self.shrinkage = self.shrinkage.max(change.shrinkage as f32);
    }
}

pub(super) struct Approach {
    /// Term-major, with a lane for each group.
    weights: Table,
    lanes: usize,
    shrinkages: [f32; GROUPS],
}

impl Approach {
    pub fn none(width: usize, groups: usize) -> Self {
        let lanes = lanes_for(groups);
        Self { weights: Table::zeros(width * lanes), lanes, shrinkages: [0.0; GROUPS] }
    }

    pub fn set(&mut self, groups: &[Gains]) {
        const BLOCK: usize = 512;
        self.shrinkages.iter_mut().zip(groups).for_each(|(shrinkage, group)| *shrinkage = group.shrinkage);
        self.weights.cells_mut().par_chunks_mut(BLOCK * self.lanes).enumerate().for_each(|(block, terms)| {
            for (lane, group) in groups.iter().enumerate() {
                terms
                    .chunks_exact_mut(self.lanes)
                    .zip(&group.weights[block * BLOCK..])
                    .for_each(|(lanes, &gain)| lanes[lane] = gain);
            }
        });
    }

    #[inline(always)]
    pub fn prefetch(&self, terms: &[u32]) {
        prefetch_rare(self.weights.cells(), self.lanes, terms);
    }

    /// By group: the most that the row's squared distance to a centroid fell.
    #[inline(always)]
    pub fn to(&self, simd: impl Simd, row: (&[u32], &[f32])) -> [f32; GROUPS] {
        if self.lanes < GROUPS { self.falls::<{ GROUPS / 2 }>(simd, row) } else { self.falls::<GROUPS>(simd, row) }
    }

    #[inline(always)]
    fn falls<const LANES: usize>(&self, simd: impl Simd, row: (&[u32], &[f32])) -> [f32; GROUPS] {
        // A column's weights all have one sign, so only their sizes matter.
        let table = self.weights.cells().as_chunks::<LANES>().0;
        let gains = sum_over_terms(
            simd,
            table,
            row,
            #[inline(always)]
            |gains, weight| gains * weight.abs(),
        )
        .to_array();
        let mut falls = [0.0; GROUPS];
        for lane in 0..LANES {
            falls[lane] = (2.0 * gains[lane] + self.shrinkages[lane]) * (1.0 + MARGIN);
        }
        falls
    }
}
