//! The comparison of several k.

use std::io::{self, Write};

use super::lines::table;
use crate::report::wording::decimal;
use crate::topics::Sweep;

/// The line of a fit's report that says how k was chosen.
pub(super) fn choice(sweep: &Sweep) -> String {
    format!("k was chosen by a sweep. {}", suggestion(sweep))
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
