"""Spoiling pictures by set amounts, to see how methods bear it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from scenetext.core import geometry
from scenetext.core.arrays import Array, Image
from scenetext.core.crops import resize

PHOTO_SIDE, CROP_HEIGHT = 640, 48

#: Each kind's axis label, and its amounts from none to most.
KINDS: dict[str, tuple[str, tuple[float, ...]]] = {
    "blur": ("Gaussian σ, pixels", (0, 1.5, 3, 5)),
    "noise": ("σ, grey levels", (0, 15, 35, 70)),
    "contrast": ("share kept", (1, 0.4, 0.15, 0.05)),
    "rotation": ("degrees", (0, 10, 25, 45)),
    "shrinking": ("scale", (1, 0.5, 0.33, 0.2)),
}


@dataclass(frozen=True)
class Degradation:
    """One amount of one kind. Pictures are first brought to a common size, so amounts compare."""

    kind: str = "shrinking"
    amount: float = 1

    def __str__(self) -> str:
        return f"{self.kind}-{self.amount:g}"

    def apply(self, image: Image, crop: bool) -> tuple[Image, Array]:
        """Return the spoilt picture, and the 2 × 3 matrix that takes points into it."""
        before = np.array(image.shape[1::-1])
        scale = CROP_HEIGHT / before[1] if crop else PHOTO_SIDE / before.max()
        size = np.maximum(
            np.rint(before * scale * (self.amount if self.kind == "shrinking" else 1)), 1
        )
        image = resize(image, *size.astype(int).tolist())
        matrix = np.column_stack([np.diag(size / before), (0, 0)])
        if self.kind == "blur":
            image = cv2.GaussianBlur(image, (0, 0), self.amount)
        elif self.kind == "noise":
            noise = np.random.default_rng(0).normal(0, self.amount, image.shape)
            image = np.clip(np.rint(image + noise), 0, 255).astype(np.uint8)
        elif self.kind == "contrast":
            image = cv2.convertScaleAbs(image, alpha=self.amount, beta=128 * (1 - self.amount))
        elif self.kind == "rotation":
            turn = geometry.rotation(math.radians(self.amount))
            box = geometry.bounds(geometry.rectangle(0, 0, *size) @ turn)
            centred = turn.sum(axis=0) / 2 - 0.5  # OpenCV counts from the centres of pixels
            warp = np.column_stack([turn.T, centred - box[:2]])
            canvas = np.ceil(box[2:] - box[:2]).astype(int).tolist()
            image = cv2.warpAffine(image, warp, canvas, borderValue=cv2.mean(image))
            matrix = np.column_stack([turn.T @ matrix[:, :2], -box[:2]])
        return image, matrix


def series(kind: str) -> list[Degradation]:
    """Return a kind's steps. Every kind starts from the same unspoilt one."""
    return [Degradation(), *(Degradation(kind, amount) for amount in KINDS[kind][1][1:])]
