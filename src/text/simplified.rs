//! Traditional Chinese folded to Simplified, a character at a time, so that places in a text stay as they are.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering};

use ferrous_opencc::OpenCC;
use ferrous_opencc::config::BuiltinConfig;

const FOLDED: Range<usize> = 0x4E00..0xA000;

/// OpenCC is slow beside the rest of the reading, so it is asked once for each character. 0 is not yet asked.
static ANSWERS: [AtomicU16; FOLDED.end - FOLDED.start] = [const { AtomicU16::new(0) }; _];

/// Hong Kong's table is the standard one with a few more variants.
static OPENCC: LazyLock<OpenCC> =
    LazyLock::new(|| OpenCC::from_config(BuiltinConfig::Hk2s).expect("the table is built in"));

/// The Simplified form, which has as many bytes. 著 and 乾 always become 着 and 干, also where Simplified keeps them.
#[inline]
pub(super) fn simplify(letter: char) -> char {
    let Some(answer) = ANSWERS.get((letter as usize).wrapping_sub(FOLDED.start)) else { return letter };
    let code = match answer.load(Ordering::Relaxed) {
        0 => ask(letter, answer),
        code => code,
    };
    char::from_u32(code.into()).unwrap_or(letter)
}

#[cold]
fn ask(letter: char, answer: &AtomicU16) -> u16 {
    let simple = match letter {
        // Taiwan's own forms.
        '著' => Some('着'),
        '妳' => Some('你'),
        '牠' => Some('它'),
        _ => OPENCC.convert(letter.encode_utf8(&mut [0; 4])).chars().next(),
    };
    let code = simple.filter(|simple| simple.len_utf8() == letter.len_utf8()).unwrap_or(letter) as u16;
    answer.store(code, Ordering::Relaxed);
    code
}

pub(crate) fn simplified(text: &str) -> Cow<'_, str> {
    let first = if text.is_ascii() { None } else { text.find(|letter| simplify(letter) != letter) };
    let Some(first) = first else { return Cow::Borrowed(text) };
    let mut simple = String::with_capacity(text.len());
    simple.push_str(&text[..first]);
    simple.extend(text[first..].chars().map(simplify));
    Cow::Owned(simple)
}
