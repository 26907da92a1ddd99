//! How well two partitions of the same items agree.

use std::hash::Hash;

use hashbrown::HashMap;

/// Clusters scored against labels.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Agreement {
    /// The share of items that carry their cluster's commonest label.
    pub purity: f64,
    /// Mutual information over the mean of the two entropies.
    pub nmi: f64,
    /// The adjusted Rand index.
    pub ari: f64,
}

impl Agreement {
    /// Scores (cluster, label) pairs. `None` if there are none.
    ///
    /// ```
    /// let scores = newsclust::Agreement::of([(0, "sport"), (0, "sport"), (0, "tech"), (1, "tech")]).unwrap();
    /// assert_eq!(scores.purity, 0.75);
    /// ```
    pub fn of<L: Hash + Eq>(pairs: impl IntoIterator<Item = (u32, L)>) -> Option<Self> {
        let (mut numbers, mut cells) = (HashMap::new(), HashMap::new());
        for (cluster, label) in pairs {
            let next = numbers.len();
            *cells.entry((cluster, *numbers.entry(label).or_insert(next))).or_insert(0.0) += 1.0;
        }
        let mut cells: Vec<((u32, usize), f64)> = cells.into_iter().collect();
        cells.sort_unstable_by_key(|&(place, _)| place);

        let rows = || cells.chunk_by(|a, b| a.0.0 == b.0.0).map(|row| row.iter().map(|&(_, count)| count));
        let clusters: Vec<f64> = rows().map(Iterator::sum).collect();
        let mut labels = vec![0.0; numbers.len()];
        cells.iter().for_each(|&((_, label), count)| labels[label] += count);
        let joint: Vec<f64> = cells.iter().map(|&(_, count)| count).collect();
        let total: f64 = clusters.iter().sum();
        let purity = rows().map(|row| row.fold(0.0, f64::max)).sum::<f64>() / total;
        if joint.len() == clusters.len() && joint.len() == labels.len() {
            // The partitions are the same, which the formulas below can see as 0 ÷ 0.
            return (total > 0.0).then_some(Self { purity, nmi: 1.0, ari: 1.0 });
        }

        let entropy = |counts: &[f64]| counts.iter().map(|count| count / total * libm::log(total / count)).sum::<f64>();
        let entropies = entropy(&clusters) + entropy(&labels);
        let nmi = (2.0 * (entropies - entropy(&joint)) / entropies).max(0.0);

        let pairs = |counts: &[f64]| counts.iter().map(|count| count * (count - 1.0) / 2.0).sum::<f64>();
        let expected = pairs(&clusters) * pairs(&labels) / pairs(&[total]);
        let ari = (pairs(&joint) - expected) / ((pairs(&clusters) + pairs(&labels)) / 2.0 - expected);
        Some(Self { purity, nmi, ari })
    }
}
