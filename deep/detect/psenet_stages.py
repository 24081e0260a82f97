"""Pictures of how :class:`~scenetext.deep.detect.psenet.PSENet` came to its result."""

from collections.abc import Sequence

import numpy as np

from scenetext.core.arrays import Array, Image
from scenetext.core.drawing import draw
from scenetext.core.results import Region
from scenetext.core.stages import Stage, colour_labels, colour_map
from scenetext.deep.detect.truth import sigmoid


def draw_stages(
    image: Image,
    patches: Sequence[tuple[float, Array, list[Array], list[Region]]],
    regions: list[Region],
) -> list[Stage]:
    """Show the patch that found the most words: its scale, logits, growing labels and regions."""
    scale, logits, growth, _ = max(patches, key=lambda patch: len(patch[3]))
    probabilities = sigmoid(logits)
    return [
        Stage(
            "Whole words",
            "The network's probability that a pixel lies in a word. Close words run together. "
            f"Shown is what holds most words, at scale {scale:g}.",
            colour_map(probabilities[-1], "magma"),
        ),
        Stage(
            "Smallest kernels",
            "Its probability for each word shrunk to a core. The cores stay apart.",
            colour_map(probabilities[0], "magma"),
        ),
        Stage("Seeds", "Each connected core starts one word.", colour_labels(growth[0])),
        Stage(
            "Growing",
            "The seeds spread, a pixel at a time, through the middle kernel.",
            colour_labels(growth[1]),
        ),
        Stage(
            "Grown",
            "Then through the whole words. A contested pixel goes to the first to arrive.",
            colour_labels(growth[-1]),
        ),
        Stage(
            "Words",
            "Each shape that is confident enough gets a polygon, and the scales are merged.",
            np.asarray(draw(image, [(r.polygon, f"{r.confidence:.2f}") for r in regions])),
        ),
    ]
