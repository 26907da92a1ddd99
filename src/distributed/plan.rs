//! The vocabulary of the whole corpus, and the weights that follow from it.

use std::sync::OnceLock;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::census::Census;
use super::piece::{Piece, Rows, Rules};
use crate::error::Error;
use crate::features::tfidf::Weighting;
use crate::features::vocabulary::{Filter, Vocabulary};
use crate::input::InputKind;
use crate::kmeans::SparseRows;
use crate::settings::{Norm, Settings, Tf};
use crate::support::counts::{CountsBuilder, Tally, row};

/// What the coordinator knows once the terms are counted.
#[derive(Clone)]
pub struct Plan {
    pub(super) settings: Settings,
    pub(super) vocabulary: Vocabulary,
    pub(super) columns: Columns,
    pub(super) documents: usize,
}

/// What workers need of a [`Plan`]: the kept terms and their weights.
#[derive(Clone, Serialize, Deserialize)]
pub struct Columns {
    /// One on each line.
    stems: String,
    pub(super) weighting: Weighting,
    /// A power of two. Every sum of weights rounded to its multiples is exact, and so has no order.
    grain: f64,
    #[serde(skip)]
    numbers: OnceLock<HashMap<String, u32>>,
}

impl Plan {
    /// Selects the terms, given each shard of the census once, merged over the whole corpus.
    pub fn new(settings: &Settings, rules: &Rules, shards: &[&Census]) -> Result<Self, Error> {
        let mut settings = settings.checked(InputKind::Corpus)?;
        let documents = shards.first().ok_or(Error::NoDocuments)?.documents;
        let terms: Vec<_> = shards.iter().flat_map(|shard| &shard.terms).collect();
        let frequencies: Vec<u32> = terms.iter().map(|(_, usage)| usage.documents).collect();
        let (filter, dropped) = (Filter::new(&settings), shards.iter().map(|shard| shard.rare).sum::<usize>());
        let min_df = filter.min_df_for(documents);
        let kept = filter.select(&frequencies, documents, dropped, |term| terms[term as usize].0)?;
        settings.min_df = Some(min_df);

        let kept: Vec<_> = kept.into_iter().map(|term| terms[term as usize]).collect();
        let frequencies: Vec<u32> = kept.iter().map(|(_, usage)| usage.documents).collect();
        let stems: Vec<&str> = kept.iter().map(|(stem, _)| stem.as_str()).collect();
        let vocabulary = Vocabulary {
            rules: rules.terms.clone(),
            user_dict: rules.user_dict.clone(),
            boilerplate: rules.boilerplate.clone(),
            stems: stems.iter().copied().collect(),
            words: kept.iter().map(|(stem, usage)| usage.commonest_word().unwrap_or(stem)).collect(),
        };
        let weighting = Weighting::new(&settings, frequencies, documents);

        // No sum over a column can pass the largest of these.
        let bounds = kept.iter().zip(&weighting.idf).map(|((_, usage), idf)| match (settings.norm, settings.tf) {
            (Norm::L2, _) => f64::from(usage.documents),
            (Norm::None, Tf::Sum | Tf::Max) => f64::from(usage.documents) * idf.abs(),
            (Norm::None, Tf::Log | Tf::Raw) => usage.words.iter().map(|(_, uses)| uses).sum::<u64>() as f64 * idf.abs(),
        });
        let grain = libm::ldexp(1.0, libm::ilogb(bounds.fold(1.0, f64::max)) - 50);

        let columns = Columns { stems: stems.join("\n"), weighting, grain, numbers: OnceLock::new() };
        Ok(Self { settings, vocabulary, columns, documents })
    }

    /// What to send to the workers.
    pub fn columns(&self) -> &Columns {
        &self.columns
    }
}

impl Columns {
    /// The piece's documents in these columns. Workers keep them for all the iterations.
    pub fn rows(&self, piece: &Piece) -> Rows {
        let numbers = self.numbers.get_or_init(|| self.stems.split('\n').map(str::to_owned).zip(0..).collect());
        let columns: Vec<Option<u32>> = piece.terms.iter().map(|(stem, _)| numbers.get(stem).copied()).collect();
        let own = piece.rows.unpack(columns.len());
        let (mut tally, mut rows) = (Tally::new(self.width()), CountsBuilder::with_capacity(own.nnz()));
        for (terms, counts) in (0..own.rows()).map(|number| row(&own, number)) {
            let entries = terms.iter().zip(counts).filter_map(|(&term, &count)| Some((columns[term as usize]?, count)));
            entries.for_each(|(column, count)| tally.add(column, count));
            tally.finish_row(&mut rows);
        }
        Rows::pack(&rows.build(self.width()), piece.rows.start.clone())
    }

    pub(super) fn width(&self) -> usize {
        self.weighting.idf.len()
    }

    pub(super) fn weigh(&self, rows: &Rows) -> SparseRows {
        // The last place of this number is the grain, so adding it rounds to the grain.
        let shift = 1.5 * self.grain / f64::EPSILON;
        SparseRows::new(rows.unpack(self.width()), |terms, weights| {
            self.weighting.weigh(terms, weights);
            weights.iter_mut().for_each(|weight| *weight = (f64::from(*weight) + shift - shift) as f32);
        })
    }
}
