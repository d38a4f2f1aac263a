"""Banks learned from real photographs have the paper's layout, from any seed."""

import numpy as np

from support import DATA, ROOT, ProgramTest, needs_data


def check_layout(test, filters):
    power = np.abs(np.fft.fft2(filters, (64, 64))) ** 2
    energy = power.mean((1, 2))
    test.assertGreater(energy.min(), 0.1 * energy.mean(), "a filter is dead")
    unit = power.reshape(len(filters), -1) / np.linalg.norm(power, axis=(1, 2))[:, None]
    test.assertLess(np.triu(unit @ unit.T, 1).max(), 0.5, "two filters pass the same band")
    low_pass = power[:, 0, 0] > 0.1
    test.assertEqual(low_pass.tolist(), [True] + [False] * (len(filters) - 1))
    frequency = np.fft.fftfreq(64)
    doubled_angle = np.exp(2j * np.arctan2(frequency[:, None], frequency))
    oriented = np.abs((power * doubled_angle).mean((1, 2))) / energy > 0.5
    test.assertGreaterEqual(oriented.sum(), len(filters) // 2)
    test.assertFalse(oriented[0])


@needs_data
class Banks(ProgramTest):
    def test_learned_banks(self):
        for folder in ("vanhateren", "photos"):
            for count in (4, 7, 12):
                for seed in range(3):
                    with self.subTest(folder=folder, filters=count, seed=seed):
                        report = self.lowdim(
                            "train",
                            DATA / folder,
                            "--filters",
                            count,
                            "--seed",
                            seed,
                            "-o",
                            "b.npz",
                        )
                        self.assertLessEqual(report["reconstruction_error"], 0.02)
                        check_layout(self, self.load("b.npz")["filters"])

    def test_built_in_banks(self):
        for count in (4, 7, 10, 12):
            with self.subTest(count):
                check_layout(self, np.load(ROOT / f"assets/banks/bank{count}.npz")["filters"])
