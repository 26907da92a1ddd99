use super::*;

const PROSE: &[u8] = b"The harbour reopened on Monday.";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4\x89";

fn named(names: &str, flags: &str) -> Result<Found, Failure> {
    let files: Vec<_> = names.split(' ').map(|name| (name, PROSE)).collect();
    read(folder(&files), &options(flags))
}

#[test]
fn files_with_like_names_are_distinct_documents_in_order_of_path() {
    let found = named("x.2.txt b/001.txt x.1.txt a/001.txt", "").unwrap();
    assert_eq!(found.ids(), ["a/001.txt", "b/001.txt", "x.1.txt", "x.2.txt"]);
}

#[test]
fn clutter_is_skipped_with_a_reason_and_becomes_no_label() {
    let corpus = folder(&[
        (".DS_Store", b"\0\0\0\x01Bud1"),
        (".git/HEAD", b"ref: main"),
        ("LICENSE.txt", PROSE),
        ("README.txt", PROSE),
        ("sport/1.txt", PROSE),
        ("sport/Thumbs.db", b"\xd0\xcf\x11\xe0"),
        ("sport/blank.txt", b" \n\0"),
        ("sport/logo", PNG),
        ("sport/logo.PNG", PNG),
        ("tech/1.html", PROSE),
        ("tech/1_files/advert.html", PROSE),
    ]);
    let found = read(corpus, &defaults()).unwrap();
    assert_eq!(found.labels(), "sport tech");
    let skipped = [
        (".DS_Store", "hidden"),
        (".git/", "hidden"),
        ("LICENSE.txt", "describes the corpus"),
        ("README.txt", "describes the corpus"),
        ("sport/Thumbs.db", "not text"),
        ("sport/blank.txt", "empty"),
        ("sport/logo", "not text"),
        ("sport/logo.PNG", "not text"),
        ("tech/1_files/", "parts of a saved page"),
    ];
    assert_eq!(found.skipped(), skipped);
    assert!(found.reading.warnings.is_empty());
}

#[cfg(unix)]
#[test]
fn links_are_followed_but_loops_broken_links_and_pipes_are_skipped() {
    use std::os::unix::fs::symlink;
    let corpus = folder(&[("a.txt", PROSE)]);
    let inside = |name| corpus.path().join(name);
    symlink("a.txt", inside("b.txt")).unwrap();
    symlink("gone.txt", inside("broken.txt")).unwrap();
    symlink(".", inside("loop")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(inside("pipe.txt")).status().unwrap().success());
    let found = read(&corpus, &defaults()).unwrap();
    assert_eq!(found.ids(), ["a.txt", "b.txt"]);
    let skipped = found.skipped();
    assert!(skipped[0].0 == "broken.txt" && skipped[0].1.starts_with("cannot be read"), "{skipped:?}");
    assert_eq!(skipped[1..], [("loop", "a link to a folder above it"), ("pipe.txt", "not an ordinary file")]);
}

#[test]
fn a_file_that_cannot_be_opened_is_skipped() {
    let files = folder(&[("a.txt", PROSE), ("b.txt", PROSE)]);
    let corpus = Corpus::open(&files, &defaults()).unwrap();
    fs::remove_file(files.path().join("a.txt")).unwrap();
    let found = drain(corpus).unwrap();
    assert_eq!(found.ids(), ["b.txt"]);
    assert!(found.skipped()[0].1.starts_with("cannot be read"));
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_keep_distinct_ids() {
    use std::os::unix::ffi::OsStrExt;
    let corpus = folder(&[]);
    for name in [b"\xcc.txt", b"\xcd.txt"] {
        fs::write(corpus.path().join(std::ffi::OsStr::from_bytes(name)), PROSE).unwrap();
    }
    assert_eq!(read(corpus, &defaults()).unwrap().ids(), ["%CC.txt", "%CD.txt"]);
}

#[test]
fn labels_come_from_the_part_of_the_path_that_names_a_class() {
    for (names, labels) in [
        ("sport/2024/01/a.txt tech/2023/12/a.txt", "sport tech"),
        ("2023/12/sport/a.txt 2024/01/tech/a.txt", "sport tech"),
        ("test/sport/b train/sport/a train/tech/a", "sport sport tech"),
        ("news-test/sport/a news-train/tech/a", "sport tech"),
        ("all/sport/a all/tech/a", "sport tech"),
        ("car/a train/a", "car train"),
        ("dev-tools/a test-cricket/licence.fee.rise.txt", "dev-tools test-cricket"),
        ("0/a.txt 1/a.txt", "0 1"),
        ("loose.txt sport/a tech/a", "- sport tech"),
        ("12sport.seg.txt 13it.seg.txt 14sport.seg.txt", "sport it sport"),
        ("sport_12.txt sport_13.txt world_news-1.txt", "sport sport world_news"),
        ("test/体育1.txt train/体育2.txt train/财经1.txt", "体育 体育 财经"),
        ("1.txt 2.txt 3.txt", "- - -"),
        ("doc1.txt doc2.txt doc3.txt", "- - -"),
        ("1-floods.txt 2-budget.txt 3-derby.txt", "- - -"),
        ("1a2b.txt 3a4c.txt 5b6d.txt 7b8e.txt", "- - - -"),
        ("2023-05-01/a.txt 2023-05-02/a.txt", "- -"),
    ] {
        let found = named(names, "").unwrap();
        assert_eq!(found.labels(), labels, "{names}");
        assert_eq!(found.reading.notes.len(), usize::from(labels.contains(char::is_alphanumeric)));
    }
}

#[test]
fn a_flag_overrides_where_labels_come_from() {
    let names = "north/sport/match_1.txt south/tech/chip_1.txt";
    for (flags, labels) in [
        ("from=folder", "sport tech"),
        ("from=top-folder", "north south"),
        ("from=name", "match chip"),
        ("from=none", "- -"),
    ] {
        assert_eq!(named(names, flags).unwrap().labels(), labels);
    }
    let notes = named(names, "from=name").unwrap().notes();
    assert_eq!(notes, [r#"Labels come from file names: "north/sport/match_1.txt" is "match"."#]);
}

#[test]
fn a_flag_that_cannot_apply_is_wrong_usage() {
    for flags in ["text=2", "no-header", "from=folder", "encoding=klingon"] {
        assert!(matches!(named("a.txt b.txt", flags), Err(Failure::Read(error)) if error.is_usage()), "{flags}");
    }
    assert!(matches!(read("no/such/folder", &defaults()), Err(Failure::Read(error)) if !error.is_usage()));
}

#[test]
fn marks_gzip_and_nul_bytes_do_not_hide_an_article() {
    let padded = format!("港口{}重开", "\0".repeat(5000));
    let files = [
        ("a", "\u{feff}港口".as_bytes()),
        ("b", &utf16("港口")),
        ("c.txt.gz", &gzip("港口")),
        ("d", padded.as_bytes()),
    ];
    assert_eq!(read(folder(&files), &defaults()).unwrap().texts(), ["港口", "港口", "港口", &padded]);
}

#[test]
fn a_gbk_corpus_needs_its_encoding() {
    let corpus = folder(&[("a.txt", &gbk("港口周一重新开放")), ("b.txt", &gbk("球队赢得比赛"))]);
    assert_refused(read(&corpus, &defaults()), "not UTF-8 text; give their encoding with --encoding");
    assert_eq!(read(&corpus, &options("encoding=gbk")).unwrap().texts(), ["港口周一重新开放", "球队赢得比赛"]);
}

#[test]
fn a_stray_byte_is_named_and_a_garbled_file_is_skipped() {
    let files = [("a", PROSE), ("b", PROSE), ("garbled", &gbk("港口周一重新开放")), ("stray", b"It cost \xa35 a day.")];
    let found = read(folder(&files), &defaults()).unwrap();
    assert_eq!(found.ids(), ["a", "b", "stray"]);
    assert_eq!(found.skipped()[0].0, "garbled");
    assert!(found.reading.warnings[0].to_string().contains("\"stray\""));
}

#[test]
fn a_lone_article_is_read_or_refused_but_never_skipped() {
    assert_eq!(with_file("a.txt", b"It cost \xa35.", |path| read(path, &defaults())).unwrap().ids(), ["a.txt"]);
    assert_refused(with_file("logo", PNG, |path| read(path, &defaults())), "logo: not text");
}

#[test]
fn a_run_does_not_go_on_without_most_of_the_text() {
    let corpus = folder(&[("a.txt", PROSE)]);
    fs::File::create(corpus.path().join("huge.txt")).unwrap().set_len(17 << 20).unwrap();
    assert_refused(
        read(corpus, &defaults()),
        "would be left out, such as \"huge.txt\": larger than the limit of 16 MiB",
    );
    assert_refused(named("a.txt b.pdf c.docx", ""), "would be left out, such as \"b.pdf\"");
    assert_eq!(named("a.txt b.txt a.pdf b.pdf c.pdf", "").unwrap().ids(), ["a.txt", "b.txt"]);
}

#[test]
fn a_stray_table_and_earlier_outputs_are_left_out_of_a_folder_of_articles() {
    let corpus = folder(&[
        ("a.txt", PROSE),
        ("b.txt", PROSE),
        ("index.csv", b"file,author\na.txt,Ann\n"),
        ("out.csv", b"id,cluster,label,distance,title\na.txt,0,,0.5,Harbour\n"),
        ("out.html", b"<!doctype html><meta name=\"generator\" content=\"newsclust\"><p>Topics"),
        ("out.json", b"{\n  \"format\": 1,\n  \"documents\": []}"),
        ("out.model", b"\x40\0\0\0\0\0\0\0{\"__metadata__\":{\"newsclust\":1}}"),
        ("vectors/counts.mtx", b"%%MatrixMarket"),
        ("vectors/terms.txt", b"harbour\n"),
    ]);
    let found = read(corpus, &defaults()).unwrap();
    assert_eq!((found.ids(), found.skipped().len()), (vec!["a.txt", "b.txt"], 7));
}

#[test]
fn several_tables_keep_their_ids_distinct_and_take_labels_from_folders() {
    let corpus = folder(&[
        ("authors.csv", b"name,desk\nAnn,city\n"),
        ("notes.txt", b"Exported on Monday"),
        ("out.csv", b"id,cluster,label,distance,title\n1,0,,0.5,Harbour\n"),
        ("sport/a.csv", b"text\none\ntwo\n"),
        ("tech/a.jsonl.gz", &gzip("{\"body\":\"three\"}\n")),
        ("tech/b.tsv", b"id\tlabel\ttext\n1\tchips\tfour\n"),
    ]);
    let found = read(corpus, &defaults()).unwrap();
    assert_eq!(found.ids(), ["sport/a.csv:1", "sport/a.csv:2", "tech/a.jsonl.gz:1", "tech/b.tsv:1"]);
    assert_eq!(found.labels(), "sport sport tech chips");
    assert_eq!((found.skipped().len(), found.reading.warnings.len()), (3, 1));
}

#[test]
fn a_broken_table_in_a_folder_of_tables_stops_the_run() {
    let corpus = folder(&[("a.jsonl", b"{\"text\":\"one\"}\n"), ("b.jsonl", b"{\"text\":\n")]);
    assert_refused(read(corpus, &defaults()), "b.jsonl, line 1: broken JSON");
    assert_refused(read(folder(&[("a.csv", b"x,y\n1,2\n")]), &defaults()), "no text column");
}

#[test]
fn a_control_code_used_as_an_ornament_is_still_text() {
    let signed = format!("Ann {}", "\x02 ".repeat(40));
    let packed = gzip((0..2000).map(|number| number.to_string()).collect::<String>());
    let found = read(folder(&[("packed", &packed[10..]), ("signed", signed.as_bytes())]), &defaults()).unwrap();
    assert_eq!((found.ids(), found.skipped()), (vec!["signed"], vec![("packed", "not text")]));
}

#[test]
fn a_folder_with_nothing_to_read_says_why() {
    assert_refused(named(".DS_Store june.zip may.zip", ""), "3 skipped, such as \"june.zip\": an archive");
    assert!(named(".DS_Store", "").unwrap().documents.is_empty());
}

#[test]
fn files_that_describe_the_articles_or_the_corpus_are_skipped_and_listed() {
    let text = paragraph(1);
    let corpus = folder(&[
        ("CHANGES.txt", PROSE),
        ("index.csv", b"title\nFerries\nDerby\n"),
        ("port/1.json", br#"{"title":"Ferries"}"#),
        ("port/1.txt", text.as_bytes()),
        ("port/1.yaml", b"title: Ferries"),
        ("port/history.txt", PROSE),
        ("sport/2.json", br#"{"views":3}"#),
        ("sport/2.txt", text.as_bytes()),
    ]);
    let found = read(corpus, &defaults()).unwrap();
    assert_eq!(
        (found.ids(), &*found.labels()),
        (vec!["port/1.txt", "port/history.txt", "sport/2.txt"], "port port sport")
    );
    let described =
        ["index.csv", "port/1.json", "port/1.yaml", "sport/2.json"].map(|id| (id, "describes the article files"));
    assert_eq!(found.skipped(), [&[("CHANGES.txt", "describes the corpus")], &described[..]].concat());
}

#[test]
fn a_folder_may_mix_formats_and_the_report_says_what_each_gave() {
    let corpus = folder(&[
        ("a.txt", PROSE),
        ("b.csv", b"text,desk\none,city\ntwo,port\n"),
        ("c.jsonl", br#"{"text":"three","editor":"Night"}"#),
        ("d.xml", b"<rss><channel><item><title>four</title></item></channel></rss>"),
        ("e.html", b"<p>five"),
    ]);
    let found = read(&corpus, &options("keep=editor,desk")).unwrap();
    assert_eq!(found.texts()[1..], ["one", "two", "three", "four", "five"]);
    let cells: Vec<_> = found.documents.iter().map(|document| document.cells.join("/")).collect();
    assert_eq!(cells, ["/", "/city", "/port", "Night/", "/", "/"]);
    let kinds = "1 from 1 text file, 1 from 1 saved page, 2 from 1 delimited table, 1 from 1 JSON file, 1 from 1 feed";
    assert_eq!(found.notes()[0], format!("Articles: {kinds}."));
}

#[test]
fn dates_come_from_paths_but_not_from_numbers_that_only_resemble_them() {
    let names = "2024-03-01-quay.txt 2024/03/02/a.txt 2024/mar/3/a.txt news_20240304.txt v_2024_1_2.txt";
    let dates = ["2024-03-01", "2024-03-02", "2024-03-03", "2024-03-04", "-"];
    assert_eq!(named(names, "").unwrap().all(|document| &document.date), dates);
    assert_eq!(named("20240304.txt 20249999.txt", "").unwrap().all(|document| &document.date), ["-", "-"]);
}

#[test]
fn metadata_in_each_articles_own_folder_is_skipped() {
    let (text, meta) = (paragraph(1), br#"{"title":"Quay","description":"Ferries sail again today"}"#);
    let corpus = folder(&[
        ("a/meta.json", meta),
        ("a/story.txt", text.as_bytes()),
        ("b/meta.json", meta),
        ("b/story.txt", PROSE),
    ]);
    assert_eq!(read(corpus, &defaults()).unwrap().ids(), ["a/story.txt", "b/story.txt"]);
}
