"""The program's maps, edits, objective and reports beside the NumPy definitions."""

import numpy as np

from reference import oracle
from support import ProgramTest, builtin_filters, photo


def worst_error(actual, expected):
    return np.abs(actual - expected).max() / np.abs(expected).max()


def with_eigenvalues(matrices, change):
    values, vectors = np.linalg.eigh(matrices.astype(float))
    values = change(values[..., ::-1].clip(min=0))[..., ::-1]
    return (vectors * values[..., None, :]) @ vectors.swapaxes(-1, -2)


class Maps(ProgramTest):
    def test_maps_on_every_instruction_set(self):
        random = np.random.default_rng(0)
        cases = [
            ((8, 8), 4, 20, 16, 4),
            ((37, 53), 4, 20, 8, 2),
            ((120, 180), 4, 20, 24, 4),
            ((9, 499), 7, 9, 5, 1),
            ((307, 11), 12, 5, 24, 3),
            ((101, 211, 3), 4, 20, 16, 4),
            ((331, 421), 5, 33, 40, 7),
        ]
        for shape, filters, kernel, window, stride in cases:
            image = random.random(shape, dtype=np.float32)
            bank = random.standard_normal((filters, kernel, kernel), dtype=np.float32)
            expected = oracle.covariance_map(
                image.astype(float), bank.astype(float), window, stride
            )
            command = ["analyze", self.save("x.npy", image), "--bank", self.save("f.npy", bank)]
            command += ["--window", window, "--stride", stride, "-o", "map.npz"]
            for simd in self.simd_names():
                with self.subTest(shape=shape, simd=simd):
                    self.lowdim(*command, "--simd", simd)
                    self.assertLess(worst_error(self.load("map.npz")["covariance"], expected), 1e-5)
                    self.lowdim(*command, "--simd", simd, "--statistic", "variance")
                    diagonal = np.diagonal(expected, axis1=2, axis2=3)
                    self.assertLess(worst_error(self.load("map.npz")["variance"], diagonal), 1e-5)

    def test_the_papers_counts_of_measurements(self):
        image = self.save("x.png", photo("camera", 120, 180))
        for options, count in [
            (["--window", 8, "--stride", 2], 54000),
            ([], 13500),
            (["--statistic", "variance"], 13500),
        ]:
            report = self.lowdim("analyze", image, *options, "-o", "map.npz")
            self.assertEqual(report["measurements"], count)

    def test_edits(self):
        image = self.save("x.npy", 40 * photo("astronaut", 60, 70))
        self.lowdim("analyze", image, "--window", 8, "--stride", 2, "-o", "map.npz")
        before = self.load("map.npz")["covariance"]
        unit = oracle.map_scale(before) ** 2
        first = np.arange(4) == 0
        edits = [
            ("threshold", 3e-4, lambda v: v * (v >= 3e-4 * unit)),
            ("adaptive", 0.3, lambda v: v * (first | (v >= 0.3 * v[..., 1:].sum(-1)[..., None]))),
            ("power", 0.7, lambda v: v[..., :1] * (v / v[..., :1]) ** 0.7),
            ("rank", 2, lambda v: v * (np.arange(4) < 2)),
        ]
        for name, amount, change in edits:
            with self.subTest(name):
                self.lowdim("edit", "map.npz", f"--{name}", amount, "-o", "edited.npz")
                expected = with_eigenvalues(before, change)
                self.assertGreater(worst_error(before, expected), 1e-4)
                self.assertLess(worst_error(self.load("edited.npz")["covariance"], expected), 1e-5)


class Reports(ProgramTest):
    def test_each_term_of_the_objective(self):
        wide = np.tile(photo("gravel", 90, 350), (1, 2))
        images = [photo("camera", 201, 150), wide, photo("coffee", 64, 64)]
        names = [self.save(f"{i}.npy", image) for i, image in enumerate(images)]
        for filters, kernel, steps in [(4, 20, 0), (4, 20, 300), (7, 11, 50)]:
            with self.subTest(filters=filters, steps=steps):
                report = self.lowdim(
                    "train",
                    *names,
                    "--filters",
                    filters,
                    "--kernel",
                    kernel,
                    "--steps",
                    steps,
                    "--reconstruction-weight",
                    300,
                    "--diversity-weight",
                    3,
                    "-o",
                    "bank.npz",
                )
                bank = self.load("bank.npz")["filters"].astype(float)
                terms = [report[k] for k in ("local_dimensionality", "reconstruction", "diversity")]
                np.testing.assert_allclose(terms, oracle.objective_terms(images, bank), rtol=1e-4)
                np.testing.assert_allclose(
                    report["objective"], oracle.objective(images, bank), 1e-4
                )

    def test_a_synthesis_is_reported_as_written(self):
        original = photo("chelsea", 50, 61, grey=False)
        self.save("x.png", original)
        target = oracle.covariance_map(original, builtin_filters(4), 16, 4)
        report = self.lowdim("synth", "x.png", "--steps", 200, "-o", "out.png")
        self.lowdim("convert", "out.png", "-o", "out.npy")
        written = self.load("out.npy").astype(float)
        actual = oracle.covariance_map(written, builtin_filters(4), 16, 4)
        expected = {
            "map_mismatch": oracle.map_mismatch(actual, target),
            "relative_error": oracle.relative_error(written, original),
            "mean": written.mean(),
            "rms_contrast": written.std(),
        }
        for key, value in expected.items():
            np.testing.assert_allclose(report[key], value, rtol=2e-3, err_msg=key)

    def test_synthesis_sees_only_the_map(self):
        self.lowdim("analyze", self.save("x.png", photo("coffee", 40, 40)), "-o", "map.npz")
        self.lowdim("synth", "x.png", "--steps", 50, "-o", "from_image.npy")
        (self.folder / "x.png").unlink()
        self.lowdim("synth", "map.npz", "--steps", 50, "-o", "from_map.npy")
        np.testing.assert_array_equal(self.load("from_map.npy"), self.load("from_image.npy"))
