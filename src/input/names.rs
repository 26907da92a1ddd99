//! The names that columns usually have.

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::options::ReadOptions;

/// What a column is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Title,
    Body,
    Summary,
    Label,
    Id,
    Date,
    Source,
    Url,
    /// Words beside the article, which are never taken for its text.
    Aside,
}

/// Best first, in the form that `fold` gives.
const USUAL: [(Role, &str); 9] = [
    (
        Role::Title,
        "title headline heading headlinetext webtitle contenttitle articletitle newstitle 标题 新闻标题 標題 题目 タイトル 見出し \
         titel titre título titulo titolo заголовок",
    ),
    (
        Role::Body,
        "text content body fulltext articletext articlebody articlecontent bodytext maintext newstext article story 正文 \
         内容 文本 新闻内容 新闻正文 文章内容 內容 內文 本文 texte texto testo inhalt contenu contenido текст contenttext \
         contenthtml",
    ),
    (Role::Summary, "description shortdescription summary abstract snippet excerpt 摘要 简介"),
    (
        Role::Label,
        "label category class topic section labels categories classindex target sectionname 类别 分类 标签 類別 栏目 分類 \
         频道 カテゴリ kategorie catégorie categoría categoria категория",
    ),
    (Role::Id, "id docid documentid articleid newsid uuid guid docno 编号 序号 編號"),
    (
        Role::Date,
        "date published publishedat pubdate publishdate publisheddate publicationdate datepublished datepublish \
         webpublicationdate publishtime publishedtime publishedon pubtime postdate posted datetime dategmt createdat \
         created timestamp seendate time 日期 发布时间 发布日期 时间 發布時間 發佈時間 發布日期 時間 日付 datum fecha дата",
    ),
    (
        Role::Source,
        "source sourcename publisher publication outlet newspaper medianame sitename site sourcedomain domain sourceid \
         来源 媒体 來源 媒體 quelle fuente источник",
    ),
    (Role::Url, "url link weburl articleurl permalink sourceurl href uri 链接 网址 連結 網址"),
    (
        Role::Aside,
        "comments comment replies related relatedarticles keywords tags author authors byline entities links images \
         media multimedia copyright 评论 評論 关键词 關鍵字 作者",
    ),
];

/// An object with a longer dotted name, in bytes, is one cell.
pub(super) const LONGEST_PATH: usize = 200;

/// Objects that merely hold a record's fields, as in `fields.bodyText`.
const HOLDERS: &str =
    "fields _source data attributes properties article content item doc document node post meta metadata";
/// Fields that merely hold an object's value, as in `source.name`.
const VALUES: &str = "name title main rendered text value href $date $oid";
/// Lists that hold a file's records.
const LISTS: &str =
    "items articles entries posts stories news results data docs documents records rows list hits texts";
/// Lists that hold one article's parts.
const PARTS: &str = "paragraphs sections blocks sentences";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|usual| usual.eq_ignore_ascii_case(name))
}

/// A column name without its letter case, spaces and punctuation.
pub(super) fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The role that a name usually has, and its rank among that role's names.
pub(super) fn usual(name: &str) -> Option<(Role, usize)> {
    static ROLES: LazyLock<HashMap<&str, (Role, usize)>> = LazyLock::new(|| {
        let ranked =
            |(role, names): (Role, &'static str)| names.split(' ').zip(0..).map(move |(n, at)| (n, (role, at)));
        USUAL.into_iter().flat_map(ranked).collect()
    });
    let find = |name: &str| ROLES.get(&*fold(name)).copied();
    if name.len() > LONGEST_PATH {
        return None;
    }
    let Some((outer, _)) = name.split_once('.') else { return find(name) };
    let unheld =
        std::iter::successors(Some(name), |name| Some(name.split_once('.').filter(|(a, _)| is_among(HOLDERS, a))?.1));
    let of_value = |name: &str| find(name.rsplit_once('.').filter(|(_, last)| is_among(VALUES, last))?.0);
    let aside = || find(outer).filter(|&(role, _)| role == Role::Aside);
    unheld.clone().find_map(find).or_else(|| unheld.clone().find_map(of_value)).or_else(aside)
}

pub(super) fn role(name: &str) -> Option<Role> {
    usual(name).map(|(role, _)| role)
}

/// Whether a name is usual for a title, a body or a summary.
pub(super) fn is_text_name(name: &str) -> bool {
    matches!(role(name), Some(Role::Title | Role::Body | Role::Summary))
}

/// Whether a cell is a usual column name, or one that the options give.
pub(super) fn is_column_name(cell: &str, options: &ReadOptions) -> bool {
    role(cell).is_some() || is_given(cell, options)
}

/// Whether an option names this column, and not by its position.
pub(super) fn is_given(name: &str, options: &ReadOptions) -> bool {
    let lists = options.text_column.as_deref().into_iter().chain(options.given_columns().map(|(_, list)| list));
    let mut given = lists.flat_map(|list| list.split(',').chain([list]));
    given.any(|given| given.trim().parse::<usize>().is_err() && !given.is_empty() && fold(given) == fold(name))
}

pub(super) fn is_parts_name(name: &str) -> bool {
    name.rsplit('.').next().is_some_and(|last| is_among(PARTS, last))
}

pub(super) fn is_list_name(name: &str) -> bool {
    is_among(LISTS, &fold(name))
}

/// The columns that lie within the one at `at`, which they follow: `source.id` and `source.name` within `source`.
pub(super) fn within(names: &[String], at: usize) -> &[String] {
    let is_within = |name: &&String| name.strip_prefix(&names[at]).is_some_and(|rest| rest.starts_with('.'));
    &names[at + 1..][..names[at + 1..].iter().take_while(is_within).count()]
}

/// Each column's usual role and rank. An object gives its own up to a field within it that has one.
pub(super) fn roles(names: &[String]) -> Vec<Option<(Role, usize)>> {
    let has_role = |name: &String| role(name).is_some();
    (0..names.len()).map(|at| usual(&names[at]).filter(|_| !within(names, at).iter().any(has_role))).collect()
}

/// The names of a table without a header.
pub(super) fn numbered(width: usize) -> Vec<String> {
    (1..=width).map(|column| column.to_string()).collect()
}

/// The column that a user means by a name or by a position from 1.
pub(super) fn find(wanted: &str, names: &[String]) -> Option<usize> {
    let (position, loose) = (wanted.trim().parse::<usize>().ok().and_then(|at| at.checked_sub(1)), fold(wanted));
    (position.filter(|&column| column < names.len()))
        .or_else(|| names.iter().position(|name| name == wanted.trim()))
        .or_else(|| names.iter().position(|name| !loose.is_empty() && fold(name) == loose))
}

/// The names in a list with commas, unless all of it is one column's name.
pub(super) fn split<'a>(list: &'a str, names: &[String]) -> Vec<&'a str> {
    if names.iter().any(|name| name == list) { vec![list] } else { list.split(',').collect() }
}
