// Keeps the file of a bank or a map in step with its arrays, without asking the engine.
import { crc32 } from "./zip.js";

type Arrays = Record<string, Float32Array>;

// The engine stores members uncompressed, and an array's numbers end its member. The offsets are
// those of APPNOTE.TXT: 4.3.16 for the archive's end, 4.3.12 for an entry, and 4.3.7 for a member.
function withArrays(archive: Uint8Array, arrays: Arrays): Uint8Array {
  const file = archive.slice();
  const view = new DataView(file.buffer);
  const short = (at: number) => view.getUint16(at, true);
  const long = (at: number) => view.getUint32(at, true);
  const end = file.length - 22;
  for (let entry = long(end + 16); entry < end; ) {
    const name = new TextDecoder().decode(
      file.subarray(entry + 46, entry + 46 + short(entry + 28)),
    );
    const array = arrays[name.replace(/\.npy$/, "")];
    if (array) {
      const header = long(entry + 42);
      const start = header + 30 + short(header + 26) + short(header + 28);
      const member = file.subarray(start, start + long(entry + 24));
      const numbers = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
      member.set(numbers, member.length - numbers.length);
      const crc = crc32(member);
      for (const at of [header + 14, entry + 16]) view.setInt32(at, crc, true);
    }
    entry += 46 + short(entry + 28) + short(entry + 30) + short(entry + 32);
  }
  return file;
}

/** Makes `file` hold the arrays as they are whenever it is read. */
export function withLiveFile<Model extends { file: Uint8Array }>(
  model: Model,
  arrays: () => Arrays,
): Model {
  const { file } = model;
  const lengths = Object.values(arrays()).map((array) => array.length);
  const get = () => {
    // An array of another size or type is left for the engine to refuse by name.
    const now = Object.entries(arrays()).filter(
      ([, array], index) => array instanceof Float32Array && array.length === lengths[index],
    );
    return withArrays(file, Object.fromEntries(now));
  };
  return Object.defineProperty(model, "file", { get, enumerable: true });
}
