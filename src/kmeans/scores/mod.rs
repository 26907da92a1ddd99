//! Scores of a partition, with and without labels.

mod agreement;
mod geometry;
mod stability;

pub use agreement::Agreement;
pub(crate) use geometry::{calinski_harabasz, silhouette};
pub(crate) use stability::stability;
