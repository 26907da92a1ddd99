//! The scores of a sweep, each as a curve over k.

use std::io::{self, Write};

use super::{FAINT_INK, MARGIN, TOP, axes, begin, gutter};
use crate::report::chart::{PALETTE, Scale};
use crate::topics::{Sweep, SweepRun};

/// The room for one score, with its heading and ticks.
const PANEL: [f64; 2] = [500.0, 300.0];
const PLOT_HEIGHT: f64 = 220.0;
const MOST_K_TICKS: usize = 15;

struct Curve {
    title: &'static str,
    hint: &'static str,
    score: fn(&SweepRun) -> Option<f64>,
}

/// Writes the curves of stability, silhouette, Calinski–Harabasz, WCSS and, for text, modularity, with the
/// suggested k marked.
pub fn sweep(sweep: &Sweep, mut out: impl Write) -> io::Result<()> {
    let is_sampled = sweep.runs.iter().any(|run| run.silhouette_sampled);
    let silhouette = if is_sampled { "Silhouette (sampled)" } else { "Silhouette" };
    let mut curves = vec![
        Curve {
            title: "Stability",
            hint: "higher: other seeds find the same clusters",
            score: |run| Some(run.stability),
        },
        Curve { title: silhouette, hint: "higher: rows sit well inside their cluster", score: |run| run.silhouette },
        Curve { title: "Calinski–Harabasz", hint: "higher: tight and far apart", score: |run| run.calinski_harabasz },
        Curve { title: "WCSS", hint: "falls as k rises; look for a bend", score: |run| Some(run.wcss) },
    ];
    if sweep.runs.iter().any(|run| run.modularity.is_some()) {
        let hint = "higher: similar documents stay together";
        curves.insert(1, Curve { title: "Modularity", hint, score: |run| run.modularity });
    }
    let (title, caption) = match sweep.suggested.first() {
        Some(best) => (format!("Suggested k: {best}"), "Orange lines mark the suggestions; the best is solid."),
        None => ("No k stands out".to_owned(), "Each curve is one score of the fits at these values of k."),
    };
    let height = TOP + curves.len().div_ceil(2) as f64 * PANEL[1];
    begin(&mut out, [2.0 * PANEL[0] + MARGIN, height], "en", &title, caption)?;
    for (at, curve) in curves.iter().enumerate() {
        panel(sweep, curve, [MARGIN + (at % 2) as f64 * PANEL[0], TOP + (at / 2) as f64 * PANEL[1]], &mut out)?;
    }
    writeln!(out, "</svg>")
}

fn panel(sweep: &Sweep, curve: &Curve, [left, top]: [f64; 2], out: &mut impl Write) -> io::Result<()> {
    let score = |run: &SweepRun| Some((run.k as f64, (curve.score)(run).filter(|score| score.is_finite())?));
    let scores: Vec<(f64, f64)> = sweep.runs.iter().filter_map(score).collect();
    let y = Scale::around(scores.iter().map(|&(_, score)| score), 0.08, [PLOT_HEIGHT, 0.0]);
    let up = if scores.is_empty() { Vec::new() } else { y.ticks(6) };
    let gutter = gutter(&up).max(50.0);
    let width = PANEL[0] - gutter - MARGIN;
    let x = Scale::around(sweep.runs.iter().map(|run| run.k as f64), 0.04, [0.0, width]);
    let ticked = sweep.runs.iter().step_by(sweep.runs.len().div_ceil(MOST_K_TICKS).max(1));
    let across = ticked.map(|run| (x.place(run.k as f64), run.k.to_string())).collect();

    writeln!(out, r#"<g class="panel" transform="translate({} {})">"#, left + gutter, top + 26.0)?;
    let Curve { title, hint, .. } = curve;
    let hint = if scores.is_empty() { "undefined at these k" } else { hint };
    writeln!(out, r#"<text y="-9" font-size="14" font-weight="bold">{title}</text>"#)?;
    writeln!(out, r#"<text x="{width}" y="-9" font-size="12" text-anchor="end" fill="{FAINT_INK}">{hint}</text>"#)?;
    axes(out, [width, PLOT_HEIGHT], &[across, up])?;
    writeln!(out, r#"<text x="{}" y="{}" font-style="italic">k</text>"#, width / 2.0, PLOT_HEIGHT + 35.0)?;
    let [blue, orange, ..] = PALETTE;
    for (rank, &k) in sweep.suggested.iter().enumerate() {
        let (x, dashes) = (x.place(k as f64), if rank == 0 { "none" } else { "4 4" });
        write!(out, r#"<path class="suggested" d="M{x:.1} 0V{PLOT_HEIGHT}" stroke="{orange}" stroke-width="2""#)?;
        writeln!(out, r#" stroke-dasharray="{dashes}"/>"#)?;
    }
    let points: Vec<[f64; 2]> = scores.iter().map(|&(k, score)| [x.place(k), y.place(score)]).collect();
    let line: Vec<String> = points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    writeln!(out, r#"<polyline points="{}" fill="none" stroke="{blue}" stroke-width="2"/>"#, line.join(" "))?;
    points.iter().try_for_each(|[x, y]| writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="3.5" fill="{blue}"/>"#))?;
    writeln!(out, "</g>")
}
