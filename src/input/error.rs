//! What can go wrong with an input, and the limits on inputs.

use std::io;
use std::path::{Path, PathBuf};

use crate::support::memory::OutOfMemory;
use crate::support::message::{Message, Setting, message};

/// The most bytes in one article file, table row or word list.
pub const MAX_DOCUMENT: usize = 16 << 20;
/// The most bytes in a feed, or in a JSON object that holds a whole table.
pub(super) const MAX_WHOLE: usize = 256 << 20;
/// The most bytes in a file of labels or cluster numbers.
pub(super) const MAX_LIST: usize = 128 << 20;
/// The most cells in a row.
pub(super) const MAX_COLUMNS: usize = 100_000;
/// The most levels of JSON, XML or Parquet.
pub(super) const MAX_NESTING: usize = 64;
/// The most cells, blank ones included, in a workbook of a format that is read whole.
#[cfg(feature = "workbooks")]
pub(super) const MAX_CELLS: usize = 5_000_000;
/// How many times its own size a packed file may expand to, once past `MAX_DOCUMENT`.
pub(super) const MAX_EXPANSION: u64 = 200;
/// The most entries in a matrix.
pub(super) const MAX_ENTRIES: u64 = 4_000_000_000;
/// How many more rows than entries a matrix may have.
pub(super) const MAX_SPARE_ROWS: u64 = 1_000_000;
/// How many more columns than entries a matrix may have.
pub(super) const MAX_SPARE_COLUMNS: u64 = 5_000_000;

/// An input could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum ReadError {
    /// The encoding's label is not one that WHATWG defines.
    UnknownEncoding(String),
    /// An option has no meaning for this input.
    Inapplicable {
        /// The option.
        setting: Setting,
        /// The kind of input.
        input: &'static str,
    },
    /// A file or folder is at fault.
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
    pub fn message(&self) -> Message {
        match self {
            Self::UnknownEncoding(label) => message!(
                "unknown encoding {label:?}; give " Encoding " a label such as utf-8, gbk, big5, shift_jis or windows-1252"
            ),
            Self::Inapplicable { setting, input } => message!((*setting) " does not apply to {input}"),
            Self::Input { path, line, problem } => {
                let (path, line) = (path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default());
                message!("{path}{line}: "(problem.message()))
            }
        }
    }

    /// Whether the options are wrong, rather than the input.
    pub fn is_usage(&self) -> bool {
        !matches!(self, Self::Input { .. })
    }
}

/// What is wrong with a file. Each message says what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Problem {
    Io(io::Error),
    Memory(OutOfMemory),
    Empty,
    NotText,
    OwnOutput,
    Archive,
    OfficeDocument,
    NotBuiltIn { feature: &'static str },
    Broken { format: &'static str, cause: String },
    Encoding(&'static str),
    Utf16(&'static str),
    MostlyMisencoded { damaged: usize, total: usize, encoding: &'static str },
    AllSkipped { count: usize, id: String, reason: Message },
    MostlySkipped { id: String, reason: Message },
    TooLarge { what: &'static str, limit: usize },
    Codec,
    Expansion(&'static str),
    TooWide,
    TooMany { what: &'static str, limit: usize },
    TooDeep { what: &'static str, limit: usize },
    Json(String),
    SeveralLists(Vec<String>),
    UnclosedArray,
    UnclosedQuote,
    StrayQuote { rows: usize },
    Ragged { found: usize, expected: usize },
    RowsInText { id: String, separator: String },
    NoTextColumn(Vec<String>),
    NoTextNumber(Vec<String>),
    SeveralTexts(Vec<String>),
    NoSuchColumn { setting: Setting, name: String, columns: Vec<String> },
    SeveralSheets(Vec<String>),
    NoSuchSheet { name: String, sheets: Vec<String> },
    HeaderIsData,
    NumberedHeader,
    NoNumbers,
    Number { value: String, column: usize, example: &'static str },
    LabelCount { labels: usize, rows: usize },
    ClusterNumber(String),
    MatrixBanner(String),
    MatrixSize(String),
    MatrixTooLarge { rows: u64, columns: u64, entries: u64 },
    MatrixEntry { entry: String, rows: u32, columns: u32 },
    MatrixCount { claimed: u64, found: u64 },
    MatrixOverflow { row: u32, column: u32 },
}

impl Problem {
    #[rustfmt::skip]
    pub(super) fn message(&self) -> Message {
        match self {
            Self::Io(cause) => message!("cannot be read: {cause}"),
            Self::Memory(cause) => message!("{cause}"),
            Self::Empty => message!("empty"),
            Self::NotText => message!("not text"),
            Self::OwnOutput => message!("written by newsclust"),
            Self::Archive => message!("an archive; unpack it and pass the folder"),
            Self::OfficeDocument => message!("a PDF or a word processor's file; save it as plain text"),
            Self::NotBuiltIn { feature } => message!("this build lacks the feature {feature:?}; save the table as CSV"),
            Self::Broken { format, cause } => message!("broken {format}: " (printable(cause)) "; save or download it again"),
            Self::Encoding(encoding) => message!(
                "not {encoding} text; give its encoding with " Encoding ", such as gbk or windows-1252"),
            Self::Utf16(label) => message!("seems to be UTF-16 with no byte-order mark; give " Encoding " {label}"),
            Self::MostlyMisencoded { damaged, total, encoding } => message!(
                "{damaged} of {total} documents are not {encoding} text; give their encoding with " Encoding
                ", such as gbk, windows-1252 or utf-16le"),
            Self::AllSkipped { count, id, reason } => message!(
                "no articles; {count} skipped, such as {id:?}: " (reason.clone())),
            Self::MostlySkipped { id, reason } => message!(
                "most of the text would be left out, such as {id:?}: " (reason.clone())
                ". Move what is not wanted out of the folder"),
            Self::TooLarge { what, limit } => message!("larger than the limit of " (mib(*limit)) " for {what}; split it"),
            Self::Codec => message!("compressed with Brotli or LZO; save it with Snappy, gzip, LZ4 or zstd"),
            Self::Expansion(format) => message!(
                "expands to over {MAX_EXPANSION} times its size, the limit for {format}; if that is right, save it as plain text or CSV"),
            Self::TooWide => message!("more than the limit of {MAX_COLUMNS} columns; check the file's line ends"),
            Self::TooMany { what, limit } => message!("more than the limit of {limit} {what}; split it"),
            Self::TooDeep { what, limit } => message!("{what} nested deeper than the limit of {limit} levels; flatten it"),
            Self::Json(cause) => message!("broken JSON: {cause}; each record must be one JSON object"),
            Self::SeveralLists(names) => message!(
                "several lists of articles, " (list(names)) "; lift one out, as jq -c '.articles[]' does"),
            Self::UnclosedArray => message!("the JSON array is not closed; the file may be cut short"),
            Self::UnclosedQuote => message!(
                "a quoted cell is not closed within the limit of " (mib(MAX_DOCUMENT))
                "; write a quote inside a cell as two quotes"),
            Self::StrayQuote { rows } => message!(
                "a quote opens a cell that takes in {rows} lines, each of which looks like a row; remove the quote, or save the table as JSON Lines"),
            Self::Ragged { found, expected } => message!(
                "{found} cells where {expected} are expected; give each row the same columns and quote cells that hold \
                 the separator"),
            Self::RowsInText { id, separator } => message!(
                "the lines of {id:?} look like a table's rows; read them with " Separator " {separator:?}, and name their \
                 columns with " TextColumn " and " LabelColumn ", or take each line whole with " Lines),
            Self::NoTextColumn(names) => message!(
                "no text column among " (list(names)) "; name one with " TextColumn ", and add " NoHeader
                " if the first row is data"),
            Self::NoTextNumber(row) => message!(
                "with no header, " TextColumn " must give the text's columns by number, from 1; the first row is "
                (list(row))),
            Self::SeveralTexts(names) => message!(
                "the text could be in any of the columns " (list(names)) "; name one or more with " TextColumn),
            Self::NoSuchColumn { setting, name, columns } => message!(
                (*setting) " {name:?} is not among the columns " (list(columns))),
            Self::SeveralSheets(names) => message!("several sheets hold text, " (list(names)) "; name one with " Sheet),
            Self::NoSuchSheet { name, sheets } => message!(Sheet " {name:?} is not among the sheets " (list(sheets))),
            Self::HeaderIsData => message!(
                "the first row looks like an article, not a header; add " NoHeader ", or give the text column's name to "
                TextColumn),
            Self::NumberedHeader => message!(
                "the row 0, 1, … may be column names or a point; delete it, or add " NoHeader " to keep it"),
            Self::NoNumbers => message!("no rows of numbers; separate the numbers with tabs, commas, semicolons or spaces"),
            Self::Number { value, column, example } => message!(
                "{value:?} in column {column} is not a finite number; write it like {example}, with no thousands \
                 separator, or delete the row"),
            Self::LabelCount { labels, rows } => message!("{labels} labels for {rows} rows; give one label per line"),
            Self::ClusterNumber(found) => message!(
                "{found:?} is not a cluster number; give one whole number per line, or -1 for none"),
            Self::MatrixBanner(found) => message!(
                "expected a Matrix Market header such as \"%%MatrixMarket matrix coordinate real general\", found {found:?}"),
            Self::MatrixSize(found) => message!("expected the matrix's numbers of rows, columns and entries, found {found:?}"),
            Self::MatrixTooLarge { rows, columns, entries } => message!(
                "the header claims {rows} rows, {columns} columns and {entries} entries; the limits are {MAX_ENTRIES} \
                 entries, and {MAX_SPARE_ROWS} more rows and {MAX_SPARE_COLUMNS} more columns than entries"),
            Self::MatrixEntry { entry, rows, columns } => message!(
                "expected a row from 1 to {rows}, a column from 1 to {columns} and a finite count that is not negative, \
                 found {entry:?}"),
            Self::MatrixCount { claimed, found } => {
                let at_least = if found > claimed { "at least " } else { "" };
                message!("the header claims {claimed} entries but the file holds {at_least}{found}; write it again")
            }
            Self::MatrixOverflow { row, column } => message!(
                "the repeated entries of row {row}, column {column} add up to more than a 32-bit float holds"),
        }
    }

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

/// Refuses to hold `bytes` of a file in memory if they cannot fit.
pub(super) fn ensure_memory(bytes: u64) -> Result<(), Problem> {
    crate::support::memory::ensure(bytes, "reading it", "split it, or save it as CSV").map_err(Problem::Memory)
}

fn mib(bytes: usize) -> String {
    format!("{} MiB", bytes >> 20)
}

/// A library's message, which may quote any amount of the file.
fn printable(cause: &str) -> String {
    cause.chars().filter(|c| !c.is_control()).take(200).collect()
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
