"""What the gallery's page holds. test_gallery_page.py tries it in a browser."""

import base64
import json
import os
import shlex
import shutil
import subprocess
import sys
import zlib
from pathlib import Path
from typing import Literal
from unittest.mock import Mock

import numpy as np
import pytest
from lxml import html
from PIL import Image

from depixel.apps.pages import entry
from depixel.apps.pages.command import command_line
from depixel.cli import convert, main
from depixel.cli.arguments import chosen_options
from depixel.conversion import workers
from depixel.conversion.arrangement import with_tones
from depixel.errors import LimitError
from depixel.options import DECLARATIONS, RUNNING, Options
from support.commands import gallery
from support.sprites import draw

SPRITE = draw("""
    gg####gg
    g#..,,#g
    #.#..,,#
    #..rr,,#
    g#.rr,#g
    gg####gg
""")


@pytest.fixture(autouse=True)
def sprite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(SPRITE).save("a sprite.png")
    return Path("a sprite.png")


@pytest.fixture
def flat_only(monkeypatch):
    """Shading takes most of a gallery's time."""
    monkeypatch.setattr(entry, "Shading", Literal["flat"])


def data_of(page):
    return json.loads(html.fromstring(page).get_element_by_id("data").text)


def variants_of(page):
    """The variants of a page's one picture, with each SVG in the place of its number."""
    (picture,) = data_of(page)["pictures"]
    texts = [zlib.decompress(base64.b64decode(packed)).decode() for packed in picture["packed"]]
    for variant in picture["variants"].values():
        if "error" not in variant:
            variant["svg"] = texts[variant["svg"]]
            variant["stages"] = {name: texts[n] for name, n in variant["stages"].items()}
    return picture["variants"]


@pytest.mark.parametrize(
    "options",
    [
        {"key": "#1eb43c", "padding": 2, "size": "80.5mm", "background": "#10203080", "seed": 3},
        {"cells": "4x6", "split": True, "layout": "cutout", "similarity": 0.25, "quiet": True},
        {"canvas": 24, "silhouette": True, "key": "corner", "grid": 1, "no_limits": True},
    ],
)
def test_each_command_line_gives_the_svg_beside_it(sprite, options):
    variants = variants_of(gallery([sprite], Options(**options))[0]).values()
    for variant in variants:
        assert main(shlex.split(variant["files"]["svg"]["command"])[1:]) == 0
        assert Path(variant["files"]["svg"]["name"]).read_text() == variant["svg"]
    assert len(list(Path().glob("*.svg"))) == 12


def test_a_command_line_gives_back_every_option_that_shapes_a_result():
    given = {
        **{"key": "red+corner", "remove_background": True, "grid": "2.5x3", "colors": 9},
        **{"border": "join", "padding": 1, "cells": "8x4", "spacing": 1, "margin": 2},
        **{"atlas": "-it's.json", "antialias": "undo", "dither": "keep", "similarity": 1e-5},
        **{"curves": "plain", "smoothness": 1, "hints": "my hints.json", "seed": 2, "upscale": 3},
        **{"width": 50, "size": "1.5in", "dpi": 300, "canvas": 9, "shading": "paper"},
        **{"layout": "cutout", "silhouette": True, "offset": "2mm", "background": "#01020304"},
        **{"edges": "hard", "no_limits": True, "split": True},
        **{"outline": 0, "trim": True, "plain": True},
    }
    assert given.keys() >= {name for name, its in DECLARATIONS.items() if its.group != RUNNING}
    others = {"offset": 1.5, "hints": "none", "size": "A4", "cells": "auto", "outline": "0.3mm"}
    for name, value in [*given.items(), *others.items(), ("colors", Path("16"))]:
        options = Options(**{"size": "9cm", name: value})
        words = shlex.split(command_line(Path("a.png"), "a.svg", options))[1:]
        assert chosen_options(convert.parser().read(words), Mock()) == options


def test_every_variant_has_the_hints_beside_its_source(sprite):
    plain = variants_of(gallery([sprite], Options())[0])
    hints = {"version": 1, "corners": [{"at": [x, 1], "sharp": True} for x in range(7)]}
    Path("a sprite.hints.json").write_text(json.dumps(hints))
    assert main(["gallery", str(sprite)]) == 0
    for kind, variant in variants_of(Path("gallery.html").read_text("utf-8")).items():
        assert (variant["svg"] == plain[kind]["svg"]) == kind.startswith("pixels")
        assert "7 hints from" in variant["notes"][0]


def test_a_variant_that_fails_says_why_and_the_others_are_kept(sprite, monkeypatch):
    def drawn(picture, options, *rest):
        if options.shading == "paper":
            raise LimitError("too much blur")
        return with_tones(picture, options, *rest)

    monkeypatch.setattr(entry, "with_tones", drawn)
    variants = variants_of(gallery([sprite], Options())[0])
    assert variants["plain paper"] == {"error": "too much blur"} and variants["plain flat"]["svg"]
    assert gallery([sprite], Options(shading="paper"))[1] == ["a sprite.png: too much blur"]


def test_a_command_line_leaves_out_defaults_and_what_changes_no_result():
    options = Options(curves="paper", cells="16x8", grid=3, jobs=2, quiet=True, shading="flat")
    expected = "depixel a.png -o a.svg --grid 3 --cells 16x8 --curves paper"
    assert command_line(Path("a.png"), "a.svg", options) == expected


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
@pytest.mark.parametrize(
    "name",
    ["it's $HOME; `echo` *.png", "-o.png", "check", "-", "a\n\x1b1'\\.png", "\udcff.png", "猫.png"],
)
def test_a_shell_reads_a_file_name_as_that_file(name):
    command = command_line(Path(name), "out.svg", Options())
    assert command.isprintable()
    script = f"depixel() {{ printf '%s\\0' \"$@\"; }}; {command}"
    printed = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
    source, *rest = os.fsdecode(printed).split("\0")
    assert Path(source) == Path(name) and rest == ["-o", "out.svg", ""]
    assert not source.startswith("-") and source != "check"


@pytest.mark.parametrize(
    ("name", "word"),
    [
        (r"art\hero.png", r"art\hero.png"),
        (r"C:\my art\it's (1) & 2.png", r'''"C:\my art\it's (1) & 2.png"'''),
        ("$5 it's.png", "'$5 it''s.png'"),
    ],
)
def test_on_windows_a_command_is_quoted_for_its_shells(name, word, monkeypatch):
    options = Options(key="red")
    monkeypatch.setattr(sys, "platform", "win32")
    expected = f'depixel {word} -o a.svg --key "255,0,0"'
    assert command_line(Path(name), "a.svg", options) == expected


@pytest.mark.parametrize(("folder", "shown"), [(".", "private/art/"), ("elsewhere", "")])
def test_a_gallery_holds_no_absolute_path(sprite, tmp_path, monkeypatch, flat_only, folder, shown):
    art = tmp_path / "private/art"
    (art / "sub").mkdir(parents=True)
    for name in "a.png", "sub/b.png":
        shutil.copy(sprite, art / name)
    (art / "a.png.hints.json").write_text('{"version": 1}')
    (art / "sub/b.png.hints.json").write_text("{")
    (art / "empty.png").touch()
    (art / "few.hex").write_text("000000\nffffff\n")
    Path(folder).mkdir(exist_ok=True)
    monkeypatch.chdir(folder)
    assert main(["gallery", str(art), "--colors", str(art / "few.hex"), "--jobs", "1"]) == 1
    page = Path("gallery.html").read_text("utf-8")
    assert tmp_path.name not in page and ("private" in page) == bool(shown)
    assert data_of(page)["failures"][1].startswith(f"{shown}sub/b.png: {shown}sub/b.png.hints")
    variant = variants_of(page)["fit flat"]
    monkeypatch.chdir(tmp_path if shown else art)
    assert main(shlex.split(variant["files"]["svg"]["command"])[1:]) == 0
    assert Path("a_fit_flat.svg").read_text() == variant["svg"]


def test_a_file_that_cannot_be_read_is_named_and_the_rest_are_shown(sprite, flat_only):
    Path("empty.png").touch()
    page, failures = gallery([Path("empty.png"), sprite], Options())
    assert len(failures) == 1 and failures[0].startswith("empty.png: ")
    assert data_of(page)["failures"] == failures
    assert [picture["name"] for picture in data_of(page)["pictures"]] == [sprite.name]


def test_the_stages_of_a_sheet_lie_on_its_cells(sprite, flat_only):
    page, _ = gallery([sprite], Options(cells="4x6", padding=1))
    stages = variants_of(page)["fit flat"]["stages"]
    places = [group.get("transform") for group in html.fromstring(stages["cells"])]
    assert places == ["translate(1 1)", "translate(5 1)"]


def test_a_large_picture_is_shown_without_its_stages(sprite, monkeypatch, flat_only):
    monkeypatch.setattr(entry, "MOST_STAGED", SPRITE[..., 0].size - 1)
    variants = variants_of(gallery([sprite], Options())[0])
    assert [variant["stages"] for variant in variants.values()] == [{}] * 4


def test_an_enlarged_copy_is_shown_by_its_art_pixels(flat_only):
    Image.fromarray(np.kron(SPRITE, np.ones((4, 4, 1), np.uint8))).save("large.png")
    (picture,) = data_of(gallery([Path("large.png")], Options(grid=4))[0])["pictures"]
    assert picture["source"]["pixels"] == [8, 6]


def test_the_command_writes_one_file(sprite, tmp_path, flat_only):
    assert main(["gallery", str(sprite), "-o", "page.html", "--curves", "plain"]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [sprite.name, "page.html"]
    assert data_of(Path("page.html").read_text("utf-8"))["curves"] == "plain"


def test_a_second_run_in_workers_gives_the_same_page_and_they_report_each_picture(
    sprite, monkeypatch
):
    Path("empty.png").touch()
    Image.fromarray(SPRITE[:2, :2]).save("b.png")
    sources, done = [sprite, Path("empty.png"), Path("b.png")], []
    alone = gallery(sources, Options(jobs=1))
    monkeypatch.setattr(workers, "by_processes", spy := Mock(wraps=workers.by_processes))
    assert gallery(sources, Options(jobs=2), done.append) == alone
    assert (spy.call_count, done) == (1, [1, 2, 3])
