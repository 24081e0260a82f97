import pickle

import numpy as np
import pytest

import scenetext
from scenetext.data import store

TRAINED = [entry.name for entry in scenetext.methods() if entry.recipe]


@pytest.mark.parametrize("name", TRAINED)
def test_shipped_weights_say_how_they_were_trained(name):
    for run in store.load_weights(name).card["runs"] or [{}]:
        assert run["samples"] > 0
        assert all(run[key] for key in ("data", "recipe", "validation"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b[:-100],
        lambda b: b[:-9] + bytes([b[-9] ^ 1]) + b[-8:],
        lambda b: b"",
        pickle.dumps,
    ],
)
def test_damaged_weights_are_refused(tmp_path, damage):
    (path := tmp_path / "bad.safetensors").write_bytes(damage(store.shipped("crnn").read_bytes()))
    with pytest.raises(scenetext.WeightsError, match=r"bad\.safetensors: damaged"):
        scenetext.create("crnn", weights=path)


def test_weights_of_another_method_are_refused():
    with pytest.raises(scenetext.WeightsError, match="holds psenet weights, not crnn"):
        scenetext.create("crnn", weights=store.shipped("psenet"))


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "FORMAT", store.FORMAT + 1)
        store.Weights("crnn", {"a": np.zeros(1)}, {}, {}).save(tmp_path / "new")
    with pytest.raises(scenetext.WeightsError, match="upgrade"):
        scenetext.create("crnn", weights=tmp_path / "new")
