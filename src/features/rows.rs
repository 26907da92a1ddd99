//! The rows that k-means sees.

use crate::error::Error;
use crate::kmeans::{DenseRows, SparseRows};
use crate::support::counts::Counts;

pub(crate) enum Rows {
    Sparse(SparseRows),
    Dense(DenseRows),
}

/// Runs `$body` with `$space` bound to the rows, of whichever type they are.
macro_rules! with_space {
    ($rows:expr, $space:ident => $body:expr) => {
        match $rows {
            $crate::features::Rows::Sparse($space) => $body,
            $crate::features::Rows::Dense($space) => $body,
        }
    };
}
pub(crate) use with_space;

/// The matrix by rows, once its values are known to be counts.
pub(crate) fn checked_counts(counts: Counts) -> Result<Counts, Error> {
    let counts = counts.into_csr();
    match counts.data().iter().position(|count| !(0.0..=1e15).contains(count)) {
        Some(at) => {
            let row = counts.indptr().iter_outer_sz().take_while(|span| span.start <= at).count();
            Err(Error::NotACount { value: counts.data()[at], row })
        }
        None => Ok(counts),
    }
}
