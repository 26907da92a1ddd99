//! What every job has: its threads, its checked outputs, its input and its clock.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Context;
use clap::ArgMatches;
use newsclust::corpus::{self, Corpus, ReadError, ReadOptions};
use newsclust::{Input, InputKind, Output, Remarks, Setting};

use super::config::Config;
use super::flags::{Reading, Running};
use super::outputs::{self, Files, Sink};
use super::resolve::pass_over;

pub struct Run<'a> {
    pub config: Config,
    kind: InputKind,
    path: &'a Path,
    reading: &'a Reading,
    running: &'a Running,
    given: &'a ArgMatches,
    clock: Instant,
    /// Whether no output takes stdout.
    pub reports: bool,
}

impl<'a> Run<'a> {
    pub fn new(
        config: Config,
        (kind, path): (InputKind, &'a Path),
        reading: &'a Reading,
        running: &'a Running,
        given: &'a ArgMatches,
    ) -> anyhow::Result<Self> {
        let config = config.for_input(kind, given)?;
        rayon::ThreadPoolBuilder::new()
            .num_threads(config.threads.into())
            .use_current_thread()
            .build_global()
            .context("cannot start the threads")?;
        Ok(Self { config, kind, path, reading, running, given, clock: Instant::now(), reports: true })
    }

    /// Checks the job's outputs against each other and against all that it reads.
    pub fn checked(mut self, outputs: &[&Option<PathBuf>], other_inputs: &[&Option<PathBuf>]) -> anyhow::Result<Self> {
        let shared = [&self.reading.labels, &self.running.config, &self.config.stop_words, &self.config.user_dict];
        let inputs: Vec<&Path> =
            other_inputs.iter().chain(&shared).filter_map(|path| path.as_deref()).chain([self.path]).collect();
        self.reports =
            outputs::check(outputs.iter().chain([&&self.running.timings]).filter_map(|path| path.as_deref()), &inputs)?;
        Ok(self)
    }

    /// The input, and the seconds that opening it took.
    pub fn open(&self) -> Result<(Input<'static>, f64), ReadError> {
        let mut options = self.config.reading.clone();
        let (is_stdin, given) = (self.path == "-", self.given);
        let is_pipe = is_stdin || Output::is_stream(self.path);
        // A pipe cannot be opened twice, so the config's keys that cannot fit it go first.
        if is_pipe {
            pass_over(Setting::Sheet, &mut options, given);
            pass_over(Setting::LabelsFrom, &mut options, given);
        }
        if is_stdin && self.kind == InputKind::Corpus && options.separator.is_none() {
            pass_over(Setting::NoHeader, &mut options, given);
        }
        loop {
            match self.read(&options) {
                // Only the reader can tell which of the others fit.
                Err(ReadError::Inapplicable { setting, .. }) if !is_pipe && pass_over(setting, &mut options, given) => {
                }
                input => return Ok((input?, self.clock.elapsed().as_secs_f64())),
            }
        }
    }

    fn read(&self, options: &ReadOptions) -> Result<Input<'static>, ReadError> {
        let labels =
            |rows| self.reading.labels.as_ref().map(|path| corpus::read_labels(path, options, rows)).transpose();
        Ok(match self.kind {
            InputKind::Corpus => Corpus::open(self.path, options)?.into(),
            InputKind::Matrix => {
                let counts = corpus::read_matrix(self.path)?;
                Input::Matrix { labels: labels(counts.rows())?, counts }
            }
            InputKind::Points => {
                let mut points = corpus::read_points(self.path, options)?;
                points.labels = labels(points.values.len() / points.width)?.or(points.labels);
                points.into()
            }
        })
    }

    /// Adds the timings to the files, commits them all, and then writes the report.
    pub fn finish(
        &self,
        mut files: Files,
        opening: f64,
        remarks: &Remarks,
        report: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        let mut seconds = BTreeMap::from([("read", opening), ("start", 0.0), ("kmeans", 0.0)]);
        remarks.timings.iter().for_each(|&(stage, time)| *seconds.entry(stage).or_default() += time);
        let total = self.clock.elapsed().as_secs_f64();
        seconds.extend([("output", (total - seconds.values().sum::<f64>()).max(0.0)), ("total", total)]);
        files.write(self.running.timings.as_deref(), |out| {
            writeln!(out, "{}", serde_json::to_string_pretty(&seconds)?)
        })?;
        files.commit()?;
        for warning in &remarks.warnings {
            super::tell("warning", &warning.spelled(Setting::flag));
        }
        if self.reports {
            Sink::stdout().write(report)?;
        }
        Ok(())
    }
}
