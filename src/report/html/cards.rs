//! A card for each cluster.

use super::{LABEL_EMS, LINE_EMS, list_length};
use crate::analysis::Cluster;
use crate::report::chart::{Chart, fitted, name_of};
use crate::report::wording::{decimal, grouped};

/// The cards after these are folded away.
pub(super) const OPEN: usize = 24;
const MOST_BARS: usize = 20;

pub(super) struct Card {
    pub region: usize,
    pub number: u32,
    pub colour: &'static str,
    pub name: String,
    pub size: String,
    pub percent: f64,
    /// "90% labelled", and the label.
    pub main_label: Option<(String, String)>,
    pub bars: Vec<Bar>,
    /// Ids and headlines.
    pub examples: Vec<(String, String)>,
}

pub(super) struct Bar {
    pub term: String,
    pub weight: String,
    pub percent: f64,
}

pub(super) fn of(chart: &Chart) -> Vec<Card> {
    let total: usize = chart.outcome.clusters.iter().map(|cluster| cluster.size).sum();
    let mut shown = vec![0; chart.layout.regions.len()];
    chart.layout.entries.iter().filter_map(|entry| entry.dot.and(entry.region)).for_each(|region| shown[region] += 1);
    let card = |(region, (cluster, colour)): (usize, (&Cluster, _))| Card {
        region,
        number: cluster.id,
        colour,
        name: name_of(cluster),
        size: match shown[region] {
            all if all == cluster.size => chart.words.count("rows", all),
            part => list_length(chart, part, cluster.size),
        },
        percent: (100.0 * cluster.size as f64 / total as f64).round(),
        main_label: main_label(chart, cluster),
        bars: bars(cluster),
        examples: examples(chart, cluster),
    };
    chart.clusters().enumerate().map(card).collect()
}

/// A share of a handful must not pass for a share of the cluster.
fn main_label(chart: &Chart, cluster: &Cluster) -> Option<(String, String)> {
    let ((label, share), labelled) = (cluster.main_label()?, cluster.label_counts.values().sum());
    let key = if labelled == cluster.size { "labelled" } else { "partlyLabelled" };
    Some((chart.words.fill(key, &[&format!("{:.0}", 100.0 * share), &grouped(labelled)]), fitted(label, LABEL_EMS)))
}

fn bars(cluster: &Cluster) -> Vec<Bar> {
    let bars = cluster.top_terms.iter().take(MOST_BARS).map(|top| Bar {
        term: fitted(&top.term, LABEL_EMS),
        weight: decimal(top.weight),
        percent: (100.0 * top.weight / cluster.top_terms[0].weight).round(),
    });
    bars.collect()
}

fn examples(chart: &Chart, cluster: &Cluster) -> Vec<(String, String)> {
    let examples = cluster.examples.iter().zip(&cluster.headlines).map(|(id, headline)| {
        let id = fitted(id, LINE_EMS);
        let text = if headline.is_empty() { chart.words.fill("row", &[&id]) } else { fitted(headline, LINE_EMS) };
        (id, text)
    });
    examples.collect()
}
