// The public module: the engine's functions, and in a page the element <lowdim-figure>.
import { defineFigure } from "./figure.js";
import { photos } from "./files.js";
import { run } from "./jobs.js";
import { withLiveFile } from "./npz.js";
import type {
  ConvertOptions,
  DenoiseOptions,
  DenoiseReport,
  EditOptions,
  JobReport,
  MapOptions,
  MapReport,
  RestoreOptions,
  SynthesisReport,
  SynthesizeOptions,
  TextureOptions,
  TextureReport,
  TrainOptions,
  TrainReport,
} from "./tasks.js";
import type { Bank, CovarianceMap, Image, RunOptions, Source } from "./values.js";

export type { FigureElement } from "./figure.js";
export { LowdimError, release, UsageError } from "./jobs.js";
export type { FigureProgress } from "./messages.js";
export type * from "./tasks.js";
export type * from "./values.js";

export type ReadingOptions = Omit<ConvertOptions, "format" | "depth">;
export type WriteOptions = Pick<ConvertOptions, "format" | "depth"> & RunOptions;

interface MapResult {
  map: CovarianceMap;
  report: MapReport;
}

function withLiveMap({ map, report }: MapResult): MapResult {
  const arrays = () => ({ covariance: map.values, variance: map.values, ...map.arrays });
  return { map: withLiveFile(map, arrays), report };
}

defineFigure();

/** Reads any format that the command line reads, to the same values. */
export async function readImage(source: Source, options: ReadingOptions = {}): Promise<Image> {
  return (await run<{ image: Image }>("convert", [source], options)).image;
}

/** The bytes of a PNG, TIFF or .npy file. Values that it cannot hold are refused, not clipped. */
export async function writeImage(image: Image, options: WriteOptions = {}): Promise<Uint8Array> {
  const format = options?.format ?? "png";
  const finish = { encode: format };
  const settings: WriteOptions = { ...options, format };
  return (await run<{ file: Uint8Array }>("convert", [image], settings, finish)).file;
}

/** Learns a bank from images, or from the built-in photographs if there are none. */
export async function train(
  images: Image | Source | (Image | Source)[] = [],
  options: TrainOptions = {},
): Promise<{ bank: Required<Bank>; report: TrainReport }> {
  const given = [images].flat();
  const inputs = given.length > 0 ? given : [...photos.keys()];
  const { bank, report } = await run<Awaited<ReturnType<typeof train>>>("train", inputs, options);
  return { bank: withLiveFile(bank, () => ({ filters: bank.filters })), report };
}

/** Measures an image's covariance map. */
export function analyze(image: Image | Source, options: MapOptions = {}): Promise<MapResult> {
  return run<MapResult>("analyze", [image], options).then(withLiveMap);
}

/** Changes the eigenvalues of a map. */
export function edit(map: CovarianceMap | Source, options: EditOptions): Promise<MapResult> {
  return run<MapResult>("edit", [map], options).then(withLiveMap);
}

/** Finds an image that has a given map, or the map of a given image. */
export function synthesize(
  target: Image | CovarianceMap | Source,
  options: SynthesizeOptions = {},
): Promise<{ image: Image; report: SynthesisReport }> {
  return run("synthesize", [target], options);
}

/** Removes noise. */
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
  return run("texture", [image], options);
}
