//! Turns a pile of news articles into topics: documents in, a fitted model out.
//!
//! ```
//! let articles = [
//!     "The striker scored twice as the team won the league match",
//!     "The team lost the match after the striker missed a penalty",
//!     "The bank raised interest rates as inflation climbed",
//!     "Inflation eased, and the bank held interest rates",
//! ];
//! let settings = newsclust::Settings { k: Some(2), ..Default::default() };
//! let fit = newsclust::fit(&articles, &settings)?;
//! let clusters: Vec<_> = fit.outcome.documents.iter().map(|document| document.cluster).collect();
//! assert_eq!(clusters, [Some(0), Some(0), Some(1), Some(1)]);
//!
//! let tomorrow = fit.model.predict(&["Interest rates are expected to fall"])?;
//! assert_eq!(tomorrow.documents[0].cluster, Some(1));
//! # Ok::<(), newsclust::Error>(())
//! ```
//!
//! [`Corpus::open`] reads a folder or a table, [`Job`] adds progress, starts and sweeps, and
//! [`report`] writes what the command writes. Work runs on the current rayon pool, and its results
//! do not depend on that pool's size.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod analysis;
pub mod distributed;
mod error;
mod features;
mod input;
mod kmeans;
mod model;
mod neighbours;
mod pipeline;
pub mod report;
mod settings;
mod stories;
mod support;
mod text;
mod topics;

/// Reading folders, tables, numbers and lists of words.
pub mod corpus {
    pub use crate::input::*;
    pub use crate::pipeline::read_topics;
}

pub use analysis::{
    Assignment, Cluster, GoneTopic, NewTerm, Outcome, Period, Prediction, Scores, Subtopic, Summary, TreeNode, Trend,
    UNFAMILIAR,
};
pub use error::{Error, ModelError, PointsError, VocabularyError};
pub use features::vocabulary::Boilerplate;
pub use features::{Remarks, Term};
pub use input::dates::Date;
pub use input::{Corpus, Document, Input, InputKind, Points, ReadOptions};
pub use kmeans::scores::Agreement;
pub use kmeans::{Algorithm, Init, KMeansError, MergeBy, Metric, Split, StopReason};
pub use model::Model;
pub use pipeline::{DEFAULT_SWEEP, Fit, Job, Start, Vectors, fit};
pub use report::file::Output;
pub use settings::{Frequency, Idf, NamedTopic, Norm, Settings, SettingsError, Tf};
pub use stories::Story;
pub use support::counts::Counts;
pub use support::memory::OutOfMemory;
pub use support::message::{Message, Setting};
pub use support::progress::{Cancelled, Progress};
pub use text::Language;
pub use topics::{Sweep, SweepRun};
