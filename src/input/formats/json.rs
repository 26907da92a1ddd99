//! JSON: records on lines, in an array, or within objects that hold many of them.

use std::vec;

use super::json_layouts::{self, Unpacked};
use super::json_values::{Fields, Framer, spans_lines};
use super::{Chunk, Contents, FileKind, Format, Row};
use crate::input::error::{MAX_DOCUMENT, MAX_WHOLE, Problem, ReadError, ensure_memory, list};
use crate::input::options::ReadOptions;
use crate::input::stream::{ONE_ROW, Records, Stream, text_of};
use crate::support::message::{Message, message};

struct Json {
    input: Stream,
    framer: Framer,
    /// Records that were read ahead.
    held: vec::IntoIter<Records>,
    /// The options, if the file's values are holders of records, as the pages of an API's response are.
    unpacking: Option<ReadOptions>,
}

/// `by_lines` says that the file should have a record on each line.
pub(super) fn open(mut input: Stream, by_lines: bool, options: &ReadOptions) -> Result<Contents, ReadError> {
    // Enough for a brace and a line end. Asking for more would keep a slow pipe's first row waiting.
    let head = input.peek(3)?.0.trim_ascii_start();
    let framer = if by_lines && !spans_lines(head) { Framer::Lines } else { Framer::Values };
    if head.starts_with(b"{") {
        input.limit = (MAX_WHOLE, "one JSON object");
    }
    let mut json = Json { input, framer, held: vec::IntoIter::default(), unpacking: None };
    let notes = json.start(options)?;
    Ok(Contents { notes: Vec::from_iter(notes), ..Contents::new(FileKind::Json, Vec::new(), json) })
}

impl Json {
    /// Reads the first value, which shows whether the values are records or hold them.
    fn start(&mut self, options: &ReadOptions) -> Result<Option<Message>, ReadError> {
        let mut first = Records::default();
        if !self.read_value(&mut first)? && self.framer != Framer::Array {
            return Err(Problem::Empty.of(&self.input.path));
        }
        let unpacked = first.iter().next().map_or(Ok(None), |(line, value)| self.unpack(line, value, options))?;
        match unpacked {
            // Only a doubtful one waits for the next value, since a pipe may be slow.
            Some(unpacked) if unpacked.is_sure || (self.framer != Framer::Array && !self.read_value(&mut first)?) => {
                (self.held, self.unpacking) = (unpacked.batches.into_iter(), Some(options.clone()));
                return Ok(unpacked.list.map(|name| message!("Records from the list " (list(&[name])) ".")));
            }
            _ => self.input.limit = ONE_ROW,
        }
        // A file's first rows are judged together. A pipe's are taken as they come.
        while !self.input.piped && !first.is_full() && self.read_value(&mut first)? {}
        self.held = Vec::from_iter((first.len() > 0).then_some(first)).into_iter();
        Ok(None)
    }

    /// Adds the next value to `records`, if there is one.
    fn read_value(&mut self, records: &mut Records) -> Result<bool, ReadError> {
        let value = self.input.next_record(true, |bytes, at_end| self.framer.frame(bytes, at_end))?;
        Ok(value.map(|(line, value)| records.push(line, value)).is_some())
    }

    fn unpack(&self, line: u64, value: &[u8], options: &ReadOptions) -> Result<Option<Unpacked>, ReadError> {
        let Stream { path, encoding, .. } = &self.input;
        // The value is held three times over, with an entry for each of its fields.
        let fields = memchr::memchr_iter(b',', value).count();
        ensure_memory((3 * value.len() + 48 * fields) as u64).map_err(|problem| problem.of(path))?;
        let (text, damaged) = text_of(value, encoding);
        let fields = Fields::of_record(&text, damaged.then_some(encoding), path, line)?;
        match json_layouts::unpack(&text, fields, line, options).map_err(|problem| problem.of(path))? {
            Some(_) if damaged && *encoding == encoding_rs::UTF_8 => Err(Problem::Encoding(encoding.name()).of(path)),
            unpacked => Ok(unpacked),
        }
    }

    fn next_records(&mut self) -> Result<Option<Records>, ReadError> {
        loop {
            if let Some(records) = self.held.next() {
                return Ok(Some(records));
            }
            let Some(options) = &self.unpacking.clone() else {
                return self.input.next_records(|bytes, at_end| self.framer.frame(bytes, at_end));
            };
            let mut value = Records::default();
            self.read_value(&mut value)?;
            let Some((line, bytes)) = value.iter().next() else { return Ok(None) };
            match self.unpack(line, bytes, options)? {
                Some(unpacked) => self.held = unpacked.batches.into_iter(),
                None => return Ok(Some(value)),
            }
        }
    }
}

impl Format for Json {
    fn next_chunk(&mut self) -> Result<Option<Chunk>, ReadError> {
        let (path, encoding) = (self.input.path.clone(), self.input.encoding);
        let Some(records) = self.next_records()? else {
            return if self.framer == Framer::Array { Err(Problem::UnclosedArray.of(&path)) } else { Ok(None) };
        };
        Ok(Some(Chunk::of(records, move |records, visit| {
            let mut names = Vec::new();
            for (at, (line, record)) in records.iter().enumerate() {
                if record.len() > MAX_DOCUMENT {
                    return Err(Problem::TooLarge { what: ONE_ROW.1, limit: MAX_DOCUMENT }.at(&path, line));
                }
                let (text, damaged) = text_of(record, encoding);
                let fields = Fields::of_record(&text, damaged.then_some(encoding), &path, line)?;
                let fields = fields.flattened().map_err(|problem| problem.at(&path, line))?;
                // Records mostly repeat the fields of the one before.
                let renamed = at == 0 || !fields.names().eq(names.iter().map(String::as_str));
                if renamed {
                    names = fields.names().map(String::from).collect();
                }
                visit(Row { names: &names, renamed, cells: &fields, damaged });
            }
            Ok(())
        })))
    }
}
