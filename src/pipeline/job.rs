//! A job, and the steps that its kinds share.

use std::ops::RangeInclusive;

use crate::error::Error;
use crate::features::vocabulary::Filter;
use crate::features::{Dataset, Extent, Remarks, with_space};
use crate::input::Input;
use crate::kmeans::Params;
use crate::model::Model;
use crate::settings::{Settings, SettingsError};
use crate::support::message::{Setting, message};
use crate::support::progress::Progress;
use crate::support::stopwatch::Stopwatch;
use crate::topics::{self, Sweep};

/// The values of k that a sweep compares unless told otherwise.
pub const DEFAULT_SWEEP: RangeInclusive<usize> = 2..=15;

/// Where a fit begins.
#[derive(Default)]
pub enum Start<'a> {
    /// From the settings' `topics`, or else their `init`.
    #[default]
    Fresh,
    /// From the centroids of these clusters, given for each document.
    Clusters(Vec<Option<u32>>),
    /// From an earlier model, whose surviving topics keep their numbers and names. With no k, it chooses at least as many.
    Model(&'a Model),
}

/// Work that can be watched and cancelled. It runs on the current rayon pool.
pub struct Job<'a> {
    pub(super) settings: &'a Settings,
    pub(super) progress: &'a Progress,
    pub(super) start: Start<'a>,
    kept: Extent,
    pub(super) watch: Stopwatch,
}

impl<'a> Job<'a> {
    /// A job with a fresh start.
    pub fn new(settings: &'a Settings, progress: &'a Progress) -> Self {
        Self { settings, progress, start: Start::Fresh, kept: Extent::Whole, watch: Stopwatch::start() }
    }

    /// Sets where [`Job::fit`] begins.
    pub fn start(self, start: Start<'a>) -> Self {
        Self { start, ..self }
    }

    /// Says whether a page will be written from the fit, as it may by default. If not, the fit is the same but a little
    /// quicker, since it keeps only the openings of the articles.
    pub fn for_page(self, is_wanted: bool) -> Self {
        Self { kept: if is_wanted { Extent::Whole } else { Extent::Opening }, ..self }
    }

    /// Compares the values of k in `range`, reading the input once.
    pub fn sweep<'i>(
        self,
        input: impl Into<Input<'i>>,
        range: RangeInclusive<usize>,
    ) -> Result<(Sweep, Remarks), Error> {
        self.sweep_input(input.into(), range)
    }

    fn sweep_input(mut self, input: Input, range: RangeInclusive<usize>) -> Result<(Sweep, Remarks), Error> {
        let (usable, value) = (*range.start() >= 1 && !range.is_empty(), format!("{}..{}", range.start(), range.end()));
        SettingsError::unless(usable, Setting::K, value, message!("it must rise from 1 or more"))?;
        self.kept = Extent::Opening;
        let (settings, mut dataset) = self.prepare(input, &self.settings.without_extras())?;
        self.progress.begin("comparing", None);
        let params = |k| Params { merge_to: None, ..settings.kmeans(k) };
        let sweep = with_space!(&dataset.rows, space => topics::sweep(space, range, params, self.progress))?;
        self.watch.lap("sweep");
        dataset.remarks.timings = self.watch.laps;
        Ok((in_input_units(sweep, &dataset), dataset.remarks))
    }

    /// The rows to cluster, and the settings with what the input has decided.
    pub(super) fn prepare(&mut self, input: Input, settings: &Settings) -> Result<(Settings, Dataset), Error> {
        let mut settings = settings.checked(input.kind())?;
        let dataset =
            Dataset::read(input, &settings, self.kept, self.progress, &mut self.watch)?.without_unusable_rows();
        if let Some(weighting) = dataset.vectorizer.weighting() {
            settings.min_df = Some(Filter::new(&settings).min_df_for(weighting.documents));
            if dataset.document_of.is_empty() {
                return Err(Error::NoWeight { documents: weighting.documents, k: settings.k.unwrap_or(1) });
            }
        }
        Ok((settings, dataset))
    }
}

pub(super) fn in_input_units(mut sweep: Sweep, dataset: &Dataset) -> Sweep {
    sweep.runs.iter_mut().for_each(|run| run.wcss *= dataset.vectorizer.unit().powi(2));
    sweep
}
