//! What the voters agree on: k-means on their ballots.
//!
//! Among ballots, plain k-means often halves one large cluster while it joins two small ones. So it first makes
//! too many, and the pairs that differ least are merged.

use rand::SeedableRng;
use rayon::prelude::*;

use crate::kmeans::lloyd::{Run, lloyd};
use crate::kmeans::merge::merge;
use crate::kmeans::params::{MergeBy, Params};
use crate::kmeans::random::Random;
use crate::kmeans::seeding::plus_plus;
use crate::kmeans::space::{Space, distinct};
use crate::kmeans::sparse::SparseRows;
use crate::support::counts::CountsBuilder;
use crate::support::progress::{Cancelled, Progress};

const RESTARTS: usize = 2;

/// The clusters that are made for each that is wanted.
const SURPLUS: usize = 3;

/// The restarts compete on at most this many ballots. They are shuffled, so the first will do.
const BALLOTS: usize = 4_000;

pub(super) fn consensus(
    votes: &[Vec<u32>],
    k: usize,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let ballots = |documents: usize| {
        let (mut counts, ones) = (CountsBuilder::with_capacity(documents * votes.len()), vec![1.0; votes.len()]);
        for at in 0..documents {
            counts.push_row(votes.iter().enumerate().map(|(voter, labels)| (voter * k) as u32 + labels[at]), &ones);
        }
        SparseRows::unweighted(counts.build(votes.len() * k))
    };
    let some = ballots(votes[0].len().min(BALLOTS));
    let randoms: Vec<Random> = (0..RESTARTS).map(|_| Random::from_rng(random)).collect();
    let runs = randoms.into_par_iter().map(|mut random| cluster(&some, k, &mut random, progress));
    let best = runs.try_reduce_with(|first, second| Ok(first.or_better(second))).expect("there is a restart")?;
    Ok(ballots(votes[0].len()).assign(&some.index_all(&best.centers)))
}

fn cluster(ballots: &SparseRows, k: usize, random: &mut Random, progress: &Progress) -> Result<Run, Cancelled> {
    let mut params = Params::new(distinct(ballots, 0..ballots.len() as u32).take(SURPLUS * k).count());
    params.stopping.wcss_tol = 1e-3;
    let fine = lloyd(ballots, plus_plus(ballots, params.k, params.metric, random, progress)?, &params, progress)?;
    if params.k <= k {
        return Ok(fine);
    }
    let groups = merge(&fine.centers, ballots.width(), k, params.metric, MergeBy::Sse);
    lloyd(ballots, fine.labels.iter().map(|&label| groups[label as usize]).collect(), &Params { k, ..params }, progress)
}
