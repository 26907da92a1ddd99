//! Places discs so that similar ones are neighbours and none overlap.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::Point;
use super::plane::{add, centred, heading, scatter};
use crate::kmeans::Random;
use crate::support::least::least;

/// Passes over all the pairs: as many as this many steps allow, within [`PASSES`].
const STEPS: usize = 4_000_000;
const PASSES: (usize, usize) = (12, 200);

/// The share of the map that the discs would cover if they all lay at their wanted distances.
const DENSITY: f64 = 0.8;

/// Maps are wider than they are high.
const ASPECT: f64 = 1.55;

const SEPARATING_PASSES: usize = 200;

/// `unlikeness[a][b]` orders the discs `b` as seen from `a`. The discs' areas sum to about π.
pub(super) fn pack(radii: &[f64], unlikeness: &[Vec<f32>]) -> Vec<Point> {
    let mut centres = centred(relax(&wanted_distances(radii, unlikeness)));
    lay_flat(&mut centres, radii);
    for _ in 0..SEPARATING_PASSES {
        if !separate(&mut centres, radii) {
            break;
        }
    }
    centres
}

/// From each disc, how far off every other would lie if those more like it were packed in between.
fn wanted_distances(radii: &[f64], unlikeness: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let from = |(a, unlikeness): (usize, &Vec<f32>)| {
        let others = unlikeness.iter().map(|&value| f64::from(value)).zip(0..).filter(|&(_, b)| b as usize != a);
        let (mut distances, mut between) = (vec![0.0; radii.len()], 0.0);
        for b in least(others.collect(), usize::MAX).into_iter().map(|(_, b)| b as usize) {
            distances[b] = ((radii[a] + radii[b]).powi(2) + 2.0 * between / DENSITY).sqrt() as f32;
            between += radii[b].powi(2);
        }
        distances
    };
    unlikeness.par_iter().enumerate().map(from).collect()
}

/// Minimises Σ (distance − wanted)² ÷ wanted² by moving one pair at a time, in ever smaller steps.
fn relax(wanted: &[Vec<f32>]) -> Vec<Point> {
    let pair = |a: usize, b: usize| (a as u16, b as u16, (wanted[a][b] * wanted[b][a]).sqrt());
    let mut pairs: Vec<_> = (0..wanted.len()).flat_map(|a| (0..a).map(move |b| pair(a, b))).collect();
    pairs.shuffle(&mut Random::seed_from_u64(0));
    let shortest = f64::from(pairs.iter().fold(1.0, |shortest, pair| pair.2.min(shortest)));
    let (first_rate, last_rate) = (4.0, 0.02 * shortest * shortest);

    let mut centres: Vec<Point> = (0..wanted.len()).map(scatter).collect();
    let passes = (STEPS / pairs.len().max(1)).clamp(PASSES.0, PASSES.1);
    for pass in 0..passes {
        let rate = first_rate * libm::pow(last_rate / first_rate, pass as f64 / (passes - 1) as f64);
        for (a, b, wanted) in pairs.iter().map(|&(a, b, wanted)| (a as usize, b as usize, f64::from(wanted))) {
            let (distance, direction) = heading(centres[a], centres[b]);
            let step = (rate / (wanted * wanted)).min(1.0) * (distance - wanted) / 2.0;
            add(&mut centres[a], direction, step);
            add(&mut centres[b], direction, -step);
        }
    }
    centres
}

/// Turns the layout's long side across, and squeezes it to the map's shape with little room to spare.
fn lay_flat(centres: &mut [Point], radii: &[f64]) {
    let moment = |centres: &[Point], a: usize, b: usize| {
        centres.iter().zip(radii).map(|(centre, radius)| centre[a] * centre[b] * radius * radius).sum::<f64>()
    };
    let angle = libm::atan2(2.0 * moment(centres, 0, 1), moment(centres, 0, 0) - moment(centres, 1, 1)) / 2.0;
    let (sin, cos) = libm::sincos(angle);
    centres.iter_mut().for_each(|[x, y]| (*x, *y) = (*x * cos + *y * sin, *y * cos - *x * sin));

    // An evenly filled ellipse has a deviation of half its semi-axis.
    let deviations = [ASPECT, ASPECT.recip()].map(|stretch| (stretch / DENSITY).sqrt() / 2.0);
    let scales = [0, 1].map(|axis| (deviations[axis] / moment(centres, axis, axis).sqrt()).min(1.2));
    centres.iter_mut().for_each(|[x, y]| (*x, *y) = (*x * scales[0], *y * scales[1]));
}

/// Pushes overlapping discs apart, the smaller one further. Returns whether any overlapped.
fn separate(centres: &mut [Point], radii: &[f64]) -> bool {
    let mut order: Vec<usize> = (0..radii.len()).collect();
    order.sort_by(|&a, &b| (centres[a][0] - radii[a]).total_cmp(&(centres[b][0] - radii[b])));
    let mut overlapped = false;
    for (at, &a) in order.iter().enumerate() {
        for &b in &order[at + 1..] {
            if centres[b][0] - radii[b] > centres[a][0] + 2.0 * radii[a] {
                break;
            }
            let ((distance, direction), reach) = (heading(centres[a], centres[b]), radii[a] + radii[b]);
            if distance < 0.99 * reach {
                let push = 1.5 * (reach - distance) / reach;
                add(&mut centres[a], direction, -push * radii[b]);
                add(&mut centres[b], direction, push * radii[a]);
                overlapped = true;
            }
        }
    }
    overlapped
}
