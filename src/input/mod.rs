//! Folders, tables and number files, read into documents and rows.

mod article;
mod batch;
mod columns;
pub(crate) mod dates;
mod delimited;
mod earlier;
mod error;
mod folder;
mod header;
mod json;
mod json_header;
mod kinds;
mod labels;
mod lists;
mod matrix;
mod open;
mod options;
mod ordered;
mod packed;
mod points;
mod source;
mod spelling;
mod stream;
mod table;
mod tally;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::Serialize;

pub use earlier::{VECTOR_FILES, is_earlier_output};
pub(crate) use error::list;
pub use error::{MAX_DOCUMENT, Problem, ReadError};
pub use kinds::{Input, InputKind};
pub(crate) use lists::read_topics_text;
pub use lists::{read_dictionary, read_labels, read_start, read_words};
pub use matrix::read_matrix;
pub use options::{DateFormat, LabelSource, ReadOptions};
pub use points::{Points, read_points};
pub(crate) use spelling::unify_labels;

use crate::support::progress::{Cancelled, Progress};
use source::Source;
use tally::Tally;

/// One article.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Its path under the corpus, its id cell or its row number.
    pub id: String,
    /// Its known class, used only to score the result.
    pub label: Option<String>,
    /// Its text, with the title, if any, as the first line.
    pub text: String,
    /// When it was published, as written. Dates that a format types, as a workbook does, are in ISO 8601.
    pub date: Option<String>,
    /// Who published it.
    pub source: Option<String>,
    /// Where it was published.
    pub url: Option<String>,
    /// A cell for each of [`Corpus::kept_columns`].
    pub cells: Vec<String>,
}

/// A file or row that gave no document.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    /// The id that it would have had.
    pub id: String,
    /// Why it was left out.
    pub reason: String,
}

/// What reading has to tell besides the documents.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// The names of the columns that gave the text, which a model remembers.
    pub text_columns: Vec<String>,
}

/// A stream of documents that is read once.
pub struct Corpus<'a> {
    source: Source<'a>,
    tally: Tally,
    total: Option<usize>,
    /// The size on disk of its tables.
    bytes: Option<u64>,
    kept_columns: Vec<String>,
    pub(crate) date_format: Option<DateFormat>,
}

impl<'a> Corpus<'a> {
    /// Opens a folder, a table, one article file, or `-` for JSON Lines on standard input.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Ok(open::open(path.as_ref(), options)?.with_date_format(options.date_format))
    }

    /// Documents that the caller supplies.
    pub fn from_documents(documents: impl IntoIterator<Item = Document, IntoIter: Send + 'a>) -> Self {
        let documents = documents.into_iter();
        let (least, most) = documents.size_hint();
        let total = most.filter(|&most| most == least);
        Self {
            source: Source::Memory(Box::new(documents)),
            tally: Tally::default(),
            total,
            bytes: None,
            kept_columns: Vec::new(),
            date_format: None,
        }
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

    /// The names of the columns that are carried along with each document.
    pub fn kept_columns(&self) -> &[String] {
        &self.kept_columns
    }

    /// Passes batches of documents to `work`, in parallel, and its results to `sink`, in input order.
    /// With each comes the share of the corpus that has been read, if it is tables of a known size.
    ///
    /// Neither may wait on the rayon pool, whose threads may all be waiting for them.
    pub(crate) fn scan<W: Send, T: Send, E: From<ReadError> + From<Cancelled> + Send>(
        self,
        progress: &Progress,
        workers: &mut [W],
        work: impl Fn(&mut W, Vec<Document>) -> T + Sync,
        mut sink: impl FnMut(T, Option<f64>) -> Result<(), E> + Send,
    ) -> Result<Reading, E> {
        let Self { mut source, mut tally, total, bytes, .. } = self;
        progress.begin("reading", total);
        let mut workers: Vec<_> = workers.iter_mut().map(|worker| (worker, Vec::new())).collect();
        ordered::run(
            &mut workers,
            || source.next_batch(),
            |(worker, buffer), batch| {
                let mut results = Vec::new();
                let found = batch.load(buffer, |documents| results.push(work(worker, documents)));
                Ok((results, found))
            },
            |(results, found)| -> Result<(), E> {
                let read = tally.bytes + found.as_ref().map_or(0, |found| found.bytes);
                let share = bytes.filter(|_| found.is_ok()).map(|bytes| read as f64 / bytes as f64);
                results.into_iter().try_for_each(|result| sink(result, share))?;
                let found = found?;
                progress.advance(found.items())?;
                tally.add(found);
                Ok(())
            },
        )?;
        Ok(tally.finish(source.place())?)
    }
}
