//! What can go wrong with a model.

use std::path::PathBuf;

use crate::input::InputKind;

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
    #[error("{name} is a model of format {format}, and this newsclust reads up to format {latest}; upgrade newsclust")]
    Newer { name: String, format: u64, latest: u64 },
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
