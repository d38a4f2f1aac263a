// What differs between a browser and Node.

export const inNode = typeof process === "object" && typeof process.versions?.node === "string";

/** One of Node's modules, by a name that no bundler tries to resolve. */
export function nodeModule<Module>(name: string): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ `node:${name}`);
}

type Bytes = ReadableStream<Uint8Array>;

export async function download(
  url: URL,
  unpack = (bytes: Bytes) => bytes,
): Promise<Uint8Array<ArrayBuffer>> {
  const read = async ({ body }: Response) =>
    new Uint8Array(await new Response(body && unpack(body)).arrayBuffer());
  if (inNode && url.protocol === "file:") {
    const fs = await nodeModule<typeof import("node:fs/promises")>("fs/promises");
    return read(new Response(await fs.readFile(url)));
  }
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await read(response);
  } catch (error) {
    throw new Error(`'${url}' could not be downloaded (${messageOf(error)})`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The last part of a URL's path, as a person would write it. */
export function fileName(url: URL): string {
  const last = url.pathname.split("/").pop() ?? "";
  if (!/^(https?|file):$/.test(url.protocol) || !last) return "image";
  return (
    new URLSearchParams(`name=${last.replace(/[+&]/g, encodeURIComponent)}`).get("name") ?? last
  );
}

/** An address that a worker can start from. One on another origin is reached through a blob. */
export function workerAddress(script: URL): string {
  if (inNode || script.origin === origin) return script.href;
  const source = `import ${JSON.stringify(script.href)};`;
  return URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}

export function hasSimd(): boolean {
  // A module with one function that returns a vector.
  const probe = "0061736d010000000105016000017b030201000a0a0108004100fd0ffd620b";
  const bytes = Uint8Array.from(probe.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  return typeof WebAssembly === "object" && WebAssembly.validate(bytes);
}

export async function usableCores(): Promise<number> {
  if (inNode) return (await nodeModule<typeof import("node:os")>("os")).availableParallelism();
  return navigator.hardwareConcurrency;
}

// WebKitGTK can be isolated and yet have no shared memory.
export const canShareMemory =
  inNode || (globalThis.crossOriginIsolated && typeof SharedArrayBuffer !== "undefined");
