from collections import Counter
from contextlib import closing
from itertools import count, islice

import numpy as np
import pytest
import torch

import scenetext
from scenetext.deep.training import variation
from scenetext.deep.training.replay import Rows, bundles, replay

CPU = torch.device("cpu")


def numbered():
    """Two samples a batch, in two widths. Each of a sample's tensors tells its number."""
    for number in count(0, 2):
        numbers = np.array([number, number + 1])
        images = np.zeros((2, 3, 5 + number % 4), np.float32) + numbers[:, None, None]
        yield Rows.of(odd=(numbers % 2).astype(np.uint8), images=images.astype("f"), ids=numbers)


def test_replayed_samples_are_whole_and_of_one_width():
    seen, widths = Counter(), set()
    with closing(replay(bundles(numbered()), CPU, 10**6)) as batches:
        for batch in islice(batches, 60):
            assert batch.replayed and len(batch) > 2
            assert (batch["images"] == batch["ids"][:, None, None]).all()
            assert (batch["odd"] == batch["ids"] % 2).all()
            seen.update(batch["ids"].tolist())
            widths.add(batch["images"].shape[2])
    assert widths == {5, 7}
    assert max(seen.values()) > 1


def test_old_samples_are_forgotten_when_memory_is_full():
    with closing(replay(bundles(numbered()), CPU, 2000)) as batches:
        last = list(islice(batches, 100))[-1]
    assert last["ids"].min() > 60


def test_an_error_in_making_batches_reaches_the_learner():
    def broken():
        yield from islice(numbered(), 30)
        raise scenetext.ImageError("damaged", "7.png")

    with pytest.raises(scenetext.ImageError, match="damaged"):
        list(replay(bundles(broken()), CPU, 10**6))


def test_maps_at_a_coarser_stride_are_warped_with_their_pictures():
    torch.manual_seed(0)
    pictures = torch.zeros(30, 3, 64, 64)
    pictures[..., 8:24, 36:56] = 1
    grid = variation.distortion(pictures, 0.25, 0.25, 0.2, 0.5)
    warped, maps = variation.warped(pictures, grid), variation.warped(pictures[..., ::2, ::2], grid)
    assert (torch.nn.functional.avg_pool2d(warped, 2) - maps).abs().mean() < 0.005
    changed = (warped - pictures).abs().flatten(1).amax(1) > 1e-3
    assert 10 < changed.sum() < 28
