//! Assigns new documents to a model's clusters, a batch at a time.

use std::sync::OnceLock;

use super::{Features, Model, ModelError, names};
use crate::analysis::outcome::{Assignment, Remarks};
use crate::error::Error;
use crate::features::records as input;
use crate::features::tfidf::Weighting;
use crate::features::vocabulary::{Counter, CounterState, Vocabulary, select_columns};
use crate::input::Input;
use crate::input::{Document, Skipped};
use crate::kmeans::{Space, SparseRows, TermIndex, two_nearest};
use crate::support::counts::Counts;
use crate::support::lazy::get_or_build;
use crate::support::progress::Progress;

/// Where new documents went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Prediction {
    /// In input order.
    pub documents: Vec<Assignment>,
    /// What was not read, and why.
    pub skipped: Vec<Skipped>,
    /// Notes and warnings about the input.
    pub remarks: Remarks,
}

/// Built at the first prediction, and kept for the next.
#[derive(Default)]
pub(super) struct Lookups {
    counter: OnceLock<Counter>,
    index: OnceLock<TermIndex>,
}

impl Model {
    /// Assigns each document to its nearest cluster. Its result does not depend on the others.
    pub fn predict<'a>(&self, input: impl Into<Input<'a>>) -> Result<Prediction, Error> {
        let mut documents = Vec::new();
        let prediction = self.predict_each(input, &Progress::default(), |batch| {
            documents.extend(batch);
            Ok(())
        })?;
        Ok(Prediction { documents, ..prediction })
    }

    /// Like [`Model::predict`], but hands the documents to `sink` in order as they are placed and
    /// keeps none, so a corpus of any length fits in memory.
    pub fn predict_each<'a>(
        &self,
        input: impl Into<Input<'a>>,
        progress: &Progress,
        sink: impl FnMut(Vec<Assignment>) -> Result<(), Error> + Send,
    ) -> Result<Prediction, Error> {
        self.each_batch::<Assignment>(input.into(), progress, sink)
    }

    pub(super) fn each_batch<A: Answer>(
        &self,
        input: Input,
        progress: &Progress,
        mut sink: impl FnMut(Vec<A>) -> Result<(), Error> + Send,
    ) -> Result<Prediction, Error> {
        let (given, mut notes) = (input.kind(), Vec::new());
        match (input, &self.features) {
            (Input::Corpus(corpus), Features::Corpus { vocabulary, weighting }) => {
                let counter = self.counter(vocabulary)?;
                // Built here, or every thread would build its own for its first batch.
                self.term_index();
                let mut states: Vec<_> = (0..rayon::current_num_threads()).map(|_| CounterState::default()).collect();
                // A batch is shorter than one task of the stages below, so none of them waits on the pool.
                let place = |state: &mut CounterState, documents: Vec<Document>| {
                    let (texts, mut records) = input::texts_and_records(documents);
                    state.forget_if_full();
                    let batch = counter.count(state, texts);
                    let (counts, headlines) = (batch.counts, batch.headlines);
                    records.iter_mut().zip(headlines).for_each(|(record, headline)| record.headline = headline);
                    self.place_counts(counts, weighting, records)
                };
                let reading = corpus.scan(progress, &mut states, place, |answers, _| sink(answers))?;
                let remarks = Remarks { notes: reading.notes, warnings: reading.warnings, timings: Vec::new() };
                return Ok(Prediction { documents: Vec::new(), skipped: reading.skipped, remarks });
            }
            (Input::Matrix { counts, labels }, Features::Matrix { columns, weighting, .. }) => {
                self.features.check_columns(Some(counts.cols()))?;
                let mut records = input::records(counts.rows(), None, labels)?;
                notes.extend(input::unify(&mut records));
                sink(self.place_counts(select_columns(&input::checked_counts(counts)?, columns), weighting, records))?;
            }
            (Input::Points(mut points), Features::Points(frame)) => {
                let given = points.columns.as_deref().filter(|names| names.len() == points.width);
                let places = names::places(self.column_names(), given)?;
                self.features.check_columns(Some(points.width))?;
                crate::features::points::check(&points.values, points.width)?;
                if let Some(places) = places {
                    let rows = points.values.chunks_exact(points.width);
                    points.values = rows.flat_map(|row| places.iter().map(|&at| row[at])).collect();
                }
                let rows = frame.rows(points.values);
                let mut records = input::records(rows.len(), points.ids, points.labels)?;
                notes.extend(points.notes.into_iter().chain(input::unify(&mut records)));
                sink(A::for_rows(self, &rows, &rows.index_all(&self.centers), records))?;
            }
            _ => return Err(ModelError::Kind { given, model: self.input_kind() }.into()),
        }
        Ok(Prediction { remarks: Remarks { notes, ..Remarks::default() }, ..Prediction::default() })
    }

    fn counter(&self, vocabulary: &Vocabulary) -> Result<&Counter, Error> {
        if let Some(counter) = self.lookups.counter.get() {
            return Ok(counter);
        }
        let counter = Counter::new(vocabulary)?;
        Ok(self.lookups.counter.get_or_init(|| counter))
    }

    fn term_index(&self) -> &TermIndex {
        let build = || TermIndex::new(&self.centers.iter().collect::<Vec<_>>(), self.features.width());
        get_or_build(&self.lookups.index, build)
    }

    fn place_counts<A: Answer>(&self, counts: Counts, weighting: &Weighting, records: Vec<Assignment>) -> Vec<A> {
        let weights = weighting.apply(&counts);
        A::for_rows(self, &SparseRows::new(counts, weights), self.term_index(), records)
    }
}

/// What a model can say of each row.
pub(super) trait Answer: Send + Sized {
    fn for_rows<S: Space>(model: &Model, rows: &S, index: &S::Index, records: Vec<Assignment>) -> Vec<Self>;
}

impl Answer for Assignment {
    fn for_rows<S: Space>(model: &Model, rows: &S, index: &S::Index, mut records: Vec<Assignment>) -> Vec<Self> {
        let places = rows.map_distances(index, |row, distances| {
            let (nearest, runner_up) = two_nearest(&distances[..model.k()]);
            (nearest, runner_up, rows.exact_distance(index, row, nearest))
        });
        for (row, (record, (nearest, runner_up, square))) in records.iter_mut().zip(places).enumerate() {
            record.reason = model.features.reason_for_zero_row().filter(|_| rows.square(row) == 0.0);
            if record.reason.is_none() {
                record.cluster = Some(model.numbers[nearest]);
                record.runner_up = runner_up.map(|center| model.numbers[center]);
                record.distance = Some(square.sqrt() * model.features.unit());
            }
        }
        records
    }
}
