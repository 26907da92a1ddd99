//! Weights, distances and scores against values worked by hand.

mod common;

use common::*;
use newsclust::{
    Agreement, Corpus, Frequency, Idf, Job, Language, Metric, Norm, Progress, Settings, StopReason, Tf, fit,
};

fn unweighted(k: usize) -> Settings {
    Settings { tf: Tf::Raw, idf: Idf::None, norm: Norm::None, metric: Some(Metric::Euclidean), ..with_k(k) }
}

/// The first document's weights for a, b and c, which are in 3, 2 and 1 of the 3 documents.
fn weights(tf: Tf, idf: Idf, norm: Norm) -> Vec<f64> {
    let settings = Settings { tf, idf, norm, language: Language::None, ..Settings::default() };
    let corpus = Corpus::from_texts(["a a a a b b c c", "a b", "a"]);
    let vectors = Job::new(&settings, &Progress::default()).vectorize(corpus).unwrap();
    assert_eq!(vectors.terms, ["a", "b", "c"]);
    vectors.tfidf().outer_view(0).unwrap().data().iter().map(|&weight| weight.into()).collect()
}

#[test]
fn every_tf_idf_and_norm_follows_its_formula() {
    let ln = f64::ln;
    let length = ln(4.0 / 3.0).hypot(ln(2.0));
    for (found, expected) in [
        (weights(Tf::Raw, Idf::None, Norm::None), [4.0, 2.0, 2.0]),
        (weights(Tf::Sum, Idf::None, Norm::None), [0.5, 0.25, 0.25]),
        (weights(Tf::Max, Idf::None, Norm::None), [1.0, 0.5, 0.5]),
        (weights(Tf::Log, Idf::None, Norm::None), [1.0 + ln(4.0), 1.0 + ln(2.0), 1.0 + ln(2.0)]),
        (weights(Tf::Max, Idf::Smooth, Norm::None), [0.0, ln(4.0 / 3.0) / 2.0, ln(2.0) / 2.0]),
        (weights(Tf::Max, Idf::Classic, Norm::None), [ln(0.75), 0.0, ln(1.5) / 2.0]),
        (weights(Tf::Max, Idf::Sklearn, Norm::None), [1.0, (ln(4.0 / 3.0) + 1.0) / 2.0, (ln(2.0) + 1.0) / 2.0]),
        (weights(Tf::Sum, Idf::Smooth, Norm::L2), [0.0, ln(4.0 / 3.0) / length, ln(2.0) / length]),
    ] {
        assert_eq!(found.len(), 3);
        found.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected));
    }
}

#[test]
fn a_term_in_every_document_weighs_nothing_by_default() {
    let Settings { tf, idf, norm, .. } = Settings::default();
    assert_eq!(weights(tf, idf, norm)[0], 0.0);
}

#[test]
fn squared_distance_is_summed_over_all_terms() {
    let known = matrix(&[vec![1.0, 2.0, 0.0], vec![900.0, 900.0, 900.0]]);
    let model = fit(known, &unweighted(2)).unwrap().model;
    let distance = model.predict(matrix(&[vec![0.0, 1.0, 3.0]])).unwrap().documents[0].distance;
    assert_near(distance.unwrap().powi(2), 11.0);
}

#[test]
fn a_euclidean_centroid_is_the_mean_with_absent_terms_as_zero() {
    let fit = fit(matrix(&[vec![0.2, 0.0], vec![0.4, 1.0]]), &unweighted(1)).unwrap();
    let at_the_mean = fit.model.predict(matrix(&[vec![0.3, 0.5]])).unwrap();
    assert_near(at_the_mean.documents[0].distance.unwrap(), 0.0);
    assert_near(fit.outcome.summary.wcss, 2.0 * (0.01 + 0.25));
}

#[test]
fn four_points_make_two_pairs() {
    let outcome = fit(points(&[[1.0, 2.0], [10.0, 11.0], [2.0, 3.0], [9.0, 10.0]]), &with_k(2)).unwrap().outcome;
    let centroids: Vec<_> = outcome.clusters.iter().map(|cluster| cluster.centroid.clone().unwrap()).collect();
    assert_eq!(centroids, [[1.5, 2.5], [9.5, 10.5]]);
    outcome.documents.iter().for_each(|document| assert_near(document.distance.unwrap(), 0.5f64.sqrt()));
    assert_near(outcome.summary.wcss, 2.0);
    // Between: 4 × 32; within: 2; so 128 ÷ (2 ÷ 2).
    assert_near(outcome.scores.calinski_harabasz.unwrap(), 128.0);
    // In steps of √2, a = 1 and b = 8.5 for the outer points and 7.5 for the inner.
    assert_near(outcome.scores.silhouette.unwrap(), (7.5 / 8.5 + 6.5 / 7.5) / 2.0);
}

#[test]
fn wcss_never_rises_and_each_rule_says_when_it_stops() {
    let texts = articles(&[&TOPICS.join(" ")], 300, 1);
    for metric in [Metric::Cosine, Metric::Euclidean] {
        let start =
            Settings { metric: Some(metric), init: Some(newsclust::Init::Sample), restarts: Some(1), ..with_k(4) };
        let summary = |settings: Settings| fit(&texts, &settings).unwrap().outcome.summary;
        let runs: Vec<_> = (1..5).map(|max_iter| summary(Settings { max_iter, ..start.clone() })).collect();
        assert!(runs.windows(2).all(|pair| pair[1].wcss < pair[0].wcss));
        assert!(
            runs.iter().zip(1..).all(|(run, limit)| run.stop_reason == StopReason::MaxIter && run.iterations == limit)
        );
        assert_eq!(summary(Settings { wcss_tol: 0.5, ..start.clone() }).stop_reason, StopReason::Wcss);
        assert_eq!(summary(Settings { move_tol: 99.0, ..start.clone() }).stop_reason, StopReason::Movement);
        assert_eq!(summary(Settings { wcss_tol: 0.0, move_tol: 0.0, ..start }).stop_reason, StopReason::Stable);
    }
}

#[test]
fn agreement_with_labels_follows_its_formulas() {
    let scores = Agreement::of([(0, 'a'), (0, 'a'), (0, 'b'), (1, 'b'), (1, 'c'), (1, 'c')]).unwrap();
    assert_near(scores.purity, 4.0 / 6.0);
    // The mutual information is ⅔ ln 2.
    assert_near(scores.nmi, 2.0 / 3.0 * 2f64.ln() / (6f64.ln() / 2.0));
    // 2 pairs agree; 6 × 3 ÷ 15 would by chance, of at most 4.5.
    assert_near(scores.ari, 0.8 / 3.3);
    assert_eq!(Agreement::of([(0, 'a'), (0, 'a')]).map(|scores| (scores.nmi, scores.ari)), Some((1.0, 1.0)));
    assert_eq!(Agreement::of::<char>([]), None);
}

#[test]
fn frequency_filters_include_their_ends() {
    let terms = |min_df: &str, max_df: &str| {
        let (min_df, max_df): (Frequency, _) = (min_df.parse().unwrap(), max_df.parse().unwrap());
        let settings = Settings { min_df: Some(min_df), max_df, language: Language::None, ..Settings::default() };
        let corpus = Corpus::from_texts(["a b c d", "a b c", "a b", "a"]);
        Job::new(&settings, &Progress::default()).vectorize(corpus).map(|vectors| vectors.terms.concat())
    };
    assert_eq!(terms("2", "3").unwrap(), "bc");
    assert_eq!(terms("50%", "75%").unwrap(), "bc");
    assert_error(terms("4", "50%"), &["min_df 4 removed 3", "max_df 50% removed 1"]);
}
