// The HTML page in a real browser. Start it with ./run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
const HOSTILE = `</script><img src=x onerror="document.title='run'"><!--<script>`;

const folder = mkdtempSync(join(tmpdir(), "newsclust-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  chromiumSandbox: process.getuid?.() !== 0,
});
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs the command, and returns the page's address with the JSON of the same run. */
function fit(name, flags, input) {
  const [html, json] = ["html", "json"].map((kind) => join(folder, `${name}.${kind}`));
  execFileSync(process.env.NEWSCLUST, [...flags, "--html", html, "--json", json], { input, stdio: "pipe" });
  return { url: pathToFileURL(html).href, ...JSON.parse(readFileSync(json, "utf8")) };
}

const sample = (name) => fileURLToPath(new URL(`../../corpus/${name}`, import.meta.url));
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const english = fit("english", ["--corpus", sample("english"), "-k", "5"]);
const chinese = fit("chinese", ["--corpus", sample("chinese"), "-k", "5"]);

/** Runs `steps` on the page, and fails on any console message, script error or request. */
async function visit({ url }, steps, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
  const faults = [];
  page.setDefaultTimeout(15_000);
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  await steps(page);
  assert.deepEqual(faults, []);
  await page.close();
}

const count = async (page) => parseInt((await page.textContent("#count")).replaceAll(",", ""));
const rows = (page, part) => page.locator(`#list > li ${part}`).allTextContents();
const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Where a document's dot is on the screen, and its headline. */
async function dotOf(page, place) {
  await drawn(page);
  const { frame, documents } = JSON.parse(await page.textContent("#data"));
  const [, headline, , , , , [x, y]] = documents[place];
  const box = await page.locator("canvas").boundingBox();
  return { headline, x: box.x + (x * box.width) / frame[0], y: box.y + (y * box.height) / frame[1] };
}

function opacityAt(page, { x, y }) {
  // A copy is read, since reading a live canvas twice draws a warning.
  return page.locator("canvas").evaluate((canvas, [x, y]) => {
    const [box, pen] = [canvas.getBoundingClientRect(), new OffscreenCanvas(1, 1).getContext("2d")];
    pen.drawImage(canvas, Math.round(box.x - x), Math.round(box.y - y));
    return pen.getImageData(0, 0, 1, 1).data[3];
  }, [x, y]);
}

test("search narrows the list in any letter case and width, and says when nothing matches", () =>
  visit(english, async (page) => {
    const term = english.clusters[0].top_terms[0].term;
    await page.fill("#search", term);
    const found = await rows(page, "");
    assert.ok(found.length > 0 && (await count(page)) < english.documents.length);
    assert.ok(found.every((row) => row.toLowerCase().includes(term)));
    assert.ok((await rows(page, "mark")).length >= found.length);

    const fullWidth = (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0);
    await page.fill("#search", term.toUpperCase().replace(/[A-Z]/g, fullWidth));
    assert.deepEqual(await rows(page, ""), found);
    await page.fill("#search", `${term} (zzz[*`);
    assert.equal(await count(page), 0);
    assert.ok(await page.isVisible("#none"));
  }));

test("search finds Chinese inside a headline", () =>
  visit(chinese, async (page) => {
    const headline = (await rows(page, ".headline"))[7];
    await page.fill("#search", headline.slice(2, 8));
    assert.deepEqual(await rows(page, ".headline"), [headline]);
  }));

test("selecting a cluster lists its articles, most typical first, and dims the other dots", () =>
  visit(english, async (page) => {
    const other = await dotOf(page, english.documents.findIndex((each) => each.cluster !== 2));
    assert.ok((await opacityAt(page, other)) > 150);
    await page.click("#legend [data-region='2']");
    await drawn(page);
    assert.ok((await opacityAt(page, other)) < 80);
    assert.equal(await count(page), english.clusters[2].size);
    assert.deepEqual(new Set(await rows(page, ".badge")), new Set(["2"]));
    const distances = (await rows(page, ".facts")).map((facts) => Number(facts.split("distance ")[1]));
    assert.ok(distances.slice(1).every((distance, at) => distance >= distances[at]));

    await page.click("#clear");
    assert.equal(await count(page), english.documents.length);
    await page.click("[data-list='0']");
    assert.equal(await count(page), english.clusters[0].size);
  }));

test("a cell of the heat map lists the articles that it counts", () =>
  visit(english, async (page) => {
    const cells = await page.locator(".heat td[style]").all();
    assert.ok(cells.length >= 5);
    for (const cell of cells) {
      await cell.click();
      assert.equal(await count(page), Number(await cell.textContent()));
    }
  }));

test("pointing at a dot shows its headline, and clicking selects its cluster", () =>
  visit(english, async (page) => {
    const { headline, x, y } = await dotOf(page, 30);
    await page.mouse.move(x, y);
    assert.equal(await page.locator("#tip bdi").innerText(), headline);
    await page.mouse.click(x, y);
    assert.equal(await page.inputValue("#cluster"), String(english.documents[30].cluster));
  }));

test("the keyboard alone selects, zooms, searches and clears", () =>
  visit(english, async (page) => {
    const tabTo = async (selector) => {
      for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
        assert.ok(presses < 30, `Tab does not reach ${selector}`);
        await page.keyboard.press("Tab");
      }
    };
    await tabTo("canvas");
    await page.keyboard.press("+");
    await page.waitForSelector("#frame.zoomed");
    await tabTo("[data-region='1']");
    await page.keyboard.press("Enter");
    assert.equal(await count(page), english.clusters[1].size);
    await page.keyboard.press("Escape");
    assert.equal(await count(page), english.documents.length);
    await page.keyboard.type(`/${english.documents[3].id}\n`);
    assert.equal(await count(page), 1);
    assert.equal(await page.locator("#documents h2:focus").count(), 1);
  }));

test("hostile text stays text in the cards, the list, the tip and the search", () => {
  const texts = ["striker goal match", "goal match league", "bank rates inflation", "rates inflation prices"];
  // Whole tags are removed as an article is read. This one would be closed by the markup after it.
  const openTag = "<img src=x onerror=alert(1)";
  const articles = texts.map((text, at) => ({ id: at + HOSTILE, label: HOSTILE, text: `${text} ${openTag}` }));
  return visit(fit("hostile", ["--corpus", "-", "-k", "2"], lines(articles)), async (page) => {
    const { x, y } = await dotOf(page, 0);
    await page.mouse.move(x, y);
    for (const part of ["#tip bdi", ".examples", ".headline", "#list .facts", ".heat thead"]) {
      assert.ok((await page.locator(part).first().textContent()).includes("<img src=x"), part);
    }
    await page.fill("#search", HOSTILE);
    await page.selectOption("#label", { index: 1 });
    assert.equal(await count(page), 4);
    assert.equal(await page.locator("img").count(), 0);
    assert.equal(await page.title(), "2 topics in 4 articles");
  });
});

test("on a phone nothing overflows, and a tap shows a headline", () =>
  visit(chinese, async (page) => {
    const { headline, x, y } = await dotOf(page, 5);
    await page.touchscreen.tap(x, y);
    assert.equal(await page.locator("#tip bdi").innerText(), headline);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    for (const control of ["#search", "#cluster", "#label"]) {
      assert.ok((await page.locator(control).boundingBox()).width > 90, control);
    }
  }, PHONE));

test("names on the map never overlap, on any screen or zoom", async () => {
  const crowded = fit("crowded", ["--corpus", sample("english"), "-k", "60"]);
  const check = async (page) => {
    for (let zooms = 0; zooms < 3; zooms++) {
      await drawn(page);
      const boxes = await page.$$eval("#names p", (names) => names.map((name) => name.getBoundingClientRect().toJSON()));
      const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      assert.ok(boxes.length >= 3);
      assert.ok(boxes.every((a, at) => !boxes.slice(at + 1).some((b) => overlap(a, b))));
      await page.click("#zoom-in");
    }
  };
  await visit(crowded, check);
  await visit(crowded, check, { ...PHONE, colorScheme: "dark" });
});

test("a long list is searched whole and shown in parts", () => {
  const points = Array.from({ length: 20_000 }, (_, at) => `${at % 200} ${Math.floor(at / 200)}`).join("\n");
  writeFileSync(join(folder, "grid.txt"), points);
  return visit(fit("grid", ["--points", join(folder, "grid.txt"), "-k", "2", "--restarts", "1"]), async (page) => {
    assert.deepEqual([await count(page), (await rows(page, "")).length], [20_000, 20]);
    await page.click("#more");
    assert.equal((await rows(page, "")).length, 120);
    await page.fill("#search", "20000");
    assert.deepEqual(await rows(page, ".headline"), ["(199.000, 99.000)"]);
  });
});

test("without scripts the cards and the heat map still read", () =>
  visit(english, async (page) => {
    assert.equal(await page.locator(".card:visible").count(), 5);
    assert.deepEqual([await page.isVisible(".heat"), await page.isVisible("#search")], [true, false]);
  }, { javaScriptEnabled: false }));
