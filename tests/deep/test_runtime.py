from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from scipy.special import expit

import scenetext
from scenetext.compare.words import score_words
from scenetext.core.crops import straighten
from scenetext.core.image import load_image
from scenetext.data.real_words import real_words
from scenetext.data.store import load_weights
from scenetext.deep import runtime
from scenetext.deep.recognize.inputs import prepare
from scenetext.deep.training.optimizer import orthogonalize
from scenetext.deep.training.quantization import round_kernels

from pictures import crop

NETWORKS = [e for e in scenetext.methods() if e.family == "deep" or e.name == "mser-cnn"]
CROPPED = "recognize", "identify"
PHOTO = load_image(scenetext.SAMPLE)[:150, :480]
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA GPU")


def untuned(weights):
    return replace(weights, arrays={k: v for k, v in weights.arrays.items() if "tuned" not in k})


@pytest.mark.parametrize("entry", NETWORKS, ids=lambda entry: entry.name)
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_the_stored_graphs_compute_what_pytorch_does(entry, device, monkeypatch):
    def both(weights, threads, call):
        theirs = runtime.torch_runner(weights, network, device, call)
        ours = onnx(untuned(weights), 1, call)

        def run(*inputs):
            for found, expected in zip(outputs := ours(*inputs), theirs(*inputs), strict=True):
                errors.append(np.abs(found - expected).max() / (np.abs(expected).max() + 1))
            return outputs

        return run

    network, onnx, errors = scenetext.create(entry.name).network(), runtime.onnx_runner, []
    monkeypatch.setattr(runtime, "onnx_runner", both)
    subject = [crop("one"), crop("Two"), crop("eleven")] if entry.task in CROPPED else PHOTO
    getattr(scenetext.create(entry.name), entry.task)(subject)
    assert max(errors) < (1e-3 if device == "cpu" else 0.02)


@pytest.mark.parametrize(
    ("name", "call", "mean", "most"),
    [("crnn", "forward", 0.01, 0.3), ("scout", "survey", 0.02, 0.3), ("scout", "forward", 0, 1e-3)],
)
def test_the_tuned_models_give_pytorch_s_probabilities(name, call, mean, most):
    method = scenetext.create(name)
    if name == "crnn":
        inputs = np.stack([prepare(crop(text), 112) for text in ("Harbour", "£12.50", "WAY OUT")])
    else:
        inputs = load_image(scenetext.SAMPLE)[None, :288:2, :896:2].astype(np.float32)
    (ours,) = runtime.onnx_runner(method.weights, 1, call)(inputs)
    (theirs,) = runtime.torch_runner(method.weights, method.network(), "cpu", call)(inputs)
    if name == "crnn":
        errors = np.abs(np.exp(ours) - np.exp(theirs)).max(axis=2)
    else:
        errors = np.abs(expit(ours) - expit(theirs))
    assert errors.mean() < mean + 1e-5
    assert errors.max() < most


def test_rounding_errors_cancel_within_each_kernel():
    weights = np.random.default_rng(0).normal(size=(8, 16, 3, 3)).astype(np.float32)
    step = np.abs(weights).max(axis=(1, 2, 3), keepdims=True) / 64
    levels = round_kernels(weights) / step
    assert levels == pytest.approx(levels.round().clip(-64, 64), abs=1e-3)
    assert np.abs(levels - weights / step).max() < 1
    assert np.abs((levels - weights / step).sum(axis=(2, 3))).max() < 0.501


def test_8_bits_cost_under_half_a_point(real):
    words = real_words(
        real("icdar2015", "photos", "validation")
        + real("iiit5k", "crops", "validation")
        + real("total_text", "photos", "validation")
    )
    crops, weights = [straighten(word.image, word.polygon) for word in words], load_weights("crnn")

    def accuracy(weights):
        readings = scenetext.create("crnn", weights=weights, second_look=False).recognize(crops)
        return score_words([w.text for w in words], [r.text for r in readings]).accuracy

    # Processors round differently, and 1,200 words leave a few tenths of a point to chance.
    assert accuracy(weights) > accuracy(untuned(weights)) - 0.005 - 0.003


@pytest.mark.parametrize(("device", "cause"), [("cuda:99", "not available"), ("gpu", "choose cpu")])
def test_a_device_that_is_absent_is_refused(device, cause):
    with pytest.raises(scenetext.SceneTextError, match=cause):
        scenetext.Reader(device=device)


def test_orthogonalizing_keeps_directions_and_evens_their_sizes():
    matrix = torch.randn(48, 16, generator=torch.manual_seed(0)) * torch.linspace(1, 10, 16)
    u, _, v = torch.linalg.svd(matrix, full_matrices=False)
    assert u.T @ orthogonalize(matrix[None])[0] @ v.T == pytest.approx(torch.eye(16), abs=0.35)


def test_an_exported_model_runs_on_its_own(cli):
    method = scenetext.create("crnn")  # first, since it turns ONNX Runtime's telemetry off
    import onnxruntime

    assert cli("export", "crnn", "--out", "crnn.onnx").status == 0
    session = onnxruntime.InferenceSession("crnn.onnx")
    inputs = prepare(crop("three"), 112)[None]
    (scores,) = session.run(None, {"input": inputs})
    assert scores == pytest.approx(
        runtime.onnx_runner(untuned(method.weights), 1)(inputs)[0], abs=1e-4
    )
    assert session.get_modelmeta().custom_metadata_map["alphabet"] == method.alphabet
    assert "no network" in cli("export", "swt", "--out", "swt.onnx").err


def test_exported_models_read_as_their_weights_do(cli):
    cli("export", "scout", "--out", "finds.onnx", "--int8")
    cli("export", "crnn", "--out", "reads.onnx", "--int8")
    exported = scenetext.Reader("finds.onnx", "reads.onnx").read(scenetext.SAMPLE)
    assert exported.to_dict() == scenetext.Reader("scout", "crnn").read(scenetext.SAMPLE).to_dict()

    cli("export", "dictnet", "--out", "words.onnx")  # its biases are no part of its graph
    assert (
        scenetext.create("dictnet", weights="words.onnx").recognize([crop("open")])[0].text
        == "open"
    )

    assert "no 8-bit model" in cli("export", "east", "--out", "east.onnx", "--int8").err
    assert (
        "CPU alone"
        in cli("read", scenetext.SAMPLE, "--detector", "finds.onnx", "--device", "cuda").err
    )
    Path("finds.survey.onnx").unlink()
    assert "not beside it" in cli("read", scenetext.SAMPLE, "--detector", "finds.onnx").err
    Path("reads.onnx").write_bytes(Path("reads.onnx").read_bytes()[:9000])
    assert "damaged" in cli("read", scenetext.SAMPLE, "--recognizer", "reads.onnx").err
