//! JSON objects that hold many records: an API's response, a JSON Feed, and the layouts of pandas' `to_json`.

use std::borrow::Cow;
use std::fmt::Write;

use hashbrown::HashMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::json_values::{Fields, items, text};
use crate::input::error::Problem;
use crate::input::names::{self, Role};
use crate::input::options::ReadOptions;
use crate::input::packed::expansion_limit;
use crate::input::prose::{LONG_PROSE, PROSE, words};
use crate::input::stream::{Records, count_line_ends};

/// The records that one object held.
#[derive(Default)]
pub(super) struct Unpacked {
    pub batches: Vec<Records>,
    /// The name of the list that they were in.
    pub list: Option<String>,
    /// Otherwise the object may be a record itself, and is one if others follow it.
    pub is_sure: bool,
}

impl Unpacked {
    fn push(&mut self, line: u64, record: &str) {
        match self.batches.last_mut().filter(|batch| !batch.is_full()) {
            Some(batch) => batch.push(line, record.as_bytes()),
            None => self.batches.push_mut(Records::default()).push(line, record.as_bytes()),
        }
    }
}

/// The records within the value `json`, which starts on `line`, unless it is one itself.
pub(super) fn unpack(
    json: &str,
    fields: Fields,
    line: u64,
    options: &ReadOptions,
) -> Result<Option<Unpacked>, Problem> {
    if !json.trim_start().starts_with('{') || fields.0.is_empty() {
        return Ok(None);
    }
    let Some(frame) = [by_columns, by_lists, split, by_rows, series].into_iter().find_map(|layout| layout(&fields))
    else {
        return wrapped(json, &fields.flattened()?, line, options);
    };
    // Each record repeats the columns' names.
    let (mut unpacked, mut room) =
        (Unpacked { is_sure: frame.is_sure, ..Unpacked::default() }, expansion_limit(json.len() as u64 / 20));
    // Keys that only count the rows make no better ids than the rows' numbers.
    let has_ids = !frame.keys.iter().zip(0..).all(|(key, at): (_, usize)| key.parse() == Ok(at));
    for (at, cells) in frame.rows.enumerate() {
        let mut record = String::new();
        for (name, value) in &cells {
            _ = write!(record, ",{}:{value}", Value::from(&**name));
        }
        if let Some(key) =
            frame.keys.get(at).filter(|_| has_ids && !cells.iter().any(|(name, _)| names::role(name) == Some(Role::Id)))
        {
            _ = write!(record, ",\"id\":{}", Value::from(&**key));
        }
        room = room.checked_sub(record.len() as u64).ok_or(Problem::Expansion("JSON"))?;
        unpacked.push(line, &format!("{{{}}}", record.trim_start_matches(',')));
    }
    Ok(Some(unpacked))
}

/// A data frame's rows, and its index if it has one.
struct DataFrame<'a> {
    rows: Box<dyn Iterator<Item = Vec<(String, &'a RawValue)>> + 'a>,
    keys: Vec<String>,
    is_sure: bool,
}

fn are_numbers<'a>(mut keys: impl Iterator<Item = &'a str>) -> bool {
    keys.all(|key| key.parse::<i64>().is_ok())
}

/// `{"text": {"0": …, "1": …}}`, pandas' default. A column may lack some keys, and other fields may stand beside it.
fn by_columns<'a>(fields: &Fields<'a>) -> Option<DataFrame<'a>> {
    let objects = fields.0.iter().filter_map(|(name, value)| Some((name.to_string(), Fields::of(value)?)));
    let mut columns: Vec<_> = objects.collect();
    let text = columns.iter().find(|(name, _)| names::is_text_name(name));
    let (has_text, (_, main)) = (text.is_some(), text.or(columns.first())?);
    let is_numbered = are_numbers(main.names());
    let is_keyed = has_text && main.0.len() > 1 && main.names().all(|key| names::role(key).is_none());
    let keys: Vec<_> = main.names().map(String::from).collect();
    let places: HashMap<_, _> = keys.iter().cloned().zip(0_usize..).collect();
    columns.retain(|(_, cells)| {
        let known = cells.names().filter(|&key| places.contains_key(key)).count();
        (is_numbered && (known > 0 || are_numbers(cells.names()))) || (is_keyed && known == cells.0.len())
    });
    (columns.len() == fields.0.len() || (has_text && is_numbered && columns.len() > 1)).then_some(())?;
    let mut rows = vec![Vec::new(); keys.len()];
    for (column, (_, cells)) in columns.iter().enumerate() {
        cells.0.iter().for_each(|(key, cell)| _ = places.get(&**key).map(|&at| rows[at].push((column, *cell))));
    }
    let named = move |row: Vec<(usize, _)>| row.into_iter().map(|(at, cell)| (columns[at].0.clone(), cell)).collect();
    Some(DataFrame { is_sure: is_numbered && !keys.is_empty(), rows: Box::new(rows.into_iter().map(named)), keys })
}

/// `{"text": […], "label": […]}`. A lone list may be one article's paragraphs.
fn by_lists<'a>(fields: &Fields<'a>) -> Option<DataFrame<'a>> {
    (fields.0.len() > 1 && fields.names().any(names::is_text_name)).then_some(())?;
    let column = |(name, value): &(Cow<str>, &'a RawValue)| {
        Some((name.to_string(), items(value).filter(|_| Fields::of_first(value).is_none())?))
    };
    let columns: Vec<_> = fields.0.iter().map(column).collect::<Option<_>>()?;
    let height = columns[0].1.len();
    columns.iter().all(|(_, cells)| cells.len() == height).then_some(())?;
    let row = move |at: usize| columns.iter().map(|(name, cells)| (name.clone(), cells[at])).collect();
    Some(DataFrame { rows: Box::new((0..height).map(row)), keys: Vec::new(), is_sure: false })
}

/// `{"columns": […], "index": […], "data": [[…], […]]}`.
fn split<'a>(fields: &Fields<'a>) -> Option<DataFrame<'a>> {
    let list = |wanted: &str| items(fields.0.iter().find(|(name, _)| name == wanted)?.1);
    let texts =
        |values: Vec<&RawValue>| values.into_iter().map(|value| text(value, " ").into_owned()).collect::<Vec<_>>();
    let (names, rows) = (texts(list("columns")?), list("data").or_else(|| list("rows"))?);
    rows.iter().all(|row| row.get().starts_with('[')).then_some(())?;
    let row = move |row| names.iter().cloned().zip(items(row).unwrap_or_default()).collect();
    Some(DataFrame {
        rows: Box::new(rows.into_iter().map(row)),
        keys: list("index").map(texts).unwrap_or_default(),
        is_sure: true,
    })
}

/// `{"0": {"text": …}, "1": {"text": …}}`, or records under their own ids.
fn by_rows<'a>(fields: &Fields<'a>) -> Option<DataFrame<'a>> {
    let rows: Vec<_> = fields.0.iter().map(|(_, value)| Fields::of(value)).collect::<Option<_>>()?;
    let is_sure = are_numbers(fields.names());
    let is_article =
        |row: &Fields| row.0.iter().any(|(name, value)| names::is_text_name(name) || is_prose(value, LONG_PROSE));
    let are_articles = || {
        rows.len() > 1
            && rows.iter().filter(|row| is_article(row)).count() * 2 > rows.len()
            && fields.names().all(|key| names::role(key).is_none())
    };
    (is_sure || are_articles()).then_some(())?;
    let row = |row: Fields<'a>| row.0.into_iter().map(|(name, value)| (name.into_owned(), value)).collect();
    Some(DataFrame {
        rows: Box::new(rows.into_iter().map(row)),
        keys: fields.names().map(String::from).collect(),
        is_sure,
    })
}

/// `{"0": "…", "1": "…"}`: texts under their numbers or ids.
fn series<'a>(fields: &Fields<'a>) -> Option<DataFrame<'a>> {
    let has_ids = fields.0.len() > 2 && fields.names().all(|key| key.contains(|c: char| c.is_ascii_digit()));
    let texts = || fields.0.iter().filter(|(_, value)| is_prose(value, PROSE)).count();
    (has_ids && texts() * 4 > fields.0.len() * 3).then_some(())?;
    let cells: Vec<_> = fields.0.iter().map(|&(_, value)| value).collect();
    let rows = Box::new(cells.into_iter().map(|cell| vec![("text".to_owned(), cell)]));
    Some(DataFrame { rows, keys: fields.names().map(String::from).collect(), is_sure: false })
}

fn is_prose(value: &RawValue, least: usize) -> bool {
    value.get().starts_with('"') && value.get().len() > 2 * least && words(&text(value, " ")) >= least
}

/// Which parts of an article an object has.
#[derive(Default)]
struct Parts {
    title: bool,
    summary: bool,
    body: bool,
    /// A headline's worth of words, or the text that the options name.
    other: bool,
}

impl Parts {
    fn of(fields: &Fields, options: &ReadOptions) -> Self {
        let (mut parts, names) = (Self::default(), fields.names().map(String::from).collect::<Vec<_>>());
        for (role, (name, value)) in names::roles(&names).into_iter().zip(&fields.0) {
            // A list called "content" holds an article's paragraphs, unless they have titles of their own.
            let has_titles = || {
                Fields::of_first(value)
                    .is_some_and(|first| first.names().any(|name| names::role(name) == Some(Role::Title)))
            };
            match role.map(|(role, _)| role) {
                Some(Role::Title) => parts.title = true,
                Some(Role::Summary) => parts.summary = true,
                Some(Role::Body) => parts.body |= !has_titles() && !value.get().starts_with('{'),
                None if !name.contains('.') && is_prose(value, LONG_PROSE) => parts.body = true,
                None => parts.other |= is_prose(value, PROSE),
                _ => {}
            }
        }
        parts.other |=
            options.text_column.iter().flat_map(|list| list.split(',')).any(|name| names::find(name, &names).is_some());
        parts
    }

    fn any(&self) -> bool {
        self.title || self.summary || self.body || self.other
    }
}

/// The one list of articles within an object that has no body of its own.
fn wrapped(json: &str, fields: &Fields, mut line: u64, options: &ReadOptions) -> Result<Option<Unpacked>, Problem> {
    let own = Parts::of(fields, options);
    let (has_own, is_usual) =
        (own.title || own.summary, |name: &str| name.rsplit('.').next().is_some_and(names::is_list_name));
    let mut lists = Vec::new();
    for (name, value) in fields.0.iter().filter(|(name, _)| names::role(name) != Some(Role::Aside)) {
        let Some(first) = Fields::of_first(value).filter(|_| !names::is_parts_name(name)) else {
            let are_texts = || items(value).is_some_and(|texts| texts.iter().any(|text| is_prose(text, PROSE)));
            lists.extend((is_usual(name) && !has_own && !own.body && are_texts()).then_some((name, *value, false)));
            continue;
        };
        let parts = Parts::of(&first.flattened()?, options);
        // An article may have a list of pictures or sections, so beside a title it takes more to be a list of articles.
        let is_whole = parts.title && (parts.body || parts.summary);
        let holds_articles = match (own.body, has_own) {
            (true, _) => is_usual(name) && is_whole && !fields.0.iter().any(|(_, own)| is_prose(own, 4 * LONG_PROSE)),
            (_, true) => (is_usual(name) && parts.any()) || (parts.title && parts.body),
            _ => parts.any(),
        };
        if holds_articles {
            let has_text = parts.body || parts.summary;
            let is_sure = if is_usual(name) { !has_own || has_text } else { !has_own && parts.title };
            lists.push((name, *value, is_sure && !own.body));
        }
    }
    if lists.iter().any(|(name, ..)| is_usual(name)) {
        lists.retain(|(name, ..)| is_usual(name));
    }
    let (name, list, is_sure) = match lists[..] {
        [one] => one,
        [] => {
            let is_empty = |(name, value): &(_, &RawValue)| {
                is_usual(AsRef::as_ref(name)) && items(value).is_some_and(|items| items.is_empty())
            };
            let is_sure = !has_own && !own.other;
            return Ok(
                (!own.body && fields.0.iter().any(is_empty)).then(|| Unpacked { is_sure, ..Unpacked::default() })
            );
        }
        _ => return Err(Problem::SeveralLists(lists.iter().map(|(name, ..)| name.to_string()).collect())),
    };
    let (mut unpacked, mut counted) = (Unpacked { list: Some(name.to_string()), is_sure, ..Unpacked::default() }, 0);
    for record in items(list).unwrap_or_default() {
        let offset = record.get().as_ptr().addr() - json.as_ptr().addr();
        line += count_line_ends(&json.as_bytes()[std::mem::replace(&mut counted, offset)..offset]);
        unpacked.push(line, record.get());
    }
    Ok(Some(unpacked))
}
