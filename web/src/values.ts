// What the functions take and give. Their options and reports are in tasks.ts.

/** Row by row, with the channels of a pixel side by side. Integer files span 0 to 1. */
export interface Image {
  width: number;
  height: number;
  /** 1 or 3 */
  channels: number;
  data: Float32Array;
  /** Of the file that it came from, and so of one that it is written to. */
  depth?: "8" | "16" | "float" | `int${8 | 16 | 32 | 64}` | `uint${32 | 64}`;
  /** One for each pixel, from 0 to 1, and not multiplied into `data`. An opaque image has none. */
  alpha?: Float32Array;
  /** Proportional to light, as van Hateren files are. */
  linear?: boolean;
  /** An ICC profile. It is carried along and never applied, as are the next four. */
  profile?: Uint8Array;
  /** PNG's cICP, sRGB, gAMA and cHRM chunks. */
  colourTags?: Uint8Array;
  exif?: Uint8Array;
  /** Pixels in a unit of length, which is 2 for an inch and 3 for a centimetre. */
  resolution?: { across: number; down: number; unit: number };
  imagej?: string;
  /** The rest of a TIFF stack: this frame's other channels, and the later frames. */
  moreChannels?: Image[];
  moreFrames?: Image[];
  /** How it was made, as the JSON that its file will keep. */
  record?: string;
  /** What a user should know of how it was read or rounded. */
  notices?: string[];
}

export interface Bank {
  count: number;
  size: number;
  /** count × size × size */
  filters: Float32Array;
  /** Whether it was learned from logarithms, and so measures them. */
  readonly logIntensity?: boolean;
  /** The .npz, as the command line writes it, with `filters` as they are now. */
  readonly file?: Uint8Array;
  notices?: string[];
}

export interface CovarianceMap {
  rows: number;
  columns: number;
  responses: number;
  /** rows × columns × responses × responses, or one axis less for variances. It may be changed. */
  values: Float32Array;
  /** Of each array, by its name in the file. The first is that of `values`. */
  shapes: Record<string, number[]>;
  /** Its other arrays, by their names in the file. They may be changed too. */
  arrays: Record<string, Float32Array>;
  /** The .npz, as the command line writes it, with those arrays as they are now. */
  readonly file: Uint8Array;
  notices?: string[];
}

/** What a page has. It is read as the browser shows it, in 8 bits. */
export type Pixels =
  | ImageData
  | ImageBitmap
  | OffscreenCanvas
  | HTMLCanvasElement
  | HTMLImageElement
  | HTMLVideoElement;

/** A file's content or address. A string is a built-in photograph's name, or else a URL or path. */
export type Source = Uint8Array | ArrayBuffer | Blob | URL | string | Pixels;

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
