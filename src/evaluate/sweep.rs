//! Fits a range of k, and says which stand out.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::{Agreement, calinski_harabasz, silhouette};
use crate::kmeans::{self, KMeansError, Metric, Params, Space, centers_of};
use crate::outcome::{Sweep, SweepRun};
use crate::progress::Progress;

/// Fits for each k, whose agreement is its stability.
const SEEDS: u64 = 4;

const MOST_SUGGESTIONS: usize = 3;

/// Below this, fits of text from different seeds have found different topics.
const LEAST_STABILITY: f64 = 0.6;

/// Text's k is a candidate if its stability is within this of the highest.
const STABILITY_MARGIN: f64 = 0.06;

pub(crate) fn sweep<S: Space>(
    space: &S,
    range: RangeInclusive<usize>,
    params: impl Fn(usize) -> Params + Sync,
    progress: &Progress,
) -> Result<Sweep, KMeansError> {
    kmeans::check(space, &params(*range.end()))?;
    let runs = range.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(|k| score(space, params(k), progress));
    let runs: Vec<SweepRun> = runs.collect::<Result<_, _>>()?;
    let mut suggested = if space.as_text().is_some() { by_stability(&runs) } else { by_separation(&runs) };
    suggested.truncate(MOST_SUGGESTIONS);
    Ok(Sweep { suggested, runs })
}

fn score(space: &impl Space, params: Params, progress: &Progress) -> Result<SweepRun, KMeansError> {
    let fit = |turn: u64| {
        let params = Params { seed: params.seed.wrapping_add(turn.wrapping_mul(0x9E37_79B9_7F4A_7C15)), ..params };
        kmeans::fit(space, &params, None, progress).map(|fit| (fit.run.labels, fit.run.wcss))
    };
    let fits: Vec<(Vec<u32>, f64)> = (0..SEEDS).into_par_iter().map(fit).collect::<Result<_, _>>()?;
    let pairs = fits.iter().enumerate().flat_map(|(at, a)| fits[..at].iter().map(move |b| (&a.0, &b.0)));
    let agreements: Vec<f64> =
        pairs.filter_map(|(a, b)| Agreement::of(a.iter().copied().zip(b))).map(|both| both.ari).collect();

    // The first fit has the user's own seed, so its scores are those that a fit at this k will have.
    let (labels, wcss) = &fits[0];
    let means = centers_of(space, labels, params.k, Metric::Euclidean);
    let (silhouette, silhouette_sampled) = silhouette(space, labels, &means, params.metric);
    Ok(SweepRun {
        k: params.k,
        wcss: *wcss,
        silhouette,
        silhouette_sampled,
        calinski_harabasz: calinski_harabasz(space, labels, &means),
        stability: agreements.iter().sum::<f64>() / agreements.len() as f64,
    })
}

/// Merged topics are stable too, and split ones are not, so of the stablest the finest comes first.
fn by_stability(runs: &[SweepRun]) -> Vec<usize> {
    let runs = runs.iter().filter(|run| run.silhouette.is_some_and(|silhouette| silhouette > 0.0));
    let highest = runs.clone().fold(0.0, |highest, run| run.stability.max(highest));
    let least = LEAST_STABILITY.max(highest - STABILITY_MARGIN);
    runs.rev().filter(|run| run.stability >= least).map(|run| run.k).collect()
}

/// The peaks of Calinski–Harabasz at which the clusters are really apart, highest first.
fn by_separation(runs: &[SweepRun]) -> Vec<usize> {
    // Clusters with no spread at all have no finite score.
    let height =
        |run: &SweepRun| run.calinski_harabasz.unwrap_or(if run.silhouette.is_some() { f64::INFINITY } else { 0.0 });
    let stands_out = |&(at, run): &(usize, &SweepRun)| {
        let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| runs.get(at?));
        let rise = height(run) / neighbours.map(height).fold(0.0, f64::max);
        // Even noise has a silhouette of about 0.4 in two dimensions, but no sharp peak.
        run.silhouette.is_some_and(|silhouette| silhouette >= 0.5 && rise > 1.0 || silhouette >= 0.2 && rise > 1.1)
    };
    let mut peaks: Vec<&SweepRun> = runs.iter().enumerate().filter(stands_out).map(|(_, run)| run).collect();
    peaks.sort_by(|a, b| height(b).total_cmp(&height(a)));
    peaks.iter().map(|run| run.k).collect()
}
