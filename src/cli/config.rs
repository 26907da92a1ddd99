//! The TOML file of settings.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, bail};
use newsclust::Settings;
use newsclust::corpus::{self, ReadOptions};
use toml::{Spanned, Table, Value};

use super::Usage;
use super::flags::MOST_THREADS;

/// All that flags and the config file can set, apart from what is read and written.
#[derive(Default)]
pub struct Config {
    pub settings: Settings,
    pub reading: ReadOptions,
    /// 0 is every core.
    pub threads: u16,
    /// Whether k was asked for, rather than left at its default.
    pub names_k: bool,
}

const LARGEST: u64 = 16 << 20;

const OTHER_KEYS: [&str; 7] =
    ["encoding", "text_column", "label_column", "id_column", "no_header", "labels_from", "threads"];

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
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let line_at = |offset: usize| text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        let wrong =
            |offset, why: String| Usage(format!("{}, line {}: {}", path.display(), line_at(offset), why.trim_end()));

        let entries: BTreeMap<Spanned<String>, Value> = toml::from_str(&text)
            .map_err(|error| wrong(error.span().map_or(0, |span| span.start), error.message().to_owned()))?;
        // Word lists may be in the file's own encoding, so they are read after it is known.
        let (lists, plain): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .partition(|(key, _)| ["stop", "user"].iter().any(|kind| key.get_ref().starts_with(kind)));
        for (key, value) in plain.into_iter().chain(lists) {
            let name = key.get_ref().to_lowercase().replace('-', "_");
            let folder = path.parent().unwrap_or(Path::new(""));
            self.set(&name, value, folder)
                .map_err(|error| wrong(key.span().start, format!("{}: {error}", key.get_ref())))?;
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
            ("no_header", value) => self.reading.no_header = value.try_into()?,
            ("labels_from", value) => self.reading.labels_from = value.try_into()?,
            ("threads", value) => self.threads = value.try_into::<u16>()?.min(MOST_THREADS),
            ("stop_words", Value::String(file)) => {
                self.settings.stop_words = corpus::read_words(&folder.join(file), &self.reading)?
            }
            ("user_dict", Value::String(file)) => {
                self.settings.user_dict = corpus::read_dictionary(&folder.join(file), &self.reading)?
            }
            (_, value) => {
                let serde_json::Value::Object(known) = serde_json::to_value(Settings::default())? else {
                    unreachable!("settings are a struct")
                };
                if !known.contains_key(key) {
                    let keys: Vec<&str> = known.keys().map(String::as_str).chain(OTHER_KEYS).collect();
                    bail!("unknown key; the keys are {}", keys.join(", "));
                }
                let mut table = Table::try_from(&self.settings)?;
                table.insert(
                    key.to_owned(),
                    value.as_str().map(|name| name.trim().to_lowercase().into()).unwrap_or(value),
                );
                self.settings =
                    table.try_into().map_err(|error: toml::de::Error| anyhow::anyhow!("{}", error.message()))?;
                self.names_k |= key == "k";
            }
        }
        Ok(())
    }
}
