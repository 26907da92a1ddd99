//! The one pass over a corpus's text, which leaves word numbers and a record of each document.

use crate::analysis::outcome::Assignment;
use crate::error::Error;
use crate::error::VocabularyError;
use crate::features::vocabulary::{Block, Scanner};
use crate::input::{Corpus, Document, Reading};
use crate::support::progress::Progress;
use crate::text::Splitter;
use crate::{features::records as input, support::memory};

/// Measured at the peak of a run: bytes for each word of the text, and for each document.
const BYTES_PER_WORD: u64 = 7;
const BYTES_PER_DOCUMENT: u64 = 400;

/// Once the part that was read needs this much, it is taken as a sample of the whole.
const SAMPLE_BYTES: u64 = 32 << 20;

pub(crate) struct Scanned {
    pub scanners: Vec<Scanner>,
    pub blocks: Vec<Block>,
    pub documents: Vec<Assignment>,
    pub reading: Reading,
}

pub(crate) fn scan(corpus: Corpus, user_dict: &[String], progress: &Progress) -> Result<Scanned, Error> {
    let ensure = |bytes, task| memory::ensure(bytes, task, "cluster a sample, save the model and predict the rest");
    let splitter = Splitter::new(user_dict).map_err(VocabularyError::from)?;
    let mut scanners: Vec<Scanner> = (0..rayon::current_num_threads()).map(Scanner::new).collect();
    let (mut blocks, mut documents, mut bytes) = (Vec::new(), Vec::new(), 0);
    let scan = |scanner: &mut Scanner, documents: Vec<Document>| {
        let (texts, records) = input::texts_and_records(documents);
        (scanner.scan(&splitter, texts), records)
    };
    let reading = corpus.scan(progress, &mut scanners, scan, |(block, records): (Block, Vec<Assignment>), share| {
        bytes += block.words.len() as u64 * BYTES_PER_WORD + records.len() as u64 * BYTES_PER_DOCUMENT;
        blocks.push(block);
        documents.extend(records);
        if let Some(share) = share.filter(|_| bytes >= SAMPLE_BYTES) {
            // Later rows may hold less text, so only a corpus that looks twice too large is refused early.
            let (whole, task) = ((bytes as f64 / share) as u64, "this corpus, going by its first rows,");
            ensure(whole / 2, task).or_else(|_| ensure(whole, task))?;
        }
        ensure(bytes, "the part of this corpus read so far already").map_err(Error::from)
    })?;
    Ok(Scanned { scanners, blocks, documents, reading })
}
