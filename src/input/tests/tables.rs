use super::*;

const CSV: &str = "id,label,title,text\nn1,sport,Derby,\"Rovers won, \"\"at last\"\"\"\nn2,,,港口重开\n";
const JSONL: &str = r#"{"id":"n1","label":"sport","title":"Derby","text":"Rovers won, \"at last\""}
{"id":"n2","label":null,"text":"\u6e2f口重开"}
"#;

fn table(name: &str, bytes: impl AsRef<[u8]>, flags: &str) -> Result<Found, Failure> {
    with_file(name, bytes, |path| read(path, &options(flags)))
}

#[track_caller]
fn assert_clean(name: &str, bytes: impl AsRef<[u8]>, flags: &str) {
    let shown = String::from_utf8_lossy(bytes.as_ref()).into_owned();
    let found = table(name, bytes, flags).unwrap_or_else(|error| panic!("{error} in {shown}"));
    assert_eq!(found.texts(), ["Derby\nRovers won, \"at last\"", "港口重开"], "{shown}");
    assert_eq!((found.ids(), &*found.labels()), (vec!["n1", "n2"], "sport -"), "{shown}");
}

#[test]
fn line_ends_marks_and_gzip_change_nothing() {
    for (name, text) in [("a.csv", CSV), ("a.JSONL", JSONL), ("a.json", JSONL)] {
        resaved(text).iter().for_each(|bytes| assert_clean(name, bytes, ""));
        assert_clean(name, gbk(text), "encoding=gbk");
        assert_clean(name, format!("\u{feff}{text}"), "encoding=gbk");
    }
}

#[test]
fn a_table_as_a_spreadsheet_saves_it_gives_the_clean_result() {
    let separated = |separator| CSV.replace(',', separator).replace(&format!("won{separator}"), "won,");
    for text in [
        separated(";"),
        separated("\t"),
        separated("|"),
        separated(", "),
        format!("sep=;\n{}", separated(";")),
        format!("Weekly export\n\n{CSV}"),
        format!("Title,Weekly export,,\nRows,2,,\n,,,\n{CSV},,,\n"),
        format!("```csv\n{CSV}```\n"),
        CSV.replace('\n', ",\n"),
        CSV.replace("\nn2", "\n\n  \nn2"),
        CSV.replace("id,label,title,text", "ID, Label ,Title,TEXT"),
        CSV.replace("id,label,title,text", "编号,类别,标题,内容"),
    ] {
        assert_clean("a.csv", text, "");
    }
}

#[test]
fn json_may_be_an_array_or_spread_over_lines() {
    let array = format!("[{}]", JSONL.trim().replace('\n', ","));
    let pretty = serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(&array).unwrap()).unwrap();
    for text in [array, pretty, JSONL.replace('{', "{\n").replace(",\"", ",\n\"")] {
        assert_clean("a.json", &text, "");
        assert_clean("a.jsonl", &text, "");
    }
}

#[test]
fn the_one_list_of_records_in_a_wrapper_is_the_table() {
    let array = format!("[\n{}]", JSONL.trim().replace('\n', ","));
    for text in [
        format!(r#"{{"status":"ok","tags":["a"],"errors":[],"articles":{array},"next":null}}"#),
        format!(r#"{{"response":{{"meta":{{"hits":2}},"docs":{array}}}}}"#),
        format!(r#"{{"schema":{{"fields":[{{"name":"id"}}]}},"data":{array}}}"#),
        format!(r#"{{"title":"Post","description":"News","authors":[{{"name":"Desk"}}],"items":{array}}}"#),
        format!(r#"{{"status":"ok","title":"Post","feed":{{"title":"Post"}},"today":{array}}}"#),
    ] {
        resaved(&text).iter().for_each(|bytes| assert_clean("a.json", bytes, ""));
        assert_clean("a.jsonl", text.replace('\n', ""), "text=title,text id=id");
        assert_clean("a.json", gbk(&text), "encoding=gbk");
        assert_refused(table("a.json", gbk(&text), ""), "--encoding");
    }
    let long = format!(r#"{{"articles":[{}]}}"#, [r#"{"text":"a"}"#; 300].join(","));
    let found = table("a.json", long, "").unwrap();
    assert_eq!((found.documents.len(), &*found.notes()[1]), (300, r#"Records from the list "articles"."#));
    let article = r#"{"text":"Rovers won","comments":[{"text":"At last"}]}"#;
    assert_eq!(table("a.json", article, "").unwrap().texts(), ["Rovers won"]);
}

#[test]
fn a_json_feed_gives_its_items_but_a_titled_article_with_a_list_stays_one_document() {
    let feed = r#"{"title":"Post","items":[{"content_text":"Rovers won"},{"title":"Quay","content_html":"Open"}]}"#;
    assert_eq!(table("a.json", feed, "").unwrap().texts(), ["Rovers won", "Quay\nOpen"]);
    assert_eq!(table("a.jsonl", format!("{feed}\n{feed}"), "").unwrap().texts(), ["Post", "Post"]);
    let article = r#"{"title":"Derby","comments":[{"text":"At last"}],"images":[{"title":"Goal"}]}"#;
    assert_eq!(table("a.json", article, "").unwrap().texts(), ["Derby"]);
    let two = r#"{"title":"Post","items":[{"text":"a"}],"posts":[{"text":"b"}]}"#;
    assert_refused(table("a.json", two, ""), r#"several lists of articles, "items", "posts""#);
}

#[test]
fn json_values_of_every_kind_become_text() {
    let lines = r#"{"id":12345678901234567890123,"label":2.0,"text":["one","two"]}
        {"text":"cut \ud83d","label":["a","b"]}
        {"content":{"rendered":"three"},"label":2}
        "four"
        {"text":null}"#;
    let found = table("a.jsonl", lines, "").unwrap();
    assert_eq!(found.ids(), ["12345678901234567890123", "2", "3", "4", "5"]);
    assert_eq!(found.labels(), "2 a, b 2 - -");
    let texts: Vec<_> = found.texts().iter().map(|text| text.replace('\u{fffd}', "")).collect();
    assert_eq!(texts, ["one\ntwo", "cut ", "three", "four", ""]);
}

#[test]
fn columns_are_chosen_by_name_or_position_and_the_choice_is_reported() {
    let rows = "3,Derby,Rovers won\n4,Chips,Prices fell\n";
    let headed = format!("Desk,Head,Main Part\n{rows}");
    for (text, flags) in [
        (rows, "no-header text=2,3 label=1"),
        (&headed, "text=2,3 label=1"),
        (&headed, "text=head,main_part label=DESK"),
    ] {
        let found = table("export.txt", text, flags).unwrap();
        assert_eq!(found.texts(), ["Derby\nRovers won", "Chips\nPrices fell"]);
        assert_eq!((found.ids(), &*found.labels()), (vec!["1", "2"], "3 4"));
    }
    let note = r#"Text from columns "title", "text"; labels from column "label"; ids from column "id"."#;
    assert_eq!(table("a.csv", CSV, "").unwrap().notes(), [note]);
    assert_eq!(table("a.csv", CSV, "from=none").unwrap().labels(), "- -");
    assert_eq!(table("a.csv", CSV, "text=title").unwrap().texts(), ["Derby", ""]);
}

#[test]
fn a_data_row_that_holds_a_usual_name_is_not_the_header() {
    let found = table("a.csv", ",kind,text\n0,article,one\n1,story,two\n", "").unwrap();
    assert_eq!(found.texts(), ["one", "two"]);
}

#[test]
fn commas_in_a_table_of_one_column_are_text() {
    let rows = ["One, two", "Three", "Four, five, six"];
    assert_eq!(table("a.csv", format!("text\n{}", rows.join("\n")), "").unwrap().texts(), rows);
    assert_eq!(table("a.txt", rows.join("\n"), "no-header").unwrap().texts(), rows);
}

#[test]
fn cells_hold_line_breaks_but_a_stray_quote_merges_no_rows() {
    assert_eq!(table("a.csv", "text,id\n\"one\n\ntwo\",a\n", "").unwrap().texts(), ["one\n\ntwo"]);
    let unquoted = "id\ttext\na\t\"Never, she said\nb\t\"Yes\" he said\nc\t\"Open\n";
    assert_eq!(table("a.tsv", unquoted, "").unwrap().texts(), ["\"Never, she said", "\"Yes\" he said", "\"Open"]);
    assert_refused(table("a.csv", "id,text\na,one\nb,\"two\nc,three\n", ""), "line 3: a quoted cell is not closed");
}

#[test]
fn a_long_table_keeps_its_order_and_its_line_numbers() {
    let rows: String = (1..=20_000).map(|row| format!("\"row\r\n{row}\",x\r\n")).collect();
    let found = table("a.csv", format!("text,label\r\n{rows}"), "").unwrap();
    assert_eq!(found.documents.len(), 20_000);
    assert!(found.documents.iter().all(|document| document.text == format!("row\r\n{}", document.id)));
    let ragged = format!("text,label\r\n{rows}a,b,c\r\n\"open");
    assert_refused(table("a.csv", ragged, ""), "line 40002: 3 cells where 2 are expected");
}

#[test]
fn a_table_that_cannot_be_read_says_why() {
    let prose = format!("3,{}\n4,more\n", "long story ".repeat(9));
    let deep = format!("{{\"text\":\"a\",\"extra\":{}{}}}", "[".repeat(70), "]".repeat(70));
    for (name, text, flags, expected) in [
        ("a.csv", "when,who\nMonday,Ann\n", "", r#"no text column among "when", "who""#),
        ("a.csv", CSV, "label=desk", r#"--label-column "desk" is not among the columns "id", "label""#),
        ("a.csv", CSV, "text=5", r#"--text-column "5" is not among"#),
        ("a.csv", &prose, "text=2", "add --no-header"),
        ("a.csv", &prose, "no-header", "columns by number, from 1; the first row is \"3\""),
        ("a.csv", "\n", "", "a.csv: empty"),
        ("a.csv", "PK\x03\x04", "", "save the sheet as CSV"),
        ("a.xlsx", "", "", "save the sheet as CSV"),
        ("a.parquet", "", "", "convert it to CSV"),
        ("a.json", r#"{"new":[{"text":"a"}],"old":[{"text":"b"}]}"#, "", r#"no text field among "new", "old""#),
        ("a.json", r#"{"page":[{"text":"a"}]} {"page":[{"text":"b"}]}"#, "", "lift nested records out"),
        ("a.json", "{\n\"page\":\n[{\"text\":\"a\"},\n1]}", "", "line 4: broken JSON"),
        ("a.json", "[{\"text\":\"a\"},\n{\"text\":\n\"b\" 1}]", "", "line 3: broken JSON"),
        ("a.json", "[{\"text\":\"a\"},", "", "the JSON array is not closed"),
        ("a.jsonl", "{\"text\":\"a\"}\n\n{\"text\":\"b\n", "", "line 3: broken JSON"),
        ("a.jsonl", JSONL, "id=key", r#"--id-column "key" is not among"#),
        ("a.jsonl", JSONL, "no-header", "--no-header does not apply"),
        ("a.jsonl", &deep, "", "limit of 64 levels"),
        ("a.json", &deep, "", "limit of 64 levels"),
    ] {
        assert_refused(table(name, text, flags), expected);
    }
    assert_refused(table("a.csv", gbk("标题,内容\n港口,重开\n"), ""), "--encoding");
    assert_refused(table("a.csv", gbk("text\n港口重开\n球队获胜\n"), ""), "--encoding");
    assert_refused(table("a.csv.gz", &gzip(CSV)[..60], ""), "cannot be read");
}

#[test]
fn a_stray_byte_in_one_row_is_named() {
    let found = table("a.csv", b"text\none\nIt cost \xa35\nthree\n", "").unwrap();
    assert_eq!(found.documents.len(), 3);
    assert!(found.reading.warnings[0].to_string().contains("in \"2\""));
}
