//! What did not count: copies, boilerplate, documents with no cluster, and what was skipped.

use super::LINE_EMS;
use crate::analysis::Outcome;
use crate::report::chart::{Chart, Phrasebook, fitted};

const MOST_LISTED: usize = 200;

/// A longer list starts folded.
const MOST_OPEN: usize = 10;

pub(super) struct List {
    pub title: String,
    pub is_open: bool,
    /// Each is a thing and a remark on it.
    pub items: Vec<(String, String)>,
    pub more: Option<String>,
}

pub(super) fn of(chart: &Chart) -> Vec<List> {
    let (Outcome { boilerplate, skipped, documents, .. }, words) = (chart.outcome, &chart.words);
    let skipped = skipped.iter().map(|file| (&*file.id, file.reason.to_string()));
    let unassigned = documents.iter().filter_map(|document| Some((&*document.id, document.reason?.to_owned())));
    let repeats = words.get("repeats");
    let copies =
        documents.iter().filter_map(|copy| Some((&*copy.id, format!("{repeats} {}", copy.duplicate_of.as_ref()?))));
    let lines = boilerplate.iter().map(|ignored| (&*ignored.line, words.count("inArticles", ignored.documents)));
    let lists = [
        list(words, "skipped", skipped),
        list(words, "unassigned", unassigned),
        list(words, "countedOnce", copies),
        list(words, "boilerplate", lines),
    ];
    lists.into_iter().filter(|list| !list.items.is_empty()).collect()
}

fn list<'a>(words: &Phrasebook, title: &str, mut all: impl Iterator<Item = (&'a str, String)>) -> List {
    let listed = all.by_ref().take(MOST_LISTED);
    let items: Vec<_> = listed.map(|(thing, remark)| (fitted(thing, LINE_EMS), fitted(&remark, LINE_EMS))).collect();
    let more = all.count();
    List {
        title: words.count(title, items.len() + more),
        is_open: items.len() <= MOST_OPEN,
        items,
        more: (more > 0).then(|| words.count("moreInJson", more)),
    }
}
