"""Run the command on pictures in the current folder."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from depixel.apps.pages import gallery as viewer
from depixel.cli import main
from depixel.conversion.jobs import Job
from support.sprites import draw

GEM = "__##__ _#rr#_ #rrgr# _#rr#_ __##__"
FLAG = "rrrb rrbb rbb. bb.."


def save(path, text=GEM):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(draw(text)).save(path)
    return path


def save_animation(path, *texts, **settings):
    first, *rest = (Image.fromarray(draw(text)) for text in texts)
    first.save(path, save_all=True, append_images=rest, **settings)


def files(folder="."):
    """The bytes of every file under a folder, by its path there."""
    found = (path for path in sorted(Path(folder).rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def size_of(path):
    with Image.open(path) as image:
        return image.size


def gallery(paths, options, *rest):
    return viewer.gallery([Job(path, path, options) for path in paths], options, *rest)


def in_process(*words, prelude="", **settings):
    """Run the command as a process of its own, after some Python code."""
    code = f"{prelude}\nfrom depixel.cli import main\nraise SystemExit(main())"
    return subprocess.run(
        [sys.executable, "-c", code, *words], capture_output=True, timeout=120, **settings
    )


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """In an empty folder: a function from arguments to the exit status and stderr's lines."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        capsys.readouterr()
        status = main([str(word) for word in words])
        run.stdout, messages = capsys.readouterr()
        return status, messages.splitlines()

    return run
