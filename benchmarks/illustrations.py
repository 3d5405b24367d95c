"""Draws the manual's pictures from input/: `python -m benchmarks.illustrations`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageFont

import depixel
from benchmarks.quality.tools import SCALE, tools
from depixel.bitmap import Bitmap
from depixel.options import Options
from depixel.read import read
from depixel.stages import stage_svgs

ROOT = Path(__file__).resolve().parents[1]
PAPER, INK = "#f4f1ea", "#333333"
LABEL_WIDTH, GAP = 120, 12

Draw = Callable[[Image.Image], Image.Image]


def blocky(sprite: Image.Image) -> Image.Image:
    return sprite.resize((sprite.width * SCALE, sprite.height * SCALE), Image.Resampling.NEAREST)


def traced(sprite: Image.Image, **options: Any) -> Image.Image:
    return depixel.rasterize(depixel.to_svg(depixel.vectorize(sprite, **options)))


def shaded(sprite: Image.Image, outline: float | None = None) -> Image.Image:
    scene = depixel.vectorize(sprite)
    return depixel.rasterize(depixel.to_svg(scene, shading="smooth", outline=outline))


def stage(name: str, sprite: Image.Image) -> Image.Image:
    options = Options()
    svgs = stage_svgs(Bitmap(read(sprite, options).frames[0]), options)
    return depixel.rasterize(svgs[name], (sprite.width * 40, sprite.height * 40))


def sample(name: str) -> Image.Image:
    with Image.open(ROOT / "input" / f"{name}_input.png") as sprite:
        return sprite.convert("RGBA")


def on_paper(picture: Image.Image) -> Image.Image:
    return Image.alpha_composite(Image.new("RGBA", picture.size, PAPER), picture.convert("RGBA"))


def table(file: str, rows: Mapping[str, Sequence[Image.Image]], height: int) -> None:
    """Save labelled rows of pictures, each scaled to one height."""
    widths = [round(each.width * height / each.height) for each in next(iter(rows.values()))]
    size = LABEL_WIDTH + sum(widths) + GAP * len(widths), (height + GAP) * len(rows) + GAP
    sheet = Image.new("RGB", size, PAPER)
    for row, (label, pictures) in enumerate(rows.items()):
        left, top = LABEL_WIDTH, GAP + row * (height + GAP)
        font = ImageFont.load_default(17)
        ImageDraw.Draw(sheet).text((GAP, top + height / 2), label, INK, font, "lm")
        for picture, width in zip(pictures, widths, strict=True):
            sheet.paste(picture.resize((width, height), Image.Resampling.LANCZOS), (left, top))
            left += width + GAP
    sheet.save(ROOT / "docs" / "pictures" / file, optimize=True)


def compare(file: str, names: str, ways: Mapping[str, Draw], height: int = 200) -> None:
    # Not every peer keeps transparency.
    sprites = [on_paper(sample(n)) if "vtracer" in ways else sample(n) for n in names.split()]
    rows = {label: [on_paper(draw(sprite)) for sprite in sprites] for label, draw in ways.items()}
    table(file, rows, height)


def main() -> None:
    peers = {tool.name: tool.enlarge for tool in tools()}
    compare(
        "before-after.png",
        "fox frog apple planet",
        {
            "source": blocky,
            "smooth\nshading": shaded,
            "and\noutline 0.5": partial(shaded, outline=0.5),
        },
        height=220,
    )
    compare(
        "peers.png",
        "whale television sword hello",
        {
            "source": blocky,
            "vtracer": peers["vtracer"],
            "xBRZ": peers["xbrzscale"],
            "depixel": traced,
        },
        height=170,
    )
    methods = {name: partial(traced, curves=name) for name in ("plain", "paper", "fit")}
    compare("curves.png", "chick television hello jellyfish", {"source": blocky, **methods})
    levels = {f"smoothness\n{level}": partial(traced, smoothness=level) for level in (0, 0.5, 1)}
    compare("smoothness.png", "robot frog fox hello", levels)
    face = on_paper(sample("fox")).crop((0, 0, 14, 16))
    steps = ("1_graph", "2_resolved", "3_cells", "4_splines", "5_curves")
    table("stages.png", {"steps\n1 to 5": [stage(name, face) for name in steps]}, 320)


if __name__ == "__main__":
    main()
