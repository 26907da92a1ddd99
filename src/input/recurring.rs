//! Feed items that recur, as today's do in tomorrow's file.

use std::collections::BTreeSet;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use hashbrown::{HashMap, HashSet};

use super::document::Document;
use super::ordered::lock;

/// What identifies a document that came from a feed.
pub(super) struct FeedItem {
    /// The document's place in its batch.
    pub at: usize,
    pub feed: Arc<str>,
    pub file: String,
    pub guid: Option<String>,
}

/// The items seen so far. The first in the corpus's order is kept, so a batch with items waits for those before it.
#[derive(Default)]
pub(super) struct Recurring {
    state: Mutex<State>,
    turn_ended: Condvar,
}

#[derive(Default)]
struct State {
    /// The first batch that is not loaded, and those after it that are.
    due: usize,
    loaded: BTreeSet<usize>,
    keys: HashSet<String>,
    /// The file in which each link was seen, or none if it leads to several items.
    links: HashMap<String, Option<String>>,
    ids: HashSet<String>,
}

/// One batch's turn, which ends when it is dropped.
pub(super) struct Turn<'a>(pub &'a Recurring, pub usize);

impl Turn<'_> {
    /// Takes out the items that were seen before, and gives the others ids that do not depend on their files.
    pub fn drop_seen(&self, documents: &mut Vec<Document>, items: Vec<FeedItem>) {
        if items.is_empty() {
            return;
        }
        let waited = self.0.turn_ended.wait_while(lock(&self.0.state), |state| state.due < self.1);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let mut is_new = vec![true; documents.len()];
        for item in items {
            let at = item.at;
            is_new[at] = state.enter(item, &mut documents[at]);
        }
        let mut is_new = is_new.into_iter();
        documents.retain(|_| is_new.next() == Some(true));
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let state = &mut *lock(&self.0.state);
        state.loaded.insert(self.1);
        while state.loaded.remove(&state.due) {
            state.due += 1;
        }
        self.0.turn_ended.notify_all();
    }
}

impl State {
    /// Whether the item is new.
    fn enter(&mut self, FeedItem { feed, file, guid, .. }: FeedItem, document: &mut Document) -> bool {
        // Some feeds link every item to their front page.
        let link = document.url.as_ref().filter(|url| url.trim_end_matches('/').matches('/').count() != 2);
        let headline = document.text.lines().next().unwrap_or_default();
        let mut is_seen = |parts: &[&str]| !self.keys.insert(parts.join("\n"));
        let recurs = match (&guid, link) {
            (Some(guid), _) if guid.contains(':') => is_seen(&[guid]),
            // A guid such as 17 means something only within its feed, and two feeds may have one title.
            (Some(guid), _) => {
                is_seen(&[&feed, guid, headline]) | is_seen(&[&feed, guid, link.map_or("", String::as_str)])
            }
            (None, link) => link.is_some_and(|link| is_seen(&[link, headline])),
        };
        if recurs {
            return false;
        }
        match link.map(|link| (link, self.links.get_mut(link))) {
            Some((_, Some(Some(seen_in)))) if *seen_in != file => return false,
            Some((_, Some(seen_in))) => *seen_in = None,
            Some((link, None)) => _ = self.links.insert(link.clone(), Some(file)),
            None => {}
        }
        if let Some(id) = guid.or_else(|| link.cloned()).filter(|id| self.ids.insert(id.clone())) {
            document.id = id;
        }
        true
    }
}
