// The public module: the engine's functions, and in a page the element <lowdim-figure>.
import { defineFigure } from "./figure.js";
import { photos } from "./files.js";
import { run } from "./jobs.js";
import type {
  Bank,
  CovarianceMap,
  DenoiseOptions,
  DenoiseReport,
  EditOptions,
  Image,
  JobReport,
  MapOptions,
  MapReport,
  ReadingOptions,
  RestoreOptions,
  Source,
  SynthesisReport,
  SynthesizeOptions,
  TextureOptions,
  TextureReport,
  TrainOptions,
  TrainReport,
  WriteOptions,
} from "./types.js";

export type { FigureElement } from "./figure.js";
export { LowdimError, release, UsageError } from "./jobs.js";
export type { FigureProgress } from "./messages.js";
export type * from "./types.js";

defineFigure();

/** Reads any format that the command line reads, to the same values. */
export function readImage(source: Source, options: ReadingOptions = {}): Promise<Image> {
  return run("read", [source], options);
}

/** The bytes of a PNG, TIFF or .npy file. Values that it cannot hold are refused, not clipped. */
export async function writeImage(image: Image, options: WriteOptions = {}): Promise<Uint8Array> {
  return (await run<{ file: Uint8Array }>("write", [image], options)).file;
}

/** Learns a bank from images, or from the built-in photographs if there are none. */
export function train(
  images: Image | Source | (Image | Source)[] = [],
  options: TrainOptions = {},
): Promise<{ bank: Required<Bank>; report: TrainReport }> {
  const given = [images].flat();
  return run("train", given.length > 0 ? given : [...photos.keys()], options);
}

/** Measures an image's covariance map. */
export function analyze(
  image: Image | Source,
  options: MapOptions = {},
): Promise<{ map: CovarianceMap; report: MapReport }> {
  return run("analyze", [image], options);
}

/** Changes the eigenvalues of a map. */
export function edit(
  map: CovarianceMap | Source,
  options: EditOptions,
): Promise<{ map: CovarianceMap; report: MapReport }> {
  return run("edit", [map], options);
}

/** Finds an image that has a given map, or the map of a given image. */
export function synthesize(
  target: Image | CovarianceMap | Source,
  options: SynthesizeOptions = {},
): Promise<{ image: Image; report: SynthesisReport }> {
  return run("synthesize", [target], options);
}

/** Removes white noise. */
export function denoise(
  image: Image | Source,
  options: DenoiseOptions = {},
): Promise<{ image: Image; report: DenoiseReport }> {
  return run("denoise", [image], options);
}

/** Decodes a JPEG file with the low-dimensional prior. */
export function restore(
  jpeg: Source,
  options: RestoreOptions = {},
): Promise<{ image: Image; report: JobReport }> {
  return run("restore", [jpeg], options);
}

/** Makes a new sample of a texture, which tiles without a seam. */
export function texture(
  image: Image | Source,
  options: TextureOptions = {},
): Promise<{ image: Image; report: TextureReport }> {
  const { mixWith, ...rest } = options;
  return run("texture", mixWith ? [image, mixWith] : [image], rest);
}
