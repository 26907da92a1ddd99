//! How close two groups are, given the similarity of their words and all else that is known of them.
//!
//! Each doubt stretches the distance, 1 − similarity, by a share. So identical texts stay as close as can be.

use super::group::{Group, SAMPLE};
use crate::features::vocabulary::AllTerms;

/// The most that time adds. Half of it is reached at half the longest gap.
const FAR_IN_TIME: f32 = 0.25;

/// One outlet's articles share its style and its columns' titles. This shrinks as the outlet's share of the corpus
/// grows, since in one outlet's archive there is nothing to doubt.
const SAME_SOURCE: f32 = 0.4;

/// Two groups that each hold together are likelier to be two events, and a large one has more angles to which a
/// stray article may belong. These go with the logarithms of their sizes.
const SMALLER_GROUP: f32 = 0.04;
const LARGER_GROUP: f32 = -0.015;

/// What a notice or a table adds, since it shares a form with others whatever their subjects.
/// It is known by its share of figures.
const TABLE: f32 = 0.375;
const FIGURES_IN_PROSE: f32 = 0.05;
const FIGURES_IN_A_TABLE: f32 = 0.2;

/// What each word short of enough adds. A single word in common makes two tiny texts look alike.
const MISSING_WORD: f32 = 0.25;
const ENOUGH_WORDS: usize = 4;

/// What an article's own text adds to its distance from any other.
pub(super) fn doubt(terms: &AllTerms, document: usize) -> f32 {
    let likeness_to_a_table = (terms.figures[document] - FIGURES_IN_PROSE) / (FIGURES_IN_A_TABLE - FIGURES_IN_PROSE);
    let missing_words = ENOUGH_WORDS - terms.words_of(document).take(ENOUGH_WORDS).count();
    TABLE * likeness_to_a_table.clamp(0.0, 1.0) + MISSING_WORD * missing_words as f32
}

/// `None` if the groups lie more than `longest_gap` days apart.
pub(super) fn closeness(a: &Group, b: &Group, similarity: f32, longest_gap: u32) -> Option<f32> {
    let mut stretch = 1.0 + (a.doubt + b.doubt);
    if let Some((a, b)) = a.days.zip(b.days) {
        if a.gap(b) > i64::from(longest_gap) {
            return None;
        }
        let apart = (2.0 * (a.mean() - b.mean()) / f64::from(longest_gap.max(1))) as f32;
        stretch += FAR_IN_TIME * apart * apart / (1.0 + apart * apart);
    }
    if let Some(source) = a.sole_source.filter(|_| a.sole_source == b.sole_source) {
        stretch += SAME_SOURCE * (1.0 - source.share);
    }
    let log = |size: u32| libm::logf(size.min(SAMPLE as u32) as f32);
    stretch += SMALLER_GROUP * log(a.size.min(b.size)) + LARGER_GROUP * log(a.size.max(b.size));
    Some(1.0 - (1.0 - similarity) * stretch)
}
