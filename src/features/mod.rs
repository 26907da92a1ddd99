//! Documents → rows of numbers.

pub(crate) mod points;
pub(crate) mod records;
pub(crate) mod tfidf;
pub(crate) mod vocabulary;
