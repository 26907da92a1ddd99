//! Turns a word into its term: lower case, then the stop list, then the stem.

use std::borrow::Cow;

use frostem::Stemmer;
use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use super::language::uses_latin_letters;
use super::normalize;
use super::unspaced::{is_han, is_kana};

/// Longer "words" are encoded data or addresses.
const LONGEST_WORD: usize = 64;

/// Words of reporting and of grammar that the NLTK lists lack.
const MORE_ENGLISH: &str = "\
    according across actually ago almost along already also although always among amongst another anybody anyone \
    anything anyway anywhere around away back became become becomes behind besides beyond came cannot come comes \
    could despite done either else enough etc even ever every everybody everyone everything far get gets getting \
    go goes going gone got however including indeed instead least less let like likely made make makes making many \
    may maybe meanwhile might mr mrs ms much must near nearly neither never next nobody none nothing often one \
    onto others otherwise per perhaps put quite rather really said say saying says see seem seemed seems seen \
    several shall since somebody someone something sometimes still take taken takes taking tell therefore thing \
    things though three throughout thus together told took toward towards two unless upon us use used using via \
    want well went whatever whether whose within without would yes yet";
const MORE_CHINESE: &str = "一个 一种 报道 本报 本报讯 表示 记者 没有";

/// All that decides a word's term. A model stores it whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TermRules {
    /// ISO 639-1 codes, the commonest first. With none, every word is its own term.
    pub languages: Vec<String>,
    /// In lower case, and sorted.
    pub stop_words: Vec<String>,
}

impl TermRules {
    pub fn new(languages: Vec<String>, extra_stop_words: &[String]) -> Self {
        let mut rules = Self { languages, stop_words: Vec::new() };
        let mut codes: Vec<&str> = rules.languages.iter().map(String::as_str).collect();
        // No word of another script can be a Chinese stop word, so they do no harm.
        if !codes.is_empty() && !codes.contains(&"ja") {
            codes.push("zh");
        }
        let built_in = codes.iter().flat_map(|&code| {
            let more = match code {
                "en" => MORE_ENGLISH,
                "zh" => MORE_CHINESE,
                _ => "",
            };
            stop_words::lookup(code).unwrap_or_default().iter().copied().chain(more.split_whitespace())
        });
        // Text is split at apostrophes and hyphens, so a listed "o'brien" must stop both its parts.
        let extra: Vec<Cow<str>> = extra_stop_words.iter().map(|word| normalize(word)).collect();
        let is_gap = |letter: char| letter.is_ascii_punctuation() || letter.is_whitespace() || "‘’ʼ".contains(letter);
        let extra = extra.iter().flat_map(|word| word.split(is_gap)).filter(|word| !word.is_empty());
        let dotless_i = rules.has_dotless_i();
        let lower = |word| {
            let mut lower = String::new();
            lower_case(&normalize(word), dotless_i, &mut lower);
            lower
        };
        let mut stop_words: Vec<String> = built_in.chain(extra).map(lower).collect();
        stop_words.sort_unstable();
        stop_words.dedup();
        rules.stop_words = stop_words;
        rules
    }

    fn has_dotless_i(&self) -> bool {
        self.languages.iter().find(|code| uses_latin_letters(code)).is_some_and(|code| code == "tr" || code == "az")
    }
}

/// [`TermRules`], ready to apply.
pub(crate) struct Terms {
    stop_words: HashSet<String>,
    latin_stemmer: Option<Stemmer>,
    other_stemmer: Option<Stemmer>,
    dotless_i: bool,
    keeps_fragments: bool,
    keeps_figures: bool,
}

impl Terms {
    pub fn new(rules: &TermRules) -> Self {
        let stemmers = |latin| {
            let codes = rules.languages.iter().filter(move |code| uses_latin_letters(code) == latin);
            codes.map(|code| Stemmer::try_from_name(code).ok())
        };
        Self {
            stop_words: rules.stop_words.iter().cloned().collect(),
            latin_stemmer: stemmers(true).next().flatten(),
            other_stemmer: stemmers(false).flatten().next(),
            dotless_i: rules.has_dotless_i(),
            keeps_fragments: rules.languages.is_empty(),
            keeps_figures: false,
        }
    }

    /// Bare numbers count too.
    pub fn with_figures(self) -> Self {
        Self { keeps_figures: true, ..self }
    }

    /// Puts the word's lower case in `lower`, and says whether the word counts.
    pub fn keep(&self, word: &str, lower: &mut String) -> bool {
        if word.len() > LONGEST_WORD && word.chars().nth(LONGEST_WORD).is_some() {
            return false;
        }
        lower_case(word, self.dotless_i, lower);
        let is_kept_figure = self.keeps_figures && lower.bytes().all(|byte| byte.is_ascii_digit());
        !lower.is_empty()
            && (self.keeps_fragments || is_kept_figure || !is_fragment(lower))
            && !self.stop_words.contains(lower.as_str())
    }

    pub fn stem<'a>(&self, lower: &'a str) -> Cow<'a, str> {
        let stemmer = match lower.chars().next() {
            _ if lower.bytes().any(|byte| byte.is_ascii_digit()) => None,
            Some('\0'..'\u{250}') => self.latin_stemmer.as_ref(),
            _ => self.other_stemmer.as_ref(),
        };
        stemmer.map_or(Cow::Borrowed(lower), |stemmer| stemmer.stem(lower))
    }
}

/// A bare number, a lone character, or a Japanese ending.
fn is_fragment(word: &str) -> bool {
    let mut letters = word.chars();
    match (letters.next(), letters.next(), letters.next()) {
        (_, None, _) => true,
        (Some(first), Some(second), None) if is_kana(first) && first.max(second) < 'ァ' && is_kana(second) => true,
        _ => word.chars().all(char::is_numeric),
    }
}

fn lower_case(word: &str, dotless_i: bool, lower: &mut String) {
    lower.clear();
    if word.is_ascii() && !dotless_i {
        lower.push_str(word);
        lower.make_ascii_lowercase();
        return;
    }
    let letters = word.chars().filter(|&letter| letter != '\u{AD}').map(|letter| match letter {
        'İ' => 'i',
        'I' if dotless_i => 'ı',
        _ => letter,
    });
    lower.extend(letters);
    // The whole word at once, since a final Σ differs from the others.
    if lower.chars().any(|letter| !is_han(letter)) {
        *lower = lower.to_lowercase();
    }
}
