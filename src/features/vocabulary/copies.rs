//! Groups near copies in about linear time: MinHash proposes pairs, and their shingles decide.

use rayon::prelude::*;

/// Terms in a shingle.
const SHINGLE: usize = 3;

/// Two documents are copies if they share this much of their shingles (Jaccard).
const LEAST_OVERLAP: f64 = 0.6;

/// With two hashes in each band, a pair at the threshold is proposed 999 times in 1,000.
const BANDS: usize = 16;

type Signature = [u32; 2 * BANDS];

/// SplitMix64's finish. It is spelled out so that groups are the same on every machine.
const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

pub(crate) fn stem_hash(stem: &str) -> u64 {
    stem.bytes().fold(1, |hash, byte| mix(hash ^ u64::from(byte)))
}

fn shingles<'a>(terms: &'a [u32], hashes: &'a [u64]) -> impl Iterator<Item = u32> + 'a {
    let combine = |hash: u64, &term: &u32| hash.rotate_left(21) ^ hashes[term as usize];
    terms.windows(terms.len().clamp(1, SHINGLE)).map(move |window| mix(window.iter().fold(0, combine)) as u32)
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
    fearless_simd::dispatch!(fearless_simd::Level::new(), _ => for shingle in shingles {
        for (least, factor) in least.iter_mut().zip(factors) {
            *least = shingle.wrapping_mul(factor).min(*least);
        }
    });
    least
}

fn overlap_enough(a: &[u32], b: &[u32], hashes: &[u64]) -> bool {
    let [a, b] = [a, b].map(|terms| shingles(terms, hashes).collect::<hashbrown::HashSet<u32>>());
    let shared = a.intersection(&b).count();
    shared as f64 >= LEAST_OVERLAP * (a.len() + b.len() - shared) as f64
}

/// For each document, the first of its group if that is another. `hashes` are by term.
pub(crate) fn originals(documents: &[&[u32]], hashes: &[u64]) -> Vec<Option<u32>> {
    let signatures: Vec<Signature> = documents.par_iter().map(|terms| signature(shingles(terms, hashes))).collect();
    let plausible = |a: u32, b: u32| {
        let agreeing = signatures[a as usize].iter().zip(&signatures[b as usize]).filter(|(x, y)| x == y).count();
        agreeing >= 2 * BANDS / 3
    };
    // In each bucket a document is paired with the first and with the one before it, not with all.
    let proposals = (0..BANDS).into_par_iter().flat_map_iter(|band| {
        let worded = (0..).zip(&signatures).filter(|&(document, _)| !documents[document as usize].is_empty());
        let mut keys: Vec<_> =
            worded.map(|(document, least)| (least[2 * band], least[2 * band + 1], document)).collect();
        keys.sort_unstable();
        let mut pairs = Vec::new();
        for bucket in keys.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let tried = bucket.windows(2).flat_map(|next| [(next[1].2, bucket[0].2), (next[1].2, next[0].2)]);
            pairs.extend(tried.filter(|&(later, earlier)| plausible(later, earlier)));
        }
        pairs
    });
    let mut proposals: Vec<(u32, u32)> = proposals.collect();
    proposals.par_sort_unstable();
    proposals.dedup();

    let confirm =
        |&(later, earlier): &(u32, u32)| overlap_enough(documents[later as usize], documents[earlier as usize], hashes);
    let groups = proposals.par_chunk_by(|a, b| a.0 == b.0);
    let confirmed: Vec<(u32, u32)> = groups.filter_map(|pairs| pairs.iter().copied().find(confirm)).collect();
    let mut originals = vec![None; documents.len()];
    for (later, earlier) in confirmed {
        originals[later as usize] = originals[earlier as usize].or(Some(earlier));
    }
    originals
}
