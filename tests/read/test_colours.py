"""Fewer colours, a given palette, and colour profiles."""

import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

from depixel.errors import InputError
from support.image_files import DISPLAY_P3, animated, enlarged, load, saved, sprite, still
from support.sprites import DATA, draw, needs_data

P3_RED = 234, 51, 35


def colours_of(*frames):
    return {tuple(pixel[:3]) for frame in frames for pixel in frame[frame[..., 3] > 0].tolist()}


def noisy(pixels, seed=0):
    noise = np.random.default_rng(seed).integers(-6, 7, pixels.shape) * [1, 1, 1, 0]
    return (pixels + noise).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("seed", range(5))
def test_reducing_a_noisy_palette_finds_the_artist_s_colours(seed):
    clean = sprite(seed)
    pixels = still(noisy(clean), colors=5)
    assert len(colours_of(pixels)) == 5
    assert np.abs(pixels.astype(int) - clean).max() <= 6


def test_a_palette_that_is_small_enough_is_left_alone():
    assert np.array_equal(still(draw("_.,;t"), colors=4), draw("_.,;t"))


@pytest.mark.parametrize("colors", [2, [(1, 2, 3)]])
def test_a_blank_picture_stays_blank(colors):
    assert not still(draw("__"), colors=colors).any()


def test_reducing_keeps_alpha_and_the_commonest_shade():
    assert np.array_equal(still(draw("_...,bbt"), colors=2), draw("_....bbt"))


def test_one_eye_outlasts_many_slight_shades():
    pixels = noisy(np.full((30, 30, 4), (200, 160, 120, 255), np.uint8))
    pixels[9, 9] = (0, 0, 0, 255)
    assert still(pixels, colors=2)[9, 9].tolist() == [0, 0, 0, 255]


def test_all_frames_share_one_palette():
    frames = [noisy(sprite(0), seed) for seed in range(3)]
    assert len(colours_of(*load(animated(frames, "PNG"), colors=5).frames)) == 5


def test_a_photograph_s_colours_are_reduced_alike_each_time():
    pixels = np.random.default_rng(0).integers(0, 256, (200, 200, 3), np.uint8)
    first = still(pixels, colors=16)
    assert len(colours_of(first)) == 16
    assert np.abs(first[..., :3].astype(int) - pixels).mean() < 30
    assert np.array_equal(first, still(pixels, colors=16))


@needs_data
@pytest.mark.parametrize(
    ("name", "face", "red"),
    [("sma_toad", (240, 144, 88), (240, 64, 88)), ("smw_mario", (248, 112, 104), (176, 40, 96))],
)
def test_a_face_keeps_its_colour_and_its_cap_stays_red(name, face, red):
    (path,) = (DATA / "paper").rglob(f"{name}_input.png")
    before, after = still(path)[..., :3], still(path, colors=6)[..., :3]
    (new_face,), (new_red,) = (np.unique(after[(before == c).all(2)], axis=0) for c in (face, red))
    assert tuple(new_face) == face
    assert new_red[1] < min(face[1], new_red[0] / 2)
    assert np.array_equal(*((pixels == before[0, 0]).all(2) for pixels in (before, after)))


def test_art_does_not_take_the_backdrop_s_colour():
    backdrop, pale, white = (190, 195, 190), (205, 215, 215), (255, 255, 255)
    art = np.array([[(0, 0, 0), pale, white, white]], np.uint8)
    picture = np.full((3, 6, 3), backdrop, np.uint8)
    picture[1:2, 1:5] = art
    assert still(picture, colors=3)[1, :3, :3].tolist() == [[*backdrop], [0, 0, 0], [*white]]


def test_a_shade_goes_to_the_colour_that_it_lies_beside():
    skin, shade, black, red = [240, 144, 88], [232, 96, 80], [0, 0, 0], [240, 64, 88]
    row = [*[skin] * 9, shade, *[black] * 9, *[red] * 9]
    assert still(np.array([row], np.uint8), colors=3)[0, 9, :3].tolist() == skin


def test_a_dull_green_takes_a_palettes_green_and_not_its_grey():
    palette = [(194, 195, 199), (131, 118, 156), (0, 228, 54), (0, 135, 81)]
    pixels = still(np.array([[(122, 183, 30), (104, 159, 80)]], np.uint8), colors=palette)
    assert pixels[0, :, :3].tolist() == [[0, 228, 54], [0, 135, 81]]


def test_a_shade_goes_before_a_hue_does():
    skin, red, dark_red = [240, 150, 90], [230, 70, 80], [150, 20, 30]
    pixels = still(np.array([[skin, red, red, dark_red]], np.uint8), colors=2)
    assert pixels[0, :, :3].tolist() == [skin, red, red, red]


@pytest.mark.parametrize(
    "data",
    [
        b"GIMP Palette\nName: A\nColumns: 3\n#\n#00ff00\n  0   0  40\tNight sky\n255 0 0\n",
        b"\xef\xbb\xbfGIMP Palette\r\n#Colors: 2\r\n0\t0\t40\t000028\r\n\r\n255\t0\t0\tRos\xe9 2",
        b"GIMP Palette\nChannels: RGBA\n0 255 0 0 Clear\n0 0 40 255 A\n255 0 0 255 B\n",
        b"000028\r\nFF0000\r\n",
        b"\xef\xbb\xbf; mine\n# two colours\n #000028, #f00 // red\n0xff0000ff",
        saved(enlarged(np.uint8([[[0, 0, 40, 255], [255, 0, 0, 255], [0, 255, 0, 0]]]), 8), "PNG"),
    ],
)
def test_the_art_takes_a_palette_s_colours_and_keeps_its_alpha(data, tmp_path):
    (tmp_path / "palette").write_bytes(data)
    pixels = still(draw("_#rtg"), colors=tmp_path / "palette")
    assert pixels[0, :4].tolist() == [[0] * 4, [0, 0, 40, 255], [255, 0, 0, 255], [0, 0, 40, 128]]
    assert colours_of(pixels) == {(0, 0, 40), (255, 0, 0)}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"GIMP Palette\n0 0 0\n0 300 0 Green", "line 3, '0 300 0 Green', is not a colour"),
        (b"000000\nff00f", "line 2, 'ff00f'"),
        (b"255 128 100\n", "line 1"),
        (b"FF000000\nFFFF0000\n", "line 1"),
        ("ff0000".encode("utf-16"), "saved as UTF-8"),
        (b"GIMP Palette\n", "colours, not 0"),
        (saved(np.random.default_rng(0).integers(0, 256, (70, 70, 3), np.uint8), "PNG"), "not 4,"),
    ],
)
def test_a_bad_palette_is_refused_with_its_name_and_the_cause(data, cause, tmp_path):
    (tmp_path / "mine.hex").write_bytes(data)
    with pytest.raises(InputError, match=f"mine.hex: .*{cause}"):
        load(draw("r"), colors=tmp_path / "mine.hex")


def in_p3(*colours, kind="PNG", **how):
    return saved(np.array([colours], np.uint8), kind, icc_profile=DISPLAY_P3, **how)


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
def test_a_profile_s_colours_become_srgb(kind):
    data = in_p3((*P3_RED, 128), kind=kind, lossless=True)
    assert still(data)[0, 0].tolist() == pytest.approx([255, 0, 0, 128], abs=2)


@pytest.mark.parametrize(
    "profile", [ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), DISPLAY_P3[:99]]
)
def test_an_srgb_or_a_damaged_profile_changes_no_number(profile):
    pixels = noisy(sprite(0))
    assert np.array_equal(still(saved(pixels, "PNG", icc_profile=profile)), still(pixels))


@pytest.mark.parametrize("key", [P3_RED, "red", "corner"])
def test_a_key_names_the_file_s_numbers_or_the_colour_that_is_shown(key):
    assert still(in_p3(P3_RED, (9, 9, 9)), key=key)[0, :, 3].tolist() == [0, 255]


def test_a_key_spares_art_that_only_srgb_cannot_tell_from_it():
    assert still(in_p3((255, 0, 0), (250, 0, 0)), key="red")[0, :, 3].tolist() == [0, 255]


def test_a_palette_in_a_profile_keeps_its_order_and_its_key():
    image = Image.fromarray(np.array([[2, 0, 1]], np.uint8))
    image.putpalette([*P3_RED, 200, 0, 200, 40, 90, 60])
    picture = load(saved(image, "PNG", icc_profile=DISPLAY_P3), key=(200, 0, 200))
    assert np.array_equal(picture.palette[[2, 0]], picture.frames[0][0, :2])
    assert (picture.palette[1].tolist(), picture.key.tolist()) == ([200, 0, 200, 0], [200, 0, 200])


def test_a_grey_picture_s_profile_is_followed():
    header = (bytes(8) + b"\2\0\0\0mntrGRAYXYZ ".ljust(28, b"\0") + b"acsp").ljust(128, b"\0")
    # Its one tag is a curve with no points, which stands for linear light.
    linear = header + struct.pack(">I4sII4s8x", 1, b"kTRC", 144, 12, b"curv")
    data = saved(np.uint8([[0, 55, 255]]), "PNG", icc_profile=struct.pack(">I", 156) + linear[4:])
    assert still(data)[0, :, 1].tolist() == pytest.approx([0, 128, 255], abs=1)
