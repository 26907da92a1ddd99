//! The coordinator's part: the start, the centroids, the stopping rules and the model.

use std::sync::Arc;

use super::piece::Piece;
use super::plan::Plan;
use super::sums::{Centroids, Farthest, Sums};
use crate::analysis::{GivenNames, Namer, Summary, describe_sums};
use crate::error::Error;
use crate::features::{Rows, TextSample, Vectorizer};
use crate::kmeans::{self, Adder, Center, Convergence, Metric, NONE, Params, Space, SparseRows, StopReason, masses};
use crate::model::Model;
use crate::settings::SettingsError;
use crate::support::counts::CountsBuilder;
use crate::support::ids::DocId;
use crate::support::message::{Message, Setting, message};
use crate::support::progress::Progress;
use crate::topics::{Topics, ids_by_size};

/// Of the sample's texts, so many of each topic are read for its name.
const TEXTS_FOR_A_NAME: usize = 60;

/// A run of k-means over rows that lie elsewhere.
///
/// Each round sends out [`Lloyd::centroids`], gives the merged moves to [`Lloyd::add`], and ends
/// with [`Lloyd::advance`].
pub struct Lloyd {
    plan: Plan,
    params: Params,
    centers: Vec<Center>,
    /// The sums with each row at its nearest centroid. Workers know nothing of refills.
    nearest: Option<Sums>,
    convergence: Option<Convergence>,
    /// A row for each document of the sample, and their texts.
    sample: (Rows, Arc<TextSample>),
}

/// A finished distributed fit.
#[non_exhaustive]
pub struct Fitted {
    /// The same kind of model as one machine fits.
    pub model: Model,
    /// Counts, and how the run ended.
    pub summary: Summary,
    /// The documents of each cluster, in the order of their numbers.
    pub sizes: Vec<usize>,
    /// What may need the user's attention.
    pub warnings: Vec<Message>,
}

impl Lloyd {
    /// Begins from the merged [`start_sums`](super::Rows::start_sums) if there are any, or else from
    /// a fit of the sample.
    pub fn new(mut plan: Plan, sample: &Piece, start: Option<&Sums>, progress: &Progress) -> Result<Self, Error> {
        let params = plan.settings.kmeans(plan.settings.k.unwrap_or(1));
        plan.settings.restarts = Some(params.restarts);
        let counted = plan.columns.rows(sample);
        let rows = plan.columns.weigh(&counted).without_zero_rows();
        if rows.len() == 0 {
            return Err(Error::NoWeight { documents: plan.documents, k: params.k });
        }
        let centers = match (start, params.merge_to) {
            (Some(sums), to) => {
                let rule =
                    message!("a distributed fit merges clusters only on its sample, and a given start skips that");
                SettingsError::unless(to.is_none(), Setting::MergeTo, to.unwrap_or(0), rule)?;
                kmeans::check(&rows, &params)?;
                sums.centers(params.metric)
            }
            (None, to) => {
                let labels = kmeans::fit(&rows, &params, None, progress)?.run.labels;
                Sums::of_moves(&rows, &vec![NONE; rows.len()], &labels, to.unwrap_or(params.k)).centers(params.metric)
            }
        };
        let sample = (Rows::Sparse(plan.columns.weigh(&counted)), Arc::clone(&sample.texts));
        Ok(Self { plan, params, centers, nearest: None, convergence: None, sample })
    }

    /// What the workers assign their rows to in this round.
    pub fn centroids(&self) -> Centroids {
        Centroids::new(&self.centers, self.params.metric)
    }

    /// Takes the round's [`moves`](super::Rows::moves), merged over the whole corpus. Returns how many
    /// of the [`farthest`](super::Rows::farthest) rows it needs, which is 0 unless a cluster is empty.
    pub fn add(&mut self, moves: &Sums) -> usize {
        let nearest = match &mut self.nearest {
            Some(nearest) => {
                nearest.add_moves(moves);
                nearest
            }
            first => first.insert(moves.clone()),
        };
        // Each cluster can hold back one row, its last.
        if nearest.sizes().contains(&0) { self.centers.len() } else { 0 }
    }

    /// Refills empty clusters, then either moves the centroids or ends the run.
    ///
    /// # Panics
    /// If nothing was ever given to [`Lloyd::add`].
    pub fn advance(&mut self, farthest: Option<&Farthest>) -> Option<Fitted> {
        let mut sums = self.nearest.clone().expect("a round adds its moves before it advances");
        let refilled = farthest.is_some_and(|farthest| self.refill(&mut sums, farthest));
        let (Params { stopping, metric, .. }, centers) = (self.params, &mut self.centers);
        let convergence = self.convergence.get_or_insert_with(|| {
            Convergence::new(stopping, metric, sums.rows, sums.total_square(), &masses(centers))
        });

        // The sums are exact, so they are the same as before only if no row has moved.
        let same = |(center, (sum, size)): (&Center, &(_, i64))| center.size == *size as usize && center.sum == *sum;
        let moved = !centers.iter().zip(&sums.clusters).all(same);
        if let Some(reason) = convergence.after_assignment(moved, refilled) {
            let iterations = convergence.iterations;
            return Some(self.finish(&sums, iterations, reason));
        }
        let (mut adder, mut movement) = (Adder::new(self.plan.columns.width()), 0.0);
        for (center, (sum, size)) in centers.iter_mut().zip(&sums.clusters) {
            adder.add(sum.entries(), 1.0);
            adder.add(center.sum.entries(), -1.0);
            movement += center.add(adder.drain(), *size as usize).movement;
        }
        convergence.after_update(&masses(centers), movement);
        None
    }

    /// Whether any cluster was refilled.
    fn refill(&self, sums: &mut Sums, farthest: &Farthest) -> bool {
        let mut rows = CountsBuilder::with_capacity(0);
        farthest.rows.iter().for_each(|row| rows.push_row(row.terms.iter().copied(), &row.weights));
        let rows = SparseRows::unweighted(rows.build(self.plan.columns.width()));

        let from: Vec<u32> = farthest.rows.iter().map(|row| row.cluster).collect();
        let mut to = from.clone();
        kmeans::refill(&rows, &rows.index_all(&self.centers), sums.sizes(), &mut to);
        sums.add_moves(&Sums::of_moves(&rows, &from, &to, self.centers.len()));
        from != to
    }

    /// For each center, the first of the sample's texts that it takes.
    fn sampled_texts(&self, topics: &Topics) -> Vec<Vec<&str>> {
        let ((rows, texts), places) = (&self.sample, topics.places());
        let mut groups = vec![Vec::new(); topics.len()];
        for (document, placement) in (0..).map(DocId).zip(topics.place(rows)) {
            let group = &mut groups[places[placement.topic]];
            if placement.cosine > 0.0 && group.len() < TEXTS_FOR_A_NAME {
                group.extend(texts.get(document));
            }
        }
        groups
    }

    fn finish(&self, sums: &Sums, iterations: usize, stop_reason: StopReason) -> Fitted {
        let Plan { settings, vocabulary, columns, documents } = &self.plan;
        let means = sums.centers(Metric::Euclidean);
        let vectorizer = Vectorizer::of_text(vocabulary.clone(), columns.weighting.clone(), Vec::new());
        let topics = Topics::new(self.centers.clone(), ids_by_size(0, means.iter().map(|mean| (mean.size, ()))), None);
        let (texts, mut namer) = (self.sampled_texts(&topics), Namer::new(GivenNames::default()));
        let clusters = describe_sums(&means, &texts, &vectorizer, &topics, &mut namer, settings);

        let explained: f64 = self.centers.iter().zip(&means).map(|(center, members)| explained(center, members)).sum();
        let summary =
            Summary::new(&vectorizer, *documents, iterations, stop_reason, (sums.total_square() - explained).max(0.0));
        let summary = Summary { unassigned: documents.saturating_sub(sums.rows), ..summary };
        let sizes = clusters.iter().map(|cluster| cluster.size).collect();
        let model = Model::new(settings.clone(), vectorizer, topics, &clusters);
        Fitted { model, summary, sizes, warnings: settings.warning_for(stop_reason).into_iter().collect() }
    }
}

/// Σ‖x‖² − Σ‖x − c‖² = 2c·S − n‖c‖², for n rows with the sum S, of which c need not be the centroid.
fn explained(center: &Center, members: &Center) -> f64 {
    let summed = |column| members.sum.columns.binary_search(&column).map_or(0.0, |at| members.sum.values[at]);
    center.centroid().map(|(column, value)| value * (2.0 * summed(column) - members.size as f64 * value)).sum()
}
