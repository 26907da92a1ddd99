use super::*;

/// The labels, separated by commas, with `-` for none.
fn labels(bytes: impl AsRef<[u8]>, rows: usize) -> Result<String, ReadError> {
    let labels = with_file("labels.txt", bytes, |path| read_labels(path, &defaults(), rows))?;
    Ok(labels.iter().map(|label| label.as_deref().unwrap_or("-")).collect::<Vec<_>>().join(","))
}

#[test]
fn stop_words_are_the_same_however_they_are_saved() {
    let words = |bytes, flags| with_file("stop.txt", bytes, |path| read_words(path, &options(flags)));
    let others = ["# mine\nsaid | a verb\n\n 记者 \n", "said, 记者", "[\"said\", \"记者\"]"].map(Vec::from);
    for bytes in resaved("said\n记者\n").into_iter().chain(others) {
        assert_eq!(words(bytes, "").unwrap(), ["said", "记者"]);
    }
    assert_eq!(words(gbk("记者"), "encoding=gbk").unwrap(), ["记者"]);
    assert_refused(words(gbk("记者"), ""), "--encoding");
}

#[test]
fn double_quotes_keep_a_stop_phrase_whole() {
    let text = "\"New York\" city, “San Jose”\nLos Angeles\n\"stray mark\n";
    let words = with_file("stop.txt", text, |path| read_words(path, &defaults()));
    assert_eq!(words.unwrap(), ["New York", "city", "San Jose", "Los", "Angeles", "stray", "mark"]);
}

#[test]
fn a_dictionary_drops_frequencies_and_tags() {
    let text = "云计算 5 n\n创新办\t3\n凯特琳 nz\n\n台中\n";
    let words = with_file("words.txt", text, |path| read_dictionary(path, &defaults()));
    assert_eq!(words.unwrap(), ["云计算", "创新办", "凯特琳", "台中"]);
}

#[test]
fn labels_are_the_same_however_they_are_saved() {
    let others = ["Label\nsport\nworld news\n", "\"sport\"\n\n world news \n"].map(Vec::from);
    for bytes in resaved("sport\nworld news\n").into_iter().chain(others) {
        assert_eq!(labels(bytes, 2).unwrap(), "sport,world news");
    }
}

#[test]
fn a_blank_line_is_a_row_without_a_label_when_the_count_needs_it() {
    assert_eq!(labels("\na\n\nb\n\n", 5).unwrap(), "-,a,-,b,-");
    assert_eq!(labels("topic\nother\n", 2).unwrap(), "topic,other");
    assert_refused(labels("a\nb\n", 3), "2 labels for 3 rows");
    assert_refused(labels("a\nb\nc\n", 2), "3 labels for 2 rows");
}

#[test]
fn a_start_is_whole_numbers_with_gaps() {
    for bytes in resaved("cluster\n0\n-1\nnull\n2.000e+00\n") {
        assert_eq!(with_file("start.txt", bytes, read_start).unwrap(), [Some(0), None, None, Some(2)]);
    }
    for bad in ["1.5", "-2", "nan", "5000000000", "a,1"] {
        assert_refused(with_file("start.txt", format!("0\n{bad}\n"), read_start), &format!("line 2: {bad:?}"));
    }
}
