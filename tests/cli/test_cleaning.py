"""denoise, restore and edit --quantize."""

import numpy as np
from PIL import Image

from support import ProgramTest, photo


def error(path, original):
    return np.sqrt(np.mean((np.asarray(Image.open(path)) / 255 - original) ** 2))


def psnr(image, original):
    return -10 * np.log10(np.mean((image - original) ** 2))


def white(image, sigma):
    return image + np.random.default_rng(0).normal(0, 1, image.shape) * sigma / 255


def blurred(image, times):
    for axis in (0, 1) * times:
        image = (np.roll(image, 1, axis) + 2 * image + np.roll(image, -1, axis)) / 4
    return image


class Noise(ProgramTest):
    def denoise(self, noisy, *options):
        """The result and the report, of an array as an 8-bit file or of a file's name."""
        name = noisy if isinstance(noisy, str) else self.save("x.png", noisy.clip(0, 1))
        report = self.lowdim("denoise", name, *options, "-o", "y.npy")
        return self.load("y.npy").astype(float), report

    def test_a_camera_s_blotches_are_found_and_removed(self):
        clean = blurred(photo("chelsea", 256, 256, grey=False) // 0.25 / 4 + 0.12, 2)
        noise = white(np.zeros((256, 256, 4)), 1)
        noisy = clean + 12 * blurred(noise[..., :1], 1) + 30 * blurred(noise[..., 1:], 4)
        image, report = self.denoise(noisy)
        self.assertEqual(report["noise"], "correlated")
        self.assertGreater(psnr(image, clean), psnr(noisy, clean) + 3)

    def test_grey_in_an_rgb_file_is_cleaned_as_grey(self):
        noisy = white(photo("camera", 96, 96), 20)
        grey, _ = self.denoise(noisy)
        colour, _ = self.denoise(np.dstack([noisy] * 3))
        np.testing.assert_array_equal(colour, np.dstack([grey] * 3))

    def test_a_quiet_strip_or_a_caption_does_not_hide_the_noise(self):
        clean = photo("camera", 192, 192)
        noisy = white(clean, 20)
        expected = psnr(self.denoise(noisy)[0][32:], clean[32:])
        lettering = np.kron(np.random.default_rng(1).random((12, 96)) < 0.2, np.ones((2, 2)))
        for strip in (white(np.full((24, 192), 0.1), 2), 0.9 - 0.8 * lettering):
            noisy[:24] = strip
            self.assertGreater(psnr(self.denoise(noisy)[0][32:], clean[32:]), expected - 0.2)

    def test_unequal_channels_and_a_noisy_jpeg_need_no_sigma(self):
        clean = photo("astronaut", 192, 192, grey=False)
        unequal = self.save("unequal.png", white(clean, np.array([8, 4, 24])).clip(0, 1))
        jpeg = self.save("x.jpg", white(clean, 15).clip(0, 1))
        for name, margin in ((unequal, 1.5), (jpeg, -0.3)):
            measured, given = (self.denoise(name, *more)[0] for more in ([], ["--sigma", 15]))
            self.assertGreater(psnr(measured, clean), psnr(given, clean) + margin)

    def test_photon_counts_keep_their_level(self):
        random = np.random.default_rng(0)
        spots = blurred((random.random((160, 160)) < 0.001).astype(float), 24)
        clean = 0.2 + 10 * spots / spots.max()
        counts = random.poisson(clean)
        Image.fromarray(counts.astype(np.uint16)).save(self.folder / "x.png")
        image = 65535 * self.denoise("x.png")[0]
        self.assertGreater(psnr(image, clean), psnr(blurred(counts, 4), clean))
        dark = clean < 0.25
        self.assertAlmostEqual(image[dark].mean() / clean[dark].mean(), 1, delta=0.06)
        self.assertIn("so few levels", self.call("denoise", "x.png", "-o", "y.png").stderr)

    def test_texture_is_not_taken_for_noise(self):
        for name in ("grass", "gravel", "brick"):
            clean = photo(name, 256, 256)
            self.assertGreater(psnr(self.denoise(clean)[0] + 1e-6, clean), 40, name)

    def test_the_report_says_when_there_is_nothing_to_remove(self):
        clean = np.rint(255 * photo("chelsea", 256, 256, grey=False)) / 255
        image, report = self.denoise(clean)
        self.assertEqual((report["noise"], report["steps"]), ("none", 0))
        self.assertIn("no noise", self.call("denoise", "x.png", "-o", "z.png").stderr)
        np.testing.assert_allclose(image, clean, atol=1e-6)

    def test_strength_removes_less_or_more(self):
        noisy = white(photo("camera", 96, 96), 15).clip(0, 1)
        changes = [(self.denoise(noisy, "--strength", s)[0] - noisy).std() for s in (0, 0.5, 1, 2)]
        self.assertLess(changes[0], 0.5 / 255)
        self.assertGreater(np.diff(changes).min(), 1 / 255)
        self.refuses(2, ["strength", "'9'"], "denoise", "x.png", "--strength", 9, "-o", "y.png")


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

    def test_restore_sees_through_a_second_saving(self):
        for grey in (True, False):
            original = photo("astronaut", 160, 160, grey=grey)
            self.picture(self.save("x.png", original)).save(self.folder / "once.jpg", quality=30)
            self.picture("once.jpg").save(self.folder / "twice.jpg", quality=92)
            gains = []
            for name in ("once.jpg", "twice.jpg"):
                self.lowdim("restore", name, "-o", "y.png")
                errors = [error(self.folder / file, original) for file in (name, "y.png")]
                gains.append(np.log(errors[0] / errors[1]))
            self.assertGreater(gains[1], 0.75 * gains[0])

    def test_restore_gives_chroma_the_luma_s_edges_and_keeps_pure_colours(self):
        y, x = np.indices((96, 96))
        rings = (np.hypot(y - 41, x - 50) // 13).astype(int)
        original = np.array([[1.0, 0, 0], [1, 1, 1], [0, 0, 1], [1, 1, 0]])[rings % 4]
        self.picture(self.save("x.png", original)).save(self.folder / "x.jpg", quality=50)
        self.lowdim("restore", "x.jpg", "-o", "y.png")
        before, after = (error(self.folder / file, original) for file in ("x.jpg", "y.png"))
        self.assertLess(after, 0.6 * before)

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
