//! Each topic, in as many lines as their number allows, and what has changed among them.

use std::io::{self, Write};

use super::lines::{self, LINE_WIDTH, clip};
use crate::analysis::{Cluster, Outcome, Trend};
use crate::report::wording::{counted, decimal, grouped, listed, printable};

/// Up to this many topics, each has its examples and sources. Up to the next, its terms have a line of their own.
const MOST_WITH_EXAMPLES: usize = 10;
const MOST_WITH_TERMS: usize = 30;

const EXAMPLES: usize = 3;
const SUBTOPIC_TERMS: usize = 6;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The span of the timelines, the topics that rise and fall, and those that a refit kept, added and lost.
pub(super) fn changes(outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
    if let (Some(period), [first, .., last]) = (outcome.period, &outcome.periods[..]) {
        let period = period.word();
        writeln!(out, "Timelines show a topic's share of each {period}, from {first} to {last}.")?;
    }
    let chosen = |wanted: &dyn Fn(&Cluster) -> bool| -> Vec<_> {
        outcome.clusters.iter().filter(|cluster| wanted(cluster)).map(|cluster| (cluster.id, &cluster.name)).collect()
    };
    named("Rising", chosen(&|cluster| cluster.trend == Some(Trend::Rising)), out)?;
    named("Falling", chosen(&|cluster| cluster.trend == Some(Trend::Falling)), out)?;
    let Some(gone) = &outcome.gone else { return Ok(()) };
    let new = chosen(&|cluster| cluster.new == Some(true));
    let kept = outcome.clusters.len() - new.len();
    writeln!(out, "Since the model: {} kept, {} new, {} gone.", counted(kept, "topic"), new.len(), gone.len())?;
    named("New", new, out)?;
    named("Gone", gone.iter().map(|topic| (topic.id, &topic.name)).collect(), out)
}

fn named(title: &str, topics: Vec<(u32, &String)>, out: &mut impl Write) -> io::Result<()> {
    let names: Vec<String> = topics.iter().map(|(id, name)| format!("{name} ({id})")).collect();
    if names.is_empty() { Ok(()) } else { writeln!(out, "{title}: {}", clip(&names.join("; "), 2 * LINE_WIDTH)) }
}

/// `noun` is what a document is called.
pub(super) fn write(outcome: &Outcome, noun: &str, out: &mut impl Write) -> io::Result<()> {
    let clusters = &outcome.clusters;
    let total: usize = clusters.iter().map(|cluster| cluster.size).sum();
    let totals: Vec<usize> = (0..outcome.periods.len())
        .map(|period| clusters.iter().map(|cluster| cluster.timeline[period]).sum())
        .collect();
    for cluster in clusters {
        let share = 100.0 * cluster.size as f64 / total as f64;
        let size = format!("Cluster {}  {} ({share:.0}%)", cluster.id, counted(cluster.size, noun));
        let (name, about) = match &cluster.centroid {
            Some(centroid) => {
                let coordinates: Vec<String> = centroid.iter().map(|&value| decimal(value)).collect();
                (None, clip(&format!("centroid ({})", coordinates.join(", ")), 2 * LINE_WIDTH))
            }
            None => (Some(printable(&cluster.name).into_owned()), listed(&cluster.top_terms, usize::MAX)),
        };
        let is_new = (cluster.new == Some(true)).then(|| "new".to_owned());
        let title = [Some(size), main_label(cluster), name.clone(), sparkline(cluster, &totals), is_new];
        let title = title.into_iter().flatten().collect::<Vec<_>>().join("  ");
        match name {
            _ if clusters.len() <= MOST_WITH_TERMS && !about.is_empty() => writeln!(out, "{title}\n  {about}")?,
            Some(_) => writeln!(out, "{title}")?,
            None => writeln!(out, "{title}  {about}")?,
        }
        for part in cluster.subtopics.iter().flatten() {
            let terms = if name.is_some() {
                format!("  {}: {}", part.name, listed(&part.top_terms, SUBTOPIC_TERMS))
            } else {
                String::new()
            };
            let line = format!("{}.{}  {}{terms}", cluster.id, part.id, grouped(part.size));
            writeln!(out, "    {}", clip(&line, LINE_WIDTH - 4))?;
        }
        if clusters.len() <= MOST_WITH_EXAMPLES {
            details(cluster, out)?;
        }
    }
    match clusters.len() {
        ..=MOST_WITH_EXAMPLES => Ok(()),
        _ => writeln!(out, "\nEach topic's terms and examples are in --html and --json.\n"),
    }
}

fn details(cluster: &Cluster, out: &mut impl Write) -> io::Result<()> {
    let examples = cluster.headlines.iter().zip(&cluster.examples);
    for (headline, id) in examples.take(EXAMPLES).filter(|_| cluster.centroid.is_none()) {
        writeln!(out, "  - {}", clip(if headline.is_empty() { id } else { headline }, LINE_WIDTH - 4))?;
    }
    if let Some(sources) = lines::sources(&cluster.source_counts) {
        writeln!(out, "  Sources: {sources}")?;
    }
    writeln!(out)
}

/// A share of a handful of labels says little, so it comes with their number.
fn main_label(cluster: &Cluster) -> Option<String> {
    let ((label, share), labelled) = (cluster.main_label()?, cluster.label_counts.values().sum::<usize>());
    let part = if labelled < cluster.size { format!(" of {} labelled", grouped(labelled)) } else { String::new() };
    Some(format!("{} {:.0}%{part}", printable(label), 100.0 * share))
}

/// Its share of each period against its own greatest, and then its trend. A period with no news is a gap.
fn sparkline(cluster: &Cluster, totals: &[usize]) -> Option<String> {
    // One article of two would tower over the rest, so a thin period counts as a quarter of the mean one.
    let least = totals.iter().sum::<usize>() as f64 / (4 * totals.len()) as f64;
    let shares: Vec<f64> =
        cluster.timeline.iter().zip(totals).map(|(&own, &all)| own as f64 / (all as f64).max(least)).collect();
    let most = shares.iter().copied().fold(0.0, f64::max);
    let bar = |(share, &all): (&f64, &usize)| match all {
        0 => ' ',
        _ => BARS[(share / most * (BARS.len() - 1) as f64).round() as usize],
    };
    let trend = cluster.trend.map_or("", |trend| if trend == Trend::Rising { " rising" } else { " falling" });
    (shares.len() > 1 && most > 0.0).then(|| shares.iter().zip(totals).map(bar).collect::<String>() + trend)
}
