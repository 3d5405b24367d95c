"""A hints file corrects the result of the picture that it lies beside."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from depixel.read.anchors import anchored, followed
from depixel.read.hints import hints_json, hints_text, parse_hints
from support.commands import save, save_animation
from support.image_files import DISPLAY_P3
from support.sprites import draw

CHEQUER = "##.. ##.. ..## ..##"
CHEQUER_IN_GREEN = "gggggg g##..g g##..g g..##g g..##g gggggg"
FACE = "........ ........ ..#r.... ..r#.... ........ ......b. ......g. ........"
EVERY_KIND = {
    "version": 2,
    "diagonals": [{"at": [2, 2], "join": "falling"}, {"at": [2, 2], "frame": 0, "join": "none"}],
    "corners": [{"at": [4, 7], "side": "top left", "sharp": True, "anchor": "1.2.3.4.5.6.ff"}],
    "page": {"shading": "smooth", "trim": True},
    "colours": [{"pair": ["#c0302080", "#e05030"], "blend": False}],
}


def joining(join, at=(2, 2), **more):
    return {"version": 1, "diagonals": [{"at": list(at), "join": join, **more}]}


def level_at(svg, x, y):
    image = depixel.rasterize(svg)
    return image.getpixel((16 * x, 16 * y))[0]


def read(path):
    return Path(path).read_text()


@pytest.mark.parametrize(
    ("name", "join", "level"), [("a.hints.json", "falling", 0), ("a.png.hints.json", "rising", 255)]
)
def test_the_file_beside_a_source_is_used_and_the_run_says_so(run, name, join, level):
    Path("a.hints.json").write_text(json.dumps(joining("none")))
    Path(name).write_text(json.dumps(joining(join)), "utf-8-sig")
    _, lines = run(save("a.png", CHEQUER), "-o", "a.svg")
    assert lines[0] == f"a.png: using 1 hint from {name}; --hints none ignores the file"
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


def test_a_corner_between_two_cells_is_changed_in_the_one_that_its_side_names():
    def sharp_sides(**side):
        hints = {"version": 2, "corners": [{"at": [2, 2], "sharp": True, **side}]}
        scene = depixel.vectorize(draw("#### ####"), cells=2, border="clear", hints=hints)
        image = depixel.rasterize(depixel.to_svg(scene))
        return [image.getpixel((x, 30))[3] == 255 for x in (30, 33)]

    assert sharp_sides(side="top left") == [True, False]
    assert sharp_sides(side="top right") == [False, True]
    assert sharp_sides() == [True, True]


def after(change, frames, at, **more):
    """Where a hint is once its frames have changed, and the warnings."""
    hints = anchored(parse_hints(joining("none", at, **more)), frames)
    moved, warnings = followed(parse_hints(json.loads(hints_text(hints))), change(frames))
    (place,) = moved.diagonals
    return place[:3], " ".join(warnings)


def with_margin(colour=0, widths=((1, 1), (1, 1))):
    return lambda frames: [np.pad(f, (*widths, (0, 0)), constant_values=colour) for f in frames]


def test_a_hint_follows_a_margin_also_along_a_line_that_looks_the_same_everywhere():
    line = np.zeros((80, 80, 4), np.uint8)
    line[range(1, 79), range(1, 79)] = 255
    assert after(with_margin(), [line], (40, 40))[0] == (41, 41, None)
    assert after(with_margin(widths=((0, 0), (3, 0))), [line], (40, 40))[0] == (43, 40, None)
    for colour in 0, 255:
        place, warning = after(with_margin(colour), [draw(FACE)], (3, 3))
        assert place == (4, 4, None) and "moved" in warning


def test_a_hint_follows_its_frame():
    a, b, c = draw(FACE), draw(FACE.replace("g", ".")), draw(FACE.replace("b", "."))
    assert after(lambda frames: [c, *frames], [a, b], (3, 3), frame=1)[0] == (3, 3, 2)
    assert after(lambda frames: frames[::-1], [a, b], (3, 3), frame=1)[0] == (3, 3, 0)
    assert after(lambda frames: [c, *frames], [a, b], (3, 3)) == ((3, 3, None), "")


def test_a_hint_stays_without_a_word_through_new_colours_and_a_change_further_off():
    for changed in FACE.replace("r", "b"), FACE.replace("g", "."):
        assert after(lambda _, text=changed: [draw(text)], [draw(FACE)], (3, 3))[1] == ""


@pytest.mark.parametrize(
    "change", [lambda frames: frames * 2, lambda _: [draw(FACE.replace("#r", "rr"))]]
)
def test_a_hint_that_cannot_be_followed_stays_and_says_so(change):
    place, warning = after(change, [draw(FACE)], (3, 3), frame=0)
    assert place == (3, 3, 0) and "changed round the hint at (3, 3) in frame 1" in warning


def test_a_conversion_draws_the_hint_where_it_has_moved_to(run):
    for join, level in ("falling", 0), ("rising", 255):
        hints = hints_json(anchored(parse_hints(joining(join, (3, 3))), [draw(CHEQUER_IN_GREEN)]))
        (source,) = with_margin()([draw(CHEQUER_IN_GREEN)])
        result = depixel.convert(source, "a.svg", hints=hints)
        assert level_at(read("a.svg"), 4, 4) == level and "moved" in result.warnings[0]


def test_an_anchor_that_was_stored_is_still_understood():
    hints = parse_hints(joining("none", (0, 0), anchor="6893bfbf.ca77fc44.0.1.59ffa0a2.0.1"))
    assert [*followed(hints, [draw(FACE)])[0].diagonals] == [(3, 3, None, "")]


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
        (
            joining("rising", frame=3),
            "no diagonal can be chosen at (2, 2) in frame 4 (counting from 1)",
        ),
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
        ('{"version": 3}', "version 3 is not known"),
        ('{"version": 2, "page": []}', "page must be an object"),
        (json.dumps(joining("none", side="up")), "diagonals[0].side must be"),
        (json.dumps(joining("none", anchor="1.2")), "diagonals[0].anchor must be"),
        ('{"version": 1, "colors": []}', "unknown key 'colors'; did you mean colours?"),
        (json.dumps(joining("up")), 'diagonals[0].join must be "falling", "rising" or "none"'),
        (json.dumps(joining("none", (1.5, 2))), "diagonals[0].at must be a whole number"),
        ('{"version": 1, "corners": [{"at": [1, 1], "sharp": 1}]}', "corners[0].sharp must be"),
        ('{"version": 1, "colours": [{"pair": ["red", "#f00"]}]}', "colours[0].pair must be two"),
        pytest.param("[" * 100_000, "this is not JSON in UTF-8", id="deep"),
    ],
)
def test_a_bad_file_gets_one_line_with_the_place_and_the_cause(run, text, cause):
    Path("a.hints.json").write_text(text)
    status, (line,) = run(save("a.png"), "-o", "a.svg")
    assert (status, Path("a.svg").exists()) == (1, False)
    assert line.startswith(f"error: a.png: a.hints.json: {cause}")


def test_a_hint_may_name_a_colour_by_the_numbers_in_a_file_with_a_profile(run):
    pixels = np.full((4, 4, 3), 255, np.uint8)
    pixels[:, :2] = 234, 51, 35
    Image.fromarray(pixels).save("a.png", icc_profile=DISPLAY_P3)
    hints = {"version": 1, "colours": [{"pair": ["#ea3323", "#fff"], "blend": True}]}
    assert not depixel.convert("a.png", "a.svg", hints=hints, shading="paper").warnings
    assert len(depixel.rasterize(read("a.svg")).getcolors()) > 4


def test_the_text_of_hints_holds_all_of_them():
    assert json.loads(hints_text(parse_hints(EVERY_KIND))) == EVERY_KIND
