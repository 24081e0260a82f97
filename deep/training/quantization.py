"""Models that are ready for the CPU: whole in one array, and in 8 bits where that is faster."""

import logging
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx

from scenetext.core.arrays import Array
from scenetext.data.store import Weights, optimized_name
from scenetext.deep.runtime import load_onnxruntime, onnx_model

_LEVELS = 64  # on each side of zero
_QUANTIZED = ["Conv", "Relu", "Add", "MaxPool", "Slice", "Concat", "Resize"]


def optimize(
    arrays: dict[str, Array], call: str, samples: Sequence[Array] = (), layers: str = ""
) -> dict[str, Array]:
    """Return the array to store beside a packed network, so that ``call`` loads without assembly.

    With ``samples``, which are inputs that show the ranges of its values, it runs in 8 bits: whole,
    or in those layers whose names hold the pattern ``layers``.
    """
    model = onnx_model(Weights("", arrays, {}, {}), call)
    content = _quantize(model, samples, layers) if samples else _halved(model)
    return {optimized_name(call): np.frombuffer(content, np.uint8)}


def _halved(model: onnx.ModelProto) -> bytes:
    """Store matrices in the half precision that they came in. They are widened when they load."""
    for tensor in (t for t in model.graph.initializer if len(t.dims) > 1):
        name, half = tensor.name, onnx.numpy_helper.to_array(tensor).astype(np.float16)
        tensor.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
        widen = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
        model.graph.node.insert(0, widen)
    return bytes(model.SerializeToString())


def round_kernels(weights: Array) -> Array:
    """Round a convolution's weights to 7 bits, so that the errors within each kernel cancel.

    Neighbouring inputs are much alike, so it is the sum of those errors that reaches the output
    (Guo et al. 2022, SQuant).
    """
    step = np.abs(weights).max(axis=(1, 2, 3)).clip(1e-12)[:, None, None] / _LEVELS
    exact = weights.reshape(*weights.shape[:2], -1) / step
    rounded = exact.round()
    excess = (rounded - exact).sum(axis=2, keepdims=True).round()
    ranks = ((exact - rounded) * np.sign(excess)).argsort(axis=2).argsort(axis=2)
    rounded -= np.sign(excess) * (ranks < np.abs(excess))
    return (rounded * step).reshape(weights.shape)


@contextmanager
def _folded(model: onnx.ModelProto) -> Iterator[tuple[Path, Path]]:
    """Yield a file of the model with its constants and batch normalisation folded in, and a path
    for the result. The quantizer of ONNX Runtime 1.20 fails on a model in memory."""
    onnxruntime = load_onnxruntime()
    with tempfile.TemporaryDirectory() as folder:
        options, source = onnxruntime.SessionOptions(), Path(folder, "folded.onnx")
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath, options.log_severity_level = str(source), 3
        onnxruntime.InferenceSession(model.SerializeToString(), options)
        logging.disable(logging.WARNING)  # it asks for the folding that was just done
        try:
            yield source, Path(folder, "model.onnx")
        finally:
            logging.disable(logging.NOTSET)


def optimize_sequence(arrays: dict[str, Array], call: str) -> dict[str, Array]:
    """As :func:`optimize`, for LSTMs and linear layers. They run in 8 bits, at whatever range each
    input has."""
    with _folded(onnx_model(Weights("", arrays, {}, {}), call)) as (source, file):
        from onnxruntime import quantization

        quantization.quantize_dynamic(
            source, file, ["LSTM", "MatMul"], per_channel=True, reduce_range=True
        )
        return {optimized_name(call): np.frombuffer(file.read_bytes(), np.uint8)}


def _quantize(model: onnx.ModelProto, samples: Sequence[Array], layers: str) -> bytes:
    """Weights get 7 bits, since processors without VNNI would overflow on pairs of 8."""
    load_onnxruntime()
    from onnxruntime import quantization

    feeds = iter([{"input": sample} for sample in samples])

    class Samples(quantization.CalibrationDataReader):
        def get_next(self) -> dict[str, Array] | None:
            return next(feeds, None)

    with _folded(model) as (source, file):
        folded = onnx.load(source)
        nodes = [node for node in folded.graph.node if re.search(layers, node.name)]
        inputs = {name for node in nodes for name in node.input}
        for tensor in (
            t for t in folded.graph.initializer if len(t.dims) == 4 and t.name in inputs
        ):
            rounded = round_kernels(onnx.numpy_helper.to_array(tensor))
            tensor.CopyFrom(onnx.numpy_helper.from_array(rounded, tensor.name))
        onnx.save(folded, source)
        quantization.quantize_static(
            source,
            file,
            Samples(),
            op_types_to_quantize=_QUANTIZED,
            nodes_to_quantize=[node.name for node in nodes],
            per_channel=True,
            reduce_range=True,
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True, "CalibMovingAverageConstant": 0.1},
        )
        return file.read_bytes()
