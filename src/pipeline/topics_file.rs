//! Reads the user's own topics.

use std::path::Path;

use crate::error::Error;
use crate::input::{ReadOptions, read_topics_text};
use crate::settings::NamedTopic;

/// Reads a topic from each line: a name, a colon, and words or phrases between commas. `#` begins a comment line.
pub fn read_topics(path: &Path, options: &ReadOptions) -> Result<Vec<NamedTopic>, Error> {
    NamedTopic::parse_all(&read_topics_text(path, options)?).map_err(|(line, flaw)| Error::TopicsFile {
        path: path.to_owned(),
        line,
        flaw,
    })
}
