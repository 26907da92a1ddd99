//! Fits again from an earlier model, so that the topics that survive keep their numbers.

use hashbrown::HashMap;

use crate::kmeans::{self, Center, KMeansError, Metric, Params, Space, Vector, sum_dots};
use crate::model::{Features, Model, ModelError, names};
use crate::support::progress::Progress;

/// The model's centers, by number, in the columns of the new features.
pub(super) fn carried_centers(model: &Model, features: &Features, metric: Metric) -> Result<Vec<Center>, ModelError> {
    let columns: Vec<Option<u32>> = match (&model.features, features) {
        (Features::Corpus { vocabulary: old, .. }, Features::Corpus { vocabulary: new, .. }) => {
            let numbers: HashMap<&str, u32> = new.stems.iter().zip(0..).collect();
            old.stems.iter().map(|stem| numbers.get(stem).copied()).collect()
        }
        (Features::Matrix { columns: old, .. }, Features::Matrix { columns: new, .. }) => {
            let numbers: HashMap<u32, u32> = new.iter().copied().zip(0..).collect();
            old.iter().map(|column| numbers.get(column).copied()).collect()
        }
        (Features::Points(_), Features::Points(_)) => Vec::new(),
        (old, new) => return Err(ModelError::Kind { model: old.kind(), given: new.kind() }),
    };
    let places = names::places(model.column_names(), features.names())?;
    model.features.check_columns(features.input_columns())?;
    let carry = |center: &Center| -> Vector {
        if let (Features::Points(old), Features::Points(new)) = (&model.features, features) {
            let mut point = old.point(center.centroid());
            places.iter().flatten().zip(point.clone()).for_each(|(&at, value)| point[at] = value);
            return new.rows(point).entries(0).collect();
        }
        let mut entries: Vec<_> =
            center.centroid().filter_map(|(column, value)| Some((columns[column as usize]?, value))).collect();
        entries.sort_unstable_by_key(|&(column, _)| column);
        entries.into_iter().collect()
    };
    let mut centers = vec![Center::default(); model.k()];
    for (center, &number) in model.centers.iter().zip(&model.numbers) {
        centers[number as usize] = Center::new(carry(center), 1, metric);
    }
    Ok(centers)
}

/// Lloyd barely moves on text, so from the old centroids alone a new topic would stay scattered.
/// A fresh fit competes, and wins if it explains clearly more.
pub(super) fn fit(
    space: &impl Space,
    old: &[Center],
    params: &Params,
    progress: &Progress,
) -> Result<kmeans::Fit, KMeansError> {
    const CLEARLY: f64 = 0.002;
    let fresh = kmeans::fit(space, params, None, progress)?;
    let warm = kmeans::fit(space, params, Some(space.assign(&space.index_all(old))), progress)?;
    let whole = &kmeans::centers_of(space, &vec![0; space.len()], 1, params.metric)[0];
    let explained = space.total_square() - params.metric.explained(whole.square, whole.size) - warm.run.wcss;
    Ok(if warm.run.wcss - fresh.run.wcss > CLEARLY * explained { fresh } else { warm })
}

/// Pairs new centers with old ones, the likest first. Those left over take the unused numbers.
pub(super) fn inherited_numbers(new: &[Center], old: &[Center], space: &impl Space) -> Vec<u32> {
    let dots = sum_dots(new, old, space.width());
    let unlikeness = |a: &Center, b: &Center, dot: f64| match space.as_text() {
        Some(_) => -dot / (a.square * b.square).sqrt().max(f64::MIN_POSITIVE),
        None => a.scale.powi(2) * a.square - 2.0 * a.scale * b.scale * dot + b.scale.powi(2) * b.square,
    };
    let mut pairs: Vec<(f64, usize, usize)> = Vec::new();
    for (at, dots) in dots.iter().enumerate() {
        pairs.extend(dots.iter().enumerate().map(|(was, &dot)| (unlikeness(&new[at], &old[was], dot), at, was)));
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut numbers, mut taken) = (vec![None; new.len()], vec![false; old.len()]);
    for (_, at, was) in pairs {
        if numbers[at].is_none() && !taken[was] {
            (numbers[at], taken[was]) = (Some(was as u32), true);
        }
    }
    let mut unused = old.len() as u32..;
    numbers.into_iter().filter_map(|number| number.or_else(|| unused.next())).collect()
}
