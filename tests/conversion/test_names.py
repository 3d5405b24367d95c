"""--name, --format same and --layout separate: which files a picture gives."""

import io
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from support.commands import FLAG, GEM, files, save, save_animation
from support.sprites import draw

IN_PLACE = ("--name", "{name}", "--format", "same", "--upscale", 2)


def save_opaque(path, kind=None):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(draw(FLAG)[..., :3]).save(path, kind)


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("{name}", "text_input"),
        ("{Name}@4x", "text_input@4x"),
        ("x_{name}_output", "x_text_output"),
    ],
)
def test_a_pattern_names_the_results(run, pattern, name):
    run(save("text_input.png"), "-o", "out", "--name", pattern)
    assert [*files("out")] == [f"{name}.png", f"{name}.svg"]


def test_a_game_finds_every_file_where_it_was_and_in_the_format_that_it_had(run):
    kinds = {"a.png": "PNG", "a.gif": "GIF", "x/A.BMP": "BMP", "x/b.v2.tga": "TGA"}
    kinds |= {"x/c.pcx": "PCX", "x/d.webp": "WEBP", "tiles.dat": "BMP", "bare": "PNG"}
    kinds |= {"e.jpeg": "JPEG", "f.tiff": "TIFF"}
    for name, kind in kinds.items():
        save_opaque(f"game/{name}", kind)
    assert run("game", "-o", "big", *IN_PLACE, "--grid", 1)[0] == 0
    assert {name: Image.open(f"big/{name}").format for name in files("big")} == kinds
    assert {Image.open(f"big/{name}").size for name in kinds} == {(8, 8)}


@pytest.mark.parametrize(
    ("name", "mode", "backdrop", "is_hard"),
    [
        *((f"a.{kind}", "P", "cyan", True) for kind in ("bmp", "pcx", "tga")),
        ("a.bmp", "RGB", "cyan", True),
        ("a.png", "RGB", "magenta", True),
        ("a.png", "P", "cyan", False),
        ("a.tga", "RGBA", (0, 0, 0, 0), False),
    ],
)
def test_a_game_keeps_its_palette_and_gets_no_fringe_of_its_key(run, name, mode, backdrop, is_hard):
    art = Image.alpha_composite(Image.new("RGBA", (6, 5), backdrop), Image.fromarray(draw(GEM)))
    art = art.convert("RGB").quantize() if mode == "P" else art.convert(mode)
    art.save(name)
    run(name, "-o", "auto", *IN_PLACE)
    run(name, "-o", "smooth", *IN_PLACE, "--edges", "smooth")
    auto, smooth = Image.open(f"auto/{name}"), Image.open(f"smooth/{name}")
    own, kept, blended = (
        {colour for _, colour in image.convert("RGBA").getcolors()} for image in (art, auto, smooth)
    )
    assert (kept == own, blended == own) == (is_hard, False)
    if not name.endswith("png"):
        run(name, "-o", f"named/{name}", "--upscale", auto.width // art.width)
        assert Path("named", name).read_bytes() == Path("auto", name).read_bytes()
    if is_hard and mode == "P":
        assert auto.getpalette()[:12] == art.getpalette()[:12]


def test_a_format_that_cannot_be_written_gives_a_png_which_takes_no_others_name(run):
    for name in "a.png", "a.ppm", "b.ppm":
        save_opaque(f"game/{name}")
    _, lines = run("game", "-o", "big", *IN_PLACE)
    assert [*files("big")] == ["a.png", "a_ppm.png", "b.png"]
    assert "game/b.ppm: PPM cannot be written, so the result is a PNG" in lines
    assert "game/a.ppm: written as a_ppm, as another input has its name" in lines


def test_only_results_of_one_format_need_to_be_told_apart(run):
    save("in/a.png")
    save("in/a.gif")
    run("in", "-o", "out", "--name", "{name}", "--format", "svg,same")
    assert [*files("out")] == ["a.gif", "a.png", "a_gif.svg", "a_png.svg"]


def test_the_format_of_a_source_in_memory_is_kept_too(run):
    stream = io.BytesIO()
    depixel.convert(save("a.gif").read_bytes(), stream, format="same")
    assert Image.open(stream).format == "GIF"
    assert depixel.convert(draw(GEM), ".", format="same").written == (Path("picture_output.png"),)


@pytest.mark.parametrize("kind", ["png", "bmp", "tga", "pcx", "ico"])
def test_a_result_of_any_format_is_no_input_of_the_next_run(run, kind):
    save("art/a.png")
    for _ in range(2):
        assert run("art", "-o", "art/big", "--format", kind, "--upscale", 4)[0] == 0
    assert [*files("art")] == ["a.png", f"big/a_output.{kind}"]


def test_a_folder_is_not_replaced_in_its_own_place(run):
    save("game/a.png")
    before = files()
    status, (line,) = run("game", "-o", "game", *IN_PLACE)
    assert (status, files()) == (2, before)
    assert "is an input" in line


def test_one_pictures_frame_does_not_overwrite_anothers_result(run):
    save_animation("a.png", "r#", "#r")
    save("a_f0.png")
    status, lines = run("a.png", "a_f0.png", "-o", "out", "--split", "--jobs", 1, *IN_PLACE)
    assert (status, Image.open("out/a_f0.png").size) == (1, (4, 2))
    assert "error: a_f0.png: out/a_f0.png is a result of a.png; change --name" in lines


def test_separate_gives_each_colour_a_file_and_together_they_are_the_cutout(run):
    save("a.png", GEM.replace("g", "t"))
    run("a.png", "-o", "whole.png", "--layout", "cutout", "--trim")
    assert run("a.png", "-o", "out", "--layout", "separate", "--trim")[0] == 0
    colours = "000000", "283cdc", "dc1e1e"
    assert [*files("out")] == [f"a_output_{c}.{kind}" for c in colours for kind in ("png", "svg")]
    for colour in colours:
        fills = re.findall(r'fill="#(\w+)"', Path(f"out/a_output_{colour}.svg").read_text())
        assert {fill if len(fill) > 3 else "".join(2 * c for c in fill) for fill in fills} == {
            colour
        }
    alphas = [np.asarray(Image.open(f"out/a_output_{c}.png").convert("RGBA"), int) for c in colours]
    whole = np.asarray(Image.open("whole.png").convert("RGBA"), int)
    assert np.abs(sum(alphas) - whole)[..., 3].mean() < 0.5


def test_separate_puts_all_opacities_of_a_colour_into_one_file(run):
    run(save("a.png", "bbtt bbtt"), "-o", "out", "--layout", "separate", "--format", "svg")
    assert [*files("out")] == ["a_output_283cdc.svg"]
    assert "fill-opacity" in Path("out/a_output_283cdc.svg").read_text()


def test_separate_resumes_and_overwrites_no_input(run):
    words = save("a.png"), "-o", "a.svg", "--layout", "separate"
    Path("a.svg").write_text("from another run")
    run(*words)
    Path("a_000000.svg").unlink()
    assert run(*words, "--skip-existing") == (0, ["wrote a_000000.svg; kept 2 existing files"])
    save("a_000000.png")
    assert run("a.png", "a_000000.png", "-o", ".", "--layout", "separate", *IN_PLACE)[0] == 2


def test_separate_refuses_a_flood_of_files(run):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (18, 18, 3), np.uint8)).save("a.png")
    status, lines = run("a.png", "-o", "a.svg", "--layout", "separate", "--curves", "pixels")
    assert (status, [*files()]) == (1, ["a.png"])
    assert "use --colors" in lines[-1]
