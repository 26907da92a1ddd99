//! Hamerly's method, which suits rows of few columns, where a bound must cost very little.
//!
//! Each row keeps an upper bound on its distance to its own centroid and a lower bound on its
//! distance to every other. While the first is below the second, the row stays.

use rayon::prelude::*;

use super::engine::{Engine, Move, ROUNDING};
use super::listed::Traffic;
use crate::kmeans::center::{Adder, Center, Mass, masses};
use crate::kmeans::kernel::MOST_LANES;
use crate::kmeans::params::Metric;
use crate::kmeans::space::{Nearest, Space, long_chunk};
use crate::kmeans::sums::centers_of;
use crate::support::progress::{Cancelled, Progress};

pub(super) struct Hamerly<'a, S: Space> {
    space: &'a S,
    centers: Vec<Center>,
    index: S::Index,
    bounds: Vec<Bounds>,
    drift: Drift<S>,
}

impl<'a, S: Space> Hamerly<'a, S> {
    pub fn new(space: &'a S, labels: &[u32], k: usize, metric: Metric) -> Self {
        let centers = centers_of(space, labels, k, metric);
        let (index, drift) = (space.index_all(&centers), Drift::new(space, &centers, &vec![0.0; k], 0));
        Self { space, centers, index, bounds: vec![Bounds::UNKNOWN; space.len()], drift }
    }
}

impl<S: Space> Engine<S> for Hamerly<'_, S> {
    fn index(&self) -> &S::Index {
        &self.index
    }

    fn masses(&self) -> Vec<Mass> {
        masses(&self.centers)
    }

    fn reassign(&mut self, labels: &mut [u32], progress: &Progress) -> Result<Vec<Move>, Cancelled> {
        reassign(self.space, &self.index, &self.drift, (labels, &mut self.bounds), progress)
    }

    fn forget_bounds(&mut self) {
        self.bounds.fill(Bounds::UNKNOWN);
    }

    fn apply(&mut self, moves: &[Move]) -> f64 {
        let (space, traffic) = (self.space, Traffic::by_cluster(moves, self.centers.len()));
        let update = |adder: &mut Adder, (center, traffic): (_, Traffic)| traffic.apply(space, center, adder).movement;
        let movements: Vec<_> =
            self.centers.par_iter_mut().zip(traffic).map_init(|| Adder::new(space.width()), update).collect();
        self.index = self.space.index_all(&self.centers);
        self.drift = Drift::new(self.space, &self.centers, &movements, moves.len());
        movements.iter().sum()
    }

    fn finish(self, labels: &[u32]) -> (Vec<Center>, Vec<f64>) {
        (self.centers, self.space.own_distances(&self.index, labels))
    }
}

#[derive(Clone, Copy)]
struct Bounds {
    own: f32,
    others: f32,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { own: f32::INFINITY, others: 0.0 };

    fn of(space: &impl Space, row: u32, nearest: Nearest) -> Self {
        let slack = |distance| space.rounding(row as usize, distance);
        let runner_up = nearest.runner_up.min(f32::MAX);
        Self {
            own: (nearest.distance + slack(nearest.distance)).max(0.0).sqrt(),
            others: (runner_up - slack(runner_up)).max(0.0).sqrt(),
        }
    }
}

/// How far each centroid went in the last update, and how far the farthest of the others went.
struct Drift<S: Space> {
    own: Vec<f32>,
    others: Vec<f32>,
    /// With many centroids, the few that went farthest are measured again, and the rest only bounded.
    movers: Option<Movers<S>>,
}

struct Movers<S: Space> {
    clusters: Vec<u32>,
    index: S::Index,
    /// How far any other centroid went.
    rest: f32,
}

impl<S: Space> Drift<S> {
    /// `movements` are squared, and came from `moves` rows changing their cluster.
    pub fn new(space: &S, centers: &[Center], movements: &[f64], moves: usize) -> Self {
        let own: Vec<f32> = movements.iter().map(|movement| movement.sqrt() as f32).collect();
        let farthest = (0..own.len()).max_by(|&a, &b| own[a].total_cmp(&own[b])).unwrap_or(0);
        let second = (0..own.len()).filter(|&at| at != farthest).fold(0.0, |most, at| own[at].max(most));
        let others = (0..own.len()).map(|at| if at == farthest { second } else { own[farthest] }).collect();

        let movers = (own.len() > MOST_LANES).then(|| Movers::among(space, centers, &own, moves)).flatten();
        Self { own, others, movers }
    }
}

impl<S: Space> Movers<S> {
    fn among(space: &S, centers: &[Center], drifts: &[f32], moves: usize) -> Option<Self> {
        let mut falling = drifts.to_vec();
        falling.sort_unstable_by(|a, b| b.total_cmp(a));
        let rest = match falling[falling.len() * 2 / 3] {
            0.0 => 0.0,
            // Nearly all moved. Once they move little, the fastest eighth are what spoils the bounds.
            _ if moves * 100 < space.len() => falling[falling.len() / 8],
            _ => return None,
        };
        let clusters: Vec<u32> = (0..).zip(drifts).filter(|&(_, &drift)| drift > rest).map(|(at, _)| at).collect();
        let moved: Vec<&Center> = clusters.iter().map(|&at| &centers[at as usize]).collect();
        (!moved.is_empty()).then(|| Self { index: space.index(&moved), clusters, rest })
    }
}

/// Moves every row to its nearest centroid, and returns the moves in row order.
fn reassign<S: Space>(
    space: &S,
    index: &S::Index,
    drift: &Drift<S>,
    (labels, bounds): (&mut [u32], &mut [Bounds]),
    progress: &Progress,
) -> Result<Vec<Move>, Cancelled> {
    let length = long_chunk(space.len(), drift.own.len());
    let chunks = labels.par_chunks_mut(length).zip(bounds.par_chunks_mut(length)).enumerate();
    let moves = chunks.map_init(Vec::new, |scratch, (number, (labels, bounds))| {
        progress.advance(0)?;
        let mut chunk = Chunk { first: (number * length) as u32, labels, bounds, moves: Vec::new() };
        let (mut doubtful, floors) = chunk.loosen(drift);
        if let Some(Movers { clusters, index, rest }) = &drift.movers {
            let nearest = space.nearest(index, &doubtful, scratch);
            let mut findings = nearest.into_iter().zip(floors);
            doubtful.retain(|&row| {
                !findings.next().is_some_and(|(nearest, floor)| {
                    let found = Bounds::of(space, row, nearest);
                    chunk.settle_among_movers(row, clusters, nearest, found, (floor - rest) * (1.0 - ROUNDING))
                })
            });
        }
        for (&row, nearest) in doubtful.iter().zip(space.nearest(index, &doubtful, scratch)) {
            chunk.place(row, nearest.center, Bounds::of(space, row, nearest));
        }
        Ok(chunk.moves)
    });
    Ok(moves.collect::<Result<Vec<_>, Cancelled>>()?.concat())
}

struct Chunk<'a> {
    first: u32,
    labels: &'a mut [u32],
    bounds: &'a mut [Bounds],
    moves: Vec<Move>,
}

impl Chunk<'_> {
    /// Widens the bounds by the drift. Returns the rows now in doubt, each with its old lower bound.
    fn loosen<S: Space>(&mut self, drift: &Drift<S>) -> (Vec<u32>, Vec<f32>) {
        let (mut rows, mut floors) = (vec![0; self.labels.len()], vec![0.0; self.labels.len()]);
        let mut doubts = 0;
        for (row, (&label, bounds)) in (self.first..).zip(self.labels.iter().zip(self.bounds.iter_mut())) {
            // Every row is written, and only one in doubt is kept: no branch to mispredict.
            (rows[doubts], floors[doubts]) = (row, bounds.others);
            if let (Some(own), Some(others)) = (drift.own.get(label as usize), drift.others.get(label as usize)) {
                bounds.own = (bounds.own + own) * (1.0 + ROUNDING);
                bounds.others = (bounds.others - others) * (1.0 - ROUNDING);
            }
            doubts += usize::from(bounds.own >= bounds.others);
        }
        rows.truncate(doubts);
        (rows, floors)
    }

    /// Decides a row from its distances to the movers, if those are enough. No other is nearer than `floor`.
    fn settle_among_movers(&mut self, row: u32, moved: &[u32], nearest: Nearest, found: Bounds, floor: f32) -> bool {
        let at = (row - self.first) as usize;
        let (label, own) = (self.labels[at], self.bounds[at].own);
        let (to, bounds) = if moved.binary_search(&label).is_ok() {
            (moved[nearest.center as usize], Bounds { own: found.own, others: found.others.min(floor) })
        } else {
            // `found.own` errs high, so the gap up to it is taken off twice.
            let to_movers = 2.0 * nearest.distance.max(0.0).sqrt() - found.own;
            (label, Bounds { own, others: to_movers.min(floor) })
        };
        let settled = bounds.own < bounds.others;
        if settled {
            self.place(row, to, bounds);
        }
        settled
    }

    fn place(&mut self, row: u32, to: u32, bounds: Bounds) {
        let at = (row - self.first) as usize;
        let from = std::mem::replace(&mut self.labels[at], to);
        self.bounds[at] = bounds;
        if from != to {
            self.moves.push(Move { row, from, to });
        }
    }
}
