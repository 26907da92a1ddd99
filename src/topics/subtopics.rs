//! Divides each topic again, by the rule that chooses k.

use rayon::prelude::*;

use super::chance::beats_chance;
use super::choose_k::search;
use crate::kmeans::{self, Adder, Center, KMeansError, Params, Space};
use crate::support::progress::Progress;

/// Subtopics average at least this many rows. Smaller groups are single stories, or chance.
const LEAST_MEAN_SIZE: usize = 8;

/// More would be no overview of a topic.
const MOST_SUBTOPICS: usize = 15;

/// The rows on which their number is chosen. Chance explains no clear division of more.
const SAMPLE_ROWS: usize = 80 * MOST_SUBTOPICS;

/// For each topic's `members`, the centers of its subtopics, largest first, or none if it does not divide.
pub(crate) fn divide(
    space: &impl Space,
    members: &[Vec<u32>],
    params: &Params,
    progress: &Progress,
) -> Result<Vec<Vec<Center>>, KMeansError> {
    members.par_iter().with_max_len(1).map(|rows| divide_topic(space, rows, params, progress)).collect()
}

fn divide_topic(
    space: &impl Space,
    rows: &[u32],
    params: &Params,
    progress: &Progress,
) -> Result<Vec<Center>, KMeansError> {
    let distinct = kmeans::distinct(space, rows.iter().copied()).take(MOST_SUBTOPICS * LEAST_MEAN_SIZE).count();
    let most = distinct / LEAST_MEAN_SIZE;
    if most < 2 {
        return Ok(Vec::new());
    }
    let topic = space.subset(rows);
    let sweep = search(&topic, SAMPLE_ROWS, 2..=most, *params, progress)?;
    if !sweep.stands_out {
        return Ok(Vec::new());
    }
    let k = sweep.suggested[0];
    let params = &Params { k, ..*params };
    let labels = kmeans::fit(&topic, params, None, progress)?.run.labels;
    if let Some(text) = topic.as_text().filter(|text| text.len() <= SAMPLE_ROWS)
        && !beats_chance(text, &labels, params, progress)?
    {
        return Ok(Vec::new());
    }

    // The subset numbers its columns afresh, so the centers are summed again in the whole space.
    let mut adder = Adder::new(space.width());
    let center = |places: Vec<u32>| {
        let rows: Vec<u32> = places.iter().map(|&at| rows[at as usize]).collect();
        Center::of_rows(space, &rows, params.metric, &mut adder)
    };
    let mut centers: Vec<Center> = kmeans::members(&labels, k).into_iter().map(center).collect();
    centers.sort_by_key(|center| std::cmp::Reverse(center.size));
    Ok(centers)
}
