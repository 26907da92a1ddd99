//! A table of articles: its rows are cut out one after another, then turned into documents in parallel.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::columns::{Columns, clean_label};
use super::delimited::Separator;
use super::header::Header;
use super::json::{self, Fields, Framer};
use super::stream::{Records, Stream, text_of};
use super::tally::Tally;
use super::{Document, Problem, ReadError, ReadOptions, json_header};

#[derive(Clone, Copy)]
pub(super) enum Format {
    Delimited(Separator),
    Json(Framer),
}

impl Format {
    /// The format that a lower-case file extension stands for.
    pub fn of(extension: &str) -> Option<Self> {
        match extension {
            "csv" => Some(Self::Delimited(Separator::COMMA)),
            "tsv" | "tab" => Some(Self::Delimited(Separator::TAB)),
            "jsonl" | "ndjson" => Some(Self::Json(Framer::Lines)),
            "json" => Some(Self::Json(Framer::Values)),
            _ => None,
        }
    }
}

/// What a table in a folder takes from its path.
#[derive(Default)]
pub(super) struct Origin {
    pub id_prefix: String,
    /// For a table with no label column.
    pub label: Option<String>,
}

/// All that is needed to turn a row into a document.
struct Layout {
    path: PathBuf,
    origin: Origin,
    encoding: &'static Encoding,
    options: ReadOptions,
    /// JSON has none: each record names its own fields.
    header: Option<Header>,
}

pub(super) struct Table {
    input: Stream,
    format: Format,
    layout: Arc<Layout>,
    held: Records,
    rows_read: u64,
    /// Whether the rows come from another program, which may be slow to write them.
    piped: bool,
    pub notes: Vec<String>,
    pub has_labels: bool,
}

impl Table {
    /// Reads as far as the first row. Without a `format`, the first character decides.
    pub fn open(
        mut input: Stream,
        format: Option<Format>,
        origin: Origin,
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        let (path, encoding) = (input.path.clone(), options.charset()?);
        // Enough for a brace and a line end. Asking for more would keep a slow pipe's first row waiting.
        let head = input.peek(3)?.0.trim_ascii_start();
        let mut format = match format {
            Some(Format::Json(_)) | None if json::spans_lines(head) => Format::Json(Framer::Values),
            None if head.starts_with(b"{") => Format::Json(Framer::Lines),
            format => format.unwrap_or(Format::Delimited(Separator::TAB)),
        };
        let mut held = Records::default();
        let (mut header, mut notes) = (None, Vec::new());
        let names = match &mut format {
            Format::Json(framer) => {
                options.check_json()?;
                json_header::read(&mut input, framer, &mut held, &mut notes, options)?
            }
            Format::Delimited(separator) => {
                let header = header.insert(Header::read(&mut input, *separator, encoding, options)?);
                *separator = header.separator;
                if header.rows_above > 0 {
                    notes.push(format!("Title rows above the table were left out: {}.", header.rows_above));
                }
                header.names.clone()
            }
        };
        let chosen = Columns::choose(&names, options).0;
        let columns = header.as_ref().map_or(&chosen, |header| &header.columns);
        notes.insert(0, columns.describe(&names));
        let (has_labels, piped) = (columns.label.is_some(), !path.is_file());
        let layout = Arc::new(Layout { path, origin, encoding, options: options.clone(), header });
        Ok(Self { input, format, layout, held, rows_read: 0, piped, notes, has_labels })
    }

    pub fn next_rows(&mut self) -> Result<Option<Rows>, ReadError> {
        let mut records = std::mem::take(&mut self.held);
        let mut failure = self.input.fill(&mut records, self.piped, |bytes, at_end| match &mut self.format {
            Format::Delimited(separator) => separator.frame(bytes, at_end),
            Format::Json(framer) => framer.frame(bytes, at_end),
        });
        if records.len() == 0 {
            if failure.is_ok() && matches!(self.format, Format::Json(Framer::Array)) {
                failure = Err(Problem::UnclosedArray.of(&self.input.path));
            }
            return failure.map(|()| None);
        }
        let first = self.rows_read + 1;
        self.rows_read += records.len() as u64;
        Ok(Some(Rows { layout: Arc::clone(&self.layout), records, first, failure }))
    }
}

/// A batch of rows that are not yet parsed.
pub(super) struct Rows {
    layout: Arc<Layout>,
    records: Records,
    first: u64,
    /// What went wrong after the last of these rows, which an error within them comes before.
    failure: Result<(), ReadError>,
}

impl Rows {
    pub fn load(self, tally: &mut Tally, documents: &mut Vec<Document>) -> Result<(), ReadError> {
        let Layout { path, encoding, options, header, .. } = &*self.layout;
        let mut cells = Vec::new();
        tally.bytes += self.records.bytes();
        // JSON records mostly repeat the fields of the one before.
        let (mut names, mut columns) = (Vec::new(), Columns::default());
        for (row, (line, record)) in (self.first..).zip(self.records.iter()) {
            let (text, damaged) = text_of(record, encoding);
            let document = if let Some(Header { separator, names, columns, .. }) = header {
                separator.cells(record, &mut cells).map_err(|problem| problem.at(path, line))?;
                if cells.iter().skip(names.len()).any(|cell| !cell.is_blank()) {
                    return Err(Problem::Ragged { found: cells.len(), expected: names.len() }.at(path, line));
                }
                self.layout
                    .document(row, columns, |column, _| cells.get(column).map(|cell| cell.text()).unwrap_or_default())
            } else {
                let fields = Fields::of_record(&text, damaged.then_some(encoding), path, line)?;
                if !fields.names().eq(names.iter().map(String::as_str)) {
                    names = fields.names().map(String::from).collect();
                    columns = Columns::choose(&names, options).0;
                }
                self.layout.document(row, &columns, |column, joint| json::text(fields.0[column].1, joint))
            };
            documents.extend(tally.admit(document, damaged, encoding));
        }
        self.failure
    }
}

impl Layout {
    /// `cell` gives a column's text, with the parts of a list joined by its second argument.
    fn document<'a>(&self, row: u64, columns: &Columns, cell: impl Fn(usize, &str) -> Cow<'a, str>) -> Document {
        let mut text = String::new();
        for part in columns.text.iter().map(|&column| cell(column, "\n")) {
            match part.trim() {
                "" => {}
                whole if text.is_empty() && whole.len() == part.len() => text = part.into_owned(),
                part => text.extend([if text.is_empty() { "" } else { "\n" }, part]),
            }
        }
        let prefix = &self.origin.id_prefix;
        let id = match columns.id.map(|column| cell(column, " ")).unwrap_or_default().trim() {
            "" => format!("{prefix}{row}"),
            id => format!("{prefix}{id}"),
        };
        let label = columns.label.map_or_else(|| self.origin.label.clone(), |column| clean_label(&cell(column, ", ")));
        Document { id, label, text, ..Document::default() }
    }
}
