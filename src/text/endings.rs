//! The parts at the end of a headline that could name its outlet or section.

use std::ops::Range;

use super::unspaced::is_han;

/// As in "Headline - Section - Outlet (video)".
const MOST_ENDINGS: usize = 3;

/// In bytes, with the separator.
const LONGEST_ENDING: usize = 72;

/// Five characters.
const LONGEST_BARE_ENDING: usize = 15;

const BRACKETS: [(char, char); 5] = [('(', ')'), ('（', '）'), ('[', ']'), ('【', '】'), ('《', '》')];

/// A part of a line that stands apart from what comes before it.
pub(crate) struct Ending {
    /// Where its separator begins.
    pub cut: usize,
    pub span: Range<usize>,
}

/// Which spaces separate, with no mark beside them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spaces {
    Never,
    /// One before a short last phrase of Chinese, which needs none between its words.
    BeforeHan,
    /// That, or two in a row, as in the summaries of some feeds.
    Double,
}

/// The last first.
pub(crate) fn endings(line: &str, spaces: Spaces) -> impl Iterator<Item = Ending> {
    let first = last_part(line, spaces);
    std::iter::successors(first, move |later| last_part(&line[..later.cut], spaces)).take(MOST_ENDINGS)
}

fn last_part(line: &str, spaces: Spaces) -> Option<Ending> {
    let line = line.trim_end();
    let from = line.ceil_char_boundary(line.len().saturating_sub(LONGEST_ENDING));
    if let Some(&(open, _)) = BRACKETS.iter().find(|&&(_, close)| line.ends_with(close)) {
        let start = from + line[from..].rfind(open)?;
        return (start > 0).then_some(Ending { cut: start, span: start..line.len() });
    }
    // Every separator begins with one of these bytes, and few other characters do.
    let bytes = line.as_bytes();
    let may_separate = |&at: &usize| match bytes[at] {
        b' ' => spaces == Spaces::Double && bytes[at + 1] == b' ',
        byte => matches!(byte, b'-' | b'|' | b'_' | 0xC2 | 0xE2 | 0xEF),
    };
    let marked = (from..line.len()).rev().filter(may_separate).find_map(|cut| {
        let mut rest = line[cut..].chars();
        let (before, mark) = (line[..cut].chars().next_back()?, rest.next()?);
        let (span, after) = (line.len() - rest.as_str().len()..line.len(), rest.next()?);
        let is_spaced = before.is_whitespace() || after.is_whitespace();
        let separates = match mark {
            '|' | '｜' | '│' | '—' => true,
            '-' | '－' | '–' | '_' => is_spaced || before > '\u{2E80}' || after > '\u{2E80}',
            '·' | '•' | '»' => is_spaced,
            ' ' => before != '.',
            _ => false,
        };
        separates.then_some(Ending { cut, span })
    });
    marked.or_else(|| {
        let (before, last) = line[from..].rsplit_once(' ').filter(|_| spaces != Spaces::Never)?;
        let cut = from + before.len();
        (last.len() <= LONGEST_BARE_ENDING && last.starts_with(is_han)).then_some(Ending { cut, span: cut..line.len() })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_and_last_brackets_set_parts_off() {
        let parts =
            |line: &'static str| endings(line, Spaces::Double).map(|part| line[part.span].trim()).collect::<Vec<_>>();
        assert_eq!(
            parts("Well-known firm fails - Money | The Daily Owl (video)"),
            ["(video)", "The Daily Owl", "Money"]
        );
        assert_eq!(parts("股价上涨_财经-猫头鹰网"), ["猫头鹰网", "财经"]);
        assert_eq!(parts("股价上涨 专题  猫头鹰 新闻"), ["猫头鹰 新闻", "专题"]);
        assert_eq!(parts("Firm fails  Owl"), ["Owl"]);
        assert!(parts("A well-known firm's snake_case fails.  Again -").is_empty());
    }
}
