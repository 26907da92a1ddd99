//! A model as numbers: its columns and its centroids.

use super::fitted::Model;
use crate::error::Error;
use crate::features::Vectorizer;
use crate::support::memory;

impl Model {
    /// The columns of a centroid: the kept terms of text, or all those of a matrix or of points.
    pub fn columns(&self) -> usize {
        self.vectorizer.input_columns().unwrap_or(self.vectorizer.width())
    }

    /// For points that had a header, the name of each column.
    pub fn column_names(&self) -> Option<&[String]> {
        self.vectorizer.column_names()
    }

    /// For text, the commonest word of each column.
    pub fn terms(&self) -> Option<Vec<&str>> {
        Some(self.vectorizer.text()?.vocabulary.words.iter().collect())
    }

    /// A row of [`Model::columns`] values for each cluster, in the order of their numbers.
    pub fn centroids(&self) -> Result<Vec<f64>, Error> {
        let width = self.columns();
        memory::ensure(8 * self.k() as u64 * width as u64, "a dense table of the centroids", "use their top terms")?;
        let mut table = vec![0.0; self.k() * width];
        for (center, id) in self.topics.centers.iter().zip(&self.topics.ids) {
            let row = &mut table[id.index() * width..][..width];
            match &self.vectorizer {
                Vectorizer::Corpus(_) => center.centroid().for_each(|(at, value)| row[at as usize] = value),
                Vectorizer::Matrix { columns, .. } => {
                    center.centroid().for_each(|(at, value)| row[columns[at as usize] as usize] = value);
                }
                Vectorizer::Points(frame) => row.copy_from_slice(&frame.point(center.centroid())),
            }
        }
        Ok(table)
    }
}
