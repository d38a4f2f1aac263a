"""Every file of the public format suites, against Pillow or against its own bytes."""

import struct
import zlib

import numpy as np
from PIL import Image, ImageOps

from support import DATA, ProgramTest, needs_data


def on_white(pixels):
    """From H×W×2 or H×W×4."""
    alpha = pixels[..., -1:]
    return pixels[..., :-1] * alpha + 1 - alpha


def pillow(path):
    with Image.open(path) as file:
        image = ImageOps.exif_transpose(file)
    if image.mode == "F":
        return np.asarray(image)
    if image.mode.startswith("I"):
        signed = path.name == "int16.tif"
        return np.asarray(image) / (32767 if signed else 65535)
    return on_white(np.asarray(image.convert("RGBA")) / 255)


def plain_png(path):
    """A PNG decoder from the specification, since Pillow drops the low byte of 16-bit colour."""
    data, at, chunks = path.read_bytes(), 8, {}
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + length]
        at += 12 + length
    width, height, bits, colour, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    samples = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colour]
    levels = np.zeros((height, width, samples), int)
    stream, step = zlib.decompress(chunks[b"IDAT"]), max(1, samples * bits // 8)
    adam7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2),
             (1, 0, 2, 1)]
    for top, left, down, across in adam7 if interlaced else [(0, 0, 1, 1)]:
        part = levels[top::down, left::across]
        size = (part.shape[1] * samples * bits + 7) // 8
        above = bytearray(step + size)
        for row in part if part.size else []:
            kind, line = stream[0], bytearray(step) + stream[1 : 1 + size]
            stream = stream[1 + size :]
            for i in range(step, len(line)):
                a, b, c = line[i - step], above[i], above[i - step]
                paeth = min((a, b, c), key=lambda near: abs(a + b - c - near))
                line[i] = (line[i] + (0, a, b, (a + b) // 2, paeth)[kind]) % 256
            digits = np.unpackbits(np.frombuffer(line[step:], np.uint8))[: row.size * bits]
            row[:] = digits.reshape(*row.shape, bits) @ 2 ** np.arange(bits)[::-1]
            above = line
    key = chunks.get(b"tRNS", b"")
    if colour == 3:
        palette = np.frombuffer(chunks[b"PLTE"], np.uint8).reshape(-1, 3)
        alpha = np.frombuffer(key.ljust(len(palette), b"\xff"), np.uint8)
        return on_white(np.column_stack([palette, alpha])[levels[..., 0]] / 255)
    pixels = levels / (2**bits - 1)
    if key:
        pixels[(levels == np.frombuffer(key, ">u2")).all(axis=2)] = 1
    return on_white(pixels) if samples % 2 == 0 else pixels


def plain_tiff(path):
    """The strips of a TIFF that Pillow cannot read in full: uncompressed, or with no predictor."""
    data = path.read_bytes()
    order = "<" if data[:2] == b"II" else ">"
    (start,) = struct.unpack_from(order + "I", data, 4)
    tags = {}
    for index in range(struct.unpack_from(order + "H", data, start)[0]):
        entry = start + 2 + 12 * index
        tag, kind, count, offset = struct.unpack_from(order + "HHII", data, entry)
        if kind in (3, 4):
            code = order + "HI"[kind - 3] * count
            tags[tag] = struct.unpack_from(
                code, data, offset if struct.calcsize(code) > 4 else entry + 8)
    strips = [data[at : at + size] for at, size in zip(tags[273], tags[279])]
    unpack = {1: bytes, 5: lzw, 8: zlib.decompress, 32946: zlib.decompress}[tags[259][0]]
    floats = tags.get(339, [1])[0] == 3
    pixels = np.frombuffer(b"".join(map(unpack, strips)),
                           f"{order}{'f' if floats else 'u'}{tags[258][0] // 8}")
    pixels = pixels.reshape(tags[257][0], tags[256][0], -1)
    if tags.get(317, [1])[0] == 2:
        pixels = pixels.cumsum(axis=1) % 65536
    return pixels if floats else pixels / 65535


def lzw(data):
    digits, at, out, table, last = "".join(f"{byte:08b}" for byte in data), 0, [], [0] * 258, b""
    while True:
        width = min(12, (len(table) + 1).bit_length())
        code, at = int(digits[at : at + width], 2), at + width
        if code == 257:
            return b"".join(out)
        if code == 256:
            table, last = [bytes([byte % 256]) for byte in range(258)], b""
            continue
        word = table[code] if code < len(table) else last + last[:1]
        table += [last + word[:1]] if last else []
        out.append(last := word)


@needs_data
class Formats(ProgramTest):
    def read(self, path):
        self.lowdim("convert", path, "-o", "read.npy")
        return np.atleast_3d(self.load("read.npy"))

    def compare(self, pattern, count, reference, tolerance=1e-6, skip=()):
        paths = [path for path in sorted(DATA.glob(pattern)) if path.name not in skip]
        self.assertEqual(len(paths), count)
        for path in paths:
            with self.subTest(path.name):
                actual, expected = self.read(path), np.atleast_3d(reference(path))
                self.assertEqual(actual.shape[:2], expected.shape[:2])
                self.assertLessEqual(np.abs(actual - expected).max(), tolerance)

    def test_png(self):
        self.compare("formats/pngsuite/*.png", 161, plain_png)

    def test_jpeg(self):
        self.compare("formats/jpeg/*", 7, pillow, skip=["flower_small.cmyk.jpg"])

    def test_cmyk(self):
        # Pillow rounds to 8 bits after converting.
        self.compare("formats/*/*cmyk*", 2, pillow, 0.51 / 255)

    def test_exif_orientation(self):
        self.compare("formats/exif/*.jpg", 18, pillow)

    def test_webp(self):
        self.compare("formats/webp/*", 6, pillow)

    def test_bmp(self):
        self.compare("formats/bmp/*", 6,
                     lambda path: plain_png(DATA / f"formats/reference/{path.stem}.png"))

    def test_pnm(self):
        self.compare("formats/pnm/*", 6, pillow, skip=["flower_small.g.depth10.pgm"])
        self.compare("classic/*.pgm", 9, pillow)
        self.compare("formats/pnm/*depth10*", 1, lambda path: np.frombuffer(
            path.read_bytes()[-2 * 510 * 532 :], ">u2").reshape(532, 510) / 1023)

    def test_tiff(self):
        deep = ["gradient-1c-64b-float.tiff", "gradient-3c-32b-float.tiff", "rgb-3c-16b.tiff",
                "video-001-16bit.tiff"]
        others = ["BigTIFFMotorola.tif", "cmyk-3c-8b.tiff", "palette-1c-8b.tiff"]
        self.compare("formats/tiff/*", 27, pillow, skip=deep + others)
        for name in deep:
            self.compare(f"formats/tiff/{name}", 1, plain_tiff)
        self.compare("formats/tiff/BigTIFFMotorola.tif", 1,
                     lambda path: pillow(path.with_name("BigTIFF.tif")))
        # Pillow keeps the high byte of a palette's 16-bit levels.
        self.compare("formats/tiff/palette-1c-8b.tiff", 1, pillow, 1 / 255)

    def test_later_pages_get_a_notice(self):
        (path,) = DATA.glob("formats/tiff/*multipage*")
        self.assertIn("first page", self.call("convert", path, "-o", "x.npy").stderr)

    def test_van_hateren(self):
        self.compare("vanhateren/*.iml", 8,
                     lambda path: np.fromfile(path, ">u2").reshape(1024, 1536)[:, 2:-2] / 65535,
                     1e-7)
