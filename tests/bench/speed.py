"""The product beside PyTorch, on the same input and threads, taking turns."""

from harness import (
    BANK,
    baseline,
    browser,
    data,
    grey_square,
    native,
    photograph,
    row,
    saved,
    table,
)
from PIL import Image
from sizes import measure

REPEATS = 3
WEIGHTS = {"reconstruction_weight": 300, "diversity_weight": 3}


def fastest(run, repeats=REPEATS):
    return min((run() for _ in range(repeats)), key=lambda report: report["seconds"])


def duration(seconds):
    return f"{1000 * seconds:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def compare(work, reference, command, files, per=1, repeats=REPEATS, find=None, **options):
    """One row. `find`, given a way to run the job, returns more options for it."""
    output = "bank.npz" if command == "train" else "out.npy"

    def natively(**more):
        return native(command, files, output, **options, **more)

    def in_browser(**more):
        return browser(command, files, **options, **more)

    here, there = (find(natively), find(in_browser)) if find else ({}, {})
    reports = [
        fastest(lambda: natively(**here), repeats),
        fastest(lambda: natively(**here, threads=1), repeats),
        in_browser(**there, repeats=repeats),
        in_browser(**there, repeats=repeats, engine="plain"),
    ]
    seconds = [report["seconds"] / per for report in reports]
    row(work, duration(reference), *(f"{duration(s)}, {reference / s:.1f}×" for s in seconds))


def steps_to_reach(objective):
    def find(run):
        for steps in (100, 150, 200, 250, 300, 400, 600, 1000):
            if run(steps=steps)["objective"] <= objective:
                return {"steps": steps}
        raise SystemExit(f"the baseline's objective, {objective}, was not reached")

    return find


def speed():
    table("Work", "PyTorch", "Native", "Native, one thread", "Chromium", "Chromium, plain")
    for side, steps in [(256, 400), (512, 200), (1024, 100)]:
        image = grey_square(side)
        step = min(
            baseline("step", [image, BANK], steps=steps // 4)["milliseconds_per_step"]
            for _ in range(REPEATS)
        )
        compare(
            f"A `paper` step, {side}²",
            step / 1000,
            "synth",
            [image],
            steps,
            method="paper",
            steps=steps,
        )

    image = grey_square(256)
    slow = baseline("synth", [image, BANK], steps=2000)
    mismatch = slow["map_mismatch"]
    work = f"To the mismatch of 2,000 `paper` steps, {mismatch:.4f}"
    compare(work, slow["seconds"], "synth", [image], method="lbfgs", tolerance=mismatch)
    colour = saved("colour.png", photograph(256, 256))
    for name, picture, window, stride in [
        ("grey 256²", image, 16, 4),
        ("grey 256²", image, 8, 2),
        ("colour 256²", colour, 16, 4),
        ("colour 768×512", saved("wide.png", photograph(768, 512)), 16, 4),
    ]:
        work = f"A default synthesis of {name} at {window}/{stride}, against those steps"
        compare(work, slow["seconds"], "synth", [picture], repeats=2, window=window, stride=stride)

    photos = [saved(path.name, Image.open(path).convert("L")) for path in data("photos/*.png")]
    for filters, steps in [(4, 400), (12, 600)]:
        slow = baseline("train", photos, method="lbfgs", filters=filters, steps=steps)
        work = f"Learning {filters} filters, to objective {slow['objective']:.4f}"
        find = steps_to_reach(slow["objective"])
        compare(work, slow["seconds"], "train", photos, find=find, filters=filters, **WEIGHTS)


def scaling():
    table("Side", "ns a pixel in a `paper` step", "Peak bytes a pixel, default synthesis")
    for side in (512, 1024, 2048, 4096):
        image = grey_square(side)
        steps = max(20, 2**26 // side**2)
        short, long = (
            fastest(lambda: native("synth", [image], method="paper", steps=count))["seconds"]
            for count in (2, 2 + steps)
        )
        memory = 1e6 * measure("synth", [image], "out.npy", steps=20)["megabytes"]
        row(side, f"{1e9 * (long - short) / steps / side**2:.1f}", round(memory / side**2))
