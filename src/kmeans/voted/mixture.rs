//! Voters that see each cluster as a distribution over words, and each document as partly in all.
//!
//! A document is scored by each cluster's distribution with its own words taken out, so it cannot
//! hold itself in place. Memberships start vague and sharpen from pass to pass.

use fearless_simd::Simd;

use super::sample::SampleRow;
use crate::kmeans::kernel::{Table, first_greatest, sum_over_terms};
use crate::kmeans::lanes::Lanes;
use crate::kmeans::prefetch::prefetch_line;
use crate::support::progress::{Cancelled, Progress};

/// For each pass, how strongly a document leans to its best clusters.
const SHARPNESS: [f32; 8] = [1.0, 1.2, 1.43, 1.71, 2.05, 2.45, 2.93, 3.5];

/// The parts of the corpus's own distribution in a cluster's, to one of the cluster's.
const SMOOTHING: f32 = 1.0;

/// The reverse of [`Lanes::rough_log`]: about e to a power within ±30, which keeps clear of subnormal numbers.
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
    simd: impl Simd,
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
    let next_terms = |at: usize| documents.get(at + 1).map_or(&[][..], |next| next.terms);
    let mut memberships = vec![[0.0; LANES]; documents.len()];
    for (at, (&document, membership)) in documents[..first].iter().zip(&mut memberships).enumerate() {
        partitions.iter().enumerate().for_each(|(voter, labels)| membership[voter * k + labels[at] as usize] = 1.0);
        clusters.add(simd, document, *membership, next_terms(at));
    }
    let floor = least_prior(documents.len(), k);

    let last = SHARPNESS.len() - 1;
    for (pass, sharpness) in SHARPNESS.into_iter().enumerate() {
        progress.advance(0)?;
        clusters.smooth(simd, background, clusters.sizes.map(|size| SMOOTHING * size + floor));
        let seen = first as f64 * libm::pow(documents.len() as f64 / first as f64, pass as f64 / last as f64);
        for (at, (&document, membership)) in
            documents.iter().take(seen.round() as usize).zip(&mut memberships).enumerate()
        {
            let old = *membership;
            let scores = log_likelihoods(simd, clusters.sums, clusters.totals(), document, old);
            *membership = soften(scores, k, partitions.len(), sharpness);
            // The last pass only casts the votes.
            if pass < last {
                let mut change = [0.0; LANES];
                (0..LANES).for_each(|lane| change[lane] = membership[lane] - old[lane]);
                clusters.add(simd, document, change, next_terms(at));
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
    /// These lines were just read, so memory is idle, and can bring those of the next document meanwhile.
    #[inline(always)]
    fn add(&mut self, simd: impl Simd, document: SampleRow, membership: [f32; LANES], next_terms: &[u32]) {
        let membership = Lanes::load(simd, &membership);
        (Lanes::load(simd, &self.sizes) + membership).store(&mut self.sizes);
        let mut rarest_first = next_terms.iter().rev();
        for (&term, &share) in document.terms.iter().zip(document.shares) {
            if let Some(&next) = rarest_first.next() {
                prefetch_line(self.sums.as_flattened(), LANES, next);
            }
            let line = &mut self.sums[term as usize];
            (Lanes::load(simd, line) + membership * share).store(line);
        }
    }

    /// Gives each cluster `priors` documents' worth of the background, so a word that it lacks is not fatal.
    #[inline(always)]
    fn smooth(&mut self, simd: impl Simd, background: &[f32], priors: [f32; LANES]) {
        let added = Lanes::load(simd, &priors) - Lanes::load(simd, &std::mem::replace(&mut self.priors, priors));
        for (line, &share) in self.sums.iter_mut().zip(background) {
            (Lanes::load(simd, line) + added * share).store(line);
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
    simd: impl Simd,
    sums: &[[f32; LANES]],
    totals: [f32; LANES],
    document: SampleRow,
    own: [f32; LANES],
) -> [f32; LANES] {
    let own = Lanes::load(simd, &own);
    let scores = sum_over_terms(
        simd,
        sums,
        (document.terms, document.shares),
        #[inline(always)]
        |line, share| (line - own * share).rough_log() * share,
    );
    (scores - (Lanes::load(simd, &totals) - own).rough_log()).to_array()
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
