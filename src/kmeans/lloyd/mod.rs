//! One run of k-means: assign and update until a stopping rule holds.
//!
//! What is worth keeping between iterations depends on the rows and on k, so there are three engines:
//! `narrow` and `wide` for text, and `hamerly` for points.

mod approach;
mod engine;
mod hamerly;
mod listed;
mod narrow;
mod sum_table;
#[cfg(test)]
mod tests;
mod wide;

use rayon::prelude::*;

use super::center::Center;
use super::kernel::MOST_LANES;
use super::params::{Params, StopReason};
use super::space::{Space, distinct};
use super::stopping::Convergence;
use crate::support::progress::{Cancelled, Progress};
use engine::{Engine, Move, resize};

/// A finished run. Every row is at its nearest centroid, and no cluster is empty.
pub(crate) struct Run {
    pub labels: Vec<u32>,
    pub centers: Vec<Center>,
    /// Each row's squared distance to its centroid.
    pub distances: Vec<f64>,
    pub wcss: f64,
    pub iterations: usize,
    pub stop_reason: StopReason,
}

impl Run {
    /// The first of equals wins, however the runs are grouped.
    pub(super) fn or_better(self, other: Self) -> Self {
        if other.wcss < self.wcss { other } else { self }
    }
}

/// The first centroids are those of `labels`, in which rows may be [`NONE`](super::space::NONE).
pub(crate) fn lloyd<S: Space>(
    space: &S,
    labels: Vec<u32>,
    params: &Params,
    progress: &Progress,
) -> Result<Run, Cancelled> {
    let Params { k, metric, .. } = *params;
    match space.as_text() {
        Some(text) if k <= MOST_LANES => {
            iterate(text, narrow::Narrow::new(text, &labels, k, metric), labels, params, progress)
        }
        Some(text) => iterate(text, wide::Wide::new(text, &labels, k, metric), labels, params, progress),
        None => iterate(space, hamerly::Hamerly::new(space, &labels, k, metric), labels, params, progress),
    }
}

fn iterate<S: Space>(
    space: &S,
    mut engine: impl Engine<S>,
    mut labels: Vec<u32>,
    params: &Params,
    progress: &Progress,
) -> Result<Run, Cancelled> {
    let mut convergence =
        Convergence::new(params.stopping, params.metric, space.len(), space.total_square(), &engine.masses());
    let stop_reason = loop {
        let mut moves = engine.reassign(&mut labels, progress)?;
        let mut masses = engine.masses();
        resize(&mut masses, &moves);
        let refills = refill(space, engine.index(), masses.iter().map(|mass| mass.size).collect(), &mut labels);
        if !refills.is_empty() {
            engine.forget_bounds();
            moves.extend(&refills);
        }
        if let Some(reason) = convergence.after_assignment(!moves.is_empty(), !refills.is_empty()) {
            break reason;
        }
        let movement = engine.apply(&moves);
        convergence.after_update(&engine.masses(), movement);
        progress.advance(1)?;
    };
    let (centers, distances) = engine.finish(&labels);
    Ok(Run {
        wcss: distances.iter().sum(),
        labels,
        centers,
        distances,
        iterations: convergence.iterations,
        stop_reason,
    })
}

/// Gives each empty cluster the farthest row that another can spare.
pub(crate) fn refill<S: Space>(space: &S, index: &S::Index, mut sizes: Vec<usize>, labels: &mut [u32]) -> Vec<Move> {
    let empty: Vec<usize> = (0..sizes.len()).filter(|&cluster| sizes[cluster] == 0).collect();
    if empty.is_empty() {
        return Vec::new();
    }
    let distances = space.own_distances(index, labels);
    let mut rows: Vec<u32> = (0..labels.len() as u32).collect();
    rows.par_sort_by(|&a, &b| distances[b as usize].total_cmp(&distances[a as usize]));
    let mut farthest = distinct(space, rows.into_iter());
    let mut moves = Vec::new();
    for cluster in empty {
        let Some(row) = farthest.find(|&row| sizes[labels[row as usize] as usize] > 1) else { break };
        let from = std::mem::replace(&mut labels[row as usize], cluster as u32);
        sizes[from as usize] -= 1;
        moves.push(Move { row, from, to: cluster as u32 });
    }
    moves
}
