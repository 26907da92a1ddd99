//! A whole page's article, headline, date and address, by Readability's method.

use std::cell::Cell;
use std::ops::Range;

use dom_query::{Document, NodeId};
use dom_smoothie::{Config, Readability, TextMode};
use html5ever::ParseOpts;
use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::{Tracer, TreeBuilderOpts};
use memchr::{memchr, memmem};

/// The most elements one inside another. The parser's time grows with the square of this.
pub(crate) const MAX_DEPTH: usize = 512;
/// The most elements and runs of text.
pub(crate) const MAX_NODES: usize = 250_000;

/// With fewer characters than this, an article is looked for again among what seemed to be menus and comments.
const SHORTEST_ARTICLE: usize = 40;
/// Readability's own figure, with which every brief and most Chinese news would gain its page's comments.
const USUAL_ARTICLE: usize = 500;

/// Where pages say what Readability does not look for.
const DATES: &str = "meta[itemprop=datePublished], meta[name=pubdate i], meta[name=publishdate i], meta[name=date i], \
    meta[name=publish_date i], meta[name='dc.date' i], meta[name='dc.date.issued' i], meta[property='og:release_date']";
const TIMES: &str = "time[itemprop=datePublished], time[pubdate], article time[datetime]";
/// What Readability keeps, though it is no part of the article. One with more bytes than a caption has may hold it.
const FURNITURE: &str = "figcaption, nav, [class*=caption i], [class*=breadcrumb i]";
const WRAPPERS: &str = "html, body, main, article, [class*=has-caption i], [class*=with-caption i]";
const LONGEST_FURNITURE: usize = 600;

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
    let line_starts = memmem::find_iter(text.as_bytes(), b"\n<").map(|at| at + 1).take(3);
    let start = [0].into_iter().chain(line_starts).find(|&at| opens(&text[at..]))?;
    let end = ["</html>", "</HTML>"].iter().find_map(|tag| Some(text[start..].rfind(tag)? + tag.len()));
    Some(start..end.map_or(text.len(), |end| start + end))
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Page {
    pub fn read(html: &str) -> Result<Self, Flaw> {
        let html = without_code(html);
        let page = Self::extract(parse(&html)?, SHORTEST_ARTICLE);
        // A few lines with nothing of the headline in them may be a notice about cookies.
        if page.text.chars().count() < USUAL_ARTICLE && !page.echoes_headline() {
            return Ok(Some(Self::extract(parse(&html)?, USUAL_ARTICLE)).filter(Self::echoes_headline).unwrap_or(page));
        }
        Ok(page)
    }

    /// Whether the body has a third of the headline's longer words, or of its pairs of Han characters.
    fn echoes_headline(&self) -> bool {
        let text = self.text.to_lowercase();
        let (headline, body) = text.split_once('\n').unwrap_or((&text, ""));
        let letters: Vec<_> = headline.chars().take(200).collect();
        let pairs = letters.windows(2).filter(|pair| pair.iter().all(|&c| c > '\u{3040}' && c.is_alphabetic()));
        let words = letters.split(|&c| !c.is_alphabetic() || c > '\u{3040}').filter(|word| word.len() > 3);
        let found: Vec<_> = words.chain(pairs).map(|word| body.contains(&String::from_iter(word))).collect();
        found.iter().filter(|&&is_found| is_found).count() * 3 >= found.len()
    }

    fn extract(doc: Document, char_threshold: usize) -> Self {
        let config = Config { char_threshold, text_mode: TextMode::Formatted, keep_classes: true, ..Config::default() };
        let mut reader = Readability { doc, doc_url: None, config };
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
        for part in reader.doc.select(FURNITURE).iter() {
            let may_hold_article = || part.is(WRAPPERS) || part.select("h1").exists();
            if part.text().trim().len() < LONGEST_FURNITURE && !may_hold_article() {
                part.remove();
            }
        }

        let Ok(article) = reader.parse() else {
            return Self { text: squeeze(&reader.get_article_title()), date, url, source: None };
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
        Self { text, date: article.published_time.or(date), source: article.site_name.or_else(host), url }
    }
}

/// Counts the elements that the parser holds open.
#[derive(Default)]
struct OpenElements(Cell<usize>);

impl Tracer for OpenElements {
    type Handle = NodeId;

    fn trace_handle(&self, _: &NodeId) {
        self.0.update(|count| count + 1);
    }
}

/// Parses a page a piece at a time, so as to stop soon after it passes a limit.
fn parse(mut html: &str) -> Result<Document, Flaw> {
    const PIECE: usize = 2048;
    let tree_builder = TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
    let mut parser = html5ever::parse_document(Document::default(), ParseOpts { tree_builder, ..ParseOpts::default() });
    while !html.is_empty() {
        let piece;
        (piece, html) = html.split_at(html.floor_char_boundary(PIECE));
        parser.process(piece.into());
        let (builder, open) = (&parser.tokenizer.sink, OpenElements::default());
        builder.trace_handles(&open);
        if open.0.get() > MAX_DEPTH {
            return Err(Flaw::TooDeep);
        } else if builder.sink.tree.len() > MAX_NODES {
            return Err(Flaw::TooLarge);
        }
    }
    Ok(parser.finish())
}

/// A page without its scripts and styles, which are most of its bytes and would take most of the parser's time.
fn without_code(html: &str) -> String {
    let (mut kept, mut copied, mut at, bytes) = (String::new(), 0, 0, html.as_bytes());
    while let Some(start) = memchr(b'<', &bytes[at..]).map(|found| at + found) {
        at = start + 1;
        let inside = &html[at..];
        let is_named =
            |name: &&str| starts_with(inside, name) && inside[name.len()..].starts_with(['>', '/', ' ', '\n']);
        if inside.starts_with("!--") {
            at = memmem::find(&bytes[at..], b"-->").map_or(html.len(), |end| at + end);
        } else if let Some(name) = ["script", "style"].into_iter().find(is_named) {
            let tag = inside.split('>').next().unwrap_or(inside);
            let after = html.len().min(at + tag.len() + 1);
            let mut ends = memmem::find_iter(&bytes[after..], b"</").map(|end| after + end);
            // XHTML's `<script/>` has no end, and a browser would take the whole page for its code.
            let end =
                if tag.ends_with('/') { Some(after) } else { ends.find(|&end| starts_with(&html[end + 2..], name)) };
            // With no end it may be mere text, as in an attribute, which the parser can tell.
            let Some(end) = end else { break };
            at = end;
            // Its JSON-LD says when the article was published.
            if !tag.contains("ld+json") {
                kept.push_str(&html[copied..start]);
                copied = at;
            }
        }
    }
    kept + &html[copied..]
}
