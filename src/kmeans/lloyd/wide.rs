//! Sparse rows and many clusters. Each row keeps a bound for each group of centroids, as in the
//! Yinyang method, and is held against only the groups that could have its nearest.
//!
//! The voted start numbers related clusters together, so for most rows those are one or two.

use rayon::prelude::*;

use super::approach::{Approach, Gains};
use super::engine::{Engine, MARGIN, Move, ROUNDING};
use super::listed::Traffic;
use crate::kmeans::center::{Adder, Center, Mass, masses};
use crate::kmeans::kernel::{CHUNK, places_up_to, two_least};
use crate::kmeans::params::Metric;
use crate::kmeans::prefetch::{AHEAD, fetching};
use crate::kmeans::space::{Space, long_chunk};
use crate::kmeans::sparse::SparseRows;
use crate::kmeans::sums::centers_of;
use crate::kmeans::term_index::{GROUPS, Groups, TermIndex};
use crate::support::progress::{Cancelled, Progress};
use crate::support::simd::vectorized;

const ROWS_PER_PANEL: usize = 128;

/// On a row's squared distances.
#[derive(Clone, Copy)]
struct Bounds {
    /// The most that the distance to its own centroid can be.
    own: f32,
    /// The least that the distance to any other of each group can be.
    others: [f32; GROUPS],
}

/// A row, and the groups that could have its nearest centroid.
type Doubt = (u32, Groups);

pub(super) struct Wide<'a> {
    text: &'a SparseRows,
    centers: Vec<Center>,
    index: TermIndex,
    /// Empty while nothing is known.
    bounds: Vec<Bounds>,
    /// By cluster, for the last update: the length of what its centroid lost, and the fall in its squared length.
    retreats: Vec<(f32, f32)>,
    approach: Approach,
}

impl<'a> Wide<'a> {
    pub fn new(text: &'a SparseRows, labels: &[u32], k: usize, metric: Metric) -> Self {
        let centers = centers_of(text, labels, k, metric);
        let index = text.index_all(&centers);
        let approach = Approach::none(text.width(), k.div_ceil(index.group_size));
        Self { text, centers, index, bounds: Vec::new(), retreats: vec![(0.0, 0.0); k], approach }
    }

    /// Widens the bounds by the last update.
    fn loosen(&mut self, labels: &[u32]) -> Vec<Doubt> {
        let (text, retreats, approach, group_size) = (self.text, &self.retreats, &self.approach, self.index.group_size);
        let chunks = self.bounds.par_chunks_mut(CHUNK).zip(labels.par_chunks(CHUNK)).enumerate();
        let doubts = chunks.map(|(number, (bounds, labels))| {
            let mut doubts = Vec::with_capacity(CHUNK);
            let rows: Vec<usize> = (number * CHUNK..).take(labels.len()).collect();
            let rows = fetching(&rows, AHEAD, |&later| text.fetch(later), |&soon| approach.prefetch(text.row(soon).0));
            vectorized!(simd => for (&row, (bounds, &label)) in rows.zip(bounds.iter_mut().zip(labels)) {
                let (falls, (loss, shrinkage)) = (approach.to(simd, text.row(row)), retreats[label as usize]);
                let mut others = bounds.others;
                for group in 0..GROUPS {
                    others[group] = (others[group] - falls[group]) * (1.0 - ROUNDING);
                }
                let own = (bounds.own + 2.0 * text.square(row).sqrt() as f32 * loss - shrinkage) * (1.0 + ROUNDING);
                *bounds = Bounds { own, others };
                let groups = places_up_to(simd, &others, own + 2.0 * text.rounding(row, own.abs())) as Groups;
                if groups != 0 {
                    doubts.push((row as u32, groups | 1 << (label as usize / group_size)));
                }
            });
            doubts
        });
        doubts.collect::<Vec<_>>().concat()
    }
}

impl Engine<SparseRows> for Wide<'_> {
    fn index(&self) -> &TermIndex {
        &self.index
    }

    fn masses(&self) -> Vec<Mass> {
        masses(&self.centers)
    }

    fn reassign(&mut self, labels: &mut [u32], progress: &Progress) -> Result<Vec<Move>, Cancelled> {
        let doubts = if self.bounds.is_empty() {
            self.bounds = vec![Bounds { own: 0.0, others: [f32::INFINITY; GROUPS] }; labels.len()];
            (0..labels.len() as u32).map(|row| (row, Groups::MAX)).collect()
        } else {
            self.loosen(labels)
        };
        // A task reads each panel once, so it gets enough rows for each to be worth reading.
        let wanted: usize = doubts.iter().map(|(_, groups): &Doubt| groups.count_ones() as usize).sum();
        let (text, index, k) = (self.text, &self.index, self.centers.len());
        let length = long_chunk(doubts.len(), k).min(ROWS_PER_PANEL * wanted.div_ceil(doubts.len().max(1))).max(1);

        let mut doubts = by_cluster(doubts, labels, k, &mut self.bounds);
        let moves = doubts.par_chunks_mut(length).map_init(Vec::new, |scratch, doubts| {
            progress.advance(0)?;
            Ok(settle(text, index, labels, doubts, scratch))
        });
        let moves = moves.collect::<Result<Vec<_>, Cancelled>>()?.concat();
        moves.iter().for_each(|step| labels[step.row as usize] = step.to);
        Ok(moves)
    }

    fn forget_bounds(&mut self) {
        self.bounds.clear();
    }

    fn apply(&mut self, moves: &[Move]) -> f64 {
        let (text, size, traffic) = (self.text, self.index.group_size, Traffic::by_cluster(moves, self.centers.len()));
        let groups =
            self.centers.par_chunks_mut(size).zip(self.retreats.par_chunks_mut(size)).zip(traffic.par_chunks(size));
        let update = |adder: &mut Adder, ((centers, retreats), traffic): ((&mut [Center], &mut [_]), &[Traffic])| {
            let (mut gains, mut movement) = (Gains::none(text.width()), 0.0);
            for ((center, retreat), traffic) in centers.iter_mut().zip(retreats).zip(traffic) {
                let change = traffic.apply(text, center, adder);
                gains.include(center, &change);
                let (loss, shrinkage) = (change.loss.sqrt() as f32, change.shrinkage as f32);
                *retreat = (loss * (1.0 + MARGIN), shrinkage - shrinkage.abs() * MARGIN);
                movement += change.movement;
            }
            (gains, movement)
        };
        let (gains, movements): (Vec<Gains>, Vec<f64>) = groups.map_init(|| Adder::new(text.width()), update).unzip();
        self.approach.set(&gains);
        self.index.rebuild(&self.centers, text.width());
        movements.iter().sum()
    }

    fn finish(self, labels: &[u32]) -> (Vec<Center>, Vec<f64>) {
        (self.centers, self.text.own_distances(&self.index, labels))
    }
}

/// Joins each doubt, of rising rows, to its bounds. A cluster's rows share terms and groups, so they are put together.
fn by_cluster<'a>(
    doubts: Vec<Doubt>,
    labels: &[u32],
    k: usize,
    bounds: &'a mut [Bounds],
) -> Vec<(Doubt, &'a mut Bounds)> {
    let mut clusters: Vec<Vec<_>> = (0..=k).map(|_| Vec::new()).collect();
    let (mut unvisited, mut next) = (bounds.iter_mut(), 0);
    for (row, groups) in doubts {
        let bounds = unvisited.nth((row - std::mem::replace(&mut next, row + 1)) as usize);
        clusters[k.min(labels[row as usize] as usize)].extend(bounds.map(|bounds| ((row, groups), bounds)));
    }
    clusters.into_iter().flatten().collect()
}

/// Finds each row's nearest centroid among its groups, and renews their bounds.
fn settle(
    text: &SparseRows,
    index: &TermIndex,
    labels: &[u32],
    doubts: &mut [(Doubt, &mut Bounds)],
    scratch: &mut Vec<f32>,
) -> Vec<Move> {
    doubts.iter().for_each(|&((row, _), _)| text.fetch(row as usize));
    let queries: Vec<_> = doubts.iter().map(|&((row, groups), _)| text.query(row, groups)).collect();
    let (line, mut moves) = (index.distances(&queries, scratch), Vec::new());
    vectorized!(simd => for (((row, groups), bounds), distances) in doubts.iter_mut().zip(scratch.chunks_exact(line)) {
        let (mut to, mut nearest, mut runner_up) = (0, f32::INFINITY, f32::INFINITY);
        for (group, span) in index.spans(*groups) {
            let (place, least, next) = two_least(simd, &distances[span.clone()]);
            bounds.others[group] = least;
            if least < nearest {
                (to, nearest, runner_up) = (span.start + place, least, next);
            }
        }
        (bounds.own, bounds.others[to / index.group_size]) = (nearest, runner_up);
        let step = Move { row: *row, from: labels[*row as usize], to: to as u32 };
        moves.extend((step.from != step.to).then_some(step));
    });
    moves
}
