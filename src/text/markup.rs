//! HTML tags and entities removed from text, leaving plain text that only resembles them as it is.

mod fragment;
pub(crate) mod page;
mod tags;

use std::borrow::Cow;

use memchr::{memchr3, memchr3_iter};

use page::Page;
use tags::{Closed, is_entity, is_tag};

/// Feeds often escape their HTML twice.
const PASSES: usize = 3;

const ESCAPE: u8 = 0x1B;

/// The text without tags, scripts, entities and colour codes.
/// Of a whole page, only its headline and its article are kept.
pub(crate) fn plain_text(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..PASSES {
        match strip(&text) {
            Some(stripped) if stripped != text => text = stripped.into(),
            _ => break,
        }
    }
    text
}

/// One layer of markup removed, or `None` if there is none.
fn strip(text: &str) -> Option<String> {
    let bytes = text.as_bytes();
    let first = memchr3(b'<', b'&', ESCAPE, bytes)?;
    if let Some(span) = page::find(text)
        && let Ok(page) = Page::read(&text[span.clone()])
    {
        let (before, after) = (text[..span.start].trim(), text[span.end..].trim());
        return Some(
            [before, &page.text, after].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"),
        );
    }
    let closed = Closed::find(&text[first..]);
    let is_markup = |at: usize| match bytes[at] {
        b'&' => is_entity(&bytes[at + 1..]),
        ESCAPE => colour_code(&bytes[at..]) > 0,
        _ => is_tag(&text[at + 1..], &closed),
    };
    if !memchr3_iter(b'<', b'&', ESCAPE, bytes).any(is_markup) {
        return None;
    }
    // A browser would take `x<y` for a tag and `R&section` for an entity, so those are escaped first.
    let (mut html, mut copied, mut needs_parser) = (String::with_capacity(text.len()), 0, false);
    for at in memchr3_iter(b'<', b'&', ESCAPE, bytes) {
        let (replacement, length) = match &bytes[at..] {
            // Many scraped articles hold no other markup, and are then spared the parser.
            [b'&', b'n', b'b', b's', b'p', rest @ ..] => (" ", 5 + usize::from(rest.starts_with(b";"))),
            code @ [ESCAPE, ..] => ("", colour_code(code)),
            _ if is_markup(at) => {
                needs_parser = true;
                continue;
            }
            [b'&', ..] => ("&amp;", 1),
            _ => ("&lt;", 1),
        };
        needs_parser |= replacement.starts_with('&');
        html.extend([&text[copied..at], replacement]);
        copied = at + length;
    }
    html.push_str(&text[copied..]);
    if !needs_parser {
        return Some(html);
    }

    Some(fragment::text(&html, &closed))
}

/// The length of a terminal's `ESC [ … m`, or of the `ESC [ K` that grep adds to it. Other escapes have 0.
fn colour_code(bytes: &[u8]) -> usize {
    let [ESCAPE, b'[', rest @ ..] = bytes else { return 0 };
    let numbers = rest.iter().take_while(|byte| matches!(byte, b'0'..=b';')).count();
    if matches!(rest.get(numbers), Some(b'm' | b'K')) { numbers + 3 } else { 0 }
}

#[cfg(test)]
mod tests;
