//! Scripts that are written without spaces: Chinese, Japanese, Thai and its neighbours.

use std::ops::Range;

/// In text that is already split, a run of more Han characters than this was missed.
const LONGEST_SPACED_WORD: usize = 7;

#[inline]
pub(super) fn is_han(letter: char) -> bool {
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
pub(super) enum Writing {
    Chinese,
    SpacedChinese,
    Japanese,
}

impl Writing {
    pub fn of(text: &str) -> Self {
        let (mut han, mut kana, mut spaces, mut previous) = (0, 0, 0, [false; 2]);
        for letter in text.chars().skip_while(|&letter| !is_han(letter) && !is_kana(letter)).take(200) {
            han += usize::from(is_han(letter));
            kana += usize::from(is_kana(letter));
            // `previous` is: the last was Han; the last was a space after Han.
            spaces += usize::from(previous[1] && is_han(letter));
            previous = [is_han(letter), letter == ' ' && (previous[0] || previous[1])];
        }
        match () {
            () if kana * 6 > han => Self::Japanese,
            () if spaces * 5 > han => Self::SpacedChinese,
            () => Self::Chinese,
        }
    }
}

/// The dictionaries, each loaded when text first needs it.
#[derive(Default)]
pub(super) struct Segmenters {
    #[cfg(feature = "chinese")]
    jieba: std::sync::OnceLock<jieba_rs::Jieba>,
}

impl Segmenters {
    #[inline]
    pub fn split_han(&self, run: &str, writing: Writing, mut emit: impl FnMut(Range<usize>)) {
        match writing {
            Writing::SpacedChinese if run.len() <= LONGEST_SPACED_WORD * '字'.len_utf8() => emit(0..run.len()),
            #[cfg(feature = "chinese")]
            Writing::Chinese | Writing::SpacedChinese => {
                let words = self.jieba.get_or_init(jieba_rs::Jieba::new).cut(run, true);
                words.into_iter().for_each(|word| emit(word.byte_start..word.byte_end));
            }
            _ => self.split_by_dictionary(run, emit),
        }
    }

    #[cfg(feature = "japanese-thai")]
    pub fn split_by_dictionary(&self, run: &str, mut emit: impl FnMut(Range<usize>)) {
        let mut start = 0;
        for end in icu_segmenter::WordSegmenter::new_dictionary(Default::default()).segment_str(run).skip(1) {
            emit(std::mem::replace(&mut start, end)..end);
        }
    }

    /// With no dictionary, overlapping pairs of characters stand in for words.
    #[cfg(not(feature = "japanese-thai"))]
    pub fn split_by_dictionary(&self, run: &str, mut emit: impl FnMut(Range<usize>)) {
        for ((start, _), (second, letter)) in run.char_indices().zip(run.char_indices().skip(1)) {
            emit(start..second + letter.len_utf8());
        }
    }
}
