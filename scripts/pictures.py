"""Makes the pictures of docs/ with the built programs. Run it through ./dev pictures."""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

PICTURES = Path("docs/pictures")
GAP = 6


def lowdim(*arguments: object) -> None:
    subprocess.run(["build/native/bin/lowdim", *map(str, arguments)], check=True)


def result(command: str, name: str, *options: object) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        lowdim(command, f"assets/photos/{name}.png", *options, "-o", f"{folder}/x.png")
        return Image.open(f"{folder}/x.png").copy()


def save_sheet(name: str, rows: list[list[Image.Image]]) -> None:
    width, height = (side + GAP for side in rows[0][0].size)
    sheet = Image.new("L", (width * len(rows[0]) - GAP, height * len(rows) - GAP), "white")
    for y, row in enumerate(rows):
        for x, image in enumerate(row):
            sheet.paste(image, (x * width, y * height))
    sheet.save(PICTURES / name, optimize=True)


def texture_row(name: str, other: str) -> list[Image.Image]:
    mixing = ["--mix-with", f"assets/photos/{other}.png"]
    return [
        ImageOps.crop(result("convert", name), 64),
        *(
            result("texture", name, "--size", 256, *options)
            for options in (["--layers", 1], [], mixing)
        ),
    ]


if __name__ == "__main__":
    lowdim("figures", "-o", PICTURES)
    for numbers in PICTURES.glob("*.csv"):
        numbers.unlink()
    pairs = [("brick", "grass"), ("grass", "gravel"), ("gravel", "brick")]
    save_sheet("textures.png", [texture_row(*pair) for pair in pairs])
    small = ["astronaut", "--grey", "--max-size", "256"]
    stacked = [result("synth", *small, "--layers", layers) for layers in (1, 2)]
    save_sheet("layers.png", [[result("convert", *small), *stacked]])
