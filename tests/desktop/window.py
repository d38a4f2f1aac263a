"""Runs lowdim-app under Xvfb, and works it through the X server's own mouse and keyboard."""

import json
import os
import re
import subprocess
import threading
import time

import numpy as np
from PIL import ImageGrab

from support import BIN, ProgramTest

QUICK = ["--max-size", "128", "--slow-motion", "false", "--steps", "300"]


class WindowTest(ProgramTest):
    app = [BIN / "lowdim-app"]

    @classmethod
    def setUpClass(cls):
        server = subprocess.Popen(
            [
                "Xvfb",
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
                "1280x900x24",
            ],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        cls.display = ":" + server.stdout.readline().strip()

    def start(self, *arguments, scale=1, zenity=True):
        """A stand-in for zenity answers with the path in the file `answer`."""
        self.environment = {**os.environ, "DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        if zenity:
            self.write("zenity", b'#!/bin/sh\nread -r path < answer && echo "$path"\n')
            (self.folder / "zenity").chmod(0o755)
        app = subprocess.Popen(
            [*self.app, "--json", "--scale", str(scale), *arguments],
            cwd=self.folder,
            env=self.app_environment(),
            stdout=subprocess.PIPE,
        )
        self.scale = scale
        self.state = None

        def follow():
            with app.stdout:
                for line in app.stdout:
                    self.state = json.loads(line)

        reader = threading.Thread(target=follow)
        reader.start()

        def stop():
            self.quit(app)
            reader.join()

        self.addCleanup(stop)
        self.until(lambda state: state["pictured"])
        self.xdotool("search", "--name", "^lowdim$", "windowfocus")
        shape = self.xdotool("search", "--name", "^lowdim$", "getwindowgeometry", "--shell")
        self.window = {key: int(value) for key, value in re.findall(r"(\w+)=(-?\d+)", shape)}

    def app_environment(self):
        return {**self.environment, "SDL_VIDEODRIVER": "x11", "PATH": str(self.folder)}

    def quit(self, app):
        app.terminate()
        self.assertEqual(app.wait(), 0)

    def type(self, line):
        self.xdotool("sleep", 0.5, "type", "--delay", 50, line)
        self.xdotool("key", "Return")

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=120)

    def until(self, condition):
        deadline = time.monotonic() + 120
        while not ((state := self.state) and condition(state)):
            self.assertLess(time.monotonic(), deadline, state)
            time.sleep(0.02)
        return state

    def done(self, **settings):
        return self.until(lambda s: s["done"] and settings.items() <= s["settings"].items())

    def place(self, name, across=0.5, down=0.5):
        left, top, width, height = self.until(lambda s: name in s["regions"])["regions"][name]
        x, y = self.scale * (left + across * width), self.scale * (top + down * height)
        return self.window["X"] + round(x), self.window["Y"] + round(y)

    def scroll_to(self, *where):
        def side():
            y = self.place(*where)[1] - self.window["Y"]
            return "Home" if y < 0 else "End" if y >= self.window["HEIGHT"] else None

        if key := side():
            self.xdotool("key", key)
            self.until(lambda state: side() is None)

    def click(self, *where):
        self.scroll_to(*where)
        self.xdotool("mousemove", *self.place(*where), "sleep", 0.1)
        frames = self.state["frames"]
        self.xdotool("click", 1, "sleep", 0.1)
        # The press and the release take a frame each, and what they did shows in the next.
        self.until(lambda state: state["frames"] >= frames + 3)

    def pixels(self, name):
        time.sleep(0.5)
        area = (*self.place(name, 0, 0), *self.place(name, 1, 1))
        return np.asarray(ImageGrab.grab(area, xdisplay=self.display).convert("L"), float).ravel()
