"""Replace the selected images of an Inkscape document with their drawings."""

import base64
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import url2pathname

from depixel.apps.inkscape.placing import XLINK_HREF, Traced, place, serialized
from depixel.conversion.companions import with_companions
from depixel.conversion.drawings import drawings
from depixel.conversion.jobs import Job
from depixel.draw import draw
from depixel.errors import DepixelError, InputError
from depixel.options import Options
from depixel.read import read
from depixel.scene.cropping import crop
from depixel.write.parse import SVG, Element, parse, quote
from depixel.write.svg import write_svg

_ABSOLUTE_PATH = "{http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd}absref"


def apply(
    document: bytes, selected: Sequence[str], options: Options, folders: Sequence[Path]
) -> tuple[bytes, list[str]]:
    """The changed document, or nothing if no image was traced, and a line for each failure.

    Relative links are tried from each of `folders`.
    """
    root = parse(document).root
    images = list(dict.fromkeys(_images(root, set(selected))))
    if not images:
        raise InputError("select a pixel-art image first, or a group that holds one")
    failures = []
    for image in images:
        try:
            place(_traced(_source(image, folders), options), image)
        except DepixelError as error:
            failures.append(f"{image.get('id', 'image')}: {error}")
    return serialized(root) if len(failures) < len(images) else b"", failures


def _images(root: Element, selected: set[str]) -> Iterator[Element]:
    for element in root.iter("{*}*"):
        if element.get("id") in selected:
            yield from element.iter(f"{{{SVG}}}image")


def _source(image: Element, folders: Sequence[Path]) -> bytes | Path:
    link = (image.get("href") or image.get(XLINK_HREF) or "").strip()
    if link[:5].lower() == "data:":
        kind, _, text = link.partition(",")
        data = unquote_to_bytes(text)
        try:
            return base64.b64decode(data + b"==") if kind.lower().endswith(";base64") else data
        except ValueError:
            raise InputError("the embedded picture is damaged; import it again") from None
    # A link should be a URL, but is often a plain path.
    names = [link, image.get(_ABSOLUTE_PATH, "")]
    with_scheme = link.lower().startswith("file:")
    names.insert(0, url2pathname(urlsplit(link).path if with_scheme else link))
    for path in (folder / name for name in names for folder in folders):
        if os.path.isfile(path):
            return path
    raise InputError(
        f"the linked picture {quote(Path(names[0]).name)} is no file on this computer; embed it"
    )


def _traced(source: bytes | Path, options: Options) -> Traced:
    """Of an animation, the first frame: the one that Inkscape shows."""
    job = with_companions(Job(source, Path(), options))
    picture = read(job.source, options)
    (drawing,) = drawings(picture, options, job.hints)
    (scene,) = replace(drawing, frames=range(1)).scenes(options)
    remarks = (*picture.notes, *drawing.notes, *picture.warnings, *drawing.warnings)
    # Without its own viewBox, nothing would hide the rest of an art pixel that the file cuts.
    if any(edge % 1 for edge in picture.page.view):
        scene = crop(scene)
    return Traced(parse(write_svg(draw([scene], options))).root, picture.page, remarks)
