//! Records between tags, such as the `<doc>` of Sogou and TREC. Few such files are well-formed XML.

use std::borrow::Cow;

use memchr::memmem::{self, Finder};
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;

use super::{Chunk, Contents, FileKind, Format, Row};
use crate::input::error::{MAX_COLUMNS, Problem, ReadError};
use crate::input::stream::{Frame, Stream, text_of};

/// What a record's element is called. All but the first must also be seen to repeat.
const RECORDS: [&str; 9] = ["doc", "document", "article", "row", "record", "item", "post", "news", "story"];

struct Tagged {
    input: Stream,
    tag: String,
    start: Finder<'static>,
    end: Finder<'static>,
}

/// The name at the start of a tag's inside.
fn name_of(inside: &str) -> &str {
    inside.split(|c: char| c.is_whitespace() || "</>".contains(c)).next().unwrap_or_default()
}

/// The name of the records' element, if the text opens with one, or with one root around it.
pub(super) fn record_tag(text: &str) -> Option<String> {
    let tags = text.trim_start().strip_prefix('<')?.split('<').filter(|inside| !inside.starts_with(['?', '!']));
    let is_record = |name: &&str| {
        let repeats = || {
            let next = text.split_once(&format!("</{name}>")).and_then(|(_, rest)| rest.trim_start().strip_prefix('<'));
            next.is_some_and(|inside| name_of(inside) == *name)
        };
        RECORDS.iter().position(|usual| usual.eq_ignore_ascii_case(name)).is_some_and(|at| at == 0 || repeats())
    };
    tags.take(2).map(name_of).filter(is_record).last().map(String::from)
}

pub(super) fn open(input: Stream, tag: &str) -> Contents {
    let [start, end] = [format!("<{tag}"), format!("</{tag}>")].map(|mark| Finder::new(&mark).into_owned());
    Contents::new(FileKind::Tagged, Vec::new(), Tagged { input, tag: tag.to_owned(), start, end })
}

impl Format for Tagged {
    fn next_chunk(&mut self) -> Result<Option<Chunk>, ReadError> {
        let Self { input, tag, start, end } = self;
        let unclosed = || Problem::Broken { format: "record", cause: format!("<{tag}> is not closed") };
        let records = input.next_records(|bytes, at_end| {
            let is_whole = |bytes: &[u8], at: usize| {
                bytes.get(at + start.needle().len()).is_some_and(|next| b"> \t\r\n".contains(next))
            };
            let first = |bytes: &[u8]| start.find_iter(bytes).find(|&at| is_whole(bytes, at));
            Ok(match first(bytes) {
                Some(0) => match end.find(bytes) {
                    Some(at) if first(&bytes[1..at]).is_none() => Frame::Record(at + end.needle().len()),
                    None if !at_end => Frame::Partial,
                    _ => return Err(unclosed()),
                },
                Some(at) => Frame::Gap(at),
                None if at_end => Frame::Gap(bytes.len()),
                None => Frame::Partial,
            })
        })?;
        let (path, encoding) = (input.path.clone(), input.encoding);
        Ok(records.map(|records| {
            Chunk::of(records, move |records, visit| {
                let mut names = Vec::new();
                for (at, (line, record)) in records.iter().enumerate() {
                    let (text, damaged) = text_of(record, encoding);
                    let (own, cells) = fields(&text).map_err(|problem| problem.at(&path, line))?;
                    let renamed = at == 0 || own != names;
                    if renamed {
                        names = own.into_iter().map(String::from).collect();
                    }
                    visit(Row { names: &names, renamed, cells: &cells, damaged });
                }
                Ok(())
            })
        }))
    }
}

/// A record's attributes, its elements, and as "text" what stands outside them. Elements of one name are joined.
fn fields(record: &str) -> Result<(Vec<&str>, Vec<String>), Problem> {
    let (mut found, mut places) = ((Vec::new(), Vec::<String>::new()), hashbrown::HashMap::new());
    let mut add = |name, value: Cow<'_, str>| match places.try_insert(name, found.0.len()) {
        Ok(_) => found.extend([(name, value.into_owned())]),
        Err(taken) => found.1[*taken.entry.get()].extend(["\n", &value]),
    };
    let (start, rest) = record[1..].split_once('>').unwrap_or_default();
    for attribute in Attributes::html(start, name_of(start).len()).with_checks(false).map_while(Result::ok) {
        add(attribute.key.0, decoded(&attribute.value));
    }
    let mut rest = rest.rsplit_once("</").map_or("", |(inside, _)| inside).trim();
    while let Some((inside, after)) = rest.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
        let (name, end) = (name_of(inside), format!("</{}>", name_of(inside)));
        if inside.ends_with('/') || inside.starts_with("!--") {
            rest = after.trim_start();
        } else if let Some(length) = memmem::find(after.as_bytes(), end.as_bytes()) {
            add(if name.eq_ignore_ascii_case("p") { "text" } else { name }, decoded(after[..length].trim()));
            rest = after[length + end.len()..].trim_start();
        } else {
            break;
        }
    }
    if !rest.is_empty() {
        add("text", decoded(rest));
    }
    if found.0.len() > MAX_COLUMNS { Err(Problem::TooWide) } else { Ok(found) }
}

fn decoded(value: &str) -> Cow<'_, str> {
    let literal = value.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>"));
    literal.map_or_else(|| unescape(value).unwrap_or(value.into()), Cow::Borrowed)
}
