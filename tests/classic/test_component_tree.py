import numpy as np
import pytest
from scipy import ndimage
from skimage import measure, morphology

from scenetext.classic import extremal
from scenetext.classic.component_tree import component_tree


def random_picture(seed):
    rng = np.random.default_rng(seed)
    return rng.choice([0, 3, 4, 90, 254, 255], rng.integers(1, 14, 2)).astype(np.uint8)


@pytest.mark.parametrize("seed", range(25))
def test_the_tree_holds_every_component_with_its_descriptors(seed):
    grey = random_picture(seed)
    tree = component_tree(grey)
    expected = set()
    for level in np.unique(grey):
        labels, count = ndimage.label(grey <= level)
        expected |= {(labels == label).tobytes() for label in range(1, count + 1)}
    masks = [tree.mask(region) for region in range(len(tree.parent))]
    assert sorted(mask.tobytes() for mask in masks) == sorted(expected)
    for region, mask in enumerate(masks):
        (props,) = measure.regionprops(mask.astype(int))
        top, left, bottom, right = props.bbox
        across, down = (np.abs(np.diff(np.pad(mask, 1).astype(int), axis=a)).sum() for a in (1, 0))
        assert tree.boxes[region].tolist() == [left, top, right, bottom]
        assert (tree.area[region], tree.level[region]) == (props.area, grey[mask].max())
        assert (tree.crossings[region], tree.perimeter[region]) == (across, across + down)
        assert tree.euler[region] == measure.euler_number(mask, connectivity=1)


def test_parents_agree_with_scikit_image_s_max_tree():
    grey = np.random.default_rng(1).integers(0, 12, (20, 30), np.uint8)
    tree, (parent, _) = component_tree(grey), morphology.max_tree(255 - grey)
    above = tree.pixels.ravel()[parent]
    rises = grey.ravel()[parent] > grey
    assert np.array_equal(above[rises], tree.parent[tree.pixels][rises])
    assert np.array_equal(above[~rises], tree.pixels[~rises])


def steps(*widths):
    """Nested regions of these areas, one at each level."""
    return component_tree(
        np.searchsorted(widths, np.arange(widths[-1]), "right").astype(np.uint8)[None]
    )


def test_a_region_that_stops_growing_is_maximally_stable():
    tree = steps(10, 16, 24, 25, 26, 40, 60, 90)
    growth = extremal.variation(tree, 2)
    assert growth[:3] == pytest.approx([14 / 10, 9 / 16, 2 / 24])
    assert tree.area[extremal.maximally_stable(tree, growth, 0.4)].tolist() == [24]


@pytest.mark.parametrize("seed", range(10))
def test_variation_and_peaks_against_brute_force(seed):
    grey = random_picture(seed)
    tree, rng = component_tree(grey), np.random.default_rng(seed)
    masks = [tree.mask(region) for region in range(len(tree.parent))]
    for mask, level, growth in zip(masks, tree.level, extremal.variation(tree, 3), strict=True):
        labels = ndimage.label(grey.astype(int) <= level + 3)[0]
        assert growth == pytest.approx((labels == labels[mask][0]).sum() / mask.sum() - 1)
    merits, chosen = rng.random(len(masks)), rng.random(len(masks)) < 0.7

    def beaten(i):
        alike = [(masks[i] & m).sum() > 0.5 * (masks[i] | m).sum() for m in masks]
        return (merits[chosen & alike] > merits[i]).any()

    expected = [i for i in np.flatnonzero(chosen) if not beaten(i)]
    assert extremal.peaks(tree, chosen, merits, 0.5).tolist() == expected


@pytest.mark.parametrize(("joined", "areas"), [(0.5, [1, 1]), (0.1, [3])])
def test_pruning_keeps_two_letters_or_their_union_whichever_is_steadier(joined, areas):
    tree = component_tree(np.array([[0, 1, 0, 2]], np.uint8))
    costs = np.where(tree.area == 3, joined, 0.3)
    assert tree.area[extremal.prune(tree, tree.area < 4, costs)].tolist() == areas
