"""GIF and WebP frames are those that Chromium shows, whichever program wrote the file."""

import base64
import io
import struct

import numpy as np
import pytest
from PIL import Image

from depixel.errors import InputError, LimitError
from depixel.read.decode import decode
from support.image_files import animated, saved, written_by
from support.renderers import chromium, difference
from support.sprites import draw

PLAY = """(async (text, type) => {
    const data = Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
    const decoder = new ImageDecoder({data, type});
    await decoder.tracks.ready;
    await decoder.completed;
    const frames = [];
    for (let frameIndex = 0; frameIndex < decoder.tracks.selectedTrack.frameCount; frameIndex++) {
        const {image} = await decoder.decode({frameIndex});
        const [width, height] = [image.displayWidth, image.displayHeight];
        const context = new OffscreenCanvas(width, height).getContext("2d");
        context.drawImage(image, 0, 0);
        frames.push([height, width, [...context.getImageData(0, 0, width, height).data]]);
        image.close();
    }
    return frames;
})"""

SCENES = [
    draw(text)
    for text in (
        "______ _rr___ _rr___ ______",
        "gggggg gg__gg gg__gg gggggg",
        "______ ____bb ____b# ______",
        "______ ______ ______ ______",
        "r_____ _#____ __g___ ___b__",
    )
]
RED, GREEN, BLUE = (bytes(colour[:3]) for colour in draw("rgb")[0])


@pytest.fixture(scope="module")
def agrees():
    """Asserts that a file's frames are Chromium's."""
    browser = chromium()
    browser.show("", (10, 10))

    def agrees(data, levels=0):
        kind = "image/gif" if data.startswith(b"GIF") else "image/webp"
        played = browser.evaluate(f"{PLAY}('{base64.b64encode(data).decode()}', '{kind}')")
        shown = np.array([np.reshape(pixels, (h, w, 4)) for h, w, pixels in played])
        for source in data, Image.open(io.BytesIO(data)):
            frames = decode(source).frames
            assert frames.shape == shown.shape
            assert difference(frames, shown).max() <= levels

    return agrees


@pytest.fixture
def made_by(tmp_path):
    """Runs a program beside the scenes, saved as 0.png and so on, and gives its last file."""
    for number, scene in enumerate(SCENES):
        Image.fromarray(scene).save(tmp_path / f"{number}.png")
    return lambda command: written_by(command, tmp_path)


def gif(*blocks, size=(3, 2), colours=RED + GREEN + BLUE + bytes(3)):
    """A GIF with four shared colours or none, whose background is the second."""
    header = struct.pack("<HHBBB", *size, 0x81 if colours else 0, 1, 0)
    return b"GIF89a" + header + colours + b"".join(blocks) + b";"


def frame(text, at=(0, 0), colours=b""):
    """Indices as rows of digits. Each is a code of one byte, so nothing is compressed."""
    rows = text.split()
    codes = bytes([128, *map(int, "".join(rows)), 129])
    size = (len(rows[0]), len(rows)) if rows else (0, 0)
    head = struct.pack("<4HB", *at, *size, 0x81 if colours else 0)
    return b"," + head + colours + bytes([7, len(codes)]) + codes + b"\0"


def control(disposal=0, clear=None):
    flags = disposal << 2 | (clear is not None)
    return b"!\xf9\x04" + struct.pack("<BHB", flags, 5, clear or 0) + b"\0"


@pytest.mark.parametrize("disposal", ["undefined", "none", "background", "previous"])
@pytest.mark.parametrize(
    "then", ["", "-trim", "-layers optimize", "-layers optimize-plus", "-interlace line"]
)
def test_imagemagick_s_gifs(agrees, made_by, disposal, then):
    # Setting up the dither would take ImageMagick ten times as long as the rest.
    for scenes in "0.png 1.png 2.png 4.png", "( 1.png -alpha off ) 0.png 2.png":
        agrees(made_by(f"magick +dither -dispose {disposal} -delay 5 {scenes} {then} out.gif"))


@pytest.mark.parametrize("disposal", ["none", "asis", "background", "previous"])
@pytest.mark.parametrize("then", ["", "-O1", "-O2", "-O3", "--interlace --crop-transparency"])
def test_gifsicle_s_gifs(agrees, made_by, tmp_path, disposal, then):
    for number, scene in enumerate(SCENES):
        Image.fromarray(scene).save(tmp_path / f"{number}.gif")
    scenes = "0.gif 1.gif 2.gif 3.gif 4.gif"
    agrees(made_by(f"gifsicle --disposal={disposal} {then} {scenes} -o out.gif"))


@pytest.mark.parametrize("how", ["", "-min_size", "-kmax 1", "-mixed", "-lossy"])
@pytest.mark.parametrize("scenes", ["0.png 1.png 2.png 3.png 4.png", "a.png b.png"])
def test_img2webp_s_files(agrees, made_by, tmp_path, how, scenes):
    # Opaque squares on even rows and columns are written with no word of alpha.
    Image.fromarray(draw("rr__ rr__")).save(tmp_path / "a.png")
    Image.fromarray(draw("__gg __gg")).save(tmp_path / "b.png")
    agrees(made_by(f"img2webp {how} {scenes} -o out.webp"), levels=1)


@pytest.mark.parametrize("patch", ["rr rr", "t_ gt"])
@pytest.mark.parametrize("way", ["+0+b", "+0-b", "+1+b", "+1-b"])
def test_a_webp_s_every_disposal_and_blend(agrees, made_by, tmp_path, way, patch):
    (tmp_path / "a.webp").write_bytes(saved(draw(patch), "WEBP", lossless=True))
    (tmp_path / "b.webp").write_bytes(saved(draw("bbbb bbbb"), "WEBP", lossless=True))
    places = [("a", 2, 2), ("b", 0, 0), ("a", 2, 0), ("a", 2, 0), ("b", 2, 2)]
    frames = " ".join(f"-frame {name}.webp +50+{x}+{y}{way}" for name, x, y in places)
    agrees(made_by(f"webpmux {frames} -bgcolor 255,255,0,0 -o out.webp"), levels=2)


@pytest.mark.parametrize("first", range(8))
def test_every_pair_of_gif_disposals(agrees, first):
    for second in range(5):
        patches = frame("00 00"), frame("13 11", (1, 0)), frame("2"), frame("2", (2, 1))
        controls = control(first), control(second, clear=3), b"", control(first)
        agrees(gif(*(a + b for a, b in zip(controls, patches, strict=True))))


ODD_GIFS = {
    "a still smaller than its canvas": gif(frame("2", (1, 1))),
    "a first frame that sticks out": gif(frame("0122", (1, 2)), frame("1")),
    "a later frame that sticks out": gif(frame("0"), frame("12 21", (2, 1)), frame("1", (7, 7))),
    "a canvas of no size": gif(frame("01 12"), size=(0, 0)),
    "a frame of no size": gif(frame("01"), frame(""), frame("2")),
    "an index past the palette": gif(frame("079")),
    "a clear index past the palette": gif(control(clear=9), frame("079")),
    "a palette for one frame": gif(frame("012", colours=BLUE * 4), frame("01")),
    "a grey ramp for a palette": gif(frame("012"), frame("3", colours=b"\0\0\0\1\1\1\2\2\2\3\3\3")),
    "transparency for one frame": gif(control(clear=0), frame("012"), frame("0")),
}


@pytest.mark.parametrize("name", ODD_GIFS)
def test_odd_gifs(agrees, name):
    agrees(ODD_GIFS[name])


def test_disposal_clears_to_nothing_and_holds_for_one_frame():
    data = gif(control(2), frame("00"), frame("1", (2, 1)), frame("2", (0, 1)))
    shown = [draw(text) for text in ("rr_ ___", "___ __g", "___ b_g")]
    assert np.array_equal(decode(data).frames, shown)


def test_a_gif_with_no_trailer_is_read_with_a_warning():
    data = gif(frame("012"), frame("2"))
    assert decode(data).warnings == ()
    for cut in data[:-1], data[:-2], data[:-1] + control()[:4], data[:-1] + b"junk":
        decoded = decode(cut)
        assert np.array_equal(decoded.frames, decode(data).frames)
        assert "no end mark" in decoded.warnings[0]


def test_a_gif_cut_within_a_frame_is_refused():
    with pytest.raises(InputError, match="cut off"):
        decode(gif(frame("012"), frame("012 012"))[:-6])


def test_a_stray_zero_between_a_gif_s_blocks_is_passed_over():
    assert len(decode(gif(b"\0", frame("012"), b"\0", frame("2"))).frames) == 2


def test_a_gif_frame_s_own_size_is_held_to_the_limit():
    huge = frame("0").replace(b"\1\0\1\0", b"\xff\xff\xff\xff")
    with pytest.raises(LimitError, match="65535×65535"):
        decode(gif(frame("0"), huge))


@pytest.mark.parametrize("kind", ["GIF", "PNG"])
def test_a_caller_s_transparency_holds_for_every_frame(kind):
    data = animated([draw("rg"), draw("gr")], "PNG")
    image = Image.open(
        io.BytesIO(gif(frame("01"), frame("10"), size=(2, 1)) if kind == "GIF" else data)
    )
    image.info["transparency"] = 0 if kind == "GIF" else tuple(RED)
    assert np.array_equal(decode(image).frames, [draw("_g"), draw("g_")])
