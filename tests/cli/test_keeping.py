"""Nothing of the user's is replaced or lost, and reports tell success from failure."""

import json
import os
import resource

import numpy as np

from support import ProgramTest, limited, memory_cap, photo


class FilesThatAreThere(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "p").mkdir()
        self.image = self.save("p/x.png", photo("camera", 24, 24))

    def fails(self, words, *arguments, **options):
        """A batch in which one result fails, and no file but the record is changed."""

        def others():
            return {path: data for path, data in self.contents().items() if path.suffix != ".jsonl"}

        before = others()
        result = self.call(*arguments, **options)
        self.assertEqual(result.returncode, 1, result.stderr)
        for word in words:
            self.assertIn(word, result.stderr)
        self.assertEqual(others(), before)

    def records(self):
        return [json.loads(line) for line in self.bytes("out/results.jsonl").splitlines()]

    def test_a_batch_leaves_the_user_s_own_file(self):
        jpeg = self.save("p/x.jpg", photo("brick", 24, 24))
        for _ in range(2):
            self.fails(["p/x.png", "would replace"], "restore", jpeg, "-o", "p")

    def test_a_changed_result_is_set_aside(self):
        self.lowdim("convert", self.image, "-o", "out/")
        made = self.bytes("out/x.png")
        for name in ["x.changed.png", "x.changed.changed.png"]:
            self.write("out/x.png", name.encode())
            self.assertIn(name, self.call("convert", self.image, "-o", "out").stderr)
            self.assertEqual(
                (self.bytes("out/x.png"), self.bytes(f"out/{name}")), (made, name.encode())
            )

    def test_another_command_s_result_stays(self):
        self.lowdim("synth", self.image, "--steps=2", "-o", "out/")
        self.fails(["synth", "would replace"], "texture", self.image, "--steps=2", "-o", "out")
        self.assertEqual(
            self.lowdim("synth", self.image, "--steps=2", "-o", "out")["up_to_date"], 1
        )

    def test_namesakes_from_two_working_folders(self):
        self.lowdim("convert", self.image, "-o", "out/")
        (self.folder / "other/p").mkdir(parents=True)
        self.save("other/p/x.png", photo("brick", 24, 24))
        top, self.folder = self.folder, self.folder / "other"
        made = (top / "out/x.png").read_bytes()
        self.fails(["would replace"], "convert", self.image, "-o", "../out")
        self.assertEqual((top / "out/x.png").read_bytes(), made)

    def test_namesakes_from_two_processes(self):
        inputs = [
            self.save(f"x.{kind}", photo(name, 64, 64))
            for kind, name in [("png", "brick"), ("jpg", "grass"), ("bmp", "camera")]
        ]
        tasks = [
            self.spawn("synth", name, "--steps=60", "--threads=1", "-o", "out/") for name in inputs
        ]
        statuses = [task.wait() for task in tasks]
        self.assertEqual(sorted(statuses), [0, 1, 1])
        (record,) = self.records()
        self.assertEqual((record["input"], record["status"]), (inputs[statuses.index(0)], "made"))

    def test_names_that_are_not_utf_8(self):
        for byte, name in [(b"\xe9", "brick"), (b"\xe8", "grass")]:
            self.save(os.fsdecode(b"p/caf" + byte + b".png"), photo(name, 16, 16))
        self.assertEqual(self.lowdim("convert", "p", "-o", "out")["made"], 3)
        self.assertEqual(self.lowdim("convert", "p", "-o", "out")["up_to_date"], 3)
        self.assertEqual(len(self.records()), 3)

    def test_lists_of_values(self):
        run = ["synth", self.image, "--steps=2", "-o", "out"]
        self.assertEqual(
            self.lowdim(*run, "--window=8,16", "--power=0.50,1", "--seeds=0-1")["made"], 8
        )
        self.lowdim(*run[:-1], "one.png", "--window=16", "--power=0.5", "--seed=1")
        self.assertEqual(self.bytes("out/x-window16-power0.5-seed001.png"), self.bytes("one.png"))
        self.refuses(2, ["window '0'"], *run, "--window=8,0")
        self.refuses(2, ["stride '8'"], *run, "--window=4,16", "--stride=8")

    def test_a_result_that_is_made_again_says_why(self):
        run = ["synth", self.image, "--steps=2", "-o", "out/"]
        self.lowdim(*run, "--window=16")
        self.assertIn("--window (from 16 to 8) changed", self.call(*run, "--window=8").stderr)
        self.write("out/results.jsonl", json.dumps(self.records()[0], sort_keys=True).encode())
        self.assertEqual(self.lowdim(*run, "--window=8")["up_to_date"], 1)

    def test_an_option_that_does_not_suit_one_input(self):
        self.save("p/y.png", photo("coffee", 24, 24, grey=False))
        result = self.call("synth", "p", "--rank=6", "--steps=2", "-o", "out", "--json")
        self.assertEqual([json.loads(result.stdout)[key] for key in ("made", "failed")], [1, 1])
        self.assertIn("'p/x.png': --rank 6", result.stderr)

    def test_a_checkpoint_replaces_only_its_own_run_s(self):
        run = ["synth", self.image, "--steps=3", "-o", "o.png"]
        self.lowdim("analyze", self.image, "-o", "map.npz")
        self.refuses(1, ["map.npz", "would be lost"], *run, "--checkpoint=map.npz")
        for _ in range(2):
            self.lowdim(*run, "--checkpoint=c.npz")
        self.refuses(1, ["c.npz", "would be lost"], *run, "--seed=1", "--checkpoint=c.npz")

    def test_a_checkpoint_that_cannot_be_written_does_not_cost_the_result(self):
        result = self.call(
            "synth",
            self.image,
            "--steps=9",
            "--checkpoint=c.npz",
            "-o",
            "o.png",
            **limited(resource.RLIMIT_FSIZE, 5000),
        )
        self.assertEqual(result.returncode, 1)
        self.assertIn("cannot write 'c.npz'", result.stderr)
        self.assertEqual(self.record("o.png")["report"]["steps"], 9)

    def test_frames_are_of_one_run(self):
        run = ["synth", self.image, "--method=paper", "--frames=f", "-o", "o.png"]
        self.lowdim(*run, "--steps=15")
        self.refuses(1, ["f/step000000.png", "another folder"], *run, "--steps=3", "--seed=1")
        self.lowdim(*run, "--steps=3")
        self.assertEqual(len(os.listdir(self.folder / "f")), 4)


class Reports(ProgramTest):
    def setUp(self):
        super().setUp()
        self.pixels = np.rint(255 * photo("camera", 32, 32)) / 255
        self.image = self.save("in.png", self.pixels)

    def changed_map(self, change):
        self.lowdim("analyze", self.image, "-o", "map.npz")
        arrays = dict(self.load("map.npz"))
        arrays["covariance"] = change(arrays["covariance"])
        np.savez(self.folder / "changed.npz", **arrays)
        return "changed.npz"

    def test_a_map_that_no_image_has_is_refused(self):
        off_diagonal = 1 - np.eye(4)
        for change in [np.negative, lambda matrices: matrices + 0.2 * off_diagonal]:
            self.refuses(
                1, ["negative eigenvalue"], "synth", self.changed_map(change), "-o", "o.npy"
            )

    def test_a_map_at_any_scale(self):
        for factor in [1e-30, 1e-6, 1e20]:
            report = self.lowdim("synth", self.changed_map(lambda c: factor * c), "-o", "o.npy")
            self.assertLess(report["map_mismatch"], 0.01)
            self.assertAlmostEqual(report["mean"] / factor**0.5 / self.pixels.mean(), 1, delta=0.02)

    def test_a_map_that_is_out_of_reach_is_not_called_a_success(self):
        report = self.lowdim("synth", self.changed_map(lambda c: 25 * c), "-o", "o.npy")
        self.assertEqual(report["stop_reason"], "stuck")

    def test_a_batch_counts_its_matches(self):
        for steps, matched in [(2, 0), (2000, 2)]:
            report = self.lowdim(
                "synth",
                self.image,
                "--seeds=0-1",
                "--tolerance=0.01",
                f"--steps={steps}",
                "-o",
                "out",
            )
            self.assertEqual((report["matched"], report["not_matched"]), (matched, 2 - matched))

    def test_the_record_says_how_a_stimulus_was_made(self):
        self.lowdim("train", self.image, "--kernel=4", "--steps=20", "-o", "bank.npz")
        (trained_on,) = self.record("bank.npz")["settings"]["trained_on"]
        self.lowdim("analyze", self.image, "--bank=bank.npz", "--window=24", "-o", "map.npz")
        self.lowdim("synth", "map.npz", "--tolerance=0.01", "--steps=9", "-o", "out/")
        self.lowdim("convert", self.image, "-o", "out")
        line = json.loads(self.bytes("out/results.jsonl").splitlines()[-1])
        self.assertEqual(trained_on, {"name": "in.png", "xxh128": line["input_xxh128"]})
        report = self.record("out/map-seed000.png")["report"]
        self.assertEqual(
            [report[key] for key in ("bank", "tolerance", "window_sigma")], ["bank.npz", 0.01, 4.5]
        )
        self.assertAlmostEqual(report["original_mean"], self.pixels.mean(), places=5)
        self.assertAlmostEqual(report["original_rms_contrast"], self.pixels.std(), places=5)

    def test_a_bank_of_logarithms_measures_logarithms(self):
        self.lowdim("train", "--log-intensity", "--max-size=128", "-o", "bank.npz")
        logarithm = np.log(self.pixels / self.pixels.mean() + 0.01)
        run = ["--bank=bank.npz", "--window=8", "--stride=2"]
        self.lowdim("analyze", self.image, *run, "-o", "a.npz")
        self.lowdim(
            "analyze", self.save("log.npy", logarithm), *run, "--no-log-intensity", "-o", "b.npz"
        )
        np.testing.assert_allclose(
            self.load("a.npz")["covariance"], self.load("b.npz")["covariance"], atol=1e-4
        )
        self.lowdim("synth", "a.npz", "-o", "o.npy")
        self.assertLess(np.abs(self.load("o.npy") - self.pixels).mean(), 0.005)

    def test_threads_that_cannot_start(self):
        run = ["synth", self.image, "--steps=5"]
        self.lowdim(*run, "--threads=64", "-o", "a.npy", **memory_cap(293))
        self.lowdim(*run, "--threads=1", "-o", "b.npy")
        self.assertEqual(self.bytes("a.npy"), self.bytes("b.npy"))
