//! Each engine, at each step, against centers and an index made afresh.

use rand::{RngExt, SeedableRng};

use super::*;
use crate::kmeans::{Metric, Random, SparseRows, centers_of};
use crate::support::counts::CountsBuilder;
use crate::support::simd::vectorized;

/// Rows of unequal lengths, each from common terms and those of a topic, in a ring of topics that overlap.
/// The first column is negative, as the classic IDF makes that of a term in every document.
fn text(rows: usize, topics: u32, random: &mut Random) -> SparseRows {
    let mut counts = CountsBuilder::with_capacity(0);
    for _ in 0..rows {
        let (topic, length) = (random.random_range(0..topics), random.random_range(0.8..1.2));
        let mut terms = vec![0, random.random_range(1..4), random.random_range(1..12)];
        terms.extend((0..5).map(|_| 12 + (topic * 2 + random.random_range(0..8)) % (topics * 2)));
        terms.sort_unstable();
        terms.dedup();
        let weight = |&term: &u32| length * random.random::<f32>() * if term == 0 { -2.0 } else { 1.0 };
        counts.push_row(terms.iter().copied(), &terms.iter().map(weight).collect::<Vec<_>>());
    }
    SparseRows::unweighted(counts.build(12 + 2 * topics as usize))
}

/// Returns the steps taken until no row moved, or `most`.
fn follow(
    text: &SparseRows,
    mut engine: impl Engine<SparseRows>,
    mut labels: Vec<u32>,
    metric: Metric,
    most: usize,
) -> usize {
    let k = engine.masses().len();
    let mut centers = centers_of(text, &labels, k, metric);
    for step in 0..most {
        let mut moves = engine.reassign(&mut labels, &Progress::default()).unwrap();
        assert!(labels == text.assign(&text.index_all(&centers)), "step {step} at k = {k}, {metric:?}");
        let sizes = crate::kmeans::members(&labels, k).iter().map(Vec::len).collect();
        for refilled in refill(text, engine.index(), sizes, &mut labels) {
            engine.forget_bounds();
            moves.push(refilled);
        }
        if moves.is_empty() {
            return step;
        }
        let old = std::mem::replace(&mut centers, centers_of(text, &labels, k, metric));
        let mut expected = 0.0;
        for (old, new) in old.iter().zip(&centers) {
            let mut gaps = vec![0.0; text.width()];
            old.centroid().for_each(|(column, value)| gaps[column as usize] -= value);
            new.centroid().for_each(|(column, value)| gaps[column as usize] += value);
            expected += gaps.iter().map(|gap| gap * gap).sum::<f64>();
        }
        let movement = engine.apply(&moves);
        assert!((movement - expected).abs() < 1e-4 * expected, "moved {movement}, not {expected}");
    }
    most
}

fn start(text: &SparseRows, k: usize, metric: Metric) -> Vec<u32> {
    text.assign(&text.index_all(&(0..k).map(|row| Center::of_row(text, row, metric)).collect::<Vec<_>>()))
}

#[test]
fn a_bound_for_each_cluster_changes_no_label() {
    // The last has terms in several bands.
    for (k, topics, metric) in [(3, 20, Metric::Cosine), (7, 20, Metric::Euclidean), (20, 2500, Metric::Cosine)] {
        let text = text(2000, topics, &mut Random::seed_from_u64(k as u64));
        let labels = start(&text, k, metric);
        assert!(follow(&text, narrow::Narrow::new(&text, &labels, k, metric), labels, metric, 25) >= 8, "k = {k}");
    }
}

#[test]
fn a_bound_for_each_group_changes_no_label() {
    // Three groups of one panel, ten of them, and nine of two panels.
    for (k, rows, metric, steps) in [
        (70, 2000, Metric::Cosine, 10),
        (70, 2000, Metric::Euclidean, 10),
        (600, 2400, Metric::Euclidean, 4),
        (1100, 3300, Metric::Cosine, 3),
    ] {
        let text = text(rows, k as u32 / 3, &mut Random::seed_from_u64(k as u64));
        let labels = start(&text, k, metric);
        assert_eq!(follow(&text, wide::Wide::new(&text, &labels, k, metric), labels, metric, steps), steps, "k = {k}");
    }
}

#[test]
fn an_approach_counts_gains_through_the_scale_and_a_shorter_centroid() {
    let mut center = Center::new([(0, 2.0), (1, 1.0)].into_iter().collect(), 2, Metric::Euclidean);
    let mut falls = |added: f64, size: usize| {
        let (mut gains, mut approach) = (approach::Gains::none(2), approach::Approach::none(2, 1));
        let change = center.add([(1, added)].into_iter().collect(), size);
        gains.include(&center, &change);
        approach.set(&[gains]);
        [0, 1].map(|term| (vectorized!(simd => approach.to(simd, (&[term], &[1.0])))[0] * 100.0).round() / 100.0)
    };
    // From (1, ½) to (2, 0), which gains 1 in a term that was not touched.
    assert_eq!(falls(-1.0, 1), [2.0, 0.0]);
    // And back, which gains ½ in the other term and loses 2¾ of squared length.
    assert_eq!(falls(1.0, 2), [2.75, 3.75]);
}

/// A huge row leaves for its twin's cluster, and what stays behind is smaller than its rounding was.
#[test]
fn nothing_is_lost_to_cancellation_when_a_huge_row_leaves() {
    for k in [4, 70] {
        let plain = text(600, 20, &mut Random::seed_from_u64(0));
        let mut labels = start(&plain, k - 1, Metric::Euclidean);
        let mut counts = CountsBuilder::with_capacity(0);
        for (row, factor) in (0..600).map(|row| (row, 1.0)).chain([(0, 3e7); 2]) {
            let (terms, weights) = plain.row(row);
            counts.push_row(terms.iter().copied(), &weights.iter().map(|weight| weight * factor).collect::<Vec<_>>());
        }
        labels.extend([0, k as u32 - 1]);
        let (text, metric) = (SparseRows::unweighted(counts.build(plain.width())), Metric::Euclidean);
        let steps = match k {
            4 => follow(&text, narrow::Narrow::new(&text, &labels, k, metric), labels, metric, 4),
            _ => follow(&text, wide::Wide::new(&text, &labels, k, metric), labels, metric, 4),
        };
        assert_eq!(steps, 4);
    }
}
