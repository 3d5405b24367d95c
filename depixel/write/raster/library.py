"""Finds the Cairo library, also in the folders where the system's loader does not look."""

import ctypes
import ctypes.util
import functools
import importlib
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

INSTALL = (
    "install it with `apt install libcairo2` or `dnf install cairo` (Linux), `brew install cairo`"
    " (macOS) or `conda install -c conda-forge cairo` (Windows)"
)

_ON_WINDOWS = (
    *("GTK3-Runtime Win64/bin", "Inkscape/bin", "GIMP 3/bin", "GIMP 2/bin"),
    *("msys64/ucrt64/bin", "msys64/mingw64/bin", "msys64/clangarm64/bin"),
)
"""Folders of programs that bring Cairo along, under Program Files or the system drive."""

_IMPORTING = threading.Lock()


@functools.cache
def has_cairo() -> bool:
    """Whether cairocffi can be imported. Ask before importing it, or CairoSVG."""
    with _IMPORTING:
        return _imports() or any(_imports_from(path) for path in places() if path.is_file())


def places() -> Iterator[Path]:
    """Where package managers and other programs keep the library on this system."""
    environments = [Path(prefix) for prefix in (sys.prefix, sys.base_prefix)]
    if sys.platform == "win32":
        roots = os.getenv("PROGRAMFILES", "C:/Program Files"), os.getenv("SYSTEMDRIVE", "C:") + "/"
        folders = [prefix / "Library/bin" for prefix in environments]
        folders += (Path(root, folder) for root in roots for folder in _ON_WINDOWS)
        names = ["libcairo-2.dll", "cairo-2.dll", "cairo.dll"]
    else:
        # Homebrew on Apple silicon and on Intel, and MacPorts.
        prefixes = os.getenv("HOMEBREW_PREFIX"), "/opt/homebrew", "/usr/local", "/opt/local"
        folders = [Path(prefix, "lib") for prefix in (*environments, *prefixes) if prefix]
        names = ["libcairo.2.dylib" if sys.platform == "darwin" else "libcairo.so.2"]
    return (folder / name for folder in folders for name in names)


def _imports() -> bool:
    try:
        importlib.import_module("cairocffi")
    except (OSError, ImportError):
        return False
    return True


def _imports_from(path: Path) -> bool:
    """cairocffi takes no path, but asks `find_library` for one while it is imported."""
    try:
        # On Windows this also loads the DLLs beside it, which cffi would not find.
        ctypes.CDLL(str(path))
    except OSError:
        return False
    original = ctypes.util.find_library
    ctypes.util.find_library = lambda name: str(path) if "cairo" in name else original(name)
    try:
        return _imports()
    finally:
        ctypes.util.find_library = original
