"""The gallery in Chromium, and its main path in Firefox."""

import shlex
from itertools import product
from pathlib import Path
from typing import Literal
from unittest.mock import patch

import numpy as np
import pytest
from PIL import Image

import depixel
from depixel.apps.pages import entry
from depixel.cli import main
from depixel.conversion import artwork
from depixel.errors import LimitError
from depixel.options import Options
from support.browser import DESKTOP, PHONE, Page
from support.commands import gallery
from support.renderers import in_depixel
from support.sprites import DATA, PALETTE, draw, needs_data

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
SHADINGS = "flat", "smooth", "paper"
VARIANTS = list(product(["fit", "paper", "plain", "pixels"], SHADINGS))


class Gallery(Page):
    def view(self, number):
        """Open a card by keyboard, which raises no shield against a double click."""
        self.get(f"#grid li:nth-child({number}) button", "focus()")
        return self.press("Enter").drawn()

    def drawn(self):
        return self.until("document.querySelector('#download').ariaDisabled === 'false'")

    def choose(self, name, value):
        """Choose, and wait for what that unpacks."""
        self.js("window.before = document.querySelector('#overlay svg')")
        super().choose(name, value)
        if name == "stage" and value != "none":
            self.until("![null, before].includes(document.querySelector('#overlay svg'))")
        return self.until(
            "document.querySelector('#download[aria-disabled=false], #problem:not(:empty)')"
        )

    def in_grid(self):
        return self.until("document.querySelector('#viewer').hidden")

    def chosen(self, name):
        return self.get(f"#viewer [name={name}]:checked", "value")

    def rhos(self):
        self.get("#symmetry", "toggleAttribute('open', true)")
        self.until("!document.querySelector('#symmetry').textContent.includes('…')")
        return float(self.get("#rho-source")), float(self.get("#rho-result"))

    def gives_what_its_command_gives(self):
        """Whether the download has the bytes that the command writes, under the same name."""
        name, data = self.download()
        return data == output_of(self.get("#command"), name)


def at(picture, x, y):
    """The colour at a place given in the pixels of an 8×8 sprite."""
    return tuple(picture[int(y / 8 * len(picture)), int(x / 8 * picture.shape[1])].tolist())


def rho(pixels):
    picture = pixels.astype(float)
    picture[..., :3] *= picture[..., 3:] / 255
    spread = np.linalg.norm(picture - picture.mean(axis=(0, 1)))
    return np.linalg.norm(picture - picture[::-1, ::-1]) / (2 * spread)


def written(folder, sources, shadings=("flat",), **options):
    """Shading takes most of the time, and few tests look at it."""
    path = folder / "gallery.html"
    with patch.object(entry, "Shading", Literal[shadings]):
        html, failures = gallery(sources, Options(**options))
    path.write_text(html, "utf-8")
    assert len(failures) == sum("empty" in source.name for source in sources)
    return path


def saved(path, pixels):
    Image.fromarray(pixels).save(path)
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gallery")
    names = ["sprite.png", STRANGE, "blink.gif", "box.png", "<b>empty.png"]
    sprite, strange, blink, box, empty = (folder / name for name in names)
    saved(sprite, SPRITE)
    saved(strange, draw("r... .#.. ..#. ...r"))
    first, *rest = (Image.new("RGB", (8, 8), PALETTE[mark][:3]) for mark in "rgb")
    first.save(blink, save_all=True, append_images=rest, duration=60, loop=0)
    Image.new("RGB", (40, 3), "red").save(box)
    empty.touch()
    return written(folder, [sprite, strange, blink, box, empty], ("flat", "smooth"))


@pytest.fixture
def visit(tmp_path, monkeypatch):
    """A function that opens a gallery's file. The test fails on any error in the page."""
    (tmp_path / "downloads").mkdir()
    pages = []

    def visit(path, size=DESKTOP, browser="chromium"):
        monkeypatch.chdir(path.parent)
        pages.append(Gallery(browser, path.as_uri(), tmp_path / "downloads", size))
        return pages[-1]

    yield visit
    for page in pages:
        page.close()


@pytest.fixture
def page(visit, path):
    return visit(path)


# The grid


def test_the_grid_shows_every_picture_and_fetches_nothing(page):
    page.until("[...document.images].filter((image) => image.naturalWidth).length === 8")
    assert at(page.seen(".card .result"), 4, 5) == PALETTE["r"]
    assert page.js("performance.getEntriesByType('resource').length") == 0
    # A lone pixel is round, until the grid is asked for squares.
    assert at(page.seen(".card .result"), 2.92, 2.92) != PALETTE["#"]
    before = page.get(".card .result", "src")
    page.click(".masthead [value=pixels]")
    page.until(f"document.images[0].src !== '{before}' && document.images[0].complete")
    assert at(page.seen(".card .result"), 2.92, 2.92) == PALETTE["#"]


def test_file_names_stay_text(page):
    assert page.get("#grid li:nth-child(2) .name") == STRANGE
    assert "<b>empty.png: " in page.get("#failures")
    assert page.view(2).reload().drawn().get("#name") == STRANGE
    assert shlex.split(page.get("#command"))[3] == STRANGE.replace(".png", "_fit_flat.svg")
    assert page.js("document.querySelectorAll('b, [onerror]').length") == 0


def test_cards_unpack_as_they_are_neared_and_the_focused_one_is_in_sight(visit, tmp_path):
    page = visit(written(tmp_path, [saved(tmp_path / "a.png", draw("r"))] * 7), (200, 400))
    page.until("document.querySelector('.card .result').naturalWidth")
    assert page.get("#grid li:last-child .result", "src") == ""
    assert page.view(1).press("p").drawn().get("#place") == "7 of 7"
    page.press("Escape").until("document.querySelector('#grid li:last-child .result').naturalWidth")
    card = page.box("#grid li:last-child :focus")
    assert card["top"] >= 0 and card["bottom"] <= 400


def test_a_double_click_on_a_card_presses_nothing_beneath_it(page):
    page.view(1)
    controls = page.point("#viewer [name=shading][value=flat]"), page.point("#angle")
    for x, y in (controls[0][0] + 100, controls[0][1]), controls[1]:
        page.press("Escape").in_grid()
        place = f"position: fixed; left: {x - 50}px; top: {y - 50}px; width: 100px; z-index: 1"
        page.get(".card", f"setAttribute('style', '{place}')")
        page.get("#overview", "setAttribute('style', 'isolation: isolate')")
        page.browser.drag((x, y), (x, y), presses=2)
        assert (page.drawn().chosen("shading"), page.get("#angle-text")) == ("flat", "0°")


# Comparing


def test_dragging_the_wipe_trades_the_source_for_the_result(page):
    page.view(1)
    # A lone pixel is square in the source and round in the result.
    assert at(page.seen(), 2.96, 2.96) == PALETTE["#"]
    page.browser.drag(page.point("#view"), page.point("#view", 0.1))
    assert page.get("#wipe", "value") == "10"
    assert at(seen := page.seen(), 2.96, 2.96) == PALETTE["."]
    assert at(seen, 2.5, 2.5) == PALETTE["#"]


def test_zoom_keeps_the_place_under_the_pointer_and_does_not_blur(page):
    page.view(1)
    width, eye = page.box("#source")["width"], page.point("#source", 2.5 / 8, 2.5 / 8)
    page.browser.wheel(eye, -600)
    page.until_text("#zoom-text", "4.0×")
    assert page.box("#source")["width"] == pytest.approx(4 * width, abs=1)
    assert page.point("#source", 2.5 / 8, 2.5 / 8) == pytest.approx(eye, abs=4)
    x, y = map(round, eye)
    for _ in "result", "source":
        row = page.press("w").browser.screenshot()[y, x : x + round(width / 2), 0]
        assert (row[0], row[-1]) == (0, 255)
        assert np.count_nonzero((row > 0) & (row < 255)) <= 1
    assert page.click("#whole").box("#source")["width"] == width


def test_dragging_moves_the_picture_and_zooming_right_out_brings_it_back(page):
    x, y = page.view(1).point("#result")
    for zoom_out in lambda: page.press("-", "-"), lambda: page.browser.wheel((50, 100), 600):
        page.press("+", "+").browser.drag((x - 100, y), (x - 160, y + 30))
        assert page.point("#result") == pytest.approx((x - 60, y + 30), abs=1)
        zoom_out()
        assert page.until_text("#zoom-text", "1.0×").point("#result") == pytest.approx((x, y))


def test_two_fingers_zoom_even_on_the_divider(page):
    page.view(1)
    for across, zoom in (0.25, "2.0×"), (0.5, "4.0×"):
        x, y = page.point("#view", across)
        page.browser.touch(*([(x, y + side * gap) for gap in (30, 60)] for side in (-1, 1)))
        assert page.until_text("#zoom-text", zoom).get("#wipe", "value") == "50"


def test_a_finger_that_scrolls_from_a_slider_leaves_it_alone(visit, path):
    page = visit(path, PHONE).view(1)
    page.get("#angle", "scrollIntoView({block: 'center'})")
    x, y = page.point("#angle")
    page.browser.touch([(x + step, y) for step in range(0, 200, 20)])
    assert page.get("#angle-text") == "360°"
    page.browser.touch([(x, y + step) for step in range(0, 100, 20)])
    assert page.get("#angle-text") == "360°" and page.get("#angle", "value") == "360"


def test_the_three_backgrounds_show_through(page):
    page.view(1)
    levels = {}
    for backdrop in "light", "dark", "chequered":
        levels[backdrop] = set(page.choose("backdrop", backdrop).seen()[:30, :30, 0].ravel())
    assert levels["light"] == {255} and max(levels["dark"]) < 40 and len(levels["chequered"]) > 1


def test_each_stage_lies_over_the_picture(page):
    looks = [page.view(1).seen().tobytes()]
    for stage in "tones", "graph", "resolved", "cells", "splines", "fit", "curves", "none":
        page.choose("stage", stage)
        assert page.box("#overlay") == page.box("#source")
        looks.append(page.seen().tobytes())
    assert len(set(looks)) == 8 and looks[0] == looks[-1]
    assert "Green" in page.choose("stage", "tones").get("[data-key=stage]")
    page.press("p").until_text("[data-key=stage]", "Nothing to show")


def test_a_half_turn_turns_source_and_result_but_not_the_next_picture(page):
    assert page.view(1).click("#half-turn").get("#angle", "value") == "180"
    for _ in "result", "source":
        assert at(turned := page.press("w").seen(), 5.5, 5.5) == PALETTE["#"]
        assert at(turned, 4, 3) == PALETTE["r"]
    assert page.press("n").drawn().get("#angle-text") == "0°"


def test_whole_shows_all_of_a_turned_picture(page):
    page.view(1).browser.drag(*[page.point("#angle", 1 / 6)] * 2)
    assert 20 < int(page.get("#angle", "value")) < 70
    picture, view = page.press("+", "0").box("#result"), page.box("#view")
    assert 0.85 < max(picture[side] / view[side] for side in ("width", "height")) < 1


def test_rho_is_as_defined_and_zero_for_symmetric_and_flat_pictures(page):
    (result,) = in_depixel([depixel.to_svg(depixel.vectorize(SPRITE))], [(512, 512)])
    assert page.view(1).rhos() == pytest.approx((rho(SPRITE), rho(result)), abs=0.003)
    assert page.press("n").drawn().rhos()[0] == 0
    assert "first frame" not in page.get("#symmetry", "innerText")
    assert "first frame" in page.press("n").drawn().get("#symmetry", "innerText")
    assert page.press("n").drawn().rhos() == (0, 0)


def test_an_animation_plays_and_steps_both_sides_together(page):
    page.view(3).until("document.querySelector('#frame').value === '2'")
    page.get("#frame", "focus()")
    assert page.click("#play").click("#frame").get("#play") == "Play"
    assert at(frame := page.seen(), 1, 4) == at(frame, 7, 4) == PALETTE["g"]
    assert (
        page.until("location.hash.includes('frame=1')").reload().drawn().get("#frame-text") == "2/3"
    )
    assert page.choose("stage", "cells").get("#frame", "value") == "0"
    assert page.click("#play").get("#overlay", "childElementCount") == 0


@pytest.mark.parametrize(
    ("stretch", "options"),
    [
        (1, {"padding": 2, "canvas": 24, "background": "gold"}),
        (2, {"grid": "2x1", "offset": 2, "background": "white"}),
        (1, {"padding": 2, "trim": True, "canvas": 24, "background": "gold"}),
        (2, {"grid": "2x1", "canvas": 24, "offset": 1, "background": "white"}),
    ],
)
def test_the_source_lies_under_its_result_on_any_page(visit, tmp_path, stretch, options):
    source = saved(tmp_path / "half.png", SPRITE[:6].repeat(stretch, axis=1))
    page = visit(written(tmp_path, [source], curves="pixels", **options)).view(1)
    result, source = (page.press("w").seen().astype(int) for _ in range(2))
    assert (np.abs(result - source).max(axis=-1) > 8).mean() < 0.02
    rows, columns = np.nonzero((source == PALETTE["r"]).all(axis=-1))
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(stretch, rel=0.1)


# Results


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_each_variant_is_explained_and_downloads_what_its_command_gives(visit, path, browser):
    page = visit(path, browser=browser).view(1).press("w")
    looks, keys = set(), set()
    for choice in "curves paper", "curves pixels", "curves plain", "shading smooth":
        assert f"--{choice}" in page.choose(*choice.split()).get("#command")
        assert page.gives_what_its_command_gives()
        looks.add(page.seen().tobytes())
        keys.add(page.get(f"#viewer [data-key={choice.split()[0]}]"))
    assert len(looks) == len(keys) == 4
    assert "Only fitted curves" in page.get("#viewer [data-key=shading]")
    assert "Only fitted curves" not in page.choose("curves", "fit").get("#controls")
    assert page.press("p").drawn().gives_what_its_command_gives()
    assert page.press("n", "p").drawn().js("document.activeElement.id") == "download"
    assert "Nothing to blend" in page.get("#controls")


def output_of(command, name):
    assert main(shlex.split(command)[1:]) == 0
    return Path(name).read_bytes()


@needs_data
def test_a_real_animation_opens_in_every_variant(visit, tmp_path):
    source = DATA / "real/animated/coin.gif"
    page = visit(written(tmp_path, [source], SHADINGS, outline=0.5)).view(1)
    for curves, shading in reversed(VARIANTS):
        page.get(f"#viewer [name=curves][value={curves}]", "click()")
        page.get(f"#viewer [name=shading][value={shading}]", "click()")
        assert page.drawn().get("#problem") == "" and page.get("#result path", "tagName")


def test_an_error_in_drawing_shows_and_leaves_no_link(visit, tmp_path, monkeypatch):
    def artworks(scenes, picture, options):
        if options.curves == "paper":
            raise LimitError("too <b>many</b> curves")
        (made,) = artwork.artworks(scenes, picture, options)
        faults = {"plain": made.svg.replace(' d="M', ' d="M0 0hM'), "pixels": made.svg[:-9]}
        vars(made)["svg"] = faults.get(options.curves, made.svg)
        return [made]

    monkeypatch.setattr(entry, "artworks", artworks)
    page = visit(written(tmp_path, [saved(tmp_path / "a.png", SPRITE)])).view(1)
    for curves, why in ("paper", "<b>many"), ("plain", "without a number"), ("pixels", "formed"):
        page.choose("curves", curves).until_text("#problem", why)
        assert not page.offered() and page.get("#command") == ""
        assert page.get("#result", "childElementCount") == 0
        assert page.choose("curves", "fit").drawn().get("#problem") == ""


def test_a_result_has_its_size_and_as_many_nodes_as_pieces(visit, tmp_path):
    source = saved(tmp_path / "box.png", draw("_____ _###_ _###_ _###_ _____"))
    page = visit(written(tmp_path, [source])).view(1)
    sizes = {
        c: len(depixel.to_svg(depixel.vectorize(source, curves=c))) for c in ("pixels", "plain")
    }
    assert page.choose("curves", "pixels").get("#weight") == f"{sizes['pixels']} bytes · 4 nodes"
    # This ring ends in a curve, and not in the line that closes a path.
    data = page.choose("curves", "plain").get("#result path", "getAttribute('d')").upper()
    pieces = sum(map(data.count, "CQLHV"))
    assert data.rstrip("Z-.0123456789 ")[-1] in "CQ"
    assert page.get("#weight") == f"{sizes['plain']} bytes · {pieces} nodes"


def test_copy_takes_the_command(page):
    page.view(1).click("#copy").until("document.querySelector('#copy').textContent !== 'Copy'")
    assert page.js("getSelection().toString()") == page.get("#command")


# Getting about


def test_back_leads_to_the_grid_and_forward_to_the_picture(page):
    page.view(1).choose("backdrop", "dark").press("n", "n", "n").drawn().js("history.back()")
    assert page.in_grid().chosen("backdrop") == "dark"
    page.js("history.forward()")
    page.until("!document.querySelector('#viewer').hidden")
    assert page.drawn().get("#name") == "box.png"
    page.press("Escape", "Escape").in_grid()
    # After many changes in a row, the address is written a moment later.
    page.until("location.hash")
    assert page.js("location.hash") == "#backdrop=dark"


def test_a_reload_keeps_the_picture_by_its_name_and_all_that_was_chosen(visit, tmp_path):
    first, second = (saved(tmp_path / name, SPRITE[2:5, :4]) for name in ("a.png", "b & c#.png"))
    page = visit(written(tmp_path, [first, second], SHADINGS[:2])).view(2)
    choices = {"curves": "plain", "shading": "smooth", "backdrop": "dark", "stage": "cells"}
    for choice in choices.items():
        page.choose(*choice)
    page.press("+").browser.drag((100, 200), (140, 220))
    page.press("h").until("location.hash.includes('angle')")
    place = page.box("#result")
    written(tmp_path, [second, first], SHADINGS[:2])
    assert page.reload().drawn().get("#name") == second.name
    assert {name: page.chosen(name) for name in choices} == choices
    assert page.box("#result") == pytest.approx(place, abs=0.5)
    written(tmp_path, [first], SHADINGS[:2])
    assert second.name in page.reload().in_grid().get("#missing")


def test_a_changed_address_is_followed(page):
    page.view(1).js("location.hash = 'picture=box.png&curves=plain&zoom=x&stage=y'")
    page.until_text("#command", "box_plain_flat.svg")
    assert (page.get("#zoom-text"), page.chosen("stage")) == ("1.0×", "none")
    page.js("location.hash = ''")
    page.in_grid()


def test_the_keyboard_reaches_everything(page):
    page.press("Tab", "Tab", "Tab", "Tab", "Enter").drawn()
    x = page.point("#source")[0]
    assert page.press("ArrowRight").point("#source")[0] < x
    focused = "document.activeElement.name || document.activeElement.id"
    order = "zoom backdrop curves"
    page.press("Tab", "End", "Tab")
    assert " ".join(page.press("Tab").js(focused) for _ in order.split()) == order
    page.press("ArrowRight", "h", "+", "+")
    assert page.until_text("#command", "--curves paper").get("#wipe", "value") == "100"
    assert (page.get("#angle-text"), page.get("#zoom-text")) == ("180°", "2.0×")
    order = "shading stage copy download angle half-turn"
    assert " ".join(page.press("Tab").js(focused) for _ in order.split()) == order
    page.press("p").until_text("#name", "box.png")
    page.press("Escape").until("document.activeElement.title.endsWith('box.png')")


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1]])
def test_nothing_sticks_out_on_a_phone(visit, path, size):
    page = visit(path, size)
    assert page.get("html", "scrollWidth") <= size[0]
    name = "#grid li:nth-child(2) .name"
    assert page.get(name, "scrollWidth") == page.get(name, "clientWidth")
    page.view(2).choose("stage", "curves")
    assert page.get("#name", "scrollWidth") == page.get("#name", "clientWidth")
    for part in "#viewer", "#controls":
        assert page.get(part, "scrollWidth") == page.get(part, "clientWidth")
    picture = page.box("#result")
    assert picture["width"] > 150 and picture["top"] > 0 and picture["bottom"] < size[1]
    assert page.get("#overlay", "childElementCount") == 1
