//! Dates, and how they are read.

mod column;
mod date;
mod written;

pub(crate) use column::DateColumn;
pub use date::Date;
pub(crate) use written::Written;
