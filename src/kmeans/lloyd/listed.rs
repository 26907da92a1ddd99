//! Centers kept as lists of their columns, so that they take room by their entries and not by k × width.

use super::engine::Move;
use crate::kmeans::center::{Adder, Center, Change};
use crate::kmeans::space::{NONE, Space};

/// The rows that join one cluster (1) or leave it (−1), in the order of the moves.
#[derive(Clone, Default)]
pub(super) struct Traffic(Vec<(u32, i8)>);

impl Traffic {
    pub fn by_cluster(moves: &[Move], k: usize) -> Vec<Self> {
        let mut traffic = vec![Self::default(); k];
        for step in moves {
            traffic[step.to as usize].0.push((step.row, 1));
            if step.from != NONE {
                traffic[step.from as usize].0.push((step.row, -1));
            }
        }
        traffic
    }

    pub fn apply(&self, space: &impl Space, center: &mut Center, adder: &mut Adder) -> Change {
        if self.0.is_empty() {
            return Change::default();
        }
        adder.add_rows(space, &self.0, |(row, sign)| (row, sign.into()));
        let size = center.size.saturating_add_signed(self.0.iter().map(|&(_, sign)| isize::from(sign)).sum());
        center.add(adder.drain(), size)
    }
}
