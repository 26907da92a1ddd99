//! Dates as people write them, and a column of them read in one way throughout.

use std::fmt;

use jiff::Timestamp;
use jiff::civil::{self, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::options::DateFormat;
use crate::support::message::{Message, message};

const UNIX_EPOCH: civil::Date = civil::date(1970, 1, 1);

/// A spreadsheet counts days from 1900, and this is its number for the Unix epoch.
const SPREADSHEET_EPOCH: f64 = 25_569.0;

/// The forms that can be read in only one way. Their separators have become spaces.
const PLAIN_FORMS: [&str; 5] = ["%Y %m %d", "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"];
const SHORT_YEAR_FORMS: [&str; 2] = ["%d %b %y", "%b %d %y"];
const TIME_FORMS: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// When an article was published. It displays as ISO 8601, in the zone in which it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    /// Seconds since 1970, with no zone taken as UTC. It stands first, so that it decides the order.
    instant: i64,
    offset: Option<Offset>,
    has_time: bool,
}

impl Date {
    fn new(date: civil::Date, time: Option<Time>, offset: Option<Offset>) -> Self {
        let written =
            date.to_datetime(time.unwrap_or_default().with().subsec_nanosecond(0).build().unwrap_or_default());
        let offset = offset.filter(|_| time.is_some());
        let seconds = written.duration_since(UNIX_EPOCH.into()).as_secs();
        Self { instant: seconds - i64::from(offset.map_or(0, Offset::seconds)), offset, has_time: time.is_some() }
    }

    fn written_seconds(self) -> i64 {
        self.instant + i64::from(self.offset.map_or(0, Offset::seconds))
    }

    /// The day as written, counted from 1 January 1970.
    pub fn day(self) -> i32 {
        self.written_seconds().div_euclid(86_400) as i32
    }

    /// The same day, with no time.
    pub fn whole_day(self) -> Self {
        Self::of_day(self.day())
    }

    pub(crate) fn of_day(day: i32) -> Self {
        Self { instant: i64::from(day) * 86_400, offset: None, has_time: false }
    }

    pub(crate) fn of_civil(date: civil::Date) -> Self {
        Self::new(date, None, None)
    }

    pub(crate) fn civil(self) -> civil::DateTime {
        civil::DateTime::from(UNIX_EPOCH).saturating_add(jiff::SignedDuration::from_secs(self.written_seconds()))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            _ if !self.has_time => self.civil().date().fmt(formatter),
            None => self.civil().fmt(formatter),
            Some(offset) => Pieces::from(self.civil()).with_offset(offset).fmt(formatter),
        }
    }
}

impl serde::Serialize for Date {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What one cell says, before the rest of its column is known.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Written {
    Missing,
    Unreadable(Box<str>),
    Plain(Date),
    /// Three numbers with the year last, read day-first and month-first. One of the two at least is a date.
    Numbers(Box<[Option<Date>; 2]>),
}

impl Written {
    pub fn parse(cell: Option<&str>) -> Self {
        let Some(cell) = cell.map(str::trim).filter(|cell| !cell.is_empty()) else { return Self::Missing };
        let plain = || from_digits(cell).or_else(|| from_iso(cell)).or_else(|| from_mail(cell)).map(Self::Plain);
        plain().or_else(|| from_words(cell)).unwrap_or_else(|| Self::Unreadable(cell.chars().take(40).collect()))
    }
}

/// `20200314` with or without a time, Unix time in any unit, or a spreadsheet's number of days.
fn from_digits(cell: &str) -> Option<Date> {
    let whole = cell.split('.').next().filter(|whole| whole.bytes().all(|byte| byte.is_ascii_digit()))?;
    let number: f64 = cell.parse().ok()?;
    let packed = match whole.len() {
        8 => Some("%Y%m%d"),
        12 => Some("%Y%m%d%H%M"),
        14 => Some("%Y%m%d%H%M%S"),
        _ => None,
    };
    let packed = packed.and_then(|form| BrokenDownTime::parse(form, whole).ok());
    if let Some(parts) = packed.filter(|parts| parts.year().is_some_and(|year| (1800..2200).contains(&year))) {
        return Some(Date::new(parts.to_date().ok()?, parts.hour().and(parts.to_time().ok()), None));
    }
    let seconds = match whole.len() {
        5 => {
            let instant = ((number - SPREADSHEET_EPOCH) * 86_400.0).round() as i64;
            return (20_000.0..75_000.0).contains(&number).then_some(Date {
                instant,
                offset: None,
                has_time: number.fract() != 0.0,
            });
        }
        _ if number == 0.0 => 0,
        9 | 10 => whole.parse().ok()?,
        12 | 13 => whole.parse::<i64>().ok()? / 1_000,
        15 | 16 => whole.parse::<i64>().ok()? / 1_000_000,
        18 | 19 => whole.parse::<i64>().ok()? / 1_000_000_000,
        _ => return None,
    };
    Some(Date { instant: Timestamp::from_second(seconds).ok()?.as_second(), offset: Some(Offset::UTC), has_time: true })
}

fn from_iso(cell: &str) -> Option<Date> {
    let pieces = Pieces::parse(cell).ok()?;
    Some(Date::new(pieces.date(), pieces.time(), pieces.to_numeric_offset()))
}

/// RFC 2822, as in feeds, and the form of Twitter and of C's `ctime`.
fn from_mail(cell: &str) -> Option<Date> {
    if !cell.contains(':') || !cell.bytes().any(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    if let Ok(zoned) = jiff::fmt::rfc2822::DateTimeParser::new().relaxed_weekday(true).parse_zoned_datetime(cell) {
        return Some(Date::new(zoned.date(), Some(zoned.time()), Some(zoned.offset())));
    }
    let forms = ["%a %b %d %H:%M:%S %z %Y", "%a %b %e %H:%M:%S %Y"];
    let parts = forms.into_iter().find_map(|form| BrokenDownTime::parse(form, cell).ok())?;
    Some(Date::new(parts.to_date().ok()?, parts.to_time().ok(), parts.offset()))
}

/// A day, a month and a year between any separators, and then perhaps a time.
fn from_words(cell: &str) -> Option<Written> {
    let cell = crate::text::normalize(cell);
    // The time begins with the digits before the first colon.
    let hour_end = cell.find([':', '时', '時', '点']);
    let time_start = hour_end.map(|end| cell[..end].trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
    let (day, time) = cell.split_at(time_start.unwrap_or(cell.len()));
    let (mut time, offset) = time_of(time).unzip();
    if day.contains("下午") || day.contains("晚上") {
        time = time.map(|time: Time| time.with().hour(time.hour() % 12 + 12).build().unwrap_or(time));
    }

    let words: Vec<&str> = day.split(|letter: char| !letter.is_ascii_alphanumeric()).filter_map(date_word).collect();
    let [first, second, third] = words[..] else { return None };
    let text = words.join(" ");
    let read = |form: &str| Some(Date::new(civil::Date::strptime(form, &text).ok()?, time, offset.flatten()));
    let has_month_name = !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
    match (first.len(), second.len(), third.len()) {
        (4, ..) if first.starts_with(|letter: char| letter.is_ascii_digit()) => {
            read(PLAIN_FORMS[0]).map(Written::Plain)
        }
        (.., 4) if has_month_name => PLAIN_FORMS[1..].iter().copied().find_map(read).map(Written::Plain),
        (.., 2) if has_month_name => SHORT_YEAR_FORMS.into_iter().find_map(read).map(Written::Plain),
        // Chinese puts the year first, however short.
        (2, ..) if day.contains('年') => read("%y %m %d").map(Written::Plain),
        (.., year @ (2 | 4)) => {
            let readings = if year == 4 { ["%d %m %Y", "%m %d %Y"] } else { ["%d %m %y", "%m %d %y"] }.map(read);
            readings.iter().any(Option::is_some).then(|| Written::Numbers(Box::new(readings)))
        }
        _ => None,
    }
}

/// A number without its "th", or a month's name. Weekdays and words such as "at" give nothing.
fn date_word(word: &str) -> Option<&str> {
    if word.starts_with(|letter: char| letter.is_ascii_digit()) {
        return Some(word.trim_end_matches(|letter: char| letter.is_ascii_alphabetic()));
    }
    let is_month = |word: &&str| ["%B", "%b"].iter().any(|form| BrokenDownTime::parse(form, word).is_ok());
    Some(if word.eq_ignore_ascii_case("sept") { "Sep" } else { word }).filter(|word| word.len() >= 3).filter(is_month)
}

fn time_of(text: &str) -> Option<(Time, Option<Offset>)> {
    let text = Some(text).filter(|text| !text.is_empty())?.replace(['时', '時', '点', '分'], ":");
    let text = text.replace("a.m.", "AM").replace("p.m.", "PM");
    let (parts, end) = TIME_FORMS.into_iter().find_map(|form| BrokenDownTime::parse_prefix(form, &text).ok())?;
    let zone = text[end..].trim();
    let offset = match zone.trim_start_matches("UTC").trim_start_matches("GMT").trim_start_matches('Z') {
        "" => (!zone.is_empty()).then_some(Offset::UTC),
        shift => ["%:z", "%z"].into_iter().find_map(|form| BrokenDownTime::parse_prefix(form, shift).ok()?.0.offset()),
    };
    Some((parts.to_time().ok()?, offset))
}

/// A column of dates. Each cell is first observed, and read once the column has shown which way round it is.
#[derive(Default)]
pub(crate) struct DateColumn {
    format: Option<DateFormat>,
    /// Cells that can be read only day-first, only month-first, and either way.
    day_first: usize,
    month_first: usize,
    either: usize,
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
        match **readings {
            [_, None] => self.day_first += 1,
            [None, _] => self.month_first += 1,
            [day_first, month_first] => self.either += usize::from(day_first != month_first),
        }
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
        self.evident_format().is_none() && self.either + self.day_first + self.month_first > 0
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
                readings[usize::from(self.format == Some(DateFormat::MonthFirst))]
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
            notes.push(message!(
                "{undecided} dates could be day-first or month-first, and were not used; say which with " DateFormat "."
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
