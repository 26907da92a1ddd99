//! The model's file: a safetensors container, described in `docs/model.md`.

use std::io::Write;
use std::path::{Path, PathBuf};

use safetensors::tensor::{Dtype, SafeTensorError, SafeTensors, TensorView};
use serde::{Deserialize, Serialize};

use super::{Features, Model};
use crate::analysis::outcome::{InputKind, Term};
use crate::error::Error;
use crate::features::points::Frame;
use crate::features::tfidf::Weighting;
use crate::features::vocabulary::{Boilerplate, Strings, Vocabulary};
use crate::kmeans::{Center, Vector};
use crate::report::file::Output;
use crate::settings::Settings;
use crate::text::TermRules;

const FORMAT: u64 = 1;

/// The only metadata key, since several would be written in no fixed order.
const KEY: &str = "newsclust";

/// A model that cannot be opened, or cannot be used on this input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ModelError {
    #[error("cannot read the model {}: {cause}", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    #[error(
        "{name} is not a whole newsclust model ({flaw}); it may be truncated or another kind of file, so copy or save it again"
    )]
    Damaged { name: String, flaw: String },
    #[error("{name} is a model of format {format}, and this newsclust reads up to format {FORMAT}; upgrade newsclust")]
    Newer { name: String, format: u64 },
    #[error("the model was fitted on {model}, but this input is {given}; give it the same kind of input")]
    Kind { model: InputKind, given: InputKind },
    #[error("the model was fitted on {model} columns, but this input has {given}")]
    Width { model: usize, given: usize },
    #[error(
        "this input's columns are not the model's (missing: {}; extra: {}); \
         give each of the model's names once, or leave out the header to go by position",
        listed(missing),
        listed(extra)
    )]
    Names { missing: Vec<String>, extra: Vec<String> },
}

fn listed(names: &[String]) -> String {
    if names.is_empty() { "none".to_owned() } else { crate::input::list(names) }
}

#[derive(Deserialize)]
struct Version {
    format: u64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    input: InputKind,
    settings: Settings,
    clusters: Vec<StoredCluster>,
    text: Option<StoredText>,
    matrix_columns: Option<usize>,
    frame: Option<Frame>,
    /// CRC-32 of the tensors' bytes, in the order of their names.
    checksum: u32,
}

#[derive(Serialize, Deserialize)]
struct StoredCluster {
    id: u32,
    size: usize,
    /// How many of `centroid_columns` and `centroid_sums` are this cluster's.
    entries: usize,
    top_terms: Vec<Term>,
}

#[derive(Serialize, Deserialize)]
struct StoredText {
    #[serde(flatten)]
    rules: TermRules,
    boilerplate: Vec<Boilerplate>,
}

fn checksum<'a>(tensors: impl Iterator<Item = (&'a str, &'a [u8])>) -> u32 {
    let mut crc = flate2::Crc::new();
    tensors.collect::<std::collections::BTreeMap<_, _>>().values().for_each(|bytes| crc.update(bytes));
    crc.sum()
}

fn lines(strings: &Strings) -> Vec<u8> {
    strings.iter().collect::<Vec<_>>().join("\n").into_bytes()
}

impl Model {
    /// Writes the model atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let mut output = Output::create(path)?;
        output.write(|writer| writer.write_all(&self.to_bytes()?))?;
        output.commit()
    }

    /// Opens a saved model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|cause| ModelError::Read { path: path.to_owned(), cause })?;
        Ok(parse(&bytes, path.display().to_string())?)
    }

    /// Opens the bytes of a saved model.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(parse(bytes, "the data".to_owned())?)
    }

    /// The bytes that [`Model::save`] writes.
    pub fn to_bytes(&self) -> std::io::Result<Vec<u8>> {
        let sums = self.centers.iter().map(|center| &center.sum);
        let mut tensors: Vec<(&str, Dtype, Vec<u8>)> = vec![
            (
                "centroid_columns",
                Dtype::U32,
                sums.clone().flat_map(|sum| &sum.columns).flat_map(|at| at.to_le_bytes()).collect(),
            ),
            ("centroid_sums", Dtype::F64, sums.flat_map(|sum| &sum.values).flat_map(|sum| sum.to_le_bytes()).collect()),
        ];
        let idf = |weighting: &Weighting| {
            ("idf", Dtype::F64, weighting.idf.iter().flat_map(|idf| idf.to_le_bytes()).collect())
        };
        let (mut text, mut matrix_columns, mut frame) = (None, None, None);
        match &self.features {
            Features::Corpus { vocabulary, weighting } => {
                text =
                    Some(StoredText { rules: vocabulary.rules.clone(), boilerplate: vocabulary.boilerplate.clone() });
                tensors.extend([
                    idf(weighting),
                    ("stems", Dtype::U8, lines(&vocabulary.stems)),
                    ("words", Dtype::U8, lines(&vocabulary.words)),
                ]);
            }
            Features::Matrix { width, columns, weighting } => {
                matrix_columns = Some(*width);
                tensors.extend([
                    idf(weighting),
                    ("columns", Dtype::U32, columns.iter().flat_map(|at| at.to_le_bytes()).collect()),
                ]);
            }
            Features::Points(points) => frame = Some(points.clone()),
        }
        let stored = |(center, &id): (&Center, &u32)| StoredCluster {
            id,
            size: center.size,
            entries: center.sum.columns.len(),
            top_terms: self.top_terms[id as usize].clone(),
        };
        let header = Header {
            format: FORMAT,
            input: self.input_kind(),
            settings: self.settings.clone(),
            clusters: self.centers.iter().zip(&self.numbers).map(stored).collect(),
            text,
            matrix_columns,
            frame,
            checksum: checksum(tensors.iter().map(|(name, _, bytes)| (*name, &bytes[..]))),
        };
        let metadata = [(KEY.to_owned(), serde_json::to_string(&header)?)];
        let views = tensors.iter().map(|(name, kind, bytes)| {
            Ok((*name, TensorView::new(*kind, vec![bytes.len() * 8 / kind.bitsize()], bytes)?))
        });
        let views: Result<Vec<_>, _> = views.collect();
        views.and_then(|views| safetensors::serialize(views, Some(metadata.into()))).map_err(|error| match error {
            SafeTensorError::HeaderTooLarge => {
                std::io::Error::other("a model holds at most 100 MB of top terms and word lists; keep fewer")
            }
            other => std::io::Error::other(other),
        })
    }
}

type Flaw = Box<dyn std::error::Error>;

fn require(holds: bool, flaw: &str) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(flaw.into()) }
}

fn parse(bytes: &[u8], name: String) -> Result<Model, ModelError> {
    let header = || -> Result<(String, u64), Flaw> {
        let (_, metadata) = SafeTensors::read_metadata(bytes)?;
        let header = metadata.metadata().as_ref().and_then(|keys| keys.get(KEY)).ok_or("it has no newsclust header")?;
        Ok((header.clone(), serde_json::from_str::<Version>(header)?.format))
    };
    let model = match header() {
        Ok((_, format)) if format > FORMAT => return Err(ModelError::Newer { name, format }),
        found => {
            found.and_then(|(header, _)| assemble(serde_json::from_str(&header)?, &SafeTensors::deserialize(bytes)?))
        }
    };
    model.map_err(|flaw| ModelError::Damaged { name, flaw: flaw.to_string() })
}

fn numbers<T, const N: usize>(tensors: &SafeTensors, name: &str, from_bytes: fn([u8; N]) -> T) -> Result<Vec<T>, Flaw> {
    Ok(tensors.tensor(name)?.data().as_chunks::<N>().0.iter().map(|&bytes| from_bytes(bytes)).collect())
}

fn assemble(header: Header, tensors: &SafeTensors) -> Result<Model, Flaw> {
    let found = checksum(tensors.iter().map(|(name, tensor)| (name, tensor.data())));
    require(found == header.checksum, "its checksum does not match")?;
    let settings = header.settings;
    let weighting = || {
        Ok::<_, Flaw>(Weighting {
            tf: settings.tf,
            norm: settings.norm,
            idf: numbers(tensors, "idf", f64::from_le_bytes)?,
        })
    };
    let strings = |name| Ok::<Strings, Flaw>(str::from_utf8(tensors.tensor(name)?.data())?.split('\n').collect());

    let features = match (header.input, header.text, header.matrix_columns, header.frame) {
        (InputKind::Corpus, Some(StoredText { rules, boilerplate }), ..) => {
            let (stems, words, weighting) = (strings("stems")?, strings("words")?, weighting()?);
            require(
                stems.len() == weighting.idf.len() && words.len() == stems.len(),
                "its lists of terms differ in length",
            )?;
            let vocabulary = Vocabulary { rules, user_dict: settings.user_dict.clone(), boilerplate, stems, words };
            Features::Corpus { vocabulary: Box::new(vocabulary), weighting }
        }
        (InputKind::Matrix, _, Some(width), _) => {
            let (columns, weighting) = (numbers(tensors, "columns", u32::from_le_bytes)?, weighting()?);
            let fits = columns.len() == weighting.idf.len() && columns.iter().all(|&column| (column as usize) < width);
            require(fits, "its columns do not fit its matrix")?;
            Features::Matrix { width, columns, weighting }
        }
        (InputKind::Points, _, _, Some(frame)) => {
            let fits = frame.names.as_ref().is_none_or(|names| names.len() == frame.origin.len());
            require(fits, "its names do not fit its columns")?;
            Features::Points(frame)
        }
        _ => return Err("it does not say how to read its input".into()),
    };

    let columns = numbers(tensors, "centroid_columns", u32::from_le_bytes)?;
    let sums = numbers(tensors, "centroid_sums", f64::from_le_bytes)?;
    let (mut columns, mut sums) = (&columns[..], &sums[..]);
    let metric = settings.metric.ok_or("it names no metric")?;
    let (mut centers, mut ids, mut top_terms) = (Vec::new(), Vec::new(), vec![None; header.clusters.len()]);
    for cluster in header.clusters {
        let own = columns.split_off(..cluster.entries).zip(sums.split_off(..cluster.entries));
        let (columns, sums) = own.ok_or("a centroid is cut short")?;
        let in_range =
            columns.is_sorted_by(|a, b| a < b) && columns.last().is_none_or(|&last| (last as usize) < features.width());
        require(in_range && sums.iter().all(|sum| sum.is_finite()), "a centroid is out of range")?;
        centers.push(Center::new(Vector { columns: columns.to_vec(), values: sums.to_vec() }, cluster.size, metric));
        ids.push(cluster.id);
        *top_terms.get_mut(cluster.id as usize).ok_or("a cluster's number is out of range")? = Some(cluster.top_terms);
    }
    require(!centers.is_empty() && features.width() > 0, "it is empty")?;
    let top_terms = top_terms.into_iter().collect::<Option<_>>().ok_or("two clusters share a number")?;
    Ok(Model::new(settings, features, centers, ids, top_terms))
}
