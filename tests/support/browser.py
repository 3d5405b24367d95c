"""A page in Chromium or Firefox, worked with real mouse, touch and key events."""

import atexit
import base64
import functools
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from websockets.sync.client import connect

from support.renderers import PATIENCE, chromium, decoded, program

DESKTOP, PHONE = (1100, 760), (320, 640)

# A key's code in Chromium's protocol, and in WebDriver.
_KEYS = {
    "Tab": (9, "\ue004"),
    "Enter": (13, "\ue006"),
    "Control": (17, "\ue009"),
    "Escape": (27, "\ue00c"),
    "Delete": (46, "\ue017"),
    "End": (35, "\ue010"),
    "ArrowRight": (39, "\ue014"),
}


def wait_for(condition, what="it"):
    """The first true value that a function gives."""
    deadline = time.monotonic() + PATIENCE / 2
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"never true: {what}")
        time.sleep(0.02)
    return value


class Chromium:
    """The shared Chromium, through the DevTools protocol."""

    def __init__(self):
        self._tab = chromium()
        self.js, self.screenshot, self._send = (
            self._tab.evaluate,
            self._tab.screenshot,
            self._tab.send,
        )

    def open(self, address, size, downloads):
        self._send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        window = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self._send("Emulation.setDeviceMetricsOverride", **window)
        self._send("Page.navigate", url="about:blank")
        self._tab.events.clear()
        self._send("Page.navigate", url=address)

    def errors(self):
        kinds = "Runtime.exceptionThrown", "Page.javascriptDialogOpening"
        return [event for event in self._tab.events if event["method"] in kinds]

    def _mouse(self, kind, point, **more):
        self._send("Input.dispatchMouseEvent", type=kind, x=point[0], y=point[1], **more)

    def drag(self, start, end, presses=1):
        for count in range(1, presses + 1):
            self._mouse("mousePressed", start, button="left", buttons=1, clickCount=count)
            self._mouse("mouseMoved", end, button="left", buttons=1)
            self._mouse("mouseReleased", end, button="left", clickCount=count)

    def wheel(self, point, turn):
        self._mouse("mouseWheel", point, deltaX=0, deltaY=turn)

    def touch(self, *paths):
        for step, points in enumerate(zip(*paths, strict=True)):
            fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
            kind = "touchMove" if step else "touchStart"
            self._send("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)
        self._send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def drop(self, point, paths):
        data = {"items": [], "files": [*map(os.path.abspath, paths)], "dragOperationsMask": 1}
        for kind in "dragEnter", "dragOver", "drop":
            self._send("Input.dispatchDragEvent", type=kind, x=point[0], y=point[1], data=data)

    def paste(self, path):
        """A PNG, by way of the clipboard."""
        self._send("Emulation.setFocusEmulationEnabled", enabled=True)
        blob = f"new Blob([new Uint8Array({list(Path(path).read_bytes())})], {{type: 'image/png'}})"
        copy = f"navigator.clipboard.write([new ClipboardItem({{'image/png': {blob}}})])"
        self._send("Runtime.evaluate", expression=copy, userGesture=True, awaitPromise=True)
        self._send("Input.dispatchKeyEvent", type="keyDown", commands=["paste"])

    def pick(self, selector, path):
        found = self._send("Runtime.evaluate", expression=f"document.querySelector('{selector}')")
        files = [os.path.abspath(path)]
        self._send("DOM.setFileInputFiles", files=files, objectId=found["result"]["objectId"])

    def chord(self, *keys):
        *held, key = keys
        code = _KEYS[key][0] if key in _KEYS else 0
        event = {"key": key, "windowsVirtualKeyCode": code, "modifiers": 2 * bool(held)}
        text = "\r" if key == "Enter" else key * (len(key) == 1 and not held)
        self._send("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
        self._send("Input.dispatchKeyEvent", type="keyUp", **event)


class Firefox:
    """A headless Firefox, through WebDriver BiDi. It can look up no name on the network."""

    def __init__(self):
        command = [program("firefox-esr", "firefox"), "--headless", "--remote-debugging-port=0"]
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        profile = Path(self._folder.name)
        settings = {
            "network.dns.disabled": True,
            "network.proxy.type": 0,
            # A download must not take the focus, with a panel or with a tab of its own.
            "browser.download.alwaysOpenPanel": False,
            "browser.download.viewableInternally.enabledTypes": "",
            # Fewer processes start sooner.
            "fission.autostart": False,
            "dom.ipc.processPrelaunch.enabled": False,
        }
        lines = (f'user_pref("{name}", {json.dumps(to)});\n' for name, to in settings.items())
        (profile / "user.js").write_text("".join(lines))
        self._process = subprocess.Popen(
            [*command, "--profile", profile], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        atexit.register(self._close)
        notice = profile / "WebDriverBiDiServer.json"
        server = json.loads(wait_for(lambda: notice.exists() and notice.read_text(), "Firefox"))
        address = f"ws://127.0.0.1:{server['ws_port']}/session"
        self._socket = connect(address, proxy=None, max_size=None, ping_interval=None).__enter__()
        self._count, self._events = 0, []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        # In the first tab, the address bar keeps the focus.
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._count += 1
        self._socket.send(json.dumps({"id": self._count, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != self._count:
            self._events.append(message)
        assert message["type"] == "success", f"{method}: {message}"
        return message["result"]

    def _close(self):
        self._process.terminate()
        self._process.wait(PATIENCE)
        self._folder.cleanup()

    def open(self, address, size, downloads):
        behaviour = {"type": "allowed", "destinationFolder": str(downloads)}
        self._send("browser.setDownloadBehavior", downloadBehavior=behaviour)
        window = {"width": size[0], "height": size[1]}
        self._send("browsingContext.setViewport", context=self._tab, viewport=window)
        self._send("browsingContext.activate", context=self._tab)  # a PDF opens a tab over it
        self._events.clear()
        self._send("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def js(self, script):
        script = f"Promise.resolve(eval({json.dumps(script)})).then(JSON.stringify)"
        target = {"context": self._tab}
        reply = self._send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"].get("value", "null"))

    def screenshot(self):
        reply = self._send("browsingContext.captureScreenshot", context=self._tab)
        return decoded(base64.b64decode(reply["data"]))

    def errors(self):
        entries = (event["params"] for event in self._events)
        texts = (entry["text"] for entry in entries if entry["type"] == "javascript")
        # Firefox logs faulty XML even when the page deals with it.
        return [text for text in texts if not text.startswith("XML Parsing Error")]

    def _perform(self, *sources):
        self._send("input.performActions", context=self._tab, actions=sources)

    def drag(self, start, end, presses=1):
        first, last = ({"type": "pointerMove", "x": x, "y": y} for x, y in (start, end))
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self._perform({"type": "pointer", "id": "mouse", "actions": [first, down, last, up]})
        self._send("input.releaseActions", context=self._tab)  # so that the next is no double click

    def pick(self, selector, path):
        locator = {"type": "css", "value": selector}
        found = self._send("browsingContext.locateNodes", context=self._tab, locator=locator)
        files = [os.path.abspath(path)]
        self._send("input.setFiles", context=self._tab, element=found["nodes"][0], files=files)

    def chord(self, *keys):
        codes = [_KEYS[key][1] if key in _KEYS else key for key in keys]
        actions = [{"type": f"key{way}", "value": code} for way in ("Down", "Up") for code in codes]
        self._perform({"type": "key", "id": "keys", "actions": actions})


_BROWSERS = {"chromium": Chromium, "firefox": functools.cache(Firefox)}


class Page:
    """A page as its user meets it."""

    def __init__(self, browser, address, downloads, size=DESKTOP):
        self.browser, self._downloads = _BROWSERS[browser](), Path(downloads)
        self.js = self.browser.js
        self.browser.open(address, size, downloads)
        self.until(f"location.href.startsWith({json.dumps(address.partition('#')[0])})")
        self.until("document.readyState === 'complete'")

    def close(self):
        """Fail on any error in the page, and let the next page load without a question."""
        self.js("window.onbeforeunload = null")
        assert not self.browser.errors()

    def get(self, selector, expression="textContent"):
        return self.js(f"document.querySelector({json.dumps(selector)})?.{expression}")

    def until(self, condition):
        def holds():
            assert not self.browser.errors()
            return self.js(f"Boolean({condition})")

        wait_for(holds, condition)
        return self

    def until_text(self, selector, text):
        found = f"document.querySelector({json.dumps(selector)})?.textContent"
        return self.until(f"{found}?.includes({json.dumps(text)})")

    def box(self, selector):
        return self.get(selector, "getBoundingClientRect().toJSON()")

    def point(self, selector, across=0.5, down=0.5):
        box = self.box(selector)
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def click(self, selector, presses=1):
        self.get(selector, "scrollIntoView({block: 'center'})")
        self.browser.drag(*[self.point(selector)] * 2, presses)
        return self

    def choose(self, name, value):
        return self.click(f"#viewer [name={name}][value={value}]")

    def offered(self):
        return self.get("#download", "ariaDisabled") == "false"

    def press(self, *keys):
        """Each of these in turn, such as "w" or "Control z"."""
        for key in keys:
            self.browser.chord(*key.split())
        return self

    def reload(self):
        self.js("window.stale = true; setTimeout(() => location.reload())")

        def fresh():
            try:
                return self.js("!window.stale && document.readyState === 'complete'")
            except AssertionError:  # asked between the two documents
                return False

        wait_for(fresh, "reloaded")
        return self

    def seen(self, selector="#source"):
        """What is on the screen where an element is."""
        box = self.box(selector)
        left, top, right, bottom = (round(box[side]) for side in ("left", "top", "right", "bottom"))
        return self.browser.screenshot()[top:bottom, left:right]

    def download(self, selector="#download"):
        """The name and the bytes of the file that a button gives."""

        def finished():
            paths = list(self._downloads.iterdir())
            is_busy = any(p.suffix in (".part", ".crdownload") or p.name[0] == "." for p in paths)
            return paths and not is_busy and paths[0].stat().st_size and paths[0]

        self.click(selector)
        path = wait_for(finished, "downloaded")
        data = path.read_bytes()
        path.unlink()
        return path.name, data
