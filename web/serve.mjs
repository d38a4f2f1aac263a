// A static server on loopback, for ./dev web and the tests.
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";

export const site = fileURLToPath(new URL("../build/web/site", import.meta.url));

const headerLines = readFileSync(new URL("pages/_headers", import.meta.url), "utf8");

/** Those of pages/_headers, which turn threads on and let other origins use the site. */
export const isolation = Object.fromEntries(
  Array.from(headerLines.matchAll(/^ +([\w-]+): (.*)$/gm), ([, name, value]) => [name, value]),
);

const types = new Map([
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript"],
  [".json", "application/json"],
  [".css", "text/css"],
  [".png", "image/png"],
  [".webp", "image/webp"],
  [".svg", "image/svg+xml"],
]);

/**
 * @param {string} folder
 * @param {Record<string, string>} headers
 * @returns {Promise<{origin: string, close: () => void}>}
 */
export function serve(folder, headers, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      const { pathname } = new URL(request.url ?? "/", "http://127.0.0.1");
      const path = normalize(decodeURIComponent(pathname).replace(/\/$/, "/index.html"));
      const content = await readFile(join(folder, path));
      const type = types.get(extname(path)) ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type, ...headers }).end(content);
    } catch {
      response.writeHead(404, headers).end();
    }
  });
  const close = () => server.close().closeAllConnections();
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      const address = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ origin: `http://127.0.0.1:${address.port}`, close });
    });
  });
}

if (import.meta.main) {
  const headers = { ...isolation, "Cache-Control": "no-cache" };
  const port = process.argv[2];
  const { origin } = await serve(site, headers, Number(port ?? 8765)).catch((error) => {
    if (port || error.code !== "EADDRINUSE") throw error;
    return serve(site, headers);
  });
  console.log(`The app:      ${origin}/\nThe tutorial: ${origin}/tutorial.html\nCtrl-C stops it.`);
}
