"""A picture's cells on their page: what is traced, and then drawn as one."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from depixel.arrays import Pixels, packed, unpacked
from depixel.bitmap import Bitmap
from depixel.conversion.hinting import blends, hinted
from depixel.options import Options
from depixel.read import Picture
from depixel.read.atlas import Atlas
from depixel.read.hints import Hints
from depixel.read.sheet import Cell, cut, cut_atlas, outside
from depixel.scene import Page, Scene, compose
from depixel.scene.cropping import crop
from depixel.tones import interpret
from depixel.tones.canvas import Squeezed
from depixel.trace import trace_all

_REACH = 8
"""The side of the sparse-pixel window. A wider margin than this changes no curve."""


@dataclass(frozen=True, eq=False)
class Arrangement:
    """A lone sprite is one cell."""

    picture: Picture
    cells: tuple[Cell, ...]
    page: Page
    colours: Pixels | None
    """The picture's colours before any tone was undone, if gradients or hard edges keep to them."""
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    """All that was decided about the picture so far, and all that is doubtful."""
    label: str = ""
    """What tells its files from those of a split picture's other cells."""
    window: Page | None = None
    """The part of the page that the cells show in, if the file's edge cuts their pixels."""
    unpadded: Mapping[Bitmap, Bitmap] = field(default_factory=dict)
    """What each bitmap was before it was given a margin."""


def with_tones(
    picture: Picture, options: Options, hints: Hints, atlas: Atlas | None = None
) -> Arrangement:
    """The picture in cells, with their tones decided all at once so that they agree.

    Of the hints, only those on colours count here.
    """
    notes: list[str] = []
    if atlas:
        cells = cut_atlas(picture.frames, picture.page, atlas, options)
    else:
        cells, notes = cut(picture.frames, options)

    def key(bitmap: Bitmap) -> object:
        return bitmap.pixels.shape, bitmap.pixels.tobytes(), bitmap.border

    # Sheets and animations repeat themselves: empty cells, tiles, held poses.
    distinct = {key(bitmap): bitmap for cell in cells for bitmap in cell.frames}
    small = list(map(Squeezed, distinct.values()))
    bitmaps, decisions = interpret([s.bitmap for s in small], options, blends(hints, picture))
    decided = dict(zip(distinct, map(Squeezed.restored, small, bitmaps), strict=True))
    return Arrangement(
        picture,
        tuple(replace(c, frames=tuple(decided[key(b)] for b in c.frames)) for c in cells),
        picture.page,
        _colours(picture) if options.shading == "smooth" or options.edges == "hard" else None,
        notes=(*picture.notes, *notes, *decisions),
        warnings=(*picture.warnings, *doubts(picture, options)),
    )


def _colours(picture: Picture) -> Pixels:
    return unpacked(np.unique(np.hstack([np.unique(packed(frame)) for frame in picture.frames])))


def doubts(picture: Picture, options: Options) -> list[str]:
    """Why the result may show nothing of the art."""
    if not any(frame.any() for frame in picture.frames):
        return ["the result is empty, as every pixel is transparent"]
    if options.silhouette and all(frame[..., 3].all() for frame in picture.frames):
        remedy = "--key COLOR" if options.remove_background else "--remove-background"
        return [f"no pixel is transparent, so the silhouette is a rectangle; try {remedy}"]
    return []


def on_pages(whole: Arrangement, options: Options, hints: Hints) -> list[Arrangement]:
    """With hints and padding: the whole on one page, or with `split` each cell on its own."""
    if hints:
        cells, stale = hinted(whole.cells, hints, whole.picture, options)
        whole = replace(whole, cells=tuple(cells), warnings=(*whole.warnings, *stale))
    if options.split:
        return [_padded(_alone(cell, whole), options.padding) for cell in whole.cells]
    # An atlas may give one frame several names.
    distinct = {(c.box, c.frames[0].pixels.tobytes()): c for c in whole.cells}.values()
    rest = outside(whole.cells, whole.picture.frames)
    return [_padded(replace(whole, cells=(*distinct, *rest)), options.padding)]


def trace_frames(
    arrangement: Arrangement,
    options: Options,
    frames: Sequence[int] | None = None,
    known: MutableMapping[Bitmap, Scene] | None = None,
    tick: Callable[[float], None] = lambda share: None,
) -> list[Scene]:
    """A Scene for each of these frames, or of all. `tick` is told each further share that is done.

    `known` has the Scenes of earlier calls with these options, and gains those traced now.
    """
    known = {} if known is None else known
    cells, unpadded = arrangement.cells, arrangement.unpadded
    frames = frames or range(len(arrangement.picture.frames))
    for squares in False, True:
        used = dict.fromkeys(c.frames[n] for c in cells if c.squares == squares for n in frames)
        new = [bitmap for bitmap in used if unpadded.get(bitmap, bitmap) not in known]
        chosen = replace(options, curves="pixels") if squares else options
        for bitmap, scene in zip(new, trace_all(new, chosen), strict=True):
            known[unpadded.get(bitmap, bitmap)] = scene
            tick(0.0 if squares else 1 / len(new))
    scenes = []
    for frame in frames:
        traced = [known[unpadded.get(c.frames[frame], c.frames[frame])] for c in cells]
        scene = compose(traced, [c.origin for c in cells], arrangement.window or arrangement.page)
        scene = crop(scene) if arrangement.window else scene
        scenes.append(replace(scene, page=arrangement.page, palette=arrangement.colours))
    return scenes


def _alone(cell: Cell, whole: Arrangement) -> Arrangement:
    """A cell on a page of its own, as it was before it was packed."""
    if cell.canvas is None:
        return replace(whole, cells=(cell,), label=cell.label)
    x, y, width, height = cell.canvas
    across, down = whole.page.pitch
    page = Page((0, 0, width, height), (round(width * across), round(height * down)))
    return replace(whole, cells=(replace(cell, origin=(x, y)),), page=page, label=cell.label)


def _padded(bare: Arrangement, padding: int) -> Arrangement:
    if not padding:
        return bare
    (x, y, width, height), size, cells = bare.page.view, bare.page.size, bare.cells
    is_cut = any(edge % 1 for edge in bare.page.view)
    # A lone sprite's curves may use the margin; a sheet's cells keep to themselves.
    lone = len(cells) == 1 and cells[0].frames[0].border == "clear"
    room = min(padding, _REACH) if lone and not is_cut else 0
    roomy = {bitmap: bitmap.padded(room, "constant") for bitmap in cells[0].frames if room}
    if room:
        cells = (replace(cells[0], frames=tuple(roomy[bitmap] for bitmap in cells[0].frames)),)
    shift = padding - room
    across, down = (round(2 * padding * pitch) for pitch in bare.page.pitch)
    view = x, y, width + 2 * padding, height + 2 * padding
    return replace(
        bare,
        cells=tuple(replace(c, origin=(c.origin[0] + shift, c.origin[1] + shift)) for c in cells),
        page=Page(view, (size[0] + across, size[1] + down)),
        window=Page((x + padding, y + padding, width, height), size) if is_cut else None,
        unpadded={padded: bitmap for bitmap, padded in roomy.items()},
    )
