//! The clusters' names on a plot, and how much of each fits without covering another.

use super::text::{ems, fitted};
use super::{Chart, FRAME};
use crate::analysis::Cluster;
use crate::analysis::layout::Point;

/// In pixels.
pub(crate) const NAME_SIZE: f64 = 13.0;
pub(crate) const LINE_HEIGHT: f64 = 16.0;
const PADDING: Point = [4.0, 2.0];

const MOST_LINES: usize = 3;
const MOST_EMS: f64 = 14.0;

/// The phrases of a cluster's name, one on each line, or else its number.
pub(crate) struct Name {
    pub lines: Vec<String>,
}

impl Name {
    pub fn of(cluster: &Cluster) -> Self {
        let phrases = cluster.name.split(", ").flat_map(|part| part.split('、'));
        let lines = phrases.take(MOST_LINES).map(|phrase| fitted(phrase, MOST_EMS));
        Self { lines: if cluster.centroid.is_some() { vec![cluster.id.to_string()] } else { lines.collect() } }
    }

    /// The width and height of a box that holds its first lines.
    pub fn size(&self, lines: usize) -> Point {
        let widest = self.lines[..lines].iter().map(|line| ems(line)).fold(0.0, f64::max);
        [(widest * NAME_SIZE).ceil() + 2.0 * PADDING[0], lines as f64 * LINE_HEIGHT + 2.0 * PADDING[1]]
    }
}

/// How many lines of each region's name to show.
pub(crate) fn name_lines(chart: &Chart, names: &[Name]) -> Vec<usize> {
    let regions = &chart.layout.regions;
    let mut shown: Vec<Option<(usize, Point)>> = vec![None; regions.len()];
    // Where not all can be named anyway, names leave the map visible between them.
    let gap = if chart.is_crowded() { 12.0 } else { 2.0 };
    // Every cluster has its chance of one line before any gets a second.
    for lines in 1..=MOST_LINES {
        for (at, name) in names.iter().enumerate() {
            let has_room = lines == 1 || regions[at].radius >= 0.95 * LINE_HEIGHT * lines as f64;
            if !has_room || name.lines.len() < lines || shown[at].map_or(0, |(lines, _)| lines) != lines - 1 {
                continue;
            }
            let (centre, size) = (regions[at].centre, name.size(lines));
            let is_inside = (centre[0] - FRAME[0] / 2.0).abs() + size[0] / 2.0 <= FRAME[0] / 2.0 + PADDING[0];
            let covers = |other: Point, theirs: Point| {
                (0..2).all(|axis| (centre[axis] - other[axis]).abs() < (size[axis] + theirs[axis]) / 2.0 + gap)
            };
            let mut others = (0..regions.len()).filter(|&other| other != at);
            let is_covered = |other: usize| shown[other].is_some_and(|(_, size)| covers(regions[other].centre, size));
            if is_inside && !others.any(is_covered) {
                shown[at] = Some((lines, size));
            }
        }
    }
    shown.into_iter().map(|shown| shown.map_or(0, |(lines, _)| lines)).collect()
}
