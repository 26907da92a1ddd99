//! Settings → the stages in order → one plain outcome.

mod assemble;
mod dataset;
mod refit;
mod scan;
mod vectors;

use std::ops::RangeInclusive;
use std::time::Instant;

use dataset::{Dataset, Ledger};
pub(crate) use dataset::{Rows, with_space};
pub(crate) use scan::{Scanned, scan};
pub use vectors::Vectors;

use crate::analysis::outcome::{InputKind, Outcome, Remarks, Sweep};
use crate::error::Error;
use crate::input::Corpus;
use crate::input::Input;
use crate::kmeans::{self, NONE, Space};
use crate::model::{Features, Model};
use crate::settings::{Settings, SettingsError};
use crate::support::progress::Progress;
use crate::{analysis::describe, support::memory, topics as evaluate};

/// The values of k that a sweep compares unless told otherwise.
pub const DEFAULT_SWEEP: RangeInclusive<usize> = 2..=15;

/// Clusters the input. [`Job`] offers more.
pub fn fit<'a>(input: impl Into<Input<'a>>, settings: &Settings) -> Result<Fit, Error> {
    Job::new(settings, &Progress::default()).fit(input)
}

/// A finished fit.
pub struct Fit {
    /// What was found.
    pub outcome: Outcome,
    /// What assigns new documents to the same clusters.
    pub model: Model,
    pub(crate) rows: Rows,
    /// For each row, its place in the outcome's documents.
    pub(crate) sources: Vec<u32>,
}

/// Where a fit begins.
#[derive(Default)]
pub enum Start<'a> {
    /// From the settings' `init`.
    #[default]
    Fresh,
    /// From the centroids of these clusters, given for each document.
    Clusters(Vec<Option<u32>>),
    /// From an earlier model, whose surviving topics keep their numbers.
    Model(&'a Model),
}

/// Work that can be watched and cancelled. It runs on the current rayon pool.
pub struct Job<'a> {
    settings: &'a Settings,
    progress: &'a Progress,
    start: Start<'a>,
    watch: Stopwatch,
}

impl<'a> Job<'a> {
    /// A job with a fresh start.
    pub fn new(settings: &'a Settings, progress: &'a Progress) -> Self {
        Self { settings, progress, start: Start::Fresh, watch: Stopwatch { last: Instant::now(), laps: Vec::new() } }
    }

    /// Sets where [`Job::fit`] begins.
    pub fn start(self, start: Start<'a>) -> Self {
        Self { start, ..self }
    }

    /// Clusters the input.
    pub fn fit<'i>(mut self, input: impl Into<Input<'i>>) -> Result<Fit, Error> {
        if let (None, Some(to), Start::Fresh) = (self.settings.k, self.settings.merge_to, &self.start) {
            let most = *DEFAULT_SWEEP.end();
            let value = format_args!("{to} and an automatic k is at most {most}");
            SettingsError::unless(to <= most, "merge_to", value, "merging cannot add clusters; give k as a number")?;
        }
        let (settings, Dataset { rows, features, ledger, .. }) = self.prepare(input.into())?;
        let sources = ledger.sources.clone();
        let (outcome, model) = with_space!(&rows, space => self.fit_rows(space, features, ledger, settings))?;
        Ok(Fit { outcome, model, rows, sources })
    }

    /// Compares the values of k in `range`, reading the input once.
    pub fn sweep<'i>(
        mut self,
        input: impl Into<Input<'i>>,
        range: RangeInclusive<usize>,
    ) -> Result<(Sweep, Remarks), Error> {
        let usable = *range.start() >= 1 && !range.is_empty();
        SettingsError::unless(
            usable,
            "k",
            format_args!("{}..{}", range.start(), range.end()),
            "it must rise from 1 or more",
        )?;
        let (settings, mut dataset) = self.prepare(input.into())?;
        let sweep = with_space!(&dataset.rows, space => self.sweep_rows(space, range, &dataset.features, &settings))?;
        dataset.ledger.remarks.timings = self.watch.laps;
        Ok((sweep, dataset.ledger.remarks))
    }

    /// Counts and weighs a corpus without clustering it.
    pub fn vectorize(mut self, corpus: Corpus) -> Result<Vectors, Error> {
        let mut dataset = Dataset::read(corpus.into(), &self.settings.checked(false)?, self.progress, &mut self.watch)?;
        dataset.ledger.remarks.timings = self.watch.laps;
        Ok(Vectors::of(dataset))
    }

    fn prepare(&mut self, input: Input) -> Result<(Settings, Dataset), Error> {
        let mut settings = self.settings.checked(input.kind() == InputKind::Points)?;
        let dataset = Dataset::read(input, &settings, self.progress, &mut self.watch)?.without_unusable_rows();
        if dataset.features.kind() != InputKind::Points {
            settings.min_df = Some(crate::features::vocabulary::Filter::new(&settings).min_df_for(dataset.counted));
            if dataset.ledger.sources.is_empty() {
                return Err(Error::NoWeight { documents: dataset.counted, k: settings.k.unwrap_or(1) });
            }
        }
        Ok((settings, dataset))
    }

    fn sweep_rows(
        &mut self,
        space: &impl Space,
        range: RangeInclusive<usize>,
        features: &Features,
        settings: &Settings,
    ) -> Result<Sweep, Error> {
        self.progress.begin("comparing", None);
        let params = |k| kmeans::Params { merge_to: None, ..settings.kmeans(k) };
        let mut sweep = evaluate::sweep(space, range, params, self.progress)?;
        sweep.runs.iter_mut().for_each(|run| run.wcss *= features.unit().powi(2));
        self.watch.lap("sweep");
        Ok(sweep)
    }

    /// The settings' k or, if they leave it open, the start's or a sweep's.
    fn choose_k(
        &mut self,
        space: &impl Space,
        features: &Features,
        settings: &Settings,
        remarks: &mut Remarks,
    ) -> Result<(usize, Option<Sweep>), Error> {
        let started = match &self.start {
            Start::Fresh => None,
            Start::Clusters(clusters) => Some(distinct_clusters(clusters).len().max(1)),
            Start::Model(model) => Some(model.k()),
        };
        if let Some(k) = settings.k.or(started) {
            let (clusters, left) = (
                started.unwrap_or(0),
                if let Start::Model(_) = self.start { settings.merge_to.unwrap_or(k) } else { k },
            );
            return if clusters <= left { Ok((k, None)) } else { Err(Error::StartTooWide { clusters, k: left }) };
        }
        let (least, most) = DEFAULT_SWEEP.into_inner();
        let most = kmeans::distinct(space, 0..space.len() as u32).take(most).count().max(1);
        let sweep = self.sweep_rows(space, least.min(most)..=most, features, settings)?;
        let k = sweep.suggested.first().copied().unwrap_or_else(|| {
            let k = Settings::default().k.unwrap_or(least).min(most);
            remarks.warnings.push(format!("no k from {least} to {most} stands out, so k is {k}"));
            k
        });
        Ok((k, Some(sweep)))
    }

    fn fit_rows(
        &mut self,
        space: &impl Space,
        features: Features,
        mut ledger: Ledger,
        mut settings: Settings,
    ) -> Result<(Outcome, Model), Error> {
        let (k, sweep) = self.choose_k(space, &features, &settings, &mut ledger.remarks)?;
        let params = settings.kmeans(k);
        // A k beyond the rows is for the fit to refuse, which says so more plainly.
        if k <= space.len() {
            memory::ensure(kmeans::memory_needed(space, &params), "this k", "choose a smaller k or fewer documents")?;
        }
        (settings.k, settings.restarts) = (Some(k), Some(params.restarts));

        self.progress.begin("clustering", None);
        let mut inherited = None;
        let fit = match &self.start {
            Start::Fresh => kmeans::fit(space, &params, None, self.progress)?,
            Start::Clusters(clusters) => {
                kmeans::fit(space, &params, Some(start_labels(clusters, &ledger)?), self.progress)?
            }
            Start::Model(model) => {
                let old = refit::carried_centers(model, &features, params.metric)?;
                let fit = refit::fit(space, &old, &params, self.progress)?;
                inherited = Some(refit::inherited_numbers(&fit.run.centers, &old, space));
                fit
            }
        };
        self.watch.split_lap("start", fit.start_time.as_secs_f64(), "kmeans");
        ledger.remarks.warnings.extend(settings.warning_for(fit.run.stop_reason));

        self.progress.begin("describing", None);
        let numbers = inherited.unwrap_or_else(|| {
            let members = kmeans::members(&fit.run.labels, fit.run.centers.len());
            describe::numbers_by_size(members.iter().map(|rows| (rows.len(), rows.first())))
        });
        let mut outcome = assemble::outcome(space, &fit, &numbers, &features, ledger, settings.clone());
        self.watch.lap("describe");
        (outcome.sweep, outcome.remarks.timings) = (sweep, std::mem::take(&mut self.watch.laps));
        let top_terms = outcome.clusters.iter().map(|cluster| cluster.top_terms.clone()).collect();
        Ok((outcome, Model::new(settings, features, fit.run.centers, numbers, top_terms)))
    }
}

fn distinct_clusters(clusters: &[Option<u32>]) -> Vec<u32> {
    clusters.iter().flatten().copied().collect::<std::collections::BTreeSet<u32>>().into_iter().collect()
}

/// A label for each row. The numbers given may start anywhere and have gaps.
fn start_labels(clusters: &[Option<u32>], ledger: &Ledger) -> Result<Vec<u32>, Error> {
    if clusters.len() != ledger.documents.len() {
        return Err(Error::Length { what: "the start", given: clusters.len(), documents: ledger.documents.len() });
    }
    let known = distinct_clusters(clusters);
    let label = |&source: &u32| {
        clusters[source as usize].map_or(NONE, |given| known.partition_point(|&other| other < given) as u32)
    };
    Ok(ledger.sources.iter().map(label).collect())
}

struct Stopwatch {
    last: Instant,
    laps: Vec<(&'static str, f64)>,
}

impl Stopwatch {
    fn lap(&mut self, stage: &'static str) {
        self.laps.push((stage, std::mem::replace(&mut self.last, Instant::now()).elapsed().as_secs_f64()));
    }

    /// Gives `seconds` of this lap to `first`, and the rest to `second`.
    fn split_lap(&mut self, first: &'static str, seconds: f64, second: &'static str) {
        self.laps.push((first, seconds));
        self.last += std::time::Duration::from_secs_f64(seconds);
        self.lap(second);
    }
}
