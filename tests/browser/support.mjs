// A browser and our site on loopback, and a driver that works the app as a person would.
import assert from "node:assert/strict";
import { after } from "node:test";
import { isolation, serve, site } from "../../web/serve.mjs";
import { launch } from "./chromium.mjs";

export const browser = await launch();
const shared = { "Access-Control-Allow-Origin": "*" };
export const isolated = await serve(site, { ...shared, ...isolation });
export const plain = await serve(site, shared);
after(async () => {
  await browser.close();
  isolated.close();
  plain.close();
});

export const phone = {
  viewport: { width: 360, height: 740 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
};

/** A page that is closed after the test, which fails if the page threw anything. */
export async function newPage(t, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 900 }, ...options });
  context.setDefaultTimeout(90_000);
  const page = await context.newPage();
  const thrown = [];
  page.on("pageerror", (error) => thrown.push(error.message));
  t.after(async () => {
    await context.close();
    assert.deepEqual(thrown, []);
  });
  return page;
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** The app in a page or a frame. */
export class Driver {
  constructor(page, frame = page.mainFrame()) {
    this.page = page;
    this.frame = frame;
  }

  state() {
    return this.frame.evaluate(() => globalThis.lowdimState);
  }

  async until(condition) {
    const deadline = Date.now() + 120_000;
    for (;;) {
      const state = await this.state();
      if (state && condition(state)) return state;
      assert.ok(Date.now() < deadline, `never ${condition}: ${JSON.stringify(state)}`);
      await sleep(40);
    }
  }

  /** Finished, with these settings. */
  done(settings = {}) {
    const has = (state) => Object.entries(settings).every(([k, v]) => state.settings[k] === v);
    return this.until((state) => state.done && has(state));
  }

  async idle() {
    for (let frames = -1; ; await sleep(300)) {
      const state = await this.state();
      if (state.frames === frames) return state;
      frames = state.frames;
    }
  }

  /** A point of a control, in the page. The wheel brings it onto the screen. */
  async place(name, across = 0.5, down = 0.5) {
    for (;;) {
      const [left, top, width, height] = (await this.until((s) => s.regions[name])).regions[name];
      const canvas = await this.frame.locator("#canvas").boundingBox();
      const point = [canvas.x + left + across * width, canvas.y + top + down * height];
      const middle = this.page.viewportSize().height / 2;
      if (Math.abs(point[1] - middle) < middle - 4) return point;
      await this.page.mouse.move(4, middle);
      await this.page.mouse.wheel(0, point[1] - middle);
      await sleep(400);
    }
  }

  async click(...where) {
    await this.page.mouse.click(...(await this.place(...where)));
    const { frames } = await this.state();
    await Promise.race([this.until((s) => s.frames > frames + 2).catch(() => {}), this.idle()]);
  }

  async drag(name, from, to) {
    await this.page.mouse.move(...(await this.place(name, ...from)));
    await this.page.mouse.down();
    await sleep(100);
    await this.page.mouse.move(...(await this.place(name, ...to)), { steps: 4 });
    await sleep(100);
    await this.page.mouse.up();
  }

  /** The grey levels of a control's area, as the screen shows them. */
  async pixels(name) {
    const [x, y] = await this.place(name, 0, 0);
    const [, , width, height] = (await this.state()).regions[name];
    const png = await this.page.screenshot({ clip: { x, y, width, height } });
    return this.page.evaluate(
      async (bytes) => {
        const bitmap = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
        const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
        context.drawImage(bitmap, 0, 0);
        const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
        return { width: bitmap.width, levels: [...data.filter((_, i) => i % 4 === 1)] };
      },
      [...png],
    );
  }
}

export function correlation({ levels: first }, { levels: second }) {
  const centred = (values) => {
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return values.map((value) => value - mean);
  };
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  const [a, b] = [centred(first), centred(second)];
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** One finger, through the browser's own handling of touch. */
export async function swipe(page, [x, y], [toX, toY]) {
  const session = await page.context().newCDPSession(page);
  const send = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  await send("touchStart", { x, y });
  for (let i = 1; i <= 8; ++i) {
    await send("touchMove", { x: x + ((toX - x) * i) / 8, y: y + ((toY - y) * i) / 8 });
    await sleep(30);
  }
  await sleep(150);
  await send("touchEnd");
  await session.detach();
}

export const quick = "max-size=128&slow-motion=false&steps=300";

export async function openApp(t, hash, { before, ...options } = {}) {
  const page = await newPage(t, { permissions: ["clipboard-read", "clipboard-write"], ...options });
  await before?.(page);
  await page.goto(`${isolated.origin}/#${hash}`);
  return new Driver(page);
}

/** Through the button "Your own…". */
export async function choose(app, ...files) {
  const chooser = app.page.waitForEvent("filechooser");
  await app.click("open-image");
  await (await chooser).setFiles(files);
}
