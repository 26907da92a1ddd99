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

fn strings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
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
#[cfg(feature = "chinese")]
fn listed_words_are_kept_and_compete_with_the_dictionary() {
    let settings = Settings { user_dict: strings(&["中国", "锂", "可能", "藍鯨晶片"]), ..Settings::default() };
    assert_eq!(
        terms_with(settings, &["发展中国家需要锂，中国可能出口蓝鲸晶片"]),
        ["中国", "出口", "发展中国家", "可能", "蓝鲸晶片", "锂"]
    );
}

#[test]
#[cfg(feature = "chinese")]
fn traditional_chinese_is_split_and_stopped_as_simplified_is() {
    assert_eq!(terms("我們沒有受到颱風影響，民進黨帶著著名的乾隆"), ["乾隆", "帶", "影響", "民進黨", "著名", "颱風"]);
    assert_eq!(terms_with(Settings::default(), &["颱風影響", "颱風", "台风影响", "影响"]), ["影响", "颱風"]);
}

#[test]
#[cfg(feature = "chinese")]
fn single_characters_and_mixed_words_are_terms() {
    assert_terms(
        "A股市场下跌，做B超要穿T恤。现代的移动应用很安全。油和税都涨了，猫也会得癌。维生素C含量，方案A和方案B",
        &["a股", "市场", "b超", "t恤", "现代", "移动", "应用", "安全", "油", "税", "猫", "癌", "含量"],
        &["的", "很", "和", "了", "股市", "c含", "a和"],
    );
    assert_eq!(terms("A股 市场 的 油 价格 上涨"), ["a股", "上涨", "价格", "市场", "油"]);
}

#[test]
#[cfg(feature = "chinese")]
fn in_a_chinese_corpus_a_character_counts_for_a_half() {
    let texts = vec!["球队和进球，猫"; 50];
    let vectors = Job::new(&Settings::default(), &Progress::default()).vectorize(Corpus::from_texts(texts)).unwrap();
    let counts: Vec<_> = vectors.terms.iter().map(String::as_str).zip(vectors.counts().data().to_vec()).collect();
    assert_eq!(counts, [("*球*", 1.0), ("*进*", 0.5), ("*队*", 0.5), ("猫", 0.5), ("球队", 1.0), ("进球", 1.0)]);
}

#[test]
#[cfg(feature = "chinese")]
fn topics_do_not_follow_the_script_and_show_only_words() {
    let subjects = [
        ["铁路 车站 乘客 车票 运输 轨道", "鐵路 車站 乘客 車票 運輸 軌道"],
        ["电影 导演 剧本 观众 戏院 摄影", "電影 導演 劇本 觀眾 戲院 攝影"],
    ];
    let texts: Vec<_> =
        common::articles(subjects.as_flattened(), 15, 0).iter().map(|text| text.replace(' ', "")).collect();
    let outcome = newsclust::fit(&texts, &common::with_k(2)).unwrap().outcome;
    common::assert_grouped(&common::clusters(&outcome), 30);
    assert!(!serde_json::to_string(&outcome).unwrap().contains('*'));
    for cluster in &outcome.clusters {
        assert!(cluster.top_terms.len() >= 6 && cluster.top_terms.iter().all(|top| top.term.chars().count() > 1));
    }
}

#[test]
#[cfg(feature = "chinese")]
fn a_saved_model_reads_texts_as_its_fit_did() {
    let subjects = [
        "铁路 車站 乘客 车票 運輸 的 猫 A股 蓝鲸晶片 貓頭鷹新聞網",
        "電影 导演 剧本 觀眾 戏院 和 油 T恤 我們",
        "the war of US banks and WHO in New York with their new staff",
        "der Minister war mit dem Streik und die Bauern nicht zufrieden",
    ];
    let mut texts = common::articles(&subjects, 20, 0);
    texts[..40].iter_mut().for_each(|text| *text = text.replace(' ', ""));
    texts.iter_mut().step_by(3).for_each(|text| text.push_str(" - Otter Bugle"));
    let (stop_words, user_dict) = (strings(&["猫头鹰新闻网", "New York"]), strings(&["蓝鲸晶片"]));
    let fit = newsclust::fit(&texts, &Settings { stop_words, user_dict, ..common::with_k(4) }).unwrap();
    assert!(["zh", "en", "de"].iter().all(|code| fit.outcome.summary.languages.iter().any(|found| found == code)));
    assert_eq!(fit.outcome.boilerplate.len(), 1);

    let model = newsclust::Model::from_bytes(&fit.model.to_bytes().unwrap()).unwrap();
    for (again, first) in model.predict(&texts).unwrap().documents.iter().zip(&fit.outcome.documents) {
        assert_eq!(again.cluster, first.cluster);
        common::assert_near(again.distance.unwrap(), first.distance.unwrap());
    }
}

#[test]
#[cfg(feature = "cli")]
fn the_command_reads_a_quoted_stop_phrase() {
    let place = common::folder([
        ("stop.txt", "\"New York\" old town"),
        ("in/a.txt", "New York has new hotels in the old town"),
    ]);
    common::stdout(common::newsclust(&place, "vectorize --corpus in --stop-words stop.txt --out out"));
    assert_eq!(std::fs::read_to_string(place.path().join("out/terms.txt")).unwrap(), "hotels\nnew\n");
}

#[test]
fn a_stop_phrase_is_dropped_only_as_a_phrase() {
    let settings = Settings { stop_words: strings(&["New York", "The Times", "u.s."]), ..Settings::default() };
    let texts = ["NEW YORK hotels", "New Yorker fiction in The Times", "Hard times for the U.S. mint", "new\nyork"];
    let kept = |text| terms_with(settings.clone(), &[text]);
    assert_eq!(
        texts.map(kept),
        [&["hotels"][..], &["fiction", "new", "yorker"], &["hard", "mint", "times"], &["new", "york"]]
    );
}

#[test]
#[cfg(feature = "chinese")]
fn a_chinese_stop_phrase_is_dropped_however_it_is_split() {
    let settings = Settings { stop_words: strings(&["貓頭鷹新聞網", "中国"]), ..Settings::default() };
    assert_eq!(terms_with(settings, &["貓頭鷹新聞網：发展中国家的貓頭鷹，猫头鹰新闻网"]), ["发展中国家", "貓頭鷹"]);
}

#[test]
fn acronyms_count_where_capitals_are_not_the_rule() {
    assert_eq!(
        terms("The WHO told us who runs IT at AT&T, and the S&P fell in the US and the U.S. It was NOT “U.K.” news"),
        ["IT", "US", "WHO", "at&t", "fell", "news", "runs", "s&p", "uk"]
    );
    assert_eq!(terms("WHO WILL TELL US IF IT RAINS\nIt is up to us"), ["rains"]);
    assert_eq!(terms("U.S. TELLS BANKS WHO PAYS"), ["US", "banks", "pays", "tells"]);
    let settings = Settings { stop_words: strings(&["us"]), ..Settings::default() };
    assert_eq!(terms_with(settings, &["Banks in the US, or the U.S."]), ["banks"]);
}

#[test]
fn won_is_a_word_and_wont_is_not() {
    assert_eq!(terms("They won't play, WON'T play, and won’t play"), ["play"]);
    assert_eq!(terms("They won the play"), ["play", "won"]);
}

#[test]
#[cfg(feature = "japanese-thai")]
fn the_vowel_am_stays_whole() {
    assert_terms("ตำรวจตรวจสอบราคาน้ำมันสำหรับประชาชน", &["ตำรวจ", "น้ำมัน"], &["สำหรับ"]);
    assert_eq!(terms("ต\u{E4D}\u{E32}รวจ"), ["ตำรวจ"]);
    assert_eq!(terms("ຕຳຫຼວດ"), ["ຕຳຫຼວດ"]);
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
    fn ascii_splits_as_a_plain_split_does(text in "x([ -%(-\\-/-;=?-~\n\r]{1,20}[ .]{2}){0,20}") {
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
