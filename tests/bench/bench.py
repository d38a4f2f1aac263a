"""Prints the tables of the docs. Run it through ./dev bench, on an idle machine."""

import argparse

from interfaces import interfaces
from model import model
from quality import compress, denoise, restore, synthesis
from sizes import sizes
from speed import scaling, speed
from textures import texture
from wide import windows

PARTS = {
    part.__name__: part
    for part in (speed, scaling, sizes, interfaces, model, synthesis, windows, denoise, restore,
                 compress, texture)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, default="speed")
    PARTS[parser.parse_args().part]()
