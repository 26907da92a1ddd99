//! Numbers strings in the order in which they are first seen.

use std::ops::Range;

use hashbrown::HashMap;

/// Strings up to this long, which is four Han characters, are their own key and need no lookup of text.
const INLINE: usize = 12;

/// Packed, so that a key and its number fill sixteen bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, packed(4))]
struct Key(u64, u32);

impl std::hash::Hash for Key {
    #[inline(always)]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u128(u128::from(self.0) | u128::from(self.1) << 64);
    }
}

impl Key {
    /// Words hold no NUL, so zeros can pad them. The text after the span lets it load in one step.
    #[inline(always)]
    fn of(text: &[u8], span: Range<usize>) -> Self {
        const MASKS: [Key; INLINE + 1] = {
            let (mut masks, mut len) = ([Key(0, 0); INLINE + 1], 0);
            while len <= INLINE {
                let mask: u128 = (1 << (8 * len)) - 1;
                masks[len] = Key(mask as u64, (mask >> 64) as u32);
                len += 1;
            }
            masks
        };
        let bits = match text[span.start..].first_chunk::<16>() {
            Some(bytes) => u128::from_le_bytes(*bytes),
            None => text[span.clone()].iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
        };
        let mask = MASKS[span.len()];
        Self(bits as u64 & mask.0, (bits >> 64) as u32 & mask.1)
    }
}

/// A list of strings in one allocation.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(self.text.len());
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    pub fn append(&mut self, other: &Self) {
        let offset = self.text.len();
        self.ends.extend(other.ends.iter().map(|end| offset + end));
        self.text.push_str(&other.text);
    }

    #[inline]
    fn span(&self, number: usize) -> Range<usize> {
        number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]
    }

    #[inline]
    pub fn get(&self, number: usize) -> &str {
        &self.text[self.span(number)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|number| self.get(number))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut all = Self::default();
        strings.into_iter().for_each(|string| all.push(string.as_ref()));
        all
    }
}

#[derive(Default)]
pub(crate) struct Interner {
    short: HashMap<Key, u32>,
    long: HashMap<Box<str>, u32>,
    strings: Strings,
}

impl Interner {
    pub fn with_capacity(strings: usize) -> Self {
        Self { short: HashMap::with_capacity(strings), ..Self::default() }
    }

    /// The number of `text[span]`.
    #[inline(always)]
    pub fn number_in(&mut self, text: &str, span: Range<usize>) -> u32 {
        self.find_in(text, span.clone()).unwrap_or_else(|| self.insert(text, span))
    }

    pub fn number_of(&mut self, strings: &Strings, at: usize) -> u32 {
        self.number_in(&strings.text, strings.span(at))
    }

    pub fn find(&self, string: &str) -> Option<u32> {
        self.find_in(string, 0..string.len())
    }

    #[inline(always)]
    fn find_in(&self, text: &str, span: Range<usize>) -> Option<u32> {
        match span.len() {
            ..=INLINE => self.short.get(&Key::of(text.as_bytes(), span)).copied(),
            _ => self.find_long(&text[span]),
        }
    }

    #[inline(never)]
    fn find_long(&self, string: &str) -> Option<u32> {
        self.long.get(string).copied()
    }

    #[inline(never)]
    fn insert(&mut self, text: &str, span: Range<usize>) -> u32 {
        let (number, string) = (self.strings.len() as u32, &text[span.clone()]);
        match span.len() {
            ..=INLINE => self.short.insert(Key::of(text.as_bytes(), span), number),
            _ => self.long.insert(string.into(), number),
        };
        self.strings.push(string);
        number
    }

    pub fn strings(&self) -> &Strings {
        &self.strings
    }

    pub fn into_strings(self) -> Strings {
        self.strings
    }
}
