//! The texts of an even sample of the corpus, from which names and the page are made.

use crate::support::ids::DocId;

/// Past this many documents, or this much text, not all is kept.
const MOST_TEXTS: usize = 25_000;
const MOST_BYTES: usize = 96 << 20;

/// How much of a text is its opening. News says what it is about at the start.
const OPENING_BYTES: usize = 1000;

pub(crate) fn opening(text: &str) -> &str {
    // Markup can fill the whole start of a text.
    if text.starts_with('<') { text } else { &text[..text.floor_char_boundary(OPENING_BYTES)] }
}

/// How much of each sampled text is kept. The same documents are sampled either way.
#[derive(Clone, Copy)]
pub(crate) enum Extent {
    /// For the page's search.
    Whole,
    /// Enough for names. Fresh memory for the rest would cost a tenth of a run.
    Opening,
}

pub(super) struct KeptText {
    text: String,
    /// Of the whole.
    bytes: usize,
}

impl Extent {
    pub(super) fn of(self, text: String) -> KeptText {
        let bytes = text.len();
        match self {
            Self::Whole => KeptText { text, bytes },
            Self::Opening => KeptText { text: opening(&text).to_owned(), bytes },
        }
    }
}

pub(crate) struct TextSample {
    /// In input order.
    texts: Vec<(DocId, KeptText)>,
    /// Of their wholes, which decides the sample, and of what is kept.
    bytes: usize,
    kept_bytes: usize,
    seen: u32,
    /// A document is kept if its lot is at most this.
    highest_lot: u32,
}

/// Multiples of the golden ratio, as fractions of 2³². However few are kept, they lie evenly over the corpus.
fn lot(document: DocId) -> u32 {
    document.0.wrapping_mul(0x9E37_79B9)
}

impl Default for TextSample {
    fn default() -> Self {
        Self { texts: Vec::new(), bytes: 0, kept_bytes: 0, seen: 0, highest_lot: u32::MAX }
    }
}

impl TextSample {
    /// Takes the next document's text.
    pub(super) fn offer(&mut self, text: KeptText) {
        let document = DocId(self.seen);
        self.seen += 1;
        if lot(document) <= self.highest_lot {
            self.bytes += text.bytes;
            self.kept_bytes += text.text.len();
            self.texts.push((document, text));
        }
        while self.texts.len() > MOST_TEXTS || self.bytes > MOST_BYTES {
            self.highest_lot -= self.highest_lot / 8;
            self.texts.retain(|&(document, _)| lot(document) <= self.highest_lot);
            self.bytes = self.texts.iter().map(|(_, text)| text.bytes).sum();
            self.kept_bytes = self.texts.iter().map(|(_, kept)| kept.text.len()).sum();
        }
    }

    pub(super) fn kept_bytes(&self) -> usize {
        self.kept_bytes
    }

    pub fn get(&self, document: DocId) -> Option<&str> {
        let at = (lot(document) <= self.highest_lot).then(|| self.texts.binary_search_by_key(&document, |kept| kept.0));
        Some(&self.texts[at?.ok()?].1.text)
    }
}
