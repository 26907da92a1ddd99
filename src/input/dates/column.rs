//! A column of dates, read in one way throughout.

use std::collections::BTreeSet;

use super::date::Date;
use super::written::Written;
use crate::input::options::DateFormat;
use crate::support::message::{Message, message};

/// Each cell is first observed, and read once the column has shown which way round it is.
#[derive(Default)]
pub(crate) struct DateColumn {
    format: Option<DateFormat>,
    /// Cells that can be read only day-first, only month-first, and either way.
    day_first: usize,
    month_first: usize,
    either: usize,
    /// The years that the cells have if read year-first and if not, and whether any rules out the first.
    years_if_first: BTreeSet<i16>,
    years_if_last: BTreeSet<i16>,
    has_year_last: bool,
    dated: usize,
    missing: usize,
    undecided: usize,
    unreadable: usize,
    first_unreadable: Option<Box<str>>,
}

impl DateColumn {
    pub fn new(format: Option<DateFormat>) -> Self {
        Self { format, ..Self::default() }
    }

    pub fn observe(&mut self, cell: &Written) {
        let Written::Numbers(readings) = cell else { return };
        let [day_first, month_first, year_first] = **readings;
        match (day_first, month_first) {
            (Some(_), None) => self.day_first += 1,
            (None, Some(_)) => self.month_first += 1,
            _ => self.either += usize::from(day_first != month_first),
        }
        let year = |date: Date| date.civil().year();
        self.years_if_first.extend(year_first.map(year));
        self.years_if_last.extend(day_first.or(month_first).map(year));
        self.has_year_last |= year_first.is_none();
    }

    /// News has fewer years than days, so 24-03-10 to 24-03-15 are hardly one day of six years.
    fn may_be_year_first(&self) -> bool {
        let (first, last) = (self.years_if_first.len(), self.years_if_last.len());
        self.format.is_none() && !self.has_year_last && first > 0 && (first < last || last == 0)
    }

    /// A few cells the other way round are slips. More than that, and the column has no one way.
    fn evident_format(&self) -> Option<DateFormat> {
        const SLIPS: usize = 20;
        self.format.or(match (self.day_first, self.month_first) {
            (days, months) if days > SLIPS * months => Some(DateFormat::DayFirst),
            (days, months) if months > SLIPS * days => Some(DateFormat::MonthFirst),
            _ => None,
        })
    }

    /// Whether the cells so far could be read in two ways.
    pub fn is_undecided(&self) -> bool {
        self.may_be_year_first()
            || self.evident_format().is_none() && self.either + self.day_first + self.month_first > 0
    }

    pub fn read(&mut self, cell: Written) -> Option<Date> {
        let date = match cell {
            Written::Missing => {
                self.missing += 1;
                return None;
            }
            Written::Numbers(_) if self.is_undecided() => {
                self.undecided += 1;
                return None;
            }
            Written::Numbers(readings) => {
                // Later cells cannot change the way in which this one was read.
                self.format = self.evident_format();
                readings[self.format.unwrap_or(DateFormat::DayFirst) as usize]
            }
            Written::Plain(date) => Some(date),
            Written::Unreadable(text) => {
                self.first_unreadable.get_or_insert(text);
                None
            }
        };
        *if date.is_some() { &mut self.dated } else { &mut self.unreadable } += 1;
        date
    }

    /// What became of the cells that gave no date.
    pub fn notes(&self) -> Vec<Message> {
        let Self { missing, undecided, unreadable, .. } = *self;
        let mut notes = Vec::new();
        if undecided > 0 {
            let ways = if self.may_be_year_first() { "year-first or day-first" } else { "day-first or month-first" };
            notes.push(message!(
                "{undecided} dates could be {ways}, and were not used; say which with " DateFormat "."
            ));
        }
        if unreadable > 0 {
            let example = self.first_unreadable.as_ref().map(|text| format!(", such as {text:?}")).unwrap_or_default();
            notes.push(message!("Unreadable dates: {unreadable}{example}."));
        }
        if missing > 0 && self.dated + undecided + unreadable > 0 {
            notes.push(message!("Undated documents: {missing}."));
        }
        notes
    }
}
