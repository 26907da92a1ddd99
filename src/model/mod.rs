//! What it takes to assign new documents, and its file.

mod centroids;
mod file;
mod fitted;
mod format1;
mod format2;
mod stored;
mod stored_text;

pub(crate) use fitted::Chosen;
pub use fitted::Model;
