//! Sparse centroids stored term-major: dense rows for the common terms, posting lists for the rest.

use rayon::prelude::*;

use super::center::{Center, Change, Vector, sum_by};
use super::kernel::{Table, dots, lanes_for, vectorized, with_lanes};

/// A term gets a dense row when more than one centroid in this many holds it.
const DENSE_FROM_ONE_IN: usize = 14;

/// A row's terms and weights.
type Row<'a> = (&'a [u32], &'a [f32]);

pub(crate) struct TermIndex {
    /// Panel after panel of `lanes` clusters, each with a row for every term below `dense_terms`.
    panels: Table,
    lanes: usize,
    dense_terms: usize,
    /// Where each later term's (cluster, sum) pairs start in `postings`.
    posting_starts: Vec<usize>,
    postings: Vec<(u32, f32)>,
    /// ‖x − c‖² = ‖x‖² + offset + slope × (x · sum).
    slopes: Vec<f32>,
    offsets: Vec<f32>,
    exact: Vec<Exact>,
}

#[derive(Clone, Copy, Default)]
struct Exact {
    slope: f64,
    offset: f64,
}

impl Exact {
    fn of(center: &Center) -> Self {
        // The length is that of the rounded sums in the table, so a lone member lies at distance 0.
        let square = sum_by(&center.sum.values, |sum| f64::from(sum as f32).powi(2));
        let offset = if center.size == 0 { f64::INFINITY } else { center.scale.powi(2) * square };
        Self { slope: -2.0 * center.scale, offset }
    }
}

impl TermIndex {
    pub fn new(centers: &[&Center], width: usize) -> Self {
        let panel_count = centers.len().div_ceil(lanes_for(centers.len()));
        let lanes = lanes_for(centers.len().div_ceil(panel_count));
        let (dense_terms, posting_starts, postings) =
            if panel_count == 1 { (width, vec![0], Vec::new()) } else { post_rare_terms(centers, width) };

        let mut panels = Table::zeros(panel_count * dense_terms * lanes);
        let chunks = panels.cells_mut().par_chunks_mut((dense_terms * lanes).max(1));
        chunks.zip(centers.par_chunks(lanes)).for_each(|(panel, centers)| {
            write_panel(panel, lanes, &centers.iter().map(|center| Some(&center.sum)).collect::<Vec<_>>());
        });

        let line = panel_count * lanes;
        let mut index = Self {
            panels,
            lanes,
            dense_terms,
            posting_starts,
            postings,
            slopes: vec![0.0; line],
            offsets: vec![f32::INFINITY; line],
            exact: centers.par_iter().map(|center| Exact::of(center)).collect(),
        };
        index.round_exact();
        index
    }

    /// Whether this is a single panel over all terms, which [`Self::patch`] can update.
    pub fn is_dense(&self) -> bool {
        self.slopes.len() == self.lanes
    }

    pub fn patch(&mut self, centers: &[Center], changes: &[Option<Change>]) {
        let touched: Vec<_> = changes.iter().map(|change| change.as_ref().map(|change| &change.touched)).collect();
        write_panel(self.panels.cells_mut(), self.lanes, &touched);
        let changed = self.exact.par_iter_mut().zip(centers).zip(changes).filter(|(_, change)| change.is_some());
        changed.for_each(|((exact, center), _)| *exact = Exact::of(center));
        self.round_exact();
    }

    fn round_exact(&mut self) {
        for (place, exact) in self.exact.iter().enumerate() {
            (self.slopes[place], self.offsets[place]) = (exact.slope as f32, exact.offset as f32);
        }
    }

    /// See `Space::distances`. Each row comes with its squared length.
    pub fn distances(&self, rows: &[(Row, f32)], out: &mut Vec<f32>) -> usize {
        let line = self.slopes.len();
        out.resize(rows.len() * line, 0.0);
        with_lanes!(self.lanes, dense_dots(self, rows, out));
        vectorized!(_ => for (&(row, square), cells) in rows.iter().zip(out.chunks_exact_mut(line)) {
            // The lists lie far apart. Asked for together, they come from memory together.
            for (postings, _) in self.rare_entries(row) {
                std::hint::black_box(self.postings.get(postings.start).copied());
            }
            for (postings, weight) in self.rare_entries(row) {
                for &(cluster, sum) in &self.postings[postings] {
                    cells[cluster as usize] += weight * sum;
                }
            }
            let coefficients = self.slopes.as_chunks::<8>().0.iter().zip(self.offsets.as_chunks::<8>().0);
            for (cells, (slopes, offsets)) in cells.as_chunks_mut::<8>().0.iter_mut().zip(coefficients) {
                *cells = std::array::from_fn(|lane| square + offsets[lane] + slopes[lane] * cells[lane]);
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
        if self.is_dense() { terms.len() } else { terms.partition_point(|&term| (term as usize) < self.dense_terms) }
    }

    /// The posting list's place and the row's weight for each of its terms past the dense ones.
    #[inline(always)]
    fn rare_entries<'a>(&'a self, (terms, weights): Row<'a>) -> impl Iterator<Item = (std::ops::Range<usize>, f32)> {
        let dense = self.dense_entries((terms, weights));
        terms[dense..].iter().zip(&weights[dense..]).map(|(&term, &weight)| {
            let list = term as usize - self.dense_terms;
            (self.posting_starts[list]..self.posting_starts[list + 1], weight)
        })
    }
}

/// Takes one panel at a time, which then stays in the cache for all the rows.
#[inline(always)]
fn dense_dots<const LANES: usize>(index: &TermIndex, rows: &[(Row, f32)], out: &mut [f32]) {
    let (table, _) = index.panels.cells().as_chunks::<LANES>();
    let (out, _) = out.as_chunks_mut::<LANES>();
    let panel_count = index.slopes.len() / LANES;
    for panel in 0..panel_count {
        let table = &table[panel * index.dense_terms..][..index.dense_terms];
        for (at, &((terms, weights), _)) in rows.iter().enumerate() {
            out[at * panel_count + panel] = dots(table, terms, weights);
        }
    }
}

/// Writes each lane's values, in blocks of terms that fit the cache.
fn write_panel(panel: &mut [f32], lanes: usize, vectors: &[Option<&Vector>]) {
    const TERMS: usize = 2048;
    panel.par_chunks_mut(TERMS * lanes).enumerate().for_each(|(block, cells)| {
        let first = block * TERMS;
        for (lane, vector) in vectors.iter().enumerate() {
            let Some(vector) = vector else { continue };
            let from = vector.columns.partition_point(|&term| (term as usize) < first);
            for (&term, &value) in vector.columns[from..].iter().zip(&vector.values[from..]) {
                let Some(cell) = cells.get_mut((term as usize - first) * lanes + lane) else { break };
                *cell = value as f32;
            }
        }
    });
}

/// How many terms stay dense, then the starts and the pairs of the other terms' lists.
fn post_rare_terms(centers: &[&Center], width: usize) -> (usize, Vec<usize>, Vec<(u32, f32)>) {
    let mut holders = vec![0u32; width];
    for center in centers {
        center.sum.columns.iter().for_each(|&term| holders[term as usize] += 1);
    }
    let dense_terms = holders.iter().filter(|&&count| count as usize * DENSE_FROM_ONE_IN > centers.len()).count();

    // Each list is filled from its end, which leaves the cursor at its start.
    let mut total = 0;
    let ends = holders[dense_terms..].iter().chain(&[0]).map(|&count| {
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
    (dense_terms, cursors, postings)
}
