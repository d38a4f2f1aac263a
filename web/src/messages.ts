// What a <lowdim-figure> and its frame say to each other. Each listens to the other alone.
import type { Entries } from "./state.js";

/** Of an element's frame, which so knows that it is one. */
export const frameName = "lowdim-figure";

export interface LoadedFile {
  address: string;
  bytes: Uint8Array;
}

export interface FigureProgress {
  steps: number;
  mostSteps: number;
  seconds: number;
  threads: number;
  /** Empty until it is done. */
  stopReason: string;
  /** What the page has measured, such as relative_error. */
  numbers: Record<string, number>;
}

export type ToFrame =
  | { lowdim: "configure"; entries: Entries; changed?: string[] }
  | { lowdim: "surround"; dark: boolean }
  | { lowdim: "act"; action: "run" | "pause" | "reset" }
  | { lowdim: "file"; name: string; file: LoadedFile | { error: string } };

export type FromFrame =
  | { lowdim: "hello" }
  | { lowdim: "lost" }
  | { lowdim: "size"; height: number }
  | { lowdim: "fetch"; name: string }
  | { lowdim: "event"; type: "ready" | "progress" | "done"; detail: FigureProgress }
  | { lowdim: "event"; type: "error"; detail: { message: string } };
