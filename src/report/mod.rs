//! Outcomes as terminal text, JSON, CSV, HTML, SVG and Matrix Market. Each writer takes any `io::Write`.

pub mod csv;
pub mod json;
pub mod matrix_market;
pub mod terminal;
mod wording;

pub use wording::printable;
