//! Imports point one way.

/// Each may use only those before it.
const LAYERS: [&str; 15] = [
    "support",
    "text",
    "input",
    "kmeans",
    "neighbours",
    "settings",
    "error",
    "features",
    "topics",
    "stories",
    "analysis",
    "model",
    "pipeline",
    "distributed",
    "report",
];

#[test]
fn no_folder_uses_a_later_one() {
    let mut paths = 0;
    for (rank, layer) in LAYERS.iter().enumerate() {
        let files = walkdir::WalkDir::new(format!("{}/src/{layer}", env!("CARGO_MANIFEST_DIR"))).into_iter().flatten();
        for file in files.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs")) {
            let source = std::fs::read_to_string(file.path()).unwrap();
            let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
            for path in code.flat_map(|line| line.split("crate::").skip(1)) {
                let used = path.split(|letter: char| !letter.is_alphanumeric()).next().unwrap();
                assert!(LAYERS[..=rank].contains(&used), "{} uses crate::{path}", file.path().display());
                paths += 1;
            }
        }
    }
    assert!(paths > 100);
}
