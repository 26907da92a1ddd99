//! A corpus as the matrices that a fit would use.

use sprs::CsMatViewI;

use super::dataset::{Dataset, Rows};
use crate::analysis::outcome::Remarks;
use crate::input::Skipped;
use crate::kmeans::{Space, SparseRows};

/// A row for each document that is no copy, and a column for each kept term.
#[non_exhaustive]
pub struct Vectors {
    rows: SparseRows,
    /// For each column, its commonest word.
    pub terms: Vec<String>,
    /// For each row.
    pub ids: Vec<String>,
    /// For each row.
    pub labels: Vec<Option<String>>,
    /// What was not read, and why.
    pub skipped: Vec<Skipped>,
    /// Notes, warnings and timings.
    pub remarks: Remarks,
}

impl Vectors {
    pub(super) fn of(dataset: Dataset) -> Self {
        let Dataset { rows: Rows::Sparse(rows), features, ledger, .. } = dataset else {
            unreachable!("a corpus has sparse rows")
        };
        let terms = (0..rows.width() as u32).filter_map(|column| features.word(column)).collect();
        let originals = ledger.documents.into_iter().filter(|document| document.duplicate_of.is_none());
        let (ids, labels) = originals.map(|document| (document.id, document.label)).unzip();
        Self { rows, terms, ids, labels, skipped: ledger.skipped, remarks: ledger.remarks }
    }

    /// How often each document holds each term.
    pub fn counts(&self) -> CsMatViewI<'_, f32, u32, usize> {
        self.rows.counts().view()
    }

    /// The counts, weighted.
    pub fn tfidf(&self) -> CsMatViewI<'_, f32, u32, usize> {
        let (starts, terms, _) = self.counts().into_raw_storage();
        CsMatViewI::new(self.counts().shape(), starts, terms, self.rows.weights())
    }
}
