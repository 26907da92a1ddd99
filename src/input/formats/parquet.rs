//! Parquet.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use parquet::basic::{Compression, ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::reader::RowIter;
use parquet::record::{Field, Row};
use parquet::schema::types::{ColumnDescPtr, Type, TypePtr};

use super::contained::contained;
use super::{Chunk, Contents, FileKind, Format, held};
use crate::input::error::{MAX_COLUMNS, MAX_DOCUMENT, MAX_NESTING, Problem, ReadError};
use crate::input::names;
use crate::input::options::ReadOptions;
use crate::input::packed::{expansion_limit, size};
use crate::input::stream::{BATCH_BYTES, BATCH_ITEMS};

const FORMAT: &str = "Parquet";

struct Parquet {
    path: PathBuf,
    rows: RowIter<'static>,
    columns: Vec<TypePtr>,
    names: Arc<[String]>,
    /// Whether a column is binary, and so need not be UTF-8.
    has_bytes: bool,
    /// Bytes of text that the file may yet expand to.
    room: u64,
}

fn broken(cause: impl ToString) -> Problem {
    Problem::Broken { format: FORMAT, cause: cause.to_string() }
}

pub(super) fn open(path: &Path, options: &ReadOptions) -> Result<Contents, Problem> {
    contained(FORMAT, || {
        let reader = SerializedFileReader::new(File::open(path)?).map_err(broken)?;
        let (schema, room) = (reader.metadata().file_metadata().schema_descr_ptr(), expansion_limit(size(path)));
        let parts = reader.metadata().row_groups().iter().flat_map(|group| group.columns());
        if parts.clone().any(|part| matches!(part.compression(), Compression::BROTLI(_) | Compression::LZO)) {
            return Err(Problem::Codec);
        }
        let claimed = parts.map(|part| part.uncompressed_size().max(part.num_values() / 8).unsigned_abs());
        if claimed.fold(0, u64::saturating_add) > room {
            return Err(Problem::Expansion(FORMAT));
        } else if schema.columns().iter().any(|leaf| leaf.path().parts().len() > MAX_NESTING) {
            return Err(Problem::TooDeep { what: FORMAT, limit: MAX_NESTING });
        } else if schema.num_columns() > MAX_COLUMNS {
            return Err(Problem::TooWide);
        }
        // Embeddings would take most of the time. They stay among the names, so that positions hold.
        let is_wanted = |column: &&TypePtr| options.keep_columns.is_some() || !is_vector(column);
        let columns = schema.root_schema().get_fields().to_vec();
        let wanted =
            Type::group_type_builder(schema.name()).with_fields(columns.iter().filter(is_wanted).cloned().collect());
        let rows = RowIter::from_file_into(Box::new(reader)).project(Some(wanted.build().map_err(broken)?));
        let mut header = Vec::new();
        columns.iter().for_each(|column| add_names(column, column.name().to_owned(), &mut header));
        // Rows that all repeat one long text are small on disk, so few are decoded at a time.
        let rows = rows.map_err(broken)?.with_batch_size(BATCH_ITEMS);
        let is_binary = |leaf: &ColumnDescPtr| {
            leaf.physical_type() == Physical::BYTE_ARRAY && leaf.converted_type() == ConvertedType::NONE
        };
        let has_bytes = schema.columns().iter().any(is_binary);
        let parquet = Parquet { path: path.to_owned(), rows, columns, names: header.clone().into(), has_bytes, room };
        Ok(Contents::new(FileKind::Parquet, header, parquet))
    })
}

/// The fields of a column that is a struct.
fn fields_of(column: &Type) -> &[TypePtr] {
    let info = column.get_basic_info();
    let is_struct =
        column.is_group() && info.converted_type() == ConvertedType::NONE && info.repetition() != Repetition::REPEATED;
    if is_struct { column.get_fields() } else { &[] }
}

/// Whether a column is a list of floating-point numbers.
fn is_vector(column: &Type) -> bool {
    let leaf = std::iter::successors(Some(column), |outer| {
        outer.is_group().then(|| outer.get_fields().first().map(Arc::as_ref))?
    })
    .last();
    column.get_basic_info().converted_type() == ConvertedType::LIST
        && leaf.is_some_and(|leaf| {
            leaf.is_primitive() && matches!(leaf.get_physical_type(), Physical::FLOAT | Physical::DOUBLE)
        })
        && column
            .get_fields()
            .iter()
            .all(|list| list.is_primitive() || list.get_fields().iter().all(|item| item.is_primitive()))
        && names::role(column.name()).is_none()
}

/// A struct's fields follow it under dotted names, as those of a JSON object do.
fn add_names(column: &Type, name: String, names: &mut Vec<String>) {
    names.push(name.clone());
    fields_of(column).iter().for_each(|field| add_names(field, format!("{name}.{}", field.name()), names));
}

/// Adds the cells that `add_names` named.
fn add_cells(columns: &[TypePtr], row: Option<Row>, cells: &mut Vec<String>) {
    let mut values = row.map(Row::into_columns).unwrap_or_default().into_iter().peekable();
    for column in columns {
        match (
            values.next_if(|(name, _)| name == column.name()).map_or(Field::Null, |(_, value)| value),
            fields_of(column),
        ) {
            (Field::Str(text), []) => cells.push(text),
            (Field::Bytes(id), []) if column.get_basic_info().logical_type_ref() == Some(&LogicalType::Uuid) => {
                cells.push(uuid(id.data()));
            }
            (value, []) => cells.push(time_of(&value, column).unwrap_or_else(|| text_of(&value))),
            (value, fields) => {
                cells.push(text_of(&value));
                add_cells(fields, if let Field::Group(inner) = value { Some(inner) } else { None }, cells);
            }
        }
    }
}

fn text_of(value: &Field) -> String {
    let joined = |parts: &mut dyn Iterator<Item = &Field>| {
        let parts: Vec<_> = parts.map(text_of).filter(|part| !part.is_empty()).collect();
        // Paragraphs go on lines, and tags between commas.
        parts.join(if parts.iter().any(|part| part.len() > 40) { "\n" } else { ", " })
    };
    match value {
        Field::Null => String::new(),
        Field::Str(text) => text.clone(),
        Field::Bytes(bytes) => {
            // Binary cells hold text with a bad byte or two, or else pictures and the like.
            let bad: usize = bytes.data().utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
            if bad * 10 <= bytes.len() { String::from_utf8_lossy(bytes.data()).into_owned() } else { String::new() }
        }
        Field::Float(number) if !number.is_nan() => number.to_string(),
        Field::Double(number) if !number.is_nan() => number.to_string(),
        Field::Float(_) | Field::Double(_) => String::new(),
        Field::Group(row) => joined(&mut row.get_column_iter().map(|(_, value)| value)),
        Field::ListInternal(list) => joined(&mut list.elements().iter()),
        Field::MapInternal(map) => joined(&mut map.entries().iter().map(|(_, value)| value)),
        other => other.to_string(),
    }
}

fn uuid(bytes: &[u8]) -> String {
    let pair = |(at, byte): (usize, &u8)| format!("{}{byte:02x}", if matches!(at, 4 | 6 | 8 | 10) { "-" } else { "" });
    bytes.iter().enumerate().map(pair).collect()
}

/// A date or a timestamp in ISO 8601.
fn time_of(value: &Field, column: &Type) -> Option<String> {
    let clock = match column.get_basic_info().logical_type_ref() {
        Some(LogicalType::Timestamp(clock)) => Some(clock),
        _ => None,
    };
    let seconds = match *value {
        Field::Date(days) => i64::from(days) * 86_400,
        Field::TimestampMillis(count) => count.div_euclid(1_000),
        Field::TimestampMicros(count) => count.div_euclid(1_000_000),
        Field::Long(count) => count.div_euclid(match clock?.unit {
            TimeUnit::MILLIS => 1_000,
            TimeUnit::MICROS => 1_000_000,
            TimeUnit::NANOS => 1_000_000_000,
        }),
        _ => return None,
    };
    let Ok(time) = Timestamp::from_second(seconds).map(|time| time.to_string()) else {
        return Some(seconds.to_string());
    };
    // A data frame with no zone stores a day as its midnight.
    let is_utc = clock.is_some_and(|clock| clock.is_adjusted_to_u_t_c);
    Some(if is_utc { time } else { time.trim_end_matches('Z').trim_end_matches("T00:00:00").to_owned() })
}

impl Format for Parquet {
    fn next_chunk(&mut self) -> Result<Option<Chunk>, ReadError> {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        let read = || {
            while rows.len() < BATCH_ITEMS
                && bytes < BATCH_BYTES
                && let Some(row) = self.rows.next()
            {
                let cells = rows.push_mut(Vec::with_capacity(self.names.len()));
                add_cells(&self.columns, Some(row.map_err(broken)?), cells);
                let length = cells.iter().map(String::len).sum::<usize>() + size_of::<String>();
                if length > MAX_DOCUMENT {
                    return Err(Problem::TooLarge { what: "one row", limit: MAX_DOCUMENT });
                }
                self.room = self.room.checked_sub(length as u64).ok_or(Problem::Expansion(FORMAT))?;
                bytes += length;
            }
            Ok(())
        };
        contained(FORMAT, read).map_err(|problem| problem.of(&self.path))?;
        Ok(held::chunk(&self.names, rows, self.has_bytes))
    }
}
