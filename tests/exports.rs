//! CSV and Matrix Market, as the programs that open them will read them.

mod common;

use common::{matrix, points, with_k};
use newsclust::{Points, fit, report};

fn csv_of_ids(ids: &[&str]) -> String {
    let ids: Vec<String> = ids.iter().map(|&id| id.to_owned()).collect();
    let rows = points(&vec![[0.0]; ids.len()]);
    let mut out = Vec::new();
    report::csv::write(&fit(Points { ids: Some(ids), ..rows }, &with_k(1)).unwrap().outcome, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn no_cell_is_a_formula_whether_a_spreadsheet_splits_at_commas_or_at_semicolons() {
    let text = csv_of_ids(&["=1+1", " @SUM(1)", "-1+1", "-inf", "\t+A1", "a;=1+1;", "a, b; -A1", "a;\"=1", "a;"]);
    for delimiter in *b",;" {
        let mut rows = csv::ReaderBuilder::new().delimiter(delimiter).flexible(true).from_reader(text.as_bytes());
        let rows: Vec<_> = rows.records().map(Result::unwrap).collect();
        assert_eq!(rows.len(), 9);
        assert!(rows.iter().flatten().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@'])), "{rows:?}");
    }
}

#[test]
fn numbers_and_plain_text_are_left_as_they_are_and_a_semicolon_is_quoted() {
    let text = csv_of_ids(&["-1", "+2.5", "a-b", "rates rise; shares fall"]);
    let ids: Vec<&str> = text.lines().skip(1).filter_map(|line| line.split(',').next()).collect();
    assert_eq!(ids, ["-1", "+2.5", "a-b", "\"rates rise; shares fall\""]);
}

#[test]
fn a_matrix_is_written_alike_whether_it_is_stored_by_rows_or_by_columns() {
    let by_rows = matrix(&[vec![0.0, 0.0, 0.5], vec![2.0, 0.0, 0.0]]);
    for stored in [by_rows.to_csc(), by_rows] {
        let mut out = Vec::new();
        report::matrix_market::write(stored.view(), &mut out).unwrap();
        let expected = "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 3 0.5\n2 1 2.0\n";
        assert_eq!(String::from_utf8(out).unwrap(), expected);
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_csv_carries_dates_sources_addresses_and_the_users_own_columns() {
    let input = "text,date,source,url,name,note\n\
        The striker scored a late goal in the match,14 March 2020,Post,https://example.org/a,Ann,=1+1\n\
        The keeper saved a late goal in the match,2020-03-15,Wire,https://example.org/b,Bo,\"two\nlines\"\n";
    let text = common::output("--csv", input, "input.csv -k 1 --keep-columns name,note");
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    let cells = |row: usize| ["date", "source", "url", "input_name", "note"].map(|name| rows[row][name].as_str());
    assert_eq!(cells(0), ["2020-03-14", "Post", "https://example.org/a", "Ann", "'=1+1"]);
    assert_eq!(cells(1), ["2020-03-15", "Wire", "https://example.org/b", "Bo", "two\nlines"]);
    assert!(rows[0]["name"] == rows[1]["name"] && rows[0]["name"] != "Ann");
}
