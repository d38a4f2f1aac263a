"""The installed Python package. ./dev test builds it with pip, and runs this beside PyTorch."""

import base64
import copy
import html
import json
import os
import pickle
import re
import runpy
import signal
import sys
import urllib.error
import urllib.request
import warnings
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import torch
import torch._lazy.ts_backend

import lowdim
import lowdim.torch
from reference import oracle
from support import PHOTOS, ROOT, ProgramTest, builtin_filters, photo

GREY = photo("camera", 40, 48).astype(np.float32)
GREY[0, 0] = 0  # A synthesis stays within its source's range, and one test dims a map.
COLOUR = photo("coffee", 32, 40, grey=False).astype(np.float32)


class Jobs(ProgramTest):
    def test_each_job_gives_the_command_line_s_bits_and_report(self):
        jpeg = self.folder / self.save("in.jpg", COLOUR)
        for function, command, options in [
            (lowdim.synthesize, "synth", {"window": 8, "steps": 20, "seed": 3, "rank": 6}),
            (lowdim.synthesize, "synth", {"scaling": 0.5, "fixation": "9,9", "steps": 9}),
            (lowdim.denoise, "denoise", {"max_size": 32}),
            (lowdim.restore, "restore", {}),
            (lowdim.texture, "texture", {"size": "24x20", "steps": 10}),
        ]:
            flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
            expected = self.lowdim(command, jpeg, *flags, "-o", "out.npy")
            result = function(jpeg, **options)
            np.testing.assert_array_equal(result.image, self.load("out.npy"))
            self.assertEqual(
                result.report | {"seconds": 0, "output": "out.npy"}, expected | {"seconds": 0}
            )

    def test_banks_and_maps_go_to_and_from_the_command_line(self):
        image = self.save("in.npy", GREY)
        self.lowdim("train", image, "--kernel=6", "--steps=30", "-o", "theirs.npz")
        bank = lowdim.train(iter([GREY]), kernel=6, steps=30).bank
        np.testing.assert_array_equal(bank.filters, self.load("theirs.npz")["filters"])
        bank.save(self.folder / "bank.npz")
        self.lowdim("analyze", image, "--bank=bank.npz", "-o", "map.npz")
        for given in [bank, bank.filters, self.folder / "bank.npz"]:
            np.testing.assert_array_equal(
                lowdim.analyze(GREY, bank=given).covariance,
                lowdim.read_map(self.folder / "map.npz").covariance,
            )

    def test_reading_is_converting(self):
        image = self.folder / self.save("in.png", COLOUR)
        flags = ["--crop=30x20+1+2", "--grey", "--max-size=24", "--add-noise=5"]
        self.lowdim("convert", image, *flags, "-o", "out.npy")
        read = lowdim.read_image(image, crop="30x20+1+2", grey=True, max_size=24, add_noise=5)
        np.testing.assert_array_equal(read, self.load("out.npy"))

    def test_arrays_of_any_type_order_and_stride(self):
        levels = np.rint(255 * COLOUR).astype(np.uint8)
        spaced = np.repeat(levels, 2, axis=1)[::-1, ::2][::-1]
        for array in [
            levels,
            np.asfortranarray(levels),
            spaced,
            (257 * levels.astype("u2")).astype(">u2"),
            levels / 255,
            levels.astype(np.longdouble) / 255,
            torch.from_numpy(levels),
        ]:
            np.testing.assert_allclose(lowdim.read_image(array), COLOUR, atol=1e-6)

    def test_a_map_is_changed_in_place_and_pickles_and_draws_itself(self):
        dimmed = lowdim.analyze(GREY)
        dimmed.covariance *= 0.64
        result = lowdim.synthesize(dimmed)
        self.assertAlmostEqual(result.image.mean() / GREY.mean(), 0.8, delta=0.01)
        target = lowdim.analyze(GREY, window=32)
        for array in target.arrays.values():
            array[0] = array[1]
        target = pickle.loads(pickle.dumps(target))
        target.save(self.folder / "map.npz")
        for name, array in target.arrays.items():
            np.testing.assert_array_equal(self.load("map.npz")[name], array)
        for model in [target, pickle.loads(pickle.dumps(lowdim.read_bank(7)))]:
            self.assertGreater(self.picture(self.write("a.png", model._repr_png_())).width, 300)
        self.assertEqual(self.picture(self.write("a.png", result._repr_png_())).size, (48, 40))

    def test_a_result_is_saved_with_its_record_and_its_alpha(self):
        image = self.save("in.png", np.dstack([COLOUR, np.tri(32, 40)]))
        lowdim.denoise(self.folder / image, sigma=5).save(self.folder / "out.png")
        self.assertEqual(self.picture("out.png").mode, "RGBA")
        self.assertEqual(self.record("out.png")["settings"]["sigma"], 5)
        with self.assertWarnsRegex(lowdim.Notice, "white"):
            lowdim.read_image(self.folder / image)

    def test_errors_name_the_cause(self):
        lopsided = lowdim.analyze(GREY)
        lopsided.covariance[0, 0, 0, 1] += 1
        for words, call in [
            ("max_size '1'", lambda: lowdim.analyze(GREY, max_size=1)),
            (r"window '\[8, 16]'", lambda: lowdim.analyze(GREY, window=[8, 16])),
            ("threads '-1'", lambda: lowdim.analyze(GREY, threads=-1)),
            (r"\(2, 9, 8\)", lambda: lowdim.denoise(np.ones((2, 9, 8)))),
            ("NaN", lambda: lowdim.synthesize(GREY * np.nan)),
            ("not symmetric", lambda: lowdim.synthesize(lopsided)),
            ("is a map already", lambda: lowdim.synthesize(lowdim.analyze(GREY), window=8)),
            ("None is not an image", lambda: lowdim.analyze(None)),
            ("values run from", lambda: lowdim.write_image(self.folder / "a.png", 9 * GREY)),
        ]:
            self.assertRaisesRegex(lowdim.LowdimError, words, call)
        self.assertRaisesRegex(TypeError, "rank", lowdim.analyze, GREY, rank=1)

    def test_ctrl_c_stops_a_job_that_reports_its_progress(self):
        seen = []

        def on_progress(progress):
            seen.append(progress.steps)
            if len(seen) == 2:
                signal.raise_signal(signal.SIGINT)

        self.addCleanup(
            signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler)
        )
        with self.assertRaises(KeyboardInterrupt):
            lowdim.synthesize(GREY, method="paper", steps=10**9, on_progress=on_progress)
        self.assertLess(seen[0], seen[1])

    def test_jobs_run_in_several_threads(self):
        def run(seed):
            return lowdim.synthesize(GREY, steps=30, seed=seed).image

        with ThreadPoolExecutor(4) as pool:
            np.testing.assert_array_equal(list(pool.map(run, range(8))), list(map(run, range(8))))

    def test_the_example_and_the_manual(self):
        with mock.patch.object(sys, "argv", ["", str(PHOTOS / "camera.png"), str(self.folder)]):
            found = runpy.run_path(str(ROOT / "examples/stimuli.py"))
        self.assertLess(found["loss"], 0.01 * found["wanted"].square().mean())
        self.assertNotEqual(self.bytes("seed0.png"), self.bytes("seed1.png"))
        self.save("photo.jpg", photo("coffee", 64, 64, grey=False))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        code = (ROOT / "docs/python.md").read_text().split("```python\n")[1:]
        exec("\n".join(block.split("```")[0] for block in code if "plenoptic as" not in block), {})
        self.assertEqual(self.picture("metamer.png").size, (64, 64))


def frames(figure, path):
    """What a notebook is sent when it asks for a run."""
    setup = json.loads(html.unescape(re.search('data-setup="(.*?)"', figure._repr_html_())[1]))
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(setup["address"] + path) as stream:
        return [json.loads(line.removeprefix(b"data: ")) for line in stream if line.strip()]


class Figures(ProgramTest):
    def shown(self, frame, caption):
        file = base64.b64decode(frame["pictures"][caption].split(",")[1])
        return np.asarray(self.picture(self.write("shown.png", file))) / 255

    def test_it_shows_the_job_that_its_sliders_ask_for(self):
        figure = lowdim.figure(GREY, window=[8, 16], rank=range(2, 4), seed=3, steps=40)
        first, *_, last = frames(figure, "/2/1/0")
        wanted = {"window": 16, "rank": 2, "seed": 5, "steps": 40, "max_size": 512}
        self.assertEqual((figure.options, first["done"], last["done"]), (wanted, False, True))
        np.testing.assert_allclose(self.shown(first, "Original"), GREY, atol=0.002)
        expected = lowdim.synthesize(GREY, **wanted).image
        np.testing.assert_allclose(self.shown(last, "From its map alone"), expected, atol=0.002)

    def test_each_page_has_its_pictures_and_numbers(self):
        for source, options, panels, status in [
            (lowdim.analyze(GREY), {"steps": 5}, 2, "map mismatch"),
            (GREY, {"page": "learn", "kernel": 5, "steps": 20}, 2, "reconstruction error"),
            (COLOUR, {"page": "denoise", "add_noise": 30}, 2, "noisy 18.* denoised [23]"),
            (COLOUR, {"page": "compress", "bits": 4, "steps": 5}, 3, "JPEG .* restored .* map"),
            (None, {"page": "texture", "max_size": 32, "mix_with": "grass", "steps": 5}, 2, "5"),
        ]:
            run = frames(lowdim.figure(source, **options), "/0")
            self.assertEqual(sum(map(bool, run[0]["pictures"].values())), panels)
            self.assertRegex(run[-1]["status"], status)

    def test_what_is_wrong_is_told(self):
        self.assertRaisesRegex(lowdim.UsageError, "window '0'", lowdim.figure, GREY, window=0)
        self.assertRaisesRegex(lowdim.UsageError, "widow", lowdim.figure, GREY, widow=[8])
        self.assertRaisesRegex(lowdim.UsageError, "page 'x'", lowdim.figure, GREY, page="x")
        figure = lowdim.figure(GREY, stride=[4, 99])
        self.assertIn("stride '99' is more than window", frames(figure, "/0/1")[0]["status"])
        self.assertTrue(frames(figure, "/0/2")[0]["failed"])
        self.assertRaisesRegex(urllib.error.HTTPError, "404", frames, figure, "wrong-token/0/0")


def batch(*images):
    return torch.from_numpy(np.stack([np.atleast_3d(image) for image in images])).permute(
        0, 3, 1, 2
    )


class Model(ProgramTest):
    def test_it_is_the_map(self):
        for options in [
            {},
            {"window": 32},
            {"scaling": 0.5, "fixation": np.array([5, 9]), "bank": "4"},
            {"statistic": "variance"},
            {"bank": builtin_filters(7)},
        ]:
            model = lowdim.torch.CovarianceMap(**options)
            for image in [GREY, COLOUR]:
                found = model.arrays(batch(image[::-1], image))
                for name, array in lowdim.analyze(image, **options).arrays.items():
                    np.testing.assert_array_equal(found[name][1], array)
        expected = oracle.covariance_map(GREY.astype(float), builtin_filters(4), 16, 4)
        found = lowdim.torch.CovarianceMap().arrays(batch(GREY))["covariance"][0]
        np.testing.assert_allclose(found, expected, atol=1e-5)

    def test_it_is_what_plenoptic_asks_for(self):
        model = lowdim.torch.CovarianceMap(bank=7)
        self.assertFalse(model.training or list(model.parameters()))
        for dtype in [torch.float32, torch.float64]:
            images = batch(GREY, GREY).to(dtype)
            self.assertFalse(model(images).requires_grad)
            result = model(images.requires_grad_())
            self.assertEqual(
                (result.ndim, len(result), result.dtype, result.requires_grad), (3, 2, dtype, True)
            )
        self.assertTrue(torch.equal(copy.deepcopy(model)(images), result))
        self.assertRaisesRegex(lowdim.LowdimError, "B x C x H x W", model, images[0])
        self.assertRaisesRegex(lowdim.UsageError, "window '0'", type(model), window=0)

    def test_it_is_differentiated_twice(self):
        torch.manual_seed(0)
        for options in [{}, {"window": 32}, {"scaling": 0.6}]:
            model = lowdim.torch.CovarianceMap(**options)
            x = batch(COLOUR, COLOUR[::-1]).double().requires_grad_()
            v = torch.randn_like(x)
            g = torch.randn_like(model(x)).requires_grad_()
            (gradient,) = torch.autograd.grad(model(x), x, g, create_graph=True)
            by_x, by_g = torch.autograd.grad(gradient, (x, g), 1e-4 * v)
            # Central differences are exact, since the map is quadratic.
            along = (model(x + v) - model(x - v)) / 2
            curvature = (g * (model(x + v) + model(x - v) - 2 * model(x))).sum()
            self.assertAlmostEqual(((gradient * v).sum() / (g * along).sum()).item(), 1, places=3)
            self.assertAlmostEqual((1e4 * (by_x * v).sum() / curvature).item(), 1, places=3)
            self.assertLess((1e4 * by_g - along).norm(), 1e-4 * along.norm())

    def test_normalized_its_plain_distance_leads_to_the_map(self):
        def mismatch(normalize):
            model = lowdim.torch.CovarianceMap(normalize=normalize, threads=1)
            target = model(batch(GREY))
            torch.manual_seed(0)
            x = torch.rand_like(batch(GREY)).requires_grad_()
            optimizer = torch.optim.Adam([x], lr=0.01, amsgrad=True)  # as plenoptic's Metamer
            for _ in range(500):
                optimizer.zero_grad()
                (model(x) - target).square().mean().backward()
                optimizer.step()
            maps = [oracle.covariance_map(image.astype(float), builtin_filters(4), 16, 4)
                    for image in (x.detach().numpy()[0, 0], GREY)]
            return oracle.map_mismatch(*maps)

        self.assertLess(mismatch(True), min(0.03, mismatch(False) / 10))

    def test_normalized_variances_are_the_diagonal_of_normalized_covariances(self):
        covariances, variances = (
            lowdim.torch.CovarianceMap(bank=4, scaling=0.5, statistic=name, normalize=True)
            .arrays(batch(COLOUR))[name] for name in ["covariance", "variance"]
        )
        np.testing.assert_allclose(covariances.diagonal(0, -2, -1), variances, rtol=1e-4)

    def test_a_tensor_on_another_device_comes_back_on_it(self):
        torch._lazy.ts_backend.init()  # a device that needs no hardware
        gradients = []
        for device in ["cpu", "lazy"]:
            x = batch(GREY).to(device).requires_grad_()
            result = lowdim.torch.CovarianceMap()(x)
            (gradient,) = torch.autograd.grad(result.square().sum(), x)
            self.assertEqual((result.device.type, gradient.device.type), (device, device))
            gradients.append(gradient.cpu())
        torch.testing.assert_close(*gradients)

    def test_it_works_in_a_data_loader_s_forked_workers(self):
        model = lowdim.torch.CovarianceMap(threads=2)
        expected = model(batch(GREY))

        def prepare(images):
            return model(batch(*images)), lowdim.denoise(images[0], sigma=9).image

        with warnings.catch_warnings(action="ignore"):
            loader = torch.utils.data.DataLoader(
                [GREY] * 4,
                num_workers=2,
                collate_fn=prepare,
                multiprocessing_context="fork",
                timeout=120,
            )
            for found, cleaned in loader:
                self.assertTrue(torch.equal(found, expected))
                np.testing.assert_array_equal(cleaned, lowdim.denoise(GREY, sigma=9).image)
