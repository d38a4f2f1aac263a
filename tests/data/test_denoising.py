"""Denoising real camera noise, and photographs that have none. ./dev bench measures many."""

import numpy as np
from PIL import Image

from support import DATA, ProgramTest, needs_data


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB")) / 255


def psnr(image, original):
    return -10 * np.log10(np.mean((image - original) ** 2) + 1e-12)


@needs_data
class Denoising(ProgramTest):
    def denoised(self, path):
        self.lowdim("denoise", path, "-o", "out.png")
        return pixels(self.folder / "out.png")

    def test_camera_noise_is_removed(self):
        for pattern, least in (("*_real.png", 4.0), ("*_10_real.JPG", 2.3)):
            gains = []
            for path in sorted((DATA / "camera-noise").glob(pattern)):
                clean = pixels(path.with_name(path.name.replace("_real", "_mean")))
                gains.append(psnr(self.denoised(path), clean) - psnr(pixels(path), clean))
            self.assertGreater(np.mean(gains), least)
            self.assertGreater(min(gains), 1)

    def test_fine_texture_is_left_alone(self):
        for name in ("photos/gb82_sand.png", "photos/gb82_grass.png", "kodak/kodim01.png"):
            self.assertGreater(psnr(self.denoised(DATA / name), pixels(DATA / name)), 42, name)
