"""How long the editor takes over a click on a 64×64 sprite: `python -m benchmarks.redraw [FILE]`.

Without a file, the sprite is four of input/'s, side by side. Times are CPU time in the server.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from PIL import Image

from depixel.apps.pages.editor import Editor
from depixel.options import Options

INPUT = Path(__file__).resolve().parents[1] / "input"
CLICKS = 15


def four_sprites(path: Path) -> Path:
    sheet = Image.new("RGBA", (64, 64))
    for number, name in enumerate(["fox", "frog", "robot", "rocket"]):
        sprite = Image.open(INPUT / f"{name}_input.png").convert("RGBA").crop((0, 0, 32, 32))
        sheet.paste(sprite, (number % 2 * 32, number // 2 * 32))
    sheet.save(path)
    return path


def milliseconds(editor: Editor, shading: str) -> float:
    hints = {"version": 2, "page": {"shading": shading}}
    work = {"picture": "file", "hints": hints, "tool": "diagonals", "frame": 0}
    editor.draw(work)
    times = []
    for place in editor.places(work)["diagonals"][:CLICKS]:
        flipped = place | {"join": "rising" if place["join"] == "falling" else "falling"}
        start = time.process_time()
        json.dumps(editor.draw(work | {"hints": hints | {"diagonals": [flipped]}}))
        times.append(time.process_time() - start)
    return 1000 * median(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source = Path(sys.argv[1]) if sys.argv[1:] else four_sprites(Path(folder, "four.png"))
        for cells in None, "32x32":
            editor = Editor(source, Options(cells=cells))
            for shading in "flat", "smooth", "paper":
                print(f"{shading}, cells {cells}: {milliseconds(editor, shading):.0f} ms")
