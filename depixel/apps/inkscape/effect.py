"""Replace the selected images of an Inkscape document with their drawings."""

import base64
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import url2pathname

from depixel.apps.inkscape.placing import XLINK_HREF, Traced, place, serialized
from depixel.conversion.arrangement import on_pages, trace_frames, with_tones
from depixel.conversion.companions import with_companions
from depixel.conversion.jobs import Job
from depixel.draw import draw
from depixel.errors import DepixelError, InputError
from depixel.options import Options
from depixel.read import read
from depixel.scene.cropping import crop
from depixel.write.parse import SVG, Element, parse_svg, quote
from depixel.write.svg import write_svg

_ABSOLUTE_PATH = "{http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd}absref"


def apply(
    document: bytes, selected: Sequence[str], options: Options, folders: Sequence[Path]
) -> tuple[bytes, list[str]]:
    """The changed document, or nothing if no image was traced, and a line for each failure.

    Relative links are tried from each of `folders`.
    """
    root = parse_svg(document)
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
    if link.lower().startswith("file:"):
        _, host, link, *_ = urlsplit(link)
        # On Windows, a file on another computer is a path like any other.
        if sys.platform == "win32" and host.lower() not in ("", "localhost"):
            link = f"//{host}{link}"
    names.insert(0, url2pathname(link))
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
    (whole,) = on_pages(with_tones(picture, options, job.hints), options, job.hints)
    (scene,) = trace_frames(whole, options, [0])
    # Without its own viewBox, nothing would hide the rest of an art pixel that the file cuts.
    if any(edge % 1 for edge in picture.page.view):
        scene = crop(scene)
    root = parse_svg(write_svg(draw([scene], options)))
    return Traced(root, picture.page, whole.notes + whole.warnings)
