import io
from pathlib import Path

import pytest
from PIL import Image

import depixel
from support.commands import FLAG, GEM, files, save, save_animation
from support.image_files import svg_from
from support.sprites import draw


def test_the_public_names_are_there_and_documented():
    assert all(getattr(depixel, name).__doc__ for name in depixel.__all__)
    assert set(depixel.__all__) <= set(dir(depixel))
    assert not hasattr(depixel, "Options")


def test_every_kind_of_source_gives_what_the_command_writes(run):
    path = save("a.png")
    run(path, "-o", "a.svg")
    with Image.open(path) as image:
        svgs = {svg_from(source) for source in ("a.png", path, path.read_bytes(), image, draw(GEM))}
    assert svgs == {Path("a.svg").read_text()}


def test_convert_does_what_the_command_does(run):
    save("a_input.png")
    run("a_input.png", "-o", "command", "--upscale", 3, "--background", "white")
    result = depixel.convert("a_input.png", "python", upscale=3, background=(255, 255, 255))
    assert files("python") == files("command")
    assert result.written == (Path("python/a_output.svg"), Path("python/a_output.png"))


def test_convert_writes_to_a_stream():
    stream = io.BytesIO()
    depixel.convert(draw(GEM), stream, format="webp", upscale=2)
    assert Image.open(stream).size == (12, 10)


def test_convert_raises_after_writing_what_it_can(run):
    with pytest.raises(depixel.LimitError):
        depixel.convert(draw(GEM), "a.png", "a.svg", upscale=10_000)
    assert list(files()) == ["a.svg"]
    with pytest.raises(depixel.InputError, match="no such file"):
        depixel.convert("missing.png", "b.svg")


def test_convert_many_numbers_pictures_that_have_no_name(run, capsys):
    results = depixel.convert_many(iter([draw(GEM), b"", draw(FLAG)]), "out", format="svg")
    assert [len(result.errors) for result in results] == [0, 1, 0]
    assert list(files("out")) == ["picture0_output.svg", "picture2_output.svg"]
    assert capsys.readouterr() == ("", "")


def test_vectorize_does_not_drop_frames_silently(run):
    save_animation("a.png", "rr_ _rr", "_gg gg_", duration=50)
    with pytest.warns(UserWarning, match="first of 2 frames"):
        assert svg_from("a.png") == svg_from("a.png", frame=0)
    assert svg_from("a.png", frame=1) == svg_from(draw("_gg gg_"))
    with pytest.raises(depixel.OptionError, match="from 0 to 1"):
        depixel.vectorize("a.png", frame=2)


def test_an_option_in_the_wrong_place_is_refused():
    with pytest.raises(depixel.OptionError, match="vectorize does not take the option 'shading'"):
        depixel.vectorize(draw(GEM), shading="smooth")
    with pytest.raises(depixel.OptionError, match="to_svg does not take the option 'curves'"):
        depixel.to_svg(depixel.vectorize(draw(GEM)), curves="paper")


def test_rasterize_takes_a_size_within_the_limit_or_the_svgs_own():
    svg = svg_from(draw(GEM))
    assert depixel.rasterize(svg).size == (96, 80)
    assert depixel.rasterize(svg, (12, 10)).size == (12, 10)
    with pytest.raises(depixel.LimitError):
        depixel.rasterize(svg, (20_000, 20_000))
    with pytest.raises(depixel.OptionError):
        depixel.rasterize(svg, (0, 10))


@pytest.mark.parametrize("form", [Path, Path.read_bytes, Image.open, lambda path: draw(GEM)])
def test_convert_many_takes_a_lone_source_as_one_picture(run, form):
    (result,) = depixel.convert_many(form(save("a.png")), "out", format="svg")
    assert [path.read_text() for path in result.written] == [svg_from(draw(GEM))]


@pytest.mark.parametrize("output", [None, ["a.svg"], io.StringIO()])
def test_an_output_of_the_wrong_type_is_refused(output):
    with pytest.raises(depixel.OptionError, match="a path or a binary stream"):
        depixel.convert(draw(GEM), output)


@pytest.mark.parametrize("step", [depixel.to_svg, depixel.rasterize])
def test_a_step_that_is_given_a_path_says_what_it_takes(step):
    with pytest.raises(depixel.InputError, match=f"{step.__name__} takes"):
        step(Path("a.svg"))
