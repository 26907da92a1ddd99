//! Topics' names, and the user's own topics.

mod common;

use common::*;
use newsclust::{Job, Model, NamedTopic, Progress, Settings, Start, fit};

fn topic(name: &str, words: &str) -> NamedTopic {
    NamedTopic { name: name.to_owned(), words: words.split(", ").map(str::to_owned).collect() }
}

fn with_topics(k: Option<usize>, topics: &[NamedTopic]) -> Settings {
    Settings { k, topics: topics.to_vec(), ..Settings::default() }
}

/// Each topic's articles, with a sentence of its own in the middle of each.
fn with_sentences(sentences: [&str; 2]) -> Vec<String> {
    let mut random = random(0);
    let mut article = |at: usize| {
        format!("{}. {} {}", words(TOPICS[at], 5, &mut random), sentences[at], words(TOPICS[at], 5, &mut random))
    };
    (0..40).map(|at| article(at / 20)).collect()
}

#[test]
fn names_hold_phrases_as_the_corpus_writes_them() {
    let texts = with_sentences([
        "Then the Supreme Court, and again the Supreme Court.",
        "On the minimum wage, or the minimum wage.",
    ]);
    let model = fit(&texts, &with_k(2)).unwrap().model;
    assert!(
        model.names()[0].starts_with("Supreme Court, ") && model.names()[1].starts_with("minimum wage, "),
        "{:?}",
        model.names()
    );
}

#[test]
fn a_name_neither_stops_inside_a_long_title_nor_takes_in_the_outlet() {
    let text = |(at, filler): (usize, &str)| match at % 2 {
        0 => format!("{filler}. We met Deputy Harbour Master Quill, and Quill left, said Gazette staff"),
        _ => format!("{filler}. More in Gazette Motoring, on cars"),
    };
    let fillers = "apple brick cloud drum eagle flute grape hinge igloo jewel kettle lemon mango nickel olive pearl";
    let texts: Vec<String> = fillers.split(' ').enumerate().map(text).collect();
    let settings = Settings { keep_boilerplate: true, ..with_k(2) };
    let names = fit(&texts, &settings).unwrap().model.names().join(" | ");
    assert!(names.starts_with("Quill, ") || names.starts_with("Master Quill, "), "{names}");
    assert!(
        names.contains("Motoring") && !names.contains("Gazette") && !names.contains("Harbour Master Quill"),
        "{names}"
    );
}

#[test]
fn no_name_repeats_a_word_or_another_name() {
    let settings = Settings { top: 0, ..with_k(12) };
    let model = fit(&articles(&TOPICS[..2], 30, 0), &settings).unwrap().model;
    let distinct = |items: Vec<&str>| items.iter().collect::<std::collections::BTreeSet<_>>().len() == items.len();
    assert!(distinct(model.names().iter().map(String::as_str).collect()));
    for name in model.names() {
        assert!(
            !name.starts_with("Topic") && distinct(name.split([',', ' ']).filter(|word| !word.is_empty()).collect()),
            "{name}"
        );
    }
}

#[test]
fn the_users_topics_come_first_and_others_are_found_beside_them() {
    let (texts, own) =
        (articles(&TOPICS, 15, 0), [topic("Space", "rockets, Lunar Probe"), topic("Money", "inflation")]);
    for k in [Some(4), None] {
        let fit = fit(&texts, &with_topics(k, &own)).unwrap();
        let found = clusters(&fit.outcome);
        assert_grouped(&found, 15);
        assert_eq!(
            (found[45], found[15], &fit.model.names()[..2]),
            (0, 1, &["Space".to_owned(), "Money".to_owned()][..])
        );
        let again = Model::from_bytes(&fit.model.to_bytes().unwrap()).unwrap().predict(&texts).unwrap().documents;
        assert!(
            again.iter().zip(&fit.outcome.documents).all(|(a, b)| (a.cluster, a.distance) == (b.cluster, b.distance))
        );
    }
}

#[test]
fn a_topic_that_matches_nothing_keeps_its_number_and_stays_empty() {
    let own = [topic("Sport", "goal, cricket"), topic("Weather", "blizzard"), topic("Money", "bank")];
    let fit = fit(&articles(&TOPICS[..2], 10, 0), &with_topics(Some(3), &own)).unwrap();
    assert_eq!(fit.outcome.clusters.iter().map(|cluster| cluster.size).collect::<Vec<_>>(), [10, 0, 10]);
    let without =
        newsclust::fit(&articles(&TOPICS[..2], 10, 0), &with_topics(Some(2), &[own[0].clone(), own[2].clone()]));
    assert_near(
        fit.outcome.scores.calinski_harabasz.unwrap(),
        without.unwrap().outcome.scores.calinski_harabasz.unwrap(),
    );
    let warnings: Vec<String> = fit.outcome.remarks.warnings.iter().map(ToString::to_string).collect();
    assert!(
        warnings.len() == 2
            && warnings[0].contains("\"cricket\"")
            && warnings[1].contains("\"Weather\" matches no article")
    );
    let model = Model::from_bytes(&fit.model.to_bytes().unwrap()).unwrap();
    let documents = model.predict(&articles(&TOPICS[..2], 5, 1)).unwrap().documents;
    assert!(documents.iter().all(|document| document.cluster != Some(1) && document.runner_up != Some(1)));
    newsclust::report::html::write(&fit, std::io::sink()).unwrap();
    newsclust::report::svg::map(&fit, std::io::sink()).unwrap();
    let unmatched = with_topics(Some(2), &[topic("A", "blizzard"), topic("B", "monsoon")]);
    assert_error(newsclust::fit(&articles(&TOPICS, 5, 0), &unmatched), &["no article holds a word"]);
}

#[test]
fn the_users_names_survive_a_refit() {
    let own = with_topics(Some(3), &[topic("Money", "bank")]);
    let before = fit(&articles(&TOPICS[..3], 12, 0), &own).unwrap().model;
    let today = articles(&[TOPICS[2], TOPICS[1], TOPICS[0]], 14, 1);
    let after = Job::new(before.settings(), &Progress::default()).start(Start::Model(&before)).fit(&today).unwrap();
    assert_eq!((after.model.names(), after.outcome.gone.as_ref().unwrap().len()), (before.names(), 0));
    assert_eq!(clusters(&after.outcome), [[2; 14], [0; 14], [1; 14]].concat());
}

#[test]
fn a_topic_whose_number_the_user_takes_lives_on_under_another() {
    let texts = articles(&TOPICS[..3], 12, 0);
    let before = fit(&texts, &with_k(3)).unwrap().model;
    let own = with_topics(Some(3), &[topic("Money", "bank")]);
    let after = Job::new(&own, &Progress::default()).start(Start::Model(&before)).fit(&texts).unwrap();
    assert_eq!(after.model.names(), ["Money", &before.names()[0], &before.names()[2]]);
    assert!(
        after.outcome.gone.unwrap().is_empty()
            && after.outcome.clusters.iter().all(|cluster| cluster.new == Some(false))
    );
}

#[test]
fn a_word_counts_though_it_is_also_a_line_of_boilerplate() {
    let texts: Vec<String> = articles(&TOPICS[..2], 20, 0).iter().map(|text| format!("{text}\nbank")).collect();
    let outcome =
        fit(&texts, &with_topics(Some(2), &[topic("Sport", "goal"), topic("Money", "bank")])).unwrap().outcome;
    assert_eq!((&*outcome.boilerplate[0].line, outcome.clusters[1].size), ("bank", 20));
}

#[cfg(feature = "cli")]
mod through_the_command {
    use std::fs;

    use super::*;

    fn corpus() -> String {
        articles(&TOPICS, 10, 0).iter().map(|text| format!("{{\"text\": \"{text}\"}}\n")).collect()
    }

    fn found(outcome: &serde_json::Value) -> Vec<u64> {
        outcome["documents"].as_array().unwrap().iter().map(|document| document["cluster"].as_u64().unwrap()).collect()
    }

    #[test]
    fn saved_topics_give_the_same_fit_and_joined_lines_give_one_topic() {
        let place = folder([("news.jsonl", corpus())]);
        let first = json(newsclust(&place, "news.jsonl -k 4 --save-topics topics.txt"));
        let again = json(newsclust(&place, "news.jsonl --topics topics.txt --save-topics topics.txt"));
        assert_eq!((found(&again), &again["clusters"][3]["name"]), (found(&first), &first["clusters"][3]["name"]));

        let saved = fs::read_to_string(place.path().join("topics.txt")).unwrap();
        let lines: Vec<&str> = saved.lines().filter(|line| !line.starts_with('#')).collect();
        fs::write(place.path().join("topics.txt"), format!("{}\n{} {}\n{}", lines[0], lines[1], lines[2], lines[3]))
            .unwrap();
        assert_eq!(
            found(&json(newsclust(&place, "news.jsonl --topics topics.txt"))),
            [[0; 10], [1; 10], [1; 10], [2; 10]].concat()
        );
    }

    #[test]
    fn a_file_that_is_updated_keeps_its_comments_and_gains_the_new_topics() {
        let written = "# For the desk\nMoney：bank\n# Ask about this one\nSport: goal\n";
        let place = folder([("news.jsonl", corpus()), ("topics.txt", written.to_owned())]);
        stdout(newsclust(&place, "news.jsonl -k 4 --topics topics.txt --save-topics topics.txt"));
        let saved = fs::read_to_string(place.path().join("topics.txt")).unwrap();
        assert!(saved.starts_with(written) && saved.lines().count() == 6, "{saved}");
    }

    #[test]
    fn a_file_from_notepad_or_with_chinese_punctuation_works() {
        let typed = "\u{FEFF}# 栏目\r\n\r\n=太空：rocket、orbit，comet\r\n其他 : goal, bank；doctor,\r\n";
        let utf16: Vec<u8> = typed.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let place = folder([("news.jsonl", corpus().into_bytes()), ("8.txt", typed.into()), ("16.txt", utf16)]);
        for file in ["8.txt", "16.txt"] {
            let outcome = json(newsclust(&place, &format!("news.jsonl --topics {file} --csv out.csv")));
            assert_eq!(
                (found(&outcome), &outcome["clusters"][0]["name"]),
                ([vec![1; 30], vec![0; 10]].concat(), &"=太空".into())
            );
            assert!(fs::read_to_string(place.path().join("out.csv")).unwrap().contains(",'=太空,"));
        }
    }

    #[test]
    fn a_bad_line_is_named_and_one_topic_alone_names_k() {
        for (text, status, message) in [
            ("A: goal\n\nB bank", 1, "topics.txt, line 3: there is no colon"),
            ("A: goal\nB:", 1, "line 2: \"B\" has no words"),
            ("A: goal\na: bank", 1, "line 2: the name \"a\" is used twice"),
            ("# nothing", 1, "there is no topic"),
            ("A: goal", 2, "larger -k"),
        ] {
            let place = folder([("news.jsonl", corpus()), ("topics.txt", text.to_owned())]);
            assert_fails(newsclust(&place, "news.jsonl --topics topics.txt"), status, message);
        }
    }
}
