//! Counts → weighted rows.

use serde::{Deserialize, Serialize};

use crate::kmeans::SparseRows;
use crate::settings::{Idf, Norm, Settings, Tf};
use crate::support::counts::Counts;

impl Idf {
    pub(crate) fn weights(self, frequencies: &[u32], documents: usize) -> Vec<f64> {
        let n = documents as f64;
        let weight = |df: f64| match self {
            Self::Smooth => libm::log((n + 1.0) / (df + 1.0)),
            Self::Classic => libm::log(n / (df + 1.0)),
            Self::Sklearn => libm::log((n + 1.0) / (df + 1.0)) + 1.0,
            Self::None => 1.0,
        };
        let runs = frequencies.chunk_by(|a, b| a == b);
        runs.flat_map(|run| std::iter::repeat_n(weight(run[0].into()), run.len())).collect()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Weighting {
    pub tf: Tf,
    pub norm: Norm,
    /// By column.
    pub idf: Vec<f64>,
    /// That of a term in no document.
    pub unseen_idf: f64,
    /// For each column, how many of the `documents` hold it.
    pub frequencies: Vec<u32>,
    pub documents: usize,
}

impl Weighting {
    /// `frequencies` are, for each column, how many of the `documents` hold it.
    pub fn new(settings: &Settings, frequencies: Vec<u32>, documents: usize) -> Self {
        let idf = settings.idf.weights(&frequencies, documents);
        let unseen_idf = settings.idf.weights(&[0], documents)[0];
        Self { tf: settings.tf, norm: settings.norm, idf, unseen_idf, frequencies, documents }
    }

    pub fn rows(&self, counts: Counts) -> SparseRows {
        SparseRows::new(counts, |terms, counts| self.weigh(terms, counts))
    }

    /// The share of a text's length that lies in known terms. `unknown` are the counts of its other terms.
    pub fn known_share(&self, (terms, counts): (&[u32], &[f32]), unknown: impl Iterator<Item = f32>) -> f64 {
        let square = |count: f32, idf: f64| (self.tf(count) * idf).powi(2);
        let known: f64 = terms.iter().zip(counts).map(|(&term, &count)| square(count, self.idf[term as usize])).sum();
        let unknown: f64 = unknown.map(|count| square(count, self.unseen_idf)).sum();
        if known > 0.0 { (known / (known + unknown)).sqrt() } else { 0.0 }
    }

    #[inline]
    fn tf(&self, count: f32) -> f64 {
        match self.tf {
            Tf::Log if count > 1.0 => 1.0 + libm::log(count.into()),
            _ => f64::from(count),
        }
    }

    /// Turns one row's counts into its weights.
    pub fn weigh(&self, terms: &[u32], counts: &mut [f32]) {
        let exact = |term: u32, count: f32| self.tf(count) * self.idf[term as usize];
        let square = |(&term, &count)| exact(term, count).powi(2);
        // Unit length undoes any other divisor, so then `sum`, `max` and `raw` agree to the bit.
        let divisor = match (self.norm, self.tf) {
            (Norm::L2, _) => terms.iter().zip(&*counts).map(square).sum::<f64>().sqrt(),
            (Norm::None, Tf::Sum) => counts.iter().map(|&count| f64::from(count)).sum(),
            (Norm::None, Tf::Max) => counts.iter().fold(0.0, |most, &count| f64::from(count).max(most)),
            (Norm::None, Tf::Log | Tf::Raw) => 1.0,
        };
        for (&term, count) in terms.iter().zip(counts) {
            *count = if divisor > 0.0 { (exact(term, *count) / divisor) as f32 } else { 0.0 };
        }
    }
}
