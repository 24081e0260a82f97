import subprocess
import sys
import time
from random import Random

import pytest
from PIL import Image

import scenetext
from scenetext.data.store import load_weights

from pictures import crop, sign


def greek(count, seed):
    rng = Random(seed)
    return ["".join(rng.choices("ΔΣΩΨ", k=rng.randint(2, 4))) for _ in range(count)]


@pytest.fixture
def words(tmp_path):
    (folder := tmp_path / "words").mkdir()
    texts = greek(80, 0)
    for index, text in enumerate(texts):
        Image.fromarray(crop(text)).save(folder / f"{index}.png")
    (folder / "gt.txt").write_text("".join(f"{i}.png\t{t}\n" for i, t in enumerate(texts)), "utf-8")
    return folder


def test_fine_tuning_learns_a_new_alphabet(words, tmp_path):
    texts = greek(30, 1)

    def accuracy(weights):
        readings = scenetext.create("crnn", weights=weights).recognize(map(crop, texts))
        return sum(r.text == text for r, text in zip(readings, texts, strict=True)) / len(texts)

    assert accuracy(None) == 0
    for minutes in 0.5, 1, 2, 4:  # each goes on from the last, so a slow machine gets more time
        weights = scenetext.train("crnn", folder=words, minutes=minutes, out=tmp_path / "run")
        if accuracy(weights) >= 0.8:
            break
    assert accuracy(weights) >= 0.8
    assert scenetext.Reader(recognizer=weights).read(sign("OPEN")).text == "OPEN"


def test_a_killed_run_resumes(words, tmp_path, cli):
    arguments = ["train", "crnn", "--folder", words, "--out", tmp_path / "run", "--minutes"]
    checkpoint = tmp_path / "run" / "checkpoint.safetensors"
    with subprocess.Popen([sys.executable, "-m", "scenetext", *arguments, "0.5"]) as process:
        while not checkpoint.exists():
            assert process.poll() is None
            time.sleep(0.1)
        process.kill()
    before = load_weights("crnn", checkpoint, "checkpoint")
    assert "Resuming" in cli(*arguments, before.card["seconds"] / 60 + 0.01).err
    after = load_weights("crnn", checkpoint, "checkpoint")
    assert after.card["samples"] > before.card["samples"]
    assert after.arrays["steps"] == after.card["steps"]

    (words / "gt.txt").write_text("".join(f"{i}.png\tother\n" for i in range(80)))
    assert "other data" in cli(*arguments, 0.1).err


@pytest.mark.parametrize("name", ["psenet", "swt"])
def test_detectors_train_on_a_folder_of_photos(cli, name):
    cli("synth", "--scenes", "--count", 20, "--out", "photos")
    run = cli("train", name, "--folder", "photos", "--minutes", 0.05)
    assert run.status == 0, run.err
    assert load_weights(name, run.out.strip()).card["runs"][-1]["validation"]["photos"] > 0.2
    assert "OPEN" in cli("read", scenetext.SAMPLE, "--detector", run.out.strip()).out


def test_crops_cannot_train_a_detector(words, cli):
    assert "learns from photos" in cli("train", "psenet", "--folder", words).err


def test_training_from_imagenet_needs_no_data_sets(cli):
    run = cli("train", "crnn", "--data", "nowhere", "--minutes", 0.02)
    if "cannot fetch" in run.err:
        pytest.skip("the model hub cannot be reached")
    assert load_weights("crnn", run.out.strip()).card["runs"][0]["start"] == "ImageNet"
