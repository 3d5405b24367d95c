from pathlib import Path

GOOD = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8" width="8" height="8">\n%s</svg>'


def write(name, body=""):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(GOOD % body)


def test_a_folder_is_searched_for_svgs_but_not_its_hidden_parts(run):
    for name in "art/a.svg", "art/inner/b.SVG":
        write(name)
    for name in "art/inner/c.svg", "art/.d.svg", "art/.old/e.svg", "art/f.txt":
        write(name, '<path d="M0 0hv8Z"/>')
    assert run("check", "art") == (1, ["2 of 3 files passed"])
    place = Path("art/inner/c.svg")
    assert run.stdout == f'{place}:2: invalid path data: h needs a number at "hv8Z"\n'


def test_a_folder_without_svgs_does_not_pass(run):
    Path("art").mkdir()
    status, said = run("check", "art")
    assert (status, said[0]) == (1, "error: art: there are no SVG files in this folder")


def test_a_pattern_that_the_shell_left_alone_is_matched(run):
    write("a.svg")
    write("b.svg")
    assert run("check", "*.svg") == (0, ["2 of 2 files passed"])


def test_flat_refuses_gradients(run):
    write("a.svg", "<linearGradient/>")
    assert [run("check", "a.svg", *flags)[0] for flags in ([], ["--flat"])] == [0, 1]
