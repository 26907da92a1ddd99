//! A whole page's article, headline, date and address, by Readability's method.

use std::borrow::Cow;
use std::ops::Range;

use dom_smoothie::{Config, Readability, TextMode};

/// The most elements one inside another. The parser's time grows with the square of this.
pub(crate) const MAX_DEPTH: usize = 512;
pub(crate) const MAX_ELEMENTS: usize = 200_000;

/// With fewer characters than this, an article is looked for again among what seemed to be menus and comments.
/// Readability's own 500 would do so for every brief, and for most Chinese news.
const SHORTEST_ARTICLE: usize = 40;

/// Where pages say what Readability does not look for.
const DATES: &str = "meta[itemprop=datePublished], meta[name=pubdate i], meta[name=publishdate i], meta[name=date i], \
    meta[name=publish_date i], meta[name='dc.date' i], meta[name='dc.date.issued' i], meta[property='og:release_date']";
const TIMES: &str = "time[itemprop=datePublished], time[pubdate], article time[datetime]";
const FURNITURE: &str = "figcaption, nav";

#[derive(Default)]
pub(crate) struct Page {
    /// The headline is its first line.
    pub text: String,
    pub date: Option<String>,
    pub source: Option<String>,
    pub url: Option<String>,
}

/// A limit that a page is past.
pub(crate) enum Flaw {
    TooDeep,
    TooLarge,
}

fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
}

/// Whether the text opens as a page does, and not merely with a word about `<html>`.
pub(crate) fn opens(text: &str) -> bool {
    let mut rest = text.trim_start();
    for (start, end) in [("<?xml", "?>"), ("<!--", "-->"), ("<!--", "-->")] {
        if let Some((_, after)) = rest.strip_prefix(start).and_then(|inside| inside.split_once(end)) {
            rest = after.trim_start();
        }
    }
    let has_next_tag = || rest.split_once('>').is_some_and(|(_, after)| after.trim_start().starts_with('<'));
    starts_with(rest, "<!doctype html")
        || (["<html", "<head>", "<body"].iter().any(|tag| starts_with(rest, tag)) && has_next_tag())
}

/// Where a page lies in a text. It starts a line, as when a table's title stands above it.
pub(super) fn find(text: &str) -> Option<Range<usize>> {
    let line_starts = memchr::memmem::find_iter(text.as_bytes(), b"\n<").map(|at| at + 1).take(3);
    let start = [0].into_iter().chain(line_starts).find(|&at| opens(&text[at..]))?;
    let end = ["</html>", "</HTML>"].iter().find_map(|tag| Some(text[start..].rfind(tag)? + tag.len()));
    Some(start..end.map_or(text.len(), |end| start + end))
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Page {
    pub fn read(html: &str) -> Result<Self, Flaw> {
        let config = Config {
            char_threshold: SHORTEST_ARTICLE,
            text_mode: TextMode::Formatted,
            keep_classes: true,
            ..Config::default()
        };
        let mut reader = Readability::from(&*without_code(html)?);
        reader.config = config;
        let attribute = |selector, name| {
            Some(reader.doc.select_single(selector).attr(name)?.trim().to_owned()).filter(|value| !value.is_empty())
        };
        let date = attribute(DATES, "content").or_else(|| attribute(TIMES, "datetime"));
        let is_absolute = |url: &String| url.starts_with("http");
        let url = attribute("link[rel=canonical]", "href")
            .filter(is_absolute)
            .or_else(|| attribute("meta[property='og:url']", "content"));
        let headings: Vec<_> =
            reader.doc.select("h1").iter().take(10).map(|heading| squeeze(&heading.text())).collect();
        reader
            .doc
            .select(FURNITURE)
            .iter()
            .filter(|part| !part.select("p, h1").exists())
            .for_each(|part| part.remove());

        let Ok(article) = reader.parse() else {
            return Ok(Self { text: squeeze(&reader.get_article_title()), date, url, source: None });
        };
        // The library cuts a site's name off a title by counting words, which Chinese does not separate.
        let title = squeeze(&article.title);
        let is_headline =
            |heading: &String| title.is_empty() || (title.starts_with(heading) && heading.len() * 3 > title.len());
        let mut text = headings.into_iter().filter(is_headline).max_by_key(String::len).unwrap_or(title);
        let headline = text.clone();
        for line in article.text_content.lines().map(str::trim).filter(|line| !line.is_empty() && *line != headline) {
            text.extend([if text.is_empty() { "" } else { "\n" }, line]);
        }
        let url = url.or(article.url).filter(is_absolute);
        let host = || Some(url.as_ref()?.split('/').nth(2)?.trim_start_matches("www.").to_owned());
        Ok(Self { text, date: article.published_time.or(date), source: article.site_name.or_else(host), url })
    }
}

/// Elements that need no end tag, and so are not counted as open.
#[rustfmt::skip]
const UNPAIRED: [&str; 24] = [
    "p", "br", "li", "td", "tr", "img", "meta", "link", "input", "option", "hr", "dd", "dt", "th", "source", "area", "col",
    "embed", "param", "track", "wbr", "base", "a", "path",
];

/// A page without its scripts and styles, which are most of its bytes, if it is within the limits.
fn without_code(html: &str) -> Result<Cow<'_, str>, Flaw> {
    let (mut kept, mut copied, mut at) = (String::new(), 0, 0);
    let (mut open, mut elements) = (Vec::<&str>::new(), 0);
    while let Some(start) = memchr::memchr(b'<', &html.as_bytes()[at..]).map(|found| at + found) {
        let (closes, inside) =
            html[start + 1..].strip_prefix('/').map_or((false, &html[start + 1..]), |rest| (true, rest));
        let name = &inside
            [..inside.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b':').count()];
        let is = |other: &str| name.eq_ignore_ascii_case(other);
        at = start + 1;
        if inside.starts_with("!--") {
            at = memchr::memmem::find(&html.as_bytes()[at..], b"-->").map_or(html.len(), |end| at + end);
        } else if closes {
            open.truncate(open.iter().rposition(|open| is(open)).unwrap_or(open.len()));
        } else if !name.is_empty() {
            let tag = &inside[..memchr::memchr2(b'<', b'>', inside.as_bytes()).unwrap_or(inside.len())];
            if is("script") || is("style") {
                let after = (at + tag.len() + 1).min(html.len());
                let mut ends = memchr::memmem::find_iter(&html.as_bytes()[at..], b"</").map(|end| at + end);
                // XHTML's `<script/>` has no end, and a browser would take the whole page for its code.
                let end = if tag.ends_with('/') {
                    Some(after)
                } else {
                    ends.find(|&end| starts_with(&html[end + 2..], name))
                };
                at = end.unwrap_or(html.len());
                // Its JSON-LD says when the article was published.
                if !tag.contains("ld+json") {
                    kept.push_str(&html[copied..start]);
                    copied = at;
                }
            } else if !UNPAIRED.iter().any(|unpaired| is(unpaired)) && (!tag.ends_with('/') || is("div") || is("span"))
            {
                open.push(name);
            }
            elements += 1;
            if open.len() > MAX_DEPTH {
                return Err(Flaw::TooDeep);
            } else if elements > MAX_ELEMENTS {
                return Err(Flaw::TooLarge);
            }
        }
    }
    Ok(if copied == 0 { html.into() } else { (kept + &html[copied..]).into() })
}
