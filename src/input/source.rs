//! Where a corpus's batches come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::vec;

use super::article::Articles;
use super::batch::Batch;
use super::earlier::{SIGNATURE, is_own_output};
use super::folder::{Entry, Kind};
use super::labels::LabelRule;
use super::stream::{BATCH_BYTES, BATCH_ITEMS, Stream};
use super::table::{Origin, Table};
use super::{Document, Problem, ReadError, ReadOptions, Reading, Skipped};

pub(super) enum Source<'a> {
    Memory(Box<dyn Iterator<Item = Document> + Send + 'a>),
    Files { root: PathBuf, articles: Arc<Articles>, files: vec::IntoIter<Entry> },
    Tables(Box<Tables>),
}

/// The table being read, and those that follow it in a folder.
pub(super) struct Tables {
    pub root: PathBuf,
    pub current: Option<Table>,
    pub rest: vec::IntoIter<Entry>,
    pub labels: LabelRule,
    pub label_note: Option<String>,
    pub options: ReadOptions,
}

impl Source<'_> {
    pub fn next_batch(&mut self) -> Result<Option<Batch>, ReadError> {
        match self {
            Self::Memory(documents) => {
                let (mut batch, mut bytes) = (Vec::new(), 0);
                while batch.len() < BATCH_ITEMS
                    && bytes < BATCH_BYTES
                    && let Some(document) = documents.next()
                {
                    bytes += document.text.len();
                    batch.push(document);
                }
                Ok((!batch.is_empty()).then_some(Batch::Documents(batch)))
            }
            Self::Files { articles, files, .. } => {
                let batch: Vec<_> = files.take(BATCH_ITEMS).collect();
                Ok((!batch.is_empty()).then(|| Batch::Files(Arc::clone(articles), batch)))
            }
            Self::Tables(tables) => tables.next_batch(),
        }
    }

    /// The corpus's path, and whether its items are files.
    pub fn place(&self) -> (&Path, bool) {
        match self {
            Self::Memory(_) => (Path::new(""), false),
            Self::Files { root, .. } => (root, true),
            Self::Tables(tables) => (&tables.root, false),
        }
    }
}

impl Tables {
    fn next_batch(&mut self) -> Result<Option<Batch>, ReadError> {
        if let Some(rows) = self.current.as_mut().map_or(Ok(None), Table::next_rows)? {
            return Ok(Some(Batch::Rows(rows)));
        }
        self.current = None;
        let Some(entry) = self.rest.next() else {
            return Ok(None);
        };
        let mut reading = Reading::default();
        match open_member(&entry, self.labels, &self.options) {
            Ok(mut table) => {
                reading.notes.append(&mut table.notes);
                reading.notes.extend(self.label_note.take_if(|_| !table.has_labels));
                self.current = Some(table);
            }
            Err(ReadError::Input { problem, .. }) if is_stray(&problem) => {
                if !matches!(problem, Problem::OwnOutput | Problem::Empty) {
                    reading.warnings.push(format!("skipped the table {:?}: {problem}", entry.id));
                }
                reading.skipped.push(Skipped { id: entry.id, reason: problem.to_string() });
            }
            Err(error) => return Err(error),
        }
        Ok(Some(Batch::Opened(reading)))
    }
}

/// Whether a table in a folder is simply not one of articles, as against a broken one.
fn is_stray(problem: &Problem) -> bool {
    use Problem::{Empty, Io, NoSuchColumn, NoTextColumn, NoTextField, NoTextNumber, OwnOutput};
    matches!(
        problem,
        Empty | Io(_) | NoSuchColumn { .. } | NoTextColumn(_) | NoTextField(_) | NoTextNumber(_) | OwnOutput
    )
}

pub(super) fn open_member(entry: &Entry, labels: LabelRule, options: &ReadOptions) -> Result<Table, ReadError> {
    let mut input = Stream::open(&entry.path, options.charset()?)?;
    if is_own_output(input.peek(SIGNATURE)?.0) {
        return Err(Problem::OwnOutput.of(&entry.path));
    }
    let format = if let Kind::Table(format) = Kind::of(&entry.id) { Some(format) } else { None };
    let origin = Origin { id_prefix: format!("{}:", entry.id), label: labels.label(&entry.id) };
    Table::open(input, format, origin, options)
}
