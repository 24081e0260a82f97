"""The shipped weights, with default settings, on whole real test splits."""

import pytest

import scenetext


def measure(real, method, name, kind, **options):
    real(name, kind)
    return scenetext.benchmark([method], [name], robustness=False, **options)


@pytest.mark.parametrize(
    ("method", "name", "floor"),
    [
        ("psenet", "icdar2015", 0.78),
        ("psenet", "icdar2013", 0.87),
        ("psenet", "total_text", 0.77),
        ("swt", "icdar2013", 0.66),
    ],
)
def test_detection(real, method, name, floor):
    assert measure(real, method, name, "photos").get(method, name).value >= floor


@pytest.mark.parametrize(
    ("subset", "floor"),
    [("iiit5k-3000", 0.84), ("svt-647", 0.78), ("icdar2013-1015", 0.87), ("icdar2015-2077", 0.60)],
)
def test_recognition(real, subset, floor):
    report = measure(real, "crnn", subset.partition("-")[0], "crops")
    assert report.get("crnn", subset).value >= floor


def test_a_strong_lexicon_helps(real):
    report = measure(real, "psenet+crnn", "icdar2015", "photos", limit=40, lexicons=["strong"])
    free, strong = (report.get("psenet+crnn", "icdar2015", "end-to-end", k) for k in ("", "strong"))
    assert strong.value > free.value + 0.05


def test_the_rapidocr_adapter_is_sound(real, create):
    report = measure(real, create("rapidocr"), "icdar2013", "photos", limit=25)
    assert report.get("rapidocr", "icdar2013").value > 0.75
    assert report.get("rapidocr", "icdar2013-1095").value > 0.85
