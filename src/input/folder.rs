//! The files under a folder, and what their names say they are.

use std::borrow::Cow;
use std::fmt::Write;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;
use rayon::prelude::*;

use super::account::Account;
use super::error::{Problem, ReadError};
use super::formats::Named;
use super::own_output::is_vector_file;
use crate::support::message::{Message, message};

/// Files that describe a corpus wherever they lie, and those that do so only at its top.
const ALWAYS_ABOUT: [&str; 5] = ["readme", "license", "licence", "copying", "changelog"];
const ABOUT_AT_TOP: &str = "changes history notes notice authors contributors credits citation manifest version todo \
    about info sources terms copyright description metadata datasheet requirements install 说明 說明";

/// Extensions of what may describe an article's file of the same name.
const SIDECARS: [&str; 10] = ["meta", "metadata", "yaml", "yml", "xml", "ann", "info", "url", "key", "headers"];

/// A file, with its path under the corpus as its id.
#[derive(Clone)]
pub(super) struct Entry {
    pub id: String,
    pub path: PathBuf,
    pub named: Named,
}

/// A path without its file's extensions: `sport/1` for `sport/1.meta.json`.
pub(super) fn stem(id: &str) -> &str {
    let name = id.rfind('/').map_or(0, |slash| slash + 1);
    &id[..id[name..].find('.').map_or(id.len(), |dot| name + dot)]
}

pub(super) fn file_name(id: &str) -> &str {
    id.rsplit(['/', '\\']).next().unwrap_or(id)
}

fn is_among<'a>(names: impl IntoIterator<Item = &'a str>, name: &str) -> bool {
    // README.zh.md is one, but licence.fee.rise.txt is an article.
    let stem = stem(name);
    let is_whole_name = || name.matches('.').count() < 2 || !stem.contains(char::is_lowercase);
    is_whole_name() && names.into_iter().any(|usual| usual.eq_ignore_ascii_case(stem))
}

/// What lies directly in one folder.
#[derive(Default)]
struct Listing {
    files: Vec<Entry>,
    office: Vec<String>,
    /// Each with the start of its files' ids.
    folders: Vec<(PathBuf, String)>,
    skipped: Vec<(String, Message)>,
    hidden: Vec<String>,
}

impl Listing {
    fn read(folder: &Path, prefix: &str) -> io::Result<Self> {
        let mut listing = Self::default();
        for found in fs::read_dir(folder)? {
            let found = found?;
            let (name, path) = (found.file_name(), found.path());
            let id = [prefix, &id_of(name.as_ref())].concat();
            let is_link = found.file_type()?.is_symlink();
            match if is_link { path.metadata().map(|target| target.file_type()) } else { found.file_type() } {
                Ok(kind) if kind.is_dir() && is_link && leads_back(&path, prefix) => {
                    listing.skipped.push((id, message!("a link to a folder above it")));
                }
                Ok(kind) => listing.add(id, prefix.len(), path, kind),
                Err(cause) => listing.skipped.push((id, Problem::Io(cause).message())),
            }
        }
        listing.files.sort_unstable_by(|a, b| a.id.cmp(&b.id));
        listing.skip_sidecars();
        Ok(listing)
    }

    fn add(&mut self, id: String, name_start: usize, path: PathBuf, kind: FileType) {
        let (name, end) = (&id[name_start..], if kind.is_dir() { "/" } else { "" });
        if name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX" {
            self.hidden.push(id + end);
        } else if let Some(reason) = reason_to_skip(&path, name, kind) {
            self.skipped.push((id + end, reason.to_owned().into()));
        } else if kind.is_dir() {
            self.folders.push((path, id + end));
        } else {
            match Named::of(name) {
                Ok(named) => self.files.push(Entry { id, path, named }),
                Err(Problem::OfficeDocument) => self.office.push(id),
                Err(problem) => self.skipped.push((id, problem.message())),
            }
        }
    }

    /// Skips `1.yaml` and `1.txt.meta` beside `1.txt`. Sidecars that are tables are known by what they hold.
    fn skip_sidecars(&mut self) {
        let described = |id: &str| Some(id.rsplit_once('.').filter(|(_, last)| SIDECARS.contains(last))?.0.len());
        if self.files.iter().any(|file| described(&file.id).is_some()) {
            let articles = self.files.iter().filter(|file| !file.named.is_table() && described(&file.id).is_none());
            let names = articles.flat_map(|file| [&*file.id, file.id.rsplit_once('.').map_or("", |(rest, _)| rest)]);
            let names: HashSet<_> = names.map(String::from).collect();
            let is_sidecar = |file: &mut Entry| described(&file.id).is_some_and(|end| names.contains(&file.id[..end]));
            self.skipped.extend(self.files.extract_if(.., is_sidecar).map(|file| (file.id, describes_articles())));
        }
    }
}

pub(super) fn describes_articles() -> Message {
    message!("describes the article files")
}

/// Whether a link leads to a folder through which it was reached.
fn leads_back(link: &Path, prefix: &str) -> bool {
    let (target, depth) = (link.canonicalize().ok(), prefix.matches('/').count());
    link.ancestors().skip(1).take(depth + 1).any(|above| above.canonicalize().ok() == target)
}

/// Lists a folder in order of path, with an account of what is skipped. No ordinary file is opened or measured.
pub(super) fn list(root: &Path) -> Result<(Vec<Entry>, Account), ReadError> {
    let (mut files, mut office, mut account) = (Vec::new(), Vec::new(), Account::default());
    let mut level = vec![(root.to_owned(), String::new())];
    while !level.is_empty() {
        level.sort_unstable_by(|a, b| a.1.cmp(&b.1));
        let read = |(path, prefix): (PathBuf, String)| (Listing::read(&path, &prefix), prefix);
        for (listing, prefix) in std::mem::take(&mut level).into_par_iter().map(read).collect::<Vec<_>>() {
            match listing {
                Ok(listing) => {
                    files.extend(listing.files);
                    office.extend(listing.office);
                    level.extend(listing.folders);
                    account.skipped.extend(listing.skipped);
                    account.hidden.extend(listing.hidden);
                }
                Err(cause) if prefix.is_empty() => return Err(Problem::Io(cause).of(root)),
                Err(cause) => account.skipped.push((prefix, Problem::Io(cause).message())),
            }
        }
    }
    // Each level is in order already, and a stable sort only merges them.
    files.sort_by(|a, b| a.id.cmp(&b.id));
    office.sort_unstable();

    // A text file with the same name is the office file's text, which is then not lost.
    let stems: HashSet<_> = files.iter().filter(|_| !office.is_empty()).map(|file| stem(file_name(&file.id))).collect();
    for id in office {
        let skipped = (id, Problem::OfficeDocument.message());
        if !stems.contains(stem(file_name(&skipped.0))) {
            account.files_left_out.add(1, skipped.clone());
        }
        account.skipped.push(skipped);
    }

    drop(stems);

    // Among loose articles, history.txt is one of them; only HISTORY.txt describes the corpus there too.
    let is_loose = |file: &Entry| file.named == Named::Text && !file.id.contains('/');
    let are_few = files.iter().filter(|file| is_loose(file)).count() * 2 <= files.len();
    let is_about = |file: &mut Entry| {
        let is_capitals = || stem(&file.id).bytes().all(|byte| byte.is_ascii_uppercase());
        is_loose(file) && (are_few || is_capitals()) && is_among(ABOUT_AT_TOP.split(' '), &file.id)
    };
    account.skipped.extend(files.extract_if(.., is_about).map(|file| (file.id, message!("describes the corpus"))));
    Ok((files, account))
}

fn reason_to_skip(path: &Path, name: &str, kind: FileType) -> Option<&'static str> {
    let has_sibling = |name: &str| path.with_file_name(name).exists();
    if kind.is_dir() {
        let page = name.strip_suffix("_files")?;
        ["html", "htm"]
            .iter()
            .any(|extension| has_sibling(&format!("{page}.{extension}")))
            .then_some("parts of a saved page")
    } else if !kind.is_file() {
        Some("not an ordinary file")
    } else if is_among(ALWAYS_ABOUT, name) {
        Some("describes the corpus")
    } else if is_vector_file(name, path) {
        Some("written by newsclust")
    } else {
        name.ends_with('~').then_some("an editor's backup")
    }
}

/// A file's name. Bytes that are not UTF-8 are written `%XX`, so ids stay distinct.
pub(super) fn id_of(path: &Path) -> Cow<'_, str> {
    if let Some(name) = path.to_str() {
        return name.into();
    }
    let mut id = String::with_capacity(path.as_os_str().len());
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        id.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| _ = write!(id, "%{byte:02X}"));
    }
    id.into()
}
