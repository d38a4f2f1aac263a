"""Each command's options, report and output."""

import os
import pty

import numpy as np

from support import PHOTOS, ProgramTest, builtin_filters, photo


class Commands(ProgramTest):
    def setUp(self):
        super().setUp()
        self.grey = self.save("grey.png", photo("camera", 40, 56))
        self.colour = self.save("colour.png", photo("chelsea", 32, 40, grey=False))

    def test_help_and_version(self):
        self.assertRegex(self.call("--version").stdout, r"^lowdim \d+\.\d+\.\d+\n$")
        listing = self.call("--help").stdout
        for command in ["demo", "train", "analyze", "edit", "synth", "show", "convert"]:
            self.assertIn(command, listing)
            result = self.call(command, "--help")
            self.assertEqual((result.returncode, result.stderr), (0, ""))
            self.assertIn("--output", result.stdout)

    def test_demo(self):
        report = self.lowdim("demo", "--steps", 5, "-o", "demo.png")
        self.assertEqual((report["train"]["steps"], report["synth"]["steps"]), (5, 5))
        self.assertGreater(np.asarray(self.picture("demo.png")).std(), 20)

    def test_train(self):
        report = self.lowdim(
            "train", self.grey, self.colour, "--filters", 3, "--kernel", 4, "--steps", 8,
            "--reconstruction-weight", 50, "--diversity-weight", 2, "--local-weight", 0.5,
            "--seed", 4, "-o", "bank.npz")
        self.assertEqual((report["steps"], report["stop_reason"], report["images"]),
                         (8, "out of steps", 2))
        self.assertAlmostEqual(
            report["objective"], 0.5 * report["local_dimensionality"]
            + 50 * report["reconstruction"] - 2 * report["diversity"], 4)
        filters = self.load("bank.npz")["filters"]
        self.assertEqual((filters.shape, filters.dtype), ((3, 4, 4), np.float32))
        self.assertEqual(self.record("bank.npz")["settings"]["seed"], 4)
        self.assertEqual(
            self.lowdim("analyze", self.grey, "--bank", "bank.npz", "-o", "m.npz")["responses"], 3)

    def test_runaway_filters_are_not_saved(self):
        self.refuses(1, ["without bound", "'0'"], "train", self.grey, "--kernel", 4,
                     "--reconstruction-weight", 0, "-o", "bank.npz")

    def test_each_option_of_train_matters(self):
        banks = set()
        for options in [[], ["--seed", 1], ["--log-intensity"], ["--matched-noise"],
                        ["--no-gradient-scaling"],
                        ["--method", "paper"], ["--max-size", 48], ["--crop", "40x36+3+1"]]:
            self.lowdim("train", self.grey, "--kernel", 4, "--steps", 4, *options, "-o", "b.npz")
            banks.add(self.load("b.npz")["filters"].tobytes())
        self.assertEqual(len(banks), 8)

    def test_train_takes_a_folder_as_it_is(self):
        self.write("set/README", b"P1 and P2 saw these.\n")
        self.write("set/.DS_Store", b"\0\0\0\1Bud1")
        self.write("set/cut.png", self.bytes(self.grey)[:200])
        self.write("set/more/é 1.PNG", self.bytes(self.colour))
        self.save("set/small.png", photo("camera", 9, 9))
        self.save("set/deep.npy", (photo("grass", 50, 44) * 65535).astype(np.uint16))
        os.mkfifo(self.folder / "set/pipe")
        (self.folder / "set/circle").symlink_to(".")
        arguments = ["--kernel", 4, "--steps", 3, "-o", "bank.npz"]
        told = self.call("train", "set", *arguments).stderr
        for name in ["README", ".DS_Store", "cut.png", "small.png", "pipe", "circle"]:
            self.assertRegex(told, f"skipped .*set/{name}")
        report = self.lowdim("train", "set", *arguments)
        self.assertEqual((report["images"], report["skipped"]), (2, 6))
        found = self.load("bank.npz")["filters"]
        self.lowdim("train", "set/deep.npy", self.colour, *arguments)
        np.testing.assert_array_equal(self.load("bank.npz")["filters"], found)

    def test_analyze(self):
        for options, name, shape, count in [
            ([], "covariance", (8, 10, 12, 12), 78),
            (["--grey"], "covariance", (8, 10, 4, 4), 10),
            (["--grey", "--bank=7", "--window=8", "--stride=3"], "covariance", (11, 14, 7, 7), 28),
            (["--grey", "--statistic", "variance"], "variance", (8, 10, 10), 10),
            (["--grey", "--crop", "32x16+1+2", "--max-size", 16], "covariance", (2, 4, 4, 4), 10),
        ]:
            report = self.lowdim("analyze", self.colour, *options, "-o", "map.npz")
            archive = self.load("map.npz")
            self.assertEqual(sorted(archive), sorted([name, "filters", "meta"]))
            self.assertEqual((archive[name].shape, archive[name].dtype), (shape, np.float32))
            self.assertEqual(report["measurements"], shape[0] * shape[1] * count)
        np.testing.assert_array_equal(archive["filters"], builtin_filters(4))

    def test_edit(self):
        self.lowdim("analyze", self.grey, "-o", "map.npz")
        self.lowdim("edit", "map.npz", "--rank", 2, "-o", "two.npz")
        values = np.linalg.eigvalsh(self.load("two.npz")["covariance"].astype(float))
        self.assertLess(np.abs(values[..., :2]).max(), 1e-6)
        self.assertGreater(values[..., 2].max(), 1e-4)
        self.lowdim("edit", "two.npz", "--power", 0.7, "-o", "both.npz")
        self.assertEqual(self.record("both.npz")["edits"],
                         [{"name": "rank", "amount": 2}, {"name": "power", "amount": 0.7}])

    def test_synth_reports_on_the_file_as_written(self):
        report = self.lowdim("synth", self.grey, "--steps", 30, "--seed", 3, "-o", "out.png")
        image, original = np.asarray(self.picture("out.png")) / 255, photo("camera", 40, 56)
        self.assertAlmostEqual(report["mean"], image.mean(), 5)
        self.assertAlmostEqual(report["rms_contrast"], image.std(), 5)
        self.assertAlmostEqual(report["relative_error"],
                               np.linalg.norm(image - original) / np.linalg.norm(original), 5)
        self.assertEqual((report["steps"], report["measurements"], report["output"]),
                         (30, 1400, "out.png"))
        self.assertGreater(report["seconds"], 0)
        record = self.record("out.png")
        self.assertEqual(record["settings"]["seed"], 3)
        self.assertIn(record["settings"]["simd"], self.simd_names())
        self.assertIn(record["program_version"], self.call("--version").stdout)

    def test_synth_sees_only_the_map(self):
        self.lowdim("analyze", self.colour, "-o", "map.npz")
        report = self.lowdim("synthesize", "map.npz", "--steps", 20, "--threads", 1, "-o", "a.npy")
        self.lowdim("synth", self.colour, "--steps", 20, "--threads", 3, "-o", "b.npy")
        self.assertNotIn("relative_error", report)
        self.assertEqual(self.bytes("a.npy"), self.bytes("b.npy"))
        self.assertEqual(self.load("a.npy").shape, (32, 40, 3))

    def test_synth_stops_at_a_tolerance(self):
        report = self.lowdim("synth", self.grey, "--method", "lbfgs", "--tolerance", 0.05,
                             "-o", "out.npy")
        self.assertEqual(report["stop_reason"], "matched")
        self.assertLessEqual(report["map_mismatch"], 0.0501)

    def test_a_result_names_its_bank_by_content(self):
        sums = set()
        for count in (4, 7):
            self.save("bank.npy", builtin_filters(count))
            self.lowdim("synth", self.grey, "--bank", "bank.npy", "--steps", 1, "-o", "out.tif")
            sums.add(self.record("out.tif")["settings"]["bank_xxh128"])
        self.assertEqual(len(sums), 2)

    def test_clipping_is_told(self):
        self.save("hard.png", photo("camera", 40, 56) > 0.1)
        result = self.call("synth", "hard.png", "--method", "paper", "--steps", 20, "-o", "o.png")
        self.assertEqual(result.returncode, 0)
        self.assertIn("clipped", result.stderr)

    def test_start_and_mask(self):
        mask = np.zeros((40, 56))
        mask[10:30, 8:20] = 1
        self.save("mask.png", mask)
        for options, area in [([], np.s_[:, :]), (["--crop", "32x24+4+6"], np.s_[6:30, 4:36])]:
            self.lowdim("synth", self.grey, "--start", self.save("flat.png", mask * 0 + 0.4),
                        "--mask", "mask.png", *options, "--steps", 20, "-o", "out.png")
            image = np.asarray(self.picture("out.png"))
            self.assertEqual(set(image[mask[area] == 1]), {102})
            self.assertGreater(image[mask[area] == 0].std(), 5)
        report = self.lowdim("synth", self.grey, "--start", self.grey, "--steps", 0, "-o", "o.png")
        self.assertEqual(report["relative_error"], 0)

    def test_frames_and_unmatched_leave_the_result_alone(self):
        self.lowdim("synth", self.grey, "--steps", 25, "-o", "plain.png")
        self.lowdim("synth", self.grey, "--steps", 25, "--frames", "film/one",
                    "--unmatched", "where.png", "-o", "out.png")
        self.assertEqual(self.bytes("out.png"), self.bytes("plain.png"))
        self.assertEqual(sorted(os.listdir(self.folder / "film/one")),
                         [f"step{step:06}.png" for step in [*range(11), 20, 25]])
        np.testing.assert_array_equal(self.picture("film/one/step000025.png"),
                                      self.picture("out.png"))
        self.assertGreater(np.asarray(self.picture("where.png")).std(), 10)
        self.lowdim("train", self.grey, "--kernel", 4, "--steps", 2, "--frames", "f", "-o", "b.npz")
        self.assertEqual(len(os.listdir(self.folder / "f")), 3)

    def test_show(self):
        self.lowdim("analyze", self.grey, "-o", "map.npz")
        for model in [7, self.save("bank.npy", builtin_filters(4)), "map.npz"]:
            report = self.lowdim("show", model, "-o", "picture.png")
            self.assertEqual(self.picture("picture.png").size, (report["width"], report["height"]))
            self.assertGreater(np.asarray(self.picture("picture.png")).std(), 20)

    def test_progress_goes_only_to_a_terminal(self):
        self.assertEqual(self.call("synth", self.grey, "--steps", 9, "-o", "o.png").stderr, "")
        ours, theirs = pty.openpty()
        self.spawn("synth", self.grey, "--method", "paper", "--steps", 10**8, "-o", "o.png",
                   stderr=theirs)
        os.close(theirs)
        with open(ours, "rb", 0) as terminal:
            shown = b""
            while b"left" not in shown:
                shown += terminal.read(100)
        self.assertRegex(shown, rb"step \d+ of at most 100000000, about .* left")

    def test_a_built_in_photograph_goes_by_its_name_unless_a_file_has_it(self):
        small = ["--max-size=48", "--steps=2"]
        self.lowdim("texture", "brick", "--mix-with=gravel", *small, "-o", "named.npy")
        self.lowdim("texture", PHOTOS / "brick.png", "--mix-with", PHOTOS / "gravel.png", *small,
                    "-o", "read.npy")
        np.testing.assert_array_equal(self.load("named.npy"), self.load("read.npy"))
        self.lowdim("train", "brick", "grass", "--kernel=8", *small, "-o", "bank.npz")
        self.assertEqual(self.lowdim("synth", "brick", "grass", *small, "-o", "out")["made"], 2)

        self.write("brick", self.bytes(self.grey))
        self.lowdim("convert", "brick", "-o", "mine.png")
        self.assertEqual(self.picture("mine.png").size, (56, 40))
