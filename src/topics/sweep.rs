//! Fits a range of k, and says which stand out.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::kmeans::scores::{Agreement, calinski_harabasz, silhouette};
use crate::kmeans::{self, KMeansError, Metric, Params, Space, centers_of};
use crate::support::progress::Progress;
use serde::Serialize;

/// Fits for each k, whose agreement is its stability.
const SEEDS: u64 = 4;

const MOST_SUGGESTIONS: usize = 3;

/// Below this, fits of text from different seeds have found different topics.
const LEAST_STABILITY: f64 = 0.7;

/// With no k that stands out, what one more cluster gains in text falls about as this power of k.
const USUAL_DECAY: f64 = 0.6;

/// A later suggestion scores at least this share of the best.
const RUNNER_UP_SHARE: f64 = 0.75;

/// A k is judged against the one before and this many after, also at the ends of the range.
const LOOK_AHEAD: usize = 2;

/// Fits at several values of k.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// Up to three values, best first; none if no k stands out.
    pub suggested: Vec<usize>,
    /// By rising k.
    pub runs: Vec<SweepRun>,
}

/// The scores of one k.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SweepRun {
    /// The number of clusters.
    pub k: usize,
    /// See [`Summary::wcss`](crate::Summary::wcss).
    pub wcss: f64,
    /// See [`Scores`](crate::Scores).
    pub silhouette: Option<f64>,
    /// See [`Scores`](crate::Scores).
    pub silhouette_sampled: bool,
    /// See [`Scores`](crate::Scores).
    pub calinski_harabasz: Option<f64>,
    /// The mean adjusted Rand index between fits from different seeds.
    pub stability: f64,
}

/// A run's scores, and its WCSS averaged over the seeds.
type Scored = (SweepRun, f64);

pub(crate) fn sweep<S: Space>(
    space: &S,
    range: RangeInclusive<usize>,
    params: impl Fn(usize) -> Params + Sync,
    progress: &Progress,
) -> Result<Sweep, KMeansError> {
    kmeans::check(space, &params(*range.end()))?;
    let last = kmeans::distinct(space, 0..space.len() as u32).take(range.end() + LOOK_AHEAD).count();
    let wider: Vec<usize> = (range.start().saturating_sub(1).max(1)..=last).collect();
    let scored = wider.into_par_iter().with_max_len(1).map(|k| score(space, params(k), progress));
    let scored: Vec<Scored> = scored.collect::<Result<_, _>>()?;

    let merit = if space.as_text().is_some() { stable_elbow } else { clear_peak };
    let in_range = (0..scored.len()).filter(|&at| range.contains(&scored[at].0.k));
    let mut candidates: Vec<_> = in_range.filter_map(|at| Some((merit(&scored, at)?, scored[at].0.k))).collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = candidates.first().filter(|_| space.as_text().is_some()).map_or(0.0, |best| RUNNER_UP_SHARE * best.0);
    let suggested =
        candidates.iter().filter(|&&(merit, _)| merit >= least).take(MOST_SUGGESTIONS).map(|&(_, k)| k).collect();
    Ok(Sweep { suggested, runs: scored.into_iter().map(|(run, _)| run).filter(|run| range.contains(&run.k)).collect() })
}

fn score(space: &impl Space, params: Params, progress: &Progress) -> Result<Scored, KMeansError> {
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
    let run = SweepRun {
        k: params.k,
        wcss: *wcss,
        silhouette,
        silhouette_sampled,
        calinski_harabasz: calinski_harabasz(space, labels, &means),
        stability: agreements.iter().sum::<f64>() / agreements.len() as f64,
    };
    Ok((run, fits.iter().map(|&(_, wcss)| wcss).sum::<f64>() / SEEDS as f64))
}

/// For text. Fits with a few topics merged or split are often stable too, so of the stable k
/// those count at which further clusters suddenly gain less.
fn stable_elbow(scored: &[Scored], at: usize) -> Option<f64> {
    let ((run, wcss), (_, before)) = (&scored[at], scored.get(at.checked_sub(1)?)?);
    let (later, after) = scored[at + 1..].iter().take(LOOK_AHEAD).next_back()?;
    let steps = (later.k - run.k) as f64;
    let usual = libm::pow(1.0 + (steps + 1.0) / 2.0 / run.k as f64, USUAL_DECAY);
    let gain = before - wcss;
    let elbow = gain / ((wcss - after) / steps).max(gain / 100.0) / usual;
    (run.stability >= LEAST_STABILITY && gain > 0.0 && elbow > 1.0).then_some(elbow * run.stability.powi(2))
}

/// For points: the height of a peak of Calinski–Harabasz at which the clusters are really apart.
fn clear_peak(scored: &[Scored], at: usize) -> Option<f64> {
    // Clusters with no spread at all have no finite score.
    let height =
        |(run, _): &Scored| run.calinski_harabasz.unwrap_or(if run.silhouette.is_some() { f64::INFINITY } else { 0.0 });
    let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| scored.get(at?));
    let rise = height(&scored[at]) / neighbours.map(height).fold(0.0, f64::max);
    let (silhouette, best) =
        (scored[at].0.silhouette?, scored.iter().filter_map(|(run, _)| run.silhouette).fold(0.0, f64::max));
    // Even noise has a silhouette of about 0.4 in two dimensions, but no sharp peak.
    let apart = silhouette >= 0.5 && rise > 1.0 || silhouette >= 0.2 && rise > 1.1;
    (apart && silhouette >= RUNNER_UP_SHARE * best).then(|| height(&scored[at]))
}
