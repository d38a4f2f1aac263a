/** Row by row, with the channels of a pixel side by side. Integer files span 0 to 1. */
export interface Image {
  width: number;
  height: number;
  /** 1 or 3 */
  channels: number;
  data: Float32Array;
  /** Of the file that it came from, and so of one that it is written to. */
  depth?: "8" | "16" | "float";
  /** Proportional to light, as van Hateren files are. */
  linear?: boolean;
  /** An ICC profile, which is carried along and never applied. */
  profile?: Uint8Array;
  /** What a user should know of how it was read or rounded. */
  notices?: string[];
}

export interface Bank {
  count: number;
  size: number;
  /** count × size × size */
  filters: Float32Array;
  /** The .npz, as the command line writes it. */
  file?: Uint8Array;
}

export interface CovarianceMap {
  rows: number;
  columns: number;
  responses: number;
  /** rows × columns × responses × responses, or one axis less for variances. It may be changed. */
  values: Float32Array;
  /** The .npz, as the command line writes it. */
  file: Uint8Array;
}

/** A file's content or address. A string is a built-in photograph's name, or else a URL or path. */
export type Source = Uint8Array | ArrayBuffer | Blob | URL | string;

export interface Progress {
  steps: number;
  mostSteps: number;
  seconds: number;
  threads: number;
  /** The bytes that the engine holds. */
  memory: number;
}

export interface RunOptions {
  /** The most threads to use, or 0 for one on each core. A page that is not isolated has one. */
  threads?: number;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

export interface ReadingOptions extends RunOptions {
  grey?: boolean;
  /** "WxH+X+Y" */
  crop?: string;
  maxSize?: number;
}

export interface LayerOptions extends ReadingOptions {
  /** A bank, its file, or the size of a built-in one: 4, 7, 10 or 12. */
  bank?: number | Bank | Source;
  /** With 2, the map of the map. Training then learns on the maps of `bank`. */
  layers?: 1 | 2;
}

export interface MapOptions extends LayerOptions {
  secondBank?: LayerOptions["bank"];
  window?: number;
  stride?: number;
  statistic?: "covariance" | "variance";
}

export interface EditOptions extends RunOptions {
  threshold?: number;
  adaptive?: number;
  power?: number;
  rank?: number;
  quantize?: number;
}

export interface SolverOptions extends RunOptions {
  method?: "auto" | "lbfgs" | "paper";
  steps?: number;
  seed?: number;
}

export interface TrainOptions extends LayerOptions, SolverOptions {
  filters?: number;
  kernel?: number;
  reconstructionWeight?: number;
  diversityWeight?: number;
  localWeight?: number;
  gradientScaling?: boolean;
  logIntensity?: boolean;
  matchedNoise?: boolean;
}

export interface WriteOptions extends RunOptions {
  format?: "png" | "tif" | "npy";
  depth?: 8 | 16 | "8" | "16" | "float";
}

export interface SynthesizeOptions extends MapOptions, EditOptions, SolverOptions {
  tolerance?: number;
  /** Rounds the result as a file of this depth would, and reports on that. */
  depth?: WriteOptions["depth"];
  start?: Image | Source;
  /** Where it is over one half, pixels keep the start's values. */
  mask?: Image | Source;
}

/** Reports are the command line's, field for field. */
export interface JobReport {
  seconds: number;
  steps: number;
  stop_reason: "matched" | "no longer improving" | "out of steps" | "finished";
}

export interface MapReport {
  seconds: number;
  rows: number;
  columns: number;
  responses: number;
  measurements: number;
  /** Of a map that was just quantized. */
  bits_per_pixel?: number;
  compressed_bytes?: number;
}

export interface TrainReport extends JobReport {
  objective: number;
  local_dimensionality: number;
  reconstruction: number;
  diversity: number;
  reconstruction_error: number;
  local_weight: number;
  reconstruction_weight: number;
  diversity_weight: number;
  redundant_filters: number;
  images: number;
}

export interface SynthesisReport extends JobReport {
  map_mismatch: number;
  measurements: number;
  mean: number;
  rms_contrast: number;
  /** Only when it was given an image. */
  relative_error?: number;
}

export interface RestoreOptions extends ReadingOptions {
  depth?: WriteOptions["depth"];
}

export interface DenoiseOptions extends RestoreOptions {
  /** The noise's standard deviation, in 8-bit levels. It is estimated if absent. */
  sigma?: number;
}

export interface DenoiseReport extends JobReport {
  sigma: number;
  sigma_estimated: boolean;
}

export interface TextureOptions extends LayerOptions {
  secondBank?: LayerOptions["bank"];
  /** "WxH", or the side of a square. It is the source's if absent. */
  size?: string | number;
  scales?: number;
  /** A second texture. */
  mixWith?: Image | Source;
  /** How far to go towards it, from 0 to 1. */
  mix?: number;
  steps?: number;
  seed?: number;
  depth?: WriteOptions["depth"];
}

export interface TextureReport extends JobReport {
  scales: number;
  measurements: number;
  mean: number;
  rms_contrast: number;
}
