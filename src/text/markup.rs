//! HTML tags and entities removed from text, leaving plain text that only resembles them as it is.

use std::borrow::Cow;

use hashbrown::HashSet;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};
use memchr::{memchr2, memchr2_iter, memmem};

/// Feeds often escape their HTML twice.
const PASSES: usize = 3;

/// The text without tags, scripts and entities. For a whole page, the headline comes first and menus are left out.
pub(crate) fn plain_text(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    for _ in 0..PASSES {
        match strip(&text) {
            Some(stripped) if stripped != text => text = stripped.into(),
            _ => break,
        }
    }
    text
}

/// One layer of markup removed, or `None` if there is none.
fn strip(text: &str) -> Option<String> {
    let bytes = text.as_bytes();
    let first = memchr2(b'<', b'&', bytes)?;
    let closed = Closed::find(&text[first..]);
    let start = text.trim_start().as_bytes();
    let opens_page = [&b"<!doctype html"[..], b"<html"]
        .iter()
        .any(|mark| start.get(..mark.len()).is_some_and(|s| s.eq_ignore_ascii_case(mark)));
    let page = opens_page || closed.has("html") || closed.has("body");
    let is_markup = |at: usize| {
        if bytes[at] == b'&' { is_entity(&bytes[at + 1..]) } else { page || is_tag(&text[at + 1..], &closed) }
    };
    if !memchr2_iter(b'<', b'&', bytes).any(is_markup) {
        return None;
    }
    // A browser would take `x<y` for a tag and `R&section` for an entity, so those are escaped first.
    let (mut html, mut copied, mut needs_parser) = (String::with_capacity(text.len()), 0, false);
    for at in memchr2_iter(b'<', b'&', bytes) {
        let (replacement, length) = match &bytes[at..] {
            // Many scraped articles hold no other markup, and are then spared the parser.
            [b'&', b'n', b'b', b's', b'p', rest @ ..] => (" ", 5 + usize::from(rest.starts_with(b";"))),
            _ if is_markup(at) => {
                needs_parser = true;
                continue;
            }
            [b'&', ..] => ("&amp;", 1),
            _ => ("&lt;", 1),
        };
        needs_parser |= replacement != " ";
        html.extend([&text[copied..at], replacement]);
        copied = at + length;
    }
    html.push_str(&text[copied..]);
    if !needs_parser {
        return Some(html);
    }

    let mut extract = Extract { page, ..Extract::default() };
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        extract.take(event, &closed);
        None
    });
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(&*html, emitter).finish();
    Some(if page { extract.page_text(start.starts_with(b"<")) } else { extract.body.trim().to_owned() })
}

/// What a text closes: the names of its end tags, in lower case, and the place of its last comment's end.
struct Closed {
    names: HashSet<String>,
    /// Counted from the end of the text.
    comment: Option<usize>,
}

impl Closed {
    fn find(text: &str) -> Self {
        let (mut names, mut comment) = (HashSet::new(), None);
        for at in memchr::memchr_iter(b'<', text.as_bytes()) {
            if let Some(rest) = text[at..].strip_prefix("</") {
                let (name, rest) = split_name(rest);
                if rest.trim_start().starts_with('>') {
                    names.get_or_insert_with(&*lower(name), str::to_owned);
                }
            } else if comment.is_none() && text[at..].starts_with("<!--") {
                comment = Some(text.len() - memmem::rfind(text.as_bytes(), b"-->").unwrap_or(0));
            }
        }
        Self { names, comment }
    }

    fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

fn lower(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) { name.to_ascii_lowercase().into() } else { name.into() }
}

/// Splits a tag's or attribute's name, which starts with a letter, off the front.
fn split_name(text: &str) -> (&str, &str) {
    let length = text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b':').count();
    text.split_at(if text.starts_with(|c: char| c.is_ascii_alphabetic()) { length } else { 0 })
}

/// Whether what follows a `<` is a tag, rather than a comparison, an address or an aside such as `<grin>`.
fn is_tag(after: &str, closed: &Closed) -> bool {
    if after.starts_with("!--") {
        return closed.comment.is_some_and(|end| end < after.len());
    }
    let (name, rest) = split_name(after.strip_prefix(['/', '?']).unwrap_or(after));
    let name = lower(name);
    let paired = closed.has(&name);
    if name.is_empty() || (html5gum::naive_next_state(name.as_bytes()).is_some() && !paired) {
        return false;
    }
    let Some(end) = memchr2(b'<', b'>', rest.as_bytes()).filter(|&end| rest.as_bytes()[end] == b'>') else {
        return false;
    };
    let inside = &rest[..end];
    let known = paired || is_block(&name) || is_inline(&name);
    if matches!(inside.trim(), "" | "/") {
        return known;
    }
    let (attribute, value) = split_name(inside.trim_start());
    let assigns =
        !attribute.is_empty() && if known { value.trim_start().starts_with('=') } else { value.starts_with("=\"") };
    inside.starts_with(char::is_whitespace)
        && (assigns || (paired && name.len() > 1) || (known && inside.contains("=\"")))
}

/// Whether what follows a `&` is an entity. Only the commonest are taken without their semicolon.
fn is_entity(after: &[u8]) -> bool {
    let (name, rest) = after.split_at(after.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count());
    match (name, rest) {
        ([], [b'#', b'0'..=b'9', ..] | [b'#', b'x' | b'X', _, ..]) => true,
        ([_, _, ..], [b';', ..]) | (b"amp" | b"lt" | b"gt" | b"quot", _) => true,
        _ => name.starts_with(b"nbsp"),
    }
}

#[rustfmt::skip]
fn is_block(name: &str) -> bool {
    matches!(
        name,
        "p" | "br" | "div" | "li" | "ul" | "ol" | "dl" | "dt" | "dd" | "tr" | "table" | "tbody" | "thead" | "caption"
            | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "hr" | "pre" | "blockquote" | "center" | "figure"
            | "figcaption" | "section" | "article" | "main" | "header" | "footer" | "nav" | "aside" | "form"
            | "title" | "head" | "body" | "html"
    )
}

/// Whether an element's role, id or class says that it is no part of the article.
#[rustfmt::skip]
fn is_chrome(value: &[u8]) -> bool {
    matches!(
        value,
        b"nav" | b"navbar" | b"navigation" | b"menu" | b"banner" | b"footer" | b"contentinfo" | b"sidebar"
            | b"complementary" | b"breadcrumb" | b"breadcrumbs"
    )
}

/// Elements that may stand inside a word, or that have no end tag.
fn is_inline(name: &str) -> bool {
    matches!(
        name,
        "a" | "b"
            | "i"
            | "u"
            | "em"
            | "strong"
            | "span"
            | "font"
            | "sub"
            | "sup"
            | "mark"
            | "wbr"
            | "img"
            | "meta"
            | "link"
            | "input"
    )
}

/// The text gathered from a stream of tokens.
#[derive(Default)]
struct Extract {
    page: bool,
    body: String,
    title: String,
    headings: Vec<String>,
    in_title: bool,
    in_heading: bool,
    in_article: bool,
    /// The start tag being read, whether its current attribute says what it is for, and whether it marks chrome.
    tag: String,
    naming: bool,
    chrome: bool,
    /// The element being left out, and how many of its kind are open.
    hidden: Option<(String, usize)>,
}

impl Extract {
    fn take(&mut self, event: CallbackEvent<'_>, closed: &Closed) {
        let text = |bytes| encoding_rs::UTF_8.decode_without_bom_handling(bytes).0;
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.tag.clear();
                self.tag.push_str(&text(name));
                self.chrome = false;
            }
            CallbackEvent::AttributeName { name } => self.naming = matches!(name, b"role" | b"id" | b"class"),
            CallbackEvent::AttributeValue { value } => self.chrome |= self.naming && is_chrome(value),
            CallbackEvent::CloseStartTag { self_closing } => {
                let name = std::mem::take(&mut self.tag);
                let hides = self.hides(&name) && closed.has(&name);
                match &mut self.hidden {
                    _ if self_closing => {}
                    // A menu that was never closed must not take the article with it.
                    Some(_) if name == "main" => self.hidden = None,
                    Some((hidden, open)) => *open += usize::from(*hidden == name),
                    None if hides => self.hidden = Some((name.clone(), 1)),
                    None => {}
                }
                self.boundary(&name, true);
                self.tag = name;
            }
            CallbackEvent::EndTag { name } => {
                let name = text(name);
                if let Some((hidden, open)) = &mut self.hidden {
                    *open -= usize::from(*hidden == name);
                }
                self.hidden.take_if(|(_, open)| *open == 0);
                self.boundary(&name, false);
            }
            CallbackEvent::String { value } => self.write(&text(value)),
            _ => {}
        }
    }

    fn hides(&self, name: &str) -> bool {
        match name {
            "script" | "style" | "noscript" | "template" | "iframe" | "svg" => true,
            "nav" | "footer" | "aside" | "button" | "select" => self.page,
            "header" => self.page && !self.in_article,
            "div" | "ul" | "section" => self.page && self.chrome,
            _ => false,
        }
    }

    fn boundary(&mut self, name: &str, opens: bool) {
        match name {
            "title" => self.in_title = opens && self.page && self.hidden.is_none(),
            "article" | "main" => self.in_article = opens,
            "h1" => {
                // The headline often stands in the page's header, which is otherwise left out.
                self.in_heading = opens && self.hidden.as_ref().is_none_or(|(hidden, _)| hidden == "header");
                self.headings.extend(self.in_heading.then(String::new));
            }
            "p" | "h2" => self.in_heading = false,
            _ => {}
        }
        if !is_inline(name) {
            self.write(" ");
        }
        if is_block(name) {
            self.body.truncate(self.body.trim_end().len());
            self.body.push('\n');
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(heading) = self.headings.last_mut().filter(|_| self.in_heading) {
            heading.push_str(text);
        }
        if self.in_title {
            self.title.push_str(text);
        } else if self.hidden.is_none() && self.page {
            // In a page, only tags end lines.
            self.body.extend(text.split('\n').flat_map(|part| [" ", part]).skip(1));
        } else if self.hidden.is_none() {
            self.body.push_str(text);
        }
    }

    /// The lines of a page, after its headline unless `whole` is false and other text stands before the page.
    fn page_text(self, whole: bool) -> String {
        let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let title = squeeze(&self.title);
        // A title is mostly the headline and the site's name, so a much shorter heading may be a logo.
        let heading = self.headings.iter().map(|heading| squeeze(heading)).max_by_key(String::len);
        let heading = heading.filter(|heading| heading.len() * 2 >= title.len());
        let headline = if whole { heading.unwrap_or(title) } else { String::new() };
        let repeats = |line: &str| headline.starts_with(line) || headline.ends_with(line);
        let lines = self.body.lines().map(squeeze).filter(|line| !repeats(line));
        let mut text = headline.clone();
        lines.for_each(|line| text.extend([if text.is_empty() { "" } else { "\n" }, &line]));
        text
    }
}

#[cfg(test)]
mod tests;
