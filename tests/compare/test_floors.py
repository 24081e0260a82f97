"""The shipped weights, with default settings, on real test splits.

Whole splits for every method take an hour, and are left to `make results`.
"""

import numpy as np
import pytest

import scenetext
from scenetext.compare.spotting import end_to_end
from scenetext.data.datasets import Label

OURS = [entry for entry in scenetext.methods() if entry.family != "peer"]


def measure(real, method, name, kind, **options):
    real(name, kind)
    return scenetext.benchmark([method], [name], robustness=False, **options)


@pytest.mark.parametrize(
    ("method", "name", "floor"),
    [
        ("psenet", "total_text", 0.77),
        ("swt", "icdar2013", 0.66),
    ],
)
def test_detection(real, method, name, floor):
    assert measure(real, method, name, "photos").get(method, name).value >= floor


@pytest.mark.parametrize(
    ("subset", "floor"),
    [("svt-647", 0.78), ("icdar2013-1015", 0.87)],
)
def test_recognition(real, subset, floor):
    report = measure(real, "crnn", subset.partition("-")[0], "crops")
    assert report.get("crnn", subset).value >= floor


@pytest.mark.parametrize("entry", OURS, ids=lambda entry: entry.name)
def test_every_method_works_on_a_sample_of_real_pictures(real, entry):
    if entry.task == "recognize":
        report = measure(real, entry.name, "svt", "crops", limit=60)
        found = report.get(entry.name, "svt-647", lexicon="50")
    else:
        report = measure(real, entry.name, "icdar2013", "photos", limit=12)
        found = report.get(entry.name, "icdar2013", "end-to-end" if entry.task == "spot" else None)
    assert not found.failures
    assert found.value > (0.6 if entry.task == "recognize" else 0.45)


@pytest.mark.parametrize(("pair", "floor"), [("psenet+crnn-english", 0.76), ("er+photoocr", 0.4)])
def test_reading(real, pair, floor):
    report = measure(real, pair, "icdar2013", "photos")
    assert report.get(pair, "icdar2013", "end-to-end").value >= floor


def test_confidence_is_calibrated_on_the_validation_photos(real, reader):
    counts = np.zeros((2, 2))  # right and returned words: of all, and of the sure ones
    for photo in (
        real("icdar2013", "photos", "validation") + real("icdar2015", "photos", "validation")[::3]
    ):
        words = reader.read(photo.load()).words
        for row, least in zip(counts, (0, 0.9), strict=True):
            found = [Label(w.polygon, w.text) for w in words if w.confidence >= least]
            row += end_to_end(photo.labels, found)[:2]
    assert counts[1, 0] >= 0.9 * counts[1, 1]
    assert counts[1, 0] >= 0.5 * counts[0, 0]


def test_searching_by_attributes(real):
    crops, phoc = real("iiit5k", "crops"), scenetext.create("phoc")
    texts = np.array([crop.text.lower() for crop in crops])
    queries = sorted(set(texts))
    likeness = phoc.embed_texts(queries) @ phoc.embed_crops(crop.load() for crop in crops).T
    hits = texts[np.argsort(-likeness)] == np.array(queries)[:, None]
    precisions = hits.cumsum(axis=1) / np.arange(1, len(texts) + 1)
    assert ((precisions * hits).sum(axis=1) / hits.sum(axis=1)).mean() >= 0.6


def test_a_strong_lexicon_helps(real):
    report = measure(real, "psenet+crnn", "icdar2015", "photos", limit=40, lexicons=["strong"])
    free, strong = (report.get("psenet+crnn", "icdar2015", "end-to-end", k) for k in ("", "strong"))
    assert strong.value > free.value + 0.05


def test_the_rapidocr_adapter_is_sound(real, create):
    report = measure(real, create("rapidocr"), "icdar2013", "photos", limit=25)
    assert report.get("rapidocr", "icdar2013").value > 0.75
    assert report.get("rapidocr", "icdar2013-1095").value > 0.85
