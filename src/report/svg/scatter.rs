//! The map of a fit.

use std::io::{self, Write};

use super::{FAINT_INK, INK, MARGIN, TOP, axes, begin, gutter};
use crate::analysis::layout::View;
use crate::pipeline::Fit;
use crate::report::chart::{Chart, Escaped, FRAME, LINE_HEIGHT, NAME_SIZE, Name, fitted, name_lines, name_of};
use crate::report::wording::grouped;

const LEGEND_WIDTH: f64 = 340.0;
const LEGEND_LINE: f64 = 22.0;
const MOST_IN_LEGEND: usize = 30;

/// Writes a map of the clusters: points where they lie, and text as an island for each topic.
pub fn map(fit: &Fit, mut out: impl Write) -> io::Result<()> {
    let (chart, out) = (Chart::of(fit), &mut out);
    let left = MARGIN + gutter(&chart.ticks[1]);
    let size = [left + FRAME[0] + 2.0 * MARGIN + LEGEND_WIDTH, TOP + FRAME[1] + 40.0];
    let caption = format!("{} {}", chart.caption(), chart.sample_note().unwrap_or_default());
    begin(out, size, chart.language(), &chart.title(), caption.trim_end())?;
    writeln!(out, r#"<g transform="translate({left} {TOP})">"#)?;
    if chart.layout.view == View::Islands { islands(&chart, out) } else { axes(out, FRAME, &chart.ticks) }?;
    dots(&chart, out)?;
    crosses(&chart, out)?;
    names(&chart, out)?;
    legend(&chart, out)?;
    writeln!(out, "</g>\n</svg>")
}

fn islands(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, r#"<g class="islands" fill-opacity=".09">"#)?;
    for (region, colour) in chart.layout.regions.iter().zip(&chart.colours) {
        let ([x, y], radius) = (region.centre, region.radius);
        writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{colour}"/>"#)?;
    }
    writeln!(out, "</g>")
}

fn dots(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let mut groups = vec![Vec::new(); chart.layout.regions.len()];
    for (region, (_, dot)) in chart.layout.entries.iter().filter_map(|entry| entry.region.zip(entry.dot)) {
        groups[region].push(dot);
    }
    let radius = chart.dot_radius();
    for ((cluster, colour), dots) in chart.clusters().zip(groups) {
        writeln!(out, r#"<g id="cluster-{}" fill="{colour}" fill-opacity=".75">"#, cluster.id)?;
        dots.iter().try_for_each(|[x, y]| writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"/>"#))?;
        writeln!(out, "</g>")?;
    }
    Ok(())
}

fn crosses(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let Some(arm) = chart.cross_arm() else { return Ok(()) };
    let cross = |[x, y]: [f64; 2]| format!("M{x:.1} {y:.1}m-{arm} -{arm}l{0} {0}m0 -{0}l-{0} {0}", 2 * arm);
    let path: String = chart.layout.regions.iter().map(|region| cross(region.centre)).collect();
    writeln!(out, r#"<g class="centres" fill="none" stroke-linecap="round">"#)?;
    writeln!(out, r##"<path d="{path}" stroke="#fff" stroke-width="{arm}"/>"##)?;
    writeln!(out, r#"<path d="{path}" stroke="{INK}" stroke-width="{:.1}"/></g>"#, 0.4 * f64::from(arm))
}

fn names(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, r#"<g class="names" font-size="{NAME_SIZE}" text-anchor="middle">"#)?;
    let names: Vec<Name> = chart.clusters().map(|(cluster, _)| Name::of(cluster)).collect();
    let shown = chart.layout.regions.iter().zip(&names).zip(name_lines(chart, &names));
    // A name stands above a cross, to leave it visible.
    let lift = if chart.cross_arm().is_some() { 20.0 } else { 0.0 };
    for ((region, name), lines) in shown.filter(|&(_, lines)| lines > 0) {
        let ([x, y], [width, height]) = ([region.centre[0], region.centre[1] - lift], name.size(lines));
        let (left, top) = (x - width / 2.0, y - height / 2.0);
        write!(out, r#"<rect x="{left:.1}" y="{top:.1}" width="{width}" height="{height}" rx="5""#)?;
        write!(out, r##" fill="#fff" fill-opacity=".7"/>"##)?;
        for (at, line) in name.lines[..lines].iter().enumerate() {
            let baseline = y + LINE_HEIGHT * (at as f64 - (lines - 1) as f64 / 2.0) + 0.35 * NAME_SIZE;
            let weight = if at == 0 { "bold" } else { "normal" };
            writeln!(out, r#"<text x="{x:.1}" y="{baseline:.1}" font-weight="{weight}">{}</text>"#, Escaped(line))?;
        }
    }
    writeln!(out, "</g>")
}

fn legend(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, r#"<g class="legend" transform="translate({} 14)">"#, FRAME[0] + MARGIN)?;
    for (at, (cluster, colour)) in chart.clusters().take(MOST_IN_LEGEND).enumerate() {
        let (y, about) = (at as f64 * LEGEND_LINE, fitted(&name_of(cluster), 22.0));
        write!(out, r#"<rect y="{}" width="12" height="12" rx="6" fill="{colour}"/>"#, y - 10.5)?;
        write!(out, r#"<text x="18" y="{y}" font-weight="bold">{}</text>"#, cluster.id)?;
        write!(out, r#"<text x="48" y="{y}">{}</text>"#, Escaped(about))?;
        let size = grouped(cluster.size);
        writeln!(out, r#"<text x="{LEGEND_WIDTH}" y="{y}" text-anchor="end" fill="{FAINT_INK}">{size}</text>"#)?;
    }
    if let Some(more @ 1..) = chart.outcome.clusters.len().checked_sub(MOST_IN_LEGEND) {
        let (y, more) = (MOST_IN_LEGEND as f64 * LEGEND_LINE, chart.words.count("moreTopics", more));
        writeln!(out, r#"<text x="18" y="{y}" fill="{FAINT_INK}">{more}</text>"#)?;
    }
    writeln!(out, "</g>")
}
