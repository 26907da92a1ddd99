//! k-means and its relatives, on numbers only.
//!
//! The layers, from the top: [`fit`], restarts, one run (`lloyd`), its engine, the index, the kernel.

mod bisect;
mod center;
mod dense;
mod kernel;
mod lanes;
mod lloyd;
mod merge;
mod params;
mod prefetch;
mod random;
mod restarts;
mod rough_count;
pub(crate) mod scores;
mod seeding;
mod space;
mod sparse;
mod sparse_space;
mod stopping;
mod sums;
mod term_index;
mod trial;
pub(crate) mod voted;

use std::time::{Duration, Instant};

pub(crate) use bisect::Node;
pub(crate) use center::{Adder, Center, Vector, masses};
pub(crate) use dense::DenseRows;
pub(crate) use lloyd::{Run, refill};
pub(crate) use merge::{cosines, sum_dots};
pub use params::{Algorithm, Init, KMeansError, MergeBy, Metric, Split, StopReason};
pub(crate) use params::{Params, Stopping};
pub(crate) use random::{Random, draw};
pub(crate) use space::{NONE, Space, distinct};
pub(crate) use sparse::SparseRows;
pub(crate) use stopping::Convergence;
pub(crate) use sums::{centers_of, members};
pub(crate) use term_index::TermIndex;
pub(crate) use trial::trial;

use crate::support::progress::Progress;

pub(crate) struct Fit {
    pub run: Run,
    pub tree: Option<Tree>,
    /// The part of the fit's time that came before the Lloyd iterations.
    pub start_time: Duration,
}

/// The splits of a bisecting fit.
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    /// The center of each leaf, and the cluster that it became, which differs after merging.
    pub leaves: Vec<(Center, u32)>,
}

/// Clusters the rows, from `start` if there is one: a label below k, or [`NONE`], for each row.
pub(crate) fn fit<S: Space>(
    space: &S,
    params: &Params,
    start: Option<Vec<u32>>,
    progress: &Progress,
) -> Result<Fit, KMeansError> {
    let clock = Instant::now();
    check(space, params)?;
    let mut nodes = None;
    let (mut run, start_time) = match (start, params.algorithm) {
        (Some(labels), _) => (lloyd::lloyd(space, labels, params, progress)?, Duration::ZERO),
        (None, Algorithm::Kmeans) => restarts::best_run(space, params, progress)?,
        (None, Algorithm::Bisecting) => {
            let (labels, splits) = bisect::bisect(space, params, progress)?;
            nodes = Some(splits);
            let began = clock.elapsed();
            (lloyd::lloyd(space, labels, params, progress)?, began)
        }
    };
    let groups = match params.merge_to {
        Some(target) => merge::merge(&run.centers, space.width(), target, params.metric, params.merge_by),
        None => (0..params.k as u32).collect(),
    };
    let tree = nodes.map(|nodes| Tree { nodes, leaves: run.centers.iter().cloned().zip(groups.clone()).collect() });
    if let Some(k) = params.merge_to {
        let labels = run.labels.iter().map(|&label| groups[label as usize]).collect();
        run = lloyd::lloyd(space, labels, &Params { k, ..*params }, progress)?;
    }
    Ok(Fit { run, tree, start_time })
}

/// Whether these rows can be split as asked.
pub(crate) fn check<S: Space>(space: &S, params: &Params) -> Result<(), KMeansError> {
    let k = params.k;
    let distinct = distinct(space, 0..space.len() as u32).take(k).count();
    if distinct < k {
        return Err(KMeansError::TooFewRows { k, distinct, rows: space.len(), noun: S::NOUN });
    }
    match params.merge_to {
        Some(to) if to == 0 || to > k || k > params::MOST_CLUSTERS_TO_MERGE => Err(KMeansError::Merge { k, to }),
        _ => Ok(()),
    }
}

/// About how many bytes the rows and a fit of them take at the peak.
pub(crate) fn memory_needed(space: &impl Space, params: &Params) -> u64 {
    let entries = space.as_text().map_or(space.len() * space.width(), |text| text.terms().len()) as u64;
    let k = params.k as u64;
    // A centroid holds no more than its members do, and in text about half of that.
    let full = k * space.width() as u64;
    let centroid_entries = if params.init == Init::Range { full } else { full.min(entries / 2) };
    let pairs = if params.merge_to.is_some() { k * k } else { 0 };
    // Text keeps a sum for each term and a bound for each row: by cluster while they are few, and then by group.
    let lanes = if params.k <= kernel::MOST_LANES { kernel::lanes_for(params.k) } else { term_index::GROUPS } as u64;
    let tables = space.as_text().map_or(0, |text| lanes * (12 * text.width() + 4 * text.len()) as u64);
    let entry_bytes = if space.as_text().is_some() { 9 } else { 12 };
    entry_bytes * entries + 300 * space.len() as u64 + 40 * centroid_entries + 8 * pairs + tables
}
