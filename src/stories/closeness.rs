//! How close two groups are, given the similarity of their words and all else that is known of them.
//!
//! Each doubt stretches the distance, 1 − similarity, by a share. So identical texts stay as close as can be.

use super::group::Group;

/// The most that time adds. Half of it is reached at half the longest gap.
const FAR_IN_TIME: f32 = 0.25;

/// Notices and tables share a form whatever their subjects, and are known by their share of figures.
/// This is what each of two tables adds. It grows from nothing in prose.
const TABLE: f32 = 0.375;
const FIGURES_IN_PROSE: f32 = 0.05;
const FIGURES_IN_A_TABLE: f32 = 0.2;

/// One outlet's articles share its style and its columns' titles.
const SAME_SOURCE: f32 = 0.1;

/// `None` if the groups lie more than `longest_gap` days apart.
pub(super) fn closeness(a: &Group, b: &Group, similarity: f32, longest_gap: u32) -> Option<f32> {
    let mut stretch = 1.0 + TABLE * (likeness_to_a_table(a) + likeness_to_a_table(b));
    if let Some((a, b)) = a.days.zip(b.days) {
        if a.gap(b) > i64::from(longest_gap) {
            return None;
        }
        let apart = (2.0 * (a.mean() - b.mean()) / f64::from(longest_gap.max(1))) as f32;
        stretch += FAR_IN_TIME * apart * apart / (1.0 + apart * apart);
    }
    if a.sole_source.is_some() && a.sole_source == b.sole_source {
        stretch += SAME_SOURCE;
    }
    Some(1.0 - (1.0 - similarity) * stretch)
}

/// From 0 to 1.
fn likeness_to_a_table(group: &Group) -> f32 {
    ((group.figures - FIGURES_IN_PROSE) / (FIGURES_IN_A_TABLE - FIGURES_IN_PROSE)).clamp(0.0, 1.0)
}
