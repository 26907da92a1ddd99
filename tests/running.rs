//! The command under a limit, under a signal, and among files that are not its own.
#![cfg(all(feature = "cli", target_os = "linux"))]

mod common;

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use common::{TOPICS, articles, assert_fails, folder, newsclust};
use rustix::process::{Pid, Signal, geteuid, kill_process};

const NEWSCLUST: &str = env!("CARGO_BIN_EXE_newsclust");
const NOBODY: u32 = 65_534;

/// The command, after the shell has run `setup`.
fn after(setup: &str, place: &Path, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command.current_dir(place).args(["-c", &format!("{setup}; exec \"$0\" {arguments} --threads 2"), NEWSCLUST]);
    command
}

fn news() -> String {
    articles(&TOPICS, 10, 0).iter().map(|text| format!("{{\"text\": \"{text}\"}}\n")).collect()
}

fn drafts(place: &Path) -> usize {
    let names = fs::read_dir(place).unwrap().map(|entry| entry.unwrap().file_name());
    names.filter(|name| name.to_string_lossy().starts_with(".newsclust-")).count()
}

/// A prediction that has begun to replace out.csv, and waits for more input.
fn begin_writing(setup: &str) -> (tempfile::TempDir, Child) {
    let place = folder([("news.jsonl", news().as_str()), ("out.csv", "old")]);
    newsclust(&place, "news.jsonl -k 4 --save-model model").assert().success();
    let mut command = after(setup, place.path(), "predict --model model - --csv out.csv");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    // More than a pipe holds, so the command is past its checks when this returns.
    child.stdin.as_mut().unwrap().write_all(news().repeat(20).as_bytes()).unwrap();
    while drafts(place.path()) == 0 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    (place, child)
}

#[test]
fn numbers_that_cannot_fit_are_refused() {
    let points = ("1 ".repeat(99) + "2\n").repeat(130_000);
    let header = "%%MatrixMarket matrix array real general\n90000 100\n";
    let matrix = header.to_owned() + &"1\n".repeat(9_000_000);
    let place = folder([("points.txt", points), ("counts.mtx", matrix)]);
    for input in ["--points points.txt", "--matrix counts.mtx"] {
        let capped = after("ulimit -d 204800", place.path(), &format!("{input} -k 2"));
        // The estimate or the allocator may be the first to refuse.
        assert_fails(capped.into(), 1, "can be had");
    }
}

#[test]
fn distinct_words_count_towards_the_estimate() {
    let word =
        |number: u32| (0..5).map(|at| char::from(b'a' + (number / 26_u32.pow(at) % 26) as u8)).collect::<String>();
    let line = |row: u32| (0..1000).map(|at| word(row * 1000 + at)).collect::<Vec<_>>().join(" ");
    let words: String = (0..2000).map(|row| format!("{{\"text\": \"{}\"}}\n", line(row))).collect();
    let place = folder([("words.jsonl", words)]);
    let capped = after("ulimit -d 307200", place.path(), "words.jsonl -k 2");
    assert_fails(capped.into(), 1, "read so far already needs an estimated");
}

#[test]
fn memory_that_no_estimate_foresaw_is_a_refusal_too() {
    let place = folder([("huge.model", "")]);
    fs::File::create(place.path().join("huge.model")).unwrap().set_len(2 << 30).unwrap();
    let capped = after("ulimit -v 1048576", place.path(), "predict --model huge.model -");
    assert_fails(capped.into(), 1, "needs more memory than can be had");
}

#[test]
fn a_signal_during_a_write_leaves_the_old_file_and_no_other() {
    // A test that runs in a script's background inherits an ignored SIGINT.
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let is_heeded = |signal: &Signal| ignored.unwrap() >> (signal.as_raw() - 1) & 1 == 0;
    for signal in [Signal::INT, Signal::HUP].into_iter().filter(is_heeded).chain([Signal::TERM]) {
        let (place, mut child) = begin_writing(":");
        let _open = child.stdin.take();
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(drafts(place.path()), 0);
        assert_eq!(fs::read_to_string(place.path().join("out.csv")).unwrap(), "old");
    }
}

#[test]
fn a_signal_that_is_ignored_stays_ignored() {
    let (place, mut child) = begin_writing("trap '' HUP");
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(fs::read_to_string(place.path().join("out.csv")).unwrap().lines().count(), 801);
}

#[test]
fn a_limit_on_the_size_of_files_is_an_error_that_leaves_nothing() {
    let place = folder([("news.jsonl", news())]);
    assert_fails(
        after("ulimit -f 1", place.path(), "news.jsonl -k 4 --json out.json").into(),
        1,
        "cannot write out.json",
    );
    assert_eq!(fs::read_dir(&place).unwrap().count(), 1);
}

#[test]
fn a_read_only_output_is_refused_before_the_input_is_read() {
    let place = folder([("out.csv", "old")]);
    fs::set_permissions(place.path().join("out.csv"), Permissions::from_mode(0o444)).unwrap();
    assert_fails(newsclust(&place, "absent.jsonl --json out.json --csv out.csv"), 1, "out.csv: it is read-only");
    assert_eq!(fs::read_dir(&place).unwrap().count(), 1);
}

#[test]
fn another_users_output_keeps_its_owner_or_is_refused() {
    if !geteuid().is_root() {
        return eprintln!("skipped: only root can make another user's file");
    }
    let place = folder([("news.jsonl", news().as_str()), ("theirs.json", "old"), ("roots.csv", "old")]);
    let path = |name: &str| place.path().join(name);
    chown(path("theirs.json"), Some(NOBODY), Some(NOBODY)).unwrap();
    for (name, mode) in [("", 0o1777), ("news.jsonl", 0o644), ("theirs.json", 0o640), ("roots.csv", 0o666)] {
        fs::set_permissions(path(name), Permissions::from_mode(mode)).unwrap();
    }

    // That user may not be able to reach the build's folder.
    // A copy made in this process could be open in another test's child, and so be too busy to run.
    assert!(Command::new("cp").arg(NEWSCLUST).arg(place.path()).status().unwrap().success());
    let mut as_nobody = Command::new(path("newsclust"));
    as_nobody.current_dir(&place).uid(NOBODY).gid(NOBODY);
    as_nobody.args("news.jsonl -k 4 --json theirs.json --csv roots.csv".split(' '));
    assert_fails(as_nobody.into(), 1, "roots.csv: it belongs to another user");
    assert_eq!(fs::read_to_string(path("theirs.json")).unwrap(), "old");

    newsclust(&place, "news.jsonl -k 4 --json theirs.json").assert().success();
    let replaced = fs::metadata(path("theirs.json")).unwrap();
    assert_eq!((replaced.uid(), replaced.gid(), replaced.mode() & 0o777), (NOBODY, NOBODY, 0o640));
    assert!(replaced.len() > 100 && drafts(place.path()) == 0);
}
