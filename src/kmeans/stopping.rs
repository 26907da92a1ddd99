//! Applies the stopping rules as a run goes along.

use super::center::Mass;
use super::params::{Metric, StopReason, Stopping};

/// Rows that differ only by rounding could trade an empty cluster for ever.
const MOST_REFILLS_AFTER_STOPPING: usize = 20;

pub(crate) struct Convergence {
    pub iterations: usize,
    verdict: Option<StopReason>,
    late_refills: usize,
    rules: Stopping,
    metric: Metric,
    rows: usize,
    total_square: f64,
    wcss: f64,
}

impl Convergence {
    /// `total_square` is Σ‖x‖² over all the rows.
    pub fn new(rules: Stopping, metric: Metric, rows: usize, total_square: f64, masses: &[Mass]) -> Self {
        let mut convergence = Self {
            iterations: 0,
            verdict: None,
            late_refills: 0,
            rules,
            metric,
            rows,
            total_square,
            wcss: f64::INFINITY,
        };
        if masses.iter().map(|mass| mass.size).sum::<usize>() == rows {
            convergence.wcss = convergence.wcss_of(masses);
        }
        convergence
    }

    fn wcss_of(&self, masses: &[Mass]) -> f64 {
        let explained = masses.iter().map(|mass| self.metric.explained(mass.square, mass.size));
        self.total_square - explained.sum::<f64>()
    }

    /// Whether the run ends with this assignment, in which rows `moved` or empty clusters were `refilled`.
    pub fn after_assignment(&mut self, moved: bool, refilled: bool) -> Option<StopReason> {
        match self.verdict {
            // One assignment follows the verdict, so that each row ends at its nearest centroid.
            Some(reason) if !refilled || self.late_refills == MOST_REFILLS_AFTER_STOPPING => return Some(reason),
            Some(_) => self.late_refills += 1,
            None => self.iterations += 1,
        }
        (!moved).then_some(StopReason::Stable)
    }

    /// `movement` is the summed squared movement of the centroids in this iteration.
    pub fn after_update(&mut self, masses: &[Mass], movement: f64) {
        self.verdict = self.verdict.or_else(|| self.judge(masses, movement));
    }

    fn judge(&mut self, masses: &[Mass], movement: f64) -> Option<StopReason> {
        let wcss = self.wcss_of(masses);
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
            (self.iterations >= self.rules.max_iter).then_some(StopReason::MaxIter)
        }
    }
}
