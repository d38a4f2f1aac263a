"""Bad usage and bad input get one line, an exit status, and no output."""

import io
import os
import resource
import struct
import unittest
import zlib

import numpy as np
from PIL import Image

from support import SANITIZED, ProgramTest, builtin_filters, limited, memory_cap, photo

USAGE, INPUT = 2, 1


def encoded(kind, **options):
    file = io.BytesIO()
    pixels = np.rint(255 * photo("chelsea", 48, 64, grey=False)).astype(np.uint8)
    if kind == "NPY":
        np.save(file, pixels)
    else:
        Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def declaring(side):
    """Small files whose headers declare side × side pixels."""
    png = bytearray(encoded("PNG"))
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    jpeg = bytearray(encoded("JPEG"))
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, side, side)
    bmp = bytearray(encoded("BMP"))
    struct.pack_into("<II", bmp, 18, side, side)
    tiff = bytearray(encoded("TIFF", compression="tiff_lzw"))
    for tag in (256, 257, 278):
        struct.pack_into("<H", tiff, tiff.rindex(struct.pack("<HHI", tag, 3, 1)) + 8, side)
    webp = bytearray(encoded("WEBP", lossless=True))
    struct.pack_into("<I", webp, 21, (side - 1) * (1 + 2**14))
    npy = encoded("NPY").replace(b"(48, 64, 3), }      ", b"(%5d, %5d, 3), }" % (side, side))
    return {"png": png, "jpg": jpeg, "bmp": bmp, "tif": tiff, "webp": webp, "npy": npy,
            "ppm": b"P6 %d %d 255 abc" % (side, side)}


class Refusals(ProgramTest):
    def setUp(self):
        super().setUp()
        self.image = self.save("in.png", photo("camera", 32, 40))

    def test_options(self):
        for option, value in [
            ("window", "0"), ("window", "257"), ("window", "wide"), ("window", "8.5"),
            ("stride", "17"), ("steps", "-1"), ("seed", "-3"), ("tolerance", "nan"),
            ("method", "best"), ("statistic", "mean"), ("depth", "12"), ("threads", "-1"),
            ("simd", "mmx"), ("crop", "10x10"), ("max-size", "2"), ("bank", "5"), ("rank", "0"),
            ("seeds", "9-3"), ("seeds", "1,"), ("seeds", "0-2147483647"), ("format", "gif"),
        ]:
            with self.subTest(option):
                self.refuses(USAGE, [option, value], "synth", self.image, f"--{option}", value,
                             "-o", "out.png")
        for option, value in [("filters", "1"), ("filters", "65"), ("kernel", "65")]:
            self.refuses(USAGE, [option, value], "train", f"--{option}", value, "-o", "bank.npz")

    def test_usage(self):
        self.lowdim("analyze", self.image, "-o", "map.npz")
        for words, *arguments in [
            (["command"],),
            (["paint"], "paint"),
            (["--output"], "synth", self.image),
            (["input"], "synth", "-o", "out.png"),
            (["--filters"], "synth", self.image, "--filters=4", "-o", "out.png"),
            (["out.jpg", ".png"], "synth", self.image, "-o", "out.jpg"),
            (["m.png", ".npz"], "analyze", self.image, "-o", "m.png"),
            (["''"], "convert", self.image, "-o", ""),
            (["float"], "convert", self.image, "--depth", "float", "-o", "out.png"),
            (["--rank"], "edit", "map.npz", "-o", "edited.npz"),
            (["--window", "map.npz"], "synth", "map.npz", "--window", 8, "-o", "out.png"),
            (["--start"], "synth", self.image, "--mask", self.image, "-o", "out.png"),
        ]:
            with self.subTest(arguments):
                self.refuses(USAGE, words, *arguments)

    def test_missing_empty_and_wrong_files(self):
        self.write("empty.png", b"")
        self.write("notes.png", b"These are my notes.\n")
        for name, cause in [("absent.png", "No such file"), ("empty.png", "empty"),
                            ("notes.png", "not a")]:
            for *arguments, output in [
                ("train", name, "o.npz"), ("analyze", name, "o.npz"), ("show", name, "o.png"),
                ("edit", name, "--rank=1", "o.npz"), ("synth", name, "o.png"),
                ("convert", name, "o.png"), ("synth", self.image, "--bank", name, "o.png"),
                ("synth", self.image, "--start", name, "o.png"),
            ]:
                with self.subTest(arguments):
                    self.refuses(INPUT, [name, cause], *arguments, "-o", output)

    def test_one_kind_for_another(self):
        self.lowdim("analyze", self.image, "-o", "map.npz")
        np.savez(self.folder / "bank.npz", filters=builtin_filters(4))
        self.refuses(INPUT, ["a bank, not a map"], "synth", "bank.npz", "-o", "o.png")
        self.refuses(INPUT, ["not an image"], "analyze", "map.npz", "-o", "o.npz")
        self.refuses(INPUT, ["not a map"], "edit", self.image, "--rank=1", "-o", "o.npz")
        self.refuses(INPUT, ["checkpoint"], "synth", self.image, "--resume=map.npz", "-o", "o.png")
        self.write("phone.jpg", b"\0\0\0\x18ftypheic" + bytes(20))
        self.refuses(INPUT, ["HEIC"], "convert", "phone.jpg", "-o", "o.png")
        (self.folder / "bare").mkdir()
        self.refuses(INPUT, ["bare", "no image"], "train", "bare", "-o", "o.npz")

    def test_truncated_files(self):
        self.lowdim("analyze", self.image, "-o", "map.npz")
        files = {kind: encoded(kind) for kind in "PNG JPEG TIFF WEBP BMP PPM NPY".split()}
        files.update(progressive=encoded("JPEG", progressive=True), npz=self.bytes("map.npz"),
                     lzw=encoded("TIFF", compression="tiff_lzw"))
        for kind, whole in files.items():
            for size in (40, len(whole) // 2, len(whole) - 20):
                with self.subTest(kind=kind, size=size):
                    self.refuses(INPUT, ["cut", "truncated"], "synth",
                                 self.write("cut", whole[:size]), "--steps=0", "-o", "o.png")
        self.refuses(INPUT, ["3145728", "1000"], "convert", self.write("a.iml", bytes(1000)),
                     "-o", "o.png")

    def test_arrays_that_are_not_images(self):
        for value, word in [(np.nan, "NaN"), (-np.inf, "-infinity"), (1e300, "infinity")]:
            pixels = photo("camera", 32, 40)
            pixels[5, 7] = value
            self.refuses(INPUT, [word, "row 5, column 7"], "synth", self.save("a.npy", pixels),
                         "-o", "o.npy")
        Image.fromarray(np.full((9, 9), np.nan, np.float32)).save(self.folder / "a.tif")
        self.refuses(INPUT, ["NaN"], "convert", "a.tif", "-o", "o.npy")
        for array, word in [
            (np.ones((3, 20, 20)), "(3, 20, 20)"), (np.ones(30), "(30,)"),
            (np.ones((0, 9)), "empty"),
            (np.ones((9, 9), complex), "c16"), (np.ones((9, 9), object), "pickled"),
            (np.ones((9, 9), "U1"), "text"), (np.ones((7, 30)), "30x7"),
        ]:
            self.refuses(INPUT, [word], "synth", self.save("a.npy", array), "-o", "o.npy")

    def test_values_that_the_output_cannot_hold(self):
        self.save("wide.npy", 300 * photo("camera", 32, 40) - 20)
        for command in ("convert", "synth"):
            self.refuses(INPUT, ["wide.npy", "0 to 1"], command, "wide.npy", "-o", "o.png")

    def test_starts_and_masks_that_do_not_fit(self):
        self.refuses(INPUT, ["start", "20x20", "40x32"], "synth", self.image, "--start",
                     self.save("s.png", photo("camera", 20, 20)), "-o", "o.png")
        self.refuses(INPUT, ["ones.npy", "one half"], "synth", self.image, "--start", self.image,
                     "--mask", self.save("ones.npy", np.ones((32, 40), np.uint8)), "-o", "o.png")
        self.refuses(INPUT, ["30x30+20+0", "40x32"], "convert", self.image, "--crop=30x30+20+0",
                     "-o", "o.png")

    def test_small_files_that_declare_huge_images(self):
        for side in (16000, 9999):
            for kind, content in declaring(side).items():
                if (kind, side) == ("webp", 9999):
                    continue  # a lossless WebP of one colour really is that small
                with self.subTest(kind=kind, side=side):
                    cause = "100 megapixels" if side > 10000 else "truncated"
                    self.refuses(INPUT, [cause, str(side)], "convert", self.write("huge", content),
                                 "-o", "o.png", **memory_cap(200))

    @unittest.skipIf(SANITIZED, "needs a cap on memory")
    def test_work_that_would_not_fit(self):
        Image.new("RGB", (6000, 6000)).save(self.folder / "large.png", compress_level=1)
        self.refuses(INPUT, ["GB", "--max-size"], "convert", "large.png", "-o", "o.png",
                     **memory_cap(300))
        self.refuses(INPUT, ["GB", "--max-size"], "synth", "large.png", "--max-size=1500",
                     "--stride=1", "--threads=2", "-o", "o.png", **memory_cap(300))
        # The job is judged from the header: damage in the pixels is never reached.
        content = self.bytes("large.png")
        self.write("spoiled.png", content[:1000] + bytes(1000) + content[2000:])
        for command, output in [("synth", "o.png"), ("analyze", "o.npz")]:
            self.refuses(INPUT, ["this job needs"], command, "spoiled.png", "--threads=2",
                         "-o", output, **memory_cap(600))
        report = self.lowdim("convert", "large.png", "--max-size=600", "-o", "o.png",
                             **memory_cap(100))
        self.assertEqual(report["width"], 600)

    def test_inputs_are_never_overwritten(self):
        (self.folder / "link.png").symlink_to(self.image)
        os.link(self.folder / self.image, self.folder / "twin.png")
        for name in [self.image, f"./{self.image}", "link.png", "twin.png"]:
            self.refuses(USAGE, [name, "input"], "synth", self.image, "-o", name)
        self.write("film/step000001.png", self.bytes(self.image))
        self.lowdim("analyze", self.image, "-o", "map.npz")
        for arguments in [
            ("synth", "map.npz", "--start", self.image, "-o", self.image),
            ("synth", "map.npz", "--checkpoint", "map.npz", "-o", "o.png"),
            ("synth", self.image, "--unmatched", self.image, "-o", "o.png"),
            ("synth", self.image, "--unmatched", "o.png", "-o", "./o.png"),
            ("synth", "film/step000001.png", "--frames", "film", "-o", "o.png"),
            ("train", "film", "--frames", "film/new", "-o", "o.npz"),
            ("train", "--resume", "map.npz", "-o", "map.npz"),
            ("analyze", self.image, "--bank", "map.npz", "-o", "map.npz"),
            ("edit", "map.npz", "--rank=1", "-o", "map.npz"),
        ]:
            with self.subTest(arguments):
                self.refuses(USAGE, [], *arguments)

    def test_an_unwritable_output_is_found_before_the_work(self):
        endless = ["synth", self.image, "--method=paper", "--steps=1000000000"]
        for name, *options in [("no/o.png", "-o"), ("in.png/o.png", "-o"),
                               ("x" * 300 + ".png", "-o"),
                               ("no/c.npz", "-o", "o.png", "--checkpoint"),
                               ("in.png/film", "-o", "o.png", "--frames")]:
            self.refuses(INPUT, ["cannot write", name], *endless, *options, name, timeout=60)

    def test_a_failed_write_leaves_the_old_file(self):
        self.write("o.npy", b"the old result")
        self.refuses(INPUT, ["cannot write", "o.npy"], "convert", self.image, "-o", "o.npy",
                     **limited(resource.RLIMIT_FSIZE, 1000))

    def test_a_report_that_cannot_be_printed(self):
        with open(self.folder / "report", "w") as report:
            report.write("." * 2000)
            report.flush()
            process = self.spawn("convert", self.image, "-o", "o.png", stdout=report,
                                 **limited(resource.RLIMIT_FSIZE, 2000))
        self.assertIn("standard output", process.stderr.read())
        self.assertEqual(process.wait(), INPUT)

    def test_names_stay_on_one_line(self):
        self.refuses(INPUT, ["a\\x0ab\\x1b"], "convert", "a\nb\x1b.png", "-o", "o.png")
