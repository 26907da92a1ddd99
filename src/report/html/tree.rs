//! The splits of a bisecting fit.

use askama::Template;

use crate::analysis::TreeNode;
use crate::report::chart::{Chart, name_of};
use crate::report::wording::{grouped, listed};

/// Each split nests two elements, and browsers flatten what lies more than 512 deep.
const MOST_SPLITS: usize = 200;
const TERMS: usize = 5;

pub(super) struct Tree {
    /// What is left out, if anything.
    pub note: String,
    pub root: Branch,
}

#[derive(Template)]
#[template(path = "branch.html")]
pub(super) struct Branch {
    /// A leaf's number and colour.
    cluster: Option<(u32, &'static str)>,
    about: String,
    size: String,
    children: Vec<Branch>,
}

pub(super) fn of(chart: &Chart) -> Option<Tree> {
    let nodes = chart.outcome.tree.as_ref()?;
    let note = match nodes.len() / 2 {
        ..=MOST_SPLITS => String::new(),
        splits => chart.words.fill("firstSplits", &[&grouped(MOST_SPLITS), &grouped(splits)]),
    };
    Some(Tree { note, root: branch(chart, nodes, 0) })
}

fn branch(chart: &Chart, nodes: &[TreeNode], id: usize) -> Branch {
    let node = &nodes[id];
    let leaf = chart.clusters().find(|(cluster, _)| Some(cluster.id) == node.cluster);
    let is_open = node.children.first().is_some_and(|&child| child < 2 * MOST_SPLITS);
    Branch {
        cluster: leaf.map(|(cluster, colour)| (cluster.id, colour)),
        about: match leaf {
            Some((cluster, _)) => name_of(cluster),
            None if id == 0 => chart.words.get("allRows").to_owned(),
            None => listed(&node.top_terms, TERMS),
        },
        size: grouped(node.size),
        children: node.children.iter().filter(|_| is_open).map(|&child| branch(chart, nodes, child)).collect(),
    }
}
