//! Labels that differ only in how they were typed.

use hashbrown::HashMap;
use icu_normalizer::ComposingNormalizerBorrowed;

/// Gives `Sport`, `sport.` and `ｓｐｏｒｔ` the spelling that comes first. Returns a note if any label changed.
pub(crate) fn unify_labels<'a>(labels: impl IntoIterator<Item = &'a mut String>) -> Option<String> {
    let (mut first_by_key, mut unified) = (HashMap::new(), HashMap::<String, String>::new());
    let mut note = None;
    for label in labels {
        let first: &String = unified.entry_ref(label.as_str()).or_insert_with(|| {
            let key =
                ComposingNormalizerBorrowed::new_nfkc().normalize(label).trim_end_matches(['.', '。']).to_lowercase();
            first_by_key.entry(key).or_insert_with(|| label.clone()).clone()
        });
        if first != label {
            note.get_or_insert_with(|| {
                format!("Labels typed differently, such as {first:?} and {label:?}, count as one.")
            });
            label.clone_from(first);
        }
    }
    note
}
