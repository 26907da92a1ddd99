//! A fit laid out in two dimensions, and each document's own terms. It is computed on demand, as plain data.

mod islands;
mod packing;
mod plane;

use hashbrown::{HashMap, HashSet};
use rand::SeedableRng;

use super::outcome::Outcome;
use crate::features::{Dataset, Rows, TextSample, Vectorizer, with_space};
use crate::kmeans::{NONE, Random, Space, draw, members};
use crate::support::ids::DocId;
use crate::support::least::least;
use crate::topics::{Placement, Topics};

/// All of a finished fit that a map is drawn from.
#[derive(Clone, Copy)]
pub(crate) struct Clustering<'a> {
    pub outcome: &'a Outcome,
    pub rows: &'a Rows,
    pub document_of: &'a [DocId],
    pub vectorizer: &'a Vectorizer,
    pub topics: &'a Topics,
    pub texts: &'a TextSample,
}

/// Past this many documents, a layout holds a sample.
const MOST_DOCUMENTS: usize = 25_000;

/// Past this many clusters, a layout holds the largest, since laying them out is quadratic.
const MOST_CLUSTERS: usize = 2_000;

/// A flat view that keeps less of the spread than this would pile clusters on each other.
const LEAST_KEPT_VARIANCE: f64 = 0.7;

const OWN_TERMS: usize = 10;

pub(crate) type Point = [f64; 2];

pub(crate) struct Layout {
    pub view: View,
    /// By falling size.
    pub regions: Vec<Region>,
    /// In input order.
    pub entries: Vec<Entry>,
}

/// What the two coordinates mean.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum View {
    /// The first is a point's only value; the second merely spreads the points out.
    Line,
    /// A point's own two values.
    Plane,
    /// The first two principal components, and the share of the variance that they keep.
    Principal { kept: f64 },
    /// Each cluster is an island, and only nearness means anything.
    Islands,
}

/// A cluster on the map.
pub(crate) struct Region {
    /// Its place in the outcome's clusters.
    pub cluster: usize,
    pub centre: Point,
    /// Of its island; 0 in the other views.
    pub radius: f64,
}

/// A document that is shown.
pub(crate) struct Entry {
    /// Its place in the outcome's documents.
    pub document: usize,
    /// Its cluster's place in the regions.
    pub region: Option<usize>,
    /// Its row and where that lies. Copies and unassigned documents have neither.
    pub dot: Option<(usize, Point)>,
}

/// The dots of one cluster's rows, around its centre.
struct Patch {
    centre: Point,
    radius: f64,
    dots: Vec<Point>,
}

impl Layout {
    pub fn of(fit: Clustering) -> Self {
        let all = &fit.outcome.clusters;
        let mut clusters: Vec<usize> = (0..all.len()).collect();
        clusters.sort_by_key(|&cluster| std::cmp::Reverse(all[cluster].size));
        clusters.truncate(MOST_CLUSTERS);

        let mut entries = choose_entries(fit, &clusters);
        let row_of = |entry: &Entry| fit.document_of.binary_search(&DocId(entry.document as u32)).ok();
        let label = |entry: &Entry| row_of(entry).and(entry.region).map_or(NONE, |region| region as u32);
        let groups = members(&entries.iter().map(label).collect::<Vec<_>>(), clusters.len());
        let rows_of =
            |group: &Vec<u32>| group.iter().filter_map(|&at| Some(row_of(&entries[at as usize])? as u32)).collect();
        let rows: Vec<Vec<u32>> = groups.iter().map(rows_of).collect();

        let (view, patches) = with_space!(fit.rows, space => lay_out(space, fit, &clusters, &rows));
        for ((group, rows), patch) in groups.iter().zip(&rows).zip(&patches) {
            for ((&at, &row), &dot) in group.iter().zip(rows).zip(&patch.dots) {
                entries[at as usize].dot = Some((row as usize, dot));
            }
        }
        let region = |(cluster, Patch { centre, radius, .. })| Region { cluster, centre, radius };
        Self { view, regions: clusters.into_iter().zip(patches).map(region).collect(), entries }
    }
}

/// A row's heaviest columns and their weights, heaviest first.
pub(crate) fn own_terms(fit: Clustering, row: usize) -> Vec<(u32, f64)> {
    let sunk =
        |(column, weight): (u32, f64)| (weight > 0.0 && fit.vectorizer.is_shown(column)).then_some((-weight, column));
    let weights = with_space!(fit.rows, space => space.entries(row).filter_map(sunk).collect());
    least(weights, OWN_TERMS).into_iter().map(|(weight, column)| (column, -weight)).collect()
}

/// A row's values in the input's own units, if it is a point.
pub(crate) fn coordinates(fit: Clustering, row: usize) -> Option<Vec<f64>> {
    let frame = fit.vectorizer.frame()?;
    Some(with_space!(fit.rows, space => frame.point(space.entries(row))))
}

/// The rows that [`choose_entries`] can choose. The others are most of a large fit's memory.
pub(crate) fn drawable_rows(dataset: &Dataset, placements: Vec<Placement>, topics: usize) -> Vec<u32> {
    let mut is_seen = vec![false; topics];
    let mut is_drawable = |document: DocId, placement: Placement| {
        let is_first = !std::mem::replace(&mut is_seen[placement.topic], true);
        is_first || dataset.vectorizer.text().is_none() || dataset.texts.get(document).is_some()
    };
    let rows = (0..).zip(dataset.document_of.iter().zip(placements));
    rows.filter(|&(_, (&document, placement))| is_drawable(document, placement)).map(|(row, _)| row).collect()
}

/// Every document of `clusters` or of none or, if they are too many, one of each cluster and a sample of the rest.
/// For articles that sample is the one whose texts were kept.
fn choose_entries(fit: Clustering, clusters: &[usize]) -> Vec<Entry> {
    let Outcome { documents, clusters: all, .. } = fit.outcome;
    let regions: HashMap<u32, usize> =
        clusters.iter().enumerate().map(|(region, &cluster)| (all[cluster].id, region)).collect();
    let region = |at: usize| regions.get(&documents[at].cluster?).copied();
    let is_whole = |at: usize| fit.vectorizer.text().is_none() || fit.texts.get(DocId(at as u32)).is_some();

    let mut firsts: Vec<Option<usize>> = vec![None; clusters.len()];
    for at in (0..documents.len()).filter(|&at| documents[at].duplicate_of.is_none()) {
        let Some(region) = region(at) else { continue };
        if firsts[region].is_none_or(|first| !is_whole(first) && is_whole(at)) {
            firsts[region] = Some(at);
        }
    }
    let may_be_drawn = |&at: &usize| {
        is_whole(at) && region(at).map_or(documents[at].cluster.is_none(), |region| firsts[region] != Some(at))
    };
    let rest: Vec<usize> = (0..documents.len()).filter(may_be_drawn).collect();
    let mut chosen: Vec<usize> = firsts.iter().flatten().copied().collect();
    let drawn = draw(rest.len(), MOST_DOCUMENTS - chosen.len(), &mut Random::seed_from_u64(0));
    chosen.extend(drawn.into_iter().map(|at| rest[at as usize]));
    chosen.sort_unstable();

    // A copy is shown under its original, or not at all.
    let ids: HashSet<&str> = chosen.iter().map(|&at| documents[at].id.as_str()).collect();
    chosen.retain(|&at| documents[at].duplicate_of.as_deref().is_none_or(|original| ids.contains(original)));
    chosen.into_iter().map(|document| Entry { document, region: region(document), dot: None }).collect()
}

/// `groups` holds the rows to draw of each of `clusters`.
fn lay_out(space: &impl Space, fit: Clustering, clusters: &[usize], groups: &[Vec<u32>]) -> (View, Vec<Patch>) {
    let clusters = clusters.iter().map(|&cluster| &fit.outcome.clusters[cluster]);
    if let Some(frame) = fit.vectorizer.frame() {
        if space.width() <= 2 {
            let point = |values: &[f64], height: f64| [values[0], values.get(1).copied().unwrap_or(height)];
            let dot = |&row: &u32| point(&frame.point(space.entries(row as usize)), plane::scatter(row as usize)[0]);
            let patches = clusters.zip(groups).map(|(cluster, rows)| Patch {
                centre: point(cluster.centroid.as_deref().unwrap_or(&frame.origin), 0.0),
                radius: 0.0,
                dots: rows.iter().map(dot).collect(),
            });
            return (if space.width() == 1 { View::Line } else { View::Plane }, patches.collect());
        }
        let flat = plane::Projector::new(space.width()).project(space, &groups.concat());
        if flat.kept >= LEAST_KEPT_VARIANCE {
            let mut dots = flat.dots.into_iter().map(|dot| dot.map(|value| value * frame.unit));
            let patches = groups.iter().map(|rows| {
                let dots: Vec<Point> = dots.by_ref().take(rows.len()).collect();
                Patch { centre: plane::mean(&dots), radius: 0.0, dots }
            });
            return (View::Principal { kept: flat.kept }, patches.collect());
        }
    }
    let by_number: HashMap<_, _> = fit.topics.ids.iter().map(|id| id.0).zip(&fit.topics.centers).collect();
    let centers: Vec<_> = clusters.map(|cluster| by_number[&cluster.id]).collect();
    (View::Islands, islands::lay_out(space, &centers, groups))
}
