//! What is settled about a corpus's words before they are counted: its languages and stop words.

use hashbrown::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::detect::{Found, detect};
use super::language::{Language, script_of, uses_latin_letters};
use super::normalize::normalize;
use super::simplified::simplified;
use super::stop_lists::function_words;
use super::unspaced::{is_han, is_kana, is_thai_like};

/// Each has a bit in a word's role, and two more lists may be added.
const MOST_LANGUAGES: usize = 24;

/// All that decides a word's term. A model stores it whole.
///
/// Its words are in lower case and Simplified, and each list of them is sorted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TermRules {
    /// ISO 639-1 codes, the commonest first. With none, every word is its own term.
    pub languages: Vec<String>,
    /// In the order of the languages.
    pub stop_lists: Vec<StopList>,
    /// The user's, which are dropped from every document and in any case of letters.
    pub stop_words: Vec<String>,
    /// The user's that are or may be split into several words, with their letters and digits only.
    pub stop_phrases: Vec<String>,
    /// Whether the characters of Chinese words are terms too.
    pub counts_characters: bool,
}

/// One language's function words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StopList {
    pub language: String,
    pub words: Vec<String>,
    /// Those that tell its documents from the corpus's others, if some of them share its script.
    pub markers: Vec<String>,
}

impl TermRules {
    /// `excerpts` gives some words of documents from all over the corpus. The user's `listed` words are on no
    /// language's stop list.
    pub fn new(
        language: Language,
        excerpts: impl FnOnce() -> Vec<String>,
        stop_words: &[String],
        listed: &[String],
    ) -> Self {
        let excerpts = if language == Language::Auto { excerpts() } else { Vec::new() };
        let excerpts: Vec<String> = excerpts.iter().map(|excerpt| excerpt.replace('İ', "i").to_lowercase()).collect();
        let mut found = match language {
            Language::Code(code) => vec![(code, Vec::new())],
            _ => detect(&excerpts),
        };
        found.truncate(MOST_LANGUAGES);
        // Text in any script quotes English.
        if language != Language::None && !found.iter().any(|(code, _)| uses_latin_letters(code)) {
            found.push(("en", Vec::new()));
        }
        let mut rules = Self { languages: found.iter().map(|&(code, _)| code.to_owned()).collect(), ..Self::default() };
        // No word of another script can be a Chinese stop word, so they do no harm.
        if !found.is_empty() && !found.iter().any(|&(code, _)| code == "ja" || code == "zh") {
            found.push(("zh", Vec::new()));
        }

        let dotless_i = rules.has_dotless_i();
        let lower = |word: &str| {
            let mut lower = String::new();
            lower_case(&normalize(word), dotless_i, &mut lower);
            lower
        };
        let key = |word: &str| simplified(&lower(word)).into_owned();
        let listed: HashSet<String> = listed.iter().map(|word| key(word)).collect();
        for (code, own) in &found {
            let spell = |word: &str| if *code == "ja" { key(word) } else { lower(word) };
            let words = sorted(function_words(code).map(|word| spell(&word)).filter(|word| !listed.contains(word)));
            let rivals: Vec<_> =
                found.iter().filter(|(other, _)| other != code && script_of(other) == script_of(code)).collect();
            let markers = if rivals.is_empty() { Vec::new() } else { markers(&words, own, &rivals) };
            rules.stop_lists.push(StopList { language: (*code).to_owned(), words, markers });
        }

        let stop_words: Vec<String> = stop_words.iter().map(|word| key(word)).collect();
        let may_be_split =
            |letter: char| !is_in_word(letter) || is_han(letter) || is_kana(letter) || is_thai_like(letter);
        let phrases = stop_words.iter().filter(|word| word.trim_matches(|end| !is_in_word(end)).contains(may_be_split));
        rules.stop_phrases = sorted(phrases.map(|phrase| letters_of(phrase).collect()));
        // As the splitter would leave them: "u.s." is "u.s", and "#metoo" is "metoo".
        rules.stop_words = sorted(stop_words.iter().map(|word| word.trim_matches(|end| !is_in_word(end)).to_owned()));
        rules
    }

    pub(super) fn has_dotless_i(&self) -> bool {
        self.languages.iter().find(|code| uses_latin_letters(code)).is_some_and(|code| code == "tr" || code == "az")
    }
}

fn sorted(words: impl Iterator<Item = String>) -> Vec<String> {
    let mut words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.dedup();
    words
}

/// The `words` that a twentieth of a language's excerpts hold, and that are a quarter as common or less in its
/// rivals'. So the German "war" is no sign of German where English articles speak of war.
fn markers(words: &[String], own: &[&str], rivals: &[&Found]) -> Vec<String> {
    fn frequencies<'a>(excerpts: &[&'a str]) -> HashMap<&'a str, usize> {
        let mut frequencies = HashMap::new();
        let held = excerpts.iter().flat_map(|excerpt| excerpt.split(' ').collect::<HashSet<_>>());
        held.for_each(|word| *frequencies.entry(word).or_default() += 1);
        frequencies
    }
    let others: Vec<&str> = rivals.iter().flat_map(|(_, excerpts)| excerpts).copied().collect();
    let (here, there) = (frequencies(own), frequencies(&others));
    let is_marker = |word: &&String| {
        let [here, there] = [&here, &there].map(|counts| counts.get(word.as_str()).copied().unwrap_or(0));
        here >= own.len().div_ceil(20).max(2).min(own.len()) && here * others.len() >= 4 * there * own.len()
    };
    words.iter().filter(is_marker).cloned().collect()
}

/// Letters, digits, and the marks that some scripts write vowels with.
fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() && letter != 'ʼ' || matches!(letter, '\u{300}'..'\u{2000}')
}

/// What is compared of a phrase and of the words that may spell it.
pub(super) fn letters_of(phrase: &str) -> impl Iterator<Item = char> {
    phrase.chars().filter(|&letter| is_in_word(letter))
}

pub(super) fn lower_case(word: &str, dotless_i: bool, lower: &mut String) {
    lower.clear();
    if word.is_ascii() && !(dotless_i && word.contains('I')) {
        lower.push_str(word);
        return lower.make_ascii_lowercase();
    }
    // The whole word at once, since a final Σ differs from the others.
    if word.contains('Σ') {
        return lower.push_str(&word.replace('\u{AD}', "").to_lowercase());
    }
    for letter in word.chars() {
        match letter {
            '\u{AD}' => {}
            'İ' => lower.push('i'),
            'I' if dotless_i => lower.push('ı'),
            _ if letter.is_ascii() || is_han(letter) => lower.push(letter.to_ascii_lowercase()),
            _ => lower.extend(letter.to_lowercase()),
        }
    }
}
