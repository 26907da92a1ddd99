//! The clusters' names on the map, and how much of each fits without covering another.

use super::text::{ems, fitted};
use super::{Chart, FRAME};
use crate::analysis::Cluster;
use crate::analysis::layout::{Point, View};

/// In pixels, at any scale of the map.
pub(crate) const NAME_SIZE: f64 = 13.0;
pub(crate) const LINE_HEIGHT: f64 = 16.0;
const PADDING: Point = [4.0, 2.0];

const MOST_LINES: usize = 3;
const MOST_EMS: f64 = 10.0;

/// A cluster's first terms, one on each line, or else its number.
pub(crate) struct Name {
    pub lines: Vec<String>,
}

impl Name {
    pub(super) fn of(cluster: &Cluster) -> Self {
        let terms = cluster.top_terms.iter().take(MOST_LINES).map(|top| fitted(&top.term, MOST_EMS));
        Self { lines: if cluster.top_terms.is_empty() { vec![cluster.id.to_string()] } else { terms.collect() } }
    }

    /// The width and height of a box that holds its first lines.
    pub fn size(&self, lines: usize) -> Point {
        let widest = self.lines[..lines].iter().map(|line| ems(line)).fold(0.0, f64::max);
        [(widest * NAME_SIZE).ceil() + 2.0 * PADDING[0], lines as f64 * LINE_HEIGHT + 2.0 * PADDING[1]]
    }
}

impl Chart<'_> {
    /// How many pixels above its centre a name stands, to leave a cross visible.
    pub fn name_lift(&self) -> f64 {
        if self.atlas.view == View::Islands { 0.0 } else { 20.0 }
    }

    /// How many lines of each name to show on a map of this scale. They stay apart at any larger scale too.
    pub fn name_lines(&self, scale: f64) -> Vec<usize> {
        let regions = &self.atlas.regions;
        let centres: Vec<Point> = regions.iter().map(|region| region.centre.map(|value| value * scale)).collect();
        let mut shown: Vec<Option<(usize, Point)>> = vec![None; regions.len()];
        // Where not all can be named anyway, names leave the map visible between them.
        let gap = if self.is_crowded() { 12.0 } else { 2.0 };
        // Every cluster has its chance of one line before any gets a second.
        for lines in 1..=MOST_LINES {
            for (at, name) in self.names.iter().enumerate() {
                let has_room = lines == 1 || regions[at].radius * scale >= 0.95 * LINE_HEIGHT * lines as f64;
                if !has_room || name.lines.len() < lines || shown[at].map_or(0, |(lines, _)| lines) != lines - 1 {
                    continue;
                }
                let (centre, size) = (centres[at], name.size(lines));
                let is_inside =
                    (centre[0] - FRAME[0] * scale / 2.0).abs() + size[0] / 2.0 <= FRAME[0] * scale / 2.0 + PADDING[0];
                let covers = |other: usize, theirs: Point| {
                    (0..2).all(|axis| {
                        (centre[axis] - centres[other][axis]).abs() < (size[axis] + theirs[axis]) / 2.0 + gap
                    })
                };
                let mut others = shown.iter().enumerate().filter(|&(other, _)| other != at);
                if is_inside && !others.any(|(other, theirs)| theirs.is_some_and(|(_, theirs)| covers(other, theirs))) {
                    shown[at] = Some((lines, size));
                }
            }
        }
        shown.into_iter().map(|shown| shown.map_or(0, |(lines, _)| lines)).collect()
    }
}
