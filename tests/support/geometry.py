"""What a flat SVG paints, worked out from its text with no renderer."""

import re
from itertools import groupby

import numpy as np
from lxml import etree

from support.tracing import along

_TAKES = {"M": 2, "L": 2, "Q": 4, "C": 6, "H": 1, "V": 1, "Z": 0}


def quadratics(a, b, c, d, halvings=3):
    """A cubic as quadratics, in arithmetic so exact that its reverse gives the same ones."""
    if not halvings:
        return [(a, (3 * (b + c) - a - d) / 4, d)]
    middle = (a + 3 * (b + c) + d) / 8
    halves = (
        (a, (a + b) / 2, (a + 2 * b + c) / 4, middle),
        (middle, (b + 2 * c + d) / 4, (c + d) / 2, d),
    )
    return [piece for half in halves for piece in quadratics(*half, halvings - 1)]


def rings(data):
    """Path data as lists of (start, control, end), in exact hundredths.

    The control point of a line is its end. A cubic counts as several quadratics.
    """
    found, here = [], 0
    for letter, text in re.findall("([A-Za-z])([^A-Za-z]*)", data):
        numbers = [round(100 * float(word)) for word in re.findall(r"-?(?:\d*\.\d+|\d+)", text)]
        command, base = letter.upper(), here * letter.islower()
        assert len(numbers) == _TAKES[command]
        if command == "H":
            points = [complex(base.real + numbers[0], here.imag)]
        elif command == "V":
            points = [complex(here.real, base.imag + numbers[0])]
        else:
            points = [base + complex(*xy) for xy in zip(numbers[::2], numbers[1::2], strict=True)]
        if command == "M":
            first = points[0]
            found.append([])
        elif command == "C":
            found[-1] += quadratics(here, *points)
        elif command != "Z":
            found[-1].append((here, points[0], points[-1]))
        elif here != first:
            found[-1].append((here, first, first))
        here = points[-1] if points else first
    return found


def _painting(svg):
    """Each path's own RGBA, its rings, and the translucent group that it is in, if any."""
    for path in etree.fromstring(svg.encode()).iter("{*}path"):
        style = {**path.getparent().attrib, **path.attrib}
        alpha = round(255 * float(style.get("fill-opacity", 1)))
        group = next((g for g in path.iterancestors() if g.get("opacity")), None)
        yield (*bytes.fromhex(style["fill"][1:]), alpha), rings(style["d"]), group


def _opacity(group):
    return 1 if group is None else round(255 * float(group.get("opacity"))) / 255


def paths(svg):
    """Each path's RGBA and rings, in the order of painting."""
    return [
        ((*rgb, round(alpha * _opacity(group))), outline)
        for (*rgb, alpha), outline, group in _painting(svg)
    ]


def pieces(outline):
    """The pieces of some rings as one array, in pixels."""
    return np.array([piece for ring in outline for piece in ring]) / 100


def windings(outline, xs, ys):
    """How often the rings go round each point of a grid, clockwise on the screen."""
    line = along(pieces(outline))
    a, b = line[:, :-1].ravel(), line[:, 1:].ravel()
    sense = (b.imag > ys[:, None]).astype(int) - (a.imag > ys[:, None])
    row, chord = np.nonzero(sense)
    a, b = a[chord], b[chord]
    x = a.real + (ys[row] - a.imag) * (b - a).real / (b - a).imag
    steps = np.zeros((len(ys), len(xs) + 1), int)
    np.add.at(steps, (row, np.searchsorted(xs, x)), -sense[row, chord])
    return steps.cumsum(axis=1)[:, :-1]


def spread(length, density=16):
    """Places along a side, off the round numbers that outlines run through."""
    return (np.arange(length * density) + np.pi / 6) / density


def colours_at(svg, xs, ys):
    """The premultiplied RGBA at each point of a grid."""
    picture = np.zeros((len(ys), len(xs), 4))
    for group, members in groupby(_painting(svg), lambda path: path[2]):
        layer = np.zeros_like(picture)
        for (*rgb, alpha), outline, _ in members:
            inside, cover = windings(outline, xs, ys) != 0, alpha / 255
            layer[inside] = (1 - cover) * layer[inside] + cover * np.array([*rgb, 255])
        layer *= _opacity(group)
        picture = layer + picture * (1 - layer[..., 3:] / 255)
    return picture
