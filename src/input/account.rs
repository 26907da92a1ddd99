//! The account of what was read, left out or damaged.

use std::collections::BTreeMap;
use std::path::Path;

use super::document::{Document, Reading, Skipped};
use super::error::{Problem, ReadError, list};
use super::formats::FileKind;
use super::recurring::FeedItem;
use crate::support::message::{Message, Setting, message};

/// The most damaged documents that a warning names, and the most notes and warnings.
const NAMED: usize = 10;
/// Fewer text files than this, with more lines each than this, may well hold an article on each line.
pub(super) const FEW: usize = 10;

/// What a column was used for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    Text,
    Label,
    Id,
    Date,
    Source,
    Url,
}

/// Documents that are ready, with the account of reading them.
#[derive(Default)]
pub(super) struct Loaded {
    pub documents: Vec<Document>,
    pub feed_items: Vec<FeedItem>,
    pub account: Account,
    /// Bytes of text that were handed on before `documents`.
    pub delivered: u64,
}

/// An amount, with the first thing that added to it.
pub(super) struct Share<T>(u64, Option<T>);

impl<T> Default for Share<T> {
    fn default() -> Self {
        Self(0, None)
    }
}

impl<T> Share<T> {
    pub fn add(&mut self, amount: u64, example: T) {
        self.join(Self(amount, Some(example)));
    }

    fn join(&mut self, next: Self) {
        (self.0, self.1) = (self.0 + next.0, self.1.take().or(next.1));
    }

    fn over(self, limit: u64) -> Option<T> {
        self.1.filter(|_| self.0 > limit)
    }
}

#[derive(Default)]
pub(super) struct Account {
    pub skipped: Vec<(String, Message)>,
    /// Skipped files that are no reason to doubt an empty folder.
    pub hidden: Vec<String>,
    pub notes: Vec<Message>,
    pub warnings: Vec<Message>,
    pub text_columns: Vec<String>,
    pub labels_from_paths: bool,
    /// The size of the tables' rows, with all of their columns.
    pub bytes: u64,
    /// The files that were dealt with, and the documents that were kept.
    pub files: usize,
    pub kept: usize,
    pub recurred: usize,
    /// The lines of the text files.
    pub lines: usize,
    /// The files and the documents of each kind.
    pub kinds: BTreeMap<FileKind, (usize, usize)>,
    /// Bytes of text in skipped files, and skipped files whose text cannot be measured.
    pub text_left_out: Share<(String, Message)>,
    pub files_left_out: Share<(String, Message)>,
    /// Bytes of the articles whose lines look like rows, with the separator.
    pub rows_in_text: Share<(String, String)>,
    /// Bytes of text in the documents.
    pub text: u64,
    columns: BTreeMap<Use, Vec<String>>,
    /// Documents kept in spite of bad bytes, and the first few of their ids.
    damaged: usize,
    damaged_ids: Vec<String>,
    /// Documents skipped as mostly bad bytes.
    garbled: usize,
    encoding: &'static str,
}

impl Loaded {
    /// Adds a document, unless it is mostly bytes that are not of the `broken` encoding.
    pub fn admit(&mut self, document: Document, kind: FileKind, broken: Option<&'static str>) -> bool {
        let account = &mut self.account;
        if let Some(encoding) = broken {
            account.encoding = encoding;
            let visible = document.text.chars().filter(|&c| c > ' ').count();
            if document.text.matches(char::REPLACEMENT_CHARACTER).count() * 2 > visible {
                account.garbled += 1;
                account.skipped.push((document.id, Problem::Encoding(encoding).message()));
                return false;
            }
            account.damaged += 1;
            account.damaged_ids.push(document.id.clone());
        }
        account.kept += 1;
        account.text += document.text.len() as u64;
        account.kinds.entry(kind).or_default().1 += 1;
        self.documents.push(document);
        true
    }
}

/// Adds what is new, up to a limit, since a folder of many tables would repeat itself.
fn extend_distinct<T: PartialEq>(all: &mut Vec<T>, new: impl IntoIterator<Item = T>, limit: usize) {
    for item in new {
        if all.len() < limit && !all.contains(&item) {
            all.push(item);
        }
    }
}

impl Account {
    pub fn used(&mut self, usage: Use, name: &str) {
        let names = self.columns.entry(usage).or_default();
        if !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
    }

    /// Appends the account of the next batch.
    pub fn add(&mut self, next: Self) {
        self.bytes += next.bytes;
        self.files += next.files;
        self.kept += next.kept;
        self.recurred += next.recurred;
        self.lines += next.lines;
        self.text += next.text;
        self.damaged += next.damaged;
        self.garbled += next.garbled;
        self.labels_from_paths |= next.labels_from_paths;
        self.encoding = self.encoding.max(next.encoding);
        self.text_left_out.join(next.text_left_out);
        self.files_left_out.join(next.files_left_out);
        self.rows_in_text.join(next.rows_in_text);
        self.skipped.extend(next.skipped);
        if self.text_columns.is_empty() {
            self.text_columns = next.text_columns;
        }
        extend_distinct(&mut self.damaged_ids, next.damaged_ids, NAMED);
        extend_distinct(&mut self.notes, next.notes, NAMED);
        extend_distinct(&mut self.warnings, next.warnings, NAMED);
        for (usage, names) in next.columns {
            extend_distinct(self.columns.entry(usage).or_default(), names, NAMED * NAMED);
        }
        for (kind, (files, documents)) in next.kinds {
            let all = self.kinds.entry(kind).or_default();
            *all = (all.0 + files, all.1 + documents);
        }
    }

    /// Closes the account of the corpus at `path`. It fails if the documents are not most of what is there.
    pub fn finish(mut self, path: &Path, label_note: Option<String>) -> Result<Reading, ReadError> {
        let (bad, total, encoding) = (self.damaged + self.garbled, self.kept + self.garbled, self.encoding);
        let (mut notes, is_folder) = (self.remarks(), path.is_dir());
        notes.extend(label_note.filter(|_| self.labels_from_paths).map(Message::from));
        if is_folder {
            self.skipped.sort_by(|a, b| a.0.cmp(&b.0));
        }
        let count = self.skipped.len() + self.hidden.len();
        let left_out = self.text_left_out.over(self.text).or(self.files_left_out.over(self.kept as u64));
        // One stray byte in a lone article is no sign of a wrong encoding.
        let problem = if bad * 2 > total && (bad > 1 || self.garbled > 0) {
            Some(Problem::MostlyMisencoded { damaged: bad, total, encoding })
        } else if self.kept == 0 && self.kinds.is_empty() {
            left_out.or(self.skipped.first().cloned()).map(|(id, reason)| Problem::AllSkipped { count, id, reason })
        } else if let Some((id, reason)) = left_out {
            Some(Problem::MostlySkipped { id, reason })
        } else {
            self.rows_in_text.over(self.text / 2).map(|(id, separator)| Problem::RowsInText { id, separator })
        };
        if let Some(problem) = problem {
            return Err(problem.of(path));
        }
        let spelled = |(id, reason): (String, Message)| Skipped { id, reason: reason.spelled(Setting::flag) };
        let mut skipped: Vec<_> = self.skipped.into_iter().map(spelled).collect();
        skipped.extend(self.hidden.into_iter().map(|id| Skipped { id, reason: "hidden".to_owned() }));
        if is_folder {
            skipped.sort_by(|a, b| a.id.cmp(&b.id));
        }
        Ok(Reading { skipped, notes, warnings: self.warnings, text_columns: self.text_columns })
    }

    /// Adds the warnings about bad bytes, and returns the notes.
    fn remarks(&mut self) -> Vec<Message> {
        let (garbled, total, encoding) = (self.garbled, self.kept + self.garbled, self.encoding);
        if self.damaged > 0 {
            let more = self.damaged - self.damaged_ids.len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            let ids = self.damaged_ids.iter().map(|id| format!("{id:?}")).collect::<Vec<_>>().join(", ");
            self.warnings.push(message!("bytes that are not {encoding} were ignored in {ids}{more}; see " Encoding));
        }
        if garbled > 0 {
            self.warnings
                .push(message!("skipped {garbled} of {total} documents as not {encoding} text; see " Encoding));
        }
        let mut notes = Vec::new();
        if self.files > 1 && self.kinds.keys().any(|&kind| kind != FileKind::Text) {
            let share = |(&kind, &(files, documents)): (&FileKind, &(usize, usize))| {
                let recurred = if kind == FileKind::Feed { self.recurred } else { 0 };
                format!("{} from {}", documents - recurred, kind.count(files))
            };
            notes.push(message!("Articles: "(self.kinds.iter().map(share).collect::<Vec<_>>().join(", "))"."));
        }
        if let recurred @ 1.. = self.recurred {
            notes.push(message!("Feed items that recur are read once; repeats left out: {recurred}."));
        }
        let usage = |(&usage, names): (&Use, &Vec<String>)| {
            let usage = ["Text", "labels", "ids", "dates", "sources", "addresses"][usage as usize];
            format!("{usage} from column{} {}", if names.len() > 1 { "s" } else { "" }, list(names))
        };
        if !self.columns.is_empty() {
            notes.push(message!((self.columns.iter().map(usage).collect::<Vec<_>>().join("; "))"."));
        }
        if self.kept < FEW && self.lines > FEW * self.kept {
            notes.push(message!("Each text file is one article. If each of its lines is one, add " Lines "."));
        }
        notes.append(&mut self.notes);
        notes
    }
}
