//! Matrix Market files of counts.

use std::path::Path;

use encoding_rs::UTF_8;
use memchr::{memchr2_iter, memrchr2};
use rayon::slice::ParallelSliceMut;
use sprs::CsMatI;

use super::error::{MAX_ENTRIES, MAX_SPARE_COLUMNS, MAX_SPARE_ROWS, Problem, ReadError, excerpt};
use super::ordered;
use super::stream::{Frame, Stream, count_line_ends};
use crate::support::memory;

/// A row and a column, from 0, and a value.
type Entry = (u32, u32, f32);

struct Shape {
    rows: u32,
    columns: u32,
    entries: u64,
    /// Every value is listed, column by column, with no positions.
    dense: bool,
    /// Only positions are listed, and each counts 1.
    pattern: bool,
    /// Only one triangle is listed.
    symmetric: bool,
}

/// Reads a Matrix Market file of counts, with repeated entries summed and zeros dropped.
pub fn read_matrix(path: &Path) -> Result<CsMatI<f32, u32, usize>, ReadError> {
    let mut input = Stream::open(path, UTF_8)?;
    let shape = Shape::read(&mut input)?;
    let miscount = |found| Problem::MatrixCount { claimed: shape.entries, found }.of(path);
    let whole_lines = |bytes: &[u8], at_end| {
        let length = memrchr2(b'\n', b'\r', bytes).map(|end| end + 1);
        Ok(length.map_or_else(|| Frame::line(bytes, at_end), Frame::Record))
    };
    // Memory follows what the file holds, never what its header claims.
    let (mut entries, mut found) = (Vec::new(), 0);
    let first_row = |column| if shape.symmetric { column } else { 0 };
    let mut cells = (0..shape.columns).flat_map(|column| (first_row(column)..shape.rows).map(move |row| (row, column)));
    ordered::map(
        || Ok(input.next_record(true, whole_lines)?.map(|(line, block)| (line, block.to_vec()))),
        |(line, block)| shape.parse(&block).map_err(|(below, problem)| problem.at(path, line + below)),
        |mut block| {
            found += block.len() as u64;
            if found > shape.entries {
                return Err(miscount(found));
            }
            if shape.dense {
                block.iter_mut().zip(&mut cells).for_each(|(entry, cell)| (entry.0, entry.1) = cell);
            }
            block.retain(|entry| entry.2 != 0.0);
            if shape.symmetric {
                let off_diagonal = block.iter().filter(|entry| entry.0 != entry.1);
                block.append(&mut off_diagonal.map(|entry| (entry.1, entry.0, entry.2)).collect());
            }
            memory::extend(&mut entries, block).map_err(|cause| Problem::Memory(cause).of(path))
        },
    )?;
    if found < shape.entries {
        return Err(miscount(found));
    }
    shape.assemble(entries).map_err(|problem| problem.of(path))
}

impl Shape {
    fn read(input: &mut Stream) -> Result<Self, ReadError> {
        let path = input.path.clone();
        let mut next_line = || -> Result<_, ReadError> {
            let found = input.next_record(true, |bytes, at_end| Ok(Frame::line(bytes, at_end)))?;
            Ok(found.map(|(line, text)| (line, String::from_utf8_lossy(text).trim().to_owned())))
        };
        let (mut line, banner) = next_line()?.ok_or_else(|| Problem::Empty.of(&path))?;
        let lower = banner.to_ascii_lowercase();
        let [
            "%%matrixmarket",
            "matrix",
            layout @ ("coordinate" | "array"),
            field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
            symmetry @ ("general" | "symmetric"),
        ] = lower.split_whitespace().take(6).collect::<Vec<_>>()[..]
        else {
            return Err(Problem::MatrixBanner(excerpt(banner.as_bytes())).at(&path, line));
        };
        let (dense, symmetric) = (layout == "array", symmetry == "symmetric");

        let mut size = "%".to_owned();
        while size.starts_with('%') {
            (line, size) = next_line()?.unwrap_or((line, String::new()));
        }
        let numbers: Option<Vec<u64>> = size.split_whitespace().take(4).map(|number| number.parse().ok()).collect();
        let (rows, columns, entries) = match (numbers.as_deref(), dense, symmetric) {
            (Some(&[rows, columns, entries]), false, _) if !symmetric || rows == columns => (rows, columns, entries),
            (Some(&[rows, columns]), true, false) => (rows, columns, rows.saturating_mul(columns)),
            (Some(&[rows, columns]), true, true) if rows == columns => {
                (rows, rows, rows.saturating_mul(rows).saturating_add(rows) / 2)
            }
            _ => return Err(Problem::MatrixSize(excerpt(size.as_bytes())).at(&path, line)),
        };
        if entries > MAX_ENTRIES || rows > entries + MAX_SPARE_ROWS || columns > entries + MAX_SPARE_COLUMNS {
            return Err(Problem::MatrixTooLarge { rows, columns, entries }.at(&path, line));
        }
        Ok(Self {
            rows: rows as u32,
            columns: columns as u32,
            entries,
            dense,
            pattern: field == "pattern" && !dense,
            symmetric,
        })
    }

    /// The entries on some whole lines. An error comes with the number of line ends before it.
    fn parse(&self, block: &[u8]) -> Result<Vec<Entry>, (u64, Problem)> {
        let (mut entries, mut start) = (Vec::with_capacity(block.len() / 8), 0);
        for end in memchr2_iter(b'\n', b'\r', block).chain([block.len()]) {
            let line = block[start..end].trim_ascii();
            if !line.is_empty() && line[0] != b'%' {
                entries.push(self.entry(line).ok_or_else(|| {
                    let problem = Problem::MatrixEntry { entry: excerpt(line), rows: self.rows, columns: self.columns };
                    (count_line_ends(&block[..start]), problem)
                })?);
            }
            start = end + 1;
        }
        Ok(entries)
    }

    fn entry(&self, mut line: &[u8]) -> Option<Entry> {
        let mut index = |count: u32| take_whole(&mut line)?.checked_sub(1).filter(|&index| index < count);
        let (row, column) = if self.dense { (0, 0) } else { (index(self.rows)?, index(self.columns)?) };
        let value = match take_whole(&mut { line }) {
            _ if self.pattern => line.is_empty().then_some(1.0)?,
            Some(count) if line.iter().all(u8::is_ascii_digit) => count as f32,
            _ => str::from_utf8(line).ok()?.parse().ok()?,
        };
        (value >= 0.0 && value.is_finite()).then_some((row, column, value))
    }

    fn assemble(&self, mut entries: Vec<Entry>) -> Result<CsMatI<f32, u32, usize>, Problem> {
        let position = |entry: &Entry| u64::from(entry.0) << 32 | u64::from(entry.1);
        if !entries.is_sorted_by_key(position) {
            // A stable sort, so that repeats are summed in the file's order on any number of threads.
            entries.par_sort_by_key(position);
        }
        let mut starts = vec![0; self.rows as usize + 1];
        let (mut indices, mut values) = (Vec::with_capacity(entries.len()), Vec::with_capacity(entries.len()));
        for repeats in entries.chunk_by(|a, b| position(a) == position(b)) {
            let (row, column, _) = repeats[0];
            let sum = repeats.iter().map(|entry| f64::from(entry.2)).sum::<f64>() as f32;
            if sum.is_infinite() {
                return Err(Problem::MatrixOverflow { row: row + 1, column: column + 1 });
            }
            starts[row as usize + 1] += 1;
            indices.push(column);
            values.push(sum);
        }
        (1..starts.len()).for_each(|row| starts[row] += starts[row - 1]);
        Ok(CsMatI::new((self.rows as usize, self.columns as usize), starts, indices, values))
    }
}

/// Takes a whole number, and the white space after it, off the front of a line.
fn take_whole(line: &mut &[u8]) -> Option<u32> {
    let (mut number, mut digits) = (0_u32, 0);
    for &byte in line.iter().take_while(|byte| !byte.is_ascii_whitespace()) {
        number = number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?)?;
        digits += 1;
    }
    *line = line[digits..].trim_ascii_start();
    (digits > 0).then_some(number)
}
