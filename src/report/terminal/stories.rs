//! The largest stories.

use std::io::{self, Write};

use super::lines::{LINE_WIDTH, MOST_LISTED, clip};
use crate::stories::Story;

/// Ends with a blank line. `names` are the topics'.
pub(super) fn write(stories: &[Story], _names: &[&str], out: &mut impl Write) -> io::Result<()> {
    for story in stories.iter().take(MOST_LISTED) {
        writeln!(out, "{} {}", story.size, clip(&story.headline, LINE_WIDTH))?;
    }
    writeln!(out)
}
