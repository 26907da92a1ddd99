//! The TOML file of settings.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use newsclust::Settings;
use newsclust::corpus::ReadOptions;
use toml::{Spanned, Value};

use super::Usage;
use super::flags::MOST_THREADS;

/// All that flags and the config file can set, apart from what is read and written.
#[derive(Default)]
pub struct Config {
    pub settings: Settings,
    pub reading: ReadOptions,
    /// Files of words, which are read once their encoding is settled.
    pub stop_words: Option<PathBuf>,
    pub user_dict: Option<PathBuf>,
    pub topics: Option<PathBuf>,
    /// 0 is every core.
    pub threads: u16,
    /// Whether k was asked for, rather than left at its default.
    pub names_k: bool,
}

const LARGEST: u64 = 16 << 20;

const OTHER_KEYS: [&str; 15] = [
    "encoding",
    "text_column",
    "label_column",
    "id_column",
    "date_column",
    "source_column",
    "url_column",
    "date_format",
    "keep_columns",
    "lines",
    "separator",
    "sheet",
    "no_header",
    "labels_from",
    "threads",
];

impl Config {
    pub fn read(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes));
        if read.with_context(|| format!("cannot read the config file {}", path.display()))? as u64 > LARGEST {
            return Err(Usage(format!(
                "{} is over {} MiB, too large for a config file",
                path.display(),
                LARGEST >> 20
            ))
            .into());
        }
        let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
        let line_at = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        let wrong =
            |offset, why: String| Usage(format!("{}, line {}: {}", path.display(), line_at(offset), why.trim_end()));

        let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(&text)
            .map_err(|error| wrong(error.span().map_or(0, |span| span.start), error.message().to_owned()))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for (key, value) in entries {
            let wrong = |why: &dyn Display| wrong(key.span().start, format!("{}: {why}", key.get_ref()));
            if damaged && value.to_string().contains(char::REPLACEMENT_CHARACTER) {
                return Err(wrong(&"not UTF-8 text; save the config file as UTF-8").into());
            }
            self.set(&key.get_ref().to_lowercase().replace('-', "_"), value, folder).map_err(|error| wrong(&error))?;
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: Value, folder: &Path) -> anyhow::Result<()> {
        let column = |value: &Value| {
            Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned)).filter(|name| name != "auto")
        };
        match (key, value) {
            ("encoding", value) => self.reading.encoding = Some(value.try_into()?),
            ("text_column", value) => self.reading.text_column = column(&value),
            ("label_column", value) => self.reading.label_column = column(&value),
            ("id_column", value) => self.reading.id_column = column(&value),
            ("date_column", value) => self.reading.date_column = column(&value),
            ("source_column", value) => self.reading.source_column = column(&value),
            ("url_column", value) => self.reading.url_column = column(&value),
            ("keep_columns", value) => self.reading.keep_columns = column(&value).filter(|names| !names.is_empty()),
            ("separator", value) => self.reading.separator = column(&value),
            ("sheet", value) => self.reading.sheet = column(&value),
            ("date_format", value) => {
                self.reading.date_format = column(&value).map(|_| value.try_into()).transpose()?
            }
            ("lines", value) => self.reading.lines = value.try_into()?,
            ("no_header", value) => self.reading.no_header = value.try_into()?,
            ("labels_from", value) => self.reading.labels_from = value.try_into()?,
            ("threads", value) => self.threads = value.try_into::<u16>()?.min(MOST_THREADS),
            ("stop_words", Value::String(file)) => self.stop_words = Some(folder.join(file)),
            ("user_dict", Value::String(file)) => self.user_dict = Some(folder.join(file)),
            ("topics", Value::String(file)) => self.topics = Some(folder.join(file)),
            (_, value) => {
                let mut settings: serde_json::Map<_, _> =
                    serde_json::from_value(serde_json::to_value(&self.settings)?)?;
                let Some(setting) = settings.get_mut(key) else {
                    let keys: Vec<&str> = settings.keys().map(String::as_str).chain(OTHER_KEYS).collect();
                    bail!("unknown key; the keys are {}", keys.join(", "));
                };
                *setting = serde_json::to_value(
                    value.as_str().map(|name| name.trim().to_lowercase().into()).unwrap_or(value),
                )?;
                self.settings = serde_json::from_value(settings.into())?;
                self.names_k |= key == "k";
            }
        }
        Ok(())
    }
}
