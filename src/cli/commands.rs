//! The four jobs: each checks its request, calls the library, and writes what comes back.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use clap::ArgMatches;
use newsclust::corpus::{self, VECTOR_FILES};
use newsclust::report::{self, printable, terminal};
use newsclust::{Error, Input, InputKind, Job, Model, Prediction, Settings, Start};

use super::Usage;
use super::assignments::Assignments;
use super::config::Config;
use super::flags::{FitFlags, PredictFlags, SweepFlags, VectorizeFlags};
use super::outputs::Files;
use super::resolve::refuse;
use super::run::Run;
use super::watch::watched;

pub fn fit(flags: &FitFlags, given: &ArgMatches) -> anyhow::Result<()> {
    let earlier = flags.from_model.as_ref().map(Model::load).transpose()?;
    let mut settings = earlier.as_ref().map_or_else(Settings::default, Model::settings_for_refit);
    // The model's merging would undo the k that is asked for.
    settings.merge_to.take_if(|_| flags.k.is_some());
    let config = Config::new(settings, &flags.running, &flags.reading)?;
    let source = flags.source.resolve(earlier.as_ref().map_or(InputKind::Corpus, Model::input_kind));
    let mut config = config.with_text(&flags.text)?.with_clustering(&flags.clustering).with_fit(flags, source.0)?;
    config.reading.preferred_text_columns = earlier.iter().flat_map(Model::text_columns).cloned().collect();
    let outputs =
        [&flags.exports.json, &flags.exports.csv, &flags.html, &flags.plot, &flags.save_model, &flags.save_topics];
    // A model or a topics file may be updated in place, since it is already loaded and is replaced atomically.
    let unless_updated = |read: &Option<PathBuf>, saved: &Option<PathBuf>| {
        let place = |path: &Option<PathBuf>| path.as_ref()?.canonicalize().ok();
        read.clone().filter(|_| place(read) != place(saved))
    };
    let (model, topics) =
        (unless_updated(&flags.from_model, &flags.save_model), unless_updated(&config.topics, &flags.save_topics));
    let updated_topics = config.topics.as_ref().filter(|_| topics.is_none() && source.0 == InputKind::Corpus);
    let updated_topics = updated_topics.map(|path| corpus::read_topics_text(path, &config.reading)).transpose()?;
    let inputs = [&flags.start, &model, &topics];
    let run = Run::new(config, source, &flags.reading, &flags.running, given)?.checked(&outputs, &inputs)?;

    let start = match (&earlier, &flags.start) {
        (Some(model), _) => Start::Model(model),
        (None, Some(path)) => Start::Clusters(corpus::read_start(path)?),
        (None, None) => Start::Fresh,
    };
    let (fit, opening) = watched(true, |progress| {
        let (input, opening) = run.open()?;
        anyhow::Ok((
            Job::new(&run.config.settings, progress).start(start).for_page(flags.html.is_some()).fit(input)?,
            opening,
        ))
    })?;

    let (mut files, outcome) = (Files::default(), &fit.outcome);
    files.write(flags.exports.json.as_deref(), |out| report::json::write(outcome, out))?;
    files.write(flags.exports.csv.as_deref(), |out| report::csv::write(outcome, out))?;
    files.write(flags.html.as_deref(), |out| report::html::write(&fit, out))?;
    files.write(flags.plot.as_deref(), |out| report::svg::map(&fit, out))?;
    files.write(flags.save_model.as_deref(), |out| out.write_all(&fit.model.to_bytes()?))?;
    files.write(flags.save_topics.as_deref(), |out| match &updated_topics {
        Some(text) => report::topics::update(text, outcome, out),
        None => report::topics::write(outcome, out),
    })?;
    run.finish(files, opening, &outcome.remarks, |out| {
        terminal::write(outcome, &mut *out)?;
        let excerpt = outcome.settings.excerpt;
        if flags.html.is_some() && excerpt > 0 && outcome.summary.input == InputKind::Corpus {
            writeln!(out, "\nThe page holds up to {excerpt} characters of each article, and its words; --excerpt 0 leaves them out.")?;
        }
        Ok(())
    })?;
    // The process is about to end, and freeing each document first would only delay that.
    std::mem::forget(fit);
    Ok(())
}

pub fn sweep(flags: &SweepFlags, given: &ArgMatches) -> anyhow::Result<()> {
    refuse(given, &["labels", "labels_from"], "the other commands; a sweep compares without labels")?;
    let config = Config::new(Settings::default(), &flags.running, &flags.reading)?;
    let config = config.with_text(&flags.text)?.with_clustering(&flags.clustering).without_merging();
    let run = Run::new(config, flags.source.resolve(InputKind::Corpus), &flags.reading, &flags.running, given)?;
    let run = run.checked(&[&flags.json, &flags.plot], &[])?;
    let ((sweep, remarks), opening) = watched(true, |progress| {
        let (input, opening) = run.open()?;
        let range = flags.k.clone().unwrap_or(newsclust::DEFAULT_SWEEP);
        anyhow::Ok((Job::new(&run.config.settings, progress).sweep(input, range)?, opening))
    })?;
    let mut files = Files::default();
    files.write(flags.json.as_deref(), |out| report::json::write(&sweep, out))?;
    files.write(flags.plot.as_deref(), |out| report::svg::sweep(&sweep, out))?;
    run.finish(files, opening, &remarks, |out| {
        terminal::notes(&remarks.notes, &mut *out).and_then(|()| terminal::sweep(&sweep, out))
    })
}

pub fn predict(flags: &PredictFlags, given: &ArgMatches) -> anyhow::Result<()> {
    let model = Model::load(&flags.model)?;
    // A model that was fitted with stories lends their settings, but a prediction waits for them only when asked.
    let Settings { story_similarity, story_days, .. } = *model.settings();
    let config =
        Config::new(Settings { story_similarity, story_days, ..Settings::default() }, &flags.running, &flags.reading)?;
    let mut config = config.with_stories(flags.stories, &flags.grouping);
    config.reading.preferred_text_columns = model.text_columns().to_vec();
    let prints_lines = flags.exports.json.is_none() && flags.exports.csv.is_none();
    // The lines show no date, so they need not wait until the dates show which way round they are.
    let needs_dates = !prints_lines || config.settings.stories;
    let run = Run::new(config, flags.source.resolve(model.input_kind()), &flags.reading, &flags.running, given)?;
    let run = run.checked(&[&flags.exports.json, &flags.exports.csv], &[&Some(flags.model.clone())])?;
    let (input, opening) = match run.open()? {
        (Input::Corpus(corpus), opening) if !needs_dates => (corpus.without_dates().into(), opening),
        opened => opened,
    };

    let kept_columns = if let Input::Corpus(corpus) = &input { corpus.kept_columns() } else { &[] };
    let mut assignments = Assignments::begin(&flags.exports, &model, kept_columns)?;
    let prediction = watched(run.reports && !prints_lines, |progress| {
        Job::new(&run.config.settings, progress).predict_each(&model, input, |documents| assignments.write(&documents))
    });
    let (prediction, is_whole) = match prediction {
        Err(Error::Cancelled(_)) => (Prediction::default(), false),
        prediction => (prediction?, true),
    };
    run.finish(assignments.finish(&prediction)?, opening, &prediction.remarks, |out| match (is_whole, prints_lines) {
        (false, _) => Ok(()),
        (true, true) => terminal::prediction(&prediction, &model, std::io::stderr().lock()),
        (true, false) => terminal::prediction(&prediction, &model, out),
    })
}

pub fn vectorize(flags: &VectorizeFlags, given: &ArgMatches) -> anyhow::Result<()> {
    let config = Config::new(Settings::default(), &flags.running, &flags.reading)?;
    let config = config.with_text(&flags.text)?.without_merging();
    let run = Run::new(config, flags.source.resolve(InputKind::Corpus), &flags.reading, &flags.running, given)?;
    let (Input::Corpus(corpus), opening) = run.open()? else {
        return Err(Usage("vectorize takes articles, and this input is already a matrix".to_owned()).into());
    };
    std::fs::create_dir_all(&flags.out).with_context(|| format!("cannot create the folder {}", flags.out.display()))?;
    let paths = VECTOR_FILES.map(|name| Some(flags.out.join(name)));
    let run = run.checked(&paths.each_ref(), &[])?;
    let vectors = watched(true, |progress| Job::new(&run.config.settings, progress).vectorize(corpus))?;

    let lines =
        |out: &mut dyn Write, lines: &[String]| lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)));
    let labels: Vec<String> = vectors.labels.iter().map(|label| label.clone().unwrap_or_default()).collect();
    let [counts, tfidf, terms, ids, labels_path] = paths.each_ref().map(Option::as_deref);
    let mut files = Files::default();
    files.write(counts, |out| report::matrix_market::write(vectors.counts(), out))?;
    files.write(tfidf, |out| report::matrix_market::write(vectors.tfidf(), out))?;
    files.write(terms, |out| lines(out, &vectors.terms))?;
    files.write(ids, |out| lines(out, &vectors.ids))?;
    files.write(labels_path, |out| lines(out, &labels))?;
    run.finish(files, opening, &vectors.remarks, |out| terminal::vectors(&vectors, &flags.out, out))
}
