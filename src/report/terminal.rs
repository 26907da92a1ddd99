//! The report that a person reads.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::wording::{counted, decimal, grouped, listed, printable, stop_reason};
use crate::analysis::outcome::{Assignment, Cluster, InputKind, Outcome, Sweep, Term, TreeNode};
use crate::input::Skipped;
use crate::pipeline::Vectors;

const LINE_WIDTH: usize = 110;
const LABEL_WIDTH: usize = 24;
const EXAMPLES: usize = 3;

/// Past this many clusters, each gets one line.
const MOST_DETAILED_CLUSTERS: usize = 30;
/// Past this many clusters or labels, no screen holds their table.
const LARGEST_TABLE: usize = 30;
/// How many of a list are named; the JSON has the rest.
const MOST_LISTED: usize = 8;
const TREE_TERMS: usize = 5;

/// Writes the report of a fit.
pub fn write(outcome: &Outcome, mut out: impl Write) -> io::Result<()> {
    let Outcome { summary, clusters, .. } = outcome;
    let (noun, columns) = if summary.input == InputKind::Points { ("point", "column") } else { ("document", "term") };
    let clustered = summary.documents - summary.unassigned;
    let languages = if summary.languages.is_empty() {
        String::new()
    } else {
        format!(", language {}", summary.languages.join(" + "))
    };
    writeln!(
        out,
        "{} in {} ({}{languages})",
        counted(clustered, noun),
        counted(clusters.len(), "cluster"),
        counted(summary.terms, columns)
    )?;
    notes(&outcome.remarks.notes, &mut out)?;
    if let Some(runs) = &outcome.sweep {
        writeln!(out, "k was chosen by a sweep. {}", suggestion(runs))?;
    }
    writeln!(out)?;

    let total: usize = clusters.iter().map(|cluster| cluster.size).sum();
    for cluster in clusters {
        describe(cluster, total, noun, clusters.len() <= MOST_DETAILED_CLUSTERS, &mut out)?;
    }
    if clusters.len() > MOST_DETAILED_CLUSTERS {
        writeln!(out)?;
    }
    if let Some(tree) = &outcome.tree {
        splits(tree, &mut out)?;
    }
    label_table(clusters, &mut out)?;
    scores(outcome, &mut out)?;
    left_out(outcome, &mut out)
}

fn describe(cluster: &Cluster, total: usize, noun: &str, in_detail: bool, out: &mut impl Write) -> io::Result<()> {
    let share = 100.0 * cluster.size as f64 / total as f64;
    let label = cluster.main_label().map(|(label, share)| format!("  {} {:.0}%", printable(label), 100.0 * share));
    let title =
        format!("Cluster {}  {} ({share:.0}%){}", cluster.id, counted(cluster.size, noun), label.unwrap_or_default());
    let about = match &cluster.centroid {
        Some(centroid) => {
            let coordinates: Vec<String> = centroid.iter().map(|&value| decimal(value)).collect();
            clip(&format!("centroid ({})", coordinates.join(", ")), 2 * LINE_WIDTH)
        }
        None => listed(&cluster.top_terms, usize::MAX),
    };
    if !in_detail {
        return writeln!(out, "{title}  {about}");
    }
    writeln!(out, "{title}\n  {about}")?;
    for (headline, id) in
        cluster.headlines.iter().zip(&cluster.examples).take(EXAMPLES).filter(|_| cluster.centroid.is_none())
    {
        writeln!(out, "  - {}", clip(if headline.is_empty() { id } else { headline }, LINE_WIDTH - 4))?;
    }
    writeln!(out)
}

fn splits(tree: &[TreeNode], out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "Splits")?;
    // Each entry is a node, what its own line starts with, and what its children's lines do.
    let mut pending = vec![(0, "  ".to_owned(), "  ".to_owned())];
    while let Some((id, lead, indent)) = pending.pop() {
        let node = &tree[id];
        let cluster = node.cluster.map(|cluster| format!("  cluster {cluster}")).unwrap_or_default();
        let line = format!("{lead}{}{cluster}  {}", grouped(node.size), listed(&node.top_terms, TREE_TERMS));
        writeln!(out, "{}", line.trim_end())?;
        if let [first, second] = node.children[..] {
            pending.push((second, format!("{indent}└─ "), format!("{indent}   ")));
            pending.push((first, format!("{indent}├─ "), format!("{indent}│  ")));
        }
    }
    writeln!(out)
}

fn label_table(clusters: &[Cluster], out: &mut impl Write) -> io::Result<()> {
    let labels: std::collections::BTreeSet<&String> =
        clusters.iter().flat_map(|cluster| cluster.label_counts.keys()).collect();
    if labels.is_empty() || labels.len().max(clusters.len()) > LARGEST_TABLE {
        return Ok(());
    }
    let header =
        std::iter::once("label \\ cluster".to_owned()).chain(clusters.iter().map(|cluster| cluster.id.to_string()));
    let mut rows = vec![header.collect()];
    for label in labels {
        let counts =
            clusters.iter().map(|cluster| cluster.label_counts.get(label).map_or(".".to_owned(), usize::to_string));
        rows.push(std::iter::once(clip(label, LABEL_WIDTH)).chain(counts).collect());
    }
    table(&rows, out)?;
    writeln!(out)
}

fn scores(outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
    let Outcome { scores, summary, .. } = outcome;
    if let (Some(purity), Some(nmi), Some(ari)) = (scores.purity, scores.nmi, scores.ari) {
        writeln!(out, "Purity {purity:.3}   NMI {nmi:.3}   ARI {ari:.3}")?;
    }
    let mut line = format!("WCSS {}", decimal(summary.wcss));
    if let Some(silhouette) = scores.silhouette {
        line += &format!("   silhouette {silhouette:.3}{}", if scores.silhouette_sampled { " (sampled)" } else { "" });
    }
    if let Some(ratio) = scores.calinski_harabasz {
        line += &format!("   Calinski–Harabasz {ratio:.2}");
    }
    writeln!(
        out,
        "{line}\nStopped after {}: {}.",
        counted(summary.iterations, "iteration"),
        stop_reason(summary.stop_reason)
    )
}

fn left_out(outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
    if outcome.summary.duplicates > 0 {
        writeln!(out, "\nCounted once: {} of other documents.", counted(outcome.summary.duplicates, "near copy"))?;
    }
    if !outcome.boilerplate.is_empty() {
        writeln!(
            out,
            "\nIgnored {} as boilerplate (--keep-boilerplate keeps them):",
            counted(outcome.boilerplate.len(), "repeated line")
        )?;
        let lines =
            outcome.boilerplate.iter().map(|ignored| format!("{} × {}", grouped(ignored.documents), ignored.line));
        list(lines, out)?;
    }
    let unassigned = outcome.documents.iter().filter_map(|document| Some((document.reason?, &*document.id)));
    by_reason("Unassigned", unassigned, out)?;
    skipped(&outcome.skipped, out)
}

/// Writes what was not read, by reason.
pub fn skipped(skipped: &[Skipped], mut out: impl Write) -> io::Result<()> {
    by_reason("Skipped", skipped.iter().map(|file| (&*file.reason, &*file.id)), &mut out)
}

/// Writes how the input was understood.
pub fn notes(notes: &[String], mut out: impl Write) -> io::Result<()> {
    notes.iter().try_for_each(|note| writeln!(out, "{}", printable(note)))
}

fn by_reason<'a>(title: &str, items: impl Iterator<Item = (&'a str, &'a str)>, out: &mut impl Write) -> io::Result<()> {
    let mut reasons: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    items.for_each(|(reason, id)| reasons.entry(reason).or_default().push(id));
    if reasons.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{title}: {}", grouped(reasons.values().map(Vec::len).sum()))?;
    let line = |(reason, ids): (&&str, &Vec<&str>)| {
        let more = if ids.len() > MOST_LISTED { ", …" } else { "" };
        format!("{} × {reason}: {}{more}", grouped(ids.len()), ids[..ids.len().min(MOST_LISTED)].join(", "))
    };
    list(reasons.iter().map(line), out)
}

fn list(lines: impl ExactSizeIterator<Item = String>, out: &mut impl Write) -> io::Result<()> {
    let more = lines.len().saturating_sub(MOST_LISTED);
    lines.take(MOST_LISTED).try_for_each(|line| writeln!(out, "  {}", clip(&line, 2 * LINE_WIDTH)))?;
    if more > 0 { writeln!(out, "  and {} more, which --json lists", grouped(more)) } else { Ok(()) }
}

/// Writes the scores of each k, and the suggestion.
pub fn sweep(sweep: &Sweep, mut out: impl Write) -> io::Result<()> {
    let mut rows = vec![["k", "WCSS", "silhouette", "Calinski–Harabasz", "stability", ""].map(str::to_owned).to_vec()];
    for run in &sweep.runs {
        let sampled = if run.silhouette_sampled { " (sampled)" } else { "" };
        rows.push(vec![
            run.k.to_string(),
            decimal(run.wcss),
            run.silhouette.map_or("-".to_owned(), |silhouette| format!("{silhouette:.3}{sampled}")),
            run.calinski_harabasz.map_or("-".to_owned(), |ratio| format!("{ratio:.2}")),
            format!("{:.3}", run.stability),
            if sweep.suggested.contains(&run.k) { "<" } else { "" }.to_owned(),
        ]);
    }
    table(&rows, &mut out)?;
    writeln!(out, "\n{}", suggestion(sweep))
}

fn suggestion(sweep: &Sweep) -> String {
    match sweep.suggested.iter().map(usize::to_string).collect::<Vec<_>>().split_first() {
        None => "No k stands out.".to_owned(),
        Some((best, [])) => format!("Suggested k: {best}."),
        Some((best, others)) => format!("Suggested k: {best}, then {}.", others.join(" or ")),
    }
}

/// Writes a line for each predicted document, with tabs between id, cluster, distance, runner-up and headline.
pub fn assignments(documents: &[Assignment], mut out: impl Write) -> io::Result<()> {
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
    for document in documents {
        let [cluster, runner_up] =
            [document.cluster, document.runner_up].map(|number| or_dash(number.map(|number| number.to_string())));
        let (id, distance) = (printable(&document.id), or_dash(document.distance.map(decimal)));
        writeln!(out, "{id}\t{cluster}\t{distance}\t{runner_up}\t{}", printable(&document.headline))?;
    }
    Ok(())
}

/// Writes how many predicted documents each cluster took.
pub fn tally(sizes: &[usize], unassigned: usize, top_terms: &[Vec<Term>], mut out: impl Write) -> io::Result<()> {
    writeln!(out, "{} assigned, {} unassigned", counted(sizes.iter().sum(), "document"), grouped(unassigned))?;
    for (cluster, (&size, top_terms)) in sizes.iter().zip(top_terms).enumerate().filter(|&(_, (&size, _))| size > 0) {
        writeln!(out, "Cluster {cluster}  {}  {}", counted(size, "document"), listed(top_terms, usize::MAX))?;
    }
    Ok(())
}

/// Writes the size of the matrices that went to `folder`, and what was not read.
pub fn vectors(vectors: &Vectors, folder: &Path, mut out: impl Write) -> io::Result<()> {
    let (rows, columns) = (counted(vectors.ids.len(), "document"), counted(vectors.terms.len(), "term"));
    writeln!(out, "{rows} × {columns}, written to {}", printable(&folder.to_string_lossy()))?;
    notes(&vectors.remarks.notes, &mut out)?;
    skipped(&vectors.skipped, out)
}

/// The first column is aligned left and the others right, by their width on a screen.
fn table(rows: &[Vec<String>], out: &mut impl Write) -> io::Result<()> {
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect();
    for row in rows {
        let pad = |column: usize| " ".repeat(widths[column] - row[column].width());
        let rest: String = (1..row.len()).map(|column| format!("  {}{}", pad(column), row[column])).collect();
        writeln!(out, "{}", format!("{}{}{rest}", row[0], pad(0)).trim_end())?;
    }
    Ok(())
}

/// The text made printable, and no wider on a screen than `width`.
fn clip(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return text.into_owned();
    }
    let mut used = 1;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
