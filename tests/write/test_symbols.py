"""Many pictures in one SVG, as a web page uses them."""

import re
import subprocess
from pathlib import Path

import pytest

from depixel.write.symbols import symbol_ids
from support.commands import FLAG, files, save
from support.renderers import chromium, difference, in_depixel, program


def ids(path):
    return re.findall(r'<symbol id="([^"]*)"', Path(path).read_text())


def test_ids_are_safe_and_distinct():
    names = "café au lait", '"><script>', "1up", "a/b", "a b", "a-b-2", "剣"
    safe = ["cafe-au-lait", "script", "icon-1up", "a-b", "a-b-2", "a-b-2-2", "icon"]
    assert symbol_ids(names) == safe


def test_pictures_become_symbols_in_their_order_and_a_bad_one_loses_no_other(run):
    save("in/b_input.png"), save("in/sub/a.png", FLAG), Path("in/bad.png").touch()
    status, lines = run("in", "-o", "icons.svg", "--symbols", "--jobs", 2)
    assert (status, ids("icons.svg")) == (1, ["b", "sub-a"])
    assert lines[-1].startswith("wrote icons.svg; 1 of 3")
    assert run("check", "icons.svg")[0] == 0
    assert run("in/sub", "-o", "icons.svg", "--symbols", "--skip-existing") == (
        0,
        ["kept 1 existing file"],
    )


def test_a_split_sheet_gives_a_symbol_for_each_cell(run):
    run(save("a.png", FLAG), "-o", "icons.svg", "--symbols", "--cells", "2x4", "--split")
    assert (ids("icons.svg"), list(files())) == (["a_r0_c0", "a_r0_c1"], ["a.png", "icons.svg"])


@pytest.mark.parametrize(
    "outputs", [[], ["-o", "out"], ["-o", "a.gif"], ["-o", "a.svg", "-o", "b.svg"]]
)
def test_symbols_need_one_svg_file(run, outputs):
    status, (line,) = run(save("a.png"), "--symbols", *outputs)
    assert (status, "one SVG file" in line) == (2, True)


def used(*names, style=""):
    """Each symbol of icons.svg in a box of 48×48, on a page that has the file inline."""
    boxes = [f'<svg width="48" height="48" style="{style}"><use href="#{n}"/></svg>' for n in names]
    boxes[0] = Path("icons.svg").read_text() + boxes[0]
    return chromium().pictures(boxes, [(48, 48)] * len(names))


def test_a_used_symbol_looks_like_the_pictures_own_svg(run):
    pictures = save("ramp.png", "..,,;; " * 6), save("flag.png", FLAG)
    run(*pictures, "-o", "icons.svg", "--symbols", "--shading", "smooth")
    for picture, shown in zip(pictures, used("ramp", "flag"), strict=True):
        run(picture, "-o", "own.svg", "--shading", "smooth")
        (own,) = in_depixel([Path("own.svg").read_text()], [(48, 48)])
        assert difference(shown, own).mean() < 1.5


def test_a_silhouette_takes_the_colour_of_the_text(run):
    run(save("gem.png"), "-o", "icons.svg", "--symbols", "--silhouette")
    (shown,) = used("gem", style="color:#08f")
    assert (shown[24, 24].tolist(), shown[0, 0, 3]) == ([0, 136, 255, 255], 0)


def test_symbols_survive_svgo_with_the_recipes_settings(run):
    pictures = save("ramp.png", "..,,;; " * 6), save("flag.png", FLAG)
    run(*pictures, "-o", "icons.svg", "--symbols", "--shading", "smooth")
    before = used("ramp", "flag")
    recipes = (Path(__file__).parents[2] / "docs" / "recipes.md").read_text("utf-8")
    Path("svgo.config.mjs").write_text(re.findall("```js\n(.*?)```", recipes, re.DOTALL)[0])
    subprocess.run([program("svgo"), "icons.svg"], check=True, capture_output=True)
    for shown, optimized in zip(before, used("ramp", "flag"), strict=True):
        assert difference(shown, optimized).mean() < 1.5
