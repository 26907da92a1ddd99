//! How input files are read, and which inputs each option fits.

use encoding_rs::{Encoding, UTF_8};

use super::ReadError;
use crate::support::choice::choice;
use crate::support::message::Setting;

/// How input files are read.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// A WHATWG label such as `gbk`; UTF-8 if absent. A byte-order mark overrides it.
    pub encoding: Option<String>,
    /// A header name or a position from 1. Several, separated by commas, are joined.
    pub text_column: Option<String>,
    /// A header name or a position from 1.
    pub label_column: Option<String>,
    /// A header name or a position from 1.
    pub id_column: Option<String>,
    /// A header name or a position from 1.
    pub date_column: Option<String>,
    /// A header name or a position from 1.
    pub source_column: Option<String>,
    /// A header name or a position from 1.
    pub url_column: Option<String>,
    /// How to read dates that could be either way round.
    pub date_format: Option<DateFormat>,
    /// Columns to carry along as read, separated by commas, or `all`.
    pub keep_columns: Option<String>,
    /// Each line of a text file is an article.
    pub lines: bool,
    /// What stands between a table's cells.
    pub separator: Option<String>,
    /// A workbook's sheet; the one with text if absent.
    pub sheet: Option<String>,
    /// The table's first row is data.
    pub no_header: bool,
    /// Where labels come from.
    pub labels_from: LabelSource,
    /// The text is in these columns if the input has them and `text_column` names none. See `Model::text_columns`.
    pub preferred_text_columns: Vec<String>,
}

choice! {
    /// Where the documents' labels come from.
    #[derive(Default)]
    pub enum LabelSource {
        /// A label column, else folder names, else file names
        #[default]
        Auto,
        /// The folder that holds the file
        Folder,
        /// The first folder under the corpus
        TopFolder,
        /// The file's name without its number, as in sport_12.txt
        Name,
        /// No labels
        None,
    }
}

choice! {
    /// How to read a date such as 01/02/2024.
    pub enum DateFormat {
        /// 1 February
        DayFirst,
        /// 2 January
        MonthFirst,
    }
}

impl ReadOptions {
    pub(super) fn charset(&self) -> Result<&'static Encoding, ReadError> {
        let Some(label) = &self.encoding else {
            return Ok(UTF_8);
        };
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| ReadError::UnknownEncoding(label.clone()))
    }

    /// The first option in use that has a meaning only for tables.
    pub(super) fn table_flag(&self) -> Option<Setting> {
        let flags = [
            (Setting::TextColumn, self.text_column.is_some()),
            (Setting::LabelColumn, self.label_column.is_some()),
            (Setting::IdColumn, self.id_column.is_some()),
            (Setting::NoHeader, self.no_header),
        ];
        flags.into_iter().find(|&(_, used)| used).map(|(flag, _)| flag)
    }

    pub(super) fn check_json(&self) -> Result<(), ReadError> {
        if self.no_header { Err(ReadError::Inapplicable { setting: Setting::NoHeader, input: "JSON" }) } else { Ok(()) }
    }

    /// Refuses a source of labels that `input`, which is not a folder, cannot supply.
    pub(super) fn check_labels_from(&self, input: &'static str) -> Result<(), ReadError> {
        match self.labels_from {
            LabelSource::Auto | LabelSource::None => Ok(()),
            _ => Err(ReadError::Inapplicable { setting: Setting::LabelsFrom, input }),
        }
    }
}
