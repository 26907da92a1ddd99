//! Text → words → terms.
//!
//! Splitting knows no language, so the language can be chosen once the whole corpus is split.

mod headline;
mod language;
pub(crate) mod markup;
mod split;
mod terms;
mod unspaced;

use std::borrow::Cow;

pub(crate) use headline::openings;
pub use language::Language;
pub(crate) use split::{Edges, Splitter, WordSink};
pub(crate) use terms::{TermRules, Terms};

/// NFKC, which makes ＮＢＡ and NBA, or a decomposed é and a composed one, the same.
pub(crate) fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(text)
}
