//! Numbers strings in the order in which they are first seen.

use std::ops::Range;

use hashbrown::HashMap;

/// Strings up to this long, which is four Han characters, are their own key and need no lookup of text.
const INLINE: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Key([u8; INLINE]);

impl std::hash::Hash for Key {
    #[inline]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        let mut bytes = [0; 16];
        bytes[..INLINE].copy_from_slice(&self.0);
        hasher.write_u128(u128::from_le_bytes(bytes));
    }
}

impl Key {
    /// Words hold no NUL, so zeros can pad them.
    #[inline]
    fn of(text: &[u8], span: Range<usize>) -> Self {
        let bytes = text[span.start..].first_chunk::<16>().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..span.len()].copy_from_slice(&text[span.clone()]);
            padded
        });
        let bytes = (u128::from_le_bytes(bytes) & ((1 << (8 * span.len())) - 1)).to_le_bytes();
        Self(std::array::from_fn(|at| bytes[at]))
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

impl<'a> FromIterator<&'a str> for Strings {
    fn from_iter<I: IntoIterator<Item = &'a str>>(strings: I) -> Self {
        let mut all = Self::default();
        strings.into_iter().for_each(|string| all.push(string));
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

    /// The number of `text[span]`. The text after the span lets short words load in one step.
    #[inline]
    pub fn number_in(&mut self, text: &str, span: Range<usize>) -> u32 {
        self.find_in(text, span.clone()).unwrap_or_else(|| self.insert(text, span))
    }

    pub fn number_of(&mut self, strings: &Strings, at: usize) -> u32 {
        self.number_in(&strings.text, strings.span(at))
    }

    pub fn find(&self, string: &str) -> Option<u32> {
        self.find_in(string, 0..string.len())
    }

    #[inline]
    fn find_in(&self, text: &str, span: Range<usize>) -> Option<u32> {
        match span.len() {
            ..=INLINE => self.short.get(&Key::of(text.as_bytes(), span)).copied(),
            _ => self.long.get(&text[span]).copied(),
        }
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
