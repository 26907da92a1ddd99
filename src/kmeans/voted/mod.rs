//! The voted start, which `docs/method.md` explains: short runs of two kinds each propose a
//! partition, k-means on their ballots finds what they agree on, and a few passes polish it.

mod consensus;
mod mixture;
mod polish;
mod sample;
mod single_moves;
mod vote;

use rand::SeedableRng;
use rayon::prelude::*;

use super::kernel::MOST_LANES;
use super::lloyd::{Run, lloyd};
use super::params::{Metric, Params};
use super::random::Random;
use super::scores::Agreement;
use super::seeding::spread;
use super::space::{NONE, Space};
use super::sparse::SparseRows;
use super::sums::{centers_of, members};
use crate::support::progress::{Cancelled, Progress};
use sample::distinct_sample;
use vote::{Effort, MOST_DOCUMENTS, Partition, vote};

/// For a large k, the start sees this many documents for each cluster.
const SAMPLE_PER_CLUSTER: usize = 40;

/// A k too wide for one pass is reached through at most this many groups.
const MOST_GROUPS: usize = 32;

/// A label for each row; [`NONE`] for those outside the sample.
pub(crate) fn start(
    text: &SparseRows,
    params: &Params,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let effort = if params.votes { Effort::Full } else { Effort::NoVote };
    let Partition { rows, labels, .. } = partition(text, params.k, effort, random, progress)?;
    Ok(spread(text.len(), &rows, labels))
}

/// A fit from a small vote, and its stability: the mean adjusted Rand index between it and the voters.
pub(super) fn trial(text: &SparseRows, params: &Params, progress: &Progress) -> Result<(Run, f64), Cancelled> {
    let mut random = Random::seed_from_u64(params.seed);
    let mut fit = || {
        let start = partition(text, params.k, Effort::FewVoters, &mut random, progress)?;
        Ok((lloyd(text, spread(text.len(), &start.rows, start.labels.iter().copied()), params, progress)?, start))
    };
    let (run, start) = fit()?;
    let stability = match start.votes.is_empty() {
        // No voter has proposed this many clusters, so a second fit stands in.
        true => Agreement::mean_ari(&run.labels, &[fit()?.0.labels]),
        false => {
            let labels: Vec<u32> = start.rows.iter().map(|&row| run.labels[row as usize]).collect();
            Agreement::mean_ari(&labels, &start.votes)
        }
    };
    Ok((run, stability))
}

fn partition(
    text: &SparseRows,
    k: usize,
    effort: Effort,
    random: &mut Random,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let rows = distinct_sample(text, MOST_DOCUMENTS.max(SAMPLE_PER_CLUSTER * k), random);
    match k {
        ..=MOST_LANES => vote(text, &rows, k, effort, random, progress),
        _ => divide(text, &rows, k, effort, random, progress),
    }
}

/// Splits the rows into about √k groups, then each group into its share of the k.
fn divide(
    text: &SparseRows,
    rows: &[u32],
    k: usize,
    effort: Effort,
    random: &mut Random,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let count = k.isqrt().min(MOST_GROUPS);
    let grouped = vote(text, rows, count, effort, random, progress)?;
    // The vote may have seen only some rows; the others join the nearest group.
    let mut labels = spread(text.len(), &grouped.rows, grouped.labels);
    let rest: Vec<u32> = rows.iter().copied().filter(|&row| labels[row as usize] == NONE).collect();
    if !rest.is_empty() {
        let index = text.index_all(&centers_of(text, &labels, count, Metric::Cosine));
        let nearest: Vec<_> =
            rest.par_chunks(1024).flat_map_iter(|rows| text.nearest(&index, rows, &mut Vec::new())).collect();
        rest.iter().zip(nearest).for_each(|(&row, nearest)| labels[row as usize] = nearest.center);
    }
    let groups = members(&rows.iter().map(|&row| labels[row as usize]).collect::<Vec<_>>(), count);

    let (mut seen, mut jobs) = (0, Vec::new());
    for group in groups {
        let clusters = seen * k / rows.len()..(seen + group.len()) * k / rows.len();
        seen += group.len();
        let rows: Vec<u32> = group.iter().map(|&at| rows[at as usize]).collect();
        jobs.extend((!clusters.is_empty()).then(|| (rows, clusters, Random::from_rng(random))));
    }
    let parts = jobs.into_par_iter().with_max_len(1).map(|(rows, clusters, mut random)| {
        let part = match clusters.len() {
            narrow @ ..=MOST_LANES => vote(text, &rows, narrow, Effort::NoVote, &mut random, progress)?,
            // Nothing was split off, so dividing again would not end. Lloyd fills the empty clusters.
            wide if wide == k => vote(text, &rows, MOST_LANES, Effort::NoVote, &mut random, progress)?,
            wide => divide(text, &rows, wide, Effort::NoVote, &mut random, progress)?,
        };
        Ok(part.rows.into_iter().zip(part.labels.into_iter().map(move |label| clusters.start as u32 + label)))
    });
    let (rows, labels) = parts.collect::<Result<Vec<_>, Cancelled>>()?.into_iter().flatten().unzip();
    Ok(Partition { rows, labels, votes: Vec::new() })
}
