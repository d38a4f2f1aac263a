"""Ctrl-C, a scheduler's SIGTERM, a lost terminal's SIGHUP, and checkpoints."""

import json
import signal
import time

from support import ProgramTest, photo

ENDLESS = ["--method=paper", "--steps=1000000000"]


class Interruption(ProgramTest):
    def setUp(self):
        super().setUp()
        self.image = self.save("in.png", photo("camera", 40, 48))

    def interrupt(self, sign, *arguments, sent=signal.SIGINT):
        """The report of a run that gets the signal once the file `sign` exists."""
        process = self.spawn(*arguments, "--json")
        while not (self.folder / sign).exists():
            self.assertIsNone(process.poll())
            time.sleep(0.001)
        process.send_signal(sent)
        self.assertEqual(process.wait(), -sent)
        (self.folder / sign).unlink()
        report = json.loads(process.stdout.read())
        self.assertEqual(report["stop_reason"], "interrupted")
        return report

    def interrupt_job(self, *arguments, **options):
        frames = f"{arguments[0]}-frames"
        sign = f"{frames}/step000020.png"
        return self.interrupt(sign, *arguments, f"--frames={frames}", **options)

    def test_the_result_so_far_is_kept_and_marked(self):
        start = self.lowdim("synth", self.image, "--method=paper", "--steps=0", "-o", "start.png")
        report = self.interrupt_job("synth", self.image, *ENDLESS, "-o", "out.png")
        self.assertLess(report["map_mismatch"], start["map_mismatch"])
        self.assertTrue(report["unfinished"] and self.record("out.png")["unfinished"])
        self.assertEqual(json.loads(self.bytes("out.png.unfinished"))["steps"], report["steps"])
        self.lowdim("synth", self.image, "--steps=2", "-o", "out.png")
        self.assertNotIn("unfinished", self.record("out.png"))
        self.assertFalse((self.folder / "out.png.unfinished").exists())

    def test_a_finished_result_is_not_replaced(self):
        self.write("out.npy", b"finished")
        report = self.interrupt_job("synth", self.image, *ENDLESS, "-o", "out.npy")
        self.assertEqual(report["output"], "out.unfinished.npy")
        self.assertEqual(self.bytes("out.npy"), b"finished")
        self.assertEqual(self.load("out.unfinished.npy").shape, (40, 48))

    def test_an_interrupted_run_resumes_to_the_same_bytes(self):
        for sent, kind, run in [
            (signal.SIGINT, "tif", ["synth", self.image, "--depth=float"]),
            (signal.SIGTERM, "npz", ["train", self.image, "--kernel=8"]),
            (signal.SIGHUP, "png", ["synth", self.image]),
        ]:
            (self.folder / "c.npz").unlink(missing_ok=True)
            report = self.interrupt_job(*run, *ENDLESS, "--checkpoint=c.npz", "-o", f"a.{kind}",
                                        sent=sent)
            self.assertIn("unfinished", str(self.record(f"a.{kind}")))
            run += ["--method=paper", "--steps", report["steps"] + 30]
            self.lowdim(*run, "--resume=c.npz", "--checkpoint=c.npz", "--threads=1",
                        "-o", f"a.{kind}")
            self.lowdim(*run, "-o", f"b.{kind}")
            self.assertEqual(self.bytes(f"a.{kind}"), self.bytes(f"b.{kind}"))

    def test_the_default_method_resumes_to_the_same_bytes(self):
        run = ["synth", self.save("big.png", photo("camera", 96, 96)), "--steps=900"]
        self.interrupt_job(*run, "--checkpoint=c.npz", "-o", "a.npy")
        resumed = self.lowdim(*run, "--resume=c.npz", "-o", "a.npy")
        self.assertEqual(resumed["steps"], self.lowdim(*run, "-o", "b.npy")["steps"])
        self.assertEqual(self.bytes("a.npy"), self.bytes("b.npy"))

    def test_another_run_s_checkpoint_is_refused(self):
        self.lowdim("synth", self.image, "--steps=5", "--checkpoint=c.npz", "-o", "a.png")
        other = self.save("other.png", photo("grass", 40, 48))
        self.write("cut.npz", self.bytes("c.npz")[:-99])
        for word, *arguments in [("seed", self.image, "--seed=1", "--resume=c.npz"),
                                 ("other input", other, "--resume=c.npz"),
                                 ("truncated", self.image, "--resume=cut.npz")]:
            self.refuses(1, [word], "synth", *arguments, "--checkpoint=c.npz", "-o", "b.png")

    def test_a_batch_keeps_a_finished_result(self):
        self.lowdim("synth", self.image, "--steps=2", "-o", "out/")
        before = self.bytes("out/in-seed000.png"), self.bytes("out/results.jsonl")
        process = self.spawn("synth", self.image, *ENDLESS, "-o", "out")
        self.assertIn("is made again", process.stderr.readline())
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)
        after = self.bytes("out/in-seed000.png"), self.bytes("out/results.jsonl")
        self.assertEqual(after, before)
        self.assertTrue(self.record("out/in-seed000.unfinished.png")["unfinished"])

    def test_a_batch_goes_on_where_it_stopped(self):
        run = ["synth", self.image, "--steps=40", "-o", "out"]
        made = self.interrupt("out/in-seed001.png", *run, "--seeds=0-9999")["made"]
        report = self.lowdim(*run, f"--seeds=0-{made + 1}")
        self.assertEqual((report["made"], report["up_to_date"]), (3, made - 1))
        self.assertNotIn(b"unfinished", self.bytes("out/results.jsonl"))
        self.assertEqual(list(self.folder.glob("out/*unfinished*")), [])
