//! A stream of documents, handed out in batches.

use std::path::{Path, PathBuf};

use super::account::Account;
use super::document::{Document, Reading};
use super::error::ReadError;
use super::open::{self, Plan};
use super::options::{DateFormat, ReadOptions};
use super::ordered;
use super::recurring::{Recurring, Turn};
use super::source::Source;
use crate::support::progress::{Cancelled, Progress};

/// A stream of documents that is read once.
pub struct Corpus<'a> {
    path: PathBuf,
    plan: Box<Plan<'a>>,
    pub(crate) date_format: Option<DateFormat>,
    has_dates: bool,
}

impl<'a> Corpus<'a> {
    /// Opens a folder, a file of articles, one article's file, or `-` for JSON Lines on standard input.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        let path = path.as_ref();
        Ok(Self {
            path: path.to_owned(),
            plan: Box::new(open::open(path, options)?),
            date_format: options.date_format,
            has_dates: true,
        })
    }

    /// Documents that the caller supplies.
    pub fn from_documents(documents: impl IntoIterator<Item = Document, IntoIter: Send + 'a>) -> Self {
        let documents = documents.into_iter();
        let (least, most) = documents.size_hint();
        let plan = Plan { total: most.filter(|&most| most == least), ..Plan::of(Source::Memory(Box::new(documents))) };
        Self { path: PathBuf::new(), plan: Box::new(plan), date_format: None, has_dates: true }
    }

    /// Unlabelled texts, with the ids "1", "2" and so on.
    pub fn from_texts(texts: impl IntoIterator<Item: Into<String>, IntoIter: Send + 'a>) -> Self {
        Self::from_documents(texts.into_iter().enumerate().map(|(index, text)| Document {
            id: (index + 1).to_string(),
            text: text.into(),
            ..Document::default()
        }))
    }

    /// Says how to read dates that could be either way round.
    pub fn with_date_format(self, date_format: Option<DateFormat>) -> Self {
        Self { date_format, ..self }
    }

    /// Passes over the dates. A prediction then never waits for them to show which way round they are.
    pub fn without_dates(self) -> Self {
        Self { has_dates: false, ..self }
    }

    /// The names of the columns that are carried along with each document.
    pub fn kept_columns(&self) -> &[String] {
        match &self.plan.source {
            Source::Memory(_) => &[],
            Source::Files(queue) => &queue.files.kept_columns,
        }
    }

    /// Passes batches of documents to `work`, in parallel, and its results to `sink`, in input order.
    /// With each comes the share of the corpus that has been read, if it is streamed tables of a known size.
    ///
    /// Neither may wait on the rayon pool, whose threads may all be waiting for them.
    pub(crate) fn scan<W: Send, T: Send, E: From<ReadError> + From<Cancelled> + Send>(
        self,
        progress: &Progress,
        workers: &mut [W],
        work: impl Fn(&mut W, Vec<Document>) -> T + Sync,
        mut sink: impl FnMut(T, Option<f64>) -> Result<(), E> + Send,
    ) -> Result<Reading, E> {
        let Plan { mut source, mut account, total, mut bytes, label_note } = *self.plan;
        let counts_files = total.is_some() && matches!(source, Source::Files(_));
        progress.begin("reading", total);
        let mut workers: Vec<_> = workers.iter_mut().map(|worker| (worker, Vec::new())).collect();
        let (recurring, mut numbers) = (Recurring::default(), 0..);
        ordered::run(
            &mut workers,
            || Ok(source.next_batch()?.and_then(|batch| Some((batch, Turn(&recurring, numbers.next()?))))),
            |(worker, buffer), (batch, turn)| {
                let mut results = Vec::new();
                let found = batch.load(turn, buffer, |mut documents| {
                    documents.iter_mut().filter(|_| !self.has_dates).for_each(|document| document.date = None);
                    results.push(work(worker, documents));
                });
                Ok((results, found))
            },
            |(results, found): (_, Result<Account, _>)| -> Result<(), E> {
                // Only a streamed table knows how much of its file its rows took.
                bytes.take_if(|_| found.as_ref().is_ok_and(|found| found.bytes == 0 && found.kept > 0));
                let read = account.bytes + found.as_ref().map_or(0, |found| found.bytes);
                let share = bytes.filter(|_| found.is_ok() && read > 0).map(|bytes| read as f64 / bytes as f64);
                results.into_iter().try_for_each(|result| sink(result, share))?;
                let found = found?;
                progress.advance(if counts_files { found.files } else { found.kept })?;
                account.add(found);
                Ok(())
            },
        )?;
        Ok(account.finish(&self.path, label_note)?)
    }
}
