//! Whether runs from other starts find a partition again.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::agreement::Agreement;
use crate::kmeans::random::Random;

/// The mean adjusted mutual information between `labels` and the better half of the `others`. A run that stuck in a
/// poor optimum says nothing about the partition, and the Rand index would fall with k whatever the rows.
pub(crate) fn stability(labels: &[u32], others: &[Vec<u32>]) -> f64 {
    let nmi = |labels: &[u32], other: &[u32]| Agreement::of(labels.iter().copied().zip(other)).map_or(0.0, |of| of.nmi);
    // Shuffled labels show how much of an agreement is chance.
    let mut shuffled = labels.to_vec();
    shuffled.shuffle(&mut Random::seed_from_u64(0));
    let adjusted = |other: &Vec<u32>| {
        let chance = nmi(&shuffled, other);
        if chance < 1.0 { (nmi(labels, other) - chance) / (1.0 - chance) } else { 1.0 }
    };
    let mut scores: Vec<f64> = others.iter().map(adjusted).collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    scores.truncate(others.len().div_ceil(2));
    scores.iter().sum::<f64>() / scores.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worse_half_is_passed_over_and_chance_counts_for_nothing() {
        let partition = |label: fn(u32) -> u32| (0..400).map(label).collect::<Vec<u32>>();
        let (labels, renamed, across) =
            (partition(|row| row % 20), partition(|row| 19 - row % 20), partition(|row| row / 20));
        assert_eq!(stability(&labels, &[across.clone(), renamed]), 1.0);
        // These two share no information, which is less than chance would give.
        assert!(stability(&labels, &[across]) < 0.0);
    }
}
