//! Which group each document is in, from the first pass to the last.

use hashbrown::HashMap;
use rayon::prelude::*;

use super::closeness::doubt;
use super::group::{Article, Days, Group, Source};
use crate::features::Documents;
use crate::features::vocabulary::AllTerms;
use crate::support::counts::row;
use crate::support::hash::mix;
use crate::support::ids::DocId;

pub(super) struct Partition {
    /// In order of their last days.
    pub groups: Vec<Group>,
    of_documents: Vec<u32>,
}

impl Partition {
    /// Each article starts alone but for its near copies. Copies that come after too long a gap start afresh.
    pub fn new(terms: &AllTerms, documents: &Documents, longest_gap: u32) -> Self {
        let len = terms.counts.rows();
        let original =
            |document: usize| documents.original(DocId(document as u32)).map_or(document, |original| original.index());
        let day = |document: usize| documents.date(DocId(document as u32)).map(|date| date.day());
        let mut order: Vec<usize> = (0..len).collect();
        // An undated copy stays with its original.
        let place_in_time = |document: usize| day(document).or(day(original(document)));
        order.par_sort_by_key(|&document| (original(document), place_in_time(document)));
        let is_same_run = |&a: &usize, &b: &usize| {
            let gap = place_in_time(a).zip(place_in_time(b)).map_or(0, |(a, b)| a.abs_diff(b));
            original(a) == original(b) && gap <= longest_gap
        };

        let source = |document: usize| documents.source(DocId(document as u32));
        let sources = sources(documents);
        let (mut groups, mut of_documents) = (Vec::with_capacity(len), vec![0; len]);
        for run in order.chunk_by(is_same_run) {
            run.iter().for_each(|&document| of_documents[document] = groups.len() as u32);
            let source = source(run[0]).filter(|&first| run.iter().all(|&document| source(document) == Some(first)));
            groups.push(Group {
                sample: vec![article(terms, run[0] as u32)],
                size: 1,
                days: run.iter().map(|&document| day(document).map(Days::of)).fold(None, Days::join),
                sole_source: source.map(|source| sources[source]),
                doubt: doubt(terms, run[0]),
                scale: 1.0,
            });
        }
        let mut partition = Self { groups, of_documents };
        partition.renumber(&(0..partition.groups.len() as u32).collect::<Vec<_>>());
        partition
    }

    /// Drops the groups that were absorbed, and sorts the rest. `hosts` has, for each group, where its articles are.
    pub fn renumber(&mut self, hosts: &[u32]) {
        let kept = (0..).zip(&self.groups).filter(|&(number, _)| hosts[number as usize] == number);
        let mut order: Vec<_> = kept.map(|(number, group)| (group.last_day(), group.sample[0], number)).collect();
        order.par_sort_unstable();
        let mut numbers = vec![0; hosts.len()];
        (0..).zip(&order).for_each(|(new, &(_, _, old))| numbers[old as usize] = new);
        self.groups = order.iter().map(|&(_, _, old)| std::mem::take(&mut self.groups[old as usize])).collect();
        self.of_documents.iter_mut().for_each(|group| *group = numbers[hosts[*group as usize] as usize]);
    }

    /// The members of each group that has two or more.
    pub fn stories(&self, terms: &AllTerms) -> Vec<Vec<Article>> {
        let group = |&document: &u32| self.of_documents[document as usize];
        let mut order: Vec<u32> = (0..self.of_documents.len() as u32).collect();
        order.par_sort_by_key(group);
        let stories = order.par_chunk_by(|a, b| group(a) == group(b)).filter(|members| members.len() > 1);
        stories.map(|members| members.iter().map(|&document| article(terms, document)).collect()).collect()
    }
}

fn sources(documents: &Documents) -> HashMap<&str, Source> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    documents.sources.iter().flatten().for_each(|name| *counts.entry(name.as_str()).or_default() += 1);
    let total = counts.values().sum::<usize>() as f32;
    let source = |(number, (name, count))| (name, Source { number, share: count as f32 / total });
    (0..).zip(counts).map(source).collect()
}

fn article(terms: &AllTerms, document: u32) -> Article {
    let hash = row(&terms.counts, document as usize).0.iter().fold(0, |hash, &term| hash ^ mix(u64::from(term) + 1));
    Article { hash: hash as u32, document }
}
