//! The parts that every format stores alike. They are frozen: no field has a default, and none may change.

use safetensors::tensor::SafeTensors;
use serde::{Deserialize, Serialize};

use crate::features::points::Frame;
use crate::features::tfidf::Weighting;
use crate::features::{Term, Vectorizer};
use crate::kmeans::{Algorithm, Center, Init, MergeBy, Metric, Split, Vector};
use crate::settings::{Frequency, Idf, Norm, Settings, Tf, auto};
use crate::support::ids::TopicId;
use crate::text::Language;

/// The only metadata key, since several would be written in no fixed order.
pub(super) const HEADER_KEY: &str = "newsclust";

/// Why a file is no whole model.
pub(super) type Flaw = Box<dyn std::error::Error>;

pub(super) fn require(holds: bool, flaw: &str) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw.into()) }
}

pub(super) fn numbers<T, const N: usize>(
    tensors: &SafeTensors,
    name: &str,
    from_bytes: fn([u8; N]) -> T,
) -> Result<Vec<T>, Flaw> {
    Ok(tensors.tensor(name)?.data().as_chunks::<N>().0.iter().map(|&bytes| from_bytes(bytes)).collect())
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSettings {
    k: usize,
    seed: u64,
    language: Language,
    stop_words: Vec<String>,
    user_dict: Vec<String>,
    keep_boilerplate: bool,
    dedup: bool,
    tf: Tf,
    idf: Idf,
    norm: Norm,
    #[serde(with = "auto")]
    min_df: Option<Frequency>,
    max_df: Frequency,
    metric: Metric,
    init: Init,
    restarts: usize,
    algorithm: Algorithm,
    split: Split,
    merge_to: Option<usize>,
    merge_by: MergeBy,
    max_iter: usize,
    wcss_tol: f64,
    move_tol: f64,
    top: usize,
}

impl StoredSettings {
    pub fn of(settings: &Settings) -> Self {
        Self {
            k: settings.k.unwrap_or(1),
            seed: settings.seed,
            language: settings.language,
            stop_words: settings.stop_words.clone(),
            user_dict: settings.user_dict.clone(),
            keep_boilerplate: settings.keep_boilerplate,
            dedup: settings.dedup,
            tf: settings.tf,
            idf: settings.idf,
            norm: settings.norm,
            min_df: settings.min_df,
            max_df: settings.max_df,
            metric: settings.metric.unwrap_or(Metric::Cosine),
            init: settings.init.unwrap_or(Init::Voted),
            restarts: settings.restarts.unwrap_or(1),
            algorithm: settings.algorithm,
            split: settings.split,
            merge_to: settings.merge_to,
            merge_by: settings.merge_by,
            max_iter: settings.max_iter,
            wcss_tol: settings.wcss_tol,
            move_tol: settings.move_tol,
            top: settings.top,
        }
    }

    /// Every field is named, so that a new setting cannot reach an old model by way of its default.
    pub fn settings(self) -> Settings {
        Settings {
            k: Some(self.k),
            seed: self.seed,
            language: self.language,
            stop_words: self.stop_words,
            user_dict: self.user_dict,
            keep_boilerplate: self.keep_boilerplate,
            dedup: self.dedup,
            tf: self.tf,
            idf: self.idf,
            norm: self.norm,
            min_df: self.min_df,
            max_df: self.max_df,
            metric: Some(self.metric),
            init: Some(self.init),
            restarts: Some(self.restarts),
            algorithm: self.algorithm,
            split: self.split,
            merge_to: self.merge_to,
            merge_by: self.merge_by,
            max_iter: self.max_iter,
            wcss_tol: self.wcss_tol,
            move_tol: self.move_tol,
            top: self.top,
            excerpt: 300,
            subtopics: false,
            stories: false,
            story_similarity: None,
            story_days: 7,
            topics: Vec::new(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTerm {
    pub term: String,
    pub weight: f64,
}

impl StoredTerm {
    pub fn of_all(terms: &[Term]) -> Vec<Self> {
        terms.iter().map(|top| Self { term: top.term.clone(), weight: top.weight }).collect()
    }

    pub fn terms(stored: Vec<Self>) -> Vec<Term> {
        stored.into_iter().map(|Self { term, weight }| Term { term, weight }).collect()
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredFrame {
    origin: Vec<f64>,
    unit: f64,
    directions: bool,
    names: Option<Vec<String>>,
}

impl StoredFrame {
    pub fn of(frame: &Frame) -> Self {
        let Frame { origin, unit, directions, names } = frame.clone();
        Self { origin, unit, directions, names }
    }

    pub fn vectorizer(self) -> Result<Vectorizer, Flaw> {
        let Self { origin, unit, directions, names } = self;
        require(names.as_ref().is_none_or(|names| names.len() == origin.len()), "its names do not fit its columns")?;
        Ok(Vectorizer::Points(Frame { origin, unit, directions, names }))
    }
}

pub(super) fn matrix_vectorizer(tensors: &SafeTensors, width: usize, weighting: Weighting) -> Result<Vectorizer, Flaw> {
    let columns = numbers(tensors, "columns", u32::from_le_bytes)?;
    let fits = columns.len() == weighting.idf.len() && columns.iter().all(|&column| (column as usize) < width);
    require(fits, "its columns do not fit its matrix")?;
    Ok(Vectorizer::Matrix { width, columns, weighting })
}

/// A center's size, and how many of the entries of `centroid_columns` and `centroid_sums` are its own.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct StoredCenter {
    pub size: usize,
    pub entries: usize,
}

/// The centers, which lie one after another in their two tensors.
pub(super) fn centers(
    tensors: &SafeTensors,
    stored: impl Iterator<Item = StoredCenter>,
    width: usize,
    settings: &Settings,
) -> Result<Vec<Center>, Flaw> {
    let columns = numbers(tensors, "centroid_columns", u32::from_le_bytes)?;
    let sums = numbers(tensors, "centroid_sums", f64::from_le_bytes)?;
    let (mut columns, mut sums, metric) = (&columns[..], &sums[..], settings.metric.ok_or("it names no metric")?);
    let center = |StoredCenter { size, entries }| {
        let (columns, sums) =
            columns.split_off(..entries).zip(sums.split_off(..entries)).ok_or("a centroid is cut short")?;
        let in_range = columns.is_sorted_by(|a, b| a < b) && columns.last().is_none_or(|&last| (last as usize) < width);
        require(in_range && sums.iter().all(|sum| sum.is_finite()), "a centroid is out of range")?;
        Ok(Center::new(Vector { columns: columns.to_vec(), values: sums.to_vec() }, size, metric))
    };
    let centers = stored.map(center).collect::<Result<Vec<_>, Flaw>>()?;
    require(!centers.is_empty() && width > 0, "it is empty")?;
    Ok(centers)
}

/// The ids of the clusters, and what each holds in the order of those ids.
pub(super) fn by_id<T>(mut clusters: Vec<(u32, T)>) -> Result<(Vec<TopicId>, Vec<T>), Flaw> {
    let ids = clusters.iter().map(|&(id, _)| TopicId(id)).collect();
    clusters.sort_by_key(|&(id, _)| id);
    require((0..).zip(&clusters).all(|(place, &(id, _))| id == place), "its clusters are not numbered from 0")?;
    Ok((ids, clusters.into_iter().map(|(_, held)| held).collect()))
}
