//! What `vectorize` wrote.

use std::io::{self, Write};
use std::path::Path;

use super::lines::{notes, skipped};
use crate::pipeline::Vectors;
use crate::report::wording::{counted, printable};

/// Writes the size of the matrices that went to `folder`, and what was not read.
pub fn vectors(vectors: &Vectors, folder: &Path, mut out: impl Write) -> io::Result<()> {
    let (rows, columns) = (counted(vectors.ids.len(), "document"), counted(vectors.terms.len(), "term"));
    writeln!(out, "{rows} × {columns}, written to {}", printable(&folder.to_string_lossy()))?;
    notes(&vectors.remarks.notes, &mut out)?;
    skipped(&vectors.skipped, out)
}
