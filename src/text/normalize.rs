//! NFKC, which makes ＮＢＡ and NBA, or a decomposed é and a composed one, the same.

use std::borrow::Cow;

use super::unspaced::starts_common_han;

/// The normaliser is given about this many bytes at a time, unless a Han character comes sooner.
const STRETCH: usize = 96;

/// NFKC takes the Thai and Lao vowel AM apart, and no dictionary knows the parts.
const VOWEL_AM: [(&str, &str); 2] = [("\u{E4D}\u{E32}", "\u{E33}"), ("\u{ECD}\u{EB2}", "\u{EB3}")];

pub(crate) fn normalize(text: &str) -> Cow<'_, str> {
    let Some(first) = find_unstable(text, 0) else { return Cow::Borrowed(text) };
    let normalizer = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc();
    let (mut normal, mut done, mut next) = (String::with_capacity(text.len()), 0, Some(first));
    while let Some(at) = next {
        let mut rest = text[at..].chars();
        let (narrow, end) = (rest.next().and_then(narrow_form), text.len() - rest.as_str().len());
        // Most of the work in Chinese is its commas.
        if let Some(narrow) = narrow.filter(|_| rest.next().is_none_or(is_stable)) {
            normal.push_str(&text[done..at]);
            normal.push(narrow);
            done = end;
        } else {
            // The letter before may take an accent.
            let start = text.floor_char_boundary(at.saturating_sub(1)).max(done);
            let is_end = |(length, byte): (usize, u8)| starts_common_han(byte) || byte == b' ' && length > STRETCH;
            let end = text[end..].bytes().enumerate().position(is_end).map_or(text.len(), |length| end + length);
            normal.push_str(&text[done..start]);
            let from = normal.len();
            let stretch = without_trade_marks(&text[start..end]);
            normalizer.normalize_to(&stretch, &mut normal).expect("a string takes any text");
            if memchr::memchr(0xE0, &normal.as_bytes()[from..]).is_some() {
                let mend = |stretch: String, (parts, whole): &(&str, &str)| stretch.replace(parts, whole);
                let mended = VOWEL_AM.iter().fold(normal.split_off(from), mend);
                normal.push_str(&mended);
            }
            done = end;
        }
        next = find_unstable(text, done);
    }
    Cow::Owned(normal + &text[done..])
}

/// NFKC would make them letters of the word before.
fn without_trade_marks(text: &str) -> Cow<'_, str> {
    const MARKS: [char; 2] = ['™', '℠'];
    if text.contains(MARKS) { text.replace(MARKS, " ").into() } else { text.into() }
}

/// The ASCII character of which this is the full-width form.
fn narrow_form(letter: char) -> Option<char> {
    matches!(letter, '！'..='～').then(|| (letter as u32 - '！' as u32 + '!' as u32) as u8 as char)
}

/// Common characters that neither change nor combine with the one before.
fn is_stable(letter: char) -> bool {
    matches!(letter,
        '\0'..='\x7F' | '£' | '«' | '·' | '»' | 'À'..='ı' | 'Ĵ'..='ľ' | 'Ł'..='ň' | 'Ŋ'..='ž' | 'Ș'..='ț' | 'Ѐ'..='ѿ'
        | '–' | '—' | '‘'..='„' | '€' | '、' | '。' | '〈'..='】' | '\u{4000}'..='\u{9FFF}')
}

/// The first character from `from` on that is not known to be stable.
fn find_unstable(text: &str, mut from: usize) -> Option<usize> {
    // The first byte settles it for ASCII, À to ÿ, Russian and common Han.
    let is_odd = |&byte: &u8| (byte >= 0xC0) & (byte != 0xC3) & (byte & !1 != 0xD0) & !starts_common_han(byte);
    loop {
        let bytes = &text.as_bytes()[from..];
        let chunks = bytes.as_chunks::<16>().0.iter();
        let plain = chunks.take_while(|chunk| !chunk.iter().fold(false, |any, byte| any | is_odd(byte))).count() * 16;
        let at = from + plain + bytes[plain..].iter().position(is_odd)?;
        match text[at..].chars().next() {
            Some(letter) if is_stable(letter) => from = at + letter.len_utf8(),
            _ => return Some(at),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stable_characters_are_so_by_the_normaliser() {
        let normalizer = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc();
        for letter in ('\0'..'\u{4010}').filter(|&letter| is_stable(letter)) {
            assert!(normalizer.is_normalized(&format!("e{letter}")), "{letter:?}");
        }
    }
}
