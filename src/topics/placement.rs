//! Fitted topics, and the one way in which a row is placed among them.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use crate::features::Rows;
use crate::kmeans::{Center, Space, TermIndex};
use crate::support::ids::TopicId;
use crate::support::lazy::get_or_build;

pub(crate) struct Topics {
    /// In the order of the fit, which decides ties. A center of size 0 takes no rows.
    pub centers: Vec<Center>,
    /// For each center.
    pub ids: Vec<TopicId>,
    /// For each center, those of its subtopics, if topics were divided.
    pub subtopics: Option<Vec<Vec<Center>>>,
    term_indexes: OnceLock<Indexes<TermIndex>>,
}

/// Where a row lies.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub topic: TopicId,
    pub runner_up: Option<TopicId>,
    pub subtopic: Option<u32>,
    /// Its squared distance to the topic's centroid.
    pub square: f64,
    /// The cosine between it and that centroid.
    pub cosine: f64,
}

struct Indexes<I> {
    topics: I,
    /// All the subtopics, and where each center's lie among them.
    subtopics: Option<(I, Vec<Range<usize>>)>,
}

impl Topics {
    pub fn new(centers: Vec<Center>, ids: Vec<TopicId>, subtopics: Option<Vec<Vec<Center>>>) -> Self {
        Self { centers, ids, subtopics, term_indexes: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.centers.len()
    }

    /// For each topic, its place among the centers.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.len()];
        self.ids.iter().enumerate().for_each(|(place, &id)| places[id] = place);
        places
    }

    /// Builds the indexes for sparse rows now, or each thread would build its own for its first batch.
    pub fn prepare(&self, width: usize) {
        self.term_indexes(width);
    }

    fn term_indexes(&self, width: usize) -> &Indexes<TermIndex> {
        get_or_build(&self.term_indexes, || self.indexes(|centers| TermIndex::new(centers, width)))
    }

    fn indexes<I>(&self, index: impl Fn(&[&Center]) -> I) -> Indexes<I> {
        let (mut subtopics, mut ranges) = (Vec::new(), Vec::new());
        for centers in self.subtopics.iter().flatten() {
            ranges.push(subtopics.len()..subtopics.len() + centers.len());
            subtopics.extend(centers);
        }
        let subtopics = (!subtopics.is_empty()).then(|| (index(&subtopics), ranges));
        Indexes { topics: index(&self.centers.iter().collect::<Vec<_>>()), subtopics }
    }

    /// A row's place depends on no other row.
    pub fn place(&self, rows: &Rows) -> Vec<Placement> {
        match rows {
            Rows::Sparse(rows) => self.place_in(rows, self.term_indexes(rows.width())),
            Rows::Dense(rows) => self.place_in(rows, &self.indexes(|centers| rows.index(centers))),
        }
    }

    fn place_in<S: Space>(&self, rows: &S, indexes: &Indexes<S::Index>) -> Vec<Placement> {
        rows.map_distances(&indexes.topics, |row, squares| {
            let (nearest, runner_up) = self.two_nearest(squares);
            let square = rows.exact_distance(&indexes.topics, row, nearest);
            let subtopic = indexes.subtopics.as_ref().and_then(|(index, ranges)| {
                let squares = ranges[nearest].clone().map(|center| rows.exact_distance(index, row, center));
                (0..).zip(squares).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(subtopic, _)| subtopic)
            });
            // ‖x − c‖² = ‖x‖² + ‖c‖² − 2‖x‖‖c‖ cos.
            let center = &self.centers[nearest];
            let (own, theirs) = (rows.square(row), center.scale.powi(2) * center.square);
            let cosine = (own + theirs - square) / (2.0 * (own * theirs).sqrt()).max(f64::MIN_POSITIVE);
            let (topic, runner_up) = (self.ids[nearest], runner_up.map(|center| self.ids[center]));
            Placement { topic, runner_up, subtopic, square, cosine: if own > 0.0 { cosine } else { 0.0 } }
        })
    }

    /// The first wins a tie.
    fn two_nearest(&self, squares: &[f32]) -> (usize, Option<usize>) {
        let (mut nearest, mut next, mut limit) = (None::<usize>, None, f32::NAN);
        for (center, &square) in squares[..self.len()].iter().enumerate() {
            // Nearly every center fails this one comparison. None does while the limit is NaN.
            if square >= limit || self.centers[center].size == 0 {
                continue;
            }
            next = if nearest.is_none_or(|at| square < squares[at]) { nearest.replace(center) } else { Some(center) };
            limit = next.map_or(f32::NAN, |at| squares[at]);
        }
        (nearest.unwrap_or(0), next)
    }

    /// For each row, its squared distance to each topic, in the order of their ids.
    pub fn squares(&self, rows: &Rows) -> Vec<Vec<f64>> {
        match rows {
            Rows::Sparse(rows) => self.squares_in(rows, &self.term_indexes(rows.width()).topics),
            Rows::Dense(rows) => self.squares_in(rows, &rows.index_all(&self.centers)),
        }
    }

    fn squares_in<S: Space>(&self, rows: &S, index: &S::Index) -> Vec<Vec<f64>> {
        rows.map_distances(index, |row, rounded| {
            let (nearest, _) = self.two_nearest(rounded);
            // The nearest is the one that single precision serves worst, and must agree with `place`.
            let least = rows.exact_distance(index, row, nearest);
            let mut squares = vec![0.0; self.len()];
            for (center, (&square, &id)) in rounded.iter().zip(&self.ids).enumerate() {
                let square = if square.is_finite() { square.into() } else { rows.exact_distance(index, row, center) };
                squares[id] = if center == nearest { least } else { square.max(least.next_up()) };
            }
            squares
        })
    }
}

/// Numbers clusters from `first`, by falling size and then by the key that comes with each size.
pub(crate) fn ids_by_size<K: Ord>(first: u32, clusters: impl Iterator<Item = (usize, K)>) -> Vec<TopicId> {
    let mut ranked: Vec<_> = clusters.enumerate().map(|(at, (size, key))| (Reverse(size), key, at)).collect();
    ranked.sort_unstable();
    let mut ids = vec![TopicId(0); ranked.len()];
    ranked.into_iter().zip(first..).for_each(|((.., at), id)| ids[at] = TopicId(id));
    ids
}
