import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import skimage.data
from PIL import Image, ImageDraw

from scenetext.core import geometry

from pictures import encode, font, sign

TEXT = "OPEN DAILY"
GREY = np.asarray(sign(TEXT).convert("L"))


def alpha_only(shade):
    return Image.fromarray(np.dstack([np.full_like(GREY, shade)] * 3 + [255 - GREY]))


FILES = {
    "white in alpha": lambda: encode(alpha_only(255)),
    "black in alpha": lambda: encode(alpha_only(0)),
    "grey and alpha": lambda: encode(alpha_only(255).convert("LA")),
    "16-bit png": lambda: encode(Image.fromarray(GREY.astype(np.uint16) * 4 + 3000)),
    "16-bit tiff": lambda: encode(Image.fromarray(GREY.astype(np.uint16) * 16), "TIFF"),
    "cmyk": lambda: encode(sign(TEXT).convert("CMYK"), "JPEG"),
    "palette": lambda: encode(sign(TEXT).quantize(8)),
    "clear palette": lambda: encode(alpha_only(255).quantize(8)),
    "1-bit": lambda: encode(Image.fromarray(GREY > 127)),
    "webp": lambda: encode(sign(TEXT), "WEBP"),
    "bmp": lambda: encode(sign(TEXT), "BMP"),
    "heic": Path(__file__).with_name("open_daily.heic").read_bytes,
}


@pytest.mark.parametrize("kind", FILES)
def test_modes_and_formats(reader, cli, kind):
    content = FILES[kind]()
    assert reader.read(content).text == TEXT
    assert cli("read", "-", stdin=content).out == TEXT + "\n"


@pytest.mark.parametrize(
    ("tag", "turn"), [(6, "ROTATE_90"), (3, "ROTATE_180"), (2, "FLIP_LEFT_RIGHT")]
)
def test_exif_rotation_from_every_source(reader, tmp_path, tag, turn):
    (exif := Image.Exif())[0x112] = tag
    content = encode(sign(TEXT).transpose(Image.Transpose[turn]), "JPEG", exif=exif, quality=95)
    (path := tmp_path / "photo.jpg").write_bytes(content)
    expected = reader.read(sign(TEXT)).words[0].polygon
    for source in path, content, Image.open(io.BytesIO(content)):
        result = reader.read(source)
        assert (result.text, result.width) == (TEXT, 480)
        assert np.abs(result.words[0].polygon - expected).max() < 5


@pytest.mark.parametrize(
    ("text", "size", "canvas"),
    [
        ("Grand opening this Saturday at the old market hall", 34, (3000, 50)),
        ("STOP", 1300, (4000, 3000)),
        ("EXIT", 24, (60, 20)),
        ("7", 60, (300, 300)),
        ("1", 200, (400, 300)),
        ("Crème €4.20", 40, (480, 240)),
        ("Call 555-0142", 40, (480, 240)),
        ("+44 20 7946 0958", 36, (480, 240)),
    ],
)
def test_shapes_sizes_and_short_texts(reader, text, size, canvas):
    assert reader.read(sign(text, size, canvas)).text == text


def test_a_long_screenshot(reader):
    picture = Image.new("RGB", (1080, 12000), "white")
    lines = [f"Message number {index} was sent today" for index in range(100, 160)]
    for index, line in enumerate(lines):
        ImageDraw.Draw(picture).text(
            (40, 60 + 199 * index), line, "black", font(24, "DejaVuSans.ttf")
        )
    assert reader.read(picture).text.split("\n") == lines


@pytest.mark.parametrize("angle", [10, -10, 90, 180, 270])
def test_turned_text_is_read_in_order_from_its_own_top_left(reader, angle):
    text = "NO PARKING\nbetween 6 and\neleven daily"
    picture = sign(text, 36, (480, 480)).rotate(angle, Image.Resampling.BICUBIC, fillcolor="white")
    result = reader.read(picture)
    assert result.text == text
    assert np.cos(geometry.direction(result.words[1].polygon) + np.radians(angle)) > 0.99


def test_two_signs_side_by_side(reader):
    left, right = "FRESH BREAD\nbaked daily", "USED BOOKS\nbought here"
    picture = np.hstack([sign(left, 34, (340, 200)), sign(right, 34, (340, 200), "white", "navy")])
    assert reader.read(picture).text == f"{left}\n{right}"


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.full((300, 400), 255, np.uint8),
        lambda: np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8),
        skimage.data.grass,
        skimage.data.brick,
        skimage.data.moon,
        skimage.data.immunohistochemistry,
        lambda: np.zeros((0, 0, 3)),
    ],
)
def test_no_text_gives_no_words(reader, make):
    assert reader.read(make()).words == []


@pytest.mark.parametrize(
    "array", [GREY, GREY / 255, np.repeat(GREY, 2, 1)[:, ::2], np.asarray(alpha_only(0))]
)
def test_arrays(reader, array):
    assert reader.read(array).text == TEXT


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_48_megapixels_read_in_under_one_and_a_half_gigabytes(tmp_path):
    sign(TEXT, 500, (8000, 6000)).save(path := tmp_path / "large.jpg")
    script = (
        "import sys, scenetext; print(scenetext.read(sys.argv[1]).text);"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    text, peak = subprocess.check_output(
        [sys.executable, "-c", script, path], text=True
    ).splitlines()
    assert text == TEXT
    assert int(peak) * 1024 < 1.5e9
