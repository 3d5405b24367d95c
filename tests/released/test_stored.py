"""The files that users stored open whole, for ever.

Each folder holds what the release of its name wrote or read. Add a folder, and never edit one.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from support.commands import files, size_of

HERE = Path(__file__).parent
RENDERED = sorted(path for path in HERE.glob("*/*.svg") if path.with_suffix(".png").exists())


def open_release(name):
    shutil.copytree(HERE / name, ".", dirs_exist_ok=True)


def pixels(path):
    return np.asarray(Image.open(path).convert("RGBA").convert("RGBa"), int)


@pytest.mark.parametrize("path", RENDERED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_an_svg_passes_the_check_and_is_drawn_as_it_was(run, path):
    assert run("check", path) == (0, ["1 of 1 file passed"])
    status, lines = run("render", path, "-o", "now.png", "--width", 48)
    assert (status, len(lines)) == (0, 1)
    assert np.abs(pixels("now.png") - pixels(path.with_suffix(".png"))).mean() < 0.1


def test_a_file_of_symbols_passes_the_check(run):
    assert run("check", HERE / "358cdd6" / "symbols.svg")[0] == 0


@pytest.mark.parametrize("release", ["266631e", "358cdd6"])
def test_the_main_job_follows_config_txt(run, release):
    open_release(release)
    Path("input").mkdir()
    shutil.copy(HERE / "358cdd6" / "cap.png", "input/cap_input.png")
    assert run()[0] == 0
    assert size_of("output/cap_output.png") == (192, 160)
    smooth = depixel.to_svg(depixel.vectorize("input/cap_input.png"), shading="smooth")
    assert Path("output_svg/cap_output.svg").read_text() == smooth


def test_every_config_key_of_266631e(run):
    open_release("266631e")
    status, lines = run("gem.png", "-o", "out", "--config", "every_key.txt")
    assert (status, [line for line in lines if "every_key.txt" in line]) == (0, [])
    assert [*files("out")] == [f"gem_output_r0_c{n}.{k}" for n in (0, 1) for k in ("gif", "svg")]
    assert size_of("out/gem_output_r0_c0.gif") == (12, 16)
    assert 'width="30mm"' in Path("out/gem_output_r0_c0.svg").read_text()
    assert files("stages")


def test_every_config_key_of_358cdd6(run):
    open_release("358cdd6")
    status, lines = run("cap.png", "-o", "out", "--config", "every_key.txt")
    assert (status, [line for line in lines if "every_key.txt" in line]) == (0, [])
    assert [*files("out")] == [f"cap_output_top.{kind}" for kind in ("gif", "pdf", "svg")]
    assert size_of("out/cap_output_top.gif") == (34, 19)


@pytest.mark.filterwarnings("error")
def test_every_hint_of_a_hints_file_applies(run):
    def drawn(frame, shading="flat", **options):
        scene = depixel.vectorize("nod.png", frame=frame, **options)
        return depixel.rasterize(depixel.to_svg(scene, shading=shading))

    open_release("358cdd6")
    assert run("nod.png", "-o", "a.svg")[1][0].startswith("nod.png: using 5 hints from nod.hints")
    crossings = [drawn(frame).getpixel((16 * x, 128))[0] for frame in (0, 1) for x in (4, 6)]
    assert crossings == [0, 255, 255, 255]
    corner = (16 * 11 - 2, 16 * 7 + 1)
    assert drawn(0).getpixel(corner)[3] > drawn(0, hints="none").getpixel(corner)[3]
    row = np.asarray(drawn(0, "smooth"))[16 * 4 + 8, 16 * 2 : 16 * 8, 0]
    assert np.isin(row, (220, 170)).mean() > 0.95
