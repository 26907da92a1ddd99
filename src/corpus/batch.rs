//! Loading one batch of documents, and the account of what was left out or damaged.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::article::Articles;
use super::folder::{Entry, HIDDEN};
use super::input::BATCH_BYTES;
use super::table::Rows;
use super::{Document, Problem, ReadError, Reading, Skipped};

/// Damaged documents that are named in the warning.
const NAMED: usize = 10;

/// Work that is cheap to hand out and is loaded in parallel.
pub(super) enum Batch {
    Documents(Vec<Document>),
    Files(Arc<Articles>, Vec<Entry>),
    Rows(Rows),
    /// What opening a table had to tell.
    News(Reading),
}

impl Batch {
    /// Passes the documents to `deliver`, in several parts if they are large. `buffer` is scratch space.
    pub fn load(self, buffer: &mut Vec<u8>, mut deliver: impl FnMut(Vec<Document>)) -> Result<Tally, ReadError> {
        let (mut tally, mut documents, mut outcome) = (Tally::default(), Vec::new(), Ok(()));
        match self {
            Self::Documents(given) => (tally.kept, documents) = (given.len(), given),
            Self::News(reading) => tally.reading = reading,
            Self::Rows(rows) => outcome = rows.load(&mut tally, &mut documents),
            Self::Files(articles, entries) => {
                let mut bytes = 0;
                for entry in entries {
                    let document = articles.load(entry, buffer, &mut tally);
                    bytes += document.as_ref().map_or(0, |document| document.text.len());
                    documents.extend(document);
                    if bytes >= BATCH_BYTES {
                        deliver(std::mem::take(&mut documents));
                        bytes = 0;
                    }
                }
            }
        }
        if !documents.is_empty() {
            deliver(documents);
        }
        outcome.map(|()| tally)
    }
}

#[derive(Default)]
pub(super) struct Tally {
    pub reading: Reading,
    kept: usize,
    /// Documents kept in spite of bad bytes, and the first few of their ids.
    damaged: usize,
    damaged_ids: Vec<String>,
    /// Documents skipped as mostly bad bytes.
    garbled: usize,
    encoding: &'static str,
}

impl From<Reading> for Tally {
    fn from(reading: Reading) -> Self {
        Self { reading, ..Self::default() }
    }
}

impl Tally {
    pub fn items(&self) -> usize {
        self.kept + self.reading.skipped.len()
    }

    pub fn skip(&mut self, id: String, reason: impl ToString) {
        self.reading.skipped.push(Skipped { id, reason: reason.to_string() });
    }

    /// Counts a document, and returns it unless it is mostly bad bytes.
    pub fn admit(&mut self, document: Document, damaged: bool, encoding: &'static Encoding) -> Option<Document> {
        if damaged {
            self.encoding = encoding.name();
            let visible = document.text.chars().filter(|&c| c > ' ').count();
            if document.text.matches(char::REPLACEMENT_CHARACTER).count() * 2 > visible {
                self.garbled += 1;
                self.skip(document.id, Problem::Encoding(encoding.name()));
                return None;
            }
            self.damaged += 1;
            self.damaged_ids.push(document.id.clone());
        }
        self.kept += 1;
        Some(document)
    }

    /// Appends the account of the next batch.
    pub fn add(&mut self, next: Self) {
        self.kept += next.kept;
        self.damaged += next.damaged;
        self.garbled += next.garbled;
        self.encoding = self.encoding.max(next.encoding);
        self.damaged_ids.extend(next.damaged_ids);
        self.damaged_ids.truncate(NAMED);
        self.reading.skipped.extend(next.reading.skipped);
        // A folder of many tables would repeat itself.
        for (all, new) in
            [(&mut self.reading.notes, next.reading.notes), (&mut self.reading.warnings, next.reading.warnings)]
        {
            for sentence in new {
                if all.len() < NAMED && !all.contains(&sentence) {
                    all.push(sentence);
                }
            }
        }
    }

    /// Closes the account of the corpus at `path`, whose skipped items are sorted if they are all files.
    pub fn finish(mut self, (path, sort): (&Path, bool)) -> Result<Reading, ReadError> {
        let (bad, total, encoding) = (self.damaged + self.garbled, self.kept + self.garbled, self.encoding);
        // One stray byte in a lone article is no sign of a wrong encoding.
        if bad * 2 > total && (bad > 1 || self.garbled > 0) {
            return Err(Problem::MostlyMisencoded { damaged: bad, total, encoding }.of(path));
        }
        if self.damaged > 0 {
            let more = self.damaged - self.damaged_ids.len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            let ids: Vec<_> = self.damaged_ids.iter().map(|id| format!("{id:?}")).collect();
            let ids = ids.join(", ");
            self.reading
                .warnings
                .push(format!("bytes that are not {encoding} were ignored in {ids}{more}; see --encoding"));
        }
        if self.garbled > 0 {
            let count = self.garbled;
            self.reading
                .warnings
                .push(format!("skipped {count} of {total} documents as not {encoding} text; see --encoding"));
        }
        if sort {
            self.reading.skipped.sort_by(|a, b| a.id.cmp(&b.id));
        }
        let skipped = &self.reading.skipped;
        match skipped.iter().find(|item| self.kept == 0 && item.reason != HIDDEN).cloned() {
            Some(Skipped { id, reason }) => Err(Problem::AllSkipped { count: skipped.len(), id, reason }.of(path)),
            None => Ok(self.reading),
        }
    }
}
