//! Fits again from an earlier model, so that the topics that survive keep their numbers.

use hashbrown::HashMap;

use super::placement::Topics;
use crate::error::ModelError;
use crate::features::{Vectorizer, column_names};
use crate::kmeans::{self, Center, KMeansError, Metric, Params, Run, Space, Vector, sum_dots};
use crate::support::ids::TopicId;
use crate::support::progress::Progress;

/// A topic of text is kept if its centroid has at least this cosine with the old one.
const LEAST_LIKENESS: f64 = 0.5;

/// An earlier fit's topics, in the order of their ids and in the columns of a new vectorizer.
pub(crate) struct Carried {
    centers: Vec<Center>,
    /// For text, the share of each centroid's length that lies in terms that are still there.
    kept_shares: Vec<f64>,
}

pub(crate) fn carry(
    topics: &Topics,
    old: &Vectorizer,
    new: &Vectorizer,
    metric: Metric,
) -> Result<Carried, ModelError> {
    let columns: Vec<Option<u32>> = match (old, new) {
        (Vectorizer::Corpus(old), Vectorizer::Corpus(new)) => {
            let numbers: HashMap<&str, u32> = new.vocabulary.stems.iter().zip(0..).collect();
            old.vocabulary.stems.iter().map(|stem| numbers.get(stem).copied()).collect()
        }
        (Vectorizer::Matrix { columns: old, .. }, Vectorizer::Matrix { columns: new, .. }) => {
            let numbers: HashMap<u32, u32> = new.iter().copied().zip(0..).collect();
            old.iter().map(|column| numbers.get(column).copied()).collect()
        }
        (Vectorizer::Points(_), Vectorizer::Points(_)) => Vec::new(),
        (old, new) => return Err(ModelError::Kind { model: old.kind(), given: new.kind() }),
    };
    let places = column_names::places(old.column_names(), new.column_names())?;
    old.check_columns(new.input_columns())?;
    let carry = |center: &Center| -> Vector {
        if let Some((old, new)) = old.frame().zip(new.frame()) {
            let mut point = old.point(center.centroid());
            places.iter().flatten().zip(point.clone()).for_each(|(&at, value)| point[at] = value);
            return new.rows(point).entries(0).collect();
        }
        let mut entries: Vec<_> =
            center.centroid().filter_map(|(column, value)| Some((columns[column as usize]?, value))).collect();
        entries.sort_unstable_by_key(|&(column, _)| column);
        entries.into_iter().collect()
    };
    let carried = topics.places().into_iter().map(|place| {
        let was = &topics.centers[place];
        let center = Center::new(carry(was), was.size.min(1), metric);
        let share = center.square.sqrt() / (was.scale * was.square.sqrt()).max(f64::MIN_POSITIVE);
        (center, share)
    });
    let (centers, kept_shares) = carried.unzip();
    Ok(Carried { centers, kept_shares })
}

/// Lloyd barely moves on text, so from the old centroids alone a new topic would stay scattered.
/// A fresh fit competes, and wins if it explains clearly more.
pub(crate) fn fit(
    space: &impl Space,
    old: &Carried,
    params: &Params,
    progress: &Progress,
) -> Result<kmeans::Fit, KMeansError> {
    const CLEARLY: f64 = 0.002;
    let fresh = kmeans::fit(space, params, None, progress)?;
    let warm = kmeans::fit(space, params, Some(space.assign(&space.index_all(&old.centers))), progress)?;
    let whole = &kmeans::centers_of(space, &vec![0; space.len()], 1, params.metric)[0];
    let explained = space.total_square() - params.metric.explained(whole.square, whole.size) - warm.run.wcss;
    Ok(if warm.run.wcss - fresh.run.wcss > CLEARLY * explained { fresh } else { warm })
}

/// For each of the run's centers, its id and whether it is the old topic of that id.
///
/// Centers are paired with old ones, the likest first, and those left over take the unused numbers.
/// The first `fixed` are the user's own topics, which keep their places.
pub(crate) fn inherit(run: &Run, old: &Carried, fixed: usize, space: &impl Space) -> Vec<(TopicId, bool)> {
    let mut spreads = vec![0.0; run.centers.len()];
    run.labels.iter().zip(&run.distances).for_each(|(&label, square)| spreads[label as usize] += square);
    let compare = |at: usize, was: usize, dot: f64| {
        let (a, b) = (&run.centers[at], &old.centers[was]);
        if space.as_text().is_some() {
            let cosine = dot / (a.square * b.square).sqrt().max(f64::MIN_POSITIVE);
            return (-cosine, cosine * old.kept_shares[was] >= LEAST_LIKENESS);
        }
        // A cluster of points is the old one if the old centroid lies within twice its radius.
        let square = a.scale.powi(2) * a.square - 2.0 * a.scale * b.scale * dot + b.scale.powi(2) * b.square;
        (square, square <= 4.0 * spreads[at] / a.size as f64 + 1e-12 * a.scale.powi(2) * a.square)
    };
    let dots = sum_dots(&run.centers, &old.centers, space.width());
    let mut pairs = Vec::new();
    for (at, dots) in dots.iter().enumerate().skip(fixed) {
        pairs.extend(dots.iter().enumerate().skip(fixed).map(|(was, &dot)| (compare(at, was, dot), at, was)));
    }
    pairs.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));

    let (mut heirs, mut taken) = (vec![None; run.centers.len()], vec![false; old.centers.len()]);
    for at in 0..fixed {
        heirs[at] = Some((TopicId(at as u32), dots[at].get(at).is_some_and(|&dot| compare(at, at, dot).1)));
    }
    for ((_, is_kept), at, was) in pairs {
        if heirs[at].is_none() && !taken[was] {
            (heirs[at], taken[was]) = (Some((TopicId(was as u32), is_kept)), true);
        }
    }
    let mut unused = (old.centers.len().max(fixed) as u32..).map(|id| (TopicId(id), false));
    heirs.into_iter().filter_map(|heir| heir.or_else(|| unused.next())).collect()
}
