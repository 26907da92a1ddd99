//! `--stories`, through the command.
#![cfg(feature = "cli")]

mod common;

use std::collections::BTreeSet;

use common::{TOPICS, json, newsclust, random, stdout, words};
use rand::seq::SliceRandom;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A report on an event. All share the topic's words; those on one event share its names.
fn report(event: usize, seed: usize) -> String {
    let mut random = random((event * 1000 + seed) as u64);
    let names: Vec<_> = (0..8).map(|name| format!("event{event}name{name}")).collect();
    let own: Vec<_> = (0..8).map(|word| format!("event{event}report{seed}word{word}")).collect();
    let body = [words(&names.join(" "), 12, &mut random), words(TOPICS[event % 2], 8, &mut random), own.join(" ")];
    format!("{} {} {}\n{}", names[0], names[1], own[0], body.join(" "))
}

/// Forty events with one report each, which must stand alone.
fn hay() -> impl Iterator<Item = Value> {
    (100..140).map(|event| json!({"id": format!("hay{event}"), "text": report(event, 0), "date": "2024-03-05"}))
}

fn write(records: &[Value]) -> TempDir {
    let place = TempDir::new().unwrap();
    std::fs::write(
        place.path().join("feed.jsonl"),
        records.iter().map(|record| format!("{record}\n")).collect::<String>(),
    )
    .unwrap();
    place
}

fn run(records: impl IntoIterator<Item = Value>, flags: &str) -> Value {
    let place = write(&records.into_iter().chain(hay()).collect::<Vec<_>>());
    json(newsclust(&place, format!("--corpus feed.jsonl -k 2 --stories {flags}").trim()))
}

/// The ids in each story, between spaces.
fn stories(outcome: &Value) -> Vec<String> {
    let members = |story: &Value| {
        let members =
            outcome["documents"].as_array().unwrap().iter().filter(|document| document["story"] == story["id"]);
        let ids: BTreeSet<_> = members.map(|document| document["id"].as_str().unwrap()).collect();
        assert_eq!(story["size"], ids.len());
        Vec::from_iter(ids).join(" ")
    };
    outcome["stories"].as_array().unwrap().iter().map(members).collect()
}

/// The same text under the ids a, b, c… on these dates.
fn repeated(dates: &[Option<&str>]) -> Vec<Value> {
    ('a'..).zip(dates).map(|(id, date)| json!({"id": id, "text": report(0, 0), "date": date})).collect()
}

fn two_events() -> Vec<Value> {
    [
        ("c", 0, "2024-03-04T09:00:00+01:00", "Herald"),
        ("b", 0, "2024-03-04T08:00:00+00:00", "Courier"),
        ("a", 0, "2024-03-06T08:00:00+00:00", "Herald"),
        ("10", 1, "2024-03-05", "Herald"),
        ("9", 1, "2024-03-05", "Courier"),
    ]
    .iter()
    .enumerate()
    .map(|(seed, (id, event, date, source))| json!({"id": id, "text": report(*event, seed), "date": date, "source": source}))
    .collect()
}

#[test]
fn a_story_has_its_earliest_id_and_its_dates_sources_terms_and_topic() {
    let outcome = run(two_events(), "");
    assert_eq!(stories(&outcome), ["a b c", "10 9"]);
    let story = &outcome["stories"][0];
    // "b" and "c" are of the same instant.
    assert_eq!([&story["id"], &outcome["stories"][1]["id"]], ["b", "9"]);
    assert_eq!([&story["first"], &story["last"]], ["2024-03-04T08:00:00+00:00", "2024-03-06T08:00:00+00:00"]);
    assert_eq!(story["source_counts"], json!({"Courier": 1, "Herald": 2}));
    assert_eq!(story["cluster"], outcome["documents"][0]["cluster"]);
    assert!(story["headline"].as_str().unwrap().starts_with("event0name0 event0name1"));
    let terms: Vec<_> =
        story["top_terms"].as_array().unwrap().iter().map(|term| term["term"].as_str().unwrap()).collect();
    assert!(
        terms[..3].iter().all(|term| term.starts_with("event0name")) && !terms.join(" ").contains("report"),
        "{terms:?}"
    );
}

#[test]
fn stories_have_their_own_ids_though_articles_share_theirs() {
    let record = |(event, id)| json!({"id": id, "text": report(event, 0), "date": format!("2024-03-0{}", event + 1)});
    let records = [(0, "a"), (0, "b"), (1, "a"), (1, "c"), (2, "a#2"), (2, "d")].map(record);
    let outcome = run(records, "");
    let ids: Vec<_> = (0..6).map(|at| &outcome["documents"][at]["story"]).collect();
    assert_eq!(ids, ["a", "a", "a#3", "a#3", "a#2", "a#2"]);
}

#[test]
fn the_report_lists_the_largest_stories() {
    let place = write(&two_events().into_iter().chain(hay()).collect::<Vec<_>>());
    let report = stdout(newsclust(&place, "--corpus feed.jsonl -k 2 --stories"));
    for part in ["2 stories", "2024-03-04 to 2024-03-06", "Herald 2, Courier 1"] {
        assert!(report.contains(part), "{report} lacks {part}");
    }
}

#[test]
fn terms_count_though_they_are_too_rare_for_topics_or_unknown_to_the_model() {
    assert_eq!(stories(&run(two_events(), "--min-df 6")), ["a b c", "10 9"]);

    let (old, new) = (write(&hay().collect::<Vec<_>>()), write(&two_events()));
    stdout(newsclust(&old, "--corpus feed.jsonl -k 2 --save-model model"));
    let mut predict = newsclust(&new, "predict --corpus feed.jsonl --stories --model");
    predict.arg(old.path().join("model"));
    assert_eq!(stories(&json(predict)), ["a b c", "10 9"]);
}

#[test]
fn a_batch_with_no_term_at_all_has_no_story() {
    let (old, new) = (write(&hay().collect::<Vec<_>>()), write(&vec![json!({"text": "the of"}); 2]));
    stdout(newsclust(&old, "--corpus feed.jsonl -k 2 --language en --save-model model"));
    let mut predict = newsclust(&new, "predict --corpus feed.jsonl --stories --model");
    predict.arg(old.path().join("model"));
    assert_eq!(json(predict)["stories"], json!([]));
}

#[test]
fn no_gap_in_a_story_is_longer_than_story_days() {
    let dates = ["2024-03-01", "2024-03-08", "2024-03-15", "2024-03-23", "2024-03-24", "2025-03-01"].map(Some);
    for dedup in ["", "--dedup"] {
        assert_eq!(stories(&run(repeated(&dates), dedup)), ["a b c", "d e"]);
        assert_eq!(stories(&run(repeated(&dates), &format!("--story-days 8 {dedup}"))), ["a b c d e"]);
        assert_eq!(stories(&run(repeated(&dates), &format!("--story-days 1 {dedup}"))), ["d e"]);
    }
}

#[test]
fn undated_articles_join_a_story_but_bridge_no_gap() {
    let outcome = run(repeated(&[None, None, None, Some("2024-03-01"), Some("2025-03-01"), Some("2026-03-01")]), "");
    let stories = outcome["stories"].as_array().unwrap();
    assert!(stories.iter().all(|story| story["first"] == story["last"] && !story["first"].is_null()), "{stories:?}");
    assert!((0..3).all(|undated| ["d", "e", "f"].contains(&outcome["documents"][undated]["story"].as_str().unwrap())));
}

fn half_shared(id: &str) -> String {
    format!("ferry harbour rescue lifeboat gale {id}one {id}two {id}three {id}four {id}five")
}

#[test]
fn near_dates_count_in_favour() {
    // Among 42 articles the shared words weigh ln(102/6) and the others ln(102/5), so the cosine is 0.469.
    // One day stretches the distance by 2%, which leaves 0.459, and six days by 19%, which leaves 0.370.
    let record = |id: &str, date: &str| json!({"id": id, "text": half_shared(id), "date": date});
    let found = |date: &str, similarity: f64| {
        let records = [record("x", "2024-03-01"), record("y", date)];
        stories(&run(records, &format!("--story-similarity {similarity}"))).len()
    };
    assert_eq!([found("2024-03-02", 0.45), found("2024-03-02", 0.465)], [1, 0]);
    assert_eq!([found("2024-03-07", 0.36), found("2024-03-07", 0.38)], [1, 0]);
}

#[test]
fn one_outlet_on_both_sides_is_a_doubt_unless_it_is_the_only_one() {
    // The cosine is 0.469 again. An outlet with 2 of 42 articles stretches the distance by 38%, which leaves 0.267.
    let found = |second: &str, others: &str| {
        let record = |id: &str, source: &str| json!({"id": id, "text": half_shared(id), "source": source});
        let others = (100..140).map(|event| json!({"id": event, "text": report(event, 0), "source": others}));
        let place = write(&[record("x", "Herald"), record("y", second)].into_iter().chain(others).collect::<Vec<_>>());
        stories(&json(newsclust(&place, "--corpus feed.jsonl -k 2 --stories --story-similarity 0.4"))).len()
    };
    assert_eq!([found("Courier", "Post"), found("Herald", "Post"), found("Herald", "Herald")], [1, 0, 1]);
}

#[test]
fn copies_count_in_their_originals_story() {
    let mut records = two_events();
    records.push(json!({"id": "d", "text": report(0, 0), "date": "2024-03-03", "source": "Post"}));
    let outcome = run(records, "--dedup");
    assert_eq!(outcome["documents"][5]["duplicate_of"], "c");
    assert_eq!(stories(&outcome), ["a b c d", "10 9"]);
    assert_eq!(outcome["stories"][0]["id"], "d");
    assert_eq!(outcome["stories"][0]["source_counts"], json!({"Courier": 1, "Herald": 2, "Post": 1}));
}

#[test]
fn a_similarity_of_one_joins_only_the_same_text() {
    let records = two_events().into_iter().chain([json!({"id": "d", "text": report(0, 0)})]);
    assert_eq!(stories(&run(records, "--story-similarity 1")), ["c d"]);
}

#[test]
fn notices_that_share_only_a_form_are_no_story() {
    let notice = |firm: usize| {
        let figures = [10 + firm, 30 + firm, 200 + firm, 300 + firm];
        let [now, before, net, revenue] = figures;
        let text = format!(
            "Firm{firm} ticker{firm} quarter\nShare {now} cents against {before}, net {net}, revenue {revenue}"
        );
        json!({"id": firm, "text": text, "date": "2024-03-05"})
    };
    let again =
        json!({"id": "again", "text": notice(3)["text"].as_str().unwrap().replace("quarter", "corrects quarter")});
    assert_eq!(stories(&run((0..10).map(notice).chain([again]), "")), ["3 again"]);
}

#[test]
fn one_word_in_common_makes_no_story_of_tiny_texts() {
    let texts = ["Zinc tags", "Opera tags", "Sailing tags", "Zinc tags"];
    let records = ('a'..).zip(texts).map(|(id, text)| json!({"id": id, "text": text}));
    assert_eq!(stories(&run(records, "")), ["a d"]);
}

#[test]
#[cfg(feature = "chinese")]
fn chinese_headlines_make_a_story_in_either_script_and_its_terms_are_words() {
    let texts = ["台风登陆花莲，铁路全线停驶", "颱風登陸花蓮 鐵路停駛一天", "央行宣布降低存款利率半个百分点"];
    let records = ('a'..).zip(texts).map(|(id, text)| json!({"id": id, "text": text}));
    let outcome = run(records.chain((200..220).map(|event| json!({"text": report(event, 0)}))), "--language zh");
    assert_eq!(stories(&outcome), ["a b"]);
    let terms = outcome["stories"][0]["top_terms"].as_array().unwrap();
    let is_a_word = |term: &Value| texts.concat().contains(term["term"].as_str().unwrap());
    assert!(terms.len() >= 3 && terms.iter().all(is_a_word), "{terms:?}");
}

#[test]
fn the_dated_sample_has_stories_from_several_outlets() {
    let outcome = json(newsclust(env!("CARGO_MANIFEST_DIR"), "--corpus corpus/news.csv -k 4 --stories"));
    let is_the_rate_decision = |story: &&Value| story["id"] == "n01";
    let story = outcome["stories"].as_array().unwrap().iter().find(is_the_rate_decision).unwrap();
    assert_eq!(story["source_counts"], json!({"Evening Lantern": 1, "Harbour Post": 1, "Valley Courier": 1}));
}

#[test]
fn many_reprints_of_each_report_do_not_hide_the_other_reports() {
    let reprints = (0..600).map(|number| json!({"id": number, "text": report(0, number % 3)}));
    let outcome = run(reprints, "");
    assert_eq!((stories(&outcome).len(), &outcome["stories"][0]["size"]), (1, &json!(600)));
}

#[test]
fn stories_depend_neither_on_the_threads_nor_on_the_order() {
    // Each text mixes two events, so that many merges are close calls.
    let record = |number: usize| {
        let text = format!("{} {}", report(number % 97, number), report(number % 41, number + 1));
        json!({"id": number, "text": text, "date": format!("2024-03-{:02}", 1 + number % 23)})
    };
    let mut records: Vec<_> = (0..1100).map(record).collect();
    let outcome = run(records.clone(), "--threads 1");
    assert!(stories(&outcome).len() > 20);
    assert_eq!(outcome, run(records.clone(), "--threads 3"));
    records.shuffle(&mut random(1));
    assert_eq!(stories(&outcome), stories(&run(records, "")));
}
