"""`--edges hard`: no colour that the source does not have, and an indexed source's palette."""

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageSequence

from depixel.write.raster import draw as drawing
from depixel.write.raster.encode import encode
from depixel.write.raster.files import HardEdges, raster_file
from depixel.write.raster.palette import extended
from support.renderers import decoded, difference
from support.samples import FACE, FLAG, GLASS
from support.sprites import PALETTE, draw

ENTRIES = [
    (255, 0, 255),
    (9, 9, 9),
    (0, 0, 0),
    (220, 30, 30),
    (0, 0, 0),
    (255, 255, 255),
    (1, 2, 3),
]
INDICES = np.array(
    [list(map(int, row)) for row in ["002200", "023320", "233532", "023320", "002200"]]
)


def pixels(path):
    return np.array(Image.open(path).convert("RGBA"))


def colours(picture):
    return set(map(tuple, picture.reshape(-1, 4).tolist()))


def indexed(indices=INDICES, entries=ENTRIES):
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(np.ravel(entries).tolist())
    return image


def entries_of(image):
    return list(map(tuple, np.reshape(image.getpalette(), (-1, 3)).tolist()))


@pytest.mark.parametrize("picture", [FACE, FLAG, GLASS], ids=["face", "flag", "glass"])
@pytest.mark.parametrize("kind", ["png", "webp"])
def test_the_picture_is_the_same_in_only_the_sources_colours(run, picture, kind):
    Image.fromarray(picture).save("a.png")
    run("a.png", "-o", f"hard.{kind}", "--edges", "hard")
    run("a.png", "-o", "soft.png")
    assert colours(pixels(f"hard.{kind}")) == colours(picture)
    assert difference(pixels(f"hard.{kind}"), pixels("soft.png")).mean() < 4


def test_a_faint_colour_is_exact_though_cairo_premultiplies(run):
    picture = draw("rr__ rrtt __tt")
    picture[1:, 2:] = 201, 77, 13, 20
    Image.fromarray(picture).save("a.png")
    run("a.png", "-o", "b.png", "--edges", "hard")
    assert colours(pixels("b.png")) == colours(picture)


def test_shading_is_left_out_of_the_raster_with_a_note(run):
    Image.fromarray(FACE).save("a.png")
    _, said = run("a.png", "-o", "b.png", "-o", "b.svg", "--edges", "hard", "--shading", "smooth")
    assert sum("no shading" in line for line in said) == 1
    assert colours(pixels("b.png")) == colours(FACE)


def test_undone_dithering_adds_no_colour(run):
    picture = draw(" ".join(["rrrrrRrRrRrRRRRR", "rrrrRrRrRrRrRRRR"] * 6))
    Image.fromarray(picture).save("a.png")
    _, said = run("a.png", "-o", "b.png", "--edges", "hard", "--dither", "undo")
    assert any("nearest" in line for line in said)
    assert colours(pixels("b.png")) == colours(picture)


def test_a_background_is_the_one_further_colour(run):
    Image.fromarray(FACE).save("a.png")
    run("a.png", "-o", "b.png", "--edges", "hard", "--background", "#123456")
    assert colours(pixels("b.png")) == colours(FACE) - {PALETTE["_"]} | {(0x12, 0x34, 0x56, 255)}


@pytest.mark.parametrize("upscale", [3, 4])
def test_hard_edges_mirror_with_the_source(run, upscale):
    picture = draw("___#___ __#r#__ _#rrr#_ #rrrrr# _#rrr#_ __#r#__ ___#___")
    Image.fromarray(picture).save("a.png")
    run("a.png", "-o", "b.png", "--edges", "hard", "--upscale", upscale)
    result = pixels("b.png")
    for mirrored in result[:, ::-1], result[::-1], result.transpose(1, 0, 2):
        assert (result != mirrored).any(axis=2).mean() < 0.02


@pytest.mark.parametrize("kind", ["png", "gif"])
@pytest.mark.parametrize(
    ("settings", "flags", "clear"),
    [({}, [], False), ({"transparency": 0}, [], True), ({}, ["--key", "corner"], True)],
)
def test_an_indexed_source_keeps_its_palette_and_its_indices(run, kind, settings, flags, clear):
    indexed().save("a.png", **settings)
    run("a.png", "-o", f"b.{kind}", "--edges", "hard", "--upscale", 5, *flags)
    with Image.open(f"b.{kind}") as image:
        assert entries_of(image)[: len(ENTRIES)] == ENTRIES
        assert np.array_equal(np.asarray(image)[2::5, 2::5], INDICES)
        assert set(np.asarray(image).flat) == set(INDICES.flat)
    assert (pixels(f"b.{kind}")[0, 0, 3] == 0) == clear


@pytest.mark.parametrize("kind", ["png", "gif"])
def test_an_animation_keeps_the_palette_too(run, kind):
    moving = [indexed(), indexed(np.where(INDICES == 3, 6, INDICES))]
    moving[0].save("a.png", save_all=True, append_images=moving[1:], duration=50)
    run("a.png", "-o", f"b.{kind}", "--edges", "hard")
    with Image.open(f"b.{kind}") as image:
        assert entries_of(image)[: len(ENTRIES)] == ENTRIES
        shown = [colours(np.array(f.convert("RGBA"))) for f in ImageSequence.Iterator(image)]
    assert shown == [colours(np.array(frame.convert("RGBA"))) for frame in moving]


def test_a_colour_that_the_palette_lacks_goes_after_it_or_replaces_an_unused_entry():
    greys = np.column_stack([np.arange(256)] * 3 + [[255] * 256]).astype(np.uint8)
    drawn = np.vstack([greys[[255, 0]], draw("_r")[0]])
    assert np.array_equal(extended(greys[[0, 7, 255]], drawn), [*greys[[0, 7, 255]], *drawn[2:]])
    assert np.array_equal(extended(greys, drawn), [*greys[:253], *drawn[:1:-1], greys[255]])


def test_colours_that_fit_no_palette_are_kept_as_rgba(tmp_path):
    picture = np.random.default_rng(0).integers(1, 256, (20, 20, 4), np.uint8)
    (tmp_path / "a.png").write_bytes(encode([picture], "png", palette=picture[0]))
    assert np.array_equal(pixels(tmp_path / "a.png"), picture)


@pytest.mark.parametrize("words", ["b.gif", "b.pcx", "b.png --edges hard"])
@pytest.mark.parametrize("page", ["", "--canvas 40"])
def test_the_lines_layout_is_whole_where_pixels_cannot_be_faint(run, words, page):
    Image.fromarray(FACE).save("a.png")
    flags = "--layout", "lines", "--upscale", 4, *page.split()
    run("a.png", "-o", "faint.png", *flags)
    run("a.png", "-o", *words.split(), *flags)
    solid = (pixels(words.split()[0]) == (0, 0, 0, 255)).all(axis=2)
    faint = pixels("faint.png")[..., 3] > 0
    assert not (faint & ~beside(solid)).any()
    assert not (solid & ~beside(faint)).any()


@pytest.mark.parametrize("has_cairo", [True, False])
@pytest.mark.parametrize("colours", [("#ffffff", "#000000"), ("#000000", "#ffffff")])
def test_a_thin_stroke_wins_a_pixel_or_two_of_every_column(monkeypatch, has_cairo, colours):
    monkeypatch.setattr(drawing, "has_cairo", lambda: has_cairo)
    ground, ink = colours
    svg = (
        f'<svg viewBox="0 0 40 8"><defs><path id="a" fill="none" stroke="{ink}" stroke-width=".01"'
        f' d="M0 1H2L4 1.1L7 .3Q9 2 10 1"/></defs><path fill="{ground}" d="M0 0H40V8H0Z"/>'
        '<g transform="matrix(4 0 0 4 0 0)"><use href="#a"/></g></svg>'
    )
    both = np.array([(0, 0, 0, 255), (255, 255, 255, 255)], np.uint8)
    picture = decoded(raster_file([svg], (40, 8), "png", hard=HardEdges(both)))
    assert set((picture != picture[-1, 0]).any(axis=2).sum(axis=0)) == {1, 2}


def beside(mask):
    return np.asarray(Image.fromarray(mask).convert("L").filter(ImageFilter.MaxFilter(3))) > 0
