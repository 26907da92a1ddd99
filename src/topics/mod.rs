//! Rows → topics, which place rows.

mod chance;
mod choose_k;
mod merit;
mod modularity;
mod placement;
pub(crate) mod refit;
pub(crate) mod seeded;
pub(crate) mod subtopics;
mod sweep;
mod trials;

pub(crate) use choose_k::choose_k;
pub(crate) use placement::{Placement, Topics, ids_by_size};
pub(crate) use sweep::sweep;
pub use sweep::{Sweep, SweepRun};
