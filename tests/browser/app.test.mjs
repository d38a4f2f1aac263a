// The app's pages, through the mouse, the keyboard and a finger.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { test } from "node:test";
import { choose, correlation, openApp as open, phone, quick, sleep, swipe } from "./support.mjs";

test("a photograph emerges on threads, and then nothing is drawn", async (t) => {
  const app = await open(t, `${quick}&autorun=false`);
  const first = await app.until((s) => s.pictured);
  assert.equal(first.steps, 0);
  await app.click("step");
  await app.until((s) => s.steps === 1 && !s.running);
  await app.click("run");
  const last = await app.done();
  assert.ok(last.threads >= 2);
  assert.ok(last.numbers.relative_error < Math.min(0.1, first.numbers.relative_error));
  assert.ok(correlation(await app.pixels("original-view"), await app.pixels("result-view")) > 0.9);
  await app.page.mouse.move(2, 2);
  const { frames } = await app.idle();
  await sleep(1000);
  assert.equal((await app.state()).frames, frames);

  await app.click("preset-0");
  const fine = await app.done({ window: "8" });
  assert.ok(fine.numbers.relative_error < last.numbers.relative_error);
  await app.click("preset-3");
  const { numbers } = await app.done({ rival: "true" });
  assert.equal(numbers.rival_measurements, numbers.measurements);
  assert.ok(numbers.rival_error > numbers.relative_error);
});

test("explore: an edge is correlated, and noise is not", async (t) => {
  const app = await open(t, "page=explore");
  const { numbers } = await app.done();
  assert.ok(numbers.photograph_median > numbers.scrambled_median + 0.1);
  assert.ok(numbers.photograph_median > numbers.noise_median + 0.2);
  await app.drag("photograph-view", [0.5, 0.5], [0.68, 0.78]);
  const moved = await app.until(
    (s) => Math.abs(s.settings.x - 68) < 1 && Math.abs(s.settings.y - 78) < 1,
  );
  await app.until((s) => s.numbers.local_correlation !== numbers.local_correlation);
  await app.page.keyboard.press("ArrowRight");
  await app.until((s) => Number(s.settings.x) > Number(moved.settings.x));
  const before = await app.pixels("photograph-view");
  await app.click("case=noise");
  await app.done({ case: "noise" });
  await app.idle();
  assert.ok(Math.abs(correlation(before, await app.pixels("photograph-view"))) < 0.5);
});

test("learn: a bank forms, each term can go, and the bank goes on to synthesis", async (t) => {
  const app = await open(t, "page=learn&filters=4&kernel=12&slow-motion=false&rival=false");
  const learned = await app.done();
  assert.ok(learned.numbers.reconstruction_error < 0.025);
  await app.click("matched-noise=true");
  const onNoise = await app.done({ "matched-noise": "true" });
  assert.ok(onNoise.numbers.local_dimensionality > learned.numbers.local_dimensionality);
  await app.click("reconstruction-weight");
  assert.match((await app.until((s) => s.failure)).status, /grew without bound/);
  await app.click("reconstruction-weight");
  await app.until((s) => s.done && !s.failure);
  await app.click("handover");
  const state = await app.until((s) => s.page === "synthesize" && s.pictured && !s.preparing);
  assert.match(state.settings.bank, /^learned:filters=4;kernel=12/);
  assert.ok(state.regions[`bank=${state.settings.bank}`], "the bank is in view");
});

test("edit: the image follows the threshold, and the edit goes on to synthesis", async (t) => {
  const app = await open(t, `page=edit&${quick}&threshold=off`);
  const whole = await app.done();
  await app.drag("threshold-handle", [0.2, 0.5], [0.6, 0.5]);
  const cut = await app.until((s) => s.done && s.settings.threshold > 1e-3);
  assert.ok(cut.numbers.histogram_zeros > 0.6 && whole.numbers.histogram_zeros < 0.05);
  assert.ok(cut.numbers.relative_error > whole.numbers.relative_error);
  await app.click("handover");
  const next = await app.until((s) => s.page === "synthesize" && s.done);
  assert.equal(next.numbers.relative_error, cut.numbers.relative_error);
});

test("denoise: the noise is estimated, and most of it goes", async (t) => {
  const app = await open(t, "page=denoise&grey=true&crop=128x96+100+60");
  await app.done();
  await app.click("add-noise", 0.85);
  const { numbers } = await app.done({ "add-noise": "50" });
  assert.ok(Math.abs(numbers.sigma - 50) < 5);
  assert.ok(numbers.psnr > numbers.noisy_psnr + 8);
});

test("compress: at one size, restoring beats JPEG", async (t) => {
  const app = await open(t, "page=compress&max-size=128&steps=30");
  await app.done();
  await app.click("bits", 0.74);
  const { numbers } = await app.done({ bits: "1" });
  assert.ok(numbers.jpeg_bits > 0.9 && numbers.jpeg_bits <= 1);
  assert.ok(numbers.map_bits > 0.7 && numbers.map_bits <= numbers.jpeg_bits);
  assert.ok(numbers.restored_psnr > numbers.jpeg_psnr);

  const download = app.page.waitForEvent("download");
  await app.click("save-jpeg");
  const bytes = [...readFileSync(await (await download).path())];
  const width = await app.page.evaluate(async (file) => {
    const { restore } = await import("/lowdim.js");
    return (await restore(Uint8Array.from(file))).image.width;
  }, bytes);
  assert.deepEqual([width, (8 * bytes.length) / (128 * 85)], [128, numbers.jpeg_bits]);
});

test("texture: a second layer changes the sample, and a second source is mixed in", async (t) => {
  const app = await open(t, "page=texture&max-size=96&size=96x96&steps=120");
  const { numbers } = await app.done();
  assert.ok(numbers.measurements > 100 * numbers.rival_measurements);
  const [source, one, two] = [
    await app.pixels("original-view"),
    await app.pixels("rival-view"),
    await app.pixels("result-view"),
  ];
  const mean = ({ levels }) => levels.reduce((sum, level) => sum + level) / levels.length;
  assert.ok(Math.abs(mean(two) - mean(source)) < 4);
  assert.ok(Math.abs(correlation(source, two)) < 0.2 && correlation(one, two) < 0.9);
  await app.click("mix", 0.99);
  await app.done({ mix: "1" });
  await app.idle();
  const [other, mixed] = [await app.pixels("other-view"), await app.pixels("result-view")];
  assert.ok(Math.abs(mean(other) - mean(source)) > 10 && Math.abs(mean(mixed) - mean(other)) < 4);
  await app.click("copy-command");
  assert.match(
    await app.page.evaluate(() => navigator.clipboard.readText()),
    /^lowdim texture brick .*--mix 1 --mix-with gravel /,
  );
});

test("the keyboard reaches every control, and works them", async (t) => {
  const app = await open(t, quick);
  const unvisited = new Set(Object.keys((await app.done()).regions));
  await app.page.keyboard.press("Tab"); // the first only shows where the focus is
  await sleep(300);
  unvisited.delete((await app.idle()).focused);
  for (let presses = unvisited.size + 1; presses > 0 && unvisited.size > 0; --presses) {
    const { focused: before } = await app.state();
    await app.page.keyboard.press("Tab");
    const { focused } = await app.until((s) => s.focused !== before);
    unvisited.delete(focused);
    if (focused === "window") await app.page.keyboard.press("ArrowRight");
    if (focused === "compare=wipe") await app.page.keyboard.press("Enter");
  }
  assert.deepEqual([...unvisited], []);
  await app.done({ window: "24", compare: "wipe" });
});

test("a whole-number zoom shows true pixels, in every view", async (t) => {
  const app = await open(t, `${quick}&zoom=8&x=0&y=0`, { deviceScaleFactor: 1.5 });
  await app.done();
  for (const view of ["original-view", "result-view"]) {
    const { width, levels } = await app.pixels(view);
    const row = levels.slice(20 * width + 2, 21 * width - 2);
    const edges = row.flatMap((level, x) => (x > 0 && level !== row[x - 1] ? [x % 12] : []));
    assert.ok(edges.length > 20);
    assert.equal(new Set(edges).size, 1);
  }
  await app.drag("result-view", [0.5, 0.5], [0.3, 0.5]);
  await app.until((s) => s.settings["pan-x"] > 55);
});

test("the link holds the state; a bad value is named, and the rest loads", async (t) => {
  const app = await open(t, `${quick}&window=huge&seed=3&colour=<b>&image=nobody&crop=64x48+8+8`);
  const { notices, numbers } = await app.done({ seed: "3" });
  for (const word of ["'huge'", "'colour'", "'nobody'"]) {
    assert.ok(
      notices.some(({ text }) => text.includes(word)),
      word,
    );
  }
  assert.equal(numbers.width, 64);
  await app.click("dismiss");
  await app.click("image=coffee");
  const { settings } = await app.done({ image: "coffee" });
  await app.click("copy-link");
  const link = await app.page.evaluate(() => navigator.clipboard.readText());
  await app.page.waitForURL(link);
  await app.page.reload();
  assert.deepEqual((await app.done()).settings, settings);
});

test("files: a bad one is named and changes nothing; good ones are used", async (t) => {
  const app = await open(t, quick);
  const before = await app.done();
  const buffer = readFileSync("assets/photos/camera.png");
  await choose(app, { name: "cut.png", mimeType: "image/png", buffer: buffer.subarray(0, 500) });
  const refused = await app.until((s) => s.notices.length > 0);
  assert.match(refused.notices[0].text, /'cut.png'/);
  assert.deepEqual([refused.settings, refused.numbers], [before.settings, before.numbers]);

  const deliver = (type, names) =>
    app.page.evaluate(
      ([type, names, bytes]) => {
        const data = new DataTransfer();
        for (const name of names) data.items.add(new File([Uint8Array.from(bytes)], name));
        const drop = new DragEvent(type, { dataTransfer: data });
        dispatchEvent(type === "drop" ? drop : new ClipboardEvent(type, { clipboardData: data }));
      },
      [type, names, [...buffer]],
    );
  await deliver("paste", ["pasted.png"]);
  assert.equal((await app.done({ image: "pasted.png" })).numbers.height, 128);
  await choose(app, "assets/banks/bank7.npz");
  assert.equal((await app.done({ bank: "bank7.npz" })).numbers.responses, 7);
  await deliver("drop", ["a.png", "b.png"]);
  await app.until((s) => s.page === "learn" && s.numbers.images === 2);
});

test("a refused job is named, and the last one stays", async (t) => {
  const app = await open(t, quick);
  const before = await app.done();
  await app.page.evaluate((hash) => location.assign(hash), `#${quick}&rank=9`);
  const after = await app.until((s) => s.notices.length > 0 && s.done);
  assert.match(after.notices[0].text, /"Keep only the largest" 9/);
  assert.deepEqual([after.settings, after.numbers], [before.settings, before.numbers]);
});

test("the copied command runs the same job, and saved files open in it", async (t) => {
  const app = await open(t, `${quick}&window=24&seed=2`);
  const { numbers } = await app.done();
  const folder = mkdtempSync(`${tmpdir()}/lowdim-`);
  t.after(() => rmSync(folder, { recursive: true }));
  const env = { PATH: `${resolve("build/native/bin")}:${process.env.PATH}` };
  const run = (line) => {
    const command = `${line.replaceAll(" && ", " >/dev/null && ")} --json`;
    return JSON.parse(execFileSync("sh", ["-c", command], { cwd: folder, env }));
  };

  for (const what of ["image", "map"]) {
    const download = app.page.waitForEvent("download");
    await app.click(`save-${what}`);
    await (await download).saveAs(`${folder}/saved-${(await download).suggestedFilename()}`);
  }
  await app.click("copy-command");
  const report = run(await app.page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(report.measurements, numbers.measurements);
  assert.ok(Math.abs(report.relative_error / numbers.relative_error - 1) < 0.15);
  assert.equal(
    run("lowdim synth saved-chelsea-map.npz --steps 1 -o a.png").measurements,
    report.measurements,
  );
  assert.equal(
    run("lowdim analyze saved-chelsea-synth.png -o a.npz").measurements,
    report.measurements,
  );

  await app.page.keyboard.press("Escape");
  await choose(app, `${folder}/saved-chelsea-map.npz`);
  const fromMap = await app.done({ image: "saved-chelsea-map.npz" });
  assert.equal(fromMap.numbers.relative_error, undefined);
  assert.doesNotMatch(fromMap.summary, /original/);
  assert.deepEqual(fromMap.presets, []);

  await app.click("page=denoise");
  const { sigma } = (await app.until((s) => s.page === "denoise" && s.done)).numbers;
  await app.click("copy-command");
  const denoised = run(await app.page.evaluate(() => navigator.clipboard.readText()));
  assert.ok(Math.abs(denoised.sigma - sigma) < 0.01);
});

test("Back returns to the page before, as it was left", async (t) => {
  const app = await open(t, quick);
  await app.done();
  await app.click("image=coffee");
  await app.click("page=explore");
  await app.until((s) => s.page === "explore" && s.done);
  await app.page.goBack();
  const { settings } = await app.until((s) => s.page === "synthesize" && s.done);
  assert.deepEqual([settings.image, settings.steps], ["coffee", "300"]);
  await app.page.goForward();
  await app.until((s) => s.page === "explore");
});

test("foveate: a click moves the fixation, and a dozen trials give a score", async (t) => {
  const app = await open(t, "page=foveate&max-size=96&steps=30");
  const first = await app.done();
  await app.click("result-view", 0.25, 0.5);
  const { numbers } = await app.until((s) => s.done && s.settings.fixation);
  assert.ok(Math.abs(numbers.fixation_x - 24) <= 1 && first.numbers.fixation_x === 47.5);
  await app.click("scaling", 0.99);
  assert.ok((await app.done({ scaling: "1.5" })).numbers.windows < numbers.windows / 2);

  await app.click("test");
  await app.done({ test: "true" });
  await app.click("answer-first");
  for (let trial = 1; trial <= 12; ++trial) {
    await app.until((s) => s.summary.includes(`Trial ${trial} of 12. Was the last`));
    await app.page.keyboard.press("1");
  }
  // Half of each scaling's trials show the first picture again.
  const { summary } = await app.until((s) => s.summary.includes("You were right"));
  assert.match(summary, /6 of 12: 2 of 4 at a scaling of 0.2, 2 of 4/);
});

test("on a phone, a finger taps, drags and scrolls, and nothing is cut off", async (t) => {
  const app = await open(t, quick, phone);
  const { regions } = await app.done();
  for (const [name, [left, , width]] of Object.entries(regions)) {
    assert.ok(left >= 0 && left + width <= 360, name);
  }
  await swipe(app.page, [180, 600], [180, 300]);
  const scrolled = await app.idle();
  assert.ok(scrolled.regions.window[1] < regions.window[1] - 250);
  assert.deepEqual(scrolled.settings, (await app.done()).settings);
  await swipe(app.page, await app.place("window"), await app.place("window", 0.18));
  await app.done({ window: "8" });
  await app.page.touchscreen.tap(...(await app.place("image=camera")));
  await app.done({ image: "camera" });
});
