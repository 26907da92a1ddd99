//! `--html`, through the real command. What the page's scripts do is tested in `tests/browser`.
#![cfg(feature = "cli")]

mod common;

use std::fs;

use common::{SAMPLE, folder, newsclust, noise, outcome, output, stdout};
use serde_json::{Value, json};

/// Ends a script, opens an element and a comment, leaves an attribute, and holds what XML forbids.
const HOSTILE: &str = "</script><img src=x onerror=alert(1)><!--<script>\"&]]>\u{1b}\u{8}\u{ffff}";

/// JSON Lines on two topics, with [`HOSTILE`] in every id and label.
fn hostile_articles() -> String {
    let texts = ["striker goal match", "goal match league", "bank rates inflation", "rates inflation prices", "..."];
    let line = |(at, text)| json!({"id": format!("{at}{HOSTILE}"), "label": HOSTILE, "text": text}).to_string() + "\n";
    texts.iter().enumerate().map(line).collect()
}

fn page(input: &str, arguments: &str) -> String {
    output("--html", input, arguments)
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).unwrap_or_else(|| panic!("no {start}")).0
}

fn section<'a>(page: &'a str, id: &str) -> &'a str {
    between(page, &format!("<section id=\"{id}\""), "</section>")
}

fn data(page: &str) -> Value {
    serde_json::from_str(between(page, "id=\"data\">", "</script>")).unwrap()
}

fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

#[test]
fn the_page_shows_the_scores_clusters_and_documents_of_the_json() {
    let arguments = "--corpus SAMPLE -k 5";
    let (page, outcome) = (page("", arguments), outcome("", arguments));
    assert!(page.starts_with("<!doctype html>\n<html lang=\"en\">"));
    assert!(page[..300].contains(r#"<meta name="generator" content="newsclust">"#));
    assert!(page.contains(&format!("Purity</dt><dd><b>{:.3}<", outcome["scores"]["purity"].as_f64().unwrap())));

    let cards: Vec<&str> = section(&page, "clusters").split("<article").skip(1).collect();
    let rows: Vec<&str> = between(&page, "<tbody>", "</tbody>").split("<tr>").skip(1).collect();
    let labels: Vec<&str> = page.split("scope=\"col\"><span>").skip(1).map(|rest| between(rest, "", "<")).collect();
    assert_eq!([cards.len(), rows.len(), labels.len()], [5; 3]);
    for ((cluster, card), row) in items(&outcome["clusters"]).iter().zip(cards).zip(rows) {
        assert!(card.contains(cluster["name"].as_str().unwrap()));
        assert_eq!(card.matches("<i style").count(), 10);
        assert!(items(&cluster["examples"]).iter().all(|id| card.contains(id.as_str().unwrap())));
        for (label, cell) in labels.iter().zip(row.split("<td").skip(1)) {
            assert_eq!(
                cluster["label_counts"][label].as_u64(),
                cell.contains("<button")
                    .then(|| between(between(cell, "<button", "/button>"), ">", "<").parse().unwrap())
            );
        }
    }

    let data = data(&page);
    let number = |place: &Value| &data["topics"][place.as_u64().unwrap() as usize]["number"];
    let numbers = items(&data["facets"]["columns"]["topic"]).iter().map(number);
    let shown: Vec<_> = items(&data["documents"]["id"]).iter().zip(numbers).collect();
    let fitted: Vec<_> = items(&outcome["documents"]).iter().map(|each| (&each["id"], &each["cluster"])).collect();
    assert_eq!(shown, fitted);
}

#[test]
fn each_document_has_its_ten_heaviest_terms() {
    let folder = tempfile::tempdir().unwrap();
    stdout(newsclust(&folder, "vectorize --corpus SAMPLE --out ."));
    let [matrix, terms] = ["tfidf.mtx", "terms.txt"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    let (terms, data) = (terms.lines().collect::<Vec<_>>(), data(&page("", "--corpus SAMPLE -k 5")));
    let mut rows = vec![Vec::new(); items(&data["documents"]["id"]).len()];
    for line in matrix.lines().filter(|line| !line.starts_with('%')).skip(1) {
        let cells: Vec<f64> = line.split(' ').map(|cell| cell.parse().unwrap()).collect();
        rows[cells[0] as usize - 1].push((terms[cells[1] as usize - 1], cells[2]));
    }
    for (shown, mut expected) in items(&data["documents"]["terms"]).iter().zip(rows) {
        expected.sort_by(|a, b| b.1.total_cmp(&a.1));
        assert_eq!(items(shown).len(), 2 * expected.len().min(10));
        for (shown, (term, weight)) in items(shown).chunks(2).zip(expected) {
            assert_eq!(data["terms"][shown[0].as_u64().unwrap() as usize], term);
            assert!((shown[1].as_f64().unwrap() - 100.0 * weight).abs() < 0.51);
        }
    }
}

#[test]
fn a_chinese_page_is_worded_in_the_script_of_its_corpus() {
    let simplified = page("", "--corpus CHINESE_SAMPLE -k 5");
    assert!(simplified.contains("<html lang=\"zh-Hans\">") && simplified.contains("<h1>50 篇文章，5 个主题</h1>"));
    let input = "text\n颱風影響聯賽，球隊教練決定讓球員休息\n銀行調降利率，經濟學家預測市場將會復甦\n";
    let traditional = page(input, "--corpus input.csv -k 2");
    assert!(traditional.contains("<html lang=\"zh-Hant\">") && traditional.contains("<h1>2 篇文章，2 個主題</h1>"));
}

#[test]
fn an_excerpt_follows_the_headline_and_with_none_the_page_holds_no_other_word() {
    let often = "goal match league coach season striker keeper penalty derby winger ".repeat(3);
    let input = format!("title,text\nCup final,Rain fell on Zanzibar. {often}\nRates rise,The bank raised rates.\n");
    let with = data(&page(&input, "--corpus input.csv -k 2 --excerpt 25"));
    assert_eq!(with["documents"]["excerpt"], json!(["Rain fell on Zanzibar.…", "The bank raised rates."]));
    assert!(with["index"]["words"].as_str().unwrap().contains(" zanzibar "));
    assert!(!page(&input, "--corpus input.csv -k 2 --excerpt 0").to_lowercase().contains("zanzibar"));
}

#[test]
fn users_text_is_never_markup() {
    let page = page(&hostile_articles(), "--corpus input.jsonl -k 2");
    assert!(!page.contains("<img") && !page.contains("<!--") && !page.contains(['\u{1b}', '\u{8}']));
    assert_eq!([page.matches("<script").count(), page.matches("</script").count()], [2, 2]);
    assert!(section(&page, "labels").contains("&#60;/script&#62;&#60;img"));
    assert_eq!(data(&page)["documents"]["id"][0], format!("0{}", HOSTILE.replace(char::is_control, " ")));
}

#[test]
fn the_page_depends_on_neither_threads_nor_the_place_of_the_corpus() {
    let here = page("", "--corpus SAMPLE -k 7 --threads 1");
    let there = stdout(newsclust(SAMPLE, "--corpus . -k 7 --threads 8 --html -"));
    assert!(here == there);
}

#[test]
fn outputs_inside_the_corpus_are_not_read_as_articles_next_time() {
    let folder = folder([("a.txt", "goal match"), ("b.txt", "goal league"), ("c.txt", "bank rates")]);
    for _ in 0..2 {
        stdout(newsclust(&folder, "--corpus . -k 2 --html page.html --plot map.svg"));
    }
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert_eq!(items(&data(&page)["documents"]["id"]).len(), 3);
    assert!(section(&page, "left-out").contains("Skipped: 2"));
}

#[test]
fn copies_boilerplate_and_unassigned_documents_are_accounted_for() {
    let footer = "Subscribe today to read every story from our newsroom";
    let files = walkdir::WalkDir::new(SAMPLE).into_iter().map(|entry| entry.unwrap().path().to_owned());
    let mut texts: Vec<String> = files.filter_map(|path| fs::read_to_string(path).ok()).collect();
    texts.sort();
    texts.extend([texts[0].clone(), "?!".to_owned()]);
    let input: String =
        texts.iter().map(|text| format!("{}\n", json!({"text": format!("{text}\n{footer}")}))).collect();

    let page = page(&input, "--corpus input.jsonl -k 5 --dedup --excerpt 5000");
    let left_out = section(&page, "left-out").to_lowercase();
    for expected in ["unassigned: 1", "near copies, counted once: 1", &footer.to_lowercase()] {
        assert!(left_out.contains(expected), "{expected}");
    }
    let data = data(&page);
    let [first, .., copy, empty] = items(&data["facets"]["columns"]["topic"]) else { panic!("too few documents") };
    assert_eq!([copy, empty], [first, &json!(5)]);
    assert_eq!([&data["documents"]["original"][100], &data["documents"]["dot"][100]], [&json!(0), &Value::Null]);
    assert!(!data["documents"]["excerpt"].to_string().contains("Subscribe"));
    assert!(!page.contains("Purity</dt>") && !page.contains("id=\"labels\""));
}

#[test]
fn a_card_says_when_few_of_its_articles_have_a_label() {
    let input = "label,text\nsport,goal match\n,goal league match\nmoney,bank rates\nmoney,bank rates loans\n";
    let page = page(input, "--corpus input.csv -k 2");
    let cards = section(&page, "clusters");
    assert!(cards.contains("of 1 with a label, 100% <b><bdi>sport") && cards.contains("100% labelled <b><bdi>money"));
}

#[test]
fn a_topic_that_matches_nothing_is_shown_empty() {
    let topics = "Sport: striker, coach\nMoney: bank, prices\nOpera: libretto\n";
    let page = page(topics, "--corpus SAMPLE --topics input.txt");
    assert!(between(section(&page, "clusters"), "Opera", "</p>").contains("0 articles (0%)"));
    assert!(items(&data(&page)["topics"]).iter().all(|topic| topic["centre"][0].is_f64()));
}

#[test]
fn a_bisecting_fit_shows_its_tree() {
    let page = page("", "--corpus SAMPLE -k 4 --algorithm bisecting");
    let tree = section(&page, "tree");
    assert_eq!([tree.matches("<li>").count(), tree.matches("class=\"badge\"").count()], [7, 4]);
}

#[test]
fn a_matrix_has_column_numbers_for_terms_and_points_have_coordinates() {
    let matrix = "%%MatrixMarket matrix coordinate integer general\n3 9 3\n1 7 2\n2 7 1\n3 9 1\n";
    let of_matrix = data(&page(matrix, "--matrix input.mtx -k 2"));
    assert_eq!(of_matrix["terms"][of_matrix["documents"]["terms"][2][0].as_u64().unwrap() as usize], "9");
    let of_points = data(&page("1000000 2\n1000001 3\n", "--points input.txt -k 1"));
    assert_eq!(of_points["documents"]["headline"][1], "(1000001.000, 3.000)");
}

#[test]
fn many_rows_with_as_many_labels_give_a_bounded_page_that_says_it_is_a_sample() {
    let rows: String = noise(40_000, 2).lines().zip(0..).map(|(row, at)| format!("{row} kind{at}\n")).collect();
    let page = page(&format!("x y label\n{rows}"), "--points input.txt -k 3 --restarts 1");
    assert_eq!(items(&data(&page)["documents"]["id"]).len(), 25_000);
    assert!(between(&page, "<header", "</header>").contains("a sample of 25,000 of the 40,000 points"));
    assert!(section(&page, "labels").contains("(all others)") && page.len() < 3_000_000);
}

#[test]
fn of_very_many_clusters_the_largest_are_shown() {
    let arguments = "--points input.txt -k 2010 --init sample --restarts 1";
    let page = page(&noise(2020, 2), arguments);
    assert_eq!(items(&data(&page)["topics"]).len(), 2000);
    assert!(page.contains("2,010 of the 2,020 points, from the 2,000 largest of 2,010 clusters"));
}
