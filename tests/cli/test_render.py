from pathlib import Path

import pytest

import depixel
from support.commands import in_process, size_of

SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 4">\n'
    '<circle r="3"/><image href="paper.png" width="8" height="4"/></svg>'
)
WARNING = 'line 2: the linked file "paper.png" is left out'


@pytest.mark.parametrize("output", ["a.png", "a.pdf"])
def test_a_linked_file_is_named_and_the_result_is_still_written(run, output):
    Path("a.svg").write_text(SVG)
    status, said = run("render", "a.svg", "-o", output)
    assert (status, said[0], Path(output).exists()) == (0, f"warning: a.svg: {WARNING}", True)


def test_rasterize_gives_the_same_as_a_python_warning():
    with pytest.warns(UserWarning, match=WARNING):
        assert depixel.rasterize(SVG).size == (8, 4)


def test_the_width_sets_the_size(run):
    Path("a.svg").write_text(SVG)
    run("render", "a.svg", "-o", "a.png", "--width", 30)
    assert size_of("a.png") == (30, 15)


def test_the_input_is_never_overwritten(run):
    Path("a.png").write_text(SVG)
    assert run("render", "a.png", "-o", "nodir/../a.png")[0] == 2
    with open("a.png") as piped:
        assert in_process("render", "-", "-o", "a.png", stdin=piped).returncode == 2
    assert Path("a.png").read_text() == SVG


def test_the_suffix_chooses_the_format(run):
    Path("a.svg").write_text(SVG)
    assert [run("render", "a.svg", "-o", name)[0] for name in ("a.JPEG", "b.svg")] == [0, 2]
    assert Path("a.JPEG").read_bytes().startswith(b"\xff\xd8")
