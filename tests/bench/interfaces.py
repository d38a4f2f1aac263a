"""Each job through each interface, from the start of its process or page to its result."""

import json
import subprocess
import time

from harness import ROOT, THREADS, WORK, browser, flags, javascript_job, native, photograph
from harness import report_of, row, saved, table

APP = ROOT / "build/native/bin/lowdim-app"


def walled(run):
    began = time.perf_counter()
    report = run()
    return {"wall_seconds": time.perf_counter() - began, **report}


def node(command, files, **options):
    job = json.dumps(javascript_job(command, files, threads=THREADS, **options))
    return walled(lambda: report_of(["node", ROOT / "tests/bench/node.mjs", job]))


def page(settings, **how):
    return report_of(
        ["node", ROOT / "tests/bench/page.mjs", json.dumps({"settings": settings, **how})]
    )


def desktop(settings):
    """Under Xvfb, where drawing takes the processor too."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1000x700x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        display = {"DISPLAY": ":" + server.stdout.readline().decode().strip(), "HOME": WORK}
        command = ["timeout", "120", APP, "--json", *flags(settings)]
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=display) as app:
            done = any(json.loads(line)["done"] for line in app.stdout)
            seconds = time.perf_counter() - began
            app.terminate()
            app.stdout.read()
        server.terminate()
    assert done
    return {"wall_seconds": seconds}


def interfaces():
    table("Seconds", "Library", "Command line", "Node", "Chromium", "Desktop", "App", "Figure")
    coffee, gravel = (ROOT / f"assets/photos/{name}.png" for name in ("coffee", "gravel"))
    jpeg = WORK / "x.jpg"
    photograph(384, 256).save(jpeg, quality=30)
    noisy = saved("noisy.png", photograph(384, 256, noise=25))
    grey = {"grey": True, "max_size": 384}
    for name, command, files, options, view in [
        ("synth, grey 384×256", "synth", [coffee], grey, {"page": "synthesize", "image": "coffee"}),
        (
            "train, 7 filters",
            "train",
            sorted(coffee.parent.iterdir()),
            {"filters": 7},
            {"page": "learn"},
        ),
        ("denoise, colour 384×256", "denoise", [noisy], {}, {"page": "denoise", "image": "coffee"}),
        ("restore, colour 384×256", "restore", [jpeg], {}, None),
        (
            "texture, grey 256²",
            "texture",
            [gravel],
            {"size": "256x256"},
            {"page": "texture", "image": "gravel"},
        ),
    ]:
        output = "bank.npz" if command == "train" else "out.png"
        reports = [
            walled(lambda: native(command, files, output, **options)),
            node(command, files, **options),
            browser(command, files, **options),
        ]
        if view:
            view |= {"slow-motion": "false", "rival": "false"}
            reports += [desktop(view), page(view), page(view, embedded=True)]
        cells = [f"{report['wall_seconds']:.2f}" for report in reports]
        row(name, f"{reports[0]['seconds']:.2f}", *cells, *[""] * (6 - len(cells)))

    in_the_page()


def in_the_page():
    coffee = ROOT / "assets/photos/coffee.png"
    table("Seconds, once loaded", "Engine", "App", "Engine, plain", "Figure")
    for name, in_grey in [("grey", True), ("colour", False)]:
        view = {"image": "coffee", "grey": str(in_grey).lower(), "slow-motion": "false"}
        cells = []
        for engine, embedded in [({}, False), ({"engine": "plain"}, True)]:
            alone = browser("synth", [coffee], max_size=384, grey=in_grey, repeats=2, **engine)
            shown = min(page(view, embedded=embedded)["again_seconds"] for _ in range(2))
            cells += [f"{alone['seconds']:.2f}", f"{shown:.2f}, {shown / alone['seconds']:.2f}×"]
        row(f"synth, {name} 384×256", *cells)

    table("The default figure", "Seconds to the first picture", "Its error", "Tasks over 50 ms")
    for throttle in (1, 4):
        report = page({}, embedded=True, throttle=throttle)
        error = f"{report['first_error']:.0%}"
        row(f"Throttled {throttle}×", f"{report['first_seconds']:.2f}", error, report["long_tasks"])
