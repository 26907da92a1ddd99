//! Describes each topic, and scores them all.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::examples::typical_rows;
use super::names::{GivenNames, Namer};
use super::outcome::{Cluster, Scores, Subtopic, TreeNode};
use super::phrases::{self, Phrase};
use super::terms::Contrast;
use super::timeline::Calendar;
use crate::error::Error;
use crate::features::vocabulary::CounterState;
use crate::features::{Dataset, Term, Vectorizer};
use crate::kmeans::scores::{Agreement, calinski_harabasz, silhouette};
use crate::kmeans::{Adder, Center, Metric, Space, Tree, centers_of, members};
use crate::settings::Settings;
use crate::support::ids::RowId;
use crate::support::tally::tally;
use crate::topics::{Placement, Topics};

/// Top terms from which a name is chosen, and from which a saved topic starts again.
const KEYWORDS: usize = 30;

pub(crate) struct Description {
    /// In the order of their ids.
    pub clusters: Vec<Cluster>,
    pub scores: Scores,
    pub tree: Option<Vec<TreeNode>>,
    pub calendar: Option<Calendar>,
}

/// What the sums and some texts of a group of rows say of it.
struct Gist {
    top_terms: Vec<Term>,
    keywords: Vec<String>,
    phrases: Vec<Phrase>,
}

impl Gist {
    fn new(contrast: &Contrast, mean: &Center, texts: &[&str], reader: &mut Reader, top: usize) -> Self {
        let leading = contrast.leading(mean, top.max(KEYWORDS));
        let keywords = &leading[..leading.len().min(KEYWORDS)];
        let phrases = phrases::find(keywords, texts, reader.vectorizer.text(), &mut reader.state);
        let keywords = keywords.iter().map(|(_, term)| term.term.clone()).collect();
        Self { top_terms: leading.into_iter().take(top).map(|(_, term)| term).collect(), keywords, phrases }
    }
}

/// A thread's means of reading texts again.
struct Reader<'a> {
    vectorizer: &'a Vectorizer,
    state: CounterState,
}

/// Maps each item with a reader. There are as few readers as threads, since each stems its own words.
fn map_with_readers<I: Sync, T: Send>(
    items: &[I],
    vectorizer: &Vectorizer,
    map: impl Fn(&mut Reader, &I) -> T + Sync,
) -> Vec<T> {
    let items = items.par_iter().with_min_len(items.len().div_ceil(rayon::current_num_threads()).max(1));
    let reader = || Reader { vectorizer, state: CounterState::default() };
    items.map_init(reader, |reader, item| map(reader, item)).collect()
}

/// All that follows from the clusters' sums, which `means` has in the order of the centers, and from some `texts` of each.
/// The clusters are in the order of their ids.
pub(crate) fn describe_sums(
    means: &[Center],
    texts: &[Vec<&str>],
    vectorizer: &Vectorizer,
    topics: &Topics,
    namer: &mut Namer,
    settings: &Settings,
) -> Vec<Cluster> {
    let contrast = Contrast::new(means, vectorizer);
    let gists = map_with_readers(&topics.places(), vectorizer, |reader, &place| {
        let texts = texts.get(place).map_or(&[][..], Vec::as_slice);
        (place, Gist::new(&contrast, &means[place], texts, reader, settings.top))
    });
    let cluster = |(place, gist): (usize, Gist)| {
        let id = topics.ids[place];
        Cluster {
            id: id.0,
            size: means[place].size,
            name: namer.name_topic(id, &gist.phrases),
            keywords: settings.topics.get(id.index()).map_or(gist.keywords, |topic| topic.words.clone()),
            top_terms: gist.top_terms,
            centroid: vectorizer.frame().map(|frame| frame.point(topics.centers[place].centroid())),
            ..Cluster::default()
        }
    };
    gists.into_iter().map(cluster).collect()
}

/// A fit's rows, placed.
struct Fitted<'a, S> {
    space: &'a S,
    dataset: &'a Dataset,
    placements: &'a [Placement],
    settings: &'a Settings,
}

/// `space` is the dataset's rows, and `placements` has one for each.
pub(crate) fn describe(
    space: &impl Space,
    dataset: &Dataset,
    topics: &Topics,
    placements: &[Placement],
    tree: Option<&Tree>,
    names: GivenNames,
    settings: &Settings,
) -> Result<Description, Error> {
    let (fitted, Dataset { documents, document_of, vectorizer, .. }) =
        (Fitted { space, dataset, placements, settings }, dataset);
    vectorizer.text().map(|text| text.counter()).transpose()?;
    let places = topics.places();
    let labels: Vec<u32> = placements.iter().map(|placement| places[placement.topic] as u32).collect();
    let (groups, means) = (members(&labels, topics.len()), centers_of(space, &labels, topics.len(), Metric::Euclidean));
    let texts: Vec<_> = groups.iter().map(|rows| fitted.texts(rows, topics.len())).collect();
    let mut namer = Namer::new(names);
    let (mut clusters, scores) = rayon::join(
        || describe_sums(&means, &texts, vectorizer, topics, &mut namer, settings),
        || fitted.scores(&labels, &means),
    );

    let day = |row: u32| documents.date(document_of[RowId(row)]).map(|date| date.day());
    let calendar = Calendar::of((0..space.len() as u32).filter_map(day).collect());
    clusters.par_iter_mut().zip(&places).for_each(|(cluster, &place)| {
        let rows = &groups[place];
        let of_rows = || rows.iter().map(|&row| document_of[RowId(row)]);
        (cluster.examples, cluster.headlines) = fitted.examples(rows, |row| placements[row as usize].square);
        cluster.label_counts = count_each(of_rows().filter_map(|document| documents.labels[document].as_deref()));
        cluster.source_counts = count_each(of_rows().filter_map(|document| documents.source(document)));
        if let Some(calendar) = &calendar {
            cluster.timeline = calendar.timeline(rows.iter().filter_map(|&row| day(row)));
            cluster.trend = calendar.trend(&cluster.timeline, topics.len());
        }
    });

    if let Some(subtopics) = &topics.subtopics {
        let parts = subtopics.iter().map(|centers| centers.len().max(1)).sum();
        let divided = map_with_readers(&places, vectorizer, |reader, &place| {
            fitted.subtopics(&groups[place], &subtopics[place], parts, reader)
        });
        for (cluster, subtopics) in clusters.iter_mut().zip(divided) {
            let named = |(subtopic, phrases): (Subtopic, Vec<Phrase>)| {
                let name = namer.name(&phrases, format_args!("{}.{}", cluster.id, subtopic.id));
                Subtopic { name, ..subtopic }
            };
            cluster.subtopics = Some(subtopics.into_iter().map(named).collect());
        }
    }
    let tree = tree.map(|tree| Contrast::new(&means, vectorizer).tree(tree, &topics.ids, settings.top));
    Ok(Description { clusters, scores, tree, calendar })
}

impl<'a, S: Space> Fitted<'a, S> {
    /// A few texts from all over one of so many `groups`. Reading more would cost a share of the whole run.
    fn texts(&self, rows: &[u32], groups: usize) -> Vec<&'a str> {
        let most = (self.space.len() / (12 * groups)).clamp(12, 60);
        let text = |&row: &u32| self.dataset.texts.get(self.dataset.document_of[RowId(row)]);
        let texts: Vec<&str> = rows.iter().filter_map(text).collect();
        texts.iter().copied().step_by(texts.len().div_ceil(most).max(1)).collect()
    }

    /// The ids and the headlines of the most typical rows.
    fn examples(&self, rows: &[u32], square: impl Fn(u32) -> f64) -> (Vec<String>, Vec<String>) {
        let Dataset { documents, document_of, .. } = self.dataset;
        let typical = typical_rows(self.space, rows, square, |row| documents.headline(document_of[RowId(row)]));
        let typical = typical.into_iter().map(|row| document_of[RowId(row)]);
        typical.map(|document| (documents.ids[document].clone(), documents.headline(document).to_owned())).unzip()
    }

    /// Those of the topic that has these `rows`, as yet unnamed. All the topics have so many `parts`.
    fn subtopics(
        &self,
        rows: &[u32],
        centers: &[Center],
        parts: usize,
        reader: &mut Reader,
    ) -> Vec<(Subtopic, Vec<Phrase>)> {
        if centers.is_empty() {
            return Vec::new();
        }
        let mut groups = vec![Vec::new(); centers.len()];
        rows.iter().for_each(|&row| groups[self.placements[row as usize].subtopic.unwrap_or(0) as usize].push(row));
        let mut adder = Adder::new(self.space.width());
        let mean = |rows: &Vec<u32>| {
            adder.add_rows(self.space, rows, |row| (row, 1.0));
            Center::new(adder.drain(), rows.len(), Metric::Euclidean)
        };
        let means: Vec<Center> = groups.iter().map(mean).collect();
        let (contrast, index) = (Contrast::new(&means, reader.vectorizer), self.space.index_all(centers));
        let subtopic = |(at, (rows, mean)): (usize, (&Vec<u32>, &Center))| {
            let Gist { top_terms, phrases, .. } =
                Gist::new(&contrast, mean, &self.texts(rows, parts), reader, self.settings.top);
            let (examples, _) = self.examples(rows, |row| self.space.exact_distance(&index, row as usize, at));
            (Subtopic { id: at as u32, size: rows.len(), name: String::new(), top_terms, examples }, phrases)
        };
        groups.iter().zip(&means).enumerate().map(subtopic).collect()
    }

    fn scores(&self, labels: &[u32], means: &[Center]) -> Scores {
        let Dataset { documents, document_of, .. } = self.dataset;
        let given = labels.iter().zip(document_of);
        let given = given.filter_map(|(&cluster, &document)| Some((cluster, documents.labels[document].as_deref()?)));
        let (agreement, (silhouette, silhouette_sampled)) = rayon::join(
            || Agreement::of(given),
            || silhouette(self.space, labels, means, self.settings.metric.unwrap_or(Metric::Cosine)),
        );
        Scores {
            purity: agreement.map(|scores| scores.purity),
            nmi: agreement.map(|scores| scores.nmi),
            ari: agreement.map(|scores| scores.ari),
            silhouette,
            silhouette_sampled,
            calinski_harabasz: calinski_harabasz(self.space, labels, means),
        }
    }
}

fn count_each<'a>(values: impl Iterator<Item = &'a str>) -> BTreeMap<String, usize> {
    tally(values).into_iter().map(|(value, count)| (value.to_owned(), count)).collect()
}
