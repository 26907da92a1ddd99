//! Fits a range of k, and says which stand out.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::Serialize;

use super::merit::{best, suggestions};
pub use super::trials::SweepRun;
use super::trials::{SAMPLE_ROWS, Trials};
use crate::kmeans::{self, KMeansError, Params, Space};
use crate::support::progress::Progress;

/// Fits at several values of k.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// The best k, then a coarser and a finer one where they are good too. A sweep lists none unless one
    /// stands out; an automatic k always lists its choice.
    pub suggested: Vec<usize>,
    /// Whether the rows divide clearly at the best k.
    pub stands_out: bool,
    /// By rising k.
    pub runs: Vec<SweepRun>,
}

impl Sweep {
    /// What the runs say about `range`, which holds at least one of them.
    pub(super) fn of(mut runs: Vec<SweepRun>, range: RangeInclusive<usize>) -> Self {
        let stands_out = best(&runs, range.clone()).is_some_and(|(_, merit)| merit.stands_out);
        let suggested = suggestions(&runs, range.clone());
        runs.retain(|run| range.contains(&run.k));
        Self { suggested, stands_out, runs }
    }
}

pub(crate) fn sweep<S: Space>(
    space: &S,
    range: RangeInclusive<usize>,
    params: impl Fn(usize) -> Params + Sync,
    progress: &Progress,
) -> Result<Sweep, KMeansError> {
    kmeans::check(space, &params(*range.end()))?;
    let mut trials = Trials::new(space, SAMPLE_ROWS, params(*range.end()), progress)?;
    // A peak at an end of the range shows only beside the k beyond it.
    let beyond = usize::from(space.as_text().is_none());
    trials.fit(&((range.start() - beyond).max(1)..=trials.limit(range.end() + beyond)).collect::<Vec<_>>())?;
    let mut sweep = Sweep::of(trials.runs, range);
    if !sweep.stands_out {
        sweep.suggested.clear();
    }
    // The other curves are those of the fit that the user would get at each k.
    sweep.runs.par_iter_mut().with_max_len(1).try_for_each(|scores| {
        let params = params(scores.k);
        let fit = kmeans::fit(space, &params, None, progress)?;
        *scores = SweepRun::of(space, &fit.run, params.metric, scores.stability, scores.modularity);
        Ok::<_, KMeansError>(())
    })?;
    Ok(sweep)
}
