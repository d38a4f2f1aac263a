"""Running the contestants, and printing tables."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
LOWDIM = ROOT / "build/native/bin/lowdim"
BANK = ROOT / "assets/banks/bank4.npz"
THREADS = 2
_work = tempfile.TemporaryDirectory()
WORK = Path(_work.name)


def data(pattern):
    """Files under LOWDIM_TEST_DATA, or without it the shipped photographs."""
    if "LOWDIM_TEST_DATA" in os.environ:
        return sorted(Path(os.environ["LOWDIM_TEST_DATA"]).glob(pattern))
    return sorted((ROOT / "assets/photos").glob("*.png"))


def flags(options):
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]


def report_of(command, **how):
    result = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True, **how)
    return json.loads(result.stdout)


def native(command, files, output="out.npy", **options):
    options = {"threads": THREADS, **options}
    return report_of([LOWDIM, command, *files, *flags(options), "-o", WORK / output, "--json"])


def baseline(job, files, **options):
    script = ROOT / "tests/reference/baseline.py"
    clean = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS")}
    return report_of([sys.executable, script, job, *files, *flags(options)], env=clean)


def javascript_job(command, files, **options):
    job = {"synth": "synthesize"}.get(command, command)
    return {"job": job, "files": list(map(str, files)), "options": options}


def browser(command, files, engine="threaded", repeats=1, **options):
    """The fastest of some runs in one page."""
    threads = THREADS if engine == "threaded" else 1
    job = {**javascript_job(command, files, threads=threads, **options), "engine": engine}
    script = ROOT / "tests/bench/browser.mjs"
    reports = report_of(["node", script], input=json.dumps([job] * repeats).encode())
    return min(reports, key=lambda report: report["seconds"])


def saved(name, image):
    image.save(WORK / name)
    return WORK / name


def grey_square(side):
    image = Image.open(ROOT / "assets/photos/astronaut.png").convert("L")
    return saved(f"{side}.png", image.resize((side, side), Image.LANCZOS))


def photograph(width, height, noise=0):
    """A colour image of any size with the detail of a photograph, by repeating one."""
    pixels = np.asarray(Image.open(ROOT / "assets/photos/coffee.png"))
    pixels = np.pad(pixels, ((0, height), (0, width), (0, 0)), "symmetric")[:height, :width]
    noisy = pixels + noise * np.random.default_rng(0).standard_normal(pixels.shape, np.float32)
    return Image.fromarray(noisy.round().clip(0, 255).astype(np.uint8))


def psnr(image, original):
    return -10 * np.log10(np.mean((image.clip(0, 1) - original) ** 2))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*headings):
    print()
    row(*headings)
    print("|" + "---|" * len(headings))
