//! Rows of plain numbers.

use rayon::prelude::*;

use super::center::{Center, sum_by};
use super::kernel::CHUNK;
use super::prefetch::prefetch;
use super::space::Space;
use super::sparse::SparseRows;
use crate::support::simd::vectorized;

pub(crate) struct DenseRows {
    values: Vec<f64>,
    width: usize,
    squares: Vec<f64>,
}

/// Panels of eight centroids, column by column.
pub(crate) struct DenseIndex {
    panels: Vec<[f64; 8]>,
    panel_count: usize,
}

impl DenseRows {
    /// `values` is row-major and `width` is at least 1.
    pub fn new(values: Vec<f64>, width: usize) -> Self {
        let rows = values.par_chunks(width).with_min_len(CHUNK);
        let squares = rows.map(|row| sum_by(row, |value| value * value)).collect();
        Self { values, width, squares }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    /// Differences are squared directly: ‖x‖² − 2x·c + ‖c‖² would cancel for far-off clusters.
    #[inline(always)]
    fn to_panel(&self, row: usize, panel: &[[f64; 8]]) -> [f64; 8] {
        let mut sums = [0.0; 8];
        for (value, centroids) in self.row(row).iter().zip(panel) {
            for lane in 0..8 {
                let gap = value - centroids[lane];
                sums[lane] += gap * gap;
            }
        }
        sums
    }
}

impl Space for DenseRows {
    type Index = DenseIndex;
    const NOUN: &'static str = "rows";

    fn len(&self) -> usize {
        self.squares.len()
    }

    fn width(&self) -> usize {
        self.width
    }

    fn entries(&self, row: usize) -> impl Iterator<Item = (u32, f64)> {
        self.row(row).iter().enumerate().map(|(column, &value)| (column as u32, value))
    }

    fn fetch(&self, row: usize) {
        prefetch(self.values.as_ptr(), row * self.width, 2);
    }

    fn square(&self, row: usize) -> f64 {
        self.squares[row]
    }

    fn subset(&self, rows: &[u32]) -> Self {
        let mut values = Vec::with_capacity(rows.len() * self.width);
        for &row in rows {
            values.extend_from_slice(self.row(row as usize));
        }
        Self::new(values, self.width)
    }

    fn directions(&self) -> Self {
        let unit = |row| self.row(row).iter().map(move |value| value / self.squares[row].sqrt());
        Self::new((0..self.len()).flat_map(unit).collect(), self.width)
    }

    fn as_text(&self) -> Option<&SparseRows> {
        None
    }

    fn index(&self, centers: &[&Center]) -> DenseIndex {
        let mut panels = vec![[0.0; 8]; centers.len().div_ceil(8) * self.width];
        for place in 0..centers.len().next_multiple_of(8) {
            let panel = &mut panels[place / 8 * self.width..];
            match centers.get(place).filter(|center| center.size > 0) {
                Some(center) => center.centroid().for_each(|(column, value)| panel[column as usize][place % 8] = value),
                None => panel[0][place % 8] = f64::INFINITY,
            }
        }
        DenseIndex { panels, panel_count: centers.len().div_ceil(8) }
    }

    fn line_length(index: &DenseIndex) -> usize {
        index.panel_count * 8
    }

    fn distances(&self, index: &DenseIndex, rows: &[u32], out: &mut Vec<f32>) -> usize {
        let panels = index.panel_count;
        out.resize(rows.len() * panels * 8, 0.0);
        let (lines, _) = out.as_chunks_mut::<8>();
        vectorized!(_ => for (&row, line) in rows.iter().zip(lines.chunks_exact_mut(panels)) {
            for (place, cells) in line.iter_mut().enumerate() {
                let sums = self.to_panel(row as usize, &index.panels[place * self.width..]);
                for lane in 0..8 {
                    cells[lane] = sums[lane] as f32;
                }
            }
        });
        panels * 8
    }

    fn exact_distance(&self, index: &DenseIndex, row: usize, center: usize) -> f64 {
        let columns = self.row(row).iter().zip(&index.panels[center / 8 * self.width..]);
        columns.map(|(value, centroids)| (value - centroids[center % 8]).powi(2)).sum()
    }

    fn rounding(&self, _row: usize, distance: f32) -> f32 {
        distance * 1e-5
    }
}
