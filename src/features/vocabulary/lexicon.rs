//! Joins the scanners' words into terms. Each distinct word is stemmed once.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::characters::{self, Characters};
use super::interner::{Interner, Strings};
use super::scanner::Scanner;
use super::sieve::{Glossary, STOPPED, Sieve};
use crate::text::Terms;

const WORDS_PER_TASK: usize = 4096;

/// Term numbers here depend on the threads, so they must reach no result.
#[derive(Clone)]
pub(crate) struct Lexicon {
    rules: Terms,
    /// One for each scanner.
    pub glossaries: Vec<Glossary>,
    pub stems: Strings,
    pub characters: Characters,
    words: Strings,
    /// For each word, its term and how often it was seen.
    stem_of: Vec<u32>,
    uses: Vec<u64>,
    /// For each term, its commonest word.
    spellings: Vec<u32>,
}

impl Lexicon {
    pub fn new(scanners: &[Scanner], terms: &Terms) -> Self {
        let lower_case = |word: &str, lower: &mut String| {
            if !terms.keep(word, lower) {
                lower.clear();
            }
        };
        let lists: Vec<&Strings> = scanners.iter().map(|scanner| scanner.words.strings()).collect();
        let (terms_of, words) = number_all(&lists, lower_case);

        let mut uses = vec![0u64; words.len()];
        for (scanner, numbers) in scanners.iter().zip(&terms_of) {
            for (&count, &word) in scanner.uses.iter().zip(numbers).filter(|&(_, &word)| word != STOPPED) {
                uses[word as usize] += u64::from(count);
            }
        }

        let (stem_of, stems) = number_all(&[&words], |word, stem| stem.push_str(&terms.stem(word)));
        let stem_of = stem_of.concat();

        let mut spellings = vec![STOPPED; stems.len()];
        let rank = |word: u32| (std::cmp::Reverse(uses[word as usize]), words.get(word as usize));
        for (word, &stem) in (0..).zip(&stem_of).filter(|&(_, &stem)| stem != STOPPED) {
            let best = &mut spellings[stem as usize];
            if *best == STOPPED || rank(word) < rank(*best) {
                *best = word;
            }
        }
        let glossary = |(mut numbers, words): (Vec<u32>, &Strings)| {
            numbers.iter_mut().for_each(|number| *number = stem_of.get(*number as usize).copied().unwrap_or(STOPPED));
            let mut glossary = Glossary::default();
            glossary.add_roles(words, terms);
            glossary.terms = numbers;
            glossary
        };
        let glossaries = terms_of.into_par_iter().zip(lists).map(glossary).collect();
        let characters = Characters::default();
        let mut lexicon = Self { rules: terms.clone(), glossaries, stems, characters, words, stem_of, uses, spellings };
        if terms.counts_characters {
            lexicon.add_characters();
        }
        lexicon
    }

    /// Adds a term that is its own word.
    fn add_term(&mut self, stem: &str, uses: u64) -> u32 {
        let term = self.stems.len() as u32;
        self.stems.push(stem);
        self.spellings.push(self.words.len() as u32);
        self.words.push(stem);
        self.stem_of.push(term);
        self.uses.push(uses);
        term
    }

    fn add_characters(&mut self) {
        let (first, mut found, mut terms) = (self.stems.len() as u32, Vec::new(), HashMap::new());
        for stem in self.stems.iter() {
            self.characters.push(stem, |character| {
                Some(*terms.entry(character).or_insert_with(|| {
                    found.push((character, 0));
                    first + found.len() as u32 - 1
                }))
            });
        }
        for (&term, &uses) in self.stem_of.iter().zip(&self.uses).filter(|&(&term, _)| term != STOPPED) {
            self.characters.of(&[term]).for_each(|character| found[(character - first) as usize].1 += uses);
        }
        found.into_iter().for_each(|(character, uses)| _ = self.add_term(&characters::stem_of(character), uses));
    }

    /// The same terms under the same numbers, and bare numbers after them. Characters do not count in it.
    pub fn with_figures(&self, scanners: &[Scanner]) -> Self {
        let (mut lexicon, mut figures) = (Self { characters: Characters::default(), ..self.clone() }, HashMap::new());
        for (number, scanner) in scanners.iter().enumerate() {
            for (at, word) in scanner.words.strings().iter().enumerate() {
                if self.rules.is_dropped_figure(word) {
                    let term = *figures.entry(word).or_insert_with(|| lexicon.add_term(word, 0));
                    lexicon.glossaries[number].terms[at] = term;
                }
            }
        }
        lexicon
    }

    /// For the blocks of that scanner. `boilerplate` holds hashes.
    pub fn sieve<'a>(&'a self, scanner: usize, boilerplate: &'a HashSet<u64>) -> Sieve<'a> {
        Sieve { rules: &self.rules, glossary: &self.glossaries[scanner], boilerplate }
    }

    /// Each word that counts, with its term and how often it was seen.
    pub fn words(&self) -> impl Iterator<Item = (&str, u32, u64)> {
        let words = self.words.iter().zip(&self.stem_of).zip(&self.uses);
        words.map(|((word, &term), &uses)| (word, term, uses)).filter(|&(_, term, _)| term != STOPPED)
    }

    /// The real word that reports show for a term.
    pub fn word(&self, term: u32) -> &str {
        self.words.get(self.spellings[term as usize] as usize)
    }
}

/// Rewrites the strings of each list and numbers the results; an empty one is [`STOPPED`].
/// Also returns the distinct results. They are dealt into shards, which are numbered in parallel.
fn number_all(lists: &[&Strings], rewrite: impl Fn(&str, &mut String) + Sync) -> (Vec<Vec<u32>>, Strings) {
    let shards = rayon::current_num_threads();
    let deal = |(strings, first): (&Strings, usize)| {
        let (mut hands, mut homes, mut buffer) = (vec![Strings::default(); shards], Vec::new(), String::new());
        for at in (first..strings.len()).take(WORDS_PER_TASK) {
            buffer.clear();
            rewrite(strings.get(at), &mut buffer);
            let home = (!buffer.is_empty()).then(|| FixedState::default().hash_one(&buffer) as usize % shards);
            home.iter().for_each(|&home| hands[home].push(&buffer));
            homes.push(home);
        }
        (hands, homes)
    };
    let tasks =
        lists.iter().flat_map(|&strings| (0..strings.len()).step_by(WORDS_PER_TASK).map(move |first| (strings, first)));
    let dealt: Vec<_> = tasks.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(deal).collect();

    let number = |shard: usize| {
        let mut interner =
            Interner::with_capacity(lists.iter().map(|strings| strings.len()).max().unwrap_or(0) / shards);
        let mut numbers = Vec::new();
        for hand in dealt.iter().map(|(hands, _)| &hands[shard]) {
            numbers.extend((0..hand.len()).map(|at| interner.number_of(hand, at)));
        }
        (numbers, interner.into_strings())
    };
    let mut distinct = Strings::default();
    let join = |(numbers, strings): (Vec<u32>, Strings)| {
        let offset = distinct.len() as u32;
        distinct.append(&strings);
        numbers.into_iter().map(move |number| offset + number)
    };
    let mut numbers: Vec<_> =
        (0..shards).into_par_iter().map(number).collect::<Vec<_>>().into_iter().map(join).collect();
    let homes = dealt.iter().flat_map(|(_, homes)| homes);
    let mut all = homes.map(|home| home.and_then(|shard| numbers[shard].next()).unwrap_or(STOPPED));
    (lists.iter().map(|strings| all.by_ref().take(strings.len()).collect()).collect(), distinct)
}
