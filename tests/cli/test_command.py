"""The command's forms, messages and exit statuses."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from depixel.cli import console, main
from depixel.draw import sizes
from support.commands import FLAG, files, in_process, save, size_of

WITHOUT_CAIRO = """
import cffi
def refuse(*arguments): raise OSError("no such library")
cffi.FFI.dlopen = refuse
"""


def test_without_arguments_it_converts_input_as_config_says(run):
    save("input/boo_input.png")
    save("input/flag.png", FLAG)
    Path("config.txt").write_text("language = Python\nupscale = 3")
    assert run() == (0, ["wrote 4 files to output_svg/ and output/"])
    assert list(files("output_svg")) == ["boo_output.svg", "flag_output.svg"]
    assert [size_of(f"output/{name}") for name in files("output")] == [(18, 15), (12, 12)]
    first = files()
    assert run()[0] == 0
    assert files() == first


def test_without_config_the_upscale_is_16(run):
    save("input/a.png")
    run()
    assert size_of("output/a_output.png") == (96, 80)


@pytest.mark.parametrize(
    ("words", "width"),
    [
        ("", 18),
        ("--upscale 2", 12),
        ("--upscale none", 96),
        ("input/a.png", 96),
        ("input/a.png --config config.txt", 18),
    ],
)
def test_config_counts_when_no_input_is_named_and_flags_override_it(run, words, width):
    save("input/a.png")
    Path("config.txt").write_text("upscale = 3")
    run(*words.split())
    assert size_of("output/a_output.png")[0] == width


def test_a_switch_in_config_can_be_turned_off(run):
    save("input/a.png")
    Path("config.txt").write_text("quiet\nupsacle = 2\nformat = svg")
    assert run() == (0, [])
    assert "did you mean upscale" in run("--no-quiet")[1][0]


def test_a_name_in_config_can_be_unset(run):
    save("input/a.png")
    Path("config.txt").write_text("name = {name}@2x")
    assert run("-o", "a.svg", "--name", "none") == (0, ["wrote a.svg"])


def test_outputs_may_repeat_and_mix_with_inputs(run):
    save("a.png")
    assert run("-o", "x.svg", "a.png", "-o", "new/y.PNG", "-o", "both", "-o", "z.svg/")[0] == 0
    assert set(files()) - {"a.png"} == {
        *("x.svg", "new/y.PNG"),
        *(f"{folder}/a_output.{kind}" for folder in ("both", "z.svg") for kind in ("png", "svg")),
    }


def test_a_name_may_start_with_a_dash(run):
    save("-a.png")
    assert run("-o", "a.svg", "--", "-a.png") == (0, ["wrote a.svg"])


def test_the_png_is_the_rendering_of_the_svg(run):
    save("a.png")
    run("a.png", "-o", "a.svg", "-o", "direct.png", "--upscale", 5)
    assert run("render", "a.svg", "-o", "again.png") == (0, ["wrote again.png (30×25)"])
    assert Path("again.png").read_bytes() == Path("direct.png").read_bytes()


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_a_dash_is_standard_input_or_output(run, kind):
    picture = save("a.png").read_bytes()
    run("a.png", "-o", f"b.{kind}")
    piped = in_process("-", "-o", "-", "--format", kind, input=picture)
    assert (piped.returncode, piped.stderr) == (0, b"")
    assert piped.stdout == Path(f"b.{kind}").read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "name a picture"),
        ("a.png --upscale 0", "--upscale: must be a whole number"),
        ("a.png --upscael 2", "did you mean --upscale"),
        ("a.png --config nowhere.txt", "nowhere.txt: cannot be read"),
        ("a.png --config bad.txt", "bad.txt, line 1: shading must be flat, smooth or"),
        ("a.png b.png -o one.svg", "2 pictures cannot go into one file"),
        ("a.png -o a.psd", "cannot write a.psd"),
        ("a.png -o a.xcf", "cannot write a.xcf"),
        ("a.png -o - --split", "a stream takes one file"),
        ("a.png -o - --layout separate", "a stream takes one file"),
        ("a.png b.png --colors many", "a number or a palette; many: cannot be read"),
        ("a.png -o a.json", "cannot write a.json"),
        ("a.png -o a.svg --name {name}", "--name is for the results in a folder"),
        ("a.png -o new.svg -o ./a.png", "is an input"),
        ("render a.png -o a.png", "is an input"),
        ("render a.svg -o c.svg", "one of .png"),
        ("render a.svg -o c.png --upscale 2 --width 9", "not both"),
        ("gallery a.png -o b.png", "name an .html file"),
        ("check", "required"),
    ],
)
def test_wrong_usage_gets_one_line_and_does_nothing(run, words, message):
    save("a.png")
    save("b.png")
    Path("bad.txt").write_text("shading = soft")
    before = files()
    status, (line,) = run(*words.split())
    assert (status, files()) == (2, before)
    assert message in line


def test_a_bad_file_gets_one_line_and_the_rest_are_converted(run):
    whole = save("in/good.png").read_bytes()
    Path("in/empty.png").touch()
    Path("in/cut.png").write_bytes(whole[:60])
    Path("in/words.png").write_text("not a picture")
    status, lines = run("in", "missing.png", "-o", "out", "--format", "svg")
    assert status == 1
    named = ["in/cut.png", "in/empty.png", "in/words.png", "missing.png"]
    assert [line.split(": ")[1] for line in lines[:-1]] == named
    assert lines[-1] == (
        "wrote out/good_output.svg; "
        "4 of 5 pictures failed: in/cut.png, in/empty.png, in/words.png, missing.png"
    )
    assert run("in", "missing.png", "-o", "out", "--quiet") == (1, lines[:-1])


def test_a_name_cannot_break_a_message_or_steer_the_terminal(run):
    _, (line,) = run("two\nlines\x1b[31m.png")
    assert line.startswith(r"error: two\nlines\x1b[31m.png: ")


def test_past_the_output_limit_the_svg_is_still_written(run):
    save("a.png")
    status, lines = run("a.png", "-o", "out", "--upscale", 5000)
    assert (status, list(files("out"))) == (1, ["a_output.svg"])
    largest = int(re.search(r"--upscale (\d+)", lines[0])[1])
    assert 6 * 5 * largest**2 <= 16384**2 < 6 * 5 * (largest + 1) ** 2


def test_no_limits_lifts_the_output_limit(run, monkeypatch):
    monkeypatch.setattr(sizes, "MAX_RESULT_SIDE", 50)
    save("a.png")
    assert run("a.png", "-o", "b.png", "-o", "b.svg")[0] == 1
    assert "fits is --width 54" in run("render", "b.svg", "-o", "b.png")[1][0]
    assert "fits is --upscale 9" in run("render", "b.svg", "-o", "b.png", "--upscale", 10)[1][0]
    assert run("render", "b.svg", "-o", "b.png", "--no-limits")[0] == 0
    assert run("a.png", "-o", "b.png", "--no-limits")[0] == 0


def test_without_cairo_svg_is_written_and_the_remedy_is_given_once(run):
    save("a.png")
    save("b.png")
    words = "a.png", "b.png", "-o", "out", "--format", "svg,pdf"
    done = in_process(*words, prelude=WITHOUT_CAIRO, text=True)
    assert (done.returncode, list(files("out"))) == (1, ["a_output.svg", "b_output.svg"])
    remedy, _ = done.stderr.splitlines()
    assert "libcairo2" in remedy


def test_an_svg_is_made_without_the_slow_imports(run):
    save("a.png")
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    loaded = in_process("a.png", "-o", "a.svg", prelude=report, text=True).stdout.split()
    assert "numpy" in loaded
    slow = {"cairosvg", "cairocffi", "lxml", "svgwrite", "tqdm", "multiprocessing", "concurrent"}
    assert not slow.intersection(loaded)


def test_python_dash_m_gives_the_version():
    said = subprocess.check_output([sys.executable, "-m", "depixel", "--version"], text=True)
    assert said == f"depixel {depixel.__version__}\n"


@pytest.mark.parametrize("command", ["", "check", "render", "gallery"])
def test_each_help_has_examples(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert f"examples:\n  depixel {command}" in capsys.readouterr().out


def test_check_names_each_breach_and_goes_on(run):
    save("a.png")
    run("a.png", "-o", "a.svg", "--canvas", 64)
    assert run("check", "a.svg", "--canvas", 64) == (0, ["1 of 1 file passed"])
    assert run("check", "a.svg", "--canvas", 32)[0] == 1
    assert run("check", "a.svg", "--max-kb", 0.1)[0] == 1
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1" width="1" height="1">'
    Path("b.svg").write_text(f"{svg}\n<text/></svg>")
    status, lines = run("check", "none.svg", "b.svg", "a.svg")
    assert (status, lines[1]) == (1, "1 of 3 files passed")
    assert lines[0].startswith("error: none.svg: cannot be read")
    assert run.stdout.startswith("b.svg:2: ")


def test_render_takes_a_width_or_an_upscale(run):
    save("a.png")
    run("a.png", "-o", "a.svg")
    run("render", "a.svg", "-o", "wide.png", "--width", 60)
    run("render", "a.svg", "-o", "twice.webp", "--upscale", 2)
    assert [size_of("wide.png"), size_of("twice.webp")] == [(60, 50), (12, 10)]
    status, (line,) = run("render", "a.png", "-o", "none.png")
    assert (status, os.path.exists("none.png")) == (1, False)
    assert line.startswith("error: a.png: ")


@pytest.mark.parametrize(
    ("terminal", "words", "shown"),
    [(True, [], True), (True, ["--quiet"], False), (False, [], False)],
)
@pytest.mark.parametrize("command", ["a.png -o a.svg", "gallery a.png"])
def test_long_work_shows_a_bar_only_on_a_terminal(
    run, monkeypatch, command, terminal, words, shown
):
    save("a.png")
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(console, "PATIENCE", 0)
    monkeypatch.setattr(sys, "stderr", screen)
    assert main([*command.split(), *words]) == 0
    assert ("%|" in screen.getvalue()) == shown


def test_a_photograph_gets_a_warning_that_names_it(run):
    noise = np.random.default_rng(0).integers(0, 256, (36, 36, 3), np.uint8)
    Image.fromarray(noise).save("photo.png")
    status, lines = run("photo.png", "-o", "photo.svg", "--curves", "pixels")
    assert status == 0
    assert lines[0].startswith("warning: photo.png: ")


def test_an_outline_that_finds_no_lines_says_so(run):
    ring = "_#######_ " + "#rrrrrrr# " * 7 + "_#######_"
    for name, art, notes in ("ring.png", ring, 0), ("blob.png", ring.replace("#", "r"), 1):
        _, lines = run(save(name, art), "-o", "a.svg", "--outline", 0.5)
        assert sum("--outline draws no strokes" in line for line in lines) == notes
