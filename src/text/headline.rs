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
    let kept = &line[..end];
    let mut headline = String::with_capacity(end + '…'.len_utf8());
    if writing == Writing::SpacedChinese {
        for word in kept.split_whitespace() {
            // The spaces were put there for machines; only those between Latin words are the writer's.
            let is_latin = |letter: char| letter < '\u{2000}' && letter.is_alphanumeric();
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
