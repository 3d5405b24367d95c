"""What the editor's page can ask for. The page holds the work in progress, and sends it along."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock
from typing import Any

from depixel.apps.pages.command import command_line
from depixel.apps.pages.page import page
from depixel.apps.pages.places import colour_pairs, pixel_corners
from depixel.apps.pages.source import remarks, source_data
from depixel.conversion.companions import hints_file, with_companions
from depixel.conversion.drawings import Drawing, drawings
from depixel.conversion.files import write
from depixel.conversion.jobs import Job
from depixel.errors import InputError, OptionError, OutputError
from depixel.options import Options
from depixel.read import Picture, read
from depixel.read.atlas import Atlas
from depixel.read.hints import Hints, hints_beside, hints_json, hints_text, parse_hints
from depixel.read.json_files import load_json, whole
from depixel.scene import Scene

SETTINGS = ("smoothness", "similarity", "shading")
"""The options that the page may change."""

Message = Mapping[str, Any]


@dataclass(frozen=True)
class _Source:
    """The source as it was when its files had this stamp."""

    stamp: str
    picture: Picture
    atlas: Atlas | None


@dataclass(frozen=True)
class _Traced:
    source: _Source
    options: Options
    hints: Hints
    drawing: Drawing
    scenes: list[Scene]


class Editor:
    """One source and its hints file. Raises InputError if either cannot be read at the start."""

    def __init__(self, path: Path, options: Options) -> None:
        self.path, self.options = path, replace(options, split=False, symbols=False)
        self.hints_path = hints_file(Job(path, path, options)) or hints_beside(path)
        self.saving = Lock()
        """Held while the hints file is being written."""
        self._tracing = Lock()
        self._source = self._read()
        self._last: _Traced | None = None
        self._stored()

    def page(self) -> str:
        data = {
            "name": self.path.name,
            "path": str(self.path),
            "hintsName": self.hints_path.name,
            "fitted": self.options.curves == "fit",
            "settings": {name: getattr(self.options, name) for name in SETTINGS},
        }
        return page("editor", data | self.files({}), fetches=True)

    def files(self, _: Message) -> dict[str, object]:
        """What is on disk now. A stamp changes whenever its file does."""
        file: dict[str, object] = {"stamp": _stamp(self.hints_path)}
        try:
            file["hints"] = hints_json(self._stored())
        except InputError as error:
            file["error"] = str(error)
        # A command that names a hints file fails without it.
        file["missing"] = isinstance(self.options.hints, Path) and not file["stamp"]
        return {"source": self._source_stamp(), "file": file}

    def draw(self, work: Message) -> dict[str, object]:
        traced, output = self._traced(work), f"{self.path.stem}.svg"
        return {
            "source": source_data(traced.source.picture, traced.drawing, traced.options),
            "svg": traced.drawing.svg(traced.scenes, traced.options),
            "output": output,
            "command": command_line(self.path, output, traced.options),
            "notes": remarks(traced.source.picture, traced.drawing),
        }

    def places(self, work: Message) -> dict[str, object]:
        """What the page's tool can change in its frame. It is asked after `draw`, which it would
        only hold up."""
        traced = self._traced(work)
        frame = min(whole(work.get("frame"), "frame"), len(traced.scenes) - 1)
        if work.get("tool") == "colours":
            pixels = traced.source.picture.frames[frame]
            return {"colours": colour_pairs(traced.scenes[frame], pixels)}
        return {**pixel_corners(traced.drawing, frame, traced.options)}

    def save(self, work: Message) -> dict[str, object]:
        """Write the hints, unless the file has changed since the page saw its `stamp`."""
        text = hints_text(parse_hints(work.get("hints")))
        with self.saving:
            if work.get("stamp") != _stamp(self.hints_path):
                raise OutputError(f"{self.hints_path} has been changed by another program")
            try:
                write(self.hints_path, text.encode())
            except OutputError as error:
                # Its advice is about the flags of a conversion.
                raise OutputError(str(error).rpartition("; ")[0] or str(error)) from error
            return self.files({})

    def has_unsaved_hints(self) -> bool:
        """As far as the last drawing tells."""
        try:
            return self._last is not None and self._last.hints != self._stored()
        except InputError:
            return True

    def _traced(self, work: Message) -> _Traced:
        hints, settings = parse_hints(work.get("hints")), work.get("settings")
        if not isinstance(settings, dict) or settings.keys() - SETTINGS:
            raise OptionError(f"settings must be an object with any of {', '.join(SETTINGS)}")
        options = replace(self.options, **settings)
        with self._tracing:
            if self._source.stamp != self._source_stamp():
                self._source = self._read()
            last, source = self._last, self._source
            if last and last.source is source and (last.options, last.hints) == (options, hints):
                return last
            (drawing,) = drawings(source.picture, options, hints, source.atlas)
            self._last = _Traced(source, options, hints, drawing, drawing.scenes(options))
            return self._last

    def _read(self) -> _Source:
        stamp = self._source_stamp()  # first, so that a change during the reading is noticed
        job = with_companions(Job(self.path, self.path, replace(self.options, hints="none")))
        try:
            return _Source(stamp, read(job.source, self.options), job.atlas)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from error

    def _stored(self) -> Hints:
        if not os.path.lexists(self.hints_path):
            return Hints()
        try:
            return parse_hints(load_json(self.hints_path))
        except InputError as error:
            raise InputError(f"{self.hints_path}: {error}") from None

    def _source_stamp(self) -> str:
        return _stamp(self.path) + (_stamp(self.options.atlas) if self.options.atlas else "")


def _stamp(path: Path) -> str:
    """Empty for a file that is not there."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns};"
