//! Texts → counts, a piece of the corpus at a time, before its vocabulary is known.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::census::{Census, Usage};
use crate::error::Error;
use crate::features::Extent;
use crate::features::TextSample;
use crate::features::scan::{Scanned, scan};
use crate::features::vocabulary::{self, Block, Boilerplate, Lexicon};
use crate::input::{Corpus, InputKind};
use crate::kmeans::NONE;
use crate::settings::{Settings, SettingsError};
use crate::support::counts::{Counts, row};
use crate::support::message::{Setting, message};
use crate::support::progress::Progress;
use crate::text::{TermRules, Terms};

/// How every worker turns text into terms: the languages, the stop words and the boilerplate.
#[derive(Serialize, Deserialize)]
pub struct Rules {
    pub(super) terms: TermRules,
    pub(super) user_dict: Vec<String>,
    pub(super) boilerplate: Vec<Boilerplate>,
}

/// Some documents, counted in columns of their own.
#[derive(Serialize, Deserialize)]
pub struct Piece {
    /// For each column, its stem. Their order depends on the threads, and must reach no result.
    pub(super) terms: Vec<(String, Usage)>,
    pub(super) rows: Rows,
    /// Only the coordinator's sample has texts, in which the topics' names are found.
    #[serde(skip)]
    pub(super) texts: Arc<TextSample>,
}

/// Counted documents, as small integers, which a variable-length encoding keeps in a byte or two.
#[derive(Default, Serialize, Deserialize)]
pub struct Rows {
    lengths: Vec<u32>,
    /// Each entry's column, less that of the entry before it in the row.
    gaps: Vec<u32>,
    /// Doubled, since a Chinese character counts for a half.
    counts: Vec<u32>,
    /// For each row, the cluster that it starts in or [`NONE`], if a start was given.
    pub(super) start: Vec<u32>,
}

impl Rules {
    /// Refuses settings that a distributed fit cannot follow, before any data is moved.
    pub fn check(settings: &Settings) -> Result<(), Error> {
        settings.checked(InputKind::Corpus)?;
        let rule = message!("a distributed fit cannot find near copies; remove them first");
        SettingsError::unless(!settings.dedup, Setting::Dedup, "on", rule)?;
        let extras = [
            (Setting::Stories, settings.stories),
            (Setting::Subtopics, settings.subtopics),
            (Setting::Topics, !settings.topics.is_empty()),
        ];
        for (setting, is_on) in extras {
            let rule = message!("that needs one machine; fit a sample there, and let its model assign the rest");
            SettingsError::unless(!is_on, setting, "given", rule)?;
        }
        let rule = message!("a distributed fit needs a number; sweep a sample on one machine to choose it");
        Ok(SettingsError::unless(settings.k.is_some(), Setting::K, "auto", rule)?)
    }

    /// Chooses the rules from a sample of the corpus, and returns it counted by them.
    pub fn choose(sample: Corpus, settings: &Settings, progress: &Progress) -> Result<(Self, Piece), Error> {
        Self::check(settings)?;
        let settings = settings.checked(InputKind::Corpus)?;
        let Scanned { scanners, blocks, documents, texts, .. } =
            scan(sample, &settings.user_dict, Extent::Opening, progress)?;
        if documents.len() == 0 {
            return Err(Error::NoDocuments);
        }
        let (terms, lexicon, boilerplate) = vocabulary::settle(&scanners, &blocks, &settings);
        let piece = Piece { texts: Arc::new(texts), ..Piece::new(&lexicon, blocks, &boilerplate, Vec::new()) };
        Ok((Self { terms, user_dict: settings.user_dict, boilerplate }, piece))
    }

    /// Counts some of the corpus. `start` is empty, or has the first cluster of each document.
    pub fn count(&self, texts: Corpus, start: Vec<Option<u32>>, progress: &Progress) -> Result<Piece, Error> {
        let Scanned { scanners, blocks, documents, .. } = scan(texts, &self.user_dict, Extent::Opening, progress)?;
        if !start.is_empty() && start.len() != documents.len() {
            return Err(Error::Length { what: "the start", given: start.len(), documents: documents.len() });
        }
        let start = start.into_iter().map(|cluster| cluster.unwrap_or(NONE)).collect();
        Ok(Piece::new(&Lexicon::new(&scanners, &Terms::new(&self.terms)), blocks, &self.boilerplate, start))
    }
}

impl Piece {
    /// Keeps even the terms that only its boilerplate holds, since their words count towards a term's spelling.
    fn new(lexicon: &Lexicon, blocks: Vec<Block>, boilerplate: &[Boilerplate], start: Vec<u32>) -> Self {
        let (counts, frequencies) = vocabulary::count_unfiltered(lexicon, blocks, boilerplate);
        let term = |(stem, documents): (&str, u32)| (stem.to_owned(), Usage { documents, words: Vec::new() });
        let mut terms: Vec<_> = lexicon.stems.iter().zip(frequencies).map(term).collect();
        lexicon.words().for_each(|(word, term, uses)| terms[term as usize].1.add_word(word, uses));
        Self { terms, rows: Rows::pack(&counts, start), texts: Arc::default() }
    }

    /// Its terms, dealt into `shards` parts. A term falls in the same part in every piece.
    pub fn census(&self, shards: usize) -> Vec<Census> {
        Census::deal(&self.terms, self.rows.lengths.len(), shards)
    }
}

impl Rows {
    pub(super) fn pack(matrix: &Counts, start: Vec<u32>) -> Self {
        let mut rows = Self {
            counts: matrix.data().iter().map(|&count| (count * 2.0) as u32).collect(),
            start,
            ..Self::default()
        };
        rows.gaps.reserve(matrix.nnz());
        for (columns, _) in (0..matrix.rows()).map(|number| row(matrix, number)) {
            let mut last = 0;
            rows.gaps.extend(columns.iter().map(|&column| column - std::mem::replace(&mut last, column)));
            rows.lengths.push(columns.len() as u32);
        }
        rows
    }

    pub(super) fn unpack(&self, width: usize) -> Counts {
        let (mut starts, mut columns) = (vec![0], Vec::with_capacity(self.gaps.len()));
        for &length in &self.lengths {
            let mut column = 0;
            columns.extend(self.gaps[columns.len()..][..length as usize].iter().map(|gap| {
                column += gap;
                column
            }));
            starts.push(columns.len());
        }
        Counts::new(
            (self.lengths.len(), width),
            starts,
            columns,
            self.counts.iter().map(|&halves| halves as f32 / 2.0).collect(),
        )
    }
}
