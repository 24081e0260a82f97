"""Running stored networks: on ONNX Runtime for the CPU, and on PyTorch for a GPU."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from scenetext.core.arrays import Array
from scenetext.core.cores import thread_count
from scenetext.data.store import Weights

if TYPE_CHECKING:
    import onnx
    from torch import nn

GRAPH = "graph"

Runner: TypeAlias = Callable[[Array], Array]


def onnx_model(weights: Weights) -> "onnx.ModelProto":
    """Return the stored graph with its weights filled in, as a self-contained model."""
    import onnx

    model = onnx.load_from_string(weights.arrays[GRAPH].tobytes())
    for stored in model.graph.input[1:]:
        array = weights.arrays[stored.name].astype(np.float32)
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, stored.name))
    del model.graph.input[1:]
    return model


def onnx_runner(weights: Weights, threads: int | None) -> Runner:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, when the library loads
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = thread_count(threads)
    options.log_severity_level = 3
    options.enable_mem_pattern = False  # it would keep a plan for every input size
    # Detector and recognizer take turns, so an idle pool must not keep a core busy.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(
        onnx_model(weights).SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
    return lambda batch: session.run(None, {"input": batch})[0]


def torch_runner(weights: Weights, network: "nn.Module", device: str) -> Runner:
    import torch

    from scenetext.deep.export import find_device, unpack

    network = unpack(weights, network).to(find_device(device)).eval()

    @torch.inference_mode()
    def run(batch: Array) -> Array:
        return network(torch.tensor(batch, device=device)).cpu().numpy()

    return run


def runner(
    weights: Weights, network: Callable[[], "nn.Module"], device: str, threads: int | None
) -> Runner:
    """Return a function that runs the network on a batch. ``network`` is built only for a GPU."""
    if device == "cpu":
        return onnx_runner(weights, threads)
    return torch_runner(weights, network(), device)
