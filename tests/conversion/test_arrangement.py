"""Sheets, animations and padding, round the one tracer."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

import depixel
from depixel.conversion import arrangement
from depixel.draw import sizes
from depixel.options import Options
from depixel.read import read
from depixel.read.hints import Hints
from support.commands import GEM, files, save, save_animation, size_of
from support.image_files import sprite
from support.sprites import draw

LEFT, RIGHT = "rr__ rrr_ _rrr __rr", "__gg _ggg ggg_ gg__"


def drawn_large(pixels, **options):
    svg = depixel.to_svg(depixel.vectorize(pixels, **options), upscale=8, layout="cutout")
    return np.asarray(depixel.rasterize(svg)).astype(int)


def test_each_cell_comes_out_as_it_does_alone():
    sheet = drawn_large(np.hstack([draw(LEFT), draw(RIGHT), draw(LEFT)]), cells=(4, 4))
    alone = np.hstack([drawn_large(draw(text)) for text in (LEFT, RIGHT, LEFT)])
    assert np.abs(sheet - alone)[..., 3].mean() < 0.5


def test_what_is_drawn_between_cells_keeps_its_squares():
    rule = draw("b # b #")
    sheet = drawn_large(np.hstack([draw(LEFT), rule, draw(RIGHT)]), cells=(4, 4), spacing=1)
    assert np.array_equal(sheet[:, 32:40], rule.repeat(8, axis=0).repeat(8, axis=1))


def test_split_gives_each_cell_the_file_that_it_gives_alone(run):
    Image.fromarray(np.hstack([draw(LEFT), draw(RIGHT)] * 6)).save("sheet.png")
    save("right.png", RIGHT)
    run("sheet.png", "-o", "out", "--cells", "4x4", "--split", "--padding", 1, "--format", "svg")
    run("right.png", "-o", "right.svg", "--padding", 1)
    assert list(files("out")) == [f"sheet_output_r0_c{column:02}.svg" for column in range(12)]
    assert files("out")["sheet_output_r0_c11.svg"] == Path("right.svg").read_bytes()


def test_what_is_over_after_the_last_cell_stays_in_place():
    over = draw("b# #b b# #b")
    sheet = drawn_large(np.hstack([draw(LEFT), over]), cells=(4, 4))
    assert np.array_equal(sheet[:, 32:], over.repeat(8, axis=0).repeat(8, axis=1))


def test_padding_does_not_bring_back_what_was_cropped_off_an_enlargement():
    cropped = sprite(1).repeat(8, axis=0).repeat(8, axis=1)[4:-4, 4:-4]
    cropped[..., 3] = 255
    plain, padded = (
        np.asarray(
            depixel.rasterize(depixel.to_svg(depixel.vectorize(cropped, padding=n), upscale=1)), int
        )
        for n in (0, 2)
    )
    assert np.abs(np.pad(plain, ((16, 16), (16, 16), (0, 0))) - padded).mean() < 0.1


def test_a_result_that_is_wholly_clear_gets_a_warning(run):
    status, lines = run(save("a.png", "rr rr"), "-o", "a.svg", "--key", "corner")
    assert (status, lines[0]) == (
        0,
        "warning: a.png: the result is empty, as every pixel is transparent",
    )


@pytest.mark.parametrize("kind", ["png", "gif", "webp"])
def test_an_animation_keeps_its_frames_and_timing(run, kind):
    save_animation("a.png", LEFT, RIGHT, duration=[50, 120], loop=0)
    assert run("a.png", "-o", f"b.{kind}", "-o", "b.svg", "--upscale", 4)[0] == 0
    with Image.open(f"b.{kind}") as image:
        frames = [
            (frame.convert("RGBA").getpixel((5, 5))[:3], frame.info["duration"])
            for frame in ImageSequence.Iterator(image)
        ]
    assert [duration for _, duration in frames] == [50, 120]
    assert frames[0][0] == (220, 30, 30) != frames[1][0]
    assert 'dur="170ms"' in Path("b.svg").read_text()


def test_split_gives_a_still_for_each_frame(run):
    save_animation("a.png", LEFT, RIGHT, duration=50)
    save("right.png", RIGHT)
    run("a.png", "-o", "a.svg", "--split")
    run("right.png", "-o", "right.svg", "--split")
    assert Path("a_f1.svg").read_bytes() == Path("right.svg").read_bytes()
    assert Path("a_f0.svg").read_bytes() != Path("right.svg").read_bytes()


def test_padding_is_a_real_margin():
    margin = np.pad(draw(GEM), ((3, 3), (3, 3), (0, 0)))
    assert np.array_equal(drawn_large(draw(GEM), padding=3), drawn_large(margin))


def test_a_padded_scene_keeps_its_rectangle():
    alpha = drawn_large(draw("rrb rbb"), padding=1)[..., 3]
    assert np.array_equal(alpha, np.pad(np.full((16, 24), 255), 8))


def test_wide_padding_is_not_traced(monkeypatch):
    trace, shapes = arrangement.trace_all, []
    monkeypatch.setattr(
        arrangement,
        "trace_all",
        lambda bs, o: shapes.extend(b.pixels.shape for b in bs) or trace(bs, o),
    )
    assert 'viewBox="0 0 1006 1005"' in depixel.to_svg(depixel.vectorize(draw(GEM), padding=500))
    assert shapes == [(21, 22, 4)]


@pytest.mark.parametrize(("words", "size"), [("", (96, 80)), ("--upscale 2", (48, 40))])
def test_only_the_default_upscale_shrinks_with_the_grid(run, words, size):
    Image.fromarray(draw(GEM).repeat(4, axis=0).repeat(4, axis=1)).save("big.png")
    run("big.png", "-o", "b.png", "--grid", 4, *words.split())
    assert size_of("b.png") == size


@pytest.mark.parametrize("border", ["clear", "extend"])
def test_the_stages_are_shown_on_the_padded_page(run, border):
    run(save("a.png"), "-o", "a.svg", "--debug", "steps", "--padding", 9, "--border", border)
    assert size_of("steps/a_5_curves.png") == (32 * (6 + 18), 32 * (5 + 18))


def test_the_silhouette_of_an_opaque_picture_gets_a_hint(run):
    words = save("a.png", "..... .rrr. .rrr. ....."), "-o", "a.svg", "--silhouette"
    assert run(*words)[1][0].endswith("the silhouette is a rectangle; try --remove-background")
    assert not any("rectangle" in line for line in run(*words, "--remove-background")[1])
    with pytest.warns(UserWarning, match="is a rectangle"):
        depixel.to_svg(depixel.vectorize("a.png"), silhouette=True)


def test_trim_gives_all_frames_and_formats_one_page(run):
    empty = "________ " * 2
    save_animation("a.png", empty + "_rr_____ " * 2 + empty, empty + "___rr___ " * 2 + empty)
    flags = "--trim", "--curves", "pixels", "--grid", 1, "--upscale", 4
    run("a.png", "-o", "whole.gif", "-o", "whole.svg", *flags)
    run("a.png", "-o", "b.png", "--split", *flags)
    assert {size_of(name) for name in ("whole.gif", "b_f0.png", "b_f1.png")} == {(16, 8)}
    assert 'viewBox="1 2 4 2"' in Path("whole.svg").read_text()


def test_the_raster_limit_is_that_of_the_trimmed_page(run, monkeypatch):
    monkeypatch.setattr(sizes, "MAX_RESULT_SIDE", 100)
    Image.fromarray(np.pad(draw(GEM), ((0, 0), (0, 30), (0, 0)))).save("a.png")
    words = "a.png", "-o", "b.png", "--upscale"
    assert (run(*words, 10)[0], run(*words, 10, "--trim")[0]) == (1, 0)
    assert "the largest that fits" in run(*words, 30, "--trim")[1][0]


def test_to_svg_trims_as_the_command_does(run):
    run(save("a.png", "______ _rr___ _rr___"), "-o", "a.svg", "--trim", "--padding", 1, "--plain")
    scene = depixel.vectorize("a.png", padding=1)
    assert depixel.to_svg(scene, trim=True, plain=True) == Path("a.svg").read_text()


@pytest.mark.parametrize("padding", [0, 2])
def test_what_is_known_is_not_traced_again(monkeypatch, padding):
    options, known = Options(padding=padding), {}
    toned = arrangement.with_tones(read(draw(GEM), options), options, Hints())
    (page,) = arrangement.on_pages(toned, options, Hints())
    (first,) = arrangement.trace_frames(page, options, known=known)
    monkeypatch.setattr(arrangement, "trace_all", lambda bitmaps, _: [])
    (page,) = arrangement.on_pages(toned, options, Hints())
    (second,) = arrangement.trace_frames(page, options, known=known)
    assert depixel.to_svg(first) == depixel.to_svg(second)


def test_what_the_writer_has_to_leave_out_is_told(run):
    save_animation("a.png", *[LEFT, RIGHT] * 3, duration=15)
    _, lines = run("a.png", "-o", "b.bmp", "-o", "b.gif", "--upscale", 2)
    assert any("BMP" in line and "first" in line for line in lines)
    assert any("GIF" in line and "frames" in line for line in lines)
