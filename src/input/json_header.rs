//! Where a JSON table's records are and which fields they have, found from the first of them.

use super::columns::{self, Columns};
use super::error::list;
use super::json::{Fields, Framer};
use super::stream::{Records, Stream, count_line_ends, text_of};
use super::{Problem, ReadError, ReadOptions};

/// The names of the records' fields. The records read to find them go to `held`.
pub(super) fn read(
    input: &mut Stream,
    framer: &mut Framer,
    held: &mut Records,
    notes: &mut Vec<String>,
    options: &ReadOptions,
) -> Result<Vec<String>, ReadError> {
    let names = first_usable_fields(input, framer, held, options);
    // One object with no whole text of its own may wrap the records, as a feed or a news API's response does.
    let may_wrap = match &names {
        _ if *framer == Framer::Array => false,
        Ok(names) => !columns::has_body(names),
        &Err(ReadError::Input { problem: Problem::TooLarge { limit, .. }, line, .. }) if held.len() == 0 => {
            return Err(Problem::LargeJson { limit }.at(&input.path, line.unwrap_or(1)));
        }
        Err(ReadError::Input { problem: Problem::NoTextField(_) | Problem::NoSuchColumn { .. }, .. }) => true,
        Err(_) => false,
    };
    let Some((line, wrapper)) = held.iter().next().filter(|_| may_wrap && held.len() == 1) else { return names };
    let encoding = options.charset()?;
    let (wrapper, damaged) = text_of(wrapper, encoding);
    let mut lists = Fields::of_record(&wrapper, None, &input.path, line)?.lists();
    if names.is_ok() || lists.len() > 1 {
        lists.retain(|(name, records)| {
            let fields: Vec<_> = Fields::first_of(records).iter().flat_map(Fields::names).map(String::from).collect();
            is_usable(&fields, options) && (names.is_err() || columns::lists_articles(name, &fields))
        });
    }
    let Some(&(_, records)) = lists.first() else { return names };
    // Only now, so that an ordinary row from a slow pipe does not wait for the next.
    if let Some((line, record)) = input.next_record(true, |bytes, at_end| framer.frame(bytes, at_end))? {
        held.push(line, record);
        return names;
    }
    let lists: Vec<_> = lists.into_iter().map(|(name, _)| name).collect();
    if damaged && encoding == encoding_rs::UTF_8 {
        return Err(Problem::Encoding(encoding.name()).of(&input.path));
    } else if lists.len() > 1 {
        return names.and(Err(Problem::SeveralLists(lists).of(&input.path)));
    }
    let offset = records.as_ptr().addr() - wrapper.as_ptr().addr();
    input.replay(line + count_line_ends(&wrapper.as_bytes()[..offset]), records.as_bytes());
    notes.push(format!("Records from the list {}.", list(&lists)));
    (*framer, *held) = (Framer::Values, Records::default());
    first_usable_fields(input, framer, held, options)
}

fn is_usable(fields: &[String], options: &ReadOptions) -> bool {
    matches!(Columns::choose(fields, options), (columns, None) if !columns.text.is_empty())
}

/// The field names of the first record that has a text and every field asked for.
fn first_usable_fields(
    input: &mut Stream,
    framer: &mut Framer,
    held: &mut Records,
    options: &ReadOptions,
) -> Result<Vec<String>, ReadError> {
    let (path, encoding) = (input.path.clone(), options.charset()?);
    let (mut seen, mut damaged) = (Vec::new(), false);
    let mut known = hashbrown::HashSet::new();
    while !held.is_full()
        && let Some((line, record)) = input.next_record(true, |bytes, at_end| framer.frame(bytes, at_end))?
    {
        held.push(line, record);
        let (record, bad_bytes) = text_of(record, encoding);
        let fields = Fields::of_record(&record, bad_bytes.then_some(encoding), &path, line)?;
        let names: Vec<_> = fields.names().map(String::from).collect();
        if is_usable(&names, options) {
            return Ok(names);
        }
        damaged |= bad_bytes;
        seen.extend(names.into_iter().filter(|name| known.insert(name.clone())));
    }
    let problem = match Columns::choose(&seen, options) {
        _ if held.len() == 0 => Problem::Empty,
        (columns, None) if !columns.text.is_empty() => return Ok(seen),
        _ if damaged => Problem::Encoding(encoding.name()),
        (_, missing) => missing.unwrap_or(Problem::NoTextField(seen)),
    };
    Err(problem.of(&path))
}
