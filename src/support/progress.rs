//! A running job's state, which another thread can watch or use to stop it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// Shared between a job and whoever shows its progress or cancels it.
#[derive(Debug, Default)]
pub struct Progress {
    stage: Mutex<(&'static str, Option<usize>)>,
    done: AtomicUsize,
    cancelled: AtomicBool,
}

/// The job was stopped through [`Progress::cancel`].
#[derive(Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Progress {
    /// The current stage, its finished steps, and its total steps where they are known.
    pub fn state(&self) -> (&'static str, usize, Option<usize>) {
        let (stage, total) = *self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        (stage, self.done.load(Relaxed), total)
    }

    /// Makes the job fail at its next step.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn begin(&self, stage: &'static str, total: Option<usize>) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = (stage, total);
        self.done.store(0, Relaxed);
    }

    pub(crate) fn advance(&self, steps: usize) -> Result<(), Cancelled> {
        self.done.fetch_add(steps, Relaxed);
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }
}
