// The map, scrolling, the keyboard and printing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { corpus, drawn, file, fit, listed, madeUpFeed, PHONE, sample, testOnBothScreens, visit } from "./harness.mjs";

const feed = fit("feed", "--corpus", corpus("feed", madeUpFeed()), "-k", "3", "--stories");
const crowded = fit("crowded", "--corpus", sample("english"), "-k", "60");
const english = fit("english", "--corpus", sample("english"), "-k", "5");

/** The canvas's strongly coloured pixels, as places on the screen. */
async function litPixels(page) {
  await page.locator("#map").scrollIntoViewIfNeeded();
  await drawn(page);
  // A copy is read, since reading a live canvas twice draws a warning.
  return page.locator("canvas").evaluate((canvas) => {
    const [{ width, height }, { x, y }] = [canvas, canvas.getBoundingClientRect()];
    const pen = new OffscreenCanvas(width, height).getContext("2d");
    pen.drawImage(canvas, 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    const lit = [...Array(width * height).keys()].filter((at) => data[4 * at + 3] > 150);
    return lit.map((at) => ({ x: x + (at % width), y: y + Math.floor(at / width) }));
  });
}

const boxes = (page, selector) =>
  page.$$eval(selector, (all) => all.map((each) => each.getBoundingClientRect().toJSON()));

testOnBothScreens(
  "the page stays still while one types or tabs through the topics",
  crowded,
  async (page, { viewport }) => {
    const place = () =>
      page.evaluate(() => [
        scrollY,
        document.querySelector("#clusters").offsetTop,
        document.documentElement.scrollWidth,
      ]);
    await page.focus("#search");
    await page.evaluate(() => scrollTo(0, 40));
    const before = await place();
    assert.equal(before[2], viewport.width);
    for (const letter of "bankzz") {
      await page.keyboard.type(letter);
      assert.deepEqual(await place(), before);
    }
    await page.locator(".topic").first().focus();
    for (let presses = 0; presses < 25; presses++) await page.keyboard.press("Tab");
    assert.equal(await page.locator(".topic:focus").count(), 1);
    assert.deepEqual(await place(), before);
  },
);

testOnBothScreens("names on the map are whole and apart at any zoom", crowded, async (page) => {
  for (let zooms = 0; zooms < 3; zooms++) {
    await drawn(page);
    const [[frame], names] = [await boxes(page, "#frame"), await boxes(page, "#names p")];
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    assert.ok(names.length >= 3);
    assert.ok(names.every((a, at) => !names.slice(at + 1).some((b) => overlap(a, b))));
    assert.ok(names.every((name) => name.left >= frame.left && name.right <= frame.right));
    assert.ok(await page.$$eval("#names span", (all) => all.every((line) => line.scrollWidth <= line.clientWidth)));
    await page.click("#zoom-in");
  }
});

test("a name stands beside its island where there is room, and makes way for the pointer", () =>
  visit(english, async (page) => {
    const [pixels, names] = [await litPixels(page), await boxes(page, "#names p")];
    const coversDot = (name) =>
      pixels.some(({ x, y }) => x > name.left && x < name.right && y > name.top && y < name.bottom);
    assert.equal(names.length, 5);
    assert.ok(names.filter(coversDot).length <= 1);
    await page.mouse.move(names[0].x + 5, names[0].y + 5);
    assert.equal(await page.locator("#names .under").count(), 1);
  }));

testOnBothScreens("choosing a topic dims the others and keeps the zoom", english, async (page) => {
  const all = (await litPixels(page)).length;
  await page.locator(".topic").nth(2).click();
  assert.ok((await litPixels(page)).length < all / 3);
  assert.equal(await page.locator("canvas.zoomed").count(), 0);
  await page.click("#zoom-in");
  await page.locator(".topic").nth(4).click();
  assert.ok((await litPixels(page)).length > 0);
  assert.equal(await page.locator("canvas.zoomed").count(), 1);
});

testOnBothScreens("a dot opens its article, and a finger may miss it", english, async (page, screen) => {
  const { id } = english.documents[30];
  await page.goto(`${english.url}#${new URLSearchParams({ q: id })}`);
  assert.deepEqual(await listed(page), [id]);
  const [{ x, y }] = await litPixels(page);
  if (screen === PHONE) {
    await page.touchscreen.tap(x + (x < 180 ? 22 : -22), y);
  } else {
    await page.mouse.move(x, y);
    assert.equal(await page.textContent("#tip bdi"), await page.textContent(".headline"));
    await page.mouse.click(x, y);
  }
  assert.equal(await page.textContent("dialog[open] h2"), await page.textContent(".headline"));
});

testOnBothScreens("a new choice lists from the top, and the least typical are one choice away", feed, async (page) => {
  const pane = page.locator("#documents .pane");
  await pane.evaluate((each) => each.scrollTo(0, 900));
  await page.locator(".topic").first().click();
  assert.equal(await pane.evaluate((each) => each.scrollTop), 0);
  const distances = async () =>
    (await listed(page)).map((id) => Number(feed.documents.find((each) => each.id === id).distance.toFixed(3)));
  const typical = await distances();
  assert.deepEqual(
    typical,
    typical.toSorted((a, b) => a - b),
  );
  await page.selectOption("#order", "untypical");
  assert.deepEqual(await distances(), typical.toReversed());
});

test("the keyboard alone searches, chooses, zooms and clears", () =>
  visit(feed, async (page) => {
    const tabTo = async (selector) => {
      for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
        assert.ok(presses < 30, `Tab does not reach ${selector}`);
        await page.keyboard.press("Tab");
      }
    };
    await tabTo(".topic");
    await page.keyboard.press("Enter");
    await tabTo("#periods button");
    for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
    assert.equal((await listed(page)).length, feed.clusters[0].timeline[1]);
    await page.keyboard.press("Escape");
    await page.keyboard.type("/a3\n");
    assert.equal(await page.locator("#documents h2:focus").count(), 1);
    assert.deepEqual(await listed(page), ["a3"]);
    await tabTo("canvas");
    await page.keyboard.press("+");
    assert.equal(await page.locator("canvas.zoomed").count(), 1);
  }));

const line = Array.from({ length: 600 }, (_, at) => `${at} ${at % 7}`).join("\n");
testOnBothScreens(
  "a printed list is long, and says where it ends",
  fit("line", "--points", file("line.txt", line), "-k", "2"),
  async (page) => {
    const rows = page.locator("#list > li:visible");
    assert.equal(await page.isVisible("#documents .printed"), false);
    await page.emulateMedia({ media: "print" });
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.equal(await rows.count(), 500);
    assert.equal(await page.textContent("#documents .printed:visible"), "This list has the first 500 of 600.");
    assert.ok(await page.$eval("#documents", (panel) => panel.clientHeight > 500 * 20));
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    assert.equal(await rows.count(), 30);
  },
);
