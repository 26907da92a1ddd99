//! The separator and the header of a table of articles, found from its first rows.

use std::cmp::Reverse;

use encoding_rs::Encoding;

use super::columns::{self, Columns};
use super::delimited::{SampleRow, Separator, usual_width};
use super::error::MAX_DOCUMENT;
use super::stream::{Stream, text_of};
use super::{Problem, ReadError, ReadOptions};

const SAMPLE_BYTES: usize = 256 << 10;
const SAMPLE_ROWS: usize = 40;
/// A cell of more characters than this is prose rather than a column's name.
const LONGEST_NAME: usize = 60;

pub(super) struct Header {
    pub separator: Separator,
    pub names: Vec<String>,
    pub columns: Columns,
    /// Title rows that stood above the table.
    pub rows_above: usize,
}

impl Header {
    /// Reads up to the first row of data. `likely` is the separator that the file's name suggests.
    pub fn read(
        input: &mut Stream,
        likely: Separator,
        encoding: &'static Encoding,
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        let path = input.path.clone();
        let samples = samples(input, likely)?;
        let by_name = if options.no_header { None } else { by_names(&samples, options) };
        let Some((separator, rows, index)) = by_name.or_else(|| by_shape(&samples, options.no_header)) else {
            // Either there are no rows, or reading the first one will say what is wrong with it.
            input.next_record(true, |bytes, at_end| likely.frame(bytes, at_end))?;
            return Err(Problem::Empty.of(&path));
        };
        let row = &rows[index];
        let (_, skipped) = input.consume(if options.no_header { row.offset } else { row.end });
        let damaged = text_of(skipped, encoding).1;
        let names = if options.no_header { columns::numbered(row.cells.len()) } else { row.cells.clone() };
        let (mut columns, mut problem) = Columns::choose(&names, options);
        if columns.text.is_empty() && options.no_header && names.len() == 1 {
            columns.text.push(0);
        }
        if columns.text.is_empty() {
            let no_text = if options.no_header { Problem::NoTextNumber } else { Problem::NoTextColumn };
            problem.get_or_insert_with(|| no_text(row.cells.clone()));
        } else if columns.text.iter().any(|&column| is_prose(&names[column])) {
            problem.get_or_insert(Problem::HeaderIsData);
        }
        match problem {
            Some(_) if damaged => Err(Problem::Encoding(encoding.name()).of(&path)),
            Some(problem) => Err(problem.of(&path)),
            None => {
                let separator = if names.len() == 1 { Separator::NONE } else { separator };
                Ok(Self { separator, names, columns, rows_above: index })
            }
        }
    }
}

type Sample = (Separator, Vec<SampleRow>);
/// A separator, the rows that it gives, and the index of the table's first row among them.
type Choice<'a> = (Separator, &'a [SampleRow], usize);

/// The first rows as each separator would split them, and last of all unsplit.
fn samples(input: &mut Stream, likely: Separator) -> Result<Vec<Sample>, ReadError> {
    let separators = [likely, Separator::TAB, Separator::SEMICOLON, Separator::COMMA, Separator::BAR, Separator::NONE];
    let mut wanted = SAMPLE_BYTES;
    loop {
        let (head, at_end) = input.peek(wanted)?;
        let samples = separators.map(|separator| (separator, separator.sample(head, at_end, SAMPLE_ROWS)));
        if at_end || wanted >= MAX_DOCUMENT || !samples[0].1.is_empty() {
            return Ok(samples.into());
        }
        wanted *= 8;
    }
}

fn is_prose(cell: &str) -> bool {
    cell.chars().nth(LONGEST_NAME).is_some()
}

/// The row with the most known column names, above the first row that holds an article.
fn by_names<'a>(samples: &'a [Sample], options: &ReadOptions) -> Option<Choice<'a>> {
    let candidates = samples.iter().flat_map(|(separator, rows)| {
        let is_article = |row: &SampleRow| row.filled() > 1 && row.cells.iter().any(|cell| is_prose(cell));
        let end = rows.iter().position(is_article).map_or(rows.len(), |first| first + 1);
        rows[..end].iter().enumerate().filter_map(move |(index, row)| {
            let known =
                row.cells.iter().filter(|cell| !is_prose(cell) && columns::is_column_name(cell, options)).count();
            // A data row may hold a word such as "article", so one known name counts only in a row of names.
            let has_data = is_article(row) || row.cells.iter().any(|cell| cell.parse::<f64>().is_ok());
            let needed = if has_data && index > 0 { 2 } else { 1 };
            (known >= needed).then_some(((known, row.cells.len()), (*separator, &rows[..], index)))
        })
    });
    candidates.min_by_key(|&(score, _)| Reverse(score)).map(|(_, choice)| choice)
}

/// The separator that splits most rows alike, and the first row that is more than a title.
fn by_shape(samples: &[Sample], no_header: bool) -> Option<Choice<'_>> {
    let (separator, rows) = samples.iter().min_by_key(|(_, rows)| {
        let (width, count) = usual_width(rows);
        Reverse(if width > 1 { count } else { 0 })
    })?;
    let (width, count) = usual_width(rows);
    if no_header && count * 2 < rows.len() {
        // Prose with an article on each line: its commas are not separators.
        let (none, rows) = samples.last().filter(|(_, rows)| !rows.is_empty())?;
        return Some((*none, rows, 0));
    }
    let is_title = |row: &SampleRow| width > 1 && if no_header { row.cells.len() == 1 } else { row.filled() == 1 };
    let first = rows.iter().position(|row| !is_title(row)).or((!rows.is_empty()).then_some(0))?;
    Some((*separator, rows, first))
}
