//! The inputs of `newsclust._data`, as the library takes them.

use std::sync::mpsc::{self, SyncSender};

use newsclust::corpus::MAX_DOCUMENT;
use newsclust::{Corpus, Counts, Document, Error, Input, Points, Progress};
use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use serde_json::json;

use crate::job::{run, run_beside};
use crate::wording;

/// Batches of texts that may wait for the threads.
const BACKLOG: usize = 4;

/// Rows, and what accompanies them.
#[derive(FromPyObject)]
pub struct Data<'py> {
    rows: Rows<'py>,
    about: About,
    /// The names of the columns of points.
    names: Option<Vec<String>>,
}

/// Columns with an entry for each document.
#[derive(Default, FromPyObject)]
pub struct About {
    labels: Column,
    ids: Option<Vec<String>>,
    dates: Column,
    sources: Column,
    urls: Column,
    date_format: Option<String>,
}

type Column = Option<Vec<Option<String>>>;

#[derive(FromPyObject)]
enum Rows<'py> {
    Matrix {
        starts: PyReadonlyArray1<'py, usize>,
        columns: PyReadonlyArray1<'py, u32>,
        counts: PyReadonlyArray1<'py, f32>,
        width: usize,
    },
    Points(PyReadonlyArray2<'py, f64>),
    /// An iterable of lists of strings.
    Texts(Bound<'py, PyAny>),
}

impl Data<'_> {
    /// Does `work` on these rows; see [`run`].
    pub fn run<T: Send>(
        self,
        py: Python,
        threads: usize,
        work: impl FnOnce(Input, &Progress) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        let Self { rows, about, names } = self;
        let input = match rows {
            Rows::Texts(batches) => {
                return run_on_texts(&batches, about, threads, |corpus, progress| work(corpus.into(), progress));
            }
            Rows::Matrix { starts, columns, counts, width } => {
                let shape = (starts.len().saturating_sub(1), width);
                let counts = Counts::try_new(shape, starts.to_vec()?, columns.to_vec()?, counts.to_vec()?);
                let broken = |cause| PyValueError::new_err(format!("X is not a well-formed matrix: {cause}"));
                Input::Matrix { counts: counts.map_err(|(.., cause)| broken(cause))?, labels: about.labels }
            }
            Rows::Points(table) => Points {
                values: table.to_vec()?,
                width: table.shape()[1],
                columns: names,
                ids: about.ids,
                labels: about.labels,
                ..Points::default()
            }
            .into(),
        };
        run(py, threads, |progress| work(input, progress))
    }
}

/// Streams the texts to `work`. They are drawn on the calling thread, since a generator may be tied to it.
pub fn run_on_texts<T: Send>(
    batches: &Bound<PyAny>,
    about: About,
    threads: usize,
    work: impl FnOnce(Corpus, &Progress) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::sync_channel(BACKLOG);
    let About { labels, ids, dates, sources, urls, date_format } = about;
    let date_format = wording::read("date_format", &json!(date_format), json!(date_format))?;
    let [mut labels, mut dates, mut sources, mut urls] =
        [labels, dates, sources, urls].map(|column| column.into_iter().flatten());
    let mut ids = ids.into_iter().flatten();
    let documents = receiver.into_iter().flatten().zip(1usize..).map(move |(text, number)| Document {
        id: ids.next().unwrap_or_else(|| number.to_string()),
        label: labels.next().flatten(),
        text,
        date: dates.next().flatten(),
        source: sources.next().flatten(),
        url: urls.next().flatten(),
        ..Document::default()
    });
    let corpus = Corpus::from_documents(documents).with_date_format(date_format);
    run_beside(batches.py(), threads, || feed(batches, sender), |progress| work(corpus, progress))
}

fn feed(batches: &Bound<PyAny>, sender: SyncSender<Vec<String>>) -> PyResult<()> {
    let (py, mut positions) = (batches.py(), 0usize..);
    for batch in batches.try_iter()? {
        let batch: Vec<Bound<PyString>> = batch?.extract()?;
        let texts = batch.iter().zip(&mut positions).map(|(text, position)| copy(text, position));
        let texts = texts.collect::<PyResult<_>>()?;
        if py.detach(|| sender.send(texts)).is_err() {
            // The work has failed, and will say why.
            break;
        }
        py.check_signals()?;
    }
    Ok(())
}

fn copy(text: &Bound<PyString>, position: usize) -> PyResult<String> {
    // Borrowing would leave a UTF-8 copy in each of the caller's strings that is not ASCII.
    let encoded = text.encode_utf8().ok().and_then(|bytes| String::from_utf8(bytes.as_bytes().to_vec()).ok());
    // Only a lone surrogate fails, and it is dropped as a stray byte in a file is.
    let text = encoded.unwrap_or_else(|| text.to_string_lossy().into_owned());
    if text.len() > MAX_DOCUMENT {
        let (bytes, limit) = (text.len(), MAX_DOCUMENT >> 20);
        let message = format!("text {position} has {bytes} bytes, and one article may have {limit} MiB; split it");
        return Err(PyValueError::new_err(message));
    }
    Ok(text)
}
