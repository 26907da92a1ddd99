//! What a path holds, and whether the options fit it.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use super::account::{Account, FEW, Loaded};
use super::error::{MAX_DOCUMENT, Problem, ReadError};
use super::files::{ArticleFiles, Files};
use super::folder::{self, Entry};
use super::formats::{self, Named, Opened};
use super::names;
use super::options::{LabelSource, ReadOptions};
use super::packed::size;
use super::paths::{DateRule, LabelRule};
use super::source::{MANY_FILES, Queue, Source};
use super::table::Table;
use crate::support::message::Setting;

/// A corpus's batches, and what is known before they are read.
pub(super) struct Plan<'a> {
    pub source: Source<'a>,
    pub account: Account,
    /// Its documents, or its files.
    pub total: Option<usize>,
    /// The size on disk of its tables.
    pub bytes: Option<u64>,
    pub label_note: Option<String>,
}

impl<'a> Plan<'a> {
    pub fn of(source: Source<'a>) -> Self {
        Self { source, account: Account::default(), total: None, bytes: None, label_note: None }
    }
}

pub(super) fn open<'a>(path: &Path, options: &ReadOptions) -> Result<Plan<'a>, ReadError> {
    options.check()?;
    if path != "-" && path.metadata().map_err(|error| Problem::Io(error).of(path))?.is_dir() {
        return open_folder(path, options);
    }
    let id = folder::id_of(path.file_name().unwrap_or_default().as_ref()).into_owned();
    let entry = Entry { named: Named::of(&id).map_err(|problem| problem.of(path))?, id, path: path.to_owned() };
    if options.labels_from != LabelSource::Name || entry.named.is_table() || !path.is_file() {
        options.check_labels_from("a single file")?;
    }
    let alone = std::slice::from_ref(&entry);
    let (labels, label_note) = path_labels(alone, options.labels_from)?;
    let (options, dates, articles) = (options.clone(), DateRule::choose(alone), ArticleFiles::default());
    let mut files =
        Files { options, labels, dates, kept_columns: Arc::default(), in_folder: false, are_few: true, articles };
    let mut loaded = Loaded::default();
    let mut current = files.open(entry.clone(), &mut Vec::new(), &mut loaded)?;
    if let Some(table) = current.as_mut().filter(|_| files.options.keep_columns.is_some()) {
        // A pipe cannot be read twice, so its first rows must do.
        let is_known = table.contents.piped || !table.contents.header.is_empty();
        let names = if is_known { table.survey.names.clone() } else { column_names(&files, alone)? };
        files.kept_columns = kept_columns(&files.options, &names).map_err(|problem| problem.of(path))?;
        table.keep(Arc::clone(&files.kept_columns));
    }
    let bytes = path.is_file().then(|| size(path));
    let queue = Queue { files: Arc::new(files), loaded: Some(loaded), current, rest: VecDeque::new(), are_many: false };
    Ok(Plan { bytes, label_note, ..Plan::of(Source::Files(Box::new(queue))) })
}

fn open_folder<'a>(root: &Path, options: &ReadOptions) -> Result<Plan<'a>, ReadError> {
    let (entries, account) = folder::list(root)?;
    let tables = entries.iter().filter(|entry| entry.named.is_table()).count();
    let (labels, label_note) = if tables > 0 && tables * 2 <= entries.len() + 1 && tables < entries.len() {
        let articles: Vec<_> = entries.iter().filter(|entry| !entry.named.is_table()).cloned().collect();
        path_labels(&articles, options.labels_from)?
    } else {
        path_labels(&entries, options.labels_from)?
    };
    let (dates, articles) = (DateRule::choose(&entries), ArticleFiles::among(&entries));
    let mut files = Files {
        options: options.clone(),
        labels,
        dates,
        kept_columns: Arc::default(),
        in_folder: true,
        are_few: entries.len() < FEW,
        articles,
    };

    if options.sheet.is_some() && !entries.iter().any(|entry| entry.named == Named::Workbook) {
        return Err(ReadError::Inapplicable { setting: Setting::Sheet, input: "a folder with no workbooks" });
    } else if options.lines && !entries.iter().any(|entry| entry.named == Named::Text) {
        return Err(ReadError::Inapplicable { setting: Setting::Lines, input: "a folder with no text files" });
    } else if let Some(setting) = options.table_flag() {
        let has_rows = |entry: &Entry| entry.named.is_table() || !matches!(rows_of(&files, entry), Ok(None));
        if tables == 0 && !entries.iter().take(MANY_FILES).any(has_rows) {
            return Err(ReadError::Inapplicable { setting, input: "a folder with no tables" });
        }
        if options.keep_columns.is_some() || options.given_columns().next().is_some() {
            let names = column_names(&files, &entries)?;
            let missing = options.given_columns().find(|(_, name)| names::find(name, &names).is_none());
            if let Some((setting, name)) = missing.filter(|_| !names.is_empty()) {
                return Err(Problem::NoSuchColumn { setting, name: name.to_owned(), columns: names }.of(root));
            }
            files.kept_columns = kept_columns(options, &names).map_err(|problem| problem.of(root))?;
        }
    }

    // A large table with no text, such as one of embeddings, will be skipped. Small ones are not worth opening twice.
    let is_streamed = |entry: &Entry| matches!(entry.named, Named::Delimited(_) | Named::Json | Named::JsonLines);
    let counted =
        |entry: &Entry| Some(size(&entry.path)).filter(|&n| n <= MAX_DOCUMENT as u64 || rows_of(&files, entry).is_ok());
    let bytes = entries.iter().all(is_streamed).then(|| entries.iter().filter_map(counted).sum());
    let (total, are_many) = ((tables * 2 < entries.len()).then_some(entries.len()), entries.len() > MANY_FILES);
    let queue = Queue { files: Arc::new(files), loaded: None, current: None, rest: entries.into(), are_many };
    Ok(Plan { source: Source::Files(Box::new(queue)), account, total, bytes, label_note })
}

/// A file's table, unless it is one article.
fn rows_of(files: &Files, Entry { id, path, named }: &Entry) -> Result<Option<Table>, ReadError> {
    match formats::open(path, *named, &files.options, files.in_folder, &mut Vec::new()) {
        Ok(Opened::Rows(contents)) => Table::open(contents, path, files.origin(id), &files.options).map(Some),
        Err(error) if named.is_table() => Err(error),
        _ => Ok(None),
    }
}

/// The names of the columns of these files, as far as it takes to find those that the options ask for.
fn column_names(files: &Files, entries: &[Entry]) -> Result<Vec<String>, ReadError> {
    let (options, mut all, mut known) = (&files.options, Vec::new(), hashbrown::HashSet::new());
    let is_enough = |names: &[String]| {
        !options.keeps_all()
            && kept_columns(options, names).is_ok()
            && options.given_columns().all(|(_, name)| names::find(name, names).is_some())
    };
    for table in entries.iter().filter_map(|entry| rows_of(files, entry).ok()?) {
        let names = if is_enough(&table.survey.names) { table.survey.names } else { table.all_names()? };
        all.extend(names.into_iter().filter(|name| known.insert(name.clone())));
        if is_enough(&all) {
            break;
        }
    }
    Ok(all)
}

fn kept_columns(options: &ReadOptions, names: &[String]) -> Result<Arc<[String]>, Problem> {
    let find = |name: &str| {
        let missing =
            || Problem::NoSuchColumn { setting: Setting::KeepColumns, name: name.to_owned(), columns: names.to_vec() };
        names::find(name, names).map(|at| names[at].clone()).ok_or_else(missing)
    };
    match &options.keep_columns {
        None => Ok(Arc::default()),
        Some(_) if options.keeps_all() => {
            Ok((0..names.len()).filter(|&at| names::within(names, at).is_empty()).map(|at| names[at].clone()).collect())
        }
        Some(list) => names::split(list, names).into_iter().map(find).collect(),
    }
}

/// The rule for labels from paths, and its sentence for the report.
fn path_labels(files: &[Entry], source: LabelSource) -> Result<(LabelRule, Option<String>), ReadError> {
    let rule = LabelRule::choose(source, files);
    let note = rule.describe(files);
    if note.is_none() && !files.is_empty() && !matches!(rule, LabelRule::None) {
        let input = "these files, whose paths hold no such label";
        return Err(ReadError::Inapplicable { setting: Setting::LabelsFrom, input });
    }
    Ok((rule, note))
}
