//! Atomic writes: a file is either its old self or the whole new one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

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
    /// The temporary file and what it will replace. A pipe or a device is written directly.
    replacement: Option<(tempfile::TempPath, PathBuf)>,
}

impl Output {
    /// Fails at once if the target cannot be written.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref().to_owned();
        match open(&path) {
            Ok((file, replacement)) => Ok(Self { path, writer: BufWriter::with_capacity(1 << 16, file), replacement }),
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
        self.replacement.as_ref().map_or(&self.path, |(_, target)| target)
    }

    /// Runs one step of the writing, naming the file in any error.
    pub fn write<T>(&mut self, step: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>) -> Result<T, Error> {
        step(&mut self.writer).map_err(|cause| Error::Write { path: self.path.clone(), cause })
    }

    /// Puts the file in its place.
    pub fn commit(mut self) -> Result<(), Error> {
        let replacement = self.replacement.take();
        self.write(|writer| {
            writer.flush()?;
            let Some((temporary, target)) = replacement else { return Ok(()) };
            writer.get_ref().sync_data()?;
            temporary.persist(target).map_err(|error| error.error)
        })
    }
}

fn open(path: &Path) -> io::Result<(File, Option<(tempfile::TempPath, PathBuf)>)> {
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
    let target = folder.join(target.file_name().unwrap_or_default());
    // Created as any new file is, since a temporary file's own mode is private.
    let temporary: NamedTempFile =
        tempfile::Builder::new().prefix(".newsclust-").make_in(&folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    let (file, temporary) = temporary.into_parts();
    Ok((file, Some((temporary, target))))
}
