//! The textbook starts. Each returns labels, in which most rows may be [`NONE`].

use rand::RngExt;
use rayon::prelude::*;

use super::center::Center;
use super::kernel::CHUNK;
use super::params::Metric;
use super::random::{Random, shuffled};
use super::space::{NONE, Space, distinct};
use crate::support::progress::{Cancelled, Progress};

/// At most one vector of candidates is tried at each step of k-means++.
const MOST_TRIALS: usize = 8;

/// `labels` for `rows`, and [`NONE`] for the rest of `len`.
pub(crate) fn spread(len: usize, rows: &[u32], labels: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut all = vec![NONE; len];
    rows.iter().zip(labels).for_each(|(&row, label)| all[row as usize] = label);
    all
}

pub(crate) fn sample(space: &impl Space, k: usize, random: &mut Random) -> Vec<u32> {
    let rows: Vec<u32> = distinct(space, shuffled(space.len(), random).into_iter()).take(k).collect();
    spread(space.len(), &rows, 0..)
}

pub(crate) fn range(space: &impl Space, k: usize, metric: Metric, random: &mut Random) -> Vec<u32> {
    let mut columns = vec![(f64::INFINITY, f64::NEG_INFINITY, 0); space.width()];
    for (column, value) in (0..space.len()).flat_map(|row| space.entries(row)) {
        let (low, high, stored) = &mut columns[column as usize];
        (*low, *high, *stored) = (value.min(*low), value.max(*high), *stored + 1);
    }
    for (low, high, _) in columns.iter_mut().filter(|column| column.2 < space.len()) {
        // A row that does not store the column holds a zero in it.
        (*low, *high) = (low.min(0.0), high.max(0.0));
    }
    let mut point = || {
        let values = columns.iter().map(|&(low, high, _)| low + (high - low) * random.random::<f64>());
        Center::new((0..).zip(values).collect(), 1, metric)
    };
    let centers: Vec<Center> = (0..k).map(|_| point()).collect();
    space.assign(&space.index_all(&centers))
}

/// Greedy k-means++: of a few rows drawn by squared distance, each step keeps the one that helps most.
pub(crate) fn plus_plus(
    space: &impl Space,
    k: usize,
    metric: Metric,
    random: &mut Random,
    progress: &Progress,
) -> Result<Vec<u32>, Cancelled> {
    let trials = (2 + libm::log(k as f64) as usize).min(MOST_TRIALS);
    let rows: Vec<u32> = (0..space.len() as u32).collect();
    let mut closest = vec![f32::INFINITY; space.len()];
    // Per chunk of rows: what `closest` would be under each candidate, and the sums of that.
    let mut offers = vec![(Vec::new(), [0.0; MOST_TRIALS]); rows.len().div_ceil(CHUNK)];
    let mut candidates = vec![random.random_range(0..rows.len() as u32)];
    let mut chosen = Vec::with_capacity(k);

    while chosen.len() < k {
        progress.advance(0)?;
        let centers: Vec<_> = candidates.iter().map(|&row| Center::of_row(space, row as usize, metric)).collect();
        let index = space.index_all(&centers);
        let chunks = rows.par_chunks(CHUNK).zip(closest.par_chunks(CHUNK));
        offers.par_iter_mut().zip(chunks).for_each(|((lines, sums), (rows, closest))| {
            space.distances(&index, rows, lines);
            let mut totals = [0.0; MOST_TRIALS];
            for (line, &closest) in lines.as_chunks_mut::<MOST_TRIALS>().0.iter_mut().zip(closest) {
                for (distance, total) in line.iter_mut().zip(&mut totals) {
                    *distance = if *distance < closest { distance.max(0.0) } else { closest };
                    *total += f64::from(*distance);
                }
            }
            *sums = totals;
        });
        let totals = (0..candidates.len()).map(|trial| (trial, offers.iter().map(|offer| offer.1[trial]).sum::<f64>()));
        let (best, potential) = totals.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        chosen.push(candidates[best]);
        closest.par_chunks_mut(CHUNK).zip(&offers).for_each(|(closest, (lines, _))| {
            closest
                .iter_mut()
                .zip(lines.as_chunks::<MOST_TRIALS>().0)
                .for_each(|(closest, line)| *closest = line[best]);
        });

        let mut weighted_row = || {
            let mut left = random.random::<f64>() * potential;
            let first = CHUNK * walk(offers.iter().map(|offer| offer.1[best]), &mut left);
            (first + walk(closest[first..].iter().take(CHUNK).map(|&distance| distance.into()), &mut left)) as u32
        };
        candidates = (0..trials).map(|_| weighted_row()).collect();
    }
    Ok(spread(space.len(), &chosen, 0..))
}

/// The place at which the weights use up `left`, or the last place.
fn walk(weights: impl Iterator<Item = f64>, left: &mut f64) -> usize {
    let mut last = 0;
    for (place, weight) in weights.enumerate() {
        last = place;
        if *left < weight {
            break;
        }
        *left -= weight;
    }
    last
}
