//! The cluster-by-label table, as a heat map.

use std::cmp::Reverse;

use super::facets::Facets;
use super::list_length;
use crate::report::chart::{Chart, name_of};

const MOST_ROWS: usize = 200;

/// Past this many labels, their names stand upright.
const MOST_LEVEL_LABELS: usize = 8;

pub(super) struct Heat {
    /// What is left out, if anything.
    pub note: String,
    pub is_upright: bool,
    pub labels: Vec<String>,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub number: u32,
    pub colour: &'static str,
    pub name: String,
    pub cells: Vec<Option<Cell>>,
}

pub(super) struct Cell {
    /// Its place among the labels that can be chosen.
    pub label: usize,
    pub count: String,
    pub percent: f64,
}

pub(super) fn of(chart: &Chart, facets: &Facets) -> Option<Heat> {
    let names = facets.labels.choices(chart);
    let mut all = vec![vec![0; names.len()]; chart.clusters().len().min(MOST_ROWS)];
    let mut shown = all.clone();
    for (counts, (cluster, _)) in all.iter_mut().zip(chart.clusters()) {
        cluster.label_counts.iter().for_each(|(label, count)| counts[facets.labels.place(label)] += count);
    }
    for entry in &chart.layout.entries {
        let counts = entry.dot.and(entry.region).and_then(|region| shown.get_mut(region));
        if let (Some(counts), Some(label)) = (counts, &chart.outcome.documents[entry.document].label) {
            counts[facets.labels.place(label)] += 1;
        }
    }

    // Each label takes the place of the cluster that holds most of it, so that agreement is a diagonal.
    let mut columns: Vec<usize> = (0..names.len()).filter(|&label| all.iter().any(|row| row[label] > 0)).collect();
    columns.sort_by_cached_key(|&label| {
        let peak = (0..all.len()).min_by_key(|&row| Reverse(all[row][label])).unwrap_or(0);
        (facets.labels.is_others(label), peak, Reverse(all[peak][label]))
    });
    let rows = chart.clusters().zip(all.iter().zip(&shown)).map(|((cluster, colour), (all, shown))| {
        let total: usize = all.iter().sum();
        let cell = |&label: &usize| {
            // The root keeps small shares visible.
            let percent = (100.0 * (all[label] as f64 / total as f64).sqrt()).round();
            (all[label] > 0).then(|| Cell { label, count: list_length(chart, shown[label], all[label]), percent })
        };
        Row { number: cluster.id, colour, name: name_of(cluster), cells: columns.iter().map(cell).collect() }
    });
    let is_cut = chart.outcome.clusters.len() > MOST_ROWS;
    (!columns.is_empty()).then(|| Heat {
        note: if is_cut { chart.words.count("largestTopics", MOST_ROWS) } else { String::new() },
        is_upright: columns.len() > MOST_LEVEL_LABELS,
        labels: columns.iter().map(|&label| names[label].clone()).collect(),
        rows: rows.collect(),
    })
}
