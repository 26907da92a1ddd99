//! The typical documents of a group.

use crate::kmeans::Space;
use crate::support::least::least;

const EXAMPLES: usize = 5;

/// Copies crowd round a centroid, so many more rows than are shown are considered.
const CANDIDATES: usize = 500;

/// Two documents with a greater cosine tell the same story.
const SAME_STORY: f64 = 0.5;

/// The members nearest their centroid, with no text and no headline twice. Retellings of one story come last.
pub(super) fn typical_rows<'a>(
    space: &impl Space,
    members: &[u32],
    square: impl Fn(u32) -> f64,
    headline: impl Fn(u32) -> &'a str,
) -> Vec<u32> {
    let nearest = least(members.iter().map(|&row| (square(row), row)).collect(), CANDIDATES);
    let mut seen = hashbrown::HashSet::new();
    let rows = crate::kmeans::distinct(space, nearest.into_iter().map(|(_, row)| row));
    let (mut chosen, mut alike): (Vec<u32>, Vec<u32>) = Default::default();
    for row in rows.filter(|&row| headline(row).is_empty() || seen.insert(headline(row))) {
        let same_story =
            space.as_text().is_some() && chosen.iter().any(|&other| cosine(space, row, other) > SAME_STORY);
        if same_story { &mut alike } else { &mut chosen }.push(row);
        if chosen.len() == EXAMPLES {
            break;
        }
    }
    chosen.into_iter().chain(alike).take(EXAMPLES).collect()
}

fn cosine(space: &impl Space, a: u32, b: u32) -> f64 {
    let (a, b) = (a as usize, b as usize);
    let mut theirs = space.entries(b).peekable();
    let product = |(column, value): (u32, f64)| {
        while theirs.next_if(|&(other, _)| other < column).is_some() {}
        theirs.next_if(|&(other, _)| other == column).map_or(0.0, |(_, other)| value * other)
    };
    space.entries(a).map(product).sum::<f64>() / (space.square(a) * space.square(b)).sqrt()
}
