"""Which files are read, what results are called, and that nothing is lost."""

import errno
import os
import signal
import stat
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from depixel.write.raster.encode import encode
from depixel.write.raster.signature import is_signed, sign
from support.commands import FLAG, files, in_process, save, save_animation
from support.sprites import draw

SVG = ("--format", "svg")
posix = pytest.mark.skipif(os.name != "posix", reason="needs links, signals and file modes")


def test_folders_are_mirrored_and_other_files_passed_over(run):
    for name in "A b.PNG", "deep/er/勇者.png", ".hidden.png", ".cache/c.png":
        save(f"in/{name}")
    save("in/bare.png").rename("in/bare")
    Path("in/README.txt").write_text("BM is for bitmap")
    Path("in/Thumbs.db").write_bytes(b"\xd0\xcf\x11\xe0" * 9)
    assert run("in", "-o", "out", *SVG)[0] == 0
    assert set(files("out")) == {"A b_output.svg", "bare_output.svg", "deep/er/勇者_output.svg"}


def test_a_folder_without_pictures_is_a_failure(run):
    os.mkdir("input")
    assert run() == (1, ["error: input: there are no pictures to convert in this folder"])


@posix
def test_links_are_followed_but_not_in_circles(run):
    save("elsewhere/a.png")
    os.mkdir("in")
    os.symlink("../elsewhere", "in/linked")
    os.symlink("../in", "elsewhere/back")
    os.mkfifo("in/pipe.png")
    assert run("in", "-o", "out", *SVG) == (0, ["wrote out/linked/a_output.svg"])


@pytest.mark.parametrize(
    ("inputs", "names"),
    [
        ("a.png a.bmp", "a_bmp a_png"),
        ("a.png a_input.png", "a_input_png a_png"),
        ("x/a.png y/a.png", "x_a y_a"),
        ("x/s/a.png y/s/A.png", "A_2 a_1"),
        ("a.png a.bmp a_png.png", "a_1 a_2 a_png"),
        ("a.png ./a.png", "a"),
    ],
)
def test_inputs_with_one_name_are_told_apart(run, inputs, names):
    for name in inputs.split():
        save(name)
    assert run(*inputs.split(), "-o", "out", *SVG)[0] == 0
    assert sorted(files("out")) == [f"{name}_output.svg" for name in names.split()]


@pytest.mark.parametrize(
    "words", ["art -o art", "art -o art/big", ".", "art -o art --cells 3x5 --split"]
)
def test_a_rerun_does_not_take_results_for_inputs(run, words):
    save("art/a.png")
    run(*words.split(), "--upscale", 2)
    first = files()
    assert run(*words.split(), "--upscale", 2)[0] == 0
    assert files() == first


def test_a_pattern_that_picks_up_results_is_no_harm_but_one_alone_is_meant(run):
    save("a.png")
    run("a.png", "-o", ".", "--upscale", 1)
    assert run("a.png", "a_output.png", "-o", ".", "--upscale", 1)[1][0].startswith("passed over 1")
    assert set(files()) == {"a.png", "a_output.png", "a_output.svg"}
    assert run("a_output.png", "-o", "b.svg")[0] == 0


@pytest.mark.parametrize(
    ("art", "words"), [("a_output.png", ""), ("a_output_r0_c1.png", "--cells 3x5 --split")]
)
def test_art_that_is_named_like_a_result_is_never_overwritten(run, art, words):
    save("a.png")
    save(art, FLAG)
    before = files()
    status, (line,) = run(".", "-o", ".", *words.split())
    assert (status, files()) == (2, before)
    assert f"{art} is an input" in line


@posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_known_under_another_name(run, link):
    save("a.png")
    link("a.png", "b.png")
    assert run("a.png", "-o", "b.png")[0] == 2


@pytest.mark.parametrize("kind", ["png", "gif", "webp"])
@pytest.mark.parametrize("count", [1, 2])
def test_the_mark_on_a_result_changes_no_frame(tmp_path, kind, count):
    frames = [Image.fromarray(draw(text)) for text in ("r# #g", "#r b#")[:count]]
    path, data = tmp_path / "result", encode(frames, kind, [100] * count)
    path.write_bytes(data)
    assert not is_signed(path)
    path.write_bytes(sign(data, kind))
    assert is_signed(path)
    with Image.open(path) as image:
        for number, frame in enumerate(frames):
            image.seek(number)
            assert np.array_equal(image.convert("RGBA"), frame)


def test_skip_existing_makes_only_what_is_missing(run):
    save("in/a.png")
    save("in/b.png")
    run("in", "-o", "out")
    whole = files("out")
    os.remove("out/a_output.png")
    Path("out/a_output.svg").write_text("edited")
    Path("in/b.png").write_text("not even read")
    assert run("in", "-o", "out", "--skip-existing") == (
        0,
        ["wrote out/a_output.png; kept 3 existing files"],
    )
    assert files("out") == whole | {"a_output.svg": b"edited"}


def test_skip_existing_resumes_a_split_picture(run):
    save_animation("a.png", "r#", "#r", "rr")
    run("a.png", "-o", "a.svg", "--split")
    os.remove("a_f1.svg")
    _, lines = run("a.png", "-o", "a.svg", "--split", "--skip-existing")
    assert lines == ["wrote a_f1.svg; kept 2 existing files"]


def test_a_folder_that_cannot_be_made_gets_one_line_for_all_files(run):
    save("a.png")
    save("b.png")
    Path("out").write_text("mine")
    status, lines = run("a.png", "b.png", "-o", "out")
    assert (status, lines[1:]) == (1, ["2 of 2 pictures failed: a.png, b.png"])
    assert "cannot write to out: a file stands" in lines[0]


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), 1, "the disk is full"),
        (OSError(errno.EACCES, "Permission denied"), 1, "permission denied; choose another"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
)
def test_a_write_that_fails_leaves_the_old_file_and_no_other(
    run, monkeypatch, fault, status, words
):
    save("a.png")
    Path("a.svg").write_text("old")
    before = files()

    def fail(*_):
        raise fault

    monkeypatch.setattr(os, "replace", fail)
    actual, (line,) = run("a.png", "-o", "a.svg")
    assert (actual, files()) == (status, before)
    assert words in line


@posix
def test_a_write_that_the_system_cuts_short_leaves_nothing(run):
    save("a.png")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    no_caches = "import sys; sys.dont_write_bytecode = True"
    done = in_process("a.png", "-o", "a.svg", prelude=f"{no_caches}; {limit}", text=True)
    assert (done.returncode, list(files())) == (1, ["a.png"])
    assert done.stderr == "error: cannot write a.svg: file too large\n"


@posix
def test_being_terminated_while_writing_leaves_nothing(run, monkeypatch):
    save("a.png")
    monkeypatch.setattr(os, "replace", lambda *_: signal.raise_signal(signal.SIGTERM))
    assert run("a.png", "-o", "a.svg")[0] == 143
    assert list(files()) == ["a.png"]


@posix
def test_replacing_a_result_keeps_its_mode_and_the_link_to_it(run):
    save("a.png")
    Path("real.svg").touch(0o640)
    os.symlink("real.svg", "link.svg")
    run("a.png", "-o", "link.svg")
    assert Path("link.svg").is_symlink()
    assert Path("real.svg").read_text().startswith("<svg")
    assert stat.S_IMODE(os.stat("real.svg").st_mode) == 0o640


@pytest.mark.skipif(not os.path.exists("/dev/stdout"), reason="there is no /dev/stdout")
def test_a_device_is_a_stream_and_no_folder(run):
    run(save("a.png"), "-o", "a.svg")
    assert in_process("a.png", "-o", "/dev/stdout").stdout == Path("a.svg").read_bytes()


@pytest.mark.parametrize("output", ["nodir/../a.png", "./nodir/more/../../a.png"])
def test_an_input_is_not_overwritten_by_way_of_a_folder_that_is_not_there(run, output):
    before = save("a.png").read_bytes()
    status, (line,) = run("a.png", "-o", output)
    assert (status, files()) == (2, {"a.png": before})
    assert "is an input" in line


def test_the_file_on_standard_input_is_not_overwritten(run):
    before = save("a.png").read_bytes()
    with open("a.png", "rb") as file:
        process = in_process("-", "-o", "a.png", stdin=file)
    assert (process.returncode, files()) == (2, {"a.png": before})


def test_a_read_only_result_is_kept(run):
    Path("a.svg").write_text("mine")
    Path("a.svg").chmod(0o444)
    status, (line,) = run(save("a.png"), "-o", "a.svg")
    assert (status, Path("a.svg").read_text()) == (1, "mine")
    assert "read-only" in line


def test_an_svg_is_written_before_its_raster_is_begun(run):
    die = "import os, depixel.write.raster.files as f; f.raster_file = lambda *a, **k: os._exit(9)"
    process = in_process(str(save("a.png")), "-o", "b.png", "-o", "b.svg", prelude=die)
    assert (process.returncode, list(files())) == (9, ["a.png", "b.svg"])


def test_a_pattern_that_the_shell_left_alone_is_matched(run):
    for name in "a[1]x.png", "a[1]y.png", "a1z.png":
        save(name)
    assert run("a[1]*.png", "-o", "out", "--format", "svg")[0] == 0
    assert list(files("out")) == ["a[1]x_output.svg", "a[1]y_output.svg"]
    assert run("b*.png") == (1, ["error: b*.png: cannot be read: no such file or directory"])


@pytest.mark.parametrize(
    ("words", "notes"),
    [
        (["-o", "b.png"], ["the PNG has 48 dpi at that --size; --dpi N sets the resolution"]),
        (["-o", "b.gif", "--dpi", 10], ["a GIF file cannot record its --size; print it at 10 dpi"]),
        (["-o", "b.png", "--dpi", 10], []),
    ],
)
def test_a_real_size_is_not_silently_ignored_in_a_raster(run, words, notes):
    _, lines = run(save("a.png"), "--size", "2in", *words)
    assert lines[:-1] == [f"a.png: {note}" for note in notes]


def test_an_earlier_result_that_is_named_as_an_input_is_not_overwritten_by_name(run):
    run(save("key.png"), "-o", "big.png")
    before = files()
    status, (line,) = run("big.png", "key.png", "-o", "big.png", "--upscale", 2)
    assert (status, files()) == (2, before)
    assert "big.png is an input" in line


@pytest.mark.parametrize(
    ("flag", "text"),
    [
        ("--config", "upscale = 2"),
        ("--atlas", '{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}}}'),
        ("--hints", '{"version": 1}'),
    ],
)
@pytest.mark.parametrize("words", ["a.png -o mine.svg", "gallery a.png -o mine.html"])
def test_no_file_that_is_read_is_overwritten(run, words, flag, text):
    save("a.png")
    mine = Path(words.split()[-1])
    mine.write_text(text)
    assert (run(*words.split(), flag, mine)[0], mine.read_text()) == (2, text)


def test_neither_a_palette_nor_a_picture_with_damaged_hints_is_overwritten(run):
    save("a.png")
    save("a_output.png", FLAG)
    Path("a_output.hints.json").write_text("{")
    before = files()
    assert run("a.png", "-o", ".", "--colors", "a_output.png")[0] == 2
    assert run("a.png", "a_output.png", "-o", ".")[0] == 2
    assert files() == before


def test_the_sources_in_an_output_folder_are_converted_and_kept(run):
    save("art/a.png")
    save("art/chars/b.png")
    assert run("art", "-o", "art/chars", *SVG)[0] == 0
    assert {"a_output.svg", "chars/b_output.svg"} < set(files("art/chars"))
    save("art/chars/a_output.png", FLAG)
    before = files()
    assert (run("art", "-o", "art/chars")[0], files()) == (2, before)


def test_the_last_line_names_a_folders_pictures_that_cannot_be_read(run):
    save("in/a.png")
    for name in "b.xcf", "c.psd", "d.ogg", "e.pam":
        Path("in", name).write_text("not for Pillow")
    assert run("in", "-o", "out", *SVG)[1][-1] == (
        "wrote out/a_output.svg; 1 of 2 pictures failed: in/c.psd; "
        "depixel cannot read the format of in/b.xcf, in/e.pam"
    )
    with pytest.warns(UserWarning, match="cannot read the format of in/(b.xcf|e.pam)"):
        depixel.convert_many("in", "out", format="svg")


@pytest.fixture
def with_atlas(run):
    save("sheet.png")
    Path("a.json").write_text('{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 6, "h": 5}}}}')
    return lambda *more: run("sheet.png", "--atlas", "a.json", "-o", "level.png", *more)


@pytest.mark.parametrize("more", [[], ["--skip-existing"]])
@pytest.mark.parametrize(
    "text", ['{"tiles": []}', "", '{"frames": {}, "meta": {"image": "b.png"}}']
)
def test_a_scaled_atlas_does_not_overwrite_an_unrelated_file(with_atlas, text, more):
    Path("level.json").write_text(text)
    before = files()
    status, (line,) = with_atlas(*more)
    assert (status, files()) == (2, before)
    assert "level.json, which is not the atlas of level.png" in line


def test_a_scaled_atlas_is_replaced_kept_and_resumed_like_any_result(with_atlas):
    with_atlas("--upscale", 2)
    assert with_atlas() == (0, ["wrote level.png and level.json"])
    whole = files()
    assert with_atlas("--skip-existing") == (0, ["kept 2 existing files"])
    for name in "level.json", "level.png":
        os.remove(name)
        assert with_atlas("--skip-existing") == (0, [f"wrote {name}; kept 1 existing file"])
        assert files() == whole


@pytest.mark.parametrize("number", [5, 32])
def test_a_result_that_another_program_holds_on_windows_is_called_so(run, monkeypatch, number):
    def refuse(draft, path):
        error = PermissionError(errno.EACCES, "Access is denied", draft, None, path)
        error.winerror = number
        raise error

    monkeypatch.setattr(os, "replace", refuse)
    _, (line,) = run(save("a.png"), "-o", "a.svg")
    assert line.startswith("error: cannot write a.svg: it is open in another program")


def test_a_file_of_symbols_that_is_kept_leaves_nothing_to_write(run):
    save_animation("a.png", "r#", "#r")
    words = "a.png", "-o", "icons.svg", "--symbols", "--split", "--skip-existing"
    assert [run(*words)[1] for _ in range(2)] == [["wrote icons.svg"], ["kept 1 existing file"]]
