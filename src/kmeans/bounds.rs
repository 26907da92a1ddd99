//! The assignment step, skipping the work that cannot change a label.
//!
//! Each row keeps an upper bound on its distance to its own centroid and a lower bound on its
//! distance to every other. While the first is below the second, the row stays.

use rayon::prelude::*;

use super::center::Center;
use super::kernel::MOST_LANES;
use super::space::{CHUNK, Nearest, Space};
use crate::progress::{Cancelled, Progress};

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub row: u32,
    pub from: u32,
    pub to: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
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
pub(crate) struct Drift<S: Space> {
    own: Vec<f32>,
    others: Vec<f32>,
    /// The centroids that moved, indexed apart where that is much less work than all of them.
    movers: Option<(Vec<u32>, S::Index)>,
}

impl<S: Space> Drift<S> {
    /// `movements` are squared, and `None` for a centroid that stayed.
    pub fn new(space: &S, centers: &[Center], movements: &[Option<f64>]) -> Self {
        let own: Vec<f32> = movements.iter().map(|movement| movement.unwrap_or(0.0).sqrt() as f32).collect();
        let farthest = (0..own.len()).max_by(|&a, &b| own[a].total_cmp(&own[b])).unwrap_or(0);
        let second = (0..own.len()).filter(|&at| at != farthest).fold(0.0, |most, at| own[at].max(most));
        let others = (0..own.len()).map(|at| if at == farthest { second } else { own[farthest] }).collect();

        let moved: Vec<u32> = (0..own.len() as u32).filter(|&at| movements[at as usize].is_some()).collect();
        let worthwhile = own.len() > MOST_LANES && (1..own.len() * 2 / 3).contains(&moved.len());
        let movers = worthwhile.then(|| {
            let index = space.index(&moved.iter().map(|&at| &centers[at as usize]).collect::<Vec<_>>());
            (moved, index)
        });
        Self { own, others, movers }
    }
}

/// Moves every row to its nearest centroid, and returns the moves in row order.
pub(crate) fn reassign<S: Space>(
    space: &S,
    index: &S::Index,
    drift: &Drift<S>,
    (labels, bounds): (&mut [u32], &mut [Bounds]),
    progress: &Progress,
) -> Result<Vec<Move>, Cancelled> {
    let chunks = labels.par_chunks_mut(CHUNK).zip(bounds.par_chunks_mut(CHUNK)).enumerate();
    let moves = chunks.map_init(Vec::new, |scratch, (number, (labels, bounds))| {
        progress.advance(0)?;
        let mut chunk = Chunk { first: (number * CHUNK) as u32, labels, bounds, moves: Vec::new() };
        let (mut doubtful, floors) = chunk.loosen(drift);
        if let Some((moved, index)) = &drift.movers {
            let nearest = space.nearest(index, &doubtful, scratch);
            let mut findings = nearest.into_iter().zip(floors);
            doubtful.retain(|&row| {
                !findings.next().is_some_and(|(nearest, floor)| {
                    let found = Bounds::of(space, row, nearest);
                    chunk.settle_among_movers(row, moved, nearest, found, floor)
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
    /// Widens the bounds by the drift. Returns the rows now in doubt, each with its old lower
    /// bound, which still holds for the centroids that stayed.
    fn loosen<S: Space>(&mut self, drift: &Drift<S>) -> (Vec<u32>, Vec<f32>) {
        let (mut rows, mut floors) = (vec![0; self.labels.len()], vec![0.0; self.labels.len()]);
        let mut doubts = 0;
        for (row, (&label, bounds)) in (self.first..).zip(self.labels.iter().zip(self.bounds.iter_mut())) {
            (rows[doubts], floors[doubts]) = (row, bounds.others);
            if let (Some(own), Some(others)) = (drift.own.get(label as usize), drift.others.get(label as usize)) {
                // The factors cover the rounding of these two sums.
                bounds.own = (bounds.own + own) * (1.0 + 2.0 * f32::EPSILON);
                bounds.others = (bounds.others - others) * (1.0 - 2.0 * f32::EPSILON);
            }
            doubts += usize::from(bounds.own >= bounds.others);
        }
        rows.truncate(doubts);
        (rows, floors)
    }

    /// Decides a row from its distances to the centroids that moved, if those are enough.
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
