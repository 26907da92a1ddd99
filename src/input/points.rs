//! Rows of numbers.

use std::cmp::Reverse;
use std::path::Path;

use super::columns::{Columns, clean_label};
use super::delimited::{SampleRow, Separator, check_width, usual_width};
use super::error::{Problem, ReadError, excerpt, list};
use super::names::{self, Role};
use super::options::{LabelSource, ReadOptions};
use super::ordered;
use super::stream::{Records, Stream, count_line_ends, text_of};
use super::text_columns::TextColumns;
use crate::support::memory;
use crate::support::message::Setting;

const SAMPLE_BYTES: usize = 4 << 20;
const SAMPLE_ROWS: usize = 500;
/// What data frames and databases call a row's number, in the form that `names::fold` gives.
const INDEX_NAMES: [&str; 8] = ["index", "idx", "level0", "unnamed0", "unnamed01", "row", "rowid", "rownames"];

/// Points of equal width, with what their file says about them.
#[derive(Clone, Debug, Default)]
pub struct Points {
    /// The coordinates, row by row.
    pub values: Vec<f64>,
    /// Coordinates in a row.
    pub width: usize,
    /// The coordinates' names, if there is a header. A model keeps them, and matches later points by them.
    pub columns: Option<Vec<String>>,
    /// The rows' ids, if there is a column of them.
    pub ids: Option<Vec<String>>,
    /// The rows' labels, if there is a column of them.
    pub labels: Option<Vec<Option<String>>>,
    /// Sentences for the report about columns that are not coordinates.
    pub notes: Vec<String>,
}

/// Reads rows of numbers separated by tabs, commas, semicolons, bars or spaces.
pub fn read_points(path: &Path, options: &ReadOptions) -> Result<Points, ReadError> {
    use Setting::{DateColumn, KeepColumns, Lines, Sheet, SourceColumn, TextColumn, UrlColumn};
    options.check()?;
    options.refuse(&[TextColumn, DateColumn, SourceColumn, UrlColumn, KeepColumns, Lines, Sheet], "points")?;
    options.check_labels_from("points")?;
    let encoding = options.charset()?;
    let mut input = Stream::open(path, encoding)?;
    let (layout, mut points) = Layout::read(&mut input, options)?;
    ordered::map(
        || input.next_records(|bytes, at_end| layout.separator.frame(bytes, at_end)),
        |records| {
            let has_text = layout.label.or(layout.id).is_some();
            match records.iter().find(|(_, record)| has_text && text_of(record, encoding).1) {
                Some((line, _)) => Err(Problem::Encoding(encoding.name()).at(path, line)),
                None => layout.parse(&records, path),
            }
        },
        |(values, ids, labels)| {
            memory::extend(&mut points.values, values).map_err(|cause| Problem::Memory(cause).of(path))?;
            if let Some(all) = &mut points.ids {
                ids.into_iter().for_each(|id| all.push(if id.is_empty() { (all.len() + 1).to_string() } else { id }));
            }
            if let Some(all) = &mut points.labels {
                all.extend(labels);
            }
            Ok(())
        },
    )?;
    if points.values.is_empty() { Err(Problem::NoNumbers.of(path)) } else { Ok(points) }
}

/// The values, ids and labels of some rows.
type Block = (Vec<f64>, Vec<String>, Vec<Option<String>>);

struct Layout {
    separator: Separator,
    decimal_comma: bool,
    /// Cells in a row, without empty ones at its end.
    width: usize,
    coordinates: Vec<usize>,
    label: Option<usize>,
    id: Option<usize>,
}

impl Layout {
    /// Reads up to the first point, and returns the layout with `Points` that are yet to be filled.
    fn read(input: &mut Stream, options: &ReadOptions) -> Result<(Self, Points), ReadError> {
        let path = input.path.clone();
        let (head, at_end) = input.peek(SAMPLE_BYTES)?;
        check_width(head).map_err(|problem| problem.at(&path, 1))?;
        let separator = options.cell_separator().unwrap_or_else(|| likeliest_separator(head, at_end));
        let rows = separator.sample(head, at_end, SAMPLE_ROWS);
        let (header, first) = find_start(&rows, options).map_err(|(row, problem)| match rows.get(row) {
            Some(row) => problem.at(&path, 1 + count_line_ends(&head[..row.offset])),
            None => problem.of(&path),
        })?;
        let data = &rows[first..];
        input.consume(data[0].offset);

        let column =
            |column: usize| data.iter().filter_map(move |row| row.cells.get(column)).filter(|cell| !cell.is_empty());
        let mut names = header.map_or_else(|| names::numbered(usual_width(data).0), |row| row.cells.clone());
        while names.last().is_some_and(|name| name.is_empty() || header.is_none())
            && column(names.len() - 1).next().is_none()
        {
            names.pop();
        }
        if let Some((setting, name)) = options.given_columns().find(|(_, name)| names::find(name, &names).is_none()) {
            return Err(Problem::NoSuchColumn { setting, name: name.to_owned(), columns: names }.of(&path));
        }
        let Columns { label, id, .. } = Columns::find(&names, &TextColumns::default(), options);
        // pandas and R write their row index as a first column with no name. A price index has no whole, distinct values.
        let is_index = |&at: &usize| {
            let mut seen = hashbrown::HashSet::new();
            let mut numbers_rows =
                || column(at).all(|cell| cell.parse::<u64>().is_ok_and(|number| seen.insert(number)));
            (at == 0 && (names[0].is_empty() || names[0] == "Unnamed: 0"))
                || (names.len() > 1 && INDEX_NAMES.contains(&&*names::fold(&names[at])) && numbers_rows())
        };
        let indexes: Vec<_> = (0..names.len()).filter(|&at| Some(at) != label).filter(is_index).collect();
        let id = id.or(indexes.first().copied());
        let is_words = |&at: &usize| {
            let unwanted_label =
                options.labels_from == LabelSource::None && names::role(&names[at]) == Some(Role::Label);
            let is_word = |cell: &String| cell.starts_with(char::is_alphabetic) && !is_number(cell);
            unwanted_label || (column(at).next().is_some() && column(at).all(is_word))
        };
        let others = (0..names.len()).filter(|&at| ![label, id].contains(&Some(at)) && !indexes.contains(&at));
        let (words, coordinates): (Vec<_>, Vec<_>) = others.partition(is_words);
        if coordinates.is_empty() {
            return Err(Problem::NoNumbers.of(&path));
        }

        let names_of = |columns: &[usize]| columns.iter().map(|&at| names[at].clone()).collect::<Vec<_>>();
        let roles = [
            ("Labels from column", label.as_slice()),
            ("Ids from column", id.as_slice()),
            ("Columns left out:", &words),
        ];
        let notes = roles.iter().filter(|(_, columns)| !columns.is_empty());
        let points = Points {
            values: Vec::new(),
            width: coordinates.len(),
            columns: header.map(|_| names_of(&coordinates)),
            ids: id.map(|_| Vec::new()),
            labels: label.map(|_| Vec::new()),
            notes: notes.map(|(role, columns)| format!("{role} {}.", list(&names_of(columns)))).collect(),
        };
        let decimal_comma = has_decimal_commas(coordinates.iter().flat_map(|&at| column(at)), separator);
        Ok((Self { separator, decimal_comma, width: names.len(), coordinates, label, id }, points))
    }

    fn parse(&self, records: &Records, path: &Path) -> Result<Block, ReadError> {
        let mut values = Vec::with_capacity(records.len() * self.coordinates.len());
        let (mut ids, mut labels, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for (line, record) in records.iter() {
            self.separator.cells(record, &mut cells).map_err(|problem| problem.at(path, line))?;
            if cells.len() < self.width || cells[self.width..].iter().any(|cell| !cell.is_blank()) {
                return Err(Problem::Ragged { found: cells.len(), expected: self.width }.at(path, line));
            }
            for &column in &self.coordinates {
                let raw = cells[column].raw;
                let value = str::from_utf8(raw).ok().and_then(|cell| number(cell, self.decimal_comma));
                values.push(value.filter(|value| value.is_finite()).ok_or_else(|| {
                    let example = if self.decimal_comma { "-1234,5" } else { "-1234.5" };
                    Problem::Number { value: excerpt(raw), column: column + 1, example }.at(path, line)
                })?);
            }
            ids.extend(self.id.map(|column| cells[column].text().trim().to_owned()));
            labels.extend(self.label.map(|column| clean_label(&cells[column].text())));
        }
        Ok((values, ids, labels))
    }
}

/// The separator that finds the most numbers.
fn likeliest_separator(head: &[u8], at_end: bool) -> Separator {
    // The comma is last, since `1,5;2,5` gives it as many numbers as the semicolon.
    let separators = [Separator::TAB, Separator::SEMICOLON, Separator::BAR, Separator::SPACES, Separator::COMMA];
    let best = separators.into_iter().min_by_key(|separator| {
        let rows = separator.sample(head, at_end, SAMPLE_ROWS / 10);
        let (width, count) = usual_width(&rows);
        let cells = rows.iter().filter(|row| row.cells.len() == width).flat_map(|row| &row.cells);
        // `1.200,5` counts, so that it is refused as a number rather than split at its comma.
        Reverse((cells.filter(|cell| is_number(cell) || is_number(&cell.replace('.', ""))).count(), count))
    });
    best.unwrap_or(Separator::TAB)
}

/// The header and the index of the first point. An error comes with the index of its row.
fn find_start<'a>(
    rows: &'a [SampleRow],
    options: &ReadOptions,
) -> Result<(Option<&'a SampleRow>, usize), (usize, Problem)> {
    let (width, _) = usual_width(rows);
    let is_comment = |row: &SampleRow| row.cells[0] == "#" || row.cells[0].starts_with("# ");
    let numbers = |row: &SampleRow| {
        if is_comment(row) { 0 } else { row.cells.iter().filter(|cell| is_number(cell)).count() }
    };
    let none = || (rows.len(), Problem::NoNumbers);
    let first_number = rows.iter().position(|row| numbers(row) > 0).ok_or_else(none)?;
    if options.no_header {
        return Ok((None, first_number));
    }
    let is_point = |row: &SampleRow| numbers(row) == row.filled() || (numbers(row) > 0 && row.cells.len() >= width);
    let first = rows.iter().position(is_point).unwrap_or(first_number);

    // Column names can be numbers too: years beside a name, or the 0, 1, … of a data frame.
    let (row, below) = (&rows[first], &rows[first + 1..]);
    let unnamed = usize::from(row.cells[0].is_empty());
    let counts_up = row.filled() > 1 && row.cells[unnamed..].iter().zip(0..).all(|(cell, at)| cell.parse() == Ok(at));
    let has_name = first == 0 && row.cells.iter().any(|cell| names::is_column_name(cell, options));
    if !below.is_empty() && (has_name || (counts_up && unnamed == 1)) {
        return Ok((Some(row), first + 1));
    }
    let is_whole = |row: &SampleRow| row.cells.iter().all(|cell| cell.parse::<i64>().is_ok());
    if counts_up && first == 0 && below.len() >= 10 && !below.iter().any(is_whole) {
        return Err((first, Problem::NumberedHeader));
    }
    let above = rows[..first].iter().filter(|row| !is_comment(row) && row.filled() * 2 >= row.cells.len());
    let header = above
        .filter(|above| above.cells.len() == width || above.filled() == row.filled())
        .min_by_key(|row| Reverse(row.filled()));
    Ok((header, if header.is_some() { first } else { first_number }))
}

/// Whether commas are decimal marks. `1,234` alone does not show it, unless semicolons separate the cells.
fn has_decimal_commas<'a>(cells: impl Iterator<Item = &'a String>, separator: Separator) -> bool {
    let (mut commas, mut points, mut certain) = (0, 0, separator == Separator::SEMICOLON);
    for cell in cells {
        if let Some((whole, fraction)) = cell.split_once(',') {
            let whole = whole.trim_start_matches('-');
            commas += 1;
            certain |= number(cell, true).is_some() && (fraction.len() != 3 || whole.len() > 3 || whole == "0");
        } else {
            points += usize::from(cell.contains('.'));
        }
    }
    certain && commas > points
}

fn is_number(cell: &str) -> bool {
    number(cell, false).or_else(|| number(cell, true)).is_some()
}

fn number(cell: &str, decimal_comma: bool) -> Option<f64> {
    if decimal_comma {
        return if cell.contains('.') || cell.ends_with(',') { None } else { number(&cell.replace(',', "."), false) };
    }
    cell.parse().or_else(|_| cell.trim().replace('−', "-").parse()).ok()
}
