"""The gallery in Chromium, worked with real mouse, touch and key events."""

import json
import time

import numpy as np
import pytest
from PIL import Image

import depixel
from depixel.options import Options
from support.commands import gallery
from support.renderers import PATIENCE, chromium, in_depixel
from support.sprites import PALETTE, draw

DESKTOP, PHONE = (1100, 760), (320, 640)
STRANGE = "<img src=x onerror=alert(1)>  <!--<script> $data & 'q\".png"
SPRITE = draw("""
    __####__
    _#..,,#_
    #.#..,,#
    #....,,#
    #..rr,,#
    #..rr,,#
    _#.,,,#_
    __####__
""")
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36, "ArrowRight": 39}


class Page:
    """A gallery as its reader meets it."""

    def __init__(self, path, size=DESKTOP):
        self.browser = chromium()
        self.browser.open(path, size)
        self.js = self.browser.evaluate

    def get(self, selector, expression="textContent"):
        return self.js(f"document.querySelector({json.dumps(selector)}).{expression}")

    def until(self, condition):
        for _ in range(PATIENCE * 20):
            if self.js(f"Boolean({condition})"):
                return
            assert not self.errors()
            time.sleep(0.05)
        pytest.fail(f"never true: {condition}")

    def errors(self):
        kinds = "Runtime.exceptionThrown", "Page.javascriptDialogOpening"
        return [event for event in self.browser.events if event["method"] in kinds]

    def box(self, selector):
        return self.get(selector, "getBoundingClientRect().toJSON()")

    def point(self, selector, across=0.5, down=0.5):
        box = self.box(selector)
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def mouse(self, kind, point, **more):
        self.browser.send("Input.dispatchMouseEvent", type=kind, x=point[0], y=point[1], **more)

    def drag(self, start, end):
        self.mouse("mousePressed", start, button="left", buttons=1, clickCount=1)
        self.mouse("mouseMoved", end, button="left", buttons=1)
        self.mouse("mouseReleased", end, button="left", clickCount=1)

    def click(self, selector):
        self.get(selector, "scrollIntoView({block: 'nearest'})")
        self.drag(*[self.point(selector)] * 2)

    def choose(self, name, value):
        self.click(f"dialog [name={name}][value={value}]")

    def press(self, *keys):
        for key in keys:
            event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = "\r" if key == "Enter" else ""
            self.browser.send("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.browser.send("Input.dispatchKeyEvent", type="keyUp", **event)

    def view(self, number):
        self.click(f"#grid li:nth-child({number}) button")
        self.until("document.querySelector('dialog').open")
        return self

    def seen(self, selector="#source"):
        """What is on the screen where an element is."""
        box = self.box(selector)
        left, top, right, bottom = (round(box[side]) for side in ("left", "top", "right", "bottom"))
        return self.browser.screenshot()[top:bottom, left:right]

    def rhos(self):
        self.until("!document.querySelector('.figures').textContent.includes('…')")
        return float(self.get("#rho-source")), float(self.get("#rho-result"))


def at(picture, x, y):
    """The colour at a place given in the pixels of an 8×8 sprite."""
    return tuple(picture[int(y / 8 * len(picture)), int(x / 8 * picture.shape[1])].tolist())


def rho(pixels):
    picture = pixels.astype(float)
    picture[..., :3] *= picture[..., 3:] / 255
    spread = np.linalg.norm(picture - picture.mean(axis=(0, 1)))
    return np.linalg.norm(picture - picture[::-1, ::-1]) / (2 * spread)


def written(folder, sources, **options):
    path = folder / "gallery.html"
    path.write_text(gallery(sources, Options(**options))[0], "utf-8")
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    names = ["sprite.png", STRANGE, "blink.gif", "box.png", "<b>empty.png"]
    sprite, strange, blink, box, empty = (folder / name for name in names)
    Image.fromarray(SPRITE).save(sprite)
    Image.fromarray(draw("r... .#.. ..#. ...r")).save(strange)
    first, *rest = (Image.new("RGB", (8, 8), PALETTE[mark][:3]) for mark in "rgb")
    first.save(blink, save_all=True, append_images=rest, duration=60, loop=0)
    Image.new("RGB", (40, 3), "red").save(box)
    empty.touch()
    return written(folder, [sprite, strange, blink, box, empty])


@pytest.fixture
def page(path):
    page = Page(path)
    yield page
    assert not page.errors()


def test_the_grid_shows_every_picture_and_fetches_nothing(page):
    page.until("[...document.images].filter((image) => image.naturalWidth).length === 8")
    assert at(page.seen(".card .result"), 4, 5) == PALETTE["r"]
    assert page.js("performance.getEntriesByType('resource').length") == 0


def test_file_names_stay_text(page):
    assert page.get("#grid li:nth-child(2) .name") == STRANGE
    assert "<b>empty.png: " in page.get("#failures")
    page.view(2)
    assert page.get("#name") == STRANGE
    assert page.get("#download", "download") == STRANGE.replace(".png", ".svg")
    assert page.js("document.querySelectorAll('b, [onerror]').length") == 0


def test_dragging_the_wipe_trades_the_source_for_the_result(page):
    page.view(1)
    # A lone pixel is square in the source and round in the result.
    assert at(page.seen(), 2.96, 2.96) == PALETTE["#"]
    page.drag(page.point("#view"), page.point("#view", 0.1))
    assert page.get("#wipe", "value") == "10"
    assert at(page.seen(), 2.96, 2.96) == PALETTE["."]
    assert at(page.seen(), 2.5, 2.5) == PALETTE["#"]


@pytest.mark.parametrize("wipe_keys", ["w", "ww"])
def test_zoom_keeps_the_place_under_the_pointer_and_does_not_blur(page, wipe_keys):
    page.view(1).press(*wipe_keys)
    width, eye = page.box("#source")["width"], page.point("#source", 2.5 / 8, 2.5 / 8)
    page.mouse("mouseWheel", eye, deltaX=0, deltaY=-600)
    page.until("document.querySelector('#zoom-text').textContent === '4.0×'")
    assert page.box("#source")["width"] == pytest.approx(4 * width, abs=1)
    assert page.point("#source", 2.5 / 8, 2.5 / 8) == pytest.approx(eye, abs=4)
    x, y = map(round, eye)
    row = page.browser.screenshot()[y, x : x + round(width / 2), 0]
    assert (row[0], row[-1]) == (0, 255)
    assert np.count_nonzero((row > 0) & (row < 255)) <= 1
    page.click("#fit")
    assert page.box("#source")["width"] == width


def test_dragging_moves_the_picture(page):
    x, y = page.view(1).point("#result")
    page.drag((x - 100, y), (x - 160, y + 30))
    assert page.point("#result") == pytest.approx((x - 60, y + 30), abs=0.5)


def test_two_fingers_zoom(page):
    x, y = page.view(1).point("#view", 0.25)
    for kind, gap in ("touchStart", 30), ("touchMove", 60), ("touchEnd", 0):
        fingers = [{"x": x, "y": y + side * gap, "id": side + 1} for side in (-1, 1) if gap]
        page.browser.send("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)
    page.until("document.querySelector('#zoom-text').textContent === '2.0×'")


def test_the_three_backgrounds_show_through(page):
    page.view(1)
    levels = {}
    for backdrop in "light", "dark", "chequered":
        page.choose("backdrop", backdrop)
        levels[backdrop] = set(page.seen()[:30, :30, 0].ravel().tolist())
    assert levels["light"] == {255} and max(levels["dark"]) < 40 and len(levels["chequered"]) > 1


def test_each_method_and_shading_has_its_own_picture_and_command(page):
    page.view(1).press("w")
    looks = set()
    for flag in "curves paper", "curves pixels", "curves plain", "shading smooth":
        page.choose(*flag.split())
        assert f"--{flag}" in page.get("#command")
        looks.add(page.seen().tobytes())
    assert len(looks) == 4


def test_each_stage_lies_over_the_picture(page):
    page.view(1)
    looks = [page.seen().tobytes()]
    for stage in "graph", "resolved", "cells", "splines", "curves", "none":
        page.choose("stage", stage)
        assert page.box("#overlay") == page.box("#source")
        looks.append(page.seen().tobytes())
    assert len(set(looks)) == 6 and looks[0] == looks[-1]


def test_the_download_is_the_svg_on_screen_with_its_size(page, path, tmp_path):
    page.browser.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    page.view(1).choose("curves", "plain")
    page.click("#download")
    depixel.convert(path.with_name("sprite.png"), tmp_path / "expected.svg", curves="plain")
    expected, saved = (tmp_path / "expected.svg").read_bytes(), tmp_path / "sprite.svg"
    for _ in range(PATIENCE * 20):
        if saved.exists() and saved.stat().st_size:
            break
        time.sleep(0.05)
    assert saved.read_bytes() == expected
    size = len(expected)
    assert page.get("#weight").startswith(f"{size} b" if size < 1000 else f"{size / 1000:.1f} kB")


@pytest.mark.parametrize("curves", ["plain", "pixels"])
def test_a_ring_has_as_many_nodes_as_pieces(tmp_path, curves):
    Image.fromarray(draw("_____ _###_ _###_ _###_ _____")).save(source := tmp_path / "box.png")
    page = Page(written(tmp_path, [source], curves=curves)).view(1)
    pieces = len(depixel.vectorize(source, curves=curves).spans)
    assert page.get("#weight").endswith(f" {pieces} nodes")


def test_copy_takes_the_command(page):
    page.view(1).click("#copy")
    page.until("document.querySelector('#copy').textContent !== 'Copy'")
    assert page.js("getSelection().toString()") == page.get("#command")


def test_a_half_turn_turns_source_and_result(page):
    page.view(1).choose("backdrop", "light")
    page.click("#half-turn")
    assert page.get("#angle", "value") == "180"
    for _ in "result", "source":
        page.press("w")
        assert at(turned := page.seen(), 5.5, 5.5) == PALETTE["#"]
        assert at(turned, 4, 3) == PALETTE["r"]
    page.drag(page.point("#angle"), page.point("#angle", 0))
    assert at(page.seen(), 4, 5) == PALETTE["r"]


def test_rho_is_as_defined_and_zero_for_symmetric_and_flat_pictures(page):
    (result,) = in_depixel([depixel.to_svg(depixel.vectorize(SPRITE))], [(512, 512)])
    assert page.view(1).rhos() == pytest.approx((rho(SPRITE), rho(result)), abs=0.003)
    page.press("Escape")
    assert page.view(2).rhos()[0] == 0
    page.press("Escape")
    assert page.view(4).rhos() == (0, 0)


def test_an_animation_plays_and_steps_both_sides_together(page):
    page.view(3).until("document.querySelector('#frame').value === '2'")
    page.click("#frame")
    assert page.get("#play") == "Play"
    assert at(frame := page.seen(), 1, 4) == at(frame, 7, 4) == PALETTE["g"]
    page.choose("stage", "cells")
    assert page.get("#frame", "value") == "0"
    page.click("#play")
    assert page.get("#overlay", "childElementCount") == 0


def test_the_keyboard_reaches_everything(page):
    focused = "document.activeElement.name || document.activeElement.id"
    page.press("Tab", "Tab", "Enter")
    page.until("document.querySelector('dialog').open")
    x = page.point("#source")[0]
    page.press("ArrowRight")
    assert page.point("#source")[0] < x
    page.press("Tab", "End", "Tab", "ArrowRight", "h", "+", "+")
    assert page.get("#wipe", "value") == "100" and "--curves paper" in page.get("#command")
    assert (page.get("#angle-text"), page.get("#zoom-text")) == ("180°", "2.0×")
    for name in [
        "shading",
        "backdrop",
        "stage",
        "zoom",
        "fit",
        "angle",
        "half-turn",
        "copy",
        "download",
    ]:
        page.press("Tab")
        assert page.js(focused) == name
    page.press("p")
    page.until("document.querySelector('#name').textContent === 'box.png'")
    page.press("Escape")
    page.until("document.activeElement.title.endsWith('box.png')")


def test_a_reload_comes_back_to_the_open_picture(page):
    page.view(4).js("window.stale = true")
    page.browser.send("Page.reload")
    page.until("!window.stale && document.querySelector('dialog')?.open")
    assert page.get("#name") == "box.png"


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1]])
def test_nothing_sticks_out_on_a_phone(path, size):
    page = Page(path, size)
    assert page.get("html", "scrollWidth") == size[0]
    page.view(2).choose("stage", "curves")
    for part in "dialog", "#controls":
        assert page.get(part, "scrollWidth") == page.get(part, "clientWidth")
    picture = page.box("#result")
    assert picture["width"] > 200 and picture["top"] > 0 and picture["bottom"] < size[1]
    assert page.get("#overlay", "childElementCount") == 1


def test_source_and_result_line_up_with_padding_canvas_and_background(tmp_path):
    Image.fromarray(SPRITE[:5]).save(source := tmp_path / "half.png")
    options = {"padding": 2, "canvas": 24, "background": "gold", "curves": "pixels"}
    page = Page(written(tmp_path, [source], **options)).view(1)
    looks = []
    for _ in "result", "source":
        page.press("w")
        looks.append(page.seen().astype(int))
    assert (np.abs(looks[0] - looks[1]).max(axis=-1) > 8).mean() < 0.02
    assert np.ptp(page.rhos()) < 0.02


def test_fifty_sprites_share_a_page_and_unpack_as_they_are_neared(tmp_path):
    Image.fromarray(draw("r. .r")).save(source := tmp_path / "dot.png")
    page = Page(written(tmp_path, [source] * 50), PHONE)
    page.until("document.querySelector('.card .result').naturalWidth")
    assert page.get("#grid li:last-child .result", "src") == ""
    page.view(50).until("document.querySelector('#grid li:last-child .result').naturalWidth")
    assert page.get("#place") == "50 of 50"
