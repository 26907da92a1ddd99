//! `newsclust._core`: the library's public API, as far as the Python package needs it.
#![forbid(unsafe_code)]

mod data;
mod distributed;
mod documents;
mod job;
mod model;
mod wording;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::distributed::{Census, Centroids, Columns, Farthest, Lloyd, Piece, Plan, Rows, Rules, Sums};
    #[pymodule_export]
    use crate::model::{Model, agreement, fit, read_topics, sweep};

    #[pymodule_export]
    const MAX_DOCUMENT: usize = newsclust::corpus::MAX_DOCUMENT;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
