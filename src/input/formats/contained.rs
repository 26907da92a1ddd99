//! Calls into the parsers of binary formats, which may panic on damaged bytes.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::input::error::Problem;

thread_local! {
    static IS_PARSING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `parse`, and reports a panic within it as a broken file of this `format`. Other panics are shown as ever.
pub(super) fn contained<T>(format: &'static str, parse: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let show = panic::take_hook();
        panic::set_hook(Box::new(move |panic| _ = (!IS_PARSING.get()).then(|| show(panic))));
    });
    IS_PARSING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(parse));
    IS_PARSING.set(false);
    outcome.unwrap_or_else(|_| Err(Problem::Broken { format, cause: "its parts do not agree".to_owned() }))
}
