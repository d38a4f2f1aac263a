"""What the tests of the programs share. CTest sets LOWDIM_BIN."""

import io
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

if sys.platform != "win32":
    import resource

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("LOWDIM_BIN", ROOT / "build/native/bin")).resolve()
PHOTOS = ROOT / "assets/photos"
DATA = Path(os.environ["LOWDIM_TEST_DATA"]).resolve() if "LOWDIM_TEST_DATA" in os.environ else None
SANITIZED = "LOWDIM_SANITIZED" in os.environ
needs_data = unittest.skipUnless(DATA, "LOWDIM_TEST_DATA is not set")


def builtin_filters(count):
    return np.load(ROOT / f"assets/banks/bank{count}.npz")["filters"].astype(float)


def photo(name, height, width, grey=True):
    """The middle of a shipped photograph, from 0 to 1."""
    pixels = np.asarray(Image.open(PHOTOS / f"{name}.png").convert("L" if grey else "RGB"))
    top, left = (pixels.shape[0] - height) // 2, (pixels.shape[1] - width) // 2
    return pixels[top : top + height, left : left + width] / 255


def limited(kind, amount):
    """Options for call() that put a cap, such as resource.RLIMIT_AS, on the program."""
    return {"preexec_fn": lambda: resource.setrlimit(kind, (amount, amount))}


def memory_cap(megabytes):
    """AddressSanitizer and its kin reserve terabytes, so they run without the cap."""
    return {} if SANITIZED else limited(resource.RLIMIT_AS, megabytes << 20)


class ProgramTest(unittest.TestCase):
    """Runs lowdim in a folder of its own."""

    program = [BIN / "lowdim"]

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *arguments, **options):
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            cwd=self.folder, capture_output=True, encoding="utf-8", errors="replace", **options,
        )

    def spawn(self, *arguments, **options):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen(
            [*self.program, *map(str, arguments)], cwd=self.folder, text=True, **streams)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def lowdim(self, *arguments, **options):
        """The report of a run that must succeed."""
        result = self.call(*arguments, "--json", **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return json.loads(result.stdout)

    def refuses(self, status, words, *arguments, **options):
        """One line that has all the words, and no file made or changed."""
        before = self.contents()
        result = self.call(*arguments, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertEqual(result.stdout, "")
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)
        for word in words:
            self.assertIn(word, result.stderr)
        self.assertEqual(self.contents(), before)

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def save(self, name, array):
        """As .npy, or as an 8-bit image of values from 0 to 1."""
        if name.endswith(".npy"):
            np.save(self.folder / name, array)
        else:
            Image.fromarray(np.rint(255 * array).astype(np.uint8)).save(self.folder / name)
        return name

    def load(self, name):
        return np.load(io.BytesIO(self.bytes(name)))

    def bytes(self, name):
        return (self.folder / name).read_bytes()

    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)
        return name

    def picture(self, name):
        return Image.open(io.BytesIO(self.bytes(name)))

    def record(self, name):
        """What a written image, bank or map says of how it was made."""
        if name.endswith(".npz"):
            return json.loads(str(self.load(name)["meta"]))
        image = self.picture(name)
        return json.loads(image.info["lowdim"] if name.endswith(".png") else image.tag_v2[270])

    def simd_names(self):
        refusal = self.call("demo", "--simd", "?", "-o", "x.png").stderr
        return refusal.split("has ")[1].strip().split(", ")
