//! Turns a pile of news articles into topics.

pub mod corpus;
mod progress;
mod text {
    pub(crate) mod markup;
}

pub use progress::{Cancelled, Progress};
