//! Joins the scanners' words into terms. Each distinct word is stemmed once.

use rayon::prelude::*;

use super::interner::{Interner, Strings};
use super::scanner::Scanner;
use crate::text::Terms;

/// The term of a word that does not count.
pub(crate) const STOPPED: u32 = u32::MAX;

const WORDS_PER_TASK: usize = 4096;

/// Term numbers here depend on the threads, so they must reach no result.
pub(crate) struct Lexicon {
    /// For each scanner, the term of each of its words.
    pub terms_of: Vec<Vec<u32>>,
    pub stems: Strings,
    words: Strings,
    /// For each term, its commonest word.
    spellings: Vec<u32>,
}

impl Lexicon {
    pub fn new(scanners: &[Scanner], terms: &Terms) -> Self {
        let most_words = scanners.iter().map(|scanner| scanner.uses.len()).max().unwrap_or(0);
        let mut words = Interner::with_capacity(most_words);
        let lower_case = |word: &str, lower: &mut String| {
            if !terms.keep(word, lower) {
                lower.clear();
            }
        };
        let mut terms_of: Vec<Vec<u32>> =
            scanners.iter().map(|scanner| number_all(scanner.words.strings(), lower_case, &mut words)).collect();
        let words = words.into_strings();

        let mut uses = vec![0u64; words.len()];
        for (scanner, numbers) in scanners.iter().zip(&terms_of) {
            for (&count, &word) in scanner.uses.iter().zip(numbers).filter(|&(_, &word)| word != STOPPED) {
                uses[word as usize] += u64::from(count);
            }
        }

        let mut stems = Interner::with_capacity(words.len());
        let stem_of = number_all(&words, |word, stem| stem.push_str(&terms.stem(word)), &mut stems);
        let stems = stems.into_strings();

        let mut spellings = vec![STOPPED; stems.len()];
        let rank = |word: u32| (std::cmp::Reverse(uses[word as usize]), words.get(word as usize));
        for (word, &stem) in (0..).zip(&stem_of).filter(|&(_, &stem)| stem != STOPPED) {
            let best = &mut spellings[stem as usize];
            if *best == STOPPED || rank(word) < rank(*best) {
                *best = word;
            }
        }
        for number in terms_of.iter_mut().flatten() {
            *number = stem_of.get(*number as usize).copied().unwrap_or(STOPPED);
        }
        Self { terms_of, stems, words, spellings }
    }

    /// The real word that reports show for a term.
    pub fn word(&self, term: u32) -> &str {
        self.words.get(self.spellings[term as usize] as usize)
    }
}

/// Rewrites each string, in parallel, and numbers the results. An empty one is [`STOPPED`].
fn number_all(strings: &Strings, rewrite: impl Fn(&str, &mut String) + Sync, interner: &mut Interner) -> Vec<u32> {
    let task = |task: usize| {
        let (mut rewritten, mut buffer) = (Strings::default(), String::new());
        for at in (task * WORDS_PER_TASK..strings.len()).take(WORDS_PER_TASK) {
            buffer.clear();
            rewrite(strings.get(at), &mut buffer);
            rewritten.push(&buffer);
        }
        rewritten
    };
    let parts: Vec<Strings> = (0..strings.len().div_ceil(WORDS_PER_TASK)).into_par_iter().map(task).collect();
    let mut numbers = Vec::with_capacity(strings.len());
    for part in &parts {
        let number = |at| if part.get(at).is_empty() { STOPPED } else { interner.number_of(part, at) };
        numbers.extend((0..part.len()).map(number));
    }
    numbers
}
