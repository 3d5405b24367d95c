"""A program that follows the last release's user docs keeps working.

Only what those docs show belongs here. A test changes only with a step in CHANGELOG.md.
"""

import io
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from depixel.cli import main

TRACING = [
    *({"key": key} for key in ("corner", "white", "#ffffff", (0, 0, 0), (0, 0, 0, 255))),
    *({"grid": grid} for grid in ("auto", 1)),
    *({"border": border} for border in ("auto", "clear", "extend", "wrap", "join")),
    *({"curves": curves} for curves in ("fit", "paper", "plain", "pixels")),
    {"colors": 3, "smoothness": 0.1, "similarity": 2, "no_limits": True},
    {"remove_background": True, "antialias": "undo", "dither": "keep", "hints": "none"},
    {"curves": "paper", "seed": 5},
    {"cells": (4, 3)},
    {"cells": "2x4", "spacing": 2, "margin": 1},
]
DRAWING = [
    *({"shading": shading} for shading in ("flat", "smooth", "paper")),
    *({"layout": layout} for layout in ("lines", "stacked", "cutout")),
    *({"background": colour} for colour in ("red", (1, 2, 3), (1, 2, 3, 4))),
    {"silhouette": True},
    {"size": "80mm"},
]
SIZED = [
    ({"upscale": 3}, (24, 18)),
    *(({"grid": grid, "upscale": 3}, (24, 18)) for grid in (2, 1.5)),
    ({"padding": 1}, (160, 128)),
    ({"canvas": 50, "upscale": 16}, (128, 128)),
    ({"width": 40}, (40, 30)),
    ({"size": "2in", "dpi": 20}, (40, 30)),
    ({"offset": 1}, (162, 130)),
]


@pytest.fixture(autouse=True)
def among_the_files(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent / "266631e", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def flags(options):
    for name, value in options.items():
        yield "--" + name.replace("_", "-")
        if value is not True:
            yield ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def pixels(image):
    image = image if isinstance(image, Image.Image) else Image.open(image)
    return np.asarray(image.convert("RGBA").convert("RGBa"), int)


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.mark.parametrize(
    ("options", "size"), [*((options, (128, 96)) for options in TRACING + DRAWING), *SIZED], ids=str
)
def test_an_option_works_alike_as_a_flag_and_as_a_keyword_of_each_function(options, size):
    assert main(["gem.png", "-o", "a.svg", "--output", "a.png", *flags(options)]) == 0
    assert Image.open("a.png").size == size
    depixel.convert("gem.png", "b.svg", **options)
    depixel.convert_many(["gem.png"], "many", format="svg", **options)
    drawn = {"upscale", "canvas", "width", "dpi", "offset"}.union(*DRAWING)
    scene = depixel.vectorize("gem.png", **{k: v for k, v in options.items() if k not in drawn})
    svg = depixel.to_svg(scene, **{k: v for k, v in options.items() if k in drawn})
    assert {Path(name).read_text() for name in ("a.svg", "b.svg", "many/gem_output.svg")} == {svg}


def test_the_flags_for_files_and_running(capsys):
    words = ["blink.gif", "-o", "out", "--format", "svg,png,gif,webp,pdf", "--split", "--jobs", "1"]
    assert main([*words, "--edges", "hard", "--quiet"]) == 0
    assert main(["blink.gif", "--debug", "stages", "--format", "svg", "--quiet"]) == 0
    assert main(["blink.gif", "gem.png", "-o", "icons.svg", "--symbols", "--quiet"]) == 0
    assert Path("icons.svg").read_text().count("<symbol ") == 2
    assert capsys.readouterr().err == ""
    kinds = "gif", "pdf", "png", "svg", "webp"
    assert names("out") == [f"blink_output_f{n}.{kind}" for n in (0, 1) for kind in kinds]
    stages = "0_tones", "1_graph", "2_resolved", "3_cells", "4_splines", "5_curves", "6_fit"
    assert {f"blink_{stage}.svg" for stage in stages} <= set(names("stages"))
    Path("out/blink_output_f0.svg").write_text("mine")
    assert main([*words, "--skip-existing"]) == 0
    assert Path("out/blink_output_f0.svg").read_text() == "mine"
    opposites = "--no-split", "--no-silhouette", "--no-skip-existing", "--limits", "--no-quiet"
    assert main(["gem.png", "-o", "-", *opposites]) == 0
    assert capsys.readouterr().out.startswith("<svg")
    assert (main(["missing.png"]), main(["gem.png", "--upscale", "0"])) == (1, 2)


@pytest.mark.parametrize("words", [["--version"], ["--help"], ["-h"], ["check", "--help"]])
def test_the_flags_that_only_tell(words, capsys):
    with pytest.raises(SystemExit) as end:
        main(words)
    assert end.value.code == 0
    assert "depixel" in capsys.readouterr().out


def test_the_flags_of_check_render_and_gallery():
    assert main(["check", "silhouette.svg", "--canvas", "64", "--max-kb", "9", "--quiet"]) == 0
    assert main(["check", "flat.svg", "--canvas", "64"]) == 1
    assert main(["check", "flat.svg", "--max-kb", "0.1"]) == 1
    words = ["flat.svg", "--output", "a.webp", "--upscale", "2", "--no-limits", "--quiet"]
    assert main(["render", *words]) == 0
    assert Image.open("a.webp").size == (16, 12)
    options = {"key": "white", "grid": 1, "border": "clear", "padding": 1, "jobs": 1, "canvas": 50}
    for more in TRACING[-5:] + DRAWING:
        options |= more
    words = ["gem.png", "--output", "a.html", "--config", "config.txt", "--quiet"]
    assert main(["gallery", *words, *flags(options)]) == 0
    assert "gem.png" in Path("a.html").read_text("utf-8")


def test_the_functions_take_every_kind_of_source():
    image = Image.open("gem.png")
    sources = "gem.png", Path("gem.png"), Path("gem.png").read_bytes(), image, np.asarray(image)
    scenes = [depixel.vectorize(source=source) for source in sources]
    assert all(isinstance(scene, depixel.Scene) for scene in scenes)
    (svg,) = {depixel.to_svg(scene=scene) for scene in scenes}
    assert depixel.rasterize(svg=svg).size == (128, 96)
    drawn = depixel.rasterize(svg.encode(), size=(24, 18), no_limits=True)
    assert np.array_equal(pixels(drawn)[1::3, 1::3, 3] > 99, pixels(image)[..., 3] > 99)
    with pytest.warns(UserWarning, match="first of 2 frames"):
        first = depixel.vectorize("blink.gif")
    assert depixel.to_svg(first) != depixel.to_svg(depixel.vectorize("blink.gif", frame=1))


def test_results_and_their_fields():
    stream = io.BytesIO()
    result = depixel.convert("gem.png", "a.png", "a.svg", stream, debug="stages", split=False)
    assert isinstance(result, depixel.Result)
    assert (result.source, result.written[:2]) == ("gem.png", (Path("a.png"), Path("a.svg")))
    assert (result.skipped, result.notes, result.warnings, result.errors) == ((), (), (), ())
    assert stream.getvalue() == Path("a.svg").read_bytes()
    again = depixel.convert("gem.png", "a.png", skip_existing=True)
    assert (again.written, again.skipped) == ((), (Path("a.png"),))
    with ThreadPoolExecutor(1) as pool:
        good, bad = depixel.convert_many(["gem.png", b"?"], "out", executor=pool, jobs=1)
    assert len(good.written) == 2
    assert (bad.source, type(bad.errors[0])) == ("picture1", depixel.InputError)


@pytest.mark.parametrize(
    ("error", "arguments", "options"),
    [
        (depixel.InputError, ["missing.png", "a.svg"], {}),
        (depixel.OptionError, ["gem.png", "a.svg"], {"curves": "wiggly"}),
        (ValueError, ["gem.png", "a.svg"], {"upscale": 0}),
        (depixel.LimitError, ["gem.png", "a.png"], {"upscale": 10**5}),
        (depixel.OutputError, ["gem.png", "gem.png/a.svg"], {}),
    ],
)
def test_the_errors(error, arguments, options):
    with pytest.raises(error) as raised:
        depixel.convert(*arguments, **options)
    assert isinstance(raised.value, depixel.DepixelError)
