// The figure, the functions and the app in Firefox and WebKit.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { isolation, serve, site } from "../../web/serve.mjs";
import { hostPage } from "./host.mjs";
import { browsers, Remote } from "./remote.mjs";

/** A copy of the site whose app reports back. */
async function serveCopy(t, remote, headers) {
  const folder = mkdtempSync(`${tmpdir()}/lowdim-`);
  cpSync(site, folder, { recursive: true });
  appendFileSync(`${folder}/index.html`, remote.script);
  const server = await serve(folder, headers);
  t.after(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  return { folder, origin: server.origin };
}

const figureAndCall = (origin) => `
  <lowdim-figure image="my photo.png" max-size="96" steps="200" slow-motion="false"></lowdim-figure>
  <script type="module">
    import { synthesize } from "${origin}/lowdim.js";
    const figure = document.querySelector("lowdim-figure");
    figure.addEventListener("error", ({ detail }) => (notes.outcome = detail));
    figure.addEventListener("done", async ({ detail }) => {
      const photo = Object.assign(new Image(), { src: "my photo.png" });
      notes.outcome = await synthesize(photo, { maxSize: 96, steps: 200 }).then(
        ({ report }) => ({ shown: detail.numbers.relative_error, called: report.relative_error }),
        ({ message }) => ({ message }));
    });
  </script>`;

const quick = "max-size=96&slow-motion=false";

// What each page is opened with, and what must hold when it is done.
const pages = {
  explore: ["", (n) => n.photograph_median > n.noise_median],
  learn: ["filters=4&kernel=8&steps=60&rival=false", (n) => n.reconstruction_error < 0.2],
  synthesize: ["steps=200", (n) => n.relative_error < 0.1],
  edit: ["steps=60", (n) => n.histogram_zeros > 0.3],
  foveate: ["steps=20", (n) => n.windows > 0 && n.relative_error < 0.5],
  denoise: ["add-noise=25", (n) => n.psnr > n.noisy_psnr + 3],
  compress: ["steps=20&bits=1", (n) => n.restored_psnr > n.jpeg_psnr],
  texture: ["size=64x64&steps=20", (n) => n.measurements > n.rival_measurements],
};

for (const [name, browser] of Object.entries(browsers)) {
  test(name, { skip: !browser.program && "it is not installed" }, async (whole) => {
    const remote = await Remote.start(whole, browser);
    const plain = await serveCopy(whole, remote, { "Access-Control-Allow-Origin": "*" });

    await whole.test("a figure and a call agree, on another origin", async () => {
      remote.goto(hostPage(plain, remote.script + figureAndCall(plain.origin)));
      const { outcome } = await remote.until((s) => s.outcome);
      assert.ok(outcome.shown < 0.15 && outcome.called === outcome.shown, JSON.stringify(outcome));
    });

    await whole.test("every page gives its result, with threads on a plain host", async () => {
      for (const [page, [settings, holds]] of Object.entries(pages)) {
        remote.goto(`${plain.origin}/#page=${page}&${quick}&${settings}`);
        const state = await remote.until((s) => s.page === page && s.done);
        assert.deepEqual([state.failure, state.notices], ["", []]);
        assert.ok(holds(state.numbers), `${page}: ${JSON.stringify(state.numbers)}`);
        assert.ok(state.threads >= 2);
      }
    });

    await whole.test("the plain engine runs where a shared memory is refused", async (t) => {
      const { folder, origin } = await serveCopy(t, remote, isolation);
      const engine = `${folder}/engine-threads.js`;
      const refusal = "WebAssembly.Memory = function () { throw new RangeError('Out of memory') };";
      writeFileSync(engine, refusal + readFileSync(engine));
      remote.goto(`${origin}/#${quick}&steps=200&seed=7`);
      const state = await remote.until((s) => s.settings?.seed === "7" && s.done);
      assert.deepEqual([state.failure, state.threads], ["", 1]);
      assert.ok(state.numbers.relative_error < 0.1);
    });

    await whole.test("Copy and the file picker work while a job runs", async () => {
      remote.goto(`${plain.origin}/#max-size=96&method=paper&steps=100000000`);
      await remote.until((s) => s.settings?.method === "paper" && s.steps > 0);
      await remote.click("copy-link");
      const { notices } = await remote.until((s) => s.notices.length > 0);
      assert.match(notices[0].text, /^Copied/);
      await remote.click("open-image");
      await remote.until(() => remote.hasWindow("^(Select File|File Upload)"));
    });
  });
}
