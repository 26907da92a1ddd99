//! How well a partition of text keeps each document with its nearest neighbours.

use crate::kmeans::{Space, SparseRows};
use crate::neighbours::{Neighbour, nearest};
use crate::support::progress::{Cancelled, Progress};

/// Enough to reach past a document's own story into its topic. Edges weigh their cosine, so
/// the far ones count for little where topics are small and sharp.
pub(super) const NEIGHBOURS: usize = 60;

/// Each row's edges to its nearest neighbours.
pub(super) struct Graph(Vec<Vec<Neighbour>>);

impl Graph {
    pub fn new(text: &SparseRows, progress: &Progress) -> Result<Self, Cancelled> {
        Ok(Self(nearest(text, (text.len() / 4).clamp(1, NEIGHBOURS), progress)?))
    }

    /// The share of the edges' weight that stays within a cluster, less the share that would by chance.
    pub fn modularity(&self, labels: &[u32], k: usize) -> f64 {
        let (mut within, mut leaving, mut arriving) = (0.0, vec![0.0; k], vec![0.0; k]);
        for (edges, &from) in self.0.iter().zip(labels) {
            for edge in edges {
                let (to, weight) = (labels[edge.row as usize], f64::from(edge.similarity));
                leaving[from as usize] += weight;
                arriving[to as usize] += weight;
                within += if from == to { weight } else { 0.0 };
            }
        }
        let total: f64 = leaving.iter().sum();
        let by_chance: f64 = leaving.iter().zip(&arriving).map(|(leaving, arriving)| leaving * arriving).sum();
        if total > 0.0 { (within - by_chance / total) / total } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_pairs_with_one_edge_between_them() {
        let edge = |row, similarity| Neighbour { row, similarity };
        let graph =
            Graph(vec![vec![edge(1, 1.0)], vec![edge(0, 1.0), edge(2, 0.5)], vec![edge(3, 1.0)], vec![edge(2, 0.5)]]);
        // 3.5 of 4 stays within. 2.5 and 1.5 leave the clusters, and 2 arrives at each.
        assert_eq!(graph.modularity(&[0, 0, 1, 1], 2), 3.5 / 4.0 - (2.5 * 2.0 + 1.5 * 2.0) / 16.0);
        assert_eq!(graph.modularity(&[0; 4], 1), 0.0);
        assert_eq!(Graph(vec![Vec::new(); 2]).modularity(&[0, 1], 2), 0.0);
    }
}
