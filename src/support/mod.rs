//! Small things that every stage uses.

pub(crate) mod choice;
pub(crate) mod counts;
pub(crate) mod hash;
pub(crate) mod ids;
pub(crate) mod lazy;
pub(crate) mod least;
pub(crate) mod memory;
pub(crate) mod message;
pub(crate) mod progress;
pub(crate) mod simd;
pub(crate) mod stopwatch;
pub(crate) mod tally;
