//! A document's words → its terms. Some words count only in some documents, lines or company.

use hashbrown::HashSet;

use super::block::{Block, Passage};
use super::interner::Strings;
use super::word_list::Words;
use crate::text::{Role, Terms};

/// The term of a word that does not count.
pub(crate) const STOPPED: u32 = u32::MAX;

/// What each of one scanner's words comes to.
#[derive(Clone, Default)]
pub(crate) struct Glossary {
    /// [`STOPPED`] for a word that counts nowhere.
    pub terms: Vec<u32>,
    roles: Vec<Role>,
    /// Empty unless there are stop phrases.
    phrase_parts: Strings,
}

impl Glossary {
    /// Finds the roles of the words that have none yet.
    pub(super) fn add_roles(&mut self, words: &Strings, rules: &Terms) {
        let mut scratch = String::new();
        for word in (self.roles.len()..words.len()).map(|word| words.get(word)) {
            self.roles.push(rules.role(word, &mut scratch));
            if rules.has_phrases() {
                self.phrase_parts.push(&rules.phrase_part(word));
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Sieve<'a> {
    pub(super) rules: &'a Terms,
    pub(super) glossary: &'a Glossary,
    pub(super) boilerplate: &'a HashSet<u64>,
}

impl Sieve<'_> {
    /// Adds to `terms` a term or [`STOPPED`] for each of a document's words outside the boilerplate.
    /// `visit` is shown each passage of those words.
    #[inline]
    pub fn sift(&self, block: &Block, document: usize, terms: &mut Vec<u32>, mut visit: impl FnMut(&Passage)) {
        let roles = block.words.get(block.word_span(document)).map(|word| self.glossary.roles[word as usize]);
        let everywhere = self.rules.stop_list_for(roles) | if self.rules.has_phrases() { Role::IN_PHRASE } else { 0 };
        let mut phrase = String::new();
        block.for_each_passage(document, self.boilerplate, |passage| {
            let (words, first) = (block.words.get(passage.words.clone()), terms.len());
            terms.extend(words.clone().map(|word| self.glossary.terms[word as usize]));
            let here = everywhere | if passage.in_capitals { Role::IN_CAPITALS } else { 0 };
            if here != 0 {
                self.stop_by_role(words, here, &mut terms[first..], &mut phrase);
            }
            visit(&passage);
        });
    }

    /// `here` has the bits of [`Role::dropped`] that apply to these words.
    fn stop_by_role(&self, mut words: Words, here: u32, terms: &mut [u32], phrase: &mut String) {
        for at in 0.. {
            let (rest, Some(word)) = (words.clone(), words.next()) else { break };
            let dropped = self.glossary.roles[word as usize].dropped & here;
            if dropped & !Role::IN_PHRASE != 0 {
                terms[at] = STOPPED;
            }
            if dropped & Role::IN_PHRASE != 0 {
                let parts = rest.map(|word| self.glossary.phrase_parts.get(word as usize));
                terms[at..][..self.rules.phrase_length(parts, phrase)].fill(STOPPED);
            }
        }
    }
}
