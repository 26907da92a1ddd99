//! CSV and its relatives.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::Arc;

use super::{Cells, Chunk, Contents, FileKind, Format, Row};
use crate::input::delimited::{Cell, SampleRow, Separator, check_width, usual_width};
use crate::input::error::{MAX_DOCUMENT, Problem, ReadError};
use crate::input::header::{self, SAMPLE_ROWS};
use crate::input::names;
use crate::input::options::ReadOptions;
use crate::input::prose::{PROSE, words};
use crate::input::stream::{Frame, Stream, text_of};
use crate::support::message::message;

const SAMPLE_BYTES: usize = 256 << 10;
/// With so many lines alike, a text file is taken for a table though no option says so.
pub(super) const SURE_ROWS: usize = 5;

struct Csv {
    input: Stream,
    separator: Separator,
    names: Arc<[String]>,
    /// The header as written. It recurs where files were joined.
    header: Vec<u8>,
}

/// Reads up to the first row of data. `likely` is the separator that the file's name suggests.
///
/// A file that is `plain` text by its name seldom has a header, so it needs no option to say so.
pub(super) fn open(
    mut input: Stream,
    likely: Separator,
    plain: bool,
    options: &ReadOptions,
) -> Result<Contents, ReadError> {
    let declared = take_declaration(&mut input)?;
    let samples = samples(&mut input, likely, options.cell_separator().or(declared))?;
    let named = samples.iter().filter_map(|sample| Some((sample, header::by_names(&sample.1, options)?)));
    let named = named.min_by_key(|&((_, rows), (index, known))| Reverse((known, rows[index].cells.len())));
    let shaped = || {
        most_regular(&samples, options.no_header).map(|sample| (sample, header::by_shape(&sample.1, options.no_header)))
    };
    let Some(((separator, rows), index)) = named.map(|(sample, (index, _))| (sample, index)).or_else(shaped) else {
        // Either there are no rows, or reading the first one will say what is wrong with it.
        input.next_record(true, |bytes, at_end| likely.frame(bytes, at_end))?;
        return Err(Problem::Empty.of(&input.path));
    };
    let is_article = |row: &SampleRow| row.cells.iter().any(|cell| header::is_long(cell) || words(cell) >= PROSE);
    let is_inferred = plain && !options.no_header && named.is_none() && is_article(&rows[index]);
    let (first, no_header) = (&rows[index], options.no_header || is_inferred);
    input.consume(first.offset);
    let header = input.consume(if no_header { 0 } else { first.end - first.offset }).1.trim_ascii().to_vec();
    let names = header::column_names(first, no_header);
    let separator = if names.len() == 1 { Separator::NONE } else { *separator };
    let inferred = is_inferred.then(|| message!("The first row is an article, so the columns go by number."));
    let notes = header::note_on_titles(index).into_iter().chain(inferred);
    let rows = Csv { input, separator, names: names.clone().into(), header };
    Ok(Contents { notes: notes.collect(), ..Contents::new(FileKind::Delimited, names, rows) })
}

impl Format for Csv {
    fn next_chunk(&mut self) -> Result<Option<Chunk>, ReadError> {
        let (separator, header) = (self.separator, &self.header);
        let records = self.input.next_records(|bytes, at_end| {
            Ok(match separator.frame(bytes, at_end)? {
                Frame::Record(length) if bytes[..length].trim_ascii() == header => Frame::Gap(length),
                frame => frame,
            })
        })?;
        let (path, encoding, names) = (self.input.path.clone(), self.input.encoding, Arc::clone(&self.names));
        Ok(records.map(|records| {
            Chunk::of(records, move |records, visit| {
                let mut cells = Vec::new();
                for (at, (line, record)) in records.iter().enumerate() {
                    separator.cells(record, &mut cells).map_err(|problem| problem.at(&path, line))?;
                    let (text, damaged) = text_of(record, encoding);
                    if let Some(rows) = rows_taken_in(&text, &cells, separator, names.len()) {
                        return Err(Problem::StrayQuote { rows }.at(&path, line));
                    } else if cells.iter().skip(names.len()).any(|cell| !cell.is_blank()) {
                        return Err(Problem::Ragged { found: cells.len(), expected: names.len() }.at(&path, line));
                    }
                    visit(Row { names: &names, renamed: at == 0, cells: &Split(&cells), damaged });
                }
                Ok(())
            })
        }))
    }
}

struct Split<'a>(&'a [Cell<'a>]);

impl Cells for Split<'_> {
    fn get(&self, at: usize, _: &str) -> Cow<'_, str> {
        self.0.get(at).map(Cell::text).unwrap_or_default()
    }
}

/// The number of a record's lines, if they are rows that two stray quotes have joined.
fn rows_taken_in(record: &str, cells: &[Cell], separator: Separator, width: usize) -> Option<usize> {
    let column = cells.iter().position(|cell| cell.is_quoted() && memchr::memchr(b'\n', cell.raw).is_some())?;
    let (mark, is_tab) = (str::from_utf8(separator.as_bytes()).ok()?, separator == Separator::TAB);
    let (mut rows, mut all_prose) = (0, true);
    for line in record.lines().filter(|line| !line.is_empty()) {
        // In prose a space follows a comma, and a tab indents.
        let is_spaced = || line.split(mark).any(|cell| cell.starts_with(' ')) || line.starts_with('\t');
        if width == 1 || line.matches(mark).count() + 1 != width || is_spaced() {
            return None;
        }
        all_prose &= words(line.split(mark).nth(column)?) >= PROSE;
        rows += 1;
    }
    (if is_tab { all_prose || rows > 3 } else { all_prose && rows > 3 }).then_some(rows)
}

/// Takes the line `sep=;` with which a file tells a spreadsheet its separator.
fn take_declaration(input: &mut Stream) -> Result<Option<Separator>, ReadError> {
    let (mark, length) = match *input.peek(7)?.0 {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', mark, b'\r' | b'\n', ..] => (mark, 5),
        [b'"', b's', b'e', b'p', b'=', mark, b'"', ..] => (mark, 7),
        _ => return Ok(None),
    };
    input.consume(length);
    Ok(Separator::named(&char::from(mark).to_string()))
}

type Sample = (Separator, Vec<SampleRow>);

/// The first rows as the `known` separator splits them, or else as each usual one would, and last of all unsplit.
fn samples(input: &mut Stream, likely: Separator, known: Option<Separator>) -> Result<Vec<Sample>, ReadError> {
    let others = Separator::USUAL.into_iter().filter(|&usual| usual != likely);
    let separators: Vec<_> =
        known.map_or_else(|| [likely].into_iter().chain(others).chain([Separator::NONE]).collect(), |one| vec![one]);
    let (path, mut wanted) = (input.path.clone(), SAMPLE_BYTES);
    loop {
        let (head, at_end) = input.peek(wanted)?;
        check_width(head).map_err(|problem| problem.at(&path, 1))?;
        let samples: Vec<_> = separators.iter().map(|&each| (each, each.sample(head, at_end, SAMPLE_ROWS))).collect();
        if at_end || wanted >= MAX_DOCUMENT || !samples[0].1.is_empty() {
            return Ok(samples);
        }
        wanted *= 8;
    }
}

/// The sample whose separator splits most rows alike.
fn most_regular(samples: &[Sample], no_header: bool) -> Option<&Sample> {
    let best = samples.iter().min_by_key(|(_, rows)| {
        let (width, count) = usual_width(rows);
        Reverse(if width > 1 { count } else { 0 })
    })?;
    // Prose with an article on each line: its commas are not separators.
    let is_prose = no_header && usual_width(&best.1).1 * 2 < best.1.len();
    Some(if is_prose { samples.last()? } else { best }).filter(|(_, rows)| !rows.is_empty())
}

fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}

/// A mark that prose has no use for, if there are `least` lines and nearly all of the first have it equally often.
pub(super) fn separator_of_rows(text: &str, least: usize) -> Option<&'static str> {
    let first = first_line(text.trim_start()).trim_end();
    memchr::memchr3(b'\t', b'!', b'|', first.as_bytes())?;
    let mark = ["\t", "_!_", "|||", "|"].into_iter().find(|mark| first.contains(mark))?;
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_ROWS);
    let counts: Vec<_> = lines.map(|line| line.matches(mark).count()).collect();
    let alike = counts.iter().filter(|&&count| count == counts[0]).count();
    (counts.len() >= least && alike * 10 >= counts.len() * 9).then_some(mark)
}

/// The separator of a text file that its header, or the options, show to be a table.
pub(super) fn separator_of_table(text: &str, options: &ReadOptions) -> Option<Separator> {
    let first = first_line(text);
    if let Some(given) = options.cell_separator() {
        let head = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
        return (usual_width(&given.sample(head, head.len() == text.len(), SAMPLE_ROWS)).0 > 1).then_some(given);
    }
    let is_header = |mark: &&str| {
        let cells = || first.split(*mark).map(|cell| cell.trim_matches('"'));
        first.contains(*mark)
            && cells().all(|cell| !cell.starts_with(' ') && !header::is_long(cell))
            && cells().any(|cell| names::is_text_name(cell) || names::is_given(cell, options))
            && cells().filter(|cell| names::is_column_name(cell, options)).count() * 2 > cells().count().min(3)
    };
    let named = ["\t", ",", ";"].into_iter().filter(|_| first.len() < 1000 && !first.contains(": ")).find(is_header);
    let flagged = || separator_of_rows(text, 1).filter(|mark| mark.len() == 1);
    Separator::named(named.or_else(|| options.table_flag().and_then(|_| flagged()))?)
}
