//! What each cell of a row is for.

use std::borrow::Cow;

use super::formats::Cells;
use super::names::{self, Role};
use super::options::{LabelSource, ReadOptions};
use super::prose::{LONG_PROSE, PROSE, words};
use super::text_columns::TextColumns;

/// A body of fewer bytes may be a placeholder, so the row's other cells are looked at.
const SHORT_BODY: usize = 100;

/// A label as it is compared, or none for a blank.
pub(super) fn clean_label(cell: &str) -> Option<String> {
    let label = cell.trim();
    // A column of whole numbers turns into 1.0, 2.0 when it passes through a data frame.
    let label = label.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(label);
    (!label.is_empty()).then(|| label.to_owned())
}

/// Positions of the columns in use.
#[derive(Default)]
pub(super) struct Columns {
    /// The parts of the text before its body.
    pub heading: Vec<usize>,
    pub body: Option<usize>,
    /// Where a row with no body may have one, and the words that a cell there needs to count.
    spare: Vec<(usize, usize)>,
    pub label: Option<usize>,
    pub id: Option<usize>,
    pub date: Option<usize>,
    pub source: Option<usize>,
    pub url: Option<usize>,
}

impl Columns {
    /// The columns that `text` and the options name, and for the other roles those with usual names.
    pub fn find(names: &[String], text: &TextColumns, options: &ReadOptions) -> Self {
        let place = |name: &String| names.iter().position(|own| own == name);
        let body = text.body.as_ref().and_then(place);
        let mut heading: Vec<_> = text.parts.iter().filter_map(place).filter(|&at| Some(at) != body).collect();
        let given = |name: &Option<String>| names::find(name.as_ref()?, names);

        // A column that was given one role is not guessed into another.
        let mut roles = names::roles(names);
        let taken = options.given_columns().filter_map(|(_, name)| names::find(name, names));
        taken.chain(heading.clone()).chain(body).for_each(|at| roles[at] = Some((Role::Aside, 0)));
        let usual = |role| (0..names.len()).filter_map(|at| Some((roles[at].filter(|r| r.0 == role)?.1, at))).min();
        let column = |role, name: &Option<String>| if name.is_some() { given(name) } else { Some(usual(role)?.1) };

        if text.any_title && heading.is_empty() {
            heading.extend(column(Role::Title, &None));
        }
        let needed = |at: usize| match roles[at] {
            _ if Some(at) == body => None,
            Some((Role::Body | Role::Summary, _)) => Some((at, if body.is_some() { PROSE } else { 0 })),
            None if names::within(names, at).is_empty() => Some((at, LONG_PROSE)),
            _ => None,
        };
        let wants_label = options.label_column.is_some() || options.labels_from == LabelSource::Auto;
        Self {
            spare: (0..names.len()).filter(|_| text.any_body).filter_map(needed).collect(),
            heading,
            body,
            label: column(Role::Label, &options.label_column).filter(|_| wants_label),
            id: column(Role::Id, &options.id_column),
            date: column(Role::Date, &options.date_column),
            source: column(Role::Source, &options.source_column),
            url: column(Role::Url, &options.url_column),
        }
    }

    /// A row's text, and the spare column that gave its body, if one did.
    pub fn text(&self, cells: &dyn Cells) -> (String, Option<usize>) {
        let (mut body, mut spare) = (self.body.map(|at| cells.get(at, "\n")).unwrap_or_default(), None);
        if body.len() < SHORT_BODY && !self.spare.is_empty() {
            let mut most = None;
            for &(at, needed) in &self.spare {
                let cell = cells.get(at, "\n");
                // A column with no usual name stands in only for a body that is missing.
                if cell.len() <= 2 * needed || (needed == LONG_PROSE && spare.is_none() && words(&body) >= PROSE) {
                    continue;
                }
                let (count, most) = (words(&cell), most.get_or_insert_with(|| 2 * words(&body)));
                if count >= needed && count > *most {
                    (body, spare, *most) = (cell, Some(at), count);
                }
            }
        }
        let mut text = String::new();
        for part in self.heading.iter().map(|&at| cells.get(at, "\n")).chain([body]) {
            match part.trim() {
                "" => {}
                whole if text.is_empty() && whole.len() == part.len() => text = Cow::into_owned(part),
                part => text.extend([if text.is_empty() { "" } else { "\n" }, part]),
            }
        }
        (text, spare)
    }
}
