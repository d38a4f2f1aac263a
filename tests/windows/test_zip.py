"""The zip, unpacked into a folder whose name is not ASCII: on Windows, or else under Wine."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

import numpy as np

from desktop.window import QUICK, WindowTest
from support import BIN, ProgramTest, photo

WINE = [] if sys.platform == "win32" else ["wine"]
under_wine = unittest.skipUnless(WINE, "it needs X11 or signals")
NAME = "Żółć 写真 😀"


def setUpModule():
    work = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    subprocess.run(["cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", work], check=True)
    (package,) = work.glob("*.zip")
    with zipfile.ZipFile(package) as archive:
        archive.extractall(work / NAME)
    os.environ["LC_ALL"] = "C.UTF-8"  # by which Wine reads the names of files
    CommandLine.program = [*WINE, work / NAME / package.stem / "lowdim.exe"]
    App.app = [*WINE, work / NAME / package.stem / "lowdim-app.exe"]


class CommandLine(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / NAME).mkdir()
        self.image = self.save(f"{NAME}/{NAME}.png", photo("camera", 40, 48))

    def test_it_learns_and_synthesizes_with_each_instruction_set(self):
        self.lowdim("train", NAME, "--kernel=8", "--steps=50", "-o", f"{NAME}.npz")
        self.lowdim("analyze", self.image, "--bank", f"{NAME}.npz", "-o", "map.npz")
        for simd in self.simd_names():
            self.lowdim("synth", self.image, "--window=8", "--stride=2", "--steps=300",
                        "--threads=2", "--simd", simd, "-o", f"{NAME}\\{simd}.npy")
            result = self.load(f"{NAME}/{simd}.npy")
            self.assertGreater(np.corrcoef(result.flat, photo("camera", 40, 48).flat)[0, 1], 0.98)

    def test_errors_name_the_file(self):
        self.refuses(1, [f"'{NAME}.jpg'"], "synth", f"{NAME}.jpg", "-o", "out.png")
        self.refuses(2, ["also an input"], "synth", self.image, "-o", self.image[:-3] + "PNG")
        self.refuses(1, ["memory"], "texture", self.image, "--size=10000x10000", "-o", "out.png")

    def test_a_checkpoint_is_read_and_replaced(self):
        run = ["synth", self.image, "--method=paper"]
        self.lowdim(*run, "--steps=5", "--checkpoint=c.npz", "-o", "a.npy")
        self.lowdim(*run, "--steps=9", "--checkpoint=c.npz", "--resume=c.npz", "-o", "a.npy")
        self.lowdim(*run, "--steps=9", "-o", "b.npy")
        self.assertEqual(self.bytes("a.npy"), self.bytes("b.npy"))

    @unittest.skipIf(WINE, "Wine's C library expands no wildcards")
    def test_wildcards_are_expanded(self):
        self.assertEqual(self.lowdim("analyze", f"{NAME}\\*.png", "-o", "a.npz")["columns"], 12)

    def test_batches_share_a_folder(self):
        run = ["synth", NAME, "--steps=2", "-o", "ü"]
        for process in [self.spawn(*run, f"--seeds={seeds}") for seeds in ["0-9", "10-19"]]:
            self.assertEqual(process.wait(), 0, process.stderr.read())
        lines = self.bytes("ü/results.jsonl").splitlines()
        self.assertCountEqual([json.loads(line)["output"] for line in lines],
                              [f"{NAME}-seed{seed:03}.png" for seed in range(20)])
        self.assertEqual(self.lowdim(*run, "--seeds=0-19")["up_to_date"], 20)

    @under_wine
    def test_ctrl_c_keeps_the_result_so_far(self):
        process = self.spawn("synth", self.image, "--method=paper", "--steps=1000000000",
                             "--frames=frames", "-o", "out.png")
        while not (self.folder / "frames/step000020.png").exists():
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        self.assertNotEqual(process.wait(), 0)
        self.assertTrue(self.record("out.png")["unfinished"])


@under_wine
class App(WindowTest):
    def app_environment(self):
        return self.environment

    def quit(self, app):
        self.xdotool("search", "--name", "^lowdim$", "windowfocus", "key", "alt+F4")
        self.assertEqual(app.wait(), 0)

    def answer(self, title, name):
        self.xdotool("search", "--sync", "--onlyvisible", "--name", title, "windowfocus")
        self.type(name)

    def test_a_photograph_is_opened_and_emerges_and_is_saved(self):
        self.save(f"{NAME}.png", photo("coffee", 96, 128))
        self.start(*QUICK, "--window=8", "--stride=2", f"{NAME}.png", zenity=False)
        self.done(image=f"{NAME}.png")
        shown = np.corrcoef(self.pixels("original-view"), self.pixels("result-view"))
        self.assertGreater(shown[0, 1], 0.98)

        self.click("save-image")
        self.answer("^Save$", "été")
        self.until(lambda state: state["notices"])
        self.assertEqual(self.picture("été.png").size, (128, 96))

        self.click("open-image")
        self.answer("^Open images", "été.png")
        self.until(lambda state: state["settings"]["image"].endswith("\\été.png"))
