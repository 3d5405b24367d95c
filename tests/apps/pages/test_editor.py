"""The editor's command and server. test_editor_page.py tries its page in browsers."""

import base64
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

from depixel import trace
from depixel.apps.pages.editor import LARGEST_PICTURE, MOST_DROPPED
from depixel.apps.pages.server import LARGEST_REQUEST
from depixel.cli import main
from support.commands import files, save, save_animation

# Two lines cross at (2, 2).
CROSS = "r..# .r#. .#r. #..r".replace(".", "g")
NONE = {"version": 2}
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
    body = json.dumps({"picture": "file", "hints": NONE, "frame": 0} | message)
    status, text = request(server.host, "POST", f"/{action}?token={server.token}", body)
    return json.loads(text) if status == 200 else text


@pytest.fixture
def server(serve):
    return serve(save("a cross.png", CROSS))


def dropped(server, path, name=None):
    content = base64.b64encode(Path(path).read_bytes()).decode()
    return ask(server, "open", name=name or str(path), bytes=content)


@pytest.mark.parametrize(
    ("options", "page"),
    [
        ({}, {"smoothness": 0.8, "similarity": "1.5", "shading": "smooth", "upscale": "3"}),
        (
            {"hints": "new/mine.json", "padding": 2, "key": "red", "width": 9},
            {"outline": "0.5", "trim": True, "remove_background": True, "size": "A6", "width": ""},
        ),
    ],
)
def test_a_download_is_what_its_command_gives_once_the_hints_are_saved(serve, options, page):
    server = serve(save("a cross.png", CROSS), **options)
    for hints in FALLING | {"page": page}, RISING | {"page": page}:
        drawing = ask(server, "draw", hints=hints)
        ask(server, "save", hints=drawing["hints"], stamp=ask(server, "files")["file"]["stamp"])
        for kind, file in drawing["files"].items():
            assert main(shlex.split(file["command"])[1:]) == 0
            downloaded = ask(server, "download", hints=hints, format=kind)["bytes"]
            assert Path(file["name"]).read_bytes() == base64.b64decode(downloaded)
        assert Path(drawing["files"]["svg"]["name"]).read_text() == drawing["svg"]
    assert all((f"--{n.replace('_', '-')}" in file["command"]) == bool(page[n]) for n in page)


def test_a_dropped_picture_is_never_a_path(serve):
    server, before = serve(), (save("a.png", CROSS), save("art/b.png"), files())[-1]
    Path("art/b.png.hints.json").write_text("{")
    key = dropped(server, "a.png", "art/b.png")
    assert ask(server, "files", **key) == {
        "name": "b.png",
        "hintsName": "b.png.hints.json",
        "source": "",
        "file": None,
    }
    assert ask(server, "draw", **key)["source"]["pixels"] == [4, 4]
    assert "no folder" in ask(server, "save", stamp="", **key)
    for name in "file", "a.png":
        assert "open it again" in ask(server, "draw", picture=name)
    assert files() == before | {"art/b.png.hints.json": b"{"}


def test_only_the_last_dropped_pictures_are_held(serve):
    server = serve()
    keys = [dropped(server, save("a.png"), f"{n}.png") for n in range(MOST_DROPPED + 1)]
    assert ["name" in ask(server, "files", **key) for key in keys[:2]] == [False, True]


@pytest.mark.parametrize("options", [{"cells": "4x4"}, {"padding": 1, "border": "clear"}])
def test_a_change_traces_only_the_cell_or_frame_that_it_touches(serve, monkeypatch, options):
    sheet = " ".join(row + row.replace("r", "b") for row in CROSS.split())
    save_animation("a.png", sheet, sheet.replace("#", "."))
    server = serve("a.png", **options)
    hints = [{"at": [x, 2], "frame": 0 if x == 2 else 1, "join": "none"} for x in (6, 2)]
    for action in "draw", "places":
        ask(server, action, hints={**NONE, "diagonals": hints[:1]}, tool="diagonals")
    monkeypatch.setattr(trace, "similarity_graph", spy := Mock(wraps=trace.similarity_graph))
    for action in "draw", "places":
        ask(server, action, hints={**NONE, "diagonals": hints}, tool="diagonals")
    # To see that the hint applies, to draw it, and to find the places.
    assert [len(call.args[0]) for call in spy.call_args_list] == [1, 1, 1]
    page = {"trim": True, "upscale": "2"}
    assert "svg" in ask(server, "draw", hints={**NONE, "diagonals": hints, "page": page})
    assert spy.call_count == 3


def test_places_are_in_the_pictures_own_pixels_and_show_the_hints(serve):
    sheet = " ".join("bbbb" + row for row in CROSS.split())
    server = serve(save("sheet.png", sheet), cells="4x4", padding=3)
    for join in "falling", "rising", "none":
        hints = {**NONE, "diagonals": [hint := {"at": [6, 2], "join": join}]}
        assert hint in ask(server, "places", hints=hints, tool="diagonals")["diagonals"]
    hint = ask(server, "places", tool="corners")["corners"][0]
    hint["sharp"] ^= True
    hints = {**NONE, "corners": [hint]}
    assert hint in ask(server, "places", hints=hints, tool="corners")["corners"]


def test_colours_that_meet_are_offered_with_their_edges(serve):
    server = serve(save("a.png", "_..,,## _..,,## _..,,##"), shading="paper")
    pairs = ask(server, "places", tool="colours")["colours"]
    found = {tuple(pair["pair"]): (pair["blend"], round(pair["spans"][0][0])) for pair in pairs}
    assert found == {("#ebebeb", "#ffffff"): (True, 3), ("#000000", "#ebebeb"): (False, 5)}


def test_hints_under_the_older_name_open_and_are_saved_for_this_picture_alone(serve):
    save("a.png", CROSS), save("a.gif", CROSS)
    Path("a.hints.json").write_text(json.dumps(RISING | {"version": 1}))
    png, gif = serve("a.png"), serve("a.gif")
    ask(png, "save", hints=FALLING, stamp=ask(png, "files")["file"]["stamp"])
    assert [ask(server, "files")["file"]["hints"] for server in (png, gif)] == [FALLING, RISING]


def test_the_source_is_followed_also_through_a_moment_of_being_unreadable(server):
    stamp = ask(server, "files")["source"]
    Path("a cross.png").write_bytes(b"")
    assert ask(server, "files")["source"] != stamp
    assert "empty" in ask(server, "draw")
    save("a cross.png", "rrr ggg")
    drawing = ask(server, "draw", hints=RISING)
    assert drawing["source"]["pixels"] == [3, 2] and "no longer applies" in drawing["notes"][-1]


def test_only_the_hints_file_is_written_and_never_over_a_newer_one(server):
    before = files()
    ask(server, "draw", hints=RISING)
    assert files() == before
    saved = ask(server, "save", hints=RISING, stamp="", path="other.json")["file"]
    assert files().keys() - before.keys() == {"a cross.png.hints.json"}
    assert json.loads(files()["a cross.png.hints.json"]) == saved["hints"] == RISING
    Path("a cross.png.hints.json").write_text(json.dumps(NONE))
    assert "changed by another" in ask(server, "save", hints=FALLING, stamp=saved["stamp"])
    assert json.loads(files()["a cross.png.hints.json"]) == NONE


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
    too_long = {"Content-Length": 2 * LARGEST_PICTURE}
    assert request(server.host, "POST", path.replace("draw", "open"), None, too_long)[0] == 413
    assert ask(server, "draw", hints=NONE | {"page": {"smoothness": 7}}).startswith("smoothness")
    assert ask(server, "draw", hints=NONE | {"page": {"atlas": "a.json"}}).startswith("page may")
    assert ask(server, "download", format="exe").startswith("format must be")
    assert ask(server, "open", name=3, bytes="").startswith("a picture is")
    assert "empty" in ask(server, "open", name="a.png", bytes="")
    assert ask(server, "places", frame="x").startswith("frame must be")
    assert "svg" in ask(server, "draw") and capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("missing.png", 1, "missing.png: "),
        ("a.png --hints a.png", 1, "a.png: "),
        ("bad.png", 1, "bad.hints.json: line 1"),
        ("a.png --hints none", 2, "nowhere to save"),
        ("--hints a.json", 2, "needs its picture"),
        (".", 2, "one picture"),
        ("a.png bad.png", 2, "bad.png"),
    ],
)
def test_the_command_says_in_one_line_why_it_cannot_start(run, words, status, cause):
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
            assert ask(Mock(host=host, token=token), "files", unsaved=True)["name"] == "a.png"
            (idle := HTTPConnection(host)).connect()
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 0
            idle.close()
        finally:
            process.kill()
        assert process.stderr.read().splitlines()[-1].startswith("warning: some changes were not")
