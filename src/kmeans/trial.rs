//! Quick fits that show how well a k suits the rows.

use rayon::prelude::*;

use super::lloyd::Run;
use super::params::Params;
use super::restarts::best_run;
use super::scores::stability;
use super::space::Space;
use super::voted;
use crate::support::progress::{Cancelled, Progress};

/// Fits of points from other seeds, which a trial's stability is measured against.
const OTHER_SEEDS: u64 = 2;

/// A fit and its [`stability`]. k is at most the number of distinct rows.
pub(crate) fn trial(space: &impl Space, params: &Params, progress: &Progress) -> Result<(Run, f64), Cancelled> {
    let mut quick = Params { metric: params.metric, seed: params.seed, ..Params::new(params.k) };
    quick.stopping.wcss_tol = 1e-4;
    if let Some(text) = space.as_text().filter(|_| params.k > 1) {
        return voted::trial(text, &quick, progress);
    }
    let run = |turn: u64| {
        // Far apart, so that neighbouring seeds share no run.
        let seed = params.seed.wrapping_add(turn << 32);
        Ok(best_run(space, &Params { seed, restarts: 2, ..quick }, progress)?.0)
    };
    let mut runs: Vec<Run> = (0..=OTHER_SEEDS).into_par_iter().map(run).collect::<Result<_, Cancelled>>()?;
    runs.sort_by(|a, b| a.wcss.total_cmp(&b.wcss));
    let others: Vec<Vec<u32>> = runs.drain(1..).map(|run| run.labels).collect();
    let best = runs.remove(0);
    let stability = stability(&best.labels, &others);
    Ok((best, stability))
}
