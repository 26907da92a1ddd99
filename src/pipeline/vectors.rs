//! A corpus as the matrices that a fit would use.

use sprs::CsMatViewI;

use super::job::Job;
use crate::error::Error;
use crate::features::{Dataset, Extent, Remarks, Rows};
use crate::input::{Corpus, InputKind, Skipped};
use crate::kmeans::{Space, SparseRows};
use crate::support::ids::DocId;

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

impl Job<'_> {
    /// Counts and weighs a corpus without clustering it.
    pub fn vectorize(mut self, corpus: Corpus) -> Result<Vectors, Error> {
        let settings = self.settings.without_extras().checked(InputKind::Corpus)?;
        let dataset = Dataset::read(corpus.into(), &settings, Extent::Opening, self.progress, &mut self.watch)?;
        let Dataset { rows: Rows::Sparse(rows), vectorizer, mut documents, document_of, skipped, mut remarks, .. } =
            dataset
        else {
            unreachable!("a corpus has sparse rows")
        };
        let terms = (0..rows.width() as u32).filter_map(|column| vectorizer.word(column)).collect();
        let record =
            |document: DocId| (std::mem::take(&mut documents.ids[document]), documents.labels[document].take());
        let (ids, labels) = document_of.into_iter().map(record).unzip();
        remarks.timings = self.watch.laps;
        Ok(Vectors { rows, terms, ids, labels, skipped, remarks })
    }
}

impl Vectors {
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
