//! Values that are built in parallel at their first use.

use std::sync::OnceLock;

/// Builds outside the lock: a thread that waits inside rayon may be handed a task that asks for the same value.
pub(crate) fn get_or_build<T>(cell: &OnceLock<T>, build: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = build();
        cell.get_or_init(|| value)
    })
}
