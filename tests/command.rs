//! The command as a script sees it: its files, its streams and its exit status.
#![cfg(feature = "cli")]

mod common;

use std::fs;

use common::*;
use serde_json::{Value, json};
use tempfile::TempDir;

fn scratch() -> TempDir {
    TempDir::new().unwrap()
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn the_json_has_its_documented_shape_and_the_report_its_scores() {
    let place = scratch();
    let report = stdout(newsclust(&place, "--corpus SAMPLE -k 5 --json out.json --timings time.json"));
    let [found, timings] = ["out.json", "time.json"]
        .map(|name| serde_json::from_slice::<Value>(&fs::read(place.path().join(name)).unwrap()).unwrap());
    assert_eq!(
        keys(&found),
        ["boilerplate", "clusters", "documents", "format", "periods", "scores", "settings", "skipped", "summary"]
    );
    assert_eq!(
        keys(&found["clusters"][0]),
        ["examples", "id", "label_counts", "name", "size", "source_counts", "timeline", "top_terms", "trend"]
    );
    assert_eq!(keys(&found["documents"][0]), ["cluster", "distance", "id", "label", "runner_up"]);
    assert_eq!((&found["format"], &found["summary"]["documents"]), (&json!(1), &json!(100)));
    assert_eq!(
        (&found["documents"][0]["id"], &found["documents"][0]["label"]),
        (&json!("business/001.txt"), &json!("business"))
    );
    assert!(report.contains(&format!("Purity {:.3}", found["scores"]["purity"].as_f64().unwrap())));
    assert!(report.contains(found["clusters"][4]["top_terms"][0]["term"].as_str().unwrap()));
    assert!(timings["start"].is_f64() && timings["kmeans"].is_f64());
}

#[test]
fn the_bytes_depend_on_neither_threads_nor_the_files_order_and_place() {
    let mut random = random(0);
    let text = |at: usize| {
        format!(
            "{}\nThe same footer\n{}",
            words(TOPICS[at % 4], 3, &mut random),
            words(&TOPICS.join(" "), 12, &mut random)
        )
    };
    let files: Vec<_> =
        (0..700).map(text).enumerate().map(|(at, text)| (format!("topic{}/{at}.txt", at % 4), text)).collect();
    let places = [folder(files.clone()), folder(files.into_iter().rev())];
    let run = |place: &TempDir, threads| {
        let elsewhere = scratch();
        let model = elsewhere.path().join("model");
        let mut command = newsclust(place, &format!("--corpus . -k 6 --dedup --threads {threads} --json -"));
        command.arg("--save-model").arg(&model);
        (stdout(command), fs::read(model).unwrap())
    };
    let first = run(&places[0], 1);
    assert!(first == run(&places[0], 2) && first == run(&places[1], 8));
}

#[test]
fn files_of_the_same_name_are_different_documents() {
    let place = folder(["a/001.txt", "b/001.txt", "x.1.txt", "x.2.txt"].into_iter().zip(TOPICS));
    let found = json(newsclust(&place, "--corpus . -k 4"));
    let ids: Vec<_> = found["documents"].as_array().unwrap().iter().map(|document| &document["id"]).collect();
    assert_eq!(ids, ["a/001.txt", "b/001.txt", "x.1.txt", "x.2.txt"]);
}

#[test]
fn a_vectorized_corpus_clusters_as_the_corpus_does() {
    let place = scratch();
    stdout(newsclust(&place, "vectorize --corpus SAMPLE --out made"));
    let (direct, by_matrix) = (
        json(newsclust(&place, "--corpus SAMPLE")),
        json(newsclust(&place, "--matrix made/counts.mtx --labels made/labels.txt")),
    );
    assert_eq!((&direct["scores"], &direct["summary"]["wcss"]), (&by_matrix["scores"], &by_matrix["summary"]["wcss"]));
    let lines = |name: &str| {
        fs::read_to_string(place.path().join("made").join(name)).unwrap().lines().map(String::from).collect::<Vec<_>>()
    };
    let column: usize = by_matrix["clusters"][0]["top_terms"][0]["term"].as_str().unwrap().parse().unwrap();
    assert_eq!(direct["clusters"][0]["top_terms"][0]["term"], lines("terms.txt")[column - 1]);
    assert_eq!(direct["documents"][99]["id"], lines("ids.txt")[99]);
    assert!(lines("tfidf.mtx")[1].starts_with(&format!("100 {} ", direct["summary"]["terms"])));
}

#[test]
fn a_model_assigns_a_stream_and_starts_a_refit() {
    let place = scratch();
    let fitted = json(newsclust(&place, "--corpus SAMPLE -k 4 --save-model topics.model"));
    let again = json(newsclust(&place, "predict --model topics.model --corpus SAMPLE"));
    assert_eq!(keys(&again), ["documents", "format", "new_terms", "skipped"]);
    assert_eq!(again["documents"][57]["distance"], fitted["documents"][57]["distance"]);
    assert_eq!(json(newsclust(&place, "--corpus SAMPLE --from-model topics.model"))["documents"], fitted["documents"]);

    let mut stream = newsclust(&place, "predict --model topics.model -");
    stream.write_stdin("{\"id\": \"a\", \"text\": \"hospital patients\"}\n{\"id\": \"b\", \"text\": \"zebra\"}\n");
    let lines: Vec<Vec<String>> =
        stdout(stream).lines().map(|line| line.split('\t').map(String::from).collect()).collect();
    assert!(lines[0][0] == "a" && lines[0][1].parse::<u32>().is_ok() && lines[1][..2] == ["b", "-"], "{lines:?}");
}

#[test]
fn a_model_is_updated_in_place_but_not_replaced_by_another_output() {
    let place = scratch();
    let model = || newsclust::Model::load(place.path().join("m")).unwrap();
    stdout(newsclust(&place, "SAMPLE -k 4 --save-model m"));
    assert_fails(newsclust(&place, "SAMPLE --from-model m --json m"), 2, "is an input");
    assert_fails(newsclust(&place, "SAMPLE --from-model m --save-model m --json m"), 2, "two outputs");
    assert_fails(newsclust(&place, "SAMPLE --from-model m --save-model m -k 500"), 1, "k is 500");
    assert_eq!(model().k(), 4);
    stdout(newsclust(&place, "SAMPLE --from-model m --save-model ./m -k 5"));
    assert_eq!(model().k(), 5);
}

#[test]
fn a_start_file_brings_its_own_k_and_a_sweep_lists_each_k() {
    let place = folder([("p.txt", "0\n1\n10\n11\n30\n"), ("start.txt", "1\n1\n1\n1\n2\n"), ("short.txt", "0\n")]);
    let found = json(newsclust(&place, "--points p.txt --start start.txt"));
    assert_eq!((&found["settings"]["k"], &found["clusters"][0]["centroid"]), (&json!(2), &json!([5.5])));
    assert_fails(newsclust(&place, "--points p.txt --start short.txt"), 1, "1 entries, but there are 5");
    let sweep = json(newsclust(&place, "sweep --points p.txt -k 2..3"));
    assert_eq!(
        (keys(&sweep), &sweep["runs"][1]["wcss"]),
        (vec!["format", "runs", "stands_out", "suggested"], &json!(1.0))
    );
}

#[test]
fn the_shipped_config_lists_every_setting_at_its_default() {
    let text = include_str!("../config.toml");
    let mut shipped: toml::Table = text.replace("# k =", "k =").replace("# topics =", "topics =").parse().unwrap();
    let help = stdout(newsclust(".", "-h"));
    let paths = "corpus points matrix labels start from-model html json csv plot save-model save-topics config timings help version";
    let flags = help
        .lines()
        .filter(|line| line.trim_start().starts_with('-'))
        .filter_map(|line| line.split_once("--")?.1.split(' ').next());
    let mut settings: Vec<String> = flags
        .filter(|flag| !paths.split(' ').any(|path| path == *flag))
        .chain(["k"])
        .map(|flag| flag.replace('-', "_"))
        .collect();
    settings.sort();
    assert_eq!(shipped.keys().cloned().collect::<Vec<_>>(), settings);

    shipped.retain(|key, _| serde_json::to_value(newsclust::Settings::default()).unwrap().get(key).is_some());
    assert_eq!(shipped.try_into::<newsclust::Settings>().unwrap(), newsclust::Settings::default());
    let place = folder([("config.toml", text)]);
    assert_eq!(
        json(newsclust(&place, "--corpus SAMPLE --config config.toml")),
        json(newsclust(&place, "--corpus SAMPLE"))
    );
}

#[test]
fn flags_win_over_the_config_and_its_mistakes_name_their_line() {
    let files = [
        ("a/c.toml", "\u{FEFF}k = 3\r\ntop = 2\r\ntf = 'LOG'\r\nstop_words = 'stop.txt'\r\n"),
        ("a/stop.txt", "minister"),
        ("key.toml", "k = 3\nsead = 1"),
        ("value.toml", "\n\nidf = 'steep'"),
    ];
    let place = folder(files);
    let settings = &json(newsclust(&place, "--corpus SAMPLE --config a/c.toml -k 4"))["settings"];
    assert_eq!(
        [&settings["k"], &settings["top"], &settings["tf"], &settings["stop_words"]],
        [&json!(4), &json!(2), &json!("log"), &json!(["minister"])]
    );
    assert_fails(newsclust(&place, "--corpus SAMPLE --config key.toml"), 2, "line 2: sead: unknown key");
    assert_fails(newsclust(&place, "--corpus SAMPLE --config value.toml"), 2, "line 3: idf");
}

#[test]
fn config_keys_that_do_not_apply_are_passed_over() {
    let config = "text_column = 2\nid_column = 1\nno_header = true\nlabels_from = 'name'\ninit = 'voted'\nmerge_to = 8";
    let place = folder([
        ("all.toml", config),
        ("header.toml", "no_header = true\nlabel_column = 'desk'"),
        ("p.txt", "a 0\nb 1\nc 10\n"),
    ]);
    for (job, same_as) in [("sweep SAMPLE -k 2..3", ""), ("sweep --points p.txt -k 2..3", " --id-column 1")] {
        let with_config = json(newsclust(&place, &format!("{job} --config all.toml")));
        assert_eq!(with_config, json(newsclust(&place, &format!("{job}{same_as}"))));
    }
    stdout(newsclust(&place, "vectorize SAMPLE --out made --config all.toml"));
    let mut piped = newsclust(&place, "- -k 2 --config header.toml --labels-from none");
    piped.write_stdin("{\"text\": \"rain\"}\n{\"text\": \"goal\"}\n");
    assert_eq!(json(piped)["summary"]["documents"], 2);
    assert_fails(newsclust(&place, "SAMPLE --config all.toml --no-header"), 2, "--no-header does not apply");
}

#[test]
fn a_configs_words_are_read_in_the_flags_encoding_and_never_garbled() {
    let gbk = |text| encoding_rs::GBK.encode(text).0.into_owned();
    let place = folder([
        ("file.toml", gbk("# 设置\nencoding = 'utf-8'\nstop_words = 'stop.txt'")),
        ("stop.txt", gbk("记者")),
        ("inline.toml", gbk("\nstop_words = ['记者']")),
        ("t.csv", gbk("text\n比赛 球队\n股票 市场\n")),
    ]);
    let job = "t.csv -k 2 --encoding gbk --config";
    assert_eq!(json(newsclust(&place, &format!("{job} file.toml")))["settings"]["stop_words"], json!(["记者"]));
    assert_fails(newsclust(&place, &format!("{job} file.toml --csv stop.txt")), 2, "is an input");
    assert_fails(newsclust(&place, &format!("{job} inline.toml")), 2, "line 2: stop_words: not UTF-8");
}

#[test]
fn wrong_usage_exits_with_2_and_a_failed_run_with_1() {
    let place = folder([("p.txt", "1 2\n3 4\n")]);
    for (arguments, status, message) in [
        ("--corpus SAMPLE -k 0", 2, "k is 0"),
        ("--corpus SAMPLE -k -3", 2, "at least 1"),
        ("--corpus SAMPLE --wcss-tol -1", 2, "--wcss-tol is -1"),
        ("--corpus SAMPLE --language klingon", 2, "unknown language"),
        ("--corpus SAMPLE --split largest-sse", 2, "--algorithm bisecting"),
        ("--corpus SAMPLE --merge-by sse", 2, "--merge-to"),
        ("--corpus SAMPLE --labels p.txt", 2, "--labels applies only"),
        ("--points p.txt -k 2 --tf log", 2, "--tf applies only"),
        ("--points p.txt -k 2 --init voted", 2, "needs text"),
        ("--matrix m.mtx --encoding gbk", 2, "--encoding applies only"),
        ("sweep --points p.txt --labels p.txt", 2, "--labels applies only"),
        ("vectorize --points p.txt --out made", 2, "cannot be used"),
        ("--points p.txt --corpus SAMPLE", 2, "cannot be used"),
        ("sweep --points p.txt -k 3..2", 2, "3..2"),
        ("--seed 1 predict --model m SAMPLE", 2, "before its flags: newsclust predict"),
        ("--model m predict SAMPLE", 2, "before its flags: newsclust predict"),
        ("--dedup sweep --corpus SAMPLE", 2, "before its flags: newsclust sweep"),
        ("--corpus sweep --sead 1", 2, "unexpected argument '--sead'"),
        ("--points p.txt -k 3", 1, "only 2"),
        ("--corpus absent", 1, "absent"),
        ("predict --model p.txt SAMPLE", 1, "p.txt is not a whole newsclust model"),
    ] {
        assert_fails(newsclust(&place, arguments), status, message);
    }
}

#[test]
fn outputs_are_refused_before_the_work_and_never_replace_an_input() {
    let place = folder([
        ("news/a.txt", TOPICS[0]),
        ("news/b.txt", TOPICS[1]),
        ("t.csv", "text\nrain\nsun\n"),
        ("old.json", "kept"),
    ]);
    assert_fails(newsclust(&place, "--corpus news -k 9 --json absent/out.json"), 1, "folder does not exist");
    assert_fails(newsclust(&place, "--corpus t.csv -k 2 --csv ./t.csv"), 2, "is an input");
    assert_fails(newsclust(&place, "--corpus news -k 2 --json news/a.txt"), 2, "is an input");
    assert_fails(newsclust(&place, "--corpus news -k 2 --json x --csv x"), 2, "two outputs");
    assert_fails(newsclust(&place, "--corpus news -k 2 --json - --csv /dev/stdout"), 2, "two outputs");
    assert_fails(newsclust(&place, "--corpus news -k 2 --json absent/"), 1, "it is a folder");
    assert_fails(newsclust(&place, "--corpus news -k 9 --json old.json"), 1, "k is 9");
    assert_eq!(fs::read_to_string(place.path().join("old.json")).unwrap(), "kept");
    assert_eq!(fs::read_dir(&place).unwrap().count(), 3);
}

#[test]
fn users_text_stays_text_in_a_spreadsheet_and_a_terminal() {
    let table = "id,title,text,label\n@id,=1+1,比赛 球队,-x\n\u{1b}[2J,\u{1b}]0;owned\u{7}股票,股票 市场,\u{1b}[31m\n";
    let place = folder([("t.csv", table)]);
    let report = stdout(newsclust(&place, "--corpus t.csv -k 2 --csv out.csv"));
    assert!(report.contains("股票") && !report.contains(|letter: char| letter.is_control() && letter != '\n'));
    let sheet = fs::read_to_string(place.path().join("out.csv")).unwrap();
    assert!(
        sheet.starts_with("\u{FEFF}id,cluster,") && sheet.contains("\r\n'@id,0,'-x,") && sheet.contains(",'=1+1,"),
        "{sheet}"
    );
}

#[test]
fn help_leads_with_examples_and_completions_know_the_flags() {
    assert!(
        stdout(newsclust(".", "--help")).lines().take(24).collect::<String>().contains("--corpus all_NewsData -k 5")
    );
    assert!(stdout(newsclust(".", "-h")).contains("\nClustering:\n"));
    assert!(stdout(newsclust(".", "completions bash")).contains("--save-model"));
}

#[cfg(unix)]
mod on_unix {
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::{Command, Stdio};

    use super::*;

    const MODEL: &[u8] = include_bytes!("fixtures/format-1/english.model");

    fn process(place: &TempDir, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_newsclust"));
        command.current_dir(place).args(arguments);
        command
    }

    fn closed_pipe() -> std::io::PipeWriter {
        std::io::pipe().unwrap().1
    }

    #[test]
    fn a_closed_pipe_ends_quietly_with_the_files_written() {
        for job in [&[SAMPLE][..], &["predict", "--model", "m", SAMPLE]] {
            for pipe in ["-", "/dev/fd/1"] {
                let place = folder([("m", MODEL)]);
                let mut command = process(&place, job);
                let run = command.args(["--json", pipe, "--csv", "out.csv"]).stdout(closed_pipe()).output().unwrap();
                assert_eq!((run.status.code(), &run.stderr[..]), (Some(0), &b""[..]));
                assert_eq!(fs::read_to_string(place.path().join("out.csv")).unwrap().lines().count(), 101);
            }
        }
    }

    #[test]
    fn an_endless_prediction_stops_when_nothing_reads_it() {
        let place = folder([("m", MODEL)]);
        let mut command = process(&place, &["predict", "--model", "m", "-"]);
        let mut child = command.stdin(Stdio::piped()).stdout(closed_pipe()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        assert!((0..1_000_000).any(|_| stdin.write_all(b"{\"text\": \"hospital patients\"}\n").is_err()));
        assert!(child.wait().unwrap().success());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn no_file_is_replaced_unless_all_could_be_written() {
        let place = folder([("m", MODEL), ("out.json", b"kept")]);
        for job in ["SAMPLE", "predict --model m SAMPLE"] {
            assert_fails(newsclust(&place, &format!("{job} --json out.json --timings /dev/full")), 1, "/dev/full");
            assert_eq!(fs::read_to_string(place.path().join("out.json")).unwrap(), "kept");
        }
    }

    #[test]
    fn a_kill_during_the_write_leaves_the_old_file() {
        let place = folder([("m", MODEL), ("out.json", b"kept")]);
        let mut child = process(&place, &["predict", "--model", "m", "-", "--json", "out.json"])
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        // Far more than a pipe and the write buffer hold, so writing has begun when this returns.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all("{\"text\": \"hospital patients\"}\n".repeat(60_000).as_bytes()).unwrap();
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_eq!(fs::read_to_string(place.path().join("out.json")).unwrap(), "kept");
    }

    #[test]
    fn a_replaced_file_keeps_its_mode_and_its_link() {
        let place = folder([("real.json", "old")]);
        let (real, link) = (place.path().join("real.json"), place.path().join("link.json"));
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).and_then(|()| symlink(&real, &link)).unwrap();
        stdout(newsclust(&place, "--corpus SAMPLE --json link.json"));
        assert!(link.is_symlink() && fs::read_to_string(&real).unwrap().contains("clusters"));
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn an_open_descriptor_is_written_to_and_not_replaced() {
        let place = folder([("log", "before\n")]);
        let log = fs::File::options().append(true).open(place.path().join("log")).unwrap();
        assert!(
            process(&place, &["--corpus", SAMPLE, "--timings", "/dev/fd/2"])
                .stderr(log)
                .output()
                .unwrap()
                .status
                .success()
        );
        assert!(fs::read_to_string(place.path().join("log")).unwrap().starts_with("before\n{"));
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_corpus_is_refused_for_the_memory_that_its_text_needs_and_not_for_its_size() {
        let rows = "{\"text\": \"news\"}\n".repeat(100_000);
        let wide = format!("{{\"text\": \"news\", \"vector\": \"{}\"}}\n", "0.5 ".repeat(25_000)).repeat(20);
        let numbers = "x,y\n".to_owned() + &"1,2\n".repeat(2_000_000);
        let place =
            folder([("big.jsonl", &rows), ("wide.jsonl", &wide), ("two/a.jsonl", &rows), ("two/b.csv", &numbers)]);
        for name in ["big.jsonl", "wide.jsonl", "two/b.csv"] {
            fs::File::options().write(true).open(place.path().join(name)).unwrap().set_len(8 << 30).unwrap();
        }
        let capped = |corpus: &str| {
            let mut command = assert_cmd::Command::new("sh");
            let script = format!("ulimit -v 1048576; exec \"$0\" vectorize {corpus} --out made --threads 2");
            command.current_dir(&place).args(["-c", &script, env!("CARGO_BIN_EXE_newsclust")]);
            command
        };
        assert_fails(capped("big.jsonl"), 1, "going by its first rows, needs an estimated");
        // It is read up to the zeros that pad it.
        assert_fails(capped("wide.jsonl"), 1, "line 21");
        capped("two").assert().success();
    }
}
