//! Sparse rows and as many clusters as one pass holds. Each row keeps a bound for every cluster, as in Elkan's method.
//!
//! The bounds are on x · S, for a cluster's sum S. A column's weights all have one sign, so x · S
//! gains at most ‖x‖ times the length of what S gained, and likewise for what it lost.

use fearless_simd::Simd;
use rayon::prelude::*;

use super::engine::{Engine, MARGIN, Move, ROUNDING, resize};
use super::sum_table::{Shift, SumTable};
use crate::kmeans::center::{Center, Mass};
use crate::kmeans::kernel::{CHUNK, Table, dots, lanes_for, places_up_to, two_least, with_lanes};
use crate::kmeans::params::Metric;
use crate::kmeans::prefetch::{AHEAD, fetching, prefetch_rare};
use crate::kmeans::space::{NONE, Space};
use crate::kmeans::sparse::SparseRows;
use crate::kmeans::term_index::TermIndex;
use crate::support::progress::{Cancelled, Progress};

pub(super) struct Narrow<'a> {
    text: &'a SparseRows,
    metric: Metric,
    lanes: usize,
    sums: SumTable,
    index: TermIndex,
    masses: Vec<Mass>,
    /// The largest that each mass's square has been since it was last summed whole.
    peaks: Vec<f64>,
    lengths: Vec<f32>,
    /// A line for each row: the least that its own cluster's x · S can be, and the most for each other.
    bounds: Table,
    /// A line for each own cluster: what the last update adds to the bounds of a row of length 1.
    steps: Vec<f32>,
    bounds_hold: bool,
}

impl<'a> Narrow<'a> {
    pub fn new(text: &'a SparseRows, labels: &[u32], k: usize, metric: Metric) -> Self {
        let lanes = lanes_for(k);
        let mut engine = Self {
            text,
            metric,
            lanes,
            sums: SumTable::zeros(text.width(), lanes),
            index: TermIndex::empty(k, text.width()),
            masses: vec![Mass::default(); k],
            peaks: vec![0.0; k],
            lengths: (0..text.len()).map(|row| text.square(row).sqrt() as f32).collect(),
            bounds: Table::zeros(text.len() * lanes),
            steps: Vec::new(),
            bounds_hold: false,
        };
        let placed = (0..).zip(labels).filter(|&(_, &to)| to != NONE);
        engine.apply(&placed.map(|(row, &to)| Move { row, from: NONE, to }).collect::<Vec<_>>());
        engine
    }

    fn steps(&self, shifts: &[Shift]) -> Vec<f32> {
        let reach =
            |square: f64, mass: &Mass| square.sqrt() as f32 * (1.0 + MARGIN) + mass.square.sqrt() as f32 * ROUNDING;
        let mut steps = vec![0.0; self.masses.len() * self.lanes];
        for (own, line) in steps.chunks_exact_mut(self.lanes).enumerate() {
            for (step, (shift, mass)) in line.iter_mut().zip(shifts.iter().zip(&self.masses)) {
                *step = reach(shift.rise, mass);
            }
            line[own] = -reach(shifts[own].fall, &self.masses[own]);
        }
        steps
    }
}

impl Engine<SparseRows> for Narrow<'_> {
    fn index(&self) -> &TermIndex {
        &self.index
    }

    fn masses(&self) -> Vec<Mass> {
        self.masses.clone()
    }

    fn reassign(&mut self, labels: &mut [u32], progress: &Progress) -> Result<Vec<Move>, Cancelled> {
        let steps = std::mem::replace(&mut self.bounds_hold, true).then_some(&self.steps[..]);
        let pass = Pass { text: self.text, index: &self.index, lengths: &self.lengths, steps };
        let chunks = labels.par_chunks_mut(CHUNK).zip(self.bounds.cells_mut().par_chunks_mut(CHUNK * self.lanes));
        let moves = chunks.enumerate().map(|(number, (labels, bounds))| {
            progress.advance(0)?;
            Ok(with_lanes!(self.lanes, simd => reassign_chunk::<LANES>(simd, &pass, number * CHUNK, labels, bounds)))
        });
        Ok(moves.collect::<Result<Vec<_>, Cancelled>>()?.concat())
    }

    fn forget_bounds(&mut self) {
        self.bounds_hold = false;
    }

    fn apply(&mut self, moves: &[Move]) -> f64 {
        let shifts = self.sums.apply(self.text, moves, self.index.panel_mut());
        let before = self.masses.clone();
        resize(&mut self.masses, moves);
        let mut movement = 0.0;
        for (lane, ((mass, old), shift)) in self.masses.iter_mut().zip(before).zip(shifts).enumerate() {
            mass.square = old.square + shift.growth;
            if mass.square < self.peaks[lane] * 1e-4 {
                // Too many of its digits have cancelled.
                let sums = self.index.panel_mut().chunks_exact(self.lanes).map(|sums| f64::from(sums[lane]));
                (mass.square, self.peaks[lane]) = (sums.map(|sum| sum * sum).sum(), 0.0);
            }
            self.peaks[lane] = self.peaks[lane].max(mass.square);
            // ‖s'S' − sS‖² = s's‖S' − S‖² + (s' − s)(s'‖S'‖² − s‖S‖²).
            let (was, now) = (self.metric.scale(old.square, old.size), self.metric.scale(mass.square, mass.size));
            movement += now * was * (shift.rise + shift.fall) + (now - was) * (now * mass.square - was * old.square);
        }
        self.index.set_masses(&self.masses, self.metric);
        self.steps = self.steps(&shifts);
        movement.max(0.0)
    }

    fn finish(mut self, labels: &[u32]) -> (Vec<Center>, Vec<f64>) {
        let sums = self.sums.vectors(self.masses.len()).into_par_iter().zip(&self.masses);
        let centers: Vec<_> = sums.map(|(sum, mass)| Center::new(sum, mass.size, self.metric)).collect();
        // The running masses differ in their last bits from those that a model finds.
        self.index.set_masses(&centers.par_iter().map(Center::rounded_mass).collect::<Vec<_>>(), self.metric);
        (centers, self.text.own_distances(&self.index, labels))
    }
}

struct Pass<'a> {
    text: &'a SparseRows,
    index: &'a TermIndex,
    lengths: &'a [f32],
    steps: Option<&'a [f32]>,
}

#[inline(always)]
fn reassign_chunk<const LANES: usize>(
    simd: impl Simd,
    pass: &Pass,
    first: usize,
    labels: &mut [u32],
    bounds: &mut [f32],
) -> Vec<Move> {
    let (bounds, _) = bounds.as_chunks_mut::<LANES>();
    let panel = pass.index.panel::<LANES>();

    let (mut doubtful, mut doubts) = ([0; CHUNK], 0);
    for (at, (&label, bounds)) in labels.iter().zip(bounds.iter_mut()).enumerate() {
        // Every row is written, and only one in doubt is kept: no branch to mispredict. `%` spares a bounds check.
        doubtful[doubts % CHUNK] = at;
        let Some(steps) = pass.steps else {
            doubts += 1;
            continue;
        };
        let (length, steps) = (pass.lengths[first + at], &steps.as_chunks::<LANES>().0[label as usize]);
        let mut widened = *bounds;
        for lane in 0..LANES {
            widened[lane] += length * steps[lane];
        }
        *bounds = widened;
        let distances = panel.distances(length * length, bounds);
        let own = distances[label as usize];
        doubts += usize::from(
            places_up_to(simd, &distances, own + 2.0 * pass.text.rounding(first + at, own.abs())) != 1 << label,
        );
    }

    let doubtful = &doubtful[..doubts];
    let fetch_sums = |soon: &usize| prefetch_rare(panel.sums.as_flattened(), LANES, pass.text.row(first + soon).0);
    for &at in fetching(doubtful, AHEAD, |later| pass.text.fetch(first + later), fetch_sums) {
        bounds[at] = dots(simd, panel.sums, pass.text.row(first + at));
    }

    let mut moves = Vec::new();
    for &at in doubtful {
        let distances = panel.distances(pass.text.square(first + at) as f32, &bounds[at]);
        if distances.get(labels[at] as usize).is_none_or(|&own| places_up_to(simd, &distances, own) != 1 << labels[at])
        {
            let to = two_least(simd, &distances).0 as u32;
            let from = std::mem::replace(&mut labels[at], to);
            moves.extend((from != to).then_some(Move { row: (first + at) as u32, from, to }));
        }
    }
    moves
}
