"""Models that are ready for the CPU: whole in one array, and in 8 bits where that is faster."""

import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx

from scenetext.core.arrays import Array
from scenetext.data.store import Weights, tuned_name
from scenetext.deep.runtime import load_onnxruntime, onnx_model

_QUANTIZED = ["Conv", "Relu", "Add", "MaxPool", "Slice", "Concat"]


def tune(arrays: dict[str, Array], call: str, samples: Sequence[Array] = ()) -> dict[str, Array]:
    """Return the array to store beside a packed network, so that ``call`` loads without assembly.

    With ``samples``, which are inputs that show the ranges of its values, it runs in 8 bits.
    """
    model = onnx_model(Weights("", arrays, {}, {}), call)
    content = _quantize(model, samples) if samples else model.SerializeToString()
    return {tuned_name(call): np.frombuffer(content, np.uint8)}


def _quantize(model: onnx.ModelProto, samples: Sequence[Array]) -> bytes:
    """Weights get 7 bits, since processors without VNNI would overflow on pairs of 8."""
    onnxruntime = load_onnxruntime()
    from onnxruntime import quantization

    feeds = iter([{"input": sample} for sample in samples])

    class Samples(quantization.CalibrationDataReader):
        def get_next(self) -> dict[str, Array] | None:
            return next(feeds, None)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "model.onnx")
        options = onnxruntime.SessionOptions()  # folds batch normalisation into the convolutions
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath, options.log_severity_level = str(file), 3
        onnxruntime.InferenceSession(model.SerializeToString(), options)
        logging.disable(logging.WARNING)  # it asks for the folding that was just done
        try:
            quantization.quantize_static(
                file,
                file,
                Samples(),
                op_types_to_quantize=_QUANTIZED,
                per_channel=True,
                reduce_range=True,
                activation_type=quantization.QuantType.QUInt8,
                extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.1},
            )
        finally:
            logging.disable(logging.NOTSET)
        return file.read_bytes()
