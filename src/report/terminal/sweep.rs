//! The comparison of several k.

use std::io::{self, Write};

use super::lines::table;
use crate::report::wording::decimal;
use crate::topics::{Sweep, SweepRun};

/// The line of a fit's report that says how k was chosen.
pub(super) fn choice(sweep: &Sweep) -> String {
    let Some(run) = sweep.runs.iter().find(|run| Some(&run.k) == sweep.suggested.first()) else {
        return "No k stands out.".to_owned();
    };
    let k = run.k;
    match (sweep.stands_out, sweep.runs.len()) {
        (_, 1) => format!("Chose k = {k}: there are too few distinct rows to compare others."),
        (false, tried) => format!("Chose k = {k}, the best of {tried} tried, but none divides the rows clearly."),
        (true, tried) => format!("Chose k = {k} of {tried} tried: {}.{}", reason(run), others(sweep)),
    }
}

fn reason(run: &SweepRun) -> String {
    match (run.modularity, run.silhouette) {
        (Some(modularity), _) => format!(
            "similar documents stay together (modularity {modularity:.2}) and other starts agree (stability {:.2})",
            run.stability
        ),
        (None, silhouette) => {
            format!("Calinski–Harabasz peaks there, and the clusters lie apart (silhouette {})", score(silhouette, 2))
        }
    }
}

/// The suggestions after the first.
fn others(sweep: &Sweep) -> String {
    let named = |k: &usize| format!("{k} ({})", if *k < sweep.suggested[0] { "coarser" } else { "finer" });
    let others: Vec<String> = sweep.suggested.iter().skip(1).map(named).collect();
    if others.is_empty() { String::new() } else { format!(" Also good: {}.", others.join(" and ")) }
}

fn score(score: Option<f64>, digits: usize) -> String {
    score.map_or("-".to_owned(), |score| format!("{score:.digits$}"))
}

/// Writes the scores of each k, and the suggestion.
pub fn sweep(sweep: &Sweep, mut out: impl Write) -> io::Result<()> {
    let mut header = vec!["k", "WCSS", "silhouette", "Calinski–Harabasz", "stability"];
    header.extend(sweep.runs.iter().any(|run| run.modularity.is_some()).then_some("modularity"));
    let mut rows = vec![header.into_iter().chain([""]).map(str::to_owned).collect()];
    for run in &sweep.runs {
        let sampled = if run.silhouette_sampled && run.silhouette.is_some() { " (sampled)" } else { "" };
        let mut row = vec![
            run.k.to_string(),
            decimal(run.wcss),
            score(run.silhouette, 3) + sampled,
            score(run.calinski_harabasz, 2),
            format!("{:.3}", run.stability),
        ];
        row.extend(run.modularity.map(|modularity| format!("{modularity:.3}")));
        row.push(if sweep.suggested.contains(&run.k) { "<" } else { "" }.to_owned());
        rows.push(row);
    }
    table(&rows, &mut out)?;
    match sweep.suggested.first() {
        None => writeln!(out, "\nNo k stands out."),
        Some(best) => writeln!(out, "\nSuggested k: {best}.{}", others(sweep)),
    }
}
