//! Files with one item on each line: words, labels and cluster numbers.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::columns::clean_label;
use super::error::{MAX_DOCUMENT, MAX_LIST, Problem, ReadError, excerpt};
use super::names::{Role, role};
use super::options::ReadOptions;
use super::stream::{Stream, text_of};

/// Reads stop words, separated by line ends, spaces or commas, and phrases in double quotes.
/// `#` at the start of a line, or `|`, begins a comment.
pub fn read_words(path: &Path, options: &ReadOptions) -> Result<Vec<String>, ReadError> {
    let text = read_text(path, options.charset()?, MAX_DOCUMENT)?;
    let lines = entries(&text).filter_map(|line| line.split('|').next());
    Ok(distinct(lines.flat_map(words_and_phrases).map(|word| word.trim_matches(['[', ']']).trim())))
}

/// What stands between two double quotes is one phrase.
fn words_and_phrases(line: &str) -> impl Iterator<Item = &str> {
    const QUOTES: [char; 3] = ['"', '“', '”'];
    let quotes = line.matches(QUOTES).count();
    line.split(QUOTES).enumerate().flat_map(move |(at, part)| {
        let is_quoted = at % 2 == 1 && at < quotes;
        part.split(move |letter: char| !is_quoted && (letter.is_whitespace() || ",;，；、".contains(letter)))
    })
}

/// Reads a user dictionary: a word on each line, which jieba's frequency and tag may follow.
pub fn read_dictionary(path: &Path, options: &ReadOptions) -> Result<Vec<String>, ReadError> {
    let text = read_text(path, options.charset()?, MAX_DOCUMENT)?;
    Ok(distinct(entries(&text).map(|line| {
        let is_tag = |tag: &str| tag.len() <= 4 && tag.bytes().all(|byte| byte.is_ascii_lowercase());
        let is_frequency = |count: &str| count.bytes().all(|byte| byte.is_ascii_digit());
        without_last(without_last(line, is_tag), is_frequency)
    })))
}

/// Reads one label for each of `rows` rows. A blank line stands for a row with no label.
pub fn read_labels(path: &Path, options: &ReadOptions, rows: usize) -> Result<Vec<Option<String>>, ReadError> {
    let text = read_text(path, options.charset()?, MAX_LIST)?;
    let labels = |text| str::lines(text).map(|line| unquote(line.trim()));
    let below_header =
        text.split_once('\n').filter(|(first, _)| role(first) == Some(Role::Label)).map(|(_, rest)| rest);
    for text in below_header.into_iter().chain([&*text]) {
        // Blank lines are stray if there are just enough labels without them.
        let found = if labels(text).filter(|label| !label.is_empty()).count() == rows {
            labels(text).filter_map(clean_label).map(Some).collect()
        } else if labels(text).count() >= rows && labels(text).skip(rows).all(str::is_empty) {
            labels(text).take(rows).map(clean_label).collect()
        } else {
            continue;
        };
        return Ok(found);
    }
    Err(Problem::LabelCount { labels: text.trim_end().lines().count(), rows }.of(path))
}

/// Reads one cluster number per line, where -1 or `null` stands for none.
pub fn read_start(path: &Path) -> Result<Vec<Option<u32>>, ReadError> {
    let text = read_text(path, UTF_8, MAX_LIST)?;
    let lines = (1..).zip(text.lines()).map(|(line, value)| (line, unquote(value.trim())));
    let lines =
        lines.filter(|&(line, value)| !(value.is_empty() || line == 1 && value.eq_ignore_ascii_case("cluster")));
    lines
        // NumPy's savetxt writes whole numbers as 1.000e+00.
        .map(|(line, value)| match value.parse::<f64>() {
            Ok(-1.0) => Ok(None),
            Ok(number) if f64::from(number as u32) == number => Ok(Some(number as u32)),
            _ if value.eq_ignore_ascii_case("null") => Ok(None),
            _ => Err(Problem::ClusterNumber(excerpt(value.as_bytes())).at(path, line)),
        })
        .collect()
}

/// Reads a topics file as it is written. Those that newsclust saves are in UTF-8, whatever the corpus is in.
pub fn read_topics_text(path: &Path, options: &ReadOptions) -> Result<String, ReadError> {
    match read_text(path, UTF_8, MAX_DOCUMENT) {
        Err(_) if options.encoding.is_some() => read_text(path, options.charset()?, MAX_DOCUMENT),
        text => text,
    }
}

/// A whole file, with `\n` for every kind of line end.
fn read_text(path: &Path, encoding: &'static Encoding, limit: usize) -> Result<String, ReadError> {
    let mut input = Stream::open(path, encoding)?;
    match text_of(input.whole(limit, "this list")?, encoding) {
        (_, true) => Err(Problem::Encoding(encoding.name()).of(path)),
        (text, _) if text.contains('\r') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        (text, _) => Ok(text.into_owned()),
    }
}

fn entries(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.starts_with('#'))
}

fn distinct<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = hashbrown::HashSet::new();
    words.filter(|word| !word.is_empty() && seen.insert(*word)).map(String::from).collect()
}

fn without_last(line: &str, unwanted: impl Fn(&str) -> bool) -> &str {
    line.rsplit_once(char::is_whitespace).filter(|(_, last)| unwanted(last)).map_or(line, |(rest, _)| rest.trim_end())
}

fn unquote(text: &str) -> &str {
    text.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).map_or(text, str::trim)
}
