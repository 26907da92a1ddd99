//! Inputs through the real command: each format, standard input, earlier outputs and the limits.
#![cfg(feature = "cli")]

mod common;

use std::fs;

use assert_cmd::Command;
use common::files::{folder, gzip};
use common::{assert_fails, newsclust};
use serde_json::{Value, json};
use tempfile::TempDir;

const NEWSCLUST: &str = env!("CARGO_BIN_EXE_newsclust");
#[cfg(all(feature = "workbooks", feature = "parquet"))]
const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tables");
const ARTICLES: [(&str, &str); 4] = [
    ("sport", "The striker scored twice, and the team won the match"),
    ("sport", "The team lost the match after the striker missed"),
    ("money", "The bank raised interest rates as inflation climbed"),
    ("money", "Inflation eased, and the bank held interest rates"),
];

fn result(mut command: Command) -> Value {
    command.args(["-k", "2"]);
    common::json(command)
}

fn article_folder(extension: &str, content: impl Fn(&str) -> String) -> TempDir {
    folder((1..).zip(ARTICLES).map(|(number, (label, text))| (format!("{number}{label}.{extension}"), content(text))))
}

#[test]
fn every_table_format_and_standard_input_give_the_same_result() {
    let records = ARTICLES.map(|(label, text)| json!({ "label": label, "text": text }));
    let lines = records.each_ref().map(|record| format!("{record}\n")).concat();
    let rows = |separator| {
        let rows = ARTICLES.map(|(label, text)| format!("{label}{separator}\"{text}\"\r\n")).concat();
        format!("Weekly export\r\n\r\nLabel{separator} TEXT \r\n{rows}").into_bytes()
    };
    let files = [
        ("a.csv", rows(';')),
        ("a.tsv", rows('\t')),
        ("a.csv.gz", gzip(rows(','))),
        ("a.json", serde_json::to_vec_pretty(&records).unwrap()),
        ("a.jsonl", lines.clone().into_bytes()),
    ];
    let place = folder(files.clone());
    let mut piped = newsclust(&place, "--corpus -");
    piped.write_stdin(lines);
    let expected = result(piped);
    assert_eq!(expected["scores"]["purity"], 1.0);
    for (name, _) in files {
        assert_eq!(result(newsclust(&place, &format!("--corpus {name}"))), expected, "{name}");
    }
}

#[test]
fn saved_pages_give_the_clusters_of_their_text() {
    let page = |text: &str| {
        let text = text.replace(' ', "&nbsp;");
        format!("<html><script>function f() {{}}</script><nav>Home &amp; away</nav><p>{text}</p></html>")
    };
    let [plain, pages] = [article_folder("txt", str::to_owned), article_folder("html", page)];
    let [plain, pages] = [plain, pages].map(|place| result(newsclust(&place, "--corpus .")));
    assert_eq!(pages["summary"], plain["summary"]);
}

#[test]
fn outputs_in_the_corpus_folder_do_not_change_the_next_run() {
    let place = article_folder("txt", str::to_owned);
    let before = result(newsclust(&place, "--corpus ."));
    for _ in 0..2 {
        let outputs = "--json out.json --csv out.csv --save-model out.model --timings times.json";
        newsclust(&place, &format!("--corpus . -k 2 {outputs}")).assert().success();
        newsclust(&place, "vectorize --corpus . --out vectors").assert().success();
    }
    let after = result(newsclust(&place, "--corpus ."));
    assert_eq!(after["documents"], before["documents"]);
    assert_eq!(after["skipped"].as_array().unwrap().len(), 9);
}

#[test]
fn labels_typed_differently_are_one_label_and_the_report_says_so_once() {
    let labels = ["Café", "cafe\u{301}", "ＣＡＦÉ", "café.", "cafe"];
    let place = folder([
        ("labels.txt", labels.join("\n")),
        ("p.csv", format!("x,label\n{}", labels.map(|label| format!("1,{label}\n")).concat())),
        ("m.mtx", "%%MatrixMarket matrix array real general\n5 1\n1\n1\n1\n1\n1\n".to_owned()),
    ]);
    for job in [
        "--points p.csv -k 1 --save-model p.model",
        "--points p.csv -k 1 --labels labels.txt",
        "m.mtx -k 1 --idf none --labels labels.txt --save-model m.model",
        "predict --model p.model p.csv",
        "predict --model m.model m.mtx --labels labels.txt",
    ] {
        let report = common::stdout(newsclust(&place, &format!("{job} --json out.json")));
        assert_eq!(report.matches("Labels typed differently").count(), 1, "{job}");
        let found: Value = serde_json::from_slice(&fs::read(place.path().join("out.json")).unwrap()).unwrap();
        let found = [0, 1, 2, 3, 4].map(|at| found["documents"][at]["label"].clone());
        assert_eq!(found, ["Café", "Café", "Café", "Café", "cafe"], "{job}");
    }
}

#[test]
fn a_wrong_flag_exits_with_2_and_a_wrong_file_with_1() {
    let place = article_folder("txt", str::to_owned);
    assert_fails(newsclust(&place, "--corpus . --encoding klingon"), 2, "unknown encoding");
    assert_fails(newsclust(&place, "--corpus . --text-column 2"), 2, "--text-column does not apply");
    assert_fails(newsclust(&place, "--corpus missing"), 1, "missing: cannot be read");
    let mut piped = newsclust(&place, "--corpus -");
    piped.write_stdin("{\"text\":\"one\"}\n{broken\n");
    assert_fails(piped, 1, "standard input, line 2: broken JSON");
}

#[cfg(target_os = "linux")]
fn within_a_gibibyte(place: &TempDir, arguments: &str) -> Command {
    let mut capped = Command::new("sh");
    let script = format!("ulimit -v 1048576 && exec \"$0\" {arguments} -k 2 --threads 2");
    capped.current_dir(place).args(["-c", &script, NEWSCLUST]);
    capped
}

#[cfg(target_os = "linux")]
#[test]
fn inputs_over_a_limit_are_refused_within_a_gibibyte() {
    let banner = "%%MatrixMarket matrix coordinate real general\n";
    // Gzip files may be joined, so these expand to 2 GiB.
    let bomb = |opening: &str, filler: &str| {
        [gzip(opening), gzip(filler.repeat((1 << 20) / filler.len())).repeat(2048)].concat()
    };
    let place = folder([
        ("good.csv", "text\none two\ntwo three\n".into()),
        ("good.mtx", format!("{banner}2 2 2\n1 1 1\n2 2 1\n").into()),
        ("lines.jsonl.gz", bomb("{\"text\":\"one\"}\n", &format!("{:4095}\n", ""))),
        ("cell.csv.gz", bomb("id,text\n1,\"", "a")),
        ("deep.xml", format!("<rss>{}", "<a>".repeat(1 << 18)).into()),
        ("deep.html", format!("<html>{}", "<dd><li>".repeat(1 << 17)).into()),
        ("deep.json", "[".repeat(1 << 20).into()),
        ("wide.csv", format!("id,text\n{}a", "a,".repeat(1 << 20)).into()),
        ("rows.mtx", format!("{banner}4000000000 4000000000 1\n1 1 1\n").into()),
        ("entries.mtx", format!("{banner}3000000000 9 3000000000\n1 1 1\n").into()),
    ]);
    for name in ["huge.txt", "huge.csv", "huge.jsonl", "huge.json"] {
        fs::File::create(place.path().join(name)).unwrap().set_len(2 << 30).unwrap();
    }
    for (arguments, expected) in [
        ("--corpus huge.txt", "limit of 16 MiB for one article"),
        ("--corpus huge.csv", "limit of 16 MiB for one row"),
        ("--corpus huge.jsonl", "limit of 16 MiB for one row"),
        ("--corpus huge.json", "limit of 16 MiB for one row"),
        ("--corpus lines.jsonl.gz", "the limit for gzip"),
        ("--corpus cell.csv.gz", "the limit for gzip"),
        ("--corpus deep.json", "limit of 64 levels"),
        ("--corpus deep.xml", "limit of 64 levels"),
        ("--corpus deep.html", "limit of 512 levels"),
        ("--corpus wide.csv", "limit of 100000 columns"),
        ("--corpus good.csv --stop-words huge.txt", "limit of 16 MiB"),
        ("--corpus good.csv --start huge.txt", "limit of 128 MiB"),
        ("--matrix good.mtx --labels huge.txt", "limit of 128 MiB"),
        ("--matrix rows.mtx", "the limits are"),
        ("--matrix entries.mtx", "but the file holds 1"),
        ("--matrix huge.txt", "limit of 16 MiB for one row"),
        ("--points huge.txt", "no rows of numbers"),
    ] {
        assert_fails(within_a_gibibyte(&place, arguments), 1, expected);
    }
}

#[cfg(all(target_os = "linux", feature = "workbooks", feature = "parquet"))]
#[test]
fn workbooks_and_parquet_that_expand_past_a_limit_are_refused_within_a_gibibyte() {
    use common::files::{ods, xlsx, zip};
    let cell = |place: &str| format!("<c r=\"{place}\" t=\"inlineStr\"><is><t>word</t></is></c>");
    let far_cells: String = (1..20_000).map(|row| format!("<row>{}</row>", cell(&format!("XFD{row}")))).collect();
    let repeated = r#"<table:table-row table:number-rows-repeated="1000000">
        <table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/></table:table-row>"#;
    // The sizes in a zip's headers are only claims.
    let (mut lying, size) = (zip([("xl/sharedStrings.xml", " ".repeat(70_000))]), 70_000_u32.to_le_bytes());
    while let Some(at) = lying.windows(4).position(|bytes| bytes == size) {
        lying[at..at + 4].copy_from_slice(&9_u32.to_le_bytes());
    }
    let place = folder([
        ("packed.xlsx", zip([("xl/sharedStrings.xml", " ".repeat(17 << 20))])),
        ("lying.xlsx", lying),
        ("far.xlsx", xlsx(&[("News", far_cells)])),
        ("repeated.ods", ods(repeated)),
    ]);
    for (name, expected) in [
        ("packed.xlsx", "the limit for a workbook"),
        ("lying.xlsx", "broken workbook"),
        ("far.xlsx", "the limit for a workbook"),
        ("repeated.ods", "limit of 5000000 cells"),
        (&format!("{FIXTURES}/repeated.parquet"), "the limit for Parquet"),
        (&format!("{FIXTURES}/deep.parquet"), "limit of 64 levels"),
    ] {
        assert_fails(within_a_gibibyte(&place, &format!("--corpus '{name}'")), 1, expected);
    }
}

#[cfg(all(feature = "workbooks", feature = "parquet"))]
#[test]
fn every_format_gives_the_same_clusters_and_dates() {
    let dated = || (1..).zip(ARTICLES).map(|(day, (label, text))| (format!("2024-03-0{day}"), label, text));
    let item = |(date, _, text)| format!("<item><pubDate>{date}</pubDate><description>{text}</description></item>");
    let records: Vec<_> = dated().map(|(date, _, text)| json!({ "published": date, "body": text })).collect();
    let page = |date, text| format!("<html><meta property=\"article:published_time\" content=\"{date}\"><p>{text}");
    let mut files = vec![
        (
            "a.csv".to_owned(),
            dated().fold("date,text\n".to_owned(), |rows, (date, _, text)| rows + &format!("{date},\"{text}\"\n")),
        ),
        ("a.json".to_owned(), json!({ "articles": records }).to_string()),
        ("a.rss".to_owned(), format!("<rss><channel>{}</channel></rss>", dated().map(item).collect::<String>())),
    ];
    files.extend(dated().map(|(date, _, text)| (format!("texts/{date}.txt"), text.to_owned())));
    files
        .extend((1..).zip(dated()).map(|(number, (date, _, text))| (format!("pages/{number}.html"), page(date, text))));
    let place = folder(files);
    let fixtures = ["xlsx", "xls", "ods", "parquet"].map(|extension| format!("{FIXTURES}/news.{extension}"));
    let expected = json!([[true, "2024-03-01"], [true, "2024-03-02"], [false, "2024-03-03"], [false, "2024-03-04"]]);
    for name in ["a.csv", "a.json", "a.rss", "texts", "pages"].into_iter().chain(fixtures.iter().map(String::as_str)) {
        let mut command = newsclust(&place, "--corpus");
        command.arg(name);
        let found = result(command);
        let documents = found["documents"].as_array().unwrap();
        let brief = |document: &Value| json!([document["cluster"] == documents[0]["cluster"], document["date"]]);
        assert_eq!(documents.iter().map(brief).collect::<Value>(), expected, "{name}");
    }
}

#[test]
fn sources_addresses_and_kept_columns_reach_the_csv_and_predict_prefers_the_fits_columns() {
    let row = |(label, text)| format!("Post,https://example.org/{label},=1+1,\"{text}\",{label} in brief\n");
    let place = folder([("a.csv", format!("outlet,link,cluster,lead,text\n{}", ARTICLES.map(row).concat()))]);
    let job = "--corpus a.csv -k 2 --text-column lead --keep-columns cluster --save-model a.model --csv -";
    let written = common::stdout(newsclust(&place, job));
    let mut rows = csv::Reader::from_reader(written.trim_start_matches('\u{feff}').as_bytes());
    let first: std::collections::HashMap<String, String> = rows.deserialize().next().unwrap().unwrap();
    assert_eq!(
        [&first["source"], &first["url"], &first["input_cluster"]],
        ["Post", "https://example.org/sport", "'=1+1"]
    );
    let predicted = common::stdout(newsclust(&place, "predict --model a.model a.csv --csv -"));
    assert!(predicted.contains("The striker scored twice"), "{predicted}");
}

#[test]
fn a_lone_file_of_lines_is_advised_to_say_so() {
    let place = folder([("a.txt", ARTICLES.map(|(_, text)| text).join("\n"))]);
    assert_fails(newsclust(&place, "--corpus a.txt -k 2"), 1, "--lines");
    assert_eq!(result(newsclust(&place, "--corpus a.txt --lines"))["documents"].as_array().unwrap().len(), 4);
}
