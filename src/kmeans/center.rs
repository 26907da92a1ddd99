//! A cluster's summed rows, from which its centroid and its SSE follow.

use super::params::Metric;

/// Sparse values by rising column.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Vector {
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
}

impl Vector {
    pub fn entries(&self) -> impl Iterator<Item = (u32, f64)> + '_ {
        self.columns.iter().copied().zip(self.values.iter().copied())
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.columns.shrink_to_fit();
        self.values.shrink_to_fit();
    }

    fn push(&mut self, column: u32, value: f64) {
        self.columns.push(column);
        self.values.push(value);
    }
}

impl FromIterator<(u32, f64)> for Vector {
    fn from_iter<I: IntoIterator<Item = (u32, f64)>>(entries: I) -> Self {
        let (columns, values) = entries.into_iter().unzip();
        Self { columns, values }
    }
}

/// Σ f(value) in eight fixed lanes, so that it vectorises and still has one order.
#[inline]
pub(crate) fn sum_by<T: Copy>(values: &[T], f: impl Fn(T) -> f64) -> f64 {
    let (chunks, rest) = values.as_chunks::<8>();
    let mut lanes = [0.0; 8];
    for chunk in chunks {
        for (lane, &value) in lanes.iter_mut().zip(chunk) {
            *lane += f(value);
        }
    }
    lanes.iter().sum::<f64>() + rest.iter().map(|&value| f(value)).sum::<f64>()
}

impl Metric {
    /// What turns a sum S of `size` rows, with ‖S‖² = `square`, into their centroid.
    pub(crate) fn scale(self, square: f64, size: usize) -> f64 {
        match self {
            _ if size == 0 => 0.0,
            Self::Euclidean => 1.0 / size as f64,
            Self::Cosine if square > 0.0 => 1.0 / square.sqrt(),
            Self::Cosine => 0.0,
        }
    }

    /// Σ‖x‖² − SSE. With c = sS, Σ‖x − c‖² = Σ‖x‖² − 2s‖S‖² + n·s²‖S‖².
    pub(crate) fn explained(self, square: f64, size: usize) -> f64 {
        let scale = self.scale(square, size);
        scale * square * (2.0 - size as f64 * scale)
    }
}

/// The centroid is `scale × sum`. Keeping the sum lets a move touch only the mover's columns.
#[derive(Clone, Debug)]
pub(crate) struct Center {
    pub sum: Vector,
    pub size: usize,
    pub square: f64,
    pub scale: f64,
    pub metric: Metric,
}

impl Default for Center {
    fn default() -> Self {
        Self::new(Vector::default(), 0, Metric::Euclidean)
    }
}

/// A cluster's rows and ‖S‖², from which its scale and its share of WCSS follow.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mass {
    pub size: usize,
    pub square: f64,
}

/// What adding to a center did.
#[derive(Default)]
pub(crate) struct Change {
    /// For each column that was added to: how much the size of the centroid's value grew.
    pub shifts: Vector,
    /// How much the scale grew, which moved the other columns.
    pub rescaling: f64,
    /// How much the centroid's squared length fell.
    pub shrinkage: f64,
    /// The part of `movement` in columns whose values shrank.
    pub loss: f64,
    /// How far the centroid moved, squared.
    pub movement: f64,
}

impl Center {
    pub fn new(sum: Vector, size: usize, metric: Metric) -> Self {
        let square = sum_by(&sum.values, |value| value * value);
        Self { scale: metric.scale(square, size), sum, size, square, metric }
    }

    pub fn mass(&self) -> Mass {
        Mass { size: self.size, square: self.square }
    }

    /// The mass of the sums in single precision, as an index holds them.
    pub fn rounded_mass(&self) -> Mass {
        Mass { size: self.size, square: sum_by(&self.sum.values, |sum| f64::from(sum as f32).powi(2)) }
    }

    pub fn centroid(&self) -> impl Iterator<Item = (u32, f64)> + '_ {
        self.sum.entries().map(|(column, sum)| (column, sum * self.scale))
    }

    pub fn add(&mut self, delta: Vector, size: usize) -> Change {
        let old = Self { sum: std::mem::take(&mut self.sum), ..*self };
        let (sum, mut shifts, before) = merge(&old.sum, delta);
        *self = Self::new(sum, size, self.metric);

        // Columns outside the delta moved only through the scale.
        let rescaling = self.scale - old.scale;
        let mut movement = (old.square - sum_by(&before, |value| value * value)).max(0.0) * rescaling.powi(2);
        let mut loss = if rescaling < 0.0 { movement } else { 0.0 };
        for (shift, was) in shifts.values.iter_mut().zip(before) {
            let (now, was) = (*shift * self.scale, was * old.scale);
            movement += (now - was).powi(2);
            *shift = now.abs() - was.abs();
            loss += shift.min(0.0).powi(2);
        }
        let shrinkage = old.scale.powi(2) * old.square - self.scale.powi(2) * self.square;
        Change { shifts, rescaling, shrinkage, loss, movement }
    }
}

/// `sum + delta`, then the new and the old values at the delta's columns.
fn merge(sum: &Vector, mut delta: Vector) -> (Vector, Vector, Vec<f64>) {
    let mut before = vec![0.0; delta.columns.len()];
    if sum.columns.is_empty() {
        return (delta.clone(), delta, before);
    }
    let most = sum.columns.len() + delta.columns.len();
    let mut merged = Vector { columns: Vec::with_capacity(most), values: Vec::with_capacity(most) };
    let mut at = 0;
    for ((&column, value), was) in delta.columns.iter().zip(&mut delta.values).zip(&mut before) {
        let run = count_below(&sum.columns[at..], column);
        if run > 0 {
            merged.columns.extend_from_slice(&sum.columns[at..][..run]);
            merged.values.extend_from_slice(&sum.values[at..][..run]);
            at += run;
        }
        if sum.columns.get(at) == Some(&column) {
            *was = sum.values[at];
            at += 1;
        }
        *value += *was;
        if *value != 0.0 {
            merged.push(column, *value);
        }
    }
    merged.columns.extend_from_slice(&sum.columns[at..]);
    merged.values.extend_from_slice(&sum.values[at..]);
    if merged.columns.len() < most - most / 8 {
        merged.shrink_to_fit();
    }
    (merged, delta, before)
}

/// How many of the rising `columns` are below `limit`, which is usually few.
#[inline]
fn count_below(columns: &[u32], limit: u32) -> usize {
    let (chunks, _) = columns.as_chunks::<8>();
    let whole = chunks.iter().take_while(|chunk| chunk[7] < limit).count();
    let below = |columns: &[u32]| columns.iter().map(|&column| usize::from(column < limit)).sum::<usize>();
    8 * whole + chunks.get(whole).map_or_else(|| below(&columns[8 * whole..]), |chunk| below(chunk))
}

/// A dense scratch row that adds sparse ones and hands back what is not zero.
pub(crate) struct Adder {
    groups: Vec<[f64; 8]>,
    touched: Vec<u8>,
}

impl Adder {
    pub fn new(width: usize) -> Self {
        let groups = width.div_ceil(8);
        Self { groups: vec![[0.0; 8]; groups], touched: vec![0; groups] }
    }

    #[inline]
    pub fn add(&mut self, entries: impl Iterator<Item = (u32, f64)>, factor: f64) {
        let (sums, touched) = (self.groups.as_flattened_mut(), &mut self.touched[..]);
        entries.for_each(|(column, value)| {
            sums[column as usize] += factor * value;
            touched[column as usize / 8] = 1;
        });
    }

    pub fn drain(&mut self) -> Vector {
        let groups: Vec<usize> = memchr::memchr_iter(1, &self.touched).collect();
        let mut columns = vec![0; groups.len() * 8];
        let mut values = vec![0.0; groups.len() * 8];
        let mut kept = 0;
        for group in groups {
            self.touched[group] = 0;
            for (lane, value) in std::mem::take(&mut self.groups[group]).into_iter().enumerate() {
                // Every value is written, and a zero is overwritten by the next: no branch to mispredict.
                (columns[kept], values[kept]) = ((group * 8 + lane) as u32, value);
                kept += usize::from(value != 0.0);
            }
        }
        columns.truncate(kept);
        values.truncate(kept);
        Vector { columns, values }
    }
}

pub(crate) fn masses(centers: &[Center]) -> Vec<Mass> {
    centers.iter().map(Center::mass).collect()
}
