//! A row per document, for a spreadsheet.

use std::borrow::Cow;
use std::io::{self, Write};

use super::wording::{is_command, printable};
use crate::analysis::{Assignment, Outcome};
use crate::features::Term;
use crate::model::Model;

const HEADER: [&str; 16] = [
    "id",
    "cluster",
    "label",
    "distance",
    "title",
    "top_terms",
    "runner_up",
    "duplicate_of",
    "reason",
    "name",
    "date",
    "source",
    "url",
    "subtopic",
    "story",
    "novelty",
];

const FORMULA_MARKS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A cluster's terms in its rows.
const TERMS: usize = 5;

/// Writes the header, then every document.
pub fn write(outcome: &Outcome, mut out: impl Write) -> io::Result<()> {
    let clusters = outcome.clusters.iter().map(|cluster| (&cluster.name, &cluster.top_terms));
    Writer::new(clusters, &outcome.kept_columns, &mut out)?.documents(&outcome.documents, out)
}

/// Writes documents as they come.
pub struct Writer {
    /// Each cluster's name and terms.
    clusters: Vec<[String; 2]>,
    kept_columns: usize,
}

impl Writer {
    /// Writes the header for a prediction, with the corpus's [`kept_columns`](crate::Corpus::kept_columns) last.
    pub fn begin(model: &Model, kept_columns: &[String], out: impl Write) -> io::Result<Self> {
        Self::new(model.names().iter().zip(model.top_terms()), kept_columns, out)
    }

    fn new<'a>(
        clusters: impl Iterator<Item = (&'a String, &'a Vec<Term>)>,
        kept_columns: &[String],
        mut out: impl Write,
    ) -> io::Result<Self> {
        let mut header = HEADER.map(str::to_owned).to_vec();
        let mut taken: hashbrown::HashSet<String> = header.iter().cloned().collect();
        for name in kept_columns {
            let mut name = name.clone();
            while !taken.insert(name.to_lowercase()) {
                name.insert_str(0, "input_");
            }
            header.push(text(&name).into_owned());
        }
        // Without the byte-order mark Excel reads UTF-8 as the system's own encoding.
        write!(out, "\u{FEFF}")?;
        let mut writer = writer(out);
        writer.write_record(header).map_err(io_error)?;
        writer.flush()?;
        let cells = |(name, terms): (&String, &Vec<Term>)| {
            let terms = terms.iter().take(TERMS).map(|top| &*top.term).collect::<Vec<_>>().join(" ");
            [name, &terms].map(|cell| text(cell).into_owned())
        };
        Ok(Self { clusters: clusters.map(cells).collect(), kept_columns: kept_columns.len() })
    }

    /// Adds the next documents.
    pub fn documents(&self, documents: &[Assignment], out: impl Write) -> io::Result<()> {
        let mut writer = writer(out);
        for document in documents {
            let cluster = document.cluster.map(|cluster| &self.clusters[cluster as usize]);
            let [label, original, source, url, story] =
                [&document.label, &document.duplicate_of, &document.source, &document.url, &document.story]
                    .map(|cell| cell.as_deref().map(text));
            let kept = (0..self.kept_columns).map(|at| document.cells.get(at).map(|cell| as_read(cell)));
            let row = (
                (text(&document.id), document.cluster, label, document.distance, text(&document.headline)),
                (
                    cluster.map(|[_, terms]| terms),
                    document.runner_up,
                    original,
                    document.reason,
                    cluster.map(|[name, _]| name),
                ),
                (document.date, source, url, document.subtopic, story, document.novelty),
                kept.collect::<Vec<_>>(),
            );
            writer.serialize(row).map_err(io_error)?;
        }
        writer.flush()
    }
}

fn writer<W: Write>(out: W) -> csv::Writer<W> {
    // Naming `;` as the comment mark has cells with one quoted, since some spreadsheets also split there.
    csv::WriterBuilder::new().has_headers(false).terminator(csv::Terminator::CRLF).comment(Some(b';')).from_writer(out)
}

/// Keeps the kind, by which a closed pipe is known.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => io::Error::other(error),
    }
}

/// A cell of one line.
fn text(cell: &str) -> Cow<'_, str> {
    guarded(printable(cell))
}

/// A cell of the user's own, which keeps its tabs and line ends.
fn as_read(cell: &str) -> Cow<'_, str> {
    let is_unwanted = |letter: char| is_command(letter) && !matches!(letter, '\t' | '\r' | '\n');
    guarded(if cell.contains(is_unwanted) { cell.replace(is_unwanted, " ").into() } else { cell.into() })
}

/// A leading apostrophe keeps a spreadsheet from running a formula. Where the comma is the decimal mark,
/// Excel splits at `;` and at line ends and sees no quotes, so what follows one is guarded too.
fn guarded(cell: Cow<'_, str>) -> Cow<'_, str> {
    const BREAKS: [char; 3] = [';', '\r', '\n'];
    let is_formula = |part: &str| {
        part.trim_start_matches(|letter: char| letter == '"' || letter.is_whitespace()).starts_with(FORMULA_MARKS)
    };
    if !cell.split(BREAKS).any(is_formula) || cell.parse().is_ok_and(f64::is_finite) {
        return cell;
    }
    cell.split_inclusive(BREAKS).flat_map(|part| [if is_formula(part) { "'" } else { "" }, part]).collect()
}
