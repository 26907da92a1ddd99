//! What reading a corpus gives.

use serde::Serialize;

use crate::support::message::Message;

/// One article.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// Its path under the corpus, its id cell or its row number.
    pub id: String,
    /// Its known class, used only to score the result.
    pub label: Option<String>,
    /// Its text, with the title, if any, as the first line.
    pub text: String,
    /// When it was published, as written. Dates that a format types, as a workbook does, are in ISO 8601.
    pub date: Option<String>,
    /// Who published it.
    pub source: Option<String>,
    /// Where it was published.
    pub url: Option<String>,
    /// A cell for each of [`Corpus::kept_columns`](crate::Corpus::kept_columns).
    pub cells: Vec<String>,
}

/// A file or row that gave no document.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    /// The id that it would have had.
    pub id: String,
    /// Why it was left out.
    pub reason: String,
}

/// What reading has to tell besides the documents.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub skipped: Vec<Skipped>,
    pub notes: Vec<Message>,
    pub warnings: Vec<Message>,
    /// The names of the columns that gave the text, which a model remembers.
    pub text_columns: Vec<String>,
}
