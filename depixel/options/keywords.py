"""The options that each function of the Python interface takes, as type checkers see them."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from depixel.options import Border, CurveMethod, Edges, Layout, Shading, Undoing

Colour = str | tuple[int, int, int] | tuple[int, int, int, int]


class TraceKeywords(TypedDict, total=False):
    key: Colour | Sequence[Colour] | None
    remove_background: bool
    grid: str | float | tuple[float, float]
    colors: int | str | os.PathLike[str] | Sequence[Colour] | None
    border: Literal["auto"] | Border
    padding: int
    cells: str | tuple[int, int] | None
    spacing: int
    margin: int
    atlas: str | os.PathLike[str] | None
    antialias: Undoing
    dither: Undoing
    hints: str | os.PathLike[str] | Mapping[str, Any] | None
    curves: CurveMethod
    smoothness: float
    similarity: float
    seed: int
    no_limits: bool


class DrawKeywords(TypedDict, total=False):
    upscale: int | None
    shading: Shading
    layout: Layout
    outline: str | float | None
    silhouette: bool
    offset: str | float | None
    width: int | None
    dpi: float | None
    canvas: int | None
    size: str | None
    trim: bool
    background: Colour | None
    plain: bool


class ConvertKeywords(TraceKeywords, DrawKeywords, total=False):
    split: bool
    edges: Edges
    symbols: bool
    format: str | Sequence[str] | None
    name: str
    debug: str | os.PathLike[str] | None
    skip_existing: bool
