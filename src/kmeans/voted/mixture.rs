//! Voters that see each cluster as a distribution over words, and each document as partly in all.
//!
//! A document is scored by each cluster's distribution with its own words taken out, so it cannot
//! hold itself in place. Memberships start vague and sharpen from pass to pass.

use super::sample::SampleRow;
use crate::kmeans::kernel::{Table, first_greatest, weighted_sums};
use crate::support::progress::{Cancelled, Progress};

/// For each pass, how strongly a document leans to its best clusters.
const SHARPNESS: [f32; 8] = [1.0, 1.2, 1.43, 1.71, 2.05, 2.45, 2.93, 3.5];

/// The parts of the corpus's own distribution in a cluster's, to one of the cluster's.
const SMOOTHING: f32 = 1.0;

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

/// Improves each partition in place. Voter v has lanes v·k onward.
///
/// The first pass sees only the `first` documents, which is enough for its vague clusters. Each later one sees more.
#[inline(always)]
pub(super) fn mixture<const LANES: usize>(
    documents: &[SampleRow],
    background: &[f32],
    k: usize,
    first: usize,
    partitions: &mut [Vec<u32>],
    progress: &Progress,
) -> Result<(), Cancelled> {
    let mut table = Table::zeros(background.len() * LANES);
    let mut clusters =
        Clusters { sums: table.cells_mut().as_chunks_mut().0, sizes: [0.0; LANES], priors: [0.0; LANES] };
    let mut memberships = vec![[0.0; LANES]; documents.len()];
    for (at, (&document, membership)) in documents[..first].iter().zip(&mut memberships).enumerate() {
        partitions.iter().enumerate().for_each(|(voter, labels)| membership[voter * k + labels[at] as usize] = 1.0);
        clusters.add(document, *membership);
    }
    let floor = least_prior(documents.len(), k);

    let last = SHARPNESS.len() - 1;
    for (pass, sharpness) in SHARPNESS.into_iter().enumerate() {
        progress.advance(0)?;
        clusters.smooth(background, clusters.sizes.map(|size| SMOOTHING * size + floor));
        let seen = first as f64 * libm::pow(documents.len() as f64 / first as f64, pass as f64 / last as f64);
        for (&document, membership) in documents.iter().take(seen.round() as usize).zip(&mut memberships) {
            let old = *membership;
            let scores = log_likelihoods(clusters.sums, clusters.totals(), document, old);
            *membership = soften(scores, k, partitions.len(), sharpness);
            // The last pass only casts the votes.
            if pass < last {
                let mut change = [0.0; LANES];
                (0..LANES).for_each(|lane| change[lane] = membership[lane] - old[lane]);
                clusters.add(document, change);
            }
        }
    }
    for (voter, labels) in partitions.iter_mut().enumerate() {
        let likeliest = memberships.iter().map(|membership| first_greatest(&membership[voter * k..][..k]));
        labels.iter_mut().zip(likeliest).for_each(|(label, cluster)| *label = cluster as u32);
    }
    Ok(())
}

/// Keeps an emptied cluster's distribution above the rounding that its sums have gathered.
pub(super) fn least_prior(documents: usize, k: usize) -> f32 {
    0.01 * documents as f32 / k as f32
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
    fn add(&mut self, document: SampleRow, membership: [f32; LANES]) {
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

    #[inline(always)]
    fn totals(&self) -> [f32; LANES] {
        let mut totals = self.sizes;
        (0..LANES).for_each(|lane| totals[lane] += self.priors[lane]);
        totals
    }
}

/// The document's log likelihood in each cluster, up to scale and shift, with its `own` part of each taken out.
/// `totals` are those of `sums` over the terms.
#[inline(always)]
pub(super) fn log_likelihoods<const LANES: usize>(
    sums: &[[f32; LANES]],
    totals: [f32; LANES],
    document: SampleRow,
    own: [f32; LANES],
) -> [f32; LANES] {
    let mut scores = weighted_sums(
        sums,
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
    (0..LANES).for_each(|lane| scores[lane] -= rough_log(totals[lane] - own[lane]));
    scores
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
