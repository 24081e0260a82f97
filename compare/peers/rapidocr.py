"""RapidOCR: PaddleOCR's models on ONNX Runtime."""

import os
import threading
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2

from scenetext.compare.peers import ReadingPeer
from scenetext.core.arrays import Image
from scenetext.core.cores import thread_count
from scenetext.core.errors import Unavailable
from scenetext.core.results import Reading, Word

_MIN_SIDE = 8  # it enlarges the shorter side to 736 pixels, which for a sliver takes minutes


class RapidOCR(ReadingPeer):
    """Its default models and settings, with word boxes. Crops go straight to its recognizer."""

    def __init__(self, *, threads: int | None = None) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            import rapidocr
        except ImportError:
            raise Unavailable("rapidocr is not installed; `make peers` installs it") from None
        self.version = version("rapidocr")
        self.size = sum(
            f.stat().st_size for f in Path(rapidocr.__file__).parent.glob("models/*.onnx")
        )
        self._lock = threading.Lock()  # a call's options stay set on the engine
        self._engine: Any = rapidocr.RapidOCR(
            params={
                "Global.log_level": "critical",
                "EngineConfig.onnxruntime.intra_op_num_threads": thread_count(threads),
            }
        )

    def read_photo(self, image: Image) -> list[Word]:
        if min(image.shape[:2]) < _MIN_SIDE:
            return []
        with self._lock:
            output = self._engine(
                cv2.cvtColor(image, cv2.COLOR_RGB2BGR),
                use_det=True,
                use_cls=True,
                return_word_box=True,
            )
        return [
            Word(text, float(score), box)
            for line in (output.word_results if getattr(output, "txts", None) else ())
            for text, score, box in line
            if box is not None and text.strip()
        ]

    def read_crop(self, crop: Image) -> Reading:
        with self._lock:
            output = self._engine(
                cv2.cvtColor(crop, cv2.COLOR_RGB2BGR),
                use_det=False,
                use_cls=False,
                return_word_box=False,
            )
        return Reading(output.txts[0], float(output.scores[0])) if output.txts else Reading("", 0.0)
