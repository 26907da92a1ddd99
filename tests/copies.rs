//! `--dedup`: what is a near copy, and what only looks like one.

mod common;

use common::{TOPICS, articles, with_k};
use newsclust::{Settings, fit};

/// For each text, the place of the one that it copies.
fn originals(texts: &[String]) -> Vec<Option<usize>> {
    let all = [texts, &articles(&TOPICS[..2], 10, 0)].concat();
    let settings = Settings { dedup: true, keep_boilerplate: true, ..with_k(2) };
    let documents = fit(&all, &settings).unwrap().outcome.documents;
    let place = |id: &String| documents.iter().position(|document| document.id == *id).unwrap();
    documents[..texts.len()].iter().map(|document| document.duplicate_of.as_ref().map(place)).collect()
}

fn prose(words: std::ops::Range<usize>) -> String {
    words.map(|word| format!("word{word}")).collect::<Vec<_>>().join(" ")
}

fn notice(firm: usize, cents: usize) -> String {
    format!(
        "Firm{firm} sets quarterly payout\nThe board declared a regular dividend of {cents} cents a share, level with \
         the prior quarter, payable in April to holders of record when business closes on Friday"
    )
}

#[test]
fn notices_on_one_form_are_not_copies() {
    let forms: [fn(usize) -> String; 6] = [
        |firm| notice(firm, 10 + firm),
        |firm| notice(firm, 25),
        |firm| format!("{} {}", notice(firm, 10 + firm), prose(0..100)),
        |firm| format!("Firm{firm} names a director\n{} firm{firm} {}", prose(0..50), prose(50..100)),
        |day| format!("Rain warning for March {}\n{}", 1 + day, prose(0..24)),
        |day| format!("Closing prices\n{} {} gold {} {}", prose(0..50), 400 + day, 700 + day, prose(50..100)),
    ];
    for form in forms {
        assert_eq!(originals(&(0..10).map(form).collect::<Vec<_>>()), [None; 10], "{}", form(0));
    }
}

#[test]
fn reprints_are_copies_under_another_headline_or_with_a_small_change() {
    let body = |toll: usize| format!("{} {toll} {}", prose(0..40), prose(40..80));
    let texts = [
        format!("Storm batters coast\n{}", body(12)),
        format!("Gales wreck harbour\n{}\nHerald staff, 10:45", body(12)),
        format!("Storm batters coast\n{}", body(14)),
        format!("Storm batters coast\n{}", body(12).replace("word20", "changed")),
        format!("Storm batters coast\n{} 12 {}", prose(0..40), prose(40..65)),
    ];
    assert_eq!(originals(&texts), [None, Some(0), Some(0), Some(0), Some(0)]);
}

#[test]
fn a_copy_resembles_the_very_document_that_it_names() {
    // Texts n steps apart share 98 − 5n of 98 + 5n shingles, which is 60% up to n = 4.
    let chain: Vec<_> = (0..40).map(|step| prose(5 * step..5 * step + 100)).collect();
    let expected: Vec<_> = (0..40).map(|step| (step % 5 > 0).then_some(step / 5 * 5)).collect();
    assert_eq!(originals(&chain), expected);
}

#[test]
fn the_copy_of_one_notice_is_found_among_hundreds() {
    let long = |firm: usize| format!("{} {}", notice(firm, 10 + firm), prose(0..60));
    let texts: Vec<_> = (0..300).map(long).chain([long(100), long(200) + " Reporting by staff"]).collect();
    assert_eq!(originals(&texts), [vec![None; 300], vec![Some(100), Some(200)]].concat());
}
