//! One pass of agglomeration: links each group to its neighbours, then merges along the links, closest first.

use rayon::prelude::*;

use super::closeness::closeness;
use super::group::Group;
use super::vectors::Vectors;
use crate::neighbours::{Index, Query};
use crate::support::hash::mix;
use crate::support::progress::{Cancelled, Progress};

/// Groups can double in each round, so only a contrived chain needs more. The next pass takes up what is left.
const MOST_ROUNDS: usize = 64;

/// Reports of one event share rare terms, so few need be indexed. See [`Query`] for the others.
const INDEXED_TERMS: usize = 12;
const REACH: usize = 64;
const NEIGHBOURS: usize = 6;

/// A pair is measured in full only if its indexed terms alone give this share of the threshold.
const LEAST_INDEXED_SHARE: f32 = 0.3;

/// Or this much, however high the threshold: the indexed terms may be only a fifth of a row.
const ENOUGH_INDEXED: f32 = 0.12;

/// A link with this share of the threshold is kept, since it may pass once its ends have grown.
const PROMISING: f32 = 0.7;

/// Lets identical texts reach a threshold of 1.
const ROUNDING: f32 = 1e-5;

const GROUPS_PER_TASK: usize = 512;

#[derive(Clone, Copy)]
struct Link {
    ends: [u32; 2],
    closeness: f32,
}

/// What has become of a group in this round.
#[derive(Clone, Copy, PartialEq)]
enum State {
    /// None of its links has come up yet.
    Free,
    /// Its closest neighbour was taken, so it waits to be measured against what that has become.
    Waiting,
    /// It has absorbed its closest neighbour, and may take this many more articles before it is measured again.
    Growing {
        room: u32,
    },
    Absorbed,
}

pub(super) struct Pass<'a> {
    pub vectors: &'a Vectors<'a>,
    /// The least closeness at which groups merge.
    pub threshold: f32,
    pub longest_gap: u32,
    pub progress: &'a Progress,
}

impl Pass<'_> {
    /// The groups must be in order of their last days. Returns, for each, the group that now holds its articles.
    pub fn run(&self, groups: &mut [Group]) -> Result<Vec<u32>, Cancelled> {
        groups.par_iter_mut().for_each(|group| group.scale = self.vectors.scale(&group.sample));
        let mut links = self.link_neighbours(groups)?;
        let mut hosts: Vec<u32> = (0..groups.len() as u32).collect();
        for _ in 0..MOST_ROUNDS {
            self.progress.advance(0)?;
            let Some(states) = self.merge_closest(groups, &links, &mut hosts) else { break };
            self.measure_again(groups, &mut links, &hosts, &states);
        }
        for group in 0..hosts.len() {
            while hosts[group] != hosts[hosts[group] as usize] {
                hosts[group] = hosts[hosts[group] as usize];
            }
        }
        Ok(hosts)
    }

    /// Each group searches only those before it, which finds every pair once.
    fn link_neighbours(&self, groups: &[Group]) -> Result<Vec<Link>, Cancelled> {
        let index = Index::new(groups.len(), self.vectors.width(), INDEXED_TERMS, |group, entries| {
            let Group { sample, scale, .. } = &groups[group];
            match sample[..] {
                [article] => entries.extend(self.vectors.entries(article.document)),
                _ => self.vectors.with_sum(sample, |sum| sum.drain_into(entries)),
            }
            entries.retain(|entry| self.vectors.is_shared(entry.term));
            entries.iter_mut().for_each(|entry| entry.weight *= scale);
        });
        let search = |products: &mut Vec<f32>, task: &[Group], first: usize| {
            let mut links = Vec::new();
            for (number, group) in (first..).zip(task) {
                let earliest = group.days.map_or(i64::MIN, |days| i64::from(days.first) - i64::from(self.longest_gap));
                let start = groups[..number].partition_point(|other| i64::from(other.last_day()) < earliest);
                let least_product = (self.threshold * LEAST_INDEXED_SHARE).min(ENOUGH_INDEXED);
                let query = Query { among: start..number, reach: REACH, least_product, count: NEIGHBOURS };
                let found = index.search(number, &query, products);
                let known = links.len();
                links.extend(found.iter().map(|other| Link { ends: [number as u32, other.row], closeness: 0.0 }));
                self.measure(groups, &mut links[known..]);
            }
            links.retain(|link| self.is_promising(link));
            links.shrink_to_fit();
            self.progress.advance(0).map(|()| links)
        };
        let tasks = groups.par_chunks(GROUPS_PER_TASK).enumerate();
        let links = tasks
            .map_init(|| vec![0.0; groups.len()], |products, (at, task)| search(products, task, at * GROUPS_PER_TASK));
        let links: Vec<Vec<Link>> = links.collect::<Result<_, _>>()?;
        drop(index);
        Ok(links.concat())
    }

    /// The links must share their first end.
    fn measure(&self, groups: &[Group], links: &mut [Link]) {
        let Some(group) = links.first().map(|link| &groups[link.ends[0] as usize]) else { return };
        self.vectors.with_sum(&group.sample, |sum| {
            for link in links {
                let other = &groups[link.ends[1] as usize];
                let similarity = sum.dot(&other.sample) * group.scale * other.scale;
                link.closeness = closeness(group, other, similarity, self.longest_gap).unwrap_or(f32::MIN);
            }
        });
    }

    fn is_promising(&self, link: &Link) -> bool {
        link.closeness >= self.threshold * PROMISING
    }

    /// Merges the groups that are each other's closest, and lets others follow whose closest they are.
    /// Returns `None` if no link is close enough.
    fn merge_closest(&self, groups: &mut [Group], links: &[Link], hosts: &mut [u32]) -> Option<Vec<State>> {
        // Rounding must not keep identical texts apart at a threshold of 1.
        let mut close: Vec<Link> =
            links.iter().copied().filter(|link| link.closeness >= self.threshold - ROUNDING).collect();
        if close.is_empty() {
            return None;
        }
        // Ties are shuffled: in order, a run of identical texts would merge one pair in each round.
        let shuffled = |link: &Link| mix(u64::from(link.ends[0]) << 32 | u64::from(link.ends[1]));
        close.par_sort_unstable_by(|a, b| {
            b.closeness.total_cmp(&a.closeness).then_with(|| shuffled(a).cmp(&shuffled(b)))
        });

        let mut states = vec![State::Free; groups.len()];
        for link in close {
            let [a, b] = link.ends.map(|end| end as usize);
            let (guest, near) = if states[b] == State::Free { (b, a) } else { (a, b) };
            if states[guest] != State::Free {
                continue;
            }
            let (host, size) = (hosts[near] as usize, groups[guest].size);
            // An undated host may have gained days since this link was measured.
            let is_in_time = closeness(&groups[host], &groups[guest], 1.0, self.longest_gap).is_some();
            states[host] = match states[host] {
                State::Free => State::Growing { room: groups[host].size.max(size) - 1 },
                State::Growing { room } if size <= room && is_in_time => State::Growing { room: room - size },
                _ => {
                    states[guest] = State::Waiting;
                    continue;
                }
            };
            (states[guest], hosts[guest]) = (State::Absorbed, host as u32);
            let guest = std::mem::take(&mut groups[guest]);
            groups[host].absorb(guest);
        }
        Some(states)
    }

    /// Brings the groups that have grown, and their links, up to date.
    fn measure_again(&self, groups: &mut [Group], links: &mut Vec<Link>, hosts: &[u32], states: &[State]) {
        let has_grown = |group: u32| matches!(states[group as usize], State::Growing { .. });
        let grown = groups.par_iter_mut().enumerate().filter(|&(group, _)| has_grown(group as u32));
        grown.for_each(|(_, group)| group.scale = self.vectors.scale(&group.sample));

        let host = |end: u32| hosts[end as usize];
        let mut stale: Vec<Link> =
            links.extract_if(.., |link| link.ends.map(host).into_iter().any(has_grown)).collect();
        stale.retain_mut(|link| {
            link.ends = link.ends.map(host);
            // The larger end comes first, so that its sum is made once for all its links.
            link.ends.sort_unstable_by_key(|&end| std::cmp::Reverse((groups[end as usize].size, end)));
            link.ends[0] != link.ends[1]
        });
        stale.par_sort_unstable_by_key(|link| link.ends);
        stale.dedup_by_key(|link| link.ends);
        stale.par_chunk_by_mut(|a, b| a.ends[0] == b.ends[0]).for_each(|links| self.measure(groups, links));
        links.extend(stale.into_iter().filter(|link| self.is_promising(link)));
    }
}
