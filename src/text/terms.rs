//! Turns a word into its term: lower case, then the stop lists, then the stem.

use std::borrow::Cow;
use std::sync::LazyLock;

use frostem::Stemmer;
use hashbrown::{HashMap, HashSet};

use super::language::{script_of, uses_latin_letters};
use super::rules::{TermRules, letters_of, lower_case};
use super::simplified::simplified;
use super::unspaced::{is_han, is_kana};

/// Longer "words" are encoded data or addresses.
const LONGEST_WORD: usize = 64;

/// Capitals on these are stress, or the start of an article.
const NO_ACRONYMS: &str = "\
    ALL AN AND ANY ARE AS AT BE BUT BY CAN DID DO ETC FAR FEW FOR GET GO GOT HAD HAS HE HER HIM HIS HOW IF IN ITS LET \
    MAY ME MR MRS MY NO NOT NOW OF OFF ON ONE OR OUR OUT OWN RE SAY SEE SHE SO THE TO TOO TWO UP USE WAS WE WHY YES YET \
    YOU";

/// What a word does that depends on where it stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Role {
    /// Where it is dropped: a bit for the documents of each stop list, and [`Role::IN_CAPITALS`].
    /// [`Role::IN_PHRASE`] says that the words after it decide.
    pub dropped: u32,
    /// A bit for each stop list of which it is a marker.
    pub marks: u32,
}

impl Role {
    /// In a line that is all capitals, WHO is "who".
    pub const IN_CAPITALS: u32 = 1 << 31;
    pub const IN_PHRASE: u32 = 1 << 30;
    const EVERYWHERE: u32 = u32::MAX >> 2;
}

/// Whether the line has no small letter, and none without case.
pub(crate) fn is_in_capitals(line: &str) -> bool {
    line.chars().all(|letter| !letter.is_alphabetic() || letter.is_uppercase())
}

/// [`TermRules`], ready to apply.
#[derive(Clone)]
pub(crate) struct Terms {
    /// The user's have [`Role::IN_CAPITALS`]: not even an acronym is spared.
    stop_words: HashMap<String, Role>,
    /// Each start of a stop phrase, and whether it is a whole one.
    phrases: HashMap<String, bool>,
    /// How many stop lists a document must choose from; 0 if it need not.
    choices: usize,
    latin_stemmer: Option<Stemmer>,
    other_stemmer: Option<Stemmer>,
    dotless_i: bool,
    is_verbatim: bool,
    pub counts_characters: bool,
}

impl Terms {
    pub fn new(rules: &TermRules) -> Self {
        let scripts: Vec<_> = rules.stop_lists.iter().map(|list| script_of(&list.language)).collect();
        let mut stop_words: HashMap<String, Role> = HashMap::new();
        let mut choices = 0;
        for (number, list) in rules.stop_lists.iter().enumerate().take(Role::EVERYWHERE.count_ones() as usize) {
            // The commonest language of each script also serves the documents of other scripts, which quote it.
            let same_script = (0..scripts.len().min(30)).filter(|&other| scripts[other] == scripts[number]);
            let rivals = same_script.filter(|&other| other != number).fold(0u32, |bits, other| bits | 1 << other);
            let is_commonest = rivals.trailing_zeros() as usize > number;
            let dropped = if is_commonest { Role::EVERYWHERE & !rivals } else { 1 << number };
            list.words.iter().for_each(|word| stop_words.entry_ref(word).or_default().dropped |= dropped);
            list.markers.iter().for_each(|word| stop_words.entry_ref(word).or_default().marks |= 1 << number);
            choices = if rivals == 0 { choices } else { number + 1 };
        }
        for word in &rules.stop_words {
            stop_words.entry_ref(word).or_default().dropped = Role::EVERYWHERE | Role::IN_CAPITALS;
        }
        let mut phrases = HashMap::new();
        for phrase in &rules.stop_phrases {
            phrase.char_indices().skip(1).for_each(|(end, _)| _ = phrases.entry_ref(&phrase[..end]).or_insert(false));
            phrases.insert(phrase.clone(), true);
        }
        let stemmers = |latin| {
            let codes = rules.languages.iter().filter(move |code| uses_latin_letters(code) == latin);
            codes.map(|code| Stemmer::try_from_name(code).ok())
        };
        Self {
            stop_words,
            phrases,
            choices,
            latin_stemmer: stemmers(true).next().flatten(),
            other_stemmer: stemmers(false).flatten().next(),
            dotless_i: rules.has_dotless_i(),
            is_verbatim: rules.languages.is_empty(),
            counts_characters: rules.counts_characters,
        }
    }

    /// Puts in `spelling` what reports show of the word, and says whether it counts anywhere.
    /// That is its lower case, unless only its capitals keep it from being a stop word.
    pub fn keep(&self, word: &str, spelling: &mut String) -> bool {
        if word.len() > LONGEST_WORD && word.chars().nth(LONGEST_WORD).is_some() {
            return false;
        }
        lower_case(word, self.dotless_i, spelling);
        if spelling.is_empty() || self.is_noise(spelling) {
            return false;
        }
        let mut dropped = self.listing(spelling).dropped;
        let is_dotted = is_dotted(word);
        if is_dotted {
            spelling.retain(|letter| letter != '.');
            dropped |= self.listing(spelling).dropped;
        }
        if dropped != 0 && dropped & Role::IN_CAPITALS == 0 && (is_dotted || may_be_acronym(word)) {
            spelling.clear();
            spelling.extend(word.chars().filter(|&letter| letter != '.'));
            return true;
        }
        dropped & Role::EVERYWHERE != Role::EVERYWHERE
    }

    /// Whether the word is a bare number that is dropped only for being one.
    pub fn is_dropped_figure(&self, word: &str) -> bool {
        let is_figure = word.len() <= LONGEST_WORD && word.bytes().all(|byte| byte.is_ascii_digit());
        is_figure && !self.is_verbatim && !self.stop_words.contains_key(word)
    }

    /// The term of a spelling.
    pub fn stem<'a>(&self, spelling: &'a str) -> Cow<'a, str> {
        let stemmer = match spelling.chars().next() {
            _ if self.is_verbatim => None,
            Some(first) if first.is_uppercase() => return Cow::Owned(spelling.to_lowercase()),
            _ if spelling.bytes().any(|byte| byte >= 0xE4) && spelling.contains(is_han) => return simplified(spelling),
            _ if spelling.bytes().any(|byte| byte.is_ascii_digit() || byte == b'&') => None,
            Some('\0'..'\u{250}') => self.latin_stemmer.as_ref(),
            _ => self.other_stemmer.as_ref(),
        };
        stemmer.map_or(Cow::Borrowed(spelling), |stemmer| stemmer.stem(spelling))
    }

    /// `lower` is scratch space.
    pub fn role(&self, word: &str, lower: &mut String) -> Role {
        let may_be_acronym = may_be_acronym(word);
        if !may_be_acronym && self.choices == 0 && !self.has_phrases() {
            return Role::default();
        }
        lower_case(word, self.dotless_i, lower);
        let mut role = self.listing(lower);
        if may_be_acronym && role.dropped != 0 {
            role = Role { dropped: Role::IN_CAPITALS, marks: 0 };
        }
        if self.has_phrases() && self.phrases.contains_key(&self.phrase_part(word)) {
            role.dropped |= Role::IN_PHRASE;
        }
        role
    }

    /// The bit of the stop list of which a document has the most markers; the commonest language's if it has none.
    /// 0 if all documents lose the same words.
    pub fn stop_list_for(&self, roles: impl Iterator<Item = Role>) -> u32 {
        if self.choices == 0 {
            return 0;
        }
        let mut votes = [0u32; u32::BITS as usize];
        for Role { mut marks, .. } in roles {
            while marks != 0 {
                votes[marks.trailing_zeros() as usize] += 1;
                marks &= marks - 1;
            }
        }
        1 << (0..self.choices).min_by_key(|&list| std::cmp::Reverse(votes[list])).unwrap_or(0)
    }

    pub fn has_phrases(&self) -> bool {
        !self.phrases.is_empty()
    }

    /// What a word adds to a phrase.
    pub fn phrase_part(&self, word: &str) -> String {
        let mut lower = String::new();
        lower_case(word, self.dotless_i, &mut lower);
        letters_of(&simplified(&lower)).collect()
    }

    /// How many of the parts, from the first on, spell the longest stop phrase that any do.
    pub fn phrase_length<'a>(&self, parts: impl Iterator<Item = &'a str>, phrase: &mut String) -> usize {
        phrase.clear();
        let are_whole = parts.map_while(|part| {
            phrase.push_str(part);
            self.phrases.get(phrase.as_str())
        });
        (1..).zip(are_whole).filter(|&(_, &is_whole)| is_whole).last().map_or(0, |(length, _)| length)
    }

    fn listing(&self, lower: &str) -> Role {
        self.stop_words.get(&*simplified(lower)).copied().unwrap_or_default()
    }

    /// A bare number, a lone letter, a Japanese ending, or a word such as "won't".
    fn is_noise(&self, word: &str) -> bool {
        let mut letters = word.chars();
        match (letters.next(), letters.next(), letters.next()) {
            _ if self.is_verbatim => false,
            (Some(first), ..) if is_han(first) => false,
            (Some(_), None, _) => true,
            (Some(first), Some(second), None) if is_kana(first) && first.max(second) < 'ァ' && is_kana(second) => true,
            _ => word.chars().all(char::is_numeric) || word.ends_with("n't") || word.ends_with("n’t"),
        }
    }
}

/// As U.S is, once split from the text.
fn is_dotted(word: &str) -> bool {
    word.as_bytes().get(1) == Some(&b'.') && word.bytes().all(|byte| byte == b'.' || byte.is_ascii_uppercase())
}

fn may_be_acronym(word: &str) -> bool {
    word.chars().all(char::is_uppercase) && (2..=3).contains(&word.chars().count()) && !is_stressed(word)
}

fn is_stressed(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| NO_ACRONYMS.split(' ').collect());
    WORDS.contains(word)
}
