//! The best of several runs, each from a start of its own.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rayon::prelude::*;

use super::lloyd::{Run, lloyd};
use super::params::{Init, Params};
use super::random::{Random, draw};
use super::seeding::{self, spread};
use super::space::Space;
use super::voted;
use crate::support::progress::{Cancelled, Progress};

/// Restarts on more than twice this many rows, or `ROWS_PER_CLUSTER` × k, compete on a sample.
const SAMPLE_ROWS: usize = 50_000;
const ROWS_PER_CLUSTER: usize = 100;

/// The best run, and the part of the time that went into starts.
pub(crate) fn best_run<S: Space>(
    space: &S,
    params: &Params,
    progress: &Progress,
) -> Result<(Run, Duration), Cancelled> {
    let mut random = Random::seed_from_u64(params.seed);
    let sample_rows = SAMPLE_ROWS.max(ROWS_PER_CLUSTER * params.k);
    if params.restarts == 1 || space.len() <= 2 * sample_rows {
        return compete(space, params, &mut random, progress);
    }
    let clock = Instant::now();
    let rows = draw(space.len(), sample_rows, &mut random);
    let (pilot, _) = compete(&space.subset(&rows), params, &mut random, progress)?;
    let start_time = clock.elapsed();
    let run = lloyd(space, spread(space.len(), &rows, pilot.labels), params, progress)?;
    // A sample can miss a few far-off rows. They show as a WCSS well above the sample's.
    if run.wcss / space.len() as f64 <= 1.05 * pilot.wcss / rows.len() as f64 {
        return Ok((run, start_time));
    }
    let (rival, more_time) = compete(space, params, &mut random, progress)?;
    Ok((run.or_better(rival), start_time + more_time))
}

fn compete<S: Space>(
    space: &S,
    params: &Params,
    random: &mut Random,
    progress: &Progress,
) -> Result<(Run, Duration), Cancelled> {
    let clock = Instant::now();
    let randoms: Vec<Random> = (0..params.restarts).map(|_| Random::from_rng(random)).collect();
    let runs = randoms.into_par_iter().map(|mut random| {
        let clock = Instant::now();
        let labels = start(space, params, &mut random, progress)?;
        let starting = clock.elapsed();
        Ok((lloyd(space, labels, params, progress)?, starting, clock.elapsed()))
    });
    let best = runs.try_reduce_with(|a, b| Ok((a.0.or_better(b.0), a.1 + b.1, a.2 + b.2)));
    let (run, starting, running) = best.expect("there is at least one restart")?;
    // Runs overlap, so the starts get their share of the time on the clock.
    Ok((run, clock.elapsed().mul_f64(starting.div_duration_f64(running.max(Duration::from_nanos(1))))))
}

fn start(space: &impl Space, params: &Params, random: &mut Random, progress: &Progress) -> Result<Vec<u32>, Cancelled> {
    Ok(match (params.init, space.as_text()) {
        _ if params.k == 1 => vec![0; space.len()],
        (Init::Voted, Some(text)) => voted::start(text, params, random, progress)?,
        (Init::Voted | Init::KMeansPlusPlus, _) => {
            seeding::plus_plus(space, params.k, params.metric, random, progress)?
        }
        (Init::Sample, _) => seeding::sample(space, params.k, random),
        (Init::Range, _) => seeding::range(space, params.k, params.metric, random),
    })
}
