import math

import cv2
import numpy as np
import pytest
from scipy.sparse import coo_array, csgraph
from skimage.measure import regionprops

from scenetext.classic import strokes
from scenetext.classic.letters import find_letters

from pictures import sign


def transform(grey, dark=True):
    return strokes.stroke_width_transform(strokes.find_edges(grey), dark)


@pytest.mark.parametrize("width", [4, 9, 20])
def test_a_bar_has_its_width_in_one_polarity_only(width):
    grey = np.full((120, 80), 255, np.uint8)
    grey[10:110, 30 : 30 + width] = 0
    assert transform(grey)[30:90, 31 : 29 + width] == pytest.approx(width, abs=1)
    assert not transform(grey, dark=False).any()
    assert np.array_equal(transform(255 - grey, dark=False)[30:90], transform(grey)[30:90])


def test_a_ring_has_one_width_in_every_direction():
    radius = np.hypot(*(np.mgrid[:120, :120] - 60))
    widths = transform(np.uint8(255 * np.clip(np.abs(radius - 40) - 3.5, 0, 1)))
    assert np.percentile(widths[np.abs(radius - 40) < 2], [10, 90]) == pytest.approx(8, abs=1.5)


def test_the_median_pass_mends_a_corner():
    grey = np.full((50, 50), 255, np.uint8)
    grey[10:36, 10:16] = grey[30:36, 10:36] = 0
    first, _ = strokes.cast_rays(*strokes.find_edges(grey), -1.0, 28)
    assert first[32:34, 11:13].max() > 20
    assert transform(grey)[32:34, 11:13].max() < 9


def crossed_pixels(x, y, dx, dy, count):
    """The pixels along a ray, from the sorted times at which it crosses the grid's lines."""
    times = [((k + 0.5) * abs(dy), 1) for k in range(count)] + [
        ((k + 0.5) * abs(dx), 0) for k in range(count)
    ]
    for _, sideways in sorted(times)[:count]:
        x, y = (x + (1 if dx > 0 else -1), y) if sideways else (x, y + (1 if dy > 0 else -1))
        yield y, x


def brute_force(edges, max_width):
    widths, rays = np.zeros(edges.mask.shape, np.float32), []
    gradient = np.dstack([edges.dx, edges.dy]).astype(float)
    for y, x in np.argwhere(edges.mask):
        own = gradient[y, x] / np.hypot(*gradient[y, x])
        ray = []
        count = int(max_width * np.abs(gradient[y, x]).sum() / np.hypot(*gradient[y, x]))
        for v, u in crossed_pixels(x, y, *gradient[y, x], count):
            if not (0 <= v < len(widths) and 0 <= u < widths.shape[1]):
                break
            if edges.mask[v, u]:
                cosine = own @ gradient[v, u] / np.hypot(*gradient[v, u])
                if cosine <= 0.5 or len(ray) >= 2:
                    if cosine < -math.cos(math.radians(65)):
                        rays.append(
                            (tuple(np.transpose(ray or [(v, u)])), math.hypot(u - x, v - y))
                        )
                    break
            ray.append((v, u))
    for ray, length in sorted(rays, key=lambda pair: -pair[1]):
        widths[ray] = length
    for ray, _ in rays:
        widths[ray] = np.minimum(widths[ray], np.sort(widths[ray])[len(ray[0]) // 2])
    return widths


@pytest.mark.parametrize("seed", range(4))
def test_the_kernel_agrees_with_brute_force(seed):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(60, 70)), (0, 0), 2.5)
    edges = strokes.find_edges(np.uint8(np.clip(128 + 1500 * noise, 0, 255)))
    expected = brute_force(edges, 15)
    assert np.count_nonzero(expected) > 300
    assert strokes.stroke_width_transform(edges, False, 15) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4))
def test_components_agree_with_a_graph_search(seed):
    widths = np.random.default_rng(seed).choice(np.float32([0, 0, 0, 1, 2, 5, 14]), (20, 25))
    places, values = np.argwhere(widths), widths[widths > 0]
    touch = np.abs(places[:, None] - places).max(axis=2) <= 1
    alike = np.maximum.outer(values, values) <= 3 * np.minimum.outer(values, values)
    count, expected = csgraph.connected_components(coo_array(touch & alike))
    labels, found = strokes.stroke_components(widths)
    assert found == count == len(set(zip(labels[widths > 0], expected, strict=True)))


def test_letters_are_kept_and_a_long_rule_is_not():
    image = np.array(sign("H O L D", 50))
    image[200:205, 20:460] = 0
    edges = strokes.find_edges(image[..., 0].copy())
    widths = strokes.stroke_width_transform(edges)
    labels, count = strokes.stroke_components(widths)
    letters = find_letters(labels, count, widths, edges, image)
    large = [r.bbox for r in regionprops(labels) if r.area > 200]
    assert len(large) == 5
    expected = sorted(
        (x0 - 0.5, y0 - 0.5, x1 + 0.5, y1 + 0.5) for y0, x0, y1, x1 in large if y0 < 190
    )
    assert sorted(map(tuple, letters.boxes)) == expected
