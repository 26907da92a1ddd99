//! What a cluster is about: the terms that set it apart, and its typical documents.

use crate::analysis::outcome::{Term, TreeNode};
use crate::kmeans::{Adder, Center, Metric, Node, Space, Tree};

const EXAMPLES: usize = 5;

/// Copies crowd round a centroid, so many more rows than are shown are considered.
const CANDIDATES: usize = 500;

/// Two documents with a greater cosine tell the same story.
const SAME_STORY: f64 = 0.5;

/// Compares groups of rows with all the rest.
pub(crate) struct Contrast<F> {
    totals: Vec<f64>,
    rows: usize,
    top: usize,
    word: F,
}

impl<F: Fn(u32) -> Option<String>> Contrast<F> {
    /// `clusters` cover all the rows. `word` names a column, unless columns are not terms.
    pub fn new(clusters: &[Center], width: usize, top: usize, word: F) -> Self {
        let mut totals = vec![0.0; width];
        clusters
            .iter()
            .flat_map(|cluster| cluster.sum.entries())
            .for_each(|(column, sum)| totals[column as usize] += sum);
        Self { totals, rows: clusters.iter().map(|cluster| cluster.size).sum(), top, word }
    }

    /// Ranks by mean weight inside less mean weight outside, which sinks the words that all share.
    pub fn top_terms(&self, group: &Center) -> Vec<Term> {
        let (inside, outside) = (1.0 / group.size as f64, 1.0 / self.rows.saturating_sub(group.size).max(1) as f64);
        let lead = |(column, sum): (u32, f64)| (sum * inside - (self.totals[column as usize] - sum) * outside, column);
        let leads =
            group.sum.entries().map(lead).filter(|&(lead, _)| lead > 1e-12).map(|(lead, column)| (-lead, column));
        let named = |(lead, column): (f64, u32)| Some(Term { term: (self.word)(column)?, weight: -lead });
        least(leads.collect(), self.top).into_iter().filter_map(named).collect()
    }

    /// `numbers` gives each cluster of the fit its number in the outcome.
    pub fn tree(&self, tree: &Tree, numbers: &[u32]) -> Vec<TreeNode> {
        let mut adder = Adder::new(self.totals.len());
        let mut groups = vec![Center::default(); tree.nodes.len()];
        let mut described = Vec::new();
        for (id, node) in tree.nodes.iter().enumerate().rev() {
            let (group, children, cluster) = match *node {
                Node::Leaf { cluster } => {
                    let (center, cluster) = &tree.leaves[cluster as usize];
                    (center.clone(), Vec::new(), Some(numbers[*cluster as usize]))
                }
                Node::Split { children } => {
                    let halves = children.map(|child| std::mem::take(&mut groups[child]));
                    halves.iter().for_each(|half| adder.add(half.sum.entries(), 1.0));
                    (
                        Center::new(adder.drain(), halves[0].size + halves[1].size, Metric::Euclidean),
                        children.to_vec(),
                        None,
                    )
                }
            };
            described.push(TreeNode { id, size: group.size, top_terms: self.top_terms(&group), children, cluster });
            groups[id] = group;
        }
        described.reverse();
        described
    }
}

/// Numbers clusters by falling size, then by the key that comes with each size.
pub(crate) fn numbers_by_size<K: Ord>(clusters: impl Iterator<Item = (usize, K)>) -> Vec<u32> {
    let mut ranked: Vec<_> = clusters.enumerate().map(|(at, (size, key))| (std::cmp::Reverse(size), key, at)).collect();
    ranked.sort_unstable();
    let mut numbers = vec![0; ranked.len()];
    ranked.into_iter().zip(0..).for_each(|((.., at), number)| numbers[at] = number);
    numbers
}

/// The `amount` least, in order.
pub(crate) fn least(mut scored: Vec<(f64, u32)>, amount: usize) -> Vec<(f64, u32)> {
    let order = |a: &(f64, u32), b: &(f64, u32)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if amount < scored.len() {
        scored.select_nth_unstable_by(amount, order);
        scored.truncate(amount);
    }
    scored.sort_unstable_by(order);
    scored
}

/// The members nearest their centroid, with no text and no headline twice. Retellings of one story come last.
pub(crate) fn typical_rows<'a>(
    space: &impl Space,
    members: &[u32],
    distances: &[f64],
    headline: impl Fn(u32) -> &'a str,
) -> Vec<u32> {
    let nearest = least(members.iter().map(|&row| (distances[row as usize], row)).collect(), CANDIDATES);
    let mut seen = hashbrown::HashSet::new();
    let rows = crate::kmeans::distinct(space, nearest.into_iter().map(|(_, row)| row));
    let (mut chosen, mut alike): (Vec<u32>, Vec<u32>) = Default::default();
    for row in rows.filter(|&row| headline(row).is_empty() || seen.insert(headline(row))) {
        let same_story =
            space.as_text().is_some() && chosen.iter().any(|&other| cosine(space, row, other) > SAME_STORY);
        if same_story { &mut alike } else { &mut chosen }.push(row);
        if chosen.len() == EXAMPLES {
            break;
        }
    }
    chosen.into_iter().chain(alike).take(EXAMPLES).collect()
}

fn cosine(space: &impl Space, a: u32, b: u32) -> f64 {
    let (a, b) = (a as usize, b as usize);
    let mut theirs = space.entries(b).peekable();
    let product = |(column, value): (u32, f64)| {
        while theirs.next_if(|&(other, _)| other < column).is_some() {}
        theirs.next_if(|&(other, _)| other == column).map_or(0.0, |(_, other)| value * other)
    };
    space.entries(a).map(product).sum::<f64>() / (space.square(a) * space.square(b)).sqrt()
}
