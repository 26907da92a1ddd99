//! Reads format 1, and fills in what it lacks.

use std::collections::BTreeMap;

use hashbrown::HashSet;
use safetensors::tensor::SafeTensors;
use serde::Deserialize;

use super::fitted::Model;
use super::stored::{self, Flaw, StoredCenter, StoredFrame, StoredSettings, StoredTerm, numbers, require};
use super::stored_text::{StoredLine, stems_and_words};
use crate::analysis::Namer;
use crate::features::Vectorizer;
use crate::features::tfidf::Weighting;
use crate::features::vocabulary::{Boilerplate, Strings, Vocabulary};
use crate::kmeans::Center;
use crate::settings::{Idf, Settings};
use crate::text::{TermRules, is_han, normalize, simplified};
use crate::topics::Topics;

pub(super) const FORMAT: u64 = 1;

#[derive(Deserialize)]
struct Header {
    settings: StoredSettings,
    clusters: Vec<Cluster>,
    text: Option<Text>,
    matrix_columns: Option<usize>,
    frame: Option<StoredFrame>,
    /// CRC-32 of the tensors' bytes, in the order of their names.
    checksum: u32,
}

#[derive(Deserialize)]
struct Cluster {
    id: u32,
    #[serde(flatten)]
    center: StoredCenter,
    top_terms: Vec<StoredTerm>,
}

#[derive(Deserialize)]
struct Text {
    languages: Vec<String>,
    stop_words: Vec<String>,
    boilerplate: Vec<StoredLine>,
}

pub(super) fn read(header: &str, bytes: &[u8]) -> Result<Model, Flaw> {
    let (header, tensors): (Header, _) = (serde_json::from_str(header)?, SafeTensors::deserialize(bytes)?);
    let mut checksum = flate2::Crc::new();
    tensors.iter().collect::<BTreeMap<_, _>>().values().for_each(|tensor| checksum.update(tensor.data()));
    require(checksum.sum() == header.checksum, "its checksum does not match")?;

    let settings = header.settings.settings();
    let centers =
        |width| stored::centers(&tensors, header.clusters.iter().map(|cluster| cluster.center), width, &settings);
    let (vectorizer, centers) = if let Some(frame) = header.frame {
        let vectorizer = frame.vectorizer()?;
        let centers = centers(vectorizer.width())?;
        (vectorizer, centers)
    } else {
        let idf = numbers(&tensors, "idf", f64::from_le_bytes)?;
        let centers = centers(idf.len())?;
        let weighting = migrate_weighting(idf, &centers, &settings);
        match (header.text, header.matrix_columns) {
            (Some(text), _) => migrate_vocabulary(text, &tensors, weighting, centers, &settings)?,
            (_, Some(width)) => (stored::matrix_vectorizer(&tensors, width, weighting)?, centers),
            _ => return Err("it does not say how to read its input".into()),
        }
    };
    let clusters = header.clusters.into_iter().map(|cluster| (cluster.id, StoredTerm::terms(cluster.top_terms)));
    let (ids, top_terms) = stored::by_id(clusters.collect())?;
    let (names, subtopics) = (Namer::name_all(&top_terms), vec![Vec::new(); ids.len()]);
    Ok(Model {
        settings,
        chosen: Default::default(),
        vectorizer,
        topics: Topics::new(centers, ids, None),
        names,
        top_terms,
        subtopics,
        familiarity: Default::default(),
    })
}

/// Format 1 has no document frequencies, so they are worked out from the IDF.
fn migrate_weighting(idf: Vec<f64>, centers: &[Center], settings: &Settings) -> Weighting {
    let documents = centers.iter().fold(0usize, |total, center| total.saturating_add(center.size));
    let mut totals = vec![0.0; idf.len()];
    centers.iter().flat_map(|center| center.sum.entries()).for_each(|(column, sum)| totals[column as usize] += sum);
    let (n, largest) = (documents as f64, totals.iter().copied().fold(f64::MIN_POSITIVE, f64::max));
    let frequency = |(idf, total): (&f64, f64)| match settings.idf {
        Idf::Smooth => (n + 1.0) * libm::exp(-idf) - 1.0,
        Idf::Classic => n * libm::exp(-idf) - 1.0,
        Idf::Sklearn => (n + 1.0) * libm::exp(1.0 - idf) - 1.0,
        // With no IDF, only a term's summed weight says how common it was.
        Idf::None => n * total / largest,
    };
    let frequencies = idf.iter().zip(totals).map(|term| frequency(term).round().max(1.0) as u32).collect();
    Weighting { idf, ..Weighting::new(settings, frequencies, documents) }
}

fn migrate_vocabulary(
    text: Text,
    tensors: &SafeTensors,
    weighting: Weighting,
    centers: Vec<Center>,
    settings: &Settings,
) -> Result<(Vectorizer, Vec<Center>), Flaw> {
    let (stems, words) = stems_and_words(tensors, weighting.idf.len())?;
    let (stems, words) = (migrate_stems(&stems, &text.languages), words.iter().map(normalize).collect());
    // Its one stop list served every document. A Traditional word that escaped it has a column, and keeps it.
    let chinese: HashSet<String> = stems.iter().filter(|stem| stem.contains(is_han)).map(String::from).collect();
    let stop_words = text.stop_words.iter().map(|word| simplified(&normalize(word)).into_owned());
    let mut stop_words: Vec<String> = stop_words.filter(|word| !chinese.contains(word)).collect();
    stop_words.sort_unstable();
    let rules = TermRules { languages: text.languages, stop_words, ..TermRules::default() };
    let renormalise = |ignored: Boilerplate| Boilerplate { line: normalize(&ignored.line).into_owned(), ..ignored };
    let boilerplate = StoredLine::boilerplate(text.boilerplate).into_iter().map(renormalise).collect();
    let user_dict = settings.user_dict.iter().map(|word| normalize(word).into_owned()).collect();
    Ok((
        Vectorizer::of_text(Vocabulary { rules, user_dict, boilerplate, stems, words }, weighting, Vec::new()),
        centers,
    ))
}

/// Stems are now Simplified. Where two columns come to one stem, the first, which is the commoner, gets its words.
fn migrate_stems(stems: &Strings, languages: &[String]) -> Strings {
    let mut taken = HashSet::new();
    let migrate = |(column, stem): (usize, &str)| {
        let normal = normalize(stem);
        let stem = if languages.is_empty() { normal.into_owned() } else { simplified(&normal).into_owned() };
        // No word has a space.
        if taken.insert(stem.clone()) { stem } else { format!("{stem} {column}") }
    };
    stems.iter().enumerate().map(migrate).collect()
}
