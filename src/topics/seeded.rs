//! Starts from the user's own topics, and keeps each on its subject.

use std::time::Instant;

use hashbrown::HashMap;
use rayon::prelude::*;

use crate::error::Error;
use crate::features::TextVectorizer;
use crate::features::vocabulary::CounterState;
use crate::kmeans::{self, Adder, Center, NONE, Params, Run, Space, SparseRows, StopReason, centers_of};
use crate::settings::NamedTopic;
use crate::support::message::{Message, message};
use crate::support::progress::Progress;

/// How much of its anchor is added to a centroid. Without it, a small topic drifts to a large subject nearby.
const PULL: f64 = 0.5;

/// A cluster with this cosine to an anchor is on that topic's subject.
const SAME_SUBJECT: f64 = 0.6;

/// For each of the user's topics, the center of the rows that match its words best. Its size is 0 if none does.
pub(crate) struct Anchors {
    pub centers: Vec<Center>,
    pub warnings: Vec<Message>,
}

/// Rows, each after its heaviest phrase and its score, which is the lower the better it matches.
type Matches = Vec<(usize, f64, u32)>;

/// A word or phrase of a topic. A row matches it if it holds all its terms.
struct Phrase<'a> {
    text: &'a str,
    topic: usize,
    terms: usize,
}

impl Anchors {
    pub fn find(
        topics: &[NamedTopic],
        text: &TextVectorizer,
        rows: &SparseRows,
        params: &Params,
    ) -> Result<Self, Error> {
        let (counter, mut state) = (text.counter()?, CounterState::default());
        let (mut phrases, mut phrases_of) = (Vec::new(), HashMap::<u32, Vec<usize>>::new());
        for (topic, NamedTopic { words, .. }) in topics.iter().enumerate() {
            for text in words {
                let terms = counter.terms_of_phrase(&mut state, text);
                terms.iter().for_each(|&term| phrases_of.entry(term).or_default().push(phrases.len()));
                phrases.push(Phrase { text, topic, terms: terms.len() });
            }
        }

        // Each phrase that the row holds, with the mean weight of its terms there.
        let matches_of = |row: usize| -> Vec<(usize, f64)> {
            let held =
                |(term, weight)| phrases_of.get(&term).into_iter().flatten().map(move |&phrase| (phrase, weight));
            let mut held: Vec<(usize, f64)> = rows.entries(row).flat_map(held).collect();
            held.sort_by_key(|&(phrase, _)| phrase);
            let whole = held.chunk_by(|a, b| a.0 == b.0).filter(|terms| terms.len() == phrases[terms[0].0].terms);
            whole.map(|terms| (terms[0].0, terms.iter().map(|term| term.1).sum::<f64>() / terms.len() as f64)).collect()
        };
        let matches: Vec<_> = (0..rows.len()).into_par_iter().with_min_len(256).map(matches_of).collect();

        let mut is_found = vec![false; phrases.len()];
        let (mut best_matches, mut all_matches) = (vec![Vec::new(); topics.len()], vec![Vec::new(); topics.len()]);
        for (row, matches) in (0..).zip(&matches) {
            matches.iter().for_each(|&(phrase, _)| is_found[phrase] = true);
            let by_topic = matches.chunk_by(|a, b| phrases[a.0].topic == phrases[b.0].topic);
            let scores = by_topic.filter_map(|held| {
                let (heaviest, _) = *held.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
                Some((phrases[heaviest].topic, (heaviest, -held.iter().map(|one| one.1).sum::<f64>(), row)))
            });
            scores.clone().for_each(|(topic, found)| all_matches[topic].push(found));
            if let Some((topic, found)) = scores.min_by(|a, b| a.1.1.total_cmp(&b.1.1)) {
                best_matches[topic].push(found);
            }
        }
        // The better half for each phrase, so that a topic of two subjects keeps both.
        let anchor = |(best, all): (Matches, Matches)| {
            let mut matches = if best.is_empty() { all } else { best };
            matches.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let halves = matches.chunk_by(|a, b| a.0 == b.0).flat_map(|rows| &rows[..rows.len().div_ceil(2)]);
            let chosen: Vec<u32> = halves.map(|&(.., row)| row).collect();
            Center::of_rows(rows, &chosen, params.metric, &mut Adder::new(rows.width()))
        };
        let centers: Vec<Center> = best_matches.into_par_iter().zip(all_matches).map(anchor).collect();

        let warning = |(at, (NamedTopic { name, .. }, center)): (usize, (&NamedTopic, &Center))| {
            let lacking = phrases.iter().zip(&is_found).filter(|&(phrase, &found)| phrase.topic == at && !found);
            let lacking = lacking.map(|(phrase, _)| format!("{:?}", phrase.text)).collect::<Vec<_>>().join(", ");
            match center.size {
                0 => Some(message!(
                    "the topic {name:?} matches no article, and stays empty; the corpus's terms lack {lacking}"
                )),
                _ => {
                    (!lacking.is_empty()).then(|| message!("the corpus's terms lack {lacking}, of the topic {name:?}"))
                }
            }
        };
        let warnings = topics.iter().zip(&centers).enumerate().filter_map(warning).collect();
        Ok(Self { centers, warnings })
    }

    /// The clusters of an unguided fit, from the least like any anchor to the most, each with that cosine.
    fn by_likeness(&self, clusters: Vec<Center>, width: usize) -> Vec<(f64, Center)> {
        let likest = |cosines: Vec<f64>| cosines.into_iter().fold(0.0, f64::max);
        let mut ranked: Vec<_> =
            kmeans::cosines(&clusters, &self.centers, width).into_iter().map(likest).zip(clusters).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }

    /// The `wanted` clusters that are least like the user's topics or, with no number, all that are on other subjects.
    pub fn others(&self, clusters: Vec<Center>, wanted: Option<usize>, width: usize) -> Vec<Center> {
        let ranked = self.by_likeness(clusters, width);
        let matched = self.centers.iter().filter(|center| center.size > 0).count();
        let apart = ranked.iter().filter(|(likeness, _)| *likeness < SAME_SUBJECT).count();
        // One topic alone would take every article.
        let wanted = wanted.unwrap_or(apart.max(2usize.saturating_sub(matched)));
        ranked.into_iter().take(wanted).map(|(_, center)| center).collect()
    }

    /// A few words say little of a broad topic, so its anchor also learns from the rows that it draws from the `start`.
    /// One under half the mean size stays as it is, since the polish would fill it with its neighbours' rows.
    fn broadened(
        &self,
        rows: &SparseRows,
        start: &[Center],
        params: &Params,
        progress: &Progress,
    ) -> Result<Vec<Center>, Error> {
        let (k, drawn) = (start.len(), rows.assign(&rows.index_all(start)));
        let sizes: Vec<usize> = kmeans::members(&drawn, k).iter().map(Vec::len).collect();
        let labels = kmeans::voted::polished(rows, drawn, k, params.seed, progress)?;
        let mut adder = Adder::new(rows.width());
        let broaden = |((anchor, mean), size): ((&Center, Center), usize)| {
            if 2 * size * k >= rows.len() && mean.size > 0 { pulled(&mean, anchor, &mut adder) } else { anchor.clone() }
        };
        Ok(self.centers.iter().zip(centers_of(rows, &labels, k, params.metric)).zip(sizes).map(broaden).collect())
    }

    /// k-means from the anchors and `others`, in that order, with each of the first pulled back towards its anchor.
    pub fn fit(
        &self,
        rows: &SparseRows,
        others: Vec<Center>,
        params: &Params,
        progress: &Progress,
    ) -> Result<kmeans::Fit, Error> {
        let (clock, rules) = (Instant::now(), params.stopping);
        let mut centers: Vec<Center> = self.centers.iter().cloned().chain(others).collect();
        if centers.iter().all(|center| center.size == 0) {
            return Err(Error::NoTopicMatches);
        }
        let anchors = self.broadened(rows, &centers, params, progress)?;
        centers[..anchors.len()].clone_from_slice(&anchors);
        let start_time = clock.elapsed();
        let (mut before, mut earlier_wcss, mut movement) = (vec![NONE; rows.len()], f64::INFINITY, f64::INFINITY);
        for iterations in 1.. {
            let index = rows.index_all(&centers);
            let labels = rows.assign(&index);
            let distances = rows.own_distances(&index, &labels);
            let wcss: f64 = distances.iter().sum();
            // The pull can raise WCSS, so it is its change that must be small.
            let stop_reason = [
                (labels == before, StopReason::Stable),
                ((earlier_wcss - wcss).abs() < rules.wcss_tol * wcss, StopReason::Wcss),
                (movement < rules.move_tol * (wcss / rows.len() as f64).min(1.0), StopReason::Movement),
                (iterations > rules.max_iter, StopReason::MaxIter),
            ];
            if let Some((_, stop_reason)) = stop_reason.into_iter().find(|&(holds, _)| holds) {
                let run =
                    Run { labels, centers, distances, wcss, iterations: iterations.min(rules.max_iter), stop_reason };
                return Ok(kmeans::Fit { run, tree: None, start_time });
            }
            let means = centers_of(rows, &labels, centers.len(), params.metric).into_par_iter().zip(&mut centers);
            let update = |adder: &mut Adder, (at, (mean, center)): (usize, (Center, &mut Center))| {
                if mean.size == 0 {
                    return 0.0;
                }
                let next = anchors.get(at).map(|anchor| pulled(&mean, anchor, adder)).unwrap_or(mean);
                adder.add(next.centroid(), 1.0);
                adder.add(std::mem::replace(center, next).centroid(), -1.0);
                adder.drain().values.iter().map(|shift| shift * shift).sum()
            };
            movement =
                means.enumerate().map_init(|| Adder::new(rows.width()), update).collect::<Vec<f64>>().iter().sum();
            (before, earlier_wcss) = (labels, wcss);
            progress.advance(1)?;
        }
        unreachable!("the iteration limit ends the loop")
    }
}

/// The anchor is brought to the length of the cluster's sum, so that it pulls alike on large and small ones.
fn pulled(mean: &Center, anchor: &Center, adder: &mut Adder) -> Center {
    adder.add(mean.sum.entries(), 1.0 / (1.0 + PULL));
    adder.add(anchor.sum.entries(), PULL / (1.0 + PULL) * (mean.square / anchor.square).sqrt());
    Center::new(adder.drain(), mean.size, mean.metric)
}
