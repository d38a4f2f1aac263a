"""Banks and maps that NumPy has changed and saved, and those of each format version."""

import json
import zipfile

import numpy as np

from support import ROOT, ProgramTest, builtin_filters, memory_cap, photo


class Models(ProgramTest):
    def setUp(self):
        super().setUp()
        self.image = self.save("in.png", photo("camera", 24, 36))
        self.lowdim("analyze", self.image, "-o", "map.npz")
        self.arrays = dict(self.load("map.npz"))

    def resave(self, save=np.savez, **changes):
        arrays = {**self.arrays, **changes}
        kept = {name: array for name, array in arrays.items() if array is not None}
        save(self.folder / "new.npz", **kept)
        return "new.npz"

    def meta(self, section=None, **changes):
        meta = json.loads(str(self.arrays["meta"]))
        (meta[section] if section else meta).update(changes)
        return json.dumps(meta, ensure_ascii=False, indent=1)

    def synthesis(self, *arguments):
        self.lowdim("synth", *arguments, "--steps=3", "-o", "out.npy")
        return self.load("out.npy")

    def test_maps_saved_again(self):
        expected, covariance = self.synthesis("map.npz"), self.arrays["covariance"]
        for changes in [
            {}, {"save": np.savez_compressed}, {"covariance": covariance.astype(float)},
            {"covariance": np.asfortranarray(covariance)}, {"covariance": covariance.astype(">f8")},
            {"filters": np.asfortranarray(self.arrays["filters"], float)},
            {"meta": self.meta(note="été 😀")}, {"meta": self.meta().encode()},
            {"meta": np.array([self.meta()], ">U2000")}, {"notes": {"mine": "pickled"}},
        ]:
            with self.subTest(list(changes)):
                np.testing.assert_array_equal(self.synthesis(self.resave(**changes)), expected)

    def test_zip64_throughout(self):
        self.addCleanup(setattr, zipfile, "ZIP64_LIMIT", zipfile.ZIP64_LIMIT)
        zipfile.ZIP64_LIMIT = 100
        self.assertIn(b"PK\6\6", self.bytes(self.resave()))
        np.testing.assert_array_equal(self.synthesis("new.npz"), self.synthesis("map.npz"))

    def test_matrices_symmetric_only_to_rounding(self):
        values, vectors = np.linalg.eigh(self.arrays["covariance"])
        rebuilt = vectors * values[..., None, :] @ vectors.swapaxes(2, 3)
        self.assertTrue((rebuilt != rebuilt.swapaxes(2, 3)).any())
        self.lowdim("edit", self.resave(covariance=rebuilt), "--rank=4", "-o", "kept.npz")
        np.testing.assert_allclose(self.load("kept.npz")["covariance"], rebuilt, atol=1e-6)

    def test_banks_saved_again(self):
        filters = builtin_filters(4)
        expected = self.synthesis(self.image)
        np.savez_compressed(self.folder / "bare.npz", filters=filters)
        for bank in ["bare.npz", "map.npz", self.save("f.npy", np.asfortranarray(filters, ">f8"))]:
            np.testing.assert_array_equal(self.synthesis(self.image, "--bank", bank), expected)

    def test_bad_banks(self):
        for word, filters in [
            ("all zeros", np.zeros((4, 5, 5))), ("NaN", np.full((4, 5, 5), np.nan)),
            ("(1, 5, 5)", np.ones((1, 5, 5))), ("(65, 5, 5)", np.ones((65, 5, 5))),
            ("(2, 65, 65)", np.ones((2, 65, 65))), ("(5, 5, 4)", np.ones((5, 5, 4))),
        ]:
            self.refuses(1, ["bank.npy", word], "analyze", self.image, "--bank",
                         self.save("bank.npy", filters), "-o", "o.npz")

    def test_bad_maps(self):
        covariance = self.arrays["covariance"]
        for words, changes in [
            (["symmetric"], {"covariance": np.triu(covariance)}),
            (["covariance", "infinity"], {"covariance": covariance + np.inf}),
            (["(5, 9, 4, 4)", "(6, 9, 4, 4)"], {"covariance": covariance[1:]}),
            (["meta"], {"meta": None}),
            (["meta", "pickled"], {"meta": json.loads(self.meta())}),
            (["meta", "JSON"], {"meta": str(json.loads(self.meta()))}),
            (["nested"], {"meta": '{"settings":' + "[" * 100000}),
            (["stride", "0"], {"meta": self.meta("settings", stride=0)}),
            (["100 megapixels"], {"meta": self.meta("image", width=20000, height=20000)}),
            (["version 3", "up to 2"], {"meta": self.meta(format_version=3)}),
        ]:
            with self.subTest(words):
                self.refuses(1, ["new.npz", *words], "synth", self.resave(**changes), "-o", "o.png")

    def test_a_changed_byte_is_noticed(self):
        content = bytearray(self.bytes("map.npz"))
        content[content.index(self.arrays["covariance"].tobytes())] ^= 1
        self.refuses(1, ["checksum"], "synth", self.write("map.npz", content), "-o", "o.png")

    def test_a_small_archive_of_huge_arrays(self):
        zeros = np.zeros((2000, 2000, 4, 4), np.uint8)
        self.resave(np.savez_compressed, covariance=zeros)
        self.refuses(1, ["shape"], "synth", "new.npz", "--threads=1", "-o", "o.png",
                     **memory_cap(60))
        if memory_cap(60):
            self.resave(np.savez_compressed, covariance=zeros,
                        meta=self.meta("image", width=8000, height=8000))
            self.refuses(1, ["GB"], "synth", "new.npz", "--threads=1", "-o", "o.png",
                         **memory_cap(60))

    def test_format_version_1(self):
        samples = ROOT / "tests/samples"
        self.lowdim("analyze", samples / "image.png", "--bank", samples / "bank-v1.npz",
                    "--window=4", "--stride=2", "-o", "fresh.npz")
        self.lowdim("edit", samples / "map-v1.npz", "--rank=2", "-o", "stored.npz")
        np.testing.assert_allclose(self.load("stored.npz")["covariance"],
                                   self.load("fresh.npz")["covariance"], atol=1e-5)
        fresh = self.record("fresh.npz")["image"]
        del fresh["deviation"]  # which version 1 did not record
        self.assertEqual(self.record("stored.npz")["image"], fresh)

    def test_checkpoints_of_each_version(self):
        if "sse2" not in self.simd_names():
            self.skipTest("the stored run is of another instruction set")
        samples = ROOT / "tests/samples"
        run = ["synth", samples / "map-v1.npz", "--simd=sse2", "--method=lbfgs", "-o", "x.npy"]
        for version, mismatch in [(1, 0.18948), (2, 3.84901)]:
            stored = [*run, "--resume", samples / f"checkpoint-v{version}.npz"]
            self.assertAlmostEqual(self.lowdim(*stored, "--steps=4")["map_mismatch"], mismatch, 4)
            self.assertLess(self.lowdim(*stored, "--steps=100")["map_mismatch"], 0.05)

    def test_a_checkpoint_of_version_1_is_refused_at_another_stride(self):
        if "sse2" not in self.simd_names():
            self.skipTest("the stored run is of another instruction set")
        samples = ROOT / "tests/samples"
        run = ["synth", samples / "image.png", "--window=4", "--simd=sse2", "--method=lbfgs"]
        self.refuses(1, ["stride 2"], *run, "--stride=4", "-o", "x.npy",
                     "--resume", samples / "checkpoint-v1.npz")

    def test_a_checkpoint_without_a_version_is_refused(self):
        samples = ROOT / "tests/samples"
        meta = json.dumps({"numbers": {}, "settings": {}})
        np.savez(self.folder / "run.npz", meta=meta)
        self.refuses(1, ["not a checkpoint"], "synth", samples / "map-v1.npz", "-o", "x.npy",
                     "--resume", "run.npz")
