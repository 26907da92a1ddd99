//! Where results go. Every destination is checked before the work, and replaced only after it.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use newsclust::corpus::is_own_output;
use newsclust::{Error, Output};

use super::Usage;

const STDOUT: &str = "/dev/stdout";

fn is_stdout(path: &Path) -> bool {
    path == "-" || path == STDOUT
}

fn create(path: &Path) -> Result<Output, Error> {
    #[cfg(unix)]
    super::signals::watch();
    Output::create(path)
}

/// Refuses outputs that cannot be written or would destroy something. Returns whether stdout is free for the report.
pub fn check<'a>(outputs: impl IntoIterator<Item = &'a Path>, inputs: &[&Path]) -> anyhow::Result<bool> {
    let inputs: Vec<PathBuf> = inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut targets: Vec<PathBuf> = Vec::new();
    for path in outputs {
        let path = if is_stdout(path) { Path::new(STDOUT) } else { path };
        let is_stream = Output::is_stream(path);
        let target = if is_stream { path.to_owned() } else { create(path)?.target().to_owned() };
        let is_article = |folder: &PathBuf| target.starts_with(folder) && target.exists() && !is_own_output(&target);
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

/// One destination.
pub enum Sink {
    File(Output),
    Stdout(BufWriter<io::Stdout>),
    /// A pipe whose reader has had enough, which is no reason to fail or to lose the other outputs.
    Closed,
}

impl Sink {
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(if is_stdout(path) { Self::stdout() } else { Self::File(create(path)?) })
    }

    pub fn stdout() -> Self {
        Self::Stdout(BufWriter::with_capacity(1 << 16, io::stdout()))
    }

    /// Flushes too, so that a reader need not wait and a full disk shows before any file is replaced.
    pub fn write(&mut self, step: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        let flushed = |out: &mut dyn Write| step(out).and_then(|()| out.flush());
        let written = match self {
            Self::File(output) => output.write(|out| flushed(out)),
            Self::Stdout(out) => flushed(out).map_err(|cause| Error::Write { path: "to stdout".into(), cause }),
            Self::Closed => Ok(()),
        };
        match written {
            Err(Error::Write { cause, .. }) if cause.kind() == io::ErrorKind::BrokenPipe => *self = Self::Closed,
            written => written?,
        }
        Ok(())
    }
}

/// Collects a run's files, so that none is replaced unless all could be written.
#[derive(Default)]
pub struct Files(pub Vec<Sink>);

impl Files {
    /// Does nothing if there is no path.
    pub fn write(
        &mut self,
        path: Option<&Path>,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let Some(path) = path else { return Ok(()) };
        let mut sink = Sink::open(path)?;
        sink.write(content)?;
        self.0.push(sink);
        Ok(())
    }

    pub fn commit(self) -> Result<(), Error> {
        let file = |sink| if let Sink::File(output) = sink { Some(output) } else { None };
        Output::commit_all(self.0.into_iter().filter_map(file).collect())
    }
}
