"""A picture that is open in the editor, with as much of its tracing as can be used again."""

from collections import deque
from collections.abc import MutableMapping
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from depixel.bitmap import Bitmap
from depixel.conversion.arrangement import Arrangement, on_pages, with_tones
from depixel.conversion.companions import with_companions
from depixel.conversion.jobs import Job
from depixel.options import Options
from depixel.read import read
from depixel.read.hints import Hints
from depixel.scene import Scene
from depixel.trace.choices import Choices


class Source:
    """A file, or the bytes of a dropped picture, whose name is then only for show."""

    def __init__(self, content: Path | bytes, name: Path) -> None:
        self.content, self.name = content, name
        self.scenes: MutableMapping[Bitmap, Scene] = WeakKeyDictionary()
        self.choices: MutableMapping[Bitmap, Choices] = WeakKeyDictionary()
        # What was traced is kept for as long as one of these has its bitmap.
        self._recent: deque[Arrangement] = deque(maxlen=6)
        self._key: object = None

    def stamp(self, options: Options) -> str:
        """It changes whenever the picture, its atlas or its palette does."""
        files = self.content, options.atlas, options.colors
        return ";".join(stamp(path) for path in files if isinstance(path, Path))

    def arranged(self, options: Options, hints: Hints) -> Arrangement:
        """Cells and frames that no change has touched have the very bitmaps that they had."""
        later = dict.fromkeys(["outline", "offset", "size", "dpi", "upscale", "width", "trim"])
        key = self.stamp(options), vars(options) | later, options.outline is None, hints.colours
        if key != self._key:
            job = with_companions(Job(self.content, self.name, replace(options, hints="none")))
            self._toned = with_tones(read(job.source, job.options), options, hints, job.atlas)
            self._key = key
            self._recent.clear()
        self._recent.extend(on_pages(self._toned, options, hints))
        return self._recent[-1]


def stamp(path: Path) -> str:
    """Empty for a file that is not there."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
