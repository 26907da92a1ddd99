//! Sums the rows of a space into centers.

use rayon::prelude::*;

use super::center::{Adder, Center};
use super::params::Metric;
use super::prefetch::{AHEAD, fetching};
use super::space::{NONE, Space};

impl Center {
    pub fn of_row(space: &impl Space, row: usize, metric: Metric) -> Self {
        Self::new(space.entries(row).collect(), 1, metric)
    }

    pub fn of_rows(space: &impl Space, rows: &[u32], metric: Metric, adder: &mut Adder) -> Self {
        adder.add_rows(space, rows, |row| (row, 1.0));
        let mut sum = adder.drain();
        sum.shrink_to_fit();
        Self::new(sum, rows.len(), metric)
    }
}

impl Adder {
    /// Adds each row times its factor.
    pub fn add_rows<T: Copy>(&mut self, space: &impl Space, rows: &[T], row_and_factor: impl Fn(T) -> (u32, f64)) {
        for &item in fetching(rows, 2 * AHEAD, |&later| space.fetch(row_and_factor(later).0 as usize), |_| ()) {
            let (row, factor) = row_and_factor(item);
            self.add(space.entries(row as usize), factor);
        }
    }
}

/// The rows of each cluster, in order. Rows labelled [`NONE`] are in none.
pub(crate) fn members(labels: &[u32], k: usize) -> Vec<Vec<u32>> {
    let mut members = vec![Vec::new(); k];
    for (row, &label) in labels.iter().enumerate().filter(|&(_, &label)| label != NONE) {
        members[label as usize].push(row as u32);
    }
    members
}

pub(crate) fn centers_of(space: &impl Space, labels: &[u32], k: usize, metric: Metric) -> Vec<Center> {
    let center = |adder: &mut Adder, rows: Vec<u32>| Center::of_rows(space, &rows, metric, adder);
    members(labels, k).into_par_iter().map_init(|| Adder::new(space.width()), center).collect()
}
