//! Files that are not plain text: gzip, which is unpacked, and containers, which are refused.

use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::Problem;
use super::error::{MAX_DOCUMENT, MAX_EXPANSION};

pub(super) const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

/// The problem with a file that is a container rather than text, going by its first bytes.
pub(super) fn container(start: &[u8], path: &Path) -> Option<Problem> {
    let zip = start.starts_with(b"PK\x03\x04");
    if start.starts_with(b"PAR1\x15") {
        Some(Problem::Parquet)
    } else if zip && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) {
        Some(Problem::Archive)
    } else {
        (zip || start.starts_with(b"\xd0\xcf\x11\xe0")).then_some(Problem::Workbook)
    }
}

/// Unpacks gzip, within the limit on expansion.
pub(super) struct Gunzip<R> {
    /// The `Take` never runs out; it is there to count the packed bytes.
    decoder: MultiGzDecoder<io::Take<R>>,
    unpacked: u64,
}

impl<R: Read> Gunzip<R> {
    pub fn new(packed: R) -> Self {
        Self { decoder: MultiGzDecoder::new(packed.take(u64::MAX)), unpacked: 0 }
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer)?;
        self.unpacked += count as u64;
        let packed = u64::MAX - self.decoder.get_ref().limit();
        if self.unpacked > (packed * MAX_EXPANSION).max(MAX_DOCUMENT as u64) {
            return Err(io::Error::other(Problem::Expansion));
        }
        Ok(count)
    }
}
