//! The JSON that the page's scripts count, list and draw.

use std::collections::BTreeMap;
use std::io;

use hashbrown::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use super::facets::{Commonest, Facets, Table};
use super::search::Index;
use super::texts::{self, Texts};
use super::{LABEL_EMS, LINE_EMS};
use crate::analysis::layout::{self, Entry, Point};
use crate::analysis::{Assignment, Period, Trend};
use crate::input::dates::Date;
use crate::report::chart::{self, Chart, FRAME, NAME_EMS, Name, fitted, name_of};
use crate::report::printable;
use crate::report::wording::{decimal, listed};

/// A longer address is no article's, and one that was cut would lead elsewhere.
const LONGEST_URL: usize = 2_000;
const TOPIC_TERMS: usize = 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    words: &'a BTreeMap<String, String>,
    map: Map<'a>,
    topics: Vec<Topic<'a>>,
    has_unassigned: bool,
    period: Option<&'static str>,
    periods: &'a [Date],
    sources: Vec<String>,
    labels: Vec<String>,
    stories: Option<Vec<Story>>,
    documents: Documents,
    facets: Table,
    /// For a sample.
    totals: Option<Vec<Table>>,
    /// Those that the documents name.
    terms: Vec<String>,
    index: Option<Index>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Map<'a> {
    frame: Point,
    ticks: &'a [Vec<(f64, String)>; 2],
    cross_arm: Option<u8>,
    dot_radius: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Topic<'a> {
    number: u32,
    name: String,
    /// Its name as the map has it.
    lines: Vec<String>,
    terms: String,
    colour: &'a str,
    centre: Point,
    radius: f64,
    timeline: &'a [usize],
    trend: Option<Trend>,
    is_new: bool,
    subtopics: Vec<Subtopic>,
}

#[derive(Serialize)]
struct Subtopic {
    name: String,
    terms: String,
}

#[derive(Serialize)]
struct Story {
    id: String,
    headline: String,
    first: Option<Date>,
    last: Option<Date>,
}

/// By column, since field names would add a third to the page. A column that holds nothing is empty.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Documents {
    id: Vec<Option<String>>,
    headline: Vec<Option<String>>,
    excerpt: Vec<String>,
    date: Vec<Option<Date>>,
    url: Vec<Option<String>>,
    /// These two only where the facet says "all others".
    rare_source: Vec<Option<String>>,
    rare_label: Vec<Option<String>>,
    /// For a near copy.
    original: Vec<Option<usize>>,
    distance: Vec<Option<f64>>,
    dot: Vec<Option<Point>>,
    /// By turns, a term's place and its weight in hundredths.
    terms: Vec<Vec<usize>>,
}

pub(super) fn json(chart: &Chart, facets: &Facets) -> io::Result<String> {
    let (outcome, fit) = (chart.outcome, chart.fit.clustering());
    let own_terms = |entry: &Entry| match entry.dot {
        Some((row, _)) if fit.vectorizer.frame().is_none() => layout::own_terms(fit, row),
        _ => Vec::new(),
    };
    let own_terms: Vec<_> = chart.layout.entries.par_iter().map(own_terms).collect();
    let Texts { excerpts, index } = texts::read(chart, &own_terms).map_err(io::Error::other)?;
    let (terms, weighted) = numbered_terms(chart, &own_terms);
    let story = |story: &&crate::stories::Story| Story {
        id: fitted(&story.id, LINE_EMS),
        headline: fitted(&story.headline, LINE_EMS),
        first: story.first,
        last: story.last,
    };
    let data = Data {
        words: &chart.words.phrases,
        map: Map { frame: FRAME, ticks: &chart.ticks, cross_arm: chart.cross_arm(), dot_radius: chart.dot_radius() },
        topics: topics(chart),
        has_unassigned: outcome.summary.unassigned > 0,
        period: outcome.period.map(Period::word),
        periods: &outcome.periods,
        sources: facets.sources.choices(chart),
        labels: facets.labels.choices(chart),
        stories: outcome.stories.as_ref().map(|_| facets.stories.iter().map(story).collect()),
        documents: documents(chart, facets, excerpts, weighted),
        facets: facets.shown(chart),
        totals: chart.is_sample().then(|| facets.totals()),
        terms,
        index,
    };
    // With no `<` left, no text can end the element or open a comment in it.
    Ok(serde_json::to_string(&data)?.replace('<', "\\u003c"))
}

fn topics<'a>(chart: &'a Chart) -> Vec<Topic<'a>> {
    let subtopic = |subtopic: &crate::analysis::Subtopic| Subtopic {
        name: fitted(&subtopic.name, NAME_EMS),
        terms: listed(&subtopic.top_terms, TOPIC_TERMS),
    };
    let topics = chart.layout.regions.iter().zip(chart.clusters()).map(|(region, (cluster, colour))| Topic {
        number: cluster.id,
        name: name_of(cluster),
        lines: Name::of(cluster).lines,
        terms: listed(&cluster.top_terms, TOPIC_TERMS),
        colour,
        centre: region.centre.map(|value| rounded(value, 1e2)),
        radius: rounded(region.radius, 1e2),
        timeline: &cluster.timeline,
        trend: cluster.trend,
        is_new: cluster.new == Some(true),
        subtopics: cluster.subtopics.iter().flatten().map(subtopic).collect(),
    });
    topics.collect()
}

/// The words of these columns, and the documents' terms by their places among those.
fn numbered_terms(chart: &Chart, own_terms: &[Vec<(u32, f64)>]) -> (Vec<String>, Vec<Vec<usize>>) {
    let (mut words, mut places) = (Vec::new(), HashMap::new());
    let mut number = |&(column, weight): &(u32, f64)| {
        let place = *places.entry(column).or_insert_with(|| {
            words.push(chart.fit.clustering().vectorizer.word(column).unwrap_or_default());
            words.len() - 1
        });
        [place, (100.0 * weight).round() as usize]
    };
    let numbered = own_terms.iter().map(|terms| terms.iter().flat_map(&mut number).collect()).collect();
    (words, numbered)
}

fn documents(chart: &Chart, facets: &Facets, excerpts: Vec<String>, terms: Vec<Vec<usize>>) -> Documents {
    let records = chart.layout.entries.iter().map(|entry| &chart.outcome.documents[entry.document]).enumerate();
    let originals: HashMap<&str, usize> =
        records.rev().filter(|(_, each)| each.duplicate_of.is_none()).map(|(at, each)| (&*each.id, at)).collect();
    let rare = |name: &Option<String>, commonest: &Commonest| {
        name.as_deref().filter(|name| commonest.is_others(commonest.place(name))).map(|name| fitted(name, LABEL_EMS))
    };
    let headline = |entry: &Entry, record: &Assignment| match entry
        .dot
        .and_then(|(row, _)| layout::coordinates(chart.fit.clustering(), row))
    {
        Some(coordinates) => Some(chart::point(&coordinates)),
        None => Some(fitted(&record.headline, LINE_EMS)).filter(|headline| !headline.is_empty()),
    };
    let url = |url: &String| (url.len() <= LONGEST_URL).then(|| printable(url).into_owned());
    Documents {
        id: column(chart, |_, record| Some(fitted(&record.id, LINE_EMS))),
        headline: column(chart, headline),
        excerpt: excerpts,
        date: column(chart, |_, record| record.date),
        url: column(chart, |_, record| url(record.url.as_ref()?)),
        rare_source: column(chart, |_, record| rare(&record.source, &facets.sources)),
        rare_label: column(chart, |_, record| rare(&record.label, &facets.labels)),
        original: column(chart, |_, record| originals.get(record.duplicate_of.as_deref()?).copied()),
        distance: column(chart, |_, record| decimal(record.distance?).parse().ok()),
        dot: column(chart, |entry, _| Some(entry.dot?.1.map(|value| rounded(value, 1e1)))),
        terms,
    }
}

fn column<T: Send>(chart: &Chart, value: impl Fn(&Entry, &Assignment) -> Option<T> + Sync) -> Vec<Option<T>> {
    let entries = chart.layout.entries.par_iter();
    let values: Vec<_> = entries.map(|entry| value(entry, &chart.outcome.documents[entry.document])).collect();
    if values.iter().any(Option::is_some) { values } else { Vec::new() }
}

fn rounded(value: f64, steps_per_unit: f64) -> f64 {
    (value * steps_per_unit).round() / steps_per_unit
}
