// Firefox and WebKit on a screen of their own. xdotool gives them a person's clicks and keys, since
// a WebDriver's scripts count as gestures in WebKit. A script in the page reports back.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const find = (script) =>
  execFileSync("sh", ["-c", `${script} 2>/dev/null; true`], { encoding: "utf8" }).split("\n")[0];

function firefoxArguments(home, proxy) {
  const preferences = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": proxy,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": proxy,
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
  return ["--no-remote", "--profile", home, "--width", "1000", "--height", "1000"];
}

export const browsers = {
  Firefox: { program: find("command -v firefox-esr firefox"), options: firefoxArguments },
  WebKit: {
    program: find("ls /usr/lib/*/webkit2gtk-4.*/MiniBrowser"),
    options: (_, proxy) => [
      `--proxy=http://127.0.0.1:${proxy}`,
      "--ignore-host=127.0.0.1",
      "--geometry=1000x1000",
    ],
  },
};

// Runs in the page. `origin` is where the page's corner is on the screen.
function agent(address) {
  globalThis.notes = {};
  addEventListener("mousemove", ({ screenX, screenY, clientX, clientY }) => {
    notes.origin = [screenX - clientX, screenY - clientY];
  });
  const report = async () => {
    const body = JSON.stringify({ ...globalThis.lowdimState, ...notes, innerHeight });
    const next = await (await fetch(address, { method: "POST", body })).text();
    if (next) location.assign(next);
    setTimeout(report, 150);
  };
  report();
}

export class Remote {
  state = {};
  #next = "";

  /** Everything that it starts ends with the test. */
  static async start(t, browser) {
    const remote = new Remote();
    // As the browser's proxy, this also keeps all of its own traffic on loopback.
    const listener = createServer(async (request, response) => {
      if (request.url !== "/report") return response.writeHead(502).end();
      remote.state = await json(request).catch(() => remote.state);
      response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end(remote.#next);
      remote.#next = "";
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    const { port } = listener.address();
    remote.script = `<script>(${agent})("http://127.0.0.1:${port}/report")</script>`;

    const home = mkdtempSync(`${tmpdir()}/lowdim-`);
    const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1000x1000x24"]);
    remote.env = {
      ...process.env,
      DISPLAY: `:${Number(await once(screen.stdout, "data"))}`,
      HOME: home,
      XDG_CACHE_HOME: home,
      NO_AT_BRIDGE: "1",
      JSC_useSharedArrayBuffer: "1", // as in Safari
    };
    remote.command = [browser.program, ...browser.options(home, port)];
    t.after(() => {
      if (remote.process) process.kill(-remote.process.pid, "SIGKILL");
      screen.kill();
      listener.close().closeAllConnections();
      rmSync(home, { recursive: true, maxRetries: 9 });
    });
    return remote;
  }

  /** The page must hold `script`. */
  goto(address) {
    if (this.process) this.#next = address;
    const [program, ...options] = this.command;
    const settings = { env: this.env, detached: true, stdio: "ignore" };
    this.process ??= spawn(program, [...options, address], settings);
  }

  async until(condition) {
    for (const deadline = Date.now() + 120_000; !condition(this.state); await sleep(100)) {
      assert.ok(Date.now() < deadline, `never ${condition}: ${JSON.stringify(this.state)}`);
    }
    return this.state;
  }

  xdotool(...words) {
    return execFileSync("xdotool", words.map(String), { env: this.env, encoding: "utf8" });
  }

  hasWindow(title) {
    return (
      find(`DISPLAY=${this.env.DISPLAY} xdotool search --onlyvisible --name '${title}'`) !== ""
    );
  }

  /** The wheel brings the control onto the screen. */
  async click(name) {
    for (let moves = 0; ; await sleep(500)) {
      this.xdotool("mousemove", 8 + (++moves % 2), 400);
      const { origin, regions, innerHeight } = this.state;
      if (!origin) continue;
      const [left, top, width, height] = regions[name];
      if (top > 0 && top + height < innerHeight) {
        const place = [origin[0] + left + width / 2, origin[1] + top + height / 2];
        return this.xdotool("mousemove", ...place.map(Math.round), "click", 1);
      }
      const { frames } = this.state;
      this.xdotool("click", top > 0 ? 5 : 4);
      await this.until((s) => s.frames > frames + 3);
    }
  }
}
