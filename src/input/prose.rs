//! How much running text a cell holds.

use crate::text::markup::plain_text;

/// Words from which a cell is prose, as a headline is and a name is not.
pub(super) const PROSE: usize = 4;
/// Words from which it is more than a headline.
pub(super) const LONG_PROSE: usize = 25;

/// A longer cell is judged by this many bytes at its start.
const COUNTED: usize = 1000;

/// About how many words there are. Numbers, addresses, markup and serialised objects are none.
pub(super) fn words(cell: &str) -> usize {
    let text = plain_text(cell.trim());
    if text.starts_with('{') || text.starts_with("[{") {
        return 0;
    }
    let start = &text[..text.floor_char_boundary(COUNTED)];
    // Scripts with no spaces take about two characters for a word.
    let is_unspaced = |c: &char| matches!(c, '\u{e00}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}');
    let is_word = |token: &str| token.chars().filter(|c| c.is_alphabetic()).count() * 2 >= token.chars().count();
    let halves = |token: &str| match token.chars().filter(is_unspaced).count() {
        _ if token.starts_with("http") => 0,
        0 => 2 * usize::from(is_word(token)),
        characters => characters.max(2),
    };
    start.split_whitespace().map(halves).sum::<usize>() * text.len() / (2 * start.len()).max(1)
}
