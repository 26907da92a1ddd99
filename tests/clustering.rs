//! Corpora that trip clustering tools.

mod common;

use common::*;
use newsclust::{Corpus, Init, ReadOptions, Settings, fit};

#[test]
fn stray_pairs_never_take_a_cluster_from_a_topic() {
    let mut texts = articles(&TOPICS[..3], 30, 0);
    for pair in ["alpha", "bravo", "delta", "kilo", "tango"] {
        texts.extend(articles(&[&format!("{pair}1 {pair}2 {pair}3 {pair}4 {pair}5")], 2, 0));
    }
    for seed in 0..20 {
        assert_grouped(&clusters(&fit(&texts, &Settings { seed, ..with_k(3) }).unwrap().outcome)[..90], 30);
    }
}

#[test]
fn the_samples_cluster_by_their_labels() {
    for sample in [SAMPLE, CHINESE_SAMPLE] {
        let outcome = fit(Corpus::open(sample, &ReadOptions::default()).unwrap(), &with_k(5)).unwrap().outcome;
        assert!(outcome.scores.purity.unwrap() >= 0.8, "{sample}: {:?}", outcome.scores);
        assert!(outcome.clusters.is_sorted_by(|a, b| a.size >= b.size));
    }
}

#[test]
fn no_cluster_is_empty_from_any_start() {
    let texts = articles(&TOPICS, 4, 0);
    for init in [Init::Voted, Init::KMeansPlusPlus, Init::Sample, Init::Range] {
        for k in [1, 11, 16] {
            let outcome = fit(&texts, &Settings { init: Some(init), ..with_k(k) }).unwrap().outcome;
            assert_eq!(outcome.clusters.iter().filter(|cluster| cluster.size > 0).count(), k, "{init:?}");
        }
    }
}

#[test]
fn a_k_too_wide_for_one_pass_keeps_topics_apart() {
    let outcome = fit(&articles(&TOPICS, 60, 0), &with_k(70)).unwrap().outcome;
    assert!(outcome.clusters.iter().all(|cluster| cluster.size > 0));
    let topics = newsclust::Agreement::of(clusters(&outcome).into_iter().zip((0..240).map(|at| at / 60)));
    assert_eq!(topics.unwrap().purity, 1.0);
}

#[test]
fn copies_are_not_distinct_documents() {
    let texts = vec![articles(&TOPICS[..3], 1, 0); 5].concat();
    assert_error(fit(&texts, &with_k(5)), &["k is 5", "only 3 distinct documents"]);
    assert_eq!(clusters(&fit(&texts, &with_k(3)).unwrap().outcome), [0, 1, 2].repeat(5));
}

#[test]
fn of_three_articles_the_two_that_share_words_go_together() {
    let texts = ["Rain floods the valley farms", "Shares tumble on the exchange", "Valley farms recover from floods"];
    for seed in 0..20 {
        assert_eq!(clusters(&fit(&texts, &Settings { seed, ..with_k(2) }).unwrap().outcome), [0, 1, 0]);
    }
}

#[test]
fn tiny_corpora_and_impossible_settings_get_a_result_or_both_numbers() {
    let texts = articles(&TOPICS[..2], 1, 0);
    assert_error(fit(&texts[..0], &with_k(1)), &["0 documents", "at least 1"]);
    assert_error(fit(&texts[..1], &with_k(2)), &["1 document", "k is 2"]);
    assert_eq!(clusters(&fit(&texts, &with_k(1)).unwrap().outcome), [0, 0]);
    assert_eq!(clusters(&fit(&texts, &with_k(2)).unwrap().outcome), [0, 1]);
    assert_error(fit(&texts, &with_k(3)), &["k is 3", "only 2"]);
    assert_error(fit(&texts, &with_k(usize::MAX)), &["only 2"]);
    assert_error(fit(&texts, &with_k(0)), &["k is 0", "at least 1"]);
    assert_error(fit(&texts, &Settings { wcss_tol: f64::NAN, ..with_k(2) }), &["wcss_tol is NaN"]);
    assert_error(fit(&texts, &Settings { move_tol: -1.0, ..with_k(2) }), &["move_tol is -1", "at least 0"]);
    assert_error(fit(&["...", "the"], &with_k(1)), &["2 documents", "usable word"]);
}

#[test]
fn a_document_with_no_term_is_unassigned_and_unscored() {
    let mut texts = articles(&TOPICS[..2], 5, 0);
    texts.splice(3..3, ["?! … —".to_owned(), "the and of it".to_owned()]);
    let outcome = fit(&texts, &with_k(2)).unwrap().outcome;
    let (unplaced, placed): (Vec<_>, Vec<_>) =
        outcome.documents.iter().partition(|document| document.cluster.is_none());
    assert_eq!(
        unplaced.iter().map(|one| (&*one.id, one.reason, one.distance)).collect::<Vec<_>>(),
        [("4", Some("no usable term"), None), ("5", Some("no usable term"), None)]
    );
    assert_grouped(&placed.iter().map(|one| one.cluster.unwrap()).collect::<Vec<_>>(), 5);
    assert_near(outcome.summary.wcss, placed.iter().map(|one| one.distance.unwrap().powi(2)).sum());
}

#[test]
fn words_that_most_articles_share_lead_no_cluster() {
    let texts = articles(&TOPICS[..3], 20, 0).into_iter().enumerate();
    let padded =
        |(at, text): (usize, String)| if at % 10 == 0 { text } else { text + &" said 记者 2024 spokesman".repeat(6) };
    for cluster in fit(&texts.map(padded).collect::<Vec<_>>(), &with_k(3)).unwrap().outcome.clusters {
        assert!(cluster.top_terms.iter().all(|top| TOPICS.concat().contains(&top.term)), "{:?}", cluster.top_terms);
    }
}

fn reprints() -> Vec<String> {
    let story = articles(&[TOPICS[3]], 3, 9).join("\n");
    (0..50).map(|number| format!("By desk{number} of outlet{number} in town{number}\n{story}")).collect()
}

#[test]
fn reprints_count_once_with_dedup() {
    let texts = [articles(&TOPICS[..3], 10, 0), reprints()].concat();
    let outcome = fit(&texts, &Settings { dedup: true, ..with_k(3) }).unwrap().outcome;
    let originals: Vec<_> = outcome.documents.iter().map(|document| document.duplicate_of.as_deref()).collect();
    assert_eq!(originals, [vec![None; 31], vec![Some("31"); 49]].concat());
    assert_grouped(&clusters(&outcome)[..30], 10);
    assert_grouped(&clusters(&outcome)[30..], 50);
    assert_eq!(outcome.clusters.iter().map(|cluster| cluster.size).sum::<usize>(), 31);
    assert!(outcome.clusters.iter().flat_map(|cluster| &cluster.examples).all(|id| id.parse::<u32>().unwrap() <= 31));
}

#[test]
fn footers_are_ignored_and_listed_but_a_reprinted_story_is_not() {
    let footers = ["herald", "courier"]
        .map(|outlet| (0..200).map(|word| format!("{outlet}{word}")).collect::<Vec<_>>().join(" "));
    let signed = [articles(&TOPICS[..2], 20, 0), reprints()].concat().into_iter().enumerate();
    let texts: Vec<_> = signed.map(|(at, text)| format!("{text}\r\n  {}\n", footers[at % 2])).collect();

    let fitted = fit(&texts, &with_k(3)).unwrap();
    assert_grouped(&clusters(&fitted.outcome)[..60], 20);
    let ignored: Vec<_> = fitted.outcome.boilerplate.iter().map(|ignored| (&ignored.line, ignored.documents)).collect();
    assert_eq!(ignored, [(&footers[1], 45), (&footers[0], 45)]);
    assert_eq!(fitted.model.predict(&footers).unwrap().documents[0].cluster, None);

    let kept = fit(&texts[..40], &Settings { keep_boilerplate: true, ..with_k(2) }).unwrap().outcome;
    assert_eq!((clusters(&kept), kept.boilerplate.len()), ([0, 1].repeat(20), 0));
}

#[test]
fn examples_show_different_stories_before_retellings() {
    let texts = ["flood river town rain", "flood river town storm", "flood river town wind", "flood bank loan debt"];
    let settings = Settings { idf: newsclust::Idf::None, ..with_k(1) };
    let examples = fit(&texts, &settings).unwrap().outcome.clusters.remove(0).examples;
    assert_eq!((examples.len(), &*examples[1]), (4, "4"));
}

#[test]
fn labels_never_reach_the_clustering() {
    let unlabelled = ReadOptions { labels_from: newsclust::corpus::LabelSource::None, ..ReadOptions::default() };
    let [with, without] = [ReadOptions::default(), unlabelled]
        .map(|options| fit(Corpus::open(SAMPLE, &options).unwrap(), &with_k(7)).unwrap().outcome);
    assert_eq!(clusters(&with), clusters(&without));
    assert_eq!((with.scores.purity.is_some(), without.scores.purity), (true, None));
}

#[test]
fn a_cancelled_job_stops() {
    let progress = newsclust::Progress::default();
    progress.cancel();
    assert_error(newsclust::Job::new(&with_k(2), &progress).fit(&articles(&TOPICS, 5, 0)), &["cancelled"]);
}
