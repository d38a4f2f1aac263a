// <lowdim-figure> and embed.html as guests in a plain page.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { site } from "../../web/serve.mjs";
import { dev, endless, event, explore, figure, inside, onFigure, space, visit } from "./guest.mjs";
import { correlation, Driver, newPage, phone, plain, sleep, swipe } from "./support.mjs";

test("two lines show the author's photograph with the named controls, and ask for nothing else", async (t) => {
  const requests = [];
  const before = (page) => page.context().on("request", (request) => requests.push(request.url()));
  const page = await visit(t, figure('image="my photo.png" window="8" controls="window,stride"'), {
    ours: plain,
    before,
  });
  const { numbers, threads } = await event(page, "done");
  assert.deepEqual([numbers.width, numbers.height, threads], [96, 96, 1]);
  assert.ok(numbers.relative_error < 0.1);
  await event(page, "ready");
  await event(page, "progress");
  const foreign = requests.filter((url) => !url.startsWith(plain.origin));
  assert.deepEqual(foreign, [page.url(), new URL("my photo.png", page.url()).href]);

  const app = await inside(page);
  assert.equal(await app.frame.getByRole("slider").count(), 2);
  await app.frame.getByRole("slider", { name: "Stride" }).press("ArrowRight");
  await app.done({ stride: "1" });
  assert.match(await app.frame.getByRole("img").getAttribute("aria-label"), /96×96 pixels/);
  assert.match(await app.frame.getByRole("status").textContent(), /^Done/);
  const { height } = await page.locator("lowdim-figure").boundingBox();
  assert.ok(Math.abs(height - (await app.frame.evaluate(() => document.body.offsetHeight))) <= 1);

  await onFigure(page, (element) => element.setAttribute("window", "24"));
  await app.done({ window: "24", stride: "1" });
  await page.evaluate(() => document.body.setAttribute("style", "color: #eee; background: #111"));
  await app.until((s) => s.dark);
});

test("it has threads where our server sends the headers", async (t) => {
  const page = await visit(t, figure());
  assert.ok((await event(page, "done")).threads >= 2);
});

// A promise is rejected at once whatever the worker does. That it stopped shows in the next job,
// which would wait for ever behind this one.
test("the engine can be called from another origin, and a cancelled job frees it", async (t) => {
  const page = await visit(t, "");
  const { name, lateReports, error } = await page.evaluate(async (origin) => {
    const { synthesize } = await import(`${origin}/lowdim.js`);
    const controller = new AbortController();
    const { signal } = controller;
    let lateReports = -1;
    const onProgress = () => {
      ++lateReports;
      controller.abort();
    };
    const endless = synthesize("coffee", { method: "paper", steps: 1e9, signal, onProgress });
    const { name } = await endless.catch((reason) => reason);
    const { report } = await synthesize("my photo.png", { maxSize: 64, steps: 200 });
    return { name, lateReports, error: report.relative_error };
  }, dev.origin);
  assert.deepEqual({ name, lateReports }, { name: "AbortError", lateReports: 0 });
  assert.ok(error < 0.15, `${error}`);
});

test("a plain iframe is an equal route", async (t) => {
  const hash = "page=edit&max-size=96&steps=100&controls=threshold";
  const app = await inside(
    await visit(t, `<iframe src="${dev.origin}/embed.html#${hash}" width=700 height=700></iframe>`),
  );
  assert.ok((await app.done()).numbers.histogram_zeros > 0.3);
  assert.equal(await app.frame.getByRole("slider").count(), 1);
});

test("it loads when near, rests off screen, obeys its methods, and frees its worker", async (t) => {
  const page = await visit(t, space + endless() + space, { ours: plain });
  await sleep(500);
  assert.equal(page.frames().length, 1);
  await page.locator("lowdim-figure").scrollIntoViewIfNeeded();
  const app = await inside(page);
  await app.until((s) => s.steps > 0);
  const stepsTaken = async () => {
    await sleep(700);
    const count = () => page.evaluate(() => events.length);
    const before = await count();
    await sleep(700);
    return (await count()) - before;
  };
  const { steps } = await app.state();
  await page.evaluate(() => scrollTo(0, 0));
  assert.equal(await stepsTaken(), 0);
  await page.locator("lowdim-figure").scrollIntoViewIfNeeded();
  await app.until((s) => s.steps > steps + 500);
  await onFigure(page, (element) => element.pause());
  const paused = await app.until((s) => !s.running);
  assert.equal(await stepsTaken(), 0);
  await onFigure(page, (element) => element.reset() ?? element.pause());
  await app.until((s) => s.steps < paused.steps);
  await onFigure(page, (element) => element.run());
  await app.until((s) => s.running);

  assert.equal(page.workers().length, 1);
  const closed = new Promise((resolve) => page.workers()[0].on("close", resolve));
  await onFigure(page, (element) => element.remove());
  await closed;
});

test("the host keeps its keyboard and wheel, and Tab leaves the figure", async (t) => {
  const page = await visit(
    t,
    `<input id="a" autofocus>${figure('controls="window"')}<input id="b">${space}`,
  );
  await event(page, "done");
  await page.keyboard.type("a b");
  assert.equal(await page.inputValue("#a"), "a b");
  const app = await inside(page);
  await app.click("result-view");
  await page.mouse.wheel(0, 120);
  await page.waitForFunction(() => scrollY > 100);
  // The canvas is followed by the slider, three buttons and a link.
  for (let presses = 0; presses < 6; ++presses) await page.keyboard.press("Tab");
  await page.waitForFunction(() => document.activeElement.id === "b");
});

test("a finger scrolls the host until the reader taps the figure", async (t) => {
  const page = await visit(t, explore() + space, phone);
  await event(page, "done");
  const app = await inside(page);
  await app.idle();
  const drag = async () =>
    swipe(
      page,
      await app.place("photograph-view", 0.5, 0.9),
      await app.place("photograph-view", 0.5, 0.6),
    );
  await drag();
  const scrolled = await page.evaluate(() => scrollY);
  assert.ok(scrolled > 20);
  assert.equal((await app.state()).settings.y, undefined);
  await page.touchscreen.tap(...(await app.place("photograph-view", 0.5, 0.8)));
  await drag();
  await app.until((s) => Math.abs(s.settings.y - 60) < 3);
  assert.equal(await page.evaluate(() => scrollY), scrolled);
});

test("it draws again after losing its WebGL context", async (t) => {
  const app = await inside(await visit(t, figure()));
  await app.done();
  await app.idle();
  const before = await app.pixels("result-view");
  await app.frame.evaluate(async () => {
    const canvas = document.querySelector("canvas");
    const extension = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
    const next = (type) =>
      new Promise((resolve) => canvas.addEventListener(type, () => setTimeout(resolve)));
    await Promise.all([next("webglcontextlost"), extension.loseContext()]);
    await Promise.all([next("webglcontextrestored"), extension.restoreContext()]);
  });
  await app.idle();
  assert.ok(correlation(before, await app.pixels("result-view")) > 0.999);
});

test("ten figures on one page all finish", async (t) => {
  const ids = [..."abcdefghij"];
  const page = await visit(t, ids.map((id) => figure(`id="${id}" steps="20"`)).join(""), {
    ours: plain,
    viewport: { width: 480, height: 700 },
  });
  for (const id of ids) {
    await page.locator(`#${id}`).scrollIntoViewIfNeeded();
    assert.equal((await event(page, "done", id)).steps, 20);
  }
  assert.equal(page.frames().length, 11);
});

test("with reduced motion, the picture changes only at the end", async (t) => {
  const page = await visit(t, figure('steps="3000" method="paper"'), { reducedMotion: "reduce" });
  const last = await event(page, "done");
  const errors = await page.evaluate(() => [
    ...new Set(events.map((each) => each.numbers.relative_error)),
  ]);
  assert.deepEqual(errors.slice(1), [last.numbers.relative_error]);
});

test("a bad attribute is named, as text, and the rest loads; strangers' messages are ignored", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const page = await visit(
    t,
    `${figure(`window="${markup}" controls="windw" seed="4"`)}<iframe id="other"></iframe>`,
  );
  const app = await inside(page, "lowdim-figure iframe");
  await app.done({ seed: "4" });
  const errors = await page.evaluate(() => events.map(({ message }) => message).join());
  for (const word of [markup, "'windw'"]) assert.ok(errors.includes(word), word);
  assert.equal(await app.frame.locator("img").count(), 0);

  await (await inside(page, "#other")).frame.evaluate(() => {
    parent.postMessage({ lowdim: "size", height: 7 }, "*");
    const frame = parent.document.querySelector("lowdim-figure").shadowRoot.querySelector("iframe");
    frame.contentWindow.postMessage({ lowdim: "configure", entries: [["page", "learn"]] }, "*");
  });
  await sleep(500);
  assert.equal((await app.state()).page, "synthesize");
  assert.ok((await page.locator("lowdim-figure").boundingBox()).height > 100);
});

for (const [what, words, before] of [
  [
    "WebGL 2",
    /WebGL 2/,
    (page) => page.addInitScript("HTMLCanvasElement.prototype.getContext = () => null"),
  ],
  ["SIMD", /SIMD/, (page) => page.addInitScript("WebAssembly.validate = () => false")],
  [
    "the interface",
    /could not be downloaded/,
    (page) => page.route("**/interface.wasm.xz", (route) => route.abort()),
  ],
  [
    "the engine",
    /could not be loaded/,
    (page) => page.route("**/engine*.wasm.xz", (route) => route.abort()),
  ],
  [
    "the photograph",
    /could not be downloaded/,
    (page) => page.route("**/photos/*", (route) => route.abort()),
  ],
  [
    "the frame",
    /could not be downloaded/,
    (page) => page.route("**/embed.html*", (route) => route.abort()),
  ],
]) {
  test(`without ${what}, the reader gets a sentence`, async (t) => {
    const page = await visit(t, figure(), { before });
    assert.match((await event(page, "error")).message, words);
    const frame = what === "the frame" ? page : (await inside(page)).frame;
    await frame.getByText(words).first().waitFor();
  });
}

for (const [engine, ours] of [
  ["engine", plain],
  ["engine-threads", dev],
]) {
  test(`the first live picture takes at most 1.2 MB gzipped, with ${engine}`, async (t) => {
    const paths = new Set();
    const note = (request) =>
      request.url().startsWith(ours.origin) && paths.add(new URL(request.url()).pathname);
    const page = await visit(t, "<lowdim-figure></lowdim-figure>", {
      ours,
      before: (p) => p.context().on("request", note),
    });
    await event(page, "ready");
    assert.ok(paths.has(`/${engine}.wasm.xz`));
    const bytes = [...paths].reduce(
      (sum, path) => sum + gzipSync(readFileSync(site + path)).length,
      0,
    );
    t.diagnostic(`${bytes} bytes`);
    assert.ok(bytes <= 1.2e6, `${bytes} bytes`);
  });
}

test("every figure of the tutorial comes alive, and axe finds no serious fault", async (t) => {
  const page = await newPage(t, { reducedMotion: "reduce" });
  await page.goto(`${dev.origin}/tutorial.html`);
  for (const element of await page.locator("lowdim-figure").all()) {
    await element.scrollIntoViewIfNeeded();
    const frame = await (await element.locator("iframe").elementHandle()).contentFrame();
    assert.deepEqual((await new Driver(page, frame).until((s) => s.pictured)).notices, []);
    await element.evaluate((each) => each.pause());
  }
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    for (const frame of page.frames()) await frame.evaluate(axe.source);
    const { violations } = await page.evaluate(() => axe.run());
    const serious = violations.filter(
      ({ impact }) => impact === "serious" || impact === "critical",
    );
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
  }
});
