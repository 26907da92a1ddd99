//! The lines that could stand for a document in a report.

use super::unspaced::Writing;

const MOST_CHARACTERS: usize = 120;

/// The first lines that hold a word, each also shortened. A mail's subject comes before them.
pub(crate) fn openings(text: &str, writing: Writing) -> impl Iterator<Item = (&str, String)> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    let lines = ends.scan(0, |start, end| Some(text[std::mem::replace(start, end + 1)..end].trim()));
    let lines = lines.filter(|line| line.chars().any(char::is_alphanumeric));
    let is_mail = text.bytes().take(30).find(|&byte| !byte.is_ascii_alphabetic() && byte != b'-') == Some(b':');
    let subject = lines.clone().take(if is_mail { 12 } else { 0 }).find_map(|line| line.strip_prefix("Subject: "));
    subject.into_iter().chain(lines).map(move |line| (line, shorten(line, writing)))
}

fn shorten(line: &str, writing: Writing) -> String {
    let end = line.char_indices().nth(MOST_CHARACTERS).map_or(line.len(), |(end, _)| end);
    as_written(&line[..end], writing) + if end < line.len() { "…" } else { "" }
}

/// The text without the spaces that were put into Chinese for machines. Only those between Latin words are the writer's.
pub(crate) fn as_written(text: &str, writing: Writing) -> String {
    if writing != Writing::SpacedChinese {
        return text.to_owned();
    }
    let is_latin = |letter: char| letter < '\u{2000}' && letter.is_alphanumeric();
    let mut written = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if written.ends_with(is_latin) && word.starts_with(is_latin) {
            written.push(' ');
        }
        written.push_str(word);
    }
    written
}
