"""Many inputs and seeds into a folder."""

import json
import os
import resource

from support import ProgramTest, builtin_filters, limited, photo


class Batches(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "in").mkdir()
        self.a = self.save("in/a.png", photo("camera", 16, 24))
        self.b = self.save("in/b é.v2.tif", photo("grass", 20, 16))

    def batch(self, *arguments):
        """How many were made, and how many were up to date."""
        report = self.lowdim("synth", "--steps=3", *arguments, "-o", "out")
        return report["made"], report["up_to_date"]

    def records(self):
        records = [json.loads(line) for line in self.bytes("out/results.jsonl").splitlines()]
        by_name = {record["output"]: record for record in records}
        self.assertEqual(len(by_name), len(records))
        return by_name

    def test_results_equal_those_of_single_runs(self):
        self.assertEqual(self.batch(self.a, self.b, "--seeds=7,999-1000", "--format=tif"), (6, 0))
        names = [f"{name}-seed{seed}.tif"
                 for name in ("a", "b é.v2") for seed in ("007", 999, 1000)]
        self.assertCountEqual(os.listdir(self.folder / "out"), names + ["results.jsonl"])
        self.assertCountEqual(self.records(), names)
        single = self.lowdim("synth", self.b, "--steps=3", "--seed=7", "-o", "single.tif")
        self.assertEqual(self.bytes("out/b é.v2-seed007.tif"), self.bytes("single.tif"))
        record = self.records()["b é.v2-seed007.tif"]
        self.assertEqual((record["input"], record["seed"], record["status"]), (self.b, 7, "made"))
        for key in ["map_mismatch", "relative_error", "mean", "steps", "stop_reason"]:
            self.assertEqual(record[key], single[key])

    def test_only_what_is_missing_or_stale_is_made_again(self):
        bank = self.save("bank.npy", builtin_filters(4))
        usual = ["in", "--seeds=0-1", "--bank", bank]
        self.assertEqual(self.batch(*usual), (4, 0))
        before = self.contents()
        os.utime(self.folder / self.a)
        self.assertEqual(self.batch(*usual, "--threads=1"), (0, 4))
        self.assertEqual(self.batch(self.folder / "in", "--seeds=0-1", f"--bank=./{bank}"), (0, 4))
        self.assertEqual(self.contents(), before)
        (self.folder / "out/a-seed000.png").unlink()
        self.write("out/a-seed001.png", b"spoiled")
        self.assertEqual(self.batch(*usual), (2, 2))
        self.save(self.b, photo("brick", 20, 16))
        self.assertEqual(self.batch(*usual), (2, 2))
        self.save(bank, builtin_filters(4)[::-1])
        self.assertEqual(self.batch(*usual), (4, 0))
        self.assertEqual(self.batch(*usual, "--window=8"), (4, 0))
        self.assertEqual(self.batch("in", "--seeds=0-2", "--bank", bank, "--window=8"), (2, 4))
        self.assertEqual({r["settings"]["window"] for r in self.records().values()}, {8})

    def test_a_changed_start_is_stale(self):
        for name, expected in [("brick", (1, 0)), ("brick", (0, 1)), ("grass", (1, 0))]:
            start = self.save("start.png", photo(name, 16, 24))
            self.assertEqual(self.batch(self.a, "--seeds=0", "--start", start), expected)

    def test_one_bad_input_does_not_stop_the_rest(self):
        self.write("in/0.png", b"")
        self.write("in/README", b"Stimuli")
        result = self.call("synth", "absent.png", "in", "--steps=3", "--seeds=0-1", "-o", "out",
                           "--json")
        self.assertEqual(result.returncode, 1)
        self.assertEqual([json.loads(result.stdout)[key] for key in ("made", "failed")], [4, 4])
        self.assertEqual(len(result.stderr.splitlines()), 3, result.stderr)
        self.assertIn("empty", self.records()["0-seed001.png"]["error"])
        self.save("in/0.png", photo("brick", 16, 16))
        self.assertEqual(self.batch("in", "--seeds=0-1"), (2, 4))
        self.assertEqual(self.records()["0-seed001.png"]["status"], "made")

    def test_processes_share_a_folder(self):
        for steps in (2, 3):
            tasks = [self.spawn("synth", "in", f"--steps={steps}", "--threads=1", "-o", "out",
                                f"--seeds={5 * task}-{5 * task + 4}") for task in range(6)]
            self.assertEqual([task.wait() for task in tasks], [0] * 6)
            self.assertEqual([record["steps"] for record in self.records().values()], [steps] * 60)
        self.assertEqual(self.batch("in", "--seeds=0-29"), (0, 60))

    def test_a_torn_record_is_made_again(self):
        self.batch("in")
        self.write("out/results.jsonl", self.bytes("out/results.jsonl")[:-30])
        self.assertEqual(self.batch("in"), (1, 1))
        self.assertEqual(len(self.records()), 2)

    def test_a_full_disk_stops_it_with_whole_records(self):
        result = self.call("synth", "in", "--steps=3", "--seeds=0-9", "-o", "out",
                           **limited(resource.RLIMIT_FSIZE, 2500))
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "^lowdim: cannot write 'out/results.jsonl'.*\n$")
        kept = sum(record["status"] == "made" for record in self.records().values())
        self.assertEqual(self.batch("in", "--seeds=0-9"), (20 - kept, kept))

    def test_namesakes_never_replace_each_other(self):
        other = self.save("a.png", photo("brick", 16, 24))
        self.refuses(2, [self.a, other], "synth", self.a, other, "-o", "out")
        self.assertEqual(self.batch(self.a, f"./{self.a}"), (1, 0))
        before = self.contents()
        result = self.call("synth", other, "--steps=3", "-o", "out")
        self.assertEqual((result.returncode, self.contents()), (1, before))
        self.assertIn("would replace", result.stderr)

    def test_no_input_is_overwritten(self):
        second = self.save("in/a-seed000.png", photo("brick", 16, 24))
        before = self.bytes(second)
        result = self.call("synth", self.a, second, "--steps=1", "-o", "in")
        self.assertEqual((result.returncode, self.bytes(second)), (1, before))
        self.refuses(2, ["input"], "convert", "in", "-o", "in/")

    def test_usage(self):
        self.refuses(2, ["out.png", "folder"], "synth", self.a, self.b, "-o", "out.png")
        self.refuses(2, ["--seed"], "synth", self.a, "--seeds=1-2", "--seed=1", "-o", "out")
        self.refuses(2, ["c.npz"], "synth", "in", "--checkpoint=c.npz", "-o", "out")
        self.refuses(1, ["absent.npz"], "synth", "in", "--bank=absent.npz", "-o", "out")

    def test_other_commands(self):
        self.lowdim("analyze", "in", "--window=8", "-o", "maps")
        self.lowdim("edit", "maps", "--rank=2", "-o", "edited")
        self.assertEqual(self.batch("edited"), (2, 0))
        settings = self.records()["a-seed000.png"]["settings"]
        self.assertEqual((settings["map"]["window"], settings.get("window")), (8, None))
        self.lowdim("convert", self.a, "--format=npy", "-o", "arrays")
        self.assertEqual(self.load("arrays/a.npy").shape, (16, 24))
