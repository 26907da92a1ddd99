//! Applies the stopping rules after each update of the centroids.

use super::center::Center;
use super::params::{Metric, StopReason, Stopping};

pub(crate) struct Referee {
    rules: Stopping,
    metric: Metric,
    rows: usize,
    total_square: f64,
    wcss: f64,
}

impl Referee {
    /// `total_square` is Σ‖x‖² over all the rows.
    pub fn new(rules: Stopping, metric: Metric, rows: usize, total_square: f64, centers: &[Center]) -> Self {
        let mut referee = Self { rules, metric, rows, total_square, wcss: f64::INFINITY };
        if centers.iter().map(|center| center.size).sum::<usize>() == rows {
            referee.wcss = referee.wcss_of(centers);
        }
        referee
    }

    fn wcss_of(&self, centers: &[Center]) -> f64 {
        let explained = centers.iter().map(|center| self.metric.explained(center.square, center.size));
        self.total_square - explained.sum::<f64>()
    }

    /// `movement` is the summed squared movement of the centroids in this iteration.
    pub fn judge(&mut self, iteration: usize, centers: &[Center], movement: f64) -> Option<StopReason> {
        let wcss = self.wcss_of(centers);
        let fall = std::mem::replace(&mut self.wcss, wcss) - wcss;
        let least_fall = self.rules.wcss_tol * wcss;
        // A fall below the rounding of the sums cannot be told from none.
        let measurable = least_fall > self.total_square * 1e-13;
        // Tiny rows have tiny movements, so the tolerance shrinks with them.
        let least_movement = self.rules.move_tol * (wcss / self.rows as f64).min(1.0);
        if measurable && fall < least_fall {
            Some(StopReason::Wcss)
        } else if movement < least_movement {
            Some(StopReason::Movement)
        } else {
            (iteration >= self.rules.max_iter).then_some(StopReason::MaxIter)
        }
    }
}
