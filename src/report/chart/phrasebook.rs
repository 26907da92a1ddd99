//! The wording of the page and the map, in English or Chinese.
//!
//! In a phrase, `{0}` is the first value, `{rows}` and the like are the input's nouns, and `|` parts the
//! singular from the plural. The Chinese is Traditional, from which the Simplified follows.

use std::collections::BTreeMap;

use crate::analysis::Outcome;
use crate::input::InputKind;
use crate::report::wording::grouped;
use crate::text::simplified;

const ENGLISH: &str = include_str!("english.json");
const CHINESE: &str = include_str!("chinese.json");

/// Simplified text has a few characters that fold too, and Traditional text about a quarter.
const LEAST_TRADITIONAL_SHARE: f64 = 0.1;
const JUDGED_HEADLINES: usize = 500;

pub(crate) struct Phrasebook {
    pub language: &'static str,
    pub phrases: BTreeMap<String, String>,
}

impl Phrasebook {
    pub fn of(outcome: &Outcome) -> Self {
        let (language, file) = match outcome.summary.languages.first().map(String::as_str) {
            Some("zh") if is_traditional(outcome) => ("zh-Hant", CHINESE.into()),
            Some("zh") => ("zh-Hans", simplified(CHINESE)),
            _ => ("en", ENGLISH.into()),
        };
        let (topic, row) = match outcome.summary.input {
            InputKind::Corpus => ("topic", "article"),
            InputKind::Matrix => ("cluster", "document"),
            InputKind::Points => ("cluster", "point"),
        };
        let mut file = file.into_owned();
        for (slot, noun) in [("topic", topic), ("row", row)] {
            let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
            for (slot, noun) in [(slot.to_owned(), noun.to_owned()), (capital(slot), capital(noun))] {
                file = file.replace(&format!("{{{slot}}}"), &noun).replace(&format!("{{{slot}s}}"), &(noun + "s"));
            }
        }
        Self { language, phrases: serde_json::from_str(&file).expect("the phrases are built in") }
    }

    pub fn get(&self, key: &str) -> &str {
        &self.phrases[key]
    }

    /// The values must not be users' text, which could hold a slot itself.
    pub fn fill(&self, key: &str, values: &[&str]) -> String {
        let (singular, plural) = self.get(key).split_once('|').unwrap_or((self.get(key), self.get(key)));
        let phrase = if values.first() == Some(&"1") { singular } else { plural };
        (0..).zip(values).fold(phrase.to_owned(), |phrase, (at, value)| phrase.replace(&format!("{{{at}}}"), value))
    }

    pub fn count(&self, key: &str, number: usize) -> String {
        self.fill(key, &[&grouped(number)])
    }
}

fn is_traditional(outcome: &Outcome) -> bool {
    let documents = outcome.documents.iter().step_by(outcome.documents.len().div_ceil(JUDGED_HEADLINES).max(1));
    let text: String = documents.flat_map(|each| each.headline.chars()).filter(|letter| !letter.is_ascii()).collect();
    let folded = text.chars().zip(simplified(&text).chars()).filter(|(written, simple)| written != simple).count();
    folded as f64 > LEAST_TRADITIONAL_SHARE * text.chars().count() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_languages_have_the_same_phrases_with_the_same_slots() {
        let slots = |file: &str| -> Vec<(String, [bool; 4])> {
            let phrases: BTreeMap<String, String> = serde_json::from_str(file).unwrap();
            let slots = |phrase: &str| ["{0}", "{1}", "{2}", "{3}"].map(|slot| phrase.contains(slot));
            phrases.into_iter().map(|(key, phrase)| (key, slots(&phrase))).collect()
        };
        assert_eq!(slots(ENGLISH), slots(CHINESE));
    }
}
