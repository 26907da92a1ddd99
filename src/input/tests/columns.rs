//! Which column is the text, and what the others are for.

use serde_json::{Value, json};

use super::*;

fn csv(header: &str, row: impl Fn(usize) -> String) -> String {
    (0..30).fold(format!("{header}\n"), |rows, at| rows + &row(at) + "\n")
}

fn jsonl(record: impl Fn(usize) -> Value) -> String {
    (0..200).map(|at| format!("{}\n", record(at))).collect()
}

#[test]
fn the_one_column_of_prose_is_the_text_whatever_its_name() {
    for name in ["news_content", "raw", "全文"] {
        let rows = csv(&format!("title,{name},desk"), |at| format!("Quay {at},{},city", paragraph(at)));
        let found = table("a.csv", rows, "").unwrap();
        assert_eq!(found.texts()[2], format!("Quay 2\n{}", paragraph(2)));
        assert_eq!(found.notes(), [format!("Text from columns \"title\", {name:?}.")]);
    }
    let rows = csv("content,raw", |at| format!("{},{}", ["video", "story"][at % 2], paragraph(at)));
    assert_eq!(table("a.csv", rows, "").unwrap().texts()[0], paragraph(0));
}

#[test]
fn two_columns_that_could_be_the_text_stop_the_run_unless_a_model_prefers_one() {
    let rows = csv("first,second", |at| format!("{},{}", paragraph(at), paragraph(at + 50)));
    assert_refused(table("a.csv", &rows, ""), r#""first", "second"; name one or more with --text-column"#);
    let options = ReadOptions { preferred_text_columns: vec!["second".to_owned()], ..defaults() };
    assert_eq!(with_file("a.csv", &rows, |path| read(path, &options)).unwrap().texts()[0], paragraph(50));
}

#[test]
fn each_record_gives_the_best_text_that_it_has() {
    let records = jsonl(|at| match at {
        150 => json!({ "title": "Quay", "content": null, "description": "A short account of it" }),
        151 => json!({ "title": "Quay", "content": "", "wire_copy": paragraph(at) }),
        _ => json!({ "title": "Quay", "content": paragraph(at), "description": "A short account of it" }),
    });
    let found = table("a.jsonl", records, "").unwrap();
    let texts =
        [paragraph(149), "A short account of it".to_owned(), paragraph(151)].map(|body| format!("Quay\n{body}"));
    assert_eq!(found.texts()[149..152], texts);
    assert_eq!(found.notes(), [r#"Text from columns "title", "content", "description", "wire_copy"."#]);
}

#[test]
fn nested_fields_go_by_dotted_names() {
    let records = jsonl(
        |at| json!({ "fields": { "bodyText": paragraph(at), "desk": { "code": "P" } }, "source": { "id": 4, "name": "Post" } }),
    );
    for flags in ["label=fields.desk.code", "label=fields.desk.code text=fields.bodyText source=source.name"] {
        let first = table("a.jsonl", &records, flags).unwrap().documents.remove(0);
        assert_eq!(
            (first.text, first.label.as_deref(), first.source.as_deref()),
            (paragraph(0), Some("P"), Some("Post"))
        );
    }
}

#[test]
fn a_table_with_no_header_stops_the_run_though_a_label_is_a_usual_name() {
    for (odd_row, text) in [(20, "ferries sail from pier"), (0, "ferries sail from pier"), (20, "ferries sail")] {
        let row =
            |at: usize| format!("{},{text} {at}\n", if at == odd_row { "story" } else { ["port", "sport"][at % 2] });
        assert_refused(table("a.csv", (0..40).map(row).collect::<String>(), ""), "--no-header");
    }
}

#[test]
fn dates_sources_addresses_and_kept_columns_are_read_with_each_article() {
    let rows = "text,Published At,outlet,link,filed\none,1 May 2024,Post,https://example.org/1, late \ntwo,,,,\n";
    let found = table("a.csv", rows, "keep=filed,1").unwrap();
    assert_eq!(found.all(|document| &document.date), ["1 May 2024", "-"]);
    assert_eq!(found.all(|document| &document.source), ["Post", "-"]);
    assert_eq!(found.all(|document| &document.url), ["https://example.org/1", "-"]);
    assert_eq!(found.documents[0].cells, ["late ", "one"]);
    assert_eq!(table("a.csv", rows, "date=filed").unwrap().all(|document| &document.date), ["late", "-"]);

    let records = jsonl(|at| if at < 199 { json!({ "text": "one" }) } else { json!({ "text": "two", "late": 1 }) });
    assert_eq!(table("a.jsonl", records, "keep=all").unwrap().documents[199].cells, ["two", "1"]);
}
