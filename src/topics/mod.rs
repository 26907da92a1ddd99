//! Rows → topics.

mod choose_k;
mod sweep;

pub(crate) use sweep::sweep;
pub use sweep::{Sweep, SweepRun};
