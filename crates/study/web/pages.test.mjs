// Opens the pages in headless Chromium and Firefox. scripts/test-pages sets STACKLIFT, CHROMIUM and FIREFOX.
// With SCREENSHOTS set to a folder, each test leaves a picture of its page there.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";

const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const SUM = inRepository("docs/tutorial/Sum.java");
const CASES = inRepository("tests/study/programs/Cases.java");
const PATHS = inRepository("tests/study/programs/Paths.java");
const SHARES = inRepository("tests/study/programs/Shares.java");
const folder = mkdtempSync(join(tmpdir(), "stacklift-pages-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

const LONG = join(folder, "Long.java");
const steps = Array.from({ length: 520 }, (_, n) => `if (a[${n % 100}] > x) x += ${n + 1000}; else x ^= ${n};`);
writeFileSync(LONG, `class Long { static int f(int[] a, int x) {\n${steps.join("\n")}\nreturn x; } }`);

const COMMANDS = {
  sum: ["explain", "Sum.sum", "--run", SUM, "5000"],
  evens: ["explain", "--no-passes", SUM, "evens"],
  putVal: ["explain", "java.util.HashMap.putVal"],
  long: ["explain", LONG, "f"],
  awkward: ["explain", CASES, "awkward"],
  add: ["trace", "--method", "main", "--method", "add(II)", "--limit", "40", CASES],
  paths: ["trace", "--limit", "5000", PATHS],
  awkwardTrace: ["trace", "--method", "awkward", CASES],
  shapes: ["profile", "-Xbatch", "-XX:CompileCommand=exclude,Shares::shapes", SHARES, "shapes"],
  allocations: ["profile", "--alloc", SHARES, "allocations"],
  bench: ["bench", "--runs", "2", "-Xbatch", SUM, "300000", "<i>"],
  warm: ["bench", "--warm", "--seconds", "0.05", "--runs", "1", "--rows", "jit,hotspot", "-Xbatch", SUM, "300000"],
};
/** What each tool said on standard error, once it has written its page. */
const messages = new Map();

function addressOf(name) {
  const [file, [tool, ...words]] = [join(folder, `${name}.html`), COMMANDS[name]];
  if (!messages.has(name)) {
    const env = { ...process.env, XDG_CACHE_HOME: folder };
    const { status, stderr } = spawnSync(process.env.STACKLIFT, [tool, "--html", file, ...words], { env });
    assert.equal(status, 0, String(stderr));
    messages.set(name, String(stderr));
  }
  return pathToFileURL(file).href;
}

const all = (page, selector) => page.$$eval(selector, (found) => found.map((each) => each.textContent));
const texts = async (page, selector) => (await all(page, selector)).join("\n");
const lineWith = (page, pane, text) => page.$(`#${pane} .line::-p-text("${text}")`);
const settled = (page) =>
  page.evaluate(() => new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go))));
const addressEndsWith = (page, end) => page.waitForFunction((end) => location.hash.endsWith(end), {}, end);
const counter = (page, name) => page.$eval(`[name=${name}]`, (input) => input.value);

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function enter(page, name, number) {
  await page.$eval(`[name=${name}]`, (input) => {
    input.focus();
    input.select();
  });
  await page.keyboard.type(`${number}\n`);
  await press(page, "Escape");
}

/** All but the charts must fit their panes, and the panes the window. */
async function assertNothingIsCutOff(page) {
  await settled(page);
  const overflows = await page.$$eval("html, header, footer, nav, h2, .scroller:not(:has(.titles))", (boxes) =>
    boxes
      .filter((box) => box.scrollWidth > box.clientWidth || (box.matches("html") && box.scrollHeight > innerHeight))
      .map((box) => `${box.parentElement?.id} ${box.tagName}`),
  );
  assert.deepEqual(overflows, []);
}

const BROWSERS = {
  // Its sandbox does not start for root, which is who runs a container.
  chrome: { executablePath: process.env.CHROMIUM, args: process.getuid() === 0 ? ["--no-sandbox"] : [] },
  firefox: { executablePath: process.env.FIREFOX },
};

for (const [kind, options] of Object.entries(BROWSERS))
  describe(kind, () => {
    let browser;
    before(async () => {
      browser = await launch({ browser: kind, timeout: 300_000, ...options });
    });
    after(() => browser?.close());

    /** Checks a page, which must raise no error and load nothing. `place` is its name and the address's fragment. */
    const check = (title, place, steps) =>
      test(title, async () => {
        const [[name, fragment = ""], page, faults] = [place.split("#"), await browser.newPage(), []];
        page.setDefaultTimeout(300_000);
        await page.setViewport({ width: 1280, height: 720 });
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("console", (message) => faults.push(message.text()));
        // Firefox has a font of its own for SVG, which it loads as data.
        const isOwn = (request) => request.isNavigationRequest() || request.url().startsWith("data:");
        page.on("request", (request) => isOwn(request) || faults.push(request.url()));
        await page.goto(`${addressOf(name)}#${fragment}`);
        await settled(page);
        try {
          await steps(page);
        } finally {
          const picture = `${kind}-${title.split(" ", 4).join("-")}.png`;
          if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, picture) });
          await page.close();
          assert.deepEqual(faults, []);
        }
      });

    check("hovering over a source line lights its lines in every pane", "sum", async (page) => {
      await (await lineWith(page, "source", "total += values[i]")).hover();
      assert.match(await texts(page, "#bytecode .lit"), /iaload/);
      assert.doesNotMatch(await texts(page, "#bytecode .lit"), /ireturn/);
      assert.match(await texts(page, "#registers .lit"), /add\.int/);
      assert.match(await texts(page, "#graph .lit"), /load int\[\]/);
      for (const pane of ["cranelift", "machine"]) assert.ok(await texts(page, `#${pane} .lit`), pane);
    });

    check("the keys move in the pane that has the focus, hide panes and switch the theme", "putVal", async (page) => {
      await press(page, "End");
      assert.match(await texts(page, "#bytecode .current"), /areturn/);
      await press(page, "ArrowRight");
      assert.match(await texts(page, "#registers .current"), /return/);
      await page.focus("#machine .scroller");
      await press(page, "Home", "ArrowDown");
      await addressEndsWith(page, "pane=machine&line=2");
      await press(page, "5");
      assert.ok(await page.$eval("#cranelift", (pane) => pane.hidden));
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      const light = await background();
      await press(page, "t");
      assert.notEqual(await background(), light);
      await page.select("#graph select", await page.$$eval("#graph option:enabled", (options) => options[1].value));
      assert.match(await texts(page, "#graph .line:first-child"), /Computes what is constant/);
      assert.ok(await texts(page, "#graph .removed"));
    });

    check("search finds a line, whose words are explained", "putVal", async (page) => {
      await press(page, "/");
      await page.keyboard.type("array_length\n");
      assert.match(await texts(page, "#matches"), /^2 of \d+$/);
      assert.match(await texts(page, "#graph .current"), /array_length/);
      assert.match(await texts(page, "#words"), /The length of an array/);
    });

    for (const view of ["stages", "construction", "flow", "allocation", "variables", "decisions"])
      check(`${view} fits the window`, `putVal#view=${view}`, async (page) => {
        assert.equal(await page.$eval("[aria-selected=true]", (tab) => tab.name), view);
        await press(page, "PageDown", "PageDown");
        await assertNothingIsCutOff(page);
      });

    check("the construction goes forward and back", "evens#view=construction&step=3", async (page) => {
      assert.deepEqual(await all(page, "#frame .slot"), ["l0 n%0", "l1 total0"]);
      await press(page, "ArrowRight");
      assert.match(await texts(page, "#frame"), /New parameter %\d+ for l1 total: the loop assigns it/);
      assert.match(await texts(page, "#built .lit"), /b1\(%\d+\.l0: int, %\d+\.l1: int\)/);
      await press(page, "ArrowLeft");
      assert.doesNotMatch(await texts(page, "#built"), /b1/);
      await (await lineWith(page, "steps", "paths meet")).click();
      assert.match(await texts(page, "#frame"), /New parameter %\d+ for l1 total: it is %\d+ from b\d and/);
      await addressEndsWith(page, `step=${await counter(page, "step")}`);
    });

    check("a long method keeps only the visible lines in the document", "long", async (page) => {
      assert.ok(Number((await texts(page, "#bytecode h2")).match(/\d+/)) > 5000);
      await press(page, "End");
      assert.match(await texts(page, "#source .lit"), /return x/);
      assert.ok(await texts(page, "#machine .lit"));
      assert.ok((await all(page, ".line")).length < 500);
      await page.click("[name=flow]");
      await assertNothingIsCutOff(page);
    });

    check("the stepper goes forward and back, beside the source", "add", async (page) => {
      const stack = () => all(page, ".frame:first-child [data-name=stack] .slot:not(.empty)");
      await (await lineWith(page, "events", "iload_1")).click();
      assert.deepEqual(await stack(), ["s0100", "s198"]);
      await press(page, "ArrowRight");
      assert.deepEqual(await stack(), ["s0198"]);
      assert.match(await texts(page, "#code .current"), /iadd/);
      assert.match(await texts(page, "#source .current"), /int c = a \+ b/);
      await press(page, "ArrowLeft");
      assert.deepEqual(await stack(), ["s0100", "s198"]);
      assert.deepEqual(await all(page, ".shared"), ["l0 a100", "l1 b98", "s1100", "s298"]);
      assert.match(await texts(page, ".notice"), /stopped after 40 bytecodes/);
      assert.match(messages.get("add"), /Note: Stopped after 40 bytecodes/);
      await assertNothingIsCutOff(page);
    });

    check("a shared slot has one value, in any iteration", "paths#call=2&iteration=2", async (page) => {
      assert.deepEqual(await all(page, ".shared"), ["l0 a462", "l1 b147", "s0462", "s1147"]);
      await enter(page, "iteration", 3);
      assert.deepEqual(await all(page, ".shared"), ["l0 a147", "l1 b21", "s0147", "s121"]);
      await enter(page, "call", 3);
      assert.match(await texts(page, ".event"), /push Paths\.choose/);
      await addressEndsWith(page, `step=${await counter(page, "step")}`);
    });

    check("a deep stack of another thread is shown whole", "paths", async (page) => {
      await press(page, "/");
      await page.keyboard.type("areturn");
      assert.match(await texts(page, ".frame:first-child"), /on thread "other"/);
      // biome-ignore lint/performance/useDomNodeTextContent: the spaces must survive the layout.
      assert.match(await page.$eval(".frame .slot", (slot) => slot.innerText), /"a {3}b"/);
      assert.equal((await all(page, ".frame b")).length, 24);
      await page.$eval(".frame button", (more) => more.click());
      assert.equal((await all(page, ".frame b")).length, 42);
      await assertNothingIsCutOff(page);
    });

    for (const name of ["awkward", "awkwardTrace"])
      check(`strings stay text in ${name}`, name, async (page) => {
        assert.match(await texts(page, ".line"), /<\/script><b>/);
        assert.doesNotMatch(await texts(page, "main"), /\u202e/);
        assert.deepEqual(await all(page, ".line b"), []);
      });

    const flame = (page, name) => page.$(`.flame::-p-text("${name}")`);
    const width = async (page, name) => (await (await flame(page, name)).boundingBox()).width;

    check("a flame is as wide as its share, and zooms in and out", "allocations", async (page) => {
      const whole = await width(page, "Shares.allocations");
      assert.ok(Math.abs((await width(page, "Shares.smallObjects")) / whole - 0.47) < 0.05);
      await (await flame(page, "Shares.smallArrays")).click();
      assert.equal(await width(page, "Shares.smallArrays"), await width(page, "all"));
      assert.equal(await flame(page, "Shares.smallObjects"), null);
      assert.match(await texts(page, "#source .hottest"), /kept = new int/);
      await (await flame(page, "new int")).hover();
      assert.match(await texts(page, "footer"), /\d%, [\d.]+ MBnew int\[\]/);
      await addressEndsWith(page, "method=Shares.smallArrays");
      await page.reload();
      assert.equal(await width(page, "Shares.smallArrays"), await width(page, "all"));
      await press(page, "Escape");
      assert.equal(await width(page, "Shares.allocations"), whole);
      await assertNothingIsCutOff(page);
    });

    check("a search lights flames, and the keys go through the methods", "allocations", async (page) => {
      assert.match(await texts(page, "#methods .current"), /Shares\.smallObjects/);
      await press(page, "ArrowDown");
      assert.match(await texts(page, "#source h2"), /Shares\.smallArrays/);
      await page.click(".callers button");
      assert.match(await texts(page, "#methods .current"), /Shares\.allocations/);
      await page.click("[name=total]");
      assert.match(await texts(page, "#methods tr:nth-child(2)"), /Shares\.(main|allocations)/);
      await press(page, "/");
      await page.keyboard.type("shares.small");
      assert.deepEqual(await all(page, ".match"), ["Shares.smallObjects()", "Shares.smallArrays()"]);
      assert.match(await texts(page, "#lit"), /^7\d\.\d% matched$/);
    });

    check("a hot method shows its decisions, and a thread its stacks", "shapes#method=Shares.measure", async (page) => {
      assert.match(await texts(page, "#source tr"), /shape\.area\(\);\n(.*\n)*.*new class seen: Shares\$Strip/);
      assert.match(await texts(page, "#source tr"), /<\/script><b>\nallocation of Shares\$Pair kept/);
      assert.deepEqual(await all(page, "#source b"), []);
      const other = (options) => options.find((option) => option.text.startsWith("other")).value;
      await page.select("select", await page.$$eval("option", other));
      assert.ok(await flame(page, "Shares.leaves"));
      assert.equal(await flame(page, "Shares.main"), null);
    });

    check("the benchmark has a bar for each row and a timeline", "bench", async (page) => {
      assert.equal((await all(page, ".bars rect")).length, 4);
      assert.match(await texts(page, ".bars .axis"), /Time of a whole process, in m?s/);
      assert.match(await texts(page, ".legend"), /Stacklift.*HotSpot/);
      assert.match(await texts(page, ".timeline span"), /Sum\.sum\(int\[\]\)/);
      assert.match(await texts(page, "h1"), /<i>/);
    });

    check("a warmed-up benchmark has a curve for each row, with its compilations", "warm", async (page) => {
      assert.equal((await all(page, ".plot polyline")).length, 2);
      assert.match(await texts(page, ".plot text"), /calls a second.*Time since the first call/is);
      for (const series of [0, 1]) assert.match(await texts(page, `.plot .series-${series} rect`), /, compiled/);
    });
  });
