//! Which languages a corpus is written in.
//!
//! The detector is slow beside a small corpus's whole run, and unsure of a headline. So excerpts are first
//! grouped by the stop list that suits them best, and it reads each group as one text.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use hashbrown::{HashMap, HashSet};
use whatlang::Script;

use super::language::{code_of, codes, script_of, uses_latin_letters};
use super::stop_lists::function_words;

/// A language counts if it has one excerpt in this many, and at least two of them or a sixth.
const RAREST: usize = 50;

/// The detector reads this many words of a group.
const READ_WORDS: usize = 300;

static ENGLISH: LazyLock<HashSet<Cow<str>>> = LazyLock::new(|| function_words("en").collect());

/// For each function word, a bit for each of [`codes`] that has it.
static LISTS: LazyLock<HashMap<Cow<str>, u64>> = LazyLock::new(|| {
    let mut lists: HashMap<_, u64> = HashMap::with_capacity(1 << 14);
    for (bit, code) in codes().enumerate() {
        function_words(code).for_each(|word| *lists.entry(word).or_default() |= 1 << bit);
    }
    lists
});

/// A language, and the excerpts that are in it.
pub(super) type Found<'a> = (&'static str, Vec<&'a str>);

/// The commonest first. An excerpt is some words in lower case, with a space between them.
pub(super) fn detect(excerpts: &[String]) -> Vec<Found<'_>> {
    let is_enough = |count: usize| count * RAREST >= excerpts.len() && (count > 1 || excerpts.len() <= 6);
    let (mut english, mut groups) = (Vec::new(), BTreeMap::<_, Vec<&str>>::new());
    for excerpt in excerpts.iter().map(String::as_str) {
        let words = || excerpt.split(' ');
        if words().filter(|&word| word.len() > 1 && ENGLISH.contains(word)).count() * 4 > words().count() {
            english.push(excerpt);
        } else if let Some(script) = whatlang::detect_script(excerpt) {
            groups.entry((script as usize, best_list(excerpt, script))).or_default().push(excerpt);
        }
    }
    let mut languages = BTreeMap::from([("en", english)]);
    // Two groups can be one language, so half of enough is worth reading.
    for ((_, guess), group) in groups.into_iter().filter(|(_, group)| group.len() * 2 * RAREST >= excerpts.len()) {
        let words: Vec<&str> = group.iter().flat_map(|excerpt| excerpt.split(' ')).take(READ_WORDS).collect();
        if let Some(code) = language_of(&words, guess) {
            languages.entry(code).or_default().extend(group);
        }
    }
    let mut found: Vec<Found> =
        languages.into_iter().filter(|(_, own)| !own.is_empty() && is_enough(own.len())).collect();
    found.sort_by_key(|(_, own)| Reverse(own.len()));
    found
}

/// For each of [`codes`], how many of the words are on its list. Initials would pass for Latin ones.
fn count_listed<'a>(words: impl Iterator<Item = &'a str>) -> [usize; 64] {
    let mut counts = [0; 64];
    for mut bits in words.filter(|word| word.len() > 1).filter_map(|word| LISTS.get(word).copied()) {
        while bits != 0 {
            counts[bits.trailing_zeros() as usize] += 1;
            bits &= bits - 1;
        }
    }
    counts
}

/// The language with the most of the excerpt's words on its list, if that is two or more.
fn best_list(excerpt: &str, script: Script) -> Option<&'static str> {
    if ![Script::Latin, Script::Cyrillic, Script::Arabic, Script::Devanagari].contains(&script) {
        return None;
    }
    let counts = codes().zip(count_listed(excerpt.split(' '))).filter(|&(_, count)| count > 1);
    counts.min_by_key(|&(_, count)| Reverse(count)).map(|(code, _)| code)
}

fn language_of(words: &[&str], guess: Option<&'static str>) -> Option<&'static str> {
    if guess == Some("en") {
        return guess;
    }
    let text = words.join(" ");
    let found = whatlang::detect(&text)?;
    let detected = code_of(found.lang());
    if guess.is_none() && found.script() != Script::Latin {
        return detected;
    }
    let counts = count_listed(words.iter().copied());
    let listed = |code| codes().position(|other| other == code).map_or(0, |at| counts[at]);
    // Lists of English names and jargon pass for other languages, but lack their small words.
    let has_own_words = |code| listed(code) > listed("en").max(1) && listed(code) * 2 > guess.map_or(0, listed);
    let has_accents = text.contains(|letter: char| ('À'..'\u{2000}').contains(&letter));
    let has_own_letters = |code| found.is_reliable() && has_accents && listed(code) >= listed("en");
    // The detector lacks some languages, and names another.
    let is_plain = |code| script_of(code) == found.script() && listed(code) * 5 > words.len() && has_own_words(code);
    match (detected, guess) {
        (Some(code), _) if has_own_words(code) => Some(code),
        (_, Some(code)) if is_plain(code) && !(detected == Some("en") && found.is_reliable() && listed("en") > 0) => {
            Some(code)
        }
        (Some(code), _) if !uses_latin_letters(code) || has_own_letters(code) => Some(code),
        _ => (found.script() == Script::Latin).then_some("en"),
    }
}

#[cfg(test)]
#[test]
fn every_language_has_a_bit() {
    assert!(codes().count() <= u64::BITS as usize);
}
