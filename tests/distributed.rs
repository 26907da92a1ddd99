//! The distributed steps give one machine's result, however the corpus is divided.

mod common;

use newsclust::distributed::{Fitted, Lloyd, Plan, Rules};
use newsclust::{Corpus, Error, Frequency, Job, Metric, Norm, Progress, Settings, Start, Tf};
use rand::RngExt;

/// Four overlapping topics of made-up words, with an empty text here and there.
fn texts(seed: u64) -> Vec<String> {
    let mut random = common::random(seed);
    let mut text = |number: usize| {
        let length = if number % 50 == 7 { 0 } else { random.random_range(10..40) };
        (0..length).map(|_| format!("word{} ", number % 4 * 25 + random.random_range(0..90))).collect()
    };
    (0..400).map(&mut text).collect()
}

fn merged<T>(parts: impl Iterator<Item = T>, merge: fn(&mut T, &T)) -> T {
    let add = |mut whole, part| {
        merge(&mut whole, &part);
        whole
    };
    parts.reduce(add).expect("there is a piece")
}

/// Deals the texts to `parts` workers. Without a start, the first 200 are the sample.
fn fit(texts: &[String], start: &[Option<u32>], settings: &Settings, parts: usize) -> Result<Fitted, Error> {
    let progress = Progress::default();
    let sample = if start.is_empty() { &texts[..200] } else { texts };
    let (rules, sample) = Rules::choose(Corpus::from_texts(sample), settings, &progress)?;
    let count = |part| {
        let start = start.iter().copied().skip(part).step_by(parts).collect();
        rules.count(Corpus::from_texts(texts.iter().skip(part).step_by(parts)), start, &progress)
    };
    let pieces = (0..parts).map(count).collect::<Result<Vec<_>, _>>()?;
    let shard = |shard| {
        let mut whole = merged(pieces.iter().map(|piece| piece.census(3).remove(shard)), |a, b| a.merge(b));
        whole.drop_rare_terms(settings);
        whole
    };
    let plan = Plan::new(settings, &rules, &[0, 1, 2].map(shard).each_ref())?;
    let columns = &plan.columns().clone();
    let rows: Vec<_> = pieces.iter().map(|piece| columns.rows(piece)).collect();

    let start_sums =
        || merged(rows.iter().map(|rows| rows.start_sums(columns, settings.k.unwrap())), |a, b| a.merge(b));
    let mut lloyd = Lloyd::new(plan, &sample, (!start.is_empty()).then(start_sums).as_ref(), &progress)?;
    let mut before = None;
    loop {
        let now = lloyd.centroids();
        let moves = rows.iter().map(|rows| rows.moves(columns, &now, before.as_ref()));
        let wanted = lloyd.add(&merged(moves, |a, b| a.merge(b)));
        let farthest = || merged(rows.iter().map(|rows| rows.farthest(columns, &now, wanted)), |a, b| a.merge(b));
        if let Some(fitted) = lloyd.advance((wanted > 0).then(farthest).as_ref()) {
            return Ok(fitted);
        }
        before = Some(now);
    }
}

fn variants() -> [Settings; 5] {
    let k = Some(4);
    [
        Settings { k, ..Settings::default() },
        Settings { k: Some(7), ..Settings::default() },
        Settings { k, wcss_tol: 1e-3, min_df: Some(Frequency::Percent(10.0)), ..Settings::default() },
        Settings { k, max_iter: 2, ..Settings::default() },
        Settings { k, metric: Some(Metric::Euclidean), norm: Norm::None, tf: Tf::Log, ..Settings::default() },
    ]
}

#[test]
fn from_the_same_start_it_takes_the_steps_of_one_machine() -> Result<(), Error> {
    for (seed, settings) in (0..).zip(variants()) {
        let texts = texts(seed);
        let start: Vec<_> = (0..400).map(|number| (number < 60).then_some(number / 5 % 4)).collect();
        let alone = Job::new(&settings, &Progress::default()).start(Start::Clusters(start.clone())).fit(&texts)?;
        let Fitted { model, summary, .. } = fit(&texts, &start, &settings, 7)?;

        let expected = &alone.outcome.summary;
        assert_eq!((summary.iterations, summary.stop_reason), (expected.iterations, expected.stop_reason));
        assert_eq!((summary.documents, summary.unassigned), (expected.documents, expected.unassigned));
        assert!((summary.wcss / expected.wcss - 1.0).abs() < 1e-6, "{} and {}", summary.wcss, expected.wcss);
        assert_eq!(model.terms(), alone.model.terms());
        // Clusters of one size may trade numbers, since a divided corpus has no first document.
        let found = model.predict(&texts)?.documents.into_iter().zip(&alone.outcome.documents);
        let pairs = found.filter_map(|(ours, theirs)| Some((ours.cluster?, theirs.cluster)));
        assert_eq!(newsclust::Agreement::of(pairs).map(|scores| scores.ari), Some(1.0));
    }
    Ok(())
}

#[test]
fn the_division_of_the_corpus_does_not_change_a_byte_of_the_model() -> Result<(), Error> {
    for (seed, settings) in (0..).zip(variants()) {
        let texts = texts(seed);
        // Of 50 parts, one holds only empty texts.
        let [one, few, many] = [1, 3, 50].map(|parts| fit(&texts, &[], &settings, parts));
        let whole = one?.model.to_bytes().unwrap();
        assert!(whole == few?.model.to_bytes().unwrap() && whole == many?.model.to_bytes().unwrap());
    }
    Ok(())
}

#[test]
fn a_term_is_spelled_alike_when_some_parts_hold_it_only_in_boilerplate() -> Result<(), Error> {
    let mut texts: Vec<_> = texts(0).into_iter().map(|text| text + "\nsubscribe today").collect();
    texts[..2].iter_mut().for_each(|text| text.insert_str(0, &"subscribed ".repeat(10)));
    let settings = Settings { language: "en".parse().unwrap(), ..common::with_k(4) };
    assert_eq!(fit(&texts, &[], &settings, 50)?.model.terms(), newsclust::fit(&texts, &settings)?.model.terms());
    Ok(())
}

#[test]
#[cfg(feature = "chinese")]
fn chinese_of_both_scripts_is_counted_as_on_one_machine() -> Result<(), Error> {
    let subjects = ["铁路 車站 乘客 车票 運輸 鐵路 猫 A股", "電影 导演 剧本 觀眾 戏院 电影 油 的"];
    let texts: Vec<_> =
        common::articles(&subjects, 30, 0).iter().map(|text| text.replace(' ', "") + " - 猫头鹰网").collect();
    let (start, settings) = ((0..60).map(|number| Some(number / 30)).collect::<Vec<_>>(), common::with_k(2));
    let alone = Job::new(&settings, &Progress::default()).start(Start::Clusters(start.clone())).fit(&texts)?;
    let Fitted { model, summary, .. } = fit(&texts, &start, &settings, 7)?;
    assert_eq!(model.terms(), alone.model.terms());
    common::assert_near(summary.wcss, alone.outcome.summary.wcss);
    Ok(())
}

#[test]
fn a_filter_that_leaves_no_term_gets_the_message_of_one_machine() {
    let (min_df, max_df) = (Some(Frequency::Count(60)), Frequency::Count(59));
    let (texts, settings) = (texts(0), Settings { min_df, max_df, ..common::with_k(4) });
    let message = |error: Option<Error>| error.expect("no term is left").to_string();
    assert_eq!(message(fit(&texts, &[], &settings, 3).err()), message(newsclust::fit(&texts, &settings).err()));
}
