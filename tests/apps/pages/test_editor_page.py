"""The editor in Chromium, and its main path in Firefox."""

import json
import re
import shlex
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

from depixel.apps.pages import editor
from depixel.apps.pages.page import WEB
from depixel.cli import main
from depixel.conversion.files import write
from depixel.errors import OutputError
from support.browser import DESKTOP, PHONE, Page, wait_for
from support.commands import save, save_animation
from support.sprites import PALETTE, draw

# The red and the black line cross at (3, 3), and the tracer joins the black, not to leave two dots.
CROSS = """
    ......
    ....r.
    ..#r..
    ..r#..
    .r....
    ......
"""
FILE = Path("cross.png.hints.json")
FLIPPED = {"at": [3, 3], "join": "rising"}
LISTED = "Diagonal (3, 3) joins ╱"
RELEASED = Path(__file__).parents[2] / "released/358cdd6"


class Editor(Page):
    def settled(self):
        """Wait until the drawing and its marks are those of the last change."""
        return self.until("document.querySelector('#easel').ariaBusy === 'false'")

    def opened(self, name):
        return self.until_text("#name", name).settled()

    def tick(self, name):
        return self.click(f"[type=checkbox][name={name}]").settled()

    def type(self, name, text):
        for call in "focus()", "select()":
            self.get(f"[type=text][name={name}]", call)
        return self.press(*text, "Enter").settled()

    def drop(self, *paths):
        self.browser.drop((200, 200), paths)
        return self

    def aim(self, x, y):
        """Click at a point of the art, without waiting."""
        left, top, width, height = map(
            float, self.get("#overlay svg", "getAttribute('viewBox')").split()
        )
        self.browser.drag(*[self.point("#overlay", (x - left) / width, (y - top) / height)] * 2)
        return self

    def tap(self, x, y):
        return self.aim(x, y).settled()

    def colour(self, x, y):
        """On the screen, without the marks."""
        self.get("#overlay", "toggleAttribute('hidden')")
        seen = self.seen("#result")
        self.get("#overlay", "toggleAttribute('hidden')")
        return tuple(seen[int(y / 6 * len(seen)), int(x / 6 * len(seen))].tolist())

    def hints(self):
        return self.js(
            "[...document.querySelectorAll('#hints li > :first-child')].map(b => b.textContent)"
        )

    def asks_before_leaving(self):
        return not self.js("dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    def save(self, file=FILE):
        """The lists of the saved file, without their anchors."""
        self.press("Control s").settled().until_text("#save", "Saved")
        saved = json.loads(re.sub(', "anchor": "[^"]*"', "", file.read_text()))
        return {name: part for name, part in saved.items() if isinstance(part, list)}

    def gives_what_its_command_gives(self):
        name, downloaded = self.download()
        assert main(shlex.split(self.get("#command"))[1:]) == 0
        return Path(name).read_bytes() == downloaded


@pytest.fixture
def edit(serve, tmp_path):
    """A function that starts an editor, and opens its page. The test fails on any error there."""
    (tmp_path / "downloads").mkdir()
    pages = []

    def edit(name=None, size=DESKTOP, browser="chromium", **options):
        if pages:
            pages.pop().close()
        server = serve(name, **options)
        pages.append(page := Editor(browser, server.address, tmp_path / "downloads", size))
        page.server = server
        return page.opened(str(name)) if name else page.settled()

    yield edit
    pages.pop().close()


@pytest.fixture
def page(edit):
    """At the diagonals of a file."""
    return edit(save("cross.png", CROSS)).choose("step", "correct").settled()


# From a picture to a file


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_a_chosen_picture_is_styled_corrected_and_downloaded(edit, browser):
    page = edit(browser=browser)
    assert page.box("#choose")["width"] and not page.box("#viewer")["width"]
    page.browser.pick("#chooser", save("cross.png", CROSS))
    assert not page.opened("cross.png").box("#correct-step")["width"]
    page.choose("shading", "smooth").tick("outline").tick("trim").type("upscale", "5")
    flags = "--upscale 5", "--shading smooth", "--outline 0.5", "--trim"
    assert all(flag in page.get("#command") for flag in flags)
    assert page.gives_what_its_command_gives() and not page.asks_before_leaving()
    assert page.press("1").settled().tap(3, 3).hints() == [LISTED] and page.asks_before_leaving()
    name, hints = page.download("#save")
    assert name == FILE.name and not FILE.exists() and not page.asks_before_leaving()
    FILE.write_bytes(hints)
    for kind in "png", "pdf":
        assert f"cross_output.{kind}" in page.choose("format", kind).get("#command")
        assert page.gives_what_its_command_gives()


def test_a_picture_comes_as_the_sample_by_paste_or_by_drop_and_outlasts_a_reload(edit):
    page = edit().click("#sample").opened("sample.png")
    Path("sample.png").write_bytes((WEB / "sample.png").read_bytes())
    assert page.choose("shading", "smooth").tick("outline").gives_what_its_command_gives()
    for shown in "radialGradient, linearGradient", "[stroke-width]":
        assert page.get(f"#result :is({shown})", "tagName")
    page.browser.paste(save("cross.png", CROSS))
    assert page.opened("image.png").get("#facts") == "6 × 6"
    page.drop("cross.png").opened("cross.png").tick("remove_background")
    command = page.until("location.hash.includes('remove')").get("#command")
    assert page.reload().opened("cross.png").get("#command") == command


def test_downloaded_hints_can_be_dropped_in_again_and_unsaved_ones_are_not_replaced_unasked(edit):
    page = edit().drop(save("cross.png", CROSS)).opened("cross.png").choose("shading", "smooth")
    page.press("1").settled().tap(3, 3).js("window.confirm = () => !(window.asked = true)")
    Path("other.json").write_text('{"version": 1}')
    for other in save("other.png"), "other.json":
        assert page.drop(other).until("window.asked").settled().hints() == [LISTED]
        page.js("window.asked = false")
    FILE.write_bytes(page.download("#save")[1])
    assert page.reload().opened("cross.png").hints() == [LISTED]
    page = edit().drop(FILE).until_text("#notice", "open its picture first")
    page.drop(FILE, "cross.png").opened("cross.png").until_text("#command", "--shading smooth")
    assert page.reload().opened("cross.png").hints() == [LISTED]
    assert page.get("#save") == "Saved" and page.gives_what_its_command_gives()


def test_hints_of_version_1_can_be_dropped_and_are_then_to_be_saved_under_todays_name(edit):
    page = edit().drop(RELEASED / "nod.png", RELEASED / "nod.hints.json").opened("nod.png")
    assert len(page.hints()) == 5 and page.get("#notes") == ""
    assert page.get("#save") == "Save" and page.download("#save")[0] in page.get("#command")


def test_notes_and_errors_show_at_the_picture_which_stays(edit):
    page = edit(save("cross.png", CROSS))
    Path("letter.txt").write_text("Dear all"), Path("atlas.json").write_text("{}")
    for name in "letter.txt", "atlas.json":
        assert page.drop(name).until_text("#notice", f"Cannot open {name}: ").offered()
    assert "cells of 4×4 fit" in page.tick("cells").type("cells", "4x4").get("#notes")
    assert "cells must be" in page.type("cells", "4x").get("#problem") and not page.offered()
    assert page.tick("cells").get("#problem") == ""
    page.type("upscale", "9999").choose("format", "png").click("#download")
    page.until_text("#outcome", "more than the limit")


def test_a_size_is_stated_in_one_way_at_a_time(edit):
    page = edit(save("cross.png", CROSS), upscale=4).choose("format", "png")
    assert page.get("#weight") == "24 × 24 pixels"
    page.get("#measure", "focus()")
    assert page.press("p").settled().type("width", "90").get("#weight") == "90 × 90 pixels"
    page.get("#measure", "focus()")
    assert page.press("o").settled().get("#command").endswith(".png --size 80mm")


# Correcting


def test_a_click_flips_a_diagonal_and_can_be_undone_and_redone(page):
    assert page.colour(3, 3) == PALETTE["#"] and page.get("#overlay .place", "tagName")
    assert not page.asks_before_leaving() and not page.get("#overlay .hint", "tagName")
    assert page.tap(3.1, 2.8).colour(3, 3) == PALETTE["r"]
    assert page.asks_before_leaving() and page.get("#overlay .hint", "tagName")
    assert page.press("Control z").settled().colour(3, 3) == PALETTE["#"]
    assert page.click("#redo").settled().save() == {"diagonals": [FLIPPED]}
    assert not page.asks_before_leaving()
    # Back at the tracer's own guess there is no need of a hint, also for a page that never saw it.
    assert page.reload().opened("cross").tap(3, 3).hints() == [] and page.asks_before_leaving()


def test_no_click_is_lost_while_the_picture_is_traced(page):
    with page.server.editor._tracing:
        page.press("2").aim(2, 2).press("1").aim(3, 3).aim(4, 2).aim(4, 2).aim(4, 2)
        page.press("Control s")
        assert page.get("#overlay .aim", "tagName") and not page.hints()
    saved = json.loads(page.settled().until_text("#save", "Saved") and FILE.read_text())
    assert [hint["at"] for hint in saved["corners"] + saved["diagonals"]] == [
        [2, 2],
        [3, 3],
        [4, 2],
    ]


def test_a_drag_changes_nothing_and_places_too_small_to_show_are_zoomed_to(edit):
    page = edit(save("cross.png", CROSS), padding=100).press("1").settled()
    assert page.tap(103, 103).hints() == [] and page.get("#zoom-text") != "1.0×"
    x, y = page.point("#overlay")
    page.browser.drag((x, y), (x + 70, y - 40))
    assert page.settled().hints() == []
    assert page.tap(103, 103).save() == {"diagonals": [FLIPPED]}
    page.press("0").click("#hints button").settled()
    assert page.box("#overlay")["width"] > 206 * 20
    assert page.point("#overlay") == pytest.approx(page.point("#view"), abs=2)


def test_a_click_makes_a_corner_sharp_and_two_colours_blend(edit):
    page = edit(save("cross.png", "...... ..##.. ...... ...... rrrrrr rrrrrr"))
    assert page.press("2").settled().colour(2.05, 1.05) == PALETTE["."]
    assert page.tap(2, 1).colour(2.05, 1.05) == PALETTE["#"]
    assert "shading" not in page.press("3").settled().tap(3, 4.2).get("#command")
    assert "only under smooth" in page.get("[data-key=tool]")
    page.choose("step", "choose").choose("shading", "smooth").press("3").settled()
    assert PALETTE["r"] < page.colour(3, 3.9) < PALETTE["."]
    assert page.save() == {
        "corners": [{"at": [2, 1], "sharp": True}],
        "colours": [{"pair": ["#dc1e1e", "#ffffff"], "blend": True}],
    }
    page.click("#hints li:last-child [aria-label]").settled()
    assert min(page.colour(2.05, 1.05)) > 200


def test_each_of_two_cells_has_its_own_corner_and_n_walks_through_them_from_the_view(edit):
    page = edit(save("cross.png", "____ ####"), cells=2, border="clear").press("2").settled()
    (hint,) = page.tap(1.8, 1.8).save()["corners"]
    assert (hint["at"], hint["side"]) == ([2, 2], "top left")
    page.get("#view", "dispatchEvent(new Event('pointerleave'))")
    walk = [page.press("n").settled().get("#status") for _ in range(13)]
    assert len(set(walk)) == 12 and walk[0] == walk[-1]
    page.browser.wheel(page.point("#overlay", 0.9, 0.9), -600)
    page.until_text("#zoom-text", "4.0×").get("#view", "dispatchEvent(new Event('pointerleave'))")
    assert re.search(r"\([34], 2\)", page.press("n").settled().get("#status"))


def test_a_hint_in_an_animation_is_for_the_frame_on_screen_until_it_is_spread(edit):
    save_animation("cross.gif", CROSS.replace("r", "b"), CROSS, duration=100)
    page, file = edit("cross.gif").press("1"), Path("cross.gif.hints.json")
    page.get("#frame", "focus()")
    assert page.press("End").settled().tap(3, 3).save(file)["diagonals"] == [FLIPPED | {"frame": 1}]
    page.until("location.hash.includes('frame')").reload().opened("cross")
    assert page.get("#frame-text") == "2/2" and page.hints() == [
        LISTED.replace(")", ") in frame 2")
    ]
    assert page.tick("everyFrame").tap(3, 3).save(file) == {"diagonals": [FLIPPED]}
    assert page.tap(3, 3).hints() == []


def test_the_keyboard_and_a_finger_change_places_on_a_phone(edit):
    save_animation("<b>&.png", CROSS, CROSS.replace("r", "b"))
    page = edit("<b>&.png", PHONE)
    for step in "choose", "correct":
        page.choose("step", step).settled()
        for part in "#viewer", "#controls", "#strip":
            assert page.get(part, "scrollWidth") == page.get(part, "clientWidth")
        for box in map(page.box, ["#frame", "#download"]):
            assert box["width"] > 50 and box["right"] <= PHONE[0] and box["bottom"] <= PHONE[1]
    assert len(page.press("n", "Enter").settled().hints()) == 1
    assert "your correction" in page.get("#status")
    assert page.press("Delete").settled().hints() == []
    page.tick("neither").browser.touch([page.point("#overlay")])
    assert wait_for(page.hints) == ["Diagonal (3, 3) in frame 1 joins neither"]
    page = edit(save("cross.png", CROSS), PHONE, padding=12).press("1").settled()
    assert page.get("#overlay .place", "tagName") and not page.box("#overlay .place")["width"]


# Keeping the work


def test_save_keeps_the_choices_over_a_restart_and_a_flag_overrides_them(edit):
    page = edit(save("cross.png", CROSS)).click("#choose-step summary")
    # No caption is so long that the controls beneath it move.
    tops = {
        page.choose("shading", s).settled().box("#measure")["y"]
        for s in ("paper", "flat", "smooth")
    }
    assert len(tops) == 1
    for slider in "#smoothness", "#similarity":
        page.get(slider, "scrollIntoView({block: 'center'})")
        page.browser.drag(page.point(slider, 0.7), page.point(slider, 0.999))
    assert "--similarity 3 --smoothness 1" in page.settled().get("#command")
    # A drag is one step.
    assert "similarity" not in page.press("Control z").settled().get("#command")
    assert page.get("#save") == "Save" and page.asks_before_leaving()
    assert page.press("1").settled().tap(3, 3).gives_what_its_command_gives()
    command = page.until_text("#save", "Saved").get("#command")
    page = edit("cross.png")
    assert (page.get("#command"), page.get("#save"), page.hints()) == (command, "Saved", [LISTED])
    page = edit("cross.png", shading="flat")
    assert page.get("#command").endswith(".svg --smoothness 1") and page.get("#save") == "Save"


def test_the_page_follows_its_source_and_so_do_unsaved_hints(page):
    page.tap(3, 3).press("n").settled()
    Path("cross.png").write_bytes(b"half")
    assert not page.until_text("#problem", "No result").offered()
    Image.fromarray(np.pad(draw(CROSS), ((1, 1), (2, 0), (0, 0)), "edge")).save("cross.png")
    assert page.until_text("#notes", "moved").settled().hints() == ["Diagonal (5, 4) joins ╱"]
    assert page.get("#status") == ""  # the aim does not stay at the old place
    save("cross.png", "bbbbbb " * 6)
    assert page.until_text("#notes", "no longer applies").settled().colour(3, 3) == PALETTE["b"]
    assert page.get("#problem") == "" and page.get("#overlay .stale", "tagName")


def test_hints_that_are_saved_elsewhere_join_the_unsaved_ones(page):
    FILE.write_text(json.dumps({"version": 1, "diagonals": [FLIPPED]}))
    assert page.until_text("#count", "1 correction").settled().colour(3, 3) == PALETTE["r"]
    page.tap(4, 2)
    corner = {"at": [2, 2], "sharp": True}
    FILE.write_text(json.dumps({"version": 1, "corners": [corner]}))
    saved = page.until_text("#notice", "changed elsewhere").save()
    assert saved["corners"] == [corner] and [h["at"] for h in saved["diagonals"]] == [[4, 2]]
    FILE.write_text("{")
    page.until_text("#notice", "line 1").press("Control s").settled()
    assert FILE.read_text() == "{" and page.click("#replace").save() == saved


def test_a_place_that_was_also_changed_elsewhere_keeps_my_hint_with_a_word(page):
    page.tap(3, 3)
    FILE.write_text(json.dumps({"version": 2, "diagonals": [FLIPPED | {"join": "none"}]}))
    assert page.until_text("#notice", "changed the same").hints() == [LISTED]


def test_hints_that_could_only_be_downloaded_stay_on_the_page(page, monkeypatch):
    assert page.save() == {}
    monkeypatch.setattr(editor, "write", Mock(side_effect=OutputError("the disk is full")))
    page.tap(3, 3).click("#save").until_text("#notice", "disk is full").download("#rescue")
    assert not page.asks_before_leaving()
    monkeypatch.setattr(editor, "write", write)
    assert page.save() == {"diagonals": [FLIPPED]}


def test_once_the_editor_has_ended_the_picture_stays_and_the_work_can_be_downloaded(edit):
    page = edit(save("cross.png", CROSS), hints="folder/cross.json").press("1").settled()
    Path("folder").touch()
    page.tap(3, 3).click("#save").until_text("#notice", "Not saved: cannot write")
    page.server.shutdown()
    page.server.server_close()
    page.until_text("#notice", "has ended").tap(3, 3).press("2", "Control z").settled()
    assert page.colour(3, 3) == PALETTE["r"] and page.get("#status") == page.get("#problem") == ""
    assert page.get("#download-text") == "Download SVG" and b"<path" in page.download()[1]
    assert not page.choose("format", "png").offered() and page.get("#save", "disabled")
    assert page.asks_before_leaving()
    name, text = page.download("#rescue")
    assert name == "cross.json" and json.loads(text)["diagonals"][0].items() >= FLIPPED.items()
