use super::{Metric, Random, SparseRows};
use crate::progress::{Cancelled, Progress};
pub(super) fn start(
    text: &SparseRows,
    k: usize,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    super::seeding::plus_plus(text, k, Metric::Cosine, random, progress)
}
