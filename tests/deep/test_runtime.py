import numpy as np
import pytest
import torch

import scenetext
from scenetext.core.image import load_image
from scenetext.deep import runtime
from scenetext.deep.optimizer import orthogonalize
from scenetext.deep.recognize.inputs import prepare

from pictures import crop

BATCHES = {
    "crnn": lambda: np.stack([prepare(crop(text), 112) for text in ("one", "Two", "three")]),
    "psenet": lambda: load_image(scenetext.SAMPLE)[None, :160, :480].astype(np.float32),
}
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")


@pytest.mark.parametrize("name", BATCHES)
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_the_stored_graph_computes_what_pytorch_does(name, device):
    method, batch = scenetext.create(name), BATCHES[name]()
    expected = runtime.torch_runner(method.weights, method.network(), device)(batch)
    tolerance = 2e-3 if device == "cpu" else 0.1
    assert runtime.onnx_runner(method.weights, 1)(batch) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(("device", "cause"), [("cuda:99", "not available"), ("gpu", "choose cpu")])
def test_a_device_that_is_absent_is_refused(device, cause):
    with pytest.raises(scenetext.SceneTextError, match=cause):
        scenetext.Reader(device=device)


def test_orthogonalizing_keeps_directions_and_evens_their_sizes():
    matrix = torch.randn(48, 16, generator=torch.manual_seed(0)) * torch.linspace(1, 10, 16)
    u, _, v = torch.linalg.svd(matrix, full_matrices=False)
    assert u.T @ orthogonalize(matrix) @ v.T == pytest.approx(torch.eye(16), abs=0.35)


def test_an_exported_model_runs_on_its_own(cli):
    method = scenetext.create("crnn")  # first, since it turns ONNX Runtime's telemetry off
    import onnxruntime

    assert cli("export", "crnn", "--out", "crnn.onnx").status == 0
    session = onnxruntime.InferenceSession("crnn.onnx")
    (scores,) = session.run(None, {"input": BATCHES["crnn"]()})
    assert scores == pytest.approx(
        runtime.onnx_runner(method.weights, 1)(BATCHES["crnn"]()), abs=1e-4
    )
    assert session.get_modelmeta().custom_metadata_map["alphabet"] == method.alphabet
    assert "no network" in cli("export", "swt", "--out", "swt.onnx").err
