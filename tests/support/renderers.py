"""Other programs' renderings of an SVG or a page: resvg, CairoSVG, Chromium and Inkscape.

Pictures are RGBA arrays. A test skips if its program is missing, but fails when CI is "true".
"""

import atexit
import base64
import functools
import io
import json
import os
import queue
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from PIL import Image

from depixel.write.raster.draw import rasterize

PATIENCE = 120
"""Seconds after which a program counts as hung."""

_CHROMIUM_FLAGS = (
    *("--headless", "--disable-gpu", "--no-first-run", "--hide-scrollbars"),
    *("--disable-quic", "--disable-background-networking", "--disable-component-update"),
    *("--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
    *("--force-color-profile=srgb", "--remote-debugging-pipe"),
)


def program(*names):
    """The path of the first of these programs that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"{names[0]} is not installed")


def decoded(png):
    return np.array(Image.open(io.BytesIO(png)).convert("RGBA"))


def difference(a, b):
    """For each pixel, the largest difference in alpha or in a colour weighted by alpha."""

    def premultiplied(picture):
        picture = np.array(picture, float)
        picture[..., :3] *= picture[..., 3:] / 255
        return picture

    return np.abs(premultiplied(a) - premultiplied(b)).max(axis=-1)


def data_url(svg):
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


class Chromium:
    """A tab of a headless browser, driven through the DevTools protocol. It has no network."""

    def __init__(self):
        command = [program("chromium", "chromium-browser", "google-chrome"), *_CHROMIUM_FLAGS]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # it refuses to start as root otherwise
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        command.append(f"--user-data-dir={self._folder.name}/profile")
        # The protocol runs over descriptors 3 and 4, which Popen cannot set up by itself.
        self._process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.events = []
        """What the tab has reported since the last page was opened."""
        self._messages, self._count, self._session = queue.SimpleQueue(), 0, {}
        threading.Thread(target=self._listen, daemon=True).start()
        tab = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **tab)
        self.send("Page.enable")
        self.send("Runtime.enable")
        self.send("Emulation.setDefaultBackgroundColorOverride", color=dict.fromkeys("rgba", 0))

    def send(self, method, **params):
        """Call a method of the protocol, and return its result."""
        self._count += 1
        call = {"id": self._count, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(call).encode() + b"\0")
        self._process.stdin.flush()
        reply = self._until(lambda message: message.get("id") == self._count)
        assert "error" not in reply, f"{method}: {reply['error']}"
        return reply["result"]

    def open(self, path, size=(1280, 800)):
        """Load a file in a window of this size."""
        window = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **window)
        for url in "about:blank", Path(path).resolve().as_uri():
            self.events.clear()
            self.send("Page.navigate", url=url)
            if not any(map(_is_load, self.events)):
                self._until(_is_load)

    def show(self, body, size):
        """Load markup as the body of a transparent page with no margin."""
        path = Path(self._folder.name, "page.html")
        path.write_text(f'<!doctype html><meta charset="utf-8"><body style="margin:0">{body}')
        self.open(path, size)

    def evaluate(self, script):
        """The value of a script, or of the promise that it gives."""
        reply = self.send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply["exceptionDetails"]
        return reply["result"].get("value")

    def screenshot(self):
        reply = self.send("Page.captureScreenshot", optimizeForSpeed=True)
        return decoded(base64.b64decode(reply["data"]))

    def pictures(self, markups, sizes):
        """Each piece of markup in a box of its size, all on one page."""
        tops = np.cumsum([0] + [height for _, height in sizes]).tolist()
        boxes = (
            f'<div style="display:flex;width:{width}px;height:{height}px">{markup}</div>'
            for markup, (width, height) in zip(markups, sizes, strict=True)
        )
        self.show("".join(boxes), (max(width for width, _ in sizes), tops[-1]))
        page = self.screenshot()
        return [page[top : top + h, :w] for top, (w, h) in zip(tops, sizes, strict=False)]

    def close(self):
        self._process.stdin.close()  # which tells it to quit
        try:
            self._process.wait(PATIENCE)
        finally:
            self._process.kill()
            self._folder.cleanup()

    def _listen(self):
        rest = b""
        while chunk := os.read(self._process.stdout.fileno(), 1 << 20):
            *whole, rest = (rest + chunk).split(b"\0")
            for text in whole:
                self._messages.put(json.loads(text))
        self._messages.put(None)

    def _until(self, wanted):
        while True:
            message = self._messages.get(timeout=PATIENCE)
            assert message is not None, "Chromium has quit"
            if "method" in message:
                self.events.append(message)
            if wanted(message):
                return message


def _is_load(message):
    return message.get("method") == "Page.loadEventFired"


@functools.cache
def chromium():
    """The one browser that all tests share."""
    browser = Chromium()
    atexit.register(browser.close)
    return browser


def run_inkscape(folder, actions):
    """Run actions on files in `folder`, with default preferences, and return what is printed."""
    result = subprocess.run(
        [program("inkscape"), "--shell"],
        input="\n".join([*actions, "quit", ""]),
        cwd=folder,
        env={**os.environ, "INKSCAPE_PROFILE_DIR": str(Path(folder, "profile"))},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=True,
    )
    return result.stdout


def in_depixel(svgs, sizes):
    return [np.array(rasterize(svg, size)) for svg, size in zip(svgs, sizes, strict=True)]


def in_resvg(svgs, sizes):
    return [
        decoded(resvg_py.svg_to_bytes(svg, width=w, height=h, dpi=96, skip_system_fonts=True))
        for svg, (w, h) in zip(svgs, sizes, strict=True)
    ]


def in_cairo(svgs, sizes):
    """CairoSVG as others use it, with Cairo's own antialiasing."""
    import cairosvg

    return [
        decoded(cairosvg.svg2png(svg.encode(), output_width=w, output_height=h))
        for svg, (w, h) in zip(svgs, sizes, strict=True)
    ]


def in_chromium(svgs, sizes):
    images = [f'<img style="width:100%;height:100%" src="{data_url(svg)}">' for svg in svgs]
    return chromium().pictures(images, sizes)


def in_inkscape(svgs, sizes):
    with tempfile.TemporaryDirectory() as folder:
        actions = []
        for index, (svg, (width, height)) in enumerate(zip(svgs, sizes, strict=True)):
            Path(folder, f"{index}.svg").write_text(svg)
            actions.append(
                f"file-open:{index}.svg; export-filename:{index}.png; export-area-page;"
                f" export-width:{width}; export-height:{height}; export-do; file-close"
            )
        run_inkscape(folder, actions)
        return [decoded(Path(folder, f"{index}.png").read_bytes()) for index in range(len(svgs))]


RENDERERS = {
    "resvg": in_resvg,
    "cairo": in_cairo,
    "chromium": in_chromium,
    "inkscape": in_inkscape,
}
"""Each draws a list of SVGs, at a list of (width, height), in one launch."""
