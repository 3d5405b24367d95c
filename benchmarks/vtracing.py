"""vtracer, the peer that both benchmarks run."""

from importlib import metadata, util
from typing import Any

ENLARGEMENT = 4
KEEP_PIXELS: dict[str, Any] = {
    "mode": "spline",
    "filter_speckle": 0,
    "color_precision": 8,
    "layer_difference": 1,
    "corner_threshold": 180,
    "length_threshold": 4,
}
"""On enlarged input these keep single pixels and every colour, but also most of the staircase."""

SETTING = f"input enlarged {ENLARGEMENT}× by nearest neighbour, " + ", ".join(
    f"{name} {value}" for name, value in KEEP_PIXELS.items()
)


def version() -> str | None:
    """None if it is not installed."""
    return metadata.version("vtracer") if util.find_spec("vtracer") else None


def vtrace(png: bytes, settings: dict[str, Any]) -> str:
    import vtracer  # type: ignore[import-untyped]

    return str(vtracer.convert_raw_image_to_svg(png, "png", **settings))
