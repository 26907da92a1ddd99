//! Grows a group's top terms into the phrases in which its texts use them: "court" into "Supreme Court".

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::features::vocabulary::{Counter, CounterState, Tokens};
use crate::features::{Term, TextVectorizer, opening};

/// Only so many of the top terms are grown, since a name takes few.
const GROWN_TERMS: usize = 8;
const MOST_WORDS: usize = 3;

/// A word joins a phrase if it stands beside this share of its uses, or the lesser share if it is a top term too.
const USUAL_SHARE: f64 = 0.6;
const TOP_TERM_SHARE: f64 = 0.4;
const EVERYWHERE: f64 = 0.75;

pub(super) struct Phrase {
    /// As the corpus writes it.
    pub text: String,
    /// Its words in lower case.
    pub words: Vec<String>,
}

/// Chinese and Japanese, which put no spaces between words.
pub(super) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}')
}

impl Phrase {
    pub fn of_word(word: &str) -> Self {
        Self { text: word.to_owned(), words: vec![word.to_lowercase()] }
    }

    /// Whether the two share a word, or nearly: "Iran" and "Iranian", 股市 and 股.
    pub fn overlaps(&self, other: &Self) -> bool {
        let alike = |a: &String, b: &String| {
            if a.contains(is_unspaced) && b.contains(is_unspaced) {
                return a.contains(b.as_str()) || b.contains(a.as_str());
            }
            let shared = a.chars().zip(b.chars()).take_while(|(x, y)| x == y).count();
            a == b || shared >= 4 && shared + 1 >= a.chars().count().min(b.chars().count())
        };
        self.words.iter().any(|a| other.words.iter().any(|b| alike(a, b)))
    }
}

/// A text, and a run of its words.
type Use<'a> = (usize, &'a Tokens, Range<usize>);

/// A phrase for each of the `top` terms, in their order. With no vectorizer or no texts, each is the term's own word.
pub(super) fn find(
    top: &[(u32, Term)],
    texts: &[&str],
    vectorizer: Option<&TextVectorizer>,
    state: &mut CounterState,
) -> Vec<Phrase> {
    let read = |counter: &Counter| texts.iter().map(|text| counter.tokens(state, opening(text))).collect();
    let texts: Vec<Tokens> = vectorizer.and_then(|text| text.counter().ok()).map(read).unwrap_or_default();
    // A word that nearly every article holds, such as the outlet's name, says nothing of a topic.
    let is_telling = |term: u32| {
        let share = |text: &TextVectorizer| {
            Some(f64::from(*text.weighting.frequencies.get(term as usize)?) / text.weighting.documents as f64)
        };
        vectorizer.and_then(share).is_none_or(|share| share <= EVERYWHERE)
    };
    let phrase = |(rank, (column, term)): (usize, &(u32, Term))| {
        let mut uses: Vec<Use> = Vec::new();
        for (number, tokens) in texts.iter().enumerate().filter(|_| rank < GROWN_TERMS) {
            let places = tokens.words.iter().enumerate().filter(|(_, word)| word.term == Some(*column));
            uses.extend(places.map(|(at, _)| (number, tokens, at..at + 1)));
        }
        let steps = std::iter::successors(Some(uses), |uses| grow(uses, top, is_telling));
        let steps: Vec<Vec<Use>> = steps.take(MOST_WORDS + 1).collect();
        // One that would go on growing has stopped inside a name, as "Minister Boris Johnson" has.
        let words = if steps.len() > MOST_WORDS { MOST_WORDS - 1 } else { steps.len() };
        usual_spelling(&steps[words - 1]).unwrap_or_else(|| Phrase::of_word(&term.term))
    };
    top.iter().enumerate().map(phrase).collect()
}

fn text_of<'a>((_, tokens, words): &Use<'a>) -> &'a str {
    &tokens.text[tokens.words[words.start].span.start..tokens.words[words.end - 1].span.end]
}

/// Whether nothing but a space or a hyphen stands between this word and the next.
fn is_joined(tokens: &Tokens, at: usize) -> bool {
    let (word, next) = (&tokens.words[at].span, &tokens.words[at + 1].span);
    matches!(tokens.text.get(word.end..next.start), Some("" | " " | "-" | "·"))
}

/// The use with one more term on one side, and that term. One stop word may stand between, as in "Bank of England".
fn extended<'a>((number, tokens, words): &Use<'a>, leftwards: bool) -> Option<(Use<'a>, u32)> {
    let mut longer = words.clone();
    for _ in 0..2 {
        let next = if leftwards { longer.start.checked_sub(1)? } else { longer.end };
        let word = tokens.words.get(next).filter(|_| is_joined(tokens, if leftwards { next } else { next - 1 }))?;
        longer = longer.start.min(next)..longer.end.max(next + 1);
        if let Some(term) = word.term {
            let repeats = tokens.words[words.clone()].iter().any(|other| other.term == word.term);
            return (!repeats).then_some(((*number, *tokens, longer), term));
        }
        // Between other words than names, a stop word makes a clause.
        let text = &tokens.text[word.span.clone()];
        let is_name = text_of(&(*number, *tokens, words.clone())).starts_with(char::is_uppercase);
        if !is_name || !matches!(text, "of" | "de" | "von" | "van") {
            return None;
        }
    }
    None
}

/// The uses that go on with the same word, if that is usual and more than one text does so.
fn grow<'a>(uses: &[Use<'a>], top: &[(u32, Term)], is_telling: impl Fn(u32) -> bool) -> Option<Vec<Use<'a>>> {
    let mut longer: BTreeMap<(bool, u32), Vec<Use>> = BTreeMap::new();
    for leftwards in [true, false] {
        for (extended, term) in uses.iter().filter_map(|one| extended(one, leftwards)) {
            longer.entry((leftwards, term)).or_default().push(extended);
        }
    }
    let is_usual = |((_, term), longer): &((bool, u32), Vec<Use>)| {
        let share = if top.iter().any(|(column, _)| column == term) { TOP_TERM_SHARE } else { USUAL_SHARE };
        let texts = longer.chunk_by(|a, b| a.0 == b.0).count();
        let all_texts = uses.chunk_by(|a, b| a.0 == b.0).count();
        is_telling(*term) && texts >= 2 && 3 * texts >= all_texts && longer.len() as f64 >= share * uses.len() as f64
    };
    // Ties go by the text, since the numbers of unknown terms depend on the threads.
    let best =
        longer.into_iter().filter(is_usual).min_by_key(|(_, longer)| (Reverse(longer.len()), text_of(&longer[0])));
    best.map(|(_, longer)| longer)
}

/// Capitals in a headline or at the start of a sentence say little, so those uses count for less.
fn usual_spelling(uses: &[Use]) -> Option<Phrase> {
    let mut votes: BTreeMap<&str, (usize, &Use)> = BTreeMap::new();
    for one @ (_, tokens, words) in uses {
        let before = &tokens.text[..tokens.words[words.start].span.start];
        let is_inside = words.start > 0 && is_joined(tokens, words.start - 1);
        let is_headline = !before.contains('\n') && tokens.text.contains('\n');
        votes.entry(text_of(one)).or_insert((0, one)).0 += if is_inside && !is_headline { 8 } else { 1 };
    }
    let (text, (_, (_, tokens, words))) = votes.into_iter().max_by_key(|&(_, (votes, _))| votes)?;
    let words = tokens.words[words.clone()].iter().map(|word| tokens.text[word.span.clone()].to_lowercase()).collect();
    let text = match text.as_bytes() {
        // Chinese that was spaced for machines is written without.
        _ if text.contains(is_unspaced) => text.replace(' ', ""),
        // The last stop of "U.S." lies outside the word.
        [.., b'.', last] if last.is_ascii_uppercase() => format!("{text}."),
        _ => text.to_owned(),
    };
    Some(Phrase { text, words })
}
