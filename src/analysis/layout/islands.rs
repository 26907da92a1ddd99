//! Draws each cluster as an island. No flat view of thousands of terms keeps twenty topics apart, but one
//! view for each topic shows what lies within it.

use std::f64::consts::TAU;

use rayon::prelude::*;

use super::packing::pack;
use super::plane::{Projector, add, align, heading, scatter};
use super::{Patch, Point};
use crate::kmeans::{Center, Space};

/// Where most dots end and where the island does, as shares of the radius of the disc that is packed for it.
const LAND: f64 = 0.86;
const SHORE: f64 = 0.94;

/// How far a row that is torn between two clusters drifts towards the other, in radii.
const DRIFT: f64 = 0.55;

/// How much of the dots' own clumping is kept when they are spread over their island.
const TEXTURE: f64 = 0.22;

const ROWS_AT_ONCE: usize = 256;

/// How a cluster's rows lie to the other clusters.
struct Outlook {
    /// The rows' summed squared distance to each centroid.
    unlikeness: Vec<f32>,
    /// For each row, the next nearest cluster and how much further off that is.
    rivals: Vec<Option<(usize, f64)>>,
}

/// `groups` holds the rows to draw of each of `centers`.
pub(super) fn lay_out<S: Space>(space: &S, centers: &[&Center], groups: &[Vec<u32>]) -> Vec<Patch> {
    let index = space.index(centers);
    let look = |(own, rows): (usize, &Vec<u32>)| outlook(space, &index, centers.len(), own, rows);
    let (unlikeness, rivals): (Vec<_>, Vec<_>) =
        groups.par_iter().enumerate().map(look).map(|outlook| (outlook.unlikeness, outlook.rivals)).unzip();

    // Some room is shared out equally, so that the smallest cluster can still be seen and named.
    let total: usize = centers.iter().map(|center| center.size).sum();
    let area = |center: &&Center| 0.85 * center.size as f64 / total as f64 + 0.15 / centers.len() as f64;
    let radii: Vec<f64> = centers.iter().map(area).map(f64::sqrt).collect();
    let centres = pack(&radii, &unlikeness);

    let island = |projector: &mut Projector, own: usize| {
        let (centre, radius) = (centres[own], LAND * radii[own]);
        let pulls = pulls(&rivals[own], |rival| heading(centre, centres[rival]).1);
        let mut dots = spread(&projector.project(space, &groups[own]).dots);
        align(&mut dots, &pulls);
        for (dot, pull) in dots.iter_mut().zip(pulls) {
            add(dot, pull, DRIFT);
            // The drift fades towards the shore, so that no dot reaches another island.
            let reach = heading([0.0; 2], *dot).0 * LAND;
            let scale = radius / (1.0 + reach.powi(8)).sqrt().sqrt().sqrt();
            *dot = [centre[0] + scale * dot[0], centre[1] + scale * dot[1]];
        }
        Patch { centre, radius: SHORE * radii[own], dots }
    };
    (0..groups.len()).into_par_iter().map_init(|| Projector::new(space.width()), island).collect()
}

fn outlook<S: Space>(space: &S, index: &S::Index, k: usize, own: usize, rows: &[u32]) -> Outlook {
    let mut outlook = Outlook { unlikeness: vec![0.0; k], rivals: Vec::new() };
    let mut lines = Vec::new();
    for rows in rows.chunks(ROWS_AT_ONCE) {
        let line = space.distances(index, rows, &mut lines);
        for distances in lines.chunks_exact(line).take(rows.len()) {
            outlook.unlikeness.iter_mut().zip(distances).for_each(|(sum, distance)| *sum += distance);
            let rival = (0..k).filter(|&other| other != own).min_by(|&a, &b| distances[a].total_cmp(&distances[b]));
            outlook.rivals.push(rival.map(|rival| (rival, f64::from(distances[rival] - distances[own]).max(0.0))));
        }
    }
    outlook
}

/// For each row, a step towards its rival: of length 1 on the border, and 0 from the cluster's mean margin on.
fn pulls(rivals: &[Option<(usize, f64)>], direction: impl Fn(usize) -> Point) -> Vec<Point> {
    let usual = rivals.iter().flatten().map(|&(_, margin)| margin).sum::<f64>() / rivals.len() as f64;
    let pull = |(rival, margin): (usize, f64)| direction(rival).map(|step| step * (1.0 - margin / usual).powi(2));
    rivals.iter().map(|rival| rival.filter(|&(_, margin)| margin < usual).map_or([0.0; 2], pull)).collect()
}

/// Moves dots onto the unit disc, keeping their order around it and outwards. A projection of text is a
/// lump with a few spikes, in which most documents would hide each other.
fn spread(dots: &[Point]) -> Vec<Point> {
    if dots.len() == 1 {
        return vec![[0.0; 2]];
    }
    let deviations =
        [0, 1].map(|axis| (dots.iter().map(|dot| dot[axis].powi(2)).sum::<f64>() / dots.len() as f64).sqrt());
    let polar = |(at, dot): (usize, &Point)| {
        let [x, y] = [0, 1].map(|axis| dot[axis] / deviations[axis].max(f64::MIN_POSITIVE));
        (libm::atan2(y, x), (x * x + y * y).sqrt(), at)
    };
    let mut around: Vec<(f64, f64, usize)> = dots.iter().enumerate().map(polar).collect();
    around.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut spread = vec![[0.0; 2]; dots.len()];
    let per_sector = (dots.len() as f64 / 2.0).sqrt().ceil().max(1.0) as usize;
    for (sector, members) in around.chunks(per_sector).enumerate() {
        let mut outwards: Vec<_> = members.iter().enumerate().collect();
        outwards.sort_by(|a, b| a.1.1.total_cmp(&b.1.1));
        for (ring, (turn, &(angle, length, at))) in outwards.into_iter().enumerate() {
            let even_angle = TAU * (((sector * per_sector + turn) as f64 + 0.5) / dots.len() as f64 - 0.5);
            let share = (ring as f64 + 0.5 + scatter(at)[0]) / members.len() as f64;
            // Denser in the middle than at the shore.
            let even_length = (1.0 - (1.0 - share).sqrt()).sqrt();
            let blend = |even: f64, own: f64| even + TEXTURE * (own - even);
            let (sin, cos) = libm::sincos(blend(even_angle, angle));
            spread[at] = [cos, sin].map(|step| step * 1.08 * blend(even_length, libm::tanh(0.7 * length)));
        }
    }
    spread
}
