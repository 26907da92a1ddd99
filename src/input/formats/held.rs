//! The rows of a file that had to be read whole.

use std::sync::Arc;
use std::vec;

use super::{Chunk, Contents, FileKind, Format, Row};
use crate::input::error::ReadError;
use crate::input::stream::BATCH_ITEMS;

struct Held {
    names: Arc<[String]>,
    rows: vec::IntoIter<Vec<String>>,
    /// Whether the file had bytes that are not of its encoding.
    damaged: bool,
}

pub(super) fn contents(kind: FileKind, names: Vec<String>, rows: Vec<Vec<String>>, damaged: bool) -> Contents {
    let held = Held { names: names.clone().into(), rows: rows.into_iter(), damaged };
    Contents::new(kind, names, held)
}

/// A chunk of rows that are parsed already.
pub(super) fn chunk(names: &Arc<[String]>, rows: Vec<Vec<String>>, damaged: bool) -> Option<Chunk> {
    let (names, count) = (Arc::clone(names), rows.len());
    let parse = move |visit: &mut dyn FnMut(Row)| {
        for (at, cells) in rows.iter().enumerate() {
            let damaged = damaged && cells.iter().any(|cell| cell.contains(char::REPLACEMENT_CHARACTER));
            visit(Row { names: &names, renamed: at == 0, cells, damaged });
        }
        Ok(())
    };
    (count > 0).then(|| Chunk { rows: count, bytes: 0, parse: Box::new(parse) })
}

impl Format for Held {
    fn next_chunk(&mut self) -> Result<Option<Chunk>, ReadError> {
        Ok(chunk(&self.names, self.rows.by_ref().take(BATCH_ITEMS).collect(), self.damaged))
    }
}
