//! Bisecting: split one cluster in two until there are k.

use rand::SeedableRng;
use rayon::prelude::*;

use super::params::{Params, Split};
use super::random::{Random, draw};
use super::restarts::best_run;
use super::seeding::spread;
use super::space::{Space, distinct};
use super::sums::{centers_of, members};
use crate::support::progress::{Cancelled, Progress};

/// Text of more than twice this many documents, or `ROWS_PER_CLUSTER` × k, is split on a sample.
const SAMPLE_ROWS: usize = 4_000;
const ROWS_PER_CLUSTER: usize = 100;
const QUICK_TOLERANCE: f64 = 1e-3;

/// A node of the tree of splits. The root is node 0, and children follow their parent.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Node {
    Leaf { cluster: u32 },
    Split { children: [usize; 2] },
}

/// The rows and the SSE of each side of a split.
type Halves = [(Vec<u32>, f64); 2];

struct Leaf {
    node: usize,
    rows: Vec<u32>,
    sse: f64,
    /// The best split found, once one was tried; `Some(None)` if all the rows are equal.
    halves: Option<Option<Halves>>,
}

impl Leaf {
    fn priority(&self, rule: Split) -> f64 {
        match (&self.halves, rule) {
            (Some(None), _) => f64::NEG_INFINITY,
            (Some(Some([left, right])), Split::BestGain) => self.sse - left.1 - right.1,
            // No split gains more than the SSE, so a leaf is tried only once that could be enough.
            _ => self.sse,
        }
    }
}

/// Each row's leaf, and the tree. In a large text, the splits are quick ones on a sample, since the
/// closing run of k-means will move their borders anyway.
pub(crate) fn bisect(
    space: &impl Space,
    params: &Params,
    progress: &Progress,
) -> Result<(Vec<u32>, Vec<Node>), Cancelled> {
    let sample_rows = SAMPLE_ROWS.max(ROWS_PER_CLUSTER * params.k);
    if space.as_text().is_some() && space.len() > 2 * sample_rows {
        let rows = draw(space.len(), sample_rows, &mut Random::seed_from_u64(params.seed));
        if distinct(space, rows.iter().copied()).nth(params.k - 1).is_some() {
            let mut quick = Params { votes: false, ..*params };
            quick.stopping.wcss_tol = QUICK_TOLERANCE.max(params.stopping.wcss_tol);
            let (labels, nodes) = split_all(&space.subset(&rows), &quick, progress)?;
            return Ok((spread(space.len(), &rows, labels), nodes));
        }
    }
    split_all(space, params, progress)
}

fn split_all(space: &impl Space, params: &Params, progress: &Progress) -> Result<(Vec<u32>, Vec<Node>), Cancelled> {
    let mut labels = vec![0; space.len()];
    let whole = &centers_of(space, &labels, 1, params.metric)[0];
    let sse = space.total_square() - params.metric.explained(whole.square, whole.size);
    let mut leaves = vec![Leaf { node: 0, rows: (0..space.len() as u32).collect(), sse, halves: None }];
    let mut nodes = vec![Node::Leaf { cluster: 0 }];

    while leaves.len() < params.k {
        let priority = |&at: &usize| leaves[at].priority(params.split);
        let next = (0..leaves.len()).rev().max_by(|a, b| priority(a).total_cmp(&priority(b))).unwrap_or(0);
        match leaves[next].halves.take() {
            Some(None) => break,
            Some(Some(halves)) => {
                let children = [nodes.len(), nodes.len() + 1];
                nodes[leaves[next].node] = Node::Split { children };
                nodes.extend([next, leaves.len()].map(|cluster| Node::Leaf { cluster: cluster as u32 }));
                let [left, right] = halves;
                right.0.iter().for_each(|&row| labels[row as usize] = leaves.len() as u32);
                leaves[next] = Leaf { node: children[0], rows: left.0, sse: left.1, halves: None };
                leaves.push(Leaf { node: children[1], rows: right.0, sse: right.1, halves: None });
            }
            None => {
                let wanted =
                    |at: usize, leaf: &Leaf| at == next || params.split == Split::BestGain && leaf.halves.is_none();
                leaves.par_iter_mut().enumerate().filter(|(at, leaf)| wanted(*at, leaf)).try_for_each(
                    |(_, leaf)| {
                        leaf.halves = Some(halve(space, leaf, params, progress)?);
                        Ok(())
                    },
                )?;
            }
        }
    }
    Ok((labels, nodes))
}

fn halve(space: &impl Space, leaf: &Leaf, params: &Params, progress: &Progress) -> Result<Option<Halves>, Cancelled> {
    if distinct(space, leaf.rows.iter().copied()).nth(1).is_none() {
        return Ok(None);
    }
    let params = Params { k: 2, seed: params.seed.wrapping_add((leaf.node as u64) << 32), ..*params };
    let (run, _) = match leaf.rows.len() == space.len() {
        true => best_run(space, &params, progress)?,
        false => best_run(&space.subset(&leaf.rows), &params, progress)?,
    };
    let halves = members(&run.labels, 2);
    Ok(Some([0, 1].map(|half| {
        let rows = halves[half].iter().map(|&at| at as usize);
        (rows.clone().map(|at| leaf.rows[at]).collect(), rows.map(|at| run.distances[at]).sum())
    })))
}
