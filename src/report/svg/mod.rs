//! Plots as SVG files that need nothing beside them. `docs/page.md` says how to read them.

mod curves;
mod scatter;

use std::io::{self, Write};

pub use curves::sweep;
pub use scatter::map;

use super::chart::Escaped;

const INK: &str = "#1c2430";
const FAINT_INK: &str = "#5b6675";
const RULE: &str = "#e3e7ec";
const MARGIN: f64 = 28.0;

/// Where the drawing begins, below the title and the caption.
const TOP: f64 = 84.0;

/// Opens the file, on a white ground under its title and caption.
fn begin(
    out: &mut impl Write,
    [width, height]: [f64; 2],
    language: &str,
    title: &str,
    caption: &str,
) -> io::Result<()> {
    let (title, caption, language) = (Escaped(title), Escaped(caption), Escaped(language));
    // A folder's reader knows an earlier output by the comment.
    writeln!(
        out,
        r##"<?xml version="1.0" encoding="UTF-8"?>
<!-- newsclust -->
<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img"
 xml:lang="{language}" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{INK}">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
<text x="{MARGIN}" y="40" font-size="22" font-weight="bold">{title}</text>
<text x="{MARGIN}" y="63" fill="{FAINT_INK}">{caption}</text>"##
    )
}

/// The room that ticks need to the left of a plot.
fn gutter(ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|(_, text)| 8.0 + 7.0 * text.len() as f64).fold(0.0, f64::max)
}

/// Draws a frame of this size from the origin, with a rule and a number for each tick.
fn axes(out: &mut impl Write, [width, height]: [f64; 2], [across, up]: &[Vec<(f64, String)>; 2]) -> io::Result<()> {
    writeln!(out, r#"<g class="axes" font-size="12" fill="{FAINT_INK}">"#)?;
    for (x, text) in across {
        write!(out, r#"<path d="M{x:.1} 0V{height}" stroke="{RULE}"/>"#)?;
        writeln!(out, r#"<text class="x" x="{x:.1}" y="{}" text-anchor="middle">{text}</text>"#, height + 17.0)?;
    }
    for (y, text) in up {
        write!(out, r#"<path d="M0 {y:.1}H{width}" stroke="{RULE}"/>"#)?;
        writeln!(out, r#"<text class="y" x="-7" y="{y:.1}" dy="4" text-anchor="end">{text}</text>"#)?;
    }
    writeln!(out, r##"<rect width="{width}" height="{height}" fill="none" stroke="#aab2bd"/></g>"##)
}
