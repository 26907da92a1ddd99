//! Models of format 1, saved by version 0.1.0 beside what they then predicted.
#![cfg(feature = "cli")]

mod common;

use common::*;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");

#[test]
fn each_model_predicts_as_it_did() {
    for (name, input) in [
        ("english", "SAMPLE"),
        ("simplified", "CHINESE_SAMPLE"),
        ("traditional", "traditional.jsonl"),
        ("matrix", "matrix.mtx"),
        ("points", "points.csv"),
    ] {
        let then = std::fs::read_to_string(format!("{FIXTURES}/{name}.json")).unwrap();
        let then: serde_json::Value = serde_json::from_str(&then).unwrap();
        let now = json(newsclust(FIXTURES, &format!("predict --model {name}.model {input}")));
        // Text is now split better, so an article may lie at another distance.
        let is_text = !["matrix", "points"].contains(&name);
        let fields = if is_text { &["id", "cluster"][..] } else { &["id", "cluster", "distance", "runner_up"] };
        let places = |prediction: &serde_json::Value| -> Vec<Vec<_>> {
            let documents = prediction["documents"].as_array().unwrap().iter();
            documents.map(|one| fields.iter().map(|&field| one[field].clone()).collect()).collect()
        };
        assert_eq!(places(&now), places(&then), "{name}");
    }
}

#[test]
fn text_that_is_split_as_before_lies_where_it_did() {
    let then = std::fs::read_to_string(format!("{FIXTURES}/english.json")).unwrap();
    let (then, now) =
        (serde_json::from_str(&then).unwrap(), json(newsclust(FIXTURES, "predict --model english.model SAMPLE")));
    let distances = |prediction: serde_json::Value| -> Vec<_> {
        prediction["documents"].as_array().unwrap().iter().map(|one| one["distance"].clone()).collect()
    };
    assert_eq!(distances(now), distances(then));
}

#[test]
#[cfg(feature = "chinese")]
fn a_traditional_model_reads_simplified_text() {
    let model = format!("{FIXTURES}/traditional.model");
    let place = folder([("both.jsonl", "{\"text\":\"氣象署發布豪雨警報\"}\n{\"text\":\"气象署发布豪雨警报\"}\n")]);
    let mut command = newsclust(&place, "predict both.jsonl --model");
    command.arg(model);
    let documents = &json(command)["documents"];
    assert!(documents[0]["distance"].is_number());
    assert_eq!(documents[0]["distance"], documents[1]["distance"]);
}
