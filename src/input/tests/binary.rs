//! Workbooks and Parquet. `tests/fixtures/tables/make.py` wrote the fixtures.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::arbitrary::{damage, damaged};
use super::files::{ods, xlsx};
use super::*;

const FIXTURES: [&str; 5] = ["news.xlsx", "news.xls", "news.ods", "news.parquet", "typed.parquet"];

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/tables").join(name)).unwrap()
}

/// Rows from lines whose cells are separated by bars.
fn rows(lines: &str) -> String {
    let cell = |text| format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#);
    lines.lines().map(|line| format!("<row>{}</row>", line.split('|').map(cell).collect::<String>())).collect()
}

#[test]
fn numbers_and_times_are_read_as_they_are_shown_whatever_the_files_name() {
    for name in &FIXTURES[..4] {
        for saved_as in [name, "a.csv"] {
            let found = table(saved_as, fixture(name), "keep=seen").unwrap();
            assert_eq!(
                (found.ids(), &*found.labels()),
                (vec!["11", "12", "13", "14"], "sport sport money money"),
                "{name}"
            );
            assert_eq!(found.documents[3].date.as_deref(), Some("2024-03-04"), "{name}");
            assert_eq!(found.documents[3].cells, ["2024-03-04T09:30:00"], "{name}");
        }
    }
    assert_eq!(table("a.xls", "id\ttext\n1\tone\n", "").unwrap().texts(), ["one"]);
    assert_refused(table("a.xlsx", "<html>", ""), "a.xlsx: broken workbook");
    assert_refused(table("a.parquet", "text", ""), "a.parquet: broken Parquet");
}

#[test]
fn parquets_structs_lists_and_clocks_become_cells() {
    let found = table("a.parquet", fixture("typed.parquet"), "").unwrap();
    assert_eq!((found.texts(), &*found.labels()), (vec!["Quay\nThe harbour reopened", "Derby"], "port, ships -"));
    assert_eq!(found.all(|document| &document.source), ["Post", "-"]);
    assert_eq!(found.all(|document| &document.date), ["2024-03-01T09:30:00Z", "-"]);
    let found = table("a.parquet", fixture("typed.parquet"), "date=day keep=vector").unwrap();
    assert_eq!((found.documents[0].date.as_deref(), &*found.documents[0].cells[0]), (Some("2024-03-01"), "0.5, 2"));
}

#[test]
fn the_sheet_with_the_text_is_read_and_two_such_sheets_need_a_name() {
    let articles =
        |first| rows(&format!("Weekly export\nlabel|story text\nport|{}\nport|{}", paragraph(first), paragraph(9)));
    let [notes, counts] = [rows("About\nMade on a Monday"), rows("day|count\nMonday|3")];
    let found = table("a.xlsx", xlsx(&[("Notes", notes), ("May", articles(1)), ("Counts", counts)]), "").unwrap();
    assert_eq!(found.texts(), [paragraph(1), paragraph(9)]);
    assert_eq!(found.notes()[1], "Rows from the sheet \"May\".");

    let two = xlsx(&[("May", articles(1)), ("June", articles(2))]);
    assert_refused(table("a.xlsx", &two, ""), r#""May", "June"; name one with --sheet"#);
    assert_eq!(table("a.xlsx", &two, "sheet=june").unwrap().texts()[0], paragraph(2));
    assert_refused(table("a.xlsx", &two, "sheet=July"), "--sheet \"July\" is not among");
}

#[test]
fn a_sheet_with_no_header_needs_the_option() {
    let workbook = xlsx(&[("May", rows(&format!("port|{}\nport|{}", paragraph(1), paragraph(2))))]);
    assert_refused(table("a.xlsx", &workbook, ""), "--no-header");
    assert_eq!(table("a.xlsx", &workbook, "no-header label=1").unwrap().labels(), "port port");
}

#[test]
fn the_blank_million_rows_that_end_an_ods_sheet_are_within_the_limits() {
    let row = |text| {
        format!(
            r#"<table:table-row><table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell></table:table-row>"#
        )
    };
    let blank = r#"<table:table-row table:number-rows-repeated="1048574"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>"#;
    assert_eq!(table("a.ods", ods(&(row("text") + &row("one") + blank)), "").unwrap().texts(), ["one"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_bytes_give_documents_or_an_error_that_names_the_file(damage in damage()) {
        // A zip's checksums catch most damage, so a sheet is also damaged before it is packed.
        let sheet = damaged(rows("label|text\nport|one\nport|two").as_bytes(), &damage);
        let packed = ("a.xlsx", xlsx(&[("May", String::from_utf8_lossy(&sheet).into_owned())]));
        for (name, bytes) in FIXTURES.map(|name| (name, damaged(&fixture(name), &damage))).into_iter().chain([packed]) {
            match table(name, bytes, "") {
                Ok(found) => prop_assert!(!found.ids().contains(&"")),
                Err(error) => prop_assert!(error.to_string().contains(name), "{}", error),
            }
        }
    }
}

#[test]
fn parquets_binary_cells_are_read_and_a_missing_codec_is_named() {
    let found = table("a.parquet", fixture("binary.parquet"), "").unwrap();
    assert_eq!(
        (found.ids(), found.texts()),
        (vec!["00010203-0405-0607-0809-0a0b0c0d0e0f"], vec!["The caf\u{FFFD} reopened today"])
    );
    assert!(found.reading.warnings[0].to_string().contains("not UTF-8"));
    assert_refused(table("a.parquet", fixture("brotli.parquet"), ""), "save it with Snappy");
}
