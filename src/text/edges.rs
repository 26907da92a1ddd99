//! Finds the pieces of a text, 64 bytes at a time.
//!
//! A piece is one line break, a run of common Han characters, or a run of letters, digits and
//! other bytes that are not ASCII. The marks inside U.S, AT&T and won't count as letters.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x64};

use super::unspaced::COMMON_HAN;

/// Where the pieces start and end. It is reused from text to text.
#[derive(Default)]
pub(super) struct Edges {
    starts: Positions,
    ends: Positions,
}

impl Edges {
    /// Unless `han_apart`, Han characters count as any other letters.
    #[inline(always)]
    pub(super) fn find<S: Simd>(&mut self, simd: S, text: &[u8], han_apart: bool) {
        (self.starts.len, self.ends.len) = (0, 0);
        let (blocks, rest) = text.as_chunks::<64>();
        let mut last = [b' '; 64];
        last[..rest.len()].copy_from_slice(rest);
        let han_leads = if han_apart { COMMON_HAN.len() as u8 } else { 0 };
        // A bit for each byte of the block before.
        let (mut old_leads, mut old_han, mut old_words, mut old_breaks, mut old_hosts) = (0, 0, 0, 0, 0);
        let after = |bits: u64, old: &mut u64| bits << 1 | std::mem::replace(old, bits) >> 63;
        for (number, block) in blocks.iter().chain([&last]).enumerate() {
            let bytes = u8x64::load_array_ref(simd, block);
            let leads = (bytes - COMMON_HAN.start).simd_lt(han_leads).to_bitmask();
            let han = leads | leads << 1 | leads << 2 | old_leads >> 63 | old_leads >> 62;
            old_leads = leads;
            let letters = ((bytes | 0x20) - b'a').simd_lt(26) | (bytes - b'0').simd_lt(10) | bytes.simd_ge(0x80);
            let mut words = letters.to_bitmask() & !han;
            // Few marks come after a capital or an n, so those can be looked at one by one.
            let hosts = ((bytes - b'A').simd_lt(26) | bytes.simd_eq(b'n')).to_bitmask();
            let mut marks = (bytes.simd_eq(b'.') | bytes.simd_eq(b'\'')).to_bitmask() & after(hosts, &mut old_hosts)
                | bytes.simd_eq(b'&').to_bitmask();
            while marks != 0 {
                let bit = marks.trailing_zeros();
                words |= u64::from(is_inside_word(text, number * 64 + bit as usize)) << bit;
                marks &= marks - 1;
            }
            let breaks = (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask();

            let (after_han, after_word) = (after(han, &mut old_han), after(words, &mut old_words));
            self.starts.add(han & !after_han | words & !after_word | breaks, number as u32 * 64);
            self.ends.add(!han & after_han | !words & after_word | after(breaks, &mut old_breaks), number as u32 * 64);
        }
    }

    #[inline(always)]
    pub(super) fn pieces(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.found().iter().zip(self.ends.found()).map(|(&start, &end)| start as usize..end as usize)
    }
}

/// Whether the full stop, apostrophe or ampersand at `at` holds a word together.
fn is_inside_word(text: &[u8], at: usize) -> bool {
    let (before, after) = (&text[..at], &text[at + 1..]);
    let is_letter = |byte: &&u8| byte.is_ascii_alphabetic();
    let lengths =
        (before.iter().rev().take(3).take_while(is_letter).count(), after.iter().take(3).take_while(is_letter).count());
    match (text[at], lengths) {
        (b'.', (1, 1)) => text[at - 1].is_ascii_uppercase() && after[0].is_ascii_uppercase(),
        (b'&', (1..=2, 1..=2)) => true,
        (b'\'', _) => is_negation(before, after),
        _ => false,
    }
}

/// Whether an apostrophe between these is that of "n't". Split there, "won't" would pass for "won".
pub(super) fn is_negation(before: &[u8], after: &[u8]) -> bool {
    matches!((before, after), ([.., b'n' | b'N'], [b't' | b'T', ..]))
        && !after.get(1).is_some_and(u8::is_ascii_alphabetic)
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
