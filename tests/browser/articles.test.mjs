// Finding an article, reading it, and sending the view.

import assert from "node:assert/strict";
import { test } from "node:test";
import { corpus, DESKTOP, file, fit, found, listed, sample, testOnBothScreens, texts, visit } from "./harness.mjs";

const filler = "Voters queued outside schools while officials counted ballot papers. ".repeat(8);
const articles = [
  { id: "deep", title: "A long night", text: `${filler} Tony Blair spoke of the election and of AT&T in 1997.` },
  {
    id: "plural",
    title: "Two ballots",
    text: "Elections were held in both towns, and Blair's party counted ballot papers.",
  },
  { id: "tony", title: "The striker", text: "Tony scored a goal as the striker won the league match, the WHO said." },
  {
    id: "league",
    title: "Who won",
    text: "The league match ended with a late goal, and those who made the selection were praised.",
  },
].map((each, at) => ({
  ...each,
  date: `2026-03-0${at + 1}T23:30:00-05:00`,
  source: "Harbour Post",
  url: `https://example.org/${each.id}`,
}));
const english = fit("english", "--corpus", corpus("english", articles), "-k", "2");
const bare = fit("bare", "--corpus", corpus("english", articles), "-k", "2", "--excerpt", "0");

const padding = "央行宣布降低利率，银行股价上涨，投资者看好市场。".repeat(15);
const chineseArticles = [
  ["央行降息", `${padding}欧阳岚枫认为台风不会影响经济。`],
  ["股市上涨", `${padding}分析师欧阳岚枫看好新能源汽车。`],
  ["球队夺冠", "主队在联赛的决赛中获胜，教练称赞球员，台湾球迷到场。"],
  ["比賽延期", "颱風影響聯賽，球隊教練表示球員將休息。"],
].map(([title, text], at) => ({ id: `c${at}`, title, text }));
const chinese = fit("chinese", "--corpus", corpus("chinese", chineseArticles), "-k", "2");

testOnBothScreens("search finds every article with a word, in any of its forms", english, async (page) => {
  for (const [query, ids] of [
    ["tony blair", ["deep"]],
    ["elections", ["deep", "plural"]],
    ["ＥＬＥＣＴＩＯＮ", ["deep", "plural"]],
    ["Blair’s", ["deep", "plural"]],
    ["the striker", ["tony"]],
    ["scoring", ["tony"]],
    ["strik", ["tony"]],
    ["at&t 1997", ["deep"]],
    ["WHO", ["tony"]],
    ["who", ["league"]],
    ["plural", ["plural"]],
    ["goal (zzz[*", []],
  ]) {
    assert.deepEqual(await found(page, query), ids, query);
  }
  assert.ok(await page.isVisible("#documents .none"));
  await page.fill("#search", "election");
  assert.deepEqual(await texts(page, "#list mark"), ["Elections"]);
});

testOnBothScreens("a Chinese page is worded in Chinese, and searched in either script", chinese, async (page) => {
  assert.equal(await page.textContent("h1"), "4 篇文章，2 个主题");
  for (const [query, ids] of [
    ["欧阳岚枫", ["c0", "c1"]],
    ["台风", ["c0", "c3"]],
    ["颱風", ["c0", "c3"]],
    ["新能源汽车", ["c1"]],
    ["联赛 台风", ["c3"]],
    ["台风的影响", ["c0", "c3"]],
    ["风球", []],
  ]) {
    assert.deepEqual(await found(page, query), ids, query);
  }
});

testOnBothScreens("an article opens to its excerpt, date, source and link", english, async (page) => {
  await page.click("[data-id='plural'] .headline");
  assert.deepEqual(await texts(page, "dialog :is(h2, .facts bdi, .excerpt)"), [
    "Two ballots",
    "2 Mar 2026 23:30 -05:00",
    "Harbour Post",
    articles[1].text,
  ]);
  assert.equal(await page.getAttribute("dialog a", "href"), articles[1].url);
  await page.keyboard.press("Escape");
  await page.waitForURL((url) => !url.hash.includes("article"));
  assert.equal(await page.locator("[data-id='plural'] .headline:focus").count(), 1);
});

test("with no excerpts, only headlines and top terms are searched", () =>
  visit(bare, async (page) => {
    assert.deepEqual([await found(page, "night"), await found(page, "1997")], [["deep"], []]);
  }));

testOnBothScreens("the address holds the view, and Back undoes a step", english, async (page, screen) => {
  await page.locator("#search").pressSequentially("goal");
  await page.selectOption("#period", { index: 3 });
  await page.click("#list .headline");
  await visit(
    { url: page.url() },
    async (sent) => {
      assert.deepEqual(
        [await sent.inputValue("#search"), await sent.textContent("dialog h2")],
        ["goal", "The striker"],
      );
      await sent.click("#close");
      await sent.waitForURL((url) => !url.hash.includes("article"));
      assert.deepEqual(await listed(sent), ["tony"]);
    },
    screen,
  );
  for (const length of [1, 2, 4]) {
    await page.goBack();
    assert.deepEqual([await page.isVisible("dialog"), (await listed(page)).length], [false, length]);
  }
  await page.goto(`${english.url}#topic=99&order=constructor&article=%E0&period`);
  assert.equal((await listed(page)).length, 4);
});

// Whole tags are removed as an article is read. This one would be closed by the markup after it.
const OPEN_TAG = "<img src=x onerror=alert(1)";
const MARKUP = `</script>${OPEN_TAG}><!--<script>`;
const marked = articles.map((each, at) => ({
  ...each,
  id: at + MARKUP,
  title: `${each.title} ${OPEN_TAG}`,
  source: MARKUP,
  label: MARKUP,
  url: [
    "javascript:alert(1)//https://example.org",
    " JavaScript:alert(1)",
    "data:text/html,x",
    `https://example.org/"${MARKUP}`,
  ][at],
}));
const topics = file("topics.txt", `${MARKUP}: ballot, Blair\nSport: goal, league\n`);

testOnBothScreens(
  "markup and javascript: stay text",
  fit("marked", "--corpus", corpus("marked", marked), "--topics", topics, "--stories"),
  async (page) => {
    for (const part of [
      ".topic .name",
      ".card h3",
      ".examples",
      ".headline",
      "#list .facts",
      "#who",
      "#source",
      ".heat thead",
      ".heat tbody",
    ]) {
      assert.ok(
        (await texts(page, part)).some((text) => text.includes(OPEN_TAG)),
        part,
      );
    }
    for (const [at, { id, url }] of marked.entries()) {
      await page.goto(`${page.url().split("#")[0]}#${new URLSearchParams({ article: id })}`);
      const links = await page.$$eval("a", (all) => all.map((link) => link.protocol));
      assert.deepEqual(links, at === 3 ? ["https:"] : []);
      assert.ok((await texts(page, "dialog dd")).includes(at === 3 ? id : url.trim()));
    }
    assert.equal(await page.locator("img").count(), 0);
  },
);

test("without scripts the cards and the heat map still read", () =>
  visit(
    fit("plain", "--corpus", sample("english"), "-k", "5"),
    async (page) => {
      assert.equal(await page.locator(".card:visible").count(), 5);
      assert.deepEqual([await page.isVisible(".heat"), await page.isVisible("#search")], [true, false]);
    },
    { ...DESKTOP, javaScriptEnabled: false },
  ));
