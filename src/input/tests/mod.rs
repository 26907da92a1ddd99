mod arbitrary;
#[cfg(all(feature = "workbooks", feature = "parquet"))]
mod binary;
mod columns;
mod exports;
mod files;
mod folders;
mod lists;
mod numbers;
mod pages;
mod scanning;
mod tables;

use std::fs;
use std::io::Write;
use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::support::message::Setting;
use crate::support::progress::{Cancelled, Progress};
use files::gzip;

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("{}", .0.message().spelled(Setting::flag))]
    Read(#[from] ReadError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

#[derive(Debug)]
struct Found {
    documents: Vec<Document>,
    reading: Reading,
}

impl Found {
    fn ids(&self) -> Vec<&str> {
        self.documents.iter().map(|document| &*document.id).collect()
    }

    fn texts(&self) -> Vec<&str> {
        self.documents.iter().map(|document| &*document.text).collect()
    }

    /// The labels, separated by spaces, with `-` for none.
    fn labels(&self) -> String {
        let labels: Vec<_> = self.documents.iter().map(|document| document.label.as_deref().unwrap_or("-")).collect();
        labels.join(" ")
    }

    /// The dates, sources or addresses, with `-` for none.
    fn all(&self, field: fn(&Document) -> &Option<String>) -> Vec<&str> {
        self.documents.iter().map(|document| field(document).as_deref().unwrap_or("-")).collect()
    }

    fn notes(&self) -> Vec<String> {
        self.reading.notes.iter().map(|note| note.spelled(Setting::flag)).collect()
    }

    fn skipped(&self) -> Vec<(&str, &str)> {
        self.reading.skipped.iter().map(|skipped| (&*skipped.id, &*skipped.reason)).collect()
    }
}

fn drain(corpus: Corpus) -> Result<Found, Failure> {
    let mut documents = Vec::new();
    let sink = |batch, _| -> Result<(), Failure> {
        documents.extend(batch);
        Ok(())
    };
    let reading = corpus.scan(&Progress::default(), &mut [(); 3], |(), batch| batch, sink)?;
    Ok(Found { documents, reading })
}

fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Found, Failure> {
    drain(Corpus::open(&path, options)?)
}

/// With the one type, a list may mix byte strings of different lengths.
fn folder(files: &[(&str, &[u8])]) -> TempDir {
    files::folder(files.iter().copied())
}

/// Calls `reader` on a file of this name and content.
fn with_file<T>(name: &str, bytes: impl AsRef<[u8]>, reader: impl FnOnce(&Path) -> T) -> T {
    let folder = folder(&[(name, bytes.as_ref())]);
    let path = folder.path().join(name);
    reader(&path)
}

fn table(name: &str, bytes: impl AsRef<[u8]>, flags: &str) -> Result<Found, Failure> {
    with_file(name, bytes, |path| read(path, &options(flags)))
}

/// A paragraph of thirty words that differs with `number`.
fn paragraph(number: usize) -> String {
    format!("Report {number} says {}", ["the ferries sailed again from the north pier today"; 3].join(" "))
}

fn defaults() -> ReadOptions {
    ReadOptions::default()
}

/// Options from pairs such as `text=2,3 no-header`.
fn options(flags: &str) -> ReadOptions {
    let value = |name| flags.split(' ').find_map(|flag| flag.strip_prefix(name)).map(String::from);
    ReadOptions {
        encoding: value("encoding="),
        text_column: value("text="),
        label_column: value("label="),
        id_column: value("id="),
        date_column: value("date="),
        source_column: value("source="),
        keep_columns: value("keep="),
        separator: value("separator="),
        sheet: value("sheet="),
        lines: value("lines").is_some(),
        no_header: value("no-header").is_some(),
        labels_from: value("from=").map_or(LabelSource::Auto, |name| serde_json::from_value(name.into()).unwrap()),
        ..ReadOptions::default()
    }
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

fn gbk(text: &str) -> Vec<u8> {
    encoding_rs::GBK.encode(text).0.into_owned()
}

/// The same lines as other systems and editors save them.
fn resaved(text: &str) -> [Vec<u8>; 7] {
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        format!("{text}\n \n").into(),
        format!("\u{feff}{text}").into(),
        utf16(text),
        gzip(text),
    ]
}

#[track_caller]
fn assert_refused<T>(result: Result<T, impl Into<Failure>>, expected: &str) {
    let message = result.err().unwrap_or_else(|| panic!("accepted, instead of: {expected}")).into().to_string();
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}
