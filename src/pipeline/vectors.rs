//! A corpus as the matrices that a fit would use.

use sprs::CsMatViewI;

use super::job::Job;
use crate::error::Error;
use crate::features::tfidf::Weighting;
use crate::features::{Dataset, Extent, Remarks, Rows};
use crate::input::{Corpus, InputKind, Skipped};
use crate::settings::{Idf, Norm, Settings, Tf};
use crate::support::counts::Counts;
use crate::support::ids::DocId;

/// A row for each document that is no copy, and a column for each kept term.
#[non_exhaustive]
pub struct Vectors {
    counts: Counts,
    tfidf: Counts,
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
        let unweighted = Settings { tf: Tf::Raw, idf: Idf::None, norm: Norm::None, ..settings.clone() };
        let dataset = Dataset::read(corpus.into(), &unweighted, Extent::Opening, self.progress, &mut self.watch)?;
        let Dataset { rows: Rows::Sparse(rows), vectorizer, mut documents, document_of, skipped, mut remarks, .. } =
            dataset
        else {
            unreachable!("a corpus has sparse rows")
        };
        let counts = rows.into_matrix();
        let frequencies = vectorizer.weighting().expect("a corpus is weighted").frequencies.clone();
        let tfidf = Weighting::new(&settings, frequencies, counts.rows()).rows(counts.clone()).into_matrix();
        let terms = (0..counts.cols() as u32).filter_map(|column| vectorizer.word(column)).collect();
        let record =
            |document: DocId| (std::mem::take(&mut documents.ids[document]), documents.labels[document].take());
        let (ids, labels) = document_of.into_iter().map(record).unzip();
        remarks.timings = self.watch.laps;
        Ok(Vectors { counts, tfidf, terms, ids, labels, skipped, remarks })
    }
}

impl Vectors {
    /// How often each document holds each term.
    pub fn counts(&self) -> CsMatViewI<'_, f32, u32, usize> {
        self.counts.view()
    }

    /// The counts, weighted.
    pub fn tfidf(&self) -> CsMatViewI<'_, f32, u32, usize> {
        self.tfidf.view()
    }
}
