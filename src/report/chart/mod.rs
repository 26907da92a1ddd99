//! What the page and the plots share: an atlas fitted to a frame, with its colours, names and caption.

mod names;
mod scale;
mod text;

pub(super) use names::{LINE_HEIGHT, NAME_SIZE, Name};
pub(super) use scale::Scale;
pub(super) use text::{Escaped, fitted};

use super::wording::{counted, decimal, grouped, listed};
use crate::analysis::layout::{Atlas, Point, View};
use crate::analysis::{Cluster, Outcome};
use crate::input::InputKind;
use crate::kmeans::Metric;
use crate::pipeline::Fit;

/// The frame's width and height, which are pixels at a scale of 1.
pub(super) const FRAME: Point = [1000.0, 700.0];

/// Of middling lightness, so that each shows on white and on black.
pub(super) const PALETTE: [&str; 20] = [
    "#3b7dd8", "#ee8124", "#2fa36b", "#dc4a56", "#8f63d2", "#19a7bd", "#c9a013", "#e066b0", "#9a6a45", "#7aa62b",
    "#5a62c4", "#f08f7c", "#1b8480", "#b23f86", "#6cb1ee", "#b85a17", "#62c4a0", "#b896ea", "#7d7f2a", "#6f88a3",
];

/// How many coordinates of a point are written out.
const MOST_COORDINATES: usize = 8;

pub(super) struct Chart<'a> {
    pub fit: &'a Fit,
    pub outcome: &'a Outcome,
    /// With every place in the frame's units.
    pub atlas: Atlas,
    /// For each axis, where each tick lies and what it reads.
    pub ticks: [Vec<(f64, String)>; 2],
    /// For each region.
    pub colours: Vec<&'static str>,
    pub names: Vec<Name>,
    /// What a cluster and a row are called.
    pub nouns: (&'static str, &'static str),
}

impl<'a> Chart<'a> {
    pub fn of(fit: &'a Fit) -> Self {
        let (outcome, mut atlas) = (&fit.outcome, Atlas::of(fit.clustering()));
        let [x, y] = scales(&atlas);
        let place = |point: &mut Point| *point = [x.place(point[0]), y.place(point[1])];
        atlas.entries.iter_mut().filter_map(|entry| entry.dot.as_mut()).for_each(|(_, dot)| place(dot));
        for region in &mut atlas.regions {
            place(&mut region.centre);
            region.radius = x.place(region.radius) - x.place(0.0);
        }
        let ticks = match atlas.view {
            View::Islands => [Vec::new(), Vec::new()],
            View::Line => [x.ticks(9), Vec::new()],
            View::Plane | View::Principal { .. } => [x.ticks(9), y.ticks(7)],
        };
        let names = atlas.regions.iter().map(|region| Name::of(&outcome.clusters[region.cluster])).collect();
        let nouns = match outcome.summary.input {
            InputKind::Corpus => ("topic", "article"),
            InputKind::Matrix => ("cluster", "document"),
            InputKind::Points => ("cluster", "point"),
        };
        Self { fit, outcome, colours: colours(&atlas), atlas, ticks, names, nouns }
    }

    /// The cluster and the colour of each region, largest first.
    pub fn clusters(&self) -> impl ExactSizeIterator<Item = (&'a Cluster, &'static str)> {
        self.atlas.regions.iter().map(|region| &self.outcome.clusters[region.cluster]).zip(self.colours.iter().copied())
    }

    /// "5 topics in 2,454 articles".
    pub fn title(&self) -> String {
        let Outcome { summary, clusters, .. } = self.outcome;
        let clustered = summary.documents - summary.unassigned;
        format!("{} in {}", counted(clusters.len(), self.nouns.0), counted(clustered, self.nouns.1))
    }

    /// How to read the map.
    pub fn caption(&self) -> String {
        let (cluster, row) = self.nouns;
        let of_directions = self.outcome.settings.metric == Some(Metric::Cosine);
        let points = if of_directions { "Points, scaled to length 1," } else { "Points" };
        match self.atlas.view {
            View::Line => format!("{points} lie at their values, and crosses mark the centres. Height means nothing."),
            View::Plane => format!("{points} lie at their coordinates, and crosses mark the centres."),
            View::Principal { kept } => format!(
                "{points} lie on their first two principal components, which keep {:.0}% of the variance. Crosses mark \
                 the centres.",
                100.0 * kept
            ),
            View::Islands => format!(
                "Each dot is one {row} and each island one {cluster}. Similar ones lie near each other; the gaps are \
                 drawn, not measured."
            ),
        }
    }

    /// What is not shown, if anything.
    pub fn sample_note(&self) -> Option<String> {
        let (shown, all) = (self.atlas.entries.len(), self.outcome.documents.len());
        let source = match (self.atlas.regions.len(), self.outcome.clusters.len()) {
            (shown, all) if shown == all => String::new(),
            (shown, all) => format!(", from the {} largest of {}", grouped(shown), counted(all, self.nouns.0)),
        };
        let rows = counted(all, self.nouns.1);
        (shown < all).then(|| format!("This is a sample of {} of the {rows}{source}.", grouped(shown)))
    }

    /// The code of the texts' language. Of several, one that decides the shapes of Han characters comes first.
    pub fn language(&self) -> &str {
        let languages = &self.outcome.summary.languages;
        let shapes_han = |code: &&String| matches!(code.as_str(), "zh" | "ja" | "ko");
        languages.iter().find(shapes_han).or(languages.first()).map_or("en", String::as_str)
    }

    /// Whether there are too many clusters to mark each one boldly.
    fn is_crowded(&self) -> bool {
        self.atlas.regions.len() > 2 * PALETTE.len()
    }

    /// Half the width of the cross on a centre. Islands have none.
    pub fn cross_arm(&self) -> Option<u8> {
        (self.atlas.view != View::Islands).then_some(if self.is_crowded() { 3 } else { 6 })
    }

    /// Dots shrink as they crowd.
    pub fn dot_radius(&self) -> f64 {
        (20.0 / (self.atlas.entries.len() as f64).sqrt().sqrt()).min(6.0)
    }
}

/// A cluster's first terms, or its centroid.
pub(super) fn gist(cluster: &Cluster, terms: usize) -> String {
    cluster.centroid.as_deref().map_or_else(|| listed(&cluster.top_terms, terms), point)
}

/// "(1.500, 2.500)".
pub(super) fn point(values: &[f64]) -> String {
    let shown: Vec<String> = values.iter().take(MOST_COORDINATES).map(|&value| decimal(value)).collect();
    format!("({}{})", shown.join(", "), if values.len() > shown.len() { ", …" } else { "" })
}

/// Both axes have one unit, so that distances look as k-means saw them, unless that would flatten the points.
fn scales(atlas: &Atlas) -> [Scale; 2] {
    let dots = atlas.entries.iter().filter_map(|entry| Some(entry.dot?.1));
    let corners = atlas
        .regions
        .iter()
        .flat_map(|region| [-region.radius, region.radius].map(|reach| region.centre.map(|value| value + reach)));
    let points = dots.chain(corners);
    let margin = if atlas.view == View::Islands { 0.03 } else { 0.07 };
    let x = Scale::around(points.clone().map(|point| point[0]), margin, [0.0, FRAME[0]]);
    let margin = if atlas.view == View::Line { 1.0 } else { margin };
    let y = Scale::around(points.map(|point| point[1]), margin, [FRAME[1], 0.0]);
    let (fine, coarse) = (x.unit().min(y.unit()), x.unit().max(y.unit()));
    match atlas.view {
        View::Line => [x, y],
        View::Plane if coarse > 6.0 * fine => [x, y],
        _ => [x.with_unit(coarse), y.with_unit(coarse)],
    }
}

/// Once the palette is used up, each region takes the colour whose nearest use is furthest off.
fn colours(atlas: &Atlas) -> Vec<&'static str> {
    let mut chosen: Vec<usize> = Vec::new();
    for region in &atlas.regions {
        let mut nearest = [f64::INFINITY; PALETTE.len()];
        for (other, &colour) in atlas.regions.iter().zip(&chosen) {
            let square = (0..2).map(|axis| (region.centre[axis] - other.centre[axis]).powi(2)).sum();
            nearest[colour] = nearest[colour].min(square);
        }
        chosen.extend((0..PALETTE.len()).min_by(|&a, &b| nearest[b].total_cmp(&nearest[a])));
    }
    chosen.into_iter().map(|colour| PALETTE[colour]).collect()
}
