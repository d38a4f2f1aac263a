// A figure and a call of the engine in Firefox and WebKit, under Xvfb. The page reports back.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { serve, site } from "../../web/serve.mjs";
import { hostPage } from "./host.mjs";

const ours = await serve(site, { "Access-Control-Allow-Origin": "*" });
const home = mkdtempSync(`${tmpdir()}/lowdim-`);

// It takes the reports. As the browsers' proxy, it also keeps all their own traffic on loopback.
const listener = createServer((request, response) => {
  const report = request.url.match(/^\/report\?(.*)/)?.[1];
  if (report) listener.emit("report", JSON.parse(decodeURIComponent(report)));
  response.writeHead(report ? 204 : 502).end();
});
await once(listener.listen(0, "127.0.0.1"), "listening");
const { port } = listener.address();
after(() => {
  listener.close().closeAllConnections();
  ours.close();
  rmSync(home, { recursive: true, maxRetries: 9 });
});

const address = hostPage(
  ours,
  `<lowdim-figure image="my photo.png" max-size="96" steps="200"></lowdim-figure>
  <script type="module">
    import { synthesize } from "${ours.origin}/lowdim.js";
    const tell = (report) =>
      fetch("http://127.0.0.1:${port}/report?" + encodeURIComponent(JSON.stringify(report)), { mode: "no-cors" });
    const figure = document.querySelector("lowdim-figure");
    figure.addEventListener("error", ({ detail }) => tell(detail));
    figure.addEventListener("done", ({ detail }) =>
      synthesize("my photo.png", { maxSize: 96, steps: 200 }).then(
        ({ report }) => tell({ shown: detail.numbers.relative_error, called: report.relative_error }),
        ({ message }) => tell({ message })));
  </script>`,
);

async function smoke(t, ...command) {
  const env = { ...process.env, HOME: home, XDG_CACHE_HOME: home, NO_AT_BRIDGE: "1" };
  const browser = spawn("xvfb-run", ["-a", ...command, address], {
    env,
    detached: true,
    stdio: "ignore",
  });
  t.after(() => process.kill(-browser.pid));
  const [report] = await once(listener, "report", { signal: AbortSignal.timeout(180_000) });
  assert.ok(report.shown < 0.15 && report.called === report.shown, JSON.stringify(report));
}

const find = (script) =>
  execFileSync("sh", ["-c", `${script} 2>/dev/null; true`], { encoding: "utf8" }).split("\n")[0];
const firefox = find("command -v firefox-esr firefox");
const webkit = find("ls /usr/lib/*/webkit2gtk-4.*/MiniBrowser");

test("Firefox", { skip: !firefox && "it is not installed" }, (t) => {
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.failover_direct": false,
    "network.proxy.allow_bypass": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "browser.aboutwelcome.enabled": false,
    "browser.preonboarding.enabled": false,
    "datareporting.policy.dataSubmissionEnabled": false,
    "webgl.force-enabled": true,
  };
  const lines = Object.entries(preferences).map(
    (pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`,
  );
  writeFileSync(`${home}/user.js`, lines.join("\n"));
  return smoke(t, firefox, "--no-remote", "--profile", home);
});

test("WebKit", { skip: !webkit && "it is not installed" }, (t) =>
  smoke(t, webkit, `--proxy=http://127.0.0.1:${port}`, "--ignore-host=127.0.0.1"),
);
