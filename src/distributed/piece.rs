//! Texts → counts, a piece of the corpus at a time, before its vocabulary is known.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::census::{Census, Usage};
use crate::corpus::{Corpus, Document};
use crate::counts::{Counts, row};
use crate::error::Error;
use crate::kmeans::NONE;
use crate::progress::Progress;
use crate::settings::{Settings, SettingsError};
use crate::text::{Splitter, TermRules, Terms};
use crate::vocabulary::{self, Block, Boilerplate, Counted, Frequency, Scanner, VocabularyError};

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
    /// For each column, its stem.
    pub(super) terms: Vec<(String, Usage)>,
    pub(super) rows: Rows,
}

/// Counted documents, as small integers, which a variable-length encoding keeps in a byte or two.
#[derive(Default, Serialize, Deserialize)]
pub struct Rows {
    lengths: Vec<u32>,
    /// Each entry's column, less that of the entry before it in the row.
    gaps: Vec<u32>,
    counts: Vec<u32>,
    /// For each row, the cluster that it starts in or [`NONE`], if a start was given.
    pub(super) start: Vec<u32>,
}

impl Rules {
    /// Refuses settings that a distributed fit cannot follow, before any data is moved.
    pub fn check(settings: &Settings) -> Result<(), Error> {
        settings.checked(false)?;
        let rule = "a distributed fit cannot find near copies; remove them first";
        SettingsError::unless(!settings.dedup, "dedup", "on", rule)?;
        let rule = "a distributed fit needs a number; sweep a sample on one machine to choose it";
        Ok(SettingsError::unless(settings.k.is_some(), "k", "auto", rule)?)
    }

    /// Chooses the rules from a sample of the corpus, and returns it counted by them.
    pub fn choose(sample: Corpus, settings: &Settings, progress: &Progress) -> Result<(Self, Piece), Error> {
        Self::check(settings)?;
        let settings = settings.checked(false)?;
        let (scanners, blocks) = scan(sample, &settings.user_dict, progress)?;
        if blocks.is_empty() {
            return Err(Error::NoDocuments);
        }
        let counted = vocabulary::count(scanners, blocks, &unfiltered(settings.clone()).vocabulary())?;
        let piece = Piece::new(&counted, HashMap::new());
        let (terms, boilerplate) = (counted.vocabulary.rules, counted.vocabulary.boilerplate);
        Ok((Self { terms, user_dict: settings.user_dict, boilerplate }, piece))
    }

    /// Counts some of the corpus. `start` is empty, or has the first cluster of each document.
    pub fn count(&self, texts: Corpus, start: Vec<Option<u32>>, progress: &Progress) -> Result<Piece, Error> {
        let (scanners, blocks) = scan(texts, &self.user_dict, progress)?;
        let documents = blocks.iter().map(Block::documents).sum();
        if !start.is_empty() && start.len() != documents {
            return Err(Error::Length { what: "the start", given: start.len(), documents });
        }
        let spellings = self.spellings(&scanners);
        let settings = unfiltered(Settings::default());
        let params = vocabulary::Params { settled: Some((&self.terms, &self.boilerplate)), ..settings.vocabulary() };
        let mut piece = match vocabulary::count(scanners, blocks, &params) {
            Err(VocabularyError::NoWords { .. }) => {
                Piece { terms: Vec::new(), rows: Rows { lengths: vec![0; documents], ..Rows::default() } }
            }
            counted => Piece::new(&counted?, spellings),
        };
        piece.rows.start = start.into_iter().map(|cluster| cluster.unwrap_or(NONE)).collect();
        Ok(piece)
    }

    /// For each stem, the words that it stood for.
    fn spellings(&self, scanners: &[Scanner]) -> HashMap<String, Usage> {
        let (terms, mut lower) = (Terms::new(&self.terms), String::new());
        let mut spellings: HashMap<String, Usage> = HashMap::new();
        for (word, &uses) in scanners.iter().flat_map(|scanner| scanner.words.strings().iter().zip(&scanner.uses)) {
            if terms.keep(word, &mut lower) {
                spellings.entry_ref(&*terms.stem(&lower)).or_default().add_word(&lower, uses.into());
            }
        }
        spellings
    }
}

/// Only the whole corpus can say which terms are too rare or too common.
fn unfiltered(settings: Settings) -> Settings {
    Settings { min_df: Some(Frequency::Count(1)), max_df: Frequency::Percent(100.0), ..settings }
}

fn scan(texts: Corpus, user_dict: &[String], progress: &Progress) -> Result<(Vec<Scanner>, Vec<Block>), Error> {
    let splitter = Splitter::new(user_dict).map_err(VocabularyError::from)?;
    let mut scanners: Vec<Scanner> = (0..rayon::current_num_threads()).map(Scanner::new).collect();
    let mut blocks = Vec::new();
    let scan = |scanner: &mut Scanner, documents: Vec<Document>| {
        scanner.scan(&splitter, documents.into_iter().map(|document| document.text))
    };
    texts.scan(progress, &mut scanners, scan, |block| {
        blocks.push(block);
        Ok::<_, Error>(())
    })?;
    Ok((scanners, blocks))
}

impl Piece {
    fn new(counted: &Counted, mut spellings: HashMap<String, Usage>) -> Self {
        let term = |(stem, &documents): (&str, &u32)| {
            let (stem, usage) = spellings.remove_entry(stem).unwrap_or_else(|| (stem.to_owned(), Usage::default()));
            (stem, Usage { documents, ..usage })
        };
        let terms = counted.vocabulary.stems.iter().zip(&counted.frequencies).map(term).collect();
        Self { terms, rows: Rows::pack(&counted.counts, Vec::new()) }
    }

    /// Its terms, dealt into `shards` parts. A term falls in the same part in every piece.
    pub fn census(&self, shards: usize) -> Vec<Census> {
        Census::deal(&self.terms, self.rows.lengths.len(), shards)
    }
}

impl Rows {
    pub(super) fn pack(matrix: &Counts, start: Vec<u32>) -> Self {
        let mut rows =
            Self { counts: matrix.data().iter().map(|&count| count as u32).collect(), start, ..Self::default() };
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
            self.counts.iter().map(|&count| count as f32).collect(),
        )
    }
}
