//! Splits normalised text into lines and words.
//!
//! ASCII spaces and punctuation are found 64 bytes at a time. Only the pieces between them that
//! are not ASCII are looked at character by character.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use unicode_segmentation::UnicodeSegmentation;

use super::unspaced::{Segmenters, Writing, is_han, is_kana, is_thai_like};

pub(crate) trait WordSink {
    /// The word is `text[span]`.
    fn word(&mut self, text: &str, span: Range<usize>);
    /// Ends the line, as yet untrimmed, that held the words since the last call.
    fn line(&mut self, line: &str);
}

pub(crate) struct Splitter {
    whole_words: Option<AhoCorasick>,
    segmenters: Segmenters,
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Han,
    ThaiLike,
    Spaced,
    Gap,
}

impl Script {
    #[inline]
    fn of(letter: char) -> Self {
        match letter {
            _ if is_han(letter) || is_kana(letter) => Self::Han,
            _ if is_thai_like(letter) => Self::ThaiLike,
            // Soft hyphens and joiners stand inside words.
            '\u{AD}' | '\u{200C}' | '\u{200D}' => Self::Spaced,
            // Punctuation. Curly apostrophes split words as straight ones do.
            '\u{80}'..='\u{BF}' | '\u{2BC}' | '\u{2000}'..='\u{206F}' | '\u{3000}'..='\u{303F}' | '\u{FEFF}' => {
                Self::Gap
            }
            _ => Self::Spaced,
        }
    }
}

impl Splitter {
    /// `whole_words` are normalised, and are never split where they stand in unspaced text.
    pub fn new(whole_words: &[String]) -> Result<Self, aho_corasick::BuildError> {
        let mut matcher = AhoCorasick::builder();
        matcher.match_kind(MatchKind::LeftmostLongest).ascii_case_insensitive(true);
        // ASCII words are whole already, and would match inside longer ones.
        let words: Vec<_> = whole_words.iter().filter(|word| !word.is_ascii()).collect();
        let whole_words = (!words.is_empty()).then(|| matcher.build(words)).transpose()?;
        Ok(Self { whole_words, segmenters: Segmenters::default() })
    }

    pub fn split(&self, text: &str, edges: &mut Edges, sink: &mut impl WordSink) {
        let writing = (!text.is_ascii()).then(|| Writing::of(text));
        dispatch!(Level::new(), simd => edges.find(simd, text.as_bytes()));
        let mut line_start = 0;
        for (&start, &end) in edges.starts.found().iter().zip(edges.ends.found()) {
            let span = start as usize..end as usize;
            if text.as_bytes()[span.start] <= b'\r' {
                sink.line(&text[line_start..span.start]);
                line_start = span.end;
            } else if let Some(writing) = writing.filter(|_| !text.as_bytes()[span.clone()].is_ascii()) {
                self.split_piece(text, span, writing, sink);
            } else {
                sink.word(text, span);
            }
        }
        sink.line(&text[line_start..]);
    }

    fn split_piece(&self, text: &str, span: Range<usize>, writing: Writing, sink: &mut impl WordSink) {
        let mut from = span.start;
        for found in self.whole_words.iter().flat_map(|words| words.find_iter(&text[span.clone()])) {
            let word = span.start + found.start()..span.start + found.end();
            self.split_scripts(text, from..word.start, writing, sink);
            from = word.end;
            sink.word(text, word);
        }
        self.split_scripts(text, from..span.end, writing, sink);
    }

    fn split_scripts(&self, text: &str, span: Range<usize>, writing: Writing, sink: &mut impl WordSink) {
        let (mut start, mut script) = (span.start, Script::Gap);
        for (at, letter) in text[span.clone()].char_indices() {
            let next = Script::of(letter);
            if next != script {
                self.split_run(text, start..span.start + at, script, writing, sink);
                (start, script) = (span.start + at, next);
            }
        }
        self.split_run(text, start..span.end, script, writing, sink);
    }

    #[inline]
    fn split_run(&self, text: &str, span: Range<usize>, script: Script, writing: Writing, sink: &mut impl WordSink) {
        let run = &text[span.clone()];
        let mut emit = |word: Range<usize>| sink.word(text, span.start + word.start..span.start + word.end);
        match script {
            Script::Gap => {}
            Script::Han => self.segmenters.split_han(run, writing, emit),
            Script::ThaiLike => self.segmenters.split_by_dictionary(run, emit),
            Script::Spaced if run.chars().all(char::is_alphanumeric) => emit(0..run.len()),
            Script::Spaced => run.unicode_word_indices().for_each(|(at, word)| emit(at..at + word.len())),
        }
    }
}

/// Where the pieces of a text start and end. A piece is one line break, or a run of letters,
/// digits and bytes that are not ASCII. It is reused from text to text.
#[derive(Default)]
pub(crate) struct Edges {
    starts: Positions,
    ends: Positions,
}

impl Edges {
    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, text: &[u8]) {
        (self.starts.len, self.ends.len) = (0, 0);
        let (blocks, rest) = text.as_chunks::<64>();
        let mut last = [b' '; 64];
        last[..rest.len()].copy_from_slice(rest);
        let (mut word_carry, mut break_carry) = (0, 0);
        for (number, block) in blocks.iter().chain([&last]).enumerate() {
            let bytes = u8x64::load_array_ref(simd, block);
            let letters = ((bytes | 0x20) - b'a').simd_lt(26) | (bytes - b'0').simd_lt(10) | bytes.simd_ge(0x80);
            let (words, breaks) = (letters.to_bitmask(), (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask());
            let (after_word, after_break) = (words << 1 | word_carry, breaks << 1 | break_carry);
            (word_carry, break_carry) = (words >> 63, breaks >> 63);
            self.starts.add(words & !after_word | breaks, number as u32 * 64);
            self.ends.add(!words & after_word | after_break, number as u32 * 64);
        }
    }
}

#[derive(Default)]
struct Positions {
    buffer: Vec<u32>,
    len: usize,
}

impl Positions {
    /// Writes sixteen at a time, wanted or not, since a loop of the exact length mispredicts.
    #[inline(always)]
    fn add(&mut self, mut bits: u64, first: u32) {
        if self.buffer.len() < self.len + 64 {
            self.buffer.resize(2 * self.len + 64, 0);
        }
        let (groups, _) = self.buffer[self.len..][..64].as_chunks_mut::<16>();
        self.len += bits.count_ones() as usize;
        for group in groups {
            for position in group {
                *position = first + bits.trailing_zeros();
                bits &= bits.wrapping_sub(1);
            }
            if bits == 0 {
                break;
            }
        }
    }

    fn found(&self) -> &[u32] {
        &self.buffer[..self.len]
    }
}
