//! `newsclust._core`: the library's public API, as far as the Python package needs it.
#![forbid(unsafe_code)]

mod data;
mod distributed;
mod job;
mod model;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::distributed::{Census, Centroids, Columns, Farthest, Lloyd, Piece, Plan, Rows, Rules, Sums};
    #[pymodule_export]
    use crate::model::{Model, agreement, fit, sweep};

    #[pymodule_export]
    const MAX_DOCUMENT: usize = newsclust::corpus::MAX_DOCUMENT;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
