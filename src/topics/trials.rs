//! Quick fits of a sample at several k, and their scores.

use rand::SeedableRng;
use rayon::prelude::*;
use serde::Serialize;

use super::modularity::Graph;
use crate::kmeans::scores::{calinski_harabasz, silhouette};
use crate::kmeans::{self, KMeansError, Metric, Params, Random, Run, Space, centers_of, distinct, draw};
use crate::support::progress::Progress;

/// The rows that trials see, unless k calls for more.
pub(super) const SAMPLE_ROWS: usize = 6_000;
const ROWS_PER_CLUSTER: usize = 20;

/// The scores of one k.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SweepRun {
    /// The number of clusters.
    pub k: usize,
    /// See [`Summary::wcss`](crate::Summary::wcss).
    pub wcss: f64,
    /// See [`Scores`](crate::Scores).
    pub silhouette: Option<f64>,
    /// See [`Scores`](crate::Scores).
    pub silhouette_sampled: bool,
    /// See [`Scores`](crate::Scores).
    pub calinski_harabasz: Option<f64>,
    /// How well runs from other starts find the same clusters: the better half's mean adjusted mutual information.
    pub stability: f64,
    /// How much more of each document's nearest neighbours share its cluster than would by chance. Text only.
    pub modularity: Option<f64>,
}

impl SweepRun {
    pub(super) fn of(space: &impl Space, run: &Run, metric: Metric, stability: f64, modularity: Option<f64>) -> Self {
        let k = run.centers.len();
        let means = centers_of(space, &run.labels, k, Metric::Euclidean);
        let (silhouette, silhouette_sampled) = silhouette(space, &run.labels, &means, metric);
        let calinski_harabasz = calinski_harabasz(space, &run.labels, &means);
        Self { k, wcss: run.wcss, silhouette, silhouette_sampled, calinski_harabasz, stability, modularity }
    }
}

pub(super) struct Trials<'a, S> {
    sample: S,
    graph: Option<Graph>,
    /// The rows that the sample was drawn from.
    population: usize,
    params: Params,
    progress: &'a Progress,
    /// By rising k.
    pub runs: Vec<SweepRun>,
}

impl<'a, S: Space> Trials<'a, S> {
    /// Draws about `rows` rows, or what `params.k` needs.
    pub fn new(space: &S, rows: usize, params: Params, progress: &'a Progress) -> Result<Self, KMeansError> {
        let rows = rows.max(params.k.saturating_mul(ROWS_PER_CLUSTER));
        let mut rows = draw(space.len(), rows, &mut Random::seed_from_u64(params.seed));
        if distinct(space, rows.iter().copied()).take(params.k).count() < params.k {
            rows = (0..space.len() as u32).collect();
        }
        if space.as_text().is_some() {
            // Copies would be each other's neighbours, and pass for a topic.
            rows = distinct(space, rows.into_iter()).collect();
        }
        let sample = space.subset(&rows);
        let graph = sample.as_text().map(|text| Graph::new(text, progress)).transpose()?;
        Ok(Self { sample, graph, population: space.len(), params, progress, runs: Vec::new() })
    }

    pub fn sample_rows(&self) -> usize {
        self.sample.len()
    }

    /// The largest k up to `most` that can be tried.
    pub fn limit(&self, most: usize) -> usize {
        distinct(&self.sample, 0..self.sample.len() as u32).take(most).count()
    }

    /// Adds a run for each of `ks`, which are new.
    pub fn fit(&mut self, ks: &[usize]) -> Result<(), KMeansError> {
        let runs = ks.par_iter().with_max_len(1).map(|&k| self.score(k)).collect::<Result<Vec<_>, _>>()?;
        self.runs.extend(runs);
        self.runs.sort_by_key(|run| run.k);
        Ok(())
    }

    fn score(&self, k: usize) -> Result<SweepRun, KMeansError> {
        let (run, stability) = kmeans::trial(&self.sample, &Params { k, ..self.params }, self.progress)?;
        let modularity = self.graph.as_ref().map(|graph| graph.modularity(&run.labels, k));
        let mut scores = SweepRun::of(&self.sample, &run, self.params.metric, stability, modularity);
        scores.wcss *= self.population as f64 / self.sample.len() as f64;
        scores.silhouette_sampled |= self.sample.len() < self.population;
        Ok(scores)
    }
}
