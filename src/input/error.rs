//! What can go wrong with an input, and the limits on inputs.

use std::io;
use std::path::{Path, PathBuf};

/// The most bytes in one article file, table row or word list.
pub const MAX_DOCUMENT: usize = 16 << 20;
/// The most bytes in a file of labels or cluster numbers.
pub(super) const MAX_LIST: usize = 128 << 20;
/// The most cells in a row.
pub(super) const MAX_COLUMNS: usize = 100_000;
/// The most levels of JSON arrays and objects.
pub(super) const MAX_NESTING: usize = 64;
/// How many times its own size a gzip file may expand to, once past `MAX_DOCUMENT`.
pub(super) const MAX_EXPANSION: u64 = 200;
/// The most entries in a matrix.
pub(super) const MAX_ENTRIES: u64 = 4_000_000_000;
/// How many more rows than entries a matrix may have.
pub(super) const MAX_SPARE_ROWS: u64 = 1_000_000;
/// How many more columns than entries a matrix may have.
pub(super) const MAX_SPARE_COLUMNS: u64 = 5_000_000;

/// An input could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The encoding's label is not one that WHATWG defines.
    #[error("unknown encoding {0:?}; give --encoding a label such as utf-8, gbk, big5, shift_jis or windows-1252")]
    UnknownEncoding(String),
    /// An option has no meaning for this input.
    #[error("{} does not apply to {input}", setting.flag())]
    Inapplicable {
        /// The option.
        setting: crate::support::message::Setting,
        /// The kind of input.
        input: &'static str,
    },
    /// A file or folder is at fault.
    #[error("{}{}: {problem}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
    Input {
        /// The file or folder.
        path: PathBuf,
        /// The line, from 1, where one is to blame.
        line: Option<u64>,
        /// What is wrong.
        problem: Problem,
    },
}

impl ReadError {
    /// What went wrong, with the settings that it names.
    pub fn message(&self) -> crate::support::message::Message {
        self.to_string().into()
    }

    /// Whether the options are wrong, rather than the input.
    pub fn is_usage(&self) -> bool {
        !matches!(self, Self::Input { .. })
    }
}

/// What is wrong with a file. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Problem {
    #[error("cannot be read: {0}")]
    Io(io::Error),
    #[error("empty")]
    Empty,
    #[error("not text")]
    NotText,
    #[error("written by newsclust")]
    OwnOutput,
    #[error("a spreadsheet workbook; save the sheet as CSV (UTF-8) and pass that file")]
    Workbook,
    #[error("a Parquet file; convert it to CSV, for example with pandas.read_parquet(FILE).to_csv(OUT)")]
    Parquet,
    #[error("an archive; unpack it and pass the folder")]
    Archive,
    #[error("not {0} text; give its encoding with --encoding, such as gbk or windows-1252")]
    Encoding(&'static str),
    #[error(
        "{damaged} of {total} documents are not {encoding} text; \
         give their encoding with --encoding, such as gbk or windows-1252"
    )]
    MostlyMisencoded { damaged: usize, total: usize, encoding: &'static str },
    #[error("no articles; {count} skipped, such as {id:?}: {reason}")]
    AllSkipped { count: usize, id: String, reason: String },
    #[error("larger than the limit of {} MiB for {what}; split it", limit >> 20)]
    TooLarge { what: &'static str, limit: usize },
    #[error("expands to over {MAX_EXPANSION} times its size, the limit for gzip; if that is right, unpack it first")]
    Expansion,
    #[error("more than the limit of {MAX_COLUMNS} columns; check the file's line ends")]
    TooWide,
    #[error("JSON nested deeper than the limit of {MAX_NESTING} levels; flatten the records")]
    TooDeep,
    #[error("broken JSON: {0}; each record must be one JSON object")]
    Json(String),
    #[error(
        "a JSON value larger than the limit of {} MiB for one row; \
         if it wraps the records, lift them out, as jq -c '.articles[]' does",
        limit >> 20
    )]
    LargeJson { limit: usize },
    #[error("several lists of articles, {}; lift one out, as jq -c '.articles[]' does", list(.0))]
    SeveralLists(Vec<String>),
    #[error("the JSON array is not closed; the file may be cut short")]
    UnclosedArray,
    #[error("a quoted cell is not closed within the limit of {} MiB; write a quote inside a cell as two quotes", MAX_DOCUMENT >> 20)]
    UnclosedQuote,
    #[error(
        "{found} cells where {expected} are expected; give each row the same columns and quote cells that hold the separator"
    )]
    Ragged { found: usize, expected: usize },
    #[error("no text column among {}; name one with --text-column, and add --no-header if the first row is data", list(.0))]
    NoTextColumn(Vec<String>),
    #[error("with no header, --text-column must give the text's columns by number, from 1; the first row is {}", list(.0))]
    NoTextNumber(Vec<String>),
    #[error("no text field among {}; name one with --text-column, or lift nested records out, as jq -c '.articles[]' does", list(.0))]
    NoTextField(Vec<String>),
    #[error("{flag} {name:?} is not among the columns {}", list(columns))]
    NoSuchColumn { flag: &'static str, name: String, columns: Vec<String> },
    #[error("the first row looks like an article, not a header; add --no-header")]
    HeaderIsData,
    #[error("the row 0, 1, … may be column names or a point; delete it, or add --no-header to keep it")]
    NumberedHeader,
    #[error("no rows of numbers; separate the numbers with tabs, commas, semicolons or spaces")]
    NoNumbers,
    #[error(
        "{value:?} in column {column} is not a finite number; write it like {example}, with no thousands separator, or delete the row"
    )]
    Number { value: String, column: usize, example: &'static str },
    #[error("{labels} labels for {rows} rows; give one label per line")]
    LabelCount { labels: usize, rows: usize },
    #[error("{0:?} is not a cluster number; give one whole number per line, or -1 for none")]
    ClusterNumber(String),
    #[error("expected a Matrix Market header such as \"%%MatrixMarket matrix coordinate real general\", found {0:?}")]
    MatrixBanner(String),
    #[error("expected the matrix's numbers of rows, columns and entries, found {0:?}")]
    MatrixSize(String),
    #[error(
        "the header claims {rows} rows, {columns} columns and {entries} entries; the limits are {MAX_ENTRIES} entries, \
         and {MAX_SPARE_ROWS} more rows and {MAX_SPARE_COLUMNS} more columns than entries"
    )]
    MatrixTooLarge { rows: u64, columns: u64, entries: u64 },
    #[error(
        "expected a row from 1 to {rows}, a column from 1 to {columns} and a finite count that is not negative, found {entry:?}"
    )]
    MatrixEntry { entry: String, rows: u32, columns: u32 },
    #[error("the header claims {claimed} entries but the file holds {}{found}; write it again", if found > claimed { "at least " } else { "" })]
    MatrixCount { claimed: u64, found: u64 },
    #[error("the repeated entries of row {row}, column {column} add up to more than a 32-bit float holds")]
    MatrixOverflow { row: u32, column: u32 },
    #[error(transparent)]
    Memory(crate::support::memory::OutOfMemory),
}

impl Problem {
    pub(super) fn of(self, path: &Path) -> ReadError {
        ReadError::Input { path: path.to_owned(), line: None, problem: self }
    }

    pub(super) fn at(self, path: &Path, line: u64) -> ReadError {
        ReadError::Input { path: path.to_owned(), line: Some(line), problem: self }
    }
}

impl From<io::Error> for Problem {
    /// A reader can only fail with an `io::Error`, so one may be carrying a problem.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// The start of a value, short enough for a message.
pub(super) fn excerpt(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    let mut chars = text.trim().chars();
    let start: String = chars.by_ref().take(50).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

/// Names for a message: quoted, so that control characters are escaped, and cut short.
pub(crate) fn list(names: &[String]) -> String {
    const SHOWN: usize = 30;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| format!("{:?}", excerpt(name.as_bytes()))).collect();
    shown.join(", ") + if names.len() > SHOWN { ", …" } else { "" }
}
