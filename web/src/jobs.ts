// Takes calls to the engine one at a time, from their inputs to their results.
import { Connection } from "./connection.js";
import { photos } from "./files.js";
import { imageOf, isPixels } from "./pixels.js";
import { download, fileName, hasSimd, inNode, messageOf, nodeModule } from "./platform.js";
import { sourceOptions } from "./tasks.js";
import type { RunOptions } from "./values.js";

/** Bad input, or a job that cannot be done. The message names the cause and quotes the value. */
export class LowdimError extends Error {
  override name = "LowdimError";

  constructor(
    message: string,
    readonly code: "bad input" | "bad option" | "too large" = "bad input",
    /** The option at fault, if there is one. */
    readonly option?: string,
  ) {
    super(message);
  }
}

/** An option that is unknown, out of range or at odds with another. */
export class UsageError extends LowdimError {
  override name = "UsageError";

  constructor(message: string, option?: string) {
    super(message, "bad option", option);
  }
}

interface Advance {
  done: boolean;
  steps?: number;
  seconds?: number;
  most_steps: number;
  threads: number;
  memory: number;
}

const secondsBetweenReports = 0.05;

let connection: Connection | undefined;
let queue: Promise<unknown> = Promise.resolve();

async function locate(name: string): Promise<URL> {
  const photo = photos.get(name);
  if (photo) return photo;
  if (!/[./\\]/.test(name)) {
    throw new UsageError(`image '${name}' is not one of ${[...photos.keys()].join(", ")}`);
  }
  if (!inNode) return new URL(name, globalThis.document?.baseURI ?? location.href);
  if (/^(https?|file|data):/.test(name)) return new URL(name);
  return (await nodeModule<typeof import("node:url")>("url")).pathToFileURL(name);
}

// All that is in memory is copied before the first await, since the caller may then reuse it.
async function load(input: unknown): Promise<object> {
  if (typeof input === "string") return load(await locate(input));
  if (input instanceof URL) {
    const file = await download(input).catch((error) => {
      throw new LowdimError(messageOf(error));
    });
    return { name: fileName(input), file };
  }
  if (input instanceof Blob) {
    return { name: (input as File).name, file: new Uint8Array(await input.arrayBuffer()) };
  }
  if (isPixels(input)) {
    return imageOf(input).catch((error) => {
      throw new LowdimError(`the picture's pixels cannot be read (${messageOf(error)})`);
    });
  }
  if (input instanceof ArrayBuffer) return { file: new Uint8Array(input.slice(0)) };
  if (input instanceof Uint8Array) return { file: new Uint8Array(input) };
  if (
    typeof input === "object" &&
    input &&
    ["data", "filters", "file"].some((key) => key in input)
  ) {
    try {
      return structuredClone({ ...input });
    } catch (error) {
      throw new LowdimError(`an input cannot be copied (${messageOf(error)})`);
    }
  }
  throw new UsageError(`'${String(input)}' is not an image, a bank, a map or a file`);
}

async function loadOption([name, value]: [string, unknown]): Promise<[string, unknown]> {
  const builtinBank = /ank$/.test(name) && typeof value !== "object" && /^\d+$/.test(`${value}`);
  return [name, sourceOptions.includes(name) && !builtinBank ? await load(value) : String(value)];
}

async function startRequest(task: string, inputs: unknown[], options: object): Promise<object> {
  const given = Object.entries(options).filter(([, value]) => (value ?? null) !== null);
  const [loaded, entries] = await Promise.all([
    Promise.all(inputs.map(load)),
    Promise.all(given.map(loadOption)),
  ]);
  return { do: "start", task, inputs: loaded, options: Object.fromEntries(entries) };
}

function connect(threads: number): Connection {
  if (!hasSimd())
    throw new LowdimError("lowdim needs WebAssembly with SIMD, and there is none here");
  // The engine names a count that is out of range.
  const usable = Number.isInteger(threads) && threads >= 0 && threads <= 256 ? threads : 1;
  if (connection?.threads !== usable || connection.closed) {
    release();
    connection = new Connection(usable);
  }
  return connection;
}

async function drive<Result>(
  request: object,
  options: RunOptions,
  finish: object,
): Promise<Result> {
  const { threads = 0, onProgress, signal } = options;
  signal?.throwIfAborted();
  const engine = connect(threads);
  const ask = async <Answer>(message: object): Promise<Answer> => {
    const reply = await engine.ask<Answer>({ ...message, spelling: "camel" });
    const { error, code, option } = reply;
    if (error && code === "bad option") throw new UsageError(error, option || undefined);
    if (error) throw new LowdimError(error, code, option || undefined);
    return reply;
  };
  const abandon = () => engine.close();
  signal?.addEventListener("abort", abandon);
  try {
    let state = await ask<Advance>(request);
    for (;;) {
      const { steps = 0, seconds = 0, most_steps: mostSteps, memory } = state;
      onProgress?.({ steps, mostSteps, seconds, threads: state.threads, memory });
      if (state.done) return await ask<Result>({ do: "finish", ...finish });
      state = await ask<Advance>({ do: "advance", steps: 1e9, seconds: secondsBetweenReports });
    }
  } finally {
    signal?.removeEventListener("abort", abandon);
  }
}

export function run<Result>(
  task: string,
  inputs: unknown[],
  given: RunOptions | null = {},
  finish: object = {},
): Promise<Result> {
  const options = { ...given };
  const { onProgress: _, signal, ...settings } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    // A job joins the queue when its files are here, so that a slow download holds up no other.
    startRequest(task, inputs, settings)
      .then((request) => {
        const job = queue.then(() => drive<Result>(request, options, finish));
        queue = job.catch(() => {});
        return job;
      })
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}

/** Ends the engine's worker and frees its memory. The next call starts another. */
export function release(): void {
  connection?.close();
  connection = undefined;
}
