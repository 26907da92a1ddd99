//! Rows and cells of CSV and its relatives.
//!
//! The `csv` crate never fails: it reads on through an unclosed quote, and so silently merges articles, also in TSV that
//! was written with no quoting. Nor does it see a quote that follows `, `, or split at runs of spaces.

use std::borrow::Cow;

use memchr::{memchr, memchr3};

use super::Problem;
use super::error::MAX_COLUMNS;
use super::stream::Frame;

/// What stands between the cells of a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Separator(u8);

/// A cell as it stands in the file, without its enclosing quotes.
pub(super) struct Cell<'a> {
    pub raw: &'a [u8],
    quoted: bool,
}

impl<'a> Cell<'a> {
    pub fn text(&self) -> Cow<'a, str> {
        let text = encoding_rs::UTF_8.decode_without_bom_handling(self.raw).0;
        if self.quoted && memchr(b'"', self.raw).is_some() { text.replace("\"\"", "\"").into() } else { text }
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

impl Separator {
    pub const TAB: Self = Self(b'\t');
    pub const COMMA: Self = Self(b',');
    pub const SEMICOLON: Self = Self(b';');
    pub const BAR: Self = Self(b'|');
    /// Any run of spaces and tabs.
    pub const SPACES: Self = Self(b' ');
    /// A table of one column.
    pub const NONE: Self = Self(b'\n');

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
        let blank = row.iter().all(|&byte| byte == self.0 || byte == b'"' || byte.is_ascii_whitespace());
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
                match closing_quote(inner) {
                    Some(end) if self.ends_cell(&inner[end + 1..]) => quoted = Some((&inner[..end], &inner[end + 1..])),
                    None if !at_end => return Ok(None),
                    // A cell may simply begin with a quotation, and TSV is often written with no quoting at all.
                    Some(end) if memchr::memchr2(b'\n', b'\r', &inner[..end]).is_none() => {}
                    _ if self == Self::TAB => {}
                    _ => return Err(Problem::UnclosedQuote),
                }
            }
            let (raw, after) = quoted.unwrap_or_else(|| rest.split_at(self.cell_length(rest)));
            visit(Cell { raw, quoted: quoted.is_some() });
            rest = self.skip_padding(after);
            match rest.first() {
                None => return Ok(at_end.then_some(bytes.len())),
                Some(b'\n' | b'\r') => return Ok(Some(bytes.len() - rest.len() + 1)),
                Some(_) if self == Self::SPACES => {}
                Some(_) => rest = &rest[1..],
            }
        }
        Err(Problem::TooWide)
    }

    fn cell_length(self, bytes: &[u8]) -> usize {
        let end = match self {
            Self::SPACES => bytes.iter().position(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')),
            _ => memchr3(self.0, b'\n', b'\r', bytes),
        };
        end.unwrap_or(bytes.len())
    }

    fn ends_cell(self, after: &[u8]) -> bool {
        let rest = self.skip_padding(after);
        let spaced = self == Self::SPACES && rest.len() < after.len();
        spaced || rest.first().is_none_or(|&byte| byte == self.0 || byte == b'\n' || byte == b'\r')
    }

    fn skip_padding(self, bytes: &[u8]) -> &[u8] {
        let padding = bytes.iter().take_while(|&&byte| byte == b' ' || (byte == b'\t' && self == Self::SPACES));
        &bytes[padding.count()..]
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
