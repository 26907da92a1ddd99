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
        let places = |prediction: &serde_json::Value| -> Vec<_> {
            let documents = prediction["documents"].as_array().unwrap().iter();
            documents.map(|one| ["id", "cluster", "distance", "runner_up"].map(|field| one[field].clone())).collect()
        };
        assert_eq!(places(&now), places(&then), "{name}");
    }
}
