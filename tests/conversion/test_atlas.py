"""A packed picture and its JSON go through together."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import depixel
from support.commands import files
from support.sprites import draw

GEM, BAR = draw("_rr_ rrrr rrgr _rr_"), draw("bb_ bbb _bb _bb")


def box(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def atlas():
    """BAR is packed turned, and was trimmed from a canvas of 6×7."""
    return {
        "frames": {
            "gem.png": {"frame": box(0, 0, 4, 4), "duration": 80, "pivot": {"x": 0.5, "y": 1}},
            "walk/bar 1.png": {
                "frame": box(4, 0, 3, 4),
                "rotated": True,
                "trimmed": True,
                "spriteSourceSize": box(1, 2, 3, 4),
                "sourceSize": {"w": 6, "h": 7},
            },
        },
        "meta": {
            "app": "a packer",
            "image": "a.png",
            "size": {"w": 8, "h": 4},
            "scale": "1",
            "frameTags": [{"name": "walk", "from": 0, "to": 1}],
            "slices": [
                {"keys": [{"frame": 1, "bounds": box(1, 1, 2, 2), "pivot": {"x": 1, "y": 2}}]}
            ],
        },
    }


@pytest.fixture
def convert(run):
    sheet = np.hstack([GEM, np.pad(np.rot90(BAR, -1), ((0, 1), (0, 0), (0, 0)))])
    Image.fromarray(sheet).save("a.png")

    def convert(data, *words):
        Path("a.json").write_text(data if isinstance(data, str) else json.dumps(data))
        return run("a.png", "--atlas", "a.json", *words)

    return convert


def alone(pixels):
    svg = depixel.to_svg(depixel.vectorize(pixels, border="clear"), upscale=8)
    return np.asarray(depixel.rasterize(svg))[..., 3].astype(int)


def alpha(path):
    return np.asarray(Image.open(path).convert("RGBA"))[..., 3]


def test_the_new_json_cuts_each_frame_as_it_is_alone(convert):
    assert convert(atlas(), "-o", "big.png", "--upscale", 8)[0] == 0
    gem, bar = json.loads(Path("big.json").read_text())["frames"].values()
    assert (gem["frame"], bar["frame"]) == (box(0, 0, 32, 32), box(32, 0, 24, 32))
    assert np.abs(alpha("big.png")[:, :32] - alone(GEM)).mean() < 1
    assert np.abs(np.rot90(alpha("big.png")[:24, 32:]) - alone(BAR)).mean() < 3
    assert not alpha("big.png")[24:, 32:].any()


def test_lengths_are_scaled_and_all_else_is_kept(convert):
    convert(atlas(), "-o", "out", "--upscale", 2, "--padding", 1)
    expected = atlas()
    gem, bar = expected["frames"].values()
    gem["frame"] = box(2, 2, 8, 8)
    bar |= {"frame": box(10, 2, 6, 8), "spriteSourceSize": box(2, 4, 6, 8)}
    bar["sourceSize"] = {"w": 12, "h": 14}
    expected["meta"] |= {"image": "a_output.png", "size": {"w": 20, "h": 12}, "scale": "2"}
    expected["meta"]["slices"][0]["keys"][0] |= {
        "bounds": box(2, 2, 4, 4),
        "pivot": {"x": 2, "y": 4},
    }
    assert json.loads(Path("out/a_output.json").read_text()) == expected


def test_an_array_of_frames_means_the_same_as_a_hash(convert):
    listed = atlas()
    listed["frames"] = [{"filename": name, **frame} for name, frame in listed["frames"].items()]
    for folder, data in ("hash", atlas()), ("array", listed):
        convert(data, "-o", folder, "--split", "--format", "svg")
    assert list(files("hash")) == ["a_output_gem.svg", "a_output_walk_bar_1.svg"]
    assert files("array") == files("hash")


def test_a_frame_in_its_own_file_is_upright_and_untrimmed(convert):
    convert(atlas(), "-o", "out", "--split", "--upscale", 8)
    expected = np.pad(alone(BAR), ((16, 8), (8, 16)))
    assert np.abs(alpha("out/a_output_walk_bar_1.png") - expected).mean() < 1
    _, lines = convert(atlas(), "-o", "out", "--split", "--skip-existing")
    assert lines == ["kept 4 existing files"]


def test_no_name_leads_out_of_the_folder_or_onto_another(convert):
    names = "../../x", "/x", "..\\X", "C:x", "..", "", "\0\ud800", "é" * 300
    frames = {name: {"frame": box(0, 0, 4, 4)} for name in names}
    assert convert({"frames": frames}, "-o", "deep/out", "--split", "--format", "svg")[0] == 0
    written = set(files()) - {"a.png", "a.json"}
    assert {Path(name).parent.as_posix() for name in written} == {"deep/out"}
    assert len({name.lower() for name in written}) == len(names)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"frames": {"a": {"frame": box(6, 0, 4, 4)}}}, "'a', 4×4 at (6, 0), reaches outside"),
        ({"frames": {"a": {"frame": box(-1, 0, 4, 4)}}}, "frame 'a': frame.x must be"),
        ({"frames": [{"frame": {"x": 0}}]}, "frame '0': frame.y is missing"),
        ({"frames": [3]}, "frame '0' must be an object"),
        ({"textures": []}, 'no "frames"'),
        ([1], 'no "frames"'),
        ('{"frames":\n}', "a.json: line 2, column 1"),
        ('{"frames": [{"frame": {"x": NaN}}]}', "frame.x must be"),
    ],
)
def test_a_bad_atlas_gets_one_line(convert, data, cause):
    status, (line,) = convert(data, "-o", "out")
    assert (status, files("out")) == (1, {})
    assert cause in line


def test_the_new_json_never_replaces_the_old(convert):
    status, (line,) = convert(atlas(), "-o", "a.webp")
    assert (status, json.loads(Path("a.json").read_text())) == (2, atlas())
    assert "a.json is an input" in line
