//! Files that are not plain text: gzip, which is unpacked, and containers.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::GzDecoder;

use super::error::{MAX_DOCUMENT, MAX_EXPANSION, Problem};

pub(super) const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
pub(super) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// The container of Microsoft's older office files.
pub(super) const COMPOUND_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
pub(super) const PARQUET_MAGIC: &[u8] = b"PAR1\x15";

pub(super) fn is_container(start: &[u8]) -> bool {
    [ZIP_MAGIC, COMPOUND_MAGIC, PARQUET_MAGIC].iter().any(|magic| start.starts_with(magic))
}

/// The bytes of a file as it lies on disk; 0 if it cannot be asked.
pub(super) fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

/// The most bytes that a packed file of this size may expand to.
pub(super) fn expansion_limit(packed: u64) -> u64 {
    packed.saturating_mul(MAX_EXPANSION).max(MAX_DOCUMENT as u64)
}

/// Unpacks gzip, within the limit on expansion. As gzip itself does, it reads joined files and passes over zeros.
pub(super) struct Gunzip<R> {
    /// Absent at the end. The `Take` never runs out; it is there to count the packed bytes.
    member: Option<GzDecoder<BufReader<io::Take<R>>>>,
    unpacked: u64,
}

impl<R: Read> Gunzip<R> {
    pub fn new(packed: R) -> Self {
        Self { member: Some(GzDecoder::new(BufReader::with_capacity(32 << 10, packed.take(u64::MAX)))), unpacked: 0 }
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = self.member.as_mut().filter(|_| !buffer.is_empty()) {
            let count = member.read(buffer)?;
            self.unpacked += count as u64;
            let rest = member.get_mut();
            if self.unpacked > expansion_limit(u64::MAX - rest.get_ref().limit()) {
                return Err(io::Error::other(Problem::Expansion("gzip")));
            } else if count > 0 {
                return Ok(count);
            }
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            let has_more = !rest.buffer().is_empty();
            self.member = self.member.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}
