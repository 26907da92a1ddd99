use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

/// Noise after a plausible opening, mostly of pieces that mean something to a reader.
fn bytes() -> impl Strategy<Value = Vec<u8>> {
    let openings = [
        "",
        "id,text\n",
        "x;y\n1;2\n",
        "{\"text\":\"a\"}\n",
        "[{\"text\":",
        "{\"text\":{\"0\":",
        "{\"columns\":[\"text\"],\"data\":[[",
        "sep=;\n",
        "%%MatrixMarket matrix coordinate real general\n2 2 1\n",
        "%%MatrixMarket matrix array real symmetric\n",
    ];
    let pieces: Vec<_> =
        ",/;/\t/|/ /\n/\r/\"/\\/{/}/[/]/:/#/-/./0/1/2/text/label/null/é/\u{feff}/\x1f".split('/').collect();
    let piece = prop_oneof![12 => select(pieces).prop_map(Vec::from), 1 => vec(any::<u8>(), 1..4)];
    let text = (select(openings.to_vec()), vec(piece, 0..40))
        .prop_map(|(opening, pieces)| [opening.into(), pieces.concat()].concat());
    prop_oneof![4 => text, 1 => vec(any::<u8>(), 0..200)]
}

fn flags() -> impl Strategy<Value = &'static str> {
    select(vec![
        "",
        "",
        "no-header",
        "text=2",
        "label=1 id=2",
        "encoding=gbk",
        "encoding=utf-16le",
        "from=none",
        "lines",
        "separator=é",
        "keep=all",
    ])
}

/// Where to cut a file, if at all, and bytes to write over its own.
pub fn damage() -> impl Strategy<Value = (Option<Index>, Vec<(Index, u8)>)> {
    let byte = prop_oneof![any::<u8>(), select(b"<>/&\"\n \0\xff".to_vec())];
    (proptest::option::weighted(0.3, any::<Index>()), vec((any::<Index>(), byte), 0..4))
}

pub fn damaged(bytes: &[u8], (cut, changes): &(Option<Index>, Vec<(Index, u8)>)) -> Vec<u8> {
    let mut damaged = bytes.to_vec();
    changes.iter().for_each(|(at, byte)| damaged[at.index(bytes.len())] = *byte);
    damaged.truncate(cut.map_or(bytes.len(), |at| at.index(bytes.len())));
    damaged
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_give_documents_with_ids_or_an_error(bytes in bytes(), flags in flags()) {
        for name in ["a.txt", "a.csv", "a.tsv", "a.jsonl", "a.json"] {
            if let Ok(found) = with_file(name, &bytes, |path| read(path, &options(flags))) {
                prop_assert!(!found.ids().contains(&""));
            }
        }
    }

    #[test]
    fn a_damaged_feed_export_or_page_gives_documents_or_an_error_that_names_it(damage in damage()) {
        use exports::{ATOM, NEXIS, NEXIS_UNI, RSS, SOGOU};
        for text in [RSS, ATOM, NEXIS, NEXIS_UNI, SOGOU, pages::ENGLISH] {
            match table("input", damaged(text.as_bytes(), &damage), "") {
                Ok(found) => prop_assert!(!found.ids().contains(&"")),
                Err(error) => prop_assert!(error.to_string().contains("input"), "{}", error),
            }
        }
    }

    #[test]
    fn any_file_in_a_folder_spares_the_others_or_is_named_in_the_error(bytes in bytes()) {
        match read(folder(&[("a", b"one"), ("b", b"two"), ("c", &bytes)]), &defaults()) {
            Ok(found) => prop_assert_eq!(&found.ids()[..2], ["a", "b"]),
            Err(error) => prop_assert!(["/c", "\"c\""].iter().any(|name| error.to_string().contains(name)), "{}", error),
        }
    }

    #[test]
    fn any_bytes_give_finite_points_of_one_width_or_an_error(bytes in bytes(), flags in flags()) {
        if let Ok(points) = with_file("a", bytes, |path| read_points(path, &options(flags))) {
            prop_assert!(points.width > 0 && points.values.len() % points.width == 0);
            prop_assert!(points.values.iter().all(|value| value.is_finite()));
        }
    }

    #[test]
    fn any_bytes_give_positive_counts_or_an_error(bytes in bytes()) {
        if let Ok(matrix) = with_file("a", bytes, read_matrix) {
            prop_assert!(matrix.data().iter().all(|&count| count > 0.0 && count.is_finite()));
        }
    }

    #[test]
    fn any_bytes_give_a_list_or_an_error(bytes in bytes(), flags in flags(), rows in 0..4_usize) {
        let (folder, options) = (folder(&[("a", &bytes)]), options(flags));
        let path = &folder.path().join("a");
        let words = [read_words(path, &options), read_dictionary(path, &options)];
        prop_assert!(words.iter().flatten().flatten().all(|word| !word.is_empty()));
        prop_assert!(read_labels(path, &options, rows).iter().all(|labels| labels.len() == rows));
        prop_assert!(read_start(path).iter().all(|start| start.len() <= bytes.len()));
    }

    #[test]
    fn what_a_csv_or_json_writer_wrote_is_read_back(
        texts in vec("[a-c]([,;\t\"\\\\\n\r {}\\[\\]é中a]{0,12}[a\"])?", 1..6),
        separator in select(b",;\t".to_vec()),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        writer.write_record(["text", "label"]).unwrap();
        texts.iter().for_each(|text| writer.write_record([text, "x"]).unwrap());
        let records: Vec<_> = texts.iter().map(|text| serde_json::json!({ "text": text })).collect();
        for (name, bytes) in [("a.csv", writer.into_inner().unwrap()), ("a.json", serde_json::to_vec(&records).unwrap())] {
            let found = with_file(name, bytes, |path| read(path, &defaults())).unwrap();
            prop_assert_eq!(found.texts(), &texts[..]);
        }
    }
}
