//! Periods that suit the dates, each topic's documents in them, and whether its share is changing.

use jiff::civil;

use crate::input::dates::Date;

/// The shortest length of period is taken that needs no more than this many.
const MOST_PERIODS: usize = 45;

/// The chance that any topic of a fit gets a trend by luck.
const FALSE_ALARMS: f64 = 0.02;

/// In a large corpus a tiny change is beyond chance too, so a share must also change by this factor.
const LEAST_CHANGE: f64 = 1.3;

/// The length of the periods of a timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Period {
    Day,
    /// From Monday.
    Week,
    Month,
    Year,
}

impl Period {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Week => "week",
            Self::Month => "month",
            Self::Year => "year",
        }
    }
}

/// How a topic's share of the documents has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Trend {
    Rising,
    Falling,
}

impl Period {
    /// The first day of the period that holds this one.
    pub(crate) fn start(self, day: i32) -> i32 {
        let of_civil =
            |first: fn(civil::Date) -> civil::Date| Date::of_civil(first(Date::of_day(day).civil().date())).day();
        match self {
            Self::Day => day,
            // Day 0 was a Thursday.
            Self::Week => day - (day + 3).rem_euclid(7),
            Self::Month => of_civil(civil::Date::first_of_month),
            Self::Year => of_civil(civil::Date::first_of_year),
        }
    }

    /// The first days of the periods that cover these days, from the last backwards.
    fn starts(self, first: i32, last: i32) -> impl Iterator<Item = i32> {
        std::iter::successors(Some(self.start(last)), move |&start| (start > first).then(|| self.start(start - 1)))
    }
}

/// The periods of a corpus. Days count from 1970.
pub(crate) struct Calendar {
    pub period: Period,
    /// The first day of each period, and then that of the one after the last.
    bounds: Vec<i32>,
    /// All the documents in each period.
    totals: Vec<usize>,
    /// How many dates lie so far from the rest that they are in no period.
    pub outliers: usize,
}

impl Calendar {
    pub fn of(mut days: Vec<i32>) -> Option<Self> {
        days.sort_unstable();
        // A missing date is often written as 0, which some zones show as the day before.
        let real: Vec<i32> = days.iter().copied().filter(|day| !(-1..=0).contains(day)).collect();
        let real = if real.is_empty() { &days } else { &real };
        let outer = real.len().div_ceil(10).min(real.len().checked_sub(1)? / 3);
        let (low, high) = (real[outer], real[real.len() - 1 - outer]);
        let reach = 2 * (high - low) + 31;
        let first = real[real.partition_point(|&day| day < low - reach)];
        let last = real[real.partition_point(|&day| day <= high + reach) - 1];

        let fits = |period: &Period| period.starts(first, last).nth(MOST_PERIODS).is_none();
        let period = [Period::Day, Period::Week, Period::Month].into_iter().find(fits).unwrap_or(Period::Year);
        let end = (last + 1..last + 367).find(|&day| period.start(day) > last).unwrap_or(last + 1);
        let mut bounds: Vec<i32> = std::iter::once(end).chain(period.starts(first, last)).collect();
        bounds.reverse();
        let mut calendar = Self { period, bounds, totals: Vec::new(), outliers: 0 };
        calendar.totals = calendar.timeline(days.iter().copied());
        calendar.outliers = days.len() - calendar.totals.iter().sum::<usize>();
        Some(calendar)
    }

    pub fn periods(&self) -> Vec<Date> {
        self.bounds[..self.totals.len()].iter().copied().map(Date::of_day).collect()
    }

    pub(super) fn timeline(&self, days: impl Iterator<Item = i32>) -> Vec<usize> {
        let mut counts = vec![0; self.bounds.len() - 1];
        for day in days {
            let period = self.bounds.partition_point(|&start| start <= day).checked_sub(1);
            if let Some(count) = period.and_then(|period| counts.get_mut(period)) {
                *count += 1;
            }
        }
        counts
    }

    /// Compares a topic's share of the latest periods with its share of the earlier ones. Shares, unlike counts, are
    /// the same in a busy week and in a period that is half over.
    pub(super) fn trend(&self, timeline: &[usize], topics: usize) -> Option<Trend> {
        let sum = |counts: &[usize]| counts.iter().sum::<usize>() as f64;
        // The latest periods are the fewest that hold a sixth of the documents.
        let split = (1..self.totals.len()).rfind(|&at| 6.0 * sum(&self.totals[at..]) >= sum(&self.totals));
        let split = split.unwrap_or(1).min(self.totals.len());
        let [(own_before, all_before), (own_now, all_now)] =
            [0..split, split..timeline.len()].map(|span| (sum(&timeline[span.clone()]), sum(&self.totals[span])));
        let overall = (own_before + own_now) / (all_before + all_now);

        // The G-test on the table of (topic, others) by (earlier, latest), with Yates's correction for small counts.
        let deviance = |own: f64, all: f64| {
            let own = own - (own - overall * all).clamp(-0.5, 0.5);
            let term = |seen: f64, expected: f64| if seen > 0.0 { seen * libm::log(seen / expected) } else { 0.0 };
            2.0 * (term(own, overall * all) + term(all - own, (1.0 - overall) * all))
        };
        let chance =
            libm::erfc(((deviance(own_before, all_before) + deviance(own_now, all_now)).max(0.0) / 2.0).sqrt());
        let (before, now) = (own_before / all_before, own_now / all_now);
        match chance * topics as f64 <= FALSE_ALARMS {
            true if now >= LEAST_CHANGE * before => Some(Trend::Rising),
            true if before >= LEAST_CHANGE * now => Some(Trend::Falling),
            _ => None,
        }
    }
}
