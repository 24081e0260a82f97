import numpy as np
import pytest
import torch

import scenetext
from scenetext.core.image import load_image
from scenetext.deep import runtime
from scenetext.deep.optimizer import orthogonalize
from scenetext.deep.recognize.inputs import prepare

from pictures import crop

NETWORKS = [e for e in scenetext.methods() if e.family == "deep" or e.name == "mser-cnn"]
PHOTO = load_image(scenetext.SAMPLE)[:150, :480]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")


@pytest.mark.parametrize("entry", NETWORKS, ids=lambda entry: entry.name)
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_the_stored_graphs_compute_what_pytorch_does(entry, device, monkeypatch):
    def both(weights, threads, call):
        theirs, ours = runtime.torch_runner(weights, network, device, call), onnx(weights, 1, call)

        def run(*inputs):
            for found, expected in zip(outputs := ours(*inputs), theirs(*inputs), strict=True):
                errors.append(np.abs(found - expected).max() / (np.abs(expected).max() + 1))
            return outputs

        return run

    network, onnx, errors = scenetext.create(entry.name).network(), runtime.onnx_runner, []
    monkeypatch.setattr(runtime, "onnx_runner", both)
    subject = [crop("one"), crop("Two"), crop("eleven")] if entry.task == "recognize" else PHOTO
    getattr(scenetext.create(entry.name), entry.task)(subject)
    assert max(errors) < (1e-3 if device == "cpu" else 0.02)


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
    inputs = prepare(crop("three"), 112)[None]
    (scores,) = session.run(None, {"input": inputs})
    assert scores == pytest.approx(runtime.onnx_runner(method.weights, 1)(inputs)[0], abs=1e-4)
    assert session.get_modelmeta().custom_metadata_map["alphabet"] == method.alphabet
    assert "no network" in cli("export", "swt", "--out", "swt.onnx").err
