//! Brings rows of numbers to where floating point serves them best, and back.

use rayon::prelude::*;

use crate::error::PointsError;
use crate::kmeans::DenseRows;

/// Past this, a sum of squares overflows.
const LARGEST: f64 = 1e140;

/// Distances are compared in single precision, so spreads outside this range are rescaled.
const PLAIN_SPREADS: std::ops::Range<f64> = 1e-9..1e9;

/// A point is stored as (point − origin) ÷ unit or, for cosine, as its direction.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub origin: Vec<f64>,
    pub unit: f64,
    pub directions: bool,
    /// One for each column, if the points had a header.
    pub names: Option<Vec<String>>,
}

pub(crate) fn check(values: &[f64], width: usize) -> Result<(), PointsError> {
    if width == 0 || !values.len().is_multiple_of(width) {
        return Err(PointsError::Shape { values: values.len(), width });
    }
    match values.par_iter().with_min_len(1 << 16).position_first(|value| !(-LARGEST..=LARGEST).contains(value)) {
        Some(at) => Err(PointsError::Value { row: at / width + 1, value: values[at], limit: LARGEST }),
        None => Ok(()),
    }
}

/// Refuses a row so far out that, beside it, single precision could not tell the others apart.
pub(crate) fn check_spread(values: &[f64], width: usize) -> Result<(), PointsError> {
    const SAMPLE_CELLS: usize = 100_000;
    const FARTHEST: f64 = 1e9;
    let rows = values.len() / width;
    let step = (rows / (SAMPLE_CELLS / width).max(100)).max(1);
    // The middle and the spread of each column, without its outer twentieths.
    let bulk = |column: usize| {
        let mut cells: Vec<f64> = values[column..].iter().step_by(step * width).copied().collect();
        cells.sort_unstable_by(f64::total_cmp);
        let outer = cells.len().div_ceil(20).min((cells.len() - 1) / 2);
        (cells[cells.len() / 2], cells[cells.len() - 1 - outer] - cells[outer])
    };
    let (middles, spreads): (Vec<f64>, Vec<f64>) = (0..width).into_par_iter().map(bulk).unzip();
    let reach = FARTHEST * spreads.into_iter().fold(0.0, f64::max);
    if reach == 0.0 || rows < 10 {
        return Ok(());
    }
    let far = |(row, cells): (usize, &[f64])| {
        let (&value, _) = cells.iter().zip(&middles).find(|&(value, middle)| (value - middle).abs() > reach)?;
        Some(PointsError::Outlier { row: row + 1, value })
    };
    values.par_chunks(width).with_min_len(1024).enumerate().find_map_first(far).map_or(Ok(()), Err)
}

impl Frame {
    pub fn around(values: &[f64], width: usize, names: Option<Vec<String>>, directions: bool) -> Self {
        let names = names.filter(|names| names.len() == width);
        if directions {
            return Self { origin: vec![0.0; width], unit: 1.0, directions, names };
        }
        let mut bounds = vec![(f64::INFINITY, f64::NEG_INFINITY); width];
        for row in values.chunks_exact(width) {
            bounds
                .iter_mut()
                .zip(row)
                .for_each(|((low, high), value)| (*low, *high) = (value.min(*low), value.max(*high)));
        }
        // Columns near zero stay as they are, so that simple numbers give simple centroids.
        let origin =
            bounds.iter().map(|&(low, high)| if low.abs() > 16.0 * (high - low) { low } else { 0.0 }).collect();
        let spread = bounds.iter().fold(0.0, |most, (low, high)| (high - low).max(most));
        let plain = spread == 0.0 || PLAIN_SPREADS.contains(&spread);
        Self { origin, unit: if plain { 1.0 } else { spread }, directions, names }
    }

    pub fn rows(&self, mut values: Vec<f64>) -> DenseRows {
        let width = self.origin.len();
        if self.directions || self.unit != 1.0 || self.origin.iter().any(|&origin| origin != 0.0) {
            values.par_chunks_mut(width).with_min_len(1024).for_each(|row| {
                let length =
                    || row.iter().fold(0.0, |length, &value| libm::hypot(length, value)).max(f64::MIN_POSITIVE);
                let unit = if self.directions { length() } else { self.unit };
                row.iter_mut().zip(&self.origin).for_each(|(value, origin)| *value = (*value - origin) / unit);
            });
        }
        DenseRows::new(values, width)
    }

    pub fn point(&self, stored: impl Iterator<Item = (u32, f64)>) -> Vec<f64> {
        let mut point = self.origin.clone();
        stored.for_each(|(column, value)| point[column as usize] += value * self.unit);
        point
    }
}
