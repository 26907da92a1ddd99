//! The formats of files. Each one that holds many articles is a [`Format`], which gives rows of named cells.

mod article;
#[cfg(any(feature = "workbooks", feature = "parquet"))]
mod contained;
mod csv;
mod feed;
mod held;
mod json;
mod json_layouts;
mod json_values;
mod kind;
mod lines;
mod nexis;
#[cfg(feature = "parquet")]
mod parquet;
mod tagged;
#[cfg(feature = "workbooks")]
mod workbook;
#[cfg(feature = "workbooks")]
mod workbook_limits;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use article::Article;
pub use kind::{FileKind, Named};

use super::delimited::Separator;
use super::error::{Problem, ReadError};
use super::options::ReadOptions;
use super::own_output::{SIGNATURE, has_signature};
use super::packed::{PARQUET_MAGIC, is_container};
use super::stream::{Records, Stream};
use crate::support::message::Message;
use article::{Head, Sniffed};

/// A file of many articles, which is cut into chunks on one thread.
pub trait Format: Send {
    fn next_chunk(&mut self) -> Result<Option<Chunk>, ReadError>;
}

/// Some rows, which any thread can parse.
pub struct Chunk {
    pub rows: usize,
    /// Their size in the file, if it is streamed.
    pub bytes: u64,
    /// Shows each row to its argument.
    pub parse: Box<Parse>,
}

type Parse = dyn Fn(&mut dyn FnMut(Row)) -> Result<(), ReadError> + Send;

impl Chunk {
    fn of(
        records: Records,
        parse: impl Fn(&Records, &mut dyn FnMut(Row)) -> Result<(), ReadError> + Send + 'static,
    ) -> Self {
        Self { rows: records.len(), bytes: records.bytes(), parse: Box::new(move |visit| parse(&records, visit)) }
    }
}

pub struct Row<'a> {
    pub names: &'a [String],
    /// Whether it is its chunk's first row, or has other names than the one before.
    pub renamed: bool,
    pub cells: &'a dyn Cells,
    /// Whether it had bytes that are not of its encoding.
    pub damaged: bool,
}

pub trait Cells {
    /// A cell as text, with the parts of a list joined by `joint`. One that is missing is empty.
    fn get(&self, at: usize, joint: &str) -> Cow<'_, str>;
}

impl<T: AsRef<str>> Cells for Vec<T> {
    fn get(&self, at: usize, _: &str) -> Cow<'_, str> {
        self.as_slice().get(at).map_or("", T::as_ref).into()
    }
}

/// A file's rows, and what is known before they are read.
pub struct Contents {
    pub kind: FileKind,
    pub rows: Box<dyn Format>,
    /// Empty where each row names its own cells.
    pub header: Vec<String>,
    pub encoding: &'static str,
    /// Whether the rows come from another program, which may be slow to write them.
    pub piped: bool,
    /// A feed's title.
    pub feed: Option<String>,
    pub notes: Vec<Message>,
}

impl Contents {
    fn new(kind: FileKind, header: Vec<String>, rows: impl Format + 'static) -> Self {
        Self { kind, rows: Box::new(rows), header, encoding: "UTF-8", piped: false, feed: None, notes: Vec::new() }
    }
}

pub enum Opened {
    Article(Article),
    Rows(Contents),
}

/// Opens a file as what its name, its first bytes and the options say it is. `buffer` is scratch space.
pub fn open(
    path: &Path,
    named: Named,
    options: &ReadOptions,
    in_folder: bool,
    buffer: &mut Vec<u8>,
) -> Result<Opened, ReadError> {
    let opened = match open_text(path, named, options, in_folder, buffer) {
        Err(ReadError::Input { problem: Problem::NotText, .. }) => Opened::Rows(open_binary(path, named, options)?),
        opened => opened?,
    };
    let kind = match &opened {
        Opened::Article(article) => article.kind,
        Opened::Rows(contents) => contents.kind,
    };
    // In a folder, an option is meant for those files that it fits.
    if !in_folder {
        options.refuse(kind.meaningless_settings(), kind.name())?;
        if let (Opened::Article(_), Some(setting)) = (&opened, options.table_flag()) {
            return Err(ReadError::Inapplicable { setting, input: kind.name() });
        }
    }
    Ok(opened)
}

fn open_text(
    path: &Path,
    named: Named,
    options: &ReadOptions,
    in_folder: bool,
    buffer: &mut Vec<u8>,
) -> Result<Opened, ReadError> {
    let encoding = options.charset()?;
    let (input, sniffed) = if path == "-" || !(in_folder || path.is_file()) {
        open_pipe(path, named, options)?
    } else if named.is_table() {
        let mut input = Stream::open(path, encoding)?;
        let start = input.peek(SIGNATURE)?.0;
        if in_folder && has_signature(start) {
            return Err(Problem::OwnOutput.of(path));
        }
        let sniffed = match named {
            Named::Delimited(_) if options.lines && !in_folder => Sniffed::Lines,
            Named::Delimited(separator) => Sniffed::Delimited(separator),
            Named::Json | Named::JsonLines => Sniffed::Json,
            // Many sites export tab-separated text under a workbook's name.
            Named::Workbook if start.contains(&b'\t') && !start.starts_with(b"<") && !start.contains(&0) => {
                Sniffed::Delimited(Separator::TAB)
            }
            _ if start.is_empty() => return Err(Problem::Empty.of(path)),
            _ => return Err(Problem::NotText.of(path)),
        };
        (input, sniffed)
    } else {
        let head = Head::read(path, named, options, buffer).map_err(|problem| problem.of(path))?;
        match head.sniff(options, in_folder) {
            Some(sniffed) => (Stream::open(path, head.encoding)?, sniffed),
            None => return head.article().map(Opened::Article).map_err(|problem| problem.of(path)),
        }
    };
    let (encoding, piped) = (input.encoding.name(), input.piped);
    let contents = match sniffed {
        Sniffed::Delimited(separator) => csv::open(input, separator, named == Named::Text, options)?,
        Sniffed::Json => json::open(input, named == Named::JsonLines || path == "-", options)?,
        Sniffed::Lines => lines::open(input),
        Sniffed::Feed => feed::open(input)?,
        Sniffed::Nexis => nexis::open(input)?,
        Sniffed::Tagged(tag) => tagged::open(input, &tag),
    };
    Ok(Opened::Rows(Contents { encoding, piped, ..contents }))
}

/// A pipe cannot be read twice, and its first row must not wait for more, so its first character decides.
fn open_pipe(path: &Path, named: Named, options: &ReadOptions) -> Result<(Stream, Sniffed), ReadError> {
    let (encoding, is_stdin) = (options.charset()?, path == "-");
    let mut input = if is_stdin {
        Stream::new(io::stdin(), Path::new("standard input"), encoding)
    } else {
        Stream::open(path, encoding)
    }?;
    let is_delimited = options.separator.is_some() || options.no_header;
    let sniffed = match (named, input.peek(1)?.0.trim_ascii_start().first()) {
        _ if options.lines => Sniffed::Lines,
        (Named::Delimited(separator), _) => Sniffed::Delimited(separator),
        (Named::Json | Named::JsonLines, _) | (_, Some(b'{' | b'[')) => Sniffed::Json,
        (_, Some(b'<')) if !is_delimited => {
            let start = String::from_utf8_lossy(input.peek(SIGNATURE)?.0).into_owned();
            tagged::record_tag(&start).filter(|_| !feed::is_feed(&start)).map_or(Sniffed::Feed, Sniffed::Tagged)
        }
        _ if is_stdin && !is_delimited => Sniffed::Json,
        _ => Sniffed::Delimited(Separator::TAB),
    };
    Ok((input, sniffed))
}

/// Opens a workbook or a Parquet file, going by its first bytes rather than by its name.
#[cfg_attr(not(all(feature = "workbooks", feature = "parquet")), allow(unused_variables))]
fn open_binary(path: &Path, named: Named, options: &ReadOptions) -> Result<Contents, ReadError> {
    if !path.is_file() {
        return Err(Problem::NotText.of(if path == "-" { Path::new("standard input") } else { path }));
    }
    let mut magic = Vec::new();
    File::open(path)
        .and_then(|file| file.take(5).read_to_end(&mut magic))
        .map_err(|cause| Problem::Io(cause).of(path))?;
    let contents = if magic.starts_with(PARQUET_MAGIC) || named == Named::Parquet {
        cfg_select! {
            feature = "parquet" => parquet::open(path, options),
            _ => Err(Problem::NotBuiltIn { feature: "parquet" }),
        }
    } else if named == Named::Workbook || (named.is_table() && is_container(&magic)) {
        cfg_select! {
            feature = "workbooks" => workbook::open(path, &magic, options),
            _ => Err(Problem::NotBuiltIn { feature: "workbooks" }),
        }
    } else {
        Err(Problem::NotText)
    };
    contents.map_err(|problem| problem.of(path))
}
