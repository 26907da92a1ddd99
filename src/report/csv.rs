//! A row per document, for a spreadsheet.

use std::borrow::Cow;
use std::io::{self, Write};

use super::wording::printable;
use crate::analysis::outcome::{Assignment, Outcome, Term};

const HEADER: [&str; 9] =
    ["id", "cluster", "label", "distance", "title", "top_terms", "runner_up", "duplicate_of", "reason"];

const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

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
        // Naming `;` as the comment mark has cells with one quoted, since some spreadsheets also split there.
        let mut format = csv::WriterBuilder::new();
        let mut writer =
            format.has_headers(false).terminator(csv::Terminator::CRLF).comment(Some(b';')).from_writer(out);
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

/// A leading apostrophe keeps a spreadsheet from running a formula. Where the comma is the decimal mark,
/// Excel splits at `;` and sees no quotes, so what follows one is guarded too.
fn text(cell: &str) -> Cow<'_, str> {
    let is_formula = |part: &str| {
        part.trim_start_matches(|letter: char| letter == '"' || letter.is_whitespace()).starts_with(FORMULA_MARKS)
    };
    let cell = printable(cell);
    if !cell.split(';').any(is_formula) || cell.parse().is_ok_and(f64::is_finite) {
        return cell;
    }
    cell.split_inclusive(';').flat_map(|part| [if is_formula(part) { "'" } else { "" }, part]).collect()
}
