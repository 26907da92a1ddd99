//! A vocabulary in format 2.

use safetensors::tensor::SafeTensors;
use serde::{Deserialize, Serialize};

use super::stored::{Flaw, require};
use crate::features::vocabulary::{Boilerplate, Strings, Vocabulary};
use crate::text::TermRules;

const RULES_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredText {
    /// Which text rules made the terms.
    rules: u32,
    languages: Vec<String>,
    stop_words: Vec<String>,
    boilerplate: Vec<StoredLine>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredLine {
    line: String,
    documents: usize,
}

impl StoredLine {
    pub fn boilerplate(lines: Vec<Self>) -> Vec<Boilerplate> {
        lines.into_iter().map(|Self { line, documents }| Boilerplate { line, documents }).collect()
    }
}

/// The stems and the words, of which there must be one for each of `width` columns.
pub(super) fn stems_and_words(tensors: &SafeTensors, width: usize) -> Result<(Strings, Strings), Flaw> {
    let strings = |name| Ok::<Strings, Flaw>(str::from_utf8(tensors.tensor(name)?.data())?.split('\n').collect());
    let (stems, words) = (strings("stems")?, strings("words")?);
    require(stems.len() == width && words.len() == width, "its lists of terms differ in length")?;
    Ok((stems, words))
}

impl StoredText {
    /// Its part of the header, and its tensors of bytes.
    pub fn of(vocabulary: &Vocabulary) -> (Self, Vec<(&'static str, Vec<u8>)>) {
        let TermRules { languages, stop_words } = vocabulary.rules.clone();
        let line = |ignored: &Boilerplate| StoredLine { line: ignored.line.clone(), documents: ignored.documents };
        let boilerplate = vocabulary.boilerplate.iter().map(line).collect();
        let lines = |strings: &Strings| strings.iter().collect::<Vec<_>>().join("\n").into_bytes();
        let tensors = vec![("stems", lines(&vocabulary.stems)), ("words", lines(&vocabulary.words))];
        (Self { rules: RULES_VERSION, languages, stop_words, boilerplate }, tensors)
    }

    pub fn vocabulary(self, tensors: &SafeTensors, width: usize, user_dict: Vec<String>) -> Result<Vocabulary, Flaw> {
        require(self.rules == RULES_VERSION, "its terms were made by later text rules; upgrade newsclust")?;
        let (stems, words) = stems_and_words(tensors, width)?;
        let rules = TermRules { languages: self.languages, stop_words: self.stop_words };
        Ok(Vocabulary { rules, user_dict, boilerplate: StoredLine::boilerplate(self.boilerplate), stems, words })
    }
}
