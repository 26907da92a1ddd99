//! The steps of `newsclust::distributed`, as objects that pickle.

use newsclust::distributed as steps;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::data::{About, run_on_texts};
use crate::job::run;
use crate::model::Model;
use crate::wording;

/// A class around the step's type of the same name, which pickles as its postcard bytes.
macro_rules! message {
    ($name:ident { $($methods:tt)* }) => {
        #[pyclass(module = "newsclust._core")]
        pub struct $name(steps::$name);

        #[pymethods]
        impl $name {
            #[new]
            fn new(bytes: &[u8]) -> PyResult<Self> {
                postcard::from_bytes(bytes).map(Self).map_err(garbled)
            }

            fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyBytes>,))> {
                Ok((py.get_type::<Self>(), (self.__bytes__(py)?,)))
            }

            fn __bytes__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
                Ok(PyBytes::new(py, &postcard::to_stdvec(&self.0).map_err(garbled)?))
            }

            $($methods)*
        }
    };
}

fn garbled(cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("{cause}; install the same newsclust on the driver and on every executor"))
}

message!(Rules {
    #[staticmethod]
    fn check(settings: &str) -> PyResult<()> {
        steps::Rules::check(&wording::settings(settings)?).map_err(wording::exception)
    }

    #[staticmethod]
    fn choose(sample: &Bound<PyAny>, settings: &str, threads: usize) -> PyResult<(Self, Piece)> {
        let settings = wording::settings(settings)?;
        let (rules, piece) =
            run_on_texts(sample, About::default(), threads, |texts, progress| steps::Rules::choose(texts, &settings, progress))?;
        Ok((Self(rules), Piece(piece)))
    }

    fn count(&self, texts: &Bound<PyAny>, start: Vec<Option<u32>>, threads: usize) -> PyResult<Piece> {
        run_on_texts(texts, About::default(), threads, |texts, progress| self.0.count(texts, start, progress)).map(Piece)
    }
});

message!(Piece {
    fn census(&self, shards: usize) -> Vec<Census> {
        self.0.census(shards).into_iter().map(Census).collect()
    }
});

message!(Census {
    fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
    }

    fn drop_rare_terms(&mut self, settings: &str) -> PyResult<()> {
        wording::settings(settings).map(|settings| self.0.drop_rare_terms(&settings))
    }
});

message!(Columns {
    fn rows(&self, py: Python, piece: &Piece) -> PyResult<Rows> {
        run(py, 1, |_| Ok(Rows(self.0.rows(&piece.0))))
    }
});

message!(Rows {
    fn start_sums(&self, py: Python, columns: &Columns, k: usize, threads: usize) -> PyResult<Sums> {
        run(py, threads, |_| Ok(Sums(self.0.start_sums(&columns.0, k))))
    }

    fn moves(
        &self,
        py: Python,
        columns: &Columns,
        now: &Centroids,
        before: Option<&Centroids>,
        threads: usize,
    ) -> PyResult<Sums> {
        run(py, threads, |_| Ok(Sums(self.0.moves(&columns.0, &now.0, before.map(|before| &before.0)))))
    }

    fn farthest(&self, py: Python, columns: &Columns, now: &Centroids, wanted: usize, threads: usize) -> PyResult<Farthest> {
        run(py, threads, |_| Ok(Farthest(self.0.farthest(&columns.0, &now.0, wanted))))
    }
});

message!(Centroids {});

message!(Sums {
    fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
    }
});

message!(Farthest {
    fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
    }
});

#[pyclass(frozen, module = "newsclust._core")]
pub struct Plan(steps::Plan);

#[pymethods]
impl Plan {
    #[new]
    fn new(py: Python, settings: &str, rules: &Rules, shards: Vec<PyRef<Census>>, threads: usize) -> PyResult<Self> {
        let settings = wording::settings(settings)?;
        let shards: Vec<_> = shards.iter().map(|shard| &shard.0).collect();
        run(py, threads, |_| steps::Plan::new(&settings, &rules.0, &shards)).map(Self)
    }

    fn columns(&self) -> Columns {
        Columns(self.0.columns().clone())
    }
}

#[pyclass(module = "newsclust._core")]
pub struct Lloyd(steps::Lloyd);

#[pymethods]
impl Lloyd {
    #[new]
    fn new(py: Python, plan: &Plan, sample: &Piece, start: Option<&Sums>, threads: usize) -> PyResult<Self> {
        let start = start.map(|sums| &sums.0);
        run(py, threads, |progress| steps::Lloyd::new(plan.0.clone(), &sample.0, start, progress)).map(Self)
    }

    fn centroids(&self) -> Centroids {
        Centroids(self.0.centroids())
    }

    fn add(&mut self, moves: &Sums) -> usize {
        self.0.add(&moves.0)
    }

    /// At the end: the model, and its summary and its clusters' sizes as JSON.
    fn advance(
        &mut self,
        py: Python,
        farthest: Option<&Farthest>,
        threads: usize,
    ) -> PyResult<Option<(Model, String)>> {
        let fitted = run(py, threads, |_| Ok(self.0.advance(farthest.map(|farthest| &farthest.0))))?;
        Ok(fitted.map(|fitted| {
            let warnings = wording::warnings(&fitted.warnings);
            let outcome = serde_json::json!({ "summary": fitted.summary, "sizes": fitted.sizes, "warnings": warnings });
            (fitted.model.into(), outcome.to_string())
        }))
    }
}
