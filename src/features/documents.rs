//! What is known of each document besides its words, in columns.

use crate::error::Error;
use crate::input::dates::{Date, DateColumn, Written};
use crate::input::{Document, unify_labels};
use crate::support::ids::DocId;
use crate::support::memory;

/// The first two columns have an entry for each document. The others may end with their last that holds something.
#[derive(Default)]
pub(crate) struct Documents {
    pub ids: Vec<String>,
    pub labels: Vec<Option<String>>,
    pub headlines: Vec<String>,
    pub dates: Vec<Option<Date>>,
    pub sources: Vec<Option<String>>,
    /// For a near copy, the document that it repeats.
    pub originals: Vec<Option<DocId>>,
    pub urls: Vec<Option<String>>,
    pub cells: Vec<Vec<String>>,
    /// The dates until [`Documents::read_dates`].
    written_dates: Vec<Written>,
}

fn set<T: Default>(column: &mut Vec<T>, at: usize, value: T) {
    column.resize_with(at, T::default);
    column.push(value);
}

impl Documents {
    /// Takes documents apart into their texts and the rest.
    pub fn split(documents: Vec<Document>) -> (Vec<String>, Self) {
        let (mut texts, mut columns) = (Vec::with_capacity(documents.len()), Self::default());
        for (at, document) in documents.into_iter().enumerate() {
            texts.push(document.text);
            columns.ids.push(document.id);
            columns.labels.push(document.label);
            columns.written_dates.push(Written::parse(document.date.as_deref()));
            if document.source.is_some() {
                set(&mut columns.sources, at, document.source);
            }
            if document.url.is_some() {
                set(&mut columns.urls, at, document.url);
            }
            if !document.cells.is_empty() {
                set(&mut columns.cells, at, document.cells);
            }
        }
        (texts, columns)
    }

    /// For rows of numbers. With no ids they are numbered from 1.
    pub fn numbered(rows: usize, ids: Option<Vec<String>>, labels: Option<Vec<Option<String>>>) -> Result<Self, Error> {
        let lengths =
            [("the list of ids", ids.as_ref().map(Vec::len)), ("the list of labels", labels.as_ref().map(Vec::len))];
        if let Some((what, Some(given))) =
            lengths.into_iter().find(|(_, given)| given.is_some_and(|given| given != rows))
        {
            return Err(Error::Length { what, given, documents: rows });
        }
        memory::ensure(rows as u64 * 400, "keeping the rows", "cluster fewer of them")?;
        let ids = ids.unwrap_or_else(|| (1..=rows).map(|row| row.to_string()).collect());
        Ok(Self { ids, labels: labels.unwrap_or_else(|| vec![None; rows]), ..Self::default() })
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn append(&mut self, more: Self) {
        fn append<T: Default>(column: &mut Vec<T>, at: usize, mut more: Vec<T>) {
            if !more.is_empty() {
                column.resize_with(at, T::default);
                column.append(&mut more);
            }
        }
        let at = self.len();
        append(&mut self.ids, at, more.ids);
        append(&mut self.labels, at, more.labels);
        append(&mut self.headlines, at, more.headlines);
        append(&mut self.dates, at, more.dates);
        append(&mut self.sources, at, more.sources);
        append(&mut self.originals, at, more.originals);
        append(&mut self.urls, at, more.urls);
        append(&mut self.cells, at, more.cells);
        self.written_dates.extend(more.written_dates);
    }

    pub fn observe_dates(&self, column: &mut DateColumn) {
        self.written_dates.iter().for_each(|cell| column.observe(cell));
    }

    pub fn read_dates(&mut self, column: &mut DateColumn) {
        for (at, cell) in std::mem::take(&mut self.written_dates).into_iter().enumerate() {
            if let date @ Some(_) = column.read(cell) {
                set(&mut self.dates, at, date);
            }
        }
    }

    /// Gives the labels one spelling each. Returns a note if any changed.
    pub fn unify_labels(&mut self) -> Option<String> {
        unify_labels(self.labels.iter_mut().flatten())
    }

    pub fn headline(&self, document: DocId) -> &str {
        self.headlines.get(document.index()).map_or("", String::as_str)
    }

    pub fn date(&self, document: DocId) -> Option<Date> {
        *self.dates.get(document.index())?
    }

    pub fn source(&self, document: DocId) -> Option<&str> {
        self.sources.get(document.index())?.as_deref()
    }

    pub fn original(&self, document: DocId) -> Option<DocId> {
        *self.originals.get(document.index())?
    }
}
