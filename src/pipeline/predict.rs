//! Assigns new documents to a model's clusters, a batch at a time.

use super::job::Job;
use crate::analysis::{self, Assignment, Placed, Prediction, UNFAMILIAR};
use crate::error::Error;
use crate::features::{self, Batch, Documents, Streamed, with_space};
use crate::input::Input;
use crate::kmeans::Space;
use crate::model::Model;
use crate::settings::Settings;
use crate::support::memory;
use crate::support::progress::Progress;

const MOST_NOVEL: usize = 5;

impl Model {
    /// Assigns each document to its nearest cluster. Its result does not depend on the others.
    /// [`Job::predict`] also finds stories.
    pub fn predict<'a>(&self, input: impl Into<Input<'a>>) -> Result<Prediction, Error> {
        Job::new(&Settings::default(), &Progress::default()).predict(self, input)
    }

    /// Like [`Model::predict`], but hands the documents to `sink` in order as they are placed and
    /// keeps none, so a corpus of any length fits in memory.
    pub fn predict_each<'a>(
        &self,
        input: impl Into<Input<'a>>,
        progress: &Progress,
        sink: impl FnMut(Vec<Assignment>) -> Result<(), Error> + Send,
    ) -> Result<Prediction, Error> {
        Job::new(&Settings::default(), progress).predict_each(self, input, sink)
    }

    /// A row for each document, with its Euclidean distance to each centroid in the order of their
    /// numbers. A document with no usable term stands at the origin.
    pub fn distances<'a>(&self, input: impl Into<Input<'a>>, progress: &Progress) -> Result<Vec<f64>, Error> {
        let mut table = Vec::new();
        self.stream(
            input.into(),
            false,
            progress,
            |batch| self.topics.squares(&batch.rows),
            |_, squares| {
                table.extend(squares.into_iter().flatten().map(|square| square.sqrt() * self.vectorizer.unit()));
                Ok(memory::ensure(
                    8 * table.len() as u64,
                    "the table of distances",
                    "ask for fewer documents at a time",
                )?)
            },
        )?;
        Ok(table)
    }

    fn stream<T: Send>(
        &self,
        input: Input,
        all_terms: bool,
        progress: &Progress,
        work: impl Fn(Batch) -> T + Sync,
        sink: impl FnMut(Documents, T) -> Result<(), Error> + Send,
    ) -> Result<Streamed, Error> {
        if self.vectorizer.text().is_some() {
            self.topics.prepare(self.vectorizer.width());
        }
        features::stream(&self.vectorizer, input, all_terms, progress, work, sink)
    }
}

impl Job<'_> {
    /// Like [`Model::predict`], with stories if the job's settings ask for them. Its other settings are not used.
    pub fn predict<'i>(self, model: &Model, input: impl Into<Input<'i>>) -> Result<Prediction, Error> {
        let mut documents = Vec::new();
        let prediction = self.predict_each(model, input, |batch| {
            documents.extend(batch);
            Ok(())
        })?;
        Ok(Prediction { documents, ..prediction })
    }

    /// Like [`Model::predict_each`]. With stories, `sink` gets all the documents at the end.
    pub fn predict_each<'i>(
        self,
        model: &Model,
        input: impl Into<Input<'i>>,
        mut sink: impl FnMut(Vec<Assignment>) -> Result<(), Error> + Send,
    ) -> Result<Prediction, Error> {
        self.predict_input(model, input.into(), &mut sink)
    }

    fn predict_input(
        mut self,
        model: &Model,
        input: Input,
        sink: &mut (dyn FnMut(Vec<Assignment>) -> Result<(), Error> + Send),
    ) -> Result<Prediction, Error> {
        let (Model { vectorizer, topics, .. }, waits) = (model, self.settings.stories);
        self.settings.check_stories(model.input_kind())?;
        let familiarity = model.familiarity();
        let place = |Batch { rows, known_shares }| {
            let placements = topics.place(&rows);
            let novelty = |(row, (placement, share))| {
                Some(with_space!(&rows, rows => familiarity?.novelty(rows, row, placement, share)))
            };
            let novelties = placements.iter().zip(known_shares).enumerate().filter_map(novelty).collect();
            let is_usable =
                |row| vectorizer.reason_for_zero_row().is_none() || with_space!(&rows, rows => rows.square(row) > 0.0);
            let placements = placements.into_iter().enumerate().map(|(row, place)| is_usable(row).then_some(place));
            Placed { placements: placements.collect(), novelties }
        };

        let mut prediction = Prediction { sizes: vec![0; model.k()], ..Prediction::default() };
        let mut deliver = |documents, placed, stories| {
            let assignments = analysis::assignments(documents, placed, stories, vectorizer, topics);
            assignments.iter().for_each(|assignment| count(&mut prediction, assignment));
            sink(assignments)
        };
        let (mut held, mut held_places) = (Documents::default(), Placed::default());
        let streamed = model.stream(input, waits, self.progress, place, |documents, mut placed| {
            if !waits {
                return deliver(documents, placed, None);
            }
            held.append(documents);
            held_places.placements.append(&mut placed.placements);
            held_places.novelties.append(&mut placed.novelties);
            Ok(())
        })?;
        let stories = self.find_stories(streamed.all_terms, &held, &held_places, "predict")?;
        if waits {
            deliver(held, held_places, stories.as_ref())?;
        }

        let documents = prediction.sizes.iter().sum::<usize>() + prediction.unassigned;
        let new_terms =
            vectorizer.text().map(|text| analysis::new_terms(text, model.settings(), &streamed.states, documents));
        self.watch.lap("predict");
        let mut remarks = streamed.remarks;
        remarks.timings = self.watch.laps;
        let (new_terms, stories) = (new_terms.unwrap_or_default(), stories.map(|stories| stories.list));
        Ok(Prediction { new_terms, stories, skipped: streamed.skipped, remarks, ..prediction })
    }
}

fn count(prediction: &mut Prediction, document: &Assignment) {
    *document.cluster.map_or(&mut prediction.unassigned, |cluster| &mut prediction.sizes[cluster as usize]) += 1;
    if document.novelty >= Some(UNFAMILIAR) {
        prediction.unfamiliar += 1;
        let rank = prediction.most_novel.partition_point(|other| other.novelty >= document.novelty);
        if rank < MOST_NOVEL && document.cluster.is_some() {
            prediction.most_novel.insert(rank, document.clone());
            prediction.most_novel.truncate(MOST_NOVEL);
        }
    }
}
