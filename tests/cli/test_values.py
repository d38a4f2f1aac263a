"""What comes out has the numbers that went in, and what went with them."""

import io
import struct
import zlib

import numpy as np
from PIL import Image
from PIL.TiffImagePlugin import ImageFileDirectory_v2

from support import ProgramTest, photo

TYPES = {"u": 1, "i": 2, "f": 3}
RNG = np.random.default_rng(0)


def tiff(frames, description="", rgb=False, extras=(), order="<", every_page=True, resolution=None):
    """An uncompressed stack of H x W x S frames. ImageJ may describe only the first."""
    frames = [np.atleast_3d(frame) for frame in frames]
    file = bytearray((b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 0))
    starts = []
    for frame in frames:
        starts.append(len(file))
        file += frame.astype(frame.dtype.newbyteorder(order)).tobytes()
    link = 4
    for frame, start in list(zip(frames, starts))[: None if every_page else 1]:
        height, width, samples = frame.shape
        tags = {
            256: (4, [width]),
            257: (4, [height]),
            258: (3, [8 * frame.itemsize] * samples),
            262: (3, [2 if rgb else 1]),
            270: (2, description.encode() + b"\0"),
            273: (4, [start]),
            277: (3, [samples]),
            279: (4, [frame.nbytes]),
            339: (3, [TYPES[frame.dtype.kind]] * samples),
        }
        if extras:
            tags[338] = (3, extras)
        if resolution:
            tags.update({282: (5, resolution), 283: (5, resolution), 296: (3, [1])})
        entries = b""
        for tag, (kind, values) in sorted(tags.items()):
            data = struct.pack(order + {2: "B", 3: "H"}.get(kind, "I") * len(values), *values)
            if len(data) > 4:
                file += b"\0" * (len(file) % 2) + data
                data = struct.pack(order + "I", len(file) - len(data))
            entries += struct.pack(
                order + "HHI4s", tag, kind, len(values) // (1 + (kind == 5)), data
            )
        file += b"\0" * (len(file) % 2)
        file[link : link + 4] = struct.pack(order + "I", len(file))
        file += struct.pack(order + "H", len(tags)) + entries + bytes(4)
        link = len(file) - 4
    return bytes(file)


def read_tiff(file):
    """Each page's tags and samples. Pillow knows few of these kinds, but reads their tags."""
    pages, stream, tags = [], io.BytesIO(file), ImageFileDirectory_v2(file[:8])
    while tags.next:
        stream.seek(tags.next)
        tags = ImageFileDirectory_v2(file[:8])
        tags.load(stream)
        data = b"".join(file[at : at + size] for at, size in zip(tags[273], tags[279]))
        kind = f"<{'uif'[tags[339][0] - 1]}{tags[258][0] // 8}"
        pages.append((tags, np.frombuffer(data, kind).reshape(tags[257], tags[256], -1).squeeze()))
    return pages


def noisy(level, contrast, sigma, name="camera"):
    clean = level + contrast * photo(name, 48, 40)
    return clean, clean + sigma * RNG.normal(size=clean.shape)


def rms(difference):
    return np.sqrt(np.mean(np.square(difference.astype(float))))


def chunks(file):
    found, at = {}, 8
    while at < len(file):
        (length,) = struct.unpack(">I", file[at : at + 4])
        body = file[at + 4 : at + 8 + length]
        assert file[at + 8 + length : at + 12 + length] == struct.pack(">I", zlib.crc32(body))
        found.setdefault(body[:4].decode(), body[4:])
        at += length + 12
    return found


class Numbers(ProgramTest):
    def test_every_type_of_sample_is_converted_exactly(self):
        for kind in ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4"]:
            limits = np.iinfo("i4" if kind == "f4" else kind)
            values = RNG.integers(max(limits.min, -4e6), min(limits.max, 4e6), (9, 11)).astype(kind)
            if kind[1] in "12":
                values[0, :2] = limits.min, limits.max
            self.lowdim("convert", self.write("in.tif", tiff([values], order=">")), "-o", "out.tif")
            ((_, back),) = read_tiff(self.bytes("out.tif"))
            self.assertEqual(back.dtype, values.dtype)
            np.testing.assert_array_equal(back, values)

    def test_each_job_keeps_the_type_and_the_level(self):
        for kind, level in [("i2", 2000), ("i2", -900), ("i4", 100000), ("u4", 5000)]:
            clean, image = noisy(level, 2000, 150)
            self.write("in.tif", tiff([np.rint(image).astype(kind)]))
            for command, *options in [
                ("synth", "--steps=60"),
                ("texture", "--steps=30"),
                ("denoise",),
            ]:
                self.lowdim(command, "in.tif", *options, "-o", "out.tif")
                ((_, back),) = read_tiff(self.bytes("out.tif"))
                self.assertEqual(back.dtype, kind)
                self.assertAlmostEqual(back.mean(), image.mean(), delta=40)
            self.assertLess(rms(back - clean), 100)
            self.refuses(1, ["in.tif", "PNG", ".tif"], "denoise", "in.tif", "-o", "out.png")

    def test_a_batch_picks_a_format_that_holds_each_result(self):
        cases = {"faint": (0, 4e-6), "bright": (0, 6), "signed": (-1, 2), "counts": (100, 3000)}
        cleans = {}
        for name, (level, contrast) in cases.items():
            cleans[name], image = noisy(level, contrast, contrast / 15)
            self.write(f"in/{name}.tif", tiff([image.astype("f4")]))
            self.refuses(1, [name, "values run from"], "denoise", f"in/{name}.tif", "-o", "o.png")
        self.save("in/plain.png", photo("camera", 20, 20))
        self.assertEqual(self.lowdim("denoise", "in", "-o", "out")["made"], 5)
        self.assertEqual(self.picture("out/plain.png").size, (20, 20))
        for name, (_, contrast) in cases.items():
            ((_, back),) = read_tiff(self.bytes(f"out/{name}.tif"))
            self.assertLess(rms(back - cleans[name]), contrast / 22, name)


class Stacks(ProgramTest):
    def test_every_frame_comes_back(self):
        cleans, images = zip(*(noisy(5000 * i, 3000, 200) for i in range(1, 6)))
        frames = [np.rint(image).astype("u2") for image in images]
        imagej = "ImageJ=1.54f\nimages=5\nslices=5\nunit=micron\n"
        for options in [
            {},
            {"description": imagej},
            {"description": imagej, "every_page": False, "order": ">"},
        ]:
            self.write("in.tif", tiff(frames, **options))
            self.lowdim("convert", "in.tif", "-o", "out.tif")
            pages = read_tiff(self.bytes("out.tif"))
            np.testing.assert_array_equal([samples for _, samples in pages], frames)
            self.assertTrue(pages[0][0][270].startswith(options.get("description", "{")))
            self.lowdim("denoise", "in.tif", "-o", "folder/")
            pages = read_tiff(self.bytes("folder/in.tif"))
            self.assertLess(rms(np.array([samples for _, samples in pages]) - cleans), 140)
            for command in ["analyze", "convert"]:
                said = self.call(
                    command, "in.tif", "-o", "o.npz" if command == "analyze" else "o.png"
                )
                self.assertIn("only the first page of 5", said.stderr)
        self.write("cut.tif", tiff(frames[:3], imagej, every_page=False))
        self.refuses(1, ["frame 4"], "convert", "cut.tif", "-o", "out.tif")

    def test_frames_may_differ(self):
        frames = [np.rint(noisy(50, 100, 5)[1]).astype("u1"), noisy(3, 9, 1)[1][:20].astype("f4")]
        self.write("in.tif", tiff(frames))
        for command, allowed in [("convert", 0), ("denoise", 6)]:
            self.lowdim(command, "in.tif", "-o", "out.tif")
            for (_, back), frame in zip(read_tiff(self.bytes("out.tif")), frames, strict=True):
                self.assertEqual(back.dtype, frame.dtype)
                self.assertLessEqual(rms(back.astype(float) - frame), allowed)

    def test_every_channel_is_cleaned_at_its_own_level(self):
        cleans, images = zip(*(noisy(1000 * i, 1500, 100) for i in range(1, 5)))
        samples = np.rint(np.dstack(images)).astype("u2")
        for options in [
            {"rgb": True, "extras": [2]},
            {"rgb": True, "extras": [0]},
            {"extras": [0, 0, 0]},
        ]:
            self.lowdim(
                "denoise", self.write("in.tif", tiff([samples], **options)), "-o", "out.tif"
            )
            ((tags, back),) = read_tiff(self.bytes("out.tif"))
            self.assertEqual(tags[262], 2 if "rgb" in options else 1)
            for channel, clean in enumerate(cleans):
                self.assertLess(rms(back[..., channel] - clean), 70)


class Transparency(ProgramTest):
    def cut_out(self, hidden):
        """A dark disc with a soft edge, around which the file holds `hidden`."""
        radius = np.hypot(*np.mgrid[-24:24, -24:24])
        self.alpha = np.rint(255 * np.clip((18 - radius) / 3, 0, 1)).astype(np.uint8)
        colours = 0.1 + 0.2 * photo("coffee", 48, 48, grey=False) + RNG.normal(0, 0.02, (48, 48, 3))
        colours[self.alpha == 0] = hidden
        return self.save("in.png", np.dstack([colours, self.alpha / 255]))

    def test_alpha_is_kept_without_a_fringe(self):
        self.lowdim("analyze", self.cut_out(1), "-o", "map.npz")
        for command, name in [
            ("convert", "in.png"),
            ("denoise", "in.png"),
            ("synth", "in.png"),
            ("synth", "map.npz"),
        ]:
            for output in ["out.png", "out.tif"]:
                self.lowdim(command, name, *["--steps=40"] * (command == "synth"), "-o", output)
                back = np.asarray(self.picture(output))
                np.testing.assert_array_equal(back[..., 3], self.alpha)
                self.assertLess(back[self.alpha > 0, :3].max(), 100)

    def test_scaling_down_weighs_only_what_is_visible(self):
        self.lowdim("convert", self.cut_out(1), "--max-size=20", "-o", "out.png")
        back = np.asarray(self.picture("out.png"))
        self.assertAlmostEqual(back[..., 3].mean(), self.alpha.mean(), delta=0.5)
        self.assertLess(back[back[..., 3] > 0, :3].max(), 100)

    def test_a_texture_is_not_grown_from_what_is_hidden(self):
        self.refuses(
            1, ["in.png", "transparent", "--crop"], "texture", self.cut_out(1), "-o", "t.png"
        )
        self.lowdim("texture", "in.png", "--crop=20x20+14+14", "--steps=5", "-o", "t.png")

    def test_an_animation_s_first_frame_is_placed_on_its_canvas(self):
        def chunk(kind, data):
            return kind + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)

        def small(*numbers):
            return b"".join(number.to_bytes(3, "little") for number in numbers)

        pixels, stream = RNG.integers(0, 256, (5, 7, 3), dtype=np.uint8), io.BytesIO()
        Image.fromarray(pixels).save(stream, "webp", lossless=True)
        frame = chunk(b"ANMF", small(2, 3, 6, 4, 100) + b"\0" + stream.getvalue()[12:])
        self.write(
            "in.webp",
            chunk(
                b"RIFF",
                b"WEBP"
                + chunk(b"VP8X", b"\x12\0\0\0" + small(19, 15))
                + chunk(b"ANIM", bytes(6))
                + 2 * frame,
            ),
        )
        self.lowdim("convert", "in.webp", "-o", "out.png")
        back = np.asarray(self.picture("out.png"))
        self.assertEqual((back.shape, np.count_nonzero(back[..., 3])), ((16, 20, 4), 35))
        np.testing.assert_array_equal(back[6:11, 4:11, :3], pixels)


class Metadata(ProgramTest):
    def setUp(self):
        super().setUp()
        self.pixels = Image.fromarray(np.rint(255 * photo("coffee", 40, 60, False)).astype("u1"))

    def test_colour_tags_go_everywhere(self):
        tags = {
            "cICP": bytes([12, 13, 0, 1]),
            "sRGB": b"\0",
            "gAMA": struct.pack(">I", 100000),
            "cHRM": struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000),
        }
        plain = self.bytes(self.save("in.png", np.asarray(self.pixels) / 255))
        added = b"".join(
            struct.pack(">I", len(data))
            + kind.encode()
            + data
            + struct.pack(">I", zlib.crc32(kind.encode() + data))
            for kind, data in tags.items()
        )
        self.write("in.png", plain[:33] + added + plain[33:])
        self.lowdim("analyze", "in.png", "-o", "map.npz")
        for run in [
            ("denoise", "in.png"),
            ("convert", "in.png", "--max-size=30"),
            ("synth", "map.npz", "--steps=2"),
            ("texture", "in.png", "--steps=2"),
        ]:
            self.lowdim(*run, "-o", "out.png")
            found = chunks(self.bytes("out.png"))
            self.assertEqual({kind: found.get(kind) for kind in tags}, tags)

    def test_exif_is_carried_and_is_true_of_the_output(self):
        exif = Image.Exif()
        exif.update(
            {
                274: 6,
                306: "2020:01:02 03:04:05",
                33432: "CC0",
                272: "A camera",
                0x8769: {33434: 0.125, 40962: 60, 37500: b"the maker's offsets"},
                0x8825: {1: "N", 2: (51.0, 30.0, 0.0)},
            }
        )
        self.pixels.save(self.folder / "in.jpg", exif=exif, dpi=(300, 150))
        self.lowdim("convert", "in.jpg", "--max-size=30", "-o", "small.tif")
        for run in [("restore", "in.jpg"), ("denoise", "in.jpg"), ("convert", "small.tif")]:
            for output in ["out.png", "out.tif"]:
                self.lowdim(*run, "-o", output)
                picture = self.picture(output)
                found = picture.getexif()
                self.assertEqual(
                    [found.get(tag) for tag in (274, 306, 33432, 272)],
                    [None, "2020:01:02 03:04:05", "CC0", "A camera"],
                )
                self.assertEqual(found.get_ifd(0x8769), {33434: 0.125})
                self.assertEqual(found.get_ifd(0x8825), {1: "N", 2: (51, 30, 0)})
                scale = picture.height / 60
                self.assertEqual(picture.width, 40 * scale)
                np.testing.assert_allclose(
                    np.array(picture.info["dpi"], float), [150 * scale, 300 * scale], rtol=1e-3
                )
        self.lowdim("analyze", "in.jpg", "-o", "map.npz")
        self.assertNotIn(b"A camera", self.bytes("map.npz"))
        for command in ["synth", "texture"]:
            for output in ["new.png", "new.tif"]:
                self.lowdim(command, "in.jpg", "--steps=2", "-o", output)
                self.assertNotIn(b"A camera", self.bytes(output))
                self.assertNotIn(0x8825, self.picture(output).getexif())

    def test_a_microscope_s_pixel_size(self):
        self.write(
            "in.tif",
            tiff(
                [np.asarray(self.pixels)[..., 0]], "ImageJ=1.54f\nunit=um\n", resolution=[250, 27]
            ),
        )
        self.lowdim("denoise", "in.tif", "--max-size=30", "-o", "out.tif")
        ((tags, _),) = read_tiff(self.bytes("out.tif"))
        self.assertAlmostEqual(float(tags[282]), 125 / 27, places=5)
        self.assertEqual((tags[296], "\nunit=um\n" in tags[270]), (1, True))
        self.lowdim("denoise", "in.tif", "-o", "out.png")
        self.assertEqual(
            chunks(self.bytes("out.png"))["pHYs"], struct.pack(">IIB", 9259259, 9259259, 1)
        )
