//! What the page and the plots share: a layout fitted to a frame, with its colours, names and caption.

mod names;
mod phrasebook;
mod scale;
mod text;

pub(super) use names::{LINE_HEIGHT, NAME_SIZE, Name, name_lines};
pub(super) use phrasebook::Phrasebook;
pub(super) use scale::Scale;
pub(super) use text::{Escaped, fitted};

use super::wording::{decimal, grouped};
use crate::analysis::layout::{Layout, Point, View};
use crate::analysis::{Cluster, Outcome};
use crate::kmeans::Metric;
use crate::pipeline::Fit;

/// The frame's width and height, which are pixels at a scale of 1.
pub(super) const FRAME: Point = [1000.0, 700.0];

/// Of middling lightness, so that each shows on white and on black.
pub(super) const PALETTE: [&str; 20] = [
    "#3b7dd8", "#ee8124", "#2fa36b", "#dc4a56", "#8f63d2", "#19a7bd", "#c9a013", "#e066b0", "#9a6a45", "#7aa62b",
    "#5a62c4", "#f08f7c", "#1b8480", "#b23f86", "#6cb1ee", "#b85a17", "#62c4a0", "#b896ea", "#7d7f2a", "#6f88a3",
];

/// The most room for a name, in ems.
pub(super) const NAME_EMS: f64 = 60.0;

/// How many coordinates of a point are written out.
const MOST_COORDINATES: usize = 8;

pub(super) struct Chart<'a> {
    pub fit: &'a Fit,
    pub outcome: &'a Outcome,
    /// With every place in the frame's units.
    pub layout: Layout,
    /// For each axis, where each tick lies and what it reads.
    pub ticks: [Vec<(f64, String)>; 2],
    /// For each region.
    pub colours: Vec<&'static str>,
    pub words: Phrasebook,
}

impl<'a> Chart<'a> {
    pub fn of(fit: &'a Fit) -> Self {
        let (outcome, mut layout) = (&fit.outcome, Layout::of(fit.clustering()));
        let [x, y] = scales(&layout);
        let place = |point: &mut Point| *point = [x.place(point[0]), y.place(point[1])];
        layout.entries.iter_mut().filter_map(|entry| entry.dot.as_mut()).for_each(|(_, dot)| place(dot));
        for region in &mut layout.regions {
            place(&mut region.centre);
            region.radius = x.place(region.radius) - x.place(0.0);
        }
        let ticks = match layout.view {
            View::Islands => [Vec::new(), Vec::new()],
            View::Line => [x.ticks(9), Vec::new()],
            View::Plane | View::Principal { .. } => [x.ticks(9), y.ticks(7)],
        };
        Self { fit, outcome, colours: colours(&layout), layout, ticks, words: Phrasebook::of(outcome) }
    }

    /// The cluster and the colour of each region, largest first.
    pub fn clusters(&self) -> impl ExactSizeIterator<Item = (&'a Cluster, &'static str)> {
        self.layout
            .regions
            .iter()
            .map(|region| &self.outcome.clusters[region.cluster])
            .zip(self.colours.iter().copied())
    }

    /// "5 topics in 2,454 articles", with near copies counted once.
    pub fn title(&self) -> String {
        let Outcome { summary, clusters, .. } = self.outcome;
        let rows = self.words.count("rows", summary.documents - summary.duplicates);
        self.words.fill("title", &[&self.words.count("topics", clusters.len()), &rows])
    }

    /// How to read the map.
    pub fn caption(&self) -> String {
        let of_directions = self.outcome.settings.metric == Some(Metric::Cosine);
        let points = self.words.get(if of_directions { "directions" } else { "points" });
        match self.layout.view {
            View::Line => self.words.fill("onLine", &[points]),
            View::Plane => self.words.fill("onPlane", &[points]),
            View::Principal { kept } => self.words.fill("onComponents", &[points, &format!("{:.0}", 100.0 * kept)]),
            View::Islands => self.words.get("onIslands").to_owned(),
        }
    }

    pub fn is_sample(&self) -> bool {
        self.layout.entries.len() < self.outcome.documents.len()
    }

    /// What is not shown, if anything.
    pub fn sample_note(&self) -> Option<String> {
        let Outcome { summary, clusters, documents, .. } = self.outcome;
        let shown = self.layout.entries.iter().filter(|entry| documents[entry.document].duplicate_of.is_none());
        let regions = self.layout.regions.len();
        let numbers = [shown.count(), summary.documents - summary.duplicates, regions, clusters.len()].map(grouped);
        let key = if regions == clusters.len() { "sample" } else { "sampleOfLargest" };
        self.is_sample().then(|| self.words.fill(key, &numbers.each_ref().map(String::as_str)))
    }

    /// The code of the texts' language. Of several, one that decides the shapes of Han characters comes first.
    pub fn language(&self) -> &str {
        let languages = &self.outcome.summary.languages;
        let shapes_han = |code: &&String| matches!(code.as_str(), "zh" | "ja" | "ko");
        languages.iter().find(shapes_han).or(languages.first()).map_or("en", String::as_str)
    }

    /// Whether there are too many clusters to mark each one boldly.
    fn is_crowded(&self) -> bool {
        self.layout.regions.len() > 2 * PALETTE.len()
    }

    /// Half the width of the cross on a centre. Islands have none.
    pub fn cross_arm(&self) -> Option<u8> {
        (self.layout.view != View::Islands).then_some(if self.is_crowded() { 3 } else { 6 })
    }

    /// Dots shrink as they crowd.
    pub fn dot_radius(&self) -> f64 {
        (20.0 / (self.layout.entries.len() as f64).sqrt().sqrt()).min(6.0)
    }
}

/// A cluster's name. Where that is only its number, as for points, its centroid says more.
pub(super) fn name_of(cluster: &Cluster) -> String {
    cluster.centroid.as_deref().map_or_else(|| fitted(&cluster.name, NAME_EMS), point)
}

/// "(1.500, 2.500)".
pub(super) fn point(values: &[f64]) -> String {
    let shown: Vec<String> = values.iter().take(MOST_COORDINATES).map(|&value| decimal(value)).collect();
    format!("({}{})", shown.join(", "), if values.len() > shown.len() { ", …" } else { "" })
}

/// Both axes have one unit, so that distances look as k-means saw them, unless that would flatten the points.
fn scales(layout: &Layout) -> [Scale; 2] {
    let dots = layout.entries.iter().filter_map(|entry| Some(entry.dot?.1));
    let corners = layout
        .regions
        .iter()
        .flat_map(|region| [-region.radius, region.radius].map(|reach| region.centre.map(|value| value + reach)));
    let points = dots.chain(corners);
    let margin = if layout.view == View::Islands { 0.03 } else { 0.07 };
    let x = Scale::around(points.clone().map(|point| point[0]), margin, [0.0, FRAME[0]]);
    let margin = if layout.view == View::Line { 1.0 } else { margin };
    let y = Scale::around(points.map(|point| point[1]), margin, [FRAME[1], 0.0]);
    let (fine, coarse) = (x.unit().min(y.unit()), x.unit().max(y.unit()));
    match layout.view {
        View::Line => [x, y],
        View::Plane if coarse > 6.0 * fine => [x, y],
        _ => [x.with_unit(coarse), y.with_unit(coarse)],
    }
}

/// Once the palette is used up, each region takes the colour whose nearest use is furthest off.
fn colours(layout: &Layout) -> Vec<&'static str> {
    let mut chosen: Vec<usize> = Vec::new();
    for region in &layout.regions {
        let mut nearest = [f64::INFINITY; PALETTE.len()];
        for (other, &colour) in layout.regions.iter().zip(&chosen) {
            let square = (0..2).map(|axis| (region.centre[axis] - other.centre[axis]).powi(2)).sum();
            nearest[colour] = nearest[colour].min(square);
        }
        chosen.extend((0..PALETTE.len()).min_by(|&a, &b| nearest[b].total_cmp(&nearest[a])));
    }
    chosen.into_iter().map(|colour| PALETTE[colour]).collect()
}
