//! Where results go. Every destination is checked before the work, and replaced only after it.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use newsclust::{Error, Output};

use super::Usage;

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || path == Path::new("/dev/stdout")
}

/// Returns whether stdout is free for the report.
pub fn check<'a>(outputs: impl IntoIterator<Item = &'a Path>, inputs: &[&Path]) -> anyhow::Result<bool> {
    let inputs: Vec<PathBuf> = inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut targets: Vec<PathBuf> = Vec::new();
    for path in outputs {
        let is_stream = is_stdout(path) || Output::is_stream(path);
        let target = if is_stream { path.to_owned() } else { Output::create(path)?.target().to_owned() };
        let is_article = |folder: &PathBuf| {
            target.starts_with(folder) && target.exists() && !newsclust::corpus::is_earlier_output(&target)
        };
        if !is_stream && (inputs.contains(&target) || inputs.iter().any(is_article)) {
            return Err(
                Usage(format!("{} is an input and would be overwritten; choose another name", path.display())).into()
            );
        }
        if targets.contains(&target) && target != Path::new("/dev/null") {
            return Err(Usage(format!("two outputs go to {}; give each its own name", path.display())).into());
        }
        targets.push(target);
    }
    Ok(!targets.iter().any(|target| is_stdout(target)))
}

/// A file that is replaced atomically, or stdout.
pub enum Sink {
    File(Output),
    Stdout(BufWriter<io::Stdout>),
}

impl Sink {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(if is_stdout(path) { Self::stdout() } else { Self::File(Output::create(path)?) })
    }

    pub fn stdout() -> Self {
        Self::Stdout(BufWriter::with_capacity(1 << 16, io::stdout()))
    }

    pub fn write<T>(&mut self, step: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> Result<T, Error> {
        match self {
            Self::File(output) => output.write(|writer| step(writer)),
            Self::Stdout(writer) => {
                let written = step(writer).and_then(|value| writer.flush().map(|()| value));
                written.map_err(|cause| Error::Write { path: "to stdout".into(), cause })
            }
        }
    }

    pub fn commit(self) -> Result<(), Error> {
        if let Self::File(output) = self { output.commit() } else { Ok(()) }
    }
}

/// Collects a run's files, so that none is replaced unless all could be written.
#[derive(Default)]
pub struct Files(Vec<Sink>);

impl Files {
    /// Does nothing if there is no path.
    pub fn write(
        &mut self,
        path: Option<&Path>,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let Some(path) = path else { return Ok(()) };
        let mut sink = Sink::open(path)?;
        match sink.write(content) {
            // The reader of a pipe has had enough, which is no reason to lose the other outputs.
            Err(error) if !is_closed_pipe(&error) => return Err(error),
            _ => self.0.push(sink),
        }
        Ok(())
    }

    pub fn commit(self) -> Result<(), Error> {
        self.0.into_iter().try_for_each(Sink::commit)
    }
}

pub fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Write { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
}
