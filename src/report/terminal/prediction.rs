//! A line for each predicted document, and the summary that closes them.

use std::io::{self, Write};

use super::lines::{LINE_WIDTH, clip, notes, skipped};
use super::stories;
use crate::analysis::{Assignment, Prediction, UNFAMILIAR};
use crate::model::Model;
use crate::report::wording::{counted, decimal, grouped, printable};

const NEW_TERMS: usize = 12;

/// Writes a line for each document, with tabs between id, cluster, distance, runner-up, headline, novelty, the
/// cluster's name, subtopic and story. What a document lacks is `-`.
pub fn assignments(documents: &[Assignment], model: &Model, mut out: impl Write) -> io::Result<()> {
    let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".to_owned());
    for document in documents {
        let [cluster, runner_up, subtopic] = [document.cluster, document.runner_up, document.subtopic]
            .map(|number| or_dash(number.map(|number| number.to_string())));
        let (distance, novelty) =
            (document.distance.map(decimal), document.novelty.map(|novelty| format!("{novelty:.3}")));
        let name = document.cluster.map_or("-", |cluster| &model.names()[cluster as usize]);
        let [id, headline, name, story] =
            [&document.id, &document.headline, name, document.story.as_deref().unwrap_or("-")].map(printable);
        let (distance, novelty) = (or_dash(distance), or_dash(novelty));
        writeln!(out, "{id}\t{cluster}\t{distance}\t{runner_up}\t{headline}\t{novelty}\t{name}\t{subtopic}\t{story}")?;
    }
    Ok(())
}

/// Writes what does not fit the model, the stories, and how many documents each cluster took.
pub fn prediction(prediction: &Prediction, model: &Model, mut out: impl Write) -> io::Result<()> {
    let Prediction { sizes, unassigned, unfamiliar, new_terms, .. } = prediction;
    let assigned: usize = sizes.iter().sum();
    writeln!(out, "{} assigned, {} unassigned", counted(assigned, "document"), grouped(*unassigned))?;
    notes(&prediction.remarks.notes, &mut out)?;
    if !new_terms.is_empty() {
        let terms = new_terms.iter().take(NEW_TERMS).map(|new| format!("{} ({})", new.term, grouped(new.documents)));
        writeln!(out, "New terms: {}", clip(&terms.collect::<Vec<_>>().join(", "), 2 * LINE_WIDTH))?;
    }
    if *unfamiliar > 0 {
        let share = 100.0 * *unfamiliar as f64 / (assigned + unassigned) as f64;
        writeln!(
            out,
            "Unlike any topic (novelty {UNFAMILIAR} or more): {} ({share:.0}%)",
            counted(*unfamiliar, "document")
        )?;
        for Assignment { id, headline, .. } in &prediction.most_novel {
            writeln!(out, "  - {}", clip(if headline.is_empty() { id } else { headline }, LINE_WIDTH - 4))?;
        }
    }
    writeln!(out)?;
    let names: Vec<&str> = model.names().iter().map(String::as_str).collect();
    if let Some(found) = &prediction.stories {
        stories::write(found, &names, &mut out)?;
    }
    for (cluster, (&size, name)) in sizes.iter().zip(names).enumerate().filter(|&(_, (&size, _))| size > 0) {
        writeln!(out, "Cluster {cluster}  {}  {}", counted(size, "document"), printable(name))?;
    }
    skipped(&prediction.skipped, out)
}
