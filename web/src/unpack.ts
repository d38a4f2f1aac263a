import { XzReadableStream } from "xz-decompress";
import { download } from "./platform.js";

/** A WebAssembly module as Pack.cmake wrote it. It is unpacked as it arrives. */
export function downloadModule(url: URL): Promise<Uint8Array> {
  return download(url, (packed) => new XzReadableStream(packed));
}
