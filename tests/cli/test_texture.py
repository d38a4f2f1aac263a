"""lowdim texture, and maps and banks of two layers."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from reference import oracle
from support import ROOT, ProgramTest, builtin_filters, photo


def patches(image, side):
    return sliding_window_view(image, (side, side)).reshape(-1, side * side)


def nearest(image, source, side):
    """The RMS distance of some of an image's patches from the nearest of the source's."""
    own, theirs = patches(image, side)[::37], patches(source, side)
    squares = (own**2).sum(1)[:, None] - 2 * own @ theirs.T + (theirs**2).sum(1)
    return np.sqrt(np.maximum(squares.min(1), 0)) / side / source.std()


class Textures(ProgramTest):
    def grow(self, source, *options):
        self.lowdim("texture", self.save("in.npy", source), *options, "-o", "out.npy")
        return self.load("out.npy").astype(float)

    def test_two_layers_give_patches_like_the_source_and_copy_none(self):
        source = photo("brick", 128, 128)
        one, two = (self.grow(source, "--layers", layers) for layers in (1, 2))
        self.assertLess(nearest(two, source, 8).mean(), 0.75 * nearest(one, source, 8).mean())
        self.assertGreater(nearest(two, source, 24).min(), 0.1)
        levels = [0.05, 0.25, 0.5, 0.75, 0.95]
        np.testing.assert_allclose(np.quantile(two, levels), np.quantile(source, levels), atol=0.02)

    def test_any_size_tiles_without_a_seam(self):
        source = photo("gravel", 128, 128)
        for width, height in ((131, 77), (64, 203), (9, 8)):
            with self.subTest(width=width):
                image = self.grow(source, "--size", f"{width}x{height}")
                self.assertEqual(image.shape, (height, width))
                for axis in (0, 1):
                    jumps = (np.roll(image, 1, axis) - image).std(1 - axis)
                    self.assertLess(jumps[0], 1.15 * jumps[1:].max())

    def test_the_border_of_a_tiny_sample_is_a_place_like_any_other(self):
        self.save("in.npy", photo("gravel", 64, 64))
        options = ["--size", "9x8", "--seeds", "0-39", "--format", "npy"]
        self.lowdim("texture", "in.npy", *options, "-o", "out")
        samples = np.array([np.load(path) for path in (self.folder / "out").glob("*.npy")])
        for axis in (1, 2):
            jumps = np.sqrt(((np.roll(samples, 1, axis) - samples) ** 2).mean((0, 3 - axis)))
            self.assertLess(jumps[0], 1.25 * jumps[1:].mean())

    def test_seeds_differ_and_make_a_batch(self):
        self.save("grass.png", photo("grass", 64, 64))
        self.lowdim("texture", "grass.png", "--seeds", "0-1", "--format", "npy", "-o", "out")
        first, second = (self.load(f"out/grass-seed00{seed}.npy").ravel() for seed in (0, 1))
        self.assertLess(abs(np.corrcoef(first, second)[0, 1]), 0.2)

    def test_colours_are_kept_and_grey_stays_grey(self):
        source = photo("coffee", 96, 96, grey=False)
        image = self.grow(source)
        np.testing.assert_allclose(image.mean((0, 1)), source.mean((0, 1)), atol=0.01)
        spreads = [np.linalg.eigvalsh(np.cov(x.reshape(-1, 3).T)) ** 0.5 for x in (image, source)]
        np.testing.assert_allclose(*spreads, rtol=0.15)
        grey = self.grow(np.dstack([photo("grass", 48, 48)] * 3))
        self.assertLess(np.ptp(grey, axis=2).max(), 1e-5)

    def test_faint_colour_leaves_the_texture_as_sharp_as_grey(self):
        source = photo("gravel", 96, 96)
        grey = self.grow(source)
        self.assertLess(np.abs(self.grow(np.dstack([source] * 3)).std(2)).max(), 1e-5)
        tints = np.dstack([np.roll(photo("camera", 96, 96), 30 * c, 0) for c in range(3)])
        tinted = self.grow(source[..., None] + 0.1 * (tints - tints.mean(2, keepdims=True)))
        # Edges give the differences between neighbours a high kurtosis, and clouds give 3.
        edges = [np.mean(np.diff(x) ** 4) / np.diff(x).var() ** 2 for x in (grey, tinted.mean(2))]
        self.assertGreater(edges[1], 0.85 * edges[0])

    def test_a_lattice_stays_one_at_any_size(self):
        board = np.kron(np.indices((8, 8)).sum(0) % 2, np.ones((12, 12)))[:90, 5:]
        for size in ("96x96", "130x75"):
            image = self.grow(board, "--size", size)
            power = np.sort(np.abs(np.fft.fft2(image - image.mean())).ravel() ** 2)
            # A checkerboard has 66% of its power in its four lowest frequencies.
            self.assertGreater(power[-4:].sum() / power.sum(), 0.55)

    def test_unevenly_spaced_lines_stay_straight(self):
        random = np.random.default_rng(0)
        planks = np.repeat(random.uniform(0.4, 0.8, 20), random.integers(6, 20, 20))[:128]
        planks[1:][np.diff(planks) != 0] = 0.1
        source = planks[:, None] + 0.3 * photo("gravel", 128, 128)
        images = self.grow(source, "--size", "160x96"), source
        ours, theirs = (np.diff(x, axis=0).mean(1).var() / np.diff(x, axis=0).var() for x in images)
        self.assertGreater(ours, 0.9 * theirs)

    def test_the_mismatch_tells_a_finished_sample_from_an_early_one(self):
        name = self.save("in.png", photo("gravel", 128, 128))
        early, whole = (
            self.lowdim("texture", name, *more, "-o", "out.png") for more in (["--steps", 6], [])
        )
        self.assertLess(whole["mismatch"], 0.25)
        self.assertGreater(early["mismatch"], 2 * whole["mismatch"])

    def test_a_source_comes_back_at_its_own_scale(self):
        for gain, offset in ((4000, -2000), (1e-3, 0)):
            source = gain * photo("gravel", 64, 64) + offset
            image = self.grow(source)
            self.assertAlmostEqual((image.mean() - source.mean()) / source.std(), 0, delta=0.03)
            self.assertAlmostEqual(image.std() / source.std(), 1, delta=0.03)

    def test_a_mix_goes_from_one_source_to_the_other(self):
        first, second = photo("grass", 64, 64), photo("coffee", 80, 70, grey=False)
        other = self.save("other.png", second)
        for share in (0, 0.3, 1):
            image = self.grow(first, "--mix-with", other, "--mix", share)
            expected = (1 - share) * first.mean() + share * second.mean((0, 1))
            np.testing.assert_allclose(image.mean((0, 1)), expected, atol=0.015)

    def test_refusals(self):
        good = self.save("good.png", photo("grass", 64, 64))
        flat = self.save("flat.png", np.full((64, 64), 0.4))
        tiny = self.save("tiny.png", photo("grass", 12, 40))
        for status, words, arguments in (
            (1, ["flat.png", "flat"], [flat]),
            (1, ["flat.png", "flat"], [good, "--mix-with", flat]),
            (1, ["tiny.png", "40x12", "16x16"], [tiny]),
            (1, ["64x64", "4 scales", "128x128"], [good, "--scales", 4]),
            (2, ["size", "'big'"], [good, "--size", "big"]),
            (2, ["size", "'4x400'"], [good, "--size", "4x400"]),
            (2, ["mix", "mix-with"], [good, "--mix", 0.5]),
            (2, ["second-bank", "layers"], [good, "--layers", 1, "--second-bank", 4]),
        ):
            with self.subTest(arguments):
                self.refuses(status, words, "texture", *arguments, "-o", "out.png")
        self.refuses(2, ["tiny.png", "input"], "texture", good, "--mix-with", tiny, "-o", tiny)


class TwoLayers(ProgramTest):
    def test_the_map_is_the_oracle_s_map_of_the_oracle_s_map(self):
        image = photo("camera", 61, 83)
        options = ["--layers", 2, "--window", 6, "--stride", 3]
        self.lowdim("analyze", self.save("in.npy", image), *options, "-o", "map.npz")
        filters = builtin_filters(4)
        first = oracle.covariance_map(image, filters, 6, 3)
        floor = 1e-5 * image.max() ** 2 * (filters**2).sum()
        roots = (np.einsum("rcii->rci", first) + floor) ** -0.25
        planes = (first * roots[..., :, None] * roots[..., None, :])[..., *np.triu_indices(4)]
        second = np.load(ROOT / "assets/banks/second-layer.npz")["filters"]
        expected = oracle.covariance_map(planes, second.astype(float), 6, 3)
        saved = self.load("map.npz")
        np.testing.assert_array_equal(saved["second_filters"], second)
        np.testing.assert_allclose(saved["covariance"], expected, atol=1e-5 * expected.max())

    def test_a_stacked_map_keeps_the_layout_and_loses_more_detail(self):
        name = self.save("in.npy", photo("astronaut", 96, 96))
        one, two = (self.lowdim("synth", name, "--layers", n, "-o", f"{n}.npy") for n in (1, 2))
        self.assertLess(two["map_mismatch"], 0.005)
        self.assertLess(one["relative_error"], two["relative_error"])
        self.assertLess(two["relative_error"], 0.3)
        self.lowdim("analyze", name, "--layers", 2, "-o", "map.npz")
        self.lowdim("synth", "map.npz", "-o", "again.npy")
        np.testing.assert_array_equal(self.load("again.npy"), self.load("2.npy"))
        self.lowdim("show", "map.npz", "-o", "map.png")

    def test_a_bank_is_learned_on_maps(self):
        reports = [
            self.lowdim("train", "--kernel", 3, "--layers", n, "-o", f"{n}.npz") for n in (1, 2)
        ]
        self.assertLess(reports[1]["reconstruction_error"], 0.02)
        # A map's planes are rougher than a photograph.
        self.assertGreater(reports[1]["diversity"], 1.05 * reports[0]["diversity"])
        source = self.save("in.png", photo("grass", 32, 32))
        self.lowdim("texture", source, "--second-bank", "2.npz", "-o", "out.png")
        self.assertEqual(self.record("out.png")["settings"]["second_bank"], "2.npz")
        self.refuses(2, ["bank", "layers"], "train", "--bank", 7, "-o", "x.npz")
