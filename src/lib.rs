//! Turns a pile of news articles into topics.

pub mod corpus;
mod progress;

pub use progress::{Cancelled, Progress};
