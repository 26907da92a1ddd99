//! The report of a fit.

use std::io::{self, Write};

use super::lines::{by_reason, clip, list, notes, skipped, table};
use super::{stories, sweep, topics};
use crate::analysis::{Cluster, Outcome, TreeNode};
use crate::input::InputKind;
use crate::report::wording::{counted, decimal, grouped, listed, stop_reason};

const LABEL_WIDTH: usize = 24;
/// Past this many clusters or labels, no screen holds their table.
const LARGEST_TABLE: usize = 30;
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
        writeln!(out, "{}", sweep::choice(runs))?;
        let own = outcome.settings.topics.len();
        if own > 0 {
            let (given, others) = (counted(own, "topic"), clusters.len() - own);
            writeln!(out, "Of those, {others} on other subjects joined the {given} that you gave.")?;
        }
    }
    topics::changes(outcome, &mut out)?;
    writeln!(out)?;
    if let Some(found) = &outcome.stories {
        stories::write(found, &clusters.iter().map(|cluster| cluster.name.as_str()).collect::<Vec<_>>(), &mut out)?;
    }
    topics::write(outcome, noun, &mut out)?;
    if let Some(tree) = &outcome.tree {
        splits(tree, &mut out)?;
    }
    label_table(clusters, &mut out)?;
    scores(outcome, &mut out)?;
    left_out(outcome, &mut out)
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
        let labelled: usize = outcome.clusters.iter().flat_map(|cluster| cluster.label_counts.values()).sum();
        let all: usize = outcome.clusters.iter().map(|cluster| cluster.size).sum();
        let part = if labelled < all {
            format!("   (of the {} labelled, out of {})", grouped(labelled), grouped(all))
        } else {
            String::new()
        };
        writeln!(out, "Purity {purity:.3}   NMI {nmi:.3}   ARI {ari:.3}{part}")?;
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
