"""The examples in the manual run, it leaves nothing out, and the sample results are current."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from depixel.cli import check, convert, render
from depixel.cli.config import read_config
from depixel.options import DECLARATIONS, Options
from support.commands import files, save, save_animation
from support.sprites import draw

ROOT = Path(__file__).resolve().parents[1]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return "\n".join(re.findall(f"```{language}\n(.*?)```", page(name), re.DOTALL))


@pytest.fixture
def samples(run):
    for name in "hero.png", "logo.png", "tile.png", "sprites/a.png", "sprites/b.png":
        save(name)
    save("input/frog_input.png")
    save_animation("walk.gif", "r# #r", "#r r#", duration=100)
    Image.fromarray(np.pad(draw("rrg rgg"), ((7, 7), (7, 22), (0, 0)))).save("sheet.png")
    for name in "tiles.png", "atlas.png":
        shutil.copy("sheet.png", name)
    Path("atlas.json").write_text('{"frames": [{"frame": {"x": 6, "y": 6, "w": 5, "h": 4}}]}')


PAGES = ["../README.md", "../NOTES.md", *sorted(path.name for path in ROOT.glob("docs/*.md"))]
EXAMPLES = {name: blocks(name, "sh") for name in PAGES if blocks(name, "sh")}


@pytest.mark.parametrize("name", [*EXAMPLES, "help"])
def test_the_example_commands_succeed(run, samples, name):
    commands = EXAMPLES.get(name, convert.EXAMPLES)
    lines = re.findall(r"^ *depixel (.*?)(?:  .*)?$", commands, re.MULTILINE)
    assert lines
    assert {line: run(*shlex.split(line))[0] for line in lines} == dict.fromkeys(lines, 0)


def test_the_python_examples_run(samples):
    pytest.importorskip("distributed")
    Path("example.py").write_text(blocks("python.md", "python"))
    subprocess.run([sys.executable, "example.py"], check=True, timeout=300)
    assert {"hero.svg", "big/b_output.png"} <= set(files())


def test_the_example_config_and_the_projects_own_are_read_without_warnings(tmp_path):
    (tmp_path / "config.txt").write_text(blocks("options.md", "ini"))
    settings = {"upscale": 8, "key": ((255, 0, 255),), "skip_existing": True}
    assert read_config(tmp_path / "config.txt") == (settings, [])
    assert read_config(ROOT / "config.txt") == ({"upscale": 16, "shading": "smooth"}, [])


def test_every_flag_and_public_name_is_in_the_manual():
    helps = "".join(command.parser().format_help() for command in (convert, check, render))
    assert set(re.findall(r"--[a-z-]+", helps)) <= set(re.findall(r"--[a-z-]+", page("options.md")))
    assert set(depixel.__all__) <= set(re.findall(r"`(\w+)", page("python.md")))


def test_the_manual_states_the_real_defaults():
    stated = dict(re.findall(r"^\| `--([a-z-]+).*?` \| (.*?) \|", page("options.md"), re.MULTILINE))
    for name in DECLARATIONS:
        if (default := getattr(Options, name)) is not None:
            assert stated[name.replace("_", "-")] == ("off" if default is False else str(default))


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page(name))
    assert [to for to in targets if not ((ROOT / "docs" / name).parent / to).exists()] == []


def test_the_readme_lists_every_page():
    assert [name for name in PAGES[2:] if f"(docs/{name})" not in page("../README.md")] == []


def test_the_committed_results_are_what_the_main_job_gives(run):
    shutil.copytree(ROOT / "input", "input")
    shutil.copy(ROOT / "config.txt", ".")
    assert run()[0] == 0
    for folder in "output", "output_svg":
        assert sorted(os.listdir(folder)) == sorted(os.listdir(ROOT / folder))
    # By pixels, since another numpy may round a coordinate the other way.
    for png in Path("output").iterdir():
        svg = (ROOT / "output_svg" / f"{png.stem}.svg").read_bytes()
        fresh = np.asarray(Image.open(png).convert("RGBA"), int)
        for kept in Image.open(ROOT / png), depixel.rasterize(svg):
            assert np.abs(fresh - np.asarray(kept.convert("RGBA"))).mean() < 0.05, png.name
