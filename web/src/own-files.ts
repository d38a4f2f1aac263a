// The files that the user brings. The browser keeps them, and the program has only their names.

// A file is twice in the engine's 2 GB while it is opened, beside the last one.
const mostMegabytes = 500;

/** HEIC and AVIF, which only the browser may be able to read, as a PNG. Others stay as they are. */
export async function readable(file: Blob, name: string): Promise<Blob> {
  if ((await file.slice(4, 8).text()) !== "ftyp") return file;
  try {
    const bitmap = await createImageBitmap(file);
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
    return await canvas.convertToBlob();
  } catch {
    throw new Error(
      `'${name}' is HEIC, AVIF or a video, which this browser cannot decode; save it as JPEG or PNG`,
    );
  }
}

async function bytesOf(file: Blob, name: string): Promise<Uint8Array> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Error(
      `'${name}' could not be read; it may be a folder, or have changed since it was opened`,
    );
  }
}

export class OwnFiles {
  private readonly files = new Map<string, Blob>();

  /** Another file of a name that is taken gets a number, as in "image (2).png". */
  async add(file: File): Promise<{ name: string; bytes: Uint8Array }> {
    const megabytes = Math.round(file.size / 1e6);
    if (megabytes > mostMegabytes) {
      throw new Error(
        `'${file.name}' has ${megabytes} MB, and a page can open ${mostMegabytes}; the desktop app and the command line can open it`,
      );
    }
    const content = await readable(file, file.name);
    const bytes = await bytesOf(content, file.name);
    let name = file.name;
    for (let number = 2; await this.isTaken(name, bytes); ++number) {
      name = file.name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
    }
    this.files.set(name, content);
    return { name, bytes };
  }

  read(name: string): Promise<Uint8Array> | undefined {
    const file = this.files.get(name);
    return file && bytesOf(file, name);
  }

  forget(name: string): void {
    this.files.delete(name);
  }

  // A file that has changed on the disk can no longer be read, and gives up its name.
  private async isTaken(name: string, bytes: Uint8Array): Promise<boolean> {
    const known = await this.read(name)?.catch(() => undefined);
    return !!known && (known.length !== bytes.length || known.some((byte, i) => byte !== bytes[i]));
  }
}
