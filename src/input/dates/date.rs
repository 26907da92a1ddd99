//! A day, perhaps with a time and a zone.

use std::fmt;

use jiff::civil::{self, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

const UNIX_EPOCH: civil::Date = civil::date(1970, 1, 1);

/// When an article was published. It displays as ISO 8601, in the zone in which it was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    /// Seconds since 1970, with no zone taken as UTC. It stands first, so that it decides the order.
    instant: i64,
    offset: Option<Offset>,
    has_time: bool,
}

impl Date {
    pub(super) fn new(date: civil::Date, time: Option<Time>, offset: Option<Offset>) -> Self {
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

    /// From seconds since 1970.
    pub(super) fn of_instant(instant: i64, offset: Option<Offset>, has_time: bool) -> Self {
        Self { instant, offset, has_time }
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
