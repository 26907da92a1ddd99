//! Scores of a partition, with and without labels.

mod agreement;
mod geometry;

pub use agreement::Agreement;
pub(crate) use geometry::{calinski_harabasz, silhouette};
