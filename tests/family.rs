//! Points, bisecting and merging.

mod common;

use common::*;
use newsclust::{Algorithm, Init, Job, MergeBy, Metric, Progress, Settings, Split, fit};

#[test]
fn every_start_and_algorithm_finds_plain_blobs() {
    let starts =
        [Init::KMeansPlusPlus, Init::Sample, Init::Range].map(|init| Settings { init: Some(init), ..with_k(4) });
    let splits = [Split::BestGain, Split::LargestSse].map(|split| Settings {
        algorithm: Algorithm::Bisecting,
        split,
        ..with_k(4)
    });
    let merges = [MergeBy::Sse, MergeBy::Nearest].map(|merge_by| Settings { merge_to: Some(4), merge_by, ..with_k(9) });
    for settings in starts.iter().chain(&splits).chain(&merges) {
        assert_grouped(&clusters(&fit(points(&blobs(&CORNERS)), settings).unwrap().outcome), 25);
    }
}

#[test]
fn place_and_scale_do_not_matter() {
    let near = fit(points(&blobs(&CORNERS)), &with_k(4)).unwrap().outcome;
    for (shift, scale) in [(1e6, 1.0), (-1e10, 1.0), (0.0, 1e-30), (0.0, 1e-5), (0.0, 1e40)] {
        let moved: Vec<_> = blobs(&CORNERS).iter().map(|point| point.map(|at| at * scale + shift)).collect();
        let far = fit(points(&moved), &with_k(4)).unwrap().outcome;
        assert_eq!(clusters(&far), clusters(&near));
        assert_near(far.summary.wcss / scale / scale, near.summary.wcss);
        assert_near(far.scores.calinski_harabasz.unwrap(), near.scores.calinski_harabasz.unwrap());
        assert_near(
            (far.clusters[3].centroid.as_ref().unwrap()[0] - shift) / scale,
            near.clusters[3].centroid.as_ref().unwrap()[0],
        );
    }
    let two_towns = blobs(&[[0.0, 0.0], [3.0, 0.0], [1e6, 1e6], [1e6 + 3.0, 1e6]]);
    assert_grouped(&clusters(&fit(points(&two_towns), &with_k(4)).unwrap().outcome), 25);
}

#[test]
fn a_refilled_cluster_draws_the_rows_that_are_nearest_to_it() {
    let start = newsclust::Start::Clusters(vec![Some(0); 7]);
    let rows = points(&[[0.0], [1.0], [2.0], [100.0], [101.0], [102.0], [103.0]]);
    let outcome = Job::new(&with_k(2), &Progress::default()).start(start).fit(rows).unwrap().outcome;
    assert_eq!(clusters(&outcome), [1, 1, 1, 0, 0, 0, 0]);
}

#[test]
fn the_split_rules_differ_where_the_widest_cluster_splits_worst() {
    // Left: SSE 330, of which a split gains 250. Right: SSE 288, all of it gained.
    let rows: Vec<[f64; 1]> = (0..10).map(|at| 2.0 * f64::from(at)).chain([1000.0, 1024.0]).map(|at| [at]).collect();
    for (split, wcss) in [(Split::BestGain, 330.0), (Split::LargestSse, 80.0 + 288.0)] {
        let settings = Settings { algorithm: Algorithm::Bisecting, split, ..with_k(3) };
        assert_near(fit(points(&rows), &settings).unwrap().outcome.summary.wcss, wcss);
    }
}

#[test]
fn the_merge_rules_differ_where_the_nearest_clusters_are_heavy() {
    let rows = [vec![[0.0]; 10], vec![[2.0]; 10], vec![[100.0], [103.0]]].concat();
    for (merge_by, wcss) in [(MergeBy::Sse, 4.5), (MergeBy::Nearest, 20.0)] {
        let settings = Settings { merge_to: Some(3), merge_by, ..with_k(4) };
        assert_near(fit(points(&rows), &settings).unwrap().outcome.summary.wcss, wcss);
    }
    assert_error(fit(points(&rows), &Settings { merge_to: Some(5), ..with_k(4) }), &["5", "4"]);
}

#[test]
fn the_tree_adds_up_and_names_its_nodes() {
    let settings = Settings { algorithm: Algorithm::Bisecting, ..with_k(4) };
    let outcome = fit(&articles(&TOPICS, 20, 0), &settings).unwrap().outcome;
    assert_grouped(&clusters(&outcome), 20);
    let tree = outcome.tree.unwrap();
    assert_eq!((tree.len(), tree[0].size), (7, 80));
    for node in &tree {
        match node.cluster.map(|cluster| &outcome.clusters[cluster as usize]) {
            Some(cluster) => {
                assert_eq!((node.size, &node.top_terms[0].term), (cluster.size, &cluster.top_terms[0].term))
            }
            None => assert_eq!(node.size, node.children.iter().map(|&child| tree[child].size).sum::<usize>()),
        }
        assert_eq!(node.top_terms.len(), 10);
    }
}

#[test]
fn cosine_clusters_points_by_direction() {
    let rows = [[1.0, 0.1], [50.0, 4.0], [0.1, 1.0], [3.0, 60.0], [0.0, 0.0]];
    let outcome = fit(points(&rows), &Settings { metric: Some(Metric::Cosine), ..with_k(2) }).unwrap().outcome;
    assert_eq!(
        outcome.documents.iter().map(|one| one.cluster).collect::<Vec<_>>(),
        [Some(0), Some(0), Some(1), Some(1), None]
    );
}

#[test]
fn bad_points_are_named() {
    assert_error(fit(points(&[[1.0], [f64::NAN]]), &with_k(1)), &["row 2", "NaN"]);
    assert_error(fit(points(&[[1.0], [1.0], [2.0]]), &with_k(3)), &["k is 3", "only 2 distinct rows"]);
    assert_error(fit(points(&[[1.0]]), &Settings { init: Some(Init::Voted), ..with_k(1) }), &["voted", "kmeans++"]);
}
