//! A fit from end to end: vectorise, find topics, place the rows, describe them.

use super::find_topics::Found;
use super::job::Job;
use crate::analysis::layout::{self, Clustering};
use crate::analysis::{self, Description, Outcome, Placed, Summary};
use crate::error::Error;
use crate::features::Documents;
use crate::features::vocabulary::AllTerms;
use crate::features::{Dataset, Rows, TextSample, with_space};
use crate::input::Input;
use crate::model::{Chosen, Model};
use crate::settings::Settings;
use crate::stories::{self, Stories};
use crate::support::ids::DocId;
use crate::support::message::message;
use crate::support::progress::Progress;
use crate::topics::Placement;

/// Clusters the input. [`Job`] offers more.
pub fn fit<'a>(input: impl Into<Input<'a>>, settings: &Settings) -> Result<Fit, Error> {
    Job::new(settings, &Progress::default()).fit(input)
}

/// A finished fit.
pub struct Fit {
    /// What was found.
    pub outcome: Outcome,
    /// What assigns new documents to the same clusters.
    pub model: Model,
    /// Only those that a map may show.
    rows: Rows,
    document_of: Vec<DocId>,
    texts: TextSample,
}

impl Fit {
    pub(crate) fn clustering(&self) -> Clustering<'_> {
        let Self { outcome, model, rows, document_of, texts } = self;
        Clustering { outcome, rows, document_of, vectorizer: &model.vectorizer, topics: &model.topics, texts }
    }
}

impl Job<'_> {
    /// Clusters the input.
    pub fn fit<'i>(self, input: impl Into<Input<'i>>) -> Result<Fit, Error> {
        self.fit_input(input.into())
    }

    /// Not generic, or each caller would compile all of k-means again.
    fn fit_input(mut self, input: Input) -> Result<Fit, Error> {
        let (mut settings, mut dataset) = self.prepare(input, self.settings)?;
        let found = with_space!(&dataset.rows, space => self.find_topics(space, &dataset, &mut settings))?;
        let Found { topics, names, changes, tree, sweep, iterations, stop_reason, wcss, warnings } = found;
        if let Rows::Sparse(rows) = &mut dataset.rows {
            rows.forget_counts();
        }

        self.progress.begin("describing", None);
        let placements = topics.place(&dataset.rows);
        let Description { mut clusters, scores, tree, calendar } = with_space!(&dataset.rows, space => {
            analysis::describe(space, &dataset, &topics, &placements, tree.as_ref(), names, &settings)
        })?;
        let placed = Placed { placements: of_documents(&placements, &dataset), novelties: Vec::new() };
        dataset.retain_rows(&layout::drawable_rows(&dataset, placements, topics.len()));
        let Dataset { documents, rows, document_of, vectorizer, texts, all_terms, kept_columns, skipped, mut remarks } =
            dataset;
        let stories = self.find_stories(all_terms, &documents, &placed, "describe")?;
        let summary = Summary {
            unassigned: placed.placements.iter().filter(|placement| placement.is_none()).count(),
            duplicates: documents.originals.iter().flatten().count(),
            ..Summary::new(&vectorizer, documents.len(), iterations, stop_reason, wcss)
        };
        let documents = analysis::assignments(documents, placed, stories.as_ref(), &vectorizer, &topics);
        self.watch.lap("describe");

        let (is_new, gone) = changes.unzip();
        clusters.iter_mut().zip(is_new.into_iter().flatten()).for_each(|(cluster, is_new)| cluster.new = Some(is_new));
        let outliers = calendar.iter().map(|calendar| calendar.outliers).filter(|&outliers| outliers > 0);
        remarks.note(outliers.map(|outliers| message!("Dates far from the rest, and in no timeline: {outliers}.")));
        remarks.warnings.extend(warnings);
        remarks.timings = self.watch.laps;
        let boilerplate = vectorizer.text().map(|text| text.vocabulary.boilerplate.clone()).unwrap_or_default();
        let mut model = Model::new(settings.clone(), vectorizer, topics, &clusters);
        model.chosen = Chosen { k: sweep.is_some(), min_df: self.settings.min_df.is_none() };
        let outcome = Outcome {
            settings,
            summary,
            scores,
            clusters,
            gone,
            periods: calendar.as_ref().map(|calendar| calendar.periods()).unwrap_or_default(),
            period: calendar.map(|calendar| calendar.period),
            stories: stories.map(|stories| stories.list),
            tree,
            sweep,
            boilerplate,
            documents,
            kept_columns,
            skipped,
            remarks,
        };
        Ok(Fit { outcome, model, rows, document_of, texts })
    }

    /// Does nothing without `terms`. The time so far goes to the `stage` in hand.
    pub(super) fn find_stories(
        &mut self,
        terms: Option<AllTerms>,
        documents: &Documents,
        placed: &Placed,
        stage: &'static str,
    ) -> Result<Option<Stories>, Error> {
        let Some(terms) = terms else { return Ok(None) };
        self.watch.lap(stage);
        let topics: Vec<_> = placed.placements.iter().map(|placement| placement.map(|place| place.topic)).collect();
        let stories = stories::find(&terms, documents, &topics, self.settings, self.progress)?;
        self.watch.lap("stories");
        Ok(Some(stories))
    }
}

/// From a placement for each row, one for each document. A copy has its original's.
fn of_documents(of_rows: &[Placement], dataset: &Dataset) -> Vec<Option<Placement>> {
    let mut placements = vec![None; dataset.documents.len()];
    dataset.document_of.iter().zip(of_rows).for_each(|(&document, &placement)| placements[document] = Some(placement));
    for (copy, original) in dataset.documents.originals.iter().enumerate() {
        if let Some(original) = *original {
            placements[copy] = placements[original];
        }
    }
    placements
}
