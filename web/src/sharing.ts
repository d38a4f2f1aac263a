// What the app shows, as a figure for another page: its two lines, or a folder with all it needs.
import { download } from "./platform.js";
import { entriesOf, type State } from "./state.js";
import { zip } from "./zip.js";

const escaped = (text: string) => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The user's files are looked for in `folder`, beside the page. */
function figureLines(state: State, panels: string[], script: string, folder = ""): string {
  const sliders = state.controls.filter(
    ({ advanced, style, setting }) => !advanced && style === "slider" && setting !== "zoom",
  );
  const attributes = new Map([
    ...entriesOf(state),
    ["panels", panels.join(",")],
    ["controls", sliders.map(({ setting }) => setting).join(",")],
  ]);
  attributes.delete("theme");
  const address = (name: string) =>
    state.files.includes(name) ? folder + name.replace(/[#?%:\\]/g, encodeURIComponent) : name;
  const text = [...attributes].map(
    ([name, value]) => `${name}="${escaped(value.split("|").map(address).join("|"))}"`,
  );
  return `<script type="module" src="${escaped(script)}"></script>
<lowdim-figure ${text.join(" ")}></lowdim-figure>`;
}

/** The two lines, and what their author must know before her readers can see them. */
export function embedCode(state: State, panels: string[]): { code: string; caveats: string[] } {
  const script = new URL("./lowdim.js", import.meta.url);
  const caveats = state.files.map((name) => `Put '${name}' beside your page.`);
  if (/^(localhost|127\.[\d.]+|\[::1\])$/.test(script.hostname)) {
    caveats.push(
      `Only this machine can reach ${script.host}. To publish it, save the figure as a site.`,
    );
  }
  return { code: figureLines(state, panels, script.href), caveats };
}

/** A ZIP of one folder that works on any static host: a page, the user's files, and ours. */
export async function figureSite(
  state: State,
  panels: string[],
  read: (name: string) => Promise<Uint8Array>,
): Promise<Blob> {
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(state.question)}</title>
<link rel="icon" href="lowdim/icon.svg">
<link rel="stylesheet" href="lowdim/style.css">
<body class="article">
<h1>${escaped(state.question)}</h1>
<p id="unserved">This page needs a web server: upload its folder to any static host.</p>
<script>document.getElementById("unserved").hidden = location.protocol !== "file:"</script>
${figureLines(state, panels, "lowdim/lowdim.js", "files/")}
`;
  const own = (path: string) => download(new URL(path, import.meta.url));
  const listed: string[] = JSON.parse(new TextDecoder().decode(await own("files.json")));
  const member = async (path: string, bytes: Uint8Array | Promise<Uint8Array>) =>
    [`figure/${path}`, await bytes] as [string, Uint8Array];
  return zip(
    await Promise.all([
      member("index.html", new TextEncoder().encode(page)),
      ...state.files.map((name) => member(`files/${name}`, read(name))),
      ...listed.map((path) => member(`lowdim/${path}`, own(path))),
    ]),
  );
}
