//! Where a corpus's batches come from, and loading one of them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::account::{Account, Loaded};
use super::document::Document;
use super::error::ReadError;
use super::files::Files;
use super::folder::Entry;
use super::formats::Named;
use super::packed::size;
use super::recurring::Turn;
use super::stream::{BATCH_BYTES, BATCH_ITEMS};
use super::table::{Rows, Table};

/// A larger file is cut into batches. Smaller ones are read whole, several in a batch.
const SMALL_FILE: u64 = 1 << 20;
/// Among more text files than this, asking for each one's size costs more than it can save.
pub(super) const MANY_FILES: usize = 1000;

pub(super) enum Source<'a> {
    Memory(Box<dyn Iterator<Item = Document> + Send + 'a>),
    Files(Box<Queue>),
}

/// What was read on opening, the table in hand, and the files that follow it.
pub(super) struct Queue {
    pub files: Arc<Files>,
    pub loaded: Option<Loaded>,
    pub current: Option<Table>,
    pub rest: VecDeque<Entry>,
    pub are_many: bool,
}

/// Work that is cheap to hand out and is loaded in parallel.
pub(super) enum Batch {
    Loaded(Box<Loaded>),
    Files(Arc<Files>, Vec<Entry>),
    Rows(Rows),
}

impl Source<'_> {
    pub fn next_batch(&mut self) -> Result<Option<Batch>, ReadError> {
        let documents = match self {
            Self::Memory(documents) => documents,
            Self::Files(queue) => return queue.next_batch(),
        };
        let (mut loaded, mut bytes) = (Loaded::default(), 0);
        while loaded.documents.len() < BATCH_ITEMS
            && bytes < BATCH_BYTES
            && let Some(document) = documents.next()
        {
            bytes += document.text.len();
            loaded.documents.push(document);
        }
        loaded.account.kept = loaded.documents.len();
        Ok((loaded.account.kept > 0).then(|| Batch::Loaded(Box::new(loaded))))
    }
}

impl Queue {
    fn next_batch(&mut self) -> Result<Option<Batch>, ReadError> {
        if let Some(loaded) = self.loaded.take() {
            return Ok(Some(Batch::Loaded(Box::new(loaded))));
        } else if let Some(rows) = self.current.as_mut().map_or(Ok(None), Table::next_rows)? {
            return Ok(Some(Batch::Rows(rows)));
        }
        self.current = None;
        let (mut small, mut bytes) = (Vec::new(), 0);
        while small.len() < BATCH_ITEMS
            && bytes < SMALL_FILE
            && let Some(entry) = self.rest.pop_front()
        {
            let size = if self.are_many && !entry.named.is_table() { 0 } else { size(&entry.path) };
            if size <= SMALL_FILE || entry.named == Named::Page {
                bytes += size;
                small.push(entry);
            } else if small.is_empty() {
                let mut loaded = Loaded::default();
                self.current = self.files.open(entry, &mut Vec::new(), &mut loaded)?;
                return Ok(Some(Batch::Loaded(Box::new(loaded))));
            } else {
                self.rest.push_front(entry);
                break;
            }
        }
        Ok((!small.is_empty()).then(|| Batch::Files(Arc::clone(&self.files), small)))
    }
}

impl Batch {
    /// Passes the documents to `deliver`, in several parts if they are large. `buffer` is scratch space.
    pub fn load(
        self,
        turn: Turn,
        buffer: &mut Vec<u8>,
        mut deliver: impl FnMut(Vec<Document>),
    ) -> Result<Account, ReadError> {
        let mut loaded = Loaded::default();
        let mut deliver_if_large = |loaded: &mut Loaded| {
            if loaded.account.text > loaded.delivered + BATCH_BYTES as u64 {
                deliver(take_documents(loaded, &turn));
            }
        };
        let outcome = match self {
            Self::Loaded(ready) => {
                loaded = *ready;
                Ok(())
            }
            Self::Rows(rows) => rows.load(&mut loaded),
            Self::Files(files, entries) => entries.into_iter().try_for_each(|entry| {
                let mut table = files.open(entry, buffer, &mut loaded)?;
                while let Some(rows) = table.as_mut().map_or(Ok(None), Table::next_rows)? {
                    rows.load(&mut loaded)?;
                    deliver_if_large(&mut loaded);
                }
                deliver_if_large(&mut loaded);
                Ok(())
            }),
        };
        let documents = take_documents(&mut loaded, &turn);
        drop(turn);
        if !documents.is_empty() {
            deliver(documents);
        }
        outcome.map(|()| loaded.account)
    }
}

fn take_documents(loaded: &mut Loaded, turn: &Turn) -> Vec<Document> {
    let mut documents = std::mem::take(&mut loaded.documents);
    let count = documents.len();
    turn.drop_seen(&mut documents, std::mem::take(&mut loaded.feed_items));
    loaded.account.recurred += count - documents.len();
    loaded.delivered = loaded.account.text;
    documents
}
