//! Chooses the number of topics: climbs a ladder of k until it is well past the best, then closes in on that.

use std::ops::RangeInclusive;

use super::merit::best;
use super::modularity::NEIGHBOURS;
use super::sweep::Sweep;
use super::trials::{SAMPLE_ROWS, Trials};
use crate::kmeans::{KMeansError, Params, Space};
use crate::support::progress::Progress;

const MOST_TOPICS: usize = 1_000;

/// Up to this k the ladder has every value, since one topic more or less changes much.
const EVERY_K: usize = 8;

/// The climb ends at this many times the best k.
const OVERSHOOT: usize = 3;

/// In few dimensions the scores stay flat until k is near the truth. Trials are cheap there, so
/// points climb at least until the centroids hold this many numbers.
const CHEAP_CELLS: usize = 1_000;

/// The sample grows by this factor when its clusters turn out smaller than a neighbourhood.
const LARGER_SAMPLE: usize = 4;

/// The first suggestion is the choice: a k of at least `least`, or the number of distinct rows if that is less.
pub(crate) fn choose_k(
    space: &impl Space,
    least: usize,
    params: Params,
    progress: &Progress,
) -> Result<Sweep, KMeansError> {
    let sweep = search(space, SAMPLE_ROWS, least..=MOST_TOPICS, params, progress)?;
    let k = sweep.suggested[0];
    if space.len() > SAMPLE_ROWS && k > SAMPLE_ROWS / NEIGHBOURS {
        return search(space, LARGER_SAMPLE * SAMPLE_ROWS, least.max(k / 2)..=MOST_TOPICS, params, progress);
    }
    Ok(sweep)
}

/// Tries some of `range` on a sample of `rows`. There is always a suggestion.
pub(super) fn search<S: Space>(
    space: &S,
    rows: usize,
    range: RangeInclusive<usize>,
    params: Params,
    progress: &Progress,
) -> Result<Sweep, KMeansError> {
    let mut trials = Trials::new(space, rows, Params { k: *range.start(), ..params }, progress)?;
    // A topic has two documents at least.
    let most = trials.limit((trials.sample_rows() / 2).min(*range.end()).max(*range.start())).max(1);
    let range = most.min(*range.start())..=most;
    let leader = |trials: &Trials<S>| best(&trials.runs, range.clone()).map_or(*range.start(), |(k, _)| k);

    let least_reach = if space.as_text().is_some() { EVERY_K } else { EVERY_K.max(CHEAP_CELLS / space.width()) };
    let mut ladder = ladder(range.clone()).peekable();
    loop {
        let reach = least_reach.max(OVERSHOOT * leader(&trials));
        let rungs: Vec<usize> = std::iter::from_fn(|| ladder.next_if(|&k| k <= reach)).collect();
        if rungs.is_empty() {
            break;
        }
        trials.fit(&rungs)?;
    }
    loop {
        let between = midpoints(&trials.runs.iter().map(|run| run.k).collect::<Vec<_>>(), leader(&trials));
        if between.is_empty() {
            return Ok(Sweep::of(trials.runs, range));
        }
        trials.fit(&between)?;
    }
}

/// Both ends of `range`, and values between that rise by a third at a time.
fn ladder(range: RangeInclusive<usize>) -> impl Iterator<Item = usize> {
    let (least, most) = range.into_inner();
    let step = |k: usize| if k < EVERY_K { 1 } else { k.div_ceil(3) };
    std::iter::successors(Some(least), move |&k| (k < most).then(|| most.min(k + step(k))))
}

/// The middle of the gap on each side of `k` among the rising `tried`, until a gap is a small part of k.
fn midpoints(tried: &[usize], k: usize) -> Vec<usize> {
    let gaps = tried.windows(2).filter(|gap| gap.contains(&k) && gap[1] - gap[0] > 1 + k / 16);
    gaps.map(|gap| gap[0].midpoint(gap[1])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ladder_has_every_small_k_and_both_ends() {
        assert_eq!(ladder(2..=70).collect::<Vec<_>>(), [2, 3, 4, 5, 6, 7, 8, 11, 15, 20, 27, 36, 48, 64, 70]);
        assert_eq!(ladder(9..=9).collect::<Vec<_>>(), [9]);
    }

    #[test]
    fn only_the_wide_gaps_beside_the_best_are_halved() {
        assert_eq!(midpoints(&[7, 8, 11, 15, 20], 11), [9, 13]);
        assert_eq!(midpoints(&[7, 8, 11, 15, 20], 8), [9]);
        assert_eq!(midpoints(&[196, 200, 220], 200), [210]);
    }
}
