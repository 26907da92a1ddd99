// Makes pages with the real command, and opens them from file:// in a browser that has only a fallback font.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

const folder = mkdtempSync(join(tmpdir(), "newsclust-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  chromiumSandbox: process.getuid?.() !== 0,
  env: { ...process.env, FONTCONFIG_FILE: join(import.meta.dirname, "fonts.conf") },
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const sample = (name) => join(import.meta.dirname, "../../corpus", name);

export function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

export const corpus = (name, articles) =>
  file(`${name}.jsonl`, articles.map((each) => JSON.stringify(each)).join("\n"));

/** Runs the command, and returns the page's address with the JSON of the same run. */
export function fit(name, ...flags) {
  const [html, json] = ["html", "json"].map((kind) => join(folder, `${name}.${kind}`));
  execFileSync(process.env.NEWSCLUST, [...flags, "--html", html, "--json", json], { stdio: "pipe" });
  return { url: pathToFileURL(html).href, ...JSON.parse(readFileSync(json, "utf8")) };
}

/** Runs `steps` on the page, and fails on any console message, script error or request. */
export async function visit({ url }, steps, screen = DESKTOP) {
  const page = await browser.newPage(screen);
  const faults = [];
  page.setDefaultTimeout(30_000);
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => request.url() === url.split("#")[0] || faults.push(request.url()));
  try {
    await page.goto(url);
    await steps(page, screen);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

export function testOnBothScreens(name, fitted, steps) {
  test(`${name} (desktop)`, () => visit(fitted, steps));
  test(`${name} (phone)`, () => visit(fitted, steps, PHONE));
}

export const numberIn = (text) => Number(text.match(/\d[\d,]*/)[0].replaceAll(",", ""));
export const texts = (page, selector) => page.locator(selector).allTextContents();
export const idsOf = (documents) => documents.map(({ id }) => id).toSorted();
export const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** The ids of the whole list, in its order. The count in the toolbar must be its length. */
export async function listed(page) {
  const [count, ids] = await page.evaluate(() => {
    const more = document.querySelector("#documents .more");
    while (!more.hidden) more.click();
    return [
      document.querySelector("#count").textContent,
      [...document.querySelectorAll("#list > li")].map((row) => row.dataset.id),
    ];
  });
  assert.equal(numberIn(count), ids.length);
  return ids;
}

export async function found(page, query) {
  await page.fill("#search", query);
  return (await listed(page)).toSorted();
}

/** Three subjects in two halves each, with dates, sources and 45 labels. Every seventh article is reprinted. */
export function madeUpFeed() {
  const subjects = [
    [
      "goal league coach season match",
      "striker penalty keeper derby winger header",
      "racket serve volley baseline tiebreak umpire",
    ],
    [
      "bank market profit shares investor",
      "mortgage lender housing rent landlord deposit",
      "barrel crude refinery pipeline tanker diesel",
    ],
    [
      "doctor patient hospital clinic nurse",
      "vaccine virus outbreak dose booster fever",
      "tumour surgery biopsy scan therapy remission",
    ],
  ];
  let state = 1;
  const draw = (most) => (state = (state * 48271) % 2147483647) % most;
  const originals = Array.from({ length: 150 }, (_, at) => {
    const [shared, ...halves] = subjects[at % 3];
    const pool = `${shared} ${halves[at % 2]}`.split(" ");
    const words = (length) => Array.from({ length }, () => pool[draw(pool.length)]).join(" ");
    const label = at % 2 ? `desk ${at % 3}` : `tag ${at % 84}`;
    const date = `2026-03-${String(1 + draw(8)).padStart(2, "0")}`;
    return { id: `a${at}`, date, source: `Outlet ${draw(4)}`, label, title: words(5), text: words(40) };
  });
  const reprint = (article) => ({ ...article, id: `${article.id}-again`, source: "Reprints", label: "desk 0" });
  return [...originals, ...originals.filter((_, at) => at % 7 === 0).map(reprint)];
}
