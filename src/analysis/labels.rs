//! Scores clusters against labels as people type them.

use crate::input::unify_labels;
use crate::kmeans::scores::Agreement;

impl Agreement {
    /// Like [`Agreement::of`], but labels that differ only in how they were typed count as one, as in a fit.
    pub fn of_labels(mut pairs: Vec<(u32, String)>) -> Option<Self> {
        unify_labels(pairs.iter_mut().map(|(_, label)| label));
        Self::of(pairs)
    }
}
