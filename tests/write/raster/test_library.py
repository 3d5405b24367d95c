"""Machines on which the system's loader does not find Cairo."""

import sys
from pathlib import Path

import pytest
from PIL import Image

from depixel.write.raster import draw, library
from support.commands import in_process, save
from support.renderers import difference

HIDE_CAIRO = """
import cffi, ctypes.util, pathlib
from depixel.write.raster import library
dlopen = cffi.FFI.dlopen
def only_by_its_path(ffi, name, *rest):
    if "/" not in name:
        raise OSError("no such library")
    return dlopen(ffi, name, *rest)
cffi.FFI.dlopen = only_by_its_path
ctypes.util.find_library = lambda name: None
library.places = lambda: map(pathlib.Path, %r)
"""


def test_without_cairo_resvg_draws_the_same_picture_and_says_so(run, monkeypatch):
    save("a.png")
    assert run("a.png", "-o", "cairo.png", "-o", "a.svg")[0] == 0
    monkeypatch.setattr(draw, "has_cairo", lambda: False)
    for words in ["a.png", "-o", "b.png"], ["render", "a.svg", "-o", "b.png"]:
        status, said = run(*words)
        assert (status, sum("drawn with resvg" in line for line in said)) == (0, 1)
        assert 0 < difference(Image.open("cairo.png"), Image.open("b.png")).mean() < 1


def test_without_cairo_a_pdfs_error_says_how_to_get_it_and_the_rest_is_written(run):
    save("a.png")
    result = in_process("a.png", "-o", "b.pdf", "-o", "b.png", prelude=HIDE_CAIRO % [])
    (error,) = (line for line in result.stderr.decode().splitlines() if "error" in line)
    assert all(system in error for system in ("Linux", "macOS", "Windows"))
    assert (result.returncode, Path("b.png").exists(), Path("b.pdf").exists()) == (1, True, False)


@pytest.mark.skipif(sys.platform != "linux", reason="it looks the library up in /proc")
def test_cairo_is_found_in_a_place_that_the_loader_does_not_know(run):
    assert library.has_cairo()
    loaded = next(w for w in Path("/proc/self/maps").read_text().split() if "/libcairo.so" in w)
    Path("broken.so").write_text("for another processor")
    places = [str(Path(name).absolute()) for name in ("absent.so", "broken.so", loaded)]
    save("a.png")
    result = in_process("a.png", "-o", "b.png", prelude=HIDE_CAIRO % places)
    assert (result.returncode, b"resvg" in result.stderr) == (0, False)
    run("a.png", "-o", "c.png")
    assert Path("b.png").read_bytes() == Path("c.png").read_bytes()


@pytest.mark.parametrize(
    ("system", "place"),
    [
        ("darwin", "/opt/homebrew/lib/libcairo.2.dylib"),
        ("win32", "C:/Program Files/GTK3-Runtime Win64/bin/libcairo-2.dll"),
        ("win32", "C:/msys64/ucrt64/bin/libcairo-2.dll"),
        ("win32", f"{sys.prefix}/Library/bin/cairo.dll"),
    ],
)
def test_each_system_is_searched_where_it_keeps_cairo(monkeypatch, system, place):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        places = list(library.places())
    assert Path(place) in places
