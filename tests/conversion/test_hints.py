"""A hints file corrects the result of the picture that it lies beside."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import depixel
from depixel.read.hints import hints_text, parse_hints
from support.commands import save, save_animation
from support.sprites import draw

CHEQUER = "##.. ##.. ..## ..##"
EVERY_KIND = {
    "version": 1,
    "diagonals": [{"at": [2, 2], "join": "falling"}, {"at": [2, 2], "frame": 1, "join": "none"}],
    "corners": [{"at": [4, 7], "sharp": True}],
    "colours": [{"pair": ["#c0302080", "#e05030"], "blend": False}],
}


def joining(join, at=(2, 2), **more):
    return {"version": 1, "diagonals": [{"at": list(at), "join": join, **more}]}


def level_at(svg, x, y):
    image = depixel.rasterize(svg)
    return image.getpixel((16 * x, 16 * y))[0]


def read(path):
    return Path(path).read_text()


@pytest.mark.parametrize(("join", "level"), [("falling", 0), ("rising", 255)])
def test_the_file_beside_a_source_is_used_and_the_run_says_so(run, join, level):
    Path("a.hints.json").write_text(json.dumps(joining(join)), "utf-8-sig")
    _, lines = run(save("a.png", CHEQUER), "-o", "a.svg")
    assert lines[0] == "a.png: using 1 hint from a.hints.json; --hints none ignores the file"
    assert level_at(read("a.svg"), 2, 2) == level
    assert depixel.to_svg(depixel.vectorize("a.png")) == read("a.svg")
    with ThreadPoolExecutor(1) as pool:
        depixel.convert_many("a.png", "out", format="svg", executor=pool)
    assert read("out/a_output.svg") == read("a.svg")


def test_the_option_overrides_the_file_beside(run):
    run(save("a.png", CHEQUER), "-o", "plain.svg")
    Path("a.hints.json").write_text(json.dumps(joining("falling")))
    Path("other.json").write_text(json.dumps(joining("rising")))
    run("a.png", "-o", "none.svg", "--hints", "none")
    run("a.png", "-o", "other.svg", "--hints", "other.json")
    assert read("none.svg") == read("plain.svg")
    assert level_at(read("other.svg"), 2, 2) == 255
    assert depixel.to_svg(depixel.vectorize("a.png", hints=joining("rising"))) == read("other.svg")


def test_a_hint_is_placed_in_the_sheet_whatever_the_padding_and_leaves_equal_cells_alone():
    hints = joining("falling") | {}
    hints["diagonals"].append({"at": [6, 2], "join": "rising"})
    sheet = np.tile(draw(CHEQUER), (1, 2, 1))
    svg = depixel.to_svg(depixel.vectorize(sheet, cells=4, padding=1, hints=hints))
    assert (level_at(svg, 3, 3), level_at(svg, 7, 3)) == (0, 255)


def test_a_hint_for_one_frame_overrides_one_for_all(run):
    save_animation("a.png", CHEQUER, CHEQUER.replace("#", "b"))
    hints = joining("rising", frame=1)
    hints["diagonals"] += joining("falling")["diagonals"]
    svgs = [depixel.to_svg(depixel.vectorize("a.png", frame=n, hints=hints)) for n in (0, 1)]
    assert [level_at(svg, 2, 2) for svg in svgs] == [0, 255]


def test_a_corner_on_the_far_edge_can_be_made_sharp():
    hints = {"version": 1, "corners": [{"at": [2, 2], "sharp": True}]}
    plain, sharp = (
        depixel.rasterize(depixel.to_svg(depixel.vectorize(draw("## ##"), border="clear", hints=h)))
        for h in ("none", hints)
    )
    assert (plain.getpixel((30, 30))[3], sharp.getpixel((30, 30))[3]) == (0, 255)


@pytest.mark.parametrize(
    ("pair", "blend"), [(["#fff", "#ebebeb"], False), (["#fff", "#000"], True)]
)
def test_two_colours_blend_or_not_as_they_are_told(pair, blend):
    pixels = draw(("....####  " if blend else "....,,,,  ") * 6)
    hints = {"version": 1, "colours": [{"pair": pair, "blend": blend}]}
    for shading in "smooth", "paper":
        svg = depixel.to_svg(depixel.vectorize(pixels, hints=hints), shading=shading)
        assert (len(depixel.rasterize(svg).getcolors()) > 4) == blend


@pytest.mark.parametrize(
    ("hints", "why"),
    [
        (joining("rising", (1, 1)), "no diagonal can be chosen at (1, 1)"),
        (joining("rising", (40, 2)), "no diagonal can be chosen at (40, 2)"),
        (joining("rising", frame=3), "no diagonal can be chosen at (2, 2) in frame 3"),
        ({"corners": [{"at": [1, 1], "sharp": True}]}, "no curve turns at (1, 1)"),
        ({"colours": [{"pair": ["#000", "#123456"], "blend": True}]}, "the picture has no #123456"),
    ],
)
def test_a_hint_that_no_longer_applies_gets_a_warning(run, hints, why):
    result = depixel.convert(save("a.png", CHEQUER), "a.svg", hints={"version": 1} | hints)
    assert result.warnings == (f"a hint no longer applies: {why}",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 1,\n "corners": [}', "line 2, column 14: not valid JSON"),
        ("[]", "the hints must be an object"),
        ("{}", "version is missing"),
        ('{"version": 2}', "version 2 is not known"),
        ('{"version": 1, "colors": []}', "unknown key 'colors'; did you mean colours?"),
        (json.dumps(joining("up")), 'diagonals[0].join must be "falling", "rising" or "none"'),
        (json.dumps(joining("none", (1.5, 2))), "diagonals[0].at must be a whole number"),
        ('{"version": 1, "corners": [{"at": [1, 1], "sharp": 1}]}', "corners[0].sharp must be"),
        ('{"version": 1, "colours": [{"pair": ["red", "#f00"]}]}', "colours[0].pair must be two"),
        pytest.param("[" * 100_000, "this is not a JSON file", id="deep"),
    ],
)
def test_a_bad_file_gets_one_line_with_the_place_and_the_cause(run, text, cause):
    Path("a.hints.json").write_text(text)
    status, (line,) = run(save("a.png"), "-o", "a.svg")
    assert (status, Path("a.svg").exists()) == (1, False)
    assert line.startswith(f"error: a.png: a.hints.json: {cause}")


def test_the_text_of_hints_holds_all_of_them():
    assert json.loads(hints_text(parse_hints(EVERY_KIND))) == EVERY_KIND
