//! The terms that set a group of rows apart.

use super::outcome::TreeNode;
use crate::features::{Term, Vectorizer};
use crate::kmeans::{Adder, Center, Metric, Node, Tree};
use crate::support::ids::TopicId;
use crate::support::least::least;

/// Compares groups of rows with all the rest.
pub(super) struct Contrast<'a> {
    totals: Vec<f64>,
    rows: usize,
    vectorizer: &'a Vectorizer,
}

impl<'a> Contrast<'a> {
    /// `groups` cover all the rows.
    pub fn new(groups: &[Center], vectorizer: &'a Vectorizer) -> Self {
        let mut totals = vec![0.0; vectorizer.width()];
        groups.iter().flat_map(|group| group.sum.entries()).for_each(|(column, sum)| totals[column as usize] += sum);
        Self { totals, rows: groups.iter().map(|group| group.size).sum(), vectorizer }
    }

    /// The best columns and their leads: mean weight inside less mean weight outside, which sinks the words that all share.
    pub fn leading(&self, group: &Center, amount: usize) -> Vec<(u32, Term)> {
        let (inside, outside) = (1.0 / group.size as f64, 1.0 / self.rows.saturating_sub(group.size).max(1) as f64);
        let lag =
            |(column, sum): (u32, f64)| (-(sum * inside - (self.totals[column as usize] - sum) * outside), column);
        let lags =
            group.sum.entries().map(lag).filter(|&(lag, column)| lag < -1e-12 && self.vectorizer.is_shown(column));
        let named =
            |(lag, column): (f64, u32)| Some((column, Term { term: self.vectorizer.word(column)?, weight: -lag }));
        least(lags.collect(), amount).into_iter().filter_map(named).collect()
    }

    /// `ids` are those of the fit's clusters.
    pub fn tree(&self, tree: &Tree, ids: &[TopicId], top: usize) -> Vec<TreeNode> {
        let mut adder = Adder::new(self.totals.len());
        let mut groups = vec![Center::default(); tree.nodes.len()];
        let mut described = Vec::new();
        for (id, node) in tree.nodes.iter().enumerate().rev() {
            let (group, children, cluster) = match *node {
                Node::Leaf { cluster } => {
                    let (center, cluster) = &tree.leaves[cluster as usize];
                    (center.clone(), Vec::new(), Some(ids[*cluster as usize].0))
                }
                Node::Split { children } => {
                    let halves = children.map(|child| std::mem::take(&mut groups[child]));
                    halves.iter().for_each(|half| adder.add(half.sum.entries(), 1.0));
                    (
                        Center::new(adder.drain(), halves[0].size + halves[1].size, Metric::Euclidean),
                        children.to_vec(),
                        None,
                    )
                }
            };
            let top_terms = self.leading(&group, top).into_iter().map(|(_, term)| term).collect();
            described.push(TreeNode { id, size: group.size, top_terms, children, cluster });
            groups[id] = group;
        }
        described.reverse();
        described
    }
}

/// For each of a run's centers, the `count` terms that set it apart.
pub(crate) fn leading_terms(centers: &[Center], vectorizer: &Vectorizer, count: usize) -> Vec<Vec<Term>> {
    let contrast = Contrast::new(centers, vectorizer);
    centers.iter().map(|center| contrast.leading(center, count).into_iter().map(|(_, term)| term).collect()).collect()
}
