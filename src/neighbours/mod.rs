//! The nearest neighbours of sparse rows, without looking at all pairs.
//!
//! An inverted index of each row's heaviest terms proposes candidates, and their whole rows then decide.

mod index;

use rayon::prelude::*;

pub(crate) use index::{Entry, Index, Neighbour, Query};

use crate::kmeans::{Space, SparseRows};
use crate::support::progress::{Cancelled, Progress};

/// Neighbours in a topic share middling terms as well as rare ones, so many are indexed.
const INDEXED_TERMS: usize = 48;
const REACH: usize = 512;

/// Candidates whose whole rows are compared, for each neighbour that is wanted.
const CANDIDATES: usize = 2;

/// For each row, up to `count` others of the highest cosine, nearest first. Rows may have any length.
pub(crate) fn nearest(rows: &SparseRows, count: usize, progress: &Progress) -> Result<Vec<Vec<Neighbour>>, Cancelled> {
    let scale = |row: usize| if rows.square(row) > 0.0 { rows.square(row).sqrt().recip() as f32 } else { 0.0 };
    let unit = |row: usize| {
        let ((terms, weights), scale) = (rows.row(row), scale(row));
        terms.iter().zip(weights).map(move |(&term, &weight)| Entry { term, weight: weight * scale })
    };
    let index = Index::new(rows.len(), rows.width(), INDEXED_TERMS, |row, entries| entries.extend(unit(row)));
    let query = Query { among: 0..rows.len(), reach: REACH, least_product: 0.0, count: count * CANDIDATES };
    let search = |(products, dense): &mut (Vec<f32>, Vec<f32>), row: usize| {
        progress.advance(0)?;
        let mut found = index.search(row, &query, products);
        unit(row).for_each(|entry| dense[entry.term as usize] = entry.weight);
        for other in &mut found {
            other.similarity = unit(other.row as usize).map(|entry| entry.weight * dense[entry.term as usize]).sum();
        }
        unit(row).for_each(|entry| dense[entry.term as usize] = 0.0);
        found.sort_unstable_by(Neighbour::nearest_first);
        found.truncate(count);
        found.shrink_to_fit();
        Ok(found)
    };
    let scratch = || (vec![0.0; rows.len()], vec![0.0; rows.width()]);
    (0..rows.len()).into_par_iter().with_min_len(256).map_init(scratch, search).collect()
}

#[cfg(test)]
mod tests;
