"""The editor's command and server. test_editor_page.py tries its page in browsers."""

import errno
import json
import re
import shlex
import signal
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import Mock

import pytest

from depixel.apps.pages.server import LARGEST_REQUEST
from depixel.cli import main
from support.commands import files, run, save  # noqa: F401

# Two lines cross at (2, 2).
CROSS = "r..# .r#. .#r. #..r".replace(".", "g")
NONE = {"version": 1}
FALLING, RISING = (
    {**NONE, "diagonals": [{"at": [2, 2], "join": j}]} for j in ("falling", "rising")
)


def request(host, method, path, body=None, headers=None):
    connection = HTTPConnection(host, timeout=60)
    connection.request(method, path, body, headers or {})
    reply = connection.getresponse()
    return reply.status, reply.read().decode()


def ask(server, action, **message):
    """The answer to one of the page's requests, or the text of its refusal."""
    body = json.dumps({"hints": NONE, "settings": {}, "frame": 0} | message)
    status, text = request(server.host, "POST", f"/{action}?token={server.token}", body)
    return json.loads(text) if status == 200 else text


@pytest.fixture
def server(serve):
    return serve(save("a cross.png", CROSS))


@pytest.mark.parametrize("options", [{}, {"hints": "new/mine.json", "padding": 2, "key": "red"}])
def test_a_drawing_is_what_its_command_gives_once_the_hints_are_saved(serve, options):
    server = serve(save("a cross.png", CROSS), **options)
    settings, svgs = {"smoothness": 0.8, "similarity": 1.5, "shading": "smooth"}, set()
    for hints in FALLING, RISING:
        drawing = ask(server, "draw", hints=hints, settings=settings)
        ask(server, "save", hints=hints, stamp=ask(server, "files")["file"]["stamp"])
        assert main(shlex.split(drawing["command"])[1:]) == 0
        assert Path(drawing["output"]).read_text() == drawing["svg"]
        svgs.add(drawing["svg"])
    assert len(svgs) == 2 and "--smoothness 0.8" in drawing["command"]


def test_places_are_in_the_pictures_own_pixels_and_show_the_hints(serve):
    sheet = " ".join("bbbb" + row for row in CROSS.split())
    server = serve(save("sheet.png", sheet), cells="4x4", padding=3)
    for join in "falling", "rising", "none":
        hints = {**NONE, "diagonals": [{"at": [6, 2], "join": join}]}
        assert [6, 2, join] in ask(server, "places", hints=hints)["diagonals"]
    x, y, sharp = ask(server, "places")["corners"][0]
    hints = {**NONE, "corners": [{"at": [x, y], "sharp": not sharp}]}
    assert [x, y, not sharp] in ask(server, "places", hints=hints)["corners"]


def test_colours_that_meet_are_offered_with_their_edges(serve):
    server = serve(save("a.png", "_..,,## _..,,## _..,,##"))
    pairs = ask(server, "places", tool="colours", settings={"shading": "paper"})["colours"]
    found = {tuple(pair["pair"]): (pair["blend"], round(pair["spans"][0][0])) for pair in pairs}
    assert found == {("#ebebeb", "#ffffff"): (True, 3), ("#000000", "#ebebeb"): (False, 5)}


def test_the_source_is_followed_also_through_a_moment_of_being_unreadable(server):
    stamp = ask(server, "files")["source"]
    Path("a cross.png").write_bytes(b"")
    assert ask(server, "files")["source"] != stamp
    assert ask(server, "draw").startswith("a cross.png: ")
    save("a cross.png", "rrr ggg")
    drawing = ask(server, "draw", hints=RISING)
    assert drawing["source"]["pixels"] == [3, 2] and "no longer applies" in drawing["notes"][-1]


def test_only_the_hints_file_is_written_and_never_over_a_newer_one(server):
    before = files()
    ask(server, "draw", hints=RISING)
    assert files() == before
    saved = ask(server, "save", hints=RISING, stamp="", path="other.json")["file"]
    assert files().keys() - before.keys() == {"a cross.hints.json"}
    assert json.loads(files()["a cross.hints.json"]) == saved["hints"] == RISING
    Path("a cross.hints.json").write_text(json.dumps(NONE))
    assert "changed by another" in ask(server, "save", hints=FALLING, stamp=saved["stamp"])
    assert json.loads(files()["a cross.hints.json"]) == NONE


def test_a_save_that_fails_leaves_the_old_file(server, monkeypatch):
    stamp = ask(server, "save", hints=RISING, stamp="")["file"]["stamp"]
    before = files()
    assert "version" in ask(server, "save", hints={}, stamp=stamp)
    monkeypatch.setattr(Path, "replace", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    refusal = ask(server, "save", hints=FALLING, stamp=stamp)
    assert "disk is full" in refusal and "--" not in refusal and files() == before


def test_every_request_needs_the_token_and_the_servers_own_host(server, serve):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    assert len(server.token) >= 32 and server.token != serve("a cross.png").token
    right, saving = f"?token={server.token}", json.dumps({"hints": RISING, "stamp": ""})
    wrongs = [(query, server.host) for query in ("", "?token=", right[:-1], right + "x")]
    wrongs += [(right, host) for host in ("localhost", "127.0.0.1", server.host + "0", "")]
    for query, host in wrongs:
        for method, path, body in ("GET", "/", None), ("POST", "/save", saving), ("PUT", "/", None):
            assert request(server.host, method, path + query, body, {"Host": host})[0] == 403
    assert list(files()) == ["a cross.png"]
    assert request(server.host, "GET", "/" + right)[0] == 200
    assert request(server.host, "GET", "/a%20cross.png" + right)[0] == 404


def test_a_bad_request_is_refused_in_one_line_and_the_server_goes_on(server, capsys):
    path = f"/draw?token={server.token}"
    for length, status in (LARGEST_REQUEST + 1, 413), (-1, 411), ("many", 411):
        assert request(server.host, "POST", path, None, {"Content-Length": length})[0] == status
    for body in "", "{", "[]", b"\xff", "[" * 100_000:
        assert request(server.host, "POST", path, body)[0] == 400
    assert ask(server, "draw", settings={"smoothness": 7}).startswith("smoothness must be")
    assert ask(server, "draw", settings={"atlas": "a.json"}).startswith("settings must be")
    assert ask(server, "places", frame="x").startswith("frame must be")
    assert "svg" in ask(server, "draw") and capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("missing.png", 1, "missing.png: "),
        ("a.png --hints a.png", 1, "a.png: "),
        ("bad.png", 1, "bad.hints.json: line 1"),
        ("a.png --hints none", 2, "nowhere to save"),
        (".", 2, "one picture"),
        ("a.png bad.png", 2, "bad.png"),
    ],
)
def test_the_command_says_in_one_line_why_it_cannot_start(run, words, status, cause):  # noqa: F811
    save("a.png"), save("bad.png"), Path("bad.hints.json").write_text("{")
    ended, (line,) = run("edit", *words.split())
    assert ended == status and cause in line


def test_a_port_that_is_taken_is_one_line(server, capsys):
    assert main(["edit", "a cross.png", "--port", str(server.server_address[1])]) == 1
    assert capsys.readouterr().err.startswith("error: cannot listen on port")


def test_the_command_prints_its_address_and_ends_on_ctrl_c_with_a_word_on_unsaved_hints(tmp_path):
    save(tmp_path / "a.png", CROSS)
    with subprocess.Popen(
        [sys.executable, "-m", "depixel", "edit", "a.png", "--no-browser"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        # A job in the background inherits a deaf ear for Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            host, token = re.search(r"http://(.*)/\?token=(.*)", process.stderr.readline()).groups()
            assert "svg" in ask(Mock(host=host, token=token), "draw", hints=RISING)
            (idle := HTTPConnection(host)).connect()
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 0
            idle.close()
        finally:
            process.kill()
        assert process.stderr.read().splitlines()[-1].startswith("warning: some hints were not")
