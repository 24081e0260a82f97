"""Pictures of how :class:`~scenetext.classic.detect.swt.SWT` came to its result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import cv2
import numpy as np

from scenetext.core import geometry
from scenetext.core.arrays import Array, Image
from scenetext.core.drawing import draw
from scenetext.core.results import Region
from scenetext.core.stages import Stage, colour_labels, colour_map

if TYPE_CHECKING:
    from scenetext.classic.detect.swt import Pass, Strokes


def draw_stages(
    image: Image,
    passes: Sequence[tuple["Pass", "Strokes", Array]],
    proposals: Array,
    regions: list[Region],
) -> list[Stage]:
    """Show the pass that found the most letters, and then what all the passes add up to."""
    search, strokes, scores = max(
        passes, key=lambda one: (one[2] > 0.5).sum() / one[0].scale ** 0.5
    )
    boxes = strokes.letters.boxes
    left, top, right, bottom = 0, 0, *search.image.shape[1::-1]
    if len(scores):  # a close-up of the best letter and its neighbours
        best = boxes[np.argmax(scores**4 * (boxes[:, 3] - boxes[:, 1]).clip(0, 30))]
        reach = (best[3] - best[1]) * np.array([1.35, 0.9])
        middle = (best[:2] + best[2:]) / 2
        window = np.concatenate([middle - reach, middle + reach])
        left, top, right, bottom = window.clip(0, (right, bottom) * 2).astype(int)
    zoom = 600 / max(right - left, bottom - top)
    close = cv2.resize(search.image[top:bottom, left:right], None, fx=zoom, fy=zoom)
    for x, y, dx, dy, steps in strokes.rays[::2]:
        if left <= x < right and top <= y < bottom:
            start = np.array([x - left, y - top]) + 0.5
            stop = start + np.array([dx, dy]) * (steps + 1) / (abs(dx) + abs(dy))
            ends = (np.array([start, stop]) * zoom).astype(int).tolist()
            cv2.arrowedLine(close, *ends, (255, 60, 60), 1, cv2.LINE_AA, tipLength=0.2)

    def outlined(picture: Image, chosen: Array, colour: tuple[int, int, int]) -> Image:
        return np.asarray(draw(picture, [(geometry.rectangle(*box), "") for box in chosen], colour))

    doubted = outlined(search.image // 2, boxes[scores <= 0.5], (255, 80, 80))
    shade = "dark" if search.dark else "light"
    return [
        Stage(
            "Edges",
            f"Canny edges. Stages 1 to 5 show one of {len(passes)} passes: the one for {shade} "
            f"strokes at scale {search.scale:g}.",
            cv2.cvtColor(search.edges.mask, cv2.COLOR_GRAY2RGB),
        ),
        Stage(
            "Rays",
            "Close up. From each edge pixel a ray follows the gradient, and is kept if it soon "
            "meets an edge that faces it.",
            close,
        ),
        Stage(
            "Stroke widths",
            "Each pixel takes the length of its shortest ray, from blue for thin to red for wide. "
            "A letter comes out in one colour.",
            colour_map(strokes.widths / 16, "turbo") * (strokes.widths > 0)[..., None],
        ),
        Stage(
            "Components",
            "Neighbouring pixels join if their widths are within a factor of three.",
            colour_labels(strokes.labels),
        ),
        Stage(
            "Letters",
            "Components that pass the rules on size and stroke variance. A classifier believes the "
            "green ones, and doubts the red.",
            outlined(doubted, boxes[scores > 0.5], (0, 230, 118)),
        ),
        Stage(
            "Chains",
            "In every pass, like letters chain into lines, and each line is split at its gaps in "
            "several ways. These are the more plausible proposals.",
            np.asarray(draw(image // 2, [(c, "") for c in proposals], (255, 200, 0))),
        ),
        Stage(
            "Words",
            "A second classifier scores the proposals, and the best of those that overlap is kept.",
            np.asarray(draw(image, [(r.polygon, f"{r.confidence:.2f}") for r in regions])),
        ),
    ]
