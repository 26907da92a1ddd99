//! Puts phrases together into short names, no two alike.

use std::fmt::Display;

use hashbrown::HashSet;

use super::phrases::{Phrase, is_unspaced};
use crate::features::Term;
use crate::support::ids::TopicId;

/// A name ends once it has this many phrases, or this many words.
const PHRASES: usize = 3;
const WORDS: usize = 4;

/// The names that are settled before a fit is described.
#[derive(Default)]
pub(crate) struct GivenNames {
    /// By topic: the user's, or one that survives a refit.
    pub names: Vec<Option<String>>,
    /// Those of topics that ended, which no new one may take.
    pub retired: Vec<String>,
}

pub(crate) struct Namer {
    given: Vec<Option<String>>,
    /// In lower case.
    taken: HashSet<String>,
}

impl Namer {
    pub fn new(GivenNames { names, retired }: GivenNames) -> Self {
        let taken = names.iter().flatten().chain(&retired).map(|name| name.to_lowercase()).collect();
        Self { given: names, taken }
    }

    /// Names from top terms alone, for topics in the order of their ids.
    pub fn name_all(top_terms: &[Vec<Term>]) -> Vec<String> {
        let mut namer = Self::new(GivenNames::default());
        let phrases = |terms: &[Term]| terms.iter().map(|top| Phrase::of_word(&top.term)).collect::<Vec<_>>();
        top_terms.iter().enumerate().map(|(id, terms)| namer.name(&phrases(terms), id)).collect()
    }

    pub(super) fn name_topic(&mut self, id: TopicId, phrases: &[Phrase]) -> String {
        self.given.get_mut(id.index()).and_then(Option::take).unwrap_or_else(|| self.name(phrases, id.0))
    }

    /// `phrases` are the best first. The number serves if they give no name that is still free.
    pub(super) fn name(&mut self, phrases: &[Phrase], number: impl Display) -> String {
        let mut chosen: Vec<&Phrase> = Vec::new();
        for phrase in phrases {
            if chosen.iter().any(|other| other.overlaps(phrase)) {
                continue;
            }
            chosen.push(phrase);
            let words: usize = chosen.iter().map(|phrase| phrase.words.len()).sum();
            if (chosen.len() >= PHRASES || words >= WORDS) && self.taken.insert(joined(&chosen).to_lowercase()) {
                return joined(&chosen);
            }
        }
        let mut name =
            if chosen.is_empty() { format!("Topic {number}") } else { joined(&chosen[..chosen.len().min(PHRASES)]) };
        while !self.taken.insert(name.to_lowercase()) {
            name += &format!(" ({number})");
        }
        name
    }
}

/// Whether a topic's name has one of its leading `terms`, with at least half the weight of the first.
pub(crate) fn describes(name: &str, terms: &[Term]) -> bool {
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = Phrase { text: name.to_owned(), words: words.map(str::to_lowercase).collect() };
    let mut leading = terms.iter().take_while(|term| 2.0 * term.weight >= terms[0].weight);
    terms.is_empty() || leading.any(|term| name.overlaps(&Phrase::of_word(&term.term)))
}

fn joined(phrases: &[&Phrase]) -> String {
    let texts: Vec<&str> = phrases.iter().map(|phrase| phrase.text.as_str()).collect();
    let unspaced = texts.iter().filter(|text| text.contains(is_unspaced)).count();
    texts.join(if 2 * unspaced >= texts.len() { "、" } else { ", " })
}
