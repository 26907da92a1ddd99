//! One page that needs nothing beside it. `docs/page.md` describes it.
//!
//! What the clusters are is markup from `templates/`, which reads without scripts. The documents are data,
//! which the page's scripts count, list and draw.

mod cards;
mod data;
mod excerpt;
mod facets;
mod heat;
mod left_out;
mod overview;
mod search;
mod texts;
mod tree;

use std::io::{self, Write};

use askama::Template;

use super::chart::{Chart, Phrasebook};
use super::wording::grouped;
use crate::input::InputKind;
use crate::pipeline::Fit;
use facets::Facets;

const STYLES: [&str; 3] =
    [include_str!("style/base.css"), include_str!("style/desk.css"), include_str!("style/details.css")];

/// They share one scope, and the last one starts the page.
const SCRIPTS: [&str; 13] = [
    include_str!("script/elements.js"),
    include_str!("script/data.js"),
    include_str!("script/view.js"),
    include_str!("script/counts.js"),
    include_str!("script/search.js"),
    include_str!("script/choices.js"),
    include_str!("script/pages.js"),
    include_str!("script/stories.js"),
    include_str!("script/articles.js"),
    include_str!("script/names.js"),
    include_str!("script/camera.js"),
    include_str!("script/map.js"),
    include_str!("script/page.js"),
];

/// The most room, in ems, for a label or a source, and for an id or a line of text.
const LABEL_EMS: f64 = 44.0;
const LINE_EMS: f64 = 140.0;

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    chart: &'a Chart<'a>,
    words: &'a Phrasebook,
    facts: Vec<String>,
    search_hint: &'a str,
    cards: Vec<cards::Card>,
    tree: Option<tree::Tree>,
    heat: Option<heat::Heat>,
    scores: Vec<overview::Score<'a>>,
    left_out: Vec<left_out::List>,
    footer: String,
    /// JSON with no `<` in it.
    data: String,
}

/// Writes a page on which to browse the clusters and their documents.
///
/// Unless [`excerpt`](crate::Settings::excerpt) is 0, it holds the opening of each article and an index of its words.
pub fn write(fit: &Fit, mut out: impl Write) -> io::Result<()> {
    let chart = &Chart::of(fit);
    let facets = Facets::of(chart);
    let search_hint = match (chart.outcome.summary.input, chart.outcome.settings.excerpt) {
        (InputKind::Corpus, 0) => "searchHeadlines",
        (InputKind::Corpus, _) => "searchTexts",
        (InputKind::Matrix | InputKind::Points, _) => "search",
    };
    let page = Page {
        chart,
        words: &chart.words,
        facts: overview::facts(chart, &facets),
        search_hint: chart.words.get(search_hint),
        cards: cards::of(chart),
        tree: tree::of(chart),
        heat: heat::of(chart, &facets),
        scores: overview::scores(chart),
        left_out: left_out::of(chart),
        footer: overview::footer(chart),
        data: data::json(chart, &facets)?,
    };
    page.write_into(&mut out)
}

/// The length of a list that has `shown` of `all` its documents.
fn list_length(chart: &Chart, shown: usize, all: usize) -> String {
    if shown == all { grouped(all) } else { chart.words.fill("shownOf", &[&grouped(shown), &grouped(all)]) }
}
