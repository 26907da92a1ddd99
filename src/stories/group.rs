//! A story in the making: a sample of its articles, and what is known of them all.

/// A group is compared by at most this many articles, so a comparison costs no more as it grows.
pub(super) const SAMPLE: usize = 32;

/// Ordered by its text's hash, so that neither a sample nor a sum depends on the order of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Article {
    pub hash: u32,
    pub document: u32,
}

/// The days of a group's dated articles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Days {
    pub first: i32,
    pub last: i32,
    sum: i64,
    count: u32,
}

impl Days {
    pub fn of(day: i32) -> Self {
        Self { first: day, last: day, sum: day.into(), count: 1 }
    }

    pub fn join(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).reduce(|a, b| Self {
            first: a.first.min(b.first),
            last: a.last.max(b.last),
            sum: a.sum + b.sum,
            count: a.count + b.count,
        })
    }

    /// From the end of one to the start of the other; negative where they overlap.
    pub fn gap(self, other: Self) -> i64 {
        i64::from(self.first.max(other.first)) - i64::from(self.last.min(other.last))
    }

    pub fn mean(self) -> f64 {
        self.sum as f64 / f64::from(self.count)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Source {
    pub number: u32,
    /// Of the articles that have a source.
    pub share: f32,
}

#[derive(Debug, Default)]
pub(super) struct Group {
    /// Its least articles, rising. Empty once it has been absorbed.
    pub sample: Vec<Article>,
    /// Its articles, with near copies counted once.
    pub size: u32,
    pub days: Option<Days>,
    /// If all its articles have the same.
    pub sole_source: Option<Source>,
    /// The mean of its articles' [doubts](super::closeness::doubt).
    pub doubt: f32,
    /// Scales the sum of its sample so that the dot product of two groups is their similarity.
    pub scale: f32,
}

impl Group {
    /// Leaves the scale out of date.
    pub fn absorb(&mut self, other: Self) {
        self.sample.extend(other.sample);
        self.sample.sort_unstable();
        self.sample.truncate(SAMPLE);
        self.size += other.size;
        self.days = Days::join(self.days, other.days);
        self.sole_source = self.sole_source.filter(|_| self.sole_source == other.sole_source);
        self.doubt += (other.doubt - self.doubt) * other.size as f32 / self.size as f32;
    }

    /// Undated groups come last, where a search of all earlier groups meets every date.
    pub fn last_day(&self) -> i32 {
        self.days.map_or(i32::MAX, |days| days.last)
    }
}
