import math

import cv2
import numpy as np
import pytest
import shapely

from scenetext.core import geometry
from scenetext.core.crops import straighten
from scenetext.core.outlines import fit_outline

from pictures import arc, overlap


def test_a_polygon_is_made_clockwise_from_its_first_point():
    box = geometry.rectangle(0, 0, 4, 2)
    assert np.array_equal(geometry.as_polygon(box[[0, 3, 2, 1]]), box)
    assert geometry.signed_area(box) == 8


@pytest.mark.parametrize(
    "points", [[1, 2, 3, 4], [[0, 0], [1, 1]], [[0, 0], [1, 0], [math.nan, 1]]]
)
def test_what_is_no_polygon_is_refused(points):
    with pytest.raises(ValueError, match="polygon"):
        geometry.as_polygon(points)


@pytest.mark.parametrize("angle", [0, 0.4, -1.2, 3.0])
def test_rotated_rectangles_tell_their_size_and_direction(angle):
    box = geometry.rotated_rectangle((50, 60), 40, 10, angle)
    assert geometry.size(box) == pytest.approx((40, 10))
    assert geometry.direction(box) == pytest.approx(angle)
    assert geometry.size(geometry.turn(box, 1)) == pytest.approx((10, 40))
    assert geometry.size(geometry.grow(box, 0.5, 0.1)) == pytest.approx((50, 12))
    assert overlap(geometry.smallest_rectangle(box), box) > 0.999


def test_a_curved_band_is_measured_along_its_middle():
    band = arc((0, 0), 90, 110, -1, 1, 30)
    assert geometry.size(band) == pytest.approx((200, 20), rel=0.01)
    assert overlap(geometry.section(band, 0.5, 1), arc((0, 0), 90, 110, 0, 1, 30)) > 0.98


def test_intersections_agree_with_box_arithmetic():
    rng = np.random.default_rng(0)
    boxes = np.sort(rng.uniform(0, 50, (30, 2, 2)), axis=1).reshape(-1, 4)
    shapes = geometry.shapes([geometry.rectangle(*box) for box in boxes])
    expected = geometry.box_intersections(boxes[:10], boxes[10:])
    assert geometry.intersections(shapes[:10], shapes[10:]) == pytest.approx(expected)


@pytest.mark.parametrize("quarters", range(4))
def test_straightening_an_upright_box_copies_its_pixels(quarters):
    image = np.random.default_rng(0).integers(0, 255, (40, 60, 3), np.uint8)
    crop = straighten(image, geometry.turn(geometry.rectangle(5, 8, 45, 28), quarters))
    assert np.array_equal(crop, np.rot90(image[8:28, 5:45], quarters))


def test_straightening_undoes_a_perspective_view():
    flat = np.dstack(np.broadcast_arrays(*np.ogrid[:240:6, :240:2], 0)).astype(np.uint8)
    quad = np.float32([[20, 30], [150, 10], [160, 80], [25, 60]])
    view = cv2.getPerspectiveTransform(np.float32(geometry.rectangle(0, 0, 120, 40)), quad)
    crop = straighten(cv2.warpPerspective(flat, view, (200, 100)), quad.astype(float))
    assert np.abs(cv2.resize(crop, (120, 40)).astype(int) - flat)[3:-3, 3:-3].max() <= 5


def test_straightening_unrolls_a_curve():
    y, x = np.mgrid[:200, :300] + 0.5
    radius = np.hypot(x - 150, y - 180).clip(0, 255).astype(np.uint8)
    crop = straighten(np.dstack([radius] * 3), arc((150, 180), 100, 130, -1.2, 1.2, 25))
    assert crop.shape[:2] == (30, 276)
    assert np.abs(crop[..., 0] - np.arange(129, 99, -1)[:, None]).max() <= 1


def mask_of(polygon):
    return shapely.contains_xy(shapely.Polygon(polygon), *(np.mgrid[:200, :200][::-1] + 0.5))


@pytest.mark.parametrize("angle", [0, 0.2, -0.6])
def test_a_straight_mask_gives_a_rectangle(angle):
    box = geometry.rotated_rectangle((100, 100), 90, 16, angle)
    found = fit_outline(mask_of(box))
    assert len(found) == 4
    assert np.abs(found - box).max() < 1


@pytest.mark.parametrize("span", [0.7, 1.4, 1.9])
@pytest.mark.parametrize("smile", [False, True])
def test_a_curved_mask_gives_a_band_that_reads_left_to_right(span, smile):
    band = arc((100, 100), 60, 78, -span, span, 30)
    band = 200 - band if smile else band
    found = fit_outline(mask_of(band))
    assert overlap(found, band) > 0.78
    assert geometry.signed_area(found) > 0
    assert abs(geometry.direction(found)) < 0.1
