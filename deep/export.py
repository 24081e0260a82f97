"""Between PyTorch networks and stored weights.

Stored weights hold the network's tensors and, as the array ``graph``, an ONNX graph that refers to
them by name. One file then serves both fine-tuning and inference without PyTorch.
"""

import copy
import io
import warnings

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from scenetext.core.arrays import Array
from scenetext.core.errors import SceneTextError, WeightsError
from scenetext.data.store import Weights
from scenetext.deep.runtime import GRAPH


def find_device(name: str) -> torch.device:
    """Return the device ``cpu``, ``cuda`` or ``cuda:N``, if this machine has it."""
    kind, _, index = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (index.isdigit() or name == kind)):
        raise SceneTextError(f"no device is called {name!r}; choose cpu, cuda or cuda:N")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise SceneTextError(
            f"device {name!r} is not available: PyTorch {torch.__version__} sees "
            f"{torch.cuda.device_count()} CUDA GPUs"
        )
    return torch.device(name)


def to_arrays(tensors: dict[str, Tensor]) -> dict[str, Array]:
    return {name: tensor.detach().cpu().contiguous().numpy() for name, tensor in tensors.items()}


def pack(network: nn.Module, example: Tensor) -> dict[str, Array]:
    """Return the arrays to store for a network, with its matrices in half precision."""
    network = copy.deepcopy(network).cpu().eval()
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (example,),
            file,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=17,
            export_params=False,
            do_constant_folding=False,
            input_names=["input"],
            output_names=["output"],
            dynamic_axes={"input": {0: "batch", 1: "height", 2: "width"}},
        )
    model = onnx.load_from_string(file.getvalue())
    model.graph.output[0].type.tensor_type.ClearField("shape")
    arrays = to_arrays(network.state_dict())
    halved = {name: a.astype(np.float16) if a.ndim > 1 else a for name, a in arrays.items()}
    return halved | {GRAPH: np.frombuffer(model.SerializeToString(), np.uint8)}


def unpack(weights: Weights, network: nn.Module) -> nn.Module:
    """Fill a network with stored weights, and return it."""
    try:
        network.load_state_dict(
            {key: torch.tensor(weights.arrays[key]) for key in network.state_dict()}
        )
    except (KeyError, RuntimeError) as error:
        raise WeightsError(f"the weights do not fit the {weights.method} network") from error
    return network
