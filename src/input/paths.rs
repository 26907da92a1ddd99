//! Labels and dates from the paths of files.

use hashbrown::HashSet;
use jiff::civil::Date;

use super::folder::Entry;
use super::options::LabelSource;

/// Words that name a part of a data set rather than a topic.
const SPLITS: [&str; 9] = ["train", "training", "test", "testing", "dev", "val", "valid", "validation", "unsup"];
/// With more folders than this, nearly one for each file, the folders are not classes.
const FEW_FOLDERS: usize = 20;

#[derive(Clone, Copy)]
pub(super) enum LabelRule {
    /// The folder at this depth, from 0.
    Level(usize),
    Parent,
    Name,
    /// The name, if it is a label and a number.
    NumberedName,
    None,
}

impl LabelRule {
    /// `files` are in order of path.
    pub fn choose(source: LabelSource, files: &[Entry]) -> Self {
        match source {
            LabelSource::Auto => match class_level(files) {
                Some(level) => Self::Level(level),
                None if names_carry_labels(files) => Self::NumberedName,
                None => Self::None,
            },
            LabelSource::Folder => Self::Parent,
            LabelSource::TopFolder => Self::Level(0),
            LabelSource::Name => Self::Name,
            LabelSource::None => Self::None,
        }
    }

    pub fn label(self, id: &str) -> Option<String> {
        self.find(id).map(String::from)
    }

    /// A sentence for the report, with an example, if any file has a label.
    pub fn describe(self, files: &[Entry]) -> Option<String> {
        let (id, label) = files.iter().find_map(|file| Some((&file.id, self.find(&file.id)?)))?;
        let place = if matches!(self, Self::Name | Self::NumberedName) { "file" } else { "folder" };
        Some(format!("Labels come from {place} names: {id:?} is {label:?}."))
    }

    fn find(self, id: &str) -> Option<&str> {
        let (folders, name) = id.rsplit_once('/').unwrap_or(("", id));
        let label = match self {
            Self::Level(level) => folders.split('/').nth(level),
            Self::Parent => folders.rsplit('/').next(),
            Self::Name => Some(split_name(name).0),
            Self::NumberedName => {
                let (label, rest) = split_name(name);
                // Letters straight after the number mean a hash, as in 3fa9c1.
                let is_hash = rest.trim_start_matches(char::is_numeric).starts_with(char::is_alphabetic);
                (name.contains(char::is_numeric) && !is_hash).then_some(label)
            }
            Self::None => None,
        };
        label.filter(|label| !label.is_empty())
    }
}

/// The first words of a file's name, up to a digit or a full stop, and what follows them.
fn split_name(name: &str) -> (&str, &str) {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let stem = stem.trim_start_matches(|c: char| !c.is_alphabetic());
    let (words, rest) = stem.split_at(stem.find(|c: char| c.is_numeric() || c == '.').unwrap_or(stem.len()));
    (words.trim_end_matches(['_', '-', ' ', '(', '#']), rest)
}

fn names_carry_labels(files: &[Entry]) -> bool {
    let labels: Vec<_> = files.iter().filter_map(|file| LabelRule::NumberedName.find(&file.id)).collect();
    let distinct = labels.iter().collect::<HashSet<_>>().len();
    labels.len() * 5 >= files.len() * 4 && distinct > 1 && distinct * 3 <= labels.len() * 2
}

/// The first depth at which folders divide the files by something other than data-set split or date.
fn class_level(files: &[Entry]) -> Option<usize> {
    let folders = files.iter().filter_map(|file| Some(file.id.rsplit_once('/')?.0)).collect::<Vec<_>>();
    let mut runs: Vec<_> = folders.chunk_by(|a, b| a == b).map(|run| (run[0].split('/'), run.len())).collect();
    let mut under_date = false;
    for level in 0.. {
        let (mut names, mut covered) = (HashSet::new(), 0);
        for (name, count) in runs.iter_mut().filter_map(|(parts, count)| Some((parts.next()?, *count))) {
            names.insert(name);
            covered += count;
        }
        if covered == 0 || covered * 2 < files.len() || (names.len() > FEW_FOLDERS && names.len() * 2 > covered) {
            break;
        }
        under_date = names.iter().all(|name| is_date(name, under_date));
        if names.len() > 1 && !under_date && !are_splits(&names) {
            return Some(level);
        }
    }
    None
}

/// Whether the names differ only by a word such as "train". "Test cricket" and "dev tools" do not.
fn are_splits(names: &HashSet<&str>) -> bool {
    let is_split = |word: &&str| SPLITS.iter().any(|split| word.eq_ignore_ascii_case(split));
    let rest = |name: &&str| {
        let words = name.split(|c: char| !c.is_alphabetic());
        words.clone().any(|word| is_split(&word)).then(|| words.filter(|word| !is_split(word)).collect::<String>())
    };
    names.iter().map(rest).collect::<Option<HashSet<_>>>().is_some_and(|rests| rests.len() == 1)
}

/// A year, a date that starts or ends with one, or a month or day under one.
fn is_date(name: &str, under_date: bool) -> bool {
    let name = name.split_once('=').map_or(name, |(_, value)| value);
    let numeric = name.bytes().all(|byte| byte.is_ascii_digit() || b"-_.".contains(&byte));
    let is_year = |at: usize| name.len() >= at + 4 && matches!(&name[at..at + 2], "19" | "20");
    (numeric && (under_date || is_year(0) || (name.len() == 10 && is_year(6)))) || (under_date && month(name).is_some())
}

fn month(name: &str) -> Option<i8> {
    let months = "january february march april may june july august september october november december";
    let is_named =
        |month: &str| name.len() >= 3 && month.get(..name.len()).is_some_and(|m| m.eq_ignore_ascii_case(name));
    months.split(' ').position(is_named).map(|at| at as i8 + 1)
}

/// How dates are found in paths.
#[derive(Clone, Copy)]
pub(super) struct DateRule {
    /// Whether 20200314 is a date. It is an article's number if others of its length are no dates.
    compact: bool,
}

impl DateRule {
    pub fn choose(files: &[Entry]) -> Self {
        let numbers = files.iter().flat_map(|file| file.id.split(|c: char| !c.is_ascii_digit()));
        Self { compact: numbers.filter(|number| number.len() == 8).all(|number| compact_date(number).is_some()) }
    }

    /// The date in a path such as `2020/03/14/a.txt` or `2020-03-14.csv`, in ISO 8601.
    pub fn date(self, id: &str) -> Option<String> {
        // The words are those of partitioned folders, as in year=2020/month=3/day=14.
        let mut parts = id.split(|c: char| !c.is_ascii_alphanumeric());
        let mut next = || parts.find(|part| !matches!(*part, "" | "year" | "month" | "day"));
        let (mut first, mut second) = ("", "");
        while let Some(third) = next() {
            // A time may follow, as in 2020-03-14T09.
            let day = third.split('T').next().unwrap_or(third);
            let compact = || compact_date(day).filter(|_| self.compact);
            // Single digits are a date only as folders: in 2020_1_2.txt they may count anything.
            let is_clear = || (second.len() >= 2 && day.len() == 2) || id.contains(&format!("{second}/"));
            if let Some(date) = calendar_date(first, second, day).filter(|_| is_clear()).or_else(compact) {
                return Some(date.to_string());
            }
            (first, second) = (second, third);
        }
        None
    }
}

fn compact_date(digits: &str) -> Option<Date> {
    (digits.len() == 8).then(|| calendar_date(&digits[..4], &digits[4..6], &digits[6..]))?
}

fn calendar_date(year: &str, name: &str, day: &str) -> Option<Date> {
    let year = year.parse().ok().filter(|year| (1900..2100).contains(year) && day.len() <= 2)?;
    Date::new(year, name.parse().ok().filter(|_| name.len() <= 2).or_else(|| month(name))?, day.parse().ok()?).ok()
}
