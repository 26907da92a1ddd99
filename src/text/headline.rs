//! The lines that could stand for a document in a report.

use super::unspaced::{Writing, is_han};

const MOST_CHARACTERS: usize = 120;

/// The first lines that hold a word, shortened. A mail's subject comes before them.
pub(crate) fn openings(text: &str) -> impl Iterator<Item = (&str, String)> {
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| line.chars().any(char::is_alphanumeric));
    let is_mail = text.split_once(": ").is_some_and(|(name, _)| name.len() < 30 && !name.contains(' '));
    let subject = lines.clone().take(if is_mail { 12 } else { 0 }).find_map(|line| line.strip_prefix("Subject: "));
    subject.into_iter().chain(lines).map(move |line| (line, shorten(line, text)))
}

fn shorten(line: &str, text: &str) -> String {
    let end = line.char_indices().nth(MOST_CHARACTERS).map_or(line.len(), |(end, _)| end);
    let kept = &line[..end];
    let mut headline = String::with_capacity(end + '…'.len_utf8());
    if !kept.is_ascii() && Writing::of(text) == Writing::SpacedChinese {
        for word in kept.split_whitespace() {
            // The spaces were put there for machines; only those between Latin words are the writer's.
            let is_latin = |letter: char| letter.is_alphanumeric() && !is_han(letter);
            if headline.ends_with(is_latin) && word.starts_with(is_latin) {
                headline.push(' ');
            }
            headline.push_str(word);
        }
    } else {
        headline.push_str(kept);
    }
    if end < line.len() {
        headline.push('…');
    }
    headline
}
