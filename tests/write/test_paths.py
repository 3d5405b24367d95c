"""Path data says exactly what the outlines are."""

from itertools import pairwise

import numpy as np
import pytest

from depixel.drawing import Outlines
from depixel.write.paths import number, path_data
from support.geometry import rings


def random_outlines(seed, count, reach):
    """Rings of curves and of slanted, level and upright lines, a few to a shape."""
    rng = np.random.default_rng(seed)
    starts = np.cumsum([0, *rng.integers(3, 80, count)])
    sizes = rng.choice([1, 10, 100], (2, starts[-1], 2))
    steps, bulges = sizes * rng.integers(1, reach, sizes.shape) * rng.choice([-1, 1], sizes.shape)
    kind = rng.integers(4, size=starts[-1])
    points = np.cumsum(steps[:, 0] * (kind != 1) + 1j * steps[:, 1] * (kind != 2))
    controls = points + bulges @ [1, 1j] * (kind == 3)
    return Outlines(
        points,
        np.column_stack([controls, controls]),
        starts,
        np.sort(rng.integers(count, size=count)),
    )


@pytest.mark.parametrize("relative", [False, True])
@pytest.mark.parametrize(("count", "reach"), [(1, 2), (6, 12), (6, 300), (220, 12)])
def test_path_data_reads_back_as_the_outlines(count, reach, relative):
    outlines, expected = random_outlines(count, count, reach), {}
    for shape, (first, last) in zip(outlines.shapes, pairwise(outlines.starts), strict=True):
        points, controls = outlines.points[first:last], outlines.controls[first:last, 0]
        ring = list(zip(np.roll(points, 1), controls, points, strict=True))
        expected.setdefault(shape, []).append(ring)
    written = path_data(outlines, relative)
    assert {shape: rings(data) for shape, data in written.items()} == expected
    assert any(letter in "".join(written.values()) for letter in "qlhv") == relative


@pytest.mark.parametrize(
    ("relative", "data"), [(False, "M0 0H10V.5L-.05 1.2Z"), (True, "M0 0h10v.5l-10.05.7Z")]
)
def test_numbers_and_commands_are_short(relative, data):
    points = np.array([1000, 1000 + 50j, -5 + 120j, 0])
    outlines = Outlines.straight(points, np.array([0, 4]), np.array([7]))
    assert path_data(outlines, relative) == {7: data}


@pytest.mark.parametrize("relative", [False, True])
def test_a_cubic_and_an_open_path_are_written_as_such(relative):
    points = np.array([300, 300 + 250j, 100])
    controls = np.array([[150 - 50j, 250 - 50j], [points[1]] * 2, [points[2]] * 2])
    outlines = Outlines(points, controls, np.array([0, 3]), np.array([0]), np.array([True]))
    data = "M1 0c.5-.5 1.5-.5 2 0v2.5" if relative else "M1 0C1.5-.5 2.5-.5 3 0V2.5"
    assert path_data(outlines, relative) == {0: data}


@pytest.mark.parametrize("relative", [False, True])
def test_a_step_of_no_length_is_left_out_wherever_it_is(relative):
    points = np.array([1000, 1000 + 50j, -5 + 120j, 0])
    plain = path_data(Outlines.straight(points, np.array([0, 4]), np.array([7])), relative)
    for counts in np.ndindex(3, 3, 3, 3):
        repeated = points.repeat(np.add(counts, 1))
        outlines = Outlines.straight(repeated, np.array([0, len(repeated)]), np.array([7]))
        assert rings(path_data(outlines, relative)[7]) == rings(plain[7])


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (-0.001, "0"), (0.5, ".5"), (-0.05, "-.05"), (100, "100"), (9.999, "10")],
)
def test_a_number_has_no_needless_digits(value, text):
    assert number(value) == text
