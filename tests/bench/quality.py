"""How good the results are, judged in NumPy."""

import time

import numpy as np
from harness import ROOT, WORK, data, native, psnr, row, saved, table
from PIL import Image
from reference import oracle
from skimage.restoration import denoise_nl_means


def photographs():
    return sorted({*data("kodak/*.png"), *data("photos/*.png")})


def synthesis():
    table(
        "Map",
        "Crops",
        "Error, median",
        "Error, worst",
        "Mismatch, worst",
        "Exact at 8 bits",
        "Seconds",
    )
    for mode, statistic, window, stride, every in [
        ("L", "covariance", 8, 2, 1),
        ("L", "covariance", 16, 4, 1),
        ("L", "covariance", 24, 4, 4),
        ("L", "variance", 8, 2, 4),
        ("L", "variance", 16, 4, 4),
        ("L", "variance", 24, 4, 4),
        ("RGB", "covariance", 8, 2, 2),
        ("RGB", "covariance", 16, 4, 4),
    ]:
        count = 10 if statistic == "variance" else 4
        filters = np.load(ROOT / f"assets/banks/bank{count}.npz")["filters"].astype(float)
        kept = np.eye(count) if statistic == "variance" else 1
        random = np.random.default_rng(1412)
        results = []
        for index, path in enumerate(photographs()):
            whole = Image.open(path).convert(mode)
            left, top = (random.integers(side - 255) for side in whole.size)
            if index % every:
                continue
            crop = whole.crop((left, top, left + 256, top + 256))
            report = native(
                "synth", [saved("x.png", crop)], statistic=statistic, window=window, stride=stride
            )
            image, original = np.load(WORK / "out.npy").astype(float), np.asarray(crop) / 255
            maps = (
                kept * oracle.covariance_map(x, filters, window, stride) for x in (image, original)
            )
            exact = np.abs(image - original).max() < 0.5 / 255
            error = 100 * oracle.relative_error(image, original)
            results.append((error, oracle.map_mismatch(*maps), exact, report["seconds"]))
        errors, mismatches, exact, seconds = np.transpose(results)
        row(
            f"{'Grey' if mode == 'L' else 'Colour'} {statistic} {window}/{stride}",
            len(results),
            f"{np.median(errors):.2g}%",
            f"{errors.max():.2g}%",
            f"{mismatches.max():.5f}",
            int(exact.sum()),
            f"{np.median(seconds):.1f}",
        )


def noisy_file(clean, sigma):
    np.save(WORK / "x.npy", clean + np.random.default_rng(0).normal(0, sigma / 255, clean.shape))
    return [WORK / "x.npy"]


def denoised(clean, files, **options):
    native("denoise", files, **options)
    return psnr(np.load(WORK / "out.npy"), clean)


def denoise():
    table("Images", "σ", "dB, σ given", "dB, σ estimated", "Worst loss")
    for name, paths, mode, sigmas in [
        ("Set12", data("set12/*.png"), "L", (15, 25, 50)),
        ("Kodak, grey", data("kodak/*.png"), "L", (25,)),
        ("Kodak, colour", data("kodak/*.png"), "RGB", (25,)),
    ]:
        for sigma in sigmas:
            scores = []
            for path in paths:
                clean = np.asarray(Image.open(path).convert(mode)) / 255
                files = noisy_file(clean, sigma)
                scores.append((denoised(clean, files, sigma=sigma), denoised(clean, files)))
            given, estimated = np.transpose(scores)
            row(
                name,
                sigma,
                *(f"{x:.2f}" for x in (given.mean(), estimated.mean(), max(given - estimated))),
            )

    table("Camera noise", "Pairs", "dB, noisy", "Mean gain", "Least gain")
    for name, pattern in [("Nam", "*_real.png"), ("PolyU", "*_real.JPG")]:
        scores = []
        for path in data(f"camera-noise/{pattern}"):
            mean = path.with_name(path.name.replace("_real", "_mean"))
            noisy, clean = (np.asarray(Image.open(p).convert("RGB")) / 255 for p in (path, mean))
            scores.append((psnr(noisy, clean), denoised(clean, [path]) - psnr(noisy, clean)))
        before, gains = np.transpose(scores)
        row(name, len(gains), *(f"{x:.2f}" for x in (before.mean(), gains.mean(), gains.min())))

    table("Clean photographs", "Unchanged", "Least dB from the input")
    changes = []
    for path in photographs():
        if native("denoise", [path])["noise"] != "none":
            clean = np.asarray(Image.open(path).convert("RGB")) / 255
            changes.append(psnr(np.load(WORK / "out.npy"), clean))
    count = len(photographs())
    row(count, count - len(changes), f"{min(changes, default=np.inf):.0f}")

    table("512², σ = 25", "Seconds", "dB")
    clean = np.asarray(Image.open(data("set12/10.png")[0]).convert("L").resize((512, 512))) / 255
    files = noisy_file(clean, 25)
    ours, theirs = [], []
    for _ in range(3):
        ours.append(native("denoise", files, sigma=25)["seconds"])
        began = time.perf_counter()
        result = denoise_nl_means(np.load(files[0]), 5, 10, h=0.55 * 25 / 255, sigma=25 / 255)
        theirs.append(time.perf_counter() - began)
    row("lowdim", f"{min(ours):.2f}", f"{psnr(np.load(WORK / 'out.npy'), clean):.2f}")
    row("scikit-image's NL-means", f"{min(theirs):.2f}", f"{psnr(result, clean):.2f}")


def restored_gain(image, *qualities):
    """In dB over the usual decoding, of an image saved at each quality in turn, and the seconds."""
    decoded = image
    for quality in qualities:
        decoded.save(WORK / "x.jpg", quality=quality)
        decoded = Image.open(WORK / "x.jpg").copy()
    seconds = native("restore", [WORK / "x.jpg"], "out.png")["seconds"]
    usual, restored = (
        psnr(np.asarray(result) / 255, np.asarray(image) / 255)
        for result in (decoded, Image.open(WORK / "out.png"))
    )
    return restored - usual, seconds


def restore():
    savings = [(10,), (30,), (60,), (95,), (30, 95)]
    headings = (f"Quality {', then '.join(map(str, qualities))}" for qualities in savings)
    table("Images", *headings, "Seconds a megapixel")
    fitted = data("kodak/*.png") + data("photos/gb82_[fnps]*.png")
    aside = data("photos/gb82_[cdgrw]*.png")
    for name, paths, mode in [
        ("Set12", data("set12/*.png"), "L"),
        ("Kept aside, grey", aside, "L"),
        ("Kept aside, colour", aside, "RGB"),
        ("Fitted, grey", fitted, "L"),
        ("Fitted, colour", fitted, "RGB"),
    ]:
        images = [Image.open(path).convert(mode) for path in paths]
        gains, seconds = np.transpose([[restored_gain(x, *q) for q in savings] for x in images])
        megapixels = sum(image.width * image.height for image in images) / 1e6
        cells = (f"{x.mean():.2f} ({x.min():.1f} to {x.max():.1f})" for x in gains)
        row(name, *cells, f"{seconds.sum() / len(savings) / megapixels:.1f}")


def compress():
    table("Step", "Bits a pixel", "Map alone, dB", "JPEG of that size", "Restored")
    crops = [
        Image.open(path).convert("L").crop((128, 128, 384, 384)) for path in data("kodak/*.png")
    ]
    for step in (0.2, 0.1, 0.05, 0.02):
        results = []
        for crop in crops:
            files, original = [saved("x.png", crop)], np.asarray(crop) / 255
            bits = native("synth", files, window=8, stride=2, quantize=step)["bits_per_pixel"]
            alone = psnr(np.load(WORK / "out.npy"), original)
            for quality in range(95, 0, -1):
                crop.save(WORK / "x.jpg", quality=quality, optimize=True)
                if 8 * (WORK / "x.jpg").stat().st_size <= bits * original.size:
                    break
            native("restore", [WORK / "x.jpg"])
            decoded = np.asarray(Image.open(WORK / "x.jpg")) / 255, np.load(WORK / "out.npy")
            results.append((bits, alone, *(psnr(image, original) for image in decoded)))
        row(step, *(f"{mean:.2f}" for mean in np.mean(results, 0)))
