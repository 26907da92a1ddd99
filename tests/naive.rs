//! The fast k-means and the fast scores against slow, obvious ones.

mod common;

use common::*;
use newsclust::{Idf, Input, Job, Metric, Norm, Outcome, Points, Progress, Settings, Start, Tf};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::RngExt;

type Rows = [Vec<f64>];

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

fn centroids(rows: &Rows, labels: &[u32], k: usize, metric: Metric) -> Option<Vec<Vec<f64>>> {
    let centroid = |cluster: u32| {
        let members: Vec<_> =
            rows.iter().zip(labels).filter(|&(_, &label)| label == cluster).map(|(row, _)| row).collect();
        let sum: Vec<f64> = (0..rows[0].len()).map(|column| members.iter().map(|row| row[column]).sum()).collect();
        let length = sum.iter().map(|value| value * value).sum::<f64>().sqrt();
        let divisor = if metric == Metric::Cosine { length } else { members.len() as f64 };
        (!members.is_empty()).then(|| sum.iter().map(|value| value / divisor).collect())
    };
    (0..k as u32).map(centroid).collect()
}

/// The labels, the WCSS and the iterations; `None` if a cluster empties or rounding could decide a row.
fn naive_kmeans(rows: &Rows, mut labels: Vec<u32>, k: usize, metric: Metric) -> Option<(Vec<u32>, f64, usize)> {
    for iteration in 1.. {
        let centroids = centroids(rows, &labels, k, metric)?;
        let (mut nearest, mut wcss) = (Vec::new(), 0.0);
        for row in rows {
            let mut distances: Vec<(f64, u32)> =
                centroids.iter().map(|centroid| squared_distance(row, centroid)).zip(0..).collect();
            distances.sort_by(|a, b| a.0.total_cmp(&b.0));
            if distances[1].0 - distances[0].0 < 1e-6 * distances[1].0 {
                return None;
            }
            nearest.push(distances[0].1);
            wcss += distances[0].0;
        }
        if nearest == labels {
            return Some((labels, wcss, iteration));
        }
        labels = nearest;
    }
    None
}

fn naive_silhouette(rows: &Rows, labels: &[u32], k: usize, metric: Metric) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let distance = |a: &[f64], b: &[f64]| match metric {
        Metric::Cosine => 1.0 - dot(a, b) / (dot(a, a) * dot(b, b)).sqrt(),
        Metric::Euclidean => squared_distance(a, b).sqrt(),
    };
    let width = |at: usize| {
        let mean = |cluster: u32| {
            let others = (0..rows.len()).filter(|&other| other != at && labels[other] == cluster);
            others.clone().map(|other| distance(&rows[at], &rows[other])).sum::<f64>() / others.count() as f64
        };
        let (own, other) = (
            mean(labels[at]),
            (0..k as u32).filter(|&cluster| cluster != labels[at]).map(mean).fold(f64::MAX, f64::min),
        );
        if own.is_nan() { 0.0 } else { (other - own) / own.max(other) }
    };
    (0..rows.len()).map(width).sum::<f64>() / rows.len() as f64
}

/// Early columns are common and late ones rare, as terms are.
fn rows(count: usize, width: usize, seed: u64) -> Vec<Vec<f64>> {
    let mut random = random(seed);
    let mut cell = |column: usize| match random.random_bool((3.0 / (column + 1) as f64).min(1.0)) {
        true => f64::from(random.random_range(0.1f32..1.0) / (1 + column / 8) as f32),
        false => 0.0,
    };
    (0..count).map(|_| (0..width).map(&mut cell).collect()).collect()
}

/// Returns the outcome, unless the naive run cannot be the judge.
fn compare(rows: &Rows, input: Input, k: usize, metric: Metric) -> Option<Outcome> {
    let nearest_of_first_k =
        |row| (0..k).min_by(|&a, &b| squared_distance(row, &rows[a]).total_cmp(&squared_distance(row, &rows[b])));
    let start: Vec<u32> = rows.iter().map(|row| nearest_of_first_k(row).unwrap() as u32).collect();
    let (labels, wcss, iterations) = naive_kmeans(rows, start.clone(), k, metric)?;
    let plain = Settings { tf: Tf::Raw, idf: Idf::None, norm: Norm::None, wcss_tol: 0.0, move_tol: 0.0, ..with_k(k) };
    let settings = Settings { metric: Some(metric), min_df: "1".parse().ok(), ..plain };
    let start = Start::Clusters(start.into_iter().map(Some).collect());
    let outcome = Job::new(&settings, &Progress::default()).start(start).fit(input).unwrap().outcome;
    let pairs: std::collections::BTreeSet<_> = clusters(&outcome).into_iter().zip(labels).collect();
    assert_eq!((pairs.len(), outcome.summary.iterations), (k, iterations));
    assert_near(outcome.summary.wcss, wcss);
    Some(outcome)
}

fn as_points(rows: &Rows) -> Input<'static> {
    Points { values: rows.concat(), width: rows[0].len(), ..Points::default() }.into()
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn sparse_and_dense_rows_follow_the_naive_run(seed: u64, k in 2..12usize, count in 60..120usize, route in 0..3) {
        let rows = rows(count, 12, seed);
        let metric = if route == 0 { Metric::Cosine } else { Metric::Euclidean };
        let outcome = compare(&rows, if route == 2 { as_points(&rows) } else { matrix(&rows).into() }, k, metric);
        prop_assume!(outcome.is_some());
        let outcome = outcome.unwrap();
        let silhouette = naive_silhouette(&rows, &clusters(&outcome), k, metric);
        prop_assert!((outcome.scores.silhouette.unwrap() - silhouette).abs() < 1e-4);
    }
}

/// Each width of the kernel, then several panels with posting lists and skipped centroids.
#[test]
fn every_layout_of_the_centroids_follows_the_naive_run() {
    for (k, metric) in [
        (20, Metric::Cosine),
        (30, Metric::Euclidean),
        (45, Metric::Cosine),
        (60, Metric::Euclidean),
        (70, Metric::Cosine),
        (140, Metric::Euclidean),
    ] {
        let judged =
            (0..30).map(|seed| rows(5 * k, 150, seed)).find_map(|rows| compare(&rows, matrix(&rows).into(), k, metric));
        assert!(judged.is_some_and(|outcome| outcome.summary.iterations > 1), "k = {k}");
    }
}

#[test]
fn skipping_unmoved_centroids_changes_no_point() {
    let banded = |seed| {
        let mut rows = rows(600, 2, seed);
        rows.iter_mut().enumerate().for_each(|(at, row)| row[0] += (at % 80) as f64 * 0.3);
        rows
    };
    let judged = (0..30).map(banded).find_map(|rows| compare(&rows, as_points(&rows), 80, Metric::Euclidean));
    assert!(judged.is_some_and(|outcome| outcome.summary.iterations > 5));
}

/// Enough rows that nearly every centroid still moves when few rows do.
#[test]
fn bounding_the_slow_centroids_leaves_every_point_at_its_nearest() {
    let rows = rows(8000, 2, 0);
    let settings = Settings { restarts: Some(1), wcss_tol: 0.0, move_tol: 0.0, max_iter: 25, ..with_k(66) };
    let outcome = newsclust::fit(as_points(&rows), &settings).unwrap().outcome;
    for (row, document) in rows.iter().zip(&outcome.documents) {
        let distances =
            outcome.clusters.iter().map(|cluster| squared_distance(row, cluster.centroid.as_ref().unwrap()));
        assert_near(document.distance.unwrap(), distances.fold(f64::MAX, f64::min).sqrt());
    }
}
