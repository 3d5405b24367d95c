from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import numpy as np
import pytest

from depixel.errors import OptionError
from depixel.options import DECLARATIONS, Options, did_you_mean
from depixel.options.keywords import ConvertKeywords
from depixel.options.values import Box


@pytest.mark.parametrize(
    ("name", "given", "parsed"),
    [
        ("upscale", " 8 ", 8),
        ("upscale", "8.0", 8),
        ("upscale", np.uint8(8), 8),
        ("upscale", "None", None),
        ("curves", "Paper", "paper"),
        ("curves", None, "fit"),
        ("smoothness", "0,25", 0.25),
        ("grid", "3.5", 3.5),
        ("grid", "AUTO", "auto"),
        ("key", "#F0F", ((255, 0, 255),)),
        ("key", "ff00ff", ((255, 0, 255),)),
        ("key", "255, 0, 255", ((255, 0, 255),)),
        ("key", "Corner", ("corner",)),
        ("background", "white", (255, 255, 255, 255)),
        ("background", "#00000080", (0, 0, 0, 128)),
        ("background", [1, 2, 3], (1, 2, 3, 255)),
        ("cells", "16 × 24", (16, 24)),
        ("cells", 8, (8, 8)),
        ("size", "80 MM", (80, "mm")),
        ("format", "PNG, svg", ("svg", "png")),
        ("split", "Off", False),
        ("key", "#f0f, corner", ((255, 0, 255), "corner")),
        ("format", ".JPEG", ("jpg",)),
        ("cells", "Auto", "auto"),
        ("size", "80x60mm", Box(80, 60, "mm")),
        ("size", "80px × 60,5 PX", Box(80, 60.5, "px")),
        ("size", "a4", Box(210, 297, "mm")),
        ("size", "Letter", Box(8.5, 11, "in")),
        ("outline", ".5", (0.5, "")),
        ("outline", 0, (0, "")),
        ("outline", "0mm", (0, "")),
        ("colors", "16", 16),
        ("colors", "16.hex", Path("16.hex")),
        ("format", "same+svg", ("svg", "same")),
        ("name", "{ NAME }.v2", "{name}.v2"),
    ],
)
def test_a_value_has_one_parsed_form_which_parses_to_itself(name, given, parsed):
    options = Options(**{name: given})
    assert getattr(options, name) == parsed
    assert replace(options) == options


@pytest.mark.parametrize(
    ("name", "given"),
    [
        *(("upscale", value) for value in (0, -2, 2.5, True, "", "big", "1,000", "1.000")),
        *(("smoothness", value) for value in (1.1, "nan")),
        *(("similarity", value) for value in (-1, "inf", "1e999", "1,500")),
        *(("key", value) for value in ("reddish", (256, 0, 0), (1, 2), "#ff00ff00")),
        *(("cells", value) for value in ("16x", "0x4", (1, 2, 3))),
        *(("size", value) for value in (80, "0mm", "80 yards", "80x60", "8cmx60mm", "1x2x3mm")),
        *(("name", value) for value in ("big", "{name}/a", "{name}_{size}", "{name}.png")),
        *(("colors", value) for value in (0, "257", "", [], ["reddish"])),
        ("outline", -1),
        ("offset", 0),
        ("curves", "smooth"),
        ("grid", 0.5),
        ("format", "psd"),
        ("split", "perhaps"),
        ("debug", True),
    ],
)
def test_a_bad_value_is_refused_with_its_name_and_what_is_wanted(name, given):
    with pytest.raises(OptionError, match=f"^{name} must be .+, not "):
        Options(**{name: given})


def test_an_unknown_name_gets_the_nearest_known_one():
    with pytest.raises(OptionError, match="did you mean colors"):
        Options.of({"colours": 4})


def test_options_cannot_change():
    with pytest.raises(FrozenInstanceError):
        Options().seed = 1


def test_type_checkers_know_every_option_of_the_python_interface():
    assert {*ConvertKeywords.__annotations__, "jobs", "quiet"} == set(DECLARATIONS)


def test_a_numpy_pixel_is_a_colour():
    pixels = np.array([[255, 0, 255, 255], [1, 2, 3, 255]], np.uint8)
    options = Options(key=pixels[0], background=pixels[1, :3], cells=np.array([2, 3]))
    assert (options.key, options.background) == (((255, 0, 255),), (1, 2, 3, 255))
    assert Options(key=pixels).key == ((255, 0, 255), (1, 2, 3))


@pytest.mark.parametrize(
    ("name", "near"),
    [
        ("upscal", "upscale"),
        ("colours", "colors"),
        ("scale", "upscale"),
        ("height", ""),
        ("fast", ""),
    ],
)
def test_only_a_near_miss_is_suggested(name, near):
    assert did_you_mean(name) == (near and f"; did you mean {near}?")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"width": 9, "upscale": 2}, "--upscale or --width, not both"),
        ({"width": 9, "dpi": 300, "size": "1in"}, "--width or --dpi, not both"),
        ({"cells": 8, "atlas": "a.json"}, "--cells or --atlas, not both"),
        ({"dpi": 300}, "--dpi needs --size"),
        ({"offset": "3mm"}, "in mm needs --size"),
        ({"atlas": "a.json", "canvas": 9}, "would move"),
        ({"atlas": "a.json", "trim": True}, "would move"),
        ({"outline": "1mm"}, "--outline in mm needs --size"),
        ({"cells": "auto", "spacing": 1}, "--cells auto has none"),
        ({"layout": "separate", "silhouette": True}, "is one shape"),
        ({"layout": "separate", "shading": "smooth"}, "needs flat colours"),
    ],
)
def test_options_that_make_no_sense_together_are_refused(options, cause):
    with pytest.raises(OptionError, match=cause):
        Options(**options)
