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
            "gem.png": {
                "frame": box(0, 0, 4, 4),
                "duration": 80,
                "borders": {"left": 1, "top": 1},
                "pivot": {"x": 0.5, "y": 1},
            },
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
                {
                    "data": {"x": 3, "size": [1, 2]},
                    "keys": [{"frame": 1, "bounds": box(1, 1, 2, 2), "pivot": {"x": 1, "y": 2}}],
                }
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


def test_phaser_s_list_gives_the_texture_of_this_picture(convert):
    own = {"image": "img/a.png", "size": {"w": 8, "h": 4}, "frames": [{"frame": box(0, 0, 4, 4)}]}
    other = {"image": "b.png", "frames": [{"frame": box(0, 0, 90, 90)}]}
    convert({"textures": [other, own], "meta": {"version": "3.0"}}, "-o", "b2.png", "--upscale", 2)
    new = {"image": "b2.png", "size": {"w": 16, "h": 8}, "frames": [{"frame": box(0, 0, 8, 8)}]}
    assert json.loads(Path("b2.json").read_text()) == {
        "textures": [new],
        "meta": {"version": "3.0"},
    }


@pytest.mark.parametrize(
    ("output", "packs"), [("a@2x.png", ["b@2x.json"]), ("big.png", None), ("large.png", None)]
)
def test_the_other_packs_are_named_as_this_one_is(convert, output, packs):
    convert(atlas() | {"meta": {"related_multi_packs": ["b.json"]}}, "-o", output)
    meta = json.loads(Path(output).with_suffix(".json").read_text())["meta"]
    assert meta.get("related_multi_packs") == packs


def test_the_cells_of_aseprite_s_grid_share_a_name_and_are_not_trimmed(convert):
    places = box(0, 0, 4, 4), box(4, 0, 4, 4)
    cells = ({"frame": at, "spriteSourceSize": at, "sourceSize": {"w": 8, "h": 4}} for at in places)
    text = '{"frames": {' + ", ".join(f'"t": {json.dumps(cell)}' for cell in cells) + "}}"
    convert(text, "-o", "out", "--split", "--upscale", 8)
    assert np.abs(alpha("out/a_output_t.png") - alone(GEM)).mean() < 1
    assert alpha("out/a_output_t_2.png").shape == (32, 32)
    convert(text, "-o", "big.png", "--upscale", 2)
    written = dict(json.loads(Path("big.json").read_text(), object_pairs_hook=list))["frames"]
    assert [(name, dict(dict(cell)["frame"])["x"]) for name, cell in written] == [
        ("t", 0),
        ("t", 8),
    ]


def test_frames_packed_as_polygons_have_only_their_own_pixels(convert):
    Image.fromarray(draw("rr__ r__b __bb _bbb")).save("a.png")
    frames = {
        "red": {"frame": box(0, 0, 4, 4), "verticesUV": [[0, 0], [3.5, 0], [0, 3.5]]},
        "blue": {"frame": box(0, 0, 4, 4), "verticesUV": [[0, 0], [4, 0], [4, 4], [0, 4]]},
    }
    frames["blue"]["triangles"] = [[1, 2, 3]]
    for words in ("-o", "out", "--split"), ("-o", "big.png"):
        convert({"frames": frames}, *words, "--upscale", 1, "--curves", "pixels")
    assert np.array_equal(alpha("out/a_output_red.png"), draw("rr__ r___ ____ ____")[..., 3])
    assert np.array_equal(alpha("out/a_output_blue.png"), draw("____ ___b __bb _bbb")[..., 3])
    assert np.array_equal(alpha("big.png"), alpha("a.png"))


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
        (atlas() | {"meta": {"size": {"w": 16, "h": 8}}}, "picture of 16×8, but this one is 8×4"),
        (atlas() | {"meta": {"size": {"w": float("nan"), "h": 4}}}, "meta.size.w must be"),
        ('{"frames": [], "a": %s}' % ("[" * 600 + "]" * 600), "nested too deeply"),
        ({"frames": [{"frame": box(0, 0, 4, 4), "triangles": [[0, 1, 2]]}]}, "make a polygon"),
        ({"frames": [{"frame": box(0, 0, 4, 4), "verticesUV": [[np.nan, 0]] * 3}]}, "a polygon"),
        ({"textures": [{"image": "b.png"}, {"image": "c.png"}]}, "textures: 'b.png', 'c.png'"),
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
