//! A dataset, its topics and its placements → what people read: terms, names, examples, scores, timelines, a map.

mod assignment;
mod clusters;
mod examples;
mod labels;
pub(crate) mod layout;
mod names;
mod novelty;
mod outcome;
mod phrases;
mod terms;
mod timeline;

pub use assignment::Assignment;
pub(crate) use assignment::{Placed, assignments};
pub(crate) use clusters::{Description, describe, describe_sums};
pub(crate) use names::{GivenNames, Namer, describes};
pub(crate) use novelty::{Familiarity, new_terms};
pub use novelty::{NewTerm, UNFAMILIAR};
pub use outcome::{Cluster, GoneTopic, Outcome, Prediction, Scores, Subtopic, Summary, TreeNode};
pub(crate) use terms::leading_terms;
pub use timeline::{Period, Trend};
