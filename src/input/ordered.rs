//! Parallel work on a stream whose results are taken in order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::error::ReadError;

/// Finished jobs, per worker, that may wait for an earlier one.
const BACKLOG: usize = 12;

struct Queue<T, S, E> {
    waiting: BTreeMap<usize, Result<T, ReadError>>,
    due: usize,
    /// Absent while a worker runs it, so that the others need not wait for it.
    sink: Option<S>,
    error: Option<E>,
    stopped: bool,
}

/// Draws jobs from `next`, does them on one rayon task per worker, and feeds `sink` in the jobs' order.
///
/// The first error in that order ends the run.
pub(super) fn run<W: Send, J, T: Send, E: From<ReadError> + Send>(
    workers: &mut [W],
    mut next: impl FnMut() -> Result<Option<J>, ReadError> + Send,
    work: impl Fn(&mut W, J) -> Result<T, ReadError> + Sync,
    sink: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let backlog = BACKLOG * workers.len();
    let mut failed = false;
    let jobs = std::iter::from_fn(move || {
        let job = if failed { None } else { next().transpose() };
        failed = matches!(job, Some(Err(_)));
        job
    });
    let jobs = Mutex::new(jobs.fuse().enumerate());
    let queue = Mutex::new(Queue { waiting: BTreeMap::new(), due: 0, sink: Some(sink), error: None, stopped: false });
    let room = Condvar::new();

    let serve = |worker: &mut W| {
        // Without this, the others would wait for ever for the job of a worker that panicked.
        let _guard = OnPanic(|| {
            lock(&queue).stopped = true;
            room.notify_all();
        });
        loop {
            let Some((index, job)) = lock(&jobs).next() else {
                return;
            };
            let result = job.and_then(|job| work(worker, job));
            let mut state = lock(&queue);
            state.waiting.insert(index, result);
            if let Some(mut sink) = state.sink.take() {
                while let (due, false) = (state.due, state.stopped)
                    && let Some(result) = state.waiting.remove(&due)
                {
                    drop(state);
                    let error = result.map_err(E::from).and_then(&mut sink).err();
                    state = lock(&queue);
                    state.due += 1;
                    state.stopped |= error.is_some();
                    state.error = error;
                    room.notify_all();
                }
                state.sink = Some(sink);
            }
            let state = room.wait_while(state, |state| !state.stopped && state.waiting.len() >= backlog);
            if state.unwrap_or_else(PoisonError::into_inner).stopped {
                return;
            }
        }
    };
    rayon::scope(|scope| workers.iter_mut().for_each(|worker| scope.spawn(|_| serve(worker))));
    lock(&queue).error.take().map_or(Ok(()), Err)
}

/// [`run`] with one stateless worker per thread.
pub(super) fn map<J, T: Send>(
    next: impl FnMut() -> Result<Option<J>, ReadError> + Send,
    work: impl Fn(J) -> Result<T, ReadError> + Sync,
    sink: impl FnMut(T) -> Result<(), ReadError> + Send,
) -> Result<(), ReadError> {
    run(&mut vec![(); rayon::current_num_threads()], next, |(), job| work(job), sink)
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct OnPanic<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0();
        }
    }
}
