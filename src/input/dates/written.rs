//! One date, as people write it.

use jiff::Timestamp;
use jiff::civil::{self, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::date::Date;

/// A spreadsheet counts days from 1900, and this is its number for the Unix epoch.
const SPREADSHEET_EPOCH: f64 = 25_569.0;

/// The forms that can be read in only one way. Their separators have become spaces.
const PLAIN_FORMS: [&str; 5] = ["%Y %m %d", "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y"];
const SHORT_YEAR_FORMS: [&str; 2] = ["%d %b %y", "%b %d %y"];
const TIME_FORMS: [&str; 4] = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];

/// What one cell says, before the rest of its column is known.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Written {
    Missing,
    Unreadable(Box<str>),
    Plain(Date),
    /// Three numbers, read in each `DateFormat`. One reading at least is a date.
    Numbers(Box<[Option<Date>; 3]>),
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
        // As Unix time, this would lie past 2032.
        10 if whole >= "1990" => Some("%Y%m%d%H"),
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
            return (20_000.0..75_000.0).contains(&number).then_some(Date::of_instant(
                instant,
                None,
                number.fract() != 0.0,
            ));
        }
        _ if number == 0.0 => 0,
        9 | 10 => whole.parse().ok()?,
        12 | 13 => whole.parse::<i64>().ok()? / 1_000,
        15 | 16 => whole.parse::<i64>().ok()? / 1_000_000,
        18 | 19 => whole.parse::<i64>().ok()? / 1_000_000_000,
        _ => return None,
    };
    Some(Date::of_instant(Timestamp::from_second(seconds).ok()?.as_second(), Some(Offset::UTC), true))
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
        // The library takes a zone's name that it does not know, such as JST, for UTC.
        let is_known =
            !zoned.offset().is_zero() || ["0000", "UT", "UTC", "GMT", "Z"].iter().any(|end| cell.ends_with(end));
        return Some(Date::new(zoned.date(), Some(zoned.time()), is_known.then(|| zoned.offset())));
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
    let is_after_noon = day.contains("中午") && time.is_some_and(|time: Time| time.hour() < 6);
    if is_after_noon || day.contains("下午") || day.contains("晚上") {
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
        (.., last @ (2 | 4)) => {
            let readings = match last {
                4 => [read("%d %m %Y"), read("%m %d %Y"), None],
                _ => ["%d %m %y", "%m %d %y", "%y %m %d"].map(read),
            };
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
    let text = text.to_uppercase().replace("A.M.", "AM").replace("P.M.", "PM");
    let (parts, end) = TIME_FORMS.into_iter().find_map(|form| BrokenDownTime::parse_prefix(form, &text).ok())?;
    let zone = text[end..].trim();
    let offset = match zone.trim_start_matches("UTC").trim_start_matches("GMT").trim_start_matches('Z') {
        "" => (!zone.is_empty()).then_some(Offset::UTC),
        hours if hours.len() <= 3 => hours.parse().ok().and_then(|hours| Offset::from_hours(hours).ok()),
        shift => ["%:z", "%z"].into_iter().find_map(|form| BrokenDownTime::parse_prefix(form, shift).ok()?.0.offset()),
    };
    Some((parts.to_time().ok()?, offset))
}
