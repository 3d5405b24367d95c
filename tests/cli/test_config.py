import pytest

from depixel.cli.config import read_config
from depixel.errors import OptionError

TEXT = "language=Python\nos=Windows\nupscale=8\n"


@pytest.fixture
def config(tmp_path):
    def config(content):
        path = tmp_path / "config.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_config(path)

    return config


@pytest.mark.parametrize(
    "content",
    [
        *(
            TEXT.encode(code)
            for code in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ),
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        "# größer\nupscale=8".encode("cp1252"),
        "\n[depixel]\n; a comment\n// another\n  UpScale :\t8  \n\n",
        "upscale = '8'",
        '"upscale": “8”,',
        "upscale = 8 # was: 16",
        'upscale = "8"# a comment',
        "upscale = 8, #add more",
        "upscale 8 ; was = 16",
        "--upscale=8",
        "upscale\xa0=\xa08",
        "language＝Ｐｙｔｈｏｎ\nｕｐｓｃａｌｅ：８",
        "language = python 3.11\nupscale = 8\nupscale = 8",
    ],
)
def test_it_is_taken_as_people_type_and_save_it(config, content):
    assert config(content) == ({"upscale": 8}, [])


@pytest.mark.parametrize("line", ["key=#ff00ff#it", "key = #F0F # magenta", 'key: "#ff00ff" # it'])
def test_a_hex_colour_is_not_a_comment(config, line):
    assert config(line) == ({"key": ((255, 0, 255),)}, [])


@pytest.mark.parametrize("line", ["skip-existing = yes", "Skip Existing: TRUE", "skip_existing"])
def test_a_switch_goes_by_its_flags_name(config, line):
    assert config(line) == ({"skip_existing": True}, [])


@pytest.mark.parametrize("line", [r"debug = C:\stages#2", r'debug: "C:\stages#2" # here'])
def test_a_folders_name_is_kept_whole(config, line):
    assert str(config(line)[0]["debug"]) == r"C:\stages#2"


@pytest.mark.parametrize("line", ["upscale = big", "upscale =", "upscale", "upscale = 8 16"])
def test_a_bad_value_names_file_line_and_cause(config, line):
    with pytest.raises(OptionError, match=r"config\.txt, line 3: upscale must be a whole number"):
        config(f"# sizes\r\n\r\n{line}")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("upsacle = 4", "did you mean upscale?"),
        ("language = Java", "only in Python"),
        ("My settings", "unknown key"),
        ("seed = 2", "overrides line 1"),
    ],
)
def test_a_doubtful_line_gets_a_warning_and_the_rest_still_counts(config, line, words):
    settings, (warning,) = config(f"seed = 1\n{line}\nupscale = 8")
    assert settings["upscale"] == 8
    assert "line 2" in warning
    assert words in warning


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0\0\0\0\0\0", rb"{\rtf1 upscale=8}"])
def test_a_file_that_is_not_plain_text_is_refused(config, content):
    with pytest.raises(OptionError, match="not a plain text file"):
        config(content)


@pytest.mark.parametrize(
    ("line", "settings", "warned"),
    [
        ("format = svg; png", {"format": ("svg", "png")}, False),
        ("format = svg;gif;png ; all three", {"format": ("svg", "png", "gif")}, False),
        ("format = svg ; png is slow", {"format": ("svg",)}, False),
        ("upscale = 8; shading = smooth", {"upscale": 8}, True),
        ("key = #f0f + corner # both", {"key": ((255, 0, 255), "corner")}, False),
    ],
)
def test_nothing_after_a_separator_is_dropped_without_a_word(tmp_path, line, settings, warned):
    (tmp_path / "config.txt").write_text(line)
    found, warnings = read_config(tmp_path / "config.txt")
    assert (found, bool(warnings)) == (settings, warned)


@pytest.mark.parametrize(
    "value",
    [
        "#ff00ff, #00ff00",
        "#ff00ff,#00ff00 # both",
        "#f0f #0f0 ; blue",
        "#f0f; #0f0",
        "magenta #00ff00",
        "magenta, lime,",
        '"#f0f", "#0f0" // both',
        "255,0,255 + 0, 255, 0",
        "rgb(255, 0, 255) rgb(0, 255, 0)",
    ],
)
def test_every_colour_of_a_list_counts(config, value):
    assert config(f"key = {value}") == ({"key": ((255, 0, 255), (0, 255, 0))}, [])


@pytest.mark.parametrize("line", ["key = #f0f, #0f0f0", "background = #fff, #000"])
def test_a_second_colour_that_cannot_count_is_an_error(config, line):
    with pytest.raises(OptionError, match="line 1"):
        config(line)


def test_a_name_in_another_encoding_is_not_guessed_at(config):
    with pytest.raises(OptionError, match=r"line 1: .*save the file as UTF-8"):
        config("debug = größer".encode("cp1252"))


def test_a_name_may_hold_an_apostrophe_or_a_pattern(config):
    settings, _ = config("debug = Jo's and Al's # theirs\nname = {name}@4x ; large")
    assert (str(settings["debug"]), settings["name"]) == ("Jo's and Al's", "{name}@4x")
