//! What a file's name suggests that it is, and what it turns out to be.

use crate::input::delimited::Separator;
use crate::input::error::Problem;
use crate::support::message::Setting;

/// What a file's extension says.
#[derive(Clone, Copy, PartialEq)]
pub enum Named {
    /// Any other file: its first lines show whether it holds one article or many.
    Text,
    Page,
    Delimited(Separator),
    Json,
    JsonLines,
    Workbook,
    Parquet,
}

impl Named {
    /// Looks past `.gz`. An error is the reason why such a file cannot hold articles.
    pub fn of(name: &str) -> Result<Self, Problem> {
        let mut parts = name.rsplit('.').skip_while(|part| part.eq_ignore_ascii_case("gz"));
        let (Some(extension), Some(_)) = (parts.next().filter(|&last| last != "txt"), parts.next()) else {
            return Ok(Self::Text);
        };
        Ok(match &*extension.to_ascii_lowercase() {
            "html" | "htm" | "xhtml" | "shtml" => Self::Page,
            "csv" => Self::Delimited(Separator::COMMA),
            "tsv" | "tab" => Self::Delimited(Separator::TAB),
            "jsonl" | "ndjson" => Self::JsonLines,
            "json" => Self::Json,
            "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" => Self::Workbook,
            "parquet" | "pq" => Self::Parquet,
            "zip" | "tar" | "tgz" | "7z" | "rar" | "bz2" | "xz" | "zst" => return Err(Problem::Archive),
            "pdf" | "doc" | "docx" | "odt" | "rtf" => return Err(Problem::OfficeDocument),
            "png" | "jpg" | "jpeg" | "gif" | "webp" | "svg" | "ico" | "bmp" | "mp3" | "mp4" | "woff" | "woff2"
            | "ttf" | "css" | "js" | "py" | "ipynb" | "sh" | "toml" | "ini" | "db" | "mtx" | "safetensors" | "npy"
            | "pkl" | "opml" => return Err(Problem::NotText),
            _ => Self::Text,
        })
    }

    pub fn is_table(self) -> bool {
        !matches!(self, Self::Text | Self::Page)
    }
}

/// What a file was read as.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Text,
    Page,
    Lines,
    Delimited,
    Json,
    #[cfg_attr(not(feature = "workbooks"), allow(dead_code))]
    Workbook,
    #[cfg_attr(not(feature = "parquet"), allow(dead_code))]
    Parquet,
    Feed,
    Nexis,
    Tagged,
}

impl FileKind {
    pub fn is_table(self) -> bool {
        matches!(self, Self::Delimited | Self::Json | Self::Workbook | Self::Parquet)
    }

    /// Whether its writer named the columns, so that the report says which were used.
    pub fn has_columns(self) -> bool {
        self.is_table() || self == Self::Tagged
    }

    /// Whether nothing but its content marks the first row as a header.
    pub fn guesses_header(self) -> bool {
        matches!(self, Self::Delimited | Self::Workbook)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "a text file",
            Self::Page => "a saved page",
            Self::Lines => "a file of lines",
            Self::Delimited => "a delimited table",
            Self::Json => "a JSON file",
            Self::Workbook => "a workbook",
            Self::Parquet => "a Parquet file",
            Self::Feed => "a feed",
            Self::Nexis => "a Nexis export",
            Self::Tagged => "a file of tagged records",
        }
    }

    /// Such as "1 feed" or "2 files of lines".
    pub fn count(self, files: usize) -> String {
        let (name, plural) = (&self.name()["a ".len()..], if files == 1 { "" } else { "s" });
        let (noun, rest) = name.split_at(name.find(" of ").unwrap_or(name.len()));
        format!("{files} {noun}{plural}{rest}")
    }

    pub(super) fn meaningless_settings(self) -> &'static [Setting] {
        use Setting::{Lines, NoHeader, Separator, Sheet};
        match self {
            Self::Lines => &[Sheet, NoHeader],
            Self::Delimited => &[Sheet],
            Self::Workbook => &[Lines, Separator],
            _ => &[Lines, Separator, Sheet, NoHeader],
        }
    }
}
