//! The temporary files of the process, in one list so that a signal can remove them.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that will replace its target. Dropping it unpublished removes it.
pub(super) struct Draft {
    path: PathBuf,
    pub target: PathBuf,
}

impl Draft {
    pub fn beside(target: PathBuf) -> io::Result<(File, Self)> {
        let mut unfinished = unfinished();
        // Created as any new file is, since a temporary file's own mode is private.
        let temporary = tempfile::Builder::new()
            .prefix(".newsclust-")
            .make_in(target.with_file_name(""), |path| File::create_new(path))?;
        let (file, path) = temporary.keep()?;
        unfinished.push(path.clone());
        Ok((file, Self { path, target }))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        for path in unfinished().extract_if(.., |path| *path == self.path) {
            let _ = fs::remove_file(path);
        }
    }
}

/// The list is held throughout, so that a signal cannot come between two of the files.
pub(super) fn publish<'a>(drafts: &[&'a Draft]) -> Result<(), (&'a Draft, io::Error)> {
    let mut unfinished = unfinished();
    for &draft in drafts {
        fs::rename(&draft.path, &draft.target).map_err(|cause| (draft, cause))?;
        unfinished.retain(|path| *path != draft.path);
    }
    Ok(())
}

/// Keeps the list locked, so that no file is begun or published before the process ends.
pub(super) fn discard_all() {
    // The wait is bounded, since this very thread may hold the list if its memory ran out.
    for _ in 0..500 {
        if let Ok(unfinished) = UNFINISHED.try_lock() {
            unfinished.iter().for_each(|path| drop(fs::remove_file(path)));
            return std::mem::forget(unfinished);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}
