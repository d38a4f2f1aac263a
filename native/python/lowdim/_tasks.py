"""Generated from the library's option tables by ./dev format."""
# flake8: noqa: E501

from collections.abc import Iterator, Sequence
from typing import Literal, NotRequired, TypedDict

from lowdim._engine import run
from lowdim._values import (
    BankLike, BankResult, ImageLike, ImageResult, Map, OnProgress, Source, bank_of, image_of, map_of,
    pack, pack_images, pack_options,
)

# The options that are packed in a way of their own.
KINDS = {"bank": "bank", "second_bank": "bank", "fixation": "point", "start": "image", "mask": "image", "size": "size", "mix_with": "image"}


class TrainReport(TypedDict):
    seconds: float  # The time taken, without reading and writing files.
    steps: int  # How many steps were taken.
    stop_reason: Literal["matched", "no longer improving", "out of steps", "interrupted", "finished", "stuck"]  # Why the job ended.
    objective: float  # The objective over every pixel of the images.
    local_dimensionality: float  # Its first term.
    reconstruction: float  # Its second term.
    diversity: float  # Its third term.
    reconstruction_error: float  # As a share of the images' standard deviation.
    local_weight: float  # The first term's weight.
    reconstruction_weight: float  # The second term's final weight.
    diversity_weight: float  # The third term's final weight.
    redundant_filters: int  # How many filters are dead, or repeat another.
    images: int  # How many images were used.
    skipped: int  # How many could not be used.


class SynthesisReport(TypedDict):
    seconds: float  # The time taken, without reading and writing files.
    steps: int  # How many steps were taken.
    stop_reason: Literal["matched", "no longer improving", "out of steps", "interrupted", "finished", "stuck"]  # Why the job ended.
    map_mismatch: float  # How far the result, as rounded, is from having the map.
    tolerance: float  # The mismatch that counts as matched, before rounding.
    measurements: int  # The count of distinct numbers in the map.
    bank: str  # The name of the map's bank.
    window_sigma: NotRequired[float]  # The standard deviation of the Gaussian window, in pixels.
    mean: float  # The result's mean.
    rms_contrast: float  # The standard deviation of all its samples, not divided by the mean.
    original_mean: float  # The mean of the image that the map is of.
    original_rms_contrast: NotRequired[float]  # Its standard deviation, if the map records it.
    bits_per_pixel: NotRequired[float]  # The compressed size of a map that was just quantized.
    relative_error: NotRequired[float]  # The distance from the original over the original's norm, if it was given.


class DenoiseReport(TypedDict):
    seconds: float  # The time taken, without reading and writing files.
    steps: int  # How many steps were taken.
    stop_reason: Literal["matched", "no longer improving", "out of steps", "interrupted", "finished", "stuck"]  # Why the job ended.
    noise: Literal["none", "white", "correlated"]  # The kind of noise that was found, or given.
    sigma: float  # Its standard deviation, in 8-bit levels.
    sigma_estimated: bool  # Whether that was estimated, and not given.


class JobReport(TypedDict):
    seconds: float  # The time taken, without reading and writing files.
    steps: int  # How many steps were taken.
    stop_reason: Literal["matched", "no longer improving", "out of steps", "interrupted", "finished", "stuck"]  # Why the job ended.


class TextureReport(TypedDict):
    seconds: float  # The time taken, without reading and writing files.
    steps: int  # How many steps were taken.
    stop_reason: Literal["matched", "no longer improving", "out of steps", "interrupted", "finished", "stuck"]  # Why the job ended.
    scales: int  # How many sizes the source was measured at.
    measurements: int  # The count of distinct numbers in the statistics.
    mismatch: float  # How far its statistics are from the source's, as a share of theirs.
    mean: float  # The result's mean.
    rms_contrast: float  # The standard deviation of all its samples, not divided by the mean.


def train(
    images: Sequence[ImageLike] | Iterator[ImageLike] | ImageLike | None = None,
    *,
    grey: bool | None = None,
    crop: str | None = None,
    max_size: int | None = None,
    bank: BankLike | None = None,
    layers: int | None = None,
    filters: int | None = None,
    kernel: int | None = None,
    reconstruction_weight: float | None = None,
    diversity_weight: float | None = None,
    local_weight: float | None = None,
    gradient_scaling: bool | None = None,
    log_intensity: bool | None = None,
    matched_noise: bool | None = None,
    method: Literal["auto", "lbfgs", "paper"] | None = None,
    steps: int | None = None,
    seed: int | None = None,
    simd: str | None = None,
    threads: int = 0,
    on_progress: OnProgress = None,
) -> BankResult[TrainReport]:
    """Learn a filter bank from images.

    grey: Use the luma of a colour image. Default: false.
    crop: Read only the rectangle WxH+X+Y. Default: all.
    max_size: Scale down until no side is longer. Default: off.
    bank: With two layers, the first one's bank: a file, or 4, 7, 10 or 12. Default: the textures'.
    layers: With 2, learn on the images' maps. Default: 1.
    filters: Filters in the bank. Default: 4.
    kernel: Side of each filter, in taps. Default: 20.
    reconstruction_weight: Weight of the reconstruction error, lambda. Default: tuned.
    diversity_weight: Weight of the filters' diversity, mu. Default: tuned.
    local_weight: Weight of the local dimensionality. Default: 1.
    gradient_scaling: Scale gradients by the images' spectrum. Default: true.
    log_intensity: Learn from the logarithm of the images. Default: false.
    matched_noise: Learn from noise that has the images' spectrum. Default: false.
    method: Best result, plain L-BFGS, or the paper's own descent. Default: auto.
    steps: Most evaluations of the objective. Default: by method.
    seed: Seed of the starting noise. Default: 0.
    threads: Threads to use, or 0 for one on each core. Default: 0.
    simd: Instruction set, for equal bits on unlike machines. Default: best.
    on_progress: Called about twenty times a second.
    """
    options = pack_options({
        "grey": ("switch", grey),
        "crop": ("rectangle", crop),
        "max_size": ("integer", max_size),
        "bank": ("bank", bank),
        "layers": ("integer", layers),
        "filters": ("integer", filters),
        "kernel": ("integer", kernel),
        "reconstruction_weight": ("number", reconstruction_weight),
        "diversity_weight": ("number", diversity_weight),
        "local_weight": ("number", local_weight),
        "gradient_scaling": ("switch", gradient_scaling),
        "log_intensity": ("switch", log_intensity),
        "matched_noise": ("switch", matched_noise),
        "method": ("choice", method),
        "steps": ("integer", steps),
        "seed": ("integer", seed),
        "simd": ("text", simd),
    })
    return bank_of(run("train", pack_images(images), options, threads, on_progress))


def analyze(
    image: ImageLike,
    *,
    grey: bool | None = None,
    crop: str | None = None,
    max_size: int | None = None,
    bank: BankLike | None = None,
    second_bank: BankLike | None = None,
    layers: int | None = None,
    window: int | None = None,
    stride: int | None = None,
    scales: int | None = None,
    scaling: float | None = None,
    fixation: str | tuple[float, float] | None = None,
    fovea: float | None = None,
    statistic: Literal["covariance", "variance"] | None = None,
    log_intensity: bool | None = None,
    simd: str | None = None,
    threads: int = 0,
    on_progress: OnProgress = None,
) -> Map:
    """Measure an image's covariance map.

    grey: Use the luma of a colour image. Default: false.
    crop: Read only the rectangle WxH+X+Y. Default: all.
    max_size: Scale down until no side is longer. Default: off.
    bank: The first layer's bank: a file, or 4, 7, 10 or 12. Default: 4; 7 with scaling; 10 for variance.
    second_bank: The second layer's bank, likewise. Default: one learned on maps.
    layers: With 2, take the map of the map. Default: 1.
    window: Side of each window, in pixels. Default: 16.
    stride: Distance between windows, at most their side. Default: a quarter of the window, down to a power of two.
    scales: Sizes of the image to measure, each half the last. Default: 1 up to a window of 24, and one more for each doubling; 4 with scaling.
    scaling: Foveated windows, each this many times as long as its distance from the fixation (try 0.5). Default: off.
    fixation: The point of gaze, in pixels from the top left. Default: the centre.
    fovea: Keep the original within this many pixels of the fixation. Default: 1/20 of the shorter side.
    statistic: Whole matrices, or only their diagonals. Default: covariance.
    log_intensity: Measure the logarithm of the image. Default: as the bank was learned.
    threads: Threads to use, or 0 for one on each core. Default: 0.
    simd: Instruction set, for equal bits on unlike machines. Default: best.
    on_progress: Called about twenty times a second.
    """
    options = pack_options({
        "grey": ("switch", grey),
        "crop": ("rectangle", crop),
        "max_size": ("integer", max_size),
        "bank": ("bank", bank),
        "second_bank": ("bank", second_bank),
        "layers": ("integer", layers),
        "window": ("integer", window),
        "stride": ("integer", stride),
        "scales": ("integer", scales),
        "scaling": ("number", scaling),
        "fixation": ("point", fixation),
        "fovea": ("number", fovea),
        "statistic": ("choice", statistic),
        "log_intensity": ("switch", log_intensity),
        "simd": ("text", simd),
    })
    return map_of(run("analyze", [pack(image)], options, threads, on_progress))


def edit(
    map: Map | Source,
    *,
    threshold: float | None = None,
    adaptive: float | None = None,
    power: float | None = None,
    rank: int | None = None,
    quantize: float | None = None,
    simd: str | None = None,
    threads: int = 0,
    on_progress: OnProgress = None,
) -> Map:
    """Change the eigenvalues of a map.

    threshold: Zero the eigenvalues below this (try 3e-4). Default: off.
    adaptive: Zero those below this share of all but the first (try 0.3). Default: off.
    power: Raise their ratios to the first to this power (try 0.7). Default: off.
    rank: Keep only this many in each window. Default: off.
    quantize: Keep only a coarse map, rounded to this step (try 0.05). Default: off.
    threads: Threads to use, or 0 for one on each core. Default: 0.
    simd: Instruction set, for equal bits on unlike machines. Default: best.
    on_progress: Called about twenty times a second.
    """
    options = pack_options({
        "threshold": ("number", threshold),
        "adaptive": ("number", adaptive),
        "power": ("number", power),
        "rank": ("integer", rank),
        "quantize": ("number", quantize),
        "simd": ("text", simd),
    })
    return map_of(run("edit", [pack(map)], options, threads, on_progress))


def synthesize(
    target: Map | ImageLike,
    *,
    grey: bool | None = None,
    crop: str | None = None,
    max_size: int | None = None,
    bank: BankLike | None = None,
    second_bank: BankLike | None = None,
    layers: int | None = None,
    window: int | None = None,
    stride: int | None = None,
    scales: int | None = None,
    scaling: float | None = None,
    fixation: str | tuple[float, float] | None = None,
    fovea: float | None = None,
    statistic: Literal["covariance", "variance"] | None = None,
    log_intensity: bool | None = None,
    threshold: float | None = None,
    adaptive: float | None = None,
    power: float | None = None,
    rank: int | None = None,
    quantize: float | None = None,
    method: Literal["auto", "lbfgs", "paper"] | None = None,
    steps: int | None = None,
    seed: int | None = None,
    tolerance: float | None = None,
    start: ImageLike | None = None,
    mask: ImageLike | None = None,
    depth: Literal[8, 16, "float"] | None = None,
    format: Literal["png", "tif", "npy"] | None = None,
    simd: str | None = None,
    threads: int = 0,
    on_progress: OnProgress = None,
) -> ImageResult[SynthesisReport]:
    """Synthesize an image from a map alone.

    grey: Use the luma of a colour image. Default: false.
    crop: Read only the rectangle WxH+X+Y. Default: all.
    max_size: Scale down until no side is longer. Default: off.
    bank: The first layer's bank: a file, or 4, 7, 10 or 12. Default: 4; 7 with scaling; 10 for variance.
    second_bank: The second layer's bank, likewise. Default: one learned on maps.
    layers: With 2, take the map of the map. Default: 1.
    window: Side of each window, in pixels. Default: 16.
    stride: Distance between windows, at most their side. Default: a quarter of the window, down to a power of two.
    scales: Sizes of the image to measure, each half the last. Default: 1 up to a window of 24, and one more for each doubling; 4 with scaling.
    scaling: Foveated windows, each this many times as long as its distance from the fixation (try 0.5). Default: off.
    fixation: The point of gaze, in pixels from the top left. Default: the centre.
    fovea: Keep the original within this many pixels of the fixation. Default: 1/20 of the shorter side.
    statistic: Whole matrices, or only their diagonals. Default: covariance.
    log_intensity: Measure the logarithm of the image. Default: as the bank was learned.
    threshold: Zero the eigenvalues below this (try 3e-4). Default: off.
    adaptive: Zero those below this share of all but the first (try 0.3). Default: off.
    power: Raise their ratios to the first to this power (try 0.7). Default: off.
    rank: Keep only this many in each window. Default: off.
    quantize: Keep only a coarse map, rounded to this step (try 0.05). Default: off.
    method: Best result, quickest to a tolerance, or the paper's own. Default: auto.
    steps: Most evaluations of the objective. Default: by method.
    seed: Seed of the starting noise. Default: 0.
    tolerance: Map mismatch to stop at. Default: by method.
    start: Start from this image. Default: noise.
    mask: Hold the start's pixels where this is white. Default: off.
    depth: Bits in each sample of the output. Default: the source's.
    format: The kind of file that the result is for. Default: one that holds it.
    threads: Threads to use, or 0 for one on each core. Default: 0.
    simd: Instruction set, for equal bits on unlike machines. Default: best.
    on_progress: Called about twenty times a second.
    """
    options = pack_options({
        "grey": ("switch", grey),
        "crop": ("rectangle", crop),
        "max_size": ("integer", max_size),
        "bank": ("bank", bank),
        "second_bank": ("bank", second_bank),
        "layers": ("integer", layers),
        "window": ("integer", window),
        "stride": ("integer", stride),
        "scales": ("integer", scales),
        "scaling": ("number", scaling),
        "fixation": ("point", fixation),
        "fovea": ("number", fovea),
        "statistic": ("choice", statistic),
        "log_intensity": ("switch", log_intensity),
        "threshold": ("number", threshold),
        "adaptive": ("number", adaptive),
        "power": ("number", power),
        "rank": ("integer", rank),
        "quantize": ("number", quantize),
        "method": ("choice", method),
        "steps": ("integer", steps),
        "seed": ("integer", seed),
        "tolerance": ("number", tolerance),
        "start": ("image", start),
        "mask": ("image", mask),
        "depth": ("choice", depth),
        "format": ("choice", format),
        "simd": ("text", simd),
    })
    return image_of(run("synthesize", [pack(target)], options, threads, on_progress))


def denoise(
    image: ImageLike,
    *,
    grey: bool | None = None,
    crop: str | None = None,
    max_size: int | None = None,
    sigma: float | None = None,
    strength: float | None = None,
    depth: Literal[8, 16, "float"] | None = None,
    format: Literal["png", "tif", "npy"] | None = None,
    simd: str | None = None,
    threads: int = 0,
    on_progress: OnProgress = None,
) -> ImageResult[DenoiseReport]:
    """Remove the noise from an image.

    grey: Use the luma of a colour image. Default: false.
    crop: Read only the rectangle WxH+X+Y. Default: all.
    max_size: Scale down until no side is longer. Default: off.
    sigma: Take the noise as white, with this standard deviation in 8-bit levels. Default: measured.
    strength: Remove this many times the noise. Default: 1.
    depth: Bits in each sample of the output. Default: the source's.
    format: The kind of file that the result is for. Default: one that holds it.
    threads: Threads to use, or 0 for one on each core. Default: 0.
    simd: Instruction set, for equal bits on unlike machines. Default: best.
    on_progress: Called about twenty times a second.
    """
    options = pack_options({
        "grey": ("switch", grey),
        "crop": ("rectangle", crop),
        "max_size": ("integer", max_size),
        "sigma": ("number", sigma),
        "strength": ("number", strength),
        "depth": ("choice", depth),
        "format": ("choice", format),
        "simd": ("text", simd),
    })
    return image_of(run("denoise", [pack(image)], options, threads, on_progress))


def restore(
    jpeg: Source,
    *,
    grey: bool | None = None,
    crop: str | None = None,
    max_size: int | None = None,
    depth: Literal[8, 16, "float"] | None = None,
    format: Literal["png", "tif", "npy"] | None = None,
    simd: str | None = None,
    threads: int = 0,
    on_progress: OnProgress = None,
) -> ImageResult[JobReport]:
    """Decode a JPEG file with the low-dimensional prior.

    grey: Use the luma of a colour image. Default: false.
    crop: Read only the rectangle WxH+X+Y. Default: all.
    max_size: Scale down until no side is longer. Default: off.
    depth: Bits in each sample of the output. Default: the source's.
    format: The kind of file that the result is for. Default: one that holds it.
    threads: Threads to use, or 0 for one on each core. Default: 0.
    simd: Instruction set, for equal bits on unlike machines. Default: best.
    on_progress: Called about twenty times a second.
    """
    options = pack_options({
        "grey": ("switch", grey),
        "crop": ("rectangle", crop),
        "max_size": ("integer", max_size),
        "depth": ("choice", depth),
        "format": ("choice", format),
        "simd": ("text", simd),
    })
    return image_of(run("restore", [pack(jpeg)], options, threads, on_progress))


def texture(
    image: ImageLike,
    *,
    grey: bool | None = None,
    crop: str | None = None,
    max_size: int | None = None,
    bank: BankLike | None = None,
    second_bank: BankLike | None = None,
    layers: int | None = None,
    steps: int | None = None,
    seed: int | None = None,
    size: str | int | tuple[int, int] | None = None,
    scales: int | None = None,
    mix_with: ImageLike | None = None,
    mix: float | None = None,
    depth: Literal[8, 16, "float"] | None = None,
    format: Literal["png", "tif", "npy"] | None = None,
    simd: str | None = None,
    threads: int = 0,
    on_progress: OnProgress = None,
) -> ImageResult[TextureReport]:
    """Make a new sample of a texture, which tiles without a seam.

    grey: Use the luma of a colour image. Default: false.
    crop: Read only the rectangle WxH+X+Y. Default: all.
    max_size: Scale down until no side is longer. Default: off.
    bank: The first layer's bank: a file, or 4, 7, 10 or 12. Default: its own.
    second_bank: The second layer's bank, likewise. Default: one learned on maps.
    layers: With 1, leave out the map of the map. Default: 2.
    steps: Most evaluations of the objective. Default: by size.
    seed: Seed of the starting noise. Default: 0.
    size: Width and height of the sample, as WxH. Default: the source's.
    scales: Sizes to measure the source at, each half the last. Default: as many as fit.
    mix_with: A second texture, to go towards. Default: off.
    mix: How far to go towards the second texture. Default: 0.5 if there is one.
    depth: Bits in each sample of the output. Default: the source's.
    format: The kind of file that the result is for. Default: one that holds it.
    threads: Threads to use, or 0 for one on each core. Default: 0.
    simd: Instruction set, for equal bits on unlike machines. Default: best.
    on_progress: Called about twenty times a second.
    """
    options = pack_options({
        "grey": ("switch", grey),
        "crop": ("rectangle", crop),
        "max_size": ("integer", max_size),
        "bank": ("bank", bank),
        "second_bank": ("bank", second_bank),
        "layers": ("integer", layers),
        "steps": ("integer", steps),
        "seed": ("integer", seed),
        "size": ("size", size),
        "scales": ("integer", scales),
        "mix_with": ("image", mix_with),
        "mix": ("number", mix),
        "depth": ("choice", depth),
        "format": ("choice", format),
        "simd": ("text", simd),
    })
    return image_of(run("texture", [pack(image)], options, threads, on_progress))
