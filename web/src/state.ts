// What core/app/description.cpp says of the app, and the link that holds it.

export interface ControlState {
  setting: string;
  label: string;
  help: string;
  style: "slider" | "choice" | "switch";
  advanced: boolean;
  stops: { value: string; label: string }[];
  stop: number;
  text: string;
}

export interface State {
  page: string;
  question: string;
  summary: string;
  remark: string;
  status: string;
  failure: string;
  pictured: boolean;
  preparing: boolean;
  hasSteps: boolean;
  hasSeed: boolean;
  running: boolean;
  done: boolean;
  steps: number;
  mostSteps: number;
  seconds: number;
  stopReason: string;
  threads: number;
  dark: boolean;
  height: number;
  /** Those that are not the page's defaults. */
  settings: Record<string, string>;
  numbers: Record<string, number>;
  controls: ControlState[];
  presets: { label: string; active: boolean }[];
  notices: { text: string; error: boolean }[];
}

export type Entries = [name: string, value: string][];

export function entriesOf(state: State): Entries {
  return [["page", state.page], ...Object.entries(state.settings)];
}

export function readHash(hash: string): Entries {
  // A plus stays one, as in crop=256x256+40+0.
  return [...new URLSearchParams(hash.replace(/^#/, "").replaceAll("+", "%2B"))];
}

export function writeHash(entries: Entries): string {
  const encode = (text: string) =>
    encodeURIComponent(text).replace(/%(2B|2C|2F|3A)/g, decodeURIComponent);
  return `#${entries.map(([name, value]) => `${encode(name)}=${encode(value)}`).join("&")}`;
}

/** The two lines that put this state, with its main controls, in another page. */
export function embedCode(state: State, script: URL): string {
  const quoted = (text: string) =>
    `"${text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"`;
  const sliders = state.controls.filter(
    (control) => !control.advanced && control.style === "slider",
  );
  const controls = sliders.map(({ setting }) => setting).filter((setting) => setting !== "zoom");
  const attributes = new Map<string, string>([
    ...entriesOf(state),
    ["controls", controls.join(",")],
  ]);
  attributes.delete("theme");
  const text = [...attributes].map(([name, value]) => `${name}=${quoted(value)}`).join(" ");
  return `<script type="module" src=${quoted(script.href)}></script>\n<lowdim-figure ${text}></lowdim-figure>`;
}
