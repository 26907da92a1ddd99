//! Word numbers in little over two bytes each. They are most of a large corpus's memory.
//!
//! Words are numbered as they are met, so the common ones have small numbers, which are their own codes.
//! The other codes point into a list of the large numbers in that segment of the words.

use std::ops::Range;

const SEGMENT: usize = 1 << 12;
const FIRST_POINTER: usize = (1 << 16) - SEGMENT;

#[derive(Clone, Default)]
pub(crate) struct WordList {
    codes: Vec<u16>,
    large: Vec<u32>,
    /// Where each segment's part of `large` begins.
    segment_starts: Vec<u32>,
}

/// Some words in a row.
#[derive(Clone)]
pub(crate) struct Words<'a> {
    list: &'a WordList,
    span: Range<usize>,
}

impl WordList {
    pub fn new(words: &[u32]) -> Self {
        let (mut codes, mut large, mut segment_starts) = (vec![0; words.len()], Vec::new(), Vec::new());
        for (words, codes) in words.chunks(SEGMENT).zip(codes.chunks_mut(SEGMENT)) {
            let (mut found, mut count) = ([0; SEGMENT], 0);
            for (&word, code) in words.iter().zip(codes) {
                // Every word is written, and only a large one is kept: no branch to mispredict.
                let is_large = word as usize >= FIRST_POINTER;
                found[count % SEGMENT] = word;
                *code = std::hint::select_unpredictable(is_large, FIRST_POINTER + count, word as usize) as u16;
                count += usize::from(is_large);
            }
            segment_starts.push(large.len() as u32);
            large.extend_from_slice(&found[..count]);
        }
        Self { codes, large: large.to_vec(), segment_starts }
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    #[inline(always)]
    pub fn get(&self, span: Range<usize>) -> Words<'_> {
        Words { list: self, span }
    }

    #[inline(always)]
    fn word(&self, at: usize) -> u32 {
        match usize::from(self.codes[at]).checked_sub(FIRST_POINTER) {
            None => self.codes[at].into(),
            Some(pointer) => self.large[self.segment_starts[at / SEGMENT] as usize + pointer],
        }
    }
}

impl Iterator for Words<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        self.span.next().map(|at| self.list.word(at))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.span.size_hint()
    }
}

impl ExactSizeIterator for Words<'_> {}

#[cfg(test)]
#[test]
fn any_numbers_come_back_from_any_place() {
    let all_large = (0..2 * SEGMENT as u32).map(|at| u32::MAX - at);
    let words: Vec<u32> = (0..9_000).map(|at| at * 7_919 % 70_000).chain(all_large).chain(61_438..61_442).collect();
    let list = WordList::new(&words);
    assert!(list.get(0..words.len()).eq(words.iter().copied()));
    assert!(list.get(5_000..5_100).eq(words[5_000..5_100].iter().copied()));
}
