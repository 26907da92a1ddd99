//! The reports that a person reads.

mod fit;
mod lines;
mod prediction;
mod stories;
mod sweep;
mod topics;
mod vectors;

pub use fit::write;
pub use lines::{notes, skipped};
pub use prediction::{assignments, prediction};
pub use sweep::sweep;
pub use vectors::vectors;
