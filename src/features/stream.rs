//! New documents → rows in a fitted vectorizer's columns, a batch at a time.

use super::documents::Documents;
use super::remarks::Remarks;
use super::rows::{Rows, checked_counts};
use super::scan::{BYTES_PER_DOCUMENT, BYTES_PER_WORD};
use super::vectorizer::{TextVectorizer, Vectorizer};
use super::vocabulary::{AllTerms, Block, CounterState, select_columns};
use super::{column_names, points};
use crate::error::{Error, ModelError};
use crate::input::dates::DateColumn;
use crate::input::{Corpus, Document, Input, Skipped};
use crate::support::counts::row;
use crate::support::memory;
use crate::support::progress::Progress;

/// Some new documents' rows, one for each.
pub(crate) struct Batch {
    pub rows: Rows,
    /// For text and counts: the share of each document's length that its row holds. The rest is unknown terms.
    pub known_shares: Vec<f64>,
}

/// What is known once the input has ended.
#[derive(Default)]
pub(crate) struct Streamed {
    pub skipped: Vec<Skipped>,
    pub remarks: Remarks,
    /// For text, what each thread has counted.
    pub states: Vec<CounterState>,
    pub all_terms: Option<AllTerms>,
}

/// Passes each batch to `work`, in parallel, and its result with its documents to `sink`, in input order.
///
/// Memory stays bounded unless `all_terms` are wanted, or the dates so far could be either way round.
pub(crate) fn stream<T: Send>(
    vectorizer: &Vectorizer,
    input: Input,
    all_terms: bool,
    progress: &Progress,
    work: impl Fn(Batch) -> T + Sync,
    mut sink: impl FnMut(Documents, T) -> Result<(), Error> + Send,
) -> Result<Streamed, Error> {
    let (given, mut remarks) = (input.kind(), Remarks::default());
    let (mut documents, batch) = match (input, vectorizer) {
        (Input::Corpus(corpus), Vectorizer::Corpus(text)) => {
            return stream_text(text, corpus, all_terms, progress, work, sink);
        }
        (Input::Matrix { counts, labels }, Vectorizer::Matrix { columns, weighting, width }) => {
            vectorizer.check_columns(Some(counts.cols()))?;
            let documents = Documents::numbered(counts.rows(), None, labels)?;
            let all = checked_counts(counts)?;
            let (kept, mut is_kept) = (select_columns(&all, columns), vec![false; *width]);
            columns.iter().for_each(|&column| is_kept[column as usize] = true);
            let share = |at: usize| {
                let entries = row(&all, at).0.iter().zip(row(&all, at).1);
                let unknown = entries.filter(|&(&column, _)| !is_kept[column as usize]).map(|(_, &count)| count);
                weighting.known_share(row(&kept, at), unknown)
            };
            let known_shares = (0..all.rows()).map(share).collect();
            (documents, Batch { rows: Rows::Sparse(weighting.rows(kept)), known_shares })
        }
        (Input::Points(mut points), Vectorizer::Points(frame)) => {
            let names = points.columns.as_deref().filter(|names| names.len() == points.width);
            let places = column_names::places(vectorizer.column_names(), names)?;
            vectorizer.check_columns(Some(points.width))?;
            points::check(&points.values, points.width)?;
            if let Some(places) = places {
                let rows = points.values.chunks_exact(points.width);
                points.values = rows.flat_map(|row| places.iter().map(|&at| row[at])).collect();
            }
            remarks.note(points.notes);
            let documents = Documents::numbered(points.values.len() / points.width, points.ids, points.labels)?;
            (documents, Batch { rows: Rows::Dense(frame.rows(points.values)), known_shares: Vec::new() })
        }
        _ => return Err(ModelError::Kind { given, model: vectorizer.kind() }.into()),
    };
    remarks.note(documents.unify_labels());
    sink(documents, work(batch))?;
    Ok(Streamed { remarks, ..Streamed::default() })
}

fn stream_text<T: Send>(
    text: &TextVectorizer,
    corpus: Corpus,
    all_terms: bool,
    progress: &Progress,
    work: impl Fn(Batch) -> T + Sync,
    mut sink: impl FnMut(Documents, T) -> Result<(), Error> + Send,
) -> Result<Streamed, Error> {
    let (counter, weighting) = (text.counter()?, &text.weighting);
    let mut states: Vec<_> = (0..rayon::current_num_threads()).map(CounterState::new).collect();
    // A batch is shorter than one task of the stages that `work` calls, so none of them waits on the pool.
    let vectorize = |state: &mut CounterState, documents: Vec<Document>| {
        if !all_terms {
            state.forget_if_full();
        }
        let (texts, mut documents) = Documents::split(documents);
        let counted = counter.count(state, texts.iter());
        documents.headlines = counted.headlines;
        let share = |(at, unknown): (usize, &Vec<u32>)| {
            weighting.known_share(row(&counted.counts, at), unknown.iter().map(|&count| count as f32))
        };
        let known_shares = counted.unknown.iter().enumerate().map(share).collect();
        let result = work(Batch { rows: Rows::Sparse(weighting.rows(counted.counts)), known_shares });
        (documents, result, all_terms.then_some(counted.block))
    };

    let (mut dates, mut waiting, mut blocks) = (DateColumn::new(corpus.date_format), Vec::new(), Vec::new());
    let mut release = |waiting: &mut Vec<(Documents, T)>, dates: &mut DateColumn| {
        waiting.drain(..).try_for_each(|(mut documents, result)| {
            documents.read_dates(dates);
            sink(documents, result)
        })
    };
    let mut held = 0;
    let take = |(documents, result, block): (Documents, T, Option<Block>), _| {
        documents.observe_dates(&mut dates);
        if let Some(block) = block {
            held += block.words.len() as u64 * BYTES_PER_WORD + documents.len() as u64 * BYTES_PER_DOCUMENT;
            memory::ensure(held, "finding stories in the part read so far already", "give it fewer days at a time")?;
            blocks.push(block);
        }
        waiting.push((documents, result));
        if dates.is_undecided() { Ok(()) } else { release(&mut waiting, &mut dates) }
    };
    let mut reading = corpus.scan(progress, &mut states, vectorize, take)?;
    release(&mut waiting, &mut dates)?;

    let mut remarks = Remarks::of(&mut reading);
    remarks.note(dates.notes());
    let all_terms = all_terms.then(|| {
        let scanners: Vec<_> = states.iter_mut().map(|state| std::mem::take(&mut state.scanner)).collect();
        let terms = AllTerms::count(&scanners, &blocks, &text.vocabulary.rules, &text.vocabulary.boilerplate);
        states.iter_mut().zip(scanners).for_each(|(state, scanner)| state.scanner = scanner);
        terms
    });
    Ok(Streamed { skipped: reading.skipped, remarks, states, all_terms })
}
