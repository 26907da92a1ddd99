//! Splits raw Chinese of either script with jieba, whose dictionary is Simplified.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use jieba_rs::Jieba;

use super::simplified::{simplified, simplify};
use super::stop_lists::is_function_character;

/// Particles and conjunctions, which stand between words far more often than in names.
const GRAMMAR: [char; 16] =
    ['的', '了', '和', '与', '及', '或', '在', '是', '也', '都', '就', '把', '被', '很', '得', '将'];

pub(super) struct Chinese {
    listed: Vec<String>,
    /// Loaded when text first needs it.
    jieba: OnceLock<Jieba>,
}

impl Chinese {
    /// The `listed` words join the dictionary, just common enough to stay whole when they stand alone.
    pub fn new(listed: Vec<String>) -> Self {
        Self { listed, jieba: OnceLock::new() }
    }

    fn jieba(&self) -> &Jieba {
        self.jieba.get_or_init(|| {
            let mut jieba = Jieba::new();
            for word in &self.listed {
                let word = for_dictionary(word, &jieba);
                // The first word added costs a slower kind of dictionary.
                if jieba.cut(&word, false).len() > 1 {
                    jieba.add_word(&word, None, None);
                }
            }
            jieba
        })
    }

    #[inline]
    pub fn split(&self, run: &str, mut emit: impl FnMut(Range<usize>)) {
        if run.len() <= char::MAX_LEN_UTF8 {
            return emit(0..run.len());
        }
        let jieba = self.jieba();
        for word in jieba.cut(&for_dictionary(run, jieba), true) {
            let mut start = word.byte_start;
            // Jieba guesses that lone characters in a row are a name, and would hide 油 and 税 in 油和税.
            if word.end - word.start > 1 && word.word.contains(is_grammar) && !jieba.has_word(word.word) {
                for (at, found) in word.word.match_indices(is_grammar) {
                    let at = word.byte_start + at;
                    if start < at {
                        emit(start..at);
                    }
                    start = at + found.len();
                    emit(at..start);
                }
            }
            if start < word.byte_end {
                emit(start..word.byte_end);
            }
        }
    }

    /// How many of the run's bytes make a word with a lone Latin letter before it: its first character, unless
    /// the dictionary splits the run better with it. So A股市场 is A股 and 市场, but C含量 is C and 含量.
    pub fn joined_to_letter(&self, run: &str) -> usize {
        let Some(first) = run.chars().next().filter(|&first| !is_function_character(simplify(first))) else { return 0 };
        let words = |run| self.jieba().cut(&for_dictionary(run, self.jieba()), false).len();
        if words(&run[first.len_utf8()..]) < words(run) { first.len_utf8() } else { 0 }
    }
}

/// Compares with all at once, since which of them it is cannot be foreseen.
#[inline]
fn is_grammar(letter: char) -> bool {
    GRAMMAR.iter().fold(false, |any, &other| any | (other == letter))
}

/// The run as the dictionary would spell it. Simplified keeps 著 and 乾 in words such as 著名 and 乾坤.
fn for_dictionary<'a>(run: &'a str, jieba: &Jieba) -> Cow<'a, str> {
    let mut simple = simplified(run);
    if let Cow::Owned(simple) = &mut simple {
        for (at, kept) in run.match_indices(['著', '乾']) {
            let (before, after) = (simple[..at].chars().next_back(), simple[at + kept.len()..].chars().next());
            let pairs = [before.map(|before| format!("{before}{kept}")), after.map(|after| format!("{kept}{after}"))];
            if pairs.iter().flatten().any(|pair| jieba.has_word(pair)) {
                simple.replace_range(at..at + kept.len(), kept);
            }
        }
    }
    simple
}
