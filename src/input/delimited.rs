//! Rows and cells of CSV and its relatives.
//!
//! The `csv` crate never fails: it reads on through an unclosed quote, and so silently merges articles, also in TSV that
//! was written with no quoting. Nor does it see a quote that follows `, `, or split at runs of spaces.

use std::borrow::Cow;

use memchr::{memchr, memchr2, memchr3, memchr3_iter};

use super::error::{MAX_COLUMNS, Problem};
use super::stream::Frame;

/// What stands between the cells of a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Separator {
    bytes: [u8; Self::LONGEST],
    length: u8,
}

/// How a cell writes a quote within it.
#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    None,
    Doubled,
    /// `\"`, as Spark and MySQL do.
    Backslash,
}

/// A cell as it stands in the file, without its enclosing quotes.
pub(super) struct Cell<'a> {
    pub raw: &'a [u8],
    quoting: Quoting,
}

impl<'a> Cell<'a> {
    pub fn text(&self) -> Cow<'a, str> {
        let text = encoding_rs::UTF_8.decode_without_bom_handling(self.raw).0;
        match self.quoting {
            Quoting::Doubled if memchr(b'"', self.raw).is_some() => text.replace("\"\"", "\"").into(),
            Quoting::Backslash => {
                text.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\").into()
            }
            _ => text,
        }
    }

    pub fn is_quoted(&self) -> bool {
        self.quoting != Quoting::None
    }

    pub fn is_blank(&self) -> bool {
        self.raw.trim_ascii_start().is_empty()
    }
}

/// A row from the start of a file, kept to work out the file's layout.
pub(super) struct SampleRow {
    pub offset: usize,
    pub end: usize,
    pub cells: Vec<String>,
}

impl SampleRow {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The commonest number of cells in a row, and how many rows have it.
pub(super) fn usual_width(rows: &[SampleRow]) -> (usize, usize) {
    let mut widths: Vec<_> = rows.iter().map(|row| row.cells.len()).collect();
    widths.sort_unstable();
    widths.chunk_by(usize::eq).map(|run| (run[0], run.len())).max_by_key(|&(_, count)| count).unwrap_or_default()
}

/// Refuses a first line with too many cells, which would otherwise be split by some other separator.
pub(super) fn check_width(head: &[u8]) -> Result<(), Problem> {
    let line = &head[..memchr2(b'\n', b'\r', head).unwrap_or(head.len())];
    let is_too_wide = |separator: &Separator| matches!(separator.split(line, true, |_| {}), Err(Problem::TooWide));
    if Separator::USUAL.iter().any(is_too_wide) { Err(Problem::TooWide) } else { Ok(()) }
}

impl Separator {
    pub const TAB: Self = Self::of(b'\t');
    pub const COMMA: Self = Self::of(b',');
    pub const SEMICOLON: Self = Self::of(b';');
    pub const BAR: Self = Self::of(b'|');
    /// Any run of spaces and tabs.
    pub const SPACES: Self = Self::of(b' ');
    /// A table of one column.
    pub const NONE: Self = Self::of(b'\n');
    pub const USUAL: [Self; 4] = [Self::TAB, Self::SEMICOLON, Self::COMMA, Self::BAR];
    /// The most bytes in one.
    pub const LONGEST: usize = 15;

    const fn of(byte: u8) -> Self {
        let mut bytes = [0; Self::LONGEST];
        bytes[0] = byte;
        Self { bytes, length: 1 }
    }

    /// The separator that a user means, if it can be one. A tab is hard to type, so `\t` and `tab` stand for it.
    pub fn named(text: &str) -> Option<Self> {
        if matches!(text, "\\t" | "tab") {
            return Some(Self::TAB);
        }
        let mut bytes = [0; Self::LONGEST];
        bytes.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        (!text.is_empty() && !text.contains(['"', '\n', '\r'])).then_some(Self { bytes, length: text.len() as u8 })
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..usize::from(self.length)]
    }

    fn opens(&self, bytes: &[u8]) -> bool {
        bytes.first() == Some(&self.bytes[0]) && (self.length == 1 || bytes.starts_with(self.as_bytes()))
    }

    /// Finds the row at the start of `bytes`. A row of empty cells is a gap, and so is a Markdown code fence.
    pub fn frame(self, bytes: &[u8], at_end: bool) -> Result<Frame, Problem> {
        let length = match memchr3(b'\n', b'\r', b'"', bytes) {
            Some(end) if bytes[end] != b'"' => Some(end + 1),
            Some(_) => self.split(bytes, at_end, |_| {})?,
            None => at_end.then_some(bytes.len()),
        };
        let Some(length) = length else {
            return Ok(Frame::Partial);
        };
        let row = &bytes[..length];
        let blank = row.iter().all(|&byte| byte == self.bytes[0] || byte == b'"' || byte.is_ascii_whitespace());
        let fence = row.strip_prefix(b"```").is_some_and(|rest| rest.trim_ascii().iter().all(u8::is_ascii_alphabetic));
        Ok(if blank || fence { Frame::Gap(length) } else { Frame::Record(length) })
    }

    /// Replaces `cells` with those of one row.
    pub fn cells<'a>(self, row: &'a [u8], cells: &mut Vec<Cell<'a>>) -> Result<(), Problem> {
        cells.clear();
        self.split(row, true, |cell| cells.push(cell)).map(drop)
    }

    /// Up to `count` whole rows from the start of a file, as far as they can be read.
    pub fn sample(self, head: &[u8], at_end: bool, count: usize) -> Vec<SampleRow> {
        let (mut rows, mut cells, mut offset) = (Vec::new(), Vec::new(), 0);
        while rows.len() < count && offset < head.len() {
            match self.frame(&head[offset..], at_end) {
                Ok(Frame::Gap(length)) => offset += length,
                Ok(Frame::Record(length)) if self.cells(&head[offset..][..length], &mut cells).is_ok() => {
                    let cells = cells.iter().map(|cell| cell.text().trim().to_owned()).collect();
                    rows.push(SampleRow { offset, end: offset + length, cells });
                    offset += length;
                }
                _ => break,
            }
        }
        rows
    }

    /// Visits the cells of the row at the start of `bytes`, and returns its length if all of it is there.
    fn split<'a>(
        self,
        bytes: &'a [u8],
        at_end: bool,
        mut visit: impl FnMut(Cell<'a>),
    ) -> Result<Option<usize>, Problem> {
        let mut rest = bytes;
        for _ in 0..MAX_COLUMNS {
            rest = self.skip_padding(rest);
            let mut quoted = None;
            if let Some(inner) = rest.strip_prefix(b"\"") {
                let closed = |end: usize, quoting| Some((Cell { raw: &inner[..end], quoting }, &inner[end + 1..]));
                let close = closing_quote(inner);
                let on_its_line = || close.is_some_and(|end| memchr2(b'\n', b'\r', &inner[..end]).is_none());
                let clean = close.filter(|&end| self.ends_cell(&inner[end + 1..]));
                if self.length > 1 {
                    // Whoever separates cells by `_!_` does so to need no quoting.
                    let is_whole = |&end: &usize| end < self.cell_length(inner);
                    quoted = clean.filter(is_whole).and_then(|end| closed(end, Quoting::Doubled));
                } else if close.is_none() && !at_end {
                    return Ok(None);
                } else if let Some(end) = self.backslash_close(inner, clean) {
                    quoted = closed(end, Quoting::Backslash);
                } else if let Some(end) = clean {
                    quoted = closed(end, Quoting::Doubled);
                } else if !on_its_line() && self != Self::TAB {
                    // A cell may simply begin with a quotation, and TSV is often written with no quoting at all.
                    let may_close = !at_end && unescaped_quote(inner).is_none();
                    return if may_close { Ok(None) } else { Err(Problem::UnclosedQuote) };
                } else if !at_end && unescaped_quote(inner).is_none() {
                    return Ok(None);
                }
            }
            let (cell, after) = quoted.unwrap_or_else(|| {
                let (raw, after) = rest.split_at(self.cell_length(rest));
                (Cell { raw, quoting: Quoting::None }, after)
            });
            visit(cell);
            rest = self.skip_padding(after);
            match rest.first() {
                None => return Ok(at_end.then_some(bytes.len())),
                Some(b'\n' | b'\r') => return Ok(Some(bytes.len() - rest.len() + 1)),
                Some(_) if self == Self::SPACES => {}
                Some(_) => rest = &rest[usize::from(self.length)..],
            }
        }
        Err(Problem::TooWide)
    }

    /// Where a cell ends if it escapes its quotes by backslashes. `clean` is its end if it doubles them.
    fn backslash_close(self, inner: &[u8], clean: Option<usize>) -> Option<usize> {
        if clean.is_some_and(|end| !inner[..end].ends_with(b"\\")) {
            return None;
        }
        let end = unescaped_quote(inner).filter(|&end| self.ends_cell(&inner[end + 1..]))?;
        // A cell may also end with a backslash of its own, and then the next quote is another row's.
        let is_near = |clean: usize| clean < end && memchr2(b'\n', b'\r', &inner[clean..end]).is_none();
        clean.is_none_or(is_near).then_some(end)
    }

    fn cell_length(self, bytes: &[u8]) -> usize {
        let end = match self {
            Self::SPACES => bytes.iter().position(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')),
            _ => memchr3_iter(self.bytes[0], b'\n', b'\r', bytes).find(|&at| self.is_boundary(&bytes[at..])),
        };
        end.unwrap_or(bytes.len())
    }

    fn is_boundary(self, rest: &[u8]) -> bool {
        matches!(rest, [] | [b'\n' | b'\r', ..]) || self.opens(rest)
    }

    fn ends_cell(self, after: &[u8]) -> bool {
        let rest = self.skip_padding(after);
        (self == Self::SPACES && rest.len() < after.len()) || self.is_boundary(rest)
    }

    fn skip_padding(self, mut bytes: &[u8]) -> &[u8] {
        while let [byte @ (b' ' | b'\t'), rest @ ..] = bytes
            && (self == Self::SPACES || (*byte == b' ' && !self.opens(bytes)))
        {
            bytes = rest;
        }
        bytes
    }
}

/// The first quote that no backslash escapes.
fn unescaped_quote(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr2(b'"', b'\\', bytes.get(at..)?)?;
        if bytes[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

/// The first quote that is not doubled.
fn closing_quote(bytes: &[u8]) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}
