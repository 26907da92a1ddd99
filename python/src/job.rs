//! Runs the library without the GIL, where Ctrl-C can stop it.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use newsclust::{Error, Progress};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::wording::exception;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// Does `work` on a pool of its own, so that no thread outlives the call and a fork finds none
/// missing. 0 threads are as many as there are cores.
pub fn run<T: Send>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&Progress) -> Result<T, Error> + Send,
) -> PyResult<T> {
    run_beside(py, threads, || Ok(()), work)
}

/// Like [`run`], while this thread first does `feed`. An error there cancels the work.
pub fn run_beside<T: Send>(
    py: Python,
    threads: usize,
    feed: impl FnOnce() -> PyResult<()>,
    work: impl FnOnce(&Progress) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| PyRuntimeError::new_err(format!("cannot start the threads: {cause}")))?;
    let progress = &Progress::default();
    let (sender, mut receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(work(progress))));
        let mut wait = || {
            let receiver = &mut receiver;
            py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL))
        };
        let mut interruption = feed().err();
        loop {
            if interruption.is_some() {
                progress.cancel();
            }
            match wait() {
                Ok(result) => return interruption.map_or(result.map_err(exception), Err),
                Err(RecvTimeoutError::Timeout) => interruption = interruption.or_else(|| py.check_signals().err()),
                // The scope raises the panic in place of this.
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the work panicked")),
            }
        }
    })
}
