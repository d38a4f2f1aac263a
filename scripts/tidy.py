"""tidy.py BUILD CACHE FLAG...: runs clang-tidy on our sources in BUILD's compile commands.

A source that passes leaves a mark in CACHE, named by all that the verdict depends on. It is not
checked again, in this clone or another, until some of that changes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD, CACHE = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
TIDY = ["clang-tidy-22", "--quiet", *(f"--extra-arg={flag}" for flag in sys.argv[3:])]
RULES = subprocess.check_output([*TIDY, "--version"]) + (ROOT / ".clang-tidy").read_bytes()


def mark_of(entry: dict[str, str]) -> Path:
    """Libraries' headers are left out: the command names their folders, and those the release."""
    words = shlex.split(entry["command"])
    output = words.index("-o")
    del words[output:output + 2]
    rule = subprocess.check_output([*words, "-MM"], cwd=entry["directory"], text=True)
    digest = hashlib.sha256(RULES + " ".join(words).replace(str(ROOT), "").encode())
    for path in shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(Path(entry["directory"], path).read_bytes())
    return CACHE / digest.hexdigest()


def passes(entry: dict[str, str]) -> bool:
    mark = mark_of(entry)
    if not mark.exists():
        result = subprocess.run([*TIDY, "-p", BUILD, entry["file"]], capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout + result.stderr, flush=True)
            return False
        mark.touch()
    return True


def main() -> None:
    ours = [entry for entry in json.loads((BUILD / "compile_commands.json").read_text())
            if ROOT in Path(entry["file"]).parents and BUILD not in Path(entry["file"]).parents]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(passes, ours))
    print(f"clang-tidy: {sum(verdicts)} of {len(ours)} files pass")
    sys.exit(0 if ours and all(verdicts) else 1)


if __name__ == "__main__":
    main()
