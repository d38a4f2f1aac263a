"""The code in docs/research.md, run as it is written."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np

from support import BIN, ROOT, ProgramTest, photo


class Manual(ProgramTest):
    def test_research(self):
        (self.folder / "photos").mkdir()
        self.save("photos/one.png", photo("camera", 64, 64))
        self.save("mask.png", np.tri(64))
        # Only the number of steps is changed.
        preamble = f"""
            lowdim() {{
              [[ $* == *steps* || $1 == analyze ]] || set -- "$@" --steps 5
              '{BIN}/lowdim' "$@"
            }}
            export -f lowdim
        """
        cluster = {"SLURM_ARRAY_TASK_ID": "1", "SLURM_CPUS_PER_TASK": "2", "SHELL": "/bin/bash"}
        page = (ROOT / "docs/research.md").read_text()
        for language, code in re.findall(r"```(\w+)\n(.*?)```", page, re.S):
            if code.startswith("parallel") and not shutil.which("parallel"):
                continue
            if "avx2" not in self.simd_names():
                code = code.replace("avx2", "best")
            command = {"sh": ["bash", "-ec", preamble + code],
                       "python": [sys.executable, "-c", code]}
            result = subprocess.run(command[language], cwd=self.folder, capture_output=True,
                                    text=True, env={**os.environ, **cluster})
            self.assertEqual(result.returncode, 0, code + result.stderr)
        self.assertEqual(self.load("edited.npy").shape, (64, 64))
        self.assertEqual(np.linalg.matrix_rank(self.load("edited.npz")["covariance"]).max(), 2)
        self.assertTrue((self.folder / "stimuli/one-seed019.tif").exists())
