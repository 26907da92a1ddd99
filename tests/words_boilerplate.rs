//! Which recurring text is ignored, and which is the subject.

mod common;

use common::*;
use newsclust::{Outcome, fit};

const NOTICE: &str = "Readers may copy this page for private study provided that every copy names the publisher, keeps \
    its legal wording intact, omits photographs, avoids resale, respects trademarks, credits authors and follows local law";

fn ignored(outcome: &Outcome) -> Vec<(&str, usize)> {
    outcome.boilerplate.iter().map(|ignored| (ignored.line.as_str(), ignored.documents)).collect()
}

/// Words that no other call gives.
fn rare_words(count: usize, seed: usize, capital: &str) -> Vec<String> {
    let letters = |number: usize| number.to_string().bytes().map(|digit| char::from(digit + 50)).collect::<String>();
    (0..count).map(|at| format!("{capital}{}q", letters(seed * 100 + at))).collect()
}

/// Twenty headlines on each of three topics.
fn headlines(ending: impl Fn(usize) -> &'static str) -> Vec<String> {
    let mut random = random(3);
    (0..60).map(|at| words(TOPICS[at / 20], 6, &mut random) + ending(at)).collect()
}

#[test]
fn a_reprinted_story_stays_whatever_surrounds_it() {
    let story = (0..4).map(|seed| words(TOPICS[2], 35, &mut random(seed))).collect::<Vec<_>>().join("\n");
    for teaser_first in [false, true] {
        let mut texts = articles(&TOPICS[..3], 27, 0);
        texts.splice(
            74..,
            (0..7).map(|copy| {
                let teaser = format!(
                    "{} {}",
                    words(TOPICS[copy % 2], 18, &mut random(copy as u64)),
                    rare_words(4, copy, "z").join(" ")
                );
                if teaser_first { format!("{teaser}\n{story}") } else { format!("{story}\n{teaser}") }
            }),
        );
        let outcome = fit(&texts, &with_k(3)).unwrap().outcome;
        assert_eq!(ignored(&outcome), []);
        assert_grouped(&clusters(&outcome), 27);
    }
}

#[test]
fn the_fixed_prose_of_a_notice_stays() {
    let forms = [
        "The board declares a dividend\nPayable to holders of record",
        "Results from the county league\nHome teams come first",
    ];
    let notice = |at: usize| {
        let entries: Vec<_> = rare_words(8, at, "Z").iter().map(|name| format!("{name} {at}")).collect();
        format!("{}\n{}", forms[at / 20], entries.join(", "))
    };
    let outcome = fit(&(0..40).map(notice).collect::<Vec<_>>(), &with_k(2)).unwrap().outcome;
    assert_eq!(ignored(&outcome), []);
    assert_grouped(&clusters(&outcome), 20);
}

#[test]
fn a_long_notice_under_short_articles_is_ignored() {
    for (every, holders) in [(2, 30), (6, 10)] {
        let texts: Vec<_> = (0..60)
            .map(|at| {
                let own = format!(
                    "{} {}",
                    words(TOPICS[at / 20], 12, &mut random(at as u64)),
                    rare_words(2, at, "z").join(" ")
                );
                if at % every == 0 { format!("{own}\n{NOTICE}") } else { own }
            })
            .collect();
        let outcome = fit(&texts, &with_k(3)).unwrap().outcome;
        assert_eq!(ignored(&outcome), [(NOTICE, holders)]);
        assert_grouped(&clusters(&outcome), 20);
    }
}

#[test]
fn outlets_at_the_end_of_headlines_are_ignored_listed_and_not_shown() {
    let texts = headlines(|at| [" - Otter Valley Bugle", " | Heron Coast Dispatch", " (Lark Press Agency)"][at % 3]);
    let outcome = fit(&texts, &with_k(3)).unwrap().outcome;
    assert_eq!(
        ignored(&outcome),
        [("(Lark Press Agency)", 20), ("Heron Coast Dispatch", 20), ("Otter Valley Bugle", 20)]
    );
    assert_grouped(&clusters(&outcome), 20);
    assert!(outcome.documents.iter().map(|document| &document.headline).eq(&headlines(|_| "")));
}

#[test]
fn a_widespread_outlet_is_ignored_even_after_a_shorter_headline() {
    let mut texts = headlines(|_| "");
    texts.extend(rare_words(30, 1, "Z").iter().map(|tag| format!("{tag} - Otter Valley Evening Bugle Online")));
    assert_eq!(ignored(&fit(&texts, &with_k(3)).unwrap().outcome), [("Otter Valley Evening Bugle Online", 30)]);
}

#[test]
fn an_ending_that_headlines_also_speak_of_is_a_subject() {
    let texts = headlines(|at| match at {
        ..6 => " - Polar Cup",
        6..14 => " at the Polar Cup",
        _ => "",
    });
    assert_eq!(ignored(&fit(&texts, &with_k(3)).unwrap().outcome), []);
}

#[test]
fn a_headline_after_its_outlet_is_no_ending() {
    let mut texts = headlines(|_| "");
    texts.extend(
        ["Otter", "Heron", "Lark", "Wren", "Stoat", "Vole"]
            .map(|name| format!("{name} Post | Comet probe reaches lunar orbit")),
    );
    assert_eq!(ignored(&fit(&texts, &with_k(3)).unwrap().outcome), []);
}

/// Each file is a batch of its own, as each line of a slow pipe is.
#[test]
#[cfg(feature = "cli")]
fn a_footer_is_found_however_the_documents_arrive() {
    let mut texts = articles(&TOPICS, 110, 0);
    texts.iter_mut().step_by(100).for_each(|text| text.push_str("\nJoin our mailing list today"));
    let records: Vec<String> = texts.iter().map(|text| format!("{}\n", serde_json::json!({ "text": text }))).collect();
    let names: Vec<String> = (0..records.len()).map(|at| format!("apart/{at:03}.json")).collect();
    let whole = records.concat();
    let place = folder(
        names.iter().map(String::as_str).zip(records.iter().map(String::as_str)).chain([("whole.jsonl", &*whole)]),
    );
    for input in ["whole.jsonl --threads 1", "apart --threads 1", "apart --threads 8"] {
        let outcome = json(newsclust(&place, &format!("-k 4 --corpus {input}")));
        assert_eq!(
            outcome["boilerplate"],
            serde_json::json!([{ "line": "Join our mailing list today", "documents": 5 }]),
            "{input}"
        );
    }
}

#[test]
#[cfg(feature = "cli")]
fn a_slow_pipe_gives_the_result_of_a_file() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let record = |text: &String| {
        serde_json::json!({ "text": format!("{text}\nJoin our mailing list today") }).to_string() + "\n"
    };
    let records: Vec<String> = articles(&TOPICS, 10, 0).iter().map(record).collect();
    let mut command = Command::new(env!("CARGO_BIN_EXE_newsclust"));
    let command = command.args("--corpus - -k 4 --json -".split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    for record in &records {
        child.stdin.as_mut().unwrap().write_all(record.as_bytes()).unwrap();
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let piped: serde_json::Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    let whole = outcome(&records.concat(), "--corpus input.jsonl -k 4");
    assert_eq!(piped["boilerplate"][0]["documents"], 40);
    assert_eq!(piped["clusters"], whole["clusters"]);
}
