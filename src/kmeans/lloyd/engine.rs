//! What a run asks of its engine.

use crate::kmeans::center::{Center, Mass};
use crate::kmeans::space::{NONE, Space};
use crate::support::progress::{Cancelled, Progress};

/// Bounds are widened by this share at each step, which covers the step's own rounding.
pub(super) const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// A step is overstated by this share, since it may cancel most of a bound and leave only that bound's rounding.
pub(super) const MARGIN: f32 = 1e-4;

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(super) row: u32,
    pub(super) from: u32,
    pub(super) to: u32,
}

/// Keeps a run's centroids, and whatever spares rows a look at them. Every engine gives the labels
/// that [`Space::assign`] would.
pub(super) trait Engine<S: Space> {
    fn index(&self) -> &S::Index;
    fn masses(&self) -> Vec<Mass>;
    /// Moves every row to its nearest centroid.
    fn reassign(&mut self, labels: &mut [u32], progress: &Progress) -> Result<Vec<Move>, Cancelled>;
    /// Rows were moved by other means than [`Engine::reassign`].
    fn forget_bounds(&mut self);
    /// Updates the centroids, and returns their summed squared movement.
    fn apply(&mut self, moves: &[Move]) -> f64;
    /// The centers, and each row's squared distance to its own.
    fn finish(self, labels: &[u32]) -> (Vec<Center>, Vec<f64>);
}

pub(super) fn resize(masses: &mut [Mass], moves: &[Move]) {
    for step in moves {
        masses[step.to as usize].size += 1;
        if step.from != NONE {
            masses[step.from as usize].size -= 1;
        }
    }
}
