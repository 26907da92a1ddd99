//! `--plot`, through the real command. Every plot is read back by an XML parser.
#![cfg(feature = "cli")]

mod common;

use common::{noise, outcome, output};
use roxmltree::{Document, Node};

type Point = [f64; 2];

fn plot(input: &str, arguments: &str) -> Document<'static> {
    let svg = output("--plot", input, arguments);
    assert!(svg[..svg.floor_char_boundary(200)].contains("<!-- newsclust -->"));
    assert!(!svg.contains("NaN") && !svg.contains("inf\""));
    Document::parse(svg.leak()).unwrap()
}

fn of_class<'a>(svg: &'a Document, class: &str) -> Vec<Node<'a, 'a>> {
    svg.descendants().filter(|node| node.attribute("class") == Some(class)).collect()
}

fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

fn words(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect::<Vec<_>>().join(" ")
}

/// The dots of each cluster, in the order of the clusters' numbers.
fn dots(svg: &Document) -> Vec<Vec<Point>> {
    let groups = svg.descendants().filter(|node| node.attribute("id").is_some_and(|id| id.starts_with("cluster-")));
    let dot = |circle| [number(circle, "cx"), number(circle, "cy")];
    groups.map(|group| group.children().filter(Node::is_element).map(dot).collect()).collect()
}

fn crosses(svg: &Document) -> Vec<Point> {
    let path = of_class(svg, "centres")[0].first_element_child().unwrap().attribute("d").unwrap();
    let starts = path.split('M').skip(1).map(|cross| cross.split_once('m').unwrap().0.split_once(' ').unwrap());
    starts.map(|(x, y)| [x, y].map(|value| value.parse().unwrap())).collect()
}

/// The value at a pixel, read off the axis "x" or "y" as a person would.
fn read_off(svg: &Document, axis: &str, pixel: f64) -> f64 {
    let ticks = of_class(svg, axis);
    let [(from, low), (to, high)] =
        [ticks[0], ticks[ticks.len() - 1]].map(|tick| (number(tick, axis), words(tick).parse::<f64>().unwrap()));
    low + (pixel - from) / (to - from) * (high - low)
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn middle(dots: &[Point]) -> Point {
    [0, 1].map(|axis| dots.iter().map(|dot| dot[axis]).sum::<f64>() / dots.len() as f64)
}

/// The share of dots whose nearest other dot has their colour.
fn apartness(svg: &Document) -> f64 {
    let all: Vec<(usize, Point)> =
        dots(svg).into_iter().enumerate().flat_map(|(at, dots)| dots.into_iter().map(move |dot| (at, dot))).collect();
    let is_at_home = |&at: &usize| {
        let others = all[..at].iter().chain(&all[at + 1..]);
        others.min_by(|a, b| distance(a.1, all[at].1).total_cmp(&distance(b.1, all[at].1))).unwrap().0 == all[at].0
    };
    (0..all.len()).filter(is_at_home).count() as f64 / all.len() as f64
}

#[test]
fn points_and_centres_lie_at_their_coordinates_even_far_from_the_origin() {
    for shift in [0.0, 1e6] {
        let points = [[1.0, 2.0], [2.0, 3.0], [10.0, 11.0], [9.0, 10.0]];
        let input: String = points.iter().map(|[x, y]| format!("{} {y}\n", x + shift)).collect();
        let svg = plot(&input, "--points input.txt -k 2");
        let drawn = [dots(&svg).concat(), crosses(&svg)].concat();
        assert_eq!(drawn.len(), 6);
        for ([x, y], expected) in drawn.into_iter().zip(points.into_iter().chain([[1.5, 2.5], [9.5, 10.5]])) {
            assert!(distance([read_off(&svg, "x", x) - shift, read_off(&svg, "y", y)], expected) < 0.01);
        }
    }
}

#[test]
fn single_values_lie_along_one_axis() {
    let svg = plot("1\n2\n3\n50\n52\n", "--points input.txt -k 2");
    let drawn = [dots(&svg).concat(), crosses(&svg)].concat();
    let values: Vec<f64> = drawn.iter().map(|dot| read_off(&svg, "x", dot[0]).round()).collect();
    assert_eq!(values, [1.0, 2.0, 3.0, 50.0, 52.0, 2.0, 51.0]);
    assert!(of_class(&svg, "y").is_empty());
}

#[test]
fn points_with_no_spread_or_an_extreme_one_stay_inside_the_frame() {
    let inputs =
        ["3 3\n", "0\n0\n", "1 2 3\n1 2 3\n", "1 1 1\n2 2 2\n3 3 3\n", "1e139 0\n-1e139 1\n", "1e-200 0\n2e-200 0\n"];
    for input in inputs {
        let dots = dots(&plot(input, "--points input.txt -k 1")).concat();
        assert_eq!(dots.len(), input.lines().count());
        assert!(dots.iter().all(|[x, y]| (0.0..1000.0).contains(x) && (0.0..700.0).contains(y)), "{input}");
    }
}

#[test]
fn points_on_a_tilted_plane_keep_their_distances() {
    // A right triangle with sides of 3, 6 and √45.
    let svg = plot("5 5 5\n6 7 7\n9 7 1\n", "--points input.txt -k 1");
    let read = |[x, y]: Point| [read_off(&svg, "x", x), read_off(&svg, "y", y)];
    let [a, b, c] = [0, 1, 2].map(|at| read(dots(&svg)[0][at]));
    for (found, expected) in [(distance(a, b), 3.0), (distance(a, c), 6.0), (distance(b, c), 45f64.sqrt())] {
        assert!((found - expected).abs() < 0.01, "{found} for {expected}");
    }
    assert!(words(svg.root()).contains("100% of the variance"));
}

#[test]
fn twenty_clusters_that_no_flat_view_separates_are_drawn_apart() {
    assert!(apartness(&plot(&noise(800, 12), "--points input.txt -k 20")) > 0.98);
}

#[test]
fn topics_that_share_words_are_neighbours() {
    // Topics 0 and 1 share a word, as do 2 and 3, and so on.
    let article = |at: usize| {
        let (topic, letter) = (at / 5, |number: usize| char::from(b'a' + number as u8));
        format!(
            "{{\"text\": \"own{0} also{0} pair{1} turn{0}{2}\"}}\n",
            letter(topic),
            letter(topic / 2),
            letter(at % 5)
        )
    };
    let input: String = (0..60).map(article).collect();
    let svg = plot(&input, "--corpus input.jsonl -k 12 --language none --min-df 1");
    let middles: Vec<Point> = dots(&svg).iter().map(|dots| middle(dots)).collect();
    for (topic, &own) in middles.iter().enumerate() {
        let nearer = middles.iter().filter(|&&other| distance(own, other) < distance(own, middles[topic ^ 1]));
        assert!(nearer.count() <= 4, "topic {topic}");
    }
}

#[test]
fn each_topic_has_a_dot_for_each_article_and_is_named_as_in_the_json() {
    for (corpus, k) in [("SAMPLE", 1), ("SAMPLE", 2), ("SAMPLE", 5), ("CHINESE_SAMPLE", 5)] {
        let arguments = &format!("--corpus {corpus} -k {k}");
        let (svg, outcome) = (plot("", arguments), outcome("", arguments));
        let (clusters, names) = (outcome["clusters"].as_array().unwrap(), words(of_class(&svg, "names")[0]));
        assert_eq!(dots(&svg).len(), clusters.len());
        for (cluster, dots) in clusters.iter().zip(dots(&svg)) {
            assert_eq!(cluster["size"], dots.len());
            let name = cluster["name"].as_str().unwrap();
            assert!(names.contains(name.split([',', '、']).next().unwrap()), "{name}");
        }
    }
}

#[test]
fn the_users_names_stay_text() {
    let topics = "</text><script>&]]>: striker, coach, team\nMoney: bank, prices, profits\n";
    let svg = plot(topics, "--corpus SAMPLE --topics input.txt");
    assert!(words(of_class(&svg, "legend")[0]).contains("</text><script>&]]>"));
    assert!(!svg.descendants().any(|node| node.has_tag_name("script")));
}

#[test]
fn names_never_overlap_however_many_the_clusters() {
    let points = noise(1200, 6);
    let quick = "--points input.txt -k 1000 --init sample --restarts 1";
    for (svg, k) in [(plot("", "--corpus SAMPLE -k 70"), 70), (plot(&points, quick), 1000)] {
        assert_eq!(dots(&svg).len(), k);
        let boxes = of_class(&svg, "names")[0].children().filter(|node| node.has_tag_name("rect"));
        let boxes: Vec<[f64; 4]> =
            boxes.map(|node| ["x", "y", "width", "height"].map(|name| number(node, name))).collect();
        assert!(boxes.len() >= 30);
        for (at, a) in boxes.iter().enumerate() {
            let is_clear = |b: &[f64; 4]| (0..2).any(|on| a[on] + a[on + 2] <= b[on] || b[on] + b[on + 2] <= a[on]);
            assert!(boxes[..at].iter().all(is_clear));
        }
    }
}

#[test]
fn many_rows_give_a_sample_that_says_so_and_keeps_a_lone_outlier() {
    let svg = plot(&(noise(60_000, 2) + "900 900\n"), "--points input.txt -k 2 --restarts 1");
    assert_eq!(dots(&svg).iter().map(Vec::len).collect::<Vec<_>>(), [24_999, 1]);
    assert!(words(svg.root()).contains("a sample of 25,000 of the 60,001 points"));
}

#[test]
fn a_plot_is_the_same_on_any_number_of_threads() {
    let on = |threads| output("--plot", "", &format!("--corpus SAMPLE -k 9 --threads {threads}"));
    assert!(on("1") == on("2") && on("1") == on("8"));
}

#[test]
fn a_sweep_draws_each_defined_score_and_marks_the_suggested_k() {
    let input: String = (0..30).map(|at| format!("{} {}\n", at % 3 * 100 + at % 7, at % 5)).collect();
    let arguments = "sweep --points input.txt -k 1..6";
    let svg = plot(&input, arguments);
    let panels = of_class(&svg, "panel");
    let counts = panels.iter().map(|panel| panel.children().filter(|node| node.has_tag_name("circle")).count());
    // At k = 1, silhouette and Calinski–Harabasz are undefined.
    assert_eq!(counts.collect::<Vec<_>>(), [6, 5, 5, 6]);
    let best = outcome(&input, arguments)["suggested"][0].to_string();
    let tick = of_class(&svg, "x").into_iter().find(|tick| words(*tick) == best).unwrap();
    let mark = of_class(&svg, "suggested")[0].attribute("d").unwrap();
    assert!(mark.starts_with(&format!("M{} ", tick.attribute("x").unwrap())));

    let lone = plot(&input, "sweep --points input.txt -k 1..1");
    assert!(words(lone.root()).contains("No k stands out") && of_class(&lone, "suggested").is_empty());
}
