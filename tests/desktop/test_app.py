"""lowdim-app in a real window."""

import time

import numpy as np
from PIL import Image

from desktop.window import QUICK, WindowTest
from support import PHOTOS, photo


class App(WindowTest):
    def test_the_typed_extension_chooses_the_format(self):
        self.start(*QUICK)
        self.done()
        (self.folder / "answer").write_text("saved.tif\n")
        self.click("save-image")
        self.until(lambda state: state["notices"])
        self.assertEqual(self.picture("saved.tif").format, "TIFF")

    def test_a_photograph_emerges_and_is_saved_and_then_nothing_is_drawn(self):
        self.start(*QUICK, "--autorun", "false")
        self.click("step")
        self.until(lambda state: state["steps"] == 1)
        self.click("run")
        self.done()
        self.click("preset-0")
        error = self.done(window="8")["numbers"]["relative_error"]
        self.assertLess(error, 0.05)
        self.assertGreater(
            np.corrcoef(self.pixels("original-view"), self.pixels("result-view"))[0, 1], 0.98
        )
        time.sleep(1.5)
        frames = self.state["frames"]
        time.sleep(1)
        self.assertEqual(self.state["frames"], frames)

        (self.folder / "answer").write_text("saved.png\n")
        self.click("save-image")
        self.until(lambda state: state["notices"])
        self.lowdim(
            "synth",
            PHOTOS / "chelsea.png",
            "--grey",
            "--max-size",
            128,
            "--steps",
            300,
            "--window",
            8,
            "--stride",
            2,
            "-o",
            "same.png",
        )
        saved, same = (
            np.asarray(Image.open(self.folder / name)) for name in ["saved.png", "same.png"]
        )
        np.testing.assert_array_equal(saved, same)

    def test_explore_follows_the_pointer_on_a_dense_screen(self):
        self.start("--page=explore", scale=2)
        self.click("photograph-view", 0.25, 0.5)
        settings = self.until(lambda state: "x" in state["settings"])["settings"]
        self.assertAlmostEqual(float(settings["x"]), 25, delta=1)
        self.xdotool("key", "Right")
        numbers = self.until(lambda state: state["settings"]["x"] != settings["x"])["numbers"]
        self.assertGreater(numbers["photograph_median"], numbers["noise_median"] + 0.2)

    def test_a_learned_bank_goes_on_to_synthesis(self):
        self.start("--page", "learn", "--kernel", "12", "--slow-motion", "false")
        self.assertLess(self.done()["numbers"]["reconstruction_error"], 0.025)
        self.click("handover")
        state = self.until(
            lambda s: s["page"] == "synthesize" and s["pictured"] and not s["preparing"]
        )
        self.assertEqual(state["numbers"]["responses"], 7)

    def test_edit_follows_the_threshold_and_the_keys(self):
        self.start("--page", "edit", *QUICK)
        before = self.done()["numbers"]["histogram_zeros"]
        self.click("threshold-handle", 0.25, 0.5)
        state = self.until(lambda s: s["done"] and "threshold" in s["settings"])
        self.assertLess(state["numbers"]["histogram_zeros"], before)
        self.xdotool("key", "Right", "key", "Right")
        self.until(lambda s: s["numbers"]["histogram_zeros"] > state["numbers"]["histogram_zeros"])

    def test_denoise_compress_and_texture_follow_their_sliders(self):
        self.start("--page", "denoise", "--max-size", "96")
        self.click("add-noise", 0.85)
        numbers = self.done(**{"add-noise": "50"})["numbers"]
        self.assertGreater(numbers["psnr"], numbers["noisy_psnr"] + 8)

        self.click("page=compress")
        self.until(lambda state: state["page"] == "compress" and state["pictured"])
        self.click("bits", 0.74)
        numbers = self.done(bits="1")["numbers"]
        self.assertGreater(numbers["restored_psnr"], numbers["jpeg_psnr"])

        self.click("page=texture")
        self.until(lambda state: state["page"] == "texture" and state["pictured"])
        self.click("mix", 0.99)
        self.done(mix="1")
        other, result = self.pixels("other-view"), self.pixels("result-view")
        self.assertAlmostEqual(result.std() / other.std(), 1, delta=0.2)

    def test_a_bad_file_changes_nothing_and_a_van_hateren_file_opens(self):
        self.start(*QUICK)
        before = self.done()
        (self.folder / "empty.png").touch()
        (self.folder / "answer").write_text("empty.png\n")
        self.xdotool("key", "ctrl+o")
        after = self.until(lambda state: state["notices"])
        self.assertIn("'empty.png'", after["notices"][0]["text"])
        self.assertEqual(after["numbers"], before["numbers"])

        large = Image.open(PHOTOS / "camera.png").resize((1536, 1024))
        (np.asarray(large) * 8.0).astype(">u2").tofile(self.folder / "dim.iml")
        (self.folder / "answer").write_text("dim.iml\n")
        self.click("open-image")
        self.assertEqual(self.done(image="dim.iml")["numbers"]["file_width"], 1532)
        self.assertGreater(self.pixels("result-view").mean(), 80)

    def test_without_zenity_the_app_has_a_dialog_of_its_own(self):
        (self.folder / "été").mkdir()
        for name in ["grass", "brick", "camera"]:
            self.save(f"été/{name}.png", photo(name, 96, 96))
        self.start(*QUICK, zenity=False)
        self.click("open-image")
        self.click("dialog-cancel")
        self.until(lambda state: "dialog-cancel" not in state["regions"])

        self.xdotool("key", "ctrl+o")
        self.click("dialog-entry=été")
        self.click("dialog-entry=grass.png")
        self.click("dialog-accept")
        self.done(image=str(self.folder / "été/grass.png"))

        # It starts where it was left, and asks before it replaces a file.
        before = self.bytes("été/brick.png")
        self.click("save-image")
        self.place("dialog-entry=brick.png")
        self.type("brick")
        time.sleep(1)
        self.assertIn("dialog-accept", self.state["regions"])
        self.assertEqual(self.bytes("été/brick.png"), before)
        self.click("dialog-accept")
        self.until(lambda state: state["notices"])
        self.assertEqual(self.record("été/brick.png")["settings"]["steps"], 300)

        self.click("open-image")
        self.click("dialog-entry=camera.png")
        self.xdotool("keydown", "ctrl")
        self.click("dialog-entry=grass.png")
        self.xdotool("keyup", "ctrl")
        self.click("dialog-accept")
        images = self.until(lambda state: state["page"] == "learn")["settings"]["image"]
        self.assertEqual(images, f"{self.folder}/été/camera.png|{self.folder}/été/grass.png")
