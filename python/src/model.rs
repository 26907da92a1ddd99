//! Fitting and predicting on one machine.

use std::path::PathBuf;

use newsclust::{Agreement, Fit, Job, Outcome, Output, ReadOptions, Start, corpus, report};
use numpy::{IntoPyArray, PyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use serde_json::{Value, json};

use crate::data::Data;
use crate::documents::Documents;
use crate::job::run;
use crate::wording::{self, exception};

type Array<'py, T> = Bound<'py, PyArray1<T>>;

enum Held {
    /// With the documents and their rows, which the reports need.
    Fit(Box<Fit>),
    Model(Box<newsclust::Model>),
}

/// A fitted model. It pickles as the bytes of its file.
#[pyclass(frozen, module = "newsclust._core")]
pub struct Model(Held);

impl From<newsclust::Model> for Model {
    fn from(model: newsclust::Model) -> Self {
        Self(Held::Model(Box::new(model)))
    }
}

impl Model {
    fn model(&self) -> &newsclust::Model {
        match &self.0 {
            Held::Fit(fit) => &fit.model,
            Held::Model(model) => model,
        }
    }

    fn fit(&self) -> PyResult<&Fit> {
        match &self.0 {
            Held::Fit(fit) => Ok(fit),
            Held::Model(_) => Err(PyValueError::new_err(
                "a report shows the documents of a fit, and a model that was loaded, unpickled or fitted on Spark \
                 has none; write it from the estimator that fit() returned",
            )),
        }
    }
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python, bytes: &[u8]) -> PyResult<Self> {
        run(py, 1, |_| newsclust::Model::from_bytes(bytes)).map(Self::from)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyBytes>,))> {
        let bytes = run(py, 1, |_| Ok(self.model().to_bytes()))??;
        Ok((py.get_type::<Self>(), (PyBytes::new(py, &bytes),)))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        run(py, 1, |_| newsclust::Model::load(path)).map(Self::from)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        run(py, 1, |_| self.model().save(path))
    }

    /// What the model knows of itself, as JSON.
    fn describe(&self) -> String {
        let model = self.model();
        let about = json!({
            "parameters": wording::parameters(model.settings()),
            "input": model.input_kind(),
            "columns": model.columns(),
            "column_names": model.column_names(),
            "names": model.names(),
            "top_terms": model.top_terms(),
            "subtopics": model.subtopics(),
        });
        about.to_string()
    }

    fn terms(&self) -> Option<Vec<&str>> {
        self.model().terms()
    }

    fn centroids<'py>(&self, py: Python<'py>) -> PyResult<Array<'py, f64>> {
        Ok(py.detach(|| self.model().centroids()).map_err(exception)?.into_pyarray(py))
    }

    /// The documents, and the rest of the prediction as JSON. Of the settings, only those of stories count.
    fn predict(&self, py: Python, data: Data, settings: &str, threads: usize) -> PyResult<(Documents, String)> {
        let (settings, mut documents) = (wording::settings(settings)?, Documents::default());
        let prediction = data.run(py, threads, |input, progress| {
            Job::new(&settings, progress).predict_each(self.model(), input, |batch| {
                documents.extend(&batch);
                Ok(())
            })
        })?;
        let mut found =
            json!({ "new_terms": prediction.new_terms, "stories": prediction.stories, "dated": documents.dated });
        wording::add_remarks(&mut found, &prediction.remarks);
        Ok((documents, found.to_string()))
    }

    fn distances<'py>(&self, py: Python<'py>, data: Data, threads: usize) -> PyResult<Array<'py, f64>> {
        Ok(data.run(py, threads, |input, progress| self.model().distances(input, progress))?.into_pyarray(py))
    }

    /// Writes one of the command's outputs atomically.
    fn write(&self, py: Python, format: Format, path: PathBuf, threads: usize) -> PyResult<()> {
        let fit = self.fit()?;
        run(py, threads, |_| {
            let mut output = Output::create(path)?;
            output.write(|out| match format {
                Format::Html => report::html::write(fit, out),
                Format::Svg => report::svg::map(fit, out),
                Format::Json => report::json::write(&fit.outcome, out),
                Format::Csv => report::csv::write(&fit.outcome, out),
                Format::Topics => report::topics::write(&fit.outcome, out),
            })?;
            output.commit()
        })
    }
}

enum Format {
    Html,
    Svg,
    Json,
    Csv,
    Topics,
}

impl FromPyObject<'_, '_> for Format {
    type Error = PyErr;

    fn extract(name: Borrowed<PyAny>) -> PyResult<Self> {
        match name.extract()? {
            "html" => Ok(Self::Html),
            "svg" => Ok(Self::Svg),
            "json" => Ok(Self::Json),
            "csv" => Ok(Self::Csv),
            "topics" => Ok(Self::Topics),
            other => Err(PyValueError::new_err(format!("no output is called {other:?}"))),
        }
    }
}

/// Begins from `start` or else from `earlier`, if there is one. The rest of the outcome is JSON.
#[pyfunction]
pub fn fit(
    py: Python,
    data: Data,
    settings: &str,
    start: Option<Vec<Option<u32>>>,
    earlier: Option<&Model>,
    threads: usize,
) -> PyResult<(Model, Documents, String)> {
    let settings = wording::settings(settings)?;
    let start = start.map(Start::Clusters).or(earlier.map(|earlier| Start::Model(earlier.model()))).unwrap_or_default();
    data.run(py, threads, |input, progress| {
        let mut fit = Job::new(&settings, progress).start(start).fit(input)?;
        let mut documents = Documents::default();
        documents.extend(&fit.outcome.documents);
        let mut outcome = without_documents(&mut fit.outcome);
        outcome["dated"] = documents.dated.into();
        Ok((Model(Held::Fit(Box::new(fit))), documents, outcome.to_string()))
    })
}

/// The command's JSON, with the headlines and the copies in place of the documents.
fn without_documents(outcome: &mut Outcome) -> Value {
    let documents = std::mem::take(&mut outcome.documents);
    let mut json = json!(outcome);
    let copies = documents.iter().enumerate();
    json["copies"] = copies.filter_map(|(at, copy)| Some(json!([at, copy.id, copy.duplicate_of.as_ref()?]))).collect();
    outcome.documents = documents;
    for (at, cluster) in outcome.clusters.iter().enumerate() {
        json["clusters"][at]["headlines"] = json!(cluster.headlines);
    }
    wording::add_remarks(&mut json, &outcome.remarks);
    json
}

/// The name and the words of each topic in a topics file.
#[pyfunction]
pub fn read_topics(py: Python, path: PathBuf) -> PyResult<Vec<(String, Vec<String>)>> {
    let topics = run(py, 1, |_| corpus::read_topics(&path, &ReadOptions::default()))?;
    Ok(topics.into_iter().map(|topic| (topic.name, topic.words)).collect())
}

/// The sweep as JSON.
#[pyfunction]
pub fn sweep(py: Python, data: Data, settings: &str, least: usize, most: usize, threads: usize) -> PyResult<String> {
    let settings = wording::settings(settings)?;
    let (sweep, _) =
        data.run(py, threads, |input, progress| Job::new(&settings, progress).sweep(input, least..=most))?;
    Ok(json!(sweep).to_string())
}

/// Purity, NMI and ARI of (cluster, label) pairs.
#[pyfunction]
pub fn agreement(pairs: Vec<(u32, String)>) -> Option<(f64, f64, f64)> {
    Agreement::of_labels(pairs).map(|scores| (scores.purity, scores.nmi, scores.ari))
}
