//! Loading one batch of documents.

use std::sync::Arc;

use super::article::Articles;
use super::folder::Entry;
use super::stream::BATCH_BYTES;
use super::table::Rows;
use super::tally::Tally;
use super::{Document, ReadError, Reading};

/// Work that is cheap to hand out and is loaded in parallel.
pub(super) enum Batch {
    Documents(Vec<Document>),
    Files(Arc<Articles>, Vec<Entry>),
    Rows(Rows),
    /// What opening a table had to tell.
    Opened(Reading),
}

impl Batch {
    /// Passes the documents to `deliver`, in several parts if they are large. `buffer` is scratch space.
    pub fn load(self, buffer: &mut Vec<u8>, mut deliver: impl FnMut(Vec<Document>)) -> Result<Tally, ReadError> {
        let (mut tally, mut documents, mut outcome) = (Tally::default(), Vec::new(), Ok(()));
        match self {
            Self::Documents(given) => (tally.kept, documents) = (given.len(), given),
            Self::Opened(reading) => tally.reading = reading,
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
