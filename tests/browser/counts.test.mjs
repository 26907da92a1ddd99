// Every count is the length of the list behind it, and agrees with the JSON.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  corpus,
  file,
  fit,
  found,
  idsOf,
  listed,
  madeUpFeed,
  numberIn,
  sample,
  testOnBothScreens,
  texts,
  visit,
} from "./harness.mjs";

const articles = madeUpFeed();
const feed = fit("feed", "--corpus", corpus("feed", articles), "-k", "3", "--dedup", "--subtopics");
const news = fit("news", "--corpus", sample("news.csv"), "-k", "5", "--stories");
const originals = feed.documents.filter((each) => !each.duplicate_of);
const assertListed = async (page, documents) => assert.deepEqual((await listed(page)).toSorted(), idsOf(documents));
const topicRow = (page, id) =>
  page.locator("#topics .pane > ul > li").filter({ has: page.locator(`.badge:text-is("${id}")`) });

testOnBothScreens("topics and subtopics have the JSON's names, sizes and articles", feed, async (page) => {
  assert.ok(feed.clusters.some(({ subtopics }) => subtopics.length > 1));
  for (const cluster of feed.clusters) {
    const row = topicRow(page, cluster.id);
    const members = originals.filter((each) => each.cluster === cluster.id);
    await row.locator(".topic").click();
    const parts = [cluster, ...cluster.subtopics];
    assert.deepEqual(
      await texts(row, ".name bdi"),
      parts.map(({ name }) => name),
    );
    assert.deepEqual(
      (await texts(row, ".count")).map(Number),
      parts.map(({ size }) => size),
    );
    const bars = await page.$$eval("#periods button", (all) => all.map((bar) => Number(bar.ariaLabel.split(": ")[1])));
    assert.deepEqual(bars, cluster.timeline);
    await assertListed(page, members);
    for (const { id } of cluster.subtopics) {
      await row.locator(".subtopic").nth(id).click();
      await assertListed(
        page,
        members.filter((each) => each.subtopic === id),
      );
    }
  }
});

testOnBothScreens("topic, period, source, label and search narrow one another", feed, async (page) => {
  const [first] = originals.filter((each) => each.label === "desk 1");
  const textOf = new Map(articles.map(({ id, title, text }) => [id, `${title} ${text}`]));
  const word = textOf.get(first.id).split(" ")[0];
  let left = originals.filter(({ id }) => textOf.get(id).split(" ").includes(word));
  assert.deepEqual(await found(page, word), idsOf(left));

  const option = (menu, text) => page.locator(`#${menu} option`, { hasText: text });
  for (const [menu, field, choice] of [
    ["source", "source", option("source", first.source)],
    ["label", "label", option("label", first.label)],
    ["period", "date", page.locator("#period option").nth(1 + feed.periods.indexOf(first.date))],
  ]) {
    left = left.filter((each) => each[field] === first[field]);
    assert.ok((await choice.textContent()).endsWith(`(${left.length})`), menu);
    await page.selectOption(`#${menu}`, await choice.getAttribute("value"));
    await assertListed(page, left);
    for (const { id } of feed.clusters) {
      const count = await topicRow(page, id).locator(".topic .count").textContent();
      assert.equal(Number(count), left.filter((each) => each.cluster === id).length);
    }
  }
  await page.click("#clear");
  await assertListed(page, originals);
});

testOnBothScreens("near copies fold under their original, and can be listed too", feed, async (page) => {
  const copies = feed.documents.filter((each) => each.duplicate_of);
  assert.equal(copies.length, articles.length - 150);
  await assertListed(page, originals);
  assert.equal(await page.locator("#list .copies").count(), copies.length);
  await page.click("#list [data-id='a7'] summary");
  await page.click("#list [data-id='a7'] .copies button");
  assert.ok((await texts(page, "dialog dd")).includes("a7-again"));
  await page.goBack();

  await page.selectOption("#source", { label: "Reprints (0)" });
  assert.equal(numberIn(await page.textContent("#remarks")), copies.length);
  await page.check("#unfold");
  await assertListed(page, copies);
});

testOnBothScreens("each cell of the heat map opens, by keyboard, the list that it counts", feed, async (page) => {
  const labels = await texts(page, ".heat thead th");
  assert.equal(labels.at(-1), "(all others)");
  const cells = await page.$$eval(".heat button", (all) =>
    all.map((cell) => [
      cell.closest("tr").querySelector(".badge").textContent,
      cell.closest("td").cellIndex - 1,
      cell.textContent,
    ]),
  );
  const members = ([cluster, column]) =>
    originals.filter(
      (each) =>
        each.cluster === Number(cluster) &&
        (labels.includes(each.label) ? each.label : "(all others)") === labels[column],
    );
  assert.deepEqual(
    cells.map(([, , count]) => Number(count)),
    cells.map((cell) => members(cell).length),
  );
  await page.fill("#search", "nowhere");
  for (const [at, cell] of cells.entries()) {
    if (cell[2] === "1" && cell[1] < labels.length - 1) continue;
    await page.locator(".heat button").nth(at).press("Enter");
    await assertListed(page, members(cell));
  }
});

testOnBothScreens(
  "a story lists its articles, the earliest first, and is narrowed with the rest",
  news,
  async (page) => {
    assert.ok(news.stories.length > 3);
    const shown = async () => (await texts(page, ".story .count")).map(Number);
    assert.deepEqual(
      await texts(page, ".story .name"),
      news.stories.map(({ headline }) => headline),
    );
    assert.deepEqual(
      await shown(),
      news.stories.map(({ size }) => size),
    );
    await page.locator(".story").first().click();
    const members = news.documents.filter((each) => each.story === news.stories[0].id);
    assert.deepEqual(
      await listed(page),
      members.toSorted((a, b) => a.date.localeCompare(b.date)).map(({ id }) => id),
    );

    await page.click("#clear");
    const source = await page.locator("#who bdi").first().textContent();
    await page.locator("#who button").first().click();
    assert.deepEqual(
      await shown(),
      news.stories
        .map((story) => story.source_counts[source])
        .filter(Boolean)
        .toSorted((a, b) => b - a),
    );
  },
);

test("past the page's limit, counts and search say that they cover a sample", () => {
  const rows = Array.from({ length: 30_000 }, (_, at) => `${at % 200} ${Math.floor(at / 200)}`).join("\n");
  const grid = fit("grid", "--points", file("grid.txt", rows), "-k", "2", "--restarts", "1");
  return visit(grid, async (page) => {
    assert.equal(await page.textContent("#count"), "25,000 shown of 30,000");
    const count = await topicRow(page, 1).locator(".count").textContent();
    assert.ok(count.endsWith(` shown of ${grid.clusters[1].size.toLocaleString("en")}`), count);
    await topicRow(page, 1).click();
    assert.equal(await page.textContent("#count"), count);
    assert.equal(numberIn(await page.textContent("#documents .more")) + 30, numberIn(count));
    await page.fill("#search", "199.000");
    assert.match(await page.textContent("#count"), /^\d+ shown$/);
    assert.equal(await page.textContent("#remarks"), "Search covers only the sample.");
  });
});
