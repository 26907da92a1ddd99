//! Divides each topic again.

use crate::kmeans::{Center, KMeansError, Params, Space};
use crate::support::progress::Progress;

/// For each topic's `members`, the centers of its subtopics, largest first, or none if it does not divide.
pub(crate) fn divide(
    _space: &impl Space,
    members: &[Vec<u32>],
    _params: &Params,
    _progress: &Progress,
) -> Result<Vec<Vec<Center>>, KMeansError> {
    Ok(vec![Vec::new(); members.len()])
}
