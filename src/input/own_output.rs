//! Files that an earlier run wrote, which may lie in the corpus's own folder.

use std::path::Path;

use memchr::memmem;

use super::stream::Stream;

/// Bytes at the start of a file that show who wrote it.
pub(super) const SIGNATURE: usize = 1024;

/// What `newsclust vectorize` writes: the counts, the weights, and the terms, ids and labels.
pub const VECTOR_FILES: [&str; 5] = ["counts.mtx", "tfidf.mtx", "terms.txt", "ids.txt", "labels.txt"];

/// Whether the file is one that newsclust wrote, which a folder's reader passes over.
pub fn is_own_output(path: &Path) -> bool {
    let input = Stream::open(path, encoding_rs::UTF_8);
    path.file_name().is_some_and(|name| is_vector_file(&name.to_string_lossy(), path))
        || input.is_ok_and(|mut input| input.peek(SIGNATURE).is_ok_and(|(start, _)| has_signature(start)))
}

/// These have no signature, so they are known by their names and their company.
pub(super) fn is_vector_file(name: &str, path: &Path) -> bool {
    VECTOR_FILES.contains(&name) && path.with_file_name(VECTOR_FILES[0]).exists()
}

/// Whether a file starts as a model, a page, a plot, a result, timings or a CSV of newsclust's does.
pub(super) fn has_signature(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(SIGNATURE)];
    let has = |text: &str| memmem::find(start, text.as_bytes()).is_some();
    match start {
        [_, _, _, _, 0, 0, 0, 0, b'{', ..] => has("\"newsclust\""),
        [b'<', ..] => (has("generator") || has("<svg")) && has("newsclust"),
        [b'{', ..] => {
            let is_result =
                has("\"format\": 1,") && ["\"settings\":", "\"documents\":", "\"suggested\":"].into_iter().any(has);
            let is_timings = has("\"read\": ") && has("\"total\": ") && !has("\": \"");
            is_result || is_timings
        }
        _ => start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).starts_with(b"id,cluster,label,distance,"),
    }
}
