// ZIP archives, whose fields are those of APPNOTE.TXT.

const crcTable = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; ++bit) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

export function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (const byte of bytes) crc = (crc >>> 8) ^ (crcTable[(crc ^ byte) & 0xff] as number);
  return ~crc;
}

const shorts = (...values: number[]) => Uint16Array.from(values);
const longs = (...values: number[]) => Uint32Array.from(values);

/** The files by their paths, stored without compression: nearly all of ours have had theirs. */
export function zip(files: [path: string, bytes: Uint8Array][]): Blob {
  const version = 20;
  const namesInUtf8 = 0x800;
  const firstOf1980 = 0x21;
  const members: Blob[] = [];
  const entries: Blob[] = [];
  let offset = 0;
  for (const [path, bytes] of files) {
    const name = new TextEncoder().encode(path);
    // What 4.3.7 and 4.3.12 have in common.
    const header = [
      shorts(version, namesInUtf8, 0, 0, firstOf1980),
      longs(crc32(bytes), bytes.length, bytes.length),
      shorts(name.length, 0),
    ];
    const member = new Blob(["PK\x03\x04", ...header, name, bytes as Uint8Array<ArrayBuffer>]);
    members.push(member);
    entries.push(
      new Blob(["PK\x01\x02", shorts(version), ...header, shorts(0, 0, 0), longs(0, offset), name]),
    );
    offset += member.size;
  }
  const directory = new Blob(entries);
  const end = [shorts(0, 0, files.length, files.length), longs(directory.size, offset), shorts(0)];
  return new Blob([...members, directory, "PK\x05\x06", ...end], { type: "application/zip" });
}
