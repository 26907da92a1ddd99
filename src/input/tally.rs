//! The account of what was read, left out or damaged.

use std::path::Path;

use encoding_rs::Encoding;

use super::folder::HIDDEN;
use super::{Document, Problem, ReadError, Reading, Skipped};

/// The most damaged documents that a warning names, and the most notes and warnings.
const NAMED: usize = 10;

#[derive(Default)]
pub(super) struct Tally {
    pub reading: Reading,
    pub kept: usize,
    /// The size of the tables' rows, with all of their columns.
    pub bytes: u64,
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
        self.bytes += next.bytes;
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
