"""The editor in Chromium and in Firefox."""

import json
import shlex
from pathlib import Path

import pytest

from depixel.cli import main
from support.browser import BROWSERS, DESKTOP, PHONE, Page, wait_for
from support.commands import save, save_animation
from support.sprites import PALETTE

# The red and the black line cross at (3, 3), and the tracer joins the black, not to leave two dots.
CROSS = """
    ......
    ....r.
    ..#r..
    ..r#..
    .r....
    ......
"""
FILE = Path("cross.hints.json")
FLIPPED = {"version": 1, "diagonals": [{"at": [3, 3], "join": "rising"}]}


class Editor(Page):
    def settled(self):
        """Wait until the drawing and its marks are those of the last change."""
        return self.until("document.querySelector('#easel').ariaBusy === 'false'")

    def tap(self, x, y):
        self.browser.drag(*[self.point("#overlay", x / 6, y / 6)] * 2)
        return self.settled()

    def colour(self, x, y):
        """On the screen, without the marks."""
        self.get("#overlay", "toggleAttribute('hidden')")
        seen = self.seen("#result")
        self.get("#overlay", "toggleAttribute('hidden')")
        return tuple(seen[int(y / 6 * len(seen)), int(x / 6 * len(seen))].tolist())

    def hints(self):
        return self.js(
            "[...document.querySelectorAll('#hints li > :first-child')].map(b => b.innerText)"
        )

    def asks_before_leaving(self):
        return not self.js("dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    def save(self):
        self.press("Control s").until_text("#save", "Saved")
        return json.loads(FILE.read_text())


@pytest.fixture(params=BROWSERS)
def edit(request, serve, tmp_path):
    """A function that opens a file's editor. The test fails on any error in the page."""
    (tmp_path / "downloads").mkdir()
    pages = []

    def edit(name, size=DESKTOP, **options):
        server = serve(name, **options)
        pages.append(page := Editor(request.param, server.address, tmp_path / "downloads", size))
        page.server = server
        return page.settled()

    yield edit
    for page in pages:
        page.close()


@pytest.fixture
def page(edit):
    return edit(save("cross.png", CROSS))


def test_a_click_flips_a_diagonal_and_can_be_undone_and_redone(page):
    assert page.colour(3, 3) == PALETTE["#"] and page.get("#overlay .place", "tagName")
    assert not page.asks_before_leaving() and not page.get("#overlay .hint", "tagName")
    assert page.tap(3.1, 2.8).colour(3, 3) == PALETTE["r"]
    assert page.asks_before_leaving() and page.get("#overlay .hint", "tagName")
    assert page.press("Control z").settled().colour(3, 3) == PALETTE["#"]
    assert page.click("#redo").settled().save() == FLIPPED and not page.asks_before_leaving()
    # Back at the tracer's own guess, there is no need of a hint.
    assert page.tap(3, 3).hints() == [] and page.asks_before_leaving()


def test_a_drag_changes_nothing_and_a_click_finds_its_place_when_zoomed(edit):
    page = edit(save("cross.png", CROSS), padding=3)
    x, y = page.press("+", "+").point("#overlay")
    page.browser.drag((x, y), (x + 70, y - 40))
    assert page.settled().hints() == []
    assert page.tap(3, 3).save() == FLIPPED


def test_a_click_among_places_too_small_to_show_only_zooms_in(edit):
    page = edit(save("cross.png", CROSS), padding=100)
    assert page.tap(3, 3).hints() == [] and page.get("#zoom-text") == "4.0×"


def test_a_click_makes_a_corner_sharp_and_two_colours_blend(edit):
    page = edit(save("cross.png", "...... ..##.. ..##.. ...... rrrrrr rrrrrr"))
    assert page.press("2").settled().colour(2.1, 1.1) == PALETTE["."]
    assert page.tap(2, 1).colour(2.1, 1.1) == PALETTE["#"]
    assert page.press("3").settled().colour(3, 3.9) == PALETTE["."]
    assert PALETTE["r"] < page.tap(3, 4.2).colour(3, 3.9) < PALETTE["."]
    assert page.save() == {
        "version": 1,
        "corners": [{"at": [2, 1], "sharp": True}],
        "colours": [{"pair": ["#dc1e1e", "#ffffff"], "blend": True}],
    }
    assert (
        page.click("#hints li:last-child [aria-label]").settled().colour(2.1, 1.1) == PALETTE["."]
    )


def test_the_download_is_what_the_command_gives_and_a_reload_keeps_the_sliders(page):
    page.tap(3, 3)
    for slider in "#smoothness", "#similarity":
        page.browser.drag(page.point(slider, 0.7), page.point(slider, 0.999))
    assert "--similarity 3 --smoothness 1" in (command := page.settled().get("#command"))
    name, downloaded = page.download()
    assert main(shlex.split(command)[1:]) == 0 and Path(name).read_bytes() == downloaded
    assert json.loads(FILE.read_text()) == FLIPPED
    # A drag is one step.
    assert "similarity" not in (command := page.press("Control z").settled().get("#command"))
    assert (
        page.until("!location.hash.includes('sim')").reload().settled().get("#command") == command
    )
    assert len(page.hints()) == 1


def test_the_page_follows_its_source_and_keeps_the_hints(page):
    page.tap(3, 3)
    Path("cross.png").write_bytes(b"half")
    assert page.until_text("#problem", "cross.png").get("#download", "href") == ""
    save("cross.png", "bbbbbb " * 6)
    assert page.until_text("#notes", "no longer applies").settled().colour(3, 3) == PALETTE["b"]
    assert page.get("#problem") == "" and page.get("#overlay .stale", "tagName")


def test_a_changed_hints_file_is_followed_but_never_over_unsaved_work(page):
    FILE.write_text(json.dumps(FLIPPED))
    assert page.until_text("#count", "1 hint").settled().colour(3, 3) == PALETTE["r"]
    mine = page.tap(4, 2).hints()
    FILE.write_text('{"version": 1}')
    assert page.until_text("#notice", "has changed").hints() == mine
    assert page.click("#take-file").hints() == []
    assert page.press("Control z").hints() == mine
    FILE.write_text("{")
    assert len(page.until_text("#notice", "line 1").click("#keep-mine").save()["diagonals"]) == 2


def test_hints_that_cannot_be_saved_can_be_downloaded(edit):
    page = edit(save("cross.png", CROSS), hints="folder/cross.hints.json")
    Path("folder").touch()
    page.tap(3, 3).click("#save").until_text("#notice", "Not saved: cannot write")
    page.server.shutdown()
    page.server.server_close()
    name, text = page.until_text("#notice", "has ended").download("#rescue")
    assert (name, json.loads(text)) == (FILE.name, FLIPPED) and page.asks_before_leaving()


def test_a_hint_in_an_animation_is_for_the_frame_on_screen_or_for_all(edit):
    save_animation("cross.gif", CROSS.replace("r", "b"), CROSS, duration=100)
    page = edit("cross.gif")
    page.get("#frame", "focus()")
    (hint,) = page.press("End").settled().tap(3, 3).save()["diagonals"]
    assert hint == {"at": [3, 3], "frame": 1, "join": "rising"}
    assert page.tap(3, 3).click("#scope").tap(3, 3).save() == FLIPPED


def test_the_keyboard_and_a_finger_change_places_on_a_phone(edit):
    page = edit(save("<b>&.png", CROSS), PHONE)
    assert page.get("#name") == "<b>&.png"
    for part in "#viewer", "#controls":
        assert page.get(part, "scrollWidth") == page.get(part, "clientWidth")
    assert len(page.press("n", "Enter").settled().hints()) == 1
    assert "your hint" in page.get("#status")
    assert page.press("Delete").settled().hints() == []
    page.browser.touch([page.point("#overlay")])
    assert wait_for(page.hints) == ["Diagonal (3, 3) joins ╱"]
