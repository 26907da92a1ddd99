//! Turns a finished k-means fit into the outcome.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::dataset::Ledger;
use crate::analysis::describe::{Contrast, typical_rows};
use crate::analysis::outcome::{Cluster, Outcome, Scores, Summary};
use crate::kmeans::scores::{Agreement, calinski_harabasz, silhouette};
use crate::kmeans::{self, Metric, Space, centers_of, members};
use crate::model::Features;
use crate::settings::Settings;

/// `numbers` gives each of the fit's clusters its public number.
pub(super) fn outcome(
    space: &impl Space,
    fit: &kmeans::Fit,
    numbers: &[u32],
    features: &Features,
    mut ledger: Ledger,
    settings: Settings,
) -> Outcome {
    let (run, unit) = (&fit.run, features.unit());
    place_documents(&mut ledger, run, numbers, unit);
    let document = |row: u32| &ledger.documents[ledger.sources[row as usize] as usize];
    let means = centers_of(space, &run.labels, numbers.len(), Metric::Euclidean);
    let contrast = Contrast::new(&means, space.width(), settings.top, |column| features.word(column));

    let describe = |(at, rows): (usize, Vec<u32>)| {
        let typical = typical_rows(space, &rows, &run.distances, |row| &document(row).headline);
        let mut label_counts = BTreeMap::new();
        rows.iter()
            .filter_map(|&row| document(row).label.as_deref())
            .for_each(|label| *label_counts.entry(label).or_default() += 1);
        Cluster {
            id: numbers[at],
            size: rows.len(),
            top_terms: contrast.top_terms(&means[at]),
            examples: typical.iter().map(|&row| document(row).id.clone()).collect(),
            headlines: typical.iter().map(|&row| document(row).headline.clone()).collect(),
            label_counts: label_counts.into_iter().map(|(label, count)| (label.to_owned(), count)).collect(),
            centroid: if let Features::Points(frame) = features {
                Some(frame.point(run.centers[at].centroid()))
            } else {
                None
            },
        }
    };
    let mut clusters: Vec<Cluster> =
        members(&run.labels, numbers.len()).into_par_iter().enumerate().map(describe).collect();
    clusters.sort_unstable_by_key(|cluster| cluster.id);

    let labelled =
        (0..).zip(&run.labels).filter_map(|(row, &cluster)| Some((cluster, document(row).label.as_deref()?)));
    let (agreement, (silhouette, silhouette_sampled)) = rayon::join(
        || Agreement::of(labelled),
        || silhouette(space, &run.labels, &means, settings.metric.unwrap_or(Metric::Cosine)),
    );
    let scores = Scores {
        purity: agreement.map(|scores| scores.purity),
        nmi: agreement.map(|scores| scores.nmi),
        ari: agreement.map(|scores| scores.ari),
        silhouette,
        silhouette_sampled,
        calinski_harabasz: calinski_harabasz(space, &run.labels, &means),
    };
    let vocabulary = features.vocabulary();
    let summary = Summary {
        input: features.kind(),
        documents: ledger.documents.len(),
        unassigned: ledger.documents.iter().filter(|document| document.cluster.is_none()).count(),
        duplicates: ledger.copies.len(),
        terms: space.width(),
        languages: vocabulary.map(|vocabulary| vocabulary.rules.languages.clone()).unwrap_or_default(),
        iterations: run.iterations,
        stop_reason: run.stop_reason,
        wcss: run.wcss * unit * unit,
    };
    Outcome {
        settings,
        summary,
        scores,
        clusters,
        tree: fit.tree.as_ref().map(|tree| contrast.tree(tree, numbers)),
        sweep: None,
        boilerplate: vocabulary.map(|vocabulary| vocabulary.boilerplate.clone()).unwrap_or_default(),
        documents: ledger.documents,
        skipped: ledger.skipped,
        remarks: ledger.remarks,
    }
}

fn place_documents(ledger: &mut Ledger, run: &kmeans::Run, numbers: &[u32], unit: f64) {
    for ((&source, &label), square) in ledger.sources.iter().zip(&run.labels).zip(&run.distances) {
        let document = &mut ledger.documents[source as usize];
        (document.cluster, document.distance) = (Some(numbers[label as usize]), Some(square.sqrt() * unit));
    }
    for &(copy, original) in &ledger.copies {
        let original = &ledger.documents[original as usize];
        let place = (original.cluster, original.distance, original.reason);
        let copy = &mut ledger.documents[copy as usize];
        (copy.cluster, copy.distance, copy.reason) = place;
    }
}
