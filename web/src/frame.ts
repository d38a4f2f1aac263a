// A figure's frame, as it talks to the page that holds it.
import { type FromFrame, frameName, type LoadedFile, type ToFrame } from "./messages.js";
import { download } from "./platform.js";
import type { Entries, State } from "./state.js";

// Firefox refuses an address of more than a million characters.
const mostBytesInALink = 700_000;

export const inElement = window.name === frameName;

const awaitedFiles = new Map<string, (file: LoadedFile | { error: string }) => void>();
const addresses = new Map<string, string>();

// The host chose all that we say, and may be on any origin.
export function tellHost(message: FromFrame): void {
  if (parent !== window) parent.postMessage(message, "*");
}

export function listenToHost(obey: (message: ToFrame) => void): void {
  addEventListener("message", ({ source, data }: MessageEvent<ToFrame>) => {
    if (source !== parent || typeof data?.lowdim !== "string") return;
    if (data.lowdim === "file") awaitedFiles.get(data.name)?.(data.file);
    else obey(data);
  });
}

async function load(name: string): Promise<LoadedFile> {
  if (!inElement) {
    const url = new URL(name, document.referrer || location.href);
    return { address: url.href, bytes: await download(url) };
  }
  return new Promise((resolve, reject) => {
    awaitedFiles.set(name, (file) =>
      "error" in file ? reject(new Error(file.error)) : resolve(file),
    );
    tellHost({ lowdim: "fetch", name });
  });
}

function dataAddress(bytes: Uint8Array): string {
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return `data:;base64,${btoa(text)}`;
}

export async function fetchFile(name: string): Promise<Uint8Array> {
  const { address, bytes } = await load(name);
  // The app may not be allowed to read the host's files, so a link holds those that it can.
  const held = new URL(address).origin !== origin && bytes.length <= mostBytesInALink;
  addresses.set(name, held ? dataAddress(bytes) : address);
  return bytes;
}

/** Where the app can get the author's files that these settings name. */
export function addressesFor(entries: Entries): Entries {
  const named = entries.flatMap(([, value]) => value.split("|"));
  return [...addresses].filter(([name]) => named.includes(name));
}

export function tellProgress(state: State, previous?: State): void {
  const { steps, mostSteps, seconds, threads, stopReason, numbers } = state;
  const detail = { steps, mostSteps, seconds, threads, stopReason, numbers };
  const live = (each?: State) => each?.pictured && !each.preparing && !each.failure;
  if (live(state) && !live(previous)) tellHost({ lowdim: "event", type: "ready", detail });
  if (live(state) && steps !== previous?.steps)
    tellHost({ lowdim: "event", type: "progress", detail });
  if (live(state) && state.done && !previous?.done)
    tellHost({ lowdim: "event", type: "done", detail });
}

export function tellError(message: string): void {
  console.error(`lowdim: ${message}`);
  tellHost({ lowdim: "event", type: "error", detail: { message } });
}
