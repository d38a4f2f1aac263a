// Our own files. Each address is written out, in the one form that bundlers know to follow.

export const workerScript = new URL("./worker.js", import.meta.url);

export const engines = {
  plain: {
    script: new URL("./engine.js", import.meta.url),
    binary: new URL("./engine.wasm.xz", import.meta.url),
  },
  threaded: {
    script: new URL("./engine-threads.js", import.meta.url),
    binary: new URL("./engine-threads.wasm.xz", import.meta.url),
  },
};

export const photos = new Map([
  ["astronaut", new URL("./photos/astronaut.png", import.meta.url)],
  ["brick", new URL("./photos/brick.png", import.meta.url)],
  ["camera", new URL("./photos/camera.png", import.meta.url)],
  // The first picture of most pages. As a lossless WebP it is two thirds the size.
  ["chelsea", new URL("./photos/chelsea.webp", import.meta.url)],
  ["coffee", new URL("./photos/coffee.png", import.meta.url)],
  ["grass", new URL("./photos/grass.png", import.meta.url)],
  ["gravel", new URL("./photos/gravel.png", import.meta.url)],
]);

export const figureFiles = {
  page: new URL("./embed.html", import.meta.url),
  script: new URL("./embed.js", import.meta.url),
  style: new URL("./style.css", import.meta.url),
};

export const interfaceFiles = {
  script: new URL("./interface.js", import.meta.url),
  binary: new URL("./interface.wasm.xz", import.meta.url),
};

/** All that a figure's script asks for. */
export const ownFiles = [
  workerScript,
  ...[engines.plain, engines.threaded, interfaceFiles].flatMap((files) => Object.values(files)),
  ...photos.values(),
];

/** Whether a bundler has given them other names or places. */
export function haveMoved(): boolean {
  return photos.get("brick")?.href !== new URL("photos/brick.png", figureFiles.page).href;
}

/** Takes the addresses of `ownFiles` from a copy of this module that the bundler has read. */
export function relocate(addresses: string[]): void {
  for (const [index, file] of ownFiles.entries()) file.href = addresses[index] ?? file.href;
}
