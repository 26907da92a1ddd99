//! Which columns hold the text, the label and the id.

use super::error::list;
use super::{LabelSource, Problem, ReadOptions};

// Usual names, best first, in the form that `fold` gives.
const BODY: &str = "text content body fulltext articletext articlebody articlecontent bodytext maintext newstext article \
    story 正文 内容 文本 新闻内容 新闻正文 文章内容 內容 內文 本文 texte texto testo inhalt contenu contenido текст \
    contenttext contenthtml";
const SUMMARY: &str = "description shortdescription summary abstract snippet 摘要 简介";
const TITLE: &str = "title headline heading headlinetext 标题 新闻标题 標題 题目 タイトル 見出し titel titre título titulo titolo заголовок";
const LABEL: &str = "label category class topic section labels categories classindex target 类别 分类 标签 類別 分類 栏目 频道 \
    カテゴリ kategorie catégorie categoría categoria категория";
const ID: &str = "id docid documentid articleid newsid uuid guid 编号 序号 編號";
const RECORDS: &str = "items articles entries posts stories news results data docs documents records rows list";

/// A column name without its letter case, spaces and punctuation.
fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_label_name(name: &str) -> bool {
    usual(LABEL, &[fold(name)]).is_some()
}

/// Whether an object with these fields has a whole text, as against only a title or a summary.
pub(super) fn has_body(fields: &[String]) -> bool {
    usual(BODY, &fields.iter().map(|name| fold(name)).collect::<Vec<_>>()).is_some()
}

/// Whether a list of objects with these fields holds articles, rather than one article's comments or pictures.
pub(super) fn lists_articles(list: &str, fields: &[String]) -> bool {
    let has_title = fields.iter().any(|name| usual(TITLE, &[fold(name)]).is_some());
    usual(RECORDS, &[fold(list)]).is_some() || (has_title && has_body(fields))
}

/// Whether a cell is a usual column name, or one that the options give.
pub(super) fn is_column_name(cell: &str, options: &ReadOptions) -> bool {
    let name = [fold(cell)];
    let given = [&options.text_column, &options.label_column, &options.id_column].into_iter().flatten();
    let mut given = given.flat_map(|names| names.split(',')).filter(|name| position(name).is_none());
    [BODY, SUMMARY, TITLE, LABEL, ID].iter().any(|names| usual(names, &name).is_some())
        || (!name[0].is_empty() && given.any(|given| fold(given) == name[0]))
}

/// The names of a table without a header.
pub(super) fn numbered(width: usize) -> Vec<String> {
    (1..=width).map(|column| column.to_string()).collect()
}

/// A label as it is compared, or none for a blank.
pub(super) fn clean_label(cell: &str) -> Option<String> {
    let label = cell.trim();
    // A column of whole numbers turns into 1.0, 2.0 when it passes through a data frame.
    let label = label.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(label);
    (!label.is_empty()).then(|| label.to_owned())
}

/// Positions of the columns in use.
#[derive(Default)]
pub(super) struct Columns {
    pub text: Vec<usize>,
    pub label: Option<usize>,
    pub id: Option<usize>,
}

impl Columns {
    /// The columns that the options or the usual names point to, and a problem if an option points to none.
    pub fn choose(names: &[String], options: &ReadOptions) -> (Self, Option<Problem>) {
        let mut folded: Vec<_> = names.iter().map(|name| fold(name)).collect();
        let mut missing = None;
        let mut find = |flag, name: &str| {
            let found = named(name, names, &folded);
            if found.is_none() && missing.is_none() {
                missing = Some(Problem::NoSuchColumn { flag, name: name.to_owned(), columns: names.to_vec() });
            }
            found
        };
        let mut text: Vec<_> = match &options.text_column {
            Some(whole) if names.contains(whole) => Vec::from_iter(find("--text-column", whole)),
            Some(parts) => parts.split(',').filter_map(|name| find("--text-column", name)).collect(),
            None => Vec::new(),
        };
        let mut label = options.label_column.as_ref().and_then(|name| find("--label-column", name));
        let mut id = options.id_column.as_ref().and_then(|name| find("--id-column", name));

        // A column that was given one role is not guessed into another.
        text.iter().chain(&label).chain(&id).for_each(|&column| folded[column].clear());
        if options.text_column.is_none() {
            text.extend(usual(TITLE, &folded));
            text.extend(usual(BODY, &folded).or_else(|| usual(SUMMARY, &folded)));
        }
        if options.label_column.is_none() && options.labels_from == LabelSource::Auto {
            label = usual(LABEL, &folded);
        }
        if options.id_column.is_none() {
            id = usual(ID, &folded);
        }
        (Self { text, label, id }, missing)
    }

    /// A sentence for the report, such as `Text from "title", "body"; labels from "topic".`
    pub fn describe(&self, names: &[String]) -> String {
        let roles = [("Text", &self.text[..]), ("labels", self.label.as_slice()), ("ids", self.id.as_slice())];
        let parts = roles.iter().filter(|(_, columns)| !columns.is_empty()).map(|(role, columns)| {
            let names: Vec<_> = columns.iter().map(|&column| names[column].clone()).collect();
            format!("{role} from column{} {}", if names.len() > 1 { "s" } else { "" }, list(&names))
        });
        parts.collect::<Vec<_>>().join("; ") + "."
    }
}

fn usual(names: &str, folded: &[String]) -> Option<usize> {
    names.split(' ').find_map(|name| folded.iter().position(|column| column == name))
}

fn position(name: &str) -> Option<usize> {
    name.trim().parse::<usize>().ok()?.checked_sub(1)
}

fn named(name: &str, names: &[String], folded: &[String]) -> Option<usize> {
    let loose = fold(name);
    (position(name).filter(|&column| column < names.len()))
        .or_else(|| names.iter().position(|column| column == name.trim()))
        .or_else(|| folded.iter().position(|column| *column == loose && !loose.is_empty()))
}
