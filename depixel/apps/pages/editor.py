"""What the editor's page can ask for. The page holds the work in progress, and sends it along.

No request names a path. The only files are those that the command was given.
"""

import base64
import hashlib
import os
from collections.abc import Container, Mapping
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from threading import Lock
from typing import Any

from depixel.apps.pages.command import command_line, typed
from depixel.apps.pages.page import WEB, page
from depixel.apps.pages.places import colour_pairs, pixel_corners
from depixel.apps.pages.shown import as_text, in_one_file, result_data, source_data
from depixel.apps.pages.sources import Source, stamp
from depixel.conversion.arrangement import Arrangement, trace_frames
from depixel.conversion.artwork import Artwork, artworks
from depixel.conversion.encode import encode
from depixel.conversion.files import write
from depixel.conversion.hinting import blends
from depixel.errors import InputError, OptionError, OutputError
from depixel.options import Options
from depixel.read.anchors import anchored
from depixel.read.hints import SUFFIX, Hints, hints_beside, hints_json, hints_text, parse_hints
from depixel.read.json_files import load_json, whole

SETTINGS = (
    *("shading", "outline", "remove_background", "trim", "cells", "smoothness", "similarity"),
    *("upscale", "width", "size", "dpi"),
)
"""The options that the page may change."""

FORMATS = "svg", "png", "pdf"
LARGEST_PICTURE = 32_000_000
MOST_DROPPED = 8
"""How many dropped pictures are held, for as many tabs."""

Message = Mapping[str, Any]


class Editor:
    """Raises InputError if the file or its hints cannot be read at the start.

    The `flagged` options were stated outright, and override those that the page has saved.
    """

    def __init__(self, path: Path | None, options: Options, flagged: Container[str] = ()) -> None:
        self.options, self._flagged = in_one_file(options), flagged
        self.is_unsaved = False
        """As a page last told."""
        self.saving, self._tracing = Lock(), Lock()
        self._dropped: dict[str, Source] = {}
        self._file = path and Source(path, path)
        if self._file:
            self.hints_path = self._hints_path(self._file)
            try:
                self._file.arranged(self.options, Hints())
            except InputError as error:
                raise InputError(f"{path}: {error}") from error
            if problem := self._stored(self._file).get("error"):
                raise InputError(problem)

    def page(self) -> str:
        defaults, given = _settings(Options()), _settings(self.options)
        data = {
            "picture": self._file and "file",
            "curves": self.options.curves,
            "defaults": defaults,
            "given": {
                n: its for n, its in given.items() if n in self._flagged or its != defaults[n]
            },
            "sample": as_text((WEB / "sample.png").read_bytes()),
            "largest": LARGEST_PICTURE,
        }
        return page("editor", data, fetches=True)

    def open(self, work: Message) -> dict[str, object]:
        """Hold a dropped picture, if it can be read."""
        try:
            content = base64.b64decode(work["bytes"])
            source = Source(content, Path(PureWindowsPath(work["name"]).name or "picture"))
        except (KeyError, TypeError, ValueError):
            raise InputError("a picture is a name, and bytes in base64") from None
        key = hashlib.sha256(ascii(source.name).encode() + content).hexdigest()[:12]
        with self._tracing:
            source.arranged(self.options, Hints())
            self._dropped.pop(key, None)
            self._dropped = dict([*self._dropped.items(), (key, source)][-MOST_DROPPED:])
        return {"picture": key}

    def files(self, work: Message) -> dict[str, object]:
        """A picture's names, and what is on disk now. A stamp changes whenever its file does."""
        source, self.is_unsaved = self._source(work), bool(work.get("unsaved"))
        return {
            "name": source.name.name,
            "hintsName": self._hints_path(source).name,
            "source": source.stamp(self.options),
            "file": self._stored(source) if source is self._file else None,
        }

    def draw(self, work: Message) -> dict[str, object]:
        source, hints = self._source(work), parse_hints(work.get("hints"))
        arrangement, artwork = self._drawn(work)
        hints = replace(hints, colours=blends(hints, artwork.picture))
        options, names = artwork.options, {f: f"{source.name.stem}_output.{f}" for f in FORMATS}
        if source is not self._file:
            # Whatever hints lie beside the dropped picture's own file, the page has not seen them.
            options = replace(options, hints=self._hints_path(source) if hints else "none")
        return result_data(arrangement, artwork) | {
            "source": source_data(artwork.picture, options),
            "svg": artwork.svg,
            "hints": hints_json(anchored(hints, artwork.picture.frames)),
            "files": {
                kind: {"name": name, "command": command_line(source.name, name, options)}
                for kind, name in names.items()
            },
        }

    def download(self, work: Message) -> dict[str, object]:
        if work.get("format") not in FORMATS:
            raise OptionError(f"format must be one of {', '.join(FORMATS)}")
        data, notes = encode(self._drawn(work)[1], work["format"])
        return {"bytes": as_text(data), "notes": notes}

    def places(self, work: Message) -> dict[str, object]:
        """What the page's tool can change in its frame."""
        with self._tracing:
            source, options, arrangement = self._arranged(work)
            frames, tool = arrangement.picture.frames, work.get("tool")
            frame = min(whole(work.get("frame"), "frame"), len(frames) - 1)
            if tool in ("diagonals", "corners"):
                return {tool: [*pixel_corners(arrangement, frame, tool, options, source.choices)]}
            (scene,) = trace_frames(arrangement, options, [frame], source.scenes)
            return {"colours": colour_pairs(scene, frames[frame])}

    def save(self, work: Message) -> dict[str, object]:
        """Write the hints, unless the file has changed since the page saw its `stamp`."""
        if (source := self._source(work)) is not self._file:
            raise OutputError("a dropped picture has no folder to save in")
        text = hints_text(parse_hints(work.get("hints")))
        with self.saving:
            if work.get("stamp") != self._stored(source)["stamp"]:
                raise OutputError(f"{self.hints_path} has been changed by another program")
            try:
                write(self.hints_path, text.encode())
            except OutputError as error:
                # Its advice is about the flags of a conversion.
                raise OutputError(str(error).rpartition("; ")[0] or str(error)) from error
            return self.files({"picture": "file"})

    def _source(self, work: Message) -> Source:
        key = str(work.get("picture"))
        if not (source := self._file if key == "file" else self._dropped.get(key)):
            raise InputError("the editor no longer holds this picture; open it again")
        return source

    def _arranged(self, work: Message) -> tuple[Source, Options, Arrangement]:
        source, hints = self._source(work), parse_hints(work.get("hints"))
        if hints.page.keys() - SETTINGS:
            raise OptionError(f"page may have only {', '.join(SETTINGS)}")
        chosen: dict[str, Any] = {n: None if its == "" else its for n, its in hints.page.items()}
        options = replace(self.options, **chosen)
        return source, options, source.arranged(options, hints)

    def _drawn(self, work: Message) -> tuple[Arrangement, Artwork]:
        with self._tracing:
            source, options, arrangement = self._arranged(work)
            scenes = trace_frames(arrangement, options, known=source.scenes)
            return arrangement, artworks(scenes, arrangement.picture, options)[0]

    def _hints_path(self, source: Source) -> Path:
        """Never the older name, which another picture may share."""
        named = self.options.hints if source is self._file else None
        return named if isinstance(named, Path) else Path(f"{source.name}{SUFFIX}")

    def _stored(self, source: Source) -> dict[str, object]:
        """The hints that the command would read now. It `needed` a file that it names."""
        is_named = isinstance(self.options.hints, Path)
        path = self.hints_path if is_named else hints_beside(source.name)
        if not os.path.lexists(path):
            return {"stamp": "", "needed": is_named}
        try:
            return {"stamp": stamp(path), "hints": hints_json(parse_hints(load_json(path)))}
        except InputError as error:
            return {"stamp": stamp(path), "error": f"{path}: {error}"}


def _settings(options: Options) -> dict[str, object]:
    values = {name: getattr(options, name) for name in SETTINGS}
    return {n: its if isinstance(its, bool) else typed(n, its) for n, its in values.items()}
