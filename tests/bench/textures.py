"""How like its source a texture is, by the banks that made it."""

import numpy as np
from harness import BANK, ROOT, WORK, baseline, data, native, row, saved, table
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

SEEDS = 2


def sources():
    names = {"reptil_skin", "nuts", "metal", "text", "brick", "grass", "gravel"}
    paths = {*data("classic/*.pgm"), *(ROOT / "assets/photos").glob("*.png")}
    return [
        saved(f"{path.stem}.png", Image.open(path).crop((0, 0, 256, 256)))
        for path in sorted(paths)
        if path.stem in names
    ]


def nearest(image, other):
    """RMS distance from 8 × 8 patches of one image to the nearest of the other's."""
    own, theirs = (sliding_window_view(x, (8, 8)).reshape(-1, 64) for x in (image, other))
    own = own[np.random.default_rng(0).choice(len(own), 500, replace=False)]
    squares = ((theirs**2).sum(1) - 2 * own @ theirs.T).min(1) + (own**2).sum(1)
    return np.sqrt(squares.mean() / 64)


def patch_distance(image, source):
    """Both ways and at three scales, as a share of the source's contrast. Less is more alike."""
    distances = []
    for _ in range(3):
        distances.append((nearest(image, source) + nearest(source, image)) / 2 / source.std())
        image, source = (x.reshape(len(x) // 2, 2, -1, 2).mean((1, 3)) for x in (image, source))
    return np.mean(distances)


def learned(name, **options):
    native("train", [], name, **options)
    return WORK / name


def texture():
    images = sources()
    step = baseline("step", [images[0], BANK])["milliseconds_per_step"] / 1000
    table("First bank", "Second bank", "Patch distance", "Seconds", "In PyTorch steps")
    usual = "9 of 5×5"
    for first, second, options in [
        (usual, "4 of 3×3, learned on maps", {}),
        (usual, "4 of 3×3, learned on pixels", {"second_bank": learned("a.npz", kernel=3)}),
        (usual, "4 of 20×20, learned on maps", {"second_bank": learned("b.npz", layers=2)}),
        (usual, "4 of 20×20, learned on pixels", {"second_bank": 4}),
        ("7 of 20×20", "4 of 20×20, learned on pixels", {"bank": 7, "second_bank": 4}),
        (usual, "none", {"layers": 1}),
    ]:
        distances, seconds = np.zeros((SEEDS, len(images))), []
        for seed, index in np.ndindex(distances.shape):
            seconds.append(native("texture", [images[index]], seed=seed, **options)["seconds"])
            source = np.asarray(Image.open(images[index]), np.float32) / 255
            distances[seed, index] = patch_distance(np.load(WORK / "out.npy"), source)
        means, time = distances.mean(1), np.median(seconds)
        spread = f"{means.mean():.3f} ± {means.std(ddof=1):.3f}"
        row(first, second, spread, f"{time:.2f}", round(time / step))
