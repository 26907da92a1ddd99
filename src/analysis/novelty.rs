//! What a model has not seen: in one article, and in the terms of a batch.

use crate::features::TextVectorizer;
use crate::features::tfidf::Weighting;
use crate::features::vocabulary::CounterState;
use crate::settings::Norm;
use crate::topics::{Placement, Topics};

/// From this novelty on, an article is under a third as close to its topic as the articles of the fit were.
pub const UNFAMILIAR: f64 = 0.8;

/// A new term is in at least this many articles, and this many times as common as in the model.
const FEWEST_DOCUMENTS: u32 = 3;
const LEAST_RISE: f64 = 4.0;
const MOST_NEW_TERMS: usize = 30;

/// How close a model's own articles lie to their topics.
pub(crate) struct Familiarity {
    usual_cosine: f64,
}

impl Familiarity {
    pub fn of(topics: &Topics, weighting: &Weighting) -> Self {
        /// About what news has, for rows whose lengths a model does not keep.
        const USUAL_COSINE: f64 = 0.2;
        // For n unit rows with the sum S, the cosines of each with the sum of the others add up to about (‖S‖² − n) ÷ ‖S‖.
        let filled = topics.centers.iter().filter(|center| center.square > 0.0);
        let cosines: f64 =
            filled.map(|center| (center.square - center.size as f64).max(0.0) / center.square.sqrt()).sum();
        let mean = cosines / topics.centers.iter().map(|center| center.size as f64).sum::<f64>();
        Self { usual_cosine: if weighting.norm == Norm::L2 && mean > 0.01 { mean } else { USUAL_COSINE } }
    }

    /// 1 for an article that shares no term with any topic, and halved by each usual cosine that it has with its own.
    /// Its unknown terms count in its length, which `known_share` says.
    pub fn novelty(&self, placement: &Placement, known_share: f64) -> f64 {
        libm::exp2(-(placement.cosine * known_share).max(0.0) / self.usual_cosine)
    }
}

/// A term that is far commoner in some new articles than in the model.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct NewTerm {
    /// Its commonest word.
    pub term: String,
    /// How many of the articles hold it.
    pub documents: usize,
}

/// The most striking first. `states` have counted so many `documents`.
pub(crate) fn new_terms(text: &TextVectorizer, states: &[CounterState], documents: usize) -> Vec<NewTerm> {
    let (Ok(counter), weighting) = (text.counter(), &text.weighting) else { return Vec::new() };
    let seen = counter.seen_terms(states, FEWEST_DOCUMENTS);
    // One of so many terms would pass this by chance about once in twenty batches.
    let least_surprise = libm::log(20.0 * seen.len() as f64);
    // A term that the model lacks was just too rare to be kept, at the most.
    let rare = weighting.frequencies.iter().min().map_or(0, |least| least.saturating_sub(1));
    let (now, then) = (documents as f64, weighting.documents as f64);
    let mut surprising = Vec::new();
    for term in seen {
        let (count, before) =
            (f64::from(term.documents), term.column.map_or(rare, |at| weighting.frequencies[at as usize]));
        let before = f64::from(before).max(0.5);
        // The log of the likelihood ratio between a rate for each of the two, and one rate for both.
        let rate = (count + before) / (now + then);
        let surprise = count * libm::log(count / now / rate) + before * libm::log(before / then / rate);
        if count / now >= LEAST_RISE * before / then && surprise >= least_surprise {
            let word = match term.column {
                Some(column) => text.vocabulary.words.get(column as usize).to_owned(),
                None if term.word.contains(char::is_lowercase) => term.word.to_lowercase(),
                None => term.word.to_owned(),
            };
            surprising.push((surprise, NewTerm { term: word, documents: term.documents as usize }));
        }
    }
    surprising.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.term.cmp(&b.1.term)));
    surprising.into_iter().take(MOST_NEW_TERMS).map(|(_, term)| term).collect()
}
