//! The choice of k, and of subtopics.

mod common;

use common::*;
use newsclust::{Corpus, Input, Job, Outcome, Progress, ReadOptions, Settings, fit};

fn auto<'a>(input: impl Into<Input<'a>>) -> Outcome {
    fit(input, &Settings::default()).unwrap().outcome
}

/// Twelve words that belong to this number alone.
fn subject(number: usize) -> String {
    (0..12).map(|word| format!("w{number}x{word}")).collect::<Vec<_>>().join(" ")
}

fn on_subjects(subjects: &[String], each: usize) -> Vec<String> {
    articles(&subjects.iter().map(String::as_str).collect::<Vec<_>>(), each, 0)
}

fn suggested<'a>(input: impl Into<Input<'a>>) -> Vec<usize> {
    let (sweep, _) = Job::new(&Settings::default(), &Progress::default()).sweep(input, 2..=6).unwrap();
    assert_eq!(sweep.runs.iter().map(|run| run.k).collect::<Vec<_>>(), [2, 3, 4, 5, 6]);
    sweep.suggested
}

#[test]
fn a_sweep_suggests_the_true_k_and_nothing_for_noise() {
    assert_eq!(suggested(points(&blobs(&CORNERS)))[0], 4);
    assert_eq!(suggested(points(&blobs(&[[0.0, 0.0]; 12]))), [0_usize; 0]);
    assert_eq!(suggested(&articles(&TOPICS, 14, 0))[0], 4);
    assert_eq!(suggested(&articles(&[&TOPICS.join(" ")], 100, 0)), [0_usize; 0]);
}

#[test]
fn with_no_k_each_subject_becomes_a_topic() {
    for count in [2, 3, 7, 13] {
        let outcome = auto(&on_subjects(&(0..count).map(subject).collect::<Vec<_>>(), 12));
        assert_eq!((outcome.settings.k, outcome.sweep.as_ref().unwrap().suggested[0]), (Some(count), count));
        assert_grouped(&clusters(&outcome), 12);
    }
}

#[test]
fn the_choice_reaches_past_a_hundred() {
    let k = auto(&on_subjects(&(0..120).map(subject).collect::<Vec<_>>(), 5)).clusters.len();
    assert!((108..=140).contains(&k), "{k}");
}

#[test]
fn points_get_as_many_clusters_as_they_have_blobs() {
    let grid: Vec<[f64; 2]> = (0..18).map(|at| [at % 6, at / 6].map(|place| 6.0 * f64::from(place))).collect();
    for centres in [&CORNERS[..2], &CORNERS[..3], &grid] {
        assert_grouped(&clusters(&auto(points(&blobs(centres)))), 25);
    }
}

#[test]
fn the_samples_get_about_as_many_topics_as_they_have_labels() {
    for sample in [SAMPLE, CHINESE_SAMPLE] {
        let k = auto(Corpus::open(sample, &ReadOptions::default()).unwrap()).clusters.len();
        assert!((4..=7).contains(&k), "{sample}: {k}");
    }
}

#[test]
fn a_small_topic_keeps_its_cluster_beside_a_large_one() {
    let texts = [articles(&TOPICS[..1], 190, 0), articles(&TOPICS[1..2], 10, 0)].concat();
    for seed in 0..3 {
        let outcome = fit(&texts, &Settings { seed, ..with_k(2) }).unwrap().outcome;
        assert_eq!(clusters(&outcome), [vec![0; 190], vec![1; 10]].concat());
    }
}

#[test]
fn more_topics_than_one_pass_holds_are_neither_halved_nor_joined() {
    let texts = on_subjects(&(0..80).map(subject).collect::<Vec<_>>(), 5);
    let found = clusters(&fit(&texts, &with_k(80)).unwrap().outcome);
    let purity = newsclust::Agreement::of(found.into_iter().zip((0..400).map(|at| at / 5))).unwrap().purity;
    assert!(purity >= 0.9, "{purity}");
}

#[test]
fn the_chosen_k_gives_the_fit_that_asking_for_it_would() {
    let open = || Corpus::open(SAMPLE, &ReadOptions::default()).unwrap();
    let chosen = auto(open());
    assert_eq!(clusters(&chosen), clusters(&fit(open(), &with_k(chosen.clusters.len())).unwrap().outcome));
}

#[test]
fn the_smallest_inputs_get_a_k() {
    let texts = articles(&TOPICS, 1, 0);
    for (count, k) in [(2, 2), (3, 2)] {
        assert_eq!(auto(&texts[..count]).clusters.len(), k);
        assert_eq!(auto(points(&[[0.0], [1.0], [5.0]][..count])).clusters.len(), k);
    }
    for count in [1, 9] {
        assert_eq!(auto(points(&vec![[1.0]; count])).clusters.len(), 1);
    }
}

#[test]
fn a_merge_gets_at_least_as_many_clusters_as_it_must_leave() {
    let outcome =
        fit(&articles(&TOPICS, 10, 0), &Settings { merge_to: Some(6), ..Settings::default() }).unwrap().outcome;
    assert!(outcome.settings.k >= Some(6) && outcome.clusters.len() == 6);
}

#[test]
fn a_topic_divides_as_far_as_its_subjects_go_and_a_plain_one_stays_whole() {
    let sports: Vec<String> = (0..3).map(|sport| format!("{} {}", TOPICS[0], subject(sport))).collect();
    let texts = [on_subjects(&sports, 30), articles(&TOPICS[1..2], 80, 0)].concat();
    let fitted = fit(&texts, &Settings { subtopics: true, ..with_k(2) }).unwrap();
    let counts = fitted.outcome.clusters.iter().map(|cluster| cluster.subtopics.as_ref().unwrap().len());
    assert_eq!(counts.collect::<Vec<_>>(), [3, 0]);
    let subtopics: Vec<u32> = fitted.outcome.documents[..90].iter().map(|one| one.subtopic.unwrap()).collect();
    assert_grouped(&subtopics, 30);
    let predicted = fitted.model.predict(&texts[..90]).unwrap().documents;
    assert_eq!(predicted.iter().map(|one| one.subtopic.unwrap()).collect::<Vec<_>>(), subtopics);
}

#[test]
fn a_small_topic_is_not_divided_by_chance() {
    let mut random = random(0);
    let texts: Vec<String> = (0..160).map(|at| words(TOPICS[at % 4], 6, &mut random)).collect();
    let clusters = fit(&texts, &Settings { subtopics: true, ..with_k(4) }).unwrap().outcome.clusters;
    assert_eq!(clusters.iter().map(|cluster| cluster.subtopics.as_ref().unwrap().len()).collect::<Vec<_>>(), [0; 4]);
}

#[cfg(feature = "cli")]
#[test]
fn the_report_says_why_and_names_a_coarser_and_a_finer_k() {
    let report = stdout(newsclust(SAMPLE, "--corpus SAMPLE"));
    let line = report.lines().find(|line| line.starts_with("Chose k = ")).unwrap();
    assert!(["modularity", "stability", "(coarser)", "(finer)"].iter().all(|part| line.contains(part)), "{line}");
}

#[cfg(feature = "cli")]
#[test]
fn other_topics_are_found_beside_the_users_own() {
    let table = format!("text\n{}\n", articles(&TOPICS, 15, 0).join("\n"));
    let place = folder([("news.csv", &*table), ("topics.txt", "Space: rocket, orbit\n")]);
    let arguments = "news.csv --topics topics.txt -k auto";
    let found = json(newsclust(&place, arguments));
    let sizes: Vec<_> = found["clusters"].as_array().unwrap().iter().map(|cluster| &cluster["size"]).collect();
    assert_eq!(found["clusters"][0]["name"], "Space");
    assert_eq!(sizes, [15; 4]);
    assert!(stdout(newsclust(&place, arguments)).contains("3 on other subjects joined the 1 topic that you gave"));
}

#[cfg(feature = "cli")]
#[test]
fn the_choice_and_the_subtopics_are_the_same_on_any_number_of_threads() {
    let on = |threads| json(newsclust(SAMPLE, &format!("CHINESE_SAMPLE --subtopics --threads {threads}")));
    assert_eq!(on(1), on(3));
}
