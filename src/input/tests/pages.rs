//! Saved pages.

use super::*;

pub const ENGLISH: &str = r#"<!doctype html><html><head><meta charset="utf-8">
<title>Harbour reopens after the winter storm | The Post</title>
<link rel="canonical" href="https://www.example.org/harbour">
<meta property="article:published_time" content="2024-03-01T09:30:00+01:00">
<script>if (a<b) track("</p>")</script></head><body>
<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><h1>Harbour reopens after the winter storm</h1>
<figure><img src="a.png"><figcaption>A ferry, pictured last year</figcaption></figure>
<p>The harbour reopened on Friday, three days after the storm closed it.</p>
<p>Ferries sailed at noon, and the piers held.</p></article>
<div class="sidebar"><a href="/1">Rovers win the derby at last</a></div>
<div id="comments"><p>I have lived here for forty years, and nobody, not once, has ever mended the road to the quay.</p>
<p>My cousin says that the buses are worse, and that the fares, which rose in May, will rise again soon.</p></div>
</body></html>"#;

const CHINESE: &str = r#"<html><head><meta http-equiv="Content-Type" content="text/html; charset=gb2312">
<title>台风过后港口恢复通航_新闻中心_海城网</title><meta name="publishdate" content="2024-03-01"></head><body>
<div class="top"><a href="/">首页</a> <a href="/a">体育</a> <a href="/b">财经</a></div>
<div class="main"><h1>台风过后港口恢复通航</h1><div class="text">
<p>　　台风过境三天后，海城港口今天上午恢复通航，首班渡轮中午准时开出。</p>
<p>　　港务部门表示，码头设施没有受损，积压的货物将在本周内运完。</p></div></div>
<div class="hot"><ul><li><a href="/1">主队加时赛险胜对手夺得冠军</a></li><li><a href="/2">多家银行下调存款利率</a></li></ul></div>
<div class="comment"><p>网友：我在这里住了四十年，通往码头的那条路，从来没有人修过，公交车也越来越少，票价倒是年年上涨，真让人失望。</p></div>
<div class="footer">海城网版权所有，未经许可不得转载</div></body></html>"#;

const CHINESE_TEXT: &str = "台风过后港口恢复通航
台风过境三天后，海城港口今天上午恢复通航，首班渡轮中午准时开出。
港务部门表示，码头设施没有受损，积压的货物将在本周内运完。";

#[test]
fn a_page_gives_its_article_date_and_address_without_comments_or_teasers() {
    for name in ["a.html", "saved"] {
        let page = table(name, ENGLISH, "").unwrap().documents.remove(0);
        let lines = [
            "Harbour reopens after the winter storm",
            "The harbour reopened on Friday, three days after the storm closed it.",
            "Ferries sailed at noon, and the piers held.",
        ];
        assert_eq!(page.text, lines.join("\n"));
        let fields = [page.date, page.source, page.url].map(Option::unwrap);
        assert_eq!(fields, ["2024-03-01T09:30:00+01:00", "example.org", "https://www.example.org/harbour"]);
    }
}

#[test]
fn each_page_is_decoded_as_it_declares() {
    let in_utf8 = CHINESE.replace("gb2312", "UTF-8");
    let corpus = folder(&[("a.html", &gbk(CHINESE)), ("b.html", in_utf8.as_bytes())]);
    for flags in ["", "encoding=gbk", "encoding=big5"] {
        let found = read(&corpus, &options(flags)).unwrap();
        assert_eq!(
            (found.texts(), found.all(|document| &document.date)),
            (vec![CHINESE_TEXT; 2], vec!["2024-03-01"; 2])
        );
    }
    // Saved again as UTF-8, with the old declaration left in.
    assert_eq!(table("a.html", CHINESE, "").unwrap().texts(), [CHINESE_TEXT]);
}

#[test]
fn a_notice_is_not_taken_for_an_article_whose_wrapper_is_named_like_a_sidebar() {
    let notice = "<div><p>This site stores small files on your device, and you may refuse them at any time.</p></div>";
    let body = (0..4).map(|at| format!("<p>{}.</p>", paragraph(at))).collect::<String>();
    let page = format!("<html><title>Ferries sailed</title><body><div class=has_sidebar>{body}</div>{notice}");
    assert!(table("a.html", page, "").unwrap().texts()[0].contains(&paragraph(3)));
}

#[test]
fn neither_a_captioned_wrapper_nor_a_quoted_tag_takes_the_article_with_it() {
    for wrapper in ["<div class='story has-caption'>", "<div title='<script> tags'>"] {
        let page =
            format!("<html><title>Ferries sailed</title><body>{wrapper}<p>{}.</p></div></body></html>", paragraph(0));
        assert!(table("a.html", page, "").unwrap().texts()[0].contains(&paragraph(0)), "{wrapper}");
    }
}
