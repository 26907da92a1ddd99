//! The middle of a fit: settles k, runs k-means from the job's start, and numbers the topics.

use super::job::{Job, Start, in_input_units};
use crate::analysis::{self, GivenNames, GoneTopic};
use crate::error::Error;
use crate::features::{Dataset, Vectorizer};
use crate::kmeans::{self, Center, NONE, Params, Space, StopReason, Tree};
use crate::model::Model;
use crate::settings::{Settings, SettingsError};
use crate::support::ids::{DocId, TopicId};
use crate::support::memory;
use crate::support::message::{Message, Setting, message};
use crate::topics::refit::Heir;
use crate::topics::seeded::Anchors;
use crate::topics::{self, Sweep, Topics, refit, subtopics};

pub(super) struct Found {
    pub topics: Topics,
    pub names: GivenNames,
    /// After a refit: for each topic, whether it is new; and the topics that ended.
    pub changes: Option<(Vec<bool>, Vec<GoneTopic>)>,
    pub tree: Option<Tree>,
    pub sweep: Option<Sweep>,
    pub iterations: usize,
    pub stop_reason: StopReason,
    pub wcss: f64,
    pub warnings: Vec<Message>,
}

impl Job<'_> {
    /// `space` is the dataset's rows. The settings get the k and the restarts that were used.
    pub(super) fn find_topics(
        &mut self,
        space: &impl Space,
        dataset: &Dataset,
        settings: &mut Settings,
    ) -> Result<Found, Error> {
        let (given_k, mut sweep, mut labels) = (self.given_k(settings)?, None, None);
        let earlier_k = if let Start::Model(model) = self.start { model.k() } else { 0 };
        let k = match given_k {
            Some(k) => k,
            None => {
                self.progress.begin("choosing k", None);
                let least = settings.merge_to.unwrap_or(2).max(settings.topics.len()).max(earlier_k);
                let params = Params { merge_to: None, ..settings.kmeans(least) };
                let choice = topics::choose_k(space, least, params, self.progress)?;
                // With too few rows for the earlier topics, the fit says so.
                let k = choice.suggested[0].max(earlier_k);
                sweep = Some(in_input_units(choice, dataset));
                self.watch.lap("sweep");
                k
            }
        };
        let params = settings.kmeans(k);
        // A k beyond the rows is for the fit to refuse, which says so more plainly.
        if k <= space.len() {
            memory::ensure(kmeans::memory_needed(space, &params), "this k", "choose a smaller k or fewer documents")?;
        }

        self.progress.begin("clustering", None);
        let (mut earlier, mut warnings) = (None, Vec::new());
        match &self.start {
            Start::Fresh => {}
            Start::Clusters(clusters) => labels = Some(start_labels(clusters, dataset)?),
            Start::Model(model) => {
                earlier =
                    Some((*model, refit::carry(&model.topics, &model.vectorizer, &dataset.vectorizer, params.metric)?));
            }
        }
        let unguided = |labels| match &earlier {
            Some((_, old)) => refit::fit(space, old, &params, self.progress),
            None => kmeans::fit(space, &params, labels, self.progress),
        };
        let own = settings.topics.len();
        let fit = match space.as_text().zip(dataset.vectorizer.text()).filter(|_| own > 0) {
            None => unguided(labels)?,
            Some((rows, text)) => {
                let mut anchors = Anchors::find(&settings.topics, text, rows, &params)?;
                let wanted = (given_k.is_some() || earlier.is_some()).then(|| k - own);
                warnings.append(&mut anchors.warnings);
                let clusters = if wanted == Some(0) { Vec::new() } else { unguided(labels)?.run.centers };
                anchors.fit(rows, anchors.others(clusters, wanted, rows.width()), &params, self.progress)?
            }
        };
        self.watch.split_lap("start", fit.start_time, "kmeans");
        let kmeans::Fit { run, tree, .. } = fit;
        warnings.extend(settings.warning_for(run.stop_reason));
        (settings.k, settings.restarts) = (Some(if own > 0 { run.centers.len() } else { k }), Some(params.restarts));

        let members = kmeans::members(&run.labels, run.centers.len());
        let mut names = GivenNames::default();
        names.names.extend(settings.topics.iter().map(|topic| Some(topic.name.clone())));
        let (ids, changes) = match &earlier {
            Some((model, old)) => {
                let mut heirs = refit::inherit(&run, old, own, space);
                end_drifted(&mut heirs, &run.centers, model, &dataset.vectorizer);
                (heirs.iter().map(|heir| heir.id).collect(), Some(changes(model, &heirs, &mut names)))
            }
            None => {
                let others =
                    topics::ids_by_size(own as u32, members[own..].iter().map(|rows| (rows.len(), rows.first())));
                ((0..own as u32).map(TopicId).chain(others).collect(), None)
            }
        };
        let mut divided = None;
        if settings.subtopics {
            self.progress.begin("dividing", None);
            divided = Some(subtopics::divide(space, &members, &Params { merge_to: None, ..params }, self.progress)?);
            self.watch.lap("subtopics");
        }
        let kmeans::Run { centers, iterations, stop_reason, wcss, .. } = run;
        let topics = Topics::new(centers, ids, divided);
        Ok(Found { topics, names, changes, tree, sweep, iterations, stop_reason, wcss, warnings })
    }

    /// The settings' k or, if they leave it open, that of the given clusters.
    fn given_k(&self, settings: &Settings) -> Result<Option<usize>, Error> {
        let (clusters, left) = match &self.start {
            Start::Fresh => return Ok(settings.k),
            Start::Clusters(clusters) => {
                let rule = message!("a start gives the first clusters too; leave one out");
                SettingsError::unless(settings.topics.is_empty(), Setting::Topics, "given", rule)?;
                (distinct_clusters(clusters).len().max(1), settings.k)
            }
            Start::Model(model) => (model.k(), settings.merge_to.or(settings.k)),
        };
        match left {
            Some(k) if k < clusters => Err(Error::StartTooWide { clusters, k }),
            _ => Ok(settings.k.or(matches!(self.start, Start::Clusters(_)).then_some(clusters))),
        }
    }
}

/// Refit by refit, a topic can drift to another subject in steps that are each small. Its name shows where it began.
fn end_drifted(heirs: &mut [Heir], centers: &[Center], model: &Model, vectorizer: &Vectorizer) {
    const TERMS: usize = 30;
    if vectorizer.text().is_none() {
        return;
    }
    for (heir, terms) in heirs.iter_mut().zip(analysis::leading_terms(centers, vectorizer, TERMS)) {
        // The user's names need not be words of the articles.
        let is_own = |old: usize| old < model.settings().topics.len();
        heir.continues.take_if(|&mut old| !is_own(old) && !analysis::describes(&model.names()[old], &terms));
    }
}

/// For each topic whether it is new, and the model's topics that ended. Those that are kept get their old names.
fn changes(model: &Model, heirs: &[Heir], given: &mut GivenNames) -> (Vec<bool>, Vec<GoneTopic>) {
    let (mut is_new, mut has_ended) = (vec![true; heirs.len()], vec![true; model.k()]);
    given.names.resize(heirs.len(), None);
    for &Heir { id, continues } in heirs {
        // One of the user's topics goes by its name, however its articles have changed.
        let namesake = model.names().iter().position(|name| given.names[id].as_ref() == Some(name));
        let Some(old) = namesake.or(continues) else { continue };
        (is_new[id], has_ended[old]) = (false, false);
        if !given.names.iter().flatten().any(|other| *other == model.names()[old]) {
            given.names[id].get_or_insert_with(|| model.names()[old].clone());
        }
    }
    let ended = (0..).zip(model.names()).filter(|&(id, _)| has_ended[id as usize]);
    let gone: Vec<GoneTopic> = ended.map(|(id, name)| GoneTopic { id, name: name.clone() }).collect();
    given.retired = gone.iter().map(|topic| topic.name.clone()).collect();
    (is_new, gone)
}

fn distinct_clusters(clusters: &[Option<u32>]) -> Vec<u32> {
    clusters.iter().flatten().copied().collect::<std::collections::BTreeSet<u32>>().into_iter().collect()
}

/// A label for each row. The numbers given may start anywhere and have gaps.
fn start_labels(clusters: &[Option<u32>], dataset: &Dataset) -> Result<Vec<u32>, Error> {
    if clusters.len() != dataset.documents.len() {
        return Err(Error::Length { what: "the start", given: clusters.len(), documents: dataset.documents.len() });
    }
    let known = distinct_clusters(clusters);
    let label = |document: &DocId| {
        clusters[document.index()].map_or(NONE, |given| known.partition_point(|&other| other < given) as u32)
    };
    Ok(dataset.document_of.iter().map(label).collect())
}
