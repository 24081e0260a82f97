import struct
import zlib

import numpy as np
import PIL.Image
import pytest

from scenetext import ImageError
from scenetext.core.image import load_image, load_pages

from pictures import encode, sign

GREY = np.arange(256, dtype=np.uint8).reshape(16, 16)


@pytest.mark.parametrize(
    "array",
    [
        GREY,
        GREY[..., None],
        GREY / 255,
        GREY.astype(np.float32),
        GREY.astype(int),
        GREY.astype(np.uint16) * 9 + 1000,
        GREY / 127.5 - 1,
        np.asfortranarray(np.dstack([GREY] * 3)),
        np.dstack([GREY] * 3 + [np.full_like(GREY, 255)]),
    ],
)
def test_arrays_of_any_type_give_the_same_bytes(array):
    image = load_image(array)
    assert image.flags.c_contiguous
    assert np.array_equal(image, np.dstack([GREY] * 3))


@pytest.mark.parametrize("shape", [(5,), (3, 20, 20), (2, 4, 4, 3)])
def test_an_array_of_the_wrong_shape_is_refused(shape):
    with pytest.raises(ImageError, match="height, width"):
        load_image(np.zeros(shape))


def test_white_and_black_letters_both_stay_visible_on_a_clear_ground():
    rgba = np.zeros((1, 3, 4), np.uint8)
    rgba[0, 0], rgba[0, 1] = (255, 255, 255, 255), (0, 0, 0, 255)
    assert load_image(rgba)[0, :, 0].tolist() == [255, 0, 128]


def test_exif_can_be_ignored_for_data_sets():
    (exif := PIL.Image.Exif())[0x112] = 6
    content = encode(sign("A"), "JPEG", exif=exif)
    assert load_image(content).shape == (480, 240, 3)
    assert load_image(content, exif=False).shape == (240, 480, 3)


def test_no_page_of_a_tiff_is_dropped():
    content = encode(sign("A"), "TIFF", save_all=True, append_images=[sign("B", canvas=(50, 60))])
    assert [page.shape[:2] for page in load_pages(content)] == [(240, 480), (60, 50)]
    with pytest.raises(ImageError, match="2 pages"):
        load_image(content)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF"])
@pytest.mark.filterwarnings("ignore")
def test_a_truncated_file_is_named(tmp_path, kind):
    content = encode(sign("OPEN"), kind)
    (path := tmp_path / "cut.img").write_bytes(content[: len(content) // 2])
    with pytest.raises(ImageError, match=r"cut\.img: .*damaged"):
        load_image(path)


def test_too_many_pixels_are_refused_from_the_header_alone():
    content = bytearray(encode(sign("A")))
    content[16:24] = struct.pack(">II", 20_000, 20_000)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    limit = PIL.Image.MAX_IMAGE_PIXELS
    with pytest.raises(ImageError, match="20000×20000 is over the limit of 300 megapixels"):
        load_image(bytes(content))
    assert limit == PIL.Image.MAX_IMAGE_PIXELS


@pytest.mark.filterwarnings("error")
def test_a_phone_s_200_megapixels_are_accepted():
    assert load_image(encode(PIL.Image.new("1", (16320, 12240)))).shape == (12240, 16320, 3)
