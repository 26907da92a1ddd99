//! Articles as unit vectors of log TF × IDF. They are worked out from the counts as needed, which saves a matrix.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::group::{Article, Group};
use crate::neighbours::Entry;
use crate::support::counts::{Counts, row};

/// IDF is smoothed as if there were more groups, of which a few hold each term. Otherwise, in a handful of
/// articles on one event, all that they share would weigh nothing.
const UNSEEN_GROUPS: f32 = 60.0;
const UNSEEN_HOLDERS: f32 = 4.0;

pub(super) struct Vectors<'a> {
    counts: &'a Counts,
    /// By count.
    tf: [f32; 256],
    /// By term: the groups that hold it, and its IDF.
    frequencies: Vec<u32>,
    idf: Vec<f32>,
    /// By document: 1 over its length.
    scales: Vec<f32>,
    /// A dense row of zeros for each thread.
    scratch: Vec<Mutex<Vec<f32>>>,
}

impl<'a> Vectors<'a> {
    /// IDF counts groups rather than articles: a name in a hundred reports of one event is still rare.
    pub fn new(counts: &'a Counts, groups: &[Group]) -> Self {
        let frequencies = group_frequencies(counts, groups);
        let idf =
            |&frequency: &u32| libm::logf((groups.len() as f32 + UNSEEN_GROUPS) / (frequency as f32 + UNSEEN_HOLDERS));
        let mut vectors = Self {
            counts,
            tf: std::array::from_fn(|count| 1.0 + libm::logf(count.max(1) as f32)),
            idf: frequencies.par_iter().map(idf).collect(),
            frequencies,
            scales: Vec::new(),
            scratch: (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect(),
        };
        let scale = |document| {
            let square: f32 = vectors.unscaled(document).map(|entry| entry.weight * entry.weight).sum();
            if square > 0.0 { square.sqrt().recip() } else { 0.0 }
        };
        vectors.scales = (0..counts.rows() as u32).into_par_iter().map(scale).collect();
        vectors
    }

    pub fn width(&self) -> usize {
        self.idf.len()
    }

    /// Whether more than one group holds the term.
    pub fn is_shared(&self, term: u32) -> bool {
        self.frequencies[term as usize] > 1
    }

    fn unscaled(&self, document: u32) -> impl Iterator<Item = Entry> {
        let (terms, counts) = row(self.counts, document as usize);
        let weigh =
            |(&term, &count)| Entry { term, weight: self.tf[usize::from(count as u8)] * self.idf[term as usize] };
        terms.iter().zip::<&[f32]>(counts).map(weigh)
    }

    pub fn entries(&self, document: u32) -> impl Iterator<Item = Entry> {
        let scale = self.scales[document as usize];
        self.unscaled(document).map(move |entry| Entry { weight: entry.weight * scale, ..entry })
    }

    /// Lends the sum of the articles' vectors to `work`, which must start no parallel work of its own.
    pub fn with_sum<T>(&self, articles: &[Article], work: impl FnOnce(&mut Sum) -> T) -> T {
        let thread = rayon::current_thread_index().unwrap_or(0) % self.scratch.len();
        let mut dense = self.scratch[thread].lock().unwrap_or_else(PoisonError::into_inner);
        dense.resize(self.width(), 0.0);
        for article in articles {
            self.entries(article.document).for_each(|entry| dense[entry.term as usize] += entry.weight);
        }
        let result = work(&mut Sum { vectors: self, articles, dense: &mut dense });
        for article in articles {
            row(self.counts, article.document as usize).0.iter().for_each(|&term| dense[term as usize] = 0.0);
        }
        result
    }

    /// With this scale, the dot product of two groups' sums is the geometric mean of two measures: the mean
    /// cosine of their members, which alone splits large stories, and the cosine of their centroids, which
    /// alone lets one group swallow the feed.
    pub fn scale(&self, sample: &[Article]) -> f32 {
        if sample.len() == 1 {
            return 1.0;
        }
        let length = self.with_sum(sample, |sum| sum.dot(sample)).sqrt();
        (sample.len() as f32 * length).sqrt().recip()
    }
}

pub(super) struct Sum<'a> {
    vectors: &'a Vectors<'a>,
    articles: &'a [Article],
    dense: &'a mut [f32],
}

impl Sum<'_> {
    /// With the sum of these articles.
    pub fn dot(&self, articles: &[Article]) -> f32 {
        let dot = |article: &Article| {
            let products =
                self.vectors.unscaled(article.document).map(|entry| entry.weight * self.dense[entry.term as usize]);
            products.sum::<f32>() * self.vectors.scales[article.document as usize]
        };
        articles.iter().map(dot).sum()
    }

    /// Moves each term's weight to the list, and leaves the sum at zero.
    pub fn drain_into(&mut self, entries: &mut Vec<Entry>) {
        for article in self.articles {
            let terms = row(self.vectors.counts, article.document as usize).0.iter();
            let taken = terms.map(|&term| Entry { term, weight: std::mem::take(&mut self.dense[term as usize]) });
            entries.extend(taken.filter(|entry| entry.weight > 0.0));
        }
    }
}

/// For each term, the groups whose samples hold it.
fn group_frequencies(counts: &Counts, groups: &[Group]) -> Vec<u32> {
    let count = |groups: &[Group]| {
        // The count, and the last group that raised it.
        let mut seen = vec![(0u32, 0u32); counts.cols()];
        for (number, group) in (1..).zip(groups) {
            for article in &group.sample {
                for &term in row(counts, article.document as usize).0 {
                    let (count, last) = &mut seen[term as usize];
                    *count += u32::from(std::mem::replace(last, number) != number);
                }
            }
        }
        seen
    };
    let shares: Vec<_> =
        groups.par_chunks(groups.len().div_ceil(rayon::current_num_threads()).max(1)).map(count).collect();
    (0..counts.cols()).into_par_iter().map(|term| shares.iter().map(|seen| seen[term].0).sum()).collect()
}
