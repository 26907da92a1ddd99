//! An input made ready for k-means, and the way back from its rows to its documents.

use super::documents::Documents;
use super::points::{self, Frame};
use super::remarks::Remarks;
use super::rows::{Rows, checked_counts, with_space};
use super::sample::{Extent, TextSample};
use super::scan::{Scanned, scan};
use super::tfidf::Weighting;
use super::vectorizer::Vectorizer;
use super::vocabulary::{self, AllTerms, Filter};
use crate::error::Error;
use crate::input::{Corpus, Input, Points, Skipped};
use crate::kmeans::{Metric, Space};
use crate::settings::Settings;
use crate::support::counts::Counts;
use crate::support::ids::DocId;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::support::stopwatch::Stopwatch;

pub(crate) struct Dataset {
    pub documents: Documents,
    pub rows: Rows,
    /// For each row. They rise.
    pub document_of: Vec<DocId>,
    pub vectorizer: Vectorizer,
    pub texts: TextSample,
    /// If stories are wanted.
    pub all_terms: Option<AllTerms>,
    pub kept_columns: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub remarks: Remarks,
}

impl Dataset {
    /// Every document that is no copy has a row.
    pub fn read(
        input: Input,
        settings: &Settings,
        kept: Extent,
        progress: &Progress,
        watch: &mut Stopwatch,
    ) -> Result<Self, Error> {
        let mut dataset = match input {
            Input::Corpus(corpus) => Self::of_corpus(corpus, settings, kept, progress, watch),
            Input::Matrix { counts, labels } => Self::of_matrix(counts, labels, settings),
            Input::Points(points) => Self::of_points(points, settings),
        }?;
        dataset.remarks.note(dataset.documents.unify_labels());
        watch.lap("weights");
        Ok(dataset)
    }

    fn new(documents: Documents, rows: Rows, vectorizer: Vectorizer) -> Self {
        let all = (0..documents.len() as u32).map(DocId);
        let document_of = all.filter(|&document| documents.original(document).is_none()).collect();
        let (texts, all_terms, kept_columns, skipped, remarks) = Default::default();
        Self { documents, rows, document_of, vectorizer, texts, all_terms, kept_columns, skipped, remarks }
    }

    fn of_corpus(
        corpus: Corpus,
        settings: &Settings,
        kept: Extent,
        progress: &Progress,
        watch: &mut Stopwatch,
    ) -> Result<Self, Error> {
        let kept_columns = corpus.kept_columns().to_vec();
        let Scanned { scanners, blocks, mut documents, dates, texts, mut reading } =
            scan(corpus, &settings.user_dict, kept, progress)?;
        watch.lap("read");
        if documents.len() == 0 {
            return Err(Error::NoDocuments);
        }

        progress.begin("counting", None);
        let counted = vocabulary::count(scanners, blocks, settings)?;
        documents.headlines = counted.headlines;
        documents.originals = counted.originals.into_iter().map(|original| original.map(DocId)).collect();
        watch.lap("vocabulary");
        progress.advance(0)?;

        let mut remarks = Remarks::of(&mut reading);
        remarks.note(dates.notes());
        let weighting = Weighting::new(settings, counted.frequencies, counted.counts.rows());
        let rows = Rows::Sparse(weighting.rows(counted.counts));
        let bare = Self::new(documents, rows, Vectorizer::of_text(counted.vocabulary, weighting, reading.text_columns));
        Ok(Self { texts, all_terms: counted.all_terms, kept_columns, skipped: reading.skipped, remarks, ..bare })
    }

    fn of_matrix(counts: Counts, labels: Option<Vec<Option<String>>>, settings: &Settings) -> Result<Self, Error> {
        let (len, width) = counts.shape();
        if len == 0 {
            return Err(Error::NoDocuments);
        }
        memory::ensure(counts.nnz() as u64 * 20 + width as u64 * 8, "this matrix", "cluster fewer rows or columns")?;
        let documents = Documents::numbered(len, None, labels)?;
        let counts = checked_counts(counts)?;
        let frequencies = vocabulary::column_frequencies(&counts);
        let columns = Filter::new(settings).select(&frequencies, len, 0, |column| column)?;
        let weighting = Weighting::new(settings, columns.iter().map(|&at| frequencies[at as usize]).collect(), len);
        let rows = Rows::Sparse(weighting.rows(vocabulary::select_columns(&counts, &columns)));
        Ok(Self::new(documents, rows, Vectorizer::Matrix { width, columns, weighting }))
    }

    fn of_points(points: Points, settings: &Settings) -> Result<Self, Error> {
        if points.values.is_empty() {
            return Err(Error::NoDocuments);
        }
        points::check(&points.values, points.width)?;
        let directions = settings.metric == Some(Metric::Cosine);
        if !directions {
            points::check_spread(&points.values, points.width)?;
        }
        let frame = Frame::around(&points.values, points.width, points.columns, directions);
        let rows = frame.rows(points.values);
        let documents = Documents::numbered(rows.len(), points.ids, points.labels)?;
        let mut dataset = Self::new(documents, Rows::Dense(rows), Vectorizer::Points(frame));
        dataset.remarks.note(points.notes);
        Ok(dataset)
    }

    /// Takes out the rows that give k-means nothing to go by.
    pub fn without_unusable_rows(mut self) -> Self {
        if self.vectorizer.reason_for_zero_row().is_some() {
            let usable = |&row: &u32| with_space!(&self.rows, space => space.square(row as usize) > 0.0);
            self.retain_rows(&(0..self.document_of.len() as u32).filter(usable).collect::<Vec<_>>());
        }
        self
    }

    /// The rows rise.
    pub fn retain_rows(&mut self, kept: &[u32]) {
        if kept.len() < self.document_of.len() {
            self.document_of = kept.iter().map(|&row| self.document_of[row as usize]).collect();
            match &mut self.rows {
                Rows::Sparse(rows) => rows.retain(kept),
                Rows::Dense(rows) => *rows = rows.subset(kept),
            }
        }
    }
}
