//! The rule that ranks values of k, for `-k auto`, a sweep and subtopics alike.

use std::ops::RangeInclusive;

use super::trials::SweepRun;

/// Text with no topics in it stays well below this product of modularity and stability.
const CLEAR_TEXT: f64 = 0.15;

/// Where the scores are flat, more topics tell more. Twice as many count for 2% more.
const LEAN_TO_FINER: f64 = 0.03;

/// About the share by which a score varies from seed to seed. It varies less where all starts agree.
const MOST_NOISE: f64 = 0.03;

/// Points are divided where their silhouette is at least this share of the best.
const NEARLY_BEST: f64 = 0.75;

/// A coarser or finer suggestion differs from the best k by at least this factor.
const ANOTHER_SCALE: f64 = 1.2;

/// A k that stands out ranks above any that does not.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Merit {
    pub stands_out: bool,
    pub score: f64,
}

/// The smallest k in `range` that is as good as any, within the noise of the scores. `runs` rise by k.
pub(super) fn best(runs: &[SweepRun], range: RangeInclusive<usize>) -> Option<(usize, Merit)> {
    let mut merits = (0..runs.len()).filter(|&at| range.contains(&runs[at].k)).map(|at| (&runs[at], merit(runs, at)));
    let (leader, most) = merits.clone().reduce(|best, next| if next.1 > best.1 { next } else { best })?;
    let noise = leader.modularity.map_or(0.0, |_| ((1.0 - leader.stability) / 4.0).clamp(0.0, MOST_NOISE));
    let enough = Merit { score: most.score * (1.0 - noise), ..most };
    merits.find(|(_, merit)| *merit >= enough).map(|(run, merit)| (run.k, merit))
}

/// The best k in `range`, then a coarser and a finer one where they are good too.
pub(super) fn suggestions(runs: &[SweepRun], range: RangeInclusive<usize>) -> Vec<usize> {
    let Some((k, _)) = best(runs, range.clone()) else { return Vec::new() };
    let coarser = *range.start()..=(k as f64 / ANOTHER_SCALE) as usize;
    let finer = (k as f64 * ANOTHER_SCALE).ceil() as usize..=*range.end();
    let others = [coarser, finer].into_iter().filter_map(|range| best(runs, range));
    [k].into_iter().chain(others.filter(|(_, merit)| merit.stands_out).map(|(k, _)| k)).collect()
}

fn merit(runs: &[SweepRun], at: usize) -> Merit {
    match runs[at].modularity {
        // Modularity is flat over a wide range of k. Within it, runs agree best where no topic must be halved or joined.
        Some(modularity) => {
            let (modularity, stability) = (modularity.max(0.0), runs[at].stability.max(0.0));
            let score = modularity * stability.sqrt() * libm::pow(runs[at].k as f64, LEAN_TO_FINER);
            Merit { stands_out: modularity * stability >= CLEAR_TEXT, score }
        }
        None => match clear_peak(runs, at) {
            Some(score) => Merit { stands_out: true, score },
            None => Merit { stands_out: false, score: runs[at].silhouette.unwrap_or(-1.0) },
        },
    }
}

/// For points: the height of a peak of Calinski–Harabasz at which the clusters are really apart.
fn clear_peak(runs: &[SweepRun], at: usize) -> Option<f64> {
    // Clusters with no spread at all have no finite score.
    let height =
        |run: &SweepRun| run.calinski_harabasz.unwrap_or(if run.silhouette.is_some() { f64::INFINITY } else { 0.0 });
    let neighbours = [at.checked_sub(1), Some(at + 1)].into_iter().filter_map(|at| runs.get(at?));
    let rise = height(&runs[at]) / neighbours.map(height).fold(0.0, f64::max);
    let (silhouette, best) = (runs[at].silhouette?, runs.iter().filter_map(|run| run.silhouette).fold(0.0, f64::max));
    // Even noise has a silhouette of about 0.4 in two dimensions, but no sharp peak.
    let apart = silhouette >= 0.5 && rise > 1.0 || silhouette >= 0.2 && rise > 1.1;
    (apart && silhouette >= NEARLY_BEST * best).then(|| height(&runs[at]))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs of text from k = 2 on, each with its modularity and stability.
    fn runs(scores: &[(f64, f64)]) -> Vec<SweepRun> {
        let run = |(k, &(modularity, stability))| SweepRun {
            k,
            wcss: 0.0,
            silhouette: None,
            silhouette_sampled: false,
            calinski_harabasz: None,
            stability,
            modularity: Some(modularity),
        };
        (2..).zip(scores).map(run).collect()
    }

    #[test]
    fn a_smaller_k_wins_within_the_noise_unless_the_larger_is_certain() {
        assert_eq!(suggestions(&runs(&[(0.4, 0.7), (0.595, 0.7), (0.6, 0.7), (0.2, 0.7)]), 2..=5), [3, 2, 4]);
        assert_eq!(suggestions(&runs(&[(0.1, 1.0), (0.595, 1.0), (0.6, 1.0), (0.1, 1.0)]), 2..=5), [4, 3]);
    }
}
