//! What the page says of the fit as a whole: the facts under its title, the scores and the footer.

use super::facets::Facets;
use crate::analysis::Outcome;
use crate::input::InputKind;
use crate::report::chart::Chart;
use crate::report::wording::{decimal, stop_reason};

pub(super) struct Score<'a> {
    pub name: &'a str,
    pub value: String,
    pub meaning: &'a str,
}

pub(super) fn facts(chart: &Chart, facets: &Facets) -> Vec<String> {
    let (Outcome { summary, documents, .. }, words) = (chart.outcome, &chart.words);
    // Stray dates, which are in no period, would stretch the span.
    let dates = documents.iter().filter_map(|document| document.date).filter(|&date| facets.period(date).is_some());
    let days = dates.map(|date| date.whole_day());
    let span = days.clone().min().zip(days.max()).map(|(first, last)| match first == last {
        true => first.to_string(),
        false => words.fill("span", &[&first.to_string(), &last.to_string()]),
    });
    let counts = [
        ("sources", facets.sources.distinct),
        ("withoutTopic", summary.unassigned),
        ("foldedCopies", summary.duplicates),
    ];
    let counts = counts.into_iter().filter(|&(_, count)| count > 0).map(|(key, count)| words.count(key, count));
    span.into_iter().chain(counts).collect()
}

/// Those that are defined.
pub(super) fn scores<'a>(chart: &'a Chart) -> Vec<Score<'a>> {
    let (Outcome { scores, summary, .. }, words) = (chart.outcome, &chart.words);
    let share = |score: Option<f64>| score.map(|score| format!("{score:.3}"));
    let silhouette = if scores.silhouette_sampled { "sampledSilhouette" } else { "silhouette" };
    let expected = if summary.input == InputKind::Points { "silhouetteOfPoints" } else { "silhouetteOfText" };
    let all = [
        (words.get("purity"), share(scores.purity), "purityMeans"),
        ("NMI", share(scores.nmi), "nmiMeans"),
        ("ARI", share(scores.ari), "ariMeans"),
        (words.get(silhouette), share(scores.silhouette), expected),
        ("Calinski–Harabasz", scores.calinski_harabasz.map(|ratio| format!("{ratio:.2}")), "ratioMeans"),
        ("WCSS", Some(decimal(summary.wcss)), "wcssMeans"),
    ];
    all.into_iter()
        .filter_map(|(name, value, key)| Some(Score { name, value: value?, meaning: words.get(key) }))
        .collect()
}

pub(super) fn footer(chart: &Chart) -> String {
    let (Outcome { summary, settings, sweep, .. }, words) = (chart.outcome, &chart.words);
    let columns = words.count(if summary.input == InputKind::Points { "columns" } else { "terms" }, summary.terms);
    let made = words.fill("madeBy", &[&columns, &settings.seed.to_string()]);
    let chosen = if sweep.is_some() { words.get("sweptK") } else { "" };
    let stopped = words.count("stopped", summary.iterations);
    match words.language {
        "en" => format!("{made} {chosen} {stopped}: {}.", stop_reason(summary.stop_reason)),
        _ => format!("{made}{chosen}{stopped}。"),
    }
}
