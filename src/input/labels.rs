//! Labels from the paths of files.

use hashbrown::HashSet;

use super::LabelSource;
use super::folder::Entry;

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
        if names.len() > 1 && !under_date && !names.iter().all(|name| is_split(name)) {
            return Some(level);
        }
    }
    None
}

fn is_split(name: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|word| SPLITS.iter().any(|split| word.eq_ignore_ascii_case(split)))
}

/// A year, a date that starts with one, or a month or day under one.
fn is_date(name: &str, under_date: bool) -> bool {
    let numeric = name.bytes().all(|byte| byte.is_ascii_digit() || b"-_.".contains(&byte));
    numeric && (under_date || (name.len() >= 4 && (name.starts_with("19") || name.starts_with("20"))))
}
