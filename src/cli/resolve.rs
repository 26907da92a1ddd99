//! Lays the flags over the config file, once, and refuses those that cannot apply.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use clap::parser::ValueSource;
use newsclust::corpus::{self, LabelSource, ReadOptions};
use newsclust::{Algorithm, Init, InputKind, Setting, Settings};

use super::Usage;
use super::config::Config;
use super::flags::{Clustering, FitFlags, Grouping, Reading, Running, Source, Text};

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
        if let Some(path) = &running.config {
            config.read(path)?;
        }
        if reading.labels_from.is_some_and(|source| source != LabelSource::Auto) {
            config.reading.label_column = None;
        }
        overlay!(config, running, threads);
        overlay!(config.reading, reading, encoding, text_column, label_column, id_column, labels_from);
        overlay!(
            config.reading,
            reading,
            date_column,
            source_column,
            url_column,
            date_format,
            keep_columns,
            separator,
            sheet
        );
        config.reading.lines |= reading.lines;
        config.reading.no_header |= reading.no_header;
        Ok(config)
    }

    pub fn with_text(mut self, text: &Text) -> anyhow::Result<Self> {
        overlay!(self.settings, text, language, tf, idf, norm, min_df, max_df);
        self.settings.keep_boilerplate |= text.keep_boilerplate;
        self.settings.dedup |= text.dedup;
        overlay!(self, text, stop_words, user_dict);
        if let Some(path) = &self.stop_words {
            self.settings.stop_words = corpus::read_words(path, &self.reading)?;
        }
        if let Some(path) = &self.user_dict {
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

    pub fn with_fit(mut self, flags: &FitFlags, kind: InputKind) -> anyhow::Result<Self> {
        overlay!(self.settings, flags, merge_to, merge_by, top, excerpt);
        self.settings.subtopics |= flags.subtopics;
        overlay!(self, flags, topics);
        if let Some(path) = self.topics.as_ref().filter(|_| kind == InputKind::Corpus) {
            self.settings.topics = corpus::read_topics(path, &self.reading)?;
        }
        let own = self.settings.topics.len();
        match flags.k {
            Some(k) => self.settings.k = k.0,
            None if self.names_k => {}
            // A start brings its own k, and so do the user's topics, unless a model had more.
            None if flags.start.is_some() => self.settings.k = None,
            None if flags.from_model.is_some() => self.settings.k = self.settings.k.map(|k| k.max(own)),
            None if own > 0 => self.settings.k = Some(own),
            None => {}
        }
        Ok(self.with_stories(flags.stories, &flags.grouping))
    }

    pub fn with_stories(mut self, stories: bool, grouping: &Grouping) -> Self {
        self.settings.stories |= stories;
        overlay!(self.settings, grouping, story_similarity, story_days);
        self
    }

    /// For a job that has no one k to merge down from.
    pub fn without_merging(mut self) -> Self {
        self.settings.merge_to = None;
        self
    }

    /// A config file may serve many kinds of run, but a flag is meant for this one.
    pub fn for_input(mut self, kind: InputKind, given: &ArgMatches) -> Result<Self, Usage> {
        let text = ["text_column", "labels_from", "language", "stop_words", "user_dict", "keep_boilerplate", "dedup"];
        let articles = [
            "stories",
            "topics",
            "save_topics",
            "excerpt",
            "date_column",
            "source_column",
            "url_column",
            "date_format",
            "keep_columns",
            "lines",
        ];
        let rules: [(&[&str], bool, &str); 12] = [
            (&articles, kind == InputKind::Corpus, "--corpus"),
            (&["story_similarity", "story_days"], self.settings.stories, "--stories"),
            (&["excerpt"], is_typed(given, "html"), "--html"),
            (&["keep_columns"], is_typed(given, "csv"), "--csv"),
            (&["separator", "sheet"], kind != InputKind::Matrix, "--corpus and --points"),
            (&text, kind == InputKind::Corpus, "--corpus"),
            (&["tf", "idf", "norm", "min_df", "max_df", "top"], kind != InputKind::Points, "--corpus and --matrix"),
            (&["label_column", "id_column", "no_header"], kind != InputKind::Matrix, "--corpus and --points"),
            (&["encoding"], kind != InputKind::Matrix || is_typed(given, "labels"), "--corpus, --points and --labels"),
            (
                &["labels"],
                kind != InputKind::Corpus,
                "--matrix and --points; a corpus has --label-column and --labels-from",
            ),
            (&["split"], self.settings.algorithm == Algorithm::Bisecting, "--algorithm bisecting"),
            (&["merge_by"], self.settings.merge_to.is_some(), "--merge-to"),
        ];
        for (names, _, needs) in rules.into_iter().filter(|&(_, applies, _)| !applies) {
            refuse(given, names, needs)?;
        }
        self.settings
            .init
            .take_if(|init| *init == Init::Voted && kind == InputKind::Points && !is_typed(given, "init"));
        if kind != InputKind::Corpus {
            (self.settings.stories, self.settings.topics) = (false, Vec::new());
        }
        // Only the CSV shows them, and they take memory.
        self.reading.keep_columns.take_if(|_| !is_typed(given, "csv"));
        Ok(self)
    }
}

fn is_typed(given: &ArgMatches, name: &str) -> bool {
    // clap panics if asked about a flag that the subcommand does not have.
    given.ids().any(|id| id == name) && given.value_source(name) == Some(ValueSource::CommandLine)
}

/// Fails if one of these flags was typed.
pub fn refuse(given: &ArgMatches, names: &[&str], needs: &str) -> Result<(), Usage> {
    match names.iter().find(|name| is_typed(given, name)) {
        Some(name) => Err(Usage(format!("--{} applies only with {needs}", name.replace('_', "-")))),
        None => Ok(()),
    }
}

/// Unsets an option that the config file set, and returns whether there was one.
pub fn pass_over(setting: Setting, options: &mut ReadOptions, given: &ArgMatches) -> bool {
    match setting {
        _ if is_typed(given, setting.key()) => false,
        Setting::TextColumn => options.text_column.take().is_some(),
        Setting::LabelColumn => options.label_column.take().is_some(),
        Setting::IdColumn => options.id_column.take().is_some(),
        Setting::DateColumn => options.date_column.take().is_some(),
        Setting::SourceColumn => options.source_column.take().is_some(),
        Setting::UrlColumn => options.url_column.take().is_some(),
        Setting::KeepColumns => options.keep_columns.take().is_some(),
        Setting::Separator => options.separator.take().is_some(),
        Setting::Sheet => options.sheet.take().is_some(),
        Setting::Lines => std::mem::take(&mut options.lines),
        Setting::NoHeader => std::mem::take(&mut options.no_header),
        Setting::LabelsFrom => std::mem::take(&mut options.labels_from) != LabelSource::Auto,
        _ => false,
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
