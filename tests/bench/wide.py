"""How well wide and foveated windows keep a photograph's spectrum, judged in NumPy."""

import numpy as np
from harness import WORK, native, row, saved, table
from PIL import Image, ImageOps
from quality import photographs
from reference import stimuli


def spread(shares, digits):
    return f"{np.min(shares):.{digits}f} to {np.max(shares):.{digits}f}"


def windows():
    table("Windows", "Power in an octave", "Mean", "Contrast", "Grid, at most")
    paths = photographs()
    squares = [ImageOps.fit(Image.open(p).convert("L"), (256, 256), Image.LANCZOS) for p in paths]
    for options, stride in [
        ({"window": 32}, 8),
        ({"window": 64}, 16),
        ({"window": 128}, 32),
        ({"window": 256}, 64),
        ({"window": 64, "scales": 1}, 16),
        ({"scaling": 0.5}, None),
    ]:
        powers, means, contrasts, grids = [], [], [], []
        for square in squares:
            native("synth", [saved("x.png", square)], **options)
            made, given = np.load(WORK / "out.npy").astype(float), np.asarray(square) / 255
            powers.append(stimuli.octave_power(made) / stimuli.octave_power(given))
            means.append(made.mean() / given.mean())
            contrasts.append(made.std() / given.std())
            if stride:
                ours, theirs = (stimuli.grid_strength(image, stride) for image in (made, given))
                grids.append(ours / theirs)
        name = " ".join(f"--{option} {value}" for option, value in options.items())
        row(f"`{name}`", spread(powers, 2), spread(means, 3), spread(contrasts, 3),
            f"{max(grids):.2f}" if grids else "")
