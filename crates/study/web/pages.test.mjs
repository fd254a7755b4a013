// Opens the pages in headless Chromium. scripts/test-pages sets STACKLIFT and CHROMIUM.
// With SCREENSHOTS set to a folder, each test leaves a picture of its page there.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const SUM = fileURLToPath(new URL("../../../docs/tutorial/Sum.java", import.meta.url));
const CASES = fileURLToPath(new URL("../../../tests/study/programs/Cases.java", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "stacklift-pages-"));
let browser;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Has a tool write its page, and checks that page, which must raise no error and load nothing. */
async function withPage(name, [tool, ...words], check) {
  const file = join(folder, `${name}.html`);
  const env = { ...process.env, XDG_CACHE_HOME: folder };
  execFileSync(process.env.STACKLIFT, [tool, "--html", file, ...words], { env, stdio: "pipe" });
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await check(page);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  assert.deepEqual(faults, []);
  await page.close();
}

const texts = async (page, selector) => (await page.locator(selector).allTextContents()).join("\n");
const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

test("hovering over a source line lights its lines in every pane", () =>
  withPage("explain", ["explain", "Sum.sum", "--run", SUM, "5000"], async (page) => {
    await page.locator("#source .line", { hasText: "total += values[i]" }).hover();
    assert.match(await texts(page, "#bytecode .lit"), /iaload/);
    assert.doesNotMatch(await texts(page, "#bytecode .lit"), /ireturn/);
    assert.match(await texts(page, "#registers .lit"), /add\.int/);
    assert.match(await texts(page, "#graph .lit"), /load int\[\]/);
    for (const pane of ["cranelift", "machine", "variables", "flow"])
      assert.ok(await texts(page, `#${pane} .lit`), pane);
    assert.ok(await page.locator("#flow path.back").count());
  }));

test("the keyboard moves through lines and panes, hides panes and switches the theme", () =>
  withPage("keys", ["explain", "java.util.HashMap.putVal"], async (page) => {
    await page.keyboard.press("End");
    assert.match(await texts(page, "#bytecode .current"), /areturn/);
    await page.keyboard.press("ArrowRight");
    assert.match(await texts(page, "#registers .current"), /return/);
    await page.keyboard.press("5");
    assert.ok(await page.locator("#cranelift").isHidden());
    const light = await background(page);
    await page.keyboard.press("t");
    assert.notEqual(await background(page), light);
    await page.selectOption("#graph select", await page.locator("#graph option:enabled").nth(1).getAttribute("value"));
    assert.ok(await texts(page, "#graph .removed"));
  }));

test("a method of over 5,000 instructions keeps only the visible lines in the document", () => {
  const steps = Array.from({ length: 520 }, (_, n) => `if (a[${n % 100}] > x) x += ${n + 1000}; else x ^= ${n};`);
  const file = join(folder, "Long.java");
  writeFileSync(file, `class Long { static int f(int[] a, int x) {\n${steps.join("\n")}\nreturn x; } }`);
  return withPage("long", ["explain", file, "f"], async (page) => {
    assert.ok(Number((await texts(page, "#bytecode h2")).match(/\d+/)) > 5000);
    await page.keyboard.press("End");
    assert.match(await texts(page, "#source .lit"), /return x/);
    assert.ok(await texts(page, "#machine .lit"));
    assert.ok((await page.locator(".line").count()) < 500);
  });
});

test("the stepper goes forward and back", () =>
  withPage("trace", ["trace", "--method", "main", "--method", "add(II)", "--limit", "40", CASES], async (page) => {
    const stack = () => page.locator(".frame:first-child [data-name=stack] .slot:not(.empty)").allTextContents();
    await page.locator("#events .line", { hasText: "iload_1" }).first().click();
    assert.deepEqual(await stack(), ["s0100", "s198"]);
    await page.keyboard.press("ArrowRight");
    assert.deepEqual(await stack(), ["s0198"]);
    assert.match(await texts(page, "#code .current"), /iadd/);
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await stack(), ["s0100", "s198"]);
    assert.deepEqual(await page.locator(".shared").allTextContents(), ["l0 a100", "l1 b98", "s1100", "s298"]);
  }));

test("strings from the program stay text", async () => {
  const check = async (page) => {
    assert.match(await texts(page, ".line"), /<\/script><b>/);
    assert.doesNotMatch(await texts(page, "main"), /\u202e/);
    assert.equal(await page.locator(".line b").count(), 0);
  };
  await withPage("awkward-explain", ["explain", CASES, "awkward"], check);
  await withPage("awkward-trace", ["trace", "--method", "awkward", CASES], check);
});

test("the benchmark's page has a bar for each row and a timeline", () =>
  withPage("bench", ["bench", "--runs", "2", "-Xbatch", SUM, "300000", "<i>"], async (page) => {
    assert.equal(await page.locator(".chart:not(.timeline) rect").count(), 3);
    assert.match(await texts(page, ".timeline span"), /Sum\.sum\(int\[\]\)/);
    assert.match(await texts(page, "h1"), /<i>/);
  }));
