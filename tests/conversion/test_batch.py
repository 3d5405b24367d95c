"""Many pictures, by worker processes and by executors."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from PIL import Image

import depixel
from depixel.conversion import picture, workers
from depixel.conversion.duration import is_long
from depixel.conversion.jobs import Job, Output
from depixel.options import Options
from support.commands import files, in_process, save
from support.sprites import random_picture

forks = pytest.mark.skipif(
    multiprocessing.get_all_start_methods()[0] != "fork", reason="workers must inherit a fault"
)


@pytest.fixture
def expected(run):
    """Five pictures and a bad file in the folder `in`; gives their results, made one by one."""
    os.mkdir("in")
    for seed in range(5):
        Image.fromarray(random_picture(seed)).save(f"in/{seed}.png")
    Path("in/bad.png").touch()
    run("in", "-o", "serial", "--upscale", 2, "--jobs", 1)
    assert len(files("serial")) == 10
    return files("serial")


def fail_on_picture_2(monkeypatch, fault):
    read, marked = picture.read, Path("in/2.png").read_bytes()

    def faulty(source, options):
        if source in (Path("in/2.png"), marked):
            fault()
        return read(source, options)

    monkeypatch.setattr(picture, "read", faulty)


def failed(results):
    return [Path(result.source).name for result in results if result.errors]


def test_any_number_of_jobs_gives_the_same_bytes(run, expected):
    status, lines = run("in", "-o", "out", "--upscale", 2, "--jobs", 3)
    assert (status, files("out")) == (1, expected)
    assert lines == [
        "error: in/bad.png: the file is empty",
        "wrote 10 files to out/; 1 of 6 pictures failed: in/bad.png",
    ]
    assert not multiprocessing.active_children()


def test_workers_that_start_afresh_give_the_same_bytes(expected):
    spawn = "import multiprocessing; multiprocessing.set_start_method('spawn')"
    in_process("in", "-o", "out", "--upscale", "2", "--jobs", "2", prelude=spawn)
    assert files("out") == expected


def test_only_much_work_is_worth_workers():
    def jobs(count, side):
        source = np.zeros((side, side, 4), np.uint8)
        return [Job(source, Path(), Options(), outputs=(Output("svg", None),))] * count

    assert not is_long(jobs(5, 32))
    assert is_long(jobs(500, 32))
    assert is_long(jobs(2, 1024))


@forks
@pytest.mark.parametrize("own_pool", [False, True])
def test_a_dead_worker_loses_only_its_own_picture(expected, monkeypatch, own_pool):
    fail_on_picture_2(monkeypatch, lambda: os._exit(9))
    with ProcessPoolExecutor(2) as pool:
        results = depixel.convert_many(
            "in", "out", upscale=2, jobs=2, executor=pool if own_pool else None
        )
    assert failed(results) == ["2.png", "bad.png"]
    assert "worker died" in str(results[2].errors[0])
    assert files("out") == {name: data for name, data in expected.items() if name[0] != "2"}


@forks
def test_a_picture_whose_worker_dies_once_is_tried_again(expected, monkeypatch):
    def die_once():
        if not os.path.exists("died"):
            Path("died").touch()
            os._exit(9)

    fail_on_picture_2(monkeypatch, die_once)
    depixel.convert_many("in", "out", upscale=2, jobs=2)
    assert os.path.exists("died")
    assert files("out") == expected


def test_a_bug_that_one_picture_meets_does_not_lose_the_others(expected, monkeypatch):
    fail_on_picture_2(monkeypatch, lambda: 1 / 0)
    results = depixel.convert_many("in", "out", upscale=2, jobs=1)
    assert failed(results) == ["2.png", "bad.png"]
    assert isinstance(results[2].errors[0].__cause__, ZeroDivisionError)


@forks
def test_ctrl_c_stops_busy_workers_at_once_and_without_a_traceback(expected):
    code = """
import os, signal
from depixel.conversion import picture
from depixel.cli import main
picture.read = lambda *_: (os.write(1, b"."), signal.pause())
signal.signal(signal.SIGINT, signal.default_int_handler)
raise SystemExit(main(["in", "-o", "out", "--jobs", "2"]))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], start_new_session=True, **pipes) as process:
        assert process.stdout.read(2) == b".."
        os.killpg(process.pid, signal.SIGINT)
        # The pipes close only when the workers are gone too.
        _, messages = process.communicate(timeout=60)
    (line,) = messages.splitlines()
    assert (process.returncode, os.path.exists("out")) == (130, False)
    assert b"interrupted" in line


def test_an_executor_gets_bytes_and_a_bounded_number_of_them(expected, monkeypatch):
    monkeypatch.setattr(workers, "IN_FLIGHT", 2)
    sources = []

    class Watched(ThreadPoolExecutor):
        def submit(self, function, work, job):
            sources.append(job.source)
            assert len(sources) - len(files("out")) // 2 <= 2
            return super().submit(function, work, job)

    with Watched(2) as pool:
        results = depixel.convert_many(["in", "missing.png"], "out", upscale=2, executor=pool)
    assert (failed(results), files("out")) == (["bad.png", "missing.png"], expected)
    assert {type(source) for source in sources} == {bytes}


def test_a_dask_cluster_gives_the_same_bytes(expected):
    distributed = pytest.importorskip("distributed")
    settings = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        results = depixel.convert_many("in", "out", upscale=2, executor=client.get_executor())
    assert (failed(results), files("out")) == (["bad.png"], expected)
    assert isinstance(results[-1].errors[0], depixel.InputError)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_script_without_the_main_guard_is_told_so_and_gets_its_results(expected, method):
    Path("script.py").write_text(
        "import multiprocessing, depixel\n"
        f"multiprocessing.set_start_method({method!r}, force=True)\n"
        "depixel.convert_many('in', 'out', upscale=2, format='svg', jobs=2)"
    )
    process = subprocess.run([sys.executable, "script.py"], capture_output=True, timeout=120)
    svgs = {name: data for name, data in expected.items() if name.endswith(".svg")}
    assert (process.returncode, files("out")) == (0, svgs)
    assert b"Traceback" not in process.stderr
    assert (b"__main__" in process.stderr) == (method != "fork")


@forks
def test_ctrl_c_while_a_worker_starts_is_not_lost(expected):
    prelude = """
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
press = lambda: signal.raise_signal(signal.SIGINT)
os.register_at_fork(after_in_parent=press, after_in_child=press)
"""
    process = in_process("in", "-o", "out", "--jobs", "2", prelude=prelude)
    assert (process.returncode, len(process.stderr.splitlines())) == (130, 1)


def test_windows_gets_no_more_workers_than_it_can_wait_on(expected, monkeypatch):
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(workers, "MOST_ON_WINDOWS", 2)
    monkeypatch.setattr(workers, "wait", wait := Mock(wraps=workers.wait))
    depixel.convert_many("in", "out", format="svg", jobs=5)
    assert max(len(call.args[0]) for call in wait.call_args_list) == 2


@forks
def test_a_worker_that_dies_before_it_starts_is_noticed_though_its_pipe_stays_open(
    expected, monkeypatch
):
    """As on Windows, where the parent holds the worker's end until the worker has taken it."""
    make_pipe, held = multiprocessing.Pipe, []

    def pipe():
        ours, theirs = make_pipe()
        held.append(os.dup(theirs.fileno()))
        return ours, theirs

    monkeypatch.setattr(multiprocessing, "Pipe", pipe)
    monkeypatch.setattr(workers, "_serve", lambda *_: os._exit(1))
    with pytest.warns(UserWarning, match="__main__"):
        depixel.convert_many("in", "out", upscale=2, jobs=2)
    for descriptor in held:
        os.close(descriptor)
    assert files("out") == expected


def test_a_palette_reaches_workers_that_have_no_disk(run):
    Path("two.hex").write_text("ff0000\n000000\n")

    class Elsewhere(ThreadPoolExecutor):
        def submit(self, *work):
            os.remove("two.hex")
            return super().submit(*work)

    with Elsewhere(1) as pool:
        depixel.convert_many(save("a.png"), "out", colors="two.hex", edges="hard", executor=pool)
    colours = Image.open("out/a_output.png").convert("RGBA").getcolors()
    assert {colour[:3] for _, colour in colours if colour[3]} == {(255, 0, 0), (0, 0, 0)}
