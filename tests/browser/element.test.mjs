// <lowdim-figure>, as an author goes on to use it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { dev, endless, event, figure, inside, onFigure, space, visit } from "./guest.mjs";
import { hostPage } from "./host.mjs";
import { newPage } from "./support.mjs";

test("attributes and calls take effect in the order made", async (t) => {
  const page = await visit(t, endless('autorun="false"'));
  const app = await inside(page);
  await app.until((s) => s.pictured);
  await onFigure(page, (element) => {
    element.setAttribute("window", "8");
    element.run();
  });
  await app.until((s) => s.settings.window === "8" && !s.preparing && s.steps > 20);
  await onFigure(page, (element) => {
    element.removeAttribute("autorun");
    element.setAttribute("window", "12");
    element.pause();
  });
  await app.until((s) => s.settings.window === "12" && !s.preparing);
  const { running, steps } = await app.idle();
  assert.deepEqual([running, steps], [false, 0]);
});

test("a changed attribute leaves the reader's settings, and the result where it can", async (t) => {
  const page = await visit(t, figure('controls="window,stride" seed="3"'));
  const app = await inside(page);
  await app.done();
  await app.frame.getByRole("slider", { name: "Window" }).press("ArrowRight");
  const before = await app.done({ window: "24" });
  await onFigure(page, (element) => element.setAttribute("view", "ellipses"));
  const after = await app.done({ window: "24", view: "ellipses" });
  assert.deepEqual([after.seconds, after.numbers], [before.seconds, before.numbers]);
  await onFigure(page, (element) => element.removeAttribute("seed"));
  await app.done({ window: "24", seed: undefined });
  await onFigure(page, (element) => element.reset());
  await app.done({ window: undefined, view: "ellipses" });
});

test("a photograph that fails is an error in the figure's place, and can be tried again", async (t) => {
  const before = (page) => page.route("**/my%20photo.png", (route) => route.abort());
  const page = await visit(t, figure('image="my photo.png" controls="window"'), { before });
  assert.match((await event(page, "error")).message, /my%20photo.png/);
  const app = await inside(page);
  await app.frame.getByRole("slider").press("ArrowRight");
  assert.equal((await app.idle()).pictured, false);
  assert.match(await app.frame.getByRole("alert").textContent(), /could not be downloaded/);
  assert.equal(await app.frame.locator("canvas").isVisible(), false);
  assert.ok(await page.evaluate(() => events.every(({ type }) => type === "error")));

  await page.unrouteAll();
  await app.frame.getByRole("button", { name: "Try again" }).click();
  assert.equal((await event(page, "done")).numbers.height, 96);
  assert.equal(await app.frame.locator("#trouble").textContent(), "");
});

test("Open in lowdim takes the author's photograph along", async (t) => {
  const page = await visit(t, figure('image="my photo.png"'));
  const { numbers } = await event(page, "done");
  const opened = page.context().waitForEvent("page");
  await (await inside(page)).frame.getByRole("link", { name: "Open in lowdim" }).click();
  const done = () => globalThis.lowdimState?.done && lowdimState;
  const state = await (await (await opened).waitForFunction(done)).jsonValue();
  assert.equal(state.settings.image, "my photo.png");
  assert.equal(state.numbers.relative_error, numbers.relative_error);
});

test("Tab and a screen reader find a figure that is far from the screen", async (t) => {
  const page = await visit(t, `<input autofocus>${space}${figure('alt="A cat returns"')}<input>`);
  await page.getByRole("button", { name: "A cat returns" }).waitFor();
  assert.equal(page.frames().length, 1);
  await page.keyboard.press("Tab");
  await event(page, "done");
  assert.equal(await page.locator("iframe").getAttribute("title"), "A cat returns");
  await page.keyboard.press("Tab");
  await (await inside(page)).until((s) => s.focused === "original-view");
});

test("an author's mistake goes to the console and the event, and not to her readers", async (t) => {
  const logged = [];
  const before = (page) => page.on("console", (message) => logged.push(message.text()));
  const usual = 'name="one" alt="A cat" loading="eager" width="600" height="500"';
  const page = await visit(t, space + figure(`${usual} windw="8"`), { before });
  await page.waitForSelector("iframe");
  await page.locator("lowdim-figure").scrollIntoViewIfNeeded();
  assert.match((await event(page, "error")).message, /'windw'/);
  await event(page, "done");
  assert.equal(await page.evaluate(() => events.filter(({ type }) => type === "error").length), 1);
  assert.equal(logged.filter((text) => text.includes("'windw'")).length, 1);
  assert.equal(await (await inside(page)).frame.locator("#trouble").textContent(), "");
});

const frameOf = (hash, height) =>
  `<iframe src="${dev.origin}/embed.html#${hash}&max-size=96&steps=20" width="100%" height="${height}"></iframe>`;

for (const [what, height, body] of [
  ["the attribute height", 300, figure('height="300" controls="window"')],
  ["a style", 300, figure('style="height: 300px" controls="window"')],
  ["the manual's frame", 680, frameOf("page=edit&controls=threshold", 680)],
  ["a shorter frame", 460, frameOf("page=edit&controls=threshold", 460)],
]) {
  test(`the figure fits the height given by ${what}`, async (t) => {
    const page = await visit(t, body, { viewport: { width: 1400, height: 900 } });
    const app = await inside(page);
    await app.done();
    const { regions } = await app.idle();
    assert.equal(await app.frame.evaluate(() => innerHeight), height);
    const overflows = () =>
      [document.documentElement, document.getElementById("view")].map(
        (each) => each.scrollHeight - each.clientHeight,
      );
    assert.deepEqual(await app.frame.evaluate(overflows), [0, 0]);
    const canvas = await app.frame.locator("canvas").boundingBox();
    for (const [, top, , tall] of Object.values(regions)) assert.ok(top + tall <= canvas.height);
    assert.ok(canvas.height > height - 140, "and it uses the room");
  });
}

test("panels come in the order given, and a rival is run for its panel", async (t) => {
  const app = await inside(await visit(t, figure('panels="rival,noisy,original"')));
  assert.ok((await app.done()).numbers.rival_error > 0);
  const { regions } = await app.idle();
  const [first, second, third] = ["rival", "noisy", "original"].map((n) => regions[`${n}-view`]);
  assert.ok(first[0] < second[0] && second[0] < third[0] && first[1] === third[1]);
  assert.equal(Object.keys(regions).length, 3);
});

test("a menu keeps the focus, and the author's value", async (t) => {
  const app = await inside(await visit(t, figure('image="my photo.png" controls="image"')));
  await app.done();
  await app.frame.getByRole("combobox").press("ArrowUp");
  await app.done({ image: "gravel" });
  await app.page.keyboard.press("ArrowDown");
  await app.done({ image: "my photo.png" });
});

test("a switch that takes other controls away keeps the focus", async (t) => {
  const app = await inside(
    await visit(t, figure('page="foveate" steps="5" controls="scaling,test"')),
  );
  await app.done();
  await app.frame.getByRole("checkbox").press("Space");
  await app.until((s) => s.regions["test-view"]);
  assert.equal(await app.frame.getByRole("slider").count(), 0);
  await app.page.keyboard.press("Space");
  await app.frame.getByRole("slider").waitFor();
});

test("the theme follows a class on a wrapper", async (t) => {
  const page = await visit(t, `<style>.night { color: #eee }</style><main>${figure()}</main>`);
  const app = await inside(page);
  assert.equal((await app.done()).dark, false);
  await page.locator("main").evaluate((wrapper) => wrapper.classList.add("night"));
  await app.until((s) => s.dark);
});

test("a base that is answered with the host page is an error, and nests nothing", async (t) => {
  const body = figure('base="."');
  hostPage(dev, body, "embed");
  const page = await newPage(t);
  let frames = 0;
  page.on("frameattached", () => ++frames);
  await page.goto(hostPage(dev, body));
  assert.match((await event(page, "error")).message, /blog\/embed.html/);
  assert.equal(frames, 1);
});

test("the functions take an <img>, a canvas and an ImageData, as they take the file", async (t) => {
  const page = await visit(t, "");
  const { same, cutOut, refusal } = await page.evaluate(async (origin) => {
    const { readImage } = await import(`${origin}/lowdim.js`);
    const same = [];
    for (const src of ["my photo.png", `${origin}/photos/coffee.png`]) {
      const image = Object.assign(new Image(40, 30), { crossOrigin: "anonymous", src });
      const [fromImage, file] = await Promise.all([readImage(image), readImage(src)]);
      const { width, height } = file;
      const canvas = Object.assign(document.createElement("canvas"), { width, height });
      const context = canvas.getContext("2d");
      context.drawImage(image, 0, 0);
      const others = [canvas, context.getImageData(0, 0, width, height)];
      for (const read of [
        fromImage,
        ...(await Promise.all(others.map((each) => readImage(each)))),
      ]) {
        const equal = read.data.every((value, i) => Math.abs(value - file.data[i]) < 1e-6);
        same.push(equal && read.channels === file.channels && read.width === width);
      }
    }
    const half = new ImageData(new Uint8ClampedArray(4 * 64).fill(51), 8);
    const missing = Object.assign(new Image(), { src: "gone.png" });
    return {
      same,
      cutOut: (await readImage(half)).alpha[0],
      refusal: await readImage(missing).catch(({ name }) => name),
    };
  }, dev.origin);
  assert.deepEqual(same, Array(6).fill(true));
  assert.deepEqual([cutOut, refusal], [Math.fround(0.2), "LowdimError"]);
});
