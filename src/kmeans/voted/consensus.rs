//! What the voters agree on: k-means on their ballots.

use rand::RngExt;

use crate::kmeans::restarts::best_run;
use crate::kmeans::space::Space;
use crate::kmeans::{Init, Params, Random, SparseRows};
use crate::support::counts::CountsBuilder;
use crate::support::progress::{Cancelled, Progress};

const RESTARTS: usize = 10;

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
        SparseRows::new(counts.build(votes.len() * k), vec![1.0; documents * votes.len()])
    };
    let some = ballots(votes[0].len().min(BALLOTS));
    let mut params = Params { init: Init::KMeansPlusPlus, restarts: RESTARTS, seed: random.random(), ..Params::new(k) };
    params.stopping.wcss_tol = 1e-3;
    let (run, _) = best_run(&some, &params, progress)?;
    Ok(ballots(votes[0].len()).assign(&some.index_all(&run.centers)))
}
