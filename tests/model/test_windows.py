"""Scales and foveated windows beside their NumPy definitions, and the stimuli that they give."""

import numpy as np

from reference import oracle, stimuli
from support import ROOT, ProgramTest, builtin_filters, photo


def arrays(archive, stem):
    """One for each scale, finest first."""
    names = [stem] + [f"{stem}_{scale}" for scale in range(1, 8)]
    return [archive[name].astype(float) for name in names if name in archive]


def foveated_map(image, filters, windows, scale, scaling, fixation, fovea):
    for _ in range(scale):
        image, fixation, fovea = stimuli.halve(image), (np.array(fixation) - 0.5) / 2, fovea / 2
    products = oracle.covariance_map(image, filters, 1, 1)
    y, x = np.indices(image.shape[:2])
    weights = np.array([
        stimuli.foveated_weight(x - fixation[0], y - fixation[1], ring, spoke, scaling, fovea)
        for ring, spoke, _, _ in windows
    ])
    return np.tensordot(weights / weights.sum((1, 2), keepdims=True), products, 2)


def distances(shape, fixation):
    y, x = np.indices(shape[:2])
    return np.hypot(x - fixation[0], y - fixation[1])


class Maps(ProgramTest):
    def analyzed(self, image, *options):
        self.report = self.lowdim("analyze", self.save("x.npy", image), *options, "-o", "map.npz")
        return self.load("map.npz")

    def test_scales(self):
        for image, window, stride, scales in [
            (photo("camera", 121, 90), 64, 16, 3),
            (photo("coffee", 37, 51, grey=False), 21, 5, 4),
            (photo("gravel", 8, 9), 256, 64, 5),
        ]:
            with self.subTest(window=window):
                options = ["--window", window, "--stride", stride, "--scales", scales]
                expected = stimuli.scale_maps(image, builtin_filters(4), window, stride, scales)
                actual = arrays(self.analyzed(image, *options), "covariance")
                self.assertEqual(len(actual), scales)
                for one, other in zip(actual, expected):
                    np.testing.assert_allclose(one, other, atol=1e-5 * other.max())
                order = expected[0].shape[-1]
                windows = sum(len(one) * len(one[0]) for one in expected)
                self.assertEqual(self.report["measurements"], windows * order * (order + 1) // 2)

    def test_the_stride_and_the_scales_follow_the_window(self):
        cases = [(1, 1, 1), (8, 2, 1), (16, 4, 1), (24, 4, 1), (32, 8, 2), (48, 8, 2), (64, 16, 3),
                 (128, 32, 4), (256, 64, 5)]
        for window, stride, scales in cases:
            self.analyzed(photo("camera", 40, 40), "--window", window)
            settings = self.record("map.npz")["settings"]
            self.assertEqual([settings["stride"], settings["scales"]], [stride, scales])

    def test_foveated_windows(self):
        for image, scaling, fixation, fovea in [
            (photo("camera", 96, 131), 0.5, (40, 50.5), 6),
            (photo("coffee", 64, 70, grey=False), 1.5, (0, 63), 3),
            (photo("brick", 70, 64), 0.05, (-300, 20), 10),
        ]:
            options = ["--scaling", scaling, "--fixation={},{}".format(*fixation), "--fovea", fovea]
            stored = self.analyzed(image, *options)
            np.testing.assert_array_equal(stored["filters"], builtin_filters(7))
            places = arrays(stored, "windows")
            self.assertEqual(len(places), 4)
            for scale, actual in enumerate(arrays(stored, "covariance")):
                with self.subTest(scaling=scaling, scale=scale):
                    some = slice(None, None, 1 + len(actual) // 40)
                    expected = foveated_map(image, builtin_filters(7), places[scale][some], scale,
                                            scaling, fixation, fovea)
                    self.assertLess(oracle.map_mismatch(actual[some], expected), 1e-3)
                    for ring, spoke, x, y in places[scale][some]:
                        at = np.array([x, y]) - fixation
                        peak = stimuli.foveated_weight(*at, ring, spoke, scaling, fovea)
                        self.assertAlmostEqual(peak, 1, 4)
                        self.assertGreaterEqual(scaling * np.hypot(*at) / 2, 0.999 * 2**scale)

    def test_a_foveated_map_holds_no_pixel_outside_the_fovea(self):
        image = photo("coffee", 80, 100, grey=False).astype(np.float32)
        stored = self.analyzed(image, "--scaling", 0.5)
        meta = self.record("map.npz")
        self.assertEqual(meta["format_version"], 2)
        foveation = meta["foveation"]
        self.assertEqual([foveation[key] for key in ("x", "y", "fovea")], [49.5, 39.5, 4])
        kept = np.zeros_like(image)
        height, width, _ = stored["fovea"].shape
        kept[foveation["top"]:, foveation["left"]:][:height, :width] = stored["fovea"]
        distance = distances(image.shape, (49.5, 39.5))
        np.testing.assert_array_equal(kept[distance <= 4], image[distance <= 4])
        self.assertFalse(kept[distance > 5].any())

    def test_edits_reach_every_scale(self):
        for options in (["--window", 32], ["--scaling", 1]):
            before = self.analyzed(photo("astronaut", 60, 70), *options)
            self.lowdim("edit", "map.npz", "--rank", 2, "-o", "edited.npz")
            after = self.load("edited.npz")
            self.assertEqual(sorted(after), sorted(before))
            for old, new in zip(arrays(before, "covariance"), arrays(after, "covariance")):
                expected = np.linalg.eigvalsh(old)
                expected[..., :-2] = 0
                np.testing.assert_allclose(np.linalg.eigvalsh(new), expected, atol=2e-6)
            self.lowdim("edit", "map.npz", "--quantize", 0.01, "-o", "edited.npz")
            coarse = arrays(self.load("edited.npz"), "covariance")
            for old, new in zip(arrays(before, "covariance"), coarse):
                self.assertTrue(1e-4 < np.abs(new - old).max() < 0.05)

    def test_refusals(self):
        analyze = ["analyze", self.save("x.png", photo("camera", 40, 40)), "-o", "map.npz"]
        for status, words, *options in [
            (2, ["--window", "scaling"], "--scaling", 0.5, "--window", 16),
            (2, ["--stride", "scaling"], "--scaling", 0.5, "--stride", 4),
            (2, ["--fixation", "--scaling"], "--fixation", "3,4"),
            (2, ["--fovea", "--scaling"], "--fovea", 3),
            (2, ["--layers"], "--scaling", 0.5, "--layers", 2),
            (2, ["--scaling", "'0'"], "--scaling", 0),
            (1, ["--scales", "3 that fit"], "--scaling", 0.5, "--scales", 4),
            (1, ["no window", "--fovea"], "--scaling", 0.5, "--fovea", 100),
        ]:
            with self.subTest(options):
                self.refuses(status, words, *analyze, *options)

    def test_a_damaged_map_is_refused(self):
        whole = dict(self.analyzed(photo("camera", 40, 40), "--scaling", 0.5))
        for name, array in [
            ("covariance_1", None),
            ("covariance_2", whole["covariance_2"][1:]),
            ("windows", whole["windows"][::-1]),
            ("fovea", None),
            ("fovea", whole["fovea"][1:]),
        ]:
            damaged = {**whole, name: array}
            np.savez(self.folder / "bad.npz", **{k: v for k, v in damaged.items() if v is not None})
            self.refuses(1, [f"'{name}'"], "synth", "bad.npz", "-o", "out.png")

    def test_the_samples_of_version_2(self):
        samples = ROOT / "tests/samples"
        for name, options in [
            ("map-v2.npz", ["--window", 16, "--scales", 2]),
            ("foveated-map-v2.npz", ["--scaling", 1.5, "--fixation", "4,6", "--fovea", 3]),
        ]:
            self.lowdim("analyze", samples / "image.png", "--bank", samples / "bank-v1.npz",
                        *options, "-o", "fresh.npz")
            self.lowdim("edit", samples / name, "--threshold", 0, "-o", "stored.npz")
            fresh, stored = self.load("fresh.npz"), self.load("stored.npz")
            self.assertEqual(sorted(fresh), sorted(stored))
            for key in set(fresh) - {"meta"}:
                np.testing.assert_allclose(stored[key], fresh[key], atol=1e-5, err_msg=key)


class Stimuli(ProgramTest):
    def synthesized(self, source, *options):
        self.report = self.lowdim("synth", source, *options, "-o", "out.npy")
        return self.load("out.npy").astype(float)

    def check_likeness(self, result, original):
        self.assertAlmostEqual(result.mean() / original.mean(), 1, delta=0.01)
        self.assertAlmostEqual(result.std() / original.std(), 1, delta=0.02)
        grey = [np.atleast_3d(image).mean(2) for image in (result, original)]
        np.testing.assert_allclose(*map(stimuli.octave_power, grey), rtol=0.25)
        return grey

    def test_wide_windows_keep_each_octave_and_leave_no_grid(self):
        for original, window, options in [
            (photo("camera", 192, 192), 64, []),
            (photo("coffee", 128, 128, grey=False), 32, []),
            (photo("astronaut", 128, 128), 48, ["--method", "lbfgs"]),
        ]:
            with self.subTest(window=window):
                self.save("x.npy", original)
                result = self.synthesized("x.npy", "--window", window, *options)
                grey = self.check_likeness(result, original)
                stride = 16 if window == 64 else 8
                made, given = (stimuli.grid_strength(image, stride) for image in grey)
                self.assertLess(made, 1.2 * given)

    def test_a_map_that_is_scaled_in_its_file_is_not_pulled_to_its_old_mean(self):
        original = 0.2 + 0.6 * photo("camera", 64, 64)
        self.save("x.npy", original)
        self.lowdim("analyze", "x.npy", "--window", 32, "-o", "map.npz")
        arrays = dict(self.load("map.npz"))
        for name in ("covariance", "covariance_1"):
            arrays[name] = arrays[name] * 1.03**2
        np.savez(self.folder / "brighter.npz", **arrays)
        gain = self.synthesized("brighter.npz").mean() / original.mean()
        self.assertAlmostEqual(gain, 1.03, delta=0.01)

    def test_the_widest_windows_have_detail_below_their_coarsest_scale(self):
        original = photo("gravel", 256, 256)
        self.save("x.npy", original)
        result = self.synthesized("x.npy", "--scaling", 1, "--scales", 2)
        power, wanted = (stimuli.octave_power(image)[1] for image in (result, original))
        self.assertGreater(power, 0.4 * wanted)

    def test_seeds_differ(self):
        original = photo("gravel", 96, 96)
        one, other = (self.synthesized(self.save("x.npy", original), "--window", 64, "--seed", seed)
                      for seed in (0, 1))
        self.assertGreater((one - other).std(), 0.5 * original.std())

    def test_the_mismatch_is_of_all_scales(self):
        original = photo("camera", 64, 80)
        result = self.synthesized(self.save("x.npy", original), "--window", 64, "--steps", 60)
        maps = (stimuli.scale_maps(x, builtin_filters(4), 64, 16, 3) for x in (result, original))
        expected = oracle.map_mismatch(*map(np.concatenate, maps))
        self.assertAlmostEqual(self.report["map_mismatch"] / expected, 1, delta=0.01)

    def test_a_metamer_has_the_originals_fovea_and_no_rim(self):
        for original, fixation in [
            (photo("astronaut", 160, 160), (70, 60)),
            (photo("chelsea", 96, 128, grey=False), (0, 90)),
            (photo("camera", 128, 128) - 0.5, (64, 64)),
        ]:
            with self.subTest(fixation):
                original = original.astype(np.float32)
                self.save("x.npy", original)
                self.lowdim("analyze", "x.npy", "--scaling", 0.5, "--fovea", 14,
                            "--fixation", "{},{}".format(*fixation), "-o", "map.npz")
                result = self.synthesized("map.npz")
                self.assertLess(self.report["map_mismatch"], 0.02)
                self.assertAlmostEqual(result.std() / original.std(), 1, delta=0.02)
                distance = distances(original.shape, fixation)
                error = result - original
                self.assertFalse(error[distance <= 14].any())
                at_rim, far = error[(distance > 14) & (distance < 16.5)], error[distance > 50]
                self.assertLess(at_rim.std(), 0.5 * far.std())
                self.assertGreater(far.std(), 0.1 * original.std())

    def test_masks_edits_and_every_method_work_on_all_scales(self):
        original = photo("astronaut", 48, 56).astype(np.float32)
        self.save("x.npy", original)
        held = np.zeros(original.shape)
        held[:, :12] = 1
        self.save("mask.npy", held)
        self.save("start.npy", np.where(held, original, original.mean()))
        for windows in (["--window", 32], ["--scaling", 1, "--fixation=-9,20"]):
            with self.subTest(windows):
                result = self.synthesized("x.npy", *windows, "--start=start.npy", "--mask=mask.npy")
                np.testing.assert_array_equal(result[:, :12], original[:, :12])
                self.assertLess(self.report["map_mismatch"], 0.02)
                smooth = self.synthesized("x.npy", *windows, "--rank", 1)
                self.assertLess(np.diff(smooth).std(), 0.5 * np.diff(original).std())
                self.synthesized("x.npy", *windows, "--statistic", "variance")
                self.assertLess(self.report["map_mismatch"], 0.01)
                for method in ("lbfgs", "paper"):
                    self.synthesized("x.npy", *windows, "--method", method, "--steps", 0)
                    at_first = self.report["map_mismatch"]
                    self.synthesized("x.npy", *windows, "--method", method)
                    self.assertLess(self.report["map_mismatch"], 0.3 * at_first)


class Banks(ProgramTest):
    def test_only_the_first_filter_passes_a_constant(self):
        self.lowdim("train", self.save("x.png", photo("camera", 96, 96)), "-o", "learned.npz")
        for path in [self.folder / "learned.npz", *(ROOT / "assets/banks").glob("*.npz")]:
            sums = np.load(path)["filters"].astype(float).sum((1, 2))
            self.assertAlmostEqual(sums[0], 1, delta=0.02, msg=path.name)
            self.assertLess(np.abs(sums[1:]).max(), 1e-6, path.name)

    def test_stronger_bands_sharpen_and_leave_the_sky_clear(self):
        original = photo("camera", 384, 384)[:96, 100:260]
        self.lowdim("analyze", self.save("x.npy", original), "-o", "map.npz")
        stored = dict(self.load("map.npz"))
        gains = np.array([1, 2, 2, 2])
        stored["covariance"] = stored["covariance"] * np.outer(gains, gains)
        np.savez(self.folder / "sharp.npz", **stored)
        self.lowdim("synth", "sharp.npz", "-o", "out.npy")
        result = self.load("out.npy")
        self.assertGreater(np.diff(result).std(), 1.5 * np.diff(original).std())
        sky = np.s_[:24, 110:]
        for axis in (0, 1):
            self.assertLess(np.diff(result[sky], axis=axis).std(),
                            3 * np.diff(original[sky], axis=axis).std())
