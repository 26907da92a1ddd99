//! How input files are read, and which inputs each option fits.

use encoding_rs::{Encoding, UTF_8};

use super::delimited::Separator;
use super::error::ReadError;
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
        /// 24/01/02 is 2 January 2024
        YearFirst,
    }
}

impl ReadOptions {
    pub(super) fn charset(&self) -> Result<&'static Encoding, ReadError> {
        let Some(label) = &self.encoding else {
            return Ok(UTF_8);
        };
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| ReadError::UnknownEncoding(label.clone()))
    }

    pub(super) fn cell_separator(&self) -> Option<Separator> {
        Separator::named(self.separator.as_ref()?)
    }

    /// Refuses options that are wrong whatever the input is.
    pub(super) fn check(&self) -> Result<(), ReadError> {
        self.charset()?;
        let (setting, input) = if self.label_column.is_some() && self.labels_from != LabelSource::Auto {
            (Setting::LabelsFrom, "a table whose label column is named")
        } else if self.separator.is_some() && self.cell_separator().is_none() {
            (Setting::Separator, "any table if it is empty, over 15 bytes, or holds a quote or a line end")
        } else if self.separator.is_some() && self.lines {
            (Setting::Separator, "lines that are read whole")
        } else {
            return Ok(());
        };
        Err(ReadError::Inapplicable { setting, input })
    }

    /// The columns that are named for a role other than the text.
    pub(super) fn given_columns(&self) -> impl Iterator<Item = (Setting, &str)> {
        let columns = [
            (Setting::LabelColumn, &self.label_column),
            (Setting::IdColumn, &self.id_column),
            (Setting::DateColumn, &self.date_column),
            (Setting::SourceColumn, &self.source_column),
            (Setting::UrlColumn, &self.url_column),
        ];
        columns.into_iter().filter_map(|(setting, name)| Some((setting, name.as_deref()?)))
    }

    pub(super) fn forget_columns(&mut self, unwanted: impl Fn(&str) -> bool) {
        let Self { text_column, label_column, id_column, date_column, source_column, url_column, .. } = self;
        for name in [text_column, label_column, id_column, date_column, source_column, url_column] {
            name.take_if(|name| unwanted(name));
        }
    }

    pub(super) fn keeps_all(&self) -> bool {
        self.keep_columns.as_ref().is_some_and(|names| names.trim().eq_ignore_ascii_case("all"))
    }

    /// The first option in use that has a meaning only for tables.
    pub(super) fn table_flag(&self) -> Option<Setting> {
        let others = [
            (Setting::NoHeader, self.no_header),
            (Setting::Separator, self.separator.is_some()),
            (Setting::KeepColumns, self.keep_columns.is_some()),
        ];
        (self.text_column.as_ref().map(|_| Setting::TextColumn))
            .or(self.given_columns().next().map(|(setting, _)| setting))
            .or(others.into_iter().find(|&(_, used)| used).map(|(setting, _)| setting))
    }

    /// Refuses the first of these settings that is in use, since it has no meaning for `input`.
    pub(super) fn refuse(&self, settings: &[Setting], input: &'static str) -> Result<(), ReadError> {
        let is_used = |setting: &&Setting| match setting {
            Setting::TextColumn => self.text_column.is_some(),
            Setting::KeepColumns => self.keep_columns.is_some(),
            Setting::NoHeader => self.no_header,
            Setting::Lines => self.lines,
            Setting::Separator => self.separator.is_some(),
            Setting::Sheet => self.sheet.is_some(),
            _ => self.given_columns().any(|(given, _)| given == **setting),
        };
        settings.iter().find(is_used).map_or(Ok(()), |&setting| Err(ReadError::Inapplicable { setting, input }))
    }

    /// Refuses a source of labels that `input`, which is not a folder, cannot supply.
    pub(super) fn check_labels_from(&self, input: &'static str) -> Result<(), ReadError> {
        match self.labels_from {
            LabelSource::Auto | LabelSource::None => Ok(()),
            _ => Err(ReadError::Inapplicable { setting: Setting::LabelsFrom, input }),
        }
    }
}
