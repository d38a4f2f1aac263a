"""A short seeded run of each fuzzer. LOWDIM_FUZZ_SECONDS asks for a long one, from a new seed."""

import io
import json
import os
import subprocess

import numpy as np
from PIL import Image, ImageCms

from support import BIN, ROOT, ProgramTest, photo


def images(kind, modes, variants):
    picture = Image.fromarray(np.rint(255 * photo("chelsea", 9, 11, grey=False)).astype(np.uint8))
    for mode in modes.split():
        for options in [{}, *variants]:
            picture.convert(mode).save(file := io.BytesIO(), kind, **options)
            yield file.getvalue()


def arrays():
    for array in [np.ones((3, 4), ">f2"), np.ones((2, 3, 3), "i4", "F"), np.ones((2, 2), bool),
                  np.array("été 😀")]:
        np.save(file := io.BytesIO(), array)
        yield file.getvalue()


def corpora():
    exif = Image.Exif()
    exif[0x112] = 6
    tagged = {"exif": exif.tobytes(),
              "icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()}
    bitmaps = list(images("BMP", "1 L P RGB RGBA", []))
    samples = ROOT / "tests/samples"
    with np.load(samples / "map-v1.npz") as archive:
        meta = json.loads(str(archive["meta"]))
    meta["image"].update(width=8, height=8)
    meta["settings"].update(stride=4)
    meta["edits"] = [{"name": "rank", "amount": 1}]
    return {
        "bmp": bitmaps + [bitmaps[1][:30] + b"\1" + bitmaps[1][31:-9] + b"\0\1"],
        "checkpoint": [b'{"format_version":1,"settings":{"seed":0},"numbers":{"steps":[1]}}'],
        "exif": [exif.tobytes()],
        "jpeg": images("JPEG", "L RGB CMYK", [{"progressive": True}, tagged]),
        "map_meta": [json.dumps(meta).encode()],
        "model": [path.read_bytes() for path in samples.glob("*.npz")],
        "npy": arrays(),
        "options": [b"\0011x2+3+4", b"\00416", b"\0073e-4"],
        "png": images("PNG", "1 LA P RGBA I", [tagged]),
        "pnm": [*images("PPM", "1 L RGB I", []), b"P1 2 1 01", b"P3 # a\n1 1 9 1 2 3"],
        "tiff": [*images("TIFF", "1 LA P RGBA CMYK F", [{"compression": "tiff_lzw"}]),
                 *images("TIFF", "RGB", [{"compression": "jpeg"}, tagged]),
                 *images("TIFF", "1", [{"compression": "group4"}])],
        "webp": images("WEBP", "RGB RGBA", [{"lossless": True}, tagged]),
    }


class Fuzzers(ProgramTest):
    def test_each_parser(self):
        seconds = os.environ.get("LOWDIM_FUZZ_SECONDS")
        length = [f"-max_total_time={seconds}"] if seconds else ["-seed=1", "-runs=5000"]
        seeds = corpora()
        self.assertCountEqual([f"fuzz_{name}" for name in seeds],
                              [path.name for path in BIN.glob("fuzz_*")])
        for name, corpus in seeds.items():
            for index, content in enumerate(corpus):
                self.write(f"{name}/{index}", content)
            with self.subTest(name):
                result = subprocess.run(
                    [BIN / f"fuzz_{name}", *length, "-timeout=60",
                     f"-artifact_prefix={BIN.parent}/{name}-", name],
                    cwd=self.folder, capture_output=True, text=True, errors="replace")
                self.assertEqual(result.returncode, 0, result.stderr[-5000:])
