import colorsys
import pickle

import numpy as np
import pytest

from benchmarks.materials.__main__ import fit, rows, wrong
from benchmarks.materials.generated import example
from depixel.arrays import packed
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.tones import interpret
from depixel.tones.materials import fitted_layers
from support.sprites import PALETTE, draw

BLACK = (0, 0, 0, 255)


def ramp(hue, count=5):
    colour = 255 * np.array(colorsys.hsv_to_rgb(hue or 0, 0.85 * (hue is not None), 1))
    return np.column_stack([np.linspace(0.4 * colour, colour, count), [255] * count]).astype(
        np.uint8
    )


def ball(colours, backdrop=(0, 0, 0, 0), outline=BLACK):
    """Rings of the colours, the last in the middle, with an outline and a pupil."""
    radius = 2 * len(colours)
    y, x = np.mgrid[-radius - 3 : radius + 4, -radius - 3 : radius + 4]
    rings = np.vstack([colours[::-1].repeat(2, axis=0), [outline], [backdrop] * 20]).astype(
        np.uint8
    )
    pixels = rings[np.hypot(x, y).astype(int)]
    pixels[(x == 7) & (np.abs(y) < 2)] = BLACK
    return pixels


def verdicts(pictures, firsts, seconds, blends=None, border="extend", **options):
    border = "clear" if pictures[0][0, 0, 3] == 0 else border
    options = Options(**{"shading": "smooth", "antialias": "keep"} | options)
    bitmaps, _ = interpret([Bitmap(pixels, border) for pixels in pictures], options, blends or {})
    assert len({bitmap.similar for bitmap in bitmaps}) == 1
    a, b = (packed(np.array(colours, np.uint8).reshape(-1, 4)) for colours in (firsts, seconds))
    return pickle.loads(pickle.dumps(bitmaps[0].similar))(*np.broadcast_arrays(a, b)).tolist()


def with_every_score(monkeypatch, value):
    monkeypatch.setattr(
        "depixel.tones.materials.score", lambda _, pairs: np.full(len(pairs), float(value))
    )


@pytest.mark.parametrize("hue", [None, 0, 0.1, 0.3, 0.5, 0.65, 0.85])
def test_a_ramp_blends_in_any_hue_but_not_into_its_outline_or_a_pupil(hue):
    colours = ramp(hue)
    assert all(verdicts([ball(colours)], colours[1:], colours[:-1]))
    assert not any(verdicts([ball(colours)], colours, BLACK))


@pytest.mark.parametrize("width", [1, 2, 5, 12])
def test_straight_bands_of_any_width_blend(width):
    colours = ramp(0, 8)
    assert all(
        verdicts(
            [colours.repeat(width, axis=0)[None].repeat(12, axis=0)], colours[1:], colours[:-1]
        )
    )


def test_the_backdrop_never_blends_though_it_carries_the_ramp_on():
    backdrop, *colours = ramp(0.6, 6)
    pixels = ball(np.array(colours), backdrop, backdrop)
    assert verdicts([pixels], colours[:2], [backdrop, colours[0]], similarity=3) == [False, True]


def test_the_backdrops_colour_blends_where_a_sprite_encloses_it():
    colours = ramp(None)
    assert all(verdicts([ball(colours, backdrop=colours[-1])], colours[1:], colours[:-1]))


def test_flat_shapes_in_close_greys_stay_apart():
    pixels = draw(
        "__________________ "
        + "_,,,,,,,,,,,,,,,,_ " * 4
        + "_,,,,........,,,,_ " * 7
        + "_,,,,,,,,,,,,,,,,_ " * 4
    )
    assert verdicts([pixels], PALETTE["."], PALETTE[","]) == [False]


def test_a_steep_soft_shadow_blends_throughout():
    y, x = np.mgrid[:12, :16]
    pixels = np.zeros((12, 16, 4), np.uint8)
    pixels[..., 3] = (250 * np.exp(-((y - 2.3 - 0.45 * x) ** 2))).astype(int) // 4 * 4
    both = (pixels[1:, :, 3] > 0) & (pixels[:-1, :, 3] > 0)
    assert all(verdicts([pixels], pixels[1:][both], pixels[:-1][both]))


def test_all_frames_share_what_any_of_them_shows():
    colours = ramp(0.3)
    glimpse = np.pad(
        colours[1:3].repeat(6, axis=0)[None].repeat(8, axis=0), [(1, 1), (1, 1), (0, 0)]
    )
    assert verdicts([glimpse], colours[1], colours[2]) == [False]
    assert verdicts([glimpse, ball(colours)], colours[1], colours[2]) == [True]


def test_a_scene_needs_more_evidence_than_a_sprite_but_its_sky_still_blends(monkeypatch):
    sky = ramp(0.6, 6)
    scene = sky.repeat(40, axis=0)[:, None].repeat(280, axis=1)
    assert all(verdicts([scene], sky[1:], sky[:-1]))
    with_every_score(monkeypatch, 2)
    assert all(verdicts([scene[::8, ::8]], sky[1:], sky[:-1]))
    assert not any(verdicts([scene], sky[1:], sky[:-1]))


@pytest.mark.parametrize(
    ("other", "slant", "blends"),
    [
        ((200, 150, 150), 1, True),
        ((200, 150, 150), 0, False),
        ((255, 205, 205), 1, False),
        ((150, 150, 150), 1, False),
    ],
    ids=["a near shade", "along a ruled edge", "a far shade", "a near grey"],
)
def test_weak_evidence_is_not_enough_where_a_wrong_blend_would_show(
    monkeypatch, other, slant, blends
):
    colours = np.array([(160, 120, 120, 255), (*other, 255)], np.uint8)
    y, x = np.mgrid[-4:4, -7:7]
    with_every_score(monkeypatch, 1)
    assert verdicts([colours[(x + slant * y >= 0).astype(int)]], *colours, border="join") == [
        blends
    ]


def test_weak_evidence_is_enough_for_an_edge_that_would_be_a_shard(monkeypatch):
    pixels = draw("..;;")
    with_every_score(monkeypatch, 0.1)
    assert verdicts([pixels], PALETTE["."], PALETTE[";"], border="join") == [True]


def test_an_outline_in_the_ramps_darkest_shade_needs_more_evidence(monkeypatch):
    outline, *colours = ramp(0.9, 4)
    with_every_score(monkeypatch, 2)
    pixels = ball(np.array(colours), outline=outline)
    assert verdicts([pixels], [outline, *colours[:2]], colours) == [False, True, True]


def test_a_doubtful_pair_blends_if_other_shades_join_its_colours(monkeypatch):
    greys = np.array([(level, level, level, 255) for level in (225, 250, 255)], np.uint8)
    tile = Bitmap(greys[np.array([[0, 0], [1, 2]]).repeat(4, axis=0).repeat(4, axis=1)], "join")
    for doubt, blends in (-1, True), (-9, False):
        # The last of the three pairs is that of the two lighter greys.
        scores = np.array([5.0, 5.0, doubt])
        monkeypatch.setattr("depixel.tones.materials.score", lambda *_, given=scores: given)
        (bitmap,), _ = interpret([tile], Options(shading="smooth"), {})
        assert bitmap.similar(*packed(greys[1:])[:, None]).item() == blends


def test_similarity_moves_the_decision_one_way():
    pixels = example(12).pixels
    a, b = pixels[1:].reshape(-1, 4), pixels[:-1].reshape(-1, 4)
    a, b = (c[(a != b).any(axis=1) & (a[:, 3] > 0) & (b[:, 3] > 0)] for c in (a, b))
    counts = [sum(verdicts([pixels], a, b, similarity=s, dither="keep")) for s in (0, 0.5, 1, 3)]
    assert counts[0] == 0 and counts == sorted(set(counts))


@pytest.mark.parametrize(
    "options", [{}, {"shading": "flat"}, {"shading": "paper"}, {"curves": "paper"}]
)
def test_the_users_word_on_a_pair_overrules_the_score_and_the_thresholds(options):
    colours = ramp(None)
    black, dark, middle = packed(np.vstack([BLACK, colours[:2]]).astype(np.uint8)).tolist()
    hints = {(black, dark): True, (dark, middle): False}
    found = verdicts([ball(colours)], [BLACK, *colours[:2]], colours[:3], hints, **options)
    assert found == [True, False, True]


@pytest.mark.parametrize(
    "options", [{}, {"shading": "paper"}, {"shading": "smooth", "curves": "plain"}]
)
def test_other_methods_keep_the_papers_thresholds(options):
    (bitmap,), notes = interpret([Bitmap(ball(ramp(0)))], Options(**options), {})
    assert bitmap.similar is None and bitmap.source is None and not notes


@pytest.mark.parametrize("text", ["_", ".", "._", "t", "., .."])
def test_the_smallest_pictures_are_decided_too(text):
    (bitmap,), _ = interpret([Bitmap(draw(text))], Options(shading="smooth"), {})
    assert (bitmap.pixels == draw(text)).all()


def test_the_weights_suit_the_features_and_the_script_still_learns():
    data = np.vstack([rows(example(seed)) for seed in range(10_000, 10_036)])
    assert wrong(fitted_layers(), data) < 8
    assert wrong(fit(data, 300), data) < 15
