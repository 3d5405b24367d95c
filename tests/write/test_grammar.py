import numpy as np
import pytest

import depixel
from depixel.write.check import check
from depixel.write.grammar import path_fault, points_fault
from depixel.write.parse import parse_svg
from depixel.write.raster.document import prepared
from depixel.write.raster.encode import encode
from depixel.write.raster.subset import foreign_part
from support.renderers import chromium
from support.sprites import random_picture

VALID = [
    *("", " ", "M1 1", "m1,1 2,2,3 , 3z", "M1 1Zm1 1zz", "M.5.5-1-1+2+2", "M1e1-1E-1h1e+1"),
    *(
        "M0 0H1 2V3,4",
        "M0 0Q1 1 2 2T3 3 4 4C1 1 2 2 3 3S4 4 5 5",
        "M0 0a1 1 0 01.5.5",
        "M0\n0\tL1 1",
    ),
]
INVALID = [
    *("L1 1", "1 1", "M", "M1", "M12", "M1.5", "M1e12", "M1 1 2", "M1 1h", "M1 1hv1", "M1 1hZ"),
    *("M1 1Z1", "M1 1Q1 1 2", "M,1 1", "M1,,1", "M1 1L. 1", "M1 1L- 1 1", "M1 1L1e 1", "M1. 1"),
    *(
        "M1 1Lnan 1",
        "M1 1Linf 1",
        "M1 1x",
        "M0 0A1 1 0 2 0 1 1",
        "M0 0A1 1 0 0 0 1",
        "M1 1ſ1 1 2 2",
    ),
]


def refused_by_chromium(paths):
    """Those for which it reports a fault in the console."""
    browser = chromium()
    browser.show("<svg><path/></svg>", (10, 10))
    browser.send("Log.enable")
    browser.send("Log.clear")
    refused = []
    for data in paths:
        browser.events.clear()
        browser.evaluate(f"document.querySelector('path').setAttribute('d', {data!r})")
        if any(event["method"] == "Log.entryAdded" for event in browser.events):
            refused.append(data)
    browser.send("Log.disable")
    return refused


def test_the_grammar_is_the_one_that_a_browser_has():
    assert [data for data in VALID + INVALID if path_fault(data)] == INVALID
    assert refused_by_chromium(VALID + INVALID) == INVALID


def test_no_damage_that_stops_a_browser_goes_unnoticed():
    rng, damaged = np.random.default_rng(0), []
    for data in VALID[2:] * 20:
        at = rng.integers(len(data))
        damaged.append(data[:at] + rng.choice([*"hZ.-e, 1", ""]) + data[at + rng.integers(2) :])
    refused = refused_by_chromium(damaged)
    assert 50 < len(refused) < len(damaged)
    assert [data for data in refused if not path_fault(data)] == []


def test_a_fault_has_its_place_and_cause():
    assert path_fault("M1 1h2hv3") == (6, "h needs a number")


def test_points_come_in_pairs():
    faults = map(points_fault, ["", "1,1 2-2", "1 1 2", "1 1L2 2", "1px 1px"])
    assert [bool(fault) for fault in faults] == [False, False, True, True, True]


CHOICES = {
    "curves": ["fit", "fit", "paper", "plain", "pixels"],
    "border": ["auto", "clear", "extend", "wrap", "join"],
    "smoothness": [0, 0.5, 1],
    "antialias": ["auto", "undo"],
    "dither": ["auto", "undo"],
    "padding": [0, 0, 2],
    "canvas": [None, None, 50],
    "background": [None, None, "#00000080"],
}
KINDS = [
    {},
    {"layout": "cutout"},
    {"layout": "lines"},
    {"shading": "smooth"},
    {"shading": "smooth", "layout": "cutout"},
    {"shading": "smooth", "cells": (4, 4)},
    {"shading": "paper"},
    {"silhouette": True},
    {"silhouette": True, "offset": 1},
    {"offset": 0.5, "size": "30mm"},
    {"cells": (4, 4)},
    {"symbols": True},
    {"outline": 0.5},
    {"outline": 0.3, "shading": "smooth", "plain": True},
]


def noise(rng, kind):
    """Blotches, or greys so close that all their edges are shaded."""
    if kind % 2:
        greys = rng.integers(100, 160, (12, 12, 1), np.uint8)
        return np.dstack([greys, greys, greys, np.full_like(greys, 255)])
    return np.tile(random_picture(rng.integers(2**32)), (12, 12, 1))[:12, :12]


@pytest.mark.parametrize("seed", range(1, 3))
@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_every_kind_of_result_is_valid_and_goes_to_cairo(tmp_path, kind, seed):
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    options = {name: values[rng.integers(len(values))] for name, values in CHOICES.items()} | kind
    frames = [noise(rng, seed) for _ in range(2 if seed > 1 else 1)]
    (tmp_path / "a.png").write_bytes(encode(frames, "png", [50] * len(frames)))
    stages = tmp_path / "stages" if not kind else None
    depixel.convert(tmp_path / "a.png", tmp_path / "a.svg", grid=1, debug=stages, **options)
    result = (tmp_path / "a.svg").read_bytes()
    assert check(result, max_kb=10**4) == []
    assert bool(foreign_part(prepared(result, (8, 8)))) == ("symbols" in kind)
    paths = [
        path.get("d")
        for file in tmp_path.rglob("*.svg")
        for path in parse_svg(file.read_bytes()).iter("{*}path")
    ]
    assert paths
    assert not any(map(path_fault, paths))
    assert refused_by_chromium(["".join(paths)]) == []
