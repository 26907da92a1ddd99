//! The page's search index: for each term, the words that have it as their stem and the documents that hold it.
//!
//! A browser has no stemmer, so it finds a term through its words. `script/search.js` reads the index.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;

use crate::features::vocabulary::Tokens;
use crate::text::{is_han, simplified};

/// Those that JSON and HTML leave as they are. The first half end a number, and the second half go on.
const DIGITS: &str = "!#$%&'()*+,-./0123456789:;=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}";

/// In bytes. Longer words that the clustering drops are encoded data.
const LONGEST_DROPPED_WORD: usize = 24;

#[derive(Serialize)]
pub(super) struct Index {
    /// Each term's words between spaces, and then a bar: ` vote voted | war wars |`.
    words: String,
    /// For each term, the gaps between its documents' places, and then a space.
    postings: String,
    digits: &'static str,
    /// The words that the clustering passes over more often than not.
    common: BTreeSet<String>,
    /// Traditional characters, and the Simplified ones that stand for them in `words`.
    folds: BTreeMap<char, char>,
}

/// The words of some documents, as they were written.
#[derive(Default)]
pub(super) struct Words(HashMap<String, Uses>);

#[derive(Default)]
struct Uses {
    stem: Option<String>,
    /// Those in which it counts. They rise.
    documents: Vec<u32>,
    /// How often it counted, less how often it did not.
    balance: i64,
}

impl Words {
    pub fn add<'a>(&mut self, document: u32, tokens: &Tokens, stem: impl Fn(u32) -> &'a str) {
        let mut before: Option<&str> = None;
        let mut end = 0;
        for token in &tokens.words {
            let word = &tokens.text[token.span.clone()];
            match token.term {
                Some(term) => self.count(word, document, || stem(term)),
                None if word.len() > LONGEST_DROPPED_WORD => {}
                // Figures make no topic, but people look for them.
                None if word.bytes().all(|byte| byte.is_ascii_digit()) => self.count(word, document, || word),
                None => self.0.entry_ref(word).or_default().balance -= 1,
            }
            // A name that the dictionary lacks falls into pieces, differently from one sentence to the next. So a
            // lone character is also indexed together with its neighbour.
            let han = Some(word).filter(|word| token.term.is_some() && word.starts_with(is_han));
            if let Some((first, second)) = before.zip(han)
                && [first, second].iter().any(|word| word.chars().nth(1).is_none())
                && tokens.text[end..token.span.start].bytes().all(|byte| byte == b' ')
            {
                let pair: String = first.chars().next_back().into_iter().chain(second.chars().next()).collect();
                self.count(&pair, document, || simplified(&pair));
            }
            (before, end) = (han, token.span.end);
        }
    }

    fn count<S: Into<String>>(&mut self, word: &str, document: u32, stem: impl FnOnce() -> S) {
        let uses = self.0.entry_ref(word).or_default();
        uses.stem.get_or_insert_with(|| stem().into());
        uses.balance += 1;
        if uses.documents.last() != Some(&document) {
            uses.documents.push(document);
        }
    }
}

impl Index {
    pub fn of(parts: Vec<Words>) -> Self {
        let all: Vec<(String, Uses)> = parts.into_iter().flat_map(|part| part.0).collect();
        let mut all: Vec<(String, Uses)> = all.into_par_iter().map(|(word, uses)| (folded(&word), uses)).collect();

        let dropped = all.iter().filter(|(_, uses)| uses.balance < 0);
        let mut balances: HashMap<&str, i64> = dropped.map(|(word, _)| (word.as_str(), 0)).collect();
        for (word, uses) in &all {
            balances.get_mut(word.as_str()).into_iter().for_each(|balance| *balance += uses.balance);
        }
        let common = balances.into_iter().filter(|&(_, balance)| balance < 0).map(|(word, _)| word.into()).collect();

        all.retain(|(_, uses)| uses.stem.is_some());
        all.par_sort_unstable_by(|a, b| (&a.1.stem, &a.0).cmp(&(&b.1.stem, &b.0)));
        let (words, postings): (String, String) = all.par_chunk_by(|a, b| a.1.stem == b.1.stem).map(entry).unzip();
        Self { folds: folds(&words, &common), words, postings, digits: DIGITS, common }
    }
}

/// As the script folds what is typed. The dot is what İ leaves in lower case.
fn folded(word: &str) -> String {
    let lower = word.to_lowercase();
    if lower.is_ascii() { lower } else { simplified(&lower).replace(['\u{AD}', '\u{307}'], "").replace('’', "'") }
}

/// One term's part of the words and of the postings.
fn entry(uses: &[(String, Uses)]) -> (String, String) {
    let words = uses.chunk_by(|a, b| a.0 == b.0).flat_map(|same| [" ", &same[0].0]).chain([" |"]).collect();
    let mut documents: Vec<u32> = uses.iter().flat_map(|(_, uses)| &uses.documents).copied().collect();
    documents.sort();
    documents.dedup();
    (words, gaps(&documents))
}

/// Each gap has its lowest digit first.
fn gaps(documents: &[u32]) -> String {
    let (digits, base) = (DIGITS.as_bytes(), DIGITS.len() / 2);
    let (mut text, mut before) = (String::new(), 0);
    for &document in documents {
        let mut gap = (document - std::mem::replace(&mut before, document)) as usize;
        while gap >= base {
            text.push(digits[base + gap % base].into());
            gap /= base;
        }
        text.push(digits[gap].into());
    }
    text + " "
}

fn folds(words: &str, common: &BTreeSet<String>) -> BTreeMap<char, char> {
    let letters = words.chars().chain(common.iter().flat_map(|word| word.chars()));
    let known: HashSet<char> = letters.filter(|&letter| is_han(letter)).collect();
    if known.is_empty() {
        return BTreeMap::new();
    }
    let all: String = ('\u{4E00}'..='\u{9FFF}').collect();
    all.chars().zip(simplified(&all).chars()).filter(|(from, to)| from != to && known.contains(to)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_written_in_base_45() {
        // 0, then 44, then 2 + 1 × 45.
        assert_eq!((DIGITS.len(), gaps(&[0, 44, 91]).as_str()), (90, "!OR# "));
    }
}
