//! Opens a model's file, of whichever format. `docs/model.md` describes them.

use std::path::Path;

use safetensors::tensor::{SafeTensorError, SafeTensors};

use super::fitted::Model;
use super::stored::{Flaw, HEADER_KEY};
use super::{format1, format2};
use crate::error::{Error, ModelError};

#[derive(serde::Deserialize)]
struct Version {
    format: u64,
}

impl Model {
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
        format2::write(self).map_err(|error| match error {
            SafeTensorError::HeaderTooLarge => {
                std::io::Error::other("a model holds at most 100 MB of top terms and word lists; keep fewer")
            }
            other => std::io::Error::other(other),
        })
    }
}

fn parse(bytes: &[u8], name: String) -> Result<Model, ModelError> {
    let header = || -> Result<(String, u64), Flaw> {
        let (_, metadata) = SafeTensors::read_metadata(bytes)?;
        let header = metadata.metadata().as_ref().and_then(|keys| keys.get(HEADER_KEY));
        let header = header.ok_or("it has no newsclust header")?;
        Ok((header.clone(), serde_json::from_str::<Version>(header)?.format))
    };
    let model = match header() {
        Ok((header, format1::FORMAT)) => format1::read(&header, bytes),
        Ok((header, format2::FORMAT)) => format2::read(&header, bytes),
        Ok((_, 0)) => Err("there is no format 0".into()),
        Ok((_, format)) => return Err(ModelError::Newer { name, format, latest: format2::FORMAT }),
        Err(flaw) => Err(flaw),
    };
    model.map_err(|flaw| ModelError::Damaged { name, flaw: flaw.to_string() })
}
