// The packed tarball, installed in an empty folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { build, createServer, preview } from "vite";
import { isolation, serve, site } from "../../web/serve.mjs";
import { Driver, newPage } from "./support.mjs";

const root = mkdtempSync(`${tmpdir()}/lowdim-`);
after(() => rmSync(root, { recursive: true }));
const run = (program, ...words) => execFileSync(program, words, { cwd: root, encoding: "utf8" });

writeFileSync(`${root}/package.json`, '{"type": "module"}');
run("npm", "install", "--offline", "--silent", run("npm", "pack", "--silent", site).trim());
writeFileSync(`${root}/index.html`, '<script type="module" src="/main.js"></script>');
writeFileSync(
  `${root}/main.js`,
  `import { readImage, synthesize } from "lowdim";
   readImage("coffee", { maxSize: 64, grey: true })
     .then((photo) => synthesize(photo, { window: 8, stride: 2, steps: 200 }))
     .then(({ report }) => console.log(report.relative_error));`,
);

async function loggedBy(t, address) {
  const page = await newPage(t);
  const logged = page.waitForEvent("console", (message) => message.type() === "log");
  await page.goto(address);
  return Number((await logged).text());
}

test("it synthesizes in Node, which then exits", () => {
  assert.ok(Number.parseFloat(run("node", "main.js")) < 0.05);
});

test("the manual's example runs as it is written", () => {
  const [, example] = readFileSync("docs/javascript.md", "utf8").match(/```js\n(.*?)```/s);
  writeFileSync(`${root}/example.js`, example);
  copyFileSync("assets/photos/coffee.png", `${root}/photo.jpg`);
  assert.ok(Number.parseFloat(run("node", "example.js")) < 0.005);
  assert.equal(readFileSync(`${root}/out.png`, "latin1").slice(1, 4), "PNG");
});

test("its types hold a caller to the options", () => {
  const check = (source) => {
    writeFileSync(`${root}/use.ts`, `import { synthesize } from "lowdim"; ${source}`);
    run(resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "use.ts");
  };
  check("const width: number = (await synthesize('camera', { window: 8 })).image.width;");
  assert.throws(() => check("synthesize('camera', { window: 'wide' });"), {
    stdout: /'string' is not assignable to type 'number/,
  });
});

test("it synthesizes in a page that Vite built, with threads and without", async (t) => {
  await build({ root, logLevel: "silent" });
  for (const headers of [isolation, {}]) {
    const server = await serve(`${root}/dist`, headers);
    t.after(server.close);
    assert.ok((await loggedBy(t, server.origin)) < 0.05);
  }
});

test("it synthesizes under Vite's development server", async (t) => {
  const server = await createServer({
    root,
    logLevel: "silent",
    server: { host: "127.0.0.1" },
  });
  t.after(() => server.close());
  assert.ok((await loggedBy(t, (await server.listen()).resolvedUrls.local[0])) < 0.05);
});

test("its element works with no base, in Vite's build and under its server", async (t) => {
  const page = `<script type="module">import "lowdim"</script>
    <lowdim-figure max-size="96" steps="100" slow-motion="false"></lowdim-figure>`;
  writeFileSync(`${root}/index.html`, page);
  await build({ root, logLevel: "silent" });
  const settings = { host: "127.0.0.1", port: 0 };
  const servers = [
    await preview({ root, logLevel: "silent", preview: settings }),
    await (await createServer({ root, logLevel: "silent", server: settings })).listen(),
  ];
  for (const server of servers) t.after(() => server.close());
  for (const server of servers) {
    const host = await newPage(t);
    await host.goto(server.resolvedUrls.local[0]);
    const frame = await (await host.waitForSelector("iframe")).contentFrame();
    assert.ok((await new Driver(host, frame).done()).numbers.relative_error < 0.15);
    assert.equal(host.frames().length, 2);
  }
});
