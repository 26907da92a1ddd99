//! Numbers and users' text, as every report for people shows them.

use std::borrow::Cow;

use crate::features::Term;
use crate::kmeans::StopReason;

/// The text with a space for each character that could drive a terminal or reorder a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(is_command) { text.replace(is_command, " ").into() } else { text.into() }
}

pub(super) fn is_command(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// 12345 as "12,345".
pub(crate) fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// "1 file", "1,200 files".
pub(crate) fn counted(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", grouped(number)),
        (_, None) => format!("{} {noun}s", grouped(number)),
    }
}

/// Three decimals where they mean something, else scientific notation.
pub(crate) fn decimal(value: f64) -> String {
    if value == 0.0 || (1e-2..1e12).contains(&value.abs()) { format!("{value:.3}") } else { format!("{value:.3e}") }
}

/// The first `most` terms, with commas between them.
pub(crate) fn listed(terms: &[Term], most: usize) -> String {
    terms.iter().take(most).map(|top| printable(&top.term)).collect::<Vec<_>>().join(", ")
}

pub(crate) fn stop_reason(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Stable => "assignments are stable",
        StopReason::Wcss => "WCSS stopped falling",
        StopReason::Movement => "centroid movement is within tolerance",
        StopReason::MaxIter => "the iteration limit was reached",
    }
}
