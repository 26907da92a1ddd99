//! Finds the lines, and the endings of headlines, that recur across otherwise unrelated documents.

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::block::Block;
use super::lexicon::Lexicon;
use super::recurring::{RAREST_LINE, Recurring};
use super::scanner::Scanner;
use super::sieve::STOPPED;
use super::word_list::Words;
use crate::text::is_han;

const FEWEST_DOCUMENTS: usize = 5;

/// How many of a line's documents are compared.
const WITNESSES: usize = 24;

/// A line in a fifth of the documents, and in this many, is too widespread for a reprinted story's.
const MOST_REPRINTS: usize = 15;

/// So many new pairs of terms are a text of one's own, however long the rest is.
const NEW_PAIRS: usize = 15;

/// An ending of up to so many terms may be longer than its headline; one of up to twice as many, if it is widespread.
const TERMS_OF_NAME: usize = 3;

/// A line, or the ending of a headline, that was ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Boilerplate {
    /// Its text, normalised.
    pub line: String,
    /// How many documents hold it.
    pub documents: usize,
}

/// A text's hash, and the block and place of a document that holds it.
type Sighting = (u64, u32, u32);

struct Search<'a> {
    scanners: &'a [Scanner],
    blocks: &'a [Block],
    lexicon: &'a Lexicon,
    documents: usize,
}

/// The commonest first.
pub(super) fn find(scanners: &[Scanner], blocks: &[Block], lexicon: &Lexicon) -> Vec<Boilerplate> {
    let search = Search { scanners, blocks, lexicon, documents: blocks.iter().map(Block::documents).sum() };
    let texts: HashMap<u64, &str> =
        scanners.iter().flat_map(|scanner| &scanner.recurring).flat_map(Recurring::texts).collect();
    let (lines, endings) = rayon::join(|| search.lines(&texts), || search.endings());
    let mut ignored: Vec<Sighting> = [lines, endings].concat();
    ignored.sort_unstable();
    ignored.dedup();
    let describe =
        |holders: &[Sighting]| Boilerplate { line: texts[&holders[0].0].to_owned(), documents: holders.len() };
    let mut ignored: Vec<Boilerplate> = by_text(&ignored).map(describe).collect();
    ignored.sort_by(|a, b| b.documents.cmp(&a.documents).then_with(|| a.line.cmp(&b.line)));
    ignored
}

fn by_text(sightings: &[Sighting]) -> impl Iterator<Item = &[Sighting]> {
    sightings.chunk_by(|a, b| a.0 == b.0)
}

/// Whether five of the witnesses pass, and a third of them.
fn enough_pass(holders: &[Sighting], mut test: impl FnMut(Sighting) -> bool) -> bool {
    let witnesses = holders.len().min(WITNESSES);
    let mut passing = (0..witnesses).filter(|witness| test(holders[witness * holders.len() / witnesses]));
    passing.nth(FEWEST_DOCUMENTS.max(witnesses / 3) - 1).is_some()
}

impl<'a> Search<'a> {
    /// Sorted, and distinct.
    fn sightings<I: Iterator<Item = u64>>(&self, hashes: impl Fn(&'a Block, usize) -> I + Sync) -> Vec<Sighting> {
        let hashes = &hashes;
        let in_block = |(number, block): (usize, &'a Block)| {
            (0..block.documents())
                .flat_map(move |at| hashes(block, at).map(move |hash| (hash, number as u32, at as u32)))
        };
        let mut sightings: Vec<_> = self.blocks.par_iter().enumerate().flat_map_iter(in_block).collect();
        sightings.par_sort_unstable();
        sightings.dedup();
        sightings
    }

    fn terms(&self, block: &Block, words: Words<'a>) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let terms = &self.lexicon.glossaries[block.scanner].terms;
        words.map(|word| terms[word as usize]).filter(|&term| term != STOPPED)
    }

    /// The sightings of the lines that are boilerplate.
    fn lines(&self, texts: &HashMap<u64, &str>) -> Vec<Sighting> {
        let sightings = self.sightings(|block, document| {
            block.lines(document).map(|(hash, _)| hash).filter(|hash| texts.contains_key(hash))
        });
        // Of rarer lines only some are known, and which depends on the threads.
        let fewest = FEWEST_DOCUMENTS.max(self.documents.div_ceil(RAREST_LINE));
        let common: Vec<_> = by_text(&sightings).filter(|holders| holders.len() >= fewest).collect();
        let spread: HashMap<u64, usize> = common.iter().map(|holders| (holders[0].0, holders.len())).collect();
        let is_boilerplate = |holders: &&[Sighting]| {
            let mut seen = HashSet::new();
            enough_pass(holders, |witness| self.has_own_subject(witness, holders.len(), &spread, &mut seen))
        };
        common.into_par_iter().filter(is_boilerplate).flatten_iter().copied().collect()
    }

    /// Whether a document that shares a line with `holders` others is about something else than the text that they
    /// share. A reprinted story's has only a byline or teasers besides, and a notice's has names and figures.
    /// `seen` has the pairs of terms of the witnesses before it.
    fn has_own_subject(
        &self,
        (_, block, document): Sighting,
        holders: usize,
        spread: &HashMap<u64, usize>,
        seen: &mut HashSet<(u32, u32)>,
    ) -> bool {
        let block = &self.blocks[block as usize];
        // The terms that come with the line, and those of its own before them.
        let (mut shared, mut lead, mut own) = (Vec::new(), Vec::new(), 0);
        for (number, (hash, words)) in block.lines(document as usize).enumerate() {
            let terms = self.terms(block, words.clone());
            match spread.get(&hash) {
                // A site's footer is no part of a story that was reprinted there.
                Some(&count) if count > holders * 2 => {}
                Some(&count) if count * 2 >= holders => shared.extend(terms),
                _ if self.is_data(block, words, number == 0) => {}
                _ => {
                    own += terms.clone().zip(terms.clone().skip(1)).filter(|&pair| seen.insert(pair)).count();
                    lead.extend(terms.filter(|_| shared.is_empty()));
                }
            }
        }
        shared.sort_unstable();
        let opens_with_it = lead.iter().filter(|term| shared.binary_search(term).is_ok()).count() * 3 >= lead.len();
        let enough = match () {
            () if holders >= MOST_REPRINTS.max(self.documents / 5) => NEW_PAIRS.min(shared.len() / 4),
            () if opens_with_it => shared.len() * 2,
            () => shared.len() / 4,
        };
        own >= enough.max(3)
    }

    /// Whether a line is a third figures, or nearly all names and figures. A headline may be in capitals.
    fn is_data(&self, block: &Block, words: Words, is_headline: bool) -> bool {
        let strings = self.scanners[block.scanner].words.strings();
        let starting =
            |test: fn(char) -> bool| words.clone().filter(|&word| strings.get(word as usize).starts_with(test)).count();
        let figures = starting(|first| !is_han(first) && first.is_numeric());
        figures * 3 >= words.len()
            || !is_headline
                && (figures + starting(|first| !is_han(first) && first.is_uppercase())) * 10 >= words.len() * 9
    }

    /// The sightings of the endings that are boilerplate.
    fn endings(&self) -> Vec<Sighting> {
        let sightings = self.sightings(|block, document| block.endings(document).iter().map(|ending| ending.hash));
        let recurring = by_text(&sightings).filter(|holders| holders.len() >= FEWEST_DOCUMENTS);
        let endings: Vec<_> = recurring.filter(|holders| self.end_different_headlines(holders)).collect();
        let phrases: Vec<Vec<u32>> = endings.iter().map(|holders| self.ending_terms(holders[0])).collect();
        // What headlines say as often in their own words is a subject, such as a country or a league.
        let mentions = self.mentions(&phrases);
        let ignored = endings.iter().zip(&phrases).zip(mentions);
        let ignored = ignored.filter(|((holders, phrase), mentions)| !phrase.is_empty() && *mentions < holders.len());
        ignored.flat_map(|((holders, _), _)| holders.iter().copied()).collect()
    }

    fn ending_words(&self, (hash, block, document): Sighting) -> Words<'a> {
        let block = &self.blocks[block as usize];
        let ending = block.endings(document as usize).iter().find(|ending| ending.hash == hash);
        block.words.get(ending.map_or(0..0, |ending| ending.words.start as usize..ending.words.end as usize))
    }

    fn ending_terms(&self, sighting: Sighting) -> Vec<u32> {
        self.terms(&self.blocks[sighting.1 as usize], self.ending_words(sighting)).collect()
    }

    /// A headline's words before its endings.
    fn headline(&self, block: &'a Block, document: usize) -> Words<'a> {
        let line = block.lines(document).next().map_or(0, |(_, words)| words.len());
        let start = block.word_span(document).start;
        let length = block.endings(document).first().map_or(line, |ending| ending.words.start as usize - start);
        block.words.get(start..start + length.min(line))
    }

    /// Whether the documents begin differently, and not with a mere name before a headline that they share.
    fn end_different_headlines(&self, holders: &[Sighting]) -> bool {
        let mut seen = HashSet::new();
        let longest_name = if holders.len() >= WITNESSES { 2 * TERMS_OF_NAME } else { TERMS_OF_NAME };
        enough_pass(holders, |witness| {
            let block = &self.blocks[witness.1 as usize];
            let headline: Vec<u32> = self.terms(block, self.headline(block, witness.2 as usize)).collect();
            let length = self.ending_terms(witness).len();
            !headline.is_empty() && length <= longest_name.max(headline.len()) && seen.insert(headline)
        })
    }

    /// For each phrase, how often headlines hold it before their endings.
    fn mentions(&self, phrases: &[Vec<u32>]) -> Vec<usize> {
        let mut by_first: HashMap<u32, Vec<usize>> = HashMap::new();
        for (number, phrase) in phrases.iter().enumerate() {
            phrase.first().iter().for_each(|&&first| by_first.entry(first).or_default().push(number));
        }
        let mut mentions = vec![0; phrases.len()];
        for block in self.blocks.iter().filter(|_| !by_first.is_empty()) {
            for document in 0..block.documents() {
                let mut rest = self.terms(block, self.headline(block, document));
                while let Some(first) = rest.next() {
                    for &number in by_first.get(&first).into_iter().flatten() {
                        let others = &phrases[number][1..];
                        mentions[number] += usize::from(rest.clone().take(others.len()).eq(others.iter().copied()));
                    }
                }
            }
        }
        mentions
    }
}
