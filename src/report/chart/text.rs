//! Users' text, made safe for markup and cut to the room that it has.

use std::fmt::{self, Write};

use unicode_width::UnicodeWidthChar;

use crate::report::printable;

/// Displays as the content of an element or a quoted attribute, in XML.
pub(crate) struct Escaped<T>(pub T);

impl<T: AsRef<str>> fmt::Display for Escaped<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0.as_ref()).chars().try_for_each(|letter| match letter {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            // XML has no way to write these.
            '\u{FFFE}' | '\u{FFFF}' => out.write_char(char::REPLACEMENT_CHARACTER),
            _ => out.write_char(letter),
        })
    }
}

/// A generous guess at a letter's width in bold sans-serif type, since the viewer chooses the font.
fn letter_ems(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | 'f' | 't' | 'r' | 'I' | ' ' | '.' | ',' | '\'' | '(' | ')' | '-' => 0.44,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 1.05,
        'a'..='z' | '0'..='9' => 0.69,
        _ if letter.width() == Some(2) => 1.05,
        _ => 0.8,
    }
}

pub(super) fn ems(text: &str) -> f64 {
    text.chars().map(letter_ems).sum()
}

/// The printable text, ending in an ellipsis if it is wider than `most_ems`.
pub(crate) fn fitted(text: &str, most_ems: f64) -> String {
    let text = printable(text);
    if ems(&text) <= most_ems {
        return text.into_owned();
    }
    let widths = text.chars().scan(letter_ems('…'), |width, letter| {
        *width += letter_ems(letter);
        (*width <= most_ems).then_some(letter)
    });
    widths.chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_reads_back_from_xml_with_only_its_illegal_characters_changed() {
        let xml = format!(r#"<a b="{0}">{0}</a>"#, Escaped("</a><!--\"&]]>研\0\u{1b}\u{ffff}"));
        let document = roxmltree::Document::parse(&xml).unwrap();
        let element = document.root_element();
        assert_eq!([element.attribute("b"), element.text()], [Some("</a><!--\"&]]>研  \u{fffd}"); 2]);
    }
}
