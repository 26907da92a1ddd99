use super::*;

const POINTS: &str = "1.5,-2\n3,4000.25\n0.125,6\n";
const VALUES: [f64; 6] = [1.5, -2.0, 3.0, 4000.25, 0.125, 6.0];
const BANNER: &str = "%%MatrixMarket matrix";

fn points(bytes: impl AsRef<[u8]>, flags: &str) -> Result<Points, ReadError> {
    with_file("points.txt", bytes, |path| read_points(path, &options(flags)))
}

/// The matrix's rows, each as its stored columns and values.
fn matrix(bytes: impl AsRef<[u8]>) -> Result<Vec<Vec<(usize, f32)>>, ReadError> {
    let matrix = with_file("counts.mtx", bytes, read_matrix)?;
    Ok(matrix.outer_iterator().map(|row| row.iter().map(|(column, &value)| (column, value)).collect()).collect())
}

#[test]
fn points_are_the_same_however_they_are_separated() {
    let european = |separator| POINTS.replace(',', separator).replace('.', ",");
    let mut files = ["\t", " ", ";", ", ", "|", "  \t"].map(|separator| POINTS.replace(',', separator)).to_vec();
    files.extend([";", "\t", " "].map(european));
    files.extend([
        format!("x,y\n{POINTS}"),
        format!("x;y\n{}", european(";")),
        format!("Survey of 2024\n\nx,y\nm,m\n{POINTS},\n"),
        format!("# 3 points\n{}", POINTS.replace(',', " ")),
        POINTS.replace('\n', ",\n\n"),
        POINTS.replace('-', "−"),
        "\"1,5\",-2\n3,\"4000,25\"\n\"0,125\",6".to_owned(),
        "  1.5e0   -2 \n  3   4.00025E+03\n  .125  +6\n".to_owned(),
    ]);
    for bytes in files.into_iter().map(Vec::from).chain(resaved(POINTS)) {
        let shown = String::from_utf8_lossy(&bytes);
        let found = points(&bytes, "").unwrap_or_else(|error| panic!("{error} in {shown}"));
        assert_eq!((found.width, &found.values[..]), (2, &VALUES[..]), "{shown}");
    }
}

#[test]
fn labels_ids_and_words_are_not_coordinates() {
    let found = points(",x,Class,y,town\n0,1,7,2,Leeds\n1,3,,4,New York\n", "").unwrap();
    assert_eq!(found.values, [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(found.columns.unwrap(), ["x", "y"]);
    assert_eq!(found.ids.unwrap(), ["0", "1"]);
    assert_eq!(found.labels.unwrap(), [Some("7".to_owned()), None]);
    assert_eq!(found.notes.last().unwrap(), r#"Columns left out: "town"."#);

    let found = points("1 2 0\n3 4 1\n", "label=3").unwrap();
    assert_eq!((found.values, found.columns, found.labels.unwrap().len()), (vec![1.0, 2.0, 3.0, 4.0], None, 2));
}

#[test]
fn column_names_that_are_numbers_are_not_taken_for_a_point() {
    assert_eq!(points("town,2023,2024\nLeeds,1,2\n", "id=town").unwrap().values, [1.0, 2.0]);
    assert_eq!(points("town,2023,2024\nLeeds,1,2\n", "id=town").unwrap().columns.unwrap(), ["2023", "2024"]);
    assert_eq!(points(",0,1\n0,1.5,2\n", "").unwrap().values, [1.5, 2.0]);
    let doubtful = format!("0,1\n{}", POINTS.repeat(4));
    assert_refused(points(&doubtful, ""), "line 1: the row 0, 1");
    assert_eq!(points(&doubtful, "no-header").unwrap().values.len(), 26);
}

#[test]
fn a_bad_point_is_named_by_its_line() {
    for (text, expected) in [
        ("1,2\n\n3\n4,5\n", "line 3: 1 cells where 2"),
        ("1\n2,3\n4,5\n", "line 1: 1 cells where 2"),
        ("1,2\n3,4,5\n6,7\n", "line 2: 3 cells where 2"),
        ("1,NaN\n3,4\n", "line 1: \"NaN\" in column 2"),
        ("n/a,2\n3,4\n", "line 1: \"n/a\" in column 1"),
        ("x,y\n1,2\n3,1e999\n", "line 3: \"1e999\""),
        ("x,y\n1,\n3,\n", "line 2: \"\" in column 2"),
        ("1,234\t2\n5,678\t4\n", "line 1: \"1,234\""),
        ("1,5;2\n2,5;1.234\n", "line 2: \"1.234\""),
        ("x;y\n1,5;2,25\n1.200,5;9,5\n", "line 3: \"1.200,5\" in column 1"),
        ("x,y\n", "no rows of numbers"),
        ("", "no rows of numbers"),
    ] {
        assert_refused(points(text, ""), expected);
    }
}

#[test]
fn many_points_keep_their_order() {
    let text: String = (0..5000).map(|row| format!("{}\t{}\n", 2 * row + 5, 2 * row + 6)).collect();
    assert!(points(text, "").unwrap().values.into_iter().eq((5..10_005).map(f64::from)));
}

#[test]
fn a_matrix_is_sorted_with_repeats_summed_and_zeros_dropped() {
    let text = format!("{BANNER} coordinate real general\n% note\n\n3 4 5\n3 2 1.5e0\n1 4 2\n1 1 0\n 1\t2  7\n3 2 1\n");
    for bytes in resaved(&text) {
        assert_eq!(matrix(bytes).unwrap(), [vec![(1, 7.0), (3, 2.0)], vec![], vec![(1, 2.5)]]);
    }
}

#[test]
fn symmetric_pattern_and_dense_matrices_are_read() {
    let expected = [vec![(0, 1.0), (1, 1.0)], vec![(0, 1.0)]];
    for rest in [
        "coordinate integer symmetric\n2 2 2\n1 1 1\n2 1 1",
        "Coordinate Pattern General\n2 2 3\n1 1\n2 1\n1 2",
        "array real symmetric\n2 2\n1\n1\n0",
    ] {
        assert_eq!(matrix(format!("{BANNER} {rest}")).unwrap(), expected);
    }
    let by_column = matrix(format!("{BANNER} array integer general\n2 2\n1\n2\n3\n0")).unwrap();
    assert_eq!(by_column, [vec![(0, 1.0), (1, 3.0)], vec![(0, 2.0)]]);
}

#[test]
fn a_bad_matrix_says_what_is_wrong() {
    let long = format!("2 2 50001\n{}1 1 x", "1 1 1\r\n".repeat(50_000));
    for (rest, expected) in [
        ("2 2 2\n1 1 1\n1 2 -1", "line 4: expected a row from 1 to 2"),
        ("2 2 1\n1 1 nan", "line 3"),
        ("2 2 1\n1 1 1e39", "line 3"),
        ("2 2 1\n0 1 1", "line 3"),
        ("2 2 1\n1 3 1", "line 3"),
        ("2 2 1\n1 1", "line 3"),
        (&long, "line 50003"),
        ("2 2 2\n1 1 3e38\n1 1 3e38", "add up to more"),
        ("2 2 3000000000\n1 1 1", "claims 3000000000 entries but the file holds 1"),
        ("2 2 1\n1 1 1\n2 2 1", "holds at least 2"),
        ("2000000000 2 1\n1 1 1", "the limits are"),
        ("2 2000000000 1\n1 1 1", "the limits are"),
        ("2 2", "line 2: expected the matrix's numbers"),
    ] {
        assert_refused(matrix(format!("{BANNER} coordinate real general\n{rest}\n")), expected);
    }
    assert_refused(matrix("1,2\n"), "expected a Matrix Market header");
}

#[test]
fn a_data_frames_index_is_an_id_but_a_price_index_is_a_coordinate() {
    let found = points("index,x\n7,1.5\n3,2.5\n", "").unwrap();
    assert_eq!((found.values, found.ids.unwrap()), (vec![1.5, 2.5], vec!["7".to_owned(), "3".to_owned()]));
    assert_eq!(points("index,x\n101.5,1\n99.5,2\n", "").unwrap().width, 2);
    assert_eq!(points("1::2\n3::4\n", "separator=::").unwrap().values, [1.0, 2.0, 3.0, 4.0]);
}
