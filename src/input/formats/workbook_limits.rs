//! What a workbook would expand to, found out before it is read.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use quick_xml::events::Event;
use zip::ZipArchive;

use crate::input::error::{MAX_CELLS, Problem, ensure_memory};
use crate::input::packed::{expansion_limit, size};

pub(super) fn broken(cause: impl ToString) -> Problem {
    Problem::Broken { format: "workbook", cause: cause.to_string() }
}

pub(super) fn too_many_cells() -> Problem {
    Problem::TooMany { what: "cells in an xls or ods workbook", limit: MAX_CELLS }
}

/// The bytes that a workbook has expanded to, and may.
pub(super) struct Budget {
    spent: u64,
    limit: u64,
}

impl Budget {
    pub fn of(path: &Path) -> Self {
        Self { spent: 0, limit: expansion_limit(size(path)) }
    }

    pub fn spend(&mut self, bytes: usize) -> Result<(), Problem> {
        self.spent = self.spent.saturating_add(bytes as u64);
        // The library keeps a copy of the text.
        if self.spent > self.limit { Err(Problem::Expansion("a workbook")) } else { ensure_memory(2 * self.spent) }
    }
}

pub(super) enum Packing {
    Xlsx,
    Xlsb,
    Ods,
}

/// Which kind of workbook a zip archive is, if it stays within the limits.
pub(super) fn inspect(path: &Path) -> Result<Packing, Problem> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(broken)?;
    let (mut packing, mut budget) = (Packing::Xlsx, Budget::of(path));
    for at in 0..archive.len() {
        let part = archive.by_index(at).map_err(broken)?;
        let (name, claimed) = (part.name().map_err(broken)?.into_owned(), part.size());
        budget.spend(claimed.try_into().unwrap_or(usize::MAX))?;
        // The size is only a claim, so the part is unpacked to see.
        let mut part = BufReader::with_capacity(64 << 10, part.take(claimed + 1));
        match &*name {
            "content.xml" => (packing, ()) = (Packing::Ods, check_repeats(&mut part, Budget::of(path))?),
            "xl/workbook.bin" => packing = Packing::Xlsb,
            _ => {}
        }
        io::copy(&mut part, &mut io::sink()).map_err(broken)?;
        if part.get_ref().limit() == 0 {
            return Err(broken(format!("{name} is larger than it claims")));
        }
    }
    Ok(packing)
}

/// An ods file can say in a few bytes that a row or a cell repeats a million times.
fn check_repeats(content: impl BufRead, mut budget: Budget) -> Result<(), Problem> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    // Rows and columns so far, up to the last filled cell, and how often the current ones repeat.
    let (mut passed, mut filled, mut repeats, mut in_earlier_sheets) =
        ([0_usize; 2], [0_usize; 2], [1_usize; 2], 0_usize);
    loop {
        buffer.clear();
        let mut spend = |bytes: usize| budget.spend(bytes.saturating_mul(repeats[0]).saturating_mul(repeats[1]));
        let tag = match reader.read_event_into(&mut buffer).map_err(broken)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(()),
            event @ (Event::Text(_) | Event::CData(_) | Event::GeneralRef(_)) => {
                spend(event.trim().len())?;
                continue;
            }
            Event::End(tag) if tag.name().0 == "table:table-row" => {
                repeats = [1; 2];
                continue;
            }
            _ => continue,
        };
        let number = |name| tag.try_get_attribute(name).ok().flatten().and_then(|count| count.value.parse().ok());
        match tag.name().0 {
            "text:s" => spend(number("text:c").unwrap_or(1))?,
            "table:table" => {
                (in_earlier_sheets, passed, filled) = (in_earlier_sheets + filled[0] * filled[1], [0; 2], [0; 2])
            }
            "table:table-row" => {
                repeats = [number("table:number-rows-repeated").unwrap_or(1), 1];
                passed = [passed[0].saturating_add(repeats[0]), 0];
            }
            "table:table-cell" | "table:covered-table-cell" => {
                repeats[1] = number("table:number-columns-repeated").unwrap_or(1);
                passed[1] = passed[1].saturating_add(repeats[1]);
                if ["office:", "table:formula"].iter().any(|name| tag.attributes_raw().contains(name)) {
                    filled = [passed[0], filled[1].max(passed[1])];
                    if filled[0].saturating_mul(filled[1]) > MAX_CELLS - in_earlier_sheets {
                        return Err(too_many_cells());
                    }
                    budget.spend(tag.len().saturating_mul(repeats[0]).saturating_mul(repeats[1]))?;
                }
            }
            _ => {}
        }
    }
}
