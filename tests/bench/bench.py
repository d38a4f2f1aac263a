"""Prints the tables of the docs. Run it through ./dev bench, on an idle machine."""

import argparse

from quality import denoise, restore, synthesis
from speed import scaling, speed

PARTS = {part.__name__: part for part in (speed, scaling, synthesis, denoise, restore)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, default="speed")
    PARTS[parser.parse_args().part]()
