//! Which terms a text comes to.

mod common;

use newsclust::{Corpus, Job, Language, Progress, Settings};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn terms_with(settings: Settings, texts: &[&str]) -> Vec<String> {
    let mut terms =
        Job::new(&settings, &Progress::default()).vectorize(Corpus::from_texts(texts.to_vec())).unwrap().terms;
    terms.sort();
    terms
}

fn terms(text: &str) -> Vec<String> {
    terms_with(Settings::default(), &[text])
}

#[track_caller]
fn assert_terms(text: &str, present: &[&str], absent: &[&str]) {
    let terms = terms(text);
    let has = |word: &&str| terms.iter().any(|term| term == word);
    assert!(present.iter().all(has) && !absent.iter().any(has), "{terms:?}");
}

#[test]
fn english_is_stemmed_and_stopped_but_shown_as_real_words() {
    assert_eq!(
        terms("The Companies said that the company's 2024 companies in the UK were running."),
        ["companies", "running", "uk"]
    );
}

#[test]
fn language_none_keeps_every_word_as_it_is() {
    let none = Settings { language: Language::None, ..Settings::default() };
    assert_eq!(terms_with(none, &["The cats, a cat: 42"]), ["42", "a", "cat", "cats", "the"]);
}

#[test]
fn ways_of_typing_a_text_give_the_same_terms() {
    let clean = terms("NBA café\nO'Brien's cooperation 比赛");
    assert_eq!(clean, ["brien", "café", "cooperation", "nba", "比赛"]);
    assert_eq!(terms("\u{FEFF}ＮＢＡ\u{A0}cafe\u{301}\r\nO’Brien’s co\u{AD}operation\u{3000}比赛"), clean);
}

#[test]
fn added_stop_words_are_normalised_like_the_text() {
    let stop_words = ["ＮＢＡ", "Cafe\u{301}", "O’Brien"].map(String::from).to_vec();
    assert_eq!(terms_with(Settings { stop_words, ..Settings::default() }, &["nba café o'brien finals"]), ["finals"]);
}

#[test]
fn markup_leaves_no_terms() {
    assert_eq!(terms("<p>salt&nbsp;&amp; pepper&nbsp</p><script>function go() {}</script>"), ["pepper", "salt"]);
}

#[test]
fn a_word_past_the_limit_is_dropped() {
    assert_eq!(terms(&format!("{} {}", "k".repeat(64), "z".repeat(65))), ["k".repeat(64)]);
}

#[test]
#[cfg(feature = "chinese")]
fn raw_chinese_is_segmented_and_spaced_chinese_is_respected() {
    assert_eq!(terms("苹果发布iPhone15手机"), ["iphone15", "发布", "手机", "苹果"]);
    assert_eq!(terms("苹果发布 手机 市场 销量 增长"), ["增长", "市场", "手机", "苹果发布", "销量"]);
    assert_terms(
        "记者从会上获悉，新能源汽车的销量增长了。Sales are growing",
        &["汽车", "销量", "sales"],
        &["记者", "的", "are"],
    );
}

#[test]
#[cfg(feature = "chinese")]
fn listed_words_stay_whole() {
    let user_dict = ["发布手机", "5G网络"].map(String::from).to_vec();
    assert_eq!(
        terms_with(Settings { user_dict, ..Settings::default() }, &["苹果发布手机支持5g网络"]),
        ["5g网络", "发布手机", "支持", "苹果"]
    );
}

#[test]
#[cfg(feature = "japanese-thai")]
fn japanese_and_thai_are_segmented() {
    assert_terms(
        "政府は東京で新しい経済政策とコンピューターを発表しました。",
        &["政府", "東京", "経済", "コンピューター"],
        &["は", "した"],
    );
    assert_terms("รัฐบาลประกาศนโยบายเศรษฐกิจและการศึกษา", &["รัฐบาล", "เศรษฐกิจ"], &["และ"]);
}

#[test]
fn the_corpus_chooses_its_stems_and_stop_words() {
    assert_terms(
        "Die Regierung und die Regierungen der Länder haben sich auf eine Regierung geeinigt",
        &["regierung"],
        &["regierungen", "und"],
    );
    assert_terms(
        "Le gouvernement et les gouvernements de l'Europe sont pour un gouvernement",
        &["gouvernement", "europe"],
        &["gouvernements", "les"],
    );
    assert_terms(
        "Правительство и правительства других стран решили, что правительство будет работать",
        &["правительство"],
        &["правительства", "что"],
    );
    assert_terms(
        "İSTANBUL ve İstanbul için bu IŞIK ile ışık çok daha önemli bir değişiklik oldu",
        &["istanbul", "ışık"],
        &["işik", "için"],
    );
}

#[test]
fn a_list_of_english_nouns_is_no_other_language() {
    let outcome = newsclust::fit(&common::articles(&common::TOPICS, 6, 0), &common::with_k(2)).unwrap().outcome;
    assert_eq!(outcome.summary.languages, ["en"]);
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn ascii_splits_as_a_plain_split_does(text in "x([ -%'-;=?-~\n\r]{1,20}[ .]){0,20}") {
        let mut expected: Vec<_> = text.split(|letter: char| !letter.is_ascii_alphanumeric()).map(str::to_lowercase).collect();
        expected.retain(|word| !word.is_empty());
        expected.sort();
        expected.dedup();
        prop_assert_eq!(terms_with(Settings { language: Language::None, ..Settings::default() }, &[&text]), expected);
    }

    #[test]
    fn a_text_and_its_nfkc_have_the_same_terms(text in "(\\PC|[a-e \u{300}-\u{302}，Ａ-Ｃｶﾞ一-丈豈\n]){0,120}") {
        let text = format!("word {}", text.replace(['<', '&', '＜', '＆', '﹤', '﹠'], ""));
        let normal = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(&text);
        let none = Settings { language: Language::None, ..Settings::default() };
        prop_assert_eq!(terms_with(none.clone(), &[&text]), terms_with(none, &[&normal]));
    }
}
