// The README's picture of the app.
import { launch } from "../tests/browser/chromium.mjs";
import { isolation, serve, site } from "../web/serve.mjs";

const server = await serve(site, isolation);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1200, height: 760 } });
await page.goto(server.origin);
await page.waitForFunction(() => globalThis.lowdimState?.done, null, { timeout: 120_000 });
await page.screenshot({ path: "docs/pictures/app.png" });
await browser.close();
server.close();
