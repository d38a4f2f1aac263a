// Times a page of the app in Chromium, from asking for it to its first picture and to its end, and
// then a second run. The argument is {embedded, throttle, settings}: the app has threads, and a figure in a plain page none.
// Chromium's throttle holds back the main thread alone, and not the engine's worker.
import { isolation, serve, site } from "../../web/serve.mjs";
import { launch } from "../browser/chromium.mjs";

const { embedded, throttle = 1, settings } = JSON.parse(process.argv[2]);
const server = await serve(site, embedded ? {} : isolation);
const browser = await launch();

async function timeFigure(attributes) {
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  const start = performance.now();
  await import("/lowdim.js");
  const figure = document.createElement("lowdim-figure");
  for (const [name, value] of Object.entries(attributes)) figure.setAttribute(name, value);
  const next = (type) =>
    new Promise((resolve) =>
      figure.addEventListener(type, ({ detail }) => resolve({ ...detail, at: performance.now() })),
    );
  const events = Promise.all([next("ready"), next("done")]);
  document.body.replaceChildren(figure);
  const [ready, done] = await events;
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const again = performance.now();
  figure.reset();
  return {
    again_seconds: ((await next("done")).at - again) / 1000,
    first_seconds: (ready.at - start) / 1000,
    first_error: ready.numbers.relative_error,
    wall_seconds: (done.at - start) / 1000,
    long_tasks: tasks.filter(({ startTime }) => startTime > ready.at).map((task) => task.duration),
  };
}

async function timeApp() {
  const when = async (name, value = true) => {
    while (globalThis.lowdimState?.[name] !== value)
      await new Promise((resolve) => setTimeout(resolve, 10));
    return performance.now() / 1000;
  };
  const times = { first_seconds: await when("pictured"), wall_seconds: await when("done") };
  if (!lowdimState.hasSeed) return times;
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const again = performance.now() / 1000;
  location.hash += "&seed=1";
  await when("done", false);
  return { ...times, again_seconds: (await when("done")) - again };
}

try {
  const page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate: throttle });
  const path = embedded ? "photos/brick.png" : `#${new URLSearchParams(settings)}`;
  await page.goto(`${server.origin}/${path}`);
  console.log(JSON.stringify(await page.evaluate(embedded ? timeFigure : timeApp, settings)));
} finally {
  await browser.close();
  server.close();
}
