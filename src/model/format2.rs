//! Reads and writes format 2. Its types are frozen once it is released.

use std::ops::Range;

use safetensors::tensor::{Dtype, SafeTensorError, SafeTensors, TensorView};
use serde::{Deserialize, Serialize};

use super::fitted::{Chosen, Model};
use super::stored::{self, Flaw, HEADER_KEY, StoredCenter, StoredFrame, StoredSettings, StoredTerm, numbers, require};
use super::stored_text::StoredText;
use crate::analysis::Subtopic;
use crate::features::Vectorizer;
use crate::features::tfidf::Weighting;
use crate::kmeans::Center;
use crate::settings::{NamedTopic, Settings};
use crate::topics::Topics;

pub(super) const FORMAT: u64 = 2;

/// The tensor that holds the CRC-32 of all the file's other bytes.
const CHECKSUM: &str = "checksum";

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    settings: FileSettings,
    /// The names of the settings that were left to the data.
    #[serde(default)]
    chosen: Vec<String>,
    input: Input,
    /// In the order of the fit. In the tensors, each one's center is followed by those of its subtopics.
    clusters: Vec<Group>,
}

#[derive(Serialize, Deserialize)]
struct FileSettings {
    #[serde(flatten)]
    shared: StoredSettings,
    excerpt: usize,
    subtopics: bool,
    stories: bool,
    story_similarity: Option<f64>,
    story_days: u32,
    /// Each one's name and words.
    topics: Vec<(String, Vec<String>)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Input {
    Corpus { documents: usize, text: StoredText, text_columns: Vec<String> },
    Matrix { documents: usize, columns: usize },
    Points(StoredFrame),
}

/// A topic or a subtopic.
#[derive(Serialize, Deserialize)]
struct Group {
    id: u32,
    name: String,
    #[serde(flatten)]
    center: StoredCenter,
    top_terms: Vec<StoredTerm>,
    subtopics: Vec<Group>,
}

/// Where the checksum lies in the file, and what it should be.
fn checksum(bytes: &[u8]) -> Result<(Range<usize>, [u8; 4]), SafeTensorError> {
    let (header, metadata) = SafeTensors::read_metadata(bytes)?;
    let info = metadata.info(CHECKSUM).ok_or_else(|| SafeTensorError::TensorNotFound(CHECKSUM.to_owned()))?;
    // The tensors follow the header, which follows the eight bytes of its length.
    let place = 8 + header + info.data_offsets.0..8 + header + info.data_offsets.1;
    let mut crc = flate2::Crc::new();
    crc.update(&bytes[..place.start]);
    crc.update(&bytes[place.end..]);
    Ok((place, crc.sum().to_le_bytes()))
}

pub(super) fn write(model: &Model) -> Result<Vec<u8>, SafeTensorError> {
    let Model { settings, vectorizer, topics, .. } = model;
    let (mut columns, mut sums) = (Vec::new(), Vec::new());
    let mut store = |center: &Center| {
        columns.extend(center.sum.columns.iter().flat_map(|column| column.to_le_bytes()));
        sums.extend(center.sum.values.iter().flat_map(|sum| sum.to_le_bytes()));
        StoredCenter { size: center.size, entries: center.sum.columns.len() }
    };
    let mut clusters = Vec::new();
    for (place, (center, &id)) in topics.centers.iter().zip(&topics.ids).enumerate() {
        let (center, parts) = (store(center), topics.subtopics.iter().flat_map(|centers| &centers[place]));
        let part = |(Subtopic { id, name, top_terms, .. }, center): (&Subtopic, &Center)| {
            let top_terms = StoredTerm::of_all(top_terms);
            Group { id: *id, name: name.clone(), center: store(center), top_terms, subtopics: Vec::new() }
        };
        let (subtopics, top_terms) = (model.subtopics[id].iter().zip(parts).map(part).collect(), &model.top_terms[id]);
        let (name, top_terms) = (model.names[id].clone(), StoredTerm::of_all(top_terms));
        clusters.push(Group { id: id.0, name, center, top_terms, subtopics });
    }

    let whole_numbers = |numbers: &[u32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let mut tensors = vec![
        ("centroid_columns", Dtype::U32, columns),
        ("centroid_sums", Dtype::F64, sums),
        (CHECKSUM, Dtype::U32, vec![0; 4]),
    ];
    if let Some(weighting) = vectorizer.weighting() {
        tensors.push(("idf", Dtype::F64, weighting.idf.iter().flat_map(|idf| idf.to_le_bytes()).collect()));
        tensors.push(("frequencies", Dtype::U32, whole_numbers(&weighting.frequencies)));
    }
    let input = match vectorizer {
        Vectorizer::Corpus(corpus) => {
            let (text, lists) = StoredText::of(&corpus.vocabulary);
            tensors.extend(lists.into_iter().map(|(name, bytes)| (name, Dtype::U8, bytes)));
            Input::Corpus { documents: corpus.weighting.documents, text, text_columns: corpus.text_columns.clone() }
        }
        Vectorizer::Matrix { width, columns, weighting } => {
            tensors.push(("columns", Dtype::U32, whole_numbers(columns)));
            Input::Matrix { documents: weighting.documents, columns: *width }
        }
        Vectorizer::Points(frame) => Input::Points(StoredFrame::of(frame)),
    };

    let Settings { excerpt, subtopics, stories, story_similarity, story_days, .. } = *settings;
    let topics = settings.topics.iter().map(|topic| (topic.name.clone(), topic.words.clone())).collect();
    let settings = FileSettings {
        shared: StoredSettings::of(settings),
        excerpt,
        subtopics,
        stories,
        story_similarity,
        story_days,
        topics,
    };
    let chosen = [("k", model.chosen.k), ("min_df", model.chosen.min_df)].into_iter();
    let chosen = chosen.filter(|&(_, is_chosen)| is_chosen).map(|(name, _)| name.to_owned()).collect();
    let header = serde_json::to_string(&Header { format: FORMAT, settings, chosen, input, clusters })?;
    let views = tensors
        .iter()
        .map(|(name, kind, bytes)| Ok((*name, TensorView::new(*kind, vec![bytes.len() * 8 / kind.bitsize()], bytes)?)));
    let views = views.collect::<Result<Vec<_>, SafeTensorError>>()?;
    let mut bytes = safetensors::serialize(views, Some([(HEADER_KEY.to_owned(), header)].into()))?;
    let (place, sum) = checksum(&bytes)?;
    bytes[place].copy_from_slice(&sum);
    Ok(bytes)
}

pub(super) fn read(header: &str, bytes: &[u8]) -> Result<Model, Flaw> {
    let (place, sum) = checksum(bytes)?;
    require(bytes[place] == sum, "its checksum does not match")?;
    let (header, tensors): (Header, _) = (serde_json::from_str(header)?, SafeTensors::deserialize(bytes)?);
    let FileSettings { shared, excerpt, subtopics, stories, story_similarity, story_days, topics } = header.settings;
    let topics = topics.into_iter().map(|(name, words)| NamedTopic { name, words }).collect();
    let settings = Settings { excerpt, subtopics, stories, story_similarity, story_days, topics, ..shared.settings() };

    let weighting = |documents| {
        let idf = numbers(&tensors, "idf", f64::from_le_bytes)?;
        let frequencies = numbers(&tensors, "frequencies", u32::from_le_bytes)?;
        require(frequencies.len() == idf.len(), "its lists of terms differ in length")?;
        Ok::<_, Flaw>(Weighting { idf, ..Weighting::new(&settings, frequencies, documents) })
    };
    let vectorizer = match header.input {
        Input::Corpus { documents, text, text_columns } => {
            let weighting = weighting(documents)?;
            let vocabulary = text.vocabulary(&tensors, weighting.idf.len(), settings.user_dict.clone())?;
            Vectorizer::of_text(vocabulary, weighting, text_columns)
        }
        Input::Matrix { documents, columns } => stored::matrix_vectorizer(&tensors, columns, weighting(documents)?)?,
        Input::Points(frame) => frame.vectorizer()?,
    };

    let groups = header.clusters.iter().flat_map(|cluster| std::iter::once(cluster).chain(&cluster.subtopics));
    let mut all =
        stored::centers(&tensors, groups.map(|group| group.center), vectorizer.width(), &settings)?.into_iter();
    let (mut centers, mut parts, mut described) = (Vec::new(), Vec::new(), Vec::new());
    for Group { id, name, top_terms, subtopics, .. } in header.clusters {
        centers.extend(all.next());
        parts.push(all.by_ref().take(subtopics.len()).collect());
        let subtopic = |(id, Group { name, center, top_terms, .. })| Subtopic {
            id,
            size: center.size,
            name,
            top_terms: StoredTerm::terms(top_terms),
            examples: Vec::new(),
        };
        described.push((id, (name, StoredTerm::terms(top_terms), (0..).zip(subtopics).map(subtopic).collect())));
    }
    let (ids, described) = stored::by_id::<(_, _, Vec<_>)>(described)?;
    let (names, top_terms, subtopics) = described.into_iter().collect();
    let topics = Topics::new(centers, ids, settings.subtopics.then_some(parts));
    let is_chosen = |name: &str| header.chosen.iter().any(|chosen| chosen == name);
    let chosen = Chosen { k: is_chosen("k"), min_df: is_chosen("min_df") };
    Ok(Model { settings, chosen, vectorizer, topics, names, top_terms, subtopics, familiarity: Default::default() })
}
