//! Scores with and without labels, and the comparison of several k.

mod agreement;
mod geometry;
mod sweep;

pub use agreement::Agreement;
pub(crate) use geometry::{calinski_harabasz, silhouette};
pub(crate) use sweep::sweep;
