//! Documents → rows of numbers, and the [`Vectorizer`] that makes the same rows of new documents.

pub(crate) mod column_names;
mod dataset;
mod documents;
pub(crate) mod points;
mod remarks;
mod rows;
mod sample;
pub(crate) mod scan;
mod stream;
pub(crate) mod tfidf;
mod vectorizer;
pub(crate) mod vocabulary;

pub(crate) use dataset::Dataset;
pub(crate) use documents::Documents;
pub use remarks::Remarks;
pub(crate) use rows::{Rows, with_space};
pub(crate) use sample::{Extent, TextSample, opening};
pub(crate) use stream::{Batch, Streamed, stream};
pub use vectorizer::Term;
pub(crate) use vectorizer::{TextVectorizer, Vectorizer};
