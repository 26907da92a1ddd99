//! A model as numbers: its columns, its centroids, and how far documents lie from each.

use super::predict::Answer;
use super::{Features, Model};
use crate::analysis::outcome::Assignment;
use crate::error::Error;
use crate::input::Input;
use crate::kmeans::{Space, two_nearest};
use crate::support::memory;
use crate::support::progress::Progress;

impl Model {
    /// The columns of a centroid: the kept terms of text, or all those of a matrix or of points.
    pub fn columns(&self) -> usize {
        self.features.input_columns().unwrap_or(self.features.width())
    }

    /// For points that had a header, the name of each column.
    pub fn column_names(&self) -> Option<&[String]> {
        self.features.names()
    }

    /// For text, the commonest word of each column.
    pub fn terms(&self) -> Option<Vec<&str>> {
        Some(self.features.vocabulary()?.words.iter().collect())
    }

    /// A row of [`Model::columns`] values for each cluster, in the order of their numbers.
    pub fn centroids(&self) -> Result<Vec<f64>, Error> {
        let width = self.columns();
        memory::ensure(8 * self.k() as u64 * width as u64, "a dense table of the centroids", "use their top terms")?;
        let mut table = vec![0.0; self.k() * width];
        for (center, &number) in self.centers.iter().zip(&self.numbers) {
            let row = &mut table[number as usize * width..][..width];
            match &self.features {
                Features::Corpus { .. } => center.centroid().for_each(|(at, value)| row[at as usize] = value),
                Features::Matrix { columns, .. } => {
                    center.centroid().for_each(|(at, value)| row[columns[at as usize] as usize] = value);
                }
                Features::Points(frame) => row.copy_from_slice(&frame.point(center.centroid())),
            }
        }
        Ok(table)
    }

    /// A row for each document, with its Euclidean distance to each centroid in the order of their
    /// numbers. A document with no usable term stands at the origin.
    pub fn distances<'a>(&self, input: impl Into<Input<'a>>, progress: &Progress) -> Result<Vec<f64>, Error> {
        let mut table = Vec::new();
        self.each_batch(input.into(), progress, |rows: Vec<Distances>| {
            table.extend(rows.into_iter().flat_map(|row| row.0));
            Ok(memory::ensure(8 * table.len() as u64, "the table of distances", "ask for fewer documents at a time")?)
        })?;
        Ok(table)
    }
}

struct Distances(Vec<f64>);

impl Answer for Distances {
    fn for_rows<S: Space>(model: &Model, rows: &S, index: &S::Index, _: Vec<Assignment>) -> Vec<Self> {
        rows.map_distances(index, |row, squares| {
            let (nearest, _) = two_nearest(&squares[..model.k()]);
            // The nearest is the one that single precision serves worst, and must agree with `predict`.
            let least = rows.exact_distance(index, row, nearest);
            let mut distances = vec![0.0; model.k()];
            for (center, (&square, &number)) in squares.iter().zip(&model.numbers).enumerate() {
                let square = if square.is_finite() { square.into() } else { rows.exact_distance(index, row, center) };
                let square = if center == nearest { least } else { square.max(least.next_up()) };
                distances[number as usize] = square.sqrt() * model.features.unit();
            }
            Self(distances)
        })
    }
}
