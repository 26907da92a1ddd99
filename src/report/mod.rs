//! Outcomes as terminal text, JSON, CSV, HTML, SVG and Matrix Market. Each writer takes any `io::Write`.

mod chart;
pub mod csv;
mod draft;
pub(crate) mod file;
pub mod html;
pub mod json;
pub mod matrix_market;
pub mod svg;
pub mod terminal;
pub mod topics;
mod wording;

pub use wording::printable;
