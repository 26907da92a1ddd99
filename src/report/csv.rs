//! A row per document, for a spreadsheet.

use std::borrow::Cow;
use std::io::{self, Write};

use super::wording::printable;
use crate::outcome::{Assignment, Outcome, Term};

const HEADER: [&str; 9] =
    ["id", "cluster", "label", "distance", "title", "top_terms", "runner_up", "duplicate_of", "reason"];

/// Terms that name a cluster in its rows.
const NAMING_TERMS: usize = 5;

/// Writes the header, then every document.
pub fn write(outcome: &Outcome, mut out: impl Write) -> io::Result<()> {
    let rows = Rows::begin(outcome.clusters.iter().map(|cluster| &cluster.top_terms[..]), &mut out)?;
    rows.documents(&outcome.documents, out)
}

/// Writes documents as they come.
pub struct Rows {
    names: Vec<String>,
}

impl Rows {
    /// Writes the header. `top_terms` are each cluster's, in order.
    pub fn begin<'a>(top_terms: impl Iterator<Item = &'a [Term]>, mut out: impl Write) -> io::Result<Self> {
        // Without the byte-order mark Excel reads UTF-8 as the system's own encoding.
        write!(out, "\u{FEFF}{}\r\n", HEADER.join(","))?;
        let name = |terms: &[Term]| terms.iter().take(NAMING_TERMS).map(|top| &*top.term).collect::<Vec<_>>().join(" ");
        Ok(Self { names: top_terms.map(name).collect() })
    }

    /// Adds the next documents.
    pub fn documents(&self, documents: &[Assignment], out: impl Write) -> io::Result<()> {
        let mut writer =
            csv::WriterBuilder::new().has_headers(false).terminator(csv::Terminator::CRLF).from_writer(out);
        for document in documents {
            let row = (
                text(&document.id),
                document.cluster,
                document.label.as_deref().map(text),
                document.distance,
                text(&document.headline),
                document.cluster.map(|cluster| text(&self.names[cluster as usize])),
                document.runner_up,
                document.duplicate_of.as_deref().map(text),
                document.reason,
            );
            writer.serialize(row).map_err(|error| match error.kind() {
                csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
                _ => io::Error::other(error),
            })?;
        }
        writer.flush()
    }
}

/// A leading apostrophe keeps a spreadsheet from running the cell as a formula.
fn text(cell: &str) -> Cow<'_, str> {
    let cell = printable(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{cell}").into()
    } else {
        cell
    }
}
