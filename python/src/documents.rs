//! Where documents went, as columns.

use newsclust::Assignment;
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// A missing number is -1 or NaN.
#[derive(Default)]
pub struct Documents {
    clusters: Vec<i32>,
    distances: Vec<f64>,
    runners_up: Vec<i32>,
    subtopics: Vec<i32>,
    stories: Vec<Option<String>>,
    novelties: Vec<f64>,
    /// How many have a date.
    pub dated: usize,
}

impl Documents {
    pub fn extend(&mut self, documents: &[Assignment]) {
        let number = |number: Option<u32>| number.map_or(-1, u32::cast_signed);
        for document in documents {
            self.clusters.push(number(document.cluster));
            self.distances.push(document.distance.unwrap_or(f64::NAN));
            self.runners_up.push(number(document.runner_up));
            self.subtopics.push(number(document.subtopic));
            self.stories.push(document.story.clone());
            self.novelties.push(document.novelty.unwrap_or(f64::NAN));
            self.dated += usize::from(document.date.is_some());
        }
    }
}

impl<'py> IntoPyObject<'py> for Documents {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let columns = PyDict::new(py);
        columns.set_item("cluster", self.clusters.into_pyarray(py))?;
        columns.set_item("distance", self.distances.into_pyarray(py))?;
        columns.set_item("runner_up", self.runners_up.into_pyarray(py))?;
        columns.set_item("subtopic", self.subtopics.into_pyarray(py))?;
        columns.set_item("story", self.stories)?;
        columns.set_item("novelty", self.novelties.into_pyarray(py))?;
        Ok(columns)
    }
}
