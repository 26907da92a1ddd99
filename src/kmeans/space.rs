//! What k-means needs from its rows, whether they are sparse or dense.

use std::hash::{BuildHasher, Hasher};

use rayon::prelude::*;

use super::center::Center;
use super::kernel::{CHUNK, MOST_LANES, two_least};
use super::sparse::SparseRows;
use crate::support::simd::vectorized;

/// The label of a row that is in no cluster yet.
pub(crate) const NONE: u32 = u32::MAX;

/// Rows per task for an index of `k` centroids. A wide one is read from memory once for each task, so it wants long ones.
pub(super) fn long_chunk(rows: usize, k: usize) -> usize {
    const MOST_DISTANCES: usize = 2 << 20;
    let length = if k > MOST_LANES { (rows / 32).clamp(CHUNK, 8 * CHUNK) } else { CHUNK };
    length.min(MOST_DISTANCES / k.max(1)).max(1)
}

pub(crate) trait Space: Sync + Send + Sized {
    /// Centroids laid out for [`Space::distances`].
    type Index: Sync + Send;
    /// What messages call the rows.
    const NOUN: &'static str;

    fn len(&self) -> usize;
    fn width(&self) -> usize;
    fn entries(&self, row: usize) -> impl Iterator<Item = (u32, f64)>;
    /// Starts bringing a row into the cache.
    fn fetch(&self, row: usize);
    /// ‖row‖².
    fn square(&self, row: usize) -> f64;
    /// A copy of some rows. Distances stay the same; column numbers may not.
    fn subset(&self, rows: &[u32]) -> Self;
    /// A copy with every row at unit length. None may be zero.
    fn directions(&self) -> Self;
    /// The rows as term counts, which the voted start needs.
    fn as_text(&self) -> Option<&SparseRows>;

    fn index(&self, centers: &[&Center]) -> Self::Index;

    /// The cells for each row in [`Space::distances`]: a multiple of 8.
    fn line_length(index: &Self::Index) -> usize;

    /// Squared distances from each of `rows` to each indexed centroid: one line of `out` per row,
    /// padded with infinity to the line length, which is returned.
    fn distances(&self, index: &Self::Index, rows: &[u32], out: &mut Vec<f32>) -> usize;

    /// One squared distance, in double precision.
    fn exact_distance(&self, index: &Self::Index, row: usize, center: usize) -> f64;

    /// How far rounding can have moved a squared distance from [`Space::distances`].
    fn rounding(&self, row: usize, distance: f32) -> f32;

    fn index_all(&self, centers: &[Center]) -> Self::Index {
        self.index(&centers.iter().collect::<Vec<_>>())
    }

    fn total_square(&self) -> f64 {
        (0..self.len()).map(|row| self.square(row)).sum()
    }

    /// Equal for equal rows. The value itself must reach no result.
    fn fingerprint(&self, row: usize) -> u64 {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        for (column, value) in self.entries(row).filter(|&(_, value)| value != 0.0) {
            hasher.write_u32(column);
            hasher.write_u64(value.to_bits());
        }
        hasher.finish()
    }

    /// Rows per task for a pass over them all.
    fn task_length(&self, index: &Self::Index) -> usize {
        long_chunk(self.len(), Self::line_length(index))
    }

    /// Maps every row and its line of [`Space::distances`], in parallel.
    fn map_distances<T: Send>(&self, index: &Self::Index, map: impl Fn(usize, &[f32]) -> T + Sync) -> Vec<T> {
        let rows: Vec<u32> = (0..self.len() as u32).collect();
        let chunk = |out: &mut Vec<f32>, rows: &[u32]| {
            let line = self.distances(index, rows, out);
            let lines = rows.iter().zip(out.chunks_exact(line));
            lines.map(|(&row, distances)| map(row as usize, distances)).collect::<Vec<T>>()
        };
        rows.par_chunks(self.task_length(index)).map_init(Vec::new, chunk).flatten_iter().collect()
    }

    /// The two nearest centroids of each of `rows`; the first wins a tie.
    fn nearest(&self, index: &Self::Index, rows: &[u32], scratch: &mut Vec<f32>) -> Vec<Nearest> {
        let line = self.distances(index, rows, scratch);
        let mut nearest = Vec::with_capacity(rows.len());
        vectorized!(simd => for distances in scratch.chunks_exact(line).take(rows.len()) {
            let (center, distance, runner_up) = two_least(simd, distances);
            nearest.push(Nearest { center: center as u32, distance, runner_up });
        });
        nearest
    }

    /// The nearest centroid of every row.
    fn assign(&self, index: &Self::Index) -> Vec<u32> {
        let rows: Vec<u32> = (0..self.len() as u32).collect();
        let chunks = rows
            .par_chunks(self.task_length(index))
            .map_init(Vec::new, |scratch, rows| self.nearest(index, rows, scratch));
        chunks.flatten_iter().map(|nearest| nearest.center).collect()
    }

    /// Each row's squared distance to its own centroid.
    fn own_distances(&self, index: &Self::Index, labels: &[u32]) -> Vec<f64> {
        let rows = labels.par_iter().enumerate().with_min_len(CHUNK);
        rows.map(|(row, &label)| self.exact_distance(index, row, label as usize)).collect()
    }
}

/// A row's nearest centroid, with the squared distances to it and to the next.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub center: u32,
    pub distance: f32,
    pub runner_up: f32,
}

/// Those of `rows` that repeat no earlier one.
pub(crate) fn distinct(space: &impl Space, rows: impl Iterator<Item = u32>) -> impl Iterator<Item = u32> {
    let mut seen = hashbrown::HashSet::new();
    rows.filter(move |&row| seen.insert(space.fingerprint(row as usize)))
}
