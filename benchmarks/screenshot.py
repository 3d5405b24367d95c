"""Photographs the editor for the manual, with Chromium: `python -m benchmarks.screenshot`."""

import subprocess
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from PIL import Image

from depixel.apps.pages.editor import Editor
from depixel.apps.pages.page import WEB
from depixel.apps.pages.server import Server
from depixel.options import Options

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "pictures" / "page.png"
VIEW = "#picture=file&shading=smooth&outline=0.7&wipe=46&backdrop=light"
CHROMIUM = (
    *("chromium", "--headless", "--user-data-dir=profile", "--hide-scrollbars"),
    # It will not start as root with its sandbox, so it may reach nothing but our own page.
    *("--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
    *("--screenshot=page.png", "--window-size=1100,720", "--virtual-time-budget=3000"),
)


def main() -> None:
    with TemporaryDirectory() as folder, chdir(folder):
        Path("potion.png").write_bytes((WEB / "sample.png").read_bytes())
        with Server(Editor(Path("potion.png"), Options())) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            subprocess.run([*CHROMIUM, server.address + VIEW], check=True, capture_output=True)
            server.shutdown()
        with Image.open("page.png") as page:
            page.convert("RGB").save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
