//! A fit's topics, in the form that `read_topics` reads.

use std::io::{self, Write};

use crate::analysis::{Cluster, Outcome};
use crate::settings::NamedTopic;

/// Writes a line for each topic that has words: its name, a colon, and the words from which it is found again.
pub fn write(outcome: &Outcome, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "# A topic on each line. Rename one, join two or delete one, and give this file to --topics.")?;
    lines(&outcome.clusters, out)
}

/// Writes the `text` of the topics file that the fit began with, comments and all, and then the topics that it added.
pub fn update(text: &str, outcome: &Outcome, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "{}", text.trim_end())?;
    lines(&outcome.clusters[outcome.settings.topics.len()..], out)
}

fn lines(clusters: &[Cluster], mut out: impl Write) -> io::Result<()> {
    for cluster in clusters.iter().filter(|cluster| !cluster.keywords.is_empty()) {
        writeln!(out, "{}", NamedTopic { name: cluster.name.clone(), words: cluster.keywords.clone() })?;
    }
    Ok(())
}
