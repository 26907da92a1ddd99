//! Text → words → terms.
//!
//! Splitting knows no language, so the language can be chosen once the whole corpus is split.

mod edges;
mod headline;
mod language;
pub(crate) mod markup;
mod split;
mod terms;
mod unspaced;

use std::borrow::Cow;

pub(crate) use edges::Edges;
pub(crate) use headline::openings;
pub use language::Language;
pub(crate) use split::{Splitter, WordSink};
pub(crate) use terms::{TermRules, Terms};
use unspaced::starts_common_han;

/// NFKC, which makes ＮＢＡ and NBA, or a decomposed é and a composed one, the same.
pub(crate) fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    // Common Han characters neither change nor combine, so only what lies between them is passed on.
    let normalizer = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc();
    let (bytes, mut normal, mut done) = (text.as_bytes(), String::with_capacity(text.len()), 0);
    while let Some(odd) = find_odd_character(&bytes[done..]).map(|at| done + at) {
        // The letter before may take an accent.
        let start = odd - usize::from(odd > done && bytes[odd - 1].is_ascii());
        let end = bytes[odd..].iter().position(|&byte| starts_common_han(byte)).map_or(text.len(), |at| odd + at);
        normal.push_str(&text[done..start]);
        normalizer.normalize_to(&text[start..end], &mut normal).expect("a string takes any text");
        done = end;
    }
    Cow::Owned(normal + &text[done..])
}

/// The first character that is neither ASCII nor common Han.
fn find_odd_character(bytes: &[u8]) -> Option<usize> {
    let is_odd = |&byte: &u8| (byte >= 0xC0) & !starts_common_han(byte);
    let plain = bytes
        .as_chunks::<16>()
        .0
        .iter()
        .take_while(|chunk| !chunk.iter().fold(false, |any, byte| any | is_odd(byte)))
        .count()
        * 16;
    bytes[plain..].iter().position(is_odd).map(|at| plain + at)
}
