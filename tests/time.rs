//! Dates, timelines, trends, novelty, and what a refit says has changed.

mod common;

use common::*;
use newsclust::corpus::DateFormat;
use newsclust::{Corpus, Document, Fit, Job, Message, Model, Period, Progress, Setting, Start, Trend, UNFAMILIAR, fit};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rand::seq::SliceRandom;

fn dated(texts: Vec<String>, dates: &[impl AsRef<str>]) -> Corpus<'static> {
    let document = |(at, (text, date)): (usize, (String, &str))| Document {
        id: at.to_string(),
        text,
        date: Some(date.to_owned()),
        ..Document::default()
    };
    Corpus::from_documents(
        texts.into_iter().zip(dates.iter().map(AsRef::as_ref)).enumerate().map(document).collect::<Vec<_>>(),
    )
}

fn fit_dates(dates: &[impl AsRef<str>], format: Option<DateFormat>) -> Fit {
    fit(
        dated(articles(&TOPICS[..2], dates.len(), 0), dates).with_date_format(format),
        &newsclust::Settings { idf: newsclust::Idf::Sklearn, ..with_k(1) },
    )
    .unwrap()
}

fn read(dates: &[&str], format: Option<DateFormat>) -> Vec<String> {
    let documents = fit_dates(dates, format).outcome.documents;
    documents.iter().map(|document| document.date.map(|date| date.to_string()).unwrap_or_default()).collect()
}

fn flags(notes: &[Message]) -> String {
    notes.iter().map(|note| note.spelled(Setting::flag)).collect()
}

#[test]
fn every_spelling_gives_the_same_day() {
    let spellings = [
        "2020-03-14",
        "20200314",
        "2020/3/14",
        "2020.03.14",
        "14.03.2020",
        "14/3/20",
        "March 14, 2020",
        "Mar. 14th, 2020",
        "14 March 2020",
        "Saturday, March 14, 2020",
        "March 14, 2020 Saturday",
        "14-MAR-2020",
        "14-Mar-20",
        "2020年3月14日",
        "２０２０年０３月１４日 星期六",
        "43904",
        " 20200314.0 ",
    ];
    assert_eq!(read(&spellings, None), vec!["2020-03-14"; spellings.len()]);
}

#[test]
fn times_stay_in_the_zone_in_which_they_were_written() {
    let (spellings, expected): (Vec<_>, Vec<_>) = [
        ("2020-03-14T23:30:00-05:00", "2020-03-14T23:30:00-05:00"),
        ("Sat, 14 Mar 2020 23:30:00 -0500", "2020-03-14T23:30:00-05:00"),
        ("Mon, 14 Mar 2020 23:30:00 EST", "2020-03-14T23:30:00-05:00"),
        ("Sat Mar 14 23:30:00 +0800 2020", "2020-03-14T23:30:00+08:00"),
        ("2020-03-14 23:30:00 +0800", "2020-03-14T23:30:00+08:00"),
        ("2020-03-14 23:30:00.250", "2020-03-14T23:30:00"),
        ("2020-03-14T23:30:00Z", "2020-03-14T23:30:00+00:00"),
        ("1584228600", "2020-03-14T23:30:00+00:00"),
        ("1584228600000", "2020-03-14T23:30:00+00:00"),
        ("20200314233000", "2020-03-14T23:30:00"),
        ("43904.5", "2020-03-14T12:00:00"),
        ("3/14/2020 11:30 PM", "2020-03-14T23:30:00"),
        ("March 14, 2020 at 11:30 p.m.", "2020-03-14T23:30:00"),
        ("2020年3月14日 下午11:30", "2020-03-14T23:30:00"),
        ("March 14, 2020 11:30 P.M. GMT+8", "2020-03-14T23:30:00+08:00"),
        ("Sat, 14 Mar 2020 23:30:00 JST", "2020-03-14T23:30:00"),
        ("Sat, 14 Mar 2020 23:30:00 GMT", "2020-03-14T23:30:00+00:00"),
        ("2020031423", "2020-03-14T23:00:00"),
        ("2020年3月14日 中午1:30", "2020-03-14T13:30:00"),
        ("2020年3月14日23时30分", "2020-03-14T23:30:00"),
    ]
    .into_iter()
    .unzip();
    assert_eq!(read(&spellings, None), expected);
    let periods = fit_dates(&spellings, None).outcome.periods;
    assert_eq!(periods.iter().map(ToString::to_string).collect::<Vec<_>>(), ["2020-03-14"]);
}

#[test]
fn a_column_is_read_in_one_way_throughout() {
    assert_eq!(read(&["01/02/2020", "13/02/2020"], None), ["2020-02-01", "2020-02-13"]);
    assert_eq!(read(&["01/02/2020", "02/13/2020"], None), ["2020-01-02", "2020-02-13"]);
    assert_eq!(read(&["01/02/2020", "13/02/2020"], Some(DateFormat::MonthFirst)), ["2020-01-02", ""]);
    for undecided in [["01/02/2020", "03/03/2020"], ["13/02/2020", "02/13/2020"]] {
        let outcome = fit_dates(&undecided, None).outcome;
        assert!(outcome.documents.iter().all(|document| document.date.is_none() && document.cluster.is_some()));
        assert!(flags(&outcome.remarks.notes).contains("--date-format") && outcome.periods.is_empty());
    }
}

#[test]
fn short_years_that_may_come_first_are_not_guessed() {
    let dates = ["24-03-10", "24-03-11", "24-03-15"];
    assert_eq!(read(&dates, None), [""; 3]);
    assert!(flags(&fit_dates(&dates, None).outcome.remarks.notes).contains("year-first"));
    assert_eq!(read(&dates, Some(DateFormat::YearFirst)), ["2024-03-10", "2024-03-11", "2024-03-15"]);
    assert_eq!(read(&["10-03-24", "15-03-24"], None), ["2024-03-10", "2024-03-15"]);
}

#[test]
fn a_prediction_waits_for_the_date_that_decides() {
    let model = fit(&articles(&TOPICS, 5, 0), &with_k(4)).unwrap().model;
    let dates = [vec!["01/02/2020"; 1999], vec!["02/13/2020"]].concat();
    let documents = model.predict(dated(articles(&TOPICS, 500, 1), &dates)).unwrap().documents;
    assert_eq!((documents.len(), documents[0].date.unwrap().to_string()), (2000, "2020-01-02".to_owned()));
}

#[test]
fn undated_unreadable_and_far_off_dates_are_counted_and_flatten_nothing() {
    let week = (0..28).map(|at| format!("2020-03-{:02}", 9 + at % 7));
    let dates: Vec<String> =
        week.chain(["0", "1970-01-01", "2099-01-01", "", "soon", "2020-02-30"].map(String::from)).collect();
    let outcome = fit_dates(&dates, None).outcome;
    assert_eq!(
        (outcome.period, &outcome.clusters[0].timeline, outcome.clusters[0].size),
        (Some(Period::Day), &vec![4; 7], 34)
    );
    let notes = flags(&outcome.remarks.notes);
    assert!(
        ["Unreadable dates: 2, such as \"soon\"", "Undated documents: 1", "in no timeline: 3"]
            .iter()
            .all(|note| notes.contains(note)),
        "{notes}"
    );
}

#[test]
fn periods_suit_the_span() {
    for (last, period, first, count) in [
        ("2020-01-20", Period::Day, "2020-01-15", 6),
        ("2020-04-15", Period::Week, "2020-01-13", 14),
        ("2021-06-01", Period::Month, "2020-01-01", 18),
        ("2030-06-01", Period::Year, "2020-01-01", 11),
    ] {
        let outcome = fit_dates(&["2020-01-15", last], None).outcome;
        assert_eq!(
            (outcome.period, outcome.periods[0].to_string(), outcome.periods.len()),
            (Some(period), first.to_owned(), count)
        );
        assert_eq!(outcome.clusters[0].timeline, [vec![1], vec![0; count - 2], vec![1]].concat());
    }
}

/// For each of three topics, its articles on each of six days.
fn trends(days: [[usize; 6]; 3], shuffled: bool) -> Vec<Option<Trend>> {
    let texts = (0..3).flat_map(|topic| articles(&TOPICS[topic..=topic], days[topic].iter().sum(), 0)).collect();
    let of_topic =
        |counts: &[usize; 6]| (1..).zip(*counts).flat_map(|(day, count)| vec![format!("2020-03-0{day}"); count]);
    let mut dates: Vec<String> = days.iter().flat_map(of_topic).collect();
    if shuffled {
        dates.shuffle(&mut random(0));
    }
    let outcome = fit(dated(texts, &dates), &with_k(3)).unwrap().outcome;
    let firsts = [0, days[0].iter().sum(), outcome.documents.len() - 1];
    firsts.map(|at| outcome.clusters[clusters(&outcome)[at] as usize].trend).to_vec()
}

#[test]
fn only_a_change_of_share_is_a_trend() {
    let changing = [[2, 2, 2, 2, 5, 30], [30, 30, 30, 30, 27, 2], [20; 6]];
    assert_eq!(trends(changing, false), [Some(Trend::Rising), Some(Trend::Falling), None]);
    assert_eq!(trends(changing, true), [None; 3]);
    assert_eq!(trends([[10, 10, 10, 10, 10, 80]; 3], false), [None; 3]);
    assert_eq!(trends([[30, 30, 30, 30, 30, 2]; 3], false), [None; 3]);
}

#[test]
fn an_unseen_subject_is_novel_alone_and_in_a_batch_and_its_terms_are_new() {
    let model = fit(&articles(&TOPICS[..3], 20, 0), &with_k(3)).unwrap().model;
    let model = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    let unseen = articles(&TOPICS[3..], 10, 1).into_iter().map(|text| text + " Quasar goal");
    let batch: Vec<String> = articles(&TOPICS[..3], 5, 1).into_iter().chain(unseen).collect();
    let prediction = model.predict(&batch).unwrap();
    for (at, document) in prediction.documents.iter().enumerate() {
        assert_eq!(document.novelty.unwrap() >= UNFAMILIAR, at >= 15, "{document:?}");
        assert_eq!(model.predict(&batch[at..=at]).unwrap().documents[0].novelty, document.novelty);
    }
    assert_eq!((prediction.unfamiliar, prediction.most_novel.len()), (10, 5));
    let new: Vec<_> = prediction.new_terms.iter().map(|new| (new.term.as_str(), new.documents)).collect();
    assert!(
        new.contains(&("quasar", 10)) && new.iter().all(|(term, _)| *term == "quasar" || TOPICS[3].contains(term)),
        "{new:?}"
    );
    assert!(model.predict(&batch[..15]).unwrap().new_terms.is_empty());
    assert_eq!(model.predict(&["zebra"]).unwrap().documents[0].novelty, Some(1.0));
}

#[test]
fn a_word_that_was_too_common_for_the_model_is_not_new() {
    let texts: Vec<String> = articles(&TOPICS, 20, 0).into_iter().map(|text| text + " gazette").collect();
    let settings = newsclust::Settings { max_df: newsclust::Frequency::Percent(50.0), ..with_k(4) };
    assert_eq!(fit(&texts, &settings).unwrap().model.predict(&texts).unwrap().new_terms, []);
}

#[test]
fn novelty_is_halved_by_each_usual_lead_over_the_other_topics() {
    // Each topic's sum is 2 long, so the usual lead is (2² − 2) ÷ 2 ÷ 2 rows = 0.5.
    let rows = [[1.0, 0.0], [1.0, 0.0], [0.0, 1.0], [0.0, 1.0]].map(Vec::from);
    let model = fit(common::matrix(&rows), &with_k(2)).unwrap().model;
    let new = [[1.0, 0.0], [4.0, 3.0], [1.0, 1.0]].map(Vec::from);
    let leads = [1.0, 0.8 - 0.6, 0.0];
    for (document, lead) in model.predict(common::matrix(&new)).unwrap().documents.iter().zip(leads) {
        common::assert_near(document.novelty.unwrap(), 0.5f64.powf(lead / 0.5));
    }
}

#[test]
fn words_that_all_topics_share_do_not_make_a_new_one_an_old_one() {
    let news = |topics: [usize; 3]| -> Vec<String> {
        let texts = articles(&topics.map(|topic| TOPICS[topic]), 20, 0).into_iter();
        texts.map(|text| text + &" gazette".repeat(12)).collect()
    };
    let settings = newsclust::Settings { idf: newsclust::Idf::None, ..with_k(3) };
    let model = fit(&news([0, 1, 2]), &settings).unwrap().model;
    let progress = newsclust::Progress::default();
    let job = newsclust::Job::new(&settings, &progress).start(newsclust::Start::Model(&model));
    let clusters = job.fit(&news([0, 1, 3])).unwrap().outcome.clusters;
    assert_eq!(clusters.iter().map(|cluster| cluster.new.unwrap()).collect::<Vec<_>>(), [false, false, true]);
}

#[test]
fn a_refit_says_which_topics_are_kept_new_and_gone() {
    let before = fit(&articles(&TOPICS[..3], 12, 0), &with_k(3)).unwrap();
    let today = articles(&[TOPICS[0], TOPICS[3], TOPICS[2]], 15, 1);
    let after = Job::new(&with_k(3), &Progress::default()).start(Start::Model(&before.model)).fit(&today).unwrap();
    let (old, new) = (before.model.names(), after.model.names());
    assert_eq!(
        after.outcome.clusters.iter().map(|cluster| cluster.new.unwrap()).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert!(old[0] == new[0] && old[1] != new[1] && old[2] == new[2]);
    let gone = after.outcome.gone.unwrap();
    assert_eq!((gone.len(), gone[0].id, &gone[0].name), (1, 1, &old[1]));
}

#[test]
fn a_topic_that_drifts_in_small_steps_does_not_keep_its_name() {
    let texts = |new_words: usize| -> Vec<String> {
        let drifting =
            "harbour ferry quay ".repeat(2) + "tide pier crane dock cargo anchor " + &"virus ".repeat(new_words);
        articles(&TOPICS[..2], 10, 0).into_iter().chain((0..10).map(|at| format!("{drifting} item{at}"))).collect()
    };
    let (settings, progress) = (with_k(3), Progress::default());
    let mut model = fit(&texts(0), &settings).unwrap().model;
    let mut are_new = Vec::new();
    for new_words in [1, 3, 6] {
        let refit = Job::new(&settings, &progress).start(Start::Model(&model)).fit(&texts(new_words)).unwrap();
        are_new.push(refit.outcome.clusters[2].new.unwrap());
        model = refit.model;
    }
    assert!(are_new == [false, false, true] && model.names()[2].contains("virus"), "{are_new:?} {:?}", model.names());
}

#[cfg(feature = "cli")]
#[test]
fn a_refit_decides_again_what_the_data_decided() {
    let lines = |topics, each| articles(topics, each, 0).join("\n");
    let place = folder([("old.txt", lines(&TOPICS[..3], 15)), ("new.txt", lines(&TOPICS, 20))]);
    let refit = |first: &str, second: &str| {
        stdout(newsclust(&place, &format!("old.txt --lines --save-model m{first}")));
        let outcome = json(newsclust(&place, &format!("new.txt --lines --from-model m{second}")));
        let clusters = outcome["clusters"].as_array().unwrap();
        let new = clusters.iter().filter(|cluster| cluster["new"] == true).count();
        (clusters.len(), new, outcome["settings"]["min_df"].to_string())
    };
    assert_eq!(refit("", ""), (4, 1, "2".to_owned()));
    assert_eq!(refit(" -k 3 --min-df 1", " -k auto"), (4, 1, "1".to_owned()));
    assert_eq!(refit(" -k 3", "").0, 3);
    assert_eq!(refit(" -k 6 --merge-to 3", " -k 4").0, 4);
}

#[cfg(feature = "cli")]
#[test]
fn lines_that_show_no_date_complain_of_none() {
    let place = folder([("news.csv", format!("date,text\n03/14/2020,{}\n", TOPICS[0]))]);
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/english.model");
    let run = newsclust(&place, "predict news.csv --model").arg(model).assert().success();
    assert!(!String::from_utf8_lossy(&run.get_output().stderr).contains("Unreadable"));
}

#[cfg(feature = "cli")]
#[test]
fn the_command_streams_its_lines_and_keeps_the_summary_out_of_them() {
    let news = format!("{{\"text\": \"{} coach\"}}\n", TOPICS[3]).repeat(6);
    let place = folder([("news.jsonl", news)]);
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1/english.model");
    let run = newsclust(&place, "predict news.jsonl --model").arg(model).assert().success();
    let [lines, summary] =
        [&run.get_output().stdout, &run.get_output().stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(lines.lines().count() == 6 && lines.lines().all(|line| line.split('\t').count() == 9), "{lines}");
    assert!(summary.contains("New terms: ") && summary.contains("asteroid (6)"), "{summary}");
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_cells_give_timelines_that_add_up(dates in prop::collection::vec("[0-9]{1,19}|-?[0-9]{4}-[01][0-9]-[0-3][0-9]|[0-9/:. T年月日时点MarP+-]{0,24}", 1..12)) {
        let outcome = fit_dates(&dates, None).outcome;
        let days: Vec<i32> = outcome.documents.iter().filter_map(|document| Some(document.date?.day())).collect();
        let counted: usize = outcome.clusters[0].timeline.iter().sum();
        prop_assert_eq!(counted == days.len(), !flags(&outcome.remarks.notes).contains("far from the rest"));
        prop_assert!(counted <= days.len() && (counted > 0 || days.is_empty()));
    }
}
