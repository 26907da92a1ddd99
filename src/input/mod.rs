//! Folders, tables and number files, read into documents and rows.
//!
//! A file in one of the `formats` gives rows of named cells, `columns` says what each cell is for, and `table` makes
//! documents of them. `files` does so for each file of a folder, and `corpus` hands the documents out in batches.

mod account;
mod columns;
mod corpus;
pub(crate) mod dates;
mod delimited;
mod document;
mod error;
mod files;
mod folder;
mod formats;
mod header;
mod kinds;
mod lists;
mod matrix;
mod names;
mod open;
mod options;
mod ordered;
mod own_output;
mod packed;
mod paths;
mod points;
mod prose;
mod recurring;
mod source;
mod spelling;
mod stream;
mod table;
#[cfg(test)]
mod tests;
mod text_columns;

pub use corpus::Corpus;
pub(crate) use document::Reading;
pub use document::{Document, Skipped};
pub(crate) use error::list;
pub use error::{MAX_DOCUMENT, Problem, ReadError};
pub use kinds::{Input, InputKind};
pub use lists::{read_dictionary, read_labels, read_start, read_topics_text, read_words};
pub use matrix::read_matrix;
pub use options::{DateFormat, LabelSource, ReadOptions};
pub use own_output::{VECTOR_FILES, is_own_output};
pub use points::{Points, read_points};
pub(crate) use spelling::unify_labels;
