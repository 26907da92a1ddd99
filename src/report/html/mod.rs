//! One page that needs nothing beside it. `docs/page.md` describes it.
//!
//! What the clusters are is plain markup, which reads without scripts. The map's dots and the list of
//! documents are data, which the page's scripts draw.

mod clusters;
mod data;
mod heat;
mod left_out;

use std::io::{self, Write};

use super::chart::{Chart, Escaped, FRAME, LINE_HEIGHT, NAME_SIZE, fitted, gist};
use super::wording::{counted, decimal, grouped, stop_reason};
use crate::analysis::Outcome;
use crate::input::InputKind;
use crate::pipeline::Fit;

const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 3] = [include_str!("map.js"), include_str!("list.js"), include_str!("page.js")];

const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; \
                      base-uri 'none'; form-action 'none'";

/// The most room, in ems, for a label, and for an id or a line of text.
const LABEL_EMS: f64 = 40.0;
const LINE_EMS: f64 = 130.0;

/// The lines that fit beside the map. A cluster takes two, and its typical headlines what is left.
const LEGEND_LINES: usize = 28;

/// Writes a page on which to browse the clusters and their documents.
pub fn write(fit: &Fit, mut out: impl Write) -> io::Result<()> {
    let (chart, out) = (Chart::of(fit), &mut out);
    let labels = heat::labels(&chart);
    // A folder's reader knows an earlier output by the generator.
    writeln!(
        out,
        r#"<!doctype html>
<html lang="{}"><head><meta charset="utf-8">
<meta name="generator" content="newsclust">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title><link rel="icon" href="data:,">
<style>{STYLE}</style></head><body>"#,
        Escaped(chart.language()),
        chart.title()
    )?;
    header(&chart, out)?;
    toolbar(&chart, &labels, out)?;
    writeln!(out, "<main>")?;
    map(&chart, out)?;
    clusters::cards(&chart, out)?;
    clusters::tree(&chart, out)?;
    heat::table(&chart, &labels, out)?;
    documents(&chart, out)?;
    left_out::write(chart.outcome, out)?;
    writeln!(out, "</main>")?;
    footer(chart.outcome, out)?;
    data::write(&chart, out)?;
    writeln!(out, "<script type=\"module\">\n{}</script></body></html>", SCRIPTS.concat())
}

/// Opens a section. The page's own words are English, whatever the texts' language.
fn section(out: &mut impl Write, id: &str, title: &str, guide: &str) -> io::Result<()> {
    writeln!(out, r#"<section id="{id}"><h2 lang="en" tabindex="-1">{title}</h2>"#)?;
    if guide.is_empty() { Ok(()) } else { writeln!(out, r#"<p class="guide" lang="en">{guide}</p>"#) }
}

fn header(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let Outcome { scores, summary, .. } = chart.outcome;
    writeln!(out, r#"<header lang="en"><h1>{}</h1>"#, chart.title())?;
    if let Some(note) = chart.sample_note() {
        writeln!(out, r#"<p class="notice">{note} Sizes and scores are those of the whole.</p>"#)?;
    }
    if summary.duplicates > 0 {
        writeln!(
            out,
            r#"<p class="facts">Sizes and scores leave out {}.</p>"#,
            counted(summary.duplicates, "near copy")
        )?;
    }
    let share = |score: Option<f64>| score.map(|score| format!("{score:.3}"));
    let silhouette = if scores.silhouette_sampled { "Silhouette (sampled)" } else { "Silhouette" };
    let expected = if summary.input == InputKind::Points { ", −1 to 1" } else { "; low for any text" };
    let tiles = [
        ("Purity", share(scores.purity), format!("have their {}’s main label", chart.nouns.0)),
        ("NMI", share(scores.nmi), "match with labels, 0 to 1".to_owned()),
        ("ARI", share(scores.ari), "the same, with chance at 0".to_owned()),
        (silhouette, share(scores.silhouette), format!("separation{expected}")),
        (
            "Calinski–Harabasz",
            scores.calinski_harabasz.map(|ratio| format!("{ratio:.2}")),
            "spread between ÷ within".to_owned(),
        ),
        ("WCSS", Some(decimal(summary.wcss)), "summed squared distances".to_owned()),
    ];
    writeln!(out, r#"<dl class="scores">"#)?;
    for (name, value, meaning) in tiles {
        let Some(value) = value else { continue };
        writeln!(out, "<div><dt>{name}</dt><dd><b>{value}</b><small>{meaning}</small></dd></div>")?;
    }
    writeln!(out, "</dl></header>")
}

fn toolbar(chart: &Chart, labels: &[&str], out: &mut impl Write) -> io::Result<()> {
    let (noun, rows) = (chart.nouns.0, chart.nouns.1);
    let hint = match chart.outcome.summary.input {
        InputKind::Corpus => "Search headlines and top terms",
        InputKind::Matrix | InputKind::Points => "Search",
    };
    writeln!(
        out,
        r##"<div class="toolbar scripted" role="search"><div>
<input id="search" type="search" lang="en" placeholder="{hint}" aria-label="Search the {rows}s" autocomplete="off">
<select id="cluster" aria-label="Show one {noun}" autocomplete="off"><option value="">All {noun}s</option>"##
    )?;
    for (region, (cluster, _)) in chart.clusters().enumerate() {
        writeln!(
            out,
            r#"<option value="{region}">{} · {}</option>"#,
            cluster.id,
            Escaped(fitted(&gist(cluster, 3), 20.0))
        )?;
    }
    let hidden = if labels.is_empty() { " hidden" } else { "" };
    writeln!(out, r#"</select><select id="label" aria-label="Show one label" autocomplete="off"{hidden}>"#)?;
    writeln!(out, r#"<option value="">All labels</option>"#)?;
    for label in labels {
        writeln!(out, r#"<option value="{0}">{0}</option>"#, Escaped(fitted(label, LABEL_EMS)))?;
    }
    writeln!(
        out,
        r##"</select><a href="#documents" lang="en"><span id="count" role="status"></span>&nbsp;↓</a>
<button id="clear" lang="en">Clear</button></div></div>"##
    )
}

fn map(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let caption = chart.caption();
    writeln!(
        out,
        r#"<section id="map" class="scripted" aria-label="Map"><figure>
<div id="frame" style="aspect-ratio:{}/{};--name-size:{NAME_SIZE}px;--name-line:{LINE_HEIGHT}px">
<canvas tabindex="0" role="img" aria-label="Map. Arrow keys move it; plus and minus zoom."></canvas>
<div id="names" aria-hidden="true"></div><div id="tip" hidden></div></div>
<figcaption lang="en"><span>{caption}</span><span class="zoom"><button id="zoom-out" aria-label="Zoom out">−</button>
<button id="zoom-in" aria-label="Zoom in">+</button></span></figcaption></figure><div id="legend"><ul>"#,
        FRAME[0], FRAME[1]
    )?;
    for (region, (cluster, colour)) in chart.clusters().enumerate() {
        let (about, size) = (Escaped(gist(cluster, 5)), grouped(cluster.size));
        write!(out, r#"<li><button data-region="{region}" aria-pressed="false" style="--colour:{colour}">"#)?;
        write!(out, r#"<b class="badge">{}</b><span>{about}</span><small>{size}</small>"#, cluster.id)?;
        let headlines = cluster.headlines.iter().filter(|headline| !headline.is_empty());
        for headline in headlines.take((LEGEND_LINES / chart.clusters().len()).saturating_sub(2)) {
            write!(out, r#"<span class="sample" dir="auto">{}</span>"#, Escaped(headline))?;
        }
        writeln!(out, "</button></li>")?;
    }
    writeln!(out, "</ul></div></section>")
}

fn documents(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let (noun, row) = chart.nouns;
    let terms = match chart.outcome.summary.input {
        InputKind::Points => "",
        InputKind::Corpus | InputKind::Matrix => " Each has its own top terms, with their TF-IDF weights.",
    };
    let note = chart.sample_note().unwrap_or_default();
    let choice = format!("Choose a {noun}, on the map or in the menu, to list its most typical {row}s first");
    let guide = format!("{choice}: those at the least distance from its centre.{terms} {note}");
    section(out, "documents", &heading(row), guide.trim_end())?;
    writeln!(
        out,
        r#"<noscript><p class="notice" lang="en">The map and this list need JavaScript.</p></noscript><ol id="list"></ol>
<p id="none" lang="en" hidden>Nothing matches.</p><button id="more" lang="en" hidden></button></section>"#
    )
}

fn footer(outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
    let summary = &outcome.summary;
    let columns = counted(summary.terms, if summary.input == InputKind::Points { "column" } else { "term" });
    let (iterations, reason) = (counted(summary.iterations, "iteration"), stop_reason(summary.stop_reason));
    let chosen = if outcome.sweep.is_some() { " k was chosen by a sweep." } else { "" };
    write!(out, r#"<footer lang="en">Made by newsclust from {columns}, with seed {}.{chosen}"#, outcome.settings.seed)?;
    writeln!(out, " k-means stopped after {iterations}: {reason}.</footer>")
}

/// "topic" as "Topics".
fn heading(noun: &str) -> String {
    format!("{}{}s", noun[..1].to_uppercase(), &noun[1..])
}
