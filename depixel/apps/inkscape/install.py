"""Put the extension's two files into an Inkscape profile, and take them out again."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from depixel.apps.inkscape import dialog
from depixel.conversion.files import write
from depixel.errors import OutputError, cause

SCRIPT, DIALOG = "depixel_trace.py", "depixel_trace.inx"

_INKSCAPES = (
    ["inkscape"],
    ["/Applications/Inkscape.app/Contents/MacOS/inkscape"],
    [r"C:\Program Files\Inkscape\bin\inkscape.com"],
    ["flatpak", "run", "org.inkscape.Inkscape"],
)


def extensions_folder() -> Path:
    """Where Inkscape looks for the user's extensions. Flatpak and Snap move it, so we ask."""
    if profile := os.environ.get("INKSCAPE_PROFILE_DIR"):
        return Path(profile, "extensions")
    for inkscape in _INKSCAPES:
        with suppress(OSError, subprocess.SubprocessError, IndexError):
            asking = [*inkscape, "--user-data-directory"]
            said = subprocess.run(asking, capture_output=True, check=True, timeout=60).stdout
            if (folder := Path(os.fsdecode(said.strip().splitlines()[-1]))).is_absolute():
                return folder / "extensions"
    if sys.platform == "win32":
        settings = os.environ.get("APPDATA") or Path.home() / "AppData/Roaming"
    elif sys.platform == "darwin":
        settings = Path.home() / "Library/Application Support/org.inkscape.Inkscape/config"
    else:
        settings = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(settings, "inkscape", "extensions")


def install(folder: Path) -> None:
    here = Path(__file__).absolute()
    source = here.parents[3]
    is_installed = source.name in ("site-packages", "dist-packages")
    script = here.with_name("launcher.py").read_text("utf-8")
    # The executable is not resolved: a virtual environment is known by where its link lies.
    for name, value in ("SOURCE", "" if is_installed else str(source)), ("PYTHON", sys.executable):
        script = script.replace(f'\n{name} = ""', f"\n{name} = {value!a}", 1)
    write(folder / SCRIPT, script.encode())
    write(folder / DIALOG, dialog.inx(SCRIPT).encode())


def remove(folder: Path) -> bool:
    """Whether there was anything to remove."""
    found = [folder / name for name in (DIALOG, SCRIPT) if os.path.lexists(folder / name)]
    for path in found:
        try:
            path.unlink()
        except OSError as error:
            raise OutputError(f"cannot remove {path}: {cause(error)}") from error
    return bool(found)
