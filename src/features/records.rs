//! Records.
use crate::analysis::outcome::Assignment;
use crate::input::unify_labels;
use crate::support::counts::Counts;
/// Takes documents apart into their texts and their as yet unplaced assignments.
pub(crate) fn texts_and_records(
    documents: Vec<crate::input::Document>,
) -> (impl Iterator<Item = String>, Vec<Assignment>) {
    let apart =
        documents.into_iter().map(|one| (one.text, Assignment { id: one.id, label: one.label, ..Default::default() }));
    let (texts, records): (Vec<_>, _) = apart.unzip();
    (texts.into_iter(), records)
}

/// Unplaced assignments for rows of numbers. With no ids they are numbered from 1.
pub(crate) fn records(
    rows: usize,
    ids: Option<Vec<String>>,
    labels: Option<Vec<Option<String>>>,
) -> Result<Vec<Assignment>, crate::Error> {
    let lengths =
        [("the list of ids", ids.as_ref().map(Vec::len)), ("the list of labels", labels.as_ref().map(Vec::len))];
    if let Some((what, Some(given))) = lengths.into_iter().find(|(_, given)| given.is_some_and(|given| given != rows)) {
        return Err(crate::Error::Length { what, given, documents: rows });
    }
    crate::support::memory::ensure(rows as u64 * 256, "keeping the rows", "cluster fewer of them")?;
    let (mut ids, mut labels) = (ids.into_iter().flatten(), labels.into_iter().flatten());
    let record = |row: usize| {
        let id = ids.next().unwrap_or_else(|| row.to_string());
        Assignment { id, label: labels.next().flatten(), ..Default::default() }
    };
    Ok((1..=rows).map(record).collect())
}

/// Gives the labels one spelling each. Returns a note if any changed.
pub(crate) fn unify(records: &mut [Assignment]) -> Option<String> {
    unify_labels(records.iter_mut().filter_map(|record| record.label.as_mut()))
}

/// The matrix by rows, once its values are known to be counts.
pub(crate) fn checked_counts(counts: Counts) -> Result<Counts, crate::Error> {
    let counts = counts.into_csr();
    match counts.data().iter().position(|count| !(0.0..=1e15).contains(count)) {
        Some(at) => {
            let row = counts.indptr().iter_outer_sz().take_while(|span| span.start <= at).count();
            Err(crate::Error::NotACount { value: counts.data()[at], row })
        }
        None => Ok(counts),
    }
}
