//! Atomic writes: a file is either its old self or the whole new one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::draft::{self, Draft};
use crate::error::Error;
use crate::model::Model;

impl Model {
    /// Writes the model atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let mut output = Output::create(path)?;
        output.write(|writer| writer.write_all(&self.to_bytes()?))?;
        output.commit()
    }
}

/// A file being written beside its target. Dropping it leaves the target as it was.
pub struct Output {
    path: PathBuf,
    writer: BufWriter<File>,
    /// A pipe or a device has none, and is written directly.
    draft: Option<Draft>,
}

impl Output {
    /// Fails at once if the target cannot be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref().to_owned();
        match open(&path) {
            Ok((file, draft)) => Ok(Self { path, writer: BufWriter::with_capacity(1 << 16, file), draft }),
            Err(cause) => Err(Error::Write { path, cause }),
        }
    }

    /// Whether the path is a pipe, a device or an open descriptor, which is written to and never replaced.
    pub fn is_stream(path: &Path) -> bool {
        let descriptors = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
        descriptors.iter().any(|name| path.starts_with(name))
            || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// The file that will be replaced, with links resolved.
    pub fn target(&self) -> &Path {
        self.draft.as_ref().map_or(&self.path, |draft| &draft.target)
    }

    /// Runs one step of the writing, naming the file in any error.
    pub fn write<T>(&mut self, step: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>) -> Result<T, Error> {
        step(&mut self.writer).map_err(|cause| Error::Write { path: self.path.clone(), cause })
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<(), Error> {
        Self::commit_all(vec![self])
    }

    /// Puts the files in their places, once all of them are on the disk.
    pub fn commit_all(mut outputs: Vec<Self>) -> Result<(), Error> {
        for output in &mut outputs {
            let is_file = output.draft.is_some();
            output.write(|writer| {
                writer.flush().and_then(|()| if is_file { writer.get_ref().sync_data() } else { Ok(()) })
            })?;
        }
        let drafts: Vec<&Draft> = outputs.iter().filter_map(|output| output.draft.as_ref()).collect();
        draft::publish(&drafts).map_err(|(draft, cause)| Error::Write { path: draft.target.clone(), cause })
    }

    /// For a process that is about to end without unwinding: removes every unfinished file.
    /// Any thread that then creates, commits or drops an output waits for ever.
    pub fn discard_all() {
        draft::discard_all();
    }
}

fn open(path: &Path) -> io::Result<(File, Option<Draft>)> {
    if Output::is_stream(path) {
        return Ok((File::options().append(true).open(path)?, None));
    }
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(fs::Metadata::is_dir) || path.to_string_lossy().ends_with(std::path::is_separator)
    {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder; name a file"));
    }
    // A link is followed, so that it still points at the new content.
    let target = match fs::read_link(path) {
        _ if existing.is_some() => fs::canonicalize(path)?,
        Ok(missing) => std::path::absolute(path.with_file_name("").join(missing))?,
        Err(_) => std::path::absolute(path)?,
    };
    let folder = target.parent().and_then(|folder| folder.canonicalize().ok());
    let folder =
        folder.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "its folder does not exist; create it first"))?;
    let (file, draft) = Draft::beside(folder.join(target.file_name().unwrap_or_default()))?;
    if let Some(existing) = existing {
        // Renaming asks only for the right to change the folder, which would pass over the file's own protection.
        if existing.permissions().readonly() {
            return Err(refusal("it is read-only; make it writable or choose another name"));
        }
        File::options().write(true).open(path)?;
        #[cfg(unix)]
        keep_owner(&file, &existing)?;
        file.set_permissions(existing.permissions())?;
    }
    Ok((file, Some(draft)))
}

#[cfg(unix)]
fn keep_owner(file: &File, existing: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let new = file.metadata()?;
    if (new.uid(), new.gid()) == (existing.uid(), existing.gid()) {
        return Ok(());
    }
    fchown(file, Some(existing.uid()), Some(existing.gid())).map_err(|_| {
        refusal(
            "it belongs to another user or group, which replacing it would change; delete it or choose another name",
        )
    })
}

fn refusal(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, reason)
}
