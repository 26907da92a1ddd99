//! Fits again from an earlier model, so that the topics that survive keep their numbers.

use hashbrown::{HashMap, HashSet};

use super::placement::Topics;
use crate::error::ModelError;
use crate::features::{Vectorizer, column_names};
use crate::kmeans::{self, Center, KMeansError, Metric, Params, Run, Space, Vector, sum_dots};
use crate::support::ids::TopicId;
use crate::support::progress::Progress;

/// A topic of text is kept if its centroid has at least this cosine with the old one.
const LEAST_LIKENESS: f64 = 0.5;

/// Large topics have many words in common, so that cosine must also lie this far along the way from the mean cosine
/// with the other old topics to 1.
const LEAST_LEAD: f64 = 0.42;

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

impl Carried {
    /// For each cluster of text, its cosine with each old topic, and whether it is on the same subject.
    fn compare(&self, clusters: &[Center], width: usize) -> Vec<Vec<(f64, bool)>> {
        let others = self.centers.len().saturating_sub(1).max(1) as f64;
        let compare = |mut cosines: Vec<f64>| {
            cosines.iter_mut().zip(&self.kept_shares).for_each(|(cosine, share)| *cosine *= share);
            let total: f64 = cosines.iter().sum();
            let judge = |cosine: f64| {
                let usual = (total - cosine) / others;
                (cosine, cosine >= LEAST_LIKENESS && cosine - usual >= LEAST_LEAD * (1.0 - usual))
            };
            cosines.into_iter().map(judge).collect()
        };
        kmeans::cosines(clusters, &self.centers, width).into_iter().map(compare).collect()
    }
}

/// Lloyd barely moves on text, so from the old centroids alone a new topic would stay scattered. A fresh fit competes,
/// and so do the old topics joined by its new ones. Either wins only if it explains clearly more.
pub(crate) fn fit(
    space: &impl Space,
    old: &Carried,
    params: &Params,
    progress: &Progress,
) -> Result<kmeans::Fit, KMeansError> {
    const CLEARLY: f64 = 0.002;
    let from = |centers: &[Center], params: &Params| {
        kmeans::fit(space, params, Some(space.assign(&space.index_all(centers))), progress)
    };
    let (mut rival, warm) = (kmeans::fit(space, params, None, progress)?, from(&old.centers, params)?);
    if space.as_text().is_some() {
        let compared = old.compare(&rival.run.centers, space.width()).into_iter().zip(&rival.run.centers);
        let new = compared.filter(|(olds, _)| !olds.iter().any(|&(_, is_same)| is_same)).map(|(_, center)| center);
        let joined: Vec<Center> = old.centers.iter().chain(new).cloned().collect();
        let merge_to = params.merge_to.or((joined.len() > params.k).then_some(params.k));
        let params = Params { k: params.k.max(joined.len()), merge_to, ..*params };
        if joined.len() > old.centers.len() && kmeans::check(space, &params).is_ok() {
            let mixed = from(&joined, &params)?;
            rival = if mixed.run.wcss < rival.run.wcss { mixed } else { rival };
        }
    }
    let whole = &kmeans::centers_of(space, &vec![0; space.len()], 1, params.metric)[0];
    let explained = space.total_square() - params.metric.explained(whole.square, whole.size) - warm.run.wcss;
    Ok(if warm.run.wcss - rival.run.wcss > CLEARLY * explained { rival } else { warm })
}

/// For each cluster of points, its squared distance to each old one, negated, and whether that one lies within twice its radius.
fn compare_points(run: &Run, old: &Carried, width: usize) -> Vec<Vec<(f64, bool)>> {
    let mut spreads = vec![0.0; run.centers.len()];
    run.labels.iter().zip(&run.distances).for_each(|(&label, square)| spreads[label as usize] += square);
    let compare = |((dots, a), spread): ((Vec<f64>, &Center), f64)| {
        let judge = |(dot, b): (f64, &Center)| {
            let square = a.scale.powi(2) * a.square - 2.0 * a.scale * b.scale * dot + b.scale.powi(2) * b.square;
            (-square, square <= 4.0 * spread / a.size as f64 + 1e-12 * a.scale.powi(2) * a.square)
        };
        dots.into_iter().zip(&old.centers).map(judge).collect()
    };
    sum_dots(&run.centers, &old.centers, width).into_iter().zip(&run.centers).zip(spreads).map(compare).collect()
}

/// What a new cluster takes over.
pub(crate) struct Heir {
    pub id: TopicId,
    /// The id of the old topic on the same subject.
    pub continues: Option<usize>,
}

/// One for each of the run's centers, which are at least as many as the old ones.
///
/// Centers are paired with old ones, the likest first, and take their numbers; the rest take the unused ones.
/// The first `fixed` numbers belong to the user's own topics, which are the first centers.
pub(crate) fn inherit(run: &Run, old: &Carried, fixed: usize, space: &impl Space) -> Vec<Heir> {
    let likeness = match space.as_text() {
        Some(_) => old.compare(&run.centers, space.width()),
        None => compare_points(run, old, space.width()),
    };
    let mut pairs = Vec::new();
    for (at, olds) in likeness.iter().enumerate() {
        pairs.extend(olds.iter().enumerate().map(|(was, &(likeness, _))| (likeness, at, was)));
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut partners, mut is_paired) = (vec![None; run.centers.len()], vec![false; old.centers.len()]);
    for (_, at, was) in pairs {
        if partners[at].is_none() && !is_paired[was] {
            (partners[at], is_paired[was]) = (Some(was), true);
        }
    }

    let number = |at: usize| if at < fixed { Some(at) } else { partners[at].filter(|&was| was >= fixed) };
    let used: HashSet<usize> = (0..partners.len()).filter_map(number).collect();
    let mut unused = (0..).filter(|id| !used.contains(id));
    let heir = |at: usize| {
        let id = TopicId(number(at).or_else(|| unused.next())? as u32);
        Some(Heir { id, continues: partners[at].filter(|&was| likeness[at][was].1) })
    };
    (0..partners.len()).filter_map(heir).collect()
}
