//! The plane in which some rows spread most, by power iteration on two directions at once.

use super::Point;
use crate::kmeans::Space;

/// Where this is too few to converge, other planes show about as much.
const ITERATIONS: usize = 10;

pub(super) struct Projection {
    /// For each row. Their mean is the origin.
    pub dots: Vec<Point>,
    /// The share of the rows' variance that the dots keep.
    pub kept: f64,
}

/// Room for one number or two per column, all zero between projections.
pub(super) struct Projector {
    axes: Vec<Point>,
    sums: Vec<Option<f64>>,
}

impl Projector {
    pub fn new(width: usize) -> Self {
        Self { axes: vec![[0.0; 2]; width], sums: vec![None; width] }
    }

    pub fn project(&mut self, space: &impl Space, rows: &[u32]) -> Projection {
        let (columns, variance) = self.survey(space, rows);
        let mut dots = centred((0..rows.len()).map(scatter).collect());
        for _ in 0..ITERATIONS {
            // The dots sum to zero, so the rows need no centring and stay sparse.
            for (&row, dot) in rows.iter().zip(&dots) {
                space
                    .entries(row as usize)
                    .for_each(|(column, value)| add(&mut self.axes[column as usize], *dot, value));
            }
            self.orthonormalise(&columns);
            let place = |&row: &u32| {
                let mut dot = [0.0; 2];
                space
                    .entries(row as usize)
                    .for_each(|(column, value)| add(&mut dot, self.axes[column as usize], value));
                dot
            };
            dots = centred(rows.iter().map(place).collect());
            columns.iter().for_each(|&column| self.axes[column] = [0.0; 2]);
        }
        let shown: f64 = dots.iter().map(|[x, y]| x * x + y * y).sum();
        Projection { dots, kept: if variance > 0.0 { (shown / variance).min(1.0) } else { 1.0 } }
    }

    /// The columns that the rows use, and Σ‖row − mean‖².
    fn survey(&mut self, space: &impl Space, rows: &[u32]) -> (Vec<usize>, f64) {
        let mut columns = Vec::new();
        for (column, value) in rows.iter().flat_map(|&row| space.entries(row as usize)) {
            *self.sums[column as usize].get_or_insert_with(|| {
                columns.push(column as usize);
                0.0
            }) += value;
        }
        let of_sum: f64 = columns.iter().filter_map(|&column| self.sums[column].take()).map(|sum| sum * sum).sum();
        let squares: f64 = rows.iter().map(|&row| space.square(row as usize)).sum();
        (columns, squares - of_sum / rows.len().max(1) as f64)
    }

    /// An axis that is only rounding error, as the second is for rows on a line, becomes zero.
    fn orthonormalise(&mut self, columns: &[usize]) {
        let product = |a: usize, b: usize| columns.iter().map(|&at| self.axes[at][a] * self.axes[at][b]).sum::<f64>();
        let (first, both, second) = (product(0, 0), product(0, 1), product(1, 1));
        let overlap = if first > 0.0 { both / first } else { 0.0 };
        let scale = |square: f64, before: f64| if square > 1e-12 * before { square.sqrt().recip() } else { 0.0 };
        let scales = [scale(first, first), scale(second - overlap * both, second)];
        for &column in columns {
            let [x, y] = self.axes[column];
            self.axes[column] = [x * scales[0], (y - overlap * x) * scales[1]];
        }
    }
}

/// The `number`th of a sequence that covers the square from −½ to ½ evenly and with no visible order.
pub(super) fn scatter(number: usize) -> Point {
    [0.754_877_666_246_693, 0.569_840_290_998_053].map(|step| (step * (number + 1) as f64).fract() - 0.5)
}

#[inline]
pub(super) fn add(point: &mut Point, step: Point, factor: f64) {
    *point = [point[0] + factor * step[0], point[1] + factor * step[1]];
}

/// The distance between two points, and the unit vector from the first to the second.
pub(super) fn heading(from: Point, to: Point) -> (f64, Point) {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    let length = (x * x + y * y).sqrt();
    (length, if length > 0.0 { [x / length, y / length] } else { [1.0, 0.0] })
}

pub(super) fn mean(points: &[Point]) -> Point {
    let mut mean = [0.0; 2];
    points.iter().for_each(|&point| add(&mut mean, point, 1.0 / points.len() as f64));
    mean
}

pub(super) fn centred(mut points: Vec<Point>) -> Vec<Point> {
    let mean = mean(&points);
    points.iter_mut().for_each(|point| add(point, mean, -1.0));
    points
}

/// Turns `points` about the origin, and mirrors them if that helps, to lie as nearly along `targets` as they can.
pub(super) fn align(points: &mut [Point], targets: &[Point]) {
    let product = |a: usize, b: usize| points.iter().zip(targets).map(|(point, to)| point[a] * to[b]).sum::<f64>();
    let (xx, xy, yx, yy) = (product(0, 0), product(0, 1), product(1, 0), product(1, 1));
    let (turned, mirrored) = (heading([0.0; 2], [xx + yy, xy - yx]), heading([0.0; 2], [xx - yy, xy + yx]));
    let (flip, [cos, sin]) = if mirrored.0 > turned.0 { (-1.0, mirrored.1) } else { (1.0, turned.1) };
    points.iter_mut().for_each(|[x, y]| (*x, *y) = (*x * cos - *y * flip * sin, *x * sin + *y * flip * cos));
}
