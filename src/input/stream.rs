//! A file or standard input as a stream of records: unpacked, decoded, and with its lines counted.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr_iter, memchr2};

use super::error::{MAX_DOCUMENT, Problem, ReadError, ensure_memory};
use super::packed::{GZIP_MAGIC, Gunzip, is_container};

/// Items in a full batch.
pub(super) const BATCH_ITEMS: usize = 128;
/// Bytes past which a batch ends early.
pub(super) const BATCH_BYTES: usize = 16 << 20;
/// The usual [`Stream::limit`].
pub(super) const ONE_ROW: (usize, &str) = (MAX_DOCUMENT, "one row");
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
    pub encoding: &'static Encoding,
    /// Whether the bytes come from another program, which may be slow to write them.
    pub piped: bool,
    /// The most bytes in a record, and what a record is.
    pub limit: (usize, &'static str),
    /// What went wrong after the last batch of records.
    failure: Option<ReadError>,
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
        let piped = !file.metadata().is_ok_and(|metadata| metadata.is_file());
        Ok(Self { piped, ..Self::new(file, path, encoding)? })
    }

    pub fn new(
        mut raw: impl Read + Send + 'static,
        path: &Path,
        encoding: &'static Encoding,
    ) -> Result<Self, ReadError> {
        let mut magic = Vec::new();
        raw.by_ref().take(5).read_to_end(&mut magic).map_err(|error| Problem::Io(error).of(path))?;
        if is_container(&magic) {
            return Err(Problem::NotText.of(path));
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
        let (buffer, unread, failure) = (Vec::new(), 0..0, None);
        let limit = ONE_ROW;
        let mut stream = Self {
            path,
            encoding,
            piped: true,
            limit,
            failure,
            reader,
            buffer,
            unread,
            ended: false,
            line: 1,
            after_return: false,
        };
        match unmarked_utf16(stream.peek(4)?.0) {
            Some(problem) => Err(problem.of(&stream.path)),
            None => Ok(stream),
        }
    }

    /// All of the unread bytes, which are `what`, if they are no more than `limit`.
    pub fn whole(&mut self, limit: usize, what: &'static str) -> Result<&[u8], ReadError> {
        if self.peek(limit + 1)?.0.len() > limit {
            return Err(Problem::TooLarge { what, limit }.of(&self.path));
        }
        Ok(&self.buffer[self.unread.clone()])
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
            if room > self.buffer.capacity() {
                // The buffer doubles, and what it holds is copied when it is parsed.
                ensure_memory(4 * room as u64).map_err(|problem| problem.of(&self.path))?;
            }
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

    /// The next record that `frame` finds, with its line. Unless `wait`, only bytes already read are searched.
    pub fn next_record(
        &mut self,
        wait: bool,
        mut frame: impl FnMut(&[u8], bool) -> Result<Frame, Problem>,
    ) -> Result<Option<(u64, &[u8])>, ReadError> {
        let (limit, what) = self.limit;
        loop {
            let bytes = &self.buffer[self.unread.clone()];
            let held = bytes.len();
            // Past the limit the frame is told that the input ends, so it may yet settle for a shorter record.
            let found = if held == 0 { Ok(Frame::Partial) } else { frame(bytes, self.ended || held > limit) };
            match found.map_err(|problem| problem.at(&self.path, self.line))? {
                Frame::Record(length) | Frame::Gap(length) if length > limit => {
                    return Err(Problem::TooLarge { what, limit }.at(&self.path, self.line));
                }
                Frame::Record(length) => return Ok(Some(self.consume(length))),
                Frame::Gap(length) => _ = self.consume(length),
                Frame::Partial if self.ended || !wait => return Ok(None),
                // A long record is searched again only once it has grown by a share, to stay linear.
                Frame::Partial => _ = self.peek(held + if held > BLOCK { held / 2 } else { 1 })?,
            }
        }
    }

    /// The next batch of records. One that holds a record does not wait for the writer of a pipe.
    pub fn next_records(
        &mut self,
        mut frame: impl FnMut(&[u8], bool) -> Result<Frame, Problem>,
    ) -> Result<Option<Records>, ReadError> {
        let mut records = Records::default();
        while self.failure.is_none() && !records.is_full() {
            match self.next_record(!self.piped || records.len() == 0, &mut frame) {
                Ok(Some((line, record))) => records.push(line, record),
                Ok(None) => break,
                Err(error) => self.failure = Some(error),
            }
        }
        // An error within these records comes before one that follows them.
        if records.len() > 0 { Ok(Some(records)) } else { self.failure.take().map_or(Ok(None), Err) }
    }
}

/// The problem with text in which every other byte is zero.
pub(super) fn unmarked_utf16(start: &[u8]) -> Option<Problem> {
    match start {
        [1..=255, 0, 1..=255, 0, ..] => Some(Problem::Utf16("utf-16le")),
        [0, 1..=255, 0, 1..=255, ..] => Some(Problem::Utf16("utf-16be")),
        _ => None,
    }
}

/// Counts LF, CRLF and a lone CR once each.
pub(super) fn count_line_ends(bytes: &[u8]) -> u64 {
    let lone_returns = memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n')).count();
    (memchr_iter(b'\n', bytes).count() + lone_returns) as u64
}
