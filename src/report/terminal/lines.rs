//! Lists, tables and lines that fit a screen.

use std::collections::BTreeMap;
use std::io::{self, Write};

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::input::Skipped;
use crate::report::wording::{grouped, printable};
use crate::support::message::{Message, Setting};

pub(super) const LINE_WIDTH: usize = 110;

/// How many of a list are named; the JSON has the rest.
pub(super) const MOST_LISTED: usize = 8;

/// Writes what was not read, by reason.
pub fn skipped(skipped: &[Skipped], mut out: impl Write) -> io::Result<()> {
    by_reason("Skipped", skipped.iter().map(|file| (&*file.reason, &*file.id)), &mut out)
}

/// Writes how the input was understood.
pub fn notes(notes: &[Message], mut out: impl Write) -> io::Result<()> {
    notes.iter().try_for_each(|note| writeln!(out, "{}", printable(&note.spelled(Setting::flag))))
}

pub(super) fn by_reason<'a>(
    title: &str,
    items: impl Iterator<Item = (&'a str, &'a str)>,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut reasons: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    items.for_each(|(reason, id)| reasons.entry(reason).or_default().push(id));
    if reasons.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{title}: {}", grouped(reasons.values().map(Vec::len).sum()))?;
    let line = |(reason, ids): (&&str, &Vec<&str>)| {
        let more = if ids.len() > MOST_LISTED { ", …" } else { "" };
        format!("{} × {reason}: {}{more}", grouped(ids.len()), ids[..ids.len().min(MOST_LISTED)].join(", "))
    };
    list(reasons.iter().map(line), out)
}

pub(super) fn list(lines: impl ExactSizeIterator<Item = String>, out: &mut impl Write) -> io::Result<()> {
    let more = lines.len().saturating_sub(MOST_LISTED);
    lines.take(MOST_LISTED).try_for_each(|line| writeln!(out, "  {}", clip(&line, 2 * LINE_WIDTH)))?;
    if more > 0 { writeln!(out, "  and {} more, which --json lists", grouped(more)) } else { Ok(()) }
}

/// The first column is aligned left and the others right, by their width on a screen.
pub(super) fn table(rows: &[Vec<String>], out: &mut impl Write) -> io::Result<()> {
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0)).collect();
    for row in rows {
        let pad = |column: usize| " ".repeat(widths[column] - row[column].width());
        let rest: String = (1..row.len()).map(|column| format!("  {}{}", pad(column), row[column])).collect();
        writeln!(out, "{}", format!("{}{}{rest}", row[0], pad(0)).trim_end())?;
    }
    Ok(())
}

/// The text made printable, and no wider on a screen than `width`.
pub(super) fn clip(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.width() <= width {
        return text.into_owned();
    }
    let mut used = 1;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used <= width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// The largest few with their counts, if there are any.
pub(super) fn sources(counts: &BTreeMap<String, usize>) -> Option<String> {
    const NAMED: usize = 3;
    let mut sources: Vec<_> = counts.iter().collect();
    sources.sort_by_key(|&(_, &count)| std::cmp::Reverse(count));
    let named: Vec<_> =
        sources.iter().take(NAMED).map(|&(source, &count)| format!("{source} {}", grouped(count))).collect();
    let more = if sources.len() > NAMED { format!(" and {} more", sources.len() - NAMED) } else { String::new() };
    (!named.is_empty()).then(|| format!("{}{more}", clip(&named.join(", "), LINE_WIDTH - 24)))
}
