//! Made-up articles, and the real command.
#![allow(dead_code, reason = "each test file uses its own part")]

#[path = "../../src/input/tests/files.rs"]
pub mod files;

use std::path::Path;

use newsclust::{Counts, Outcome, Points, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

#[allow(unused_imports)]
pub use files::folder;

pub const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/english");
pub const CHINESE_SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/chinese");

pub const TOPICS: [&str; 4] = [
    "goal striker league coach match keeper penalty stadium season trophy referee winger tackle derby captain fans",
    "bank inflation shares profit market investor bond merger dividend loan revenue trader export tariff budget debt",
    "vaccine doctor hospital patient virus nurse clinic therapy cancer surgery dose trial symptom ward diet drug",
    "rocket orbit planet telescope galaxy comet launch satellite lunar probe crater asteroid solar cosmos rover nebula",
];

pub fn random(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// `length` words drawn from a list.
pub fn words(list: &str, length: usize, random: &mut Xoshiro256PlusPlus) -> String {
    let list: Vec<&str> = list.split(' ').collect();
    (0..length).map(|_| *list.choose(random).unwrap()).collect::<Vec<_>>().join(" ")
}

/// `each` articles on every one of the topics, topic after topic.
pub fn articles(topics: &[&str], each: usize, seed: u64) -> Vec<String> {
    let mut random = random(seed);
    topics.iter().flat_map(|topic| vec![topic; each]).map(|topic| words(topic, 30, &mut random)).collect()
}

/// Lines of `width` numbers from 0 to 1, the same on every run.
pub fn noise(rows: usize, width: usize) -> String {
    let mut random = random(1);
    let mut row = || (0..width).map(|_| format!("{:.6}", random.random::<f64>())).collect::<Vec<_>>().join(" ") + "\n";
    (0..rows).map(|_| row()).collect()
}

/// 25 points within half a unit of each centre, centre after centre.
pub fn blobs(centres: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let mut random = random(0);
    centres
        .iter()
        .flat_map(|&centre| [centre; 25])
        .map(|centre| centre.map(|at| at + random.random_range(-0.5..0.5)))
        .collect()
}

pub const CORNERS: [[f64; 2]; 4] = [[0.0, 0.0], [6.0, 0.0], [0.0, 7.0], [6.0, 7.0]];

pub fn with_k(k: usize) -> Settings {
    Settings { k: Some(k), ..Settings::default() }
}

pub fn points<const WIDTH: usize>(rows: &[[f64; WIDTH]]) -> Points {
    Points { values: rows.concat(), width: WIDTH, ..Points::default() }
}

pub fn matrix(rows: &[Vec<f64>]) -> Counts {
    let mut counts = Counts::empty(sprs::CSR, rows[0].len());
    for row in rows {
        counts = counts.append_outer(&row.iter().map(|&count| count as f32).collect::<Vec<_>>());
    }
    counts
}

pub fn clusters(outcome: &Outcome) -> Vec<u32> {
    outcome.documents.iter().map(|document| document.cluster.unwrap()).collect()
}

/// Each run of `each` documents is one cluster, and no two runs are the same one.
#[track_caller]
pub fn assert_grouped(clusters: &[u32], each: usize) {
    let mut seen = std::collections::BTreeSet::new();
    for run in clusters.chunks(each) {
        assert!(run.iter().all(|cluster| *cluster == run[0]) && seen.insert(run[0]), "{clusters:?}");
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-5 * expected.abs().max(1.0), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_error<T>(result: Result<T, newsclust::Error>, parts: &[&str]) {
    let message = result.err().expect("an error").to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

/// The command, run in `place`. `SAMPLE` and `CHINESE_SAMPLE` among the arguments stand for those folders.
#[cfg(feature = "cli")]
pub fn newsclust(place: impl AsRef<Path>, arguments: &str) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_newsclust"));
    command.current_dir(place).args(arguments.split(' ').map(|part| match part {
        "SAMPLE" => SAMPLE,
        "CHINESE_SAMPLE" => CHINESE_SAMPLE,
        other => other,
    }));
    command
}

#[cfg(feature = "cli")]
#[track_caller]
pub fn stdout(mut command: assert_cmd::Command) -> String {
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

#[cfg(feature = "cli")]
#[track_caller]
pub fn json(mut command: assert_cmd::Command) -> serde_json::Value {
    command.args(["--json", "-"]);
    serde_json::from_str(&stdout(command)).unwrap()
}

#[cfg(feature = "cli")]
#[track_caller]
pub fn assert_fails(mut command: assert_cmd::Command, status: i32, expected: &str) {
    let run = command.assert().code(status);
    let message = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(message.contains(expected), "{message:?} lacks {expected:?}");
}

/// What `flag` writes. An argument such as `input.txt` names a new file that holds `input`.
#[cfg(feature = "cli")]
#[track_caller]
pub fn output(flag: &str, input: &str, arguments: &str) -> String {
    let names = arguments.split(' ').filter(|argument| argument.starts_with("input."));
    let place = folder(names.map(|name| (name, input)));
    stdout(newsclust(&place, &format!("{arguments} {flag} -")))
}

#[cfg(feature = "cli")]
#[track_caller]
pub fn outcome(input: &str, arguments: &str) -> serde_json::Value {
    serde_json::from_str(&output("--json", input, arguments)).unwrap()
}
