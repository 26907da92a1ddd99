//! The files under a folder, sorted by what their names say they are.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::earlier::is_vector_file;
use super::table::Format;
use super::{Problem, ReadError, Skipped};

pub(super) const HIDDEN: &str = "hidden";

/// A file, with its path under the corpus as its id.
pub(super) struct Entry {
    pub id: String,
    pub path: PathBuf,
}

#[derive(Default)]
pub(super) struct Listing {
    pub articles: Vec<Entry>,
    pub tables: Vec<Entry>,
    pub skipped: Vec<Skipped>,
}

pub(super) enum Kind {
    Article,
    Table(Format),
    Unusable(Problem),
}

impl Kind {
    /// Goes by the file's extension, looking past `.gz`.
    pub fn of(name: &str) -> Self {
        let mut parts = name.rsplit('.').skip_while(|part| part.eq_ignore_ascii_case("gz"));
        let (Some(extension), Some(_)) = (parts.next(), parts.next()) else {
            return Self::Article;
        };
        match &*extension.to_ascii_lowercase() {
            "txt" => Self::Article,
            "xlsx" | "xlsm" | "xlsb" | "xls" | "ods" => Self::Unusable(Problem::Workbook),
            "parquet" => Self::Unusable(Problem::Parquet),
            "zip" | "tar" | "tgz" | "7z" | "rar" | "bz2" | "xz" | "zst" => Self::Unusable(Problem::Archive),
            "png" | "jpg" | "jpeg" | "gif" | "webp" | "svg" | "ico" | "bmp" | "mp3" | "mp4" | "pdf" | "doc"
            | "docx" | "woff" | "woff2" | "ttf" | "css" | "js" | "py" | "ipynb" | "sh" | "toml" | "ini" | "db"
            | "mtx" | "safetensors" => Self::Unusable(Problem::NotText),
            extension => Format::of(extension).map_or(Self::Article, Self::Table),
        }
    }
}

/// Lists a folder in order of path. An ordinary file is neither opened nor asked for its size.
pub(super) fn list(root: &Path) -> Result<Listing, ReadError> {
    let mut listing = Listing::default();
    let mut skip = |id, reason| listing.skipped.push(Skipped { id, reason });
    let mut walk = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
    while let Some(found) = walk.next() {
        let entry = match found {
            Ok(entry) => entry,
            Err(error) => {
                let id = error.path().and_then(|path| path.strip_prefix(root).ok()).map(id_of).unwrap_or_default();
                match error.into_io_error().map(Problem::Io) {
                    Some(problem) if id.is_empty() => return Err(problem.of(root)),
                    Some(problem) => skip(id, problem.to_string()),
                    None => skip(id, "a link to a folder above it".to_owned()),
                }
                continue;
            }
        };
        let id = id_of(entry.relative_path());
        let name = id.rsplit('/').next().unwrap_or_default();
        let is_folder = entry.file_type().is_dir();
        match reason_to_skip(&entry, name) {
            Some(reason) if is_folder => {
                walk.skip_current_dir();
                skip(id + "/", reason.to_owned());
            }
            Some(reason) => skip(id, reason.to_owned()),
            None if is_folder => {}
            None => match Kind::of(name) {
                Kind::Article => listing.articles.push(Entry { id, path: entry.into_path() }),
                Kind::Table(_) => listing.tables.push(Entry { id, path: entry.into_path() }),
                Kind::Unusable(problem) => skip(id, problem.to_string()),
            },
        }
    }
    for entries in [&mut listing.articles, &mut listing.tables] {
        entries.sort_unstable_by(|a, b| a.id.cmp(&b.id));
    }
    Ok(listing)
}

fn reason_to_skip(entry: &DirEntry, name: &str) -> Option<&'static str> {
    let has_sibling = |name: &str| entry.path().with_file_name(name).exists();
    let stem = name.split('.').next().unwrap_or_default();
    if entry.is_hidden() || name.starts_with("~$") || name == "__MACOSX" {
        Some(HIDDEN)
    } else if entry.file_type().is_dir() {
        let page = name.strip_suffix("_files")?;
        ["html", "htm"]
            .iter()
            .any(|extension| has_sibling(&format!("{page}.{extension}")))
            .then_some("parts of a saved page")
    } else if !entry.file_type().is_file() {
        Some("not an ordinary file")
    } else if ["readme", "license", "licence", "copying", "changelog"]
        .iter()
        .any(|usual| stem.eq_ignore_ascii_case(usual))
    {
        Some("describes the corpus")
    } else if is_vector_file(name, entry.path()) {
        Some("written by newsclust")
    } else {
        name.ends_with('~').then_some("an editor's backup")
    }
}

/// A relative path with `/` between its parts. Bytes that are not UTF-8 are written `%XX`, so ids stay distinct.
pub(super) fn id_of(path: &Path) -> String {
    let mut id = String::with_capacity(path.as_os_str().len());
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        id.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| _ = write!(id, "%{byte:02X}"));
    }
    if cfg!(windows) { id.replace('\\', "/") } else { id }
}
