// A figure for a reader who has a phone, a keyboard or a screen reader.
import assert from "node:assert/strict";
import { test } from "node:test";
import { event, explore, figure, inside, space, visit } from "./guest.mjs";
import { phone, swipe } from "./support.mjs";

test("a finger drags the window sideways at once, and is told of the rest", async (t) => {
  const page = await visit(t, explore() + space, phone);
  await event(page, "done");
  const app = await inside(page);
  await app.idle();
  const hint = app.frame.getByText(/tap first/);
  assert.ok(await hint.isVisible());
  const at = (across) => app.place("photograph-view", across, 0.5);
  await swipe(page, await at(0.8), await at(0.3));
  await app.until((s) => Math.abs(s.settings.x - 30) < 3);
  assert.equal(await hint.isVisible(), false);
});

/** All that the status region says from the start. */
async function listen(t, body) {
  const before = (page) =>
    page.addInitScript(() => {
      globalThis.heard = [];
      new MutationObserver((changes) => {
        for (const { target } of changes)
          if (target.id === "spoken") heard.push(target.textContent);
      }).observe(document, { childList: true, subtree: true });
    });
  const app = await inside(await visit(t, `<input autofocus>${body}`, { before }));
  await app.done();
  await app.idle();
  return { app, heard: () => app.frame.evaluate(() => heard) };
}

test("the status region says the true correlation, and then only what has changed", async (t) => {
  const { app, heard } = await listen(t, explore());
  const { local_correlation: first } = (await app.state()).numbers;
  const told = (await heard()).join(" ");
  assert.ok(told.includes(first.toFixed(2)) && !told.includes("0.00"), told);
  await app.page.keyboard.press("Tab");
  await app.page.keyboard.press("ArrowLeft");
  await app.until((s) => s.numbers.local_correlation.toFixed(2) !== first.toFixed(2));
  await app.idle();
  const last = (await heard()).at(-1);
  assert.ok(last.split(" ").length <= 20 && !/median/.test(last), last);
});

test("histograms are not called a scatter plot", async (t) => {
  const { heard } = await listen(t, explore('panels="correlations,noise,scrambled"'));
  const told = (await heard()).join(" ");
  assert.ok(/histogram/.test(told) && !/scatter/.test(told), told);
});

test("the keyboard reaches the wipe and the histogram's handle, and then leaves", async (t) => {
  const { app, heard } = await listen(t, figure('page="edit" compare="wipe"'));
  const press = async (...keys) => {
    for (const key of keys) await app.page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Tab", "ArrowRight");
  await app.until((s) => s.settings.wipe === "55");
  assert.match((await heard()).at(-1), /wipe is at 55%/);
  await press("Tab", "ArrowRight");
  await app.until((s) => s.settings.threshold > 0.0004);
  await press("Tab");
  assert.equal(await app.frame.evaluate(() => document.activeElement.id), "run");
  await press("Shift+Tab");
  await app.until((s) => s.focused === "threshold-handle");
});
