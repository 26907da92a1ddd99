//! A worker's part of an iteration: assign its rows, and add up what changed.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::piece::Rows;
use super::plan::Columns;
use crate::kmeans::{self, Adder, Center, Metric, NONE, Space, SparseRows, TermIndex, Vector, members};
use crate::support::lazy::get_or_build;
use crate::support::least::least;

/// Squared lengths are added as whole multiples of this, so that their sum has no order.
const SQUARE_GRAIN: f64 = 1.0 / (1u64 << 60) as f64;

/// The centroids of one iteration.
#[derive(Serialize, Deserialize)]
pub struct Centroids {
    metric: Metric,
    /// Each cluster's sum and size.
    clusters: Vec<(Vector, usize)>,
    #[serde(skip)]
    index: OnceLock<TermIndex>,
}

/// For each cluster, the rows that joined it less those that left.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sums {
    width: usize,
    pub(super) clusters: Vec<(Vector, i64)>,
    /// The rows that can be clustered, whether or not they moved, and their squared lengths.
    pub(super) rows: usize,
    squares: u128,
}

/// The distinct rows that lie farthest from their centroids, to refill empty clusters with.
#[derive(Clone, Serialize, Deserialize)]
pub struct Farthest {
    wanted: usize,
    /// The farthest first.
    pub(super) rows: Vec<FarRow>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct FarRow {
    distance: f64,
    pub cluster: u32,
    pub terms: Vec<u32>,
    pub weights: Vec<f32>,
}

impl Centroids {
    pub(super) fn new(centers: &[Center], metric: Metric) -> Self {
        let clusters = centers.iter().map(|center| (center.sum.clone(), center.size)).collect();
        Self { metric, clusters, index: OnceLock::new() }
    }

    fn index(&self, rows: &SparseRows) -> &TermIndex {
        get_or_build(&self.index, || {
            let centers = self.clusters.iter().map(|(sum, size)| Center::new(sum.clone(), *size, self.metric));
            rows.index_all(&centers.collect::<Vec<_>>())
        })
    }
}

impl Rows {
    /// The sums of the `k` clusters of the start that these rows were counted with.
    pub fn start_sums(&self, columns: &Columns, k: usize) -> Sums {
        let rows = columns.weigh(self);
        let label = |row: usize| match self.start.get(row) {
            Some(&cluster) if (cluster as usize) < k && rows.square(row) > 0.0 => cluster,
            _ => NONE,
        };
        let labels: Vec<u32> = (0..rows.len()).map(label).collect();
        Sums::of_moves(&rows, &vec![NONE; rows.len()], &labels, k)
    }

    /// What changes when the rows leave their nearest centroids of `before` for those of `now`.
    ///
    /// Assigning twice costs less than sending whole sums, and spares the worker any memory of its own.
    pub fn moves(&self, columns: &Columns, now: &Centroids, before: Option<&Centroids>) -> Sums {
        let rows = columns.weigh(self).without_zero_rows();
        let from = before.map_or_else(|| vec![NONE; rows.len()], |before| rows.assign(before.index(&rows)));
        Sums::of_moves(&rows, &from, &rows.assign(now.index(&rows)), now.clusters.len())
    }

    /// Up to `wanted` rows that could refill an empty cluster.
    pub fn farthest(&self, columns: &Columns, now: &Centroids, wanted: usize) -> Farthest {
        let rows = columns.weigh(self).without_zero_rows();
        let index = now.index(&rows);
        let labels = rows.assign(index);
        let distances = rows.own_distances(index, &labels);
        let distinct = kmeans::distinct(&rows, 0..rows.len() as u32);
        let ranked: Vec<(f64, u32)> = distinct.map(|row| (-distances[row as usize], row)).collect();
        // All that tie for the last place go on, since their order here depends on the division of the corpus.
        let last = least(ranked.clone(), wanted).last().map_or(0.0, |&(score, _)| score);
        let far = ranked.into_iter().filter(|&(score, _)| score <= last).map(|(score, row)| {
            let (terms, weights) = rows.row(row as usize);
            FarRow { distance: -score, cluster: labels[row as usize], terms: terms.to_vec(), weights: weights.to_vec() }
        });
        Farthest::new(far.collect(), wanted)
    }
}

impl Sums {
    pub(super) fn of_moves(rows: &SparseRows, from: &[u32], to: &[u32], k: usize) -> Self {
        let movers = |labels: &[u32], others: &[u32]| {
            let moved = labels.iter().zip(others).map(|(&label, &other)| if label == other { NONE } else { label });
            members(&moved.collect::<Vec<_>>(), k)
        };
        let mut adder = Adder::new(rows.width());
        let clusters = movers(to, from).into_iter().zip(movers(from, to)).map(|(joined, left)| {
            adder.add_rows(rows, &joined, |row| (row, 1.0));
            adder.add_rows(rows, &left, |row| (row, -1.0));
            (adder.drain(), joined.len() as i64 - left.len() as i64)
        });
        let squares = (0..rows.len()).map(|row| rows.square(row)).filter(|&square| square > 0.0);
        Self {
            width: rows.width(),
            clusters: clusters.collect(),
            rows: squares.clone().count(),
            squares: squares.map(|square| (square / SQUARE_GRAIN) as u128).sum(),
        }
    }

    /// Adds the sums of other rows.
    pub fn merge(&mut self, other: &Self) {
        self.add_moves(other);
        self.rows += other.rows;
        self.squares = self.squares.saturating_add(other.squares);
    }

    /// Adds further moves of the same rows.
    pub(super) fn add_moves(&mut self, other: &Self) {
        let mut adder = Adder::new(self.width);
        for ((sum, size), (more, joined)) in self.clusters.iter_mut().zip(&other.clusters) {
            if !more.columns.is_empty() {
                adder.add(sum.entries().chain(more.entries()), 1.0);
                *sum = adder.drain();
            }
            *size += joined;
        }
    }

    pub(super) fn total_square(&self) -> f64 {
        self.squares as f64 * SQUARE_GRAIN
    }

    pub(super) fn sizes(&self) -> Vec<usize> {
        self.clusters.iter().map(|&(_, size)| size as usize).collect()
    }

    pub(super) fn centers(&self, metric: Metric) -> Vec<Center> {
        self.clusters.iter().map(|(sum, size)| Center::new(sum.clone(), *size as usize, metric)).collect()
    }
}

impl Farthest {
    fn new(mut rows: Vec<FarRow>, wanted: usize) -> Self {
        let bits = |row: &FarRow| row.weights.iter().map(|weight| weight.to_bits()).collect::<Vec<_>>();
        rows.sort_unstable_by(|a, b| {
            b.distance.total_cmp(&a.distance).then_with(|| a.terms.cmp(&b.terms)).then_with(|| bits(a).cmp(&bits(b)))
        });
        rows.dedup();
        rows.truncate(wanted);
        Self { wanted, rows }
    }

    /// Keeps the farthest of both.
    pub fn merge(&mut self, other: &Self) {
        self.rows.extend_from_slice(&other.rows);
        *self = Self::new(std::mem::take(&mut self.rows), self.wanted);
    }
}
