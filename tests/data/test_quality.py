"""What the docs promise of results, on a few real images. ./dev bench measures many."""

import numpy as np
from PIL import Image

from reference import oracle
from support import DATA, ProgramTest, builtin_filters, needs_data


def pixels(path, mode, box=None):
    return np.asarray(Image.open(path).convert(mode).crop(box)) / 255


def psnr(image, original):
    return -10 * np.log10(np.mean((image - original) ** 2))


@needs_data
class Quality(ProgramTest):
    def synthesize(self, image, window, stride):
        self.save("x.png", image)
        self.lowdim("synth", "x.png", "--window", window, "--stride", stride, "-o", "out.npy")
        return self.load("out.npy").astype(float)

    def test_an_overcomplete_map_gives_the_image_back(self):
        image = pixels(DATA / "kodak/kodim05.png", "L", (300, 200, 428, 328))
        self.assertLess(np.abs(self.synthesize(image, 8, 2) - image).max(), 0.5 / 255)
        image = pixels(DATA / "kodak/kodim04.png", "RGB", (200, 250, 264, 314))
        self.assertLess(oracle.relative_error(self.synthesize(image, 8, 2), image), 0.01)

    def test_coarser_maps_are_matched(self):
        for mode, window in [("L", 16), ("L", 24), ("RGB", 16)]:
            image = pixels(DATA / "kodak/kodim11.png", mode, (300, 200, 396, 296))
            maps = [
                oracle.covariance_map(x, builtin_filters(4), window, 4)
                for x in (self.synthesize(image, window, 4), image)
            ]
            self.assertLess(oracle.map_mismatch(*maps), 0.002)

    def test_fine_stripes_get_their_sign(self):
        for mode in ("L", "RGB"):
            image = pixels(DATA / "kodak/kodim01.png", mode, (360, 40, 488, 168))
            self.assertLess(oracle.relative_error(self.synthesize(image, 8, 2), image), 0.002)

    def test_denoising_is_ahead_of_bm3d(self):
        clean = pixels(DATA / "set12/05.png", "L")
        published_bm3d = 29.25
        self.save("x.npy", clean + np.random.default_rng(0).normal(0, 25 / 255, clean.shape))
        self.lowdim("denoise", "x.npy", "--sigma", 25, "-o", "given.npy")
        report = self.lowdim("denoise", "x.npy", "-o", "estimated.npy")
        self.assertGreater(psnr(self.load("given.npy"), clean), published_bm3d)
        self.assertGreater(psnr(self.load("estimated.npy"), clean), published_bm3d)
        self.assertAlmostEqual(report["sigma"], 25, delta=2)

    def test_every_kind_of_jpeg_is_restored_to_nearly_its_usual_decoding(self):
        for name in [
            "exif/Landscape_6.jpg",
            "exif/Portrait_7.jpg",
            "jpeg/flower_small.cmyk.jpg",
            "jpeg/flower_small.q85_420_non_interleaved.jpg",
        ]:
            with self.subTest(name):
                path = DATA / "formats" / name
                self.lowdim("convert", path, "-o", "usual.npy")
                self.lowdim("restore", path, "-o", "restored.npy")
                self.assertGreater(psnr(self.load("restored.npy"), self.load("usual.npy")), 33)
