//! Records of JSON Lines and of JSON arrays.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use encoding_rs::Encoding;
use memchr::{memchr, memchr2, memchr3};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::Cells;
use crate::input::error::{MAX_COLUMNS, MAX_NESTING, Problem, ReadError};
use crate::input::names::LONGEST_PATH;
use crate::input::stream::Frame;

/// Cuts a stream into records without parsing them, so that they can be parsed in parallel.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Framer {
    Lines,
    /// Between values that may span lines.
    Values,
    /// Inside an array of records.
    Array,
}

impl Framer {
    pub fn frame(&mut self, bytes: &[u8], at_end: bool) -> Result<Frame, Problem> {
        let space = bytes.len() - bytes.trim_ascii_start().len();
        match (*self, bytes[0]) {
            // A Markdown code fence.
            (_, b'`') if matches!(bytes, [_, b'`', ..] | [_]) => {
                return Ok(match Frame::line(bytes, at_end) {
                    Frame::Record(length) if length < 20 => Frame::Gap(length),
                    other => other,
                });
            }
            (Self::Lines, _) => return Ok(Frame::line(bytes, at_end)),
            _ if space > 0 => return Ok(Frame::Gap(space)),
            (Self::Values, b'[') => *self = Self::Array,
            (Self::Array, b']') => *self = Self::Values,
            (Self::Array, b',') => {}
            (_, b'{' | b'[' | b'"') => {
                return Ok(value_length(bytes)?
                    .or(at_end.then_some(bytes.len()))
                    .map_or(Frame::Partial, Frame::Record));
            }
            _ => {
                let end = memchr3(b',', b']', b'\n', &bytes[1..]).map(|end| end + 1);
                return Ok(end.or(at_end.then_some(bytes.len())).map_or(Frame::Partial, Frame::Record));
            }
        }
        Ok(Frame::Gap(1))
    }
}

/// The length of the string, array or object at the start of `bytes`, if all of it is there.
fn value_length(bytes: &[u8]) -> Result<Option<usize>, Problem> {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'{' | b'[' if depth == MAX_NESTING => return Err(Problem::TooDeep { what: "JSON", limit: MAX_NESTING }),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            b'"' => loop {
                let Some(next) = bytes.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) else {
                    return Ok(None);
                };
                at += next + 1;
                if bytes[at - 1] == b'"' {
                    break;
                }
                at += 1;
            },
            _ => {}
        }
        if depth == 0 {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

/// An object's fields in their order, with the values not yet parsed.
pub(super) struct Fields<'a>(pub Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Fields<'a> {
    /// Parses a record. A bare string is a record with the one field "text", an array has numbered
    /// fields, and `null` has none.
    ///
    /// An error comes with the number of line ends before it.
    pub fn parse(record: &'a str) -> Result<Self, (u64, Problem)> {
        let record = record.trim_ascii();
        let fields = match record.as_bytes() {
            b"null" => Ok(Self(Vec::new())),
            [b'"', ..] => serde_json::from_str(record).map(|text| Self(vec![("text".into(), text)])),
            [b'[', ..] => serde_json::from_str(record)
                .map(|cells: Vec<_>| Self((1..).map(|column: usize| column.to_string().into()).zip(cells).collect())),
            _ => serde_json::from_str(record),
        };
        let fields = fields.map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            (error.line().saturating_sub(1) as u64, Problem::Json(cause.to_owned()))
        })?;
        if fields.0.iter().any(|(_, value)| value.get().starts_with(['{', '['])) {
            value_length(record.as_bytes()).map_err(|problem| (0, problem))?;
        }
        Ok(fields)
    }

    /// Like [`Fields::parse`], for the record on a file's `line`. `broken` is the encoding that its bytes break, if any.
    pub fn of_record(
        record: &'a str,
        broken: Option<&'static Encoding>,
        path: &Path,
        line: u64,
    ) -> Result<Self, ReadError> {
        // In GBK and Shift JIS a backslash may be half of a character, which breaks JSON read as UTF-8.
        Self::parse(record).map_err(|(below, problem)| {
            broken.map_or(problem, |encoding| Problem::Encoding(encoding.name())).at(path, line + below)
        })
    }

    /// Follows each object with its own fields, under dotted names.
    pub fn flattened(self) -> Result<Self, Problem> {
        let mut flat = self;
        if flat.0.iter().any(|(_, value)| value.get().starts_with('{')) {
            let mut waiting = std::mem::take(&mut flat.0);
            waiting.reverse();
            while let Some((name, value)) = waiting.pop().filter(|_| flat.0.len() <= MAX_COLUMNS) {
                let inner =
                    Self::of(value).filter(|_| name.len() <= LONGEST_PATH).into_iter().flat_map(|inner| inner.0);
                waiting.extend(inner.rev().map(|(field, value)| (format!("{name}.{field}").into(), value)));
                flat.0.push((name, value));
            }
        }
        if flat.0.len() > MAX_COLUMNS { Err(Problem::TooWide) } else { Ok(flat) }
    }

    /// The fields of a value, if it is an object.
    pub fn of(value: &'a RawValue) -> Option<Self> {
        value.get().starts_with('{').then(|| serde_json::from_str(value.get()).ok())?
    }

    /// The fields of the first item in a value, if that is an array of objects.
    pub fn of_first(value: &'a RawValue) -> Option<Self> {
        Self::deserialize(&mut serde_json::Deserializer::from_str(value.get().strip_prefix('[')?)).ok()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| &**name)
    }
}

impl Cells for Fields<'_> {
    fn get(&self, at: usize, joint: &str) -> Cow<'_, str> {
        self.0.get(at).map(|(_, value)| text(value, joint)).unwrap_or_default()
    }
}

/// The items of a value, if it is an array.
pub(super) fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok())?
}

/// A value as text. The parts of an array or object, such as paragraphs, are joined by `joint`.
pub(super) fn text<'a>(value: &'a RawValue, joint: &str) -> Cow<'a, str> {
    let is_syntax = |c: char| c.is_ascii_whitespace() || "[]{},:".contains(c);
    let string = |raw| serde_json::from_str(raw).map(|Text(text)| text).unwrap_or_default();
    let mut rest = value.get();
    if rest.starts_with('"') {
        return string(rest);
    }
    // The value is known to be valid, so its tokens can be walked without building a tree of them.
    let mut joined = String::new();
    while let Some(start) = rest.find(|c| !is_syntax(c)) {
        rest = &rest[start..];
        let quoted = rest.starts_with('"');
        let length = if quoted { value_length(rest.as_bytes()).ok().flatten() } else { rest.find(is_syntax) };
        let token;
        (token, rest) = rest.split_at(length.unwrap_or(rest.len()));
        let part = if quoted { string(token) } else { token.into() };
        if !(part.is_empty() || token == "null" || rest.trim_ascii_start().starts_with(':')) {
            joined.extend([if joined.is_empty() { "" } else { joint }, &part]);
        }
    }
    joined.into()
}

/// Whether the bytes open with JSON that is not laid out as a record on each line.
pub(super) fn spans_lines(head: &[u8]) -> bool {
    let head = head.trim_ascii_start();
    head.starts_with(b"[") || head[..memchr(b'\n', head).unwrap_or(0)].trim_ascii_end() == b"{"
}

/// A string read as bytes, since text cut short in the middle of an emoji holds half a surrogate pair.
struct Text<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Text<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Lossy;
        impl<'de> Visitor<'de> for Lossy {
            type Value = Cow<'de, str>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a string")
            }

            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(encoding_rs::UTF_8.decode_without_bom_handling(bytes).0)
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(encoding_rs::UTF_8.decode_without_bom_handling(bytes).0.into_owned().into())
            }
        }
        deserializer.deserialize_bytes(Lossy).map(Self)
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder;
        impl<'de> Visitor<'de> for InOrder {
            type Value = Fields<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut fields = Vec::new();
                while let Some((Text(name), value)) = map.next_entry()? {
                    fields.push((name, value));
                }
                Ok(Fields(fields))
            }
        }
        deserializer.deserialize_map(InOrder)
    }
}
