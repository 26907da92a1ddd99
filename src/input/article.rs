//! One file as one article.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;

use super::earlier::is_own_output;
use super::error::MAX_DOCUMENT;
use super::folder::Entry;
use super::labels::LabelRule;
use super::packed::{GZIP_MAGIC, Gunzip, container};
use super::tally::Tally;
use super::{Document, Problem};

/// Bytes at the start of a file that decide whether it is an article.
const PROBE: usize = 1024;

/// What the article files of one corpus have in common.
pub(super) struct Articles {
    pub encoding: &'static Encoding,
    pub labels: LabelRule,
}

impl Articles {
    /// The file's document, or none with the reason entered in `tally`.
    pub fn load(&self, Entry { id, path }: Entry, buffer: &mut Vec<u8>, tally: &mut Tally) -> Option<Document> {
        match self.read(&path, buffer) {
            Ok((text, damaged)) => tally.admit(
                Document { label: self.labels.label(&id), id, text, ..Document::default() },
                damaged,
                self.encoding,
            ),
            Err(problem) => {
                tally.skip(id, problem);
                None
            }
        }
    }

    /// The file's text, and whether it had bad bytes.
    pub fn read(&self, path: &Path, buffer: &mut Vec<u8>) -> Result<(String, bool), Problem> {
        read_whole(File::open(path)?, buffer)?;
        if buffer.starts_with(GZIP_MAGIC) {
            read_whole(Gunzip::new(&std::mem::take(buffer)[..]), buffer)?;
        }
        if container(buffer, path).is_some() || buffer.starts_with(b"%PDF-") || buffer.starts_with(b"\x89PNG") {
            return Err(Problem::NotText);
        }
        let (text, _, damaged) = self.encoding.decode(buffer);
        let start = &text.as_bytes()[..text.len().min(PROBE)];
        if is_own_output(buffer) {
            Err(Problem::OwnOutput)
        } else if is_binary(start) {
            Err(Problem::NotText)
        } else if text.chars().all(|c| c.is_whitespace() || c == '\0') {
            Err(Problem::Empty)
        } else {
            Ok((text.into_owned(), damaged))
        }
    }
}

fn read_whole(reader: impl Read, buffer: &mut Vec<u8>) -> Result<(), Problem> {
    buffer.clear();
    buffer.reserve(64 << 10);
    // Reading through `take` also spares the two system calls with which `File` would ask for its size.
    reader.take(MAX_DOCUMENT as u64 + 1).read_to_end(buffer)?;
    if buffer.len() > MAX_DOCUMENT {
        Err(Problem::TooLarge { what: "one article", limit: MAX_DOCUMENT })
    } else {
        Ok(())
    }
}

/// A tenth of the bytes of packed data are control codes that text has no use for.
///
/// NUL is no sign, since articles hold it, and nor is one code that is repeated as an ornament.
fn is_binary(start: &[u8]) -> bool {
    let is_control = |byte| matches!(byte, 0x01..=0x06 | 0x0e..=0x19 | 0x1c..=0x1f);
    let count = |test: fn(u8) -> bool| start.iter().map(|&byte| u16::from(test(byte))).sum::<u16>();
    let kinds =
        || start.iter().filter(|&&byte| is_control(byte)).fold(0_u32, |seen, byte| seen | 1 << byte).count_ones();
    count(is_control) * 25 > count(|byte| byte != 0 && !matches!(byte, 0x80..=0xbf)) && kinds() > 2
}
