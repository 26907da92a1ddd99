//! The one pass over a corpus's text, which leaves word numbers and a record of each document.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::documents::Documents;
use super::sample::{Extent, TextSample};
use super::vocabulary::{Block, Scanner};
use crate::error::{Error, VocabularyError};
use crate::input::dates::DateColumn;
use crate::input::{Corpus, Document, Reading};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::text::Splitter;

/// Measured at the peak of a run: bytes for each word of the text, each document, and each word that is new to a thread.
pub(super) const BYTES_PER_WORD: u64 = 5;
pub(super) const BYTES_PER_DOCUMENT: u64 = 400;
const BYTES_PER_NEW_WORD: u64 = 120;

/// Once the part that was read needs this much, it is taken as a sample of the whole.
const SAMPLE_BYTES: u64 = 32 << 20;

pub(crate) struct Scanned {
    pub scanners: Vec<Scanner>,
    pub blocks: Vec<Block>,
    pub documents: Documents,
    pub dates: DateColumn,
    pub texts: TextSample,
    pub reading: Reading,
}

pub(crate) fn scan(corpus: Corpus, user_dict: &[String], kept: Extent, progress: &Progress) -> Result<Scanned, Error> {
    let ensure = |bytes, task| memory::ensure(bytes, task, "cluster a sample, save the model and predict the rest");
    let splitter = Splitter::new(user_dict).map_err(VocabularyError::from)?;
    let mut scanners: Vec<Scanner> = (0..rayon::current_num_threads()).map(Scanner::new).collect();
    let (mut blocks, mut documents, mut bytes) = (Vec::new(), Documents::default(), 0);
    let (mut dates, mut sample) = (DateColumn::new(corpus.date_format), TextSample::default());
    let new_words = AtomicU64::new(0);
    let scan = |scanner: &mut Scanner, documents: Vec<Document>| {
        let (texts, documents) = Documents::split(documents);
        let known = scanner.words.strings().len();
        let block = scanner.scan(&splitter, texts.iter());
        new_words.fetch_add((scanner.words.strings().len() - known) as u64, Relaxed);
        (block, documents, texts.into_iter().map(|text| kept.of(text)).collect())
    };
    let reading =
        corpus.scan(progress, &mut scanners, scan, |(block, batch, texts): (Block, Documents, Vec<_>), share| {
            let cells: usize = batch.cells.iter().flatten().map(|cell| cell.len() + size_of::<String>()).sum();
            bytes += block.words.len() as u64 * BYTES_PER_WORD + batch.len() as u64 * BYTES_PER_DOCUMENT + cells as u64;
            blocks.push(block);
            documents.append(batch);
            texts.into_iter().for_each(|text| sample.offer(text));
            if let Some(share) = share.filter(|_| bytes >= SAMPLE_BYTES) {
                // Later rows may hold less text, so only a corpus that looks twice too large is refused early.
                let (whole, task) = ((bytes as f64 / share) as u64, "this corpus, going by its first rows,");
                ensure(whole / 2, task).or_else(|_| ensure(whole, task))?;
            }
            // New words grow rarer as a corpus goes on, so the first rows say nothing of them.
            let vocabulary = new_words.load(Relaxed) * BYTES_PER_NEW_WORD;
            ensure(bytes + vocabulary + sample.kept_bytes() as u64, "the part of this corpus read so far already")
                .map_err(Error::from)
        })?;
    documents.observe_dates(&mut dates);
    documents.read_dates(&mut dates);
    Ok(Scanned { scanners, blocks, documents, dates, texts: sample, reading })
}
