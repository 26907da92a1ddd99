//! Sparse centroids stored term-major: dense rows for the common terms, posting lists for the rest.

use std::ops::Range;

use fearless_simd::Simd;
use rayon::prelude::*;

use super::center::{Center, Mass};
use super::kernel::{MOST_LANES, Table, dots, lanes_for, with_lanes};
use super::params::Metric;
use super::prefetch::prefetch;
use crate::support::counts::document_frequencies;
use crate::support::simd::vectorized;

/// A term gets a dense row when more than one centroid in this many holds it.
const DENSE_FROM_ONE_IN: usize = 9;

/// A row's terms and weights.
type Row<'a> = (&'a [u32], &'a [f32]);

/// The centroids fall into at most this many groups of whole panels. A set of them has a bit for each.
pub(super) const GROUPS: usize = Groups::BITS as usize;
pub(super) type Groups = u16;

/// A row, its squared length, and the groups whose distances to it are wanted.
pub(super) struct Query<'a> {
    pub row: Row<'a>,
    pub square: f32,
    pub groups: Groups,
}

pub(crate) struct TermIndex {
    /// Panel after panel of `lanes` clusters, each with a row for every term below `dense_terms`.
    panels: Table,
    lanes: usize,
    /// The centroids in each group but perhaps the last.
    pub(super) group_size: usize,
    dense_terms: usize,
    /// Where each later term's (cluster, sum) pairs start in `postings`.
    posting_starts: Vec<usize>,
    postings: Vec<(u32, f32)>,
    /// ‖x − c‖² = ‖x‖² + offset + slope × (x · sum).
    slopes: Vec<f32>,
    offsets: Vec<f32>,
    exact: Vec<Exact>,
}

#[derive(Clone, Copy)]
struct Exact {
    slope: f64,
    offset: f64,
}

impl Exact {
    /// The mass is that of the rounded sums in the table, so a lone member lies at distance 0.
    fn new(mass: Mass, metric: Metric) -> Self {
        let scale = metric.scale(mass.square, mass.size);
        Self { slope: -2.0 * scale, offset: if mass.size == 0 { f64::INFINITY } else { scale * scale * mass.square } }
    }
}

/// The whole of an index that has one panel.
pub(super) struct Panel<'a, const LANES: usize> {
    pub sums: &'a [[f32; LANES]],
    slopes: [f32; LANES],
    offsets: [f32; LANES],
}

impl<const LANES: usize> Panel<'_, LANES> {
    #[inline(always)]
    pub fn distances(&self, square: f32, dots: &[f32; LANES]) -> [f32; LANES] {
        distances_from(square, &self.offsets, &self.slopes, dots)
    }
}

#[inline(always)]
fn distances_from<const N: usize>(square: f32, offsets: &[f32; N], slopes: &[f32; N], dots: &[f32; N]) -> [f32; N] {
    let mut distances = [0.0; N];
    for lane in 0..N {
        distances[lane] = square + offsets[lane] + slopes[lane] * dots[lane];
    }
    distances
}

impl TermIndex {
    pub fn new(centers: &[&Center], width: usize) -> Self {
        Self::in_table(Table::default(), centers, width)
    }

    /// Indexes other centers, in the memory that the old ones had.
    pub(super) fn rebuild(&mut self, centers: &[Center], width: usize) {
        self.postings = Vec::new();
        *self = Self::in_table(std::mem::take(&mut self.panels), &centers.iter().collect::<Vec<_>>(), width);
    }

    fn in_table(mut panels: Table, centers: &[&Center], width: usize) -> Self {
        let k = centers.len();
        // Narrower panels make more groups, so that more can be passed over.
        let lanes = lanes_for(if k <= MOST_LANES { k } else { k.div_ceil(8).max(32) });
        let panel_count = k.div_ceil(lanes);
        let frequencies = if panel_count == 1 {
            Vec::new()
        } else {
            document_frequencies(centers, width, |center| &center.sum.columns)
        };
        let dense_terms = width - frequencies.iter().filter(|&&count| count as usize * DENSE_FROM_ONE_IN <= k).count();

        panels.make_room(panel_count * dense_terms * lanes);
        let write_panels = || {
            let chunks = panels.cells_mut().par_chunks_mut((dense_terms * lanes).max(1));
            chunks.zip(centers.par_chunks(lanes)).for_each(|(panel, centers)| write_panel(panel, lanes, centers));
        };
        let rare = frequencies.get(dense_terms..).unwrap_or_default();
        let ((posting_starts, postings), ()) =
            rayon::join(|| post_rare_terms(centers, dense_terms, rare), write_panels);

        let line = panel_count * lanes;
        let mut index = Self {
            panels,
            lanes,
            group_size: panel_count.div_ceil(GROUPS) * lanes,
            dense_terms,
            posting_starts,
            postings,
            slopes: vec![0.0; line],
            offsets: vec![f32::INFINITY; line],
            exact: centers.par_iter().map(|center| Exact::new(center.rounded_mass(), center.metric)).collect(),
        };
        index.round_exact();
        index
    }

    /// An index of `k` empty clusters, for a caller that writes the sums itself.
    pub(super) fn empty(k: usize, width: usize) -> Self {
        Self::new(&vec![&Center::default(); k], width)
    }

    #[inline(always)]
    pub(super) fn panel<const LANES: usize>(&self) -> Panel<'_, LANES> {
        let (slopes, offsets) = (self.slopes.as_chunks().0[0], self.offsets.as_chunks().0[0]);
        Panel { sums: self.panels.cells().as_chunks().0, slopes, offsets }
    }

    pub(super) fn panel_mut(&mut self) -> &mut [f32] {
        self.panels.cells_mut()
    }

    pub(super) fn set_masses(&mut self, masses: &[Mass], metric: Metric) {
        self.exact = masses.iter().map(|&mass| Exact::new(mass, metric)).collect();
        self.round_exact();
    }

    fn round_exact(&mut self) {
        for (place, exact) in self.exact.iter().enumerate() {
            (self.slopes[place], self.offsets[place]) = (exact.slope as f32, exact.offset as f32);
        }
    }

    /// The number of each of the groups, and its place in a line of distances.
    #[inline(always)]
    pub(super) fn spans(&self, groups: Groups) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (size, line) = (self.group_size, self.slopes.len());
        // x & (x − 1) clears the lowest bit, so this visits only the set ones.
        let numbers = std::iter::successors(Some(groups), |left| Some(left & left.wrapping_sub(1)));
        let numbers = numbers.take_while(|&left| left != 0).map(|left| left.trailing_zeros() as usize);
        numbers
            .map(move |group| (group, group * size..line.min((group + 1) * size)))
            .take_while(|(_, span)| !span.is_empty())
    }

    pub(super) fn line_length(&self) -> usize {
        self.slopes.len()
    }

    /// See `Space::distances`. The cells of the groups that are not wanted mean nothing.
    pub(super) fn distances(&self, rows: &[Query], out: &mut Vec<f32>) -> usize {
        let line = self.slopes.len();
        out.resize(rows.len() * line, 0.0);
        with_lanes!(self.lanes, simd => dense_dots::<LANES>(simd, self, rows, out));
        vectorized!(_ => for (&Query { row, square, groups }, cells) in rows.iter().zip(out.chunks_exact_mut(line)) {
            let rare = self.rare_entries(row);
            // Asked for together, the lists come from memory together.
            for (postings, _) in rare.clone() {
                prefetch(self.postings.as_ptr(), postings.start, 2);
            }
            for (postings, weight) in rare {
                for &(cluster, sum) in &self.postings[postings] {
                    cells[cluster as usize] += weight * sum;
                }
            }
            for (_, span) in self.spans(groups) {
                let coefficients = self.slopes[span.clone()].as_chunks::<8>().0.iter().zip(self.offsets[span.clone()].as_chunks().0);
                for (cells, (slopes, offsets)) in cells[span].as_chunks_mut::<8>().0.iter_mut().zip(coefficients) {
                    *cells = distances_from(square, offsets, slopes, cells);
                }
            }
        });
        line
    }

    pub fn exact_distance(&self, row: Row, square: f64, cluster: usize) -> f64 {
        let panel = &self.panels.cells()[cluster / self.lanes * self.dense_terms * self.lanes..];
        let lane = cluster % self.lanes;
        let dense = row.0.iter().zip(row.1).take(self.dense_entries(row));
        let mut dot: f64 =
            dense.map(|(&term, &weight)| f64::from(weight) * f64::from(panel[term as usize * self.lanes + lane])).sum();
        for (postings, weight) in self.rare_entries(row) {
            let postings = &self.postings[postings];
            if let Ok(at) = postings.binary_search_by_key(&(cluster as u32), |posting| posting.0) {
                dot += f64::from(weight) * f64::from(postings[at].1);
            }
        }
        let Exact { slope, offset } = self.exact[cluster];
        (square + offset + slope * dot).max(0.0)
    }

    #[inline(always)]
    fn dense_entries(&self, (terms, _): Row) -> usize {
        if self.posting_starts.len() == 1 {
            terms.len()
        } else {
            terms.partition_point(|&term| (term as usize) < self.dense_terms)
        }
    }

    /// The posting list's place and the row's weight for each of its terms past the dense ones.
    #[inline(always)]
    fn rare_entries<'a>(&'a self, (terms, weights): Row<'a>) -> impl Iterator<Item = (Range<usize>, f32)> + Clone {
        let dense = self.dense_entries((terms, weights));
        terms[dense..].iter().zip(&weights[dense..]).map(|(&term, &weight)| {
            let list = term as usize - self.dense_terms;
            (self.posting_starts[list]..self.posting_starts[list + 1], weight)
        })
    }
}

/// Takes one panel at a time, which then stays in the cache for all the rows.
#[inline(always)]
fn dense_dots<const LANES: usize>(simd: impl Simd, index: &TermIndex, rows: &[Query], out: &mut [f32]) {
    let (table, _) = index.panels.cells().as_chunks::<LANES>();
    let (out, _) = out.as_chunks_mut::<LANES>();
    let panel_count = index.slopes.len() / LANES;
    for panel in 0..panel_count {
        let table = &table[panel * index.dense_terms..][..index.dense_terms];
        let group = 1 << (panel * LANES / index.group_size);
        for (at, query) in rows.iter().enumerate().filter(|(_, query)| query.groups & group != 0) {
            out[at * panel_count + panel] = dots(simd, table, query.row);
        }
    }
}

/// Writes each lane's values, in blocks of terms that fit the cache.
fn write_panel(panel: &mut [f32], lanes: usize, centers: &[&Center]) {
    const TERMS: usize = 1024;
    panel.par_chunks_mut(TERMS * lanes).enumerate().for_each(|(block, cells)| {
        let first = block * TERMS;
        cells.fill(0.0);
        for (lane, Center { sum: vector, .. }) in centers.iter().enumerate() {
            let from = vector.columns.partition_point(|&term| (term as usize) < first);
            for (&term, &value) in vector.columns[from..].iter().zip(&vector.values[from..]) {
                let Some(cell) = cells.get_mut((term as usize - first) * lanes + lane) else { break };
                *cell = value as f32;
            }
        }
    });
}

/// The starts and the pairs of the lists of the terms from `dense_terms` on, which have these `frequencies`.
fn post_rare_terms(centers: &[&Center], dense_terms: usize, frequencies: &[u32]) -> (Vec<usize>, Vec<(u32, f32)>) {
    // Each list is filled from its end, which leaves the cursor at its start.
    let mut total = 0;
    let ends = frequencies.iter().chain(&[0]).map(|&count| {
        total += count as usize;
        total
    });
    let mut cursors: Vec<usize> = ends.collect();
    let mut postings = vec![(0, 0.0); total];
    for (cluster, center) in centers.iter().enumerate().rev() {
        let from = center.sum.columns.partition_point(|&term| (term as usize) < dense_terms);
        for (&term, &sum) in center.sum.columns[from..].iter().zip(&center.sum.values[from..]) {
            let cursor = &mut cursors[term as usize - dense_terms];
            *cursor -= 1;
            postings[*cursor] = (cluster as u32, sum as f32);
        }
    }
    (cursors, postings)
}
