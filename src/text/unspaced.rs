//! Scripts that are written without spaces: Chinese, Japanese, Thai and its neighbours.

use std::ops::Range;

/// A text with no more Han characters than this may merely quote them.
const LONGEST_QUOTE: usize = 40;

/// A text that quotes them has this many bytes for each, and some to spare: a Chinese headline may be mostly a brand.
const BYTES_PER_QUOTED: usize = 10;

/// The first UTF-8 bytes of U+4000 to U+9FFF, which are three bytes each and nearly all of any Chinese text.
pub(super) const COMMON_HAN: Range<u8> = 0xE4..0xEA;

#[inline]
pub(super) fn starts_common_han(byte: u8) -> bool {
    COMMON_HAN.contains(&byte)
}

#[inline]
pub(crate) fn is_han(letter: char) -> bool {
    matches!(letter, '\u{4E00}'..='\u{9FFF}' | '\u{3400}'..='\u{4DBF}' | '\u{20000}'..='\u{323AF}' | '々' | '〇')
}

#[inline]
pub(super) fn is_kana(letter: char) -> bool {
    matches!(letter, '\u{3041}'..='\u{30FA}' | 'ー')
}

/// Thai, Lao, Burmese and Khmer.
#[inline]
pub(super) fn is_thai_like(letter: char) -> bool {
    matches!(letter, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
}

/// How a document writes its Han characters. Each document is judged alone, so that it has the
/// same words in any corpus.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writing {
    Chinese,
    SpacedChinese,
    Japanese,
    /// In another script, with at most a few names in Han characters.
    Other,
}

impl Writing {
    /// Judges by first bytes, from the first Han character or kana on.
    pub fn of(text: &str) -> Self {
        let is_kana = |pair: &[u8]| (pair[0] == 0xE3) & (0x81..=0x83).contains(&pair[1]);
        let bytes = text.as_bytes();
        let is_western = |chunk: &&[u8; 32]| chunk.iter().fold(0, |most, &byte| byte.max(most)) < 0xE3;
        let skipped = bytes.as_chunks::<32>().0.iter().take_while(is_western).count() * 32;
        let first = bytes[skipped..].windows(2).position(|pair| starts_common_han(pair[0]) || is_kana(pair));
        let Some(first) = first.map(|first| skipped + first) else { return Self::Other };
        let (mut han, mut kana, mut spaces) = (0u16, 0u16, 0u16);
        for five in bytes[first..].windows(5).take(900) {
            han += u16::from(starts_common_han(five[0]));
            kana += u16::from(is_kana(five));
            // Some segmenters put two spaces between words.
            spaces += u16::from(
                starts_common_han(five[0]) & (five[3] == b' ') & (starts_common_han(five[4]) | (five[4] == b' ')),
            );
        }
        let is_quote = || {
            let han = bytes[first..].iter().filter(|&&byte| starts_common_han(byte)).take(LONGEST_QUOTE + 1).count();
            han <= LONGEST_QUOTE && (han + 2) * BYTES_PER_QUOTED < text.len()
        };
        match () {
            () if kana * 6 > han => Self::Japanese,
            () if spaces * 5 > han => Self::SpacedChinese,
            () if is_quote() => Self::Other,
            () => Self::Chinese,
        }
    }
}

#[cfg(feature = "japanese-thai")]
pub(super) fn split_by_dictionary(run: &str, mut emit: impl FnMut(Range<usize>)) {
    let mut start = 0;
    for end in icu_segmenter::WordSegmenter::new_dictionary(Default::default()).segment_str(run).skip(1) {
        emit(std::mem::replace(&mut start, end)..end);
    }
}

/// With no dictionary, overlapping pairs of characters stand in for words.
#[cfg(not(feature = "japanese-thai"))]
pub(super) fn split_by_dictionary(run: &str, mut emit: impl FnMut(Range<usize>)) {
    if run.chars().count() == 1 {
        emit(0..run.len());
    }
    for ((start, _), (second, letter)) in run.char_indices().zip(run.char_indices().skip(1)) {
        emit(start..second + letter.len_utf8());
    }
}
