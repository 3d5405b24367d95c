"""`--outline`: which lines become strokes, how they run, and what lies beneath them."""

import io
import warnings

import numpy as np
import pytest
from lxml import etree
from PIL import Image, ImageDraw

import depixel
from depixel.draw import draw as draw_scenes
from depixel.draw.separation import separated
from depixel.options import Options
from depixel.write.check import check
from depixel.write.svg import write_svg
from support.geometry import pieces, rings
from support.renderers import RENDERERS, difference, in_depixel, in_resvg
from support.samples import FACE, FLAG, scene_of, size_of, svg_of
from support.sprites import DATA, PALETTE, draw, needs_data, random_picture
from support.tracing import along, corners_of, distances, gap, symmetries

ZOOM = 15
"""Odd, so that a sample lies at each pixel's centre."""

BOX = draw("""
    ____________
    _##########_
    _#rrrr#ggg#_
    _#rrrr#ggg#_
    _#rrrr#ggg#_
    _#rrrr#ggg#_
    _##########_
    ____________
""")


def sketch(*lines, size=(24, 24), ink="#", ground="."):
    """Lines of one pixel, each through some pixels (x, y)."""
    image = Image.new("RGBA", size, PALETTE[ground])
    for points in lines:
        ImageDraw.Draw(image).line(points, PALETTE[ink])
    return np.array(image)


def strokes(svg):
    """Each stroked path's colour and pieces."""
    found = []
    for path in etree.fromstring(svg.encode()).iter("{*}path"):
        if colour := path.get("stroke") or path.getparent().get("stroke"):
            found.append((colour, pieces(rings(path.get("d")))))
    return found


def lines(pixels, outline=0.5, **options):
    return [line for _, line in strokes(svg_of(pixels, outline=outline, **options))]


def ends(line):
    return sorted([line[0, 0], line[-1, 2]], key=lambda point: (point.real, point.imag))


def seen(pixels, outline=0.5, **options):
    (picture,) = in_resvg([svg_of(pixels, outline=outline, **options)], [size_of(pixels, ZOOM)])
    return picture


def mark_at(picture, x, y):
    colour = tuple(picture[int(y * ZOOM), int(x * ZOOM)])
    return next((mark for mark, own in PALETTE.items() if own == colour), "?")


def keeps_its_centres(pixels, picture, where):
    return np.array_equal(picture[ZOOM // 2 :: ZOOM, ZOOM // 2 :: ZOOM][where], pixels[where])


def colours(pixels, **options):
    return {colour for colour, _ in strokes(svg_of(pixels, outline=0.5, **options))}


def unchanged(pixels):
    return svg_of(pixels, outline=0.5) == svg_of(pixels)


# How strokes run


def test_a_line_is_one_straight_stroke_with_round_ends():
    pixels = sketch([(3, 5), (20, 5)])
    (line,) = lines(pixels)
    assert len(line) == 1
    assert ends(line) == pytest.approx([3.5 + 5.5j, 20.5 + 5.5j], abs=0.05)
    picture = seen(pixels, outline=1)
    assert mark_at(picture, 3.15, 5.5) + mark_at(picture, 3.03, 5.03) == "#."


@pytest.mark.parametrize("width", [0.3, 0.5, 1])
def test_a_stroke_has_the_width_asked_for(width):
    column = seen(sketch([(3, 5), (20, 5)]), width)[:, 12 * ZOOM, 0]
    assert (1 - column / 255).sum() / ZOOM == pytest.approx(width, abs=0.03)


def test_a_sloping_line_has_no_steps():
    (line,) = lines(sketch([(2, 3), (21, 10)]))
    start, end = ends(line)
    assert distances(along(line), [(start, end, end)]).max() < 0.03


def test_an_outline_may_lie_along_the_edge_of_an_opaque_picture():
    pixels = sketch([(0, 0), (23, 0), (23, 23), (0, 23), (0, 0)], [(0, 12), (23, 12)])
    assert mark_at(seen(pixels, 0), 12, 12.5) == "."


def test_a_margin_of_one_pixel_is_not_a_light_line_that_rivals_the_outline():
    pixels = sketch([(1, 1), (22, 1), (22, 22), (1, 22), (1, 1)])
    pixels[2:6, 2:22] = PALETTE["#"]
    assert mark_at(seen(pixels, 0), 12, 22.5) == "."


def test_a_ring_is_one_round_closed_stroke():
    image = Image.new("RGBA", (25, 25), "white")
    ImageDraw.Draw(image).ellipse((3, 3, 21, 21), outline="black")
    (ring,) = lines(np.array(image))
    assert ring[0, 0] == ring[-1, 2]
    assert np.ptp(np.abs(along(ring) - (12.5 + 12.5j))) < 0.3


def test_a_box_keeps_its_corners_and_has_no_dimple_where_a_line_meets_it():
    bar, box = sorted(lines(BOX), key=len)
    assert ends(bar) == [6.5 + 1.5j, 6.5 + 6.5j]
    assert set(box[:, 2]) == {1.5 + 1.5j, 10.5 + 1.5j, 10.5 + 6.5j, 1.5 + 6.5j}


def test_a_sloping_line_goes_straight_on_past_a_branch():
    through, _ = sorted(
        lines(sketch([(1, 2), (22, 11)], [(12, 7), (12, 20)])), key=lambda line: ends(line)[0].real
    )
    start, end = ends(through)
    assert (start, end) == pytest.approx((1.5 + 2.5j, 22.5 + 11.5j), abs=0.4)
    assert distances(along(through), [(start, end, end)]).max() < 0.03


def test_lines_that_cross_are_two_strokes():
    found = lines(sketch([(2, 6), (21, 15)], [(8, 21), (15, 2)]))
    assert len(found) == 2
    assert all(abs(np.subtract(*ends(line))) > 19 for line in found)


def test_an_elbow_is_a_corner_and_a_cut_corner_is_round():
    letter = draw("....... .##.... .#.#... .##.... .#..... .#..... .......")
    assert any(abs(line[:, ::2] - (1.5 + 1.5j)).min() < 0.15 for line in lines(letter))
    sides = [(3, 2), (18, 2)], [(19, 3), (19, 16)], [(3, 17), (18, 17)], [(2, 3), (2, 16)]
    (ring,) = lines(sketch(*sides))
    assert not len(corners_of(ring))


def test_a_notch_of_one_pixel_is_not_smoothed_away():
    (line,) = lines(sketch([(2, 5), (10, 5), (11, 6), (12, 5), (21, 5)]))
    assert along(line).imag.max() > 6.25


def test_an_even_fork_favours_neither_branch():
    found = np.vstack(lines(sketch([(5, 4), (11, 10), (17, 4)], [(11, 10), (11, 20)])))
    assert gap(found, 23 - found.conj()) < 0.02


def test_a_line_goes_on_where_it_changes_colour():
    pixels = sketch([(2, 2), (10, 10)])
    pixels[np.arange(11, 21), np.arange(11, 21)] = PALETTE["b"]
    found = dict(strokes(svg_of(pixels, outline=0.5)))
    assert ends(found["#000000"])[1] == ends(found["#283cdc"])[0]


def test_a_line_keeps_its_colour_up_to_the_line_that_it_ends_on():
    pixels = sketch([(2, 5), (21, 5)])
    pixels[6:18, 11] = PALETTE["b"]
    found = strokes(svg_of(pixels, outline=0.5))
    assert [colour for colour, _ in found] == ["#283cdc", "#000000"]
    assert ends(found[0][1])[0] == pytest.approx(11.5 + 5.5j, abs=0.05)


def test_a_straight_line_keeps_its_course_up_to_the_line_that_it_ends_on():
    pixels = sketch([(14, 3), (4, 13), (3, 14)], [(2, 20), (2, 15), (2, 14), (21, 14)])
    slope = min(lines(pixels), key=lambda line: along(line).imag.min())
    assert np.ptp(along(slope).real + along(slope).imag) < 0.1


def test_a_line_is_not_drawn_on_across_a_thin_stripe_to_one_of_another_colour():
    pixels = sketch([(2, 2), (21, 21)])
    pixels[np.arange(2, 21), np.arange(3, 22)] = PALETTE[";"]
    pixels[np.arange(10, 3, -1), np.arange(12, 19)] = 60, 0, 0, 255
    found = dict(strokes(svg_of(pixels, outline=0.5)))
    assert ends(found["#3c0000"])[0] == pytest.approx(12.5 + 10.5j, abs=0.3)


def test_turning_the_picture_turns_its_strokes():
    found = [back(np.vstack(lines(image))) for image, back in symmetries(FACE)]
    assert max(gap(found[0], other) for other in found) < 0.06


# What is no line


def test_pupils_stay_fills():
    assert mark_at(seen(FACE, 0), 5.5, 3.9) + mark_at(seen(FACE, 0), 8.5, 3.9) == "##"


def test_eyes_that_hang_from_an_outline_stay_fills_but_the_teeth_of_a_comb_do_not():
    def stubs(*columns):
        pixels = sketch([(1, 5), (22, 5)], *([(x, 5), (x, 7)] for x in columns))
        return "".join(mark_at(seen(pixels, 0), x + 0.5, 7.2) for x in columns)

    assert stubs(9, 12) == "##"
    assert stubs(6, 9, 12, 15) == "...."


def test_a_solid_area_stays_a_fill_and_its_line_reaches_it():
    pixels = sketch([(2, 10), (21, 10)])
    pixels[7:14, 16:22] = PALETTE["#"]
    (line,) = lines(pixels)
    assert ends(line)[1].real < 16
    picture = seen(pixels, 0.3)
    assert keeps_its_centres(pixels, picture, np.s_[8:13, 16:22])
    assert {mark_at(picture, x, 10.5) for x in np.arange(3, 21, 0.1)} == {"#"}


def test_a_solid_area_keeps_its_tip():
    pixels = sketch([(1, 10), (21, 10)], [(1, 2), (1, 21)])
    pixels[8:13, 17:22] = pixels[10:12, 13:17] = PALETTE["#"]
    assert along(np.vstack(lines(pixels))).real.max() < 13


def test_three_pixels_are_a_line_if_they_slope_and_a_pupil_if_they_do_not():
    assert len(lines(sketch([(5, 5), (7, 7)]))) == 1
    assert unchanged(sketch([(5, 5), (5, 7)]))


def test_a_darker_dot_at_the_end_of_a_line_is_a_pupil():
    pixels = sketch([(2, 5), (15, 5)], ink="b")
    pixels[5, 16] = PALETTE["#"]
    assert mark_at(seen(pixels, 0), 16.5, 5.5) == "#"


def test_a_paler_line_that_follows_an_outline_is_its_shading():
    pixels = sketch([(2, 2), (21, 21)])
    pixels[np.arange(3, 22), np.arange(2, 21)] = 110, 110, 110, 255
    assert colours(pixels) == {"#000000"}


def test_a_faint_streak_does_not_become_a_line_by_touching_one():
    pixels = sketch([(2, 5), (21, 5)])
    pixels[6:11, 11] = 180, 180, 180, 255
    assert colours(pixels) == {"#000000"}


def test_dithering_is_not_lines():
    pixels = sketch()
    pixels[2:22:2, 2:22:2] = pixels[3:22:2, 3:22:2] = PALETTE["#"]
    assert unchanged(pixels)
    pixels[5:22] = PALETTE["."]
    pixels[[1, 22], 1:23] = pixels[1:23, [1, 22]] = PALETTE["#"]
    assert 7.8 < abs(along(np.vstack(lines(pixels))) - (12 + 10j)).min() < 11


def test_one_long_line_is_an_outline_in_a_picture_full_of_texture():
    pixels = sketch([(1, 1), (58, 1)], size=(60, 24))
    pixels[4::2], pixels[5::2] = PALETTE[","], PALETTE["."]
    assert colours(pixels) == {"#000000"}


def test_a_shadow_along_an_outline_stays_a_fill():
    pixels = sketch([(1, 5), (22, 5)], ink="b")
    pixels[6, 9:15] = PALETTE["#"]
    assert colours(pixels) == {"#283cdc"}


@pytest.mark.parametrize(
    "pixels",
    [
        FLAG,
        draw("......... .#.....#. ..#####.. .##.#.##. .#######. .#######. .#.....#. ........."),
        sketch([(2, 5), (21, 5)], [(2, 6), (21, 6)]),
        sketch([(2, 5), (21, 5)], ink=".", ground="b"),
        sketch([(2, 5), (21, 5)], ink=","),
    ],
    ids=["flag", "limbs", "two thick", "highlight", "faint"],
)
def test_art_with_no_outlines_does_not_change(pixels):
    assert unchanged(pixels)


@needs_data
@pytest.mark.parametrize(
    "name", ["paper/gaxe_skeleton_input", "paper/sbm1_01_input", "real/sprites/isometric_ambulance"]
)
def test_a_few_dark_streaks_are_not_outlines(name):
    scene = depixel.vectorize(DATA / f"{name}.png")
    assert depixel.to_svg(scene, outline=0.5) == depixel.to_svg(scene)


def test_specks_that_soften_an_outline_against_transparency_go():
    pixels = sketch([(2, 4), (21, 9)], ground="_")
    steps = np.argwhere((pixels[:-1, 1:, 3] == 0) & (pixels[1:, 1:, 3] & pixels[:-1, :-1, 3] > 0))
    pixels[steps[:, 0], steps[:, 1] + 1] = 90, 90, 90, 255
    assert "#5a5a5a" in svg_of(pixels)
    assert "#5a5a5a" not in svg_of(pixels, outline=0.5)
    pixels[steps[:, 0], steps[:, 1] + 1] = PALETTE["r"]
    assert "#dc1e1e" in svg_of(pixels, outline=0.5)


# The fills


@pytest.mark.parametrize("layout", ["stacked", "cutout"])
def test_at_width_0_fills_meet_along_the_middles(layout):
    assert "#000000" not in svg_of(BOX, outline=0, layout=layout)
    picture = seen(BOX, 0, layout=layout)
    assert "".join(mark_at(picture, x, 4) for x in (1.4, 1.6, 6.4, 6.6, 10.4, 10.6)) == "_rrgg_"


def test_a_fill_that_only_comes_near_a_line_grows_no_spike_toward_it():
    pixels = sketch([(2, 2), (21, 21)])
    pixels[np.triu_indices(24, 1)] = PALETTE[","]
    pixels[np.arange(0, 23, 2), np.arange(1, 24, 2)] = 225, 225, 225, 255
    pixels[np.triu_indices(24, 2)] = PALETTE["r"]
    y, x = np.nonzero((seen(pixels, 0) == PALETTE["r"]).all(axis=-1))
    assert (x - y).min() / ZOOM > 0.6


def test_a_clot_where_lines_meet_leaves_no_blot_beside_fine_strokes():
    pixels = sketch([(2, 10), (11, 10)], [(12, 11), (21, 11)], [(12, 2), (12, 10)])
    pixels[11, 11] = PALETTE["#"]
    assert "#000000" not in svg_of(pixels, outline=0)


@pytest.mark.parametrize("width", [0, 0.3, 0.5])
def test_every_pixel_but_the_lines_keeps_its_centre(width):
    assert keeps_its_centres(FACE, seen(FACE, width), (PALETTE["#"] != FACE).any(axis=-1))


@pytest.mark.parametrize("seed", [*range(20), 192, 341])
def test_fills_cover_a_scribbled_picture_with_no_gap(seed):
    rng = np.random.default_rng(seed)
    image = Image.fromarray(random_picture(seed, ".;rg", 6)).resize((20, 20), Image.NEAREST)
    for ink in "##b":
        ImageDraw.Draw(image).line(rng.integers(-2, 22, 6).tolist(), PALETTE[ink])
    pixels, border = np.array(image), ("extend", "wrap", "join")[seed % 3]
    assert lines(pixels, border=border)
    svg = svg_of(pixels, border=border, outline=0, layout="cutout")
    assert in_depixel([svg], [(120, 120)])[0][..., 3].min() == 255


# With other options


@pytest.mark.parametrize(("ink", "ground"), ["#.", ".#", "._"])
def test_a_pen_draws_each_line_once(ink, ground):
    box, slope = [(3, 3), (12, 3), (12, 10), (3, 10), (3, 3)], [(4, 20), (20, 14)]
    found = lines(sketch(box, slope, ink=ink, ground=ground), layout="lines")
    lengths = sorted(np.abs(np.diff(along(line))).sum() for line in found)
    assert lengths == pytest.approx([17, 32, 96][: 2 + (ground != "_")], abs=0.4)


def test_a_pen_draws_light_lines_and_not_the_gaps_between_them():
    rows = ([(3, y), (20, y)] for y in (5, 7, 9))
    found = lines(sketch(*rows, ink=".", ground="#"), layout="lines")
    assert sorted(line[0, 0].imag for line in found if len(line) == 1) == [5.5, 7.5, 9.5]


def test_a_pen_draws_a_line_between_two_colours_once():
    drawn = np.vstack(lines(BOX, layout="lines"))
    assert np.abs(np.diff(along(drawn))).sum() == pytest.approx(2 * 9 + 3 * 5)


def test_a_width_may_be_a_real_length():
    svg = depixel.to_svg(depixel.vectorize(BOX), outline="2mm", size="60mm")
    assert 'stroke-width=".4"' in svg


@pytest.mark.parametrize("shading", ["smooth", "paper"])
def test_shading_lies_beneath_the_same_strokes(shading):
    assert gap(*(np.vstack(lines(FACE, shading=s)) for s in (shading, "flat"))) < 0.1
    assert mark_at(seen(FACE, shading=shading), 6, 0.9) not in "#_"


def test_a_silhouette_reaches_the_outside_of_the_strokes():
    pixels = np.pad(BOX, ((0, 8), (0, 0), (0, 0)))
    pixels[7:15, 6] = PALETTE["#"]
    figure, whole = seen(pixels, silhouette=True), seen(pixels)
    assert (np.abs(figure[..., 3] / 255 - whole[..., 3] / 255) > 0.6).sum() < 10


def test_a_border_goes_round_a_line_that_has_no_fill():
    svg = svg_of(sketch([(3, 12), (20, 12)], ground="_"), outline=0.5, offset=(2, ""))
    (picture,) = in_resvg([svg], [(280, 280)])
    assert (picture[:, 140, 3] / 255).sum() / 10 == pytest.approx(4.5, abs=0.15)


def test_the_page_grows_to_hold_wide_strokes_unless_it_is_a_tile_or_a_sheet():
    def view(**options):
        with warnings.catch_warnings(action="ignore"):
            depixel.convert(FACE, svg := io.BytesIO(), format="svg", outline=3, **options)
        return [float(n) for n in etree.fromstring(svg.getvalue()).get("viewBox").split()]

    assert view()[0] < -1
    assert view(border="wrap") == view(cells=(6, 6)) == [0, 0, 12, 12]


def test_a_cell_keeps_its_strokes_to_itself_also_in_separate_files():
    sheet = np.hstack([FACE, np.zeros_like(FACE)])
    options = Options(outline=(3, ""), cells=(12, 12), layout="separate")
    drawing = draw_scenes([depixel.vectorize(sheet, cells=(12, 12))], options)
    svgs = [write_svg(each) for each in (drawing, separated(drawing)[0, 0, 0])]
    for picture in in_resvg(svgs, [(240, 120)] * 2):
        assert picture[60, 119, 3] == 255
        assert not picture[:, 120:, 3].any()


def test_strokes_go_on_across_the_seams_of_a_tile_that_wraps():
    tile = sketch([(0, 3), (5, 6), (11, 12), (15, 4)], size=(16, 16))
    shifted = seen(np.roll(tile, 7, axis=1), border="wrap")
    apart = difference(np.roll(seen(tile, border="wrap"), 7 * ZOOM, axis=1), shifted)
    assert (apart > 128).mean() < 0.002


def test_a_stroke_is_as_wide_each_way_where_pixels_are_not_square():
    file = io.BytesIO()
    Image.fromarray(BOX).save(file, "png", dpi=(144, 72))
    svg = depixel.to_svg(depixel.vectorize(file.getvalue()), outline=0.5)
    (picture,) = in_resvg([svg], [(240, 320)])
    black = (picture == PALETTE["#"]).all(axis=-1)
    assert black[:160, 80].sum() == pytest.approx(black[160, :80].sum(), abs=1)
    assert black[160, :80].sum() == pytest.approx(10, abs=1)


def test_each_frame_of_an_animation_has_its_own_strokes():
    frames = [sketch([(2, y), (21, y)]) for y in (4, 9)]
    drawing = draw_scenes(list(map(scene_of, frames)), Options(outline=(0.5, "")), (100, 100))
    assert [line[0, 0].imag for _, line in strokes(write_svg(drawing))] == [4.5, 9.5]


@pytest.mark.parametrize("renderer", RENDERERS)
def test_other_programs_draw_strokes_as_depixel_does(renderer):
    svgs = [svg_of(FACE, outline=0.5), svg_of(BOX[1:, 1:], border="wrap", outline=0.5)]
    sizes = [size_of(FACE, ZOOM), size_of(BOX[1:, 1:], ZOOM)]
    assert not any(check(svg.encode()) for svg in svgs)
    for ours, theirs in zip(in_depixel(svgs, sizes), RENDERERS[renderer](svgs, sizes), strict=True):
        assert (difference(ours, theirs) > 128).sum() < 3
