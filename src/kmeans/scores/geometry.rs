//! Scores that need no labels.

use rand::SeedableRng;

use crate::kmeans::center::{Adder, Center, sum_by};
use crate::kmeans::params::Metric;
use crate::kmeans::random::{Random, draw};
use crate::kmeans::space::Space;
use crate::kmeans::sums::{centers_of, members};

/// The Euclidean silhouette is quadratic: past this many rows it is that of a sample.
const EXACT_ROWS: usize = 5_000;
const SAMPLE_ROWS: usize = 3_000;

/// One of the user's own topics can be empty.
fn filled(means: &[Center]) -> usize {
    means.iter().filter(|mean| mean.size > 0).count()
}

/// `means` are the plain means of the clusters in `labels`.
pub(crate) fn calinski_harabasz(space: &impl Space, labels: &[u32], means: &[Center]) -> Option<f64> {
    let (rows, k) = (space.len() as f64, filled(means) as f64);
    let mut adder = Adder::new(space.width());
    means.iter().for_each(|mean| adder.add(mean.sum.entries(), 1.0));
    let whole = Center::new(adder.drain(), space.len(), Metric::Euclidean);
    let explained = |center: &Center| Metric::Euclidean.explained(center.square, center.size);
    let between = means.iter().map(explained).sum::<f64>() - explained(&whole);

    let total_square = space.total_square();
    let mut within = total_square - between - explained(&whole);
    if within < 1e-6 * total_square {
        // The difference has lost too many digits.
        within = space.own_distances(&space.index_all(means), labels).iter().sum();
    }
    (k > 1.0 && rows > k && within > 1e-24 * total_square).then(|| between * (rows - k) / (within * (k - 1.0)))
}

/// The mean silhouette, and whether it is that of a sample.
pub(crate) fn silhouette(space: &impl Space, labels: &[u32], means: &[Center], metric: Metric) -> (Option<f64>, bool) {
    let k = means.len();
    if !(2..space.len()).contains(&filled(means)) {
        return (None, false);
    }
    match metric {
        Metric::Cosine if (0..space.len()).all(|row| (space.square(row) - 1.0).abs() < 1e-5) => {
            (Some(of_unit_rows(space, labels, means)), false)
        }
        Metric::Cosine => {
            let directions = space.directions();
            (Some(of_unit_rows(&directions, labels, &centers_of(&directions, labels, k, Metric::Euclidean))), false)
        }
        Metric::Euclidean if space.len() <= EXACT_ROWS => (of_all_pairs(space, labels, k), false),
        Metric::Euclidean => {
            let rows = draw(space.len(), SAMPLE_ROWS, &mut Random::seed_from_u64(0));
            let labels: Vec<u32> = rows.iter().map(|&row| labels[row as usize]).collect();
            (of_all_pairs(&space.subset(&rows), &labels, k), true)
        }
    }
}

/// From a row's mean distance to the rest of its own cluster, and to the nearest other.
fn width(own: f64, other: f64, own_size: usize) -> f64 {
    let larger = own.max(other);
    if own_size > 1 && larger > 0.0 { (other - own) / larger } else { 0.0 }
}

/// A unit row's mean cosine distance to a cluster is 1 − x·mean, and ‖x − mean‖² gives that.
fn of_unit_rows(space: &impl Space, labels: &[u32], means: &[Center]) -> f64 {
    let offset = |mean: &Center| (1.0 - mean.scale.powi(2) * mean.square) as f32;
    let offsets: Vec<f32> = means.iter().map(offset).collect();
    let widths = space.map_distances(&space.index_all(means), |row, distances| {
        let own = labels[row] as usize;
        // The bits of floats that are not negative sort as the floats do, and their least vectorises.
        let nearest = |clusters: std::ops::Range<usize>| {
            let doubled =
                distances[clusters.clone()].iter().zip(&offsets[clusters]).map(|(square, offset)| square + offset);
            doubled.fold(f32::INFINITY.to_bits() as i32, |least, doubled| least.min(doubled.to_bits() as i32))
        };
        let halved = |bits: i32| f64::from(f32::from_bits(bits.max(0) as u32)) / 2.0;
        let (to_own, other) =
            (halved(nearest(own..own + 1)), halved(nearest(0..own).min(nearest(own + 1..means.len()))));
        let size = means[own].size;
        width(to_own * size as f64 / (size as f64 - 1.0), other, size)
    });
    widths.iter().sum::<f64>() / widths.len() as f64
}

fn of_all_pairs(space: &impl Space, labels: &[u32], k: usize) -> Option<f64> {
    let groups = members(labels, k);
    if groups.iter().filter(|rows| !rows.is_empty()).count() < 2 {
        return None;
    }
    // Every row becomes a centroid, cluster after cluster, so each cluster's distances lie together.
    let rows: Vec<Center> =
        groups.iter().flatten().map(|&row| Center::of_row(space, row as usize, Metric::Euclidean)).collect();
    let widths = space.map_distances(&space.index_all(&rows), |row, mut distances| {
        let (mut own, mut other) = (0.0, f64::INFINITY);
        for (cluster, rows) in groups.iter().enumerate().filter(|(_, rows)| !rows.is_empty()) {
            let theirs = distances.split_off(..rows.len()).unwrap_or_default();
            let total = sum_by(theirs, |square| square.max(0.0).sqrt().into());
            if cluster == labels[row] as usize {
                own = total / (rows.len() as f64 - 1.0);
            } else {
                other = other.min(total / rows.len() as f64);
            }
        }
        width(own, other, groups[labels[row] as usize].len())
    });
    Some(widths.iter().sum::<f64>() / widths.len() as f64)
}
