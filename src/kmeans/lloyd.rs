//! One run of k-means: assign and update until a stopping rule holds.

use rayon::prelude::*;

use super::bounds::{Bounds, Drift, Move, reassign};
use super::center::{Adder, Center, Change, Vector, centers_of};
use super::kernel::MOST_LANES;
use super::params::{Metric, Params, StopReason};
use super::space::{NONE, Space, distinct};
use super::stopping::Referee;
use crate::progress::{Cancelled, Progress};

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

/// The first centroids are those of `labels`, in which rows may be [`NONE`].
pub(crate) fn lloyd<S: Space>(
    space: &S,
    mut labels: Vec<u32>,
    params: &Params,
    progress: &Progress,
) -> Result<Run, Cancelled> {
    let mut centers = centers_of(space, &labels, params.k, params.metric);
    let mut index = space.index_all(&centers);
    let mut referee = Referee::new(params.stopping, params.metric, space.len(), space.total_square(), &centers);
    let mut bounds = vec![Bounds::UNKNOWN; space.len()];
    let mut drift = Drift::new(space, &centers, &vec![0.0; params.k], 0);

    let stop_reason = loop {
        let mut moves = reassign(space, &index, &drift, (&mut labels, &mut bounds), progress)?;
        let refilled =
            refill(space, &index, centers.iter().map(|center| center.size).collect(), &mut labels, &mut moves);
        if !refilled.is_empty() {
            // A cluster that had no centroid is in no row's bounds.
            bounds.fill(Bounds::UNKNOWN);
        }
        if let Some(reason) = referee.after_assignment(!moves.is_empty(), !refilled.is_empty()) {
            break reason;
        }
        let changes = apply(space, &mut centers, &moves, params.metric);
        space.refresh(&mut index, &centers, &changes);
        let movements: Vec<_> =
            changes.into_iter().map(|change| change.map_or(0.0, |change| change.movement)).collect();
        drift = Drift::new(space, &centers, &movements, moves.len());
        referee.after_update(&centers, movements.iter().sum());
        progress.advance(1)?;
    };
    let distances = space.own_distances(&index, &labels);
    Ok(Run { wcss: distances.iter().sum(), labels, centers, distances, iterations: referee.iterations, stop_reason })
}

/// Gives each empty cluster the farthest row that another can spare. Returns those rows.
/// `sizes` are from before the `moves`.
pub(crate) fn refill<S: Space>(
    space: &S,
    index: &S::Index,
    mut sizes: Vec<usize>,
    labels: &mut [u32],
    moves: &mut Vec<Move>,
) -> Vec<u32> {
    for step in moves.iter() {
        sizes[step.to as usize] += 1;
        if step.from != NONE {
            sizes[step.from as usize] -= 1;
        }
    }
    let empty: Vec<usize> = (0..sizes.len()).filter(|&cluster| sizes[cluster] == 0).collect();
    if empty.is_empty() {
        return Vec::new();
    }
    let distances = space.own_distances(index, labels);
    let mut rows: Vec<u32> = (0..labels.len() as u32).collect();
    rows.par_sort_by(|&a, &b| distances[b as usize].total_cmp(&distances[a as usize]));
    let mut farthest = distinct(space, rows.into_iter());
    let mut taken = Vec::new();
    for cluster in empty {
        let Some(row) = farthest.find(|&row| sizes[labels[row as usize] as usize] > 1) else { break };
        let from = std::mem::replace(&mut labels[row as usize], cluster as u32);
        sizes[from as usize] -= 1;
        moves.push(Move { row, from, to: cluster as u32 });
        taken.push(row);
    }
    taken
}

/// Updates the sums for the rows that moved, each cluster by itself and in the order of the moves.
fn apply(space: &impl Space, centers: &mut [Center], moves: &[Move], metric: Metric) -> Vec<Option<Change>> {
    let mut traffic: Vec<Vec<(u32, i8)>> = vec![Vec::new(); centers.len()];
    for step in moves {
        traffic[step.to as usize].push((step.row, 1));
        if step.from != NONE {
            traffic[step.from as usize].push((step.row, -1));
        }
    }
    // A wider index is built anew, and would only have these held in memory for nothing.
    let patchable = centers.len() <= MOST_LANES;
    let update = |adder: &mut Option<Adder>, (center, traffic): (&mut Center, Vec<(u32, i8)>)| {
        if traffic.is_empty() {
            return None;
        }
        let adder = adder.get_or_insert_with(|| Adder::new(space.width()));
        adder.add_rows(space, &traffic, |(row, sign)| (row, sign.into()));
        let size = center.size.saturating_add_signed(traffic.iter().map(|&(_, sign)| isize::from(sign)).sum());
        let change = center.add(adder.drain(), size, metric);
        Some(if patchable { change } else { Change { touched: Vector::default(), ..change } })
    };
    centers.par_iter_mut().zip(traffic).map_init(|| None, update).collect()
}
