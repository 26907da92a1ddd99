//! Lays the flags over the config file, once, and refuses those that cannot apply.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use clap::parser::ValueSource;
use newsclust::corpus::{self, Corpus, ReadOptions};
use newsclust::{Algorithm, Input, InputKind, Settings};

use super::Usage;
use super::config::Config;
use super::flags::{Clustering, FitFlags, Reading, Running, Source, Text};

/// Sets each named field of `$target` from the flag of the same name, if that was given.
macro_rules! overlay {
    ($target:expr, $flags:expr, $($field:ident),+) => {
        $(if let Some(value) = $flags.$field.clone() {
            $target.$field = value.into();
        })+
    };
}

impl Config {
    pub fn new(settings: Settings, running: &Running, reading: &Reading) -> anyhow::Result<Self> {
        let mut config = Self { settings, ..Self::default() };
        config.reading.encoding.clone_from(&reading.encoding);
        if let Some(path) = &running.config {
            config.read(path)?;
        }
        overlay!(config, running, threads);
        overlay!(config.reading, reading, encoding, text_column, label_column, id_column, labels_from);
        config.reading.no_header |= reading.no_header;
        Ok(config)
    }

    pub fn with_text(mut self, text: &Text) -> anyhow::Result<Self> {
        overlay!(self.settings, text, language, tf, idf, norm, min_df, max_df);
        self.settings.keep_boilerplate |= text.keep_boilerplate;
        self.settings.dedup |= text.dedup;
        if let Some(path) = &text.stop_words {
            self.settings.stop_words = corpus::read_words(path, &self.reading)?;
        }
        if let Some(path) = &text.user_dict {
            self.settings.user_dict = corpus::read_dictionary(path, &self.reading)?;
        }
        Ok(self)
    }

    pub fn with_clustering(mut self, clustering: &Clustering) -> Self {
        overlay!(
            self.settings,
            clustering,
            metric,
            init,
            restarts,
            algorithm,
            split,
            max_iter,
            wcss_tol,
            move_tol,
            seed
        );
        self
    }

    pub fn with_fit(mut self, flags: &FitFlags) -> Self {
        overlay!(self.settings, flags, merge_to, merge_by, top);
        match flags.k {
            Some(k) => self.settings.k = k.0,
            // A start brings its own k.
            None if flags.start.is_some() && !self.names_k => self.settings.k = None,
            None => {}
        }
        self
    }

    /// A config file may serve many kinds of run, but a flag is meant for this one.
    pub fn refuse_idle_flags(&self, given: &ArgMatches, kind: InputKind) -> Result<(), Usage> {
        let text = ["text_column", "labels_from", "language", "stop_words", "user_dict", "keep_boilerplate", "dedup"];
        let rules: [(&[&str], bool, &str); 6] = [
            (&text, kind == InputKind::Corpus, "--corpus"),
            (&["tf", "idf", "norm", "min_df", "max_df", "top"], kind != InputKind::Points, "--corpus and --matrix"),
            (&["label_column", "id_column", "no_header"], kind != InputKind::Matrix, "--corpus and --points"),
            (
                &["labels"],
                kind != InputKind::Corpus,
                "--matrix and --points; a corpus has --label-column and --labels-from",
            ),
            (&["split"], self.settings.algorithm == Algorithm::Bisecting, "--algorithm bisecting"),
            (&["merge_by"], self.settings.merge_to.is_some(), "--merge-to"),
        ];
        let typed =
            |name: &str| given.ids().any(|id| id == name) && given.value_source(name) == Some(ValueSource::CommandLine);
        for (names, _, needs) in rules.into_iter().filter(|&(_, applies, _)| !applies) {
            if let Some(name) = names.iter().find(|name| typed(name)) {
                return Err(Usage(format!("--{} applies only with {needs}", name.replace('_', "-"))));
            }
        }
        Ok(())
    }
}

impl Source {
    /// A bare path is read as `usual`, unless it is named as a matrix.
    pub fn resolve(&self, usual: InputKind) -> (InputKind, &Path) {
        let is_matrix = |path: &PathBuf| [".mtx", ".mtx.gz"].iter().any(|end| path.to_string_lossy().ends_with(end));
        let bare = if self.path.as_ref().is_some_and(is_matrix) { InputKind::Matrix } else { usual };
        let all = [
            (InputKind::Corpus, &self.corpus),
            (InputKind::Points, &self.points),
            (InputKind::Matrix, &self.matrix),
            (bare, &self.path),
        ];
        all.into_iter().find_map(|(kind, path)| Some((kind, path.as_deref()?))).expect("one input is required")
    }
}

pub fn open(
    kind: InputKind,
    path: &Path,
    labels: Option<&Path>,
    options: &ReadOptions,
) -> anyhow::Result<Input<'static>> {
    let labels = |rows| labels.map(|path| corpus::read_labels(path, options, rows)).transpose();
    Ok(match kind {
        InputKind::Corpus => Corpus::open(path, options)?.into(),
        InputKind::Matrix => {
            let counts = corpus::read_matrix(path)?;
            Input::Matrix { labels: labels(counts.rows())?, counts }
        }
        InputKind::Points => {
            let mut points = corpus::read_points(path, options)?;
            points.labels = labels(points.values.len() / points.width.max(1))?.or(points.labels);
            points.into()
        }
    })
}
