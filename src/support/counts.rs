//! The matrix of term counts, and the pieces that build it row by row.

use rayon::prelude::*;

/// A row per document and a column per term.
pub type Counts = sprs::CsMatI<f32, u32, usize>;

/// A row's terms and counts.
#[inline]
pub(crate) fn row(counts: &Counts, row: usize) -> (&[u32], &[f32]) {
    let span = counts.indptr().outer_inds_sz(row);
    (&counts.indices()[span.clone()], &counts.data()[span])
}

/// For each term below `width`, how many of the items hold it.
pub(crate) fn document_frequencies<'a, T: Sync>(
    items: &'a [T],
    width: usize,
    terms: impl Fn(&'a T) -> &'a [u32] + Sync,
) -> Vec<u32> {
    let count = |items: &'a [T]| {
        let mut frequencies = vec![0; width];
        items.iter().for_each(|item| terms(item).iter().for_each(|&term| frequencies[term as usize] += 1));
        frequencies
    };
    let add = |mut frequencies: Vec<u32>, more: Vec<u32>| {
        frequencies.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        frequencies
    };
    let shares = items.par_chunks(items.len().div_ceil(rayon::current_num_threads()).max(1));
    shares.map(count).reduce_with(add).unwrap_or_else(|| vec![0; width])
}

pub(crate) struct CountsBuilder {
    starts: Vec<usize>,
    terms: Vec<u32>,
    counts: Vec<f32>,
}

impl CountsBuilder {
    pub fn with_capacity(entries: usize) -> Self {
        Self { starts: vec![0], terms: Vec::with_capacity(entries), counts: Vec::with_capacity(entries) }
    }

    /// The terms must rise.
    pub fn push_row(&mut self, terms: impl Iterator<Item = u32>, counts: &[f32]) {
        self.terms.extend(terms);
        self.counts.extend_from_slice(counts);
        self.starts.push(self.terms.len());
    }

    /// Fills the rows of the parts in parallel, a wave at a time, so that each part is freed
    /// before the whole matrix exists. `entries` is at least their number.
    pub fn from_parts<P: Send>(
        parts: Vec<P>,
        width: usize,
        entries: usize,
        fill: impl Fn(P, &mut Tally, &mut Self) + Sync,
    ) -> Counts {
        const WAVE: usize = 256;
        let mut whole = Self { starts: vec![0], terms: vec![0; entries], counts: vec![0.0; entries] };
        let (mut parts, mut end) = (parts.into_iter(), 0);
        while parts.len() > 0 {
            let wave = parts.by_ref().take(WAVE).collect::<Vec<P>>().into_par_iter().with_min_len(2);
            let fill = |tally: &mut Tally, part| {
                let mut rows = Self::with_capacity(0);
                fill(part, tally, &mut rows);
                rows
            };
            let wave: Vec<Self> = wave.map_init(|| Tally::new(width), fill).collect();
            let (mut terms, mut counts) = (&mut whole.terms[end..], &mut whole.counts[end..]);
            let mut copies = Vec::new();
            for rows in wave {
                whole.starts.extend(rows.starts[1..].iter().map(|start| start + end));
                let len = rows.terms.len();
                end += len;
                copies.extend(terms.split_off_mut(..len).zip(counts.split_off_mut(..len)).map(|room| (room, rows)));
            }
            copies.into_par_iter().for_each(|((terms, counts), rows)| {
                terms.copy_from_slice(&rows.terms);
                counts.copy_from_slice(&rows.counts);
            });
        }
        whole.terms.truncate(end);
        whole.counts.truncate(end);
        whole.build(width)
    }

    pub fn build(self, width: usize) -> Counts {
        Counts::new((self.starts.len() - 1, width), self.starts, self.terms, self.counts)
    }
}

/// Counts one document's terms and hands them over in rising order, with no sort: a bit marks
/// each term seen, and a second level of bits marks the words of the first that are in use.
pub(crate) struct Tally {
    counts: Vec<f32>,
    seen: Vec<u64>,
    seen_words: Vec<u64>,
}

impl Tally {
    pub fn new(width: usize) -> Self {
        Self {
            counts: vec![0.0; width],
            seen: vec![0; width.div_ceil(64)],
            seen_words: vec![0; width.div_ceil(64 * 64)],
        }
    }

    #[inline]
    pub fn add(&mut self, term: u32, count: f32) {
        let term = term as usize;
        self.counts[term] += count;
        self.seen[term / 64] |= 1 << (term % 64);
        self.seen_words[term / 4096] |= 1 << (term / 64 % 64);
    }

    pub fn finish_row(&mut self, rows: &mut CountsBuilder) {
        for (group, words) in self.seen_words.iter_mut().enumerate() {
            for word in take_bits(words, group) {
                for term in take_bits(&mut self.seen[word], word) {
                    rows.terms.push(term as u32);
                    rows.counts.push(std::mem::take(&mut self.counts[term]));
                }
            }
        }
        rows.starts.push(rows.terms.len());
    }
}

/// Clears the word at `place` and yields the numbers of the bits that were set.
#[inline]
fn take_bits(word: &mut u64, place: usize) -> impl Iterator<Item = usize> + use<> {
    let mut bits = std::mem::take(word);
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            place * 64 + bit
        })
    })
}
