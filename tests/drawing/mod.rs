//! What the tests of the page and of the plots share.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use serde_json::Value;

/// What `flag` writes. An argument such as `input.txt` names a new file that holds `input`.
pub fn draw(flag: &str, input: &str, arguments: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let name = arguments.iter().find(|argument| argument.starts_with("input."));
    if let Some(name) = name {
        fs::write(folder.path().join(name), input).unwrap();
    }
    run(folder.path(), &[arguments, &[flag, "-"]].concat())
}

pub fn run(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_newsclust"));
    let done = command.current_dir(folder).args(arguments).assert().success();
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

pub fn outcome(input: &str, arguments: &[&str]) -> Value {
    serde_json::from_str(&draw("--json", input, arguments)).unwrap()
}

/// Rows of `width` numbers from 0 to 1, the same on every run.
pub fn noise(rows: usize, width: usize) -> String {
    use rand::{RngExt, SeedableRng};
    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut row = || (0..width).map(|_| format!("{:.6}", random.random::<f64>())).collect::<Vec<_>>().join(" ") + "\n";
    (0..rows).map(|_| row()).collect()
}
