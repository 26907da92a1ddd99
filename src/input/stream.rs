//! A file or standard input as a stream of records: unpacked, decoded, and with its lines counted.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr_iter, memchr2};

use super::error::MAX_DOCUMENT;
use super::packed::{GZIP_MAGIC, Gunzip, container};
use super::{Problem, ReadError};

/// Items in a full batch.
pub(super) const BATCH_ITEMS: usize = 128;
/// Bytes past which a batch ends early.
pub(super) const BATCH_BYTES: usize = 16 << 20;
/// Bytes asked of the file at a time.
const BLOCK: usize = 256 << 10;

/// Text from a record of a [`Stream`], and whether it had bad bytes.
///
/// UTF-8 passes through the stream unchecked, so that the check can be made in parallel here.
pub(super) fn text_of<'a>(record: &'a [u8], encoding: &'static Encoding) -> (Cow<'a, str>, bool) {
    let (text, invalid) = UTF_8.decode_without_bom_handling(record);
    let damaged = invalid || (encoding != UTF_8 && text.contains(char::REPLACEMENT_CHARACTER));
    (text, damaged)
}

/// The next record at the start of some bytes.
pub(super) enum Frame {
    /// A record of this length.
    Record(usize),
    /// This many bytes that hold no record.
    Gap(usize),
    /// More bytes are needed to tell.
    Partial,
}

impl Frame {
    /// A line and its ending, which is a gap if only white space.
    pub fn line(bytes: &[u8], at_end: bool) -> Self {
        let Some(length) = memchr2(b'\n', b'\r', bytes).map(|end| end + 1).or(at_end.then_some(bytes.len())) else {
            return Self::Partial;
        };
        if bytes[..length].trim_ascii_start().is_empty() { Self::Gap(length) } else { Self::Record(length) }
    }
}

/// Records copied out of the stream, to be parsed on another thread.
#[derive(Default)]
pub(super) struct Records {
    bytes: Vec<u8>,
    spans: Vec<(u64, Range<usize>)>,
}

impl Records {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn bytes(&self) -> u64 {
        self.bytes.len() as u64
    }

    pub fn is_full(&self) -> bool {
        self.len() >= BATCH_ITEMS || self.bytes.len() >= BATCH_BYTES
    }

    /// Each record with the number of its first line.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (u64, &[u8])> {
        self.spans.iter().map(|(line, span)| (*line, &self.bytes[span.clone()]))
    }

    pub fn push(&mut self, line: u64, record: &[u8]) {
        self.spans.push((line, self.bytes.len()..self.bytes.len() + record.len()));
        self.bytes.extend_from_slice(record);
    }
}

pub(super) struct Stream {
    pub path: PathBuf,
    reader: Box<dyn Read + Send>,
    buffer: Vec<u8>,
    unread: Range<usize>,
    ended: bool,
    line: u64,
    after_return: bool,
}

impl Stream {
    pub fn open(path: &Path, encoding: &'static Encoding) -> Result<Self, ReadError> {
        let file = File::open(path).map_err(|error| Problem::Io(error).of(path))?;
        Self::new(file, path, encoding)
    }

    pub fn new(
        mut raw: impl Read + Send + 'static,
        path: &Path,
        encoding: &'static Encoding,
    ) -> Result<Self, ReadError> {
        let mut magic = Vec::new();
        raw.by_ref().take(5).read_to_end(&mut magic).map_err(|error| Problem::Io(error).of(path))?;
        if let Some(problem) = container(&magic, path) {
            return Err(problem.of(path));
        }
        let gzip = magic.starts_with(GZIP_MAGIC);
        let raw = Cursor::new(magic).chain(raw);
        let unpacked: Box<dyn Read + Send> = if gzip { Box::new(Gunzip::new(raw)) } else { Box::new(raw) };
        let reader = DecodeReaderBytesBuilder::new()
            .encoding((encoding != UTF_8).then_some(encoding))
            .utf8_passthru(encoding == UTF_8)
            .bom_override(true)
            .strip_bom(true)
            .build(unpacked);
        let (path, reader) = (path.to_owned(), Box::new(reader));
        Ok(Self { path, reader, buffer: Vec::new(), unread: 0..0, ended: false, line: 1, after_return: false })
    }

    /// The unread bytes, after reading until there are `wanted` of them, and whether they are the last.
    pub fn peek(&mut self, wanted: usize) -> Result<(&[u8], bool), ReadError> {
        while self.unread.len() < wanted && !self.ended {
            if self.unread.start > 0 {
                self.buffer.copy_within(self.unread.clone(), 0);
                self.unread = 0..self.unread.len();
            }
            // The room grows with use, since a folder may hold a small table for every article.
            let room = self.unread.end + (self.buffer.len() + 4096).min(BLOCK);
            self.buffer.resize(room.max(self.buffer.len()), 0);
            match self.reader.read(&mut self.buffer[self.unread.end..]) {
                Ok(0) => self.ended = true,
                Ok(count) => self.unread.end += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Problem::from(error).of(&self.path)),
            }
        }
        Ok((&self.buffer[self.unread.clone()], self.ended))
    }

    /// Moves past `length` bytes, and returns them with the number of their first line.
    pub fn consume(&mut self, length: usize) -> (u64, &[u8]) {
        let bytes = &self.buffer[self.unread.clone()][..length];
        let split_ending = u64::from(self.after_return && bytes.starts_with(b"\n"));
        let line = self.line - split_ending;
        self.line = line + count_line_ends(bytes);
        self.after_return = bytes.last().map_or(self.after_return, |&last| last == b'\r');
        self.unread.start += length;
        (line, bytes)
    }

    /// Has a stream that has ended give `bytes`, which start on `line`.
    pub fn replay(&mut self, line: u64, bytes: &[u8]) {
        (self.buffer, self.unread, self.line, self.after_return) = (bytes.to_vec(), 0..bytes.len(), line, false);
    }

    /// The next record that `frame` finds, with its line. Unless `wait`, only bytes already read are searched.
    pub fn next_record(
        &mut self,
        wait: bool,
        mut frame: impl FnMut(&[u8], bool) -> Result<Frame, Problem>,
    ) -> Result<Option<(u64, &[u8])>, ReadError> {
        loop {
            let bytes = &self.buffer[self.unread.clone()];
            let held = bytes.len();
            // Past the limit the frame is told that the input ends, so it may yet settle for a shorter record.
            let found = if held == 0 { Ok(Frame::Partial) } else { frame(bytes, self.ended || held > MAX_DOCUMENT) };
            match found.map_err(|problem| problem.at(&self.path, self.line))? {
                Frame::Record(length) | Frame::Gap(length) if length > MAX_DOCUMENT => {
                    return Err(Problem::TooLarge { what: "one row", limit: MAX_DOCUMENT }.at(&self.path, self.line));
                }
                Frame::Record(length) => return Ok(Some(self.consume(length))),
                Frame::Gap(length) => _ = self.consume(length),
                Frame::Partial if self.ended || !wait => return Ok(None),
                // A long record is searched again only once it has grown by a share, to stay linear.
                Frame::Partial => _ = self.peek(held + if held > BLOCK { held / 2 } else { 1 })?,
            }
        }
    }

    /// Tops up a batch. With `prompt`, a batch that holds a record does not wait for a slow producer.
    pub fn fill(
        &mut self,
        records: &mut Records,
        prompt: bool,
        mut frame: impl FnMut(&[u8], bool) -> Result<Frame, Problem>,
    ) -> Result<(), ReadError> {
        while !records.is_full()
            && let Some((line, record)) = self.next_record(!prompt || records.len() == 0, &mut frame)?
        {
            records.push(line, record);
        }
        Ok(())
    }
}

/// Counts LF, CRLF and a lone CR once each.
pub(super) fn count_line_ends(bytes: &[u8]) -> u64 {
    let lone_returns = memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n')).count();
    (memchr_iter(b'\n', bytes).count() + lone_returns) as u64
}
