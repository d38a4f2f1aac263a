// Figures in someone else's page, served by the very program that ./dev web runs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import { hostPage } from "./host.mjs";
import { Driver, newPage } from "./support.mjs";

const server = spawn(process.execPath, ["web/serve.mjs", "0"]);
after(() => server.kill());
export const dev = { origin: `${await once(server.stdout, "data")}`.match(/http:[^\s]*\d/)[0] };

const small = 'max-size="96" slow-motion="false"';
export const figure = (more = "") => `<lowdim-figure ${more} ${small} steps="200"></lowdim-figure>`;
export const endless = (more = "") => figure(`method="paper" steps="100000000" ${more}`);
export const explore = (more = "") =>
  `<lowdim-figure page="explore" max-size="96" ${more}></lowdim-figure>`;
export const space = '<div style="height: 3000px"></div>';

export async function visit(t, body, { ours = dev, before, ...options } = {}) {
  const page = await newPage(t, options);
  await before?.(page);
  await page.goto(hostPage(ours, body));
  return page;
}

/** The last event of this type, once there is one. */
export async function event(page, type, id = "") {
  const find = ([type, id]) => events.findLast((each) => each.type === type && each.id === id);
  return (await page.waitForFunction(find, [type, id], { polling: 50 })).jsonValue();
}

export async function inside(page, selector = "iframe") {
  return new Driver(page, await (await page.waitForSelector(selector)).contentFrame());
}

export const onFigure = (page, work) => page.locator("lowdim-figure").evaluate(work);
