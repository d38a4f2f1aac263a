"""A live figure in a notebook: one of the engine's pages, run in the kernel.

An output can reach its kernel only through a widget library, which we do not require. So the
pictures go by a server on loopback, which starts with the first figure. One request is one run, as
a stream of events, and closing it ends the run.
"""

import base64
import functools
import html
import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from typing import Any, Literal, NamedTuple

import numpy as np

from lowdim import _core
from lowdim._engine import Message, UsageError, ask
from lowdim._tasks import KINDS
from lowdim._values import (
    ImageLike, ImageResult, Map, as_png, pack, pack_images, pack_options, shape_of,
)

FRAME_SECONDS = 0.1

# Larger pictures change too slowly to be watched.
MAX_SIZE = 512


class Page(NamedTuple):
    task: str
    captions: dict[str, str]  # by the engine's names for the pictures, less any number at the end
    numbers: dict[str, str]  # how each is written
    own_option: str = ""  # which is the page's, and not its task's
    has_seed: bool = True


PAGES = {
    "learn": Page("train", {"filter": "Filters", "spectrum": "Their amplitude spectra"},
                  {"reconstruction_error": "reconstruction error {:.1%}"}),
    "synthesize": Page("synthesize",
                       {"original": "Original", "luminance": "The map's luminance",
                        "result": "From its map alone"},
                       {"relative_error": "error {:.2%}", "map_mismatch": "map mismatch {:.2g}"}),
    "denoise": Page("denoise", {"original": "Noisy", "result": "Denoised"},
                    {"noisy_psnr": "noisy {:.1f} dB", "psnr": "denoised {:.1f} dB"},
                    "add_noise", has_seed=False),
    "compress": Page("compress",
                     {"jpeg": "JPEG", "restored": "Restored", "map": "From a map of that size"},
                     {"jpeg_psnr": "JPEG {:.1f} dB", "restored_psnr": "restored {:.1f} dB",
                      "map_psnr": "map {:.1f} dB"}, "bits"),
    "texture": Page("texture", {"original": "Source", "result": "New sample"}, {}),
}


def data_url(name: str, snapshot: Message) -> str | None:
    """The pictures of this name side by side, if the snapshot has any."""
    names = [name] if name in snapshot else [f"{name}{i}" for i in range(len(snapshot))]
    parts = [snapshot[each]["data"].reshape(shape_of(snapshot[each]))
             for each in names if each in snapshot]
    if not parts:
        return None
    values = (np.hstack(parts) + 1) / 2 if name == "filter" else np.hstack(parts)
    return "data:image/png;base64," + base64.b64encode(as_png(values)).decode()


class Figure:
    """It is live when a notebook shows it. `options` are those of its latest run."""

    def __init__(self, page: Page, inputs: list[Message], options: Message, threads: int) -> None:
        self._page, self._inputs, self._threads = page, inputs, threads
        self._sliders = {name: list(values) for name, values in options.items()
                         if isinstance(values, list | range)}
        for name, values in self._sliders.items():
            if not values:
                raise UsageError(f"{name} is an empty list")
        self._first = options | {name: values[0] for name, values in self._sliders.items()}
        self.options = self._first
        self._start(_core.Engine(threads), self._first)  # Bad input then raises in the caller.
        self._token = secrets.token_urlsafe()
        FIGURES[self._token] = self

    def _start(self, engine: _core.Engine, options: Message) -> Message:
        options = pack_options({name: (KINDS.get(name, ""), value)
                                for name, value in options.items()})
        own = self._page.own_option
        view = {own: options.pop(own)} if own in options else {}
        return ask(engine, do="start", task=self._page.task, inputs=self._inputs, options=options,
                   view=view)

    def _frames(self, reseeds: int, *choices: int) -> Iterator[Message]:
        """A request holds only places in the author's lists, so it cannot name a file."""
        chosen = {name: values[choice] for (name, values), choice
                  in zip(self._sliders.items(), choices, strict=True)}
        self.options = options = self._first | chosen
        if reseeds:
            options["seed"] = (options.get("seed") or 0) + reseeds
        engine = _core.Engine(self._threads)
        state = self._start(engine, options)
        seen: Message = {}
        while True:
            seen |= state["snapshot"]
            parts = [f"Step {state['steps']}", state.get("stop_reason")]
            parts += [form.format(seen[name])
                      for name, form in self._page.numbers.items() if name in seen]
            yield {"pictures": {caption: data_url(name, state["snapshot"])
                                for name, caption in self._page.captions.items()},
                   "status": ", ".join(filter(None, parts)), "done": state["done"]}
            if state["done"]:
                return
            state = ask(engine, do="advance", steps=10**9, seconds=FRAME_SECONDS)

    def __repr__(self) -> str:
        return "<lowdim.Figure, which is live in a notebook>"

    def _repr_html_(self) -> str:
        setup = {
            "address": f"{server_address()}/{self._token}",
            "sliders": {name: [f"{'default' if value is None else value!s:.24}" for value in values]
                        for name, values in self._sliders.items()},
            "hasSeed": self._page.has_seed,
        }
        script = files("lowdim").joinpath("_figure.js").read_text("utf-8")
        return (f'<lowdim-notebook-figure data-setup="{html.escape(json.dumps(setup))}">'
                "Run this cell to see its live figure.</lowdim-notebook-figure>"
                f'<script type="module">{script}</script>')


# By their tokens, without which no other page or user of this computer can reach them.
FIGURES: dict[str, Figure] = {}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        """/TOKEN/RESEEDS/CHOICE/CHOICE…"""
        token, *numbers = self.path.removeprefix("/").split("/")
        if token not in FIGURES or not numbers:
            return self.send_error(404)
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()
            try:
                for frame in FIGURES[token]._frames(*map(int, numbers)):
                    self.send_event(frame)
            except (ValueError, IndexError, FileNotFoundError) as error:
                self.send_event({"status": str(error), "done": True, "failed": True})

    def send_event(self, frame: Message) -> None:
        self.wfile.write(f"data: {json.dumps(frame)}\n\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        """The log would land in whichever cell is running."""


@functools.cache
def server_address() -> str:
    server = ThreadingTCPServer(("127.0.0.1", 0), Handler)
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_address[1]}"


def figure(image: ImageLike | ImageResult[Any] | Map | None = None, *,
           page: Literal["learn", "synthesize", "denoise", "compress", "texture"] = "synthesize",
           threads: int = 0, **options: object) -> Figure:
    """A live figure for a notebook, as in `lowdim.figure(photo, window=[8, 16, 32])`.

    The options are those of the page's job, and each that is a list or a range becomes a slider.
    `denoise` also takes `add_noise`, in 8-bit levels, and `compress` takes `bits` for each pixel.
    The kernel must run on the same computer as the browser.
    """
    if page not in PAGES:
        raise UsageError(f"page '{page}' is not one of {', '.join(PAGES)}")
    # A page takes files, which arrays become.
    if isinstance(image, Map):
        image = image.to_bytes()
    else:
        options.setdefault("max_size", MAX_SIZE)
    if isinstance(image, ImageResult):
        image = image.image
    if page == "learn":
        return Figure(PAGES[page], pack_images(image), options, threads)
    usual = "gravel" if page == "texture" else "chelsea"
    return Figure(PAGES[page], [pack(usual if image is None else image)], options, threads)
