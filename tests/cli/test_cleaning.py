"""denoise, restore and edit --quantize."""

import numpy as np
from PIL import Image

from support import ProgramTest, photo


def error(path, original):
    return np.sqrt(np.mean((np.asarray(Image.open(path)) / 255 - original) ** 2))


class Cleaning(ProgramTest):
    def test_denoise_in_colour(self):
        clean = photo("chelsea", 96, 120, grey=False)
        noise = np.random.default_rng(0).normal(0, 20 / 255, clean.shape)
        report = self.lowdim(
            "denoise", self.save("x.png", (clean + noise).clip(0, 1)), "-o", "y.png"
        )
        self.assertEqual((report["stop_reason"], report["sigma_estimated"]), ("finished", True))
        self.assertAlmostEqual(report["sigma"], 20, delta=2)
        self.assertLess(error(self.folder / "y.png", clean), 0.45 * 20 / 255)

    def test_a_clean_photograph_is_left_alone(self):
        clean = photo("astronaut", 200, 200)
        self.lowdim("denoise", self.save("x.png", clean), "-o", "y.png")
        self.assertLess(error(self.folder / "y.png", clean), 1 / 255)

    def test_denoise_refuses_a_file_that_cannot_hold_the_result(self):
        self.refuses(
            1, [".npy"], "denoise", self.save("x.npy", 255 * photo("camera", 30, 30)), "-o", "y.png"
        )
        self.refuses(2, ["sigma", "'-1'"], "denoise", "x.npy", "--sigma", -1, "-o", "y.npy")

    def test_restore_every_sampling(self):
        original = photo("astronaut", 75, 101, grey=False)
        image = Image.fromarray(np.rint(255 * original).astype(np.uint8))
        for subsampling, progressive in [(0, False), (1, True), (2, False), (2, True)]:
            with self.subTest(subsampling=subsampling, progressive=progressive):
                path = self.folder / "x.jpg"
                image.save(path, quality=30, subsampling=subsampling, progressive=progressive)
                self.lowdim("restore", "x.jpg", "-o", "y.png")
                self.assertLess(error(self.folder / "y.png", original), 0.9 * error(path, original))

    def test_restore_points_other_files_to_denoise(self):
        name = self.save("x.png", photo("camera", 30, 30))
        self.refuses(1, ["x.png", "not a JPEG", "denoise"], "restore", name, "-o", "y.png")

    def test_quantize_reports_its_size(self):
        self.lowdim("analyze", self.save("x.png", photo("camera", 64, 80)), "-o", "map.npz")
        fine, coarse = (
            self.lowdim("edit", "map.npz", "--quantize", q, "-o", "q.npz") for q in (0.001, 0.1)
        )
        self.assertLess(coarse["compressed_bytes"], fine["compressed_bytes"] / 3)
        self.assertAlmostEqual(coarse["bits_per_pixel"], 8 * coarse["compressed_bytes"] / (64 * 80))
