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
