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
  /** The region that has the keyboard. */
  focused: string;
  regions: Record<string, [left: number, top: number, width: number, height: number]>;
  /** The user's own files that the settings name. */
  files: string[];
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

// In a link, this before a file's name gives the file's address.
const addressMark = "@";

function allOfHash(hash: string): Entries {
  // A plus stays one, as in crop=256x256+40+0.
  return [...new URLSearchParams(hash.replace(/^#/, "").replaceAll("+", "%2B"))];
}

export function readHash(hash: string): Entries {
  return allOfHash(hash).filter(([name]) => !name.startsWith(addressMark));
}

export function readAddresses(hash: string): Entries {
  const marked = allOfHash(hash).filter(([name]) => name.startsWith(addressMark));
  return marked.map(([name, address]) => [name.slice(addressMark.length), address]);
}

export function writeHash(entries: Entries, addresses: Entries = []): string {
  const encode = (text: string) =>
    encodeURIComponent(text).replace(/%(2B|2C|2F|3A)/g, decodeURIComponent);
  const pair = ([name, value]: Entries[0]) => `${encode(name)}=${encode(value)}`;
  const parts = [...entries.map(pair), ...addresses.map((each) => addressMark + pair(each))];
  return `#${parts.join("&")}`;
}
