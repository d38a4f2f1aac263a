"""The docs: their code, run as it is written, their links, and their list of options."""

import csv
import os
import re
import shutil
import subprocess
import sys

import numpy as np

from support import BIN, ROOT, ProgramTest, photo


PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(ProgramTest):
    def test_links(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    self.assertIn(anchor, anchors(target), page.name)

    def test_every_command_and_option_is_listed(self):
        page = (ROOT / "docs/cli.md").read_text()
        commands = re.findall(r"^  (\w+)", self.call("--help").stdout, re.M)
        self.assertGreater(len(commands), 10)
        for command in commands:
            self.assertIn(f"| `{command} ", page)
            options = re.findall(r"^  (--[\w-]+)", self.call(command, "--help").stdout, re.M)
            for option in options:
                self.assertIn(f"`{option}", page)

    def test_what_is_generated_from_the_option_tables_is_current(self):
        script = [sys.executable, ROOT / "scripts/generate.py", BIN / "lowdim", "--check"]
        result = subprocess.run(script, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_code(self):
        """./dev runs the tests; tests/install follows the CMake recipes, tests/python its page."""
        (self.folder / "photos").mkdir()
        self.save("photos/one.png", photo("camera", 64, 64))
        self.save("photo.jpg", photo("coffee", 64, 80, grey=False))
        self.save("mask.png", np.tri(64))
        # Only the number of steps is changed.
        preamble = f"""
            lowdim() {{
              [[ $* == *steps* || ! $1 =~ demo|train|synth|texture ]] || set -- "$@" --steps 5
              '{BIN}/lowdim' "$@"
            }}
            export -f lowdim
        """
        cluster = {"SLURM_ARRAY_TASK_ID": "1", "SLURM_CPUS_PER_TASK": "2", "SHELL": "/bin/bash"}
        pages = [page for page in PAGES if page.stem not in ("building", "embedding", "python")]
        text = "".join(page.read_text() for page in pages).replace("./dev cli ", "lowdim ")
        text = re.sub(r"^(./dev|git) .*\n", "", text, flags=re.M)
        for language, code in re.findall(r"```(sh|python)\n(.*?)```", text, re.S):
            if code.startswith("parallel") and not shutil.which("parallel"):
                continue
            if "avx2" not in self.simd_names():
                code = code.replace("avx2", "best")
            command = {
                "sh": ["bash", "-ec", preamble + code],
                "python": [sys.executable, "-c", code],
            }
            result = subprocess.run(
                command[language],
                cwd=self.folder,
                capture_output=True,
                text=True,
                env={**os.environ, **cluster},
            )
            self.assertEqual(result.returncode, 0, code + result.stderr)
        self.assertEqual(self.load("edited.npy").shape, (64, 64))
        self.assertEqual(np.linalg.matrix_rank(self.load("edited.npz")["covariance"]).max(), 2)
        self.assertTrue((self.folder / "stimuli/one-seed019.tif").exists())
        self.check_figures()

    def plotted(self, figure, title, series):
        with open(self.folder / f"figures/figure{figure}.csv", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        wanted = [row for row in rows if title in row["plot"] and row["series"] == series]
        return wanted[0]["plot"], *np.array([[row["x"], row["y"]] for row in wanted], float).T

    def check_figures(self):
        widths = [self.picture(f"figures/figure{number}.png").width for number in range(1, 9)]
        self.assertEqual(widths, [1920] * 8)
        title, across, down = self.plotted(2, "0.9", "pixels")
        self.assertAlmostEqual(np.corrcoef(across, down)[0, 1], float(title.split()[1]), delta=0.05)
        for title, skewed in [("oriented filters, photo", True), ("noise", False), ("scr", False)]:
            shares = self.plotted(3, title, "")[2]
            self.assertAlmostEqual(shares.sum(), 1, places=3)
            self.assertEqual(shares[-1] > 3 * shares[0], skewed)
        numbers = self.bytes("figures/numbers.md").decode()
        for series in ["with scaling", "without scaling"]:
            self.assertIn(f"{series} | {self.plotted(4, 'learning', series)[2][-1]:.2f} |", numbers)
        pairs = re.findall(
            r"covariance map at .* ([\d.]+)% by the paper's method, ([\d.]+)%", numbers
        )
        self.assertEqual([float(ours) < float(theirs) for theirs, ours in pairs], [True] * 3)
