//! A limit on the documents that hold a term.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// A number of documents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frequency {
    /// Written `2`.
    Count(u32),
    /// Of all the documents; written `50%`.
    Percent(f64),
}

impl Frequency {
    pub(crate) fn share_of(self, documents: usize) -> f64 {
        match self {
            Self::Count(count) => f64::from(count) / documents as f64,
            Self::Percent(percent) => percent / 100.0,
        }
    }

    /// Compares `count` of `documents` with this.
    pub(crate) fn compare(self, count: u32, documents: usize) -> Ordering {
        match self {
            Self::Count(limit) => count.cmp(&limit),
            Self::Percent(percent) => (f64::from(count) * 100.0).total_cmp(&(percent * documents as f64)),
        }
    }
}

impl FromStr for Frequency {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = match text.trim().strip_suffix('%') {
            Some(percent) => {
                percent.trim().parse().ok().filter(|share| (0.0..=100.0).contains(share)).map(Self::Percent)
            }
            None => text.trim().parse().ok().map(Self::Count),
        };
        parsed.ok_or_else(|| format!("{text:?} is neither a count of documents, such as 2, nor a share, such as 50%"))
    }
}

impl fmt::Display for Frequency {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(formatter, "{count}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
        }
    }
}

impl serde::Serialize for Frequency {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Count(count) => serializer.serialize_u32(*count),
            Self::Percent(_) => serializer.collect_str(self),
        }
    }
}

impl<'de> serde::Deserialize<'de> for Frequency {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse).map_err(serde::de::Error::custom)
    }
}
