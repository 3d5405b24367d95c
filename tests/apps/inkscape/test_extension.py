"""The extension: its installation, what it does to a document, and all of it in real Inkscape."""

import base64
import nturl2path
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from lxml import etree

import depixel
from depixel.apps.inkscape import dialog, effect, install
from depixel.options import Options
from support.commands import files
from support.image_files import animated, enlarged, saved, sprite
from support.renderers import PATIENCE, decoded, difference, in_resvg, program
from support.samples import FACE, FLAG, GLASS, ramps

SIZE = 240, 240
EXACT = "--curves=pixels"


def shaded_ball():
    """In five shades of red, with a black outline."""
    y, x = np.mgrid[-9.5:10, -9.5:10]
    shade = 1 - np.hypot(x + 2, y + 2) // 2.2 * 0.12
    colours = shade[..., None] * (240, 70, 60) * (np.hypot(x, y) < 7.6)[..., None]
    return np.dstack([colours, 255 * (np.hypot(x, y) < 8.6)]).astype(np.uint8)


BALL = shaded_ball()


def embedded(pixels):
    return "data:image/png;base64," + base64.b64encode(saved(pixels, "PNG")).decode()


def image(link, attributes='x="20" y="20" width="120" height="80"', name="a"):
    """Drawn in squares, so that it can be compared with exact ones."""
    return f'<image id="{name}" image-rendering="optimizeSpeed" {attributes} xlink:href="{link}"/>'


def document(body):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="240" height="240" viewBox="0 0 240 240">{body}</svg>'
    )


def unlike(a, b):
    """The pixels that differ by more than two ways of drawing one edge can."""
    return int((difference(a, b) > 160).sum())


@pytest.fixture
def applied(run):
    """From a document's body and Inkscape's flags to the changed document and the messages."""

    def applied(body, *flags):
        Path("in.svg").write_text(document(body))
        status, messages = run("inkscape", "--apply", *(flags or ["--id=a"]), "in.svg")
        assert status == bool(messages)
        return run.stdout, messages

    return applied


@pytest.fixture
def profile(tmp_path, monkeypatch):
    monkeypatch.setenv("INKSCAPE_PROFILE_DIR", str(tmp_path / "my profile"))
    monkeypatch.delenv("DOCUMENT_PATH", raising=False)
    return tmp_path / "my profile"


def test_it_is_installed_and_removed_and_touches_nothing_else(run, profile):
    (profile / "extensions").mkdir(parents=True)
    (profile / "extensions/other.inx").write_text("mine")
    for _ in range(2):
        status, (message,) = run("inkscape")
        assert (status, len(files(profile))) == (0, 3)
    assert str(profile) in message
    assert run("inkscape", "--remove", "--quiet") == (0, [])
    assert files(profile) == {"extensions/other.inx": b"mine"}
    assert "nothing was removed" in run("inkscape", "--remove")[1][0]


def test_a_folder_that_cannot_be_made_gets_one_line(run):
    Path("file").touch()
    status, (message,) = run("inkscape", "--folder", "file/extensions")
    assert status == 1
    assert "cannot write" in message


@pytest.mark.parametrize(
    ("system", "folder"),
    [
        ("linux", "xdg/inkscape"),
        ("win32", "roaming/inkscape"),
        ("darwin", "home/Library/Application Support/org.inkscape.Inkscape/config/inkscape"),
    ],
)
def test_where_no_inkscape_answers_each_system_has_its_usual_folder(system, folder, monkeypatch):
    monkeypatch.setattr(install, "_INKSCAPES", [["no such inkscape"]])
    monkeypatch.setattr(os, "environ", {"XDG_CONFIG_HOME": "xdg", "APPDATA": "roaming"})
    monkeypatch.setattr(Path, "home", lambda: Path("home"))
    monkeypatch.setattr(sys, "platform", system)
    assert install.extensions_folder() == Path(folder, "extensions")


def test_inkscape_is_asked_for_its_folder(tmp_path, monkeypatch):
    real = program("inkscape")
    flatpak = tmp_path / "flatpak"
    flatpak.write_text('#!/bin/sh\necho a remark; [ $3 = --user-data-directory ] && echo "/var/$2"')
    flatpak.chmod(0o755)
    monkeypatch.delenv("INKSCAPE_PROFILE_DIR", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert install.extensions_folder() == Path("/var/org.inkscape.Inkscape/extensions")
    # As Snap starts it: with a home of its own.
    snap = tmp_path / "inkscape"
    snap.write_text(f'#!/bin/sh\nXDG_CONFIG_HOME="{tmp_path}/snap" exec {real} "$@"')
    snap.chmod(0o755)
    assert install.extensions_folder() == tmp_path / "snap/inkscape/extensions"


def test_the_dialog_starts_at_the_defaults_and_offers_only_what_is_taken():
    params = list(etree.fromstring(dialog.inx("a.py").encode()).iter("{*}param"))
    start = {param.get("name"): param.text or param[0].get("value") for param in params}
    assert dialog.options_from(start | {"outline_on": "true", "outline": "0"}) == Options(outline=0)
    assert dialog.options_from(start) == dialog.options_from({"grid": "0.1"}) == Options()
    for param in params:
        others = [option.get("value") for option in param[1:]] or [param.get("max", "true")]
        for value in others:
            chosen = {param.get("name"): value, f"{param.get('name')}_on": "true"}
            assert dialog.options_from(start | chosen) != Options()


def test_the_launcher_shuts_out_inkscape_s_python_and_says_when_ours_is_gone(run, monkeypatch):
    Path("in.svg").write_text(document(image(embedded(FACE))))
    Path("theirs").mkdir()
    Path("theirs/numpy.py").write_text("raise ImportError")

    def launched():
        run("inkscape", "--folder", "here")
        words = [python, f"here/{install.SCRIPT}", "--id=a", "in.svg"]
        return subprocess.run(words, env=os.environ | {"PYTHONPATH": "theirs"}, capture_output=True)

    python = sys.executable
    done = launched()
    assert (done.returncode, done.stderr, b"<path" in done.stdout) == (0, b"", True)
    monkeypatch.setattr(sys, "executable", str(Path('gone "é" \\n\'').absolute()))
    done = launched()
    assert (done.returncode, done.stdout) == (1, b"")
    assert b"run `depixel inkscape` again" in done.stderr


@pytest.mark.parametrize(
    "attributes",
    [
        "",
        'x="-24" y="16" width="192" height="64" preserveAspectRatio="none"',
        'x="20" width="120" height="200"',
        'x="20" width="200" height="80" preserveAspectRatio="xMaxYMin"',
        'x="20" y="20" width="120" height="160" preserveAspectRatio="xMinYMax slice"',
        'x="10%" y="0.25in" width="50%" height="60pt"',
        'width="120"',
        'height="80" width="auto"',
        'width="120" height="80" transform="matrix(0 1 2 0 30 40)"',
        'width="120" height="80" clip-path="url(#c)" style="opacity:.8;stroke:red;fill-opacity:.1"',
    ],
)
def test_the_drawing_lies_where_the_image_was(applied, attributes):
    body = (
        '<clipPath id="c"><rect x="20" y="10" width="60" height="50"/></clipPath>'
        f'<g transform="translate(8 4)" stroke-width="9">{image(embedded(FLAG), attributes)}</g>'
        '<use xlink:href="#a" y="150"/><rect x="50" y="30" width="20" height="20" fill="gold"/>'
    )
    changed, _ = applied(body, "--id=a", EXACT)
    assert "<image" not in changed
    before, after = in_resvg([document(body), changed], [SIZE] * 2)
    assert before[..., 3].sum() > 500 * 255
    assert difference(before, after).max() <= 2


@pytest.mark.parametrize(
    "flag",
    [
        "--shading=smooth",
        "--shading=paper",
        "--outline=0.5",
        "--layout=cutout",
        "--layout=lines",
        "--silhouette=true",
    ],
)
def test_the_drawing_is_the_command_s_whatever_paint_its_group_has(applied, flag):
    name, value = flag[2:].split("=")
    paint = 'fill="lime" fill-rule="evenodd" stroke="red" stroke-width="3" stroke-dasharray="1"'
    for pixels in np.pad(GLASS, ((2, 2), (0, 0), (0, 0))), BALL:
        Path("a.png").write_bytes(saved(pixels, "PNG"))
        depixel.convert("a.png", "a.svg", **{name: value})
        body = f"<g {paint}>" + image("a.png", 'width="240" height="240"') + "</g>"
        drawn = in_resvg([Path("a.svg").read_text(), applied(body, "--id=a", flag)[0]], [SIZE] * 2)
        assert difference(*drawn).max() <= 2


def test_a_cropped_enlargement_keeps_its_place_and_its_edge(applied):
    body = image(embedded(enlarged(sprite(0, clear=False), 4)[3:-2, 1:-1]), 'x="20" y="20"')
    before, after = in_resvg([document(body), applied(body, "--id=a", EXACT)[0]], [SIZE] * 2)
    assert difference(before, after).max() <= 2


def test_what_was_decided_is_in_the_description_and_not_in_a_message(applied):
    changed, messages = applied(image(embedded(enlarged(sprite(0), 4))))
    assert ("<desc>enlarged 4×" in changed, messages) == (True, [])


def test_drawings_keep_their_ids_apart_and_bring_no_layers(applied):
    body = "".join(
        image(embedded(pixels), f'x="{120 * n}" width="120" height="120"', f"i{n}")
        for n, pixels in enumerate([ramps(), FACE])
    )
    flags = "--shading=paper", "--selected-nodes=x:0:1"
    both, _ = applied(f'<g id="g">{body}</g>', "--id=g", "--id=i0", *flags)
    names = etree.fromstring(both.encode()).xpath("//@id")
    assert len(set(names)) == len(names) > 5
    assert "groupmode" not in both
    alone, _ = applied(body, "--id=i1", *flags)
    assert alone.count("<image") == 1
    a, b = in_resvg([both, alone], [SIZE] * 2)
    assert np.array_equal(a[:, 130:], b[:, 130:])


def test_of_an_animation_the_first_frame_is_taken(applied):
    Path("a.png").write_bytes(animated([FACE, FACE[::-1]], "PNG"))
    assert applied(image("a.png")) == applied(image(embedded(FACE)))


def test_links_are_urls_or_paths_from_the_user_s_own_document(applied, monkeypatch):
    path = Path("art/é 100%.png").absolute()
    path.parent.mkdir()
    path.write_bytes(saved(FACE, "PNG"))
    monkeypatch.setenv("DOCUMENT_PATH", str(path.with_name("drawing.svg")))
    expected = applied(image(embedded(FACE)))
    broken_up = embedded(FACE)[:40] + "&#10;" + embedded(FACE)[40:]
    for link in path.as_uri(), path, path.name, "%C3%A9%20100%25.png", broken_up:
        assert applied(image(link)) == expected


def test_on_windows_a_link_may_lead_to_a_network_share(applied, monkeypatch):
    # Here a share's path is only an odd name.
    Path(r"\\studio\art\my hero.png").write_bytes(saved(FACE, "PNG"))
    expected = applied(image(embedded(FACE)))
    monkeypatch.setattr(effect, "url2pathname", nturl2path.url2pathname)
    monkeypatch.setattr(effect, "sys", SimpleNamespace(platform="win32"))
    for start in "file://", "file:////":
        assert applied(image(f"{start}studio/art/my%20hero.png")) == expected


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (image("gone.png"), "no file on this computer"),
        (image("https://example.invalid/a.png"), "no file on this computer"),
        (image("data:image/png;base64,AAAAA"), "damaged"),
        (image("data:image/svg+xml,%3Csvg/%3E"), "looks like an SVG"),
        (image(embedded(FACE), 'width="3em"'), '"3em"'),
        (image(embedded(FACE), 'width="0"'), "no size"),
    ],
    ids=range(6),
)
def test_an_image_that_fails_gets_one_line_and_stays_while_the_others_are_done(applied, bad, cause):
    changed, (message,) = applied(bad)
    assert (changed, message.startswith("error: a: "), cause in message) == ("", True, True)
    changed, _ = applied(bad + image(embedded(FACE), name="b"), "--id=a", "--id=b")
    assert (changed.count("<image"), "<path" in changed) == (1, True)


def test_with_no_image_selected_it_says_so(applied):
    changed, (message,) = applied('<rect id="a"/>' + image(embedded(FACE), name="b"))
    assert (changed, "select a pixel-art image" in message) == ("", True)


def test_in_inkscape_embedded_and_linked_images_become_drawings_in_their_places(run, profile):
    assert run("inkscape")[0] == 0
    Path("my art").mkdir()
    Path("my art/flag.png").write_bytes(saved(FLAG, "PNG"))
    turned = 'width="96" height="96" transform="translate(160 90) rotate(30)"'
    body = image("flag.png") + image(embedded(FACE), turned, "b")
    body += image("flag.png", 'y="160" width="120" height="80"', "unselected")
    body += image(embedded(BALL), 'x="300" width="240" height="240"', "c")
    # The dialog's last values.
    chosen = {"shading": "smooth", "outline_on": "1", "outline": "0.4"}
    last = " ".join(f'org.depixel.trace.{name}="{value}"' for name, value in chosen.items())
    preferences = f'<inkscape version="1.2"><group id="extensions" {last}/></inkscape>'
    (profile / "preferences.xml").write_text(preferences)
    Path("my art/in.svg").write_text(document(body))
    actions = (
        "export-filename:before.png; export-do; select-by-id:a,b,c; org.depixel.trace.noprefs;"
        "export-filename:after.png; export-do; export-filename:after.svg; export-do;"
        "export-area:300:0:540:240; export-filename:ball.png; export-do"
    )
    # Inkscape 1.2 offers extensions as actions only when it has a screen.
    inkscape = [program("xvfb-run"), "--auto-servernum", program("inkscape"), "--batch-process"]
    words = [*inkscape, f"--actions={actions}", "my art/in.svg"]
    with subprocess.Popen(words, start_new_session=True) as process:
        try:
            assert process.wait(PATIENCE) == 0
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGTERM)
            pytest.fail("Inkscape waits, perhaps on a box with the extension's message")
    changed = Path("after.svg").read_text()
    assert (changed.count("<image"), changed.count('label="Traced"')) == (1, 3)
    before, after = (decoded(Path(f"{name}.png").read_bytes()) for name in ("before", "after"))
    assert np.array_equal(before[160:, :100], after[160:, :100])
    # Curves stray from the pixels' squares, but a drawing half an art pixel off is further still.
    assert 0 < unlike(before, after) < 0.8 * unlike(before, np.roll(after, 4, axis=1))
    drawing = etree.fromstring(changed.encode())
    assert drawing.xpath("/*/*[local-name()='defs']/*[contains(local-name(), 'Gradient')]")
    assert drawing.xpath("//*[@id='c']//*[@stroke-width='.4' or @stroke-width='0.4']")
    depixel.convert(BALL, "ours.png", shading="smooth", outline=0.4, width=240)
    theirs, ours = (decoded(Path(f"{name}.png").read_bytes()) for name in ("ball", "ours"))
    assert difference(theirs, ours).mean() < 1.5
