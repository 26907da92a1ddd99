//! A start for more clusters than one pass holds.
//!
//! Groups are split into more clusters than are wanted, and the likest are merged. That joins again what the border
//! between two groups cut apart, and a topic that was halved only because its group's share of k was too large.

use rand::SeedableRng;
use rayon::prelude::*;

use super::vote::{Effort, Partition, vote};
use crate::kmeans::center::Center;
use crate::kmeans::kernel::MOST_LANES;
use crate::kmeans::merge::merge;
use crate::kmeans::params::{MergeBy, Metric};
use crate::kmeans::random::Random;
use crate::kmeans::seeding::spread;
use crate::kmeans::space::{NONE, Space};
use crate::kmeans::sparse::SparseRows;
use crate::kmeans::sums::{centers_of, members};
use crate::support::progress::{Cancelled, Progress};

const MOST_GROUPS: usize = 32;

/// The clusters that are made for each that is wanted.
const SURPLUS: usize = 2;

/// Merging compares all pairs, so it takes at most this many clusters, and only their heaviest terms.
const MOST_TO_MERGE: usize = 1_200;
const TERMS_TO_MERGE: usize = 200;

/// `rows` are distinct and shuffled.
pub(super) fn wide(
    text: &SparseRows,
    rows: &[u32],
    k: usize,
    effort: Effort,
    random: &mut Random,
    progress: &Progress,
) -> Result<Partition, Cancelled> {
    let made = (SURPLUS * k).min(MOST_TO_MERGE).min(rows.len()).max(k);
    let mut partition = divide(text, rows, made, effort, random, progress)?;
    if made > k {
        let labels = spread(text.len(), &partition.rows, partition.labels.iter().copied());
        let centers: Vec<_> = centers_of(text, &labels, made, Metric::Cosine).into_par_iter().map(heaviest).collect();
        let merged = merge(&centers, text.width(), k, Metric::Cosine, MergeBy::Sse);
        partition.labels.iter_mut().for_each(|label| *label = merged[*label as usize]);
    }
    Ok(partition)
}

fn heaviest(center: Center) -> Center {
    let mut entries: Vec<(u32, f64)> = center.sum.entries().collect();
    if entries.len() > TERMS_TO_MERGE {
        entries.select_nth_unstable_by(TERMS_TO_MERGE, |a, b| b.1.abs().total_cmp(&a.1.abs()).then(a.0.cmp(&b.0)));
        entries.truncate(TERMS_TO_MERGE);
        entries.sort_unstable_by_key(|&(term, _)| term);
    }
    Center::new(entries.into_iter().collect(), center.size, center.metric)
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
