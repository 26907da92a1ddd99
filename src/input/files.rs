//! One file of a corpus as an article, as a table of them, or as something to skip.

use std::path::Path;
use std::sync::Arc;

use hashbrown::HashSet;

use super::account::Loaded;
use super::document::Document;
use super::error::{Problem, ReadError};
use super::folder::{Entry, describes_articles, file_name, stem};
use super::formats::{self, Article, FileKind, Opened};
use super::names::Role;
use super::options::ReadOptions;
use super::packed::size;
use super::paths::{DateRule, LabelRule};
use super::table::{Origin, Table};
use crate::support::message::message;

/// With fewer article files than this, a table is their index only if it is smaller than they are.
const FEW_ARTICLES: usize = 10;

/// What the files of one corpus have in common.
pub(super) struct Files {
    pub options: ReadOptions,
    pub labels: LabelRule,
    pub dates: DateRule,
    pub kept_columns: Arc<[String]>,
    /// Whether the files are a folder's. A file that was named on its own is never skipped.
    pub in_folder: bool,
    /// Whether they are so few that each may hold an article on every line.
    pub are_few: bool,
    pub articles: ArticleFiles,
}

/// The files that seem to be one article each, in a folder that also has tables.
#[derive(Default)]
pub(super) struct ArticleFiles {
    names: HashSet<String>,
    stems: HashSet<String>,
    count: usize,
    bytes: u64,
    tables: usize,
}

impl ArticleFiles {
    pub fn among(files: &[Entry]) -> Self {
        let articles: Vec<_> = files.iter().filter(|file| !file.named.is_table()).collect();
        if articles.len() == files.len() {
            return Self::default();
        }
        let names = articles.iter().map(|file| file_name(&file.id));
        Self {
            names: names.clone().filter(|name| name.contains('.')).map(String::from).collect(),
            stems: names.map(stem).chain(articles.iter().map(|file| stem(&file.id))).map(String::from).collect(),
            bytes: if articles.len() < FEW_ARTICLES { articles.iter().map(|f| size(&f.path)).sum() } else { u64::MAX },
            count: articles.len(),
            tables: files.len() - articles.len(),
        }
    }

    fn outnumber_tables(&self) -> bool {
        self.count > self.tables
    }

    /// Whether a table only describes them: it is one's sidecar, lists their names, or has nothing but titles.
    fn are_described_by(&self, table: &Table, id: &str) -> bool {
        let has_body = table.has_text(Some(Role::Body)) || table.has_text(None);
        // One with no body may lie elsewhere, or have a name such as meta.json in its article's own folder.
        let is_paired = || self.stems.contains(stem(file_name(id))) || self.count * 10 >= self.tables * 9;
        let is_twin = self.stems.contains(stem(id)) || (!has_body && is_paired());
        let has_titles_only = !has_body && !table.has_text(Some(Role::Summary));
        !self.stems.is_empty()
            && table.contents.kind.is_table()
            && ((table.survey.rows == 1 && is_twin)
                || (has_titles_only && table.survey.rows <= 2 * self.count && size(&table.path) < self.bytes)
                || table.mostly_has(|cell| self.names.contains(file_name(cell.trim()))))
    }
}

impl Files {
    /// Adds an article to `loaded`, or notes why the file is skipped, or else returns its table. `buffer` is scratch space.
    pub fn open(&self, entry: Entry, buffer: &mut Vec<u8>, loaded: &mut Loaded) -> Result<Option<Table>, ReadError> {
        loaded.account.files += 1;
        let opened = formats::open(&entry.path, entry.named, &self.options, self.in_folder, buffer);
        let table = match opened {
            Ok(Opened::Article(article)) => {
                self.add_article(entry.id, article, loaded);
                return Ok(None);
            }
            Ok(Opened::Rows(contents)) => Table::open(contents, &entry.path, self.origin(&entry.id), &self.options),
            Err(error) => Err(error),
        };
        match table {
            Ok(table) if self.articles.are_described_by(&table, &entry.id) => self.skip_index(table, entry.id, loaded),
            Ok(mut table) => {
                loaded.account.kinds.entry(table.contents.kind).or_default().0 += 1;
                loaded.account.notes.append(&mut table.contents.notes);
                if table.contents.kind.has_columns() && loaded.account.text_columns.is_empty() {
                    loaded.account.text_columns = table.text_columns().to_vec();
                }
                return Ok(Some(table));
            }
            Err(ReadError::Input { problem: Problem::NoTextColumn(_), .. })
                if self.articles.stems.contains(stem(&entry.id)) =>
            {
                loaded.account.skipped.push((entry.id, describes_articles()));
            }
            Err(ReadError::Input { problem, line, .. }) if self.in_folder && self.is_stray(&problem, &entry, line) => {
                self.skip(entry, &problem, loaded);
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    pub fn origin(&self, id: &str) -> Origin {
        let (file, kept_columns) = (self.in_folder.then(|| id.to_owned()), Arc::clone(&self.kept_columns));
        Origin { file, label: self.labels.label(id), date: self.dates.date(id), kept_columns }
    }

    fn add_article(&self, id: String, article: Article, loaded: &mut Loaded) {
        let Article { mut document, kind, broken, separator } = article;
        let account = &mut loaded.account;
        account.kinds.entry(kind).or_default().0 += 1;
        if kind == FileKind::Text && self.are_few {
            account.lines += memchr::memchr_iter(b'\n', document.text.as_bytes()).count();
        }
        if let Some(separator) = separator {
            account.rows_in_text.add(document.text.len() as u64, (id.clone(), separator));
        }
        let (label, date) = (self.labels.label(&id), document.date.take().or_else(|| self.dates.date(&id)));
        account.labels_from_paths |= label.is_some();
        let cells = vec![String::new(); self.kept_columns.len()];
        loaded.admit(Document { id, label, date, cells, ..document }, kind, broken);
    }

    /// Whether a file is simply not one of articles, as against a broken one.
    fn is_stray(&self, problem: &Problem, entry: &Entry, line: Option<u64>) -> bool {
        use Problem::*;
        match problem {
            Empty | Io(_) | NotText | OwnOutput | Archive | OfficeDocument => true,
            NoSuchColumn { .. } | NoSuchSheet { .. } | NoTextColumn(_) | NoTextNumber(_) => true,
            TooLarge { .. } | TooDeep { .. } | TooMany { .. } | Expansion(_) | Utf16(_) if !entry.named.is_table() => {
                line.is_none()
            }
            Json(_) | HeaderIsData | Ragged { .. } => self.articles.outnumber_tables() && entry.named.is_table(),
            _ => false,
        }
    }

    fn skip(&self, Entry { id, path, named }: Entry, problem: &Problem, loaded: &mut Loaded) {
        use Problem::*;
        let (account, skipped) = (&mut loaded.account, (id, problem.message()));
        match problem {
            Empty | NotText | OwnOutput | Archive | NoTextColumn(_) => {}
            Io(_) | OfficeDocument => account.files_left_out.add(1, skipped.clone()),
            // Whoever names a column means the tables that have it.
            NoSuchColumn { .. } if self.options.text_column.is_some() && !self.has_prose(&path, named) => {}
            _ => account.text_left_out.add(size(&path), skipped.clone()),
        }
        if named.is_table() && !matches!(problem, OwnOutput | Empty) && !self.articles.outnumber_tables() {
            let (id, reason) = skipped.clone();
            account.warnings.push(message!("skipped the table {id:?}: "(reason)));
        }
        account.skipped.push(skipped);
    }

    fn has_prose(&self, path: &Path, named: formats::Named) -> bool {
        let options = ReadOptions { text_column: Some("1".to_owned()), ..self.options.clone() };
        let Ok(Opened::Rows(contents)) = formats::open(path, named, &options, true, &mut Vec::new()) else {
            return false;
        };
        Table::open(contents, path, self.origin(""), &options).is_ok_and(|table| table.survey.has_long_prose())
    }

    fn skip_index(&self, mut table: Table, id: String, loaded: &mut Loaded) {
        let (mut bytes, skipped) = (0, (id, describes_articles()));
        while let Ok(Some(rows)) = table.next_rows() {
            let mut unwanted = Loaded::default();
            _ = rows.load(&mut unwanted);
            bytes += unwanted.documents.iter().map(|document| document.text.len() as u64).sum::<u64>();
        }
        // It may repeat the articles' text, which is then not lost.
        loaded.account.text_left_out.add(bytes / 2, skipped.clone());
        loaded.account.skipped.push(skipped);
    }
}
