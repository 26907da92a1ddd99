//! RSS and Atom.
//!
//! They are read as XML rather than by `feed-rs`, which turns dates into UTC, drops an item's `<source>` and refuses a
//! feed for one bare `&`.

use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::reader::Reader;

use super::{Contents, FileKind, held};
use crate::input::error::{MAX_NESTING, MAX_WHOLE, Problem, ReadError, ensure_memory};
use crate::input::stream::{Stream, count_line_ends, text_of};

/// Each column, and the elements that fill it, best first.
const COLUMNS: [(&str, &[&str]); 9] = [
    ("title", &["title"]),
    ("content", &["content:encoded", "content", "yandex:full-text", "fulltext"]),
    ("description", &["description", "summary", "dc:description", "itunes:summary", "media:description"]),
    ("category", &["category", "dc:subject"]),
    ("guid", &["guid", "id"]),
    ("date", &["pubDate", "published", "dc:date", "pubdate", "issued", "updated", "modified"]),
    ("source", &["source", "News:Source", "dc:publisher"]),
    ("link", &["feedburner:origLink", "link"]),
    ("author", &["dc:creator", "author"]),
];

/// An item's cells, each with the rank of the element that filled it.
type Item = [Option<(usize, String)>; COLUMNS.len()];

pub(super) fn is_feed(text: &str) -> bool {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return matches!(root.local_name().as_ref(), "rss" | "feed")
                    || (root.local_name().as_ref() == "RDF" && root.attributes_raw().contains("/rss/"));
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

pub(super) fn open(mut input: Stream) -> Result<Contents, ReadError> {
    let (path, encoding) = (input.path.clone(), input.encoding);
    let (xml, damaged) = text_of(input.whole(MAX_WHOLE, "a feed")?, encoding);
    let items = xml.matches("<item").count() + xml.matches("<entry").count();
    ensure_memory((4 * xml.len() + items * size_of::<Item>()) as u64).map_err(|problem| problem.of(&path))?;
    let xml = without_bare_brackets(&xml);
    let (mut reader, mut feed) = (Reader::from_str(&xml), Feed::default());
    let config = reader.config_mut();
    (config.allow_dangling_amp, config.expand_empty_elements) = (true, true);
    // Descriptions hold HTML that was never escaped, with its `<br>` and `<img>`.
    (config.check_end_names, config.allow_unmatched_ends) = (false, true);
    if let Err(problem) = feed.read(&mut reader) {
        let before = xml.as_bytes().get(..reader.buffer_position() as usize).unwrap_or(xml.as_bytes());
        return Err(problem.at(&path, 1 + count_line_ends(before)));
    }
    let names = COLUMNS.map(|(name, _)| name.to_owned()).into();
    Ok(Contents {
        feed: Some(feed.title.unwrap_or_default()),
        ..held::contents(FileKind::Feed, names, feed.rows, damaged)
    })
}

/// Escapes the `<` of "rates < 5%", which the reader would take for a tag with all up to the next `>`.
fn without_bare_brackets(xml: &str) -> String {
    let mut parts = xml.split('<');
    let mut escaped = String::with_capacity(xml.len()) + parts.next().unwrap_or_default();
    for part in parts {
        let is_markup = part.starts_with(|first: char| first.is_alphabetic() || "/!?_".contains(first));
        escaped.extend([if is_markup { "<" } else { "&lt;" }, part]);
    }
    escaped
}

#[derive(Default)]
struct Feed {
    title: Option<String>,
    rows: Vec<Vec<String>>,
}

fn broken(cause: impl ToString) -> Problem {
    Problem::Broken { format: "feed", cause: cause.to_string() }
}

impl Feed {
    fn read(&mut self, reader: &mut Reader<&[u8]>) -> Result<(), Problem> {
        let (mut item, mut open, mut has_root): (Option<Item>, Vec<String>, _) = (None, Vec::new(), false);
        loop {
            match reader.read_event().map_err(broken)? {
                Event::Start(tag) => {
                    let name = tag.name().0.trim_start_matches("atom:").trim_start_matches("a10:");
                    let column =
                        |(at, (_, names)): (usize, &(_, &[&str]))| Some((at, names.iter().position(|&n| n == name)?));
                    if let Some(cells) = &mut item
                        && let Some((at, rank)) = COLUMNS.iter().enumerate().find_map(column)
                    {
                        let value = value_of(&tag, reader)?;
                        if !value.is_empty() && cells[at].as_ref().is_none_or(|&(best, _)| rank < best) {
                            cells[at] = Some((rank, value));
                        }
                    } else if name == "title"
                        && open.last().is_some_and(|parent| parent == "channel" || parent == "feed")
                    {
                        let title = value_of(&tag, reader)?;
                        self.title = Some(title);
                    } else if open.len() == MAX_NESTING {
                        return Err(Problem::TooDeep { what: "XML", limit: MAX_NESTING });
                    } else {
                        has_root |= matches!(tag.local_name().as_ref(), "rss" | "feed" | "RDF");
                        if matches!(name, "item" | "entry") {
                            self.close(item.replace(Item::default()));
                        }
                        open.push(name.to_owned());
                    }
                }
                Event::End(tag) => {
                    let name = tag.name().0.trim_start_matches("atom:").trim_start_matches("a10:");
                    open.truncate(open.iter().rposition(|open| open == name).unwrap_or(open.len()));
                    self.close(item.take_if(|_| matches!(name, "item" | "entry")));
                }
                Event::Eof if !has_root => return Err(broken("it is neither RSS nor Atom")),
                Event::Eof => return open.last().map_or(Ok(()), |name| Err(broken(format!("<{name}> is not closed")))),
                _ => {}
            }
        }
    }

    fn close(&mut self, item: Option<Item>) {
        self.rows.extend(item.map(|cells| cells.map(|cell| cell.unwrap_or_default().1).into()));
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let value = tag.try_get_attribute(name).ok()??.value;
    Some(unescape(&value).map_or_else(|_| value.to_string(), String::from))
}

/// Reads to the end of an element. HTML within it stays, to be removed as that of any other text is.
fn value_of(tag: &BytesStart, reader: &mut Reader<&[u8]>) -> Result<String, Problem> {
    let (name, mut text) = (tag.name().0, String::new());
    loop {
        match reader.read_event().map_err(broken)? {
            Event::End(end) if end.name().0 == name => break,
            Event::Text(part) => text.push_str(&part),
            Event::CData(part) => text.push_str(&part),
            Event::GeneralRef(entity) => match (entity.resolve_char_ref(), resolve_predefined_entity(&entity)) {
                (Ok(Some(letter)), _) => text.push(letter),
                (_, Some(letter)) => text.push_str(letter),
                _ => text.extend(["&", &entity, ";"]),
            },
            Event::Start(inner) if matches!(inner.name().0, "item" | "entry") => {
                return Err(broken(format!("<{name}> is not closed")));
            }
            Event::Start(inner) => text.extend(["<", inner.local_name().into_inner(), ">"]),
            Event::End(inner) => text.extend(["</", inner.local_name().into_inner(), ">"]),
            Event::Eof => return Err(broken(format!("<{name}> is not closed"))),
            _ => {}
        }
    }
    let inner = |name: &str| Some(text.split_once(&format!("<{name}>"))?.1.split_once("</")?.0.to_owned());
    // Atom keeps these in attributes and in further elements.
    let value = match tag.local_name().as_ref() {
        "link" if attribute(tag, "rel").is_some_and(|rel| rel != "alternate") => Some(String::new()),
        "link" => attribute(tag, "href"),
        "category" => attribute(tag, "label").or_else(|| attribute(tag, "term")),
        "source" => inner("title"),
        "author" => inner("name"),
        _ => None,
    };
    Ok(value.as_deref().unwrap_or(&text).trim().to_owned())
}
