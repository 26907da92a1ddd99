//! Voters that see each cluster as a distribution over words, and each document as partly in all.
//!
//! A document is scored by each cluster's distribution with its own words taken out, so it cannot
//! hold itself in place. Memberships start vague and sharpen from pass to pass.

use super::electorate::{Document, Electorate};
use crate::kmeans::kernel::{Table, weighted_sums};
use crate::support::progress::{Cancelled, Progress};

/// A float's bits rise with its logarithm: exactly at powers of two, and in a straight line between.
/// That is near enough to rank clusters, costs one instruction, and is the same on every CPU.
#[inline(always)]
fn rough_log(value: f32) -> f32 {
    value.to_bits() as i32 as f32
}

/// The same the other way: about e to a power within ±30, which keeps clear of subnormal numbers.
#[inline(always)]
fn rough_exp(power: f32) -> f32 {
    // Past 2²³ a float's last bits are its integer part, which spares a checked conversion.
    const SHIFT: f32 = (1 << 23) as f32;
    let exponent = (power.clamp(-30.0, 30.0) * std::f32::consts::LOG2_E + 127.0) * 256.0;
    f32::from_bits((exponent + SHIFT).to_bits() << 15)
}

pub(super) struct Schedule {
    /// For each pass, how strongly a document leans to its best clusters.
    pub sharpness: &'static [f32],
    /// The parts of the corpus's own distribution in a cluster's, to one of the cluster's.
    pub smoothing: f32,
}

/// Improves each partition in place. Voter v has lanes v·k onward.
#[inline(always)]
pub(super) fn mixture<const LANES: usize>(
    electorate: &Electorate,
    k: usize,
    partitions: &mut [Vec<u32>],
    schedule: &Schedule,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let background = &electorate.background[..];
    let mut table = Table::zeros(background.len() * LANES);
    let mut clusters =
        Clusters { sums: table.cells_mut().as_chunks_mut().0, sizes: [0.0; LANES], priors: [0.0; LANES] };
    let mut memberships = vec![[0.0; LANES]; electorate.rows.len()];
    for (at, (document, membership)) in electorate.documents().zip(&mut memberships).enumerate() {
        partitions.iter().enumerate().for_each(|(voter, labels)| membership[voter * k + labels[at] as usize] = 1.0);
        clusters.add(document, *membership);
    }
    // Keeps an emptied cluster's distribution above the rounding that its sums have gathered.
    let floor = 0.01 * electorate.rows.len() as f32 / k as f32;

    for &sharpness in schedule.sharpness {
        progress.advance(0)?;
        clusters.smooth(background, clusters.sizes.map(|size| schedule.smoothing * size + floor));
        for (document, membership) in electorate.documents().zip(&mut memberships) {
            let old = *membership;
            *membership = soften(clusters.scores(document, old), k, partitions.len(), sharpness);
            let mut change = [0.0; LANES];
            (0..LANES).for_each(|lane| change[lane] = membership[lane] - old[lane]);
            clusters.add(document, change);
        }
    }
    for (voter, labels) in partitions.iter_mut().enumerate() {
        let likeliest = memberships.iter().map(|membership| super::first_greatest(&membership[voter * k..][..k]));
        labels.iter_mut().zip(likeliest).for_each(|(label, cluster)| *label = cluster as u32);
    }
    Ok(())
}

struct Clusters<'a, const LANES: usize> {
    /// By term: Σ membership × share, plus prior × background.
    sums: &'a mut [[f32; LANES]],
    /// Σ membership.
    sizes: [f32; LANES],
    priors: [f32; LANES],
}

impl<const LANES: usize> Clusters<'_, LANES> {
    #[inline(always)]
    fn add(&mut self, document: Document, membership: [f32; LANES]) {
        (0..LANES).for_each(|lane| self.sizes[lane] += membership[lane]);
        for (&term, &share) in document.terms.iter().zip(document.shares) {
            let row = &mut self.sums[term as usize];
            for lane in 0..LANES {
                row[lane] += share * membership[lane];
            }
        }
    }

    /// Gives each cluster `priors` documents' worth of the background, so a word that it lacks is not fatal.
    #[inline(always)]
    fn smooth(&mut self, background: &[f32], priors: [f32; LANES]) {
        let old = std::mem::replace(&mut self.priors, priors);
        for (row, share) in self.sums.iter_mut().zip(background) {
            for lane in 0..LANES {
                row[lane] += (priors[lane] - old[lane]) * share;
            }
        }
    }

    /// The document's log likelihood in each cluster without it, up to scale and shift.
    #[inline(always)]
    fn scores(&self, document: Document, own: [f32; LANES]) -> [f32; LANES] {
        let mut scores = weighted_sums(
            self.sums,
            document.terms,
            document.shares,
            #[inline(always)]
            |row, share| {
                let mut logs = [0.0; LANES];
                for lane in 0..LANES {
                    logs[lane] = rough_log(row[lane] - own[lane] * share);
                }
                (logs, share)
            },
        );
        (0..LANES).for_each(|lane| scores[lane] -= rough_log(self.sizes[lane] - own[lane] + self.priors[lane]));
        scores
    }
}

/// Each voter's softmax of its standardised scores, so that short and long documents are as sure.
#[inline(always)]
fn soften<const LANES: usize>(mut scores: [f32; LANES], k: usize, voters: usize, sharpness: f32) -> [f32; LANES] {
    for own in scores.chunks_exact_mut(k).take(voters) {
        let first = own[0];
        let (sum, square) = own
            .iter()
            .map(|score| score - first)
            .fold((0.0, 0.0), |(sum, square), gap| (sum + gap, square + gap * gap));
        let mean = sum / k as f32;
        // The floor is about the rounding of a score, in the units of `rough_log`.
        let factor = sharpness / (square / k as f32 - mean * mean).max(1e6).sqrt();
        own.iter_mut().for_each(|score| *score = (*score - first - mean) * factor);
    }
    (0..LANES).for_each(|lane| scores[lane] = rough_exp(scores[lane]));
    let mut memberships = [0.0; LANES];
    for (own, raised) in memberships.chunks_exact_mut(k).zip(scores.chunks_exact(k)).take(voters) {
        let factor = raised.iter().sum::<f32>().recip();
        own.iter_mut().zip(raised).for_each(|(membership, raised)| *membership = raised * factor);
    }
    memberships
}
