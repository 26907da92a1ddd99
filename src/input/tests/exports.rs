//! Feeds, Nexis exports and tagged records.

use super::*;

pub const RSS: &str = r#"<?xml version="1.0"?>
<rss version="2.0"><channel><title>Harbour Post</title><image><title>Logo</title></image>
<item><title>Quay & pier</title><guid>q1</guid><link>https://example.org/1?a=1&amp;b=2</link>
  <category>port</category><category>ships</category><pubDate>Fri, 01 Mar 2024 23:30:00 -0500</pubDate>
  <description>In brief</description><content:encoded><![CDATA[<p>The harbour reopened.</p>]]></content:encoded></item>
<item><title>Derby</title><link>https://example.org/2</link><source url="https://example.org">Evening Star</source>
  <description>Rovers won<br>at the caf&#233; &lt;b&gt;end&lt;/b&gt;</description></item>
</channel></rss>
"#;

pub const ATOM: &str = r#"<feed xmlns="http://www.w3.org/2005/Atom"><title>Harbour Post</title>
<entry><id>urn:q1</id><title>Quay</title><link rel="replies" href="https://example.org/talk"/>
  <link href="https://example.org/1"/><updated>2024-03-05T00:00:00Z</updated><published>2024-03-01T09:30:00+08:00</published>
  <category term="port"/><source><id>urn:star</id><title>Evening Star</title></source>
  <content type="xhtml"><div>The harbour reopened.</div></content></entry>
</feed>
"#;

pub const NEXIS: &str = "Download Request: All Documents

                 1 of 2 DOCUMENTS

                   Harbour Post

           March 1, 2024 Friday 9:30 AM GMT
                   Late Edition

Harbour reopens
after storm

BYLINE: Port desk

SECTION: PORT; Pg. 3

LENGTH: 9 words

Ferries sailed
again.

Source: the harbour master.

LOAD-DATE: March 2, 2024

LANGUAGE: ENGLISH

            Copyright 2024 Harbour Post

                 2 of 2 DOCUMENTS

Derby

Rovers won.

LOAD-DATE: March 3, 2024
";

pub const NEXIS_UNI: &str = "Harbour reopens after storm
Harbour Post
March 1, 2024 Friday

Copyright 2024 Harbour Post
Section: PORT; Pg. 3
Length: 9 words
Body

Ferries sailed again.
Source: the harbour master.

Load-Date: March 2, 2024

End of Document
Derby
Body
Rovers won.
Load-Date: March 3, 2024
End of Document
";

pub const SOGOU: &str = "<doc>
<url>http://example.org/1?a=1&b=2</url>
<docno>a1</docno>
<contenttitle>港口重开</contenttitle>
<content>风力<六级，渡轮复航。</content>
</doc>
<doc>
<url>http://example.org/2</url>
<docno>a2</docno>
<contenttitle></contenttitle>
<content>主队赢得比赛。</content>
</doc>
";

#[test]
fn a_feeds_items_are_articles_with_their_dates_as_written() {
    for bytes in resaved(RSS) {
        let found = table("feed", bytes, "").unwrap();
        assert_eq!(
            found.texts(),
            ["Quay & pier\n<p>The harbour reopened.</p>", "Derby\nRovers won<br>at the café <b>end</b>"]
        );
        assert_eq!((found.ids(), &*found.labels()), (vec!["q1", "https://example.org/2"], "port -"));
        assert_eq!(found.all(|document| &document.date), ["Fri, 01 Mar 2024 23:30:00 -0500", "-"]);
        assert_eq!(found.all(|document| &document.source), ["Harbour Post", "Evening Star"]);
        assert_eq!(found.documents[0].url.as_deref(), Some("https://example.org/1?a=1&b=2"));
    }
    let entry = table("a.atom", ATOM, "").unwrap().documents.remove(0);
    assert_eq!(entry.text, "Quay\n<div>The harbour reopened.</div>");
    let fields = [entry.label, entry.date, entry.source, entry.url].map(Option::unwrap);
    assert_eq!(fields, ["port", "2024-03-01T09:30:00+08:00", "Evening Star", "https://example.org/1"]);
}

#[test]
fn a_feed_is_decoded_as_it_declares_may_be_empty_and_must_be_whole() {
    let feed =
        r#"<?xml version="1.0" encoding="GB2312"?><rss><channel><item><title>港口</title></item></channel></rss>"#;
    assert_eq!(table("a.xml", gbk(feed), "").unwrap().texts(), ["港口"]);
    assert_eq!(table("a.xml", "<rss><channel><title>Post</title></channel></rss>", "").unwrap().documents.len(), 0);
    assert_refused(
        table("a.xml", &RSS[..RSS.find("Rovers").unwrap()], ""),
        "line 7: broken feed: <description> is not closed",
    );
}

#[test]
fn an_item_that_recurs_by_guid_or_link_is_one_article() {
    let tomorrow =
        RSS.replace("/1?", "/moved?").replace("</channel>", "<item><title>New</title><guid>q3</guid></item></channel>");
    let found = read(folder(&[("1.xml", RSS.as_bytes()), ("2.xml", tomorrow.as_bytes())]), &defaults()).unwrap();
    assert_eq!(found.ids(), ["q1", "https://example.org/2", "q3"]);
    assert_eq!(found.notes()[0], "Articles: 3 from 2 feeds.");
}

#[test]
fn different_items_stay_though_they_share_a_link_or_a_small_guid() {
    let feed = |items: &[(&str, &str)], guid: &str| {
        let item = |(title, link): &(&str, &str)| {
            format!("<item><title>{title}</title><link>https://example.org/{link}</link>{guid}</item>")
        };
        format!("<rss><channel><title>News</title>{}</channel></rss>", items.iter().map(item).collect::<String>())
    };
    let section = feed(&[("Quay", "news/"), ("Derby", "news/"), ("Quay", "news/")], "");
    assert_eq!(table("a.xml", section, "").unwrap().texts(), ["Quay", "Derby"]);
    let [first, second] = [("Quay", "1"), ("Derby", "2")].map(|item| feed(&[item], "<guid>0</guid>"));
    let found = read(folder(&[("1.xml", first.as_bytes()), ("2.xml", second.as_bytes())]), &defaults()).unwrap();
    assert_eq!(found.texts(), ["Quay", "Derby"]);
}

#[test]
fn a_bare_bracket_in_a_feed_is_text() {
    let feed = "<rss><channel><item><title>Rates < 5 percent</title></item></channel></rss>";
    assert_eq!(table("a.xml", feed, "").unwrap().texts(), ["Rates < 5 percent"]);
}

#[test]
fn both_forms_of_nexis_export_give_articles_without_their_fields() {
    for bytes in [NEXIS, NEXIS_UNI].into_iter().flat_map(resaved) {
        let found = table("export.TXT", bytes, "").unwrap();
        let first = "Harbour reopens after storm\nFerries sailed again.\nSource: the harbour master.";
        assert_eq!((found.texts(), &*found.labels()), (vec![first, "Derby\nRovers won."], "PORT -"));
        assert_eq!(found.all(|document| &document.date), ["March 1, 2024", "March 3, 2024"]);
        assert_eq!(found.all(|document| &document.source), ["Harbour Post", "-"]);
    }
}

#[test]
fn tagged_records_are_articles_though_they_are_not_xml() {
    let found = table("news.dat", gbk(SOGOU), "encoding=gbk").unwrap();
    assert_eq!(
        (found.ids(), found.texts()),
        (vec!["a1", "a2"], vec!["港口重开\n风力<六级，渡轮复航。", "主队赢得比赛。"])
    );
    assert_eq!(found.documents[0].url.as_deref(), Some("http://example.org/1?a=1&b=2"));
    assert_refused(
        table("news.dat", SOGOU.replacen("</doc>", "", 1), ""),
        "line 1: broken record: <doc> is not closed",
    );
    for text in [
        "<doc id=\"7\" title=\"Quay\">\nOpen\n</doc>\n<doc id=\"8\">Shut</doc>",
        "<?xml version=\"1.0\"?><data><row><id>7</id><title>Quay</title><text>Open</text></row>\n<row><id>8</id><title/><text>Shut</text></row></data>",
    ] {
        let found = table("a.xml", text, "").unwrap();
        assert_eq!((found.ids(), found.texts()), (vec!["7", "8"], vec!["Quay\nOpen", "Shut"]));
    }
}
