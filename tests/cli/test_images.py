"""Image files as other programs write and read them."""

import io
import itertools
import struct

import numpy as np
from PIL import Image, ImageCms, ImageOps

from support import ProgramTest, photo

COLOUR = np.rint(255 * photo("chelsea", 21, 34, grey=False)).astype(np.uint8)
GREY = COLOUR[..., 1]
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def bmp(width, height, bits, compression, table, raster):
    start = 54 + len(table)
    return (struct.pack("<2sIIIIiiHHI20x", b"BM", start + len(raster), 0, start, 40, width, height,
                        1, bits, compression) + table + raster)


def tiff(width, height, bits, samples, photometric, strips, **tags):
    """Big-endian, with a strip for each plane. Other tags are given as _NUMBER=values."""
    starts = list(itertools.accumulate(map(len, strips), initial=8))
    tags = {256: [width], 257: [height], 258: [bits], 262: [photometric], 273: starts[:-1],
            277: [samples], 279: list(map(len, strips)), 284: [2 if len(strips) > 1 else 1],
            **{int(tag[1:]): values for tag, values in tags.items()}}
    data, directory = b"".join(strips), b""
    for tag, values in sorted(tags.items()):
        packed = struct.pack(f">{len(values)}H", *values)
        place = packed.ljust(4, b"\0") if len(packed) <= 4 else struct.pack(">I", 8 + len(data))
        directory += struct.pack(">HHI", tag, 3, len(values)) + place
        data += packed
    return (b"MM\0*" + struct.pack(">I", 8 + len(data)) + data + struct.pack(">H", len(tags))
            + directory + bytes(4))


class Images(ProgramTest):
    def assert_reads(self, name, expected, *options, notice="", tolerance=1e-6):
        result = self.call("convert", name, *options, "-o", "read.npy")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn(notice, result.stderr) if notice else self.assertEqual(result.stderr, "")
        self.assertEqual(self.load("read.npy").shape, np.shape(expected))
        np.testing.assert_allclose(self.load("read.npy"), expected, rtol=0, atol=tolerance)

    def put(self, name, image, *kind, **options):
        image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
        image.save(self.folder / name, *kind, **options)
        return name

    def test_content_decides_the_format(self):
        for kind in ["PNG", "TIFF", "BMP", "PPM", "WEBP"]:
            for name in ["été à 5 h.JPG", "no extension", "-dash.iml"]:
                self.put(name, COLOUR, kind, lossless=True)
                self.assert_reads(f"./{name}", COLOUR / 255)

    def test_grey_stays_grey(self):
        palette = Image.fromarray(255 - GREY).convert("P")
        palette.putpalette(np.repeat(np.arange(256)[::-1], 3).astype(np.uint8).tobytes())
        for kind, image in itertools.product(["png", "tif", "bmp"], [GREY, palette]):
            self.assert_reads(self.put(f"a.{kind}", image), GREY / 255)

    def test_arrays_of_every_type_and_order(self):
        for code, order, layout in itertools.product(
                ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8", "?"],
                "<>", "CF"):
            kind = np.dtype(order + code)
            top = np.iinfo(kind).max if kind.kind in "ui" else 1
            array = (((COLOUR - 99.0 * (kind.kind != "u")) / 256) * top).astype(kind, order=layout)
            with self.subTest(kind=kind, layout=layout):
                self.assert_reads(self.save("a.npy", array), array.astype(float) / top,
                                  notice="divided" if top > 65535 else "")
        bitmap = np.asarray(Image.fromarray(GREY).convert("1"))
        self.assert_reads(self.save("a.npy", bitmap), bitmap.astype(float))
        for version in [(1, 0), (2, 0), (3, 0)]:
            file = io.BytesIO()
            np.lib.format.write_array(file, np.asfortranarray(GREY), version)
            self.assert_reads(self.write("a.npy", file.getvalue()), GREY / 255)

    def test_orientation_comes_before_the_crop(self):
        for orientation, kind in itertools.product(range(1, 9), ["jpg", "png", "webp"]):
            exif = Image.Exif()
            exif[0x112] = orientation
            name = self.put(f"a.{kind}", COLOUR, exif=exif.tobytes(), lossless=True)
            upright = np.asarray(ImageOps.exif_transpose(self.picture(name))) / 255
            with self.subTest(orientation=orientation, kind=kind):
                self.assert_reads(name, upright)
                self.assert_reads(name, upright[1:17, 3:19].reshape(8, 2, 8, 2, 3).mean((1, 3)),
                                  "--crop=16x16+3+1", "--max-size=8")
        self.assert_reads(self.write("a.tif", tiff(34, 21, 8, 1, 1, [GREY.tobytes()], _274=[6])),
                          np.rot90(GREY, -1) / 255)

    def test_grey_and_scaling_at_an_uneven_ratio(self):
        luma = COLOUR / 255 @ [0.299, 0.587, 0.114]
        areas = luma.repeat(8, 0).repeat(13, 1).reshape(8, 21, 13, 34).mean((1, 3))
        self.assert_reads(self.put("a.png", COLOUR), areas, "--grey", "--max-size=13")

    def test_transparency_is_flattened_on_white(self):
        alpha = np.broadcast_to(np.arange(1, 35, dtype=np.uint8) * 7, GREY.shape)[..., None]
        for kind in ["png", "tif", "webp"]:
            self.assert_reads(self.put(f"a.{kind}", np.dstack([COLOUR, alpha]), lossless=True),
                              1 - (1 - COLOUR / 255) * alpha / 255, notice="white")
        self.assert_reads(self.put("a.png", np.dstack([COLOUR, alpha * 0 + 255])), COLOUR / 255)

    def test_kinds_of_tiff(self):
        deep = (COLOUR * 250.0 + 7).astype(">u2")
        planes = [deep[..., channel].tobytes() for channel in range(3)]
        for content, expected, notice in [
            (tiff(34, 21, 16, 3, 2, planes), deep / 65535, ""),
            (tiff(34, 21, 16, 3, 1, planes), deep[..., 0] / 65535, "1 of its 3"),
            (tiff(3, 1, 12, 1, 1, [bytes.fromhex("001fff8000")]), [[1 / 4095, 1, 2048 / 4095]], ""),
            (tiff(2, 1, 16, 1, 1, [np.array([-2.5, 6e-6], ">f2").tobytes()], _339=[3]),
             [[-2.5, 6e-6]], ""),
            (tiff(1, 1, 8, 2, 1, [bytes([51, 102])], _338=[1]), [[0.8]], "white"),
        ]:
            self.assert_reads(self.write("a.tif", content), expected, notice=notice)
        for words, content in [(["preview"], tiff(2, 1, 8, 1, 1, [b"ab"], _254=[1])),
                               (["colour space"], tiff(1, 1, 8, 3, 8, [b"Lab"])),
                               (["ZSTD"], tiff(2, 1, 8, 1, 1, [b"ab"], _259=[50000]))]:
            self.refuses(1, words, "convert", self.write("a.tif", content), "-o", "o.npy")

    def test_kinds_of_bmp(self):
        greys = b"".join(bytes([17 * level] * 3 + [0]) for level in range(16))
        for content, levels in [
            (bmp(5, 3, 8, 1, greys, bytes.fromhex("0207 0003 01020300 0000 00020301 0209 0001")),
             [[0, 0, 0, 9, 9], [0, 0, 0, 0, 0], [7, 7, 1, 2, 3]]),
            (bmp(8, 1, 4, 2, greys, bytes.fromhex("0312 0005 34567000 0001")),
             [[1, 2, 1, 3, 4, 5, 6, 7]]),
            (bmp(1, -2, 32, 0, b"a gap", bytes.fromhex("11223300 44556680")),
             [[[3, 2, 1]], [[6, 5, 4]]]),
            (bmp(2, 1, 16, 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F), bytes.fromhex("1ff8 a002")),
             [[[15, 0, 15], [0, 5, 0]]]),
        ]:
            self.assert_reads(self.write("a.bmp", content), np.array(levels) / 15)

    def test_kinds_of_pnm(self):
        for content, expected in [
            (b"P1\n# bits\n3 1\n101", [[0, 1, 0]]),
            (b"P2 # here\r\n2#and here\r\n1\r\n1000\r\n5\t1000 # end\r\n", [[0.005, 1]]),
            (b"\xef\xbb\xbfP2 1 1 4 1", [[0.25]]),
            (b"P3 1 1 10 1 2 3", [[[0.1, 0.2, 0.3]]]),
            (b"P5 2 1 255\n\n#", [[10 / 255, 35 / 255]]),
            (b"P5\r\n2 1\r\n255\r\n\n#", [[10 / 255, 35 / 255]]),
            (b"P5 1 1 1023 \x01\x02\n", [[258 / 1023]]),
        ]:
            self.assert_reads(self.write("a.pnm", content), expected)
        for word, content in [("exceeds", b"P5 1 1 100 z"), ("follow", b"P2 1 1 9 1 2"),
                              ("follow", b"P5 2 1 255 abcd"), ("number", b"P2 2 1 9 1.5 2")]:
            self.refuses(1, [word], "convert", self.write("a.pnm", content), "-o", "o.npy")

    def test_outputs_keep_the_depth(self):
        deep = (GREY * 250.0 + 7).astype(np.uint16)
        for array, name in [(COLOUR, "o.png"), (COLOUR, "o.tif"), (deep, "o.png"), (deep, "o.TIFF"),
                            (GREY.astype(np.float32) - 9.5, "o.tif")]:
            self.lowdim("convert", self.save("a.npy", array), "-o", name)
            np.testing.assert_array_equal(self.picture(name), array)
        self.lowdim("convert", self.save("a.npy", deep), "--depth=8", "-o", "o.png")
        np.testing.assert_array_equal(self.picture("o.png"), np.rint(deep / 257))
        for name, depth in [("o.png", 16), ("o.tif", 16), ("o.tif", "float")]:
            self.lowdim("convert", self.save("a.npy", COLOUR / 256), "--depth", depth, "-o", name)
            self.assert_reads(name, COLOUR / 256, tolerance=0.501 / 65535)

    def test_profiles_reach_outputs_of_their_colour_space(self):
        for kind, output in itertools.product(["png", "jpg", "tif", "webp"], ["o.png", "o.tif"]):
            name = self.put(f"a.{kind}", COLOUR, icc_profile=PROFILE)
            self.lowdim("synth", name, "--steps=1", "-o", output)
            self.assertEqual(self.picture(output).info["icc_profile"], PROFILE)
        self.lowdim("analyze", name, "-o", "map.npz")
        self.lowdim("edit", "map.npz", "--rank=3", "-o", "edited.npz")
        self.lowdim("synth", "edited.npz", "--steps=1", "-o", "o.png")
        self.assertEqual(self.picture("o.png").info["icc_profile"], PROFILE)
        self.lowdim("convert", name, "--grey", "-o", "o.png")
        self.assertNotIn("icc_profile", self.picture("o.png").info)
        self.lowdim("convert", self.put("a.jpg", COLOUR, icc_profile=PROFILE[:-9]), "-o", "o.png")
        self.assertNotIn("icc_profile", self.picture("o.png").info)

    def test_later_frames_get_a_notice(self):
        for kind in ["tif", "png", "webp"]:
            self.put(f"a.{kind}", COLOUR, save_all=True, lossless=True,
                     append_images=[Image.fromarray(255 - COLOUR)])
            self.assert_reads(f"a.{kind}", COLOUR / 255, notice="first")
