//! An input made ready for k-means, and the way back from its rows to its documents.

use super::{Scanned, Stopwatch, scan};
use crate::analysis::outcome::{Assignment, Remarks};
use crate::error::Error;
use crate::features::points::{self, Frame};
use crate::features::records as input;
use crate::features::tfidf::Weighting;
use crate::features::vocabulary;
use crate::input::Input;
use crate::input::{Corpus, Points, Skipped};
use crate::kmeans::{DenseRows, Metric, Space, SparseRows};
use crate::model::Features;
use crate::settings::Settings;
use crate::support::counts::Counts;
use crate::support::memory;
use crate::support::progress::Progress;

pub(crate) enum Rows {
    Sparse(SparseRows),
    Dense(DenseRows),
}

/// Runs `$body` with `$space` bound to the rows, of whichever type they are.
macro_rules! with_space {
    ($rows:expr, $space:ident => $body:expr) => {
        match $rows {
            $crate::pipeline::Rows::Sparse($space) => $body,
            $crate::pipeline::Rows::Dense($space) => $body,
        }
    };
}
pub(crate) use with_space;

/// The documents, and which of them the rows stand for.
#[derive(Default)]
pub(super) struct Ledger {
    pub documents: Vec<Assignment>,
    /// For each row, its document.
    pub sources: Vec<u32>,
    /// Each copy, and the document that it repeats.
    pub copies: Vec<(u32, u32)>,
    pub skipped: Vec<Skipped>,
    pub remarks: Remarks,
}

pub(super) struct Dataset {
    pub rows: Rows,
    pub features: Features,
    pub ledger: Ledger,
    /// The documents that the frequencies were counted in.
    pub counted: usize,
}

impl Dataset {
    /// Every document that is no copy has a row.
    pub fn read(input: Input, settings: &Settings, progress: &Progress, watch: &mut Stopwatch) -> Result<Self, Error> {
        let mut dataset = match input {
            Input::Corpus(corpus) => Self::of_corpus(corpus, settings, progress, watch),
            Input::Matrix { counts, labels } => Self::of_matrix(counts, labels, settings),
            Input::Points(points) => Self::of_points(points, settings),
        }?;
        let Ledger { documents, remarks, .. } = &mut dataset.ledger;
        remarks.notes.extend(input::unify(documents));
        watch.lap("weights");
        Ok(dataset)
    }

    fn new(rows: Rows, features: Features, mut ledger: Ledger) -> Self {
        let originals = (0..).zip(&ledger.documents).filter(|(_, document)| document.duplicate_of.is_none());
        ledger.sources = originals.map(|(number, _)| number).collect();
        Self { rows, features, counted: ledger.sources.len(), ledger }
    }

    fn of_corpus(
        corpus: Corpus,
        settings: &Settings,
        progress: &Progress,
        watch: &mut Stopwatch,
    ) -> Result<Self, Error> {
        let Scanned { scanners, blocks, mut documents, reading } = scan(corpus, &settings.user_dict, progress)?;
        watch.lap("read");
        if documents.is_empty() {
            return Err(Error::NoDocuments);
        }

        progress.begin("counting", None);
        let counted = vocabulary::count(scanners, blocks, settings)?;
        documents.iter_mut().zip(counted.headlines).for_each(|(document, headline)| document.headline = headline);
        let copies: Vec<_> =
            (0..).zip(counted.originals).filter_map(|(copy, original)| Some((copy, original?))).collect();
        for &(copy, original) in &copies {
            documents[copy as usize].duplicate_of = Some(documents[original as usize].id.clone());
        }
        watch.lap("vocabulary");
        progress.advance(0)?;

        let (rows, weighting) = weigh(counted.counts, &counted.frequencies, settings);
        let remarks = Remarks { notes: reading.notes, warnings: reading.warnings, timings: Vec::new() };
        let ledger = Ledger { documents, sources: Vec::new(), copies, skipped: reading.skipped, remarks };
        Ok(Self::new(rows, Features::Corpus { vocabulary: Box::new(counted.vocabulary), weighting }, ledger))
    }

    fn of_matrix(counts: Counts, labels: Option<Vec<Option<String>>>, settings: &Settings) -> Result<Self, Error> {
        let (len, width) = counts.shape();
        if len == 0 {
            return Err(Error::NoDocuments);
        }
        memory::ensure(counts.nnz() as u64 * 20 + width as u64 * 8, "this matrix", "cluster fewer rows or columns")?;
        let documents = input::records(len, None, labels)?;
        let counts = input::checked_counts(counts)?;
        let frequencies = vocabulary::column_frequencies(&counts);
        let columns = vocabulary::Filter::new(settings).select(&frequencies, len, 0, |column| column)?;
        let frequencies: Vec<u32> = columns.iter().map(|&column| frequencies[column as usize]).collect();
        let (rows, weighting) = weigh(vocabulary::select_columns(&counts, &columns), &frequencies, settings);
        Ok(Self::new(rows, Features::Matrix { width, columns, weighting }, Ledger { documents, ..Ledger::default() }))
    }

    fn of_points(points: Points, settings: &Settings) -> Result<Self, Error> {
        if points.values.is_empty() {
            return Err(Error::NoDocuments);
        }
        points::check(&points.values, points.width)?;
        let frame =
            Frame::around(&points.values, points.width, points.columns, settings.metric == Some(Metric::Cosine));
        let rows = frame.rows(points.values);
        let documents = input::records(rows.len(), points.ids, points.labels)?;
        let remarks = Remarks { notes: points.notes, ..Remarks::default() };
        Ok(Self::new(Rows::Dense(rows), Features::Points(frame), Ledger { documents, remarks, ..Ledger::default() }))
    }

    /// Takes out the rows that give k-means nothing to go by, and notes why.
    pub fn without_unusable_rows(mut self) -> Self {
        let Some(reason) = self.features.reason_for_zero_row() else { return self };
        let usable = |row: usize| with_space!(&self.rows, space => space.square(row) > 0.0);
        let (kept, dropped): (Vec<u32>, Vec<u32>) = (0..self.counted as u32).partition(|&row| usable(row as usize));
        if dropped.is_empty() {
            return self;
        }
        let Ledger { documents, sources, .. } = &mut self.ledger;
        dropped.iter().for_each(|&row| documents[sources[row as usize] as usize].reason = Some(reason));
        *sources = kept.iter().map(|&row| sources[row as usize]).collect();
        self.rows = match self.rows {
            Rows::Sparse(rows) => Rows::Sparse(rows.without_zero_rows()),
            Rows::Dense(rows) => Rows::Dense(rows.subset(&kept)),
        };
        self
    }
}

fn weigh(counts: Counts, frequencies: &[u32], settings: &Settings) -> (Rows, Weighting) {
    let weighting =
        Weighting { tf: settings.tf, norm: settings.norm, idf: settings.idf.weights(frequencies, counts.rows()) };
    let weights = weighting.apply(&counts);
    (Rows::Sparse(SparseRows::new(counts, weights)), weighting)
}
