//! Workbooks: xlsx, xlsb, xls and ods.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions, Xlsb, Xlsx};

use super::contained::contained;
use super::workbook_limits::{Budget, Packing, broken, inspect, too_many_cells};
use super::{Contents, FileKind, held};
use crate::input::delimited::SampleRow;
use crate::input::error::{MAX_CELLS, Problem, list};
use crate::input::header::{self, SAMPLE_ROWS};
use crate::input::options::ReadOptions;
use crate::input::packed::{COMPOUND_MAGIC, ZIP_MAGIC};
use crate::input::prose::{PROSE, words};
use crate::support::message::message;

type Workbook = Sheets<BufReader<File>>;

pub(super) fn open(path: &Path, magic: &[u8], options: &ReadOptions) -> Result<Contents, Problem> {
    let mut sheets = contained("workbook", || read_sheets(path, magic, options))?;
    let is_one_of_several = sheets.len() > 1;
    sheets.retain(|sheet| !sheet.names.is_empty());
    sheets.sort_by_key(|sheet| std::cmp::Reverse(sheet.text));
    let (sheet, others) = sheets.split_first_mut().ok_or(Problem::Empty)?;
    // A sheet of notes has some text too, but far less, and under other names.
    let is_rival = |other: &&Sheet| other.text * 10 > sheet.text || (other.text > 0 && other.names == sheet.names);
    let rivals: Vec<_> = others.iter().filter(is_rival).map(|rival| rival.name.clone()).collect();
    if !rivals.is_empty() {
        return Err(Problem::SeveralSheets([vec![sheet.name.clone()], rivals].concat()));
    }
    let chosen =
        is_one_of_several.then(|| message!("Rows from the sheet " (list(std::slice::from_ref(&sheet.name))) "."));
    let notes = chosen.into_iter().chain(header::note_on_titles(sheet.rows_above)).collect();
    let (names, rows) = (std::mem::take(&mut sheet.names), std::mem::take(&mut sheet.rows));
    Ok(Contents { notes, ..held::contents(FileKind::Workbook, names, rows, false) })
}

/// The sheet that the options name, or all that are shown.
fn read_sheets(path: &Path, magic: &[u8], options: &ReadOptions) -> Result<Vec<Sheet>, Problem> {
    let (file, mut budget) = (BufReader::new(File::open(path)?), Budget::of(path));
    let mut workbook = if magic.starts_with(COMPOUND_MAGIC) {
        let mut limits = XlsOptions::default();
        limits.max_cells = MAX_CELLS;
        Sheets::Xls(Xls::new_with_options(file, limits).map_err(|error| match error {
            XlsError::CellLimitExceeded { .. } => too_many_cells(),
            error => broken(error),
        })?)
    } else if magic.starts_with(ZIP_MAGIC) {
        match inspect(path)? {
            Packing::Xlsx => Sheets::Xlsx(Xlsx::new(file).map_err(broken)?),
            Packing::Xlsb => Sheets::Xlsb(Xlsb::new(file).map_err(broken)?),
            Packing::Ods => Sheets::Ods(Ods::new(file).map_err(broken)?),
        }
    } else {
        return Err(broken("it is neither xlsx, xls nor ods"));
    };
    let all: Vec<_> = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet).collect();
    let mut names: Vec<_> = all.iter().map(|sheet| sheet.name.clone()).collect();
    if let Some(wanted) = &options.sheet {
        let named = names.iter().position(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let at = named.or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < names.len()));
        let at = at.ok_or_else(|| Problem::NoSuchSheet { name: wanted.clone(), sheets: names.clone() })?;
        names = vec![names.swap_remove(at)];
    } else {
        names =
            all.iter().filter(|sheet| sheet.visible == SheetVisible::Visible).map(|sheet| sheet.name.clone()).collect();
    }
    let read = |name: String| Ok(Sheet::new(read_rows(&mut workbook, &name, &mut budget)?, name, options));
    names.into_iter().map(read).collect()
}

/// The rows that hold something, each up to its last filled cell.
fn read_rows(workbook: &mut Workbook, sheet: &str, budget: &mut Budget) -> Result<Vec<Vec<String>>, Problem> {
    let (mut rows, mut last) = (Vec::<Vec<String>>::new(), None);
    let mut put = |(row, column): (u32, u32), value: Data| {
        let (text, column) = (text_of(value), column as usize);
        if !text.trim().is_empty() {
            if last.replace(row) != Some(row) {
                rows.push(Vec::new());
            }
            let cells = rows.last_mut().expect("a row was begun");
            budget.spend(text.len() + (column + 1).saturating_sub(cells.len()) * size_of::<String>())?;
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
        Ok::<(), Problem>(())
    };
    // Cell by cell where that can be done, since a range takes room for every blank between its corners.
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(sheet).map_err(broken)?;
            while let Some(cell) = cells.next_cell().map_err(broken)? {
                put(cell.get_position(), cell.get_value().clone().into())?;
            }
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(sheet).map_err(broken)?;
            while let Some(cell) = cells.next_cell().map_err(broken)? {
                put(cell.get_position(), cell.get_value().clone().into())?;
            }
        }
        _ => {
            let range = workbook.worksheet_range(sheet).map_err(broken)?;
            let left = range.start().map_or(0, |(_, column)| column);
            range
                .used_cells()
                .try_for_each(|(row, column, value)| put((row as u32, left + column as u32), value.clone()))?;
        }
    }
    Ok(rows)
}

fn text_of(value: Data) -> String {
    match value {
        Data::String(text) => text,
        Data::DateTime(time) if time.is_datetime() && time.as_f64() >= 1.0 => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            text_of(Data::DateTimeIso(format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")))
        }
        // A workbook stores a day as its midnight.
        Data::DateTimeIso(time) => time.trim_end_matches("T00:00:00").to_owned(),
        Data::Error(_) => String::new(),
        other => other.to_string(),
    }
}

struct Sheet {
    name: String,
    names: Vec<String>,
    rows: Vec<Vec<String>>,
    rows_above: usize,
    /// About how many words of prose it has.
    text: usize,
}

impl Sheet {
    fn new(mut rows: Vec<Vec<String>>, name: String, options: &ReadOptions) -> Self {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let sampled = |row: &Vec<String>| {
            let cells = row.iter().map(|cell| cell.trim().to_owned()).chain(std::iter::repeat(String::new()));
            SampleRow { offset: 0, end: 0, cells: cells.take(width).collect() }
        };
        let sample: Vec<_> = rows.iter().take(SAMPLE_ROWS).map(sampled).collect();
        let is_one_column = sample.iter().filter(|row| row.filled() == 1).count() * 2 > sample.len();
        let shaped = || if is_one_column { 0 } else { header::by_shape(&sample, false) };
        let rows_above = header::by_names(&sample, options).map_or_else(shaped, |(index, _)| index);
        let names =
            sample.get(rows_above).map(|first| header::column_names(first, options.no_header)).unwrap_or_default();
        rows.drain(..rows.len().min(rows_above + usize::from(!options.no_header)));
        let first = &rows[..rows.len().min(SAMPLE_ROWS)];
        let prose: usize = first.iter().flatten().map(|cell| words(cell)).filter(|&count| count >= PROSE).sum();
        Self { text: prose * rows.len() / first.len().max(1), name, names, rows, rows_above }
    }
}
