//! Every choice that can change a result, under the names that flags, TOML and JSON share.

mod frequency;
mod named_topics;
mod weights;

use serde::{Deserialize, Serialize};

use crate::input::InputKind;
use crate::kmeans::{self, Algorithm, Init, MergeBy, Metric, Split, Stopping};
use crate::support::message::{Message, Setting, message};
use crate::text::{Language, normalize};
pub use frequency::Frequency;
pub use named_topics::NamedTopic;
pub use weights::{Idf, Norm, Tf};

/// Restarts of a textbook start are not worth their time past this k.
const MOST_CLUSTERS_TO_RESTART: usize = 100;
const MOST_RESTARTS: usize = 100_000;

/// How to cluster. `None` leaves a choice to the data; an outcome's settings show what it became.
///
/// ```
/// let settings = newsclust::Settings { k: Some(8), dedup: true, ..Default::default() };
/// assert_eq!(settings.max_iter, 100);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The number of clusters. `None`, the default, chooses it from the data.
    #[serde(with = "auto")]
    pub k: Option<usize>,
    /// Fixes every random choice.
    pub seed: u64,
    /// Which stems and stop words to use.
    pub language: Language,
    /// Added to the built-in stop words.
    pub stop_words: Vec<String>,
    /// Words that are kept whole in text without spaces.
    pub user_dict: Vec<String>,
    /// Counts the lines that recur across otherwise different documents.
    pub keep_boilerplate: bool,
    /// Counts near copies once.
    pub dedup: bool,
    /// The weight of a count.
    pub tf: Tf,
    /// The weight of a term.
    pub idf: Idf,
    /// The length of a row.
    pub norm: Norm,
    /// Drops terms in fewer documents. `None` is 2, or 1 below 50 documents.
    #[serde(with = "auto")]
    pub min_df: Option<Frequency>,
    /// Drops terms in more documents.
    pub max_df: Frequency,
    /// `None` is cosine for text and Euclidean for points.
    #[serde(with = "auto")]
    pub metric: Option<Metric>,
    /// `None` is the voted start for text and k-means++ for points.
    #[serde(with = "auto")]
    pub init: Option<Init>,
    /// Runs of which the lowest WCSS is kept. `None` is 1 for the voted start or a k above 100, else 10.
    #[serde(with = "auto")]
    pub restarts: Option<usize>,
    /// Plain or bisecting k-means.
    pub algorithm: Algorithm,
    /// Which cluster bisecting splits next.
    pub split: Split,
    /// Merges the k clusters down to this many.
    #[serde(deserialize_with = "auto::deserialize")]
    pub merge_to: Option<usize>,
    /// Which pair is merged next.
    pub merge_by: MergeBy,
    /// The most iterations in one run.
    pub max_iter: usize,
    /// Stops when WCSS falls by less than this share. 0 is off.
    pub wcss_tol: f64,
    /// Stops when the centroids' summed squared movement is less than this. 0 is off.
    pub move_tol: f64,
    /// Terms listed for each cluster.
    pub top: usize,
    /// The characters of each article that a page holds.
    pub excerpt: usize,
    /// Divides each topic again, as far as it really divides.
    pub subtopics: bool,
    /// Also groups the articles that report one event.
    pub stories: bool,
    /// How alike the articles of a story must be, from 0 to 1. `None` needs no tuning.
    #[serde(with = "auto")]
    pub story_similarity: Option<f64>,
    /// The longest gap, in days, within a story.
    pub story_days: u32,
    /// The user's own topics, which take the first numbers. With no k, others are found beside them.
    pub topics: Vec<NamedTopic>,
}

impl Default for Settings {
    fn default() -> Self {
        let kmeans::Params { seed, algorithm, split, merge_to, merge_by, stopping, .. } = kmeans::Params::new(1);
        Self {
            k: None,
            seed,
            language: Language::Auto,
            stop_words: Vec::new(),
            user_dict: Vec::new(),
            keep_boilerplate: false,
            dedup: false,
            tf: Tf::Sum,
            idf: Idf::Smooth,
            norm: Norm::L2,
            min_df: None,
            max_df: Frequency::Percent(100.0),
            metric: None,
            init: None,
            restarts: None,
            algorithm,
            split,
            merge_to,
            merge_by,
            max_iter: stopping.max_iter,
            wcss_tol: stopping.wcss_tol,
            move_tol: stopping.move_tol,
            top: 10,
            excerpt: 300,
            subtopics: false,
            stories: false,
            story_similarity: None,
            story_days: 7,
            topics: Vec::new(),
        }
    }
}

/// A setting whose value cannot work, whatever the data.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct SettingsError {
    /// The setting at fault.
    pub setting: Setting,
    pub(crate) message: Message,
}

impl SettingsError {
    pub(crate) fn unless(holds: bool, setting: Setting, value: impl ToString, rule: Message) -> Result<(), Self> {
        let message = || message!((setting) " is " (value.to_string()) ", but " (rule));
        if holds { Ok(()) } else { Err(Self { setting, message: message() }) }
    }
}

impl Settings {
    fn check(&self, input: InputKind) -> Result<(), SettingsError> {
        use Setting::*;
        let unless =
            |holds, setting, value: &dyn ToString, rule| SettingsError::unless(holds, setting, value.to_string(), rule);
        for (setting, count) in
            [(K, self.k), (Restarts, self.restarts), (MergeTo, self.merge_to), (MaxIter, Some(self.max_iter))]
        {
            unless(count != Some(0), setting, &0, message!("it must be at least 1"))?;
        }
        for (setting, tolerance) in [(WcssTol, self.wcss_tol), (MoveTol, self.move_tol)] {
            let usable = tolerance.is_finite() && tolerance >= 0.0;
            unless(usable, setting, &tolerance, message!("it must be a finite number of at least 0"))?;
        }
        let restarts = self.restarts.unwrap_or(1);
        unless(restarts <= MOST_RESTARTS, Restarts, &restarts, message!("it can be at most {MOST_RESTARTS}"))?;
        let votes_on_points = input == InputKind::Points && self.init == Some(kmeans::Init::Voted);
        unless(!votes_on_points, Init, &"voted", message!("that needs text; use kmeans++, sample or range"))?;
        if let (Some(k), Some(to)) = (self.k, self.merge_to) {
            unless(to <= k, MergeTo, &to, message!(K " is {k}, and merging cannot add clusters"))?;
        }
        self.check_stories(input)?;
        if self.topics.is_empty() {
            return Ok(());
        }
        let count = self.topics.len();
        unless(input == InputKind::Corpus, Topics, &"given", message!("its words need articles, and this is {input}"))?;
        NamedTopic::check_all(&self.topics).or_else(|(at, flaw)| {
            unless(false, Topics, &"given", message!("in its topic " ((at + 1).to_string()) ", {flaw}"))
        })?;
        let k = self.k.unwrap_or(usize::MAX);
        unless(k >= count, K, &k, message!(Topics " has {count} topics; raise it"))?;
        unless(k > 1, Topics, &"one topic", message!("that would take every article; give a larger " K ", or auto"))?;
        let rule = || message!("that would not keep the topics of " Topics);
        unless(self.merge_to.is_none(), MergeTo, &self.merge_to.unwrap_or(0), rule())?;
        unless(self.algorithm == kmeans::Algorithm::Kmeans, Algorithm, &"bisecting", rule())
    }

    pub(crate) fn check_stories(&self, input: InputKind) -> Result<(), SettingsError> {
        if let Some(similarity) = self.story_similarity {
            let (usable, rule) = (similarity > 0.0 && similarity <= 1.0, message!("it must be above 0 and at most 1"));
            SettingsError::unless(usable, Setting::StorySimilarity, similarity, rule)?;
        }
        let rule = message!("stories need articles, and this is {input}");
        SettingsError::unless(input == InputKind::Corpus || !self.stories, Setting::Stories, "on", rule)
    }

    /// Checks the values, settles what depends on the kind of input, and puts the word lists in their one normal form.
    pub(crate) fn checked(&self, input: InputKind) -> Result<Self, SettingsError> {
        self.check(input)?;
        let is_points = input == InputKind::Points;
        let tidy = |words: &[String]| {
            let mut words: Vec<_> = words.iter().map(|word| normalize(word.trim()).into_owned()).collect();
            words.retain(|word| !word.is_empty());
            words.sort_unstable();
            words.dedup();
            words
        };
        Ok(Self {
            stop_words: tidy(&self.stop_words),
            user_dict: tidy(&self.user_dict),
            metric: self.metric.or(Some(if is_points { Metric::Euclidean } else { Metric::Cosine })),
            init: self.init.or(Some(if is_points { Init::KMeansPlusPlus } else { Init::Voted })),
            ..self.clone()
        })
    }

    /// For a job that neither describes topics nor groups stories.
    pub(crate) fn without_extras(&self) -> Self {
        Self { stories: false, subtopics: false, topics: Vec::new(), ..self.clone() }
    }

    pub(crate) fn warning_for(&self, reason: kmeans::StopReason) -> Option<Message> {
        let most = self.max_iter;
        let warning = || message!("k-means was still moving after {most} iterations; " MaxIter " allows more");
        (reason == kmeans::StopReason::MaxIter).then(warning)
    }

    pub(crate) fn kmeans(&self, k: usize) -> kmeans::Params {
        let init = self.init.unwrap_or(Init::Voted);
        kmeans::Params {
            k,
            metric: self.metric.unwrap_or(Metric::Cosine),
            init,
            votes: true,
            restarts: self.restarts.unwrap_or(if init == Init::Voted || k > MOST_CLUSTERS_TO_RESTART { 1 } else { 10 }),
            algorithm: self.algorithm,
            split: self.split,
            merge_to: self.merge_to,
            merge_by: self.merge_by,
            stopping: Stopping { max_iter: self.max_iter, wcss_tol: self.wcss_tol, move_tol: self.move_tol },
            seed: self.seed,
        }
    }
}

/// TOML has no null, so `None` is spelled "auto" or "none".
pub(crate) mod auto {
    use serde::de::{DeserializeOwned, Error};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(value: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
        match value {
            Some(value) => value.serialize(serializer),
            None => serializer.serialize_str("auto"),
        }
    }

    pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            value if value == "auto" || value == "none" => Ok(None),
            value => serde_json::from_value(value).map_err(D::Error::custom),
        }
    }
}
