//! What is said of each story: its id, headline, terms, topic, dates and sources.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashMap;
use rayon::prelude::*;
use serde::Serialize;

use super::group::Article;
use super::vectors::Vectors;
use crate::features::vocabulary::AllTerms;
use crate::features::{Documents, Term};
use crate::input::dates::Date;
use crate::support::ids::{DocId, TopicId};
use crate::support::least::least;
use crate::support::tally::tally;

const TOP_TERMS: usize = 10;

/// Two or more articles that report one event.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Story {
    /// The id of its earliest article. Ties go to the least id, and undated articles come last.
    /// If an earlier story has the same id, a number follows it, as in `17#2`.
    pub id: String,
    /// How many articles it has, near copies included.
    pub size: usize,
    /// That of its most typical article.
    pub headline: String,
    /// The words that mark it, the strongest first.
    pub top_terms: Vec<Term>,
    /// The topic that holds most of its articles, if any was placed.
    pub cluster: Option<u32>,
    /// Its earliest date, if any article has one.
    pub first: Option<Date>,
    /// Its latest date.
    pub last: Option<Date>,
    /// How many of its articles each source ran.
    pub source_counts: BTreeMap<String, usize>,
}

pub(super) struct Describer<'a> {
    terms: &'a AllTerms,
    vectors: &'a Vectors<'a>,
    documents: &'a Documents,
    topics: &'a [Option<TopicId>],
    /// For each term, the sum of its weights in all documents.
    totals: Vec<f64>,
}

impl<'a> Describer<'a> {
    pub fn new(
        terms: &'a AllTerms,
        vectors: &'a Vectors,
        documents: &'a Documents,
        topics: &'a [Option<TopicId>],
    ) -> Self {
        let mut totals = vec![0.0; vectors.width()];
        for document in 0..documents.len() as u32 {
            vectors.entries(document).for_each(|entry| totals[entry.term as usize] += f64::from(entry.weight));
        }
        Self { terms, vectors, documents, topics, totals }
    }

    /// The stories with their members, largest first, and then earliest first.
    pub fn describe_all(&self, stories: Vec<Vec<Article>>) -> Vec<(Story, Vec<Article>)> {
        let describe = |mut members: Vec<Article>| {
            members.sort_by_key(|&member| self.seniority(member));
            (self.describe(&members), members)
        };
        let mut described: Vec<_> = stories.into_par_iter().map(describe).collect();
        described.sort_by_cached_key(|(_, members)| self.seniority(members[0]));
        make_unique(described.iter_mut().map(|(story, _)| &mut story.id));
        described.sort_by_cached_key(|(story, _)| Reverse(story.size));
        described
    }

    /// Least for the earliest article. Ids that are numbers sort as numbers, so that row 10 follows row 9.
    fn seniority(&self, article: Article) -> impl Ord + use<'a> {
        let (date, id) = (self.documents.date(DocId(article.document)), &self.documents.ids[article.document as usize]);
        (date.is_none(), date, id.parse::<u64>().unwrap_or(u64::MAX), id)
    }

    /// The members are in order of seniority.
    fn describe(&self, members: &[Article]) -> Story {
        let documents = || members.iter().map(|member| DocId(member.document));
        let dates = || documents().filter_map(|document| self.documents.date(document));
        let topics = tally(documents().filter_map(|document| self.topics[document.index()]));
        let sources = tally(documents().filter_map(|document| self.documents.source(document)));
        Story {
            id: self.documents.ids[members[0].document as usize].clone(),
            size: members.len(),
            headline: self.documents.headline(self.most_typical(members)).to_owned(),
            top_terms: self.top_terms(members),
            cluster: topics.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(topic, _)| topic.0),
            first: dates().min(),
            last: dates().max(),
            source_counts: sources.into_iter().map(|(source, count)| (source.to_owned(), count)).collect(),
        }
    }

    fn most_typical(&self, members: &[Article]) -> DocId {
        // The two of a pair are equally typical, and rounding must not choose between them.
        let typical = self.vectors.with_sum(members, |sum| {
            let tied = |best: f32, next: f32| next <= best * 1.0001;
            let scored = members.iter().map(|member| (sum.dot(std::slice::from_ref(member)), member));
            scored.reduce(|best, next| if tied(best.0, next.0) { best } else { next })
        });
        DocId(typical.map_or(members[0].document, |(_, member)| member.document))
    }

    /// Only words that two of its articles share can stand for a story.
    fn top_terms(&self, members: &[Article]) -> Vec<Term> {
        let mut entries: Vec<_> = members.iter().flat_map(|member| self.vectors.entries(member.document)).collect();
        entries.sort_by_key(|entry| entry.term);
        let (inside, outside) = (members.len() as f64, (self.documents.len() - members.len()).max(1) as f64);
        let word = |term: u32| self.terms.words.get(term as usize);
        let shared = entries
            .chunk_by(|a, b| a.term == b.term)
            .filter(|uses| uses.len() > 1 && self.terms.is_shown(uses[0].term));
        let negated_weights = shared.map(|uses| {
            let sum: f64 = uses.iter().map(|entry| f64::from(entry.weight)).sum();
            ((self.totals[uses[0].term as usize] - sum) / outside - sum / inside, uses[0].term)
        });
        let top = least(negated_weights.filter(|&(negated, _)| negated < 0.0).collect(), TOP_TERMS);
        top.into_iter().map(|(negated, term)| Term { term: word(term).to_owned(), weight: -negated }).collect()
    }
}

/// Articles may share an id, but stories must not. A repeat gets `#2`, `#3` and so on.
fn make_unique<'a>(ids: impl Iterator<Item = &'a mut String>) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut repeats = Vec::new();
    for id in ids {
        if uses.insert(id.clone(), 1).is_some() {
            repeats.push(id);
        }
    }
    for id in repeats {
        let free = (uses[id.as_str()] + 1..).find(|number| !uses.contains_key(&format!("{id}#{number}")));
        let number = free.expect("the numbers are endless");
        uses.insert(id.clone(), number);
        *id = format!("{id}#{number}");
    }
}
