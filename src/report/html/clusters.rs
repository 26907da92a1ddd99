//! A card for each cluster, and the splits that led to them.

use std::io::{self, Write};

use super::{LABEL_EMS, LINE_EMS, heading, section};
use crate::analysis::{Cluster, TreeNode};
use crate::input::InputKind;
use crate::report::chart::{Chart, Escaped, fitted, gist};
use crate::report::wording::{counted, decimal, grouped, listed};

/// The cards after these are folded away.
const OPEN_CARDS: usize = 24;
const MOST_BARS: usize = 20;

/// Each split nests two elements, and browsers flatten what lies more than 512 deep.
const MOST_SPLITS: usize = 200;

pub(super) fn cards(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let (noun, row) = chart.nouns;
    let guide = match chart.outcome.summary.input {
        InputKind::Points => String::new(),
        _ => format!("Bars show the terms that set a {noun} apart. Below them are its most typical {row}s."),
    };
    section(out, "clusters", &heading(noun), &guide)?;
    writeln!(out, r#"<div class="cards">"#)?;
    let (shown, total) = (chart.clusters().len(), chart.outcome.clusters.iter().map(|cluster| cluster.size).sum());
    for (region, (cluster, colour)) in chart.clusters().enumerate() {
        if region == OPEN_CARDS {
            let more = counted(shown - OPEN_CARDS, &format!("smaller {noun}"));
            writeln!(out, r#"</div><details><summary lang="en">{more}</summary><div class="cards">"#)?;
        }
        writeln!(out, r#"<article class="card" style="--colour:{colour}">"#)?;
        card(chart, cluster, total, out)?;
        write!(out, r#"<button class="scripted" lang="en" data-list="{region}" aria-label="List its {row}s:"#)?;
        writeln!(out, r#" {noun} {}">List its {row}s</button></article>"#, cluster.id)?;
    }
    writeln!(out, "</div>{}</section>", if shown > OPEN_CARDS { "</details>" } else { "" })
}

fn card(chart: &Chart, cluster: &Cluster, total: usize, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, r#"<h3><b class="badge">{}</b><span>{}</span></h3>"#, cluster.id, Escaped(gist(cluster, 3)))?;
    let share = 100.0 * cluster.size as f64 / total as f64;
    write!(out, r#"<p class="facts">{} ({share:.0}%)"#, counted(cluster.size, chart.nouns.1))?;
    if let Some((label, share)) = cluster.main_label() {
        write!(out, " · {:.0}% labelled <b><bdi>{}</bdi></b>", 100.0 * share, Escaped(fitted(label, LABEL_EMS)))?;
    }
    writeln!(out, "</p>")?;
    if let Some(strongest) = cluster.top_terms.first() {
        write!(out, r#"<ol class="bars">"#)?;
        for top in cluster.top_terms.iter().take(MOST_BARS) {
            let (weight, length) = (decimal(top.weight), 100.0 * top.weight / strongest.weight);
            write!(
                out,
                r#"<li title="{weight}"><span>{}</span><i style="width:{length:.0}%"></i></li>"#,
                Escaped(&top.term)
            )?;
        }
        writeln!(out, "</ol>")?;
    }
    write!(out, r#"<ul class="examples">"#)?;
    for (headline, id) in cluster.headlines.iter().zip(&cluster.examples) {
        let id = fitted(id, LINE_EMS);
        let text = if headline.is_empty() { &format!("{} {id}", chart.nouns.1) } else { headline };
        write!(out, r#"<li title="{}"><span dir="auto">{}</span></li>"#, Escaped(&id), Escaped(text))?;
    }
    writeln!(out, "</ul>")
}

pub(super) fn tree(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let Some(tree) = &chart.outcome.tree else { return Ok(()) };
    let mut guide = format!("How the {}s were divided, one group in two at a time.", chart.nouns.1);
    if tree.len() / 2 > MOST_SPLITS {
        guide += &format!(" These are the first {MOST_SPLITS} of {}.", counted(tree.len() / 2, "split"));
    }
    section(out, "tree", "Splits", &guide)?;
    writeln!(out, r#"<div class="scroller" tabindex="0" role="group" aria-label="Splits"><ul class="tree">"#)?;
    branch(chart, tree, 0, out)?;
    writeln!(out, "</ul></div></section>")
}

fn branch(chart: &Chart, tree: &[TreeNode], id: usize, out: &mut impl Write) -> io::Result<()> {
    let node = &tree[id];
    write!(out, "<li><p>")?;
    if let Some((cluster, colour)) = chart.clusters().find(|(cluster, _)| Some(cluster.id) == node.cluster) {
        write!(out, r#"<b class="badge" style="--colour:{colour}">{}</b> "#, cluster.id)?;
    }
    let terms = if id == 0 { format!("All {}s", chart.nouns.1) } else { listed(&node.top_terms, 5) };
    write!(out, "<bdi>{}</bdi> <small>{}</small></p>", Escaped(terms), grouped(node.size))?;
    if node.children.first().is_some_and(|&child| child < 2 * MOST_SPLITS) {
        write!(out, "<ul>")?;
        node.children.iter().try_for_each(|&child| branch(chart, tree, child, out))?;
        write!(out, "</ul>")?;
    }
    writeln!(out, "</li>")
}
