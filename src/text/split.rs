//! Splits normalised text into lines and words.
//!
//! ASCII spaces and punctuation are found 64 bytes at a time. Only the pieces between them that
//! are not ASCII are looked at character by character.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind};
use unicode_segmentation::UnicodeSegmentation;

#[cfg(feature = "chinese")]
use super::chinese::Chinese;
use super::edges::{Edges, is_negation};
use super::simplified::simplified;
use super::unspaced::{Writing, is_han, is_kana, is_thai_like, split_by_dictionary, starts_common_han};
use crate::support::simd::vectorized;

/// In Chinese that is already split, a run of more bytes than this, which is seven characters, was missed.
const LONGEST_SPACED_WORD: usize = 21;

/// Where a text's words and lines lie. It is reused from text to text.
#[derive(Default)]
pub(crate) struct Split {
    pub words: Vec<Range<u32>>,
    /// Each line that holds a word, as yet untrimmed, and its end in `words`.
    pub lines: Vec<(Range<usize>, usize)>,
    edges: Edges,
}

pub(crate) struct Splitter {
    /// The listed words that jieba cannot keep whole, and all of them for the texts that it does not split.
    /// Both are Simplified.
    mixed_words: Option<AhoCorasick>,
    listed_words: Option<AhoCorasick>,
    #[cfg(feature = "chinese")]
    chinese: Chinese,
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
    /// `listed` are the user's words for unspaced text, normalised.
    pub fn new(listed: &[String]) -> Result<Self, aho_corasick::BuildError> {
        let matcher = |words: &[&String]| {
            let mut matcher = AhoCorasick::builder();
            matcher.match_kind(MatchKind::LeftmostLongest).ascii_case_insensitive(true);
            (!words.is_empty())
                .then(|| matcher.build(words.iter().map(|word| simplified(word).into_owned())))
                .transpose()
        };
        // ASCII words are whole already, and would match inside longer ones.
        let listed: Vec<_> = listed.iter().filter(|word| !word.is_ascii()).collect();
        let (_han, mixed): (Vec<_>, Vec<_>) =
            listed.iter().partition(|word| cfg!(feature = "chinese") && word.chars().all(is_han));
        Ok(Self {
            mixed_words: matcher(&mixed)?,
            listed_words: matcher(&listed)?,
            #[cfg(feature = "chinese")]
            chinese: Chinese::new(_han.into_iter().cloned().collect()),
        })
    }

    pub fn split(&self, text: &str, split: &mut Split) -> Writing {
        let Split { words, lines, edges } = split;
        words.clear();
        lines.clear();
        let is_ascii = text.is_ascii();
        let writing = if is_ascii { Writing::Other } else { Writing::of(text) };
        let whole_words = match writing {
            Writing::Chinese | Writing::SpacedChinese => self.mixed_words.as_ref(),
            Writing::Japanese | Writing::Other => self.listed_words.as_ref(),
        };
        // Japanese words and listed ones mix Han with other scripts.
        let han_apart = writing != Writing::Japanese && whole_words.is_none();
        vectorized!(simd => edges.find(simd, text.as_bytes(), han_apart));

        let mut pass = Pass { splitter: self, text, writing, words };
        let mut line_start = 0;
        let mut end_line = |end: usize, words: usize| {
            let start = std::mem::replace(&mut line_start, end + 1);
            if words > lines.last().map_or(0, |&(_, before)| before) {
                lines.push((start..end, words));
            }
        };
        for span in edges.pieces() {
            match text.as_bytes()[span.start] {
                ..=b'\r' => end_line(span.start, pass.words.len()),
                _ if is_ascii => pass.push(span),
                first if han_apart && starts_common_han(first) => pass.split_han(span),
                _ if is_one_word(&text.as_bytes()[span.clone()]) => pass.push(span),
                _ => pass.split_piece(span, whole_words),
            }
        }
        end_line(text.len(), pass.words.len());
        writing
    }
}

/// Whether a piece is all ASCII, or Latin and Russian letters, which first bytes show but for × and ÷.
#[inline]
fn is_one_word(piece: &[u8]) -> bool {
    piece.iter().enumerate().all(|(at, byte)| match byte {
        0xC3 => !matches!(piece[at + 1], 0x97 | 0xB7),
        _ => matches!(byte, ..0xC0 | 0xC4..=0xC9 | 0xD0 | 0xD1),
    })
}

/// The splitting of one text.
struct Pass<'a> {
    #[cfg_attr(not(feature = "chinese"), expect(dead_code))]
    splitter: &'a Splitter,
    text: &'a str,
    writing: Writing,
    words: &'a mut Vec<Range<u32>>,
}

impl Pass<'_> {
    #[inline(always)]
    fn push(&mut self, word: Range<usize>) {
        self.words.push(word.start as u32..word.end as u32);
    }

    /// Takes the words of a run that begins at `start`.
    #[inline(always)]
    fn sink(&mut self, start: usize) -> impl FnMut(Range<usize>) {
        move |word| self.push(start + word.start..start + word.end)
    }

    fn split_piece(&mut self, span: Range<usize>, whole_words: Option<&AhoCorasick>) {
        let mut from = span.start;
        if let Some(whole_words) = whole_words {
            for found in whole_words.find_iter(&*simplified(&self.text[span.clone()])) {
                let word = span.start + found.start()..span.start + found.end();
                self.split_scripts(from..word.start);
                from = word.end;
                self.push(word);
            }
        }
        self.split_scripts(from..span.end);
    }

    fn split_scripts(&mut self, span: Range<usize>) {
        let (text, mut start, mut script) = (self.text, span.start, Script::Gap);
        for (at, letter) in text[span.clone()].char_indices() {
            let at = span.start + at;
            let is_inside =
                letter == '’' && is_negation(&text.as_bytes()[..at], &text.as_bytes()[at + '’'.len_utf8()..]);
            let next = if is_inside { Script::Spaced } else { Script::of(letter) };
            if next != script {
                self.split_run(start..at, script);
                (start, script) = (at, next);
            }
        }
        self.split_run(start..span.end, script);
    }

    fn split_run(&mut self, span: Range<usize>, script: Script) {
        let run = &self.text[span.clone()];
        match script {
            Script::Gap => {}
            Script::Han => self.split_han(span),
            Script::ThaiLike => split_by_dictionary(run, self.sink(span.start)),
            Script::Spaced if is_one_word(run.as_bytes()) || run.chars().all(char::is_alphanumeric) => self.push(span),
            Script::Spaced => {
                run.unicode_word_indices().map(|(at, word)| at..at + word.len()).for_each(self.sink(span.start))
            }
        }
    }

    #[inline(always)]
    fn split_han(&mut self, span: Range<usize>) {
        let run = &self.text[span.clone()];
        match self.writing {
            Writing::SpacedChinese if run.len() <= LONGEST_SPACED_WORD => match self.lone_letter_before(span.start) {
                Some(letter) => letter.end = span.end as u32,
                None => self.push(span),
            },
            #[cfg(feature = "chinese")]
            Writing::Chinese => {
                let (chinese, mut joined) = (&self.splitter.chinese, 0);
                if let Some(letter) = self.lone_letter_before(span.start) {
                    joined = chinese.joined_to_letter(run);
                    letter.end += joined as u32;
                }
                if joined < run.len() {
                    chinese.split(&run[joined..], self.sink(span.start + joined));
                }
            }
            Writing::Japanese => split_by_dictionary(run, self.sink(span.start)),
            // Jieba takes longer to load than a corpus takes to read, so it is spared a few quotes and missed runs.
            _ => split_by_dictionary(&simplified(run), self.sink(span.start)),
        }
    }

    /// The last word, if it is one Latin letter and ends at `at`, as in A股.
    #[inline(always)]
    fn lone_letter_before(&mut self, at: usize) -> Option<&mut Range<u32>> {
        let is_letter = at > 0 && self.text.as_bytes()[at - 1].is_ascii_alphabetic();
        self.words.last_mut().filter(|word| is_letter && word.start as usize == at - 1)
    }
}
