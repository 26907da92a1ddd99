//! Which of a table's first rows is its header.

use std::cmp::Reverse;

use super::delimited::{SampleRow, usual_width};
use super::names::{self, Role};
use super::options::ReadOptions;
use crate::support::message::{Message, message};

/// Rows among which the header is looked for.
pub(super) const SAMPLE_ROWS: usize = 40;
/// A cell of more characters than this is prose rather than a column's name.
const LONGEST_NAME: usize = 60;

pub(super) fn is_long(cell: &str) -> bool {
    cell.chars().nth(LONGEST_NAME).is_some()
}

/// The index of the row with the most known column names, above the first article, and how many it has.
pub(super) fn by_names(rows: &[SampleRow], options: &ReadOptions) -> Option<(usize, usize)> {
    let is_article = |row: &SampleRow| row.filled() > 1 && row.cells.iter().any(|cell| is_long(cell));
    let end = rows.iter().position(is_article).map_or(rows.len(), |first| first + 1);
    let candidates = rows[..end].iter().enumerate().filter(|_| !options.no_header).filter_map(|(index, row)| {
        let is_known = |cell: &&String| !is_long(cell) && names::is_column_name(cell, options);
        let known = row.cells.iter().filter(is_known).count();
        // A data row may hold a word such as "story". Titles above a real header are narrower than it is.
        let as_wide = rows[..index].iter().filter(|above| above.filled() >= row.filled()).count();
        let has_data = is_article(row) || row.cells.iter().any(|cell| cell.parse::<f64>().is_ok());
        let heads_one_column = row.filled() == 1 && usual_width(rows).0 == 1 && index <= 2;
        let is_sure = index == 0 || (as_wide == 0 && !has_data) || heads_one_column || (known > 1 && as_wide < 4);
        // Nor is a line such as "Source, Daily Post" above the table a header.
        let is_caption = known == 1
            && row.cells.iter().any(|cell| matches!(names::role(cell), Some(Role::Source | Role::Date | Role::Aside)))
            && rows.iter().filter(|other| other.filled() > row.filled()).count() * 2 > rows.len();
        (known > 0 && is_sure && !is_caption).then_some((index, known))
    });
    candidates.min_by_key(|&(index, known)| Reverse((known, rows[index].filled())))
}

/// The index of the first row that is more than a title.
pub(super) fn by_shape(rows: &[SampleRow], no_header: bool) -> usize {
    let (width, _) = usual_width(rows);
    let is_title = |row: &SampleRow| width > 1 && if no_header { row.cells.len() == 1 } else { row.filled() == 1 };
    rows.iter().position(|row| !is_title(row)).unwrap_or(0)
}

/// The columns' names, given the table's first row. One that repeats gets a number, so that it can be told apart.
pub(super) fn column_names(first: &SampleRow, no_header: bool) -> Vec<String> {
    if no_header {
        return names::numbered(first.cells.len());
    }
    let mut seen = hashbrown::HashSet::new();
    let distinct =
        |(name, at): (&String, usize)| if seen.insert(name.clone()) { name.clone() } else { format!("{name} ({at})") };
    first.cells.iter().zip(1..).map(distinct).collect()
}

pub(super) fn note_on_titles(rows_above: usize) -> Option<Message> {
    (rows_above > 0).then(|| message!("Title rows above the table were left out: {rows_above}."))
}
