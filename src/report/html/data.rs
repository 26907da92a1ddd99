//! The JSON that the page's scripts draw.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use super::{LABEL_EMS, LINE_EMS};
use crate::analysis::layout::{self, Entry, Point};
use crate::report::chart::{self, Chart, FRAME, fitted};
use crate::report::wording::{decimal, printable};

/// The scales of the map, from a phone's to the closest zoom, at which names are laid out.
const SCALES: [f64; 12] = [0.2, 0.32, 0.42, 0.55, 0.7, 0.85, 1.1, 1.5, 2.1, 3.0, 4.5, 7.0];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    noun: &'a str,
    frame: Point,
    ticks: &'a [Vec<(f64, String)>; 2],
    cross_arm: Option<u8>,
    dot_radius: f64,
    name_lift: f64,
    /// For each scale, how many lines of each name fit.
    name_lines: Vec<(f64, Vec<usize>)>,
    regions: Vec<Region<'a>>,
    /// By column, for those that the documents name.
    words: BTreeMap<u32, String>,
    documents: Vec<Document>,
}

#[derive(Serialize)]
struct Region<'a> {
    number: u32,
    colour: &'a str,
    centre: Point,
    radius: f64,
    name: &'a [String],
    /// The width of the name's first line, its first two, and so on.
    widths: Vec<f64>,
}

/// Id, headline, label, remark, region, distance, dot, and top columns with their weights.
/// Field names would add a third to the page.
#[derive(Serialize)]
struct Document(String, String, String, String, Option<usize>, Option<f64>, Option<Point>, Vec<(u32, f64)>);

pub(super) fn write(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let documents: Vec<Document> = chart.atlas.entries.par_iter().map(|entry| document(chart, entry)).collect();
    let columns = documents.iter().flat_map(|document| &document.7).map(|&(column, _)| column);
    let regions = chart.atlas.regions.iter().zip(chart.clusters()).zip(&chart.names);
    let regions = regions.map(|((region, (cluster, colour)), name)| Region {
        number: cluster.id,
        colour,
        centre: region.centre.map(|value| rounded(value, 1e2)),
        radius: rounded(region.radius, 1e2),
        name: &name.lines,
        widths: (1..=name.lines.len()).map(|lines| name.size(lines)[0]).collect(),
    });
    let data = Data {
        noun: chart.nouns.1,
        frame: FRAME,
        ticks: &chart.ticks,
        cross_arm: chart.cross_arm(),
        dot_radius: chart.dot_radius(),
        name_lift: chart.name_lift(),
        name_lines: SCALES.par_iter().map(|&scale| (scale, chart.name_lines(scale))).collect(),
        regions: regions.collect(),
        words: layout::words(chart.fit.clustering(), columns),
        documents,
    };
    // With no `<` left, no text can end the element or open a comment in it.
    let json = serde_json::to_string(&data)?.replace('<', "\\u003c");
    writeln!(out, r#"<script type="application/json" id="data">{json}</script>"#)
}

fn document(chart: &Chart, entry: &Entry) -> Document {
    let (fit, record) = (chart.fit, &chart.outcome.documents[entry.document]);
    let text = |text: &str, ems: f64| fitted(&printable(text), ems);
    let (headline, terms) = match entry.dot.map(|(row, _)| (row, layout::coordinates(fit.clustering(), row))) {
        Some((_, Some(coordinates))) => (chart::point(&coordinates), Vec::new()),
        Some((row, None)) => (text(&record.headline, LINE_EMS), layout::own_terms(fit.clustering(), row)),
        None => (text(&record.headline, LINE_EMS), Vec::new()),
    };
    let remark = match (&record.duplicate_of, record.reason) {
        (Some(original), _) => format!("near copy of {}", text(original, LINE_EMS)),
        (None, Some(reason)) => format!("unassigned: {reason}"),
        (None, None) => String::new(),
    };
    Document(
        text(&record.id, LINE_EMS),
        headline,
        text(record.label.as_deref().unwrap_or_default(), LABEL_EMS),
        remark,
        entry.region,
        record.distance.and_then(|distance| decimal(distance).parse().ok()),
        entry.dot.map(|(_, dot)| dot.map(|value| rounded(value, 1e1))),
        terms.into_iter().map(|(column, weight)| (column, rounded(weight, 1e3))).collect(),
    )
}

fn rounded(value: f64, steps_per_unit: f64) -> f64 {
    (value * steps_per_unit).round() / steps_per_unit
}
