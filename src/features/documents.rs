//! What is known of each document besides its words, in columns.

use crate::error::Error;
use crate::input::dates::{Date, DateColumn, Written};
use crate::input::{Document, unify_labels};
use crate::support::ids::DocId;
use crate::support::memory;

/// Each column has an entry for each document. Rows of numbers have only the first two columns.
#[derive(Default)]
pub(crate) struct Documents {
    pub ids: Vec<String>,
    pub labels: Vec<Option<String>>,
    pub headlines: Vec<String>,
    pub dates: Vec<Option<Date>>,
    pub sources: Vec<Option<String>>,
    /// For a near copy, the document that it repeats.
    pub originals: Vec<Option<DocId>>,
    /// These two end with their last entry that holds something, since most corpora have none.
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
            columns.sources.push(document.source);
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

    pub fn append(&mut self, mut more: Self) {
        if !more.urls.is_empty() {
            self.urls.resize(self.len(), None);
            self.urls.append(&mut more.urls);
        }
        if !more.cells.is_empty() {
            self.cells.resize(self.len(), Vec::new());
            self.cells.append(&mut more.cells);
        }
        self.ids.append(&mut more.ids);
        self.labels.append(&mut more.labels);
        self.headlines.append(&mut more.headlines);
        self.dates.append(&mut more.dates);
        self.sources.append(&mut more.sources);
        self.originals.append(&mut more.originals);
        self.written_dates.append(&mut more.written_dates);
    }

    pub fn observe_dates(&self, column: &mut DateColumn) {
        self.written_dates.iter().for_each(|cell| column.observe(cell));
    }

    pub fn read_dates(&mut self, column: &mut DateColumn) {
        self.dates = std::mem::take(&mut self.written_dates).into_iter().map(|cell| column.read(cell)).collect();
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
