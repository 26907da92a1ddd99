//! Saving, opening, predicting and refitting.

mod common;

use common::*;
use newsclust::{Assignment, Corpus, Input, Job, Model, Points, Progress, ReadOptions, Settings, Start, fit};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Saved from `corpus/english` at k = 5. Every later version must open it.
const FORMAT_1: &[u8] = include_bytes!("fixtures/format-1/english.model");

fn places(documents: &[Assignment]) -> Vec<(Option<u32>, Option<f64>)> {
    documents.iter().map(|document| (document.cluster, document.distance)).collect()
}

#[test]
fn a_saved_model_repeats_its_fit_on_every_kind_of_input() {
    let rows: Vec<[f64; 3]> = (1..40).map(|at| [f64::from(at % 7), f64::from(at % 3), f64::from(at)]).collect();
    let inputs: [&dyn Fn() -> Input<'static>; 4] = [
        &|| Corpus::open(SAMPLE, &ReadOptions::default()).unwrap().into(),
        &|| Corpus::open(CHINESE_SAMPLE, &ReadOptions::default()).unwrap().into(),
        &|| matrix(&rows.iter().map(|row| row.to_vec()).collect::<Vec<_>>()).into(),
        &|| points(&rows).into(),
    ];
    let settings = Settings {
        stop_words: vec!["minister".into()],
        user_dict: vec!["市场份额".into()],
        tf: newsclust::Tf::Log,
        ..with_k(5)
    };
    for input in inputs {
        let fit = fit(input(), &settings).unwrap();
        let bytes = fit.model.to_bytes().unwrap();
        let opened = Model::from_bytes(&bytes).unwrap();
        assert_eq!(places(&opened.predict(input()).unwrap().documents), places(&fit.outcome.documents));
        assert_eq!(opened.to_bytes().unwrap(), bytes);
    }
}

#[test]
fn an_article_goes_to_the_same_place_alone_as_in_a_batch() {
    let model = fit(&articles(&TOPICS, 10, 0), &with_k(4)).unwrap().model;
    let new = articles(&[&TOPICS.join(" ")], 300, 1);
    let batch = model.predict(&new).unwrap().documents;
    for at in [0, 150, 299] {
        let alone = model.predict(&new[at..=at]).unwrap().documents;
        assert_eq!((places(&alone), alone[0].runner_up), (places(&batch[at..=at]), batch[at].runner_up));
        assert!(alone[0].runner_up.is_some() && alone[0].runner_up != alone[0].cluster);
    }
}

#[test]
fn unseen_words_and_other_kinds_of_input_get_no_cluster() {
    let model = Model::from_bytes(FORMAT_1).unwrap();
    let unseen = &model.predict(&["zebra xylophone"]).unwrap().documents[0];
    assert_eq!((unseen.cluster, unseen.reason), (None, Some("no usable term")));
    assert_error(model.predict(points(&[[1.0]])), &["fitted on articles", "points"]);
    assert_error(
        fit(points(&[[1.0]]), &with_k(1)).unwrap().model.predict(points(&[[1.0, 2.0]])),
        &["1 columns", "has 2"],
    );
}

#[test]
fn the_format_1_fixture_opens_and_predicts_as_it_did() {
    let model = Model::from_bytes(FORMAT_1).unwrap();
    let news = ["The coach praised his players after the final match", "Doctors gave patients the vaccine in hospital"];
    let found = places(&model.predict(&news).unwrap().documents);
    for ((cluster, distance), expected) in found.into_iter().zip([(3, 1.229360), (1, 1.229804)]) {
        assert_eq!(cluster, Some(expected.0));
        assert_near(distance.unwrap(), expected.1);
    }
}

#[test]
fn damaged_and_newer_models_are_refused() {
    for length in [0, 7, 100, FORMAT_1.len() / 2, FORMAT_1.len() - 1] {
        assert_error(Model::from_bytes(&FORMAT_1[..length]), &["not a whole newsclust model", "truncated"]);
    }
    let mut changed = FORMAT_1.to_vec();
    *changed.last_mut().unwrap() ^= 1;
    assert_error(Model::from_bytes(&changed), &["checksum"]);

    let mut newer = FORMAT_1.to_vec();
    let key = br#"\"format\":"#;
    newer[memchr::memmem::find(FORMAT_1, key).unwrap() + key.len()] = b'7';
    assert_error(Model::from_bytes(&newer), &["format 7", "upgrade"]);
}

#[test]
fn any_flipped_bit_in_a_saved_model_is_refused() {
    let bytes = fit(&["goal match", "bank rates"], &Settings { language: "none".parse().unwrap(), ..with_k(2) });
    let mut bytes = bytes.unwrap().model.to_bytes().unwrap();
    for bit in 0..8 * bytes.len() {
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(Model::from_bytes(&bytes).is_err(), "bit {bit}");
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
    assert!(Model::from_bytes(&bytes).is_ok());
}

#[test]
fn a_far_off_point_is_named() {
    let mut rows: Vec<[f64; 2]> = (0..30).map(|at| [f64::from(at % 3), f64::from(at) / 100.0]).collect();
    rows[17][1] = 9.97e36;
    assert_error(fit(points(&rows), &with_k(3)), &["row 18", "9.97e36"]);
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_changed_header_gives_an_error_or_a_working_model(at in 0..3000usize, digit in b'0'..=b'9') {
        let mut bytes = FORMAT_1.to_vec();
        let at = at + bytes[at..].iter().position(u8::is_ascii_digit).unwrap();
        bytes[at] = digit;
        if let Ok(model) = Model::from_bytes(&bytes) {
            let cluster = model.predict(&["hospital patients"]).unwrap().documents[0].cluster;
            prop_assert!(cluster.is_some_and(|cluster| (cluster as usize) < model.k()));
        }
    }
}

#[test]
fn surviving_topics_keep_their_numbers_and_a_new_one_takes_a_free_number() {
    let yesterday = fit(&articles(&TOPICS[..3], 12, 0), &with_k(3)).unwrap();
    assert_eq!(clusters(&yesterday.outcome), [[0; 12], [1; 12], [2; 12]].concat());
    let refit = |k, today: &[String]| {
        Job::new(&with_k(k), &Progress::default()).start(Start::Model(&yesterday.model)).fit(today)
    };

    let today = [articles(&TOPICS[3..], 30, 1), articles(&TOPICS[2..3], 20, 1), articles(&TOPICS[..1], 10, 1)].concat();
    assert_eq!(clusters(&refit(3, &today).unwrap().outcome), [vec![1; 30], vec![2; 20], vec![0; 10]].concat());
    let all = articles(&[TOPICS[3], TOPICS[2], TOPICS[1], TOPICS[0]], 10, 2);
    assert_eq!(clusters(&refit(4, &all).unwrap().outcome), [[3; 10], [2; 10], [1; 10], [0; 10]].concat());
    assert_error(refit(2, &all), &["3 clusters", "k is 2"]);
}

/// Three groups, each far out along one axis, with the axes in `order`.
fn named(names: &str, order: [usize; 3]) -> Points {
    let rows = [[9.0, 0.0, 0.0], [8.0, 0.0, 1.0], [0.0, 9.0, 0.0], [1.0, 8.0, 0.0], [0.0, 0.0, 9.0], [0.0, 1.0, 8.0]];
    let columns = (!names.is_empty()).then(|| names.split(',').map(String::from).collect());
    Points { columns, ..points(&rows.map(|row| order.map(|at| row[at]))) }
}

#[test]
fn points_meet_a_model_by_name_if_both_have_names_and_else_by_position() {
    for (fitted_on, given, order) in [
        ("x,y,top speed", "y,top speed,x", [1, 2, 0]),
        ("x,y,top speed", "Top_Speed,X,Y", [2, 0, 1]),
        ("x,X,z", "X,z,x", [1, 2, 0]),
        ("x,x,z", "x,x,z", [0, 1, 2]),
        ("x,y,z", "", [0, 1, 2]),
        ("", "z,x,y", [0, 1, 2]),
    ] {
        let first = fit(named(fitted_on, [0, 1, 2]), &with_k(3)).unwrap();
        let model = Model::from_bytes(&first.model.to_bytes().unwrap()).unwrap();
        assert_eq!(places(&model.predict(named(given, order)).unwrap().documents), places(&first.outcome.documents));
        let refit = Job::new(&with_k(3), &Progress::default()).start(Start::Model(&model)).fit(named(given, order));
        assert_eq!(clusters(&refit.unwrap().outcome), clusters(&first.outcome), "{given}");
    }
}

#[test]
fn points_with_other_names_than_the_models_are_refused() {
    for (fitted_on, given, message) in
        [("x,y,z", "x,w,z", r#"missing: "y"; extra: "w""#), ("x,x,z", "z,x,x", "each of the model's names once")]
    {
        let model = fit(named(fitted_on, [0, 1, 2]), &with_k(3)).unwrap().model;
        assert_error(model.predict(named(given, [0, 1, 2])), &[message]);
        let refit = Job::new(&with_k(3), &Progress::default()).start(Start::Model(&model)).fit(named(given, [0, 1, 2]));
        assert_error(refit, &[message]);
    }
}
