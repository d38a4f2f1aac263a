// The pictures that a page has, as images.
import type { Image, Pixels } from "./values.js";

// By their names, since a worker and Node lack some of these classes.
const kinds =
  /^\[object (ImageData|ImageBitmap|OffscreenCanvas|HTML(Image|Canvas|Video)Element)\]$/;

export function isPixels(input: unknown): input is Pixels {
  return kinds.test(Object.prototype.toString.call(input));
}

function sizeOf(source: Exclude<Pixels, ImageData>): [number, number] {
  if ("naturalWidth" in source) return [source.naturalWidth, source.naturalHeight];
  if ("videoWidth" in source) return [source.videoWidth, source.videoHeight];
  return [source.width, source.height];
}

function drawn(source: Exclude<Pixels, ImageData>): ImageData {
  const [width, height] = sizeOf(source);
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error(`no canvas of ${width}x${height} can be made`);
  context.drawImage(source, 0, 0, width, height);
  return context.getImageData(0, 0, width, height);
}

/** All but an `<img>` that is still loading are copied before this returns. */
export async function imageOf(source: Pixels): Promise<Image> {
  if ("complete" in source && !(source.complete && source.naturalWidth)) await source.decode();
  const { width, height, data: rgba } = "data" in source ? source : drawn(source);
  const bytes = rgba.BYTES_PER_ELEMENT === 1; // or else 16-bit floats
  const sample = (pixel: number, channel: number) =>
    (rgba[4 * pixel + channel] as number) / (bytes ? 255 : 1);
  const alpha = new Float32Array(width * height).map((_, pixel) => sample(pixel, 3));
  const grey = alpha.every(
    (_, i) => sample(i, 0) === sample(i, 1) && sample(i, 0) === sample(i, 2),
  );
  const channels = grey ? 1 : 3;
  const data = new Float32Array(channels * alpha.length);
  for (let i = 0; i < data.length; ++i) data[i] = sample(Math.floor(i / channels), i % channels);
  const image: Image = { width, height, channels, data, depth: bytes ? "8" : "float" };
  return alpha.every((value) => value === 1) ? image : { ...image, alpha };
}
