// biome-ignore-all format: Generated from the library's option tables by ./dev format.
import type { Bank, Image, RunOptions, Source } from "./values.js";

/** The options that are images or banks. */
export const sourceOptions = ["bank", "mask", "mixWith", "secondBank", "start"];

export interface TrainOptions extends RunOptions {
  /** Use the luma of a colour image. Default: false. */
  grey?: boolean;
  /** Read only the rectangle WxH+X+Y. Default: all. */
  crop?: string;
  /** Scale down until no side is longer. Default: off. */
  maxSize?: number;
  /** With two layers, the first one's bank: a file, or 4, 7, 10 or 12. Default: the textures'. */
  bank?: number | Bank | Source;
  /** With 2, learn on the images' maps. Default: 1. */
  layers?: number;
  /** Filters in the bank. Default: 4. */
  filters?: number;
  /** Side of each filter, in taps. Default: 20. */
  kernel?: number;
  /** Weight of the reconstruction error, lambda. Default: tuned. */
  reconstructionWeight?: number;
  /** Weight of the filters' diversity, mu. Default: tuned. */
  diversityWeight?: number;
  /** Weight of the local dimensionality. Default: 1. */
  localWeight?: number;
  /** Scale gradients by the images' spectrum. Default: true. */
  gradientScaling?: boolean;
  /** Learn from the logarithm of the images. Default: false. */
  logIntensity?: boolean;
  /** Learn from noise that has the images' spectrum. Default: false. */
  matchedNoise?: boolean;
  /** Best result, plain L-BFGS, or the paper's own descent. Default: auto. */
  method?: "auto" | "lbfgs" | "paper";
  /** Most evaluations of the objective. Default: by method. */
  steps?: number;
  /** Seed of the starting noise. Default: 0. */
  seed?: number;
}

export interface TrainReport {
  /** The time taken, without reading and writing files. */
  seconds: number;
  /** How many steps were taken. */
  steps: number;
  /** Why the job ended. */
  stop_reason: "matched" | "no longer improving" | "out of steps" | "interrupted" | "finished" | "stuck";
  /** The objective over every pixel of the images. */
  objective: number;
  /** Its first term. */
  local_dimensionality: number;
  /** Its second term. */
  reconstruction: number;
  /** Its third term. */
  diversity: number;
  /** As a share of the images' standard deviation. */
  reconstruction_error: number;
  /** The first term's weight. */
  local_weight: number;
  /** The second term's final weight. */
  reconstruction_weight: number;
  /** The third term's final weight. */
  diversity_weight: number;
  /** How many filters are dead, or repeat another. */
  redundant_filters: number;
  /** How many images were used. */
  images: number;
  /** How many could not be used. */
  skipped: number;
}

export interface MapOptions extends RunOptions {
  /** Use the luma of a colour image. Default: false. */
  grey?: boolean;
  /** Read only the rectangle WxH+X+Y. Default: all. */
  crop?: string;
  /** Scale down until no side is longer. Default: off. */
  maxSize?: number;
  /** The first layer's bank: a file, or 4, 7, 10 or 12. Default: 4; 7 with scaling; 10 for variance. */
  bank?: number | Bank | Source;
  /** The second layer's bank, likewise. Default: one learned on maps. */
  secondBank?: number | Bank | Source;
  /** With 2, take the map of the map. Default: 1. */
  layers?: number;
  /** Side of each window, in pixels. Default: 16. */
  window?: number;
  /** Distance between windows, at most their side. Default: a quarter of the window, down to a power of two. */
  stride?: number;
  /** Sizes of the image to measure, each half the last. Default: 1 up to a window of 24, and one more for each doubling; 4 with scaling. */
  scales?: number;
  /** Foveated windows, each this many times as long as its distance from the fixation (try 0.5). Default: off. */
  scaling?: number;
  /** The point of gaze, in pixels from the top left. Default: the centre. */
  fixation?: string | [number, number];
  /** Keep the original within this many pixels of the fixation. Default: 1/20 of the shorter side. */
  fovea?: number;
  /** Whole matrices, or only their diagonals. Default: covariance. */
  statistic?: "covariance" | "variance";
  /** Measure the logarithm of the image. Default: as the bank was learned. */
  logIntensity?: boolean;
}

export interface MapReport {
  /** The time taken, without reading and writing files. */
  seconds: number;
  /** Rows of windows at the finest scale; foveated ones are all in one. */
  rows: number;
  /** Columns of windows. */
  columns: number;
  /** Rows of each window's matrix. */
  responses: number;
  /** Sizes of the image that were measured. */
  scales: number;
  /** The count of distinct numbers in the map. */
  measurements: number;
  /** The size of a map that was just quantized. */
  compressed_bytes?: number;
  /** The same, for each pixel of the image. */
  bits_per_pixel?: number;
}

export interface EditOptions extends RunOptions {
  /** Zero the eigenvalues below this (try 3e-4). Default: off. */
  threshold?: number;
  /** Zero those below this share of all but the first (try 0.3). Default: off. */
  adaptive?: number;
  /** Raise their ratios to the first to this power (try 0.7). Default: off. */
  power?: number;
  /** Keep only this many in each window. Default: off. */
  rank?: number;
  /** Keep only a coarse map, rounded to this step (try 0.05). Default: off. */
  quantize?: number;
}

export interface SynthesizeOptions extends RunOptions {
  /** Use the luma of a colour image. Default: false. */
  grey?: boolean;
  /** Read only the rectangle WxH+X+Y. Default: all. */
  crop?: string;
  /** Scale down until no side is longer. Default: off. */
  maxSize?: number;
  /** The first layer's bank: a file, or 4, 7, 10 or 12. Default: 4; 7 with scaling; 10 for variance. */
  bank?: number | Bank | Source;
  /** The second layer's bank, likewise. Default: one learned on maps. */
  secondBank?: number | Bank | Source;
  /** With 2, take the map of the map. Default: 1. */
  layers?: number;
  /** Side of each window, in pixels. Default: 16. */
  window?: number;
  /** Distance between windows, at most their side. Default: a quarter of the window, down to a power of two. */
  stride?: number;
  /** Sizes of the image to measure, each half the last. Default: 1 up to a window of 24, and one more for each doubling; 4 with scaling. */
  scales?: number;
  /** Foveated windows, each this many times as long as its distance from the fixation (try 0.5). Default: off. */
  scaling?: number;
  /** The point of gaze, in pixels from the top left. Default: the centre. */
  fixation?: string | [number, number];
  /** Keep the original within this many pixels of the fixation. Default: 1/20 of the shorter side. */
  fovea?: number;
  /** Whole matrices, or only their diagonals. Default: covariance. */
  statistic?: "covariance" | "variance";
  /** Measure the logarithm of the image. Default: as the bank was learned. */
  logIntensity?: boolean;
  /** Zero the eigenvalues below this (try 3e-4). Default: off. */
  threshold?: number;
  /** Zero those below this share of all but the first (try 0.3). Default: off. */
  adaptive?: number;
  /** Raise their ratios to the first to this power (try 0.7). Default: off. */
  power?: number;
  /** Keep only this many in each window. Default: off. */
  rank?: number;
  /** Keep only a coarse map, rounded to this step (try 0.05). Default: off. */
  quantize?: number;
  /** Best result, quickest to a tolerance, or the paper's own. Default: auto. */
  method?: "auto" | "lbfgs" | "paper";
  /** Most evaluations of the objective. Default: by method. */
  steps?: number;
  /** Seed of the starting noise. Default: 0. */
  seed?: number;
  /** Map mismatch to stop at. Default: by method. */
  tolerance?: number;
  /** Start from this image. Default: noise. */
  start?: Image | Source;
  /** Hold the start's pixels where this is white. Default: off. */
  mask?: Image | Source;
  /** Bits in each sample of the output. Default: the source's. */
  depth?: "8" | "16" | "float" | 8 | 16;
  /** The kind of file that the result is for. Default: one that holds it. */
  format?: "png" | "tif" | "npy";
}

export interface SynthesisReport {
  /** The time taken, without reading and writing files. */
  seconds: number;
  /** How many steps were taken. */
  steps: number;
  /** Why the job ended. */
  stop_reason: "matched" | "no longer improving" | "out of steps" | "interrupted" | "finished" | "stuck";
  /** How far the result, as rounded, is from having the map. */
  map_mismatch: number;
  /** The mismatch that counts as matched, before rounding. */
  tolerance: number;
  /** The count of distinct numbers in the map. */
  measurements: number;
  /** The name of the map's bank. */
  bank: string;
  /** The standard deviation of the Gaussian window, in pixels. */
  window_sigma?: number;
  /** The result's mean. */
  mean: number;
  /** The standard deviation of all its samples, not divided by the mean. */
  rms_contrast: number;
  /** The mean of the image that the map is of. */
  original_mean: number;
  /** Its standard deviation, if the map records it. */
  original_rms_contrast?: number;
  /** The compressed size of a map that was just quantized. */
  bits_per_pixel?: number;
  /** The distance from the original over the original's norm, if it was given. */
  relative_error?: number;
}

export interface DenoiseOptions extends RunOptions {
  /** Use the luma of a colour image. Default: false. */
  grey?: boolean;
  /** Read only the rectangle WxH+X+Y. Default: all. */
  crop?: string;
  /** Scale down until no side is longer. Default: off. */
  maxSize?: number;
  /** Take the noise as white, with this standard deviation in 8-bit levels. Default: measured. */
  sigma?: number;
  /** Remove this many times the noise. Default: 1. */
  strength?: number;
  /** Bits in each sample of the output. Default: the source's. */
  depth?: "8" | "16" | "float" | 8 | 16;
  /** The kind of file that the result is for. Default: one that holds it. */
  format?: "png" | "tif" | "npy";
}

export interface DenoiseReport {
  /** The time taken, without reading and writing files. */
  seconds: number;
  /** How many steps were taken. */
  steps: number;
  /** Why the job ended. */
  stop_reason: "matched" | "no longer improving" | "out of steps" | "interrupted" | "finished" | "stuck";
  /** The kind of noise that was found, or given. */
  noise: "none" | "white" | "correlated";
  /** Its standard deviation, in 8-bit levels. */
  sigma: number;
  /** Whether that was estimated, and not given. */
  sigma_estimated: boolean;
}

export interface RestoreOptions extends RunOptions {
  /** Use the luma of a colour image. Default: false. */
  grey?: boolean;
  /** Read only the rectangle WxH+X+Y. Default: all. */
  crop?: string;
  /** Scale down until no side is longer. Default: off. */
  maxSize?: number;
  /** Bits in each sample of the output. Default: the source's. */
  depth?: "8" | "16" | "float" | 8 | 16;
  /** The kind of file that the result is for. Default: one that holds it. */
  format?: "png" | "tif" | "npy";
}

export interface JobReport {
  /** The time taken, without reading and writing files. */
  seconds: number;
  /** How many steps were taken. */
  steps: number;
  /** Why the job ended. */
  stop_reason: "matched" | "no longer improving" | "out of steps" | "interrupted" | "finished" | "stuck";
}

export interface TextureOptions extends RunOptions {
  /** Use the luma of a colour image. Default: false. */
  grey?: boolean;
  /** Read only the rectangle WxH+X+Y. Default: all. */
  crop?: string;
  /** Scale down until no side is longer. Default: off. */
  maxSize?: number;
  /** The first layer's bank: a file, or 4, 7, 10 or 12. Default: its own. */
  bank?: number | Bank | Source;
  /** The second layer's bank, likewise. Default: one learned on maps. */
  secondBank?: number | Bank | Source;
  /** With 1, leave out the map of the map. Default: 2. */
  layers?: number;
  /** Most evaluations of the objective. Default: by size. */
  steps?: number;
  /** Seed of the starting noise. Default: 0. */
  seed?: number;
  /** Width and height of the sample, as WxH. Default: the source's. */
  size?: string | number;
  /** Sizes to measure the source at, each half the last. Default: as many as fit. */
  scales?: number;
  /** A second texture, to go towards. Default: off. */
  mixWith?: Image | Source;
  /** How far to go towards the second texture. Default: 0.5 if there is one. */
  mix?: number;
  /** Bits in each sample of the output. Default: the source's. */
  depth?: "8" | "16" | "float" | 8 | 16;
  /** The kind of file that the result is for. Default: one that holds it. */
  format?: "png" | "tif" | "npy";
}

export interface TextureReport {
  /** The time taken, without reading and writing files. */
  seconds: number;
  /** How many steps were taken. */
  steps: number;
  /** Why the job ended. */
  stop_reason: "matched" | "no longer improving" | "out of steps" | "interrupted" | "finished" | "stuck";
  /** How many sizes the source was measured at. */
  scales: number;
  /** The count of distinct numbers in the statistics. */
  measurements: number;
  /** How far its statistics are from the source's, as a share of theirs. */
  mismatch: number;
  /** The result's mean. */
  mean: number;
  /** The standard deviation of all its samples, not divided by the mean. */
  rms_contrast: number;
}

export interface ConvertOptions extends RunOptions {
  /** Use the luma of a colour image. Default: false. */
  grey?: boolean;
  /** Read only the rectangle WxH+X+Y. Default: all. */
  crop?: string;
  /** Scale down until no side is longer. Default: off. */
  maxSize?: number;
  /** Add white noise of this many 8-bit levels. Default: off. */
  addNoise?: number;
  /** Bits in each sample of the output. Default: the source's. */
  depth?: "8" | "16" | "float" | 8 | 16;
  /** The kind of file that the result is for. Default: one that holds it. */
  format?: "png" | "tif" | "npy";
}

export interface ConvertReport {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  /** 1 for grey, and 3 for colour. */
  channels: number;
  /** The type of each sample. */
  depth: "8" | "16" | "float" | "int8" | "int16" | "int32" | "int64" | "uint32" | "uint64";
}
