//! What did not count: copies, boilerplate, documents with no cluster, and what was skipped.

use std::io::{self, Write};

use super::{LINE_EMS, section};
use crate::analysis::Outcome;
use crate::report::chart::{Escaped, fitted};
use crate::report::wording::{counted, grouped};

const MOST_LISTED: usize = 200;

/// A longer list starts folded.
const MOST_OPEN: usize = 10;

pub(super) fn write(outcome: &Outcome, out: &mut impl Write) -> io::Result<()> {
    let Outcome { summary, boilerplate, skipped, documents, .. } = outcome;
    if summary.duplicates + summary.unassigned + boilerplate.len() + skipped.len() == 0 {
        return Ok(());
    }
    section(out, "left-out", "Left out", "")?;
    let skipped = skipped.iter().map(|file| (&*file.id, file.reason.clone()));
    list("Skipped", skipped, out)?;
    let unassigned = documents.iter().filter_map(|document| Some((&*document.id, document.reason?.to_owned())));
    list("Unassigned", unassigned, out)?;
    let copies =
        documents.iter().filter_map(|copy| Some((&*copy.id, format!("repeats {}", copy.duplicate_of.as_ref()?))));
    list("Near copies, counted once", copies, out)?;
    let lines =
        boilerplate.iter().map(|ignored| (&*ignored.line, format!("in {}", counted(ignored.documents, "article"))));
    list("Repeated lines, ignored as boilerplate", lines, out)?;
    writeln!(out, "</section>")
}

/// Each item is a thing and a remark on it.
fn list<'a>(title: &str, mut items: impl Iterator<Item = (&'a str, String)>, out: &mut impl Write) -> io::Result<()> {
    let listed: Vec<_> = items.by_ref().take(MOST_LISTED).collect();
    if listed.is_empty() {
        return Ok(());
    }
    let (more, open) = (items.count(), if listed.len() <= MOST_OPEN { " open" } else { "" });
    writeln!(out, r#"<details{open}><summary lang="en">{title}: {}</summary><ul>"#, grouped(listed.len() + more))?;
    for (thing, remark) in listed {
        let [thing, remark] = [thing, &remark].map(|text| Escaped(fitted(text, LINE_EMS)));
        writeln!(out, r#"<li><bdi>{thing}</bdi> <small lang="en">{remark}</small></li>"#)?;
    }
    if more > 0 {
        writeln!(out, r#"<li lang="en"><small>and {} more, which --json lists</small></li>"#, grouped(more))?;
    }
    writeln!(out, "</ul></details>")
}
