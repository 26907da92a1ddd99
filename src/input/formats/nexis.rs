//! Text exports of Nexis: articles under "1 of 50 DOCUMENTS" or above "End of Document", with fields around the body.

use memchr::memmem;

use super::{Contents, FileKind, held};
use crate::input::dates::Written;
use crate::input::error::{MAX_WHOLE, ReadError};
use crate::input::stream::{Stream, text_of};

const NAMES: [&str; 6] = ["title", "text", "date", "source", "section", "byline"];
const END: &str = "End of Document";
/// Bytes within which an export shows itself. A cover page may come first.
const HEAD: usize = 2048;
const FIELDS: &str = "byline section length dateline highlight edition series source author rubrik autor länge";
/// The fields that come after the body.
const CLOSING_FIELDS: &str = "load-date language publication-type document-type journal-code graphic update sprache";

fn is_count(line: &str) -> bool {
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    line.len() < 40
        && match line.split_whitespace().collect::<Vec<_>>()[..] {
            [at, "of", all, "DOCUMENTS" | "DOCUMENT"] | ["FOCUS", "-", at, "of", all, "DOCUMENTS"] => {
                is_number(at) && is_number(all)
            }
            ["Dokument" | "Document", at, "von" | "de" | "of", all] => is_number(at) && is_number(all),
            _ => false,
        }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

pub(super) fn is_export(text: &str) -> bool {
    static MARKS: std::sync::LazyLock<[memmem::Finder; 3]> =
        std::sync::LazyLock::new(|| [" DOCUMENT", "ument 1 ", "Length:"].map(memmem::Finder::new));
    let head = &text[..text.floor_char_boundary(HEAD)];
    let has = |test: fn(&str) -> bool, text| lines(text).map(str::trim).any(test);
    // Every text file comes this way, so its lines are split only after a quick search.
    MARKS.iter().any(|mark| mark.find(head.as_bytes()).is_some())
        && (has(is_count, head) || (has(|line| line == "Body", head) && has(|line| line == END, text)))
}

pub(super) fn open(mut input: Stream) -> Result<Contents, ReadError> {
    let encoding = input.encoding;
    let (text, damaged) = text_of(input.whole(MAX_WHOLE, "a Nexis export")?, encoding);
    let is_counted = lines(&text).any(|line| is_count(line.trim()));
    let (mut rows, mut current) = (Vec::new(), (!is_counted).then(Vec::new));
    for line in lines(&text).chain([END]) {
        if is_count(line.trim()) || line.trim() == END {
            rows.extend(current.replace(Vec::new()).and_then(|lines| article(&lines)));
        } else if let Some(lines) = &mut current {
            lines.push(line);
        }
    }
    Ok(held::contents(FileKind::Nexis, NAMES.map(String::from).into(), rows, damaged))
}

/// The name and value of a line such as "SECTION: Sport", if the name is among `names`.
fn field<'a>(line: &'a str, names: &str) -> Option<(String, &'a str)> {
    let (name, value) = line.split_once(':').filter(|(name, _)| name.len() < 20)?;
    let name = name.trim().to_lowercase();
    names.split(' ').any(|usual| usual == name).then(|| (name, value.trim()))
}

/// The cells of one article, unless its lines are blank.
fn article(lines: &[&str]) -> Option<Vec<String>> {
    // Each paragraph on one line, and whether it was centred.
    let paragraphs = lines.split(|line| line.trim().is_empty()).filter(|lines| !lines.is_empty());
    let body_mark = lines.iter().position(|line| line.trim() == "Body");
    let is_centred = |line: &str| line.starts_with("     ");
    let parts: Vec<(String, bool)> = match body_mark {
        Some(_) => paragraphs.flatten().map(|line| (line.trim().to_owned(), false)).collect(),
        None => paragraphs
            .flat_map(|lines| {
                lines.chunk_by(|a, b| {
                    !is_centred(a) && !is_centred(b) && field(b, FIELDS).or(field(b, CLOSING_FIELDS)).is_none()
                })
            })
            .map(|lines| (lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" "), is_centred(lines[0])))
            .collect(),
    };
    let [mut title, mut body, mut date, mut source, mut section, mut byline]: [String; 6] = Default::default();
    let mut in_body = false;
    for (part, centred) in &parts {
        let fill = |cell: &mut String, value: &str| _ = cell.is_empty().then(|| cell.push_str(value));
        if let Some((name, value)) = field(part, CLOSING_FIELDS).filter(|_| in_body) {
            // The day on which Nexis took it in is the next best thing to its date.
            if name == "load-date" || name == "update" {
                fill(&mut date, value);
                break;
            }
        } else if in_body {
            match part.as_str() {
                "Classification" => break,
                _ if *centred && (part.starts_with("Copyright") || part.starts_with("All Rights")) => {}
                _ => body.extend([part, "\n"]),
            }
        } else if let Some((name, value)) = field(part, FIELDS) {
            match &*name {
                "section" | "rubrik" => fill(&mut section, value.split(';').next().unwrap_or(value)),
                "byline" | "author" | "autor" => fill(&mut byline, value),
                _ => {}
            }
        } else if let Some(day) = date_in(part).filter(|_| *centred || (body_mark.is_some() && !title.is_empty())) {
            fill(&mut date, day);
        } else if part == "Body" {
            in_body = true;
        } else if *centred || (body_mark.is_some() && !title.is_empty()) {
            fill(&mut source, part);
        } else if title.is_empty() {
            fill(&mut title, part);
        } else {
            in_body = true;
            body.extend([part, "\n"]);
        }
    }
    (!parts.is_empty()).then(|| vec![title, body, date, source, section, byline])
}

/// The date at the start of a line such as "March 14, 2020 Saturday 9:00 AM GMT", up to its year.
fn date_in(line: &str) -> Option<&str> {
    let year = line.as_bytes().windows(4).take(40).position(|digits| digits.iter().all(u8::is_ascii_digit))?;
    let day = &line[..year + 4];
    matches!(Written::parse(Some(day)), Written::Plain(_)).then_some(day)
}
