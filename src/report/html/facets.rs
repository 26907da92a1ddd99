//! The facets by which the page narrows its documents, and the whole corpus's counts for a page that has a sample.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;

use super::LABEL_EMS;
use crate::analysis::{Assignment, Outcome};
use crate::input::dates::Date;
use crate::report::chart::{Chart, fitted};
use crate::stories::Story;

/// Past these, the rarest are one choice.
const MOST_LABELS: usize = 40;
const MOST_SOURCES: usize = 500;

/// A table of counts with more rows than this is left out.
const MOST_TOTALS: usize = 60_000;

const FACETS: [&str; 7] = ["copy", "topic", "subtopic", "story", "period", "source", "label"];

/// For each of [`FACETS`], a document's place among its choices, or [`NONE`].
type Places = [i32; FACETS.len()];
const NONE: i32 = -1;

/// Rows by facet. Each stands for one document, unless they have weights.
#[derive(Serialize)]
pub(super) struct Table {
    columns: BTreeMap<&'static str, Vec<i32>>,
    weights: Option<Vec<usize>>,
}

/// The commonest labels or sources, which can be chosen one by one.
pub(super) struct Commonest<'a> {
    names: Vec<&'a str>,
    places: HashMap<&'a str, usize>,
    /// With the rest.
    pub distinct: usize,
}

impl<'a> Commonest<'a> {
    fn of(values: impl Iterator<Item = &'a str>, most: usize) -> Self {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        values.for_each(|value| *counts.entry(value).or_default() += 1);
        let mut ranked: Vec<_> = counts.into_iter().map(|(name, count)| (Reverse(count), name)).collect();
        ranked.par_sort_unstable();
        let names: Vec<&str> = ranked.iter().take(most).map(|&(_, name)| name).collect();
        Self { places: names.iter().copied().zip(0..).collect(), names, distinct: ranked.len() }
    }

    pub fn place(&self, name: &str) -> usize {
        self.places.get(name).copied().unwrap_or(self.names.len())
    }

    pub fn is_others(&self, place: usize) -> bool {
        place == self.names.len()
    }

    pub fn choices(&self, chart: &Chart) -> Vec<String> {
        let others = (self.distinct > self.names.len()).then(|| chart.words.get("others"));
        self.names.iter().copied().chain(others).map(|name| fitted(name, LABEL_EMS)).collect()
    }
}

pub(super) struct Facets<'a> {
    outcome: &'a Outcome,
    /// By a cluster's number: its region, and the place of its first subtopic among all.
    topics: HashMap<u32, (usize, usize)>,
    pub labels: Commonest<'a>,
    pub sources: Commonest<'a>,
    /// Those of which the page has an article.
    pub stories: Vec<&'a Story>,
    story_places: HashMap<&'a str, usize>,
}

impl<'a> Facets<'a> {
    pub fn of(chart: &Chart<'a>) -> Self {
        let outcome = chart.outcome;
        let (mut topics, mut subtopics) = (HashMap::new(), 0);
        for (region, (cluster, _)) in chart.clusters().enumerate() {
            topics.insert(cluster.id, (region, subtopics));
            subtopics += cluster.subtopics.as_ref().map_or(0, Vec::len);
        }
        let shown = chart.layout.entries.iter().map(|entry| &outcome.documents[entry.document]);
        let told: HashSet<&str> = shown.filter_map(|document| document.story.as_deref()).collect();
        let stories: Vec<&Story> = outcome.stories.iter().flatten().filter(|story| told.contains(&*story.id)).collect();
        Self {
            outcome,
            topics,
            labels: Commonest::of(outcome.documents.iter().filter_map(|each| each.label.as_deref()), MOST_LABELS),
            sources: Commonest::of(outcome.documents.iter().filter_map(|each| each.source.as_deref()), MOST_SOURCES),
            story_places: stories.iter().map(|story| story.id.as_str()).zip(0..).collect(),
            stories,
        }
    }

    pub fn period(&self, date: Date) -> Option<usize> {
        let start = self.outcome.period?.start(date.day());
        self.outcome.periods.binary_search_by_key(&start, |first| first.day()).ok()
    }

    /// Documents with no cluster have the place after the last region.
    fn places(&self, document: &Assignment) -> Places {
        let topic = document.cluster.and_then(|number| self.topics.get(&number));
        let places = [
            Some(usize::from(document.duplicate_of.is_some())),
            if document.cluster.is_some() { topic.map(|&(region, _)| region) } else { Some(self.topics.len()) },
            topic.zip(document.subtopic).map(|(&(_, first), subtopic)| first + subtopic as usize),
            document.story.as_deref().and_then(|id| self.story_places.get(id).copied()),
            document.date.and_then(|date| self.period(date)),
            document.source.as_deref().map(|source| self.sources.place(source)),
            document.label.as_deref().map(|label| self.labels.place(label)),
        ];
        places.map(|place| place.map_or(NONE, |place| place as i32))
    }

    /// A row for each document on the page.
    pub fn shown(&self, chart: &Chart) -> Table {
        let documents = chart.layout.entries.iter().map(|entry| &self.outcome.documents[entry.document]);
        let rows: Vec<Places> = documents.map(|document| self.places(document)).collect();
        Table { columns: columns(&rows, &FACETS), weights: None }
    }

    /// All the documents, counted by as many facets at once as a page has room for.
    pub fn totals(&self) -> Vec<Table> {
        let rows: Vec<Places> = self.outcome.documents.par_iter().map(|document| self.places(document)).collect();
        if let Some(whole) = count_by(&rows, &FACETS) {
            return vec![whole];
        }
        let with_topics = |&facet| {
            count_by(&rows, &["copy", "topic", "subtopic", facet]).or_else(|| count_by(&rows, &["copy", facet]))
        };
        let all_but_stories = count_by(&rows, &["copy", "topic", "subtopic", "period", "source", "label"]);
        let single: &[&str] = if all_but_stories.is_some() { &["story"] } else { &FACETS[3..] };
        all_but_stories.into_iter().chain(single.iter().filter_map(with_topics)).collect()
    }
}

/// A column that no row has a place in is left empty.
fn columns(rows: &[Places], facets: &[&str]) -> BTreeMap<&'static str, Vec<i32>> {
    let column = |(at, facet): (usize, &'static str)| {
        let is_used = rows.iter().any(|row| row[at] != NONE);
        (facet, rows.iter().filter(|_| is_used).map(|row| row[at]).collect())
    };
    FACETS.into_iter().enumerate().filter(|(_, facet)| facets.contains(facet)).map(column).collect()
}

fn count_by(rows: &[Places], facets: &[&str]) -> Option<Table> {
    let is_counted = FACETS.map(|facet| facets.contains(&facet));
    let mut counts: HashMap<Places, usize> = HashMap::new();
    for row in rows {
        *counts.entry(std::array::from_fn(|at| if is_counted[at] { row[at] } else { NONE })).or_default() += 1;
        if counts.len() > MOST_TOTALS {
            return None;
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable();
    let (rows, weights): (Vec<Places>, _) = counts.into_iter().unzip();
    Some(Table { columns: columns(&rows, facets), weights: Some(weights) })
}
