// From the app that ./dev web serves to a teacher's own page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { serve } from "../../web/serve.mjs";
import { dev, event, inside } from "./guest.mjs";
import { hostPage } from "./host.mjs";
import { choose, Driver, newPage } from "./support.mjs";

async function open(t) {
  const page = await newPage(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(`${dev.origin}/#max-size=96&steps=100&slow-motion=false&window=8`);
  const app = new Driver(page);
  await app.done();
  return app;
}

const views = ({ regions }) => Object.keys(regions).filter((name) => name.endsWith("-view"));

test("the embed code shows what she saw in a page on another port, and says who can reach it", async (t) => {
  const app = await open(t);
  const saw = await app.state();
  await app.click("copy-embed");
  const { notices } = await app.until((s) => s.notices.length > 0);
  assert.match(notices[0].text, /Only this machine/);
  const code = await app.page.evaluate(() => navigator.clipboard.readText());
  assert.match(code, /panels="[^"]*eigenvalues,progress"/);

  await app.page.goto(hostPage(null, code));
  const { numbers } = await event(app.page, "done");
  assert.equal(numbers.relative_error, saw.numbers.relative_error);
  const shown = await (await inside(app.page)).idle();
  assert.deepEqual([views(shown), shown.notices], [views(saw), []]);
});

test("the saved figure is one folder, with her files, that works on a plain host", async (t) => {
  const app = await open(t);
  const name = "Küche #2.png";
  for (const file of [
    { name, buffer: readFileSync("assets/photos/coffee.png") },
    { name: "mine.npz", buffer: readFileSync("assets/banks/bank7.npz") },
  ]) {
    await choose(app, { mimeType: "application/octet-stream", ...file });
    await app.until((s) => s.done && s.files.includes(file.name));
  }
  const saw = await app.done({ image: name, bank: "mine.npz" });
  const download = app.page.waitForEvent("download");
  await app.click("save-figure");
  const folder = mkdtempSync(`${tmpdir()}/lowdim-`);
  t.after(() => rmSync(folder, { recursive: true }));
  execFileSync("python3", ["-m", "zipfile", "-e", await (await download).path(), folder]);
  const server = await serve(folder, {});
  t.after(server.close);

  const page = await newPage(t);
  const requests = [];
  page.context().on("response", (response) => requests.push([response.url(), response.ok()]));
  await page.goto(`${server.origin}/figure/`);
  const shown = await (await inside(page)).done();
  assert.deepEqual(shown.notices, []);
  assert.equal(shown.numbers.relative_error, saw.numbers.relative_error);
  for (const [url, ok] of requests) assert.ok(ok && url.startsWith(server.origin), url);
});
