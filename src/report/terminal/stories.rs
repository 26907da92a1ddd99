//! The largest stories.

use std::io::{self, Write};

use super::lines::{LINE_WIDTH, MOST_LISTED, clip, sources};
use crate::report::wording::{counted, grouped};
use crate::stories::Story;

/// Ends with a blank line. `names` are the topics'.
pub(super) fn write(stories: &[Story], names: &[&str], out: &mut impl Write) -> io::Result<()> {
    let Some(largest) = stories.first() else { return writeln!(out, "No stories: every article stands alone.\n") };
    let articles = counted(stories.iter().map(|story| story.size).sum(), "article");
    let which = if stories.len() > MOST_LISTED { "; the largest" } else { "" };
    writeln!(out, "{} of {articles} in all{which}:", counted(stories.len(), "story"))?;
    let width = grouped(largest.size).len();
    for story in stories.iter().take(MOST_LISTED) {
        let (size, room) = (grouped(story.size), LINE_WIDTH - width - 4);
        writeln!(out, "  {size:>width$}  {}", clip(&story.headline, room))?;
        let topic =
            story.cluster.and_then(|cluster| Some(format!("cluster {cluster}, {}", names.get(cluster as usize)?)));
        let details: Vec<String> = [days(story), sources(&story.source_counts), topic].into_iter().flatten().collect();
        if !details.is_empty() {
            writeln!(out, "  {:width$}  {}", "", clip(&details.join("; "), room))?;
        }
    }
    writeln!(out)
}

fn days(story: &Story) -> Option<String> {
    let (first, last) = (story.first?.whole_day(), story.last?.whole_day());
    Some(if first < last { format!("{first} to {last}") } else { first.to_string() })
}
