//! What a path holds: one table, one article, or a folder of either.

use std::path::Path;
use std::sync::Arc;
use std::{io, vec};

use super::article::Articles;
use super::folder::{self, Entry, Kind, Listing};
use super::json::Framer;
use super::labels::LabelRule;
use super::source::{Source, Tables, open_member};
use super::stream::Stream;
use super::table::{Format, Origin, Table};
use super::tally::Tally;
use super::{Corpus, LabelSource, MAX_DOCUMENT, Problem, ReadError, ReadOptions, Reading, Skipped};

pub(super) fn open<'a>(path: &Path, options: &ReadOptions) -> Result<Corpus<'a>, ReadError> {
    let encoding = options.charset()?;
    if options.label_column.is_some() && options.labels_from != LabelSource::Auto {
        return Err(ReadError::Inapplicable {
            setting: crate::support::message::Setting::LabelsFrom,
            input: "a table read with --label-column",
        });
    }
    if path == "-" {
        options.check_labels_from("standard input")?;
        options.check_json()?;
        let input = Stream::new(io::stdin(), Path::new("standard input"), encoding)?;
        return one_table(input, Some(Format::Json(Framer::Lines)), None, options);
    }
    let metadata = path.metadata().map_err(|error| Problem::Io(error).of(path))?;
    if metadata.is_dir() {
        return open_folder(path, options);
    }
    let id = folder::id_of(path.file_name().unwrap_or_default().as_ref());
    let format = match Kind::of(&id) {
        Kind::Unusable(problem) => return Err(problem.of(path)),
        Kind::Table(format) => Some(format),
        Kind::Article if options.table_flag().is_some() || !metadata.is_file() => None,
        Kind::Article => {
            let files = vec![Entry { id, path: path.to_owned() }];
            // A file that was named on its own is not skipped: what is wrong with it is an error.
            let articles = Articles { encoding, labels: LabelRule::None };
            articles.read(path, &mut Vec::new()).map_err(|problem| problem.of(path))?;
            return article_files(path, files, Vec::new(), options);
        }
    };
    options.check_labels_from("a single table")?;
    one_table(Stream::open(path, encoding)?, format, metadata.is_file().then_some(metadata.len()), options)
}

fn one_table<'a>(
    input: Stream,
    format: Option<Format>,
    bytes: Option<u64>,
    options: &ReadOptions,
) -> Result<Corpus<'a>, ReadError> {
    let root = input.path.clone();
    let mut table = Table::open(input, format, Origin::default(), options)?;
    let tally = Reading { notes: std::mem::take(&mut table.notes), ..Reading::default() }.into();
    let (current, rest, options) = (Some(table), vec::IntoIter::default(), options.clone());
    let tables = Tables { root, current, rest, labels: LabelRule::None, label_note: None, options };
    Ok(Corpus {
        source: Source::Tables(Box::new(tables)),
        tally,
        total: None,
        bytes,
        kept_columns: Vec::new(),
        date_format: None,
    })
}

fn open_folder<'a>(root: &Path, options: &ReadOptions) -> Result<Corpus<'a>, ReadError> {
    let Listing { articles, tables, mut skipped } = folder::list(root)?;
    let mut leave_out = |files: Vec<Entry>, reason: &str| {
        skipped.extend(files.into_iter().map(|file| Skipped { id: file.id, reason: reason.to_owned() }));
    };
    let flag = options.table_flag();
    if let (Some(flag), true) = (flag, tables.is_empty()) {
        return Err(ReadError::Inapplicable { setting: flag, input: "a folder with no tables" });
    }
    if !tables.is_empty() && (flag.is_some() || tables_prevail(&tables, &articles)) {
        let mut failure = None;
        let mut attempts = tables.iter().map(|entry| open_member(entry, LabelRule::None, options));
        if attempts.any(|attempt| attempt.map_err(|error| _ = failure.get_or_insert(error)).is_ok()) {
            leave_out(articles, "not a table, in a folder of tables");
            return table_files(root, tables, skipped, options);
        }
        if let Some(error) = failure.filter(|_| flag.is_some() || articles.is_empty()) {
            return Err(error);
        }
    }
    leave_out(tables, "a table among article files; pass it to --corpus to read it");
    article_files(root, articles, skipped, options)
}

/// Whether the tables are the corpus: they outnumber the other files, or dwarf a handful of notes.
fn tables_prevail(tables: &[Entry], articles: &[Entry]) -> bool {
    tables.len() > articles.len() || (articles.len() < 10 && size(tables) > 4 * size(articles))
}

fn size(files: &[Entry]) -> u64 {
    files.iter().filter_map(|file| file.path.metadata().ok()).map(|metadata| metadata.len()).sum()
}

/// The rule for labels from paths, and its sentence for the report.
fn path_labels(files: &[Entry], source: LabelSource) -> Result<(LabelRule, Option<String>), ReadError> {
    let rule = LabelRule::choose(source, files);
    let note = rule.describe(files);
    if note.is_none() && !files.is_empty() && !matches!(rule, LabelRule::None) {
        return Err(ReadError::Inapplicable {
            setting: crate::support::message::Setting::LabelsFrom,
            input: "these files, whose paths hold no such label",
        });
    }
    Ok((rule, note))
}

fn table_files<'a>(
    root: &Path,
    files: Vec<Entry>,
    mut skipped: Vec<Skipped>,
    options: &ReadOptions,
) -> Result<Corpus<'a>, ReadError> {
    skipped.sort_by(|a, b| a.id.cmp(&b.id));
    let (labels, label_note) = path_labels(&files, options.labels_from)?;
    // A large table with no text, such as one of embeddings, will be skipped. Small ones are not worth opening twice.
    let counts = |file, size| size <= MAX_DOCUMENT as u64 || open_member(file, labels, options).is_ok();
    let bytes =
        files.iter().filter_map(|file| Some(file.path.metadata().ok()?.len()).filter(|&size| counts(file, size)));
    let (root, bytes, options) = (root.to_owned(), Some(bytes.sum()), options.clone());
    let tables = Tables { root, current: None, rest: files.into_iter(), labels, label_note, options };
    let tally = Reading { skipped, ..Reading::default() }.into();
    Ok(Corpus {
        source: Source::Tables(Box::new(tables)),
        tally,
        total: None,
        bytes,
        kept_columns: Vec::new(),
        date_format: None,
    })
}

fn article_files<'a>(
    root: &Path,
    files: Vec<Entry>,
    skipped: Vec<Skipped>,
    options: &ReadOptions,
) -> Result<Corpus<'a>, ReadError> {
    let (labels, note) = path_labels(&files, options.labels_from)?;
    let tally = Tally::from(Reading { skipped, notes: Vec::from_iter(note), ..Reading::default() });
    let (total, articles) = (Some(files.len()), Arc::new(Articles { encoding: options.charset()?, labels }));
    let source = Source::Files { root: root.to_owned(), articles, files: files.into_iter() };
    Ok(Corpus { source, tally, total, bytes: None, kept_columns: Vec::new(), date_format: None })
}
