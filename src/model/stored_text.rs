//! A vocabulary in format 2.

use safetensors::tensor::SafeTensors;
use serde::{Deserialize, Serialize};

use super::stored::{Flaw, require};
use crate::features::vocabulary::{Boilerplate, Strings, Vocabulary};
use crate::text::{RULES_VERSION, StopList, TermRules};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredText {
    /// Which text rules made the terms.
    rules: u32,
    languages: Vec<String>,
    stop_lists: Vec<StoredStopList>,
    stop_words: Vec<String>,
    stop_phrases: Vec<String>,
    counts_characters: bool,
    boilerplate: Vec<StoredLine>,
}

#[derive(Serialize, Deserialize)]
struct StoredStopList {
    language: String,
    words: Vec<String>,
    markers: Vec<String>,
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
        let TermRules { languages, stop_lists, stop_words, stop_phrases, counts_characters } = vocabulary.rules.clone();
        let list = |StopList { language, words, markers }| StoredStopList { language, words, markers };
        let stop_lists = stop_lists.into_iter().map(list).collect();
        let line = |ignored: &Boilerplate| StoredLine { line: ignored.line.clone(), documents: ignored.documents };
        let boilerplate = vocabulary.boilerplate.iter().map(line).collect();
        let lines = |strings: &Strings| strings.iter().collect::<Vec<_>>().join("\n").into_bytes();
        let tensors = vec![("stems", lines(&vocabulary.stems)), ("words", lines(&vocabulary.words))];
        (
            Self {
                rules: RULES_VERSION,
                languages,
                stop_lists,
                stop_words,
                stop_phrases,
                counts_characters,
                boilerplate,
            },
            tensors,
        )
    }

    pub fn vocabulary(self, tensors: &SafeTensors, width: usize, user_dict: Vec<String>) -> Result<Vocabulary, Flaw> {
        let Self { rules, languages, stop_lists, stop_words, stop_phrases, counts_characters, boilerplate } = self;
        require(rules <= RULES_VERSION, "its terms were made by later text rules; upgrade newsclust")?;
        let (stems, words) = stems_and_words(tensors, width)?;
        let list = |StoredStopList { language, words, markers }| StopList { language, words, markers };
        let stop_lists = stop_lists.into_iter().map(list).collect();
        let rules = TermRules { languages, stop_lists, stop_words, stop_phrases, counts_characters };
        Ok(Vocabulary { rules, user_dict, boilerplate: StoredLine::boilerplate(boilerplate), stems, words })
    }
}

#[cfg(test)]
#[test]
fn terms_made_by_later_text_rules_are_refused() {
    let (stems, words) = (["bank"].into_iter().collect(), ["banks"].into_iter().collect());
    let vocabulary =
        Vocabulary { rules: TermRules::default(), user_dict: Vec::new(), boilerplate: Vec::new(), stems, words };
    let later = StoredText { rules: RULES_VERSION + 1, ..StoredText::of(&vocabulary).0 };
    let no_tensors = SafeTensors::deserialize(b"\x02\0\0\0\0\0\0\0{}").unwrap();
    assert!(later.vocabulary(&no_tensors, 1, Vec::new()).unwrap_err().to_string().contains("upgrade"));
}
