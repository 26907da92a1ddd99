//! A document and its placement, as one record for the user.

use serde::Serialize;

use crate::features::{Documents, Vectorizer};
use crate::input::dates::Date;
use crate::stories::Stories;
use crate::support::ids::DocId;
use crate::topics::{Placement, Topics};

/// Where one document went.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Assignment {
    /// Its path under the corpus, its id column or its row number.
    pub id: String,
    /// `None` comes with a reason.
    pub cluster: Option<u32>,
    /// The label that it came with.
    pub label: Option<String>,
    /// The Euclidean distance to its cluster's centroid.
    pub distance: Option<f64>,
    /// The second nearest cluster.
    pub runner_up: Option<u32>,
    /// Why it has no cluster.
    pub reason: Option<&'static str>,
    /// The id of the document that it nearly repeats, whose cluster and distance it shares.
    pub duplicate_of: Option<String>,
    /// Its first line that is not boilerplate, shortened.
    pub headline: String,
    /// When it was published.
    pub date: Option<Date>,
    /// Who published it.
    pub source: Option<String>,
    /// Where it was published.
    pub url: Option<String>,
    /// Its subtopic's number within the cluster.
    pub subtopic: Option<u32>,
    /// Its story's id, unless it stands alone.
    pub story: Option<String>,
    /// In a prediction for text or counts: from 0 to 1, and higher for what the model has not seen.
    pub novelty: Option<f64>,
    /// The columns that were carried along.
    pub cells: Vec<String>,
    /// Whether subtopics and stories were asked for, and so are worth a `null`.
    has_subtopics: bool,
    has_stories: bool,
}

impl Serialize for Assignment {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Assignment", 13)?;
        macro_rules! write_fields {
            ($($field:ident)+, $is_wanted:expr) => {
                $(if $is_wanted || self.$field.is_some() {
                    fields.serialize_field(stringify!($field), &self.$field)?;
                })+
            };
        }
        fields.serialize_field("id", &self.id)?;
        write_fields!(cluster label distance, true);
        write_fields!(runner_up reason duplicate_of date source url, false);
        write_fields!(subtopic, self.has_subtopics);
        write_fields!(story, self.has_stories);
        write_fields!(novelty, false);
        fields.end()
    }
}

/// What was found for some documents, with an entry for each.
#[derive(Default)]
pub(crate) struct Placed {
    pub placements: Vec<Option<Placement>>,
    /// Empty unless it is a prediction for text or counts.
    pub novelties: Vec<f64>,
}

pub(crate) fn assignments(
    documents: Documents,
    placed: Placed,
    stories: Option<&Stories>,
    vectorizer: &Vectorizer,
    topics: &Topics,
) -> Vec<Assignment> {
    /// The entries of a column, and then empty ones.
    fn entries<T: Default>(column: Vec<T>) -> impl FnMut() -> T {
        let mut column = column.into_iter();
        move || column.next().unwrap_or_default()
    }
    let original_id = |original: &Option<DocId>| original.map(|original| documents.ids[original].clone());
    let mut duplicate_of = entries(documents.originals.iter().map(original_id).collect());
    let (mut label, mut headline) = (entries(documents.labels), entries(documents.headlines));
    let (mut date, mut source) = (entries(documents.dates), entries(documents.sources));
    let (mut url, mut cells) = (entries(documents.urls), entries(documents.cells));
    let record = |(at, (id, placement)): (usize, (String, Option<Placement>))| Assignment {
        id,
        cluster: placement.map(|place| place.topic.0),
        label: label(),
        distance: placement.map(|place| place.square.sqrt() * vectorizer.unit()),
        runner_up: placement.and_then(|place| Some(place.runner_up?.0)),
        reason: vectorizer.reason_for_zero_row().filter(|_| placement.is_none()),
        duplicate_of: duplicate_of(),
        headline: headline(),
        date: date(),
        source: source(),
        url: url(),
        subtopic: placement.and_then(|place| place.subtopic),
        story: stories.and_then(|stories| Some(stories.list[stories.of_documents[at]? as usize].id.clone())),
        novelty: placed.novelties.get(at).copied(),
        cells: cells(),
        has_subtopics: topics.subtopics.is_some(),
        has_stories: stories.is_some(),
    };
    documents.ids.into_iter().zip(placed.placements).enumerate().map(record).collect()
}
