//! Splits normalised text into lines and words.
//!
//! ASCII spaces and punctuation are found 64 bytes at a time. Only the pieces between them that
//! are not ASCII are looked at character by character.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use fearless_simd::{Level, dispatch};
use unicode_segmentation::UnicodeSegmentation;

use super::edges::Edges;
use super::unspaced::{Segmenters, Writing, is_han, is_kana, is_thai_like, starts_common_han};

pub(crate) trait WordSink {
    /// Takes a word's place in the text.
    fn word(&mut self, span: Range<usize>);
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

    /// Returns how the text is written, unless it is ASCII.
    pub fn split(&self, text: &str, edges: &mut Edges, sink: &mut impl WordSink) -> Option<Writing> {
        let writing = (!text.is_ascii()).then(|| Writing::of(text));
        // Japanese words and listed ones mix Han with other scripts.
        let han_apart = writing != Some(Writing::Japanese) && self.whole_words.is_none();
        dispatch!(Level::new(), simd => edges.find(simd, text.as_bytes(), han_apart));
        let mut line_start = 0;
        for span in edges.pieces() {
            let first = text.as_bytes()[span.start];
            match writing {
                _ if first <= b'\r' => {
                    sink.line(&text[line_start..span.start]);
                    line_start = span.end;
                }
                Some(writing) if han_apart && starts_common_han(first) => {
                    self.split_run(text, span, Script::Han, writing, sink)
                }
                Some(writing) if !text.as_bytes()[span.clone()].is_ascii() => {
                    self.split_piece(text, span, writing, sink)
                }
                _ => sink.word(span),
            }
        }
        sink.line(&text[line_start..]);
        writing
    }

    fn split_piece(&self, text: &str, span: Range<usize>, writing: Writing, sink: &mut impl WordSink) {
        let mut from = span.start;
        for found in self.whole_words.iter().flat_map(|words| words.find_iter(&text[span.clone()])) {
            let word = span.start + found.start()..span.start + found.end();
            self.split_scripts(text, from..word.start, writing, sink);
            from = word.end;
            sink.word(word);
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

    #[inline(always)]
    fn split_run(&self, text: &str, span: Range<usize>, script: Script, writing: Writing, sink: &mut impl WordSink) {
        let run = &text[span.clone()];
        let mut emit = |word: Range<usize>| sink.word(span.start + word.start..span.start + word.end);
        match script {
            Script::Gap => {}
            Script::Han => self.segmenters.split_han(run, writing, emit),
            Script::ThaiLike => self.segmenters.split_by_dictionary(run, emit),
            Script::Spaced if run.chars().all(char::is_alphanumeric) => emit(0..run.len()),
            Script::Spaced => run.unicode_word_indices().for_each(|(at, word)| emit(at..at + word.len())),
        }
    }
}
