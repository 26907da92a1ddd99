//! Stories: the articles that report one event.
//!
//! Articles merge, closest first, in a few passes at falling thresholds. Each pass weighs the terms again and
//! finds neighbours again, both by the groups that the last one left.

mod closeness;
mod describe;
mod group;
mod merge;
mod partition;
mod vectors;

use describe::Describer;
pub use describe::Story;
use merge::Pass;
use partition::Partition;
use vectors::Vectors;

use crate::features::Documents;
use crate::features::vocabulary::AllTerms;
use crate::settings::Settings;
use crate::support::ids::TopicId;
use crate::support::progress::{Cancelled, Progress};

const DEFAULT_SIMILARITY: f64 = 0.245;

/// Each pass's threshold, as a share of the way from the last one's to 1.
const PASSES: [f32; 3] = [0.2, 0.08, 0.0];

pub(crate) struct Stories {
    /// Those of two or more articles, largest first.
    pub list: Vec<Story>,
    /// For each document, its story's place in the list.
    pub of_documents: Vec<Option<u32>>,
}

/// `topics` has an entry for each document.
pub(crate) fn find(
    terms: &AllTerms,
    documents: &Documents,
    topics: &[Option<TopicId>],
    settings: &Settings,
    progress: &Progress,
) -> Result<Stories, Cancelled> {
    progress.begin("finding stories", Some(PASSES.len()));
    let similarity = settings.story_similarity.unwrap_or(DEFAULT_SIMILARITY) as f32;
    let longest_gap = settings.story_days;
    let mut partition = Partition::new(terms, documents, longest_gap);
    for strictness in PASSES {
        let vectors = &Vectors::new(&terms.counts, &partition.groups);
        let threshold = similarity + (1.0 - similarity) * strictness;
        let hosts = Pass { vectors, threshold, longest_gap, progress }.run(&mut partition.groups)?;
        partition.renumber(&hosts);
        progress.advance(1)?;
    }

    let vectors = &Vectors::new(&terms.counts, &partition.groups);
    let described = Describer::new(terms, vectors, documents, topics).describe_all(partition.stories(terms));
    let mut of_documents = vec![None; topics.len()];
    for (place, (_, members)) in (0..).zip(&described) {
        members.iter().for_each(|member| of_documents[member.document as usize] = Some(place));
    }
    Ok(Stories { list: described.into_iter().map(|(story, _)| story).collect(), of_documents })
}
