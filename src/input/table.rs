//! A file of many articles. Its rows are cut out one after another, then turned into documents in parallel.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::account::{Loaded, Use};
use super::columns::{Columns, clean_label};
use super::document::Document;
use super::error::{Problem, ReadError};
use super::formats::{Chunk, Contents, FileKind, Row};
use super::names::{self, Role};
use super::options::ReadOptions;
use super::recurring::FeedItem;
use super::stream::BATCH_ITEMS;
use super::text_columns::{Survey, TextColumns};
use crate::support::message::Setting;

/// What a file's articles take from its place.
#[derive(Clone, Default)]
pub(super) struct Origin {
    /// Its path under the folder, if it is in one.
    pub file: Option<String>,
    pub label: Option<String>,
    pub date: Option<String>,
    pub kept_columns: Arc<[String]>,
}

/// All that is needed to turn a row into a document.
struct Layout {
    origin: Origin,
    kind: FileKind,
    encoding: &'static str,
    feed: Option<Arc<str>>,
    options: ReadOptions,
    text: TextColumns,
}

pub(super) struct Table {
    pub path: PathBuf,
    pub contents: Contents,
    pub survey: Survey,
    /// The chunks that were read for the survey.
    held: VecDeque<Result<Chunk, ReadError>>,
    layout: Arc<Layout>,
    rows_read: usize,
}

impl Table {
    /// Reads the first rows, and chooses the text's columns by them.
    pub fn open(mut contents: Contents, path: &Path, origin: Origin, options: &ReadOptions) -> Result<Self, ReadError> {
        let (mut survey, mut held, mut options) = (Survey::default(), VecDeque::new(), options.clone());
        let (in_folder, mut early, mut first_row, mut damaged) = (origin.file.is_some(), None, Vec::new(), false);
        survey.enter(&contents.header);
        while survey.rows < BATCH_ITEMS
            && early.is_none()
            && let Some(chunk) = contents.rows.next_chunk().transpose()
        {
            let mut places = Vec::new();
            let mut look = |row: Row| {
                if survey.rows >= BATCH_ITEMS || early.is_some() {
                    return;
                } else if row.renamed {
                    places = survey.enter(row.names);
                }
                places.iter().enumerate().for_each(|(at, &place)| survey.add(place, &row.cells.get(at, "\n")));
                (survey.rows, damaged) = (survey.rows + 1, damaged || row.damaged);
                if survey.rows == 1 {
                    first_row = (0..places.len()).map(|at| row.cells.get(at, " ").into_owned()).collect();
                    // The writer of a pipe may be slow, so its first row decides if it can.
                    let decides = contents.piped && !survey.has_gaps();
                    early = decides.then(|| choose(&survey, &options, false).ok()).flatten();
                }
            };
            let outcome = chunk.and_then(|chunk| (chunk.parse)(&mut look).map(|()| held.push_back(Ok(chunk))));
            match outcome {
                Err(error) if early.is_none() => return Err(error),
                outcome => held.extend(outcome.err().map(Err)),
            }
        }
        if in_folder && !contents.kind.is_table() {
            // Names that were given for a folder's tables need not fit its feeds.
            options
                .forget_columns(|name| names::split(name, &[]).iter().any(|n| names::find(n, &survey.names).is_none()));
        }
        let text = match early.map_or_else(|| choose(&survey, &options, in_folder), Ok) {
            Ok(TextColumns { parts, .. }) | Err(Problem::SeveralTexts(parts))
                if contents.kind.guesses_header()
                    && survey.names != names::numbered(survey.names.len())
                    && !damaged
                    && survey.is_article(&parts, &options) =>
            {
                return Err(Problem::HeaderIsData.of(path));
            }
            Ok(text) => text,
            Err(_) if survey.names.is_empty() && survey.rows == 0 => TextColumns::default(),
            Err(_) if survey.names.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) || damaged => {
                return Err(Problem::Encoding(contents.encoding).of(path));
            }
            Err(Problem::NoTextColumn(_)) if options.no_header => return Err(Problem::NoTextNumber(first_row).of(path)),
            Err(problem) => return Err(problem.of(path)),
        };
        let (kind, encoding, feed) = (contents.kind, contents.encoding, contents.feed.as_deref().map(Arc::from));
        let layout = Arc::new(Layout { origin, kind, encoding, feed, options, text });
        Ok(Self { path: path.to_owned(), contents, survey, held, layout, rows_read: 0 })
    }

    /// Sets the columns to carry along, before any rows are taken.
    pub fn keep(&mut self, columns: Arc<[String]>) {
        Arc::get_mut(&mut self.layout).expect("no rows share the layout yet").origin.kept_columns = columns;
    }

    pub fn text_columns(&self) -> &[String] {
        &self.layout.text.parts
    }

    /// Whether some column of the text has this role, or with `None`, no usual one.
    pub fn has_text(&self, role: Option<Role>) -> bool {
        self.text_columns().iter().any(|name| names::role(name) == role)
    }

    /// Whether `test` holds for some cell in most of the first rows.
    pub fn mostly_has(&self, test: impl Fn(&str) -> bool) -> bool {
        let mut found = 0;
        let mut look = |row: Row| found += usize::from((0..row.names.len()).any(|at| test(&row.cells.get(at, " "))));
        self.held.iter().flatten().for_each(|chunk| _ = (chunk.parse)(&mut look));
        found * 2 > self.survey.rows
    }

    /// The names of all columns. In JSON, one may first appear in the last row.
    pub fn all_names(mut self) -> Result<Vec<String>, ReadError> {
        while self.contents.header.is_empty()
            && let Some(rows) = self.next_rows()?
        {
            (rows.chunk.parse)(&mut |row| drop(row.renamed.then(|| self.survey.enter(row.names))))?;
        }
        Ok(self.survey.names)
    }

    pub fn next_rows(&mut self) -> Result<Option<Rows>, ReadError> {
        let chunk = self.held.pop_front().map_or_else(|| self.contents.rows.next_chunk(), |held| held.map(Some))?;
        Ok(chunk.map(|chunk| {
            let first = self.rows_read + 1;
            self.rows_read += chunk.rows;
            Rows { layout: Arc::clone(&self.layout), chunk, first }
        }))
    }
}

/// The text's columns, once those that the options name are known to be there. In a folder, other tables may have them.
fn choose(survey: &Survey, options: &ReadOptions, in_folder: bool) -> Result<TextColumns, Problem> {
    let find = |setting, name: &str| {
        let missing = || Problem::NoSuchColumn { setting, name: name.to_owned(), columns: survey.names.clone() };
        names::find(name, &survey.names).map(|place| survey.names[place].clone()).ok_or_else(missing)
    };
    options.given_columns().filter(|_| !in_folder).try_for_each(|(setting, name)| find(setting, name).map(drop))?;
    let Some(list) = &options.text_column else { return survey.choose(options) };
    let parts = names::split(list, &survey.names).into_iter().map(|name| find(Setting::TextColumn, name));
    Ok(TextColumns { parts: parts.collect::<Result<_, _>>()?, ..TextColumns::default() })
}

/// A batch of rows that are not yet parsed.
pub(super) struct Rows {
    layout: Arc<Layout>,
    chunk: Chunk,
    first: usize,
}

impl Rows {
    pub fn load(self, loaded: &mut Loaded) -> Result<(), ReadError> {
        let Layout { origin, kind, encoding, feed, options, text } = &*self.layout;
        let (mut columns, mut kept, mut number) = (Columns::default(), Vec::new(), self.first);
        let prefix = origin.file.as_ref().map(|file| format!("{file}:")).unwrap_or_default();
        loaded.account.bytes += self.chunk.bytes;
        (self.chunk.parse)(&mut |Row { names, renamed, cells, damaged }| {
            if renamed {
                columns = Columns::find(names, text, options);
                // A feed's own categories are tags, so the folder that it was filed under comes first.
                let is_filed = !kind.is_table() && origin.label.is_some() && options.label_column.is_none();
                columns.label.take_if(|_| is_filed);
                kept = origin.kept_columns.iter().map(|kept| names.iter().position(|name| name == kept)).collect();
                let Columns { heading, body, label, id, date, source, url, .. } = &columns;
                let text = heading.iter().chain(body).map(|&at| (Use::Text, Some(at)));
                let others =
                    [(Use::Label, label), (Use::Id, id), (Use::Date, date), (Use::Source, source), (Use::Url, url)];
                for (usage, at) in text.chain(others.map(|(usage, at)| (usage, *at))).filter(|_| kind.has_columns()) {
                    at.into_iter().for_each(|at| loaded.account.used(usage, &names[at]));
                }
            }
            let cell = |at: Option<usize>| Some(cells.get(at?, " ").trim().to_owned()).filter(|cell| !cell.is_empty());
            let (text, spare) = columns.text(cells);
            spare.into_iter().for_each(|at| loaded.account.used(Use::Text, &names[at]));
            let (own_id, url) = (cell(columns.id), cell(columns.url));
            let id = own_id.as_ref().map_or_else(|| format!("{prefix}{number}"), |id| format!("{prefix}{id}"));
            loaded.account.labels_from_paths |= columns.label.is_none() && origin.label.is_some();
            let document = Document {
                id,
                label: columns.label.map_or_else(|| origin.label.clone(), |at| clean_label(&cells.get(at, ", "))),
                text,
                date: if columns.date.is_some() { cell(columns.date) } else { origin.date.clone() },
                source: cell(columns.source).or_else(|| feed.as_deref().filter(|f| !f.is_empty()).map(String::from)),
                url,
                cells: kept
                    .iter()
                    .map(|at| at.map(|at| cells.get(at, ", ").into_owned()).unwrap_or_default())
                    .collect(),
            };
            number += 1;
            if loaded.admit(document, *kind, damaged.then_some(encoding))
                && let Some(feed) = feed
            {
                let (at, feed, file) = (loaded.documents.len() - 1, Arc::clone(feed), prefix.clone());
                loaded.feed_items.push(FeedItem { at, feed, file, guid: own_id });
            }
        })
    }
}
