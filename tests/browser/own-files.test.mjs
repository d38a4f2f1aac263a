// The user's own files and camera, as only a browser brings them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { choose, isolated, openApp, quick, sleep } from "./support.mjs";

const photo = (name) => readFileSync(`assets/photos/${name}.png`);

function paste(app, name, buffer, padding = 0) {
  return app.page.evaluate(
    ([name, text, padding]) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(
        new File([Uint8Array.fromBase64(text), new Uint8Array(padding)], name),
      );
      dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    },
    [name, buffer.toString("base64"), padding],
  );
}

test("a second pasted image.png stands beside the first", async (t) => {
  const app = await openApp(t, quick);
  await app.done();
  await paste(app, "image.png", photo("coffee"));
  assert.equal((await app.done({ image: "image.png" })).numbers.channels, 3);
  await paste(app, "image.png", photo("camera"));
  assert.equal((await app.done({ image: "image (2).png" })).numbers.height, 128);
  await app.click("image=image.png");
  assert.equal((await app.done({ image: "image.png" })).numbers.height, 85);
});

test("large files open one after another, and one too large is named", async (t) => {
  const app = await openApp(t, quick);
  await app.done();
  for (const name of ["a.png", "b.png", "c.png", "d.png"]) {
    await paste(app, name, photo("camera"), 361e6);
    await app.done({ image: name });
  }
  await paste(app, "huge.tif", photo("camera"), 700e6);
  const { notices, settings } = await app.until((s) => s.notices.length > 0);
  assert.match(notices[0].text, /'huge.tif' has 700 MB/);
  assert.equal(settings.image, "d.png");
});

test("AVIF opens through the browser, and names in other scripts are drawn", async (t) => {
  const app = await openApp(t, quick);
  await app.done();
  const buffer = readFileSync("tests/browser/coffee.avif");
  const widths = [];
  for (const name of ["жжжжжж.avif", "ιιιιιι.avif"]) {
    await choose(app, { name, mimeType: "image/avif", buffer });
    const { numbers } = await app.done({ image: name });
    assert.deepEqual([numbers.width, numbers.height, numbers.channels], [48, 32, 3]);
    await app.page.mouse.move(2, 2);
    await app.idle();
    const { width, levels } = await app.pixels(`image=${name}`);
    const inked = levels.flatMap((level, i) =>
      level > 200 && i % width > 4 && i % width < width - 4 && i > 6 * width && i < 24 * width
        ? [i % width]
        : [],
    );
    widths.push(Math.max(...inked) - Math.min(...inked));
  }
  assert.ok(widths[0] > widths[1] + 15, "as question marks, both would be equally wide");
  await choose(app, { name: "cut.heic", mimeType: "image/heic", buffer: buffer.subarray(0, 40) });
  assert.match(
    (await app.until((s) => s.notices.length > 0)).notices[0].text,
    /'cut.heic'.*cannot decode/,
  );
});

test("a link that needs a file asks for it, and shows nothing until it comes", async (t) => {
  const app = await openApp(t, `${quick}&image=hers.png&window=24`);
  const asking = await app.until((s) => s.failure);
  assert.match(asking.status, /needs the file 'hers.png'/);
  assert.equal(asking.pictured, false);
  await paste(app, "hers.png", photo("coffee"));
  await app.until((s) => s.done && s.pictured && s.settings.window === "24");
});

// Keeps each stream that the page is given.
function watchCamera(page) {
  return page.addInitScript(() => {
    const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    globalThis.streams = [];
    navigator.mediaDevices.getUserMedia = async (wanted) => {
      streams.push(await ask(wanted));
      return streams.at(-1);
    };
  });
}

test("the camera starts at a click, is followed, and stops with its page", async (t) => {
  const app = await openApp(t, "image=camera-live", {
    before: watchCamera,
    permissions: ["camera"],
  });
  const cameras = () => app.page.evaluate(() => streams.map(({ active }) => active));
  assert.match((await app.until((s) => s.failure)).status, /press Run/);
  assert.deepEqual(await cameras(), []);

  const requests = [];
  app.page
    .context()
    .on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  await app.click("run");
  const live = await app.until((s) => s.status.startsWith("Live") && s.numbers.map_mismatch < 0.02);
  assert.deepEqual([live.numbers.width, live.numbers.height, live.numbers.channels], [256, 192, 1]);
  await app.until((s) => s.numbers.relative_error !== live.numbers.relative_error);
  await app.page.mouse.click(...(await app.place("page=edit")));
  await app.until((s) => s.page === "edit" && s.status.startsWith("Live"));
  const ourFile = new RegExp(`^GET ${isolated.origin}/[\\w.-]+$`);
  for (const request of requests) assert.match(request, ourFile);
  await app.page.mouse.click(...(await app.place("page=explore")));
  await app.until((s) => s.page === "explore" && s.done);
  await sleep(200);
  assert.ok((await cameras()).every((active) => !active));
});

test("a camera that is refused or missing gets a sentence", async (t) => {
  for (const [name, words] of [
    ["NotAllowedError", /was refused/],
    ["NotFoundError", /no camera was found/],
  ]) {
    const before = (page) =>
      page.addInitScript((name) => {
        navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", name));
      }, name);
    const app = await openApp(t, quick, { before });
    await app.done();
    await app.click("image=camera-live");
    assert.match((await app.until((s) => s.failure)).status, words);
  }
});
