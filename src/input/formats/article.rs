//! A text file or a saved page: one article, unless its first lines show that it holds many.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::kind::{FileKind, Named};
use super::{csv, feed, nexis, tagged};
use crate::input::delimited::Separator;
use crate::input::document::Document;
use crate::input::error::{MAX_DOCUMENT, Problem};
use crate::input::options::ReadOptions;
use crate::input::own_output::has_signature;
use crate::input::packed::{GZIP_MAGIC, Gunzip, is_container};
use crate::input::stream::unmarked_utf16;
use crate::text::markup::page::{self, Flaw, MAX_DEPTH, MAX_NODES, Page};

/// Bytes at the start of a file that decide whether it is text.
const PROBE: usize = 1024;
/// Bytes of a page within which it may declare its charset. Browsers, too, look past the standard's 1,024.
const PAGE_HEAD: usize = 64 << 10;

pub struct Article {
    pub document: Document,
    pub kind: FileKind,
    /// The encoding that some of its bytes break.
    pub broken: Option<&'static str>,
    /// What seems to stand between cells on each of its lines.
    pub separator: Option<String>,
}

/// The formats that are streamed as text.
pub(super) enum Sniffed {
    Delimited(Separator),
    Json,
    Lines,
    Feed,
    Nexis,
    /// With the name of its records' element.
    Tagged(String),
}

/// A file's text, up to just past the limit for an article.
pub(super) struct Head<'a> {
    pub encoding: &'static Encoding,
    text: Cow<'a, str>,
    named: Named,
    is_cut: bool,
    damaged: bool,
}

impl<'a> Head<'a> {
    pub fn read(path: &Path, named: Named, options: &ReadOptions, buffer: &'a mut Vec<u8>) -> Result<Self, Problem> {
        read_head(File::open(path)?, buffer)?;
        if buffer.starts_with(GZIP_MAGIC) {
            read_head(Gunzip::new(File::open(path)?), buffer)?;
        }
        if buffer.starts_with(b"%PDF-") || buffer.starts_with(b"{\\rtf") {
            return Err(Problem::OfficeDocument);
        } else if is_container(buffer) || buffer.starts_with(b"\x89PNG") {
            return Err(Problem::NotText);
        } else if has_signature(buffer) {
            return Err(Problem::OwnOutput);
        }
        let given = options.charset().unwrap_or(UTF_8);
        let may_declare = (named == Named::Page || buffer.trim_ascii_start().starts_with(b"<"))
            && (given != UTF_8 || options.encoding.is_none());
        // A page that was saved again as UTF-8 still declares its old charset, in which no text is valid UTF-8.
        let is_utf8 = || !buffer.is_ascii() && str::from_utf8(buffer).is_ok();
        let declared = may_declare.then(|| declared_charset(buffer)).flatten();
        let (text, encoding, damaged) =
            declared.map_or(given, |old| if is_utf8() { UTF_8 } else { old }).decode(buffer);
        let start = &text.as_bytes()[..text.len().min(PROBE)];
        let is_cut = buffer.len() > MAX_DOCUMENT;
        if let Some(problem) = unmarked_utf16(start) {
            Err(problem)
        } else if is_binary(start) {
            Err(Problem::NotText)
        } else if !is_cut && text.chars().all(|c| c.is_whitespace() || c == '\0') {
            Err(Problem::Empty)
        } else {
            Ok(Self { encoding, text, named, is_cut, damaged })
        }
    }

    /// The format of the articles in the file, unless it is one.
    pub fn sniff(&self, options: &ReadOptions, in_folder: bool) -> Option<Sniffed> {
        let text = self.text.trim_start();
        if text.starts_with('<') && feed::is_feed(text) {
            Some(Sniffed::Feed)
        } else if self.is_page() {
            None
        } else if options.lines {
            Some(Sniffed::Lines)
        } else if let Some(tag) = tagged::record_tag(text) {
            Some(Sniffed::Tagged(tag))
        } else if text
            .strip_prefix('[')
            .unwrap_or(text)
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"'))
        {
            Some(Sniffed::Json)
        } else if nexis::is_export(text) {
            Some(Sniffed::Nexis)
        } else if options.table_flag().is_some() && !in_folder {
            Some(Sniffed::Delimited(Separator::TAB))
        } else {
            csv::separator_of_table(text, options).map(Sniffed::Delimited)
        }
    }

    fn is_page(&self) -> bool {
        self.named == Named::Page || page::opens(&self.text)
    }

    pub fn article(self) -> Result<Article, Problem> {
        if self.is_cut {
            return Err(Problem::TooLarge { what: "one article", limit: MAX_DOCUMENT });
        }
        let broken = self.damaged.then_some(self.encoding.name());
        if !self.is_page() {
            let separator = csv::separator_of_rows(&self.text, csv::SURE_ROWS).map(|mark| mark.replace('\t', "tab"));
            let document = Document { text: self.text.into_owned(), ..Document::default() };
            return Ok(Article { document, kind: FileKind::Text, broken, separator });
        }
        let Page { text, date, source, url } = Page::read(&self.text).map_err(|flaw| match flaw {
            Flaw::TooDeep => Problem::TooDeep { what: "HTML", limit: MAX_DEPTH },
            Flaw::TooLarge => Problem::TooMany { what: "elements and runs of text in a page", limit: MAX_NODES },
        })?;
        let document = Document { text, date, source, url, ..Document::default() };
        Ok(Article { document, kind: FileKind::Page, broken, separator: None })
    }
}

fn read_head(reader: impl Read, buffer: &mut Vec<u8>) -> Result<(), Problem> {
    buffer.clear();
    buffer.reserve(64 << 10);
    // Reading through `take` also spares the two system calls with which `File` would ask for its size.
    reader.take(MAX_DOCUMENT as u64 + 1).read_to_end(buffer)?;
    Ok(())
}

/// The charset in `<?xml encoding="…"?>`, `<meta charset="…">` or `<meta content="…; charset=…">`.
fn declared_charset(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = bytes[..bytes.len().min(PAGE_HEAD)].trim_ascii_start();
    memchr::memchr_iter(b'<', head).find_map(|at| {
        let key: &[u8] = match head.get(at + 1..at + 5)? {
            b"?xml" if at == 0 => b"encoding",
            name if name.eq_ignore_ascii_case(b"meta") => b"charset",
            _ => return None,
        };
        let tag = head[at + 1..].split(|byte| b"<>".contains(byte)).next()?.to_ascii_lowercase();
        let value = tag[memchr::memmem::find(&tag, key)? + key.len()..].trim_ascii_start().strip_prefix(b"=")?;
        let label = value.split(|byte| b"\"' ;/?".contains(byte)).find(|label| !label.is_empty())?;
        // What could be read this far as ASCII is not UTF-16, whatever it says.
        Some(Encoding::for_label_no_replacement(label)?.output_encoding())
    })
}

/// A tenth of the bytes of packed data are control codes that text has no use for.
///
/// NUL is no sign, since articles hold it, and nor is one code that is repeated as an ornament.
fn is_binary(start: &[u8]) -> bool {
    let is_control = |byte: u8| matches!(byte, 0x01..=0x06 | 0x0e..=0x19 | 0x1c..=0x1f);
    let controls = start.iter().map(|&byte| u16::from(is_control(byte))).sum::<u16>();
    let characters = || start.iter().filter(|&&byte| byte != 0 && !matches!(byte, 0x80..=0xbf)).count();
    let kinds =
        || start.iter().filter(|&&byte| is_control(byte)).fold(0_u32, |seen, byte| seen | 1 << byte).count_ones();
    controls > 2 && usize::from(controls) * 25 > characters() && kinds() > 2
}
