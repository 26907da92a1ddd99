//! Merges clusters two at a time, working from the dot products of their sums.

use rayon::prelude::*;

use super::center::Center;
use super::params::{MergeBy, Metric};

struct Groups {
    /// Sum · sum for every pair of groups.
    dots: Vec<Vec<f64>>,
    /// 0 once a group has been merged into another.
    sizes: Vec<usize>,
    metric: Metric,
    rule: MergeBy,
}

impl Groups {
    fn cost(&self, a: usize, b: usize) -> f64 {
        let (aa, ab, bb) = (self.dots[a][a], self.dots[a][b], self.dots[b][b]);
        let (a_size, b_size) = (self.sizes[a], self.sizes[b]);
        match self.rule {
            MergeBy::Sse => {
                let apart = self.metric.explained(aa, a_size) + self.metric.explained(bb, b_size);
                apart - self.metric.explained(aa + 2.0 * ab + bb, a_size + b_size)
            }
            MergeBy::Nearest => {
                let (a_scale, b_scale) = (self.metric.scale(aa, a_size), self.metric.scale(bb, b_size));
                a_scale * a_scale * aa - 2.0 * a_scale * b_scale * ab + b_scale * b_scale * bb
            }
        }
    }

    /// The cheapest later group to merge with `a`.
    fn partner(&self, a: usize) -> Option<(f64, usize)> {
        let later = (a + 1..self.sizes.len()).filter(|&b| self.sizes[a] > 0 && self.sizes[b] > 0);
        later.map(|b| (self.cost(a, b), b)).min_by(|x, y| x.0.total_cmp(&y.0))
    }

    fn absorb(&mut self, a: usize, b: usize) {
        self.sizes[a] += std::mem::take(&mut self.sizes[b]);
        for other in 0..self.sizes.len() {
            self.dots[a][other] += self.dots[b][other];
        }
        self.dots.iter_mut().for_each(|row| row[a] += row[b]);
    }
}

/// The dot product of each of `left`'s sums with each of `right`'s.
pub(crate) fn sum_dots(left: &[Center], right: &[Center], width: usize) -> Vec<Vec<f64>> {
    let row = |dense: &mut Vec<f64>, center: &Center| {
        center.sum.entries().for_each(|(column, sum)| dense[column as usize] = sum);
        let dot = |other: &Center| other.sum.entries().map(|(column, sum)| sum * dense[column as usize]).sum();
        let dots = right.iter().map(dot).collect();
        center.sum.columns.iter().for_each(|&column| dense[column as usize] = 0.0);
        dots
    };
    left.par_iter().map_init(|| vec![0.0; width], row).collect()
}

/// For each of `centers`, its cosine with each of `others`. An empty one has 0.
pub(crate) fn cosines(centers: &[Center], others: &[Center], width: usize) -> Vec<Vec<f64>> {
    let mut cosines = sum_dots(centers, others, width);
    for (dots, center) in cosines.iter_mut().zip(centers) {
        for (dot, other) in dots.iter_mut().zip(others) {
            *dot /= (center.square * other.square).sqrt().max(f64::MIN_POSITIVE);
        }
    }
    cosines
}

/// The number, below `target`, of the group that each cluster ends in.
pub(crate) fn merge(centers: &[Center], width: usize, target: usize, metric: Metric, rule: MergeBy) -> Vec<u32> {
    let k = centers.len();
    let sizes = centers.iter().map(|center| center.size.max(1)).collect();
    let mut groups = Groups { dots: sum_dots(centers, centers, width), sizes, metric, rule };
    let mut partners: Vec<_> = (0..k).map(|a| groups.partner(a)).collect();
    let mut homes: Vec<usize> = (0..k).collect();

    for _ in target..k {
        let pairs = partners.iter().enumerate().filter_map(|(a, partner)| partner.map(|(cost, b)| (cost, a, b)));
        let Some((_, a, b)) = pairs.min_by(|x, y| x.0.total_cmp(&y.0)) else { break };
        groups.absorb(a, b);
        homes.iter_mut().filter(|home| **home == b).for_each(|home| *home = a);
        for (other, partner) in partners.iter_mut().enumerate() {
            let Some((cost, chosen)) = *partner else { continue };
            if other == b || chosen == a || chosen == b || other < a && groups.cost(other, a) <= cost {
                *partner = groups.partner(other);
            }
        }
    }
    let survivors: Vec<usize> = (0..k).filter(|&group| groups.sizes[group] > 0).collect();
    homes.iter().map(|home| survivors.partition_point(|survivor| survivor < home) as u32).collect()
}
