"""Awkward and large inputs through the command line, with their cost beside their work."""

import subprocess
import time

import numpy as np
from harness import LOWDIM, WORK, flags, photograph, report_of, row, saved, table


def measure(command, files, output, **options):
    """By GNU time, since a child of this process would start with its memory."""
    timed = ["/usr/bin/time", "--format=%M", "--output", WORK / "peak", LOWDIM, command, *files]
    began = time.perf_counter()
    report = report_of(
        [*timed, *flags(options), "-o", WORK / output, "--json"], stderr=subprocess.DEVNULL
    )
    wall = time.perf_counter() - began
    return {**report, "wall": wall, "megabytes": int((WORK / "peak").read_text()) / 1000}


def step_operations(pixels, channels=1, bank=4, window=16, stride=4, statistic="covariance"):
    """Of an L-BFGS step, counting a multiply-add as two, with no padding or overlap."""
    order = channels * bank
    entries = order if statistic == "variance" else order * (order + 1) / 2
    transforms = 2 * channels * (1 + bank) * 35 + 2 * order * 4
    pooling = entries * (4 * (window / stride) * (1 + 1 / stride) + 5)
    distance = (6 * order if statistic == "variance" else 4.5 * order**3) / stride**2
    return pixels * (transforms + pooling + distance + 66 * channels)


def steps():
    table("An L-BFGS step", "ms", "GFLOP/s", "Cost for its work, beside the first")
    results = []
    for width, height, channels, options in [
        (512, 512, 1, {}),
        (97, 61, 1, {}),
        (509, 383, 1, {}),
        (2003, 101, 1, {}),
        (1619, 1619, 1, {}),
        (509, 383, 3, {}),
        (509, 383, 1, {"bank": 12}),
        (509, 383, 1, {"window": 8, "stride": 1}),
        (509, 383, 1, {"window": 64}),
        (509, 383, 1, {"window": 64, "stride": 16}),
        (509, 383, 1, {"window": 13, "stride": 5}),
        (509, 383, 1, {"bank": 10, "statistic": "variance"}),
    ]:
        image = saved("x.png", photograph(width, height).convert("L" if channels == 1 else "RGB"))
        operations = step_operations(width * height, channels, **options)
        count = int(np.clip(4e10 / operations, 100, 300))
        short, long = (
            min(
                measure("synth", [image], "x.npy", method="lbfgs", tolerance=0, steps=n, **options)[
                    "seconds"
                ]
                for _ in range(2)
            )
            for n in (6, 6 + count)
        )
        seconds = (long - short) / count
        results.append(operations / seconds)
        name = " ".join([f"{width}×{height}", *["colour"] * (channels == 3), *flags(options)])
        row(
            name,
            f"{1e3 * seconds:.2f}",
            round(results[-1] / 1e9),
            f"{results[0] / results[-1]:.1f}",
        )


def jobs():
    table("Job", "Megapixels", "Seconds", "Of which files", "Seconds a megapixel", "Bytes a pixel")

    def add(name, pixels, *arguments, **options):
        report = measure(*arguments, **options)
        wall, outside = report["wall"], report["wall"] - report.get("seconds", 0)
        cells = [pixels / 1e6, wall, outside, 1e6 * wall / pixels]
        row(name, *(f"{cell:.2f}" for cell in cells), round(1e6 * report["megabytes"] / pixels))

    for width, height in [(1265, 949), (4000, 3000)]:
        pixels = width * height
        jpeg, noisy = WORK / "x.jpg", WORK / "noisy.jpg"
        photograph(width, height).save(jpeg, quality=60)
        photograph(width, height, noise=15).save(noisy, quality=98, subsampling=0)
        add("convert, JPEG to PNG", pixels, "convert", [jpeg], "x.png")
        add("analyze, colour", pixels, "analyze", [jpeg], "x.npz")
        add("edit, colour", pixels, "edit", [WORK / "x.npz"], "y.npz", rank=3)
        add("synth, grey, 50 steps", pixels, "synth", [jpeg], "x.png", grey=True, steps=50)
        add("denoise, colour", pixels, "denoise", [noisy], "x.png")
        add("restore, colour", pixels, "restore", [jpeg], "x.png")
    for side in (256, 810):
        source = saved("x.png", photograph(256, 256).convert("L"))
        add("texture, grey", side**2, "texture", [source], "y.png", size=side)
    for count in (50, 500):
        folder = WORK / f"folder{count}"
        folder.mkdir()
        whole = photograph(2000, 1500)
        for i in range(count):
            whole.crop((3 * i, 2 * i, 3 * i + 320, 2 * i + 240)).save(folder / f"{i}.jpg")
        pixels = count * 320 * 240
        add(f"train, {count} files", pixels, "train", [folder], "x.npz")
        add(f"analyze, {count} files", pixels, "analyze", [folder], f"maps{count}", grey=True)


def sizes():
    steps()
    jobs()
