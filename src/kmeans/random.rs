//! The generator, and random rows.

use rand::seq::SliceRandom;

/// Named, because the crate's default generators may change in any release.
pub(crate) type Random = rand::rngs::Xoshiro256PlusPlus;

pub(crate) fn shuffled(len: usize, random: &mut Random) -> Vec<u32> {
    let mut rows: Vec<u32> = (0..len as u32).collect();
    rows.shuffle(random);
    rows
}

/// `amount` of the numbers below `len`, or all of them, in order.
pub(crate) fn draw(len: usize, amount: usize, random: &mut Random) -> Vec<u32> {
    let drawn = rand::seq::index::sample(random, len, amount.min(len));
    let mut rows: Vec<u32> = drawn.into_iter().map(|row| row as u32).collect();
    rows.sort_unstable();
    rows
}
