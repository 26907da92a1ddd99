//! Settings → the stages in order → one plain outcome.

mod find_topics;
mod fit;
mod job;
mod predict;
mod topics_file;
mod vectors;

pub use fit::{Fit, fit};
pub use job::{DEFAULT_SWEEP, Job, Start};
pub use topics_file::read_topics;
pub use vectors::Vectors;
