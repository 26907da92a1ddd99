//! What a model has not seen: in one article, and in the terms of a batch.

use crate::features::TextVectorizer;
use crate::features::tfidf::Weighting;
use crate::features::vocabulary::{CounterState, Filter};
use crate::kmeans::{Center, Space};
use crate::settings::{Norm, Settings};
use crate::topics::{Placement, Topics};

/// From this novelty on, an article leans towards its topic under a third as much as the articles of the fit did.
pub const UNFAMILIAR: f64 = 0.8;

/// A new term is in at least this many articles, and this many times as common as in the model.
const FEWEST_DOCUMENTS: u32 = 3;
const LEAST_RISE: f64 = 4.0;
const MOST_NEW_TERMS: usize = 30;

/// An article's *lead* is its cosine with its own topic less its mean cosine with the others, so that words which all
/// news shares count for nothing. This holds the leads of a model's own articles.
pub(crate) struct Familiarity {
    /// The centroids at length 1, added up: one product with it gives the sum of a row's cosines.
    directions: Vec<f64>,
    other_topics: f64,
    /// By topic.
    usual_leads: Vec<f64>,
}

impl Familiarity {
    pub fn of(topics: &Topics, weighting: &Weighting) -> Self {
        /// About what news has, for rows whose lengths a model does not keep.
        const USUAL_LEAD: f64 = 0.15;
        let filled = || topics.centers.iter().filter(|center| center.square > 0.0);
        let mut directions = vec![0.0; weighting.idf.len()];
        for center in filled() {
            let length = center.square.sqrt();
            center.sum.entries().for_each(|(column, sum)| directions[column as usize] += sum / length);
        }
        let other_topics = filled().count().saturating_sub(1).max(1) as f64;
        let summed_leads = |center: &Center| {
            let length = center.square.sqrt().max(f64::MIN_POSITIVE);
            // For n unit rows with the sum S, the cosines of each with the sum of the rest add up to about (‖S‖² − n) ÷ ‖S‖.
            let own = (center.square - center.size as f64).max(0.0) / length;
            (own - (product(center.sum.entries(), &directions) - length) / other_topics).max(0.0)
        };
        let leads: Vec<f64> = topics.centers.iter().map(summed_leads).collect();
        let mean = leads.iter().sum::<f64>() / topics.centers.iter().map(|center| center.size as f64).sum::<f64>();
        // A tight topic expects more of an article than a loose one. The geometric mean keeps a small one from going far astray.
        let usual_lead = |place: usize| match weighting.norm {
            Norm::L2 if mean > 0.01 => {
                (mean * (leads[place] / topics.centers[place].size.max(1) as f64).max(mean / 4.0)).sqrt()
            }
            _ => USUAL_LEAD,
        };
        let usual_leads = topics.places().into_iter().map(usual_lead).collect();
        Self { directions, other_topics, usual_leads }
    }

    /// 1 for an article that is no nearer one topic than the others, and halved by each usual lead that it has.
    /// Its unknown terms count in its length, which `known_share` says.
    pub fn novelty(&self, rows: &impl Space, row: usize, placement: &Placement, known_share: f64) -> f64 {
        let cosines = product(rows.entries(row), &self.directions) / rows.square(row).sqrt().max(f64::MIN_POSITIVE);
        let lead = placement.cosine - (cosines - placement.cosine) / self.other_topics;
        libm::exp2(-(lead * known_share).max(0.0) / self.usual_leads[placement.topic])
    }
}

fn product(sparse: impl Iterator<Item = (u32, f64)>, dense: &[f64]) -> f64 {
    sparse.map(|(column, value)| value * dense[column as usize]).sum()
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

/// The most striking first. `states` have counted so many `documents`, and `settings` are the model's.
pub(crate) fn new_terms(
    text: &TextVectorizer,
    settings: &Settings,
    states: &[CounterState],
    documents: usize,
) -> Vec<NewTerm> {
    let (Ok(counter), weighting) = (text.counter(), &text.weighting) else { return Vec::new() };
    let seen = counter.seen_terms(states, FEWEST_DOCUMENTS);
    // One of so many terms would pass this by chance about once in twenty batches.
    let least_surprise = libm::log(20.0 * seen.len() as f64);
    // A term that the model lacks was just too rare to be kept, at the most, unless it was too common.
    let filter = Filter::new(settings);
    let rare = (1..=weighting.documents as u32)
        .take_while(|&count| filter.is_rare(count, weighting.documents))
        .last()
        .unwrap_or(0);
    let limit = filter.max_df.share_of(weighting.documents);
    let may_be_common = |count: f64| limit < 1.0 && count / documents as f64 > 0.75 * limit;
    let (now, then) = (documents as f64, weighting.documents as f64);
    let mut surprising = Vec::new();
    for term in seen.into_iter().filter(|term| term.column.is_some() || !may_be_common(term.documents.into())) {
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
