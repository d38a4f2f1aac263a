// The app as a page among pages: its keys, its scrolling, and its threads on a plain host.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { serve, site } from "../../web/serve.mjs";
import { Driver, newPage, openApp, phone } from "./support.mjs";

const quick = "max-size=96&slow-motion=false&steps=30";

async function open(t, hash, options) {
  const app = await openApp(t, hash, options);
  await app.done();
  return app;
}

test("Tab works after Escape, and leaves the canvas at either end", async (t) => {
  const app = await open(t, `${quick}&seed=none`);
  const focusAfter = async (...keys) => {
    for (const key of keys) await app.page.keyboard.press(key);
    const { focused } = await app.idle();
    return focused || app.page.evaluate(() => document.activeElement.tagName);
  };
  assert.equal(await focusAfter("Escape", "Tab"), "page=explore");
  assert.equal(await focusAfter("Escape", "Tab"), "page=learn");
  assert.equal(await focusAfter("Shift+Tab", "Shift+Tab"), "A");
  assert.equal(await focusAfter("Tab"), "page=explore");
  const count = Object.keys((await app.state()).regions).length;
  assert.equal(await focusAfter(...Array(count).fill("Tab")), "BODY");
});

test("Page Down scrolls, and another page starts at its top", async (t) => {
  const app = await open(t, `page=edit&${quick}`, { ...phone, deviceScaleFactor: 1 });
  const topAfter = async (key) => {
    await app.page.keyboard.press(key);
    return (await app.idle()).regions.theme[1];
  };
  const top = (await app.idle()).regions.theme[1];
  assert.ok(Math.abs(top - (await topAfter("PageDown")) - 0.875 * 740) <= 1);
  assert.equal(await topAfter("Home"), top);
  await app.click("handover");
  await app.until((s) => s.page === "synthesize");
  assert.equal((await app.idle()).regions.theme[1], top);
});

test("a drag pans a zoomed picture and leaves the window, which a click moves", async (t) => {
  const app = await open(t, `${quick}&zoom=12`);
  await app.drag("result-view", [0.5, 0.5], [0.3, 0.5]);
  const { settings } = await app.idle();
  assert.ok(settings["pan-x"] > 55 && !settings.x && !settings.y, JSON.stringify(settings));
  await app.click("result-view");
  await app.until((s) => Math.abs(s.settings.x - settings["pan-x"]) < 1);
});

test("on a plain host the app gets threads, and the host's other pages are left alone", async (t) => {
  const folder = mkdtempSync(`${tmpdir()}/lowdim-`);
  t.after(() => rmSync(folder, { recursive: true }));
  symlinkSync(site, `${folder}/lowdim`);
  writeFileSync(`${folder}/index.html`, "<p>The rest of the site</p>");
  const server = await serve(folder, {});
  t.after(server.close);
  const page = await newPage(t);
  await page.goto(`${server.origin}/lowdim/#${quick}&seed=5`);
  await page.waitForFunction(() => globalThis.lowdimState?.done);
  const { threads, settings } = await new Driver(page).state();
  assert.ok(threads >= 2 && settings.seed === "5");

  await page.goto(`${server.origin}/`);
  const touched = () => crossOriginIsolated || navigator.serviceWorker.controller !== null;
  assert.equal(await page.evaluate(touched), false);
  await page.goto(`${server.origin}/lowdim/embed.html#${quick}`);
  assert.equal((await new Driver(page).done()).threads, 1);
});
