use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn text_that_only_resembles_markup_is_not_copied() {
    for text in [
        "if a < b and x<y then stop",
        "when a<b and c>d, swap",
        "From: Ann <user@host.example> and <p@example.org>",
        "AT&T, R&D, Barnes&noble, ?page=2&section=3&copy=1",
        ">>quoted\n> again <grin> #include <stdio.h>",
        "the <script> tag and <title> are never closed <!-- nor is this",
        "shares of Acme <ACM.N> rose",
        "a <",
        "b &",
    ] {
        assert!(matches!(plain_text(text), Cow::Borrowed(same) if same == text), "{text}");
    }
}

#[test]
fn tags_and_entities_go_and_blocks_become_lines() {
    for (html, text) in [
        ("<p>One &amp; two</p><P>three<br/>four", "One & two\nthree\nfour"),
        ("车市&nbsp&nbsp回暖&nbspGDP&nbsp;up", "车市  回暖 GDP up"),
        ("caf&eacute; &#8364;5 &#x4e2d;", "café €5 中"),
        ("a&amp;nbsp;b &amp;amp; c", "a b & c"),
        ("&lt;A HREF=\"http://x.example/?a=1\"&gt;Acme&lt;/A&gt; rose", "Acme rose"),
        ("Title\n<b>W</b>ord x<y and <me@host>", "Title\nWord x<y and <me@host>"),
        ("a<!-- hidden -->b<script>function f() { return 1 < 2 }</script><style>p {}</style>", "ab"),
        ("\x1b[1;31mred\x1b[0m wo\x1b[m\x1b[Krd \x1b[9", "red word \x1b[9"),
        ("<td>left</td><td>right</td>", "left  right"),
        ("see <img src=\"a.png\" alt=\"x\"> here<o:p></o:p>", "see  here"),
    ] {
        assert_eq!(plain_text(html), text);
    }
}

#[test]
fn a_page_gives_its_headline_once_and_then_its_article() {
    let page = "<!DOCTYPE html><html><head><title>Harbour reopens after storm | The Post</title>
        <script>function track() { if (a<b) go(\"</p>\") }</script></head><body>
        <header><a href=/>The Post</a><nav><h1>Sections</h1>Sport Weather</nav></header>
        <div id=sidebar><div>Most</div> read</div>
        <article><h1>Harbour reopens\n after storm</h1><p>Ferries sailed\nagain from the harbour, to the relief of all.<p>Piers <em>held</em>.</article>
        <footer>All rights reserved</footer></body></html>";
    assert_eq!(
        plain_text(page),
        "Harbour reopens after storm\nFerries sailed again from the harbour, to the relief of all.\nPiers held."
    );
}

#[test]
fn text_that_speaks_of_a_page_is_not_one() {
    for opening in ["A page ends with </html>.", "<html> opens a page, and </html> ends it.", "Use <body> and </body>."]
    {
        let text = format!("{opening}\nSell while price<cost, and keep the rest.");
        assert!(plain_text(&text).ends_with("Sell while price<cost, and keep the rest."), "{opening}");
    }
}

#[test]
fn a_script_that_closes_itself_hides_nothing_and_shows_no_later_script() {
    let page = "<html><script src=\"a.js\"/><p>Ferries<br/>sailed.</p><script>if (a<b) track()</script></html>";
    assert_eq!(plain_text(page), "Ferries\nsailed.");
}

#[test]
fn a_title_above_a_page_stays_the_first_line() {
    let text = "From the table\n<html><title>Site</title><body><p>Ferries sailed.</body></html>";
    assert_eq!(plain_text(text), "From the table\nSite\nFerries sailed.");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn words_before_any_jumble_of_markup_survive(
        jumble in "(<|>|</|&|;|#|=|\"|<!--|-->| |\n|p|a|h1|nav|title|script|amp|lt|nbsp|é|中|9|\0|\x1b|\\[|m){0,60}",
    ) {
        let text = format!("opening words {jumble}");
        prop_assert!(plain_text(&text).starts_with("opening words"));
    }
}
