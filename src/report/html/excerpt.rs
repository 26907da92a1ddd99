//! The opening of an article, without its headline, boilerplate or mail headers.

use crate::features::vocabulary::Tokens;
use crate::report::printable;
use crate::text::{Writing, as_written};

/// At most `length` characters of the plain `text`, and then an ellipsis if there is more.
pub(super) fn excerpt(text: &str, tokens: &Tokens, headline: &str, length: usize) -> String {
    let mut lines = counted_lines(text, tokens).peekable();
    let letters = |line: &str| line.chars().filter(|letter| !letter.is_whitespace()).collect::<String>();
    let is_headline = |line: &str| letters(line) == letters(headline);
    if text.lines().take(12).any(|line| line.strip_prefix("Subject: ").is_some_and(is_headline)) {
        while lines.next_if(|&(line, _)| !line.trim().is_empty()).is_some() {}
    }
    let mut lines = lines.filter_map(|(line, counts)| counts.then_some(line)).peekable();
    // A headline may have lost its ending, such as the outlet's name.
    lines.next_if(|line| letters(line).starts_with(&letters(headline)) && !headline.is_empty());

    // Spaces may yet be taken out, so more is gathered than is kept.
    let (mut opening, mut letters) = (String::new(), 0);
    for word in lines.flat_map(str::split_whitespace) {
        if letters > length {
            break;
        }
        letters += word.chars().count();
        opening.extend([if opening.is_empty() { "" } else { " " }, word]);
    }
    cut(&printable(&as_written(&opening, Writing::of(text))), length)
}

/// Each line, and whether any word was read in it. The tokens' own text is normalised, but has the same lines.
fn counted_lines<'a>(text: &'a str, tokens: &'a Tokens) -> impl Iterator<Item = (&'a str, bool)> {
    let mut end = 0;
    text.split('\n').zip(tokens.text.split('\n')).map(move |(line, normal)| {
        let start = end;
        end += normal.len() + 1;
        let next = tokens.words.partition_point(|word| word.span.start < start);
        (line, tokens.words.get(next).is_some_and(|word| word.span.start < end))
    })
}

/// Ends at a space where one is near.
fn cut(text: &str, length: usize) -> String {
    /// In bytes.
    const LONGEST_DROPPED: usize = 24;
    let Some((end, next)) = text.char_indices().nth(length) else { return text.to_owned() };
    let space = text[..end].rfind(' ').filter(|&space| next != ' ' && end - space <= LONGEST_DROPPED);
    format!("{}…", &text[..space.unwrap_or(end)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_spares_words_and_counts_characters() {
        assert_eq!([11, 10, 7].map(|length| cut("one two six", length)), ["one two six", "one two…", "one two…"]);
        assert_eq!(cut("央行宣布降息", 4), "央行宣布…");
    }
}
