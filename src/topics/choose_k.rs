//! Chooses the number of topics.

use super::sweep::{Sweep, sweep};
use crate::kmeans::{self, KMeansError, Params, Space};
use crate::support::progress::Progress;

pub(crate) struct Choice {
    pub k: usize,
    pub sweep: Sweep,
    /// A label below k for each row, if the final fit should go on from there.
    pub start: Option<Vec<u32>>,
}

/// A k of at least `least`.
pub(crate) fn choose_k(
    space: &impl Space,
    least: usize,
    params: impl Fn(usize) -> Params + Sync,
    progress: &Progress,
) -> Result<Choice, KMeansError> {
    let most = kmeans::distinct(space, 0..space.len() as u32).take(least.max(15)).count().max(1);
    let sweep = sweep(space, least.min(most)..=most, params, progress)?;
    Ok(Choice { k: sweep.suggested.first().copied().unwrap_or(least.max(5).min(most)), sweep, start: None })
}
