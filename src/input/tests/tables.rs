use super::*;

const CSV: &str = "id,label,title,text\nn1,sport,Derby,\"Rovers won, \"\"at last\"\"\"\nn2,,,港口重开\n";
const JSONL: &str = r#"{"id":"n1","label":"sport","title":"Derby","text":"Rovers won, \"at last\""}
{"id":"n2","label":null,"text":"\u6e2f口重开"}
"#;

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
    assert_eq!(table("a.jsonl", format!("{feed}\n{feed}"), "").unwrap().documents.len(), 4);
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
        ("a.csv", "3,one\n4,two\n", "no-header", "columns by number, from 1; the first row is \"3\""),
        ("a.csv", "\n", "", "a.csv: empty"),
        ("a.xlsx", "", "", "a.xlsx: empty"),
        ("a.zip", "", "", "unpack it and pass the folder"),
        ("a.json", r#"{"new":[{"text":"a"}],"old":[{"text":"b"}]}"#, "", r#"several lists of articles, "new", "old""#),
        ("a.csv", CSV, "sheet=1", "--sheet does not apply"),
        ("a.csv", CSV, "separator=\"", "--separator does not apply"),
        ("a.csv", CSV, "keep=desk", r#"--keep-columns "desk" is not among"#),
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

#[test]
fn rows_that_two_stray_quotes_would_join_stop_the_run_but_a_cell_of_several_lines_does_not() {
    for (name, separator) in [("a.tsv", '\t'), ("a.csv", ',')] {
        let quotes = |at| (if at == 1 { "\"" } else { "" }, if at == 5 { "\"" } else { "" });
        let row = |at| format!("port{separator}{}{}{}\n", quotes(at).0, paragraph(at), quotes(at).1);
        let text = format!("label{separator}text\n{}", (0..8).map(row).collect::<String>());
        assert_refused(table(name, text, ""), "line 3: a quote opens a cell that takes in 5 lines");
    }
    let verse = "It rained all day, and then it stopped\nThe boats came in, and tied up fast\n".repeat(3);
    assert_eq!(table("a.csv", format!("label,text\nport,\"{verse}\"\n"), "").unwrap().texts(), [verse.trim()]);
}

#[test]
fn quotes_escaped_by_backslashes_keep_the_whole_text() {
    let rows = r#"text,label
"She said \"yes\", and left",a
"A board of 12\", no more",b
"It ends with \"no\"",c
"C:\",d
"Doubled \""and\"", escaped",e
"#;
    let found = table("a.csv", rows, "").unwrap();
    let texts = [r#"She said "yes", and left"#, r#"A board of 12", no more"#, r#"It ends with "no""#, r"C:\"];
    assert_eq!(found.texts()[..4], texts);
    assert_eq!((found.texts()[4], &*found.labels()), (r#"Doubled \"and\", escaped"#, "a b c d e"));
}

#[test]
fn neither_a_declared_separator_nor_a_repeated_header_is_a_document() {
    assert_eq!(table("a.csv", "sep=;\r\nOne, two\r\nThree\r\n", "no-header").unwrap().texts(), ["One, two", "Three"]);
    assert_eq!(table("a.csv", "sep=;\na;one\nb;two\n", "no-header text=2").unwrap().texts(), ["one", "two"]);
    assert_eq!(table("a.csv", CSV.repeat(2), "").unwrap().ids(), ["n1", "n2", "n1", "n2"]);
}

#[test]
fn padded_gzip_is_read_and_unmarked_utf16_and_too_many_columns_are_named() {
    assert_clean("a.csv.gz", [gzip(CSV), vec![0; 600]].concat(), "");
    for name in ["a.csv", "a.jsonl", "a.txt"] {
        assert_refused(table(name, &utf16(CSV)[2..], ""), "give --encoding utf-16le");
    }
    assert_clean("a.csv", &utf16(CSV)[2..], "encoding=utf-16le");
    let wide = format!("text{}\n", ",a".repeat(100_000));
    assert_refused(table("a.csv", &wide, ""), "limit of 100000 columns");
    assert_refused(with_file("a.csv", &wide, |path| read_points(path, &defaults())), "limit of 100000 columns");
}

#[test]
fn the_layouts_of_a_data_frame_give_the_same_documents() {
    let [one, two] = [r#""Rovers won, \"at last\"""#, r#""港口重开""#];
    let records = JSONL.lines().collect::<Vec<_>>();
    for text in [
        format!(
            r#"{{"id":{{"0":"n1","1":"n2"}},"label":{{"0":"sport","x":1}},"title":{{"0":"Derby","1":null}},"text":{{"0":{one},"1":{two}}},"v":1}}"#
        ),
        format!(
            r#"{{"label":{{"n1":"sport","n2":null}},"title":{{"n1":"Derby","n2":""}},"text":{{"n2":{two},"n1":{one}}}}}"#
        ),
        format!(r#"{{"0":{},"1":{}}}"#, records[0], records[1]),
        format!(r#"{{"n1":{{"label":"sport","title":"Derby","text":{one}}},"n2":{{"text":{two}}}}}"#),
        format!(
            r#"{{"columns":["label","title","text"],"index":["n1","n2"],"data":[["sport","Derby",{one}],[null,null,{two}]]}}"#
        ),
        format!(r#"{{"id":["n1","n2"],"label":["sport",null],"title":["Derby",""],"text":[{one},{two}]}}"#),
        format!("{{\"page\":1,\"hits\":[{}]}}\n{{\"page\":2,\"hits\":[]}}\n{{\"hits\":[{}]}}", records[0], records[1]),
        format!("```json\n{JSONL}```\n"),
    ] {
        assert_clean("a.json", text, "");
    }
    let values = format!(r#"[["n1","sport","Derby",{one}],["n2",null,null,{two}]]"#);
    assert_clean("a.json", values, "id=1 label=2 text=3,4");
}

#[test]
fn an_empty_feed_has_no_documents_but_a_row_with_an_empty_list_is_one() {
    let feed = r#"{"version":"1.1","title":"Harbour news","description":"All the ferries","items":[]}"#;
    assert_eq!(table("a.json", feed, "").unwrap().documents.len(), 0);
    assert_eq!(table("a.jsonl", "{\"title\":\"Derby\",\"data\":[]}\n".repeat(2), "").unwrap().texts(), ["Derby"; 2]);
}

#[test]
fn text_files_of_lines_or_rows_need_an_option_and_say_which() {
    let rows = |mark| (0..6).map(|at| format!("{at}{mark}port{mark}\"{}\n", paragraph(at))).collect::<String>();
    assert_refused(table("a.txt", rows("_!_"), ""), "--separator \"_!_\"");
    for flags in ["separator=_!_ no-header text=3 label=2", "separator=_!_ label=2"] {
        let found = table("a.txt", rows("_!_"), flags).unwrap();
        assert_eq!((found.texts()[5], found.labels()), (&*format!("\"{}", paragraph(5)), ["port"; 6].join(" ")));
    }
    let tabbed = rows("\t").replace('"', "");
    let corpus = folder(&[("a.txt", tabbed.as_bytes()), ("b.txt", tabbed.as_bytes()), ("c.txt", b"One article")]);
    assert_refused(read(&corpus, &defaults()), "--text-column");
    for flags in ["text=3", "no-header text=3", "separator=\\t"] {
        assert_eq!(read(&corpus, &options(flags)).unwrap().documents.len(), 13, "{flags}");
    }
    assert_eq!(table("a.txt", CSV, "").unwrap().ids(), ["n1", "n2"]);
    for bytes in resaved("One, two\n\n\"Three\nFour\tfive\n") {
        assert_eq!(table("a.txt", bytes, "lines").unwrap().texts(), ["One, two", "\"Three", "Four\tfive"]);
    }
}

#[test]
fn bare_texts_in_a_list_or_under_ids_are_articles_but_paragraphs_are_one() {
    let texts = [1, 2, 3].map(paragraph);
    for holder in
        [serde_json::json!({ "articles": texts }), (0..).map(|at| at.to_string()).zip(texts.clone()).collect()]
    {
        assert_eq!(table("a.json", holder.to_string(), "").unwrap().texts(), texts);
    }
    let article = serde_json::json!({ "paragraphs": [{ "text": texts[0] }, { "text": texts[1] }] });
    assert_eq!(table("a.json", article.to_string(), "").unwrap().texts(), [texts[..2].join("\n")]);
}
