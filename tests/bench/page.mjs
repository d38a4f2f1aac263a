// How a default <lowdim-figure> starts, on the plain engine: as it is, and with the processor
// throttled four times. Chromium's throttle holds back only the main thread, so the engine's steps
// are given beside their seconds.
import { serve, site } from "../../web/serve.mjs";
import { launch } from "../browser/chromium.mjs";

const server = await serve(site, {});
const browser = await launch();

async function measure(rate) {
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate });
  await page.goto(`${server.origin}/photos/brick.png`);
  const result = await page.evaluate(async () => {
    const tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({
      type: "longtask",
    });
    const start = performance.now();
    await import("/lowdim.js");
    const figure = document.createElement("lowdim-figure");
    document.body.replaceChildren(figure);
    const next = (type) => new Promise((resolve) => figure.addEventListener(type, resolve));
    const first = (await next("ready")).detail;
    const ready = performance.now();
    const { steps, seconds } = (await next("done")).detail;
    const during = tasks
      .filter(({ startTime }) => startTime > ready)
      .map(({ duration }) => duration);
    return {
      first_picture_seconds: (ready - start) / 1000,
      first_picture_error: first.numbers.relative_error,
      tasks_over_50_ms_while_running: during,
      steps,
      engine_seconds: seconds,
    };
  });
  await page.close();
  return { throttle: rate, ...result };
}

try {
  for (const rate of [1, 4]) console.log(JSON.stringify(await measure(rate)));
} finally {
  await browser.close();
  server.close();
}
