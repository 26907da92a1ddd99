//! Finds near copies in about linear time: MinHash proposes pairs, and their terms decide.

use hashbrown::HashSet;
use rayon::prelude::*;

use super::term_lists::TermLists;
use super::{AllTerms, Block, Lexicon, Scanner};
use crate::support::hash::mix;
use crate::support::simd::vectorized;

/// Terms in a shingle.
const SHINGLE: usize = 3;

/// Copies share at least this much of their shingles (Jaccard).
const LEAST_OVERLAP: f64 = 0.6;

/// With two hashes in each band, a pair at the threshold is proposed 999 times in 1,000.
const BANDS: usize = 16;

/// A notice names its subject within this many terms.
const OPENING: usize = 8;

/// In a text of fewer terms, another name is enough to make it other news.
const SHORT: usize = 30;

type Signature = [u32; 2 * BANDS];

/// For each document, the earlier one that it copies, which is itself no copy. `boilerplate` holds hashes.
pub(super) fn find(
    lexicon: &Lexicon,
    scanners: &[Scanner],
    blocks: &[Block],
    boilerplate: &HashSet<u64>,
) -> Vec<Option<u32>> {
    let lexicon = lexicon.with_figures(scanners);
    let lists: Vec<_> =
        blocks.par_iter().map(|block| TermLists::new(block, lexicon.sieve(block.scanner, boilerplate))).collect();
    let stem_hash = |stem: &str| stem.bytes().fold(1, |hash, byte| mix(hash ^ u64::from(byte)));
    let texts = Texts {
        documents: lists.iter().flat_map(TermLists::documents).collect(),
        hashes: lexicon.stems.iter().map(stem_hash).collect(),
        is_figure: lexicon.stems.iter().map(AllTerms::is_figure).collect(),
    };

    let proposals = texts.proposals();
    let confirm = |pairs| (pairs, texts.first_copied(pairs, |earlier| earlier));
    let confirmed: Vec<_> = proposals.par_chunk_by(|a, b| a.0 == b.0).map(confirm).collect();
    let mut originals = vec![None; texts.documents.len()];
    for (pairs, copied) in confirmed {
        originals[pairs[0].0 as usize] = match copied {
            // Resemblance is not passed down a chain: the copy of a copy must resemble the original too.
            Some(copy) if originals[copy as usize].is_some() => {
                texts.first_copied(pairs, |earlier| originals[earlier as usize].unwrap_or(earlier))
            }
            original => original,
        };
    }
    originals
}

struct Texts<'a> {
    documents: Vec<&'a [u32]>,
    /// By term.
    hashes: Vec<u64>,
    is_figure: Vec<bool>,
}

impl Texts<'_> {
    fn hash(&self, terms: &[u32]) -> u32 {
        mix(terms.iter().fold(0u64, |hash, &term| hash.rotate_left(21) ^ self.hashes[term as usize])) as u32
    }

    fn shingles(&self, terms: &[u32]) -> impl Iterator<Item = u32> {
        terms.windows(terms.len().clamp(1, SHINGLE)).map(|window| self.hash(window))
    }

    /// Pairs of a later and an earlier document, sorted. A document is the later in a bounded number of them.
    fn proposals(&self) -> Vec<(u32, u32)> {
        let signatures: Vec<Signature> =
            self.documents.par_iter().map(|terms| signature(self.shingles(terms))).collect();
        let is_plausible = |&(a, b): &(u32, u32)| {
            let agreeing = signatures[a as usize].iter().zip(&signatures[b as usize]).filter(|(x, y)| x == y).count();
            agreeing >= 2 * BANDS / 3
        };
        // Where thousands share a form, so do their bands. Two more keys bring together the copies of one of them.
        let key = |band: usize, terms: &[u32], least: &Signature| match band {
            ..BANDS => (least[2 * band], least[2 * band + 1]),
            BANDS => (least[0], self.hash(&terms[..terms.len().min(OPENING)])),
            _ => (least[0], self.hash(terms)),
        };
        let proposals = (0..BANDS + 2).into_par_iter().flat_map_iter(|band| {
            let all = (0..).zip(self.documents.iter().zip(&signatures));
            let worded = all.filter(|(_, (terms, _))| !terms.is_empty());
            let mut keys: Vec<_> =
                worded.map(|(document, (terms, least))| (key(band, terms, least), document)).collect();
            keys.sort_unstable();
            // In each bucket a document is paired with the first and with the one before it, not with all.
            let mut pairs = Vec::new();
            for bucket in keys.chunk_by(|a, b| a.0 == b.0) {
                let tried = bucket.windows(2).flat_map(|next| [(next[1].1, bucket[0].1), (next[1].1, next[0].1)]);
                pairs.extend(tried.filter(is_plausible));
            }
            pairs
        });
        let mut proposals: Vec<(u32, u32)> = proposals.collect();
        proposals.par_sort_unstable();
        proposals.dedup();
        proposals
    }

    /// The first that their later document copies, of those that the pairs' earlier ones stand for.
    fn first_copied(&self, pairs: &[(u32, u32)], stands_for: impl Fn(u32) -> u32) -> Option<u32> {
        let text = |document: u32| {
            let terms = self.documents[document as usize];
            Text { terms, shingles: self.shingles(terms).collect() }
        };
        let later = text(pairs[0].0);
        pairs.iter().map(|&(_, earlier)| stands_for(earlier)).find(|&earlier| self.are_copies(&later, &text(earlier)))
    }

    fn are_copies(&self, a: &Text, b: &Text) -> bool {
        if a.terms == b.terms {
            return true;
        }
        let shared = a.shingles.intersection(&b.shingles).count();
        if (shared as f64) < LEAST_OVERLAP * (a.shingles.len() + b.shingles.len() - shared) as f64 {
            return false;
        }
        // A reprint adds or cuts at its ends. Two notices on one form each fill its blanks in their own way.
        let (a, b) = (self.own_part(a, b), self.own_part(b, a));
        let both = |test: fn(&OwnPart) -> bool| test(&a) && test(&b);
        let differ_within = both(|own| own.repeats_name) || both(|own| own.figures > 0) || both(|own| own.is_short);
        let has_other_subject = both(|own| own.has_name) && differ_within;
        !has_other_subject && !both(|own| own.figures >= 2 && 2 * own.figures >= own.all_figures)
    }

    fn own_part(&self, text: &Text, other: &Text) -> OwnPart {
        let is_shared: Vec<bool> = self.shingles(text.terms).map(|shingle| other.shingles.contains(&shingle)).collect();
        let start = is_shared.iter().position(|&is_shared| is_shared).unwrap_or(0);
        let end = is_shared.iter().rposition(|&is_shared| is_shared).map_or(0, |last| last + 1);
        let (other_terms, within): (HashSet<u32>, _) = (other.terms.iter().copied().collect(), &text.terms[start..end]);
        let is_figure = |term: &&u32| self.is_figure[**term as usize];
        let is_own = |term: &&u32| !other_terms.contains(*term);
        let names = || text.terms[..end.min(OPENING)].iter().filter(is_own);
        OwnPart {
            has_name: names().next().is_some(),
            repeats_name: names().any(|name| text.terms[start.max(OPENING).min(end)..end].contains(name)),
            figures: within.iter().filter(is_figure).filter(is_own).count(),
            all_figures: within.iter().filter(is_figure).count(),
            is_short: text.terms.len() < SHORT,
        }
    }
}

struct Text<'a> {
    terms: &'a [u32],
    shingles: HashSet<u32>,
}

/// What a text has that a similar one lacks. "Within" is from the first shingle that they share to the last.
struct OwnPart {
    /// Its opening has a word or figure of its own, which may be its subject or its day; and that comes again within.
    has_name: bool,
    repeats_name: bool,
    /// The figures within: its own, and all.
    figures: usize,
    all_figures: usize,
    is_short: bool,
}

fn signature(shingles: impl Iterator<Item = u32>) -> Signature {
    let factors: Signature = const {
        let (mut factors, mut lane) = ([0; 2 * BANDS], 0);
        while lane < factors.len() {
            factors[lane] = mix(lane as u64 + 1) as u32 | 1;
            lane += 1;
        }
        factors
    };
    let mut least = [u32::MAX; 2 * BANDS];
    vectorized!(_ => for shingle in shingles {
        for (least, factor) in least.iter_mut().zip(factors) {
            *least = shingle.wrapping_mul(factor).min(*least);
        }
    });
    least
}
