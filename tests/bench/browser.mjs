// Runs jobs in Chromium. Standard input is a JSON list of
//   {job: "synthesize" | "train", files: [paths], options: {...}, engine: "threaded" | "plain"}
// and standard output the list of their reports, each with `threads` and the caller's `wall_seconds`.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { isolation, serve, site } from "../../web/serve.mjs";
import { launch } from "../browser/chromium.mjs";

const jobs = JSON.parse(readFileSync(0, "utf8"));
const servers = { threaded: await serve(site, isolation), plain: await serve(site, {}) };
const browser = await launch();
const pages = {};

async function open(engine) {
  const page = await browser.newPage();
  await page.goto(`${servers[engine].origin}/photos/brick.png`);
  return page;
}

const encode = (path) => ({ name: basename(path), text: readFileSync(path).toString("base64") });

async function runInPage({ job, files, bank, options }) {
  const lowdim = await import("/lowdim.js");
  const decode = ({ name, text }) => new File([Uint8Array.fromBase64(text)], name);
  const inputs = files.map(decode);
  if (bank) options.bank = decode(bank);
  await lowdim.readImage("brick", { threads: options.threads }); // loads the engine
  let threads = 0;
  options.onProgress = (progress) => {
    threads = progress.threads;
  };
  const start = performance.now();
  const { report } = await lowdim[job](job === "train" ? inputs : inputs[0], options);
  return { ...report, threads, wall_seconds: (performance.now() - start) / 1000 };
}

try {
  const reports = [];
  for (const { job, files = [], options = {}, engine = "threaded" } of jobs) {
    pages[engine] ??= await open(engine);
    const bank = /\./.test(options.bank ?? "") ? encode(options.bank) : undefined;
    reports.push(
      await pages[engine].evaluate(runInPage, { job, files: files.map(encode), bank, options }),
    );
  }
  console.log(JSON.stringify(reports));
} finally {
  await browser.close();
  for (const server of Object.values(servers)) server.close();
}
